/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * credit-loop. A channel is a cable in one direction, known by the port that sends. One depends on
 * another if some route takes them in turn; a cycle of dependencies can deadlock a VL.
 * Broken routes do not count, or a routing loop would be reported twice.
 */
#include <stdlib.h>

#include "netloc/checks/all-routes.h"

/* The next channel that `port` depends on, from number `*cursor` on; or NLI_NONE. */
static uint32_t next_dependency(const struct nli_check *check, uint32_t port, uint8_t *cursor)
{
	const struct netloc_fabric *fabric = check->fabric;
	const struct nli_node *next = nli_node(fabric, nli_peer_node(fabric, port));

	while (*cursor <= next->last_port) {
		unsigned number = (*cursor)++;

		if (nli_port_set_has(&check->routes->usage[port].next_ports, (uint8_t)number))
			return nli_node_port(next, number);
	}
	return NLI_NONE;
}

/* A channel on some cycle, or NLI_NONE. Depth first, with `stack` in place of recursion. */
static uint32_t find_cycle(const struct nli_check *check, uint32_t *stack, uint8_t *cursors,
			   uint8_t *marks)
{
	enum { NEW, OPEN, DONE };

	NLI_EACH_FABRIC_PORT(check->fabric, root) {
		uint32_t height = 0;

		if (marks[root] == NEW)
			stack[height++] = root;
		while (height) {
			uint32_t top = stack[height - 1],
				 next = next_dependency(check, top, &cursors[top]);

			marks[top] = OPEN;
			if (next == NLI_NONE)
				marks[stack[--height]] = DONE;
			else if (marks[next] == OPEN)
				return next;
			else if (marks[next] == NEW)
				stack[height++] = next;
		}
	}
	return NLI_NONE;
}

/* Put the shortest cycle through `start` in `queue`, backwards, and return its length. */
static uint32_t shorten(const struct nli_check *check, uint32_t start, uint32_t *queue,
			uint32_t *before)
{
	uint32_t count = 0, length = 0;

	queue[count++] = start;
	for (uint32_t i = 0; i < count && before[start] == NLI_NONE; i++) {
		uint8_t cursor = 0;

		for (uint32_t next; (next = next_dependency(check, queue[i], &cursor)) != NLI_NONE;)
			if (before[next] == NLI_NONE) {
				before[next] = queue[i];
				queue[count++] = next;
			}
	}
	for (uint32_t port = before[start]; port != start; port = before[port])
		queue[length++] = port;
	queue[length++] = start;
	return length;
}

static void report(struct nli_check *check, const uint32_t *cycle, uint32_t length)
{
	const struct netloc_fabric *fabric = check->fabric;
	struct nli_finding *finding =
		nli_finding_add(check, NLI_CREDIT_LOOP, NLI_NONE, nli_fabric_name(fabric));

	nli_finding_append(finding, "assuming one lane, these ports wait for each other: ");
	for (uint32_t i = length; i--;) {
		nli_finding_append(finding, "%s -> ", nli_port_label(fabric, cycle[i]).text);
		nli_finding_add_ends(finding, cycle[i], NLI_NONE);
		nli_finding_add_hosts_below(finding, nli_port(fabric, cycle[i])->node);
		finding->routes += check->port_routes[cycle[i]];
	}
	nli_finding_append(finding, "%s", nli_port_label(fabric, cycle[length - 1]).text);
}

void nli_check_credit_loop(struct nli_check *check)
{
	size_t ports = nli_port_count(check->fabric);
	uint32_t *indices = nli_check_own(check, nli_indices_new(2 * ports + 1)), start;
	uint8_t *bytes = NLI_CHECK_NEW(check, uint8_t, 2 * ports);

	if (check->failed)
		return;
	start = find_cycle(check, indices, bytes, bytes + ports);
	if (start != NLI_NONE) {
		check->credit_loop = NLI_CREDIT_LOOP_FOUND;
		report(check, indices, shorten(check, start, indices, indices + ports + 1));
	} else if (!check->unknown && nli_summary(check->fabric)->tables) {
		check->credit_loop = NLI_CREDIT_LOOP_NONE;
	}
}
