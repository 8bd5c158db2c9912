/* SPDX-License-Identifier: BSD-3-Clause */
/* Opening sources: snapshots, files, and the live fabric. */
#pragma once

#include "netloc/hwloc/host-xml-set.h"
#include "netloc/open/scanner.h"

/* All zero opens the default source as it is. */
struct nli_open_options {
	struct nli_texts sources;
	struct nli_scan_options scan;
	const char *name; /* for the one fabric */
	struct nli_texts meta; /* as KEY=VALUE */
	struct nli_texts
		devices; /* globs for the adapters that count as their hosts'; none for all */
	const char *command; /* for the provenance */
	bool for_storing; /* note the provenance, and find the hosts' files that a snapshot has */
};

/* All zero is empty. */
struct nli_open_result {
	struct netloc_snapshot snapshot;
	struct nli_host_xml_set hosts;
	/* Where the fabrics' past is: the one source if it is a directory, and for a scan the
	 * snapshot that would be read without it. */
	struct nli_path directory;
	bool is_system; /* it is the site's own snapshot, which nobody named for this run */
	bool is_live; /* one of the sources was */
	bool found_gaps; /* in this reading, as opposed to ones stored earlier */
};

/* Release `result` after a failure too. */
int nli_sources_open(const struct netloc_ctx *ctx, const struct nli_open_options *options,
		     struct nli_open_result *result, struct netloc_error *err);
void nli_open_result_release(struct nli_open_result *result);

/* The value of a naming option. One from netloc.conf is not for the site's own snapshot. */
const char *nli_naming_option(const struct netloc_ctx *ctx, const struct nli_open_options *options,
			      enum nli_option option);

/* Note who imports a dump, where, when and, unless NULL, by which command. */
void nli_provenance_add_import(struct nli_builder *builder, const char *command);
