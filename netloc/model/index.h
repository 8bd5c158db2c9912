/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * An index file is a stamp that ties it to one XML file, followed by that fabric's image.
 *
 * A file that is overwritten, as by cp, kills those who have it mapped. So the file beside the XML
 * is only read. A large index lies in index/, named by a hash of its content, and that file holds
 * its name.
 */
#pragma once

#include "netloc/model/fabric.h"
#include "netloc/util/paths.h"

#define NLI_PREVIOUS_DIRECTORY "previous"
#define NLI_INDEX_DIRECTORY "index"
#define NLI_INDEX_SUFFIX ".idx"

/* No times, so that a copied snapshot stays fast. */
struct nli_stamp {
	uint64_t size;
	uint64_t tail_hash; /* of the last bytes, which hold the XML's digest */
	uint64_t whole_hash;
};

enum nli_index_check {
	NLI_CHECK_HEADER, /* constant time: the XML's size and digest, and the image's header */
	NLI_CHECK_ALL, /* every byte of both files */
};

/* Stamp an open XML file; NLI_CHECK_HEADER leaves whole_hash 0. */
int nli_stamp_take(int xml_fd, const char *xml_path, enum nli_index_check check,
		   struct nli_stamp *stamp, struct netloc_error *err);

struct nli_path nli_index_path(const char *xml_path);
/* What an index file holds in place of a large index. */
struct nli_label nli_large_index_name(uint64_t hash);
/* The path of that, beside this index file. */
struct nli_path nli_large_index_path(const char *path, const char *name);
/* The same for the one that the file names; empty if it names none. */
struct nli_path nli_large_index_find(const char *path);
/* Where a snapshot keeps the file that `path` has replaced. */
struct nli_path nli_previous_path(const char *path);

/* Map an index. Returns -ENOENT without one, and -ESTALE or -EBADMSG for one that does not fit. */
int nli_index_map(const char *path, const char *xml_path, enum nli_index_check check,
		  struct netloc_fabric **fabricp, struct netloc_error *err);
/* The same for the index of an XML file, even while a writer replaces the two. */
int nli_index_open(const char *xml_path, enum nli_index_check check, struct netloc_fabric **fabricp,
		   struct netloc_error *err);
