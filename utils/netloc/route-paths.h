/* SPDX-License-Identifier: BSD-3-Clause */
/* The parts of `netloc route` that are about many paths. */
#pragma once

#include "netloc/query/adaptive-paths.h"
#include "netloc/util/json.h"

/* The rest of a line that has the route's start: its paths, step by step. Returns 0 or -ENOMEM. */
int route_paths_print(const struct nli_route *route, const struct nli_adaptive_paths *paths);
/* {path_count, next_hops}. `paths` is NULL for a single route. */
json_t *route_paths_describe(const struct nli_route *route, const struct nli_adaptive_paths *paths);
