/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Our own walk: get whatever attribute is missing, round after round, until no SMP is worth
 * sending. After libibnetdisc it repairs what that lost; without it, it finds the whole fabric.
 */
#include <string.h>

#include "netloc/ib/scan.h"

/* In how many rounds an SMP may time out, with all its retries. */
#define TIMEOUTS_MAX 2
/* A cable is avoided once this many checks in a row have failed, each with all its retries. */
#define FAILURES_MAX 2
/* On a real fabric each costs timeouts, so a switch is not tried through all of its cables. */
#define FAILED_PATHS_MAX 3

struct walk {
	struct nli_scan *scan;
	size_t node_count; /* at the start of the round */
	size_t position, total;
	unsigned sent, lost;
	bool is_out_of_memory;
};

static const uint16_t attributes[NLI_SMP_KINDS] = {
	[NLI_SMP_PORT_INFO] = IB_ATTR_PORT_INFO,
	[NLI_SMP_EXT_PORT_INFO] = IB_ATTR_MLNX_EXT_PORT_INFO,
	[NLI_SMP_PEER] = IB_ATTR_NODE_INFO,
	[NLI_SMP_NODE_DESC] = IB_ATTR_NODE_DESC,
	[NLI_SMP_SWITCH_INFO] = IB_ATTR_SWITCH_INFO,
};

static bool may_be_fdr10(const struct nli_seen_port *port)
{
	return port->number && nli_has_fdr10(port->node) &&
	       nli_port_decode(port).speed == NLI_SPEED_QDR;
}

bool nli_is_missing(const struct nli_scan *scan, const struct nli_seen_port *port,
		    enum nli_smp_kind kind)
{
	const struct nli_seen_node *node = port->node;

	switch (kind) {
	case NLI_SMP_NODE_DESC:
		return !port->number && !node->has_description;
	case NLI_SMP_SWITCH_INFO:
		return !port->number && node->kind == NLI_KIND_SWITCH && !node->has_switch_info;
	case NLI_SMP_PORT_INFO:
		return nli_port_is_on_fabric(port) && (!port->has_info || port->is_stale);
	case NLI_SMP_EXT_PORT_INFO:
		return !port->has_ext_info && may_be_fdr10(port);
	default:
		return !port->peer && nli_port_is_up(port) && port->number &&
		       (port->is_local || nli_is_dr_egress(scan, port));
	}
}

/* The port that an SMP's DR path leaves by last. Returns false if there is no path. */
static bool find_via(const struct nli_scan *scan, const struct nli_seen_port *port,
		     enum nli_smp_kind kind, const struct nli_seen_port **via)
{
	*via = port;
	return kind == NLI_SMP_PEER ? nli_can_leave_by(scan, port) : nli_find_via(scan, port, via);
}

/* One SMP across all nodes before the next, so that successive MADs go to different ones. */
static bool next_smp(void *arg, struct nli_mad *mad)
{
	struct walk *walk = arg;
	struct nli_scan *scan = walk->scan;

	while (walk->position < walk->total) {
		struct nli_seen_node *node = scan->nodes.items[walk->position % walk->node_count];
		size_t turn = walk->position++ / walk->node_count;
		enum nli_smp_kind kind = turn % NLI_SMP_KINDS;
		struct nli_seen_port *port;
		const struct nli_seen_port *via;

		if (turn / NLI_SMP_KINDS > node->port_count)
			continue;
		port = &node->ports[turn / NLI_SMP_KINDS];
		if (!nli_is_missing(scan, port, kind) || port->timeouts[kind] >= TIMEOUTS_MAX ||
		    !find_via(scan, port, kind, &via))
			continue;
		*mad = nli_smp(via, attributes[kind], kind == NLI_SMP_PEER ? 0 : port->number,
			       port);
		mad->was_lost = port->timeouts[kind];
		walk->sent++;
		nli_scan_progress(scan, "walking the fabric, %zu nodes", scan->nodes.count);
		return true;
	}
	return false;
}

