/* SPDX-License-Identifier: BSD-3-Clause */
/* What the names in a plan mean on one fabric. Private to this folder. */
#pragma once

#include "netloc/cabling/plan.h"

struct nli_plan_names {
	const struct netloc_fabric *fabric;
	NLI_ARRAY(struct nli_name_key) keys;
};

enum nli_match_kind {
	NLI_MATCH_NOTHING, /* the fabric has no such switch or host */
	NLI_MATCH_HOST, /* it has the host, but not the device, or the plan does not say which */
	NLI_MATCH_PORT,
	NLI_MATCH_AMBIGUOUS,
	NLI_MATCH_BAD_PORT, /* it has the node, but the port is none of it */
};

struct nli_plan_match {
	enum nli_match_kind kind;
	uint32_t node, host;
	unsigned number; /* 0 if it is not known */
	char name[NLI_NAME_MAX + 1], device[NLI_NAME_MAX + 1]; /* of what the fabric lacks */
};

/* Returns 0 or -ENOMEM. Release it in either case. */
int nli_plan_names_init(struct nli_plan_names *names, const struct netloc_fabric *fabric);
void nli_plan_names_release(struct nli_plan_names *names);
struct nli_plan_match nli_plan_names_find(const struct nli_plan_names *names,
					  const struct nli_plan_end *end);
