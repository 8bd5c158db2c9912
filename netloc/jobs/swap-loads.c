/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/swap-loads.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Broken flows load a made-up cable, where one of them weighs this many times the real peak. */
#define BROKEN_WEIGHT 1000

static int compare_flows(const void *a, const void *b)
{
	const struct nli_block_flow *x = a, *y = b;
	int order = NLI_ORDER_2(x->to.host, y->to.host, x->to.local, y->to.local);

	if (!order)
		order = NLI_ORDER_2(x->from.host, y->from.host, x->from.local, y->from.local);
	return order ? order : NLI_ORDER(x->phase, y->phase);
}

static int collect_flows(struct nli_blocks *blocks, const struct nli_traffic *traffic,
			 const uint32_t *host_of, const uint32_t *local_of)
{
	bool is_pinned = blocks->job->ports.is_pinned;
	size_t kept = 0;

	for (unsigned phase = 0; phase < nli_phase_count(traffic); phase++) {
		struct nli_phase part = nli_phase(traffic, phase);

		for (size_t i = part.first; i < part.first + part.count; i++) {
			const struct nli_flow *flow = &traffic->flows.items[i];
			struct nli_block_flow own = {
				{ host_of[flow->from], is_pinned ? local_of[flow->from] : 0 },
				{ host_of[flow->to], is_pinned ? local_of[flow->to] : 0 },
				phase,
				flow->volume,
			};

			if (own.from.host != own.to.host && NLI_PUSH(&blocks->flows, own) < 0)
				return -ENOMEM;
		}
	}
	NLI_SORT(&blocks->flows, compare_flows);
	NLI_EACH(flow, &blocks->flows)
		if (kept && !compare_flows(&blocks->flows.items[kept - 1], flow))
			blocks->flows.items[kept - 1].volume += flow->volume;
		else
			blocks->flows.items[kept++] = *flow;
	blocks->flows.count = kept;
	return 0;
}

static int index_flows(struct nli_blocks *blocks)
{
	blocks->incident = nli_indices_new(2 * blocks->flows.count);
	if (!blocks->incident)
		return -ENOMEM;
	NLI_EACH(flow, &blocks->flows) {
		blocks->first[flow->from.host]++;
		blocks->first[flow->to.host]++;
	}
	for (uint32_t block = 0; block < blocks->job->host_count; block++)
		blocks->first[block + 1] += blocks->first[block];
	for (uint32_t i = 0; i < blocks->flows.count; i++) {
		blocks->incident[--blocks->first[blocks->flows.items[i].from.host]] = i;
		blocks->incident[--blocks->first[blocks->flows.items[i].to.host]] = i;
	}
	return 0;
}

int nli_blocks_init(struct nli_blocks *blocks, const struct nli_job *job,
		    const struct nli_traffic *traffic, const uint32_t *host_of)
{
	uint32_t *local_of = nli_indices_new(job->ranks);
	int rc = -ENOMEM;

	*blocks = (struct nli_blocks){ job, nli_indices_new(job->host_count),
				       nli_indices_new(job->host_count),
				       .first = NLI_NEW(size_t, job->host_count + 1) };
	if (local_of && blocks->hosts && blocks->sizes && blocks->first) {
		for (uint32_t block = 0; block < job->host_count; block++)
			blocks->hosts[block] = block;
		nli_job_count_ranks(job, host_of, blocks->sizes, local_of);
		rc = collect_flows(blocks, traffic, host_of, local_of);
	}
	free(local_of);
	return rc < 0 ? rc : index_flows(blocks);
}

void nli_blocks_release(struct nli_blocks *blocks)
{
	free(blocks->hosts);
	free(blocks->sizes);
	free(blocks->flows.items);
	free(blocks->first);
	free(blocks->incident);
}

struct cable {
	double volume;
	double change; /* by the swap that is being tried */
	double weight; /* the level of a unit of volume */
	bool is_listed; /* among the changed ones */
};

struct nli_swap_loads {
	struct nli_blocks *blocks;
	struct nli_flow_paths *paths;
	uint32_t phases;
	uint32_t per_phase; /* a cable for each port, and the one for broken flows */
	struct cable *cables;
	uint32_t *changed, changed_count;
	struct nli_peak peaks[NLI_PHASES_MAX];
};

