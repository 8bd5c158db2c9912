/* SPDX-License-Identifier: BSD-3-Clause */
/* --without: a fabric as it would be with switches or cables pulled, and what that costs. */
#pragma once

#include "netloc/cabling/expected.h"
#include "netloc/model/snapshot.h"
#include "netloc/query/hostset.h"

/*
 * Replace each fabric that has one of these things by one without them, and without tables.
 * `whole` gets, at each position, the fabric that was replaced or NULL. Clear it after a failure
 * too.
 */
int nli_snapshot_without(struct netloc_snapshot *snapshot, const struct nli_texts *names,
			 const struct nli_texts *devices, struct netloc_snapshot *whole,
			 struct netloc_error *err);

/* The expected node for one of the whole fabric's, pulled or not; NLI_NONE after a failure. */
uint32_t nli_cabling_node_of(struct nli_cabling *cabling, const struct netloc_fabric *whole,
			     uint32_t node);
/* Add the cables that the whole fabric has, and the cabling's lacks. */
void nli_cabling_add_pulled(struct nli_cabling *cabling, const struct netloc_fabric *whole);

/* By the cables alone. The hosts are those of the fabric that is left. */
struct nli_impact {
	struct nli_hostset cut_off; /* they had a way to most others, and now have none */
	struct nli_hostset weakened; /* they lose some of their rails */
	double host_share; /* the least part of its bandwidth that one of those keeps; 1 for none */
	uint32_t worst_switch; /* of those that keep a way, the one that loses most; or NLI_NONE */
	uint32_t switch_count; /* how many lose any */
	uint64_t mbps_before, mbps_after; /* of its uplinks; without tiers, to any switch */
};

/* Returns 0 or -ENOMEM. Release it in either case. */
int nli_impact_find(struct nli_impact *impact, const struct netloc_fabric *whole,
		    const struct netloc_fabric *left);
void nli_impact_release(struct nli_impact *impact);
