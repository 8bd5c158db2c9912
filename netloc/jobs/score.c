/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/score.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/query/usual-rates.h"

struct host_state {
	double sent, received;
	size_t first_inflow, inflow_count;
	uint32_t alike; /* in all-to-all: the hosts from this one on that it stands for; or 0 */
};

/* A host's port on one rail; or NLI_NONE for a host without any. */
struct receiver {
	uint32_t host, rail, port;
};

struct nli_scorer {
	const struct nli_job *job;
	const struct nli_traffic *traffic;
	struct nli_loads loads;
	const uint32_t *host_of; /* that is being scored */
	uint32_t *local_of; /* per rank */
	uint32_t *ranks; /* per host */
	struct host_state *hosts;
	uint32_t *inflows; /* the flows between hosts, by the one that receives */
	NLI_ARRAY(struct receiver) receivers; /* by leaf */
	uint32_t *rail_ports; /* by rail, then host */
	uint32_t *usual_mbps; /* per port */
	bool *is_noted; /* per port: as a slow cable */
	uint32_t *rates; /* scratch, per host */
	uint32_t *host_mbps; /* per host: of the ports that its ranks use, if none were slow */
	uint32_t usual_host; /* of those with ranks, one that has the commonest of these rates */
	double *port_volumes; /* per host and home of a pin: what it would send, and receive */
	uint32_t homes;
};

static int compare_receivers(const void *a, const void *b, void *fabric)
{
	return NLI_ORDER(nli_port(fabric, ((const struct receiver *)a)->port)->peer,
			 nli_port(fabric, ((const struct receiver *)b)->port)->peer);
}

/* Its port, and then those of the following hosts on that rail. */
static uint32_t *ports_from(const struct nli_scorer *scorer, const struct receiver *receiver)
{
	return &scorer->rail_ports[(size_t)receiver->rail * scorer->job->host_count +
				   receiver->host];
}

static int find_receivers(struct nli_scorer *scorer)
{
	const struct nli_job *job = scorer->job;
	uint32_t rails = 0;

	for (uint32_t host = 0; host < job->host_count; host++) {
		const struct nli_host_ports *own = &job->ports.hosts[host];

		for (uint64_t left = own->rails ? own->rails : 1; left; left &= left - 1) {
			uint32_t rail = (uint32_t)__builtin_ctzll(left);

			rails = NLI_MAX(rails, rail + 1);
			if (NLI_PUSH(&scorer->receivers,
				     (struct receiver){ host, rail, own->ports[rail] }) < 0)
				return -ENOMEM;
		}
	}
	nli_sort_with(scorer->receivers.items, scorer->receivers.count, sizeof(struct receiver),
		      compare_receivers, job->fabric);
	scorer->rail_ports = nli_indices_new((size_t)rails * job->host_count);
	if (!scorer->rail_ports)
		return -ENOMEM;
	NLI_EACH(receiver, &scorer->receivers)
		*ports_from(scorer, receiver) = receiver->port;
	return 0;
}

uint32_t nli_scorer_mbps(const struct nli_scorer *scorer, uint32_t port)
{
	uint32_t mbps = nli_cable_mbps(scorer->job->fabric, port);

	return mbps ? mbps : scorer->usual_mbps[port];
}

/* What a port would have if it were not slow. */
static uint32_t full_mbps(const struct nli_scorer *scorer, uint32_t port)
{
	if (port == NLI_NONE)
		return 1;
	return NLI_MAX(nli_scorer_mbps(scorer, port), scorer->usual_mbps[port]);
}

static uint32_t striped_mbps(const struct nli_scorer *scorer, const struct nli_host_ports *host)
{
	uint32_t mbps = 0;

	for (uint64_t rails = host->rails; rails; rails &= rails - 1)
		mbps += full_mbps(scorer, host->ports[__builtin_ctzll(rails)]);
	return mbps;
}

/* A port that is known to be lost counts, at the rate of the one that stands in for it. */
static uint32_t pinned_mbps(struct nli_scorer *scorer, const struct nli_host_ports *host)
{
	const struct nli_pin *pins = scorer->job->ports.pins.items + host->first_pin;
	uint64_t homes = 0;
	uint32_t mbps = 0;

	for (const struct nli_pin *pin = pins; pin < pins + host->pin_count; pin++) {
		if (!(homes >> pin->home & 1))
			mbps += full_mbps(scorer, host->ports[pin->rail]);
		homes |= UINT64_C(1) << pin->home;
		scorer->homes = NLI_MAX(scorer->homes, pin->home + 1U);
	}
	return mbps;
}

