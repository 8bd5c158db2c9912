/* SPDX-License-Identifier: BSD-3-Clause */
/* Reading the state and the counters of known ports by their LIDs, without walking the fabric. */
#pragma once

#include "netloc/model/scan-request.h"
#include "netloc/util/error.h"

/* Fill a result for each of the request's ports. They may come from anyone, and hold anything. */
int nli_poll(const struct nli_request *request, const struct nli_poll_port *ports,
	     struct nli_poll_result *results, struct netloc_error *err);
