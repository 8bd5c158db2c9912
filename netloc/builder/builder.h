/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The builder: a source adds plain facts, in any order and as often as it likes, and gets a
 * fabric. In a fact, zero and NULL mean "not said". Facts that contradict each other, or that are
 * missing, become gaps: what is sound is kept.
 *
 * Adding a fact cannot fail. The first failure (no memory, or a limit passed) is remembered, and
 * nli_builder_status() and nli_builder_finish() return it.
 */
#pragma once

#include <regex.h>

#include "netloc/model/attributes.h"

#define NLI_NODES_MAX 250000
#define NLI_PORTS_MAX 4000000
#define NLI_TABLE_BYTES_MAX (UINT32_C(512) << 20)
#define NLI_DESCRIPTION_MAX 255
#define NLI_NOTE_MAX 4096
#define NLI_NOTES_MAX 1000

#define NLI_DEFAULT_SUBNET UINT64_C(0xfe80000000000000)

struct nli_builder;

struct nli_node_fact {
	NLI_NODE_FIELDS;
	const char *description; /* any bytes */
	bool from_peer; /* said in passing, about a peer: the node itself must be described too */
	bool by_port; /* `guid` is a port's, since the source has no node GUIDs */
	uint8_t planes_up; /* only from the builder itself */
};

struct nli_port_fact {
	NLI_PORT_FIELDS;
	uint64_t node_guid;
	uint64_t peer_guid; /* of the peer's node; a cable must be given from both ends */
	uint8_t peer_number;
	bool from_peer;
	uint8_t planes, planes_up; /* only from the builder itself; `lanes` is then of one plane */
};

/* A name for whichever node has this node GUID or port GUID. The best evidence wins. */
struct nli_name_fact {
	uint64_t guid;
	const char *name;
	const char *device;
	uint8_t naming;
	uint8_t hwloc_file;
	bool free_text; /* `name` is to be read like a description */
};

/* NULL without memory. */
struct nli_builder *nli_builder_new(void);
void nli_builder_free(struct nli_builder *builder);

/* Where the facts that follow come from, for messages; line 0 is none. */
void nli_builder_set_file(struct nli_builder *builder, const char *file);
void nli_builder_set_line(struct nli_builder *builder, unsigned line);

void nli_builder_add_node(struct nli_builder *builder, const struct nli_node_fact *fact);
void nli_builder_add_port(struct nli_builder *builder, const struct nli_port_fact *fact);
/*
 * Set an attribute of a node's or a port's fact, once that has its GUID and number and before it is
 * added; or with NULL, one of the fabric. A value that the attribute cannot have is unknown.
 */
void nli_builder_set(struct nli_builder *builder, void *fact, const struct nli_attribute_def *def,
		     uint64_t value);
/* The same for a text, of any bytes. White space around it is dropped, and an empty one unknown. */
void nli_builder_set_text(struct nli_builder *builder, void *fact,
			  const struct nli_attribute_def *def, const char *text);
/* A port's whole P_Key table. It sorts the keys; unused entries and repeats are dropped. */
void nli_builder_set_pkeys(struct nli_builder *builder, struct nli_port_fact *fact, uint16_t *keys,
			   size_t count);

void nli_builder_add_name(struct nli_builder *builder, const struct nli_name_fact *fact);

/* The record's own `port` is not used. An adapter port's GUID may stand for its node's. */
void nli_builder_add_counters(struct nli_builder *builder, uint64_t node_guid, uint8_t number,
			      const struct nli_counters *counters);

/* A switch has a table that routes no LID from `size` on. Entries never added are "not read". */
void nli_builder_add_table(struct nli_builder *builder, uint64_t guid, unsigned size);
/* The output ports of `count` LIDs; NLI_ENTRY_NO_ROUTE is an entry like any other. */
void nli_builder_add_entries(struct nli_builder *builder, uint64_t guid, unsigned first_lid,
			     const uint8_t *ports, unsigned count);

/* Add ports to one of a switch's adaptive-routing groups. */
void nli_builder_add_group(struct nli_builder *builder, uint64_t guid, uint16_t number,
			   const struct nli_port_set *ports);
/* The groups of `count` LIDs that have entries; NLI_NO_GROUP for one that is routed statically. */
void nli_builder_add_lid_groups(struct nli_builder *builder, uint64_t guid, unsigned first_lid,
				const uint16_t *groups, unsigned count);

