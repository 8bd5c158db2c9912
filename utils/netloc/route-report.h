/* SPDX-License-Identifier: BSD-3-Clause */
/* What `netloc route` prints. */
#pragma once

#include "netloc/formats/json/records.h"
#include "netloc/model/route.h"
#include "utils/netloc/cli.h"

struct trip {
	const struct netloc_fabric *fabric;
	uint32_t from, to;
	bool is_shortest; /* by the cables alone, not by the tables */
	struct nli_route route;
};

void trip_print(const struct trip *trip);
json_t *trip_describe(const struct trip *trip);

/* The report for --through. */
enum status route_through(struct cli *cli);