static int weigh_hosts(struct nli_scorer *scorer)
{
	const struct nli_job *job = scorer->job;

	for (uint32_t host = 0; host < job->host_count; host++) {
		const struct nli_host_ports *own = &job->ports.hosts[host];
		uint32_t mbps =
			job->ports.is_pinned ? pinned_mbps(scorer, own) : striped_mbps(scorer, own);

		scorer->host_mbps[host] = NLI_MAX(mbps, 1);
	}
	scorer->port_volumes = NLI_NEW(double, 2 * (size_t)job->host_count * scorer->homes);
	return scorer->port_volumes ? 0 : -ENOMEM;
}

struct nli_scorer *nli_scorer_new(const struct nli_job *job, const struct nli_traffic *traffic,
				  bool is_adaptive)
{
	struct nli_scorer *scorer = malloc(sizeof(*scorer));

	if (!scorer)
		return NULL;
	*scorer = (struct nli_scorer){
		.job = job,
		.traffic = traffic,
		.local_of = nli_indices_new(job->ranks),
		.ranks = nli_indices_new(job->host_count),
		.hosts = NLI_NEW(struct host_state, job->host_count),
		.inflows = nli_indices_new(traffic->flows.count),
		.usual_mbps = nli_usual_cable_mbps_new(job->fabric),
		.is_noted = NLI_NEW(bool, nli_port_count(job->fabric)),
		.rates = nli_indices_new(job->host_count),
		.host_mbps = nli_indices_new(job->host_count),
	};
	if (!nli_loads_init(&scorer->loads, job->fabric, is_adaptive) && scorer->local_of &&
	    scorer->ranks && scorer->hosts && scorer->inflows && scorer->usual_mbps &&
	    scorer->is_noted && scorer->rates && scorer->host_mbps && !find_receivers(scorer) &&
	    !weigh_hosts(scorer))
		return scorer;
	nli_scorer_free(scorer);
	return NULL;
}

void nli_scorer_free(struct nli_scorer *scorer)
{
	if (!scorer)
		return;
	nli_loads_release(&scorer->loads);
	free(scorer->local_of);
	free(scorer->ranks);
	free(scorer->hosts);
	free(scorer->inflows);
	free(scorer->receivers.items);
	free(scorer->rail_ports);
	free(scorer->usual_mbps);
	free(scorer->is_noted);
	free(scorer->rates);
	free(scorer->host_mbps);
	free(scorer->port_volumes);
	free(scorer);
}

/* Sum each host's volumes, and sort its inflows. Returns how many pairs stay within a host. */
static double sort_flows(struct nli_scorer *scorer, struct nli_phase phase)
{
	const struct nli_traffic *traffic = scorer->traffic;
	const struct nli_flow *flows = traffic->flows.items;
	const uint32_t *host_of = scorer->host_of;
	struct host_state *hosts = scorer->hosts;
	double local_pairs = 0;
	size_t first = 0;

	memset(hosts, 0, scorer->job->host_count * sizeof(*hosts));
	for (size_t i = phase.first; i < phase.first + phase.count; i++)
		hosts[host_of[flows[i].to]].inflow_count++;
	for (uint32_t host = 0; host < scorer->job->host_count; host++) {
		struct host_state *state = &hosts[host];
		double ranks = traffic->is_all_to_all ? scorer->ranks[host] : 0;

		state->first_inflow = first;
		first += state->inflow_count;
		state->inflow_count = 0;
		state->sent = state->received = ranks * (traffic->ranks - ranks);
		local_pairs += ranks * (ranks - 1);
	}
	for (size_t i = phase.first; i < phase.first + phase.count; i++) {
		struct host_state *from = &hosts[host_of[flows[i].from]];
		struct host_state *to = &hosts[host_of[flows[i].to]];

		local_pairs += from == to;
		if (from == to)
			continue;
		from->sent += flows[i].volume;
		to->received += flows[i].volume;
		scorer->inflows[to->first_inflow + to->inflow_count++] = (uint32_t)i;
	}
	return local_pairs;
}

static struct nli_local_rank place_of(const struct nli_scorer *scorer, uint32_t rank)
{
	return (struct nli_local_rank){ scorer->host_of[rank], scorer->local_of[rank] };
}

