/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Our own walk: ask for whatever the census lacks, round after round, until nothing is left that
 * is worth asking. After libibnetdisc it repairs what that lost; on an empty census it finds all.
 */
#include <string.h>

#include "netloc/ib/portinfo.h"
#include "netloc/ib/scan.h"

/* In how many rounds a question may be lost, with all its retries. */
#define LOSSES_MAX 2
/* NodeInfo:VendorID */
#define BULL 0x119f

struct walk {
	struct nli_scan *scan;
	size_t node_count; /* at the start of the round */
	size_t position, total;
	unsigned asked, lost;
	bool is_out_of_memory;
};

static const uint16_t attributes[NLI_QUESTIONS] = {
	[NLI_ASK_PORT_INFO] = IB_ATTR_PORT_INFO,
	[NLI_ASK_VENDOR_INFO] = IB_ATTR_MLNX_EXT_PORT_INFO,
	[NLI_ASK_PEER] = IB_ATTR_NODE_INFO,
	[NLI_ASK_DESCRIPTION] = IB_ATTR_NODE_DESC,
	[NLI_ASK_SWITCH_INFO] = IB_ATTR_SWITCH_INFO,
};

/* The devices that libibnetdisc asks about FDR10. Others may not bear the vendor's attribute. */
static const struct {
	uint32_t vendor; /* 0 for any, since Mellanox's chips are sold under many names */
	uint16_t first, last;
} fdr10_devices[] = {
	{ 0, 0x1003, 0x101b },	  { 0, 0xa2d2, 0xa2d2 },    { 0, 0xc738, 0xc73b },
	{ 0, 0xc839, 0xc839 },	  { 0, 0xcb20, 0xcb20 },    { 0, 0xcf08, 0xcf09 },
	{ 0, 0xd2f0, 0xd2f0 },	  { BULL, 0x1b02, 0x1b02 }, { BULL, 0x1b33, 0x1b33 },
	{ BULL, 0x1b40, 0x1b41 }, { BULL, 0x1b50, 0x1b50 }, { BULL, 0x1b60, 0x1b61 },
	{ BULL, 0x1b73, 0x1b73 }, { BULL, 0x1b83, 0x1b83 }, { BULL, 0x1b93, 0x1b94 },
	{ BULL, 0x1ba0, 0x1ba0 }, { BULL, 0x1bb4, 0x1bb5 }, { BULL, 0x1bc4, 0x1bc6 },
	{ BULL, 0x1bd0, 0x1bd5 }, { BULL, 0x1bf0, 0x1bf0 },
};

static bool may_be_fdr10(const struct nli_seen_port *port)
{
	unsigned vendor = nli_field(port->node->info, IB_NODE_VENDORID_F);
	unsigned device = nli_field(port->node->info, IB_NODE_DEVID_F);

	for (size_t i = 0; i < NLI_COUNT(fdr10_devices); i++)
		if (device >= fdr10_devices[i].first && device <= fdr10_devices[i].last &&
		    (!fdr10_devices[i].vendor || fdr10_devices[i].vendor == vendor))
			return port->number && nli_port_decode(port).speed == NLI_SPEED_QDR;
	return false;
}

bool nli_is_open(const struct nli_scan_results *results, const struct nli_seen_port *port,
		 enum nli_question question)
{
	const struct nli_seen_node *node = port->node;

	switch (question) {
	case NLI_ASK_DESCRIPTION:
		return !port->number && !node->has_description;
	case NLI_ASK_SWITCH_INFO:
		return !port->number && node->kind == NLI_KIND_SWITCH && !node->has_switch_info;
	case NLI_ASK_PORT_INFO:
		return nli_port_is_here(port) && (!port->has_info || port->is_doubted);
	case NLI_ASK_VENDOR_INFO:
		return !port->has_vendor_info && may_be_fdr10(port);
	default:
		return !port->peer && nli_port_is_up(port) && nli_port_leads_on(results, port);
	}
}

/* The port that the route to a question's answerer leaves by last. Returns false without a route.
 */
static bool find_via(const struct nli_scan_results *results, const struct nli_seen_port *port,
		     enum nli_question question, const struct nli_seen_port **via)
{
	*via = port->node->via;
	if (question == NLI_ASK_PEER)
		*via = port;
	else if (port->number && port->node->kind != NLI_KIND_SWITCH && port != results->origin)
		*via = port->peer;
	if (!*via)
		return port->node == results->origin->node &&
		       (!port->number || nli_port_leads_on(results, port));
	return nli_is_reachable(results, (*via)->node) &&
	       (*via)->node->hops < NLI_DIRECTED_HOPS_MAX && nli_port_leads_on(results, *via);
}

