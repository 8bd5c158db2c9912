/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * credit-loop. A channel is a cable in one direction, known by the port that sends. One depends on
 * another if some route takes them in turn; a cycle of dependencies can deadlock a lane.
 */
#include <stdlib.h>

#include "netloc/checks/steps.h"

/* The ports of the next switch, by number, that a channel depends on. */
struct dependencies {
	uint64_t bits[(NLI_PORT_MAX + 64) / 64];
};

struct nli_credit {
	struct nli_check *check;
	struct dependencies *of_port;
};

struct nli_credit *nli_credit_begin(struct nli_check *check)
{
	struct nli_credit *credit = nli_check_memory(check, malloc(sizeof(*credit)));

	if (credit)
		*credit = (struct nli_credit){
			check, nli_check_memory(
				       check, NLI_NEW(struct dependencies,
						      nli_count(check->fabric, NLI_SECTION_PORTS)))
		};
	return credit;
}

/* A broken route is a finding of its own, and a routing loop would be told twice. */
void nli_credit_note(struct nli_credit *credit, const struct nli_lid_routes *sweep)
{
	for (uint32_t i = 0; i < sweep->order_count; i++) {
		const struct nli_lid_hop *step = &sweep->steps[sweep->order[i]], *next;
		unsigned number;

		if (step->status != NETLOC_ROUTE_OK || step->length < 3)
			continue;
		next = &sweep->steps[step->next];
		number = next->out - nli_node(sweep->fabric, next->node)->first_port;
		credit->of_port[step->out].bits[number / 64] |= UINT64_C(1) << number % 64;
	}
}

/* The next channel that `port` depends on, from number `*cursor` on; or NLI_NONE. */
static uint32_t next_dependency(const struct nli_credit *credit, uint32_t port, uint8_t *cursor)
{
	const struct netloc_fabric *fabric = credit->check->fabric;
	const struct nli_node *next = nli_node(fabric, nli_peer_node(fabric, port));

	while (*cursor <= next->last_port) {
		unsigned number = (*cursor)++;

		if (credit->of_port[port].bits[number / 64] >> number % 64 & 1)
			return nli_node_port(next, number);
	}
	return NLI_NONE;
}

/* A channel on some cycle, or NLI_NONE. Depth first, with `stack` in place of recursion. */
static uint32_t find_cycle(const struct nli_credit *credit, uint32_t *stack, uint8_t *cursors,
			   uint8_t *marks)
{
	enum { NEW, OPEN, DONE };

	for (uint32_t root = 0; root < nli_count(credit->check->fabric, NLI_SECTION_PORTS);
	     root++) {
		uint32_t height = 0;

		if (marks[root] == NEW)
			marks[stack[height++] = root] = OPEN;
		while (height) {
			uint32_t top = stack[height - 1],
				 next = next_dependency(credit, top, &cursors[top]);

			if (next == NLI_NONE)
				marks[stack[--height]] = DONE;
			else if (marks[next] == OPEN)
				return next;
			else if (marks[next] == NEW)
				marks[stack[height++] = next] = OPEN;
		}
	}
	return NLI_NONE;
}

/* Put the shortest cycle through `start` in `queue`, backwards, and return its length. */
static uint32_t shorten(const struct nli_credit *credit, uint32_t start, uint32_t *queue,
			uint32_t *before)
{
	uint32_t count = 0, length = 0;

	queue[count++] = start;
	for (uint32_t i = 0; i < count && before[start] == NLI_NONE; i++) {
		uint8_t cursor = 0;

		for (uint32_t next;
		     (next = next_dependency(credit, queue[i], &cursor)) != NLI_NONE;)
			if (before[next] == NLI_NONE) {
				before[next] = queue[i];
				queue[count++] = next;
			}
	}
	for (uint32_t port = start; port != NLI_NONE && (!length || queue[length - 1] != start);)
		queue[length++] = port = before[port];
	return length;
}

static void report(struct nli_check *check, const uint32_t *cycle, uint32_t length)
{
	struct nli_finding *finding =
		nli_finding_add(check, NLI_CREDIT_LOOP, NLI_SEVERITY_WARNING, cycle[length - 1],
				nli_fabric_name(check->fabric));

	nli_finding_append(check, finding, "assuming one lane, these ports wait for each other: ");
	for (uint32_t i = length; finding && i--;) {
		nli_finding_append(check, finding, "%s -> ",
				   nli_port_label(check->fabric, cycle[i]).text);
		finding->routes += check->port_routes[cycle[i]];
		nli_finding_add_hosts_below(check, finding,
					    nli_port(check->fabric, cycle[i])->node);
	}
	nli_finding_append(check, finding, "%s",
			   nli_port_label(check->fabric, cycle[length - 1]).text);
}

static void judge(const struct nli_credit *credit)
{
	struct nli_check *check = credit->check;
	size_t ports = nli_count(check->fabric, NLI_SECTION_PORTS);
	uint32_t *indices = nli_check_memory(check, nli_indices_new(2 * ports + 1));
	uint8_t *bytes = nli_check_memory(check, NLI_NEW(uint8_t, 2 * ports));
	uint32_t start =
		indices && bytes ? find_cycle(credit, indices, bytes, bytes + ports) : NLI_NONE;

	if (start != NLI_NONE) {
		check->credit_loop = NLI_CREDIT_LOOP_FOUND;
		report(check, indices, shorten(credit, start, indices, indices + ports + 1));
	} else if (!check->unknown && nli_summary(check->fabric)->tables) {
		check->credit_loop = NLI_CREDIT_LOOP_NONE;
	}
	free(indices);
	free(bytes);
}

void nli_credit_end(struct nli_credit *credit)
{
	if (!credit)
		return;
	if (!credit->check->failed)
		judge(credit);
	free(credit->of_port);
	free(credit);
}
