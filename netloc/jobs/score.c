/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/score.h"

#include <stdlib.h>

#include "netloc/query/usual-rates.h"

#define RAILS_MAX 64
#define ROUNDING 1e-9

struct station {
	uint64_t rails; /* a bit for each that works */
	uint32_t ports[RAILS_MAX];
	uint32_t ranks;
	double sent, received;
	size_t first_inflow, inflow_count;
};

struct inflow {
	uint32_t from;
	double volume;
};

/* A seat's port on one rail; or NLI_NONE for a seat without any. */
struct inlet {
	uint32_t seat, port;
};

struct nli_scorer {
	const struct nli_job *job;
	const struct nli_traffic *traffic;
	struct nli_loads loads;
	struct station *stations; /* per seat */
	struct inflow *inflows; /* by the seat that receives */
	NLI_ARRAY(struct inlet) inlets; /* by leaf */
	uint32_t *usual_mbps; /* per port */
	uint32_t *rates; /* scratch, per seat */
};

static int compare_inlets(const void *a, const void *b, void *fabric)
{
	return NLI_ORDER(nli_port(fabric, ((const struct inlet *)a)->port)->peer,
			 nli_port(fabric, ((const struct inlet *)b)->port)->peer);
}

static bool add_inlet(struct nli_scorer *scorer, uint32_t seat, uint32_t port)
{
	struct inlet *inlet = NLI_APPEND(&scorer->inlets);

	if (inlet)
		*inlet = (struct inlet){ seat, port };
	return inlet;
}

static bool survey(struct nli_scorer *scorer)
{
	const struct nli_job *job = scorer->job;
	uint32_t port;
	bool ok = true;

	for (uint32_t seat = 0; seat < job->seat_count && ok; seat++) {
		struct station *station = &scorer->stations[seat];

		for (unsigned i = 0;
		     ok && (port = nli_host_port(job->fabric, job->hosts[seat], i)) != NLI_NONE;
		     i++) {
			unsigned rail = nli_port(job->fabric, port)->rail;

			if (rail >= RAILS_MAX || !nli_carries_data(nli_port(job->fabric, port)))
				continue;
			station->rails |= UINT64_C(1) << rail;
			station->ports[rail] = port;
			ok = add_inlet(scorer, seat, port);
		}
		ok = ok && (station->rails || add_inlet(scorer, seat, NLI_NONE));
	}
	nli_sort(scorer->inlets.items, scorer->inlets.count, sizeof(struct inlet), compare_inlets,
		 job->fabric);
	return ok;
}

struct nli_scorer *nli_scorer_new(const struct nli_job *job, const struct nli_traffic *traffic)
{
	struct nli_scorer *scorer = malloc(sizeof(*scorer));

	if (!scorer)
		return NULL;
	*scorer = (struct nli_scorer){
		.job = job,
		.traffic = traffic,
		.stations = NLI_NEW(struct station, job->seat_count),
		.inflows = NLI_NEW(struct inflow, traffic->flows.count),
		.usual_mbps = nli_usual_cable_mbps_new(job->fabric),
		.rates = nli_indices_new(job->seat_count),
	};
	if (nli_loads_init(&scorer->loads, job->fabric) && scorer->stations && scorer->inflows &&
	    scorer->usual_mbps && scorer->rates && survey(scorer))
		return scorer;
	nli_scorer_free(scorer);
	return NULL;
}

void nli_scorer_free(struct nli_scorer *scorer)
{
	if (!scorer)
		return;
	nli_loads_release(&scorer->loads);
	free(scorer->stations);
	free(scorer->inflows);
	free(scorer->inlets.items);
	free(scorer->usual_mbps);
	free(scorer->rates);
	free(scorer);
}

