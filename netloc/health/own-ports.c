/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/health/own-ports.h"

#include <string.h>

#include "netloc/checks/check.h"
#include "netloc/model/guest-data.h"
#include "netloc/model/lookup.h"
#include "netloc/model/planes.h"

static int add(struct nli_own_ports *ports, struct nli_own_port port, const char *device)
{
	NLI_EACH(other, &ports->all)
		if (port.node_guid && other->node_guid == port.node_guid &&
		    other->number == port.number)
			return 0;
	port.name = nli_label("%s", *device ? device : nli_guid_hex(port.node_guid).text);
	return NLI_PUSH(&ports->all, port);
}

static bool was_slow(const struct netloc_fabric *fabric, uint32_t port)
{
	NLI_EACH_FAULT(fabric, fault)
		if (fault->port == port &&
		    !strcmp(NLI_FIELD_TEXT(fault->mark), nli_check_defs[NLI_SLOW_LINK].mark))
			return true;
	return false;
}

static int add_cabled(struct nli_own_ports *ports, const struct netloc_fabric *fabric,
		      uint32_t index)
{
	const struct nli_port *port = nli_port(fabric, index),
			      *rated = nli_cable_rate(fabric, index);
	const struct nli_baseline_port *seen = nli_baseline_port(fabric, index);
	const struct nli_node *node = nli_node(fabric, port->node);
	struct nli_own_port own = { node->guid,
				    port->guid,
				    port->number,
				    .peer = nli_port_label(fabric, port->peer),
				    .lanes = (uint8_t)nli_full_lanes(rated),
				    .speed = rated->speed,
				    .lid = port->lid,
				    .was_slow = was_slow(fabric, index) };

	if (port->peer == NLI_NONE)
		return 0;
	if (nli_rate_mbps(seen->lanes, seen->speed) > nli_rate_mbps(own.lanes, own.speed)) {
		own.lanes = seen->lanes;
		own.speed = seen->speed;
		own.was_slow = false;
	}
	return add(ports, own,
		   *seen->device ? NLI_FIELD_TEXT(seen->device) : nli_string(fabric, node->device));
}

static int add_lost(struct nli_own_ports *ports, const struct nli_fault *fault)
{
	return add(ports,
		   (struct nli_own_port){ .node_guid = fault->guid,
					  .number = NLI_MAX(fault->number, 1),
					  .peer = nli_label("%s", NLI_FIELD_TEXT(fault->peer)),
					  .lanes = fault->lanes,
					  .speed = fault->speed,
					  .is_guess = !fault->guid },
		   NLI_FIELD_TEXT(fault->device));
}

static int add_host(struct nli_own_ports *ports, const struct netloc_snapshot *snapshot,
		    const char *name)
{
	int rc = 0;

	if (!ports->host)
		ports->host = name;
	NLI_EACH_FABRIC(snapshot, fabric) {
		uint32_t host = nli_match_host(fabric, name);

		for (unsigned i = 0;
		     i < NLI_MIN(nli_host(fabric, host)->port_count, NLI_OWN_PORTS_MAX); i++)
			rc |= add_cabled(ports, fabric, nli_host_port(fabric, host, i));
		NLI_EACH_RECORD(fabric, NLI_SECTION_BASELINE_PORTS, struct nli_baseline_port, seen)
			if (nli_is_same_host(NLI_FIELD_TEXT(seen->host_name), name))
				rc |= add_cabled(ports, fabric, seen->port);
		NLI_EACH_FAULT(fabric, fault) {
			ports->lacks_baseline |= fault->is_of_baseline;
			if (nli_is_same_host(NLI_FIELD_TEXT(fault->host_name), name))
				rc |= add_lost(ports, fault);
		}
	}
	return rc;
}

/* NULL if neither a scan nor the baseline has it. */
static const char *host_of(const struct netloc_snapshot *snapshot,
			   const struct nli_sysfs_port *port)
{
	NLI_EACH_FABRIC(snapshot, fabric) {
		uint32_t host =
			nli_node(fabric, nli_find_adapter(fabric, port->node_guid, port->guid))
				->host;

		if (host != NLI_NONE)
			return nli_last_host_name(fabric, host);
		NLI_EACH_FAULT(fabric, fault)
			if (fault->guid && fault->guid == port->node_guid)
				return NLI_FIELD_TEXT(fault->host_name);
	}
	return NULL;
}

