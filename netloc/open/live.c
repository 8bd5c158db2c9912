/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/open/live.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/model/lookup.h"
#include "netloc/model/scan-request.h"
#include "netloc/util/context.h"

static struct nli_label port_name(const struct nli_local_port *port)
{
	return nli_label("%s:%u", port->device, port->number);
}

static int explain_closed(const struct nli_local_port *port, struct netloc_error *err)
{
	const char *remedy = "load the ib_umad module, and in a container pass in /dev/infiniband";

	if (port->open_errno == EACCES || port->open_errno == EPERM)
		remedy = "run as root or with --sudo, or get access to /dev/infiniband/umad*";
	return nli_fail(err, -port->open_errno, "cannot open the umad device of %s: %s; %s",
			port_name(port).text, strerror(port->open_errno), remedy);
}

static int explain(const struct nli_local_port *port, struct netloc_error *err)
{
	struct nli_label name = port_name(port);

	switch (port->status) {
	case NLI_LOCAL_CANNOT_OPEN:
		return explain_closed(port, err);
	case NLI_LOCAL_NO_SM:
		return nli_fail(
			err, -ENETDOWN,
			"no active port: %s has a link, but no subnet manager has configured "
			"it; wait for one, or record the cables alone with --port %s",
			name.text, name.text);
	case NLI_LOCAL_NO_SMI:
		return nli_fail(err, -EOPNOTSUPP,
				"%s cannot send management packets, as is usual for a virtual "
				"function; gather on a physical host, or if this is a multi-plane "
				"adapter, from its SMI device (see rdma-dev(8))",
				name.text);
	case NLI_LOCAL_DOWN:
		return nli_fail(err, -ENETDOWN,
				"no active port: %s is down; check its cable, and see ibstat",
				name.text);
	default:
		return nli_fail(
			err, -ENODEV,
			"%s is not an InfiniBand port (Ethernet, perhaps); gather on a host of "
			"the fabric",
			name.text);
	}
}

static bool has_name(const struct nli_local_port *port, const char *name)
{
	return !name || !strcmp(name, port->device) || !strcmp(name, port_name(port).text);
}

static bool is_wanted(const struct nli_scan_options *options, const struct nli_local_port *port)
{
	bool is_ready = port->status == NLI_LOCAL_READY ||
			(options->for_others && port->status == NLI_LOCAL_CANNOT_OPEN);

	for (size_t i = 0; i < options->ports.count; i++)
		if (has_name(port, options->ports.items[i]))
			return is_ready || port->status == NLI_LOCAL_NO_SM;
	return !options->ports.count && is_ready;
}

static int fail_unknown(const struct nli_local_ports *ports, const char *name,
			struct netloc_error *err)
{
	struct netloc_error list = { "" };

	for (size_t i = 0; i < ports->all.count; i++)
		nli_error_list(&list, port_name(&ports->all.items[i]).text);
	return nli_fail(err, -ENODEV, "there is no port %s; this host has %s", name, list.text);
}

/* Of the ports with this name, or of all with NULL, one must serve; if not, tell of the nearest. */
static int check_choice(const struct nli_scan_options *options, const struct nli_local_ports *ports,
			const char *name, struct netloc_error *err)
{
	const struct nli_local_port *best = NULL;

	NLI_EACH(port, &ports->all) {
		if (!has_name(port, name))
			continue;
		if (is_wanted(options, port))
			return 0;
		if (!best || port->status > best->status)
			best = port;
	}
	return best ? explain(best, err) : fail_unknown(ports, name, err);
}

/* A multi-plane adapter is known by its data device, so --port may name that for its SMI device. */
static int name_smi_ports(struct nli_scan_options *options, const struct nli_local_ports *ports)
{
	const struct nli_texts given = options->ports;

	options->ports = (struct nli_texts){ 0 };
	NLI_EACH(name, &given) {
		const char *chosen = *name;

		NLI_EACH(data, &ports->all)
			NLI_EACH(smi, &ports->all)
				if (has_name(data, *name) && data->status == NLI_LOCAL_NO_SMI &&
				    smi->guid == data->guid && smi->status > NLI_LOCAL_NO_SMI)
					chosen = smi->device;
		if (NLI_PUSH(&options->ports, chosen) < 0)
			return -ENOMEM;
	}
	return 0;
}

static int keep_wanted(const struct netloc_ctx *ctx, const struct nli_scan_options *options,
		       struct nli_local_ports *ports, struct netloc_error *err)
{
	int rc = 0, missed = 0;
	size_t kept = 0;

	if (!options->ports.count)
		rc = check_choice(options, ports, NULL, err);
	for (size_t i = 0; i < options->ports.count && !rc; i++)
		rc = check_choice(options, ports, options->ports.items[i], err);
	for (size_t i = 0; i < ports->all.count && !rc; i++) {
		const struct nli_local_port *port = &ports->all.items[i];
		bool is_missed = !options->ports.count && !options->for_others &&
				 port->status == NLI_LOCAL_CANNOT_OPEN;
		struct netloc_error why;

		if (is_wanted(options, port))
			ports->all.items[kept++] = *port;
		else if (port->status != NLI_LOCAL_READY && explain(port, &why))
			nli_log(ctx, is_missed ? NLI_LOG_WARNING : NLI_LOG_INFO, "skipped: %s",
				why.text);
		missed += is_missed;
	}
	ports->all.count = kept;
	return rc < 0 ? rc : missed;
}

