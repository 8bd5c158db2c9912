/* SPDX-License-Identifier: BSD-3-Clause */
/* A fabric's two files: its XML, and the index beside it. */
#pragma once

#include "netloc/model/index.h"
#include "netloc/util/file.h"

/* All zero is not begun. */
struct nli_fabric_files {
	struct nli_file xml;
	struct nli_file index;
};

/* Write both under hidden names. */
int nli_fabric_files_prepare(struct nli_fabric_files *files, const char *xml_path,
			     const struct netloc_fabric *fabric, struct netloc_error *err);
/* Link both into previous/, where readers find the index while it is being replaced. */
int nli_fabric_files_link_previous(const char *xml_path, struct netloc_error *err);
int nli_fabric_files_commit(struct nli_fabric_files *files, struct netloc_error *err);
void nli_fabric_files_release(struct nli_fabric_files *files);

/* Write an index alone under a hidden name, for the XML that has this stamp. */
int nli_index_prepare(struct nli_file *index, const char *xml_path, const struct nli_stamp *stamp,
		      const struct netloc_fabric *fabric, struct netloc_error *err);

/* Read an XML file, through its index if that is sound. */
int nli_fabric_files_read(const char *xml_path, struct netloc_fabric **fabricp,
			  struct netloc_error *err);
/* The same, whatever the index holds. `stamp` may be NULL. */
int nli_fabric_files_parse(const char *xml_path, struct netloc_fabric **fabricp,
			   struct nli_stamp *stamp, struct netloc_error *err);
/* Remove the large indexes that no index file of a directory names. The caller holds the lock. */
void nli_large_indexes_prune(const char *directory);
