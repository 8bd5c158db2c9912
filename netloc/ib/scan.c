/* SPDX-License-Identifier: BSD-3-Clause */
/* Run the steps of a scan, and give the builder the nodes and ports that it found or missed. */
#include "netloc/ib/scan.h"

#include <stdlib.h>
#include <time.h>

#include "netloc/ib/local-ports.h"
#include "netloc/util/paths.h"

/* The last quarter of the deadline, but no more than this, is for handing over what was found. */
#define HANDOVER_MAX_MS 10000

static void add_port_fact(struct nli_scan *scan, const struct nli_seen_port *port)
{
	struct nli_port_fact fact = nli_port_decode(port);

	fact.node_guid = port->node->guid;
	fact.number = port->number;
	fact.guid = port->guid;
	if (!port->number) {
		fact.guid = nli_field64(port->node->info, IB_NODE_PORT_GUID_F);
		fact.lanes = fact.speed = 0;
	}
	if (port->peer) {
		fact.peer_guid = port->peer->node->guid;
		fact.peer_number = port->peer->number;
	}
	if (nli_is_missing(scan, port, NLI_SMP_EXT_PORT_INFO))
		fact.speed = NLI_SPEED_UNKNOWN;
	nli_portinfo_set_attributes(scan->builder, &fact, port->info);
	nli_builder_add_port(scan->builder, &fact);
}

static const char *find_port_gap(const struct nli_scan *scan, const struct nli_seen_port *port)
{
	if (!port->has_info)
		return scan->window.is_late ? "was not read" NLI_GAP_DEADLINE
					    : "did not report its state";
	if (port->went_down)
		return "lost its link during the scan";
	if (port->peer && !nli_port_is_up(port))
		return "has no link, yet a node was reached through it: a cable changed during the "
		       "scan, or two nodes have this duplicate GUID";
	if (nli_is_missing(scan, port, NLI_SMP_EXT_PORT_INFO))
		return "did not tell whether it runs QDR or FDR10";
	if (!nli_is_missing(scan, port, NLI_SMP_PEER))
		return NULL;
	if (port->node->hops == NLI_DR_HOPS_MAX)
		return "leads more than 63 hops away, where no scan can reach";
	if (scan->window.is_late && !port->timeouts[NLI_SMP_PEER])
		return "was not followed" NLI_GAP_DEADLINE;
	return NLI_GAP_SILENCE;
}

static void add_port(struct nli_scan *scan, const struct nli_seen_port *port)
{
	const char *gap = find_port_gap(scan, port);
	const struct nli_seen_node *node = port->node;

	if (port->has_info || port->peer || port->guid)
		add_port_fact(scan, port);
	if (port->duplicate)
		nli_builder_add_gap(scan->builder, node->guid, port->number,
				    "duplicate GUID: the node behind %s has that of %s",
				    nli_seen_label(node, port->number).text,
				    nli_seen_label(port->duplicate, NLI_NONE).text);
	else if (gap)
		nli_builder_add_gap(scan->builder, node->guid, port->number, "%s %s",
				    nli_seen_label(node, port->number).text, gap);
}

static void add_node(struct nli_scan *scan, const struct nli_seen_node *node)
{
	const struct nli_node_fact fact = {
		.guid = node->guid,
		.system_guid = nli_field64(node->info, IB_NODE_SYSTEM_GUID_F),
		.description = node->description,
		.vendor_id = nli_field(node->info, IB_NODE_VENDORID_F),
		.device_id = (uint16_t)nli_field(node->info, IB_NODE_DEVID_F),
		.kind = node->kind,
		.declared_ports = node->port_count,
	};

	nli_builder_add_node(scan->builder, &fact);
	for (unsigned number = 0; number <= node->port_count; number++)
		if (nli_port_is_on_fabric(&node->ports[number]))
			add_port(scan, &node->ports[number]);
	/* It is port 0 that failed, and the table may be whole. */
	if (!node->has_description)
		nli_builder_add_gap(scan->builder, node->guid, 0,
				    "%s %s did not send its description%s",
				    nli_kind_names[node->kind], nli_guid_hex(node->guid).text,
				    nli_gap_ending(scan));
	if (scan->request->flags & NLI_SCAN_TABLES &&
	    nli_is_missing(scan, node->ports, NLI_SMP_SWITCH_INFO))
		nli_builder_add_gap(scan->builder, node->guid, NLI_NONE,
				    "%s did not tell the size of its forwarding table%s",
				    nli_seen_label(node, NLI_NONE).text, nli_gap_ending(scan));
}

static void check_lids(struct nli_scan *scan, const struct nli_seen_port *port,
		       const struct nli_seen_port **owners)
{
	struct nli_lids lids = nli_port_lids(port);
	unsigned lid = lids.first;

	while (lid < lids.end && (!owners[lid] || (owners[lid]->node == port->node &&
						   nli_is_multi_plane(port->node))))
		owners[lid++] = port;
	if (lid < lids.end)
		nli_builder_add_gap(scan->builder, port->node->guid, port->number,
				    "duplicate LID: both %s and %s have LID %u",
				    nli_seen_label(port->node, port->number).text,
				    nli_seen_label(owners[lid]->node, owners[lid]->number).text,
				    lid);
}