static struct nli_seen_port *arrival_port(struct nli_seen_node *node, const uint8_t *node_info)
{
	unsigned number = nli_field(node_info, IB_NODE_LOCAL_PORT_F);

	if (number > node->port_count ||
	    nli_field(node_info, IB_NODE_TYPE_F) != nli_field(node->info, IB_NODE_TYPE_F) ||
	    nli_field(node_info, IB_NODE_NPORTS_F) != nli_field(node->info, IB_NODE_NPORTS_F))
		return NULL;
	return &node->ports[number];
}

static void handle_peer(struct walk *walk, struct nli_seen_port *port, const uint8_t *node_info)
{
	struct nli_seen_node *node =
		nli_scan_find_node(walk->scan, nli_field64(node_info, IB_NODE_GUID_F));
	struct nli_seen_port *far;

	if (!node) {
		node = nli_scan_add_node(walk->scan, node_info);
		walk->is_out_of_memory |= !node;
		if (!node)
			return;
		node->via = port;
		node->hops = port->node->hops + 1;
	}
	far = arrival_port(node, node_info);
	if (!far || !far->number || (far->peer && far->peer != port) ||
	    (port->peer && port->peer != far)) {
		port->duplicate = node;
		port->timeouts[NLI_SMP_PEER] = TIMEOUTS_MAX;
		return;
	}
	port->peer = far;
	far->peer = port;
	if (node->kind != NLI_KIND_SWITCH)
		far->guid = nli_field64(node_info, IB_NODE_PORT_GUID_F);
}

static void handle_port_info(struct nli_seen_port *port, const uint8_t *info)
{
	bool was_up = nli_port_is_up(port);

	memcpy(port->info, info, sizeof(port->info));
	port->has_info = true;
	port->is_stale = false;
	if (!was_up || nli_port_is_up(port))
		return;
	port->went_down = true;
	if (port->peer) {
		port->peer->is_stale = true;
		port->peer->peer = NULL;
		port->peer = NULL;
	}
}

static void handle_response(void *arg, const struct nli_mad *mad, const uint8_t *data)
{
	struct nli_seen_port *port = mad->subject;
	enum nli_smp_kind kind = 0;
	struct walk *walk = arg;

	while (attributes[kind] != mad->attribute)
		kind++;
	if (kind == NLI_SMP_EXT_PORT_INFO && mad->status != NLI_MAD_TIMEOUT) {
		port->has_ext_info = true;
		port->is_fdr10 = mad->status == NLI_MAD_OK && nli_ext_info_is_fdr10(data);
	} else if (mad->status != NLI_MAD_OK) {
		port->timeouts[kind] += mad->status == NLI_MAD_TIMEOUT ? 1 : TIMEOUTS_MAX;
		port->is_stale |= kind == NLI_SMP_PEER;
		walk->lost++;
	} else if (kind == NLI_SMP_PEER) {
		handle_peer(walk, port, data);
	} else if (kind == NLI_SMP_PORT_INFO) {
		handle_port_info(port, data);
	} else if (kind == NLI_SMP_NODE_DESC) {
		memcpy(port->node->description, data, IB_SMP_DATA_SIZE);
		port->node->has_description = true;
	} else {
		memcpy(port->node->switch_info, data, IB_SMP_DATA_SIZE);
		port->node->has_switch_info = true;
	}
}

static bool next_self(void *arg, struct nli_mad *mad)
{
	struct walk *walk = arg;

	*mad = nli_smp(NULL, IB_ATTR_NODE_INFO, 0, NULL);
	return !walk->sent++;
}

static void handle_self(void *arg, const struct nli_mad *mad, const uint8_t *node_info)
{
	struct walk *walk = arg;
	struct nli_scan *scan = walk->scan;
	struct nli_seen_node *node;

	if (mad->status != NLI_MAD_OK)
		return;
	node = nli_scan_find_node(scan, nli_field64(node_info, IB_NODE_GUID_F));
	if (!node)
		node = nli_scan_add_node(scan, node_info);
	walk->is_out_of_memory = !node;
	scan->origin = node ? arrival_port(node, node_info) : NULL;
	if (scan->origin && node->kind != NLI_KIND_SWITCH)
		scan->origin->guid = nli_field64(node_info, IB_NODE_PORT_GUID_F);
}

