/* SPDX-License-Identifier: BSD-3-Clause */
/* The state that a scan's steps share: above all, each node's attributes as they were received. */
#pragma once

#include "netloc/builder/builder.h"
#include "netloc/ib/pma.h"

/* A DR path has room for no more. */
#define NLI_DR_HOPS_MAX 63

/* The SMPs that are sent for a port. The last two are about its node, and are sent for port 0. */
enum nli_smp_kind {
	NLI_SMP_PORT_INFO,
	NLI_SMP_EXT_PORT_INFO, /* Mellanox's ExtendedPortInfo */
	NLI_SMP_PEER, /* the NodeInfo of what is behind the port */
	NLI_SMP_NODE_DESC,
	NLI_SMP_SWITCH_INFO,
	NLI_SMP_KINDS,
};

struct nli_seen_port {
	struct nli_seen_node *node;
	struct nli_seen_port *peer;
	const struct nli_seen_node *duplicate; /* the node behind this port has that one's GUID */
	uint64_t guid; /* 0 on a switch, and on an adapter's port that the scan has not come to */
	uint8_t info[IB_SMP_DATA_SIZE];
	uint8_t number;
	bool has_info, has_ext_info, is_fdr10;
	bool is_local; /* the scan has been sent from it */
	bool is_stale; /* its link may have gone since it was read */
	bool went_down;
	bool is_avoided; /* by DR paths */
	uint8_t failures; /* checks of the DR path through it, in a row */
	uint8_t timeouts[NLI_SMP_KINDS];
	uint8_t sm_state, sm_priority; /* if its subnet manager has answered */
	struct nli_pma pma; /* on a switch, only port 0 has one */
};

struct nli_seen_node {
	uint64_t guid;
	uint8_t info[IB_SMP_DATA_SIZE];
	uint8_t switch_info[IB_SMP_DATA_SIZE];
	char description[IB_SMP_DATA_SIZE + 1];
	uint8_t kind;
	uint8_t port_count;
	bool has_description, has_switch_info, has_table;
	bool is_given_up; /* no DR path to it has worked, and no more are tried */
	uint8_t failed_paths;
	uint8_t hops;
	struct nli_seen_port *via; /* the last port that its DR path leaves by */
	const struct nli_seen_port *checked_via;
	struct nli_seen_port ports[]; /* by number */
};

struct nli_scan {
	const struct nli_request *request;
	struct nli_builder *builder;
	struct netloc_error *err;
	struct nli_window window;
	NLI_ARRAY(struct nli_seen_node *) nodes; /* in the order they were found */
	void *by_guid; /* for tsearch() */
	struct nli_seen_port *origin; /* the local port that SMPs now leave by */
	void (*progress)(const char *text);
	uint64_t started_ms, progress_ms;
	uint64_t discovery_mads;
	bool has_told_deadline;
	bool has_managers; /* they were asked before the deadline */
};

/* Report how far the scan is, a few times a second at most. */
void nli_scan_progress(struct nli_scan *scan, const char *format, ...) NLI_PRINTF(2, 3);
/* Add the gap of a scan that has run out of time, once, and before those that follow from it. */
void nli_scan_tell_deadline(struct nli_scan *scan);
/* "port 3 of 'leaf1' (0x...)", or with NLI_NONE just the node, for messages. */
struct nli_label nli_seen_label(const struct nli_seen_node *node, uint32_t port);

/* Has it a Mellanox chip from ConnectX-3 or SwitchX on? Others may not tolerate their SMPs. */
bool nli_is_mellanox(const struct nli_seen_node *node);
/* Is it one of those that can run FDR10? */
bool nli_has_fdr10(const struct nli_seen_node *node);

struct nli_seen_node *nli_scan_find_node(const struct nli_scan *scan, uint64_t guid);
/* A new node from its NodeInfo; NULL without memory. */
struct nli_seen_node *nli_scan_add_node(struct nli_scan *scan, const uint8_t *node_info);
void nli_scan_free_nodes(struct nli_scan *scan);

/* Give each node its shortest DR path, if it has one. */
int nli_scan_find_dr_paths(struct nli_scan *scan);
/* The port by which the DR path to a port leaves last. Returns false if there is no path. */
bool nli_find_via(const struct nli_scan *scan, const struct nli_seen_port *port,
		  const struct nli_seen_port **via);
/* Can a DR path end by leaving through this port? */
bool nli_can_leave_by(const struct nli_scan *scan, const struct nli_seen_port *via);
/* An SMP whose DR path ends by leaving through `via`; with NULL, it is for the local node. */
struct nli_mad nli_smp(const struct nli_seen_port *via, uint16_t attribute, uint32_t modifier,
		       void *subject);

/* The end of a gap's message about something that did not come. */
static inline const char *nli_gap_ending(const struct nli_scan *scan)
{
	return scan->window.is_late ? NLI_GAP_DEADLINE : "";
}

/* DR paths pass through switches, and leave the local adapter by the local port alone. */
static inline bool nli_is_dr_egress(const struct nli_scan *scan, const struct nli_seen_port *port)
{
	return port->number && (port->node->kind == NLI_KIND_SWITCH || port == scan->origin);
}

static inline bool nli_is_reachable(const struct nli_scan *scan, const struct nli_seen_node *node)
{
	return node->via || node == scan->origin->node;
}

/* An adapter's other ports are on other fabrics, or on none. */
static inline bool nli_port_is_on_fabric(const struct nli_seen_port *port)
{
	return port->node->kind == NLI_KIND_SWITCH || (port->number && (port->guid || port->peer));
}

/* Has it a GUID, LIDs and P_Keys of its own? On a switch, only port 0 does. */
static inline bool nli_is_end_port(const struct nli_seen_port *port)
{
	return port->node->kind == NLI_KIND_SWITCH ? !port->number : nli_port_is_on_fabric(port);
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

/*
 * PortInfo, decoded. `capable` is the one that holds the capability masks: on a switch that of
 * port 0, and otherwise `info` itself. If it was lost it is NULL, and the speed is unknown.
 */
struct nli_port_fact nli_portinfo_decode(const uint8_t *info, const uint8_t *capable,
					 bool is_fdr10);
/* The same for a port of the scan; nothing is known of one whose PortInfo is missing. */
struct nli_port_fact nli_port_decode(const struct nli_seen_port *port);

/* Set the attributes for which such a fact has no field, once it has its node and number. */
void nli_portinfo_set_attributes(struct nli_builder *builder, struct nli_port_fact *fact,
				 const uint8_t *info);

static inline bool nli_ext_info_is_fdr10(const uint8_t *ext_info)
{
	return nli_field(ext_info, IB_MLNX_EXT_PORT_LINK_SPEED_ACTIVE_F) & 1;
}
