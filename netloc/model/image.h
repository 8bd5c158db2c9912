/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The image of a fabric: a header and flat arrays joined by indices. The same bytes serve in
 * memory, on a pipe and on disk. Records have no hidden padding, so equal fabrics have equal bytes.
 * Text is an offset into the string section, where 0 is the empty string.
 */
#pragma once

#include "netloc/model/counters.h"
#include "netloc/model/link.h"
#include "netloc/util/error.h"

/* Raise it with any change to a record or to what the builder derives: old indexes go stale. */
#define NLI_IMAGE_VERSION 8

#define NLI_LID_MAX 0xbfff
#define NLI_PORT_MAX 254
#define NLI_LMC_MAX 7
#define NLI_PLANES_MAX 8
/* More ports than any machine has on one fabric. */
#define NLI_OWN_PORTS_MAX 64
#define NLI_NO_TIER UINT8_MAX
#define NLI_NO_RAIL UINT16_MAX

enum nli_kind {
	NLI_KIND_UNKNOWN,
	NLI_KIND_ADAPTER,
	NLI_KIND_SWITCH,
	NLI_KIND_ROUTER,
	NLI_KIND_AGGREGATION, /* a switch's SHARP engine, which poses as an adapter */
	NLI_KINDS,
};

/* Where a node's name comes from, weakest evidence first. */
enum nli_naming {
	NLI_NAMING_GUID,
	NLI_NAMING_DESCRIPTION,
	NLI_NAMING_MAP,
	NLI_NAMING_HWLOC,
};

/* What the snapshot's hwloc/ directory holds for a host. */
enum nli_hwloc_file {
	NLI_HWLOC_NONE,
	NLI_HWLOC_FULL,
	NLI_HWLOC_DIFF,
};

/*
 * A record and the builder's fact of it begin with the same fields, so that one offset in the
 * attribute table serves both. In each, 0 is unknown.
 */
#define NLI_NODE_FIELDS       \
	uint64_t guid;        \
	uint64_t system_guid; \
	uint32_t vendor_id;   \
	uint16_t device_id;   \
	uint8_t kind;         \
	uint8_t declared_ports

#define NLI_PORT_FIELDS                                                           \
	uint64_t guid; /* a switch's GUID, LID and LMC are on its port 0 alone */ \
	uint16_t lid;                                                             \
	uint8_t lmc_plus_1;                                                       \
	uint8_t state;                                                            \
	uint8_t physical;                                                         \
	uint8_t lanes;                                                            \
	uint8_t speed;                                                            \
	uint8_t number

struct nli_node {
	NLI_NODE_FIELDS;
	uint32_t name; /* an adapter has its host's name */
	uint32_t device; /* an adapter's name within its host */
	uint32_t description;
	uint32_t host;
	uint32_t chassis; /* the first switch of a box that holds several, or NLI_NONE */
	uint32_t first_port;
	uint32_t table_offset;
	uint16_t table_size; /* entries from LID 0; 0 without a table */
	uint8_t naming;
	uint8_t tier; /* 0 for a leaf */
	uint8_t last_port;
	uint8_t hwloc_file;
	uint8_t planes_up; /* of a switch with a chip for each plane: a bit for each chip */
	uint8_t unused;
	uint32_t first_group;
};

/* A node has a record for every number from 1 (a switch: from 0) to its last port. */
struct nli_port {
	NLI_PORT_FIELDS;
	uint32_t node;
	uint32_t peer;
	uint16_t rail;
	uint8_t known; /* 0 if the source says nothing of this port */
	uint8_t planes; /* how many its cable should have; 0 for a plain one */
	uint8_t planes_up; /* a bit for each that it has. `lanes` is their sum */
	uint8_t unused[3];
};

/* A bit for each port number of a switch. */
struct nli_port_set {
	uint64_t words[(NLI_PORT_MAX + 64) / 64];
};

static inline void nli_port_set_add(struct nli_port_set *set, uint8_t number)
{
	set->words[number / 64] |= UINT64_C(1) << number % 64;
}

static inline bool nli_port_set_has(const struct nli_port_set *set, uint8_t number)
{
	return set->words[number / 64] >> number % 64 & 1;
}

/* The lowest member from `number` on; above NLI_PORT_MAX if there is none. */
static inline unsigned nli_port_set_next(const struct nli_port_set *set, unsigned number)
{
	for (; number <= NLI_PORT_MAX; number = (number | 63) + 1)
		if (set->words[number / 64] >> number % 64)
			return number +
			       (unsigned)__builtin_ctzll(set->words[number / 64] >> number % 64);
	return number;
}

