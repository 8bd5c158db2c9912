/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * One subnet's files for ib-raw/, gathered under the same names in a hidden directory until they
 * replace the old ones.
 */
#pragma once

#include "netloc/util/paths.h"
#include "netloc/util/text.h"
#include "utils/netloc/cli.h"

struct staging {
	const char *raw; /* the ib-raw directory */
	struct nli_word subnet;
	int lock; /* negative until it is begun */
};

/* Where the cables are once it is committed. */
struct nli_path staging_target(const struct staging *staging);
/* Where to write them, and a switch's table. */
struct nli_path staging_ports(const struct staging *staging);
struct nli_path staging_table(const struct staging *staging, unsigned lid);

/* A failure is printed. */
enum status staging_begin(struct staging *staging);
/* Before the first table. From then on, a reader of the cables expects the tables too. */
enum status staging_begin_tables(const struct staging *staging);
enum status staging_commit(const struct staging *staging);
/* Remove what was not committed, and what was replaced. */
void staging_release(const struct staging *staging);
