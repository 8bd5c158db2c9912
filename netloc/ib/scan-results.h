/* SPDX-License-Identifier: BSD-3-Clause */
/* What a scan has heard so far: each node's attributes as they came off the wire. */
#pragma once

#include <infiniband/mad.h>

#include "netloc/model/image.h"

/* A directed route has room for no more. */
#define NLI_DIRECTED_HOPS_MAX 63

/* What is asked about a port. The last two are about its node, and are asked for port 0. */
enum nli_question {
	NLI_ASK_PORT_INFO,
	NLI_ASK_VENDOR_INFO,
	NLI_ASK_PEER,
	NLI_ASK_DESCRIPTION,
	NLI_ASK_SWITCH_INFO,
	NLI_QUESTIONS,
};

struct nli_seen_node;

struct nli_seen_port {
	struct nli_seen_node *node;
	struct nli_seen_port *peer;
	const struct nli_seen_node *twin; /* what is behind this port has that other node's GUID */
	uint64_t guid; /* 0 on a switch, and on an adapter's port that the scan has not come to */
	uint8_t info[IB_SMP_DATA_SIZE];
	uint8_t number;
	bool has_info;
	bool has_vendor_info;
	bool is_fdr10;
	bool is_doubted; /* its link may have gone since it was read */
	bool went_down;
	bool is_avoided; /* by directed routes */
	uint8_t failures; /* checks of the route through it, in a row */
	uint8_t losses[NLI_QUESTIONS];
};

struct nli_seen_node {
	uint64_t guid;
	uint8_t info[IB_SMP_DATA_SIZE];
	uint8_t switch_info[IB_SMP_DATA_SIZE];
	char description[IB_SMP_DATA_SIZE + 1];
	uint8_t kind;
	uint8_t port_count;
	bool has_description;
	bool has_switch_info;
	bool has_table;
	bool is_mute; /* no way to it has worked, and no more are tried */
	uint8_t detours;
	uint8_t hops;
	struct nli_seen_port *via; /* the last port that its directed route leaves by */
	const struct nli_seen_port *checked_via;
	struct nli_seen_port ports[]; /* by number */
};

struct nli_scan_results {
	NLI_ARRAY(struct nli_seen_node *) nodes; /* in the order they were met */
	void *by_guid; /* for tsearch() */
	struct nli_seen_port *origin; /* the local port */
};

void nli_scan_results_release(struct nli_scan_results *results);

struct nli_seen_node *nli_scan_results_find(const struct nli_scan_results *results, uint64_t guid);
/* A new node from its NodeInfo; NULL without memory. */
struct nli_seen_node *nli_scan_results_add(struct nli_scan_results *results,
					   const uint8_t *node_info);

/* Give each node its shortest directed route, if it has one. Returns false without memory. */
bool nli_scan_results_route(struct nli_scan_results *results);
/* The directed route that ends by leaving through `via`; with NULL, the local node's. */
ib_portid_t nli_route_via(const struct nli_seen_port *via);

static inline unsigned nli_field(const uint8_t *attribute, enum MAD_FIELDS field)
{
	return mad_get_field((void *)attribute, 0, field);
}

static inline uint64_t nli_field64(const uint8_t *attribute, enum MAD_FIELDS field)
{
	return mad_get_field64((void *)attribute, 0, field);
}

/* Directed routes pass through switches, and leave the local adapter by the local port alone. */
static inline bool nli_port_leads_on(const struct nli_scan_results *results,
				     const struct nli_seen_port *port)
{
	return port->number && (port->node->kind == NLI_KIND_SWITCH || port == results->origin);
}

static inline bool nli_is_reachable(const struct nli_scan_results *results,
				    const struct nli_seen_node *node)
{
	return node->via || node == results->origin->node;
}

/* An adapter's other ports are on other fabrics, or on none. */
static inline bool nli_port_is_here(const struct nli_seen_port *port)
{
	return port->node->kind == NLI_KIND_SWITCH || (port->number && (port->guid || port->peer));
}

static inline bool nli_port_is_up(const struct nli_seen_port *port)
{
	return port->has_info &&
	       nli_field(port->info, IB_PORT_PHYS_STATE_F) == NLI_PHYSICAL_LINK_UP;
}

struct nli_lids {
	unsigned first, end;
};

/* Empty for a port without a LID; on a switch, only port 0 has one. */
struct nli_lids nli_port_lids(const struct nli_seen_port *port);