static void change(struct nli_swap_loads *loads, uint32_t index, double volume)
{
	struct cable *cable = &loads->cables[index];

	if (!cable->is_listed)
		loads->changed[loads->changed_count++] = index;
	cable->is_listed = true;
	cable->change += volume;
}

static void forget_changes(struct nli_swap_loads *loads)
{
	while (loads->changed_count) {
		struct cable *cable = &loads->cables[loads->changed[--loads->changed_count]];

		cable->change = 0;
		cable->is_listed = false;
	}
}

/* `sign` is 1 to add a flow, and -1 to take it away. */
static void add_flow(struct nli_swap_loads *loads, const struct nli_block_flow *flow, double sign)
{
	struct nli_blocks *blocks = loads->blocks;
	struct nli_local_rank from = { blocks->hosts[flow->from.host], flow->from.local };
	struct nli_local_rank to = { blocks->hosts[flow->to.host], flow->to.local };
	struct nli_port_flow flows[NLI_RAILS_MAX];
	unsigned count = nli_port_flows(&blocks->job->ports, from, to, NLI_ALL_RAILS, flows);
	uint32_t base = flow->phase * loads->per_phase;

	for (const struct nli_port_flow *own = flows; own < flows + count; own++) {
		struct nli_flow_path path =
			nli_flow_path(loads->paths, own->from, own->to, &blocks->work);
		double volume = sign * flow->volume * own->part;

		if (path.is_broken) {
			change(loads, base + loads->per_phase - 1, sign);
			continue;
		}
		change(loads, base + own->from, volume);
		change(loads, base + nli_port(blocks->job->fabric, own->to)->peer, volume);
		for (uint32_t i = 0; i < path.count; i++)
			change(loads, base + path.parts[i].port, volume * path.parts[i].part);
	}
}

/* Without the flows that it shares with the block `except`. */
static void add_block(struct nli_swap_loads *loads, uint32_t block, uint32_t except, double sign)
{
	const struct nli_blocks *blocks = loads->blocks;

	for (size_t i = blocks->first[block]; i < blocks->first[block + 1]; i++) {
		const struct nli_block_flow *flow = &blocks->flows.items[blocks->incident[i]];

		if (flow->from.host != except && flow->to.host != except)
			add_flow(loads, flow, sign);
	}
}

static void note_level(struct nli_peak *peak, double level, uint32_t cables)
{
	if (nli_exceeds(level, peak->level))
		*peak = (struct nli_peak){ level, 0 };
	if (!nli_exceeds(peak->level, level))
		peak->cables += cables;
}

static void find_peak(struct nli_swap_loads *loads, uint32_t phase)
{
	const struct cable *cables = loads->cables + (size_t)phase * loads->per_phase;
	struct nli_peak peak = { 0 };

	for (uint32_t i = 0; i < loads->per_phase; i++)
		note_level(&peak, cables[i].volume * cables[i].weight, 1);
	loads->peaks[phase] = peak;
	loads->blocks->work += loads->per_phase / 4;
}

void nli_swap_loads_commit(struct nli_swap_loads *loads)
{
	for (uint32_t i = 0; i < loads->changed_count; i++) {
		struct cable *cable = &loads->cables[loads->changed[i]];
		struct nli_peak *peak = &loads->peaks[loads->changed[i] / loads->per_phase];

		if (peak->cables && !nli_exceeds(peak->level, cable->volume * cable->weight))
			peak->cables--;
		cable->volume += cable->change;
		note_level(peak, cable->volume * cable->weight, 1);
	}
	for (uint32_t phase = 0; phase < loads->phases; phase++)
		if (!loads->peaks[phase].cables)
			find_peak(loads, phase);
	forget_changes(loads);
}

bool nli_swap_loads_reset(struct nli_swap_loads *loads, uint64_t work)
{
	forget_changes(loads);
	for (size_t i = 0; i < (size_t)loads->phases * loads->per_phase; i++)
		loads->cables[i].volume = 0;
	NLI_EACH(flow, &loads->blocks->flows) {
		if (loads->blocks->work > work)
			return false;
		add_flow(loads, flow, 1);
	}
	nli_swap_loads_commit(loads);
	for (uint32_t phase = 0; phase < loads->phases; phase++)
		find_peak(loads, phase);
	return true;
}