/* A table takes this LID for that port's. It is only checked, not believed. */
void nli_builder_add_lid_owner(struct nli_builder *builder, unsigned lid, uint64_t port_guid);
/* These entries are unknown, whatever other facts say. */
void nli_builder_void_entries(struct nli_builder *builder, uint64_t guid, unsigned first_lid,
			      unsigned count);
/* This file is of the kind that has every switch's table: a switch without one is a gap. */
void nli_builder_expect_tables(struct nli_builder *builder);

/* Without a name, the fabric is called IB-<subnet>. */
void nli_builder_set_name(struct nli_builder *builder, const char *name);
/* A later note replaces an earlier one with the same key. */
void nli_builder_add_note(struct nli_builder *builder, const char *key, const char *value,
			  bool from_admin);
/* Replace the rule that finds a host in a description; the pattern must outlive the builder. */
void nli_builder_set_host_pattern(struct nli_builder *builder, const regex_t *pattern);

/* Only adapters whose device matches one of these globs are in hosts. They must outlive it too. */
void nli_builder_set_devices(struct nli_builder *builder, const struct nli_texts *patterns);

/* Something is missing or wrong. `guid` may be 0 and `port` NLI_NONE. */
void nli_builder_add_gap(struct nli_builder *builder, uint64_t guid, uint32_t port,
			 const char *format, ...) NLI_PRINTF(4, 5);
/* A gap that was reported when the fabric was stored. */
void nli_builder_add_old_gap(struct nli_builder *builder, uint64_t guid, uint32_t port,
			     const char *message);

/* Add everything that a fabric holds. */
void nli_builder_add_fabric(struct nli_builder *builder, const struct netloc_fabric *fabric);
/*
 * The same without its tables, and without the cable of each port for which `is_pulled` is set.
 * For a switch's port 0, that is the switch with all its cables.
 */
void nli_builder_add_fabric_without(struct nli_builder *builder, const struct netloc_fabric *fabric,
				    const bool *is_pulled);
/* Take over another builder's facts, and free it. */
void nli_builder_take_facts(struct nli_builder *builder, struct nli_builder *other);

/* Give up, as for a limit that the source has passed. The message gets the file and line. */
void nli_builder_fail(struct nli_builder *builder, int code, const char *format, ...)
	NLI_PRINTF(3, 4);
int nli_builder_status(const struct nli_builder *builder, struct netloc_error *err);
/* Build the fabric, once. */
int nli_builder_finish(struct nli_builder *builder, struct netloc_fabric **fabricp,
		       struct netloc_error *err);
/*
 * One plane, from 0, of a fabric that has planes: its own cables, LIDs and tables, with the indices
 * of the whole. Hosts without planes are left uncabled.
 */
int nli_plane_new(const struct netloc_fabric *fabric, unsigned plane, struct netloc_fabric **planep,
		  struct netloc_error *err);
/* Are there gaps other than old ones? Finishing may add some. */
bool nli_builder_found_gaps(const struct nli_builder *builder);

/* Questions about the facts so far. */
bool nli_builder_is_empty(const struct nli_builder *builder);
/* Visit the GUID of each switch, perhaps several times. */
void nli_builder_each_switch(const struct nli_builder *builder,
			     void (*visit)(uint64_t guid, void *arg), void *arg);
bool nli_builder_has_port(const struct nli_builder *builder, uint64_t port_guid);
size_t nli_builder_cabled_ports(const struct nli_builder *builder);
bool nli_builder_has_provenance(const struct nli_builder *builder, const char *key);
int64_t nli_builder_time(const struct nli_builder *builder);

struct nli_builder_adapter {
	uint64_t guid; /* of the node; 0 if there is no such adapter */
	const char *name; /* its host's, as the sources give it; or NULL */
};

/*
 * As nli_find_adapter(). This merges the facts, so that afterwards only names, notes and the rules
 * for hosts may be added.
 */
struct nli_builder_adapter nli_builder_find_adapter(struct nli_builder *builder, uint64_t node_guid,
						    uint64_t port_guid);

/* What a scan adds, as bytes for a pipe to a process of the same version. The caller frees them. */
int nli_builder_export(const struct nli_builder *builder, char **bytesp, size_t *sizep,
		       struct netloc_error *err);
/* Add such facts. It takes over the bytes, which are from malloc. */
void nli_builder_import(struct nli_builder *builder, char *bytes, size_t size);

/* A builder for each of several fabrics. All zero is empty. */
struct nli_builders {
	NLI_ARRAY(struct nli_builder *) all;
};

void nli_builders_release(struct nli_builders *builders);
