/* SPDX-License-Identifier: BSD-3-Clause */
/* The cables of one flow at a time, for a search that asks about the same ones again and again. */
#pragma once

#include "netloc/jobs/loads.h"

struct nli_cable_part {
	uint32_t port; /* that sends */
	double part; /* of the flow */
};

/* The parts are lent until the next call. */
struct nli_flow_path {
	bool is_broken;
	const struct nli_cable_part *parts;
	uint32_t count;
};

/* NULL without memory. */
struct nli_flow_paths *nli_flow_paths_new(const struct netloc_fabric *fabric, bool is_adaptive);
void nli_flow_paths_free(struct nli_flow_paths *paths);

/*
 * The cables between the switches of two hosts' ports, as nli_loads_add() would load them. `work`
 * grows by about the number of cables that were looked at.
 */
struct nli_flow_path nli_flow_path(struct nli_flow_paths *paths, uint32_t from, uint32_t to,
				   uint64_t *work);