static unsigned count_ports(const struct netloc_snapshot *snapshot, const struct nli_sysfs *sysfs,
			    const char *name)
{
	unsigned count = 0;

	NLI_EACH(port, &sysfs->ports) {
		const char *host = host_of(snapshot, port);

		count += host && nli_is_same_host(host, name);
	}
	return count;
}

/* A card may have come from another host. The name counts as one port, and decides a tie. */
static const char *choose_host(const struct netloc_snapshot *snapshot,
			       const struct nli_sysfs *sysfs, const char *name)
{
	const char *best = nli_snapshot_match_host(snapshot, name);
	unsigned most;

	if (!best)
		best = nli_find_lost_host(snapshot, name);
	most = best ? count_ports(snapshot, sysfs, best) + 1 : 0;
	NLI_EACH(port, &sysfs->ports) {
		const char *host = host_of(snapshot, port);

		if (host && !nli_is_unnamed_host(host) &&
		    count_ports(snapshot, sysfs, host) > most) {
			most = count_ports(snapshot, sysfs, host);
			best = host;
		}
	}
	return best;
}

static bool is_taken(const struct nli_own_ports *ports, const struct nli_sysfs_port *port)
{
	NLI_EACH(own, &ports->all)
		if (own->found == port)
			return true;
	return false;
}

/* How a port in sysfs may be an expected one, the best evidence first. */
enum match { BY_GUID, BY_NAME, MATCHES };

/* Where descriptions say HCA-1, they count from 1 what the kernel counts from 0. */
static bool is_called(const struct nli_sysfs_port *port, const char *name)
{
	uint64_t nth;

	if (nli_starts_with(name, "HCA-") && nli_uint_parse(name + strlen("HCA-"), UINT8_MAX, &nth))
		return nli_ends_with(port->device, nli_label("_%d", (int)nth - 1).text);
	return !strcmp(name, port->device);
}

static bool matches(const struct nli_own_port *own, const struct nli_sysfs_port *port,
		    enum match match)
{
	if (match == BY_GUID)
		return (port->guid && (port->guid == own->guid || port->guid == own->node_guid)) ||
		       (port->node_guid && port->node_guid == own->node_guid &&
			port->number == own->number);
	return is_called(port, own->name.text) && port->number == own->number &&
	       !port->is_other_layer;
}

/* A port that the snapshot knows as another of this host has only moved up to this one's name. */
static void find_port(struct nli_own_ports *ports, struct nli_own_port *own,
		      const struct netloc_snapshot *snapshot, const struct nli_sysfs *sysfs,
		      enum match match)
{
	NLI_EACH(port, &sysfs->ports) {
		const char *host;

		if (own->found || !matches(own, port, match) || is_taken(ports, port) ||
		    nli_sysfs_is_smi(sysfs, port))
			continue;
		host = host_of(snapshot, port);
		if (match != BY_GUID && host && nli_is_same_host(host, ports->host))
			continue;
		own->found = port;
		own->is_replaced = match != BY_GUID && !own->is_guess;
	}
}

int nli_own_ports_find(struct nli_own_ports *ports, const struct netloc_snapshot *snapshot,
		       const struct nli_sysfs *sysfs, const char *name)
{
	const char *host = choose_host(snapshot, sysfs, name);
	int rc = host ? add_host(ports, snapshot, host) : 0;

	/* An adapter that has never had a name is a host of its own. */
	NLI_EACH(port, &sysfs->ports) {
		host = host_of(snapshot, port);
		if (host && nli_is_unnamed_host(host))
			rc |= add_host(ports, snapshot, host);
	}
	for (enum match match = 0; match < MATCHES; match++)
		NLI_EACH(own, &ports->all)
			find_port(ports, own, snapshot, sysfs, match);
	return rc;
}