/* One question across all nodes before the next, so that successive MADs go to different ones. */
static bool next_question(void *arg, struct nli_query *query)
{
	struct walk *walk = arg;
	const struct nli_scan_results *results = &walk->scan->results;

	while (walk->position < walk->total) {
		struct nli_seen_node *node =
			results->nodes.items[walk->position % walk->node_count];
		size_t turn = walk->position++ / walk->node_count;
		enum nli_question question = turn % NLI_QUESTIONS;
		struct nli_seen_port *port;
		const struct nli_seen_port *via;

		if (turn / NLI_QUESTIONS > node->port_count)
			continue;
		port = &node->ports[turn / NLI_QUESTIONS];
		if (!nli_is_open(results, port, question) || port->losses[question] >= LOSSES_MAX ||
		    !find_via(results, port, question, &via))
			continue;
		*query = (struct nli_query){ nli_route_via(via), attributes[question],
					     question == NLI_ASK_PEER ? 0 : port->number, port };
		walk->asked++;
		nli_scan_progress(walk->scan, "walking the fabric, %zu nodes",
				  results->nodes.count);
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

static void hear_peer(struct walk *walk, struct nli_seen_port *port, const uint8_t *node_info)
{
	struct nli_scan_results *results = &walk->scan->results;
	struct nli_seen_node *node =
		nli_scan_results_find(results, nli_field64(node_info, IB_NODE_GUID_F));
	struct nli_seen_port *far;

	if (!node && (node = nli_scan_results_add(results, node_info))) {
		node->via = port;
		node->hops = port->node->hops + 1;
	}
	walk->is_out_of_memory |= !node;
	far = node ? arrival_port(node, node_info) : NULL;
	if (!far || !far->number || (far->peer && far->peer != port) ||
	    (port->peer && port->peer != far)) {
		port->twin = node;
		port->losses[NLI_ASK_PEER] = LOSSES_MAX;
		return;
	}
	port->peer = far;
	far->peer = port;
	if (node->kind != NLI_KIND_SWITCH)
		far->guid = nli_field64(node_info, IB_NODE_PORT_GUID_F);
}

static void hear_port_info(struct nli_seen_port *port, const uint8_t *info)
{
	bool was_up = nli_port_is_up(port);

	memcpy(port->info, info, sizeof(port->info));
	port->has_info = true;
	port->is_doubted = false;
	if (!was_up || nli_port_is_up(port))
		return;
	port->went_down = true;
	if (port->peer) {
		port->peer->is_doubted = true;
		port->peer->peer = NULL;
		port->peer = NULL;
	}
}

static void hear_answer(void *arg, const struct nli_query *query, enum nli_outcome outcome,
			const uint8_t *attribute)
{
	struct nli_seen_port *port = query->subject;
	enum nli_question question = 0;
	struct walk *walk = arg;

	while (attributes[question] != query->attribute)
		question++;
	if (question == NLI_ASK_VENDOR_INFO && outcome != NLI_LOST) {
		port->has_vendor_info = true;
		port->is_fdr10 = outcome == NLI_ANSWERED && nli_vendor_info_is_fdr10(attribute);
	} else if (outcome != NLI_ANSWERED) {
		port->losses[question] += outcome == NLI_LOST ? 1 : LOSSES_MAX;
		port->is_doubted |= question == NLI_ASK_PEER;
		walk->lost++;
	} else if (question == NLI_ASK_PEER) {
		hear_peer(walk, port, attribute);
	} else if (question == NLI_ASK_PORT_INFO) {
		hear_port_info(port, attribute);
	} else if (question == NLI_ASK_DESCRIPTION) {
		memcpy(port->node->description, attribute, IB_SMP_DATA_SIZE);
		port->node->has_description = true;
	} else {
		memcpy(port->node->switch_info, attribute, IB_SMP_DATA_SIZE);
		port->node->has_switch_info = true;
	}
}

static bool next_self(void *arg, struct nli_query *query)
{
	struct walk *walk = arg;

	*query = (struct nli_query){ nli_route_via(NULL), IB_ATTR_NODE_INFO, 0, NULL };
	return !walk->asked++;
}

static void hear_self(void *arg, const struct nli_query *query, enum nli_outcome outcome,
		      const uint8_t *node_info)
{
	struct nli_scan_results *results = &((struct walk *)arg)->scan->results;
	struct nli_seen_node *node =
		outcome == NLI_ANSWERED ? nli_scan_results_add(results, node_info) : NULL;

	(void)query;
	results->origin = node ? arrival_port(node, node_info) : NULL;
	if (results->origin && node->kind != NLI_KIND_SWITCH)
		results->origin->guid = nli_field64(node_info, IB_NODE_PORT_GUID_F);
}

static int find_self(struct nli_scan *scan, struct netloc_error *err)
{
	struct walk walk = { .scan = scan };
	int rc = nli_window_run(&scan->window, &(struct nli_asker){ next_self, hear_self, &walk },
				err);

	if (scan->results.origin)
		return rc;
	/*
	 * The kernel hands a query of no hops straight to the driver, and it never times out: if
	 * the adapter rejects it, the send fails or nothing comes back.
	 */
	return nli_fail(err, rc < 0 ? rc : -EIO,
			"the adapter does not answer its own queries%s%s; if the fabric "
			"has an M_Key, give it with --m-key-file",
			rc < 0 ? ": " : "", rc < 0 ? strerror(-rc) : "");
}

static int run_round(struct walk *walk, struct netloc_error *err)
{
	struct nli_scan *scan = walk->scan;
	size_t ports = 0;
	int rc;

	for (size_t i = 0; i < scan->results.nodes.count; i++)
		ports = NLI_MAX(ports, scan->results.nodes.items[i]->port_count);
	*walk = (struct walk){ .scan = scan, .node_count = scan->results.nodes.count };
	walk->total = walk->node_count * (ports + 1) * NLI_QUESTIONS;
	rc = nli_window_run(&scan->window, &(struct nli_asker){ next_question, hear_answer, walk },
			    err);
	if (!rc && (walk->is_out_of_memory || scan->results.nodes.count > NLI_NODES_MAX))
		return nli_fail_memory(err);
	return !rc && walk->lost ? nli_scan_reroute(scan, err) : rc;
}

int nli_scan_walk(struct nli_scan *scan, struct netloc_error *err)
{
	struct walk walk = { .scan = scan, .asked = 1 };
	int rc = scan->results.origin ? 0 : find_self(scan, err);

	while (!rc && walk.asked)
		rc = run_round(&walk, err);
	return rc;
}
