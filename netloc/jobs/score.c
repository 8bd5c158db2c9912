/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/score.h"

#include <stdlib.h>

#include "netloc/query/usual-rates.h"

#define RAILS_MAX 64
#define ROUNDING 1e-9

struct host_state {
	uint64_t rails; /* a bit for each that works */
	uint32_t ports[RAILS_MAX];
	uint32_t ranks;
	double sent, received;
	size_t first_inflow, inflow_count;
};

/* A host's port on one rail; or NLI_NONE for a host without any. */
struct receiver {
	uint32_t host, port;
};

struct nli_scorer {
	const struct nli_job *job;
	const struct nli_traffic *traffic;
	struct nli_loads loads;
	struct host_state *hosts; /* per host */
	struct nli_flow *inflows; /* between hosts, by the one that receives */
	NLI_ARRAY(struct receiver) receivers; /* by leaf */
	uint32_t *usual_mbps; /* per port */
	uint32_t *rates; /* scratch, per host */
};

static int compare_receivers(const void *a, const void *b, void *fabric)
{
	return NLI_ORDER(nli_port(fabric, ((const struct receiver *)a)->port)->peer,
			 nli_port(fabric, ((const struct receiver *)b)->port)->peer);
}

static int add_receiver(struct nli_scorer *scorer, uint32_t host, uint32_t port)
{
	return NLI_PUSH(&scorer->receivers, (struct receiver){ host, port });
}

static int find_ports(struct nli_scorer *scorer)
{
	const struct nli_job *job = scorer->job;
	uint32_t port;
	int rc = 0;

	for (uint32_t host = 0; host < job->host_count && !rc; host++) {
		struct host_state *state = &scorer->hosts[host];

		for (unsigned i = 0;
		     !rc &&
		     (port = nli_host_port(job->fabric, job->fabric_hosts[host], i)) != NLI_NONE;
		     i++) {
			unsigned rail = nli_port(job->fabric, port)->rail;

			if (rail >= RAILS_MAX || !nli_carries_data(nli_port(job->fabric, port)))
				continue;
			state->rails |= UINT64_C(1) << rail;
			state->ports[rail] = port;
			rc = add_receiver(scorer, host, port);
		}
		if (!state->rails)
			rc = add_receiver(scorer, host, NLI_NONE);
	}
	nli_sort_with(scorer->receivers.items, scorer->receivers.count, sizeof(struct receiver),
		      compare_receivers, job->fabric);
	return rc;
}

struct nli_scorer *nli_scorer_new(const struct nli_job *job, const struct nli_traffic *traffic)
{
	struct nli_scorer *scorer = malloc(sizeof(*scorer));

	if (!scorer)
		return NULL;
	*scorer = (struct nli_scorer){
		.job = job,
		.traffic = traffic,
		.hosts = NLI_NEW(struct host_state, job->host_count),
		.inflows = NLI_NEW(struct nli_flow, traffic->flows.count),
		.usual_mbps = nli_usual_cable_mbps_new(job->fabric),
		.rates = nli_indices_new(job->host_count),
	};
	if (!nli_loads_init(&scorer->loads, job->fabric, job->is_adaptive) && scorer->hosts &&
	    scorer->inflows && scorer->usual_mbps && scorer->rates && !find_ports(scorer))
		return scorer;
	nli_scorer_free(scorer);
	return NULL;
}

void nli_scorer_free(struct nli_scorer *scorer)
{
	if (!scorer)
		return;
	nli_loads_release(&scorer->loads);
	free(scorer->hosts);
	free(scorer->inflows);
	free(scorer->receivers.items);
	free(scorer->usual_mbps);
	free(scorer->rates);
	free(scorer);
}

/* Count each host's ranks and volumes, and sort the flows between hosts by their receivers. */
static void count_traffic(struct nli_scorer *scorer, const uint32_t *host_of,
			  struct nli_score *score)
{
	const struct nli_traffic *traffic = scorer->traffic;
	const struct nli_flow *flows = traffic->flows.items;
	struct host_state *hosts = scorer->hosts;
	size_t first = 0;

	for (uint32_t host = 0; host < scorer->job->host_count; host++)
		hosts[host].inflow_count = hosts[host].ranks = 0;
	for (uint32_t rank = 0; rank < traffic->ranks; rank++)
		score->hosts += !hosts[host_of[rank]].ranks++;
	for (size_t i = 0; i < traffic->flows.count; i++)
		hosts[host_of[flows[i].to]].inflow_count++;
	for (struct host_state *state = hosts; state < hosts + scorer->job->host_count; state++) {
		double ranks = traffic->is_all_to_all ? state->ranks : 0;

		state->first_inflow = first;
		first += state->inflow_count;
		state->inflow_count = 0;
		state->sent = state->received = ranks * (traffic->ranks - ranks);
		score->local_pairs += ranks * (ranks - 1);
	}
	for (size_t i = 0; i < traffic->flows.count; i++) {
		struct nli_flow flow = { host_of[flows[i].from], host_of[flows[i].to],
					 flows[i].volume };
		struct host_state *from = &hosts[flow.from], *to = &hosts[flow.to];

		score->local_pairs += from == to;
		if (from == to)
			continue;
		from->sent += flow.volume;
		to->received += flow.volume;
		scorer->inflows[to->first_inflow + to->inflow_count++] = flow;
	}
}