/* Count each seat's ranks and volumes, and sort the flows between hosts by their receivers. */
static void tally(struct nli_scorer *scorer, const uint32_t *seats, struct nli_score *score)
{
	const struct nli_traffic *traffic = scorer->traffic;
	const struct nli_flow *flows = traffic->flows.items;
	struct station *stations = scorer->stations;
	size_t first = 0;

	for (uint32_t seat = 0; seat < scorer->job->seat_count; seat++)
		stations[seat].inflow_count = stations[seat].ranks = 0;
	for (uint32_t rank = 0; rank < traffic->ranks; rank++)
		score->hosts += !stations[seats[rank]].ranks++;
	for (size_t i = 0; i < traffic->flows.count; i++)
		stations[seats[flows[i].to]].inflow_count++;
	for (struct station *station = stations; station < stations + scorer->job->seat_count;
	     station++) {
		double ranks = traffic->is_all_to_all ? station->ranks : 0;

		station->first_inflow = first;
		first += station->inflow_count;
		station->inflow_count = 0;
		station->sent = station->received = ranks * (traffic->ranks - ranks);
		score->local_pairs += ranks * (ranks - 1);
	}
	for (size_t i = 0; i < traffic->flows.count; i++) {
		struct station *from = &stations[seats[flows[i].from]],
			       *to = &stations[seats[flows[i].to]];

		score->local_pairs += from == to;
		if (from == to)
			continue;
		from->sent += flows[i].volume;
		to->received += flows[i].volume;
		scorer->inflows[to->first_inflow + to->inflow_count++] =
			(struct inflow){ seats[flows[i].from], flows[i].volume };
	}
}

static uint32_t first_port(const struct station *station)
{
	return station->rails ? station->ports[__builtin_ctzll(station->rails)] : NLI_NONE;
}

/* Two hosts use the rails that they share equally; if there is none, their first ports. */
static void send(struct nli_scorer *scorer, const struct station *from, const struct inlet *inlet,
		 unsigned rail, struct nli_load load)
{
	const struct station *to = &scorer->stations[inlet->seat];
	uint64_t shared = from->rails & to->rails;

	if (!shared && inlet->port == first_port(to)) {
		nli_loads_add(&scorer->loads, first_port(from), inlet->port, load);
	} else if (shared && shared >> rail & 1) {
		load.volume /= __builtin_popcountll(shared);
		nli_loads_add(&scorer->loads, from->ports[rail], inlet->port, load);
	}
}

static void lay(struct nli_scorer *scorer, const struct inlet *inlet)
{
	const struct station *to = &scorer->stations[inlet->seat];
	const struct inflow *inflows = scorer->inflows + to->first_inflow;
	unsigned rail = nli_port(scorer->job->fabric, inlet->port)->rail;

	for (size_t i = 0; i < to->inflow_count; i++)
		send(scorer, &scorer->stations[inflows[i].from], inlet, rail,
		     (struct nli_load){ inflows[i].volume, 1 });
	for (uint32_t seat = 0;
	     scorer->traffic->is_all_to_all && to->ranks && seat < scorer->job->seat_count;
	     seat++) {
		double pairs = (double)scorer->stations[seat].ranks * to->ranks;

		if (seat != inlet->seat && pairs > 0)
			send(scorer, &scorer->stations[seat], inlet, rail,
			     (struct nli_load){ pairs, pairs });
	}
}

static uint32_t rate_of(const struct nli_scorer *scorer, uint32_t port)
{
	uint32_t mbps = nli_cable_mbps(scorer->job->fabric, port);

	return mbps ? mbps : scorer->usual_mbps[port];
}

/* Once for a cable, whichever way its flows go. */
static void note_if_slow(const struct nli_scorer *scorer, uint32_t port, struct nli_score *score)
{
	const struct netloc_fabric *fabric = scorer->job->fabric;
	uint32_t peer = nli_port(fabric, port)->peer;

	if (rate_of(scorer, port) >= scorer->usual_mbps[port] ||
	    (!nli_is_first_end(fabric, port) && scorer->loads.ports.loads[peer].flows > 0))
		return;
	if (score->slow_count < NLI_SLOW_CABLES_KEPT)
		score->slow[score->slow_count] = nli_is_first_end(fabric, port) ? port : peer;
	score->slow_count++;
}

