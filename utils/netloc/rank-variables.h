/* SPDX-License-Identifier: BSD-3-Clause */
/* What `env` and `exec` share: the variables that tell a rank's libraries which HCAs to use. */
#pragma once

#include "utils/netloc/cli.h"

/*
 * A report whose key "variables" has those that the user has not set. It fails, without printing,
 * where the right ports are not known.
 */
int rank_variables_find(struct cli *cli, json_t **reportp, struct netloc_error *err);
