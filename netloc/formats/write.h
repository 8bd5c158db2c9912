/* SPDX-License-Identifier: BSD-3-Clause */
/* The formats that we write. The caller checks the stream for errors. */
#pragma once

#include <stdio.h>

#include "netloc/hwloc/host-xml-set.h"
#include "netloc/query/host-tree.h"
#include "netloc/util/xml-writer.h"

struct nli_export {
	const struct netloc_ctx *ctx;
	const struct netloc_snapshot *snapshot;
	const struct nli_host_xml_set *topologies;
	const struct nli_host_tree *host_tree; /* for a format of hosts, like the rest */
	const struct nli_hostlist *chosen; /* empty if the user chose none */
	const struct netloc_fabric *fabric; /* for a format of one */
	const struct nli_hwloc_dir
		*hwloc_dir; /* for old netloc's formats; its texts may be empty */
	bool wants_cores, wants_all, wants_no_paths;
};

/* A format holds one fabric, a whole snapshot or some hosts, and has the writer for that. */
struct nli_exporter {
	const char *name;
	const char *help;
	int (*write_fabric)(const struct netloc_fabric *fabric, FILE *stream,
			    struct netloc_error *err);
	int (*write_tailored)(const struct nli_export *export, FILE *stream,
			      struct netloc_error *err); /* one fabric too */
	int (*write_snapshot)(const struct netloc_snapshot *snapshot, FILE *stream,
			      struct netloc_error *err);
	int (*write_hosts)(const struct nli_export *export, FILE *stream, struct netloc_error *err);
};

/* Up to one without a name. */
extern const struct nli_exporter nli_exporters[];

int nli_json_write_model(const struct netloc_snapshot *snapshot, FILE *stream,
			 struct netloc_error *err);
int nli_ibnetdiscover_write(const struct netloc_fabric *fabric, FILE *stream,
			    struct netloc_error *err);
int nli_cluster_write(const struct nli_export *export, FILE *stream, struct netloc_error *err);
int nli_slurm_write_tree(const struct nli_export *export, FILE *stream, struct netloc_error *err);
int nli_slurm_write_blocks(const struct nli_export *export, FILE *stream, struct netloc_error *err);
int nli_slurm_write_yaml(const struct nli_export *export, FILE *stream, struct netloc_error *err);
int nli_scotch_write(const struct nli_export *export, FILE *stream, struct netloc_error *err);
int nli_nodes_text_write(const struct nli_export *export, FILE *stream, struct netloc_error *err);
int nli_draw_json_write(const struct nli_export *export, FILE *stream, struct netloc_error *err);
