/* SPDX-License-Identifier: BSD-3-Clause */
/* Files and directories as parts of fabrics. */
#pragma once

#include "netloc/hwloc/host-xml-set.h"
#include "netloc/open/parts.h"
#include "netloc/util/context.h"

/* A snapshot, the old gatherer's directory, a directory of dumps, or one file of any format. */
int nli_path_read(const struct netloc_ctx *ctx, const char *path, struct nli_parts *parts,
		  struct netloc_error *err);

/* The fabrics of a snapshot. Returns how many. */
int nli_snapshot_read(const struct netloc_ctx *ctx, const char *directory, struct nli_parts *parts,
		      struct netloc_error *err);

/* Is this what netloc_ib_gather_raw left, with its dumps in ib-raw/? */
bool nli_is_raw_directory(const char *path);

/* Remember the hwloc/ directory of a snapshot, or the one that a nodes file names, if it exists. */
int nli_host_xml_add_source(struct nli_host_xml_set *hosts, const char *source,
			    struct netloc_error *err);
