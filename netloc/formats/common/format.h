/* SPDX-License-Identifier: BSD-3-Clause */
/* What a format's reader and writer are given. formats/table.h lists them. */
#pragma once

#include <stdio.h>

#include "netloc/builder/builder.h"
#include "netloc/formats/common/cursor.h"
#include "netloc/hwloc/host-xml-set.h"
#include "netloc/query/host-tree.h"
#include "netloc/util/input.h"

/* Is a file that begins with this text of this format? */
typedef bool nli_probe_fn(const char *head);
/* Add a builder for each fabric of which the file holds facts. */
typedef int nli_read_fn(struct nli_input *input, struct nli_builders *builders,
			struct netloc_error *err);

struct nli_export {
	const struct netloc_ctx *ctx;
	const struct netloc_snapshot *snapshot;
	const struct nli_host_xml_set *topologies;
	const struct nli_host_tree *host_tree; /* for a format of hosts, like the next */
	const struct nli_hostlist *chosen; /* empty if the user chose none */
	const struct netloc_fabric *fabric; /* for a format of one */
	const struct nli_hwloc_dir
		*hwloc_dir; /* for old netloc's formats; its texts may be empty */
	bool wants_cores, wants_all, wants_no_paths;
};

/* The caller checks the stream for errors. */
typedef int nli_write_fn(const struct nli_export *export, FILE *stream, struct netloc_error *err);

nli_probe_fn nli_is_netloc_xml, nli_is_hwloc_xml, nli_is_nodes_text;
nli_read_fn nli_netloc_xml_read, nli_hwloc_xml_read, nli_nodes_text_read;
nli_write_fn nli_netloc_xml_write, nli_json_write_model, nli_ibnetdiscover_write,
	nli_nodes_text_write, nli_draw_json_write, nli_cluster_write, nli_slurm_write_tree,
	nli_slurm_write_blocks, nli_slurm_write_yaml, nli_scotch_write, nli_dot_write,
	nli_graphml_write;

/* Add a builder for facts from this input; NULL without memory. */
struct nli_builder *nli_builders_add(struct nli_builders *builders, const struct nli_input *input);
/* The first element of an XML file, from its "<", or empty; NULL for a file that is no XML. */
const char *nli_xml_root(const char *head);

/*
 * Add a switch's entries from `first_lid` on, as nli_table_hex() writes them, overwriting `hex`.
 * White space between entries is allowed. Returns how many there are, or -1 for text that is no
 * table.
 */
int nli_lft_hex_read(struct nli_builder *builder, uint64_t guid, unsigned first_lid, char *hex);

/* A comment by which an export of a fabric with gaps is not taken for whole later. */
#define NLI_INCOMPLETE_MARK "This fabric is incomplete"

/* One format's reading of one file. */
struct nli_dump {
	const struct nli_input *input;
	struct nli_builders *builders;
	struct nli_builder *builder; /* a format may go on in a new one */
	void *state; /* zeroed at first */
};

struct nli_dump_format {
	size_t state_size;
	/* Is the line one of this format's, whole or damaged? `state` is NULL until one is. */
	bool (*claims)(const char *line, const void *state);
	void (*read)(struct nli_dump *dump, char *line);
	/* May be NULL. Also called after a failure, to free what the state holds. */
	void (*end)(struct nli_dump *dump);
};

extern const struct nli_dump_format nli_ibnetdiscover_format, nli_ibnetdiscover_ports_format,
	nli_lst_format, nli_lfts_format, nli_fdbs_format;

/* The line is of this format, but cannot be understood. */
void nli_dump_damaged(const struct nli_dump *dump, uint64_t guid);

/* Does a line begin with this, in the sense of nli_take()? */
static inline bool nli_begins(const char *line, const char *literal)
{
	return nli_take((char **)&line, literal);
}

/* The directory of hosts' hwloc XML that a -nodes.txt or -nodes.xml names; or empty. */
struct nli_path nli_nodes_file_hwloc_dir(const char *path);
