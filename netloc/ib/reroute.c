/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * After losses: is it the way there that has died? Check each switch's directed route, nearest
 * first, by asking who is at its end; where nobody is, or another, avoid that cable.
 */
#include "netloc/ib/scan.h"

/* A cable is avoided once this many checks in a row have failed, each with all its retries. */
#define FAILURES_MAX 2
/* On a real fabric each costs time-outs, so a switch is not tried through all of its cables. */
#define DETOURS_MAX 3

struct check {
	struct nli_scan_results *results;
	size_t position;
	unsigned asked;
};

static bool is_checked(const struct nli_scan_results *results, const struct nli_seen_node *node)
{
	return node == results->origin->node || (node->via && node->checked_via == node->via);
}

static bool next_check(void *arg, struct nli_query *query)
{
	struct check *check = arg;

	while (check->position < check->results->nodes.count) {
		struct nli_seen_node *node = check->results->nodes.items[check->position++];

		if (node->kind != NLI_KIND_SWITCH || !node->via ||
		    is_checked(check->results, node) ||
		    !is_checked(check->results, node->via->node))
			continue;
		*query = (struct nli_query){ nli_route_via(node->via), IB_ATTR_NODE_INFO, 0, node };
		check->asked++;
		return true;
	}
	return false;
}

static void hear_check(void *arg, const struct nli_query *query, enum nli_outcome outcome,
		       const uint8_t *node_info)
{
	struct nli_seen_node *node = query->subject;
	struct nli_seen_port *via = node->via;

	(void)arg;
	if (outcome == NLI_ANSWERED && nli_field64(node_info, IB_NODE_GUID_F) == node->guid) {
		node->checked_via = via;
		via->failures = 0;
	} else if (++via->failures >= FAILURES_MAX) {
		via->is_avoided = via->is_doubted = true;
		node->is_mute = ++node->detours >= DETOURS_MAX;
	}
}

int nli_scan_reroute(struct nli_scan *scan, struct netloc_error *err)
{
	struct check check = { .asked = 1 };
	int rc = 0;

	for (size_t i = 0; i < scan->results.nodes.count; i++)
		scan->results.nodes.items[i]->checked_via = NULL;
	while (!rc && check.asked) {
		check = (struct check){ .results = &scan->results };
		nli_scan_progress(scan, "looking for ways round lost packets");
		if (!nli_scan_results_route(&scan->results))
			return nli_fail_memory(err);
		rc = nli_window_run(&scan->window,
				    &(struct nli_asker){ next_check, hear_check, &check }, err);
	}
	return rc;
}
