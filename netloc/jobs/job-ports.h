/* SPDX-License-Identifier: BSD-3-Clause */
/* The ports by which a job's ranks send: all of their host's rails, or each rank its own. */
#pragma once

#include "netloc/jobs/cores.h"

#define NLI_RAILS_MAX 64
#define NLI_ALL_RAILS UINT64_MAX

/* What a local rank is pinned to. */
struct nli_pin {
	uint8_t rail;
	uint8_t home; /* the same for the pins that would share a port if all worked; below 64 */
	char device[NLI_CORE_DEVICE_SIZE]; /* empty if only the fabric tells */
	uint32_t first_core, core_count; /* near it, by logical number; none without hwloc XML */
};

struct nli_host_ports {
	uint64_t rails; /* a bit for each that works */
	uint32_t ports[NLI_RAILS_MAX]; /* by rail; of a host without any, the first is NLI_NONE */
	uint32_t first_pin, pin_count; /* further local ranks take the pins again */
	bool has_gpus; /* there is a pin for each */
};

/* All zero is empty. */
struct nli_job_ports {
	bool is_pinned;
	struct nli_host_ports *hosts; /* as the job numbers them */
	NLI_ARRAY(struct nli_pin) pins;
};

/* Returns 0 or -ENOMEM. Release it in either case. */
int nli_job_ports_init(struct nli_job_ports *ports, const struct netloc_fabric *fabric,
		       const uint32_t *fabric_hosts, uint32_t host_count);
void nli_job_ports_release(struct nli_job_ports *ports);
/* Give local rank i the port of GPU i; without GPUs or a topology, which may be NULL, rail i. */
int nli_job_ports_pin(struct nli_job_ports *ports, uint32_t index,
		      const struct netloc_fabric *fabric, hwloc_topology_t topology);

/* A rank, by its host and its number on that. */
struct nli_local_rank {
	uint32_t host, local;
};

static inline const struct nli_pin *nli_pin(const struct nli_job_ports *ports,
					    struct nli_local_rank rank)
{
	const struct nli_host_ports *host = &ports->hosts[rank.host];

	return &ports->pins.items[host->first_pin + rank.local % host->pin_count];
}

struct nli_core_range {
	uint32_t first, count;
	bool is_shared; /* with another rank, for lack of cores */
};

/* A pinned rank's part of the cores near its GPU, when its host has so many ranks. */
struct nli_core_range nli_pinned_cores(const struct nli_job_ports *ports,
				       struct nli_local_rank rank, uint32_t ranks);
/* The nth of a host's working rails, going round; 0 if it has none. */
unsigned nli_nth_rail(const struct nli_host_ports *host, uint32_t nth);

struct nli_port_flow {
	uint32_t from, to;
	double part; /* of the ranks' traffic */
};

/*
 * The flows into which the traffic between two hosts' ranks divides, as far as they arrive on the
 * wanted rails. Unless it is pinned, it is shared equally by the rails that both hosts have; if
 * there is none, it takes their first ports. Returns how many flows there are.
 */
static inline unsigned nli_port_flows(const struct nli_job_ports *ports, struct nli_local_rank from,
				      struct nli_local_rank to, uint64_t wanted,
				      struct nli_port_flow flows[NLI_RAILS_MAX])
{
	const struct nli_host_ports *a = &ports->hosts[from.host], *b = &ports->hosts[to.host];
	uint64_t shared = a->rails & b->rails;
	unsigned count = 0;

	if (ports->is_pinned || !shared) {
		unsigned out = ports->is_pinned ? nli_pin(ports, from)->rail : nli_nth_rail(a, 0);
		unsigned in = ports->is_pinned ? nli_pin(ports, to)->rail : nli_nth_rail(b, 0);

		flows[0] = (struct nli_port_flow){ a->ports[out], b->ports[in], 1 };
		return wanted >> in & 1;
	}
	for (uint64_t left = shared & wanted; left; left &= left - 1) {
		unsigned rail = (unsigned)__builtin_ctzll(left);

		flows[count++] = (struct nli_port_flow){ a->ports[rail], b->ports[rail],
							 1.0 / __builtin_popcountll(shared) };
	}
	return count;
}