/* To the rank `to` on the receiver's host, and on those that it stands for. */
static inline void send(struct nli_scorer *scorer, struct nli_local_rank from,
			const struct receiver *receiver, uint32_t to, struct nli_load load)
{
	struct nli_port_flow flow[NLI_RAILS_MAX];

	if (nli_port_flows(&scorer->job->ports, from, (struct nli_local_rank){ receiver->host, to },
			   UINT64_C(1) << receiver->rail, flow))
		nli_loads_add_to_each(&scorer->loads, flow->from, ports_from(scorer, receiver),
				      NLI_MAX(scorer->hosts[receiver->host].alike, 1),
				      (struct nli_load){ load.volume * flow->part, load.flows });
}

/* A host's ranks use different ports up to this many; further ones repeat them. */
static uint32_t period_of(const struct nli_scorer *scorer, uint32_t host)
{
	return scorer->job->ports.is_pinned ? scorer->job->ports.hosts[host].pin_count : 1;
}

/* How many ranks use the ports of one in the first period. */
static double ranks_like(const struct nli_scorer *scorer, struct nli_local_rank rank)
{
	uint32_t period = period_of(scorer, rank.host), ranks = scorer->ranks[rank.host];

	return period == 1 ? ranks : (ranks + period - 1 - rank.local) / period;
}

/* Do they have equally many ranks, which use the same rails, on the same leaves? */
static bool are_alike(const struct nli_scorer *scorer, uint32_t a, uint32_t b)
{
	const struct nli_job *job = scorer->job;
	const struct nli_host_ports *x = &job->ports.hosts[a], *y = &job->ports.hosts[b];
	bool is_same = x->rails && x->rails == y->rails && scorer->ranks[a] == scorer->ranks[b] &&
		       period_of(scorer, a) == period_of(scorer, b);

	for (uint64_t left = x->rails; left && is_same; left &= left - 1) {
		uint32_t leaf = nli_next_switch(job->fabric, x->ports[__builtin_ctzll(left)]);

		is_same = leaf != NLI_NONE &&
			  leaf == nli_next_switch(job->fabric, y->ports[__builtin_ctzll(left)]);
	}
	for (uint32_t local = 0; job->ports.is_pinned && is_same && local < x->pin_count; local++)
		is_same = nli_pin(&job->ports, (struct nli_local_rank){ a, local })->rail ==
			  nli_pin(&job->ports, (struct nli_local_rank){ b, local })->rail;
	return is_same;
}

static void add_all_to(struct nli_scorer *scorer, const struct receiver *receiver, uint32_t local)
{
	struct nli_local_rank to = { receiver->host, local };
	double receivers = ranks_like(scorer, to);

	if (!(receivers > 0) || (scorer->job->ports.is_pinned &&
				 nli_pin(&scorer->job->ports, to)->rail != receiver->rail))
		return;
	for (struct nli_local_rank from = { 0 }; from.host < scorer->job->host_count;
	     from.host += scorer->hosts[from.host].alike) {
		uint32_t count = NLI_MIN(period_of(scorer, from.host), scorer->ranks[from.host]);
		uint32_t senders = scorer->hosts[from.host].alike - (from.host == to.host);

		for (from.local = 0; senders && from.local < count; from.local++) {
			double pairs = receivers * senders * ranks_like(scorer, from);

			send(scorer, from, receiver, local, (struct nli_load){ pairs, pairs });
		}
	}
}

/* Of hosts in a row that are alike, the first sends and receives for all. */
static void add_all_to_all(struct nli_scorer *scorer)
{
	for (uint32_t host = 0, first = 0; host < scorer->job->host_count; host++) {
		if (!are_alike(scorer, first, host))
			first = host;
		scorer->hosts[first].alike++;
	}
	NLI_EACH(receiver, &scorer->receivers)
		for (uint32_t local = 0; scorer->hosts[receiver->host].alike &&
					 local < period_of(scorer, receiver->host);
		     local++)
			add_all_to(scorer, receiver, local);
	NLI_EACH(receiver, &scorer->receivers)
		if (scorer->hosts[receiver->host].alike > 1)
			nli_loads_share(&scorer->loads, ports_from(scorer, receiver),
					scorer->hosts[receiver->host].alike);
}