static uint32_t first_port(const struct host_state *state)
{
	return state->rails ? state->ports[__builtin_ctzll(state->rails)] : NLI_NONE;
}

/* Two hosts use the rails that they share equally; if there is none, their first ports. */
static void send(struct nli_scorer *scorer, const struct host_state *from,
		 const struct receiver *receiver, unsigned rail, struct nli_load load)
{
	const struct host_state *to = &scorer->hosts[receiver->host];
	uint64_t shared = from->rails & to->rails;

	if (!shared && receiver->port == first_port(to)) {
		nli_loads_add(&scorer->loads, first_port(from), receiver->port, load);
	} else if (shared && shared >> rail & 1) {
		load.volume /= __builtin_popcountll(shared);
		nli_loads_add(&scorer->loads, from->ports[rail], receiver->port, load);
	}
}

static void add_flows_to(struct nli_scorer *scorer, const struct receiver *receiver)
{
	const struct host_state *to = &scorer->hosts[receiver->host];
	const struct nli_flow *inflows = scorer->inflows + to->first_inflow;
	unsigned rail = nli_port(scorer->job->fabric, receiver->port)->rail;

	for (size_t i = 0; i < to->inflow_count; i++)
		send(scorer, &scorer->hosts[inflows[i].from], receiver, rail,
		     (struct nli_load){ inflows[i].volume, 1 });
	if (!scorer->traffic->is_all_to_all || !to->ranks)
		return;
	for (uint32_t host = 0; host < scorer->job->host_count; host++) {
		double pairs = (double)scorer->hosts[host].ranks * to->ranks;

		if (host != receiver->host && pairs > 0)
			send(scorer, &scorer->hosts[host], receiver, rail,
			     (struct nli_load){ pairs, pairs });
	}
}

static uint32_t rate_of(const struct nli_scorer *scorer, uint32_t port)
{
	uint32_t mbps = nli_cable_mbps(scorer->job->fabric, port);

	return mbps ? mbps : scorer->usual_mbps[port];
}

static uint32_t first_end(const struct netloc_fabric *fabric, uint32_t port)
{
	return nli_is_first_end(fabric, port) ? port : nli_port(fabric, port)->peer;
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
		score->slow[score->slow_count] = first_end(fabric, port);
	score->slow_count++;
}

/* Of equally loaded cables, the one with more flows is shown. */
static void measure_cables(const struct nli_scorer *scorer, struct nli_score *score)
{
	const struct nli_sparse_loads *ports = &scorer->loads.ports;

	for (uint32_t i = 0; i < ports->used_count; i++) {
		struct nli_load load = ports->loads[ports->used[i]];
		double time = load.volume / rate_of(scorer, ports->used[i]);

		score->time_squares += time * time;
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

/* Where most flows are lost, for each host that it costs to avoid the node. */
static uint32_t find_worst_node(const struct nli_scorer *scorer, uint32_t busiest)
{
	const struct netloc_fabric *fabric = scorer->job->fabric;
	const struct nli_sparse_loads *lost = &scorer->loads.lost;
	uint32_t worst_node = nli_port(fabric, first_end(fabric, busiest))->node;
	double most = 0;

	for (uint32_t i = 0; i < lost->used_count; i++) {
		uint32_t node = lost->used[i], hosts = 0;
		double flows;

		NLI_EACH_PORT(fabric, node, port)
			hosts += nli_node(fabric, nli_peer_node(fabric, port))->host != NLI_NONE;
		flows = lost->loads[node].flows / NLI_MAX(hosts, 1);
		if (flows > most) {
			most = flows;
			worst_node = node;
		}
	}
	return worst_node;
}

/* The time on a perfect fabric, if every host had the ports that most of them have. */
static double ideal_time(const struct nli_scorer *scorer)
{
	uint32_t count = 0;
	double most = 0;

	for (uint32_t host = 0; host < scorer->job->host_count; host++) {
		const struct host_state *state = &scorer->hosts[host];
		uint32_t mbps = 0;

		for (uint64_t rails = state->rails; rails; rails &= rails - 1) {
			uint32_t port = state->ports[__builtin_ctzll(rails)];

			mbps += NLI_MAX(rate_of(scorer, port), scorer->usual_mbps[port]);
		}
		if (state->ranks)
			scorer->rates[count++] = NLI_MAX(mbps, 1);
		most = NLI_MAX(most, NLI_MAX(state->sent, state->received));
	}
	return most / nli_commonest(scorer->rates, count);
}

struct nli_score nli_score(struct nli_scorer *scorer, const uint32_t *host_of)
{
	struct nli_score score = { .busiest = NLI_NONE, .share = 1 };

	nli_loads_clear(&scorer->loads);
	count_traffic(scorer, host_of, &score);
	NLI_EACH(receiver, &scorer->receivers)
		add_flows_to(scorer, receiver);
	nli_loads_finish(&scorer->loads);
	score.totals = scorer->loads.totals;
	measure_cables(scorer, &score);
	score.worst_node = find_worst_node(scorer, score.busiest);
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
