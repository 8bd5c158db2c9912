/* SPDX-License-Identifier: BSD-3-Clause */
/* A fabric as a whole: its shape, its tiers' bandwidths and the lengths of its routes. */
#pragma once

#include "netloc/model/route.h"

struct nli_shape {
	const char *kind; /* docs/model.md lists them */
	struct nli_label detail; /* such as a torus's sizes; may be empty */
};

/* Returns 0 or -ENOMEM, like the last. */
int nli_shape_find(const struct netloc_fabric *fabric, struct nli_shape *shape);

/* The bandwidth into a tier from below over that which leaves it upward; 0 if unknown. */
struct nli_oversubscription {
	double whole;
	double worst; /* of one switch */
};

struct nli_oversubscription nli_tier_oversubscription(const struct netloc_fabric *fabric,
						      unsigned tier);

/* Count the working routes between the hosts' ports by the switches that they cross. */
int nli_route_lengths(const struct netloc_fabric *fabric, uint64_t counts[NLI_HOPS_MAX + 1]);