int nli_live_choose(const struct netloc_ctx *ctx, const struct nli_scan_options *options,
		    struct nli_local_ports *ports, struct netloc_error *err)
{
	struct nli_scan_options named = *options;
	int rc = nli_scanner_list(ctx, options, ports, err);

	if (!rc && (!ports->all.items || !ports->all.count))
		return nli_fail(
			err, -ENODEV,
			"this host has no InfiniBand adapter, or its driver is not loaded; "
			"gather on a host of the fabric, or name a saved one as the source");
	if (rc < 0)
		return rc;
	if (name_smi_ports(&named, ports) < 0)
		rc = nli_fail_memory(err);
	else
		rc = keep_wanted(ctx, &named, ports, err);
	free(named.ports.items);
	return rc;
}

/* The ports of an SMI device share a GUID, and a scan from one of them covers the others. */
static bool is_scanned(const struct nli_parts *scans, const struct nli_local_port *port)
{
	NLI_EACH(scan, &scans->all)
		if (nli_builder_has_port(scan->builder, port->guid))
			return true;
	return false;
}

int nli_live_scan(const struct netloc_ctx *ctx, const struct nli_scan_options *options,
		  struct nli_parts *scans, struct netloc_error *err)
{
	struct nli_local_ports ports = { 0 };
	int failures = nli_live_choose(ctx, options, &ports, err), rc = 0;
	struct netloc_error cause;

	for (size_t i = 0; i < ports.all.count && failures >= 0 && !options->dry_run; i++) {
		const struct nli_local_port *port = &ports.all.items[i];
		struct nli_part scan = { 0 };

		if (is_scanned(scans, port))
			continue;
		if (rc < 0)
			nli_log(ctx, NLI_LOG_WARNING, "%s", cause.text);
		nli_log(ctx, NLI_LOG_INFO, "scanning from %s", port_name(port).text);
		rc = nli_scanner_scan(ctx, options, port, &scan.builder, &cause);
		failures += rc > 0;
		if (rc >= 0)
			rc = nli_parts_add(scans, scan, &cause);
		/* A partial scan can miss a local port, whose fabric is then scanned twice. */
		if (rc >= 0)
			rc = nli_parts_keep_largest(scans, &cause);
		if (rc < 0)
			nli_error_set(&cause, "cannot scan from %s: %s", port_name(port).text,
				      cause.text);
		failures += rc < 0;
	}
	free(ports.all.items);
	if (rc < 0 && !scans->all.count)
		return nli_fail(err, rc, "%s", cause.text);
	if (rc < 0)
		nli_log(ctx, NLI_LOG_WARNING, "%s", cause.text);
	return failures;
}

#define HOSTS_SHOWN 8

/* An Ethernet port has no LID, even when active. */
static bool is_out_of_reach(const struct nli_host_xml_port *known,
			    const struct netloc_snapshot *snapshot)
{
	if (known->port.state != NLI_STATE_ACTIVE || !known->port.lid ||
	    nli_is_omni_path(known->device))
		return false;
	NLI_EACH_FABRIC(snapshot, fabric)
		if (nli_find_port(fabric, known->port.guid) != NLI_NONE ||
		    nli_card_is_on(fabric, &known->card) ||
		    (!known->port.guid && nli_find_node(fabric, known->node_guid) != NLI_NONE))
			return false;
	return true;
}

static int compare_ports(const void *a, const void *b)
{
	const struct nli_host_xml_port *x = a, *y = b;

	return NLI_ORDER_2(x->port.subnet, y->port.subnet, x->host, y->host);
}

static void log_subnet(const struct nli_host_xml_set *hosts, const struct netloc_ctx *ctx,
		       const struct nli_host_xml_port *ports, size_t count)
{
	struct netloc_error list = { "" };
	size_t named = 0;

	for (size_t i = 0; i < count; i++)
		if ((!i || ports[i].host != ports[i - 1].host) && ++named <= HOSTS_SHOWN)
			nli_error_set(&list, "%s%s%s:%s", list.text, i ? ", " : "",
				      hosts->hosts.items[ports[i].host].name, ports[i].device);
	if (named > HOSTS_SHOWN)
		nli_error_set(&list, "%s and %zu more hosts", list.text, named - HOSTS_SHOWN);
	nli_log(ctx, NLI_LOG_WARNING,
		"a fabric with the prefix %s is out of this host's reach; to add it, gather on one of %s",
		nli_guid_colons(ports->port.subnet).text, list.text);
}

int nli_live_log_unreached(const struct nli_host_xml_set *hosts, const struct netloc_ctx *ctx,
			   const struct netloc_snapshot *snapshot, struct netloc_error *err)
{
	struct nli_host_xml_port *ports = NLI_NEW(struct nli_host_xml_port, hosts->ports.count);
	size_t count = 0;

	if (!ports)
		return nli_fail_memory(err);
	NLI_EACH(known, &hosts->ports)
		if (hosts->hosts.items[known->host].path && is_out_of_reach(known, snapshot))
			ports[count++] = *known;
	nli_sort(ports, count, sizeof(*ports), compare_ports);
	for (size_t first = 0, end; first < count; first = end) {
		for (end = first + 1;
		     end < count && ports[end].port.subnet == ports[first].port.subnet;)
			end++;
		log_subnet(hosts, ctx, ports + first, end - first);
	}
	free(ports);
	return 0;
}
