/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * One subnet's files in ib-raw/. New ones are written under the same names in a hidden directory,
 * until they replace the old ones. Failures are printed.
 */
#pragma once

#include "utils/netloc/cli.h"

struct raw_files {
	const char *directory; /* ib-raw/ */
	struct nli_word subnet;
	int lock; /* negative until they are begun */
};

/* Where the ports are once they are committed. */
struct nli_path raw_files_target(const struct raw_files *files);
/* Where to write a switch's table, or the ports for a LID of 0. */
struct nli_path raw_files_path(const struct raw_files *files, unsigned lid);

enum status raw_files_begin(struct raw_files *files);
/* Before the first table. From then on, a reader of the ports expects the tables too. */
enum status raw_files_begin_tables(const struct raw_files *files);
/* Write all of them, as the stock programs would print this fabric. */
enum status raw_files_write(const struct raw_files *files, const struct netloc_fabric *merged);
enum status raw_files_commit(const struct raw_files *files);
/* Remove what was not committed, and what was replaced. */
void raw_files_release(const struct raw_files *files);
