/* SPDX-License-Identifier: BSD-3-Clause */
/* Following every port of the adaptive-routing groups, as part of the pass over all routes. */
#pragma once

#include "netloc/checks/all-routes.h"

/* It adds the paths' dependencies to `usage`. NULL without memory. */
struct nli_group_search *nli_group_search_new(struct nli_check *check,
					      struct nli_port_usage *usage);
/* For each LID: aim at it, follow from each leaf, and end it. */
void nli_group_search_aim(struct nli_group_search *search, uint32_t to, unsigned lid);
/* Returns the status of the worst path. */
enum netloc_route_status nli_group_search_follow(struct nli_group_search *search,
						 const struct nli_lid_hop *leaf);
void nli_group_search_end_lid(struct nli_group_search *search);
/* End the messages of its findings, and free it. It accepts NULL. */
void nli_group_search_finish(struct nli_group_search *search);
