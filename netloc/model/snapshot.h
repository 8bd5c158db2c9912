/* SPDX-License-Identifier: BSD-3-Clause */
/* A snapshot: open fabrics in memory, and a directory of NAME-nodes.xml files on disk. */
#pragma once

#include "netloc/model/fabric.h"
#include "netloc/util/paths.h"

#define NLI_XML_SUFFIX "-nodes.xml"
#define NLI_TEXT_SUFFIX "-nodes.txt"
#define NLI_HWLOC_DIRECTORY "hwloc"
#define NLI_PARTIAL_DIRECTORY "partial"
#define NLI_BASELINE_DIRECTORY "baseline"
#define NLI_HISTORY_DIRECTORY "history"
#define NLI_SOURCE_LIVE "live"

/* All zero is empty. */
struct netloc_snapshot {
	NLI_ARRAY(struct netloc_fabric *) fabrics;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `fabric` is declared here. */
#define NLI_EACH_FABRIC(snapshot, fabric)                                                          \
	for (struct netloc_fabric **fabric##_at = (snapshot)->fabrics.items, *fabric;              \
	     fabric##_at && fabric##_at < (snapshot)->fabrics.items + (snapshot)->fabrics.count && \
	     (fabric = *fabric##_at);                                                              \
	     fabric##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Take over a fabric; it is closed on failure too. */
int nli_snapshot_add(struct netloc_snapshot *snapshot, struct netloc_fabric *fabric,
		     struct netloc_error *err);
/* Close the fabrics, and leave the snapshot empty. */
void nli_snapshot_clear(struct netloc_snapshot *snapshot);
const struct netloc_fabric *nli_snapshot_find(const struct netloc_snapshot *snapshot,
					      const char *name);

/* The host that a name means, as a fabric spells it; or NULL. An exact match on any fabric wins. */
const char *nli_snapshot_match_host(const struct netloc_snapshot *snapshot, const char *name);

/* A host on several fabrics is one host. */
size_t nli_snapshot_host_count(const struct netloc_snapshot *snapshot);
/* The names of its fabrics, for a message. */
struct netloc_error nli_snapshot_names(const struct netloc_snapshot *snapshot);

/* A fabric's name is also the start of its file's: letters, digits and "._-:". */
bool nli_is_fabric_name(const char *text);

/* Return 0 to go on. */
typedef int nli_file_fn(const char *path, void *arg, struct netloc_error *err);

/* Visit a directory's files with a suffix, in natural order. Returns how many, or a failure. */
int nli_directory_each(const char *directory, const char *suffix, nli_file_fn *visit, void *arg,
		       struct netloc_error *err);