static void set_weights(struct nli_swap_loads *loads, const struct nli_scorer *scorer,
			const struct nli_score *score)
{
	double highest = 1;

	for (uint32_t phase = 0; phase < loads->phases; phase++)
		if (score->phases[phase].ideal_time > 0)
			highest = NLI_MAX(highest, score->time / score->phases[phase].ideal_time);
	for (uint32_t phase = 0; phase < loads->phases; phase++) {
		struct cable *cables = loads->cables + (size_t)phase * loads->per_phase;
		double ideal_time = score->phases[phase].ideal_time;

		for (uint32_t port = 0; ideal_time > 0 && port + 1 < loads->per_phase; port++)
			cables[port].weight =
				1 / (ideal_time * NLI_MAX(nli_scorer_mbps(scorer, port), 1));
		cables[loads->per_phase - 1].weight = BROKEN_WEIGHT * highest;
	}
}

struct nli_swap_loads *nli_swap_loads_new(struct nli_blocks *blocks,
					  const struct nli_scorer *scorer,
					  const struct nli_score *score, bool is_adaptive)
{
	const struct netloc_fabric *fabric = blocks->job->fabric;
	struct nli_swap_loads *loads = malloc(sizeof(*loads));
	size_t count = (size_t)score->phase_count * (nli_port_count(fabric) + 1);

	if (!loads)
		return NULL;
	*loads = (struct nli_swap_loads){
		.blocks = blocks,
		.paths = nli_flow_paths_new(fabric, is_adaptive),
		.phases = score->phase_count,
		.per_phase = nli_port_count(fabric) + 1,
		.cables = NLI_NEW(struct cable, count),
		.changed = nli_indices_new(count),
	};
	if (!loads->paths || !loads->cables || !loads->changed) {
		nli_swap_loads_free(loads);
		return NULL;
	}
	set_weights(loads, scorer, score);
	return loads;
}

void nli_swap_loads_free(struct nli_swap_loads *loads)
{
	if (!loads)
		return;
	nli_flow_paths_free(loads->paths);
	free(loads->cables);
	free(loads->changed);
	free(loads);
}

struct nli_peak nli_swap_loads_peak(const struct nli_swap_loads *loads, double *sum)
{
	struct nli_peak peak = { 0 };
	double levels = 0;

	for (uint32_t phase = 0; phase < loads->phases; phase++) {
		note_level(&peak, loads->peaks[phase].level, loads->peaks[phase].cables);
		levels += NLI_MAX(loads->peaks[phase].level, 1);
	}
	if (sum)
		*sum = levels;
	return peak;
}

uint32_t nli_swap_loads_count(struct nli_swap_loads *loads, uint32_t block, double level)
{
	uint32_t count = 0;

	forget_changes(loads);
	add_block(loads, block, NLI_NONE, 1);
	for (uint32_t i = 0; i < loads->changed_count; i++) {
		const struct cable *cable = &loads->cables[loads->changed[i]];

		count += !nli_exceeds(level, cable->volume * cable->weight);
	}
	return count;
}

/* Steep, so that a cable at the peak counts for more than several below it. */
static double overload(double level)
{
	double square = level * level;

	return level > 1 ? square * square * square - 1 : 0;
}

struct nli_swap_effect nli_swap_loads_try(struct nli_swap_loads *loads, uint32_t a, uint32_t b)
{
	double peak = nli_swap_loads_peak(loads, NULL).level;
	struct nli_swap_effect effect = { 0 };

	forget_changes(loads);
	for (int sign = -1; sign <= 1; sign += 2) {
		add_block(loads, a, NLI_NONE, sign);
		add_block(loads, b, a, sign);
		nli_blocks_swap(loads->blocks, a, b);
	}
	for (uint32_t i = 0; i < loads->changed_count; i++) {
		const struct cable *cable = &loads->cables[loads->changed[i]];
		double before = cable->volume * cable->weight;
		double after = before + cable->change * cable->weight;

		if (fabs(after - before) <= before * NLI_ROUNDING)
			continue;
		effect.highest = NLI_MAX(effect.highest, after);
		effect.relieved += !nli_exceeds(peak, before);
		effect.overload += overload(after) - overload(before);
		effect.total += after - before;
	}
	return effect;
}