static void add_flows_to(struct nli_scorer *scorer, const struct receiver *receiver)
{
	const struct host_state *to = &scorer->hosts[receiver->host];

	for (size_t i = to->first_inflow; i < to->first_inflow + to->inflow_count; i++) {
		const struct nli_flow *flow = &scorer->traffic->flows.items[scorer->inflows[i]];

		send(scorer, place_of(scorer, flow->from), receiver, scorer->local_of[flow->to],
		     (struct nli_load){ flow->volume, 1 });
	}
}

static double load_cables(struct nli_scorer *scorer, unsigned phase)
{
	double local_pairs = sort_flows(scorer, nli_phase(scorer->traffic, phase));

	nli_loads_clear(&scorer->loads);
	if (scorer->traffic->is_all_to_all)
		add_all_to_all(scorer);
	else
		NLI_EACH(receiver, &scorer->receivers)
			add_flows_to(scorer, receiver);
	nli_loads_finish(&scorer->loads);
	return local_pairs;
}

static uint32_t first_end(const struct netloc_fabric *fabric, uint32_t port)
{
	return nli_is_first_end(fabric, port) ? port : nli_port(fabric, port)->peer;
}

/* Once for a cable, whichever way its flows go and in whichever phase. */
static void note_if_slow(const struct nli_scorer *scorer, uint32_t port, struct nli_score *score)
{
	if (nli_scorer_mbps(scorer, port) >= scorer->usual_mbps[port])
		return;
	port = first_end(scorer->job->fabric, port);
	if (scorer->is_noted[port])
		return;
	scorer->is_noted[port] = true;
	if (score->slow_count < NLI_SLOW_CABLES_KEPT)
		score->slow[score->slow_count] = port;
	score->slow_count++;
}

