/* SPDX-License-Identifier: BSD-3-Clause */
/* A list of JSON objects, printed as it is or as a table. */
#pragma once

#include "netloc/formats/json/records.h"
#include "utils/netloc/cli.h"

/*
 * Print the rows, and drop the reference. Columns are keys, separated by commas; "a.name" reaches
 * into an object. `known` lists them all, and `usual` those shown without --columns.
 */
enum status table_print(const struct cli *cli, json_t *rows, const char *known, const char *usual);
