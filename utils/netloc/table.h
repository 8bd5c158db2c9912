/* SPDX-License-Identifier: BSD-3-Clause */
/* Rows as aligned text, CSV or JSON, as the flags ask. Each function prints its failure. */
#pragma once

#include "utils/netloc/cli.h"

/*
 * Columns are keys, separated by commas; "a.name" reaches into an object. `known` lists them all,
 * and `usual` those shown without --columns, where "?chip_model" is left out if no row has a value.
 * NULL after a failure.
 */
struct table *table_begin(const struct cli *cli, const char *known, const char *usual);
/* It drops the reference. NULL is a lack of memory. */
void table_add(struct table *table, json_t *row);
/* Print what is left, and free it. */
enum status table_end(struct table *table);
/* All three for an array of rows, whose reference it drops. */
enum status table_print(const struct cli *cli, json_t *rows, const char *known, const char *usual);
