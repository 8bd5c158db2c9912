/* SPDX-License-Identifier: BSD-3-Clause */
/* A fabric as its baseline expects it, and groups whose names outlast their switches. */
#pragma once

#include "netloc/cabling/expected.h"
#include "netloc/query/groups.h"

/*
 * The cabling's fabric with all that is missing from it, but only nodes, names, cables and rates.
 * `*fabricp` is NULL if nothing is missing. `devices` is as for nli_builder_set_devices().
 */
int nli_expected_fabric_new(const struct nli_cabling *cabling, const struct nli_texts *devices,
			    struct netloc_fabric **fabricp, struct netloc_error *err);

/* Give each switch of `fabric` that has none the namesake of its group. */
void nli_namesakes_record(struct nli_cabling *cabling, const struct netloc_fabric *fabric);
/*
 * Let the groups of `fabric`, which is the cabling's own or its expected one, take the namesakes
 * that their switches remember. nli_groups_name() then names them. Returns 0 or -ENOMEM.
 */
int nli_namesakes_apply(struct nli_groups *groups, const struct netloc_fabric *fabric,
			const struct nli_cabling *cabling);