static inline void nli_port_set_join(struct nli_port_set *set, const struct nli_port_set *more)
{
	for (size_t i = 0; i < NLI_COUNT(set->words); i++)
		set->words[i] |= more->words[i];
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `number` is declared here. */
#define NLI_EACH_NUMBER(set, number)                                              \
	for (unsigned number = nli_port_set_next(set, 0); number <= NLI_PORT_MAX; \
	     number = nli_port_set_next(set, number + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

#define NLI_NO_GROUP UINT16_MAX

/* An adaptive-routing group: the ports among which a switch chooses. It is never empty. */
struct nli_ar_group {
	uint32_t node;
	uint32_t number;
	struct nli_port_set ports;
};

/* The value of an attribute that has no field of its own. */
struct nli_sparse_value {
	uint32_t attribute;
	uint32_t index; /* of its node or port; 0 for the fabric */
	uint64_t value;
};

static inline int nli_sparse_value_order(const struct nli_sparse_value *a,
					 const struct nli_sparse_value *b)
{
	return NLI_ORDER((uint64_t)a->attribute << 32 | a->index,
			 (uint64_t)b->attribute << 32 | b->index);
}

struct nli_host {
	uint32_t name;
	uint32_t first_port; /* into the host ports */
	uint16_t port_count;
	uint16_t named; /* 0 for a lone adapter that nothing names */
	uint32_t like; /* a host like it, with rails that it lacks; or NLI_NONE */
};

/* A key and a value about how the fabric was gathered. */
struct nli_note {
	uint32_t key;
	uint32_t value;
	uint32_t from_admin;
};

/* How the message of a gap ends where a node is silent. Stored snapshots have these words. */
#define NLI_GAP_SILENCE "has a link, but nothing answers behind it"

/* And where a scan had no time left, which tells nothing of the node. */
#define NLI_GAP_DEADLINE " before the deadline"

/* Something that the source should have said and did not. */
struct nli_gap {
	uint64_t guid; /* the node concerned, or 0 */
	uint32_t port; /* its port, or NLI_NONE */
	uint32_t message;
};

/* What Slurm allows. */
#define NLI_GROUP_NAME_MAX 63

/* A switch of Slurm's tree. Every fabric of a snapshot has those of all, each before its children.
 */
struct nli_tree_group {
	uint32_t parent; /* NLI_NONE for a top */
	uint32_t level; /* 0 for one that holds hosts */
	uint32_t switches; /* that it stands for */
	uint32_t hosts, unnamed; /* below it: those with a name, and the lone adapters */
	uint32_t first_host, last_host; /* of those with a name, in natural order; or NLI_NONE */
	uint32_t faults; /* findings at its switches or below them */
	uint32_t is_own; /* of this fabric. Any other has only a parent, a level and a name */
	uint32_t is_in_director; /* its switches are chips of the directors above it */
	char name[NLI_GROUP_NAME_MAX + 1];
	char switches_text[64]; /* "8 leaves: leaf[1-8]", cut short if need be */
	char hosts_text[64];
};

struct nli_tree_place {
	uint32_t group; /* in Slurm's tree; it may be of another fabric that has equal rails */
	uint32_t own_group; /* on this fabric */
	uint32_t
		hops; /* where its port_count * port_count distances begin; NLI_NONE for one port */
};

#define NLI_HOPS_UNKNOWN UINT8_MAX

/* A cable or a switch of a finding, in the words of a picture. An index may be NLI_NONE. */
struct nli_fault {
	uint64_t guid; /* of the adapter that has lost it; or 0 */
	uint32_t host; /* whose own cable it is */
	uint32_t port; /* that host's, if it is cabled */
	uint32_t node; /* the switch at its lower end, or the one that the host should be on */
	uint32_t group; /* that it lies in; NLI_NONE if it is of the whole fabric */
	uint32_t rail; /* of a host's cable, or NLI_NO_RAIL */
	uint32_t number; /* of that adapter's port */
	char mark[16]; /* "DOWN" */
	char subject[112]; /* "leaf1:9 to spine1:1" */
	char detail[80]; /* "should go to spine2:1"; may be empty */
	/* The rest is for a host's cable that is missing. The fabric may lack the whole host. */
	char host_name[64];
	char device[64];
	char peer[76];
	uint8_t lanes, speed; /* the best that it was seen to have */
	uint8_t is_note; /* the host may be off, so only its own picture has it */
	uint8_t is_of_baseline; /* no cable's: the baseline cannot be read */
};

/* An adapter's cabled port that earlier scans have seen faster, or with a name that it has lost. */
struct nli_baseline_port {
	uint32_t port;
	uint8_t lanes, speed;
	char host_name[66], device[64]; /* empty unless it has lost them */
};

enum nli_section {
	NLI_SECTION_NODES, /* by GUID */
	NLI_SECTION_PORTS, /* by node, then number */
	NLI_SECTION_HOSTS, /* by name */
	NLI_SECTION_HOSTS_BY_SHORT_NAME,
	NLI_SECTION_HOST_PORTS, /* each host's known ports, by rail, the uncabled last */
	NLI_SECTION_COORDS, /* coord_count numbers per host */
	NLI_SECTION_NODES_BY_NAME,
	NLI_SECTION_PORTS_BY_GUID,
	NLI_SECTION_PORT_OF_LID,
	NLI_SECTION_NEXT_SWITCH, /* per port: where its working cable leads; dense, for walks */
	NLI_SECTION_TABLES, /* one output port per entry; 255 is no route */
	NLI_SECTION_TABLES_READ, /* one bit per entry: was it read? */
	NLI_SECTION_GROUPS, /* by node, then number */
	NLI_SECTION_TABLE_GROUPS, /* empty, or per entry: 0, or which of its node's groups, from 1
				   */
	NLI_SECTION_SPARSE_VALUES, /* by attribute, then index */
	NLI_SECTION_COUNTERS, /* by port */
	NLI_SECTION_NOTES,
	NLI_SECTION_GAPS,
	NLI_SECTION_STRINGS,
	NLI_SECTION_BY_CHIP, /* with planes: the bytes of a second image; see planes.h */
	NLI_SECTION_MERGED_PORTS, /* per port of that image: its port in this one, or NLI_NONE */
	/* The builder leaves the rest empty; see guest-data.h. */
	NLI_SECTION_TREE,
	NLI_SECTION_TREE_PLACES, /* per host */
	NLI_SECTION_HOPS,
	NLI_SECTION_FAULTS,
	NLI_SECTION_BASELINE_PORTS, /* by port */
	NLI_SECTIONS,
};

struct nli_summary {
	int64_t time; /* when it was gathered, in seconds since 1970; 0 if unknown */
	char name[NLI_NAME_MAX + 8];
	uint32_t usual_host_mbps; /* what most named hosts have; 0 if unknown */
	uint32_t nodes_of_kind[NLI_KINDS];
	uint32_t cables;
	uint32_t tables;
	uint32_t unnamed_adapters;
	uint8_t tiers; /* 0 if the fabric has none */
	uint8_t coord_count;
	uint8_t planes; /* 1 if the fabric has none */
	uint8_t adaptive_plus_1;
};

struct nli_image {
	char magic[8];
	uint32_t version;
	uint32_t byte_order;
	uint64_t size;
	uint64_t header_checksum; /* of the rest of this header */
	uint64_t body_checksum; /* of everything after this header */
	struct nli_summary summary;
	struct {
		uint64_t offset;
		uint64_t count;
	} sections[NLI_SECTIONS];
};

struct nli_span {
	const void *items;
	size_t count;
};

/* Join the parts into an image that the caller seals and frees; NULL without memory. */
struct nli_image *nli_image_assemble(const struct nli_summary *summary,
				     const struct nli_span sections[NLI_SECTIONS]);

/* Do its sections from `first` on hold just these? */
bool nli_image_holds(const struct nli_image *image, enum nli_section first,
		     const struct nli_span sections[NLI_SECTIONS]);
/* Replace those of an image from malloc, as realloc() does. The caller seals it. */
struct nli_image *nli_image_replace(struct nli_image *image, enum nli_section first,
				    const struct nli_span sections[NLI_SECTIONS]);

/* Check the header and that each section lies inside, in constant time. */
int nli_image_check(const struct nli_image *image, size_t size, struct netloc_error *err);
#define NLI_INDEX_DAMAGED "the index is damaged; run 'netloc index'"
/* Check every byte of an image that passed nli_image_check(). */
int nli_image_verify(const struct nli_image *image, struct netloc_error *err);
/* Bring the checksums up to date, and the name of an image within it. */
void nli_image_seal(struct nli_image *image);
