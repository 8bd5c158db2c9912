/* SPDX-License-Identifier: BSD-3-Clause */
/* The counters of the ports that a scan has found. */
#include <stdlib.h>
#include <time.h>

#include "netloc/ib/scan.h"

/* A counter that has fallen was reset by someone, and its rate is unknown. */
static void subtract(struct nli_pma_sample *sample)
{
	sample->now.known &= sample->before.known;
	sample->now.interval_ms =
		(uint32_t)NLI_MAX(sample->now.known ? sample->now_ms - sample->before_ms : 0, 1);
	for (enum nli_counter i = 0; i < NLI_COUNTERS; i++) {
		if (sample->now.values[i] < sample->before.values[i])
			sample->now.known &= ~(1U << i);
		sample->now.values[i] -= sample->before.values[i];
	}
}

static int read_again(struct nli_pma_reading *reading, uint64_t due_ms)
{
	struct timespec due = { (time_t)(due_ms / 1000), (long)(due_ms % 1000) * 1000000 };
	const struct nli_scan *scan = reading->arg;
	int rc;

	scan->progress("waiting for the second reading");
	if (nli_window_reaches(reading->window, due_ms))
		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
	NLI_EACH(sample, &reading->samples)
		*sample = (struct nli_pma_sample){ sample->pma, sample->number, sample->owner,
						   .before = sample->now,
						   .before_ms = sample->now_ms };
	rc = nli_pma_read_all(reading);
	NLI_EACH(sample, &reading->samples)
		subtract(sample);
	return rc;
}

static int add_samples(struct nli_pma_reading *reading, const struct nli_scan *scan)
{
	for (unsigned number = 1, highest = 1; number <= highest; number++)
		NLI_EACH(item, &scan->nodes) {
			struct nli_seen_node *node = *item;
			struct nli_pma_sample *sample;
			struct nli_seen_port *end;

			highest = NLI_MAX(highest, node->port_count);
			if (number > node->port_count ||
			    (!node->ports[number].peer && !nli_port_is_up(&node->ports[number])))
				continue;
			/* Nothing tells whether the PMA would answer for one plane or for all. */
			if (nli_shares_lid(&node->ports[number]))
				continue;
			sample = NLI_APPEND(&reading->samples);
			if (!sample)
				return nli_fail_memory(scan->err);
			end = &node->ports[node->kind == NLI_KIND_SWITCH ? 0 : number];
			end->pma.lid = (uint16_t)nli_port_lids(end).first;
			*sample = (struct nli_pma_sample){ &end->pma, (uint8_t)number,
							   .owner = node };
		}
	return 0;
}

static void show_progress(const struct nli_pma_reading *reading)
{
	nli_scan_progress(reading->arg, "reading the counters of %zu ports",
			  reading->samples.count);
}

int nli_scan_counters(struct nli_scan *scan)
{
	struct nli_pma_reading reading = { &scan->window, .progress = show_progress, .arg = scan };
	uint64_t started_ms;
	int rc = add_samples(&reading, scan);

	if (!rc)
		rc = nli_window_reopen_for_pma(&scan->window);
	if (!rc)
		rc = nli_pma_ask_all(&reading);
	started_ms = nli_monotonic_ms();
	if (!rc)
		rc = nli_pma_read_all(&reading);
	if (!rc && scan->request->interval_ms)
		rc = read_again(&reading, started_ms + scan->request->interval_ms);
	NLI_EACH(sample, &reading.samples) {
		const struct nli_seen_node *node = sample->owner;

		nli_builder_add_counters(scan->builder, node->guid, sample->number, &sample->now);
	}
	free(reading.samples.items);
	return rc;
}
