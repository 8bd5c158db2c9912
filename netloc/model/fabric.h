/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * An open fabric, and access to its records by index.
 *
 * The plugin maps images that it cannot afford to verify, so every accessor bounds its index and
 * answers a bad one with a blank record: no name, no ports, no peer.
 */
#pragma once

#include "netloc/model/image.h"

/* An index of up to this size is read, which takes a guest hardly longer than mapping it. */
#define NLI_SMALL_INDEX_MAX ((size_t)256 << 10)

struct netloc_fabric {
	const struct nli_image *image;
	void *storage; /* what holds the image */
	size_t mapped_size; /* of the storage; 0 if it is from malloc */
};

/* Take over an image from malloc; it is freed on failure too. */
int nli_fabric_adopt(struct nli_image *image, size_t size, struct netloc_fabric **fabricp,
		     struct netloc_error *err);
/* A verified copy in memory of its own. */
int nli_fabric_copy(const struct netloc_fabric *fabric, struct netloc_fabric **copyp,
		    struct netloc_error *err);
/*
 * Lend the image for changing what nothing is derived from, such as the fabric's name; then seal
 * it. No one else may be using the fabric, which is first replaced by a copy if it is mapped.
 */
int nli_fabric_edit(struct netloc_fabric **fabricp, struct nli_image **imagep,
		    struct netloc_error *err);
int nli_fabric_rename(struct netloc_fabric **fabricp, const char *name, struct netloc_error *err);
/* For a fabric whose name is taken: the name, and its lowest switch GUID. */
struct nli_label nli_fabric_distinct_name(const struct netloc_fabric *fabric);
/* Take the pages of a mapped image out of this process's memory; they come back when used. */
void nli_fabric_drop_pages(const struct netloc_fabric *fabric);
void nli_fabric_close(struct netloc_fabric *fabric);

extern const char *const nli_kind_names[];
extern const char *const nli_naming_names[];
extern const char *const nli_hwloc_file_names[];

extern const struct nli_node nli_blank_node;
extern const struct nli_port nli_blank_port;

static inline const struct nli_summary *nli_summary(const struct netloc_fabric *fabric)
{
	return &fabric->image->summary;
}

static inline uint32_t nli_count(const struct netloc_fabric *fabric, enum nli_section section)
{
	return (uint32_t)fabric->image->sections[section].count;
}

static inline uint32_t nli_node_count(const struct netloc_fabric *fabric)
{
	return nli_count(fabric, NLI_SECTION_NODES);
}

static inline uint32_t nli_port_count(const struct netloc_fabric *fabric)
{
	return nli_count(fabric, NLI_SECTION_PORTS);
}

static inline uint32_t nli_host_count(const struct netloc_fabric *fabric)
{
	return nli_count(fabric, NLI_SECTION_HOSTS);
}

static inline const void *nli_items(const struct netloc_fabric *fabric, enum nli_section section)
{
	return (const char *)fabric->image + fabric->image->sections[section].offset;
}

/* An item of a section of indices, or NLI_NONE. */
static inline uint32_t nli_index_at(const struct netloc_fabric *fabric, enum nli_section section,
				    uint32_t position)
{
	const uint32_t *indices = nli_items(fabric, section);

	return position < nli_count(fabric, section) ? indices[position] : NLI_NONE;
}

/* The nth node in the order of their names. */
static inline uint32_t nli_node_by_name(const struct netloc_fabric *fabric, uint32_t nth)
{
	return nli_index_at(fabric, NLI_SECTION_NODES_BY_NAME, nth);
}

static inline const char *nli_string(const struct netloc_fabric *fabric, uint32_t offset)
{
	const char *strings = nli_items(fabric, NLI_SECTION_STRINGS);

	return offset < nli_count(fabric, NLI_SECTION_STRINGS) ? strings + offset : "";
}

static inline const struct nli_node *nli_node(const struct netloc_fabric *fabric, uint32_t node)
{
	const struct nli_node *nodes = nli_items(fabric, NLI_SECTION_NODES);

	return node < nli_node_count(fabric) ? &nodes[node] : &nli_blank_node;
}

