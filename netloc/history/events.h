/* SPDX-License-Identifier: BSD-3-Clause */
/* What one gather adds to the history. Each function returns a new reference, or NULL. */
#pragma once

#include "netloc/checks/finding.h"
#include "netloc/util/json.h"

/* The kind of event for a cable whose counter tells that it went down between two gathers. */
#define NLI_LINK_FLAPPED "link-flapped"

/* An array of what changed. */
json_t *nli_history_changes(const struct netloc_fabric *old, const struct netloc_fabric *new);
/* An array of the cables that went down. Those that are up again are added to `events` too. */
json_t *nli_history_downs(const struct netloc_fabric *old, const struct netloc_fabric *new,
			  json_t **events);
/* An object of a check's findings. Those that differ from `before` are added to `events`. */
json_t *nli_history_findings(const struct nli_check *check, json_t *before, json_t **events);
/* Cut an array to what a record may hold. The last event then tells of the rest. */
void nli_history_limit(json_t **array, bool are_events);