/* Of equally loaded cables, one with more flows tells more. */
static void judge_cables(const struct nli_scorer *scorer, struct nli_score *score)
{
	const struct nli_sparse_loads *ports = &scorer->loads.ports;

	for (uint32_t i = 0; i < ports->used_count; i++) {
		struct nli_load load = ports->loads[ports->used[i]];
		double time = load.volume / rate_of(scorer, ports->used[i]);

		score->pressure += time * time;
		if (time > score->time * (1 + ROUNDING) ||
		    (time > score->time * (1 - ROUNDING) &&
		     load.flows > score->busiest_load.flows)) {
			score->time = time;
			score->busiest = ports->used[i];
			score->busiest_load = load;
		}
		note_if_slow(scorer, ports->used[i], score);
	}
}

/* How many it costs to avoid a node. */
static unsigned count_hosts_at(const struct netloc_fabric *fabric, uint32_t node)
{
	unsigned count = 0;

	NLI_EACH_PORT(fabric, node, port)
		count += nli_node(fabric, nli_peer_node(fabric, port))->host != NLI_NONE;
	return NLI_MAX(count, 1);
}

static uint32_t find_culprit(const struct nli_scorer *scorer, uint32_t busiest)
{
	const struct netloc_fabric *fabric = scorer->job->fabric;
	const struct nli_sparse_loads *lost = &scorer->loads.lost;
	uint32_t culprit = nli_is_first_end(fabric, busiest) ? nli_port(fabric, busiest)->node
							     : nli_peer_node(fabric, busiest);
	double most = 0;

	for (uint32_t i = 0; i < lost->used_count; i++) {
		double flows =
			lost->loads[lost->used[i]].flows / count_hosts_at(fabric, lost->used[i]);

		if (flows > most) {
			most = flows;
			culprit = lost->used[i];
		}
	}
	return culprit;
}

/* The time on a perfect fabric, if every host had the ports that most of them have. */
static double ideal_time(const struct nli_scorer *scorer)
{
	uint32_t count = 0;
	double most = 0;

	for (uint32_t seat = 0; seat < scorer->job->seat_count; seat++) {
		const struct station *station = &scorer->stations[seat];
		uint32_t mbps = 0;

		for (uint64_t rails = station->rails; rails; rails &= rails - 1) {
			uint32_t port = station->ports[__builtin_ctzll(rails)];

			mbps += NLI_MAX(rate_of(scorer, port), scorer->usual_mbps[port]);
		}
		if (station->ranks)
			scorer->rates[count++] = NLI_MAX(mbps, 1);
		most = NLI_MAX(most, NLI_MAX(station->sent, station->received));
	}
	return most / nli_commonest(scorer->rates, count);
}

struct nli_score nli_score(struct nli_scorer *scorer, const uint32_t *seats)
{
	struct nli_score score = { .busiest = NLI_NONE, .share = 1 };

	nli_loads_clear(&scorer->loads);
	tally(scorer, seats, &score);
	for (size_t i = 0; i < scorer->inlets.count; i++)
		lay(scorer, &scorer->inlets.items[i]);
	nli_loads_finish(&scorer->loads);
	score.totals = scorer->loads.totals;
	judge_cables(scorer, &score);
	score.culprit = find_culprit(scorer, score.busiest);
	if (score.totals.broken.flows > 0)
		score.share = 0;
	else if (score.time > 0)
		score.share = NLI_MIN(ideal_time(scorer) / score.time, 1);
	return score;
}

const struct nli_load *nli_scorer_loads(const struct nli_scorer *scorer)
{
	return scorer->loads.ports.loads;
}

int nli_score_compare(const struct nli_score *a, const struct nli_score *b, double margin)
{
	double factor = 1 + NLI_MAX(margin, ROUNDING);

	if (a->totals.broken.flows != b->totals.broken.flows)
		return NLI_ORDER(a->totals.broken.flows, b->totals.broken.flows);
	return (a->time > b->time * factor) - (b->time > a->time * factor);
}