/* Of equally loaded cables, the one with more flows is shown. */
static uint32_t find_busiest(const struct nli_scorer *scorer, double *longest)
{
	const struct nli_sparse_loads *ports = &scorer->loads.ports;
	uint32_t busiest = NLI_NONE;

	for (uint32_t i = 0; i < ports->used_count; i++) {
		uint32_t port = ports->used[i];
		double time = ports->loads[port].volume / nli_scorer_mbps(scorer, port);

		if (busiest == NLI_NONE || nli_exceeds(time, *longest) ||
		    (!nli_exceeds(*longest, time) &&
		     ports->loads[port].flows > ports->loads[busiest].flows)) {
			*longest = time;
			busiest = port;
		}
	}
	return busiest;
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

/* Returns how many hosts have ranks. */
static uint32_t find_usual_host(struct nli_scorer *scorer)
{
	uint32_t count = 0, usual_mbps, *usual = &scorer->usual_host;

	for (uint32_t host = 0; host < scorer->job->host_count; host++)
		if (scorer->ranks[host])
			scorer->rates[count++] = scorer->host_mbps[host];
	usual_mbps = nli_commonest(scorer->rates, count);
	for (*usual = 0; !scorer->ranks[*usual] || scorer->host_mbps[*usual] != usual_mbps;)
		++*usual;
	return count;
}

/* The busiest host's time, if it had the ports of the usual one. */
static double striped_ideal_time(const struct nli_scorer *scorer)
{
	double most = 0;

	for (uint32_t host = 0; host < scorer->job->host_count; host++)
		most = NLI_MAX(most,
			       NLI_MAX(scorer->hosts[host].sent, scorer->hosts[host].received));
	return most / scorer->host_mbps[scorer->usual_host];
}

/* Add to what a rank's port would send or receive on the usual host. Returns that port's time. */
static double add_ideally(const struct nli_scorer *scorer, struct nli_local_rank rank,
			  bool is_received, double volume)
{
	const struct nli_job_ports *ports = &scorer->job->ports;
	const struct nli_pin *pin =
		nli_pin(ports, (struct nli_local_rank){ scorer->usual_host, rank.local });
	double *sum = &scorer->port_volumes[2 * ((size_t)rank.host * scorer->homes + pin->home) +
					    is_received];

	*sum += volume;
	return *sum / full_mbps(scorer, ports->hosts[scorer->usual_host].ports[pin->rail]);
}

/* The busiest port's time, if every host had the ports of the usual one, and all worked. */
static double pinned_ideal_time(const struct nli_scorer *scorer, struct nli_phase phase)
{
	const struct nli_job *job = scorer->job;
	double most = 0;

	memset(scorer->port_volumes, 0, 2 * sizeof(double) * job->host_count * scorer->homes);
	for (uint32_t rank = 0; scorer->traffic->is_all_to_all && rank < job->ranks; rank++) {
		double time = add_ideally(scorer, place_of(scorer, rank), false,
					  job->ranks - scorer->ranks[scorer->host_of[rank]]);

		most = NLI_MAX(most, time);
	}
	for (size_t i = phase.first; i < phase.first + phase.count; i++) {
		const struct nli_flow *flow = &scorer->traffic->flows.items[i];
		double out, in;

		if (scorer->host_of[flow->from] == scorer->host_of[flow->to])
			continue;
		out = add_ideally(scorer, place_of(scorer, flow->from), false, flow->volume);
		in = add_ideally(scorer, place_of(scorer, flow->to), true, flow->volume);
		most = NLI_MAX(most, NLI_MAX(out, in));
	}
	return most;
}

static void score_phase(struct nli_scorer *scorer, unsigned nth, struct nli_score *score)
{
	const struct nli_sparse_loads *ports = &scorer->loads.ports;
	struct nli_phase_score *phase = &score->phases[nth];
	uint32_t busiest;

	score->local_pairs += load_cables(scorer, nth);
	nli_load_totals_add(&score->totals, &scorer->loads.totals);
	for (uint32_t i = 0; i < ports->used_count; i++)
		note_if_slow(scorer, ports->used[i], score);
	busiest = find_busiest(scorer, &phase->time);
	phase->flows = scorer->loads.totals.all.flows;
	if (scorer->job->ports.is_pinned)
		phase->ideal_time = pinned_ideal_time(scorer, nli_phase(scorer->traffic, nth));
	else
		phase->ideal_time = striped_ideal_time(scorer);
	phase->share = 1;
	if (scorer->loads.totals.broken.flows > 0)
		phase->share = 0;
	else if (nli_exceeds(phase->time, phase->ideal_time))
		phase->share = phase->ideal_time / phase->time;
	if (score->phases[score->worst_phase].flows > 0 && nth &&
	    !nli_exceeds(score->share, phase->share))
		return;
	score->worst_phase = nth;
	score->share = phase->share;
	score->busiest = busiest;
	if (busiest != NLI_NONE)
		score->busiest_load = ports->loads[busiest];
	score->worst_node = find_worst_node(scorer, busiest);
}

static void sum_times(struct nli_score *score)
{
	double ideal_time = 0;

	for (unsigned i = 0; i < score->phase_count; i++)
		ideal_time = NLI_MAX(ideal_time, score->phases[i].ideal_time);
	for (unsigned i = 0; i < score->phase_count; i++) {
		const struct nli_phase_score *phase = &score->phases[i];
		double time = phase->time > 0 ? phase->time * (ideal_time / phase->ideal_time) : 0;

		score->time = NLI_MAX(score->time, time);
		score->time_sum += time;
	}
}

struct nli_score nli_score(struct nli_scorer *scorer, const uint32_t *host_of)
{
	const struct nli_job *job = scorer->job;
	struct nli_score score = { .phase_count = nli_phase_count(scorer->traffic) };

	scorer->host_of = host_of;
	nli_job_count_ranks(job, host_of, scorer->ranks, scorer->local_of);
	score.hosts = find_usual_host(scorer);
	memset(scorer->is_noted, 0, nli_port_count(job->fabric) * sizeof(*scorer->is_noted));
	for (unsigned phase = 0; phase < score.phase_count; phase++)
		score_phase(scorer, phase, &score);
	sum_times(&score);
	return score;
}

const struct nli_load *nli_scorer_loads(struct nli_scorer *scorer, const struct nli_score *score)
{
	if (score->worst_phase + 1 < score->phase_count)
		load_cables(scorer, score->worst_phase);
	return scorer->loads.ports.loads;
}

int nli_score_compare(const struct nli_score *a, const struct nli_score *b, double margin)
{
	double factor = 1 + NLI_MAX(margin, NLI_ROUNDING);
	int order = (a->time > b->time * factor) - (b->time > a->time * factor);

	if (a->totals.broken.flows != b->totals.broken.flows)
		return NLI_ORDER(a->totals.broken.flows, b->totals.broken.flows);
	if (order)
		return order;
	return (a->time_sum > b->time_sum * factor) - (b->time_sum > a->time_sum * factor);
}