static int add_nodes(struct nli_scan *scan)
{
	const struct nli_seen_port **owners =
		NLI_NEW(const struct nli_seen_port *, NLI_LID_MAX + 1);
	const struct nli_seen_port *origin = scan->origin;

	if (!owners)
		return nli_fail_memory(scan->err);
	nli_scan_tell_deadline(scan);
	if (origin->has_info &&
	    (nli_port_decode(origin).state == NLI_STATE_INIT || !nli_port_lids(origin).first))
		nli_builder_add_gap(scan->builder, 0, NLI_NONE,
				    "no subnet manager has configured this fabric yet");
	NLI_EACH(node, &scan->nodes) {
		add_node(scan, *node);
		for (unsigned number = 0; number <= (*node)->port_count; number++)
			check_lids(scan, &(*node)->ports[number], owners);
	}
	if (scan->has_managers)
		nli_scan_add_managers(scan);
	free(owners);
	return 0;
}

static void note(struct nli_scan *scan, const char *key, const char *value)
{
	nli_builder_add_note(scan->builder, key, value, false);
}

static void note_provenance(struct nli_scan *scan)
{
	const struct nli_seen_port *origin = scan->origin;
	unsigned sm_lid = origin->has_info ? nli_field(origin->info, IB_PORT_SMLID_F) : 0;

	note(scan, "port", nli_path("%s:%u", scan->request->device, scan->request->port).text);
	note(scan, "port_guid",
	     nli_guid_hex(origin->guid ? origin->guid : origin->node->guid).text);
	if (sm_lid) {
		note(scan, "sm_lid", nli_decimal(sm_lid).text);
		nli_builder_set(scan->builder, NULL, NLI_ATTRIBUTE(SUBNET),
				nli_field64(origin->info, IB_PORT_GID_PREFIX_F));
	}
	note(scan, "mads", nli_decimal(scan->discovery_mads + scan->window.sent).text);
	note(scan, "retries", nli_decimal(scan->window.resent).text);
}

/* Read whatever DR paths from the window's port can reach. */
static int read_from_port(struct nli_scan *scan)
{
	int rc = nli_scan_walk(scan);

	if (!rc && scan->request->flags & NLI_SCAN_TABLES)
		rc = nli_scan_tables(scan);
	if (!rc)
		rc = nli_scan_managers(scan);
	scan->has_managers = !scan->window.is_late;
	if (!rc)
		rc = nli_scan_adaptive_routing(scan);
	if (!rc && scan->request->flags & NLI_SCAN_PKEYS)
		rc = nli_scan_pkeys(scan);
	if (!rc && scan->request->flags & NLI_SCAN_FIRMWARE)
		rc = nli_scan_firmware(scan);
	return rc;
}

/* The switches' management rings should have led to every plane. If not, an SMI device can. */
static int read_other_planes(struct nli_scan *scan)
{
	struct nli_port_set planes = nli_local_planes(scan->request->device, scan->request->port);
	struct nli_seen_port *first = scan->origin;

	for (unsigned number = 1; number <= NLI_PORT_MAX && !scan->window.is_late; number++) {
		int rc;

		if (!nli_port_set_has(&planes, (uint8_t)number) ||
		    (number <= first->node->port_count && first->node->ports[number].peer))
			continue;
		rc = nli_window_reopen(&scan->window, number);
		if (!rc)
			rc = nli_scan_find_self(scan);
		if (!rc && !scan->origin->is_local)
			rc = read_from_port(scan);
		/* A port without a link cannot tell the subnet's prefix. */
		if (!rc && !first->peer && scan->origin->peer)
			first = scan->origin;
		scan->origin = first;
		if (rc == -ENOMEM)
			return rc;
		if (rc < 0)
			nli_builder_add_gap(scan->builder, 0, NLI_NONE,
					    "cannot scan from the local port of plane %u: %s",
					    number, scan->err->text);
	}
	nli_scan_check_planes(scan);
	return 0;
}

int nli_scan_fabric(const struct nli_request *request, void (*progress)(const char *text),
		    struct nli_builder *builder, struct netloc_error *err)
{
	struct nli_scan scan = { request, builder, err, .window.fd = -1, .progress = progress };
	uint64_t allowed_ms = request->deadline_s * UINT64_C(1000);
	int rc = 0;

	scan.started_ms = nli_monotonic_ms();
	scan.window.port = request->port;
	nli_builder_set(builder, NULL, NLI_ATTRIBUTE(TIME), time(NULL));
	nli_scan_progress(&scan, "walking the fabric");
	/* libibnetdisc cannot be held to a rate. */
	if (!(request->flags & NLI_SCAN_OWN_WALK) && !request->mads_per_s)
		rc = nli_scan_discover(&scan);
	/* Only now: a process must not have two users of SMPs at once. */
	if (!rc)
		rc = nli_window_open(&scan.window, request, err);
	scan.window.deadline_ms =
		scan.started_ms + allowed_ms - NLI_MIN(allowed_ms / 4, HANDOVER_MAX_MS);
	if (!rc)
		rc = read_from_port(&scan);
	if (!rc)
		rc = read_other_planes(&scan);
	if (!rc && request->flags & NLI_SCAN_COUNTERS)
		rc = nli_scan_counters(&scan);
	nli_window_close(&scan.window);
	if (!rc)
		rc = add_nodes(&scan);
	if (!rc)
		note_provenance(&scan);
	nli_scan_free_nodes(&scan);
	return rc;
}
