/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/ib/query.h"

#include <stdlib.h>
#include <string.h>

/* Nodes with one device id are likely to know the same attributes. */
struct chip {
	uint32_t answered, lost;
};

struct subject {
	struct nli_seen_port *port;
	const struct nli_seen_port *via;
	struct chip *chip;
	uint8_t *data;
	unsigned blocks, received;
	bool has_failed;
};

struct reading {
	struct nli_scan *scan;
	const struct nli_query *query;
	NLI_ARRAY(struct subject) subjects;
	struct chip *chips; /* by device id */
	unsigned most_blocks;
	size_t position;
};

/* On a real fabric each loss costs timeouts, which must not make the scan miss its deadline. */
static bool is_given_up(const struct reading *reading, const struct chip *chip)
{
	const struct nli_scan *scan = reading->scan;
	unsigned patience = reading->query->patience;

	if (!patience || !chip->lost)
		return false;
	return chip->lost >= chip->answered + patience ||
	       nli_monotonic_ms() - scan->started_ms > scan->request->deadline_s * UINT64_C(500);
}

/* One block across all ports before the next, so that successive MADs go to different nodes. */
static bool next_block(void *arg, struct nli_mad *mad)
{
	struct reading *reading = arg;
	const struct nli_query *query = reading->query;
	size_t count = reading->subjects.count, total = count * reading->most_blocks;

	while (reading->position < total) {
		struct subject *subject = &reading->subjects.items[reading->position % count];
		uint32_t block = (uint32_t)(reading->position++ / count);

		if (block >= subject->blocks || subject->has_failed ||
		    is_given_up(reading, subject->chip))
			continue;
		nli_scan_progress(reading->scan, "reading %s, %zu%%", query->what,
				  100 * reading->position / total);
		*mad = nli_smp(subject->via, query->attribute, query->modifier + block, subject);
		mad->is_optional = true;
		mad->is_brief = query->is_brief;
		return true;
	}
	return false;
}

static void handle_block(void *arg, const struct nli_mad *mad, const uint8_t *data)
{
	const struct reading *reading = arg;
	struct subject *subject = mad->subject;
	size_t block = mad->modifier - reading->query->modifier;

	if (mad->status == NLI_MAD_TIMEOUT)
		subject->chip->lost++;
	else
		subject->chip->answered++;
	if (mad->status != NLI_MAD_OK) {
		subject->has_failed = true;
		return;
	}
	memcpy(subject->data + block * IB_SMP_DATA_SIZE, data, IB_SMP_DATA_SIZE);
	if (++subject->received == subject->blocks)
		reading->query->take(reading->scan, subject->port, subject->data);
}

static int add_subject(struct reading *reading, struct nli_seen_port *port)
{
	struct subject subject = { port, .blocks = reading->query->count_blocks(port) };

	if (!subject.blocks || !nli_find_via(reading->scan, port, &subject.via))
		return 0;
	subject.chip = &reading->chips[(uint16_t)nli_field(port->node->info, IB_NODE_DEVID_F)];
	subject.data = calloc(subject.blocks, IB_SMP_DATA_SIZE);
	if (!subject.data || NLI_PUSH(&reading->subjects, subject) < 0) {
		free(subject.data);
		return nli_fail_memory(reading->scan->err);
	}
	reading->most_blocks = NLI_MAX(reading->most_blocks, subject.blocks);
	return 0;
}

int nli_query_run(struct nli_scan *scan, const struct nli_query *query)
{
	struct reading reading = { scan, query, .chips = NLI_NEW(struct chip, UINT16_MAX + 1) };
	int rc = reading.chips ? 0 : nli_fail_memory(scan->err);

	NLI_EACH(node, &scan->nodes)
		for (unsigned number = 0; !rc && number <= (*node)->port_count; number++)
			rc = add_subject(&reading, &(*node)->ports[number]);
	if (!rc)
		rc = nli_window_run(&scan->window, next_block, handle_block, &reading);
	NLI_EACH(subject, &reading.subjects)
		free(subject->data);
	free(reading.subjects.items);
	free(reading.chips);
	return rc;
}