static inline const struct nli_port *nli_port(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_port *ports = nli_items(fabric, NLI_SECTION_PORTS);

	return port < nli_port_count(fabric) ? &ports[port] : &nli_blank_port;
}

static inline bool nli_is_switch(const struct netloc_fabric *fabric, uint32_t node)
{
	return nli_node(fabric, node)->kind == NLI_KIND_SWITCH;
}

static inline unsigned nli_node_lowest_port(const struct nli_node *node)
{
	return node->kind == NLI_KIND_SWITCH ? 0 : 1;
}

/* The index of a node's port by its number, or NLI_NONE. */
static inline uint32_t nli_node_port(const struct nli_node *node, unsigned number)
{
	unsigned lowest = nli_node_lowest_port(node);

	if (number < lowest || number > node->last_port)
		return NLI_NONE;
	return node->first_port + number - lowest;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): each declares its last argument. */
#define NLI_EACH_NODE(fabric, node) for (uint32_t node = 0; node < nli_node_count(fabric); node++)
#define NLI_EACH_HOST(fabric, host) for (uint32_t host = 0; host < nli_host_count(fabric); host++)
#define NLI_EACH_FABRIC_PORT(fabric, port) \
	for (uint32_t port = 0; port < nli_port_count(fabric); port++)
#define NLI_EACH_RECORD(fabric, section, type, record)                       \
	for (const type *record = nli_items(fabric, section),                \
			*record##_end = record + nli_count(fabric, section); \
	     record < record##_end; record++)
#define NLI_EACH_GAP(fabric, gap) NLI_EACH_RECORD(fabric, NLI_SECTION_GAPS, struct nli_gap, gap)
#define NLI_EACH_NOTE(fabric, note) \
	NLI_EACH_RECORD(fabric, NLI_SECTION_NOTES, struct nli_note, note)
/* The indices of a node's ports from number 1. */
#define NLI_EACH_PORT(fabric, node, port)                              \
	for (uint32_t port = nli_node_port(nli_node(fabric, node), 1), \
		      port##_left = nli_node(fabric, node)->last_port; \
	     port##_left; port##_left--, port++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* -1 if unknown. */
static inline int nli_port_lmc(const struct nli_port *port)
{
	return port->lmc_plus_1 <= NLI_LMC_MAX + 1 ? port->lmc_plus_1 - 1 : -1;
}

/* How many LIDs a port answers to, from its own. */
static inline unsigned nli_port_lid_count(const struct nli_port *port)
{
	return 1U << NLI_MAX(nli_port_lmc(port), 0);
}

/* The node at the other end of a port's cable, or NLI_NONE. */
static inline uint32_t nli_peer_node(const struct netloc_fabric *fabric, uint32_t port)
{
	return nli_port(fabric, nli_port(fabric, port)->peer)->node;
}

static inline const char *nli_node_name(const struct netloc_fabric *fabric, uint32_t node)
{
	return nli_string(fabric, nli_node(fabric, node)->name);
}

static inline const char *nli_fabric_name(const struct netloc_fabric *fabric)
{
	return nli_summary(fabric)->name;
}

static inline bool nli_fabric_complete(const struct netloc_fabric *fabric)
{
	return !nli_count(fabric, NLI_SECTION_GAPS);
}

#define NLI_ENTRY_NO_ROUTE 255
#define NLI_ENTRY_NOT_READ 256

/* The port by which a switch forwards a LID, or one of the two values above. */
static inline unsigned nli_table_entry(const struct netloc_fabric *fabric,
				       const struct nli_node *node, unsigned lid)
{
	const uint8_t *entries = nli_items(fabric, NLI_SECTION_TABLES);
	const uint8_t *read = nli_items(fabric, NLI_SECTION_TABLES_READ);
	uint64_t at = (uint64_t)node->table_offset + lid;

	if (lid >= node->table_size)
		return node->table_size ? NLI_ENTRY_NO_ROUTE : NLI_ENTRY_NOT_READ;
	if (at >= nli_count(fabric, NLI_SECTION_TABLES) ||
	    at / 8 >= nli_count(fabric, NLI_SECTION_TABLES_READ))
		return NLI_ENTRY_NOT_READ;
	if (entries[at] != NLI_ENTRY_NO_ROUTE || read[at / 8] >> (at % 8) & 1)
		return entries[at];
	return NLI_ENTRY_NOT_READ;
}

/* The group from which a switch chooses a port for a LID; NULL if it always takes the entry's. */
static inline const struct nli_ar_group *
nli_table_ar_group(const struct netloc_fabric *fabric, const struct nli_node *node, unsigned lid)
{
	const uint16_t *entries = nli_items(fabric, NLI_SECTION_TABLE_GROUPS);
	const struct nli_ar_group *groups = nli_items(fabric, NLI_SECTION_GROUPS);
	uint64_t at = (uint64_t)node->table_offset + lid, group;

	if (lid >= node->table_size || at >= nli_count(fabric, NLI_SECTION_TABLE_GROUPS) ||
	    !entries[at])
		return NULL;
	group = (uint64_t)node->first_group + entries[at] - 1;
	return group < nli_count(fabric, NLI_SECTION_GROUPS) ? &groups[group] : NULL;
}

/* The first of a switch's groups for NULL, and NULL after the last. */
const struct nli_ar_group *nli_next_ar_group(const struct netloc_fabric *fabric, uint32_t node,
					     const struct nli_ar_group *previous);

/* Is adaptive routing known to be on? */
static inline bool nli_is_adaptive(const struct netloc_fabric *fabric)
{
	return nli_summary(fabric)->adaptive_plus_1 == 2;
}

/* Two hex digits per entry, "??" for one not read. The caller frees it; NULL without memory. */
char *nli_table_hex(const struct netloc_fabric *fabric, const struct nli_node *node);

/* The end of a port's cable whose rate counts: the slower, where a source gives two. */
const struct nli_port *nli_cable_rate(const struct netloc_fabric *fabric, uint32_t port);
/* 0 if unknown. */
uint32_t nli_cable_mbps(const struct netloc_fabric *fabric, uint32_t port);
/* "4xHDR", or as much of it as is known. */
struct nli_word nli_cable_rate_name(const struct netloc_fabric *fabric, uint32_t port);

/* Is this the end from which its cable is listed? That is the one nearer the hosts. */
bool nli_is_first_end(const struct netloc_fabric *fabric, uint32_t port);

const struct nli_host *nli_host(const struct netloc_fabric *fabric, uint32_t host);
const char *nli_host_name(const struct netloc_fabric *fabric, uint32_t host);
/* The index of a host's nth port, in rail order; NLI_NONE past the last. */
uint32_t nli_host_port(const struct netloc_fabric *fabric, uint32_t host, unsigned nth);
/* The switch of its first rail, or NLI_NONE. */
uint32_t nli_host_leaf(const struct netloc_fabric *fabric, uint32_t host);
/* Has it lost an HCA, and have those after that taken other names than on hosts like it? */
bool nli_host_is_renumbered(const struct netloc_fabric *fabric, uint32_t host);
/* The sum over its cables. */
uint64_t nli_host_mbps(const struct netloc_fabric *fabric, uint32_t host);

/* How a user names the node: "leaf3", or "gpu07:mlx5_0". */
struct nli_label nli_node_label(const struct netloc_fabric *fabric, uint32_t node);
/* "leaf3:17", or "gpu07:mlx5_0" for the only port of an adapter. */
struct nli_label nli_port_label(const struct netloc_fabric *fabric, uint32_t port);
/* A director's name: what the names of its chips begin with, which is `shared` bytes of each. */
struct nli_label nli_chassis_name(const struct netloc_fabric *fabric, uint32_t first_chip,
				  size_t *shared);
/* One of its coordinates, from the top; or NLI_NONE. */
uint32_t nli_host_coord(const struct netloc_fabric *fabric, uint32_t host, unsigned nth);
/* "1.0.6", or empty if the host has no place in a tree. */
struct nli_label nli_host_coords(const struct netloc_fabric *fabric, uint32_t host);

/* The value of a note, or NULL. */
const char *nli_note(const struct netloc_fabric *fabric, const char *key, bool from_admin);

static inline const char *nli_provenance(const struct netloc_fabric *fabric, const char *key)
{
	return nli_note(fabric, key, false);
}