int nli_scan_find_self(struct nli_scan *scan)
{
	struct walk walk = { .scan = scan };
	int rc;

	scan->origin = NULL;
	rc = nli_window_run(&scan->window, next_self, handle_self, &walk);
	if (walk.is_out_of_memory)
		return nli_fail_memory(scan->err);
	if (scan->origin)
		return rc < 0 ? rc : nli_scan_find_dr_paths(scan);
	/*
	 * The kernel hands an SMP of no hops straight to the driver, and it never times out: if
	 * the adapter rejects it, the send fails or nothing comes back.
	 */
	return nli_fail(scan->err, rc < 0 ? rc : -EIO,
			"the adapter does not answer its own queries%s%s; if the fabric "
			"has an M_Key, give it with --m-key-file",
			rc < 0 ? ": " : "", rc < 0 ? strerror(-rc) : "");
}

static bool is_checked(const struct nli_scan *scan, const struct nli_seen_node *node)
{
	return node == scan->origin->node || (node->via && node->checked_via == node->via);
}

static bool next_check(void *arg, struct nli_mad *mad)
{
	struct walk *walk = arg;

	while (walk->position < walk->scan->nodes.count) {
		struct nli_seen_node *node = walk->scan->nodes.items[walk->position++];

		if (node->kind != NLI_KIND_SWITCH || !node->via || is_checked(walk->scan, node) ||
		    !is_checked(walk->scan, node->via->node))
			continue;
		*mad = nli_smp(node->via, IB_ATTR_NODE_INFO, 0, node);
		walk->sent++;
		return true;
	}
	return false;
}

static void handle_check(void *arg, const struct nli_mad *mad, const uint8_t *node_info)
{
	struct nli_seen_node *node = mad->subject;
	struct nli_seen_port *via = node->via;

	(void)arg;
	if (mad->status == NLI_MAD_OK && nli_field64(node_info, IB_NODE_GUID_F) == node->guid) {
		node->checked_via = via;
		via->failures = 0;
	} else if (++via->failures >= FAILURES_MAX) {
		via->is_avoided = via->is_stale = true;
		node->is_given_up = ++node->failed_paths >= FAILED_PATHS_MAX;
	}
}

/*
 * After timeouts: is it the DR path that has died? Check each switch's, nearest first, by getting
 * the NodeInfo at its end; where there is none, or another node's, avoid that cable.
 */
int nli_scan_repair_dr_paths(struct nli_scan *scan)
{
	struct walk walk;
	int rc;

	NLI_EACH(node, &scan->nodes)
		(*node)->checked_via = NULL;
	do {
		walk = (struct walk){ .scan = scan };
		nli_scan_progress(scan, "looking for ways round lost packets");
		rc = nli_scan_find_dr_paths(scan);
		if (!rc)
			rc = nli_window_run(&scan->window, next_check, handle_check, &walk);
	} while (!rc && walk.sent);
	return rc;
}

int nli_scan_walk(struct nli_scan *scan)
{
	struct walk walk = { .sent = 1 };
	int rc = scan->origin ? 0 : nli_scan_find_self(scan);

	if (!rc)
		scan->origin->is_local = true;
	while (!rc && walk.sent) {
		size_t ports = 0;

		NLI_EACH(node, &scan->nodes)
			ports = NLI_MAX(ports, (*node)->port_count);
		walk = (struct walk){ .scan = scan, .node_count = scan->nodes.count };
		walk.total = walk.node_count * (ports + 1) * NLI_SMP_KINDS;
		rc = nli_window_run(&scan->window, next_smp, handle_response, &walk);
		if (!rc && (walk.is_out_of_memory || scan->nodes.count > NLI_NODES_MAX))
			rc = nli_fail_memory(scan->err);
		if (!rc && walk.lost)
			rc = nli_scan_repair_dr_paths(scan);
	}
	return rc;
}
