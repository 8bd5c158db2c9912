/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/job-ports.h"

#include <stdlib.h>

#include "netloc/hwloc/near-port.h"
#include "netloc/model/route.h"

int nli_job_ports_init(struct nli_job_ports *ports, const struct netloc_fabric *fabric,
		       const uint32_t *fabric_hosts, uint32_t host_count)
{
	ports->hosts = NLI_NEW(struct nli_host_ports, host_count);
	for (uint32_t i = 0; ports->hosts && i < host_count; i++) {
		struct nli_host_ports *host = &ports->hosts[i];
		uint32_t port;

		host->ports[0] = NLI_NONE;
		for (unsigned nth = 0;
		     (port = nli_host_port(fabric, fabric_hosts[i], nth)) != NLI_NONE; nth++) {
			unsigned rail = nli_port(fabric, port)->rail;

			if (rail >= NLI_RAILS_MAX || !nli_carries_data(nli_port(fabric, port)))
				continue;
			host->rails |= UINT64_C(1) << rail;
			host->ports[rail] = port;
		}
	}
	return ports->hosts ? 0 : -ENOMEM;
}

void nli_job_ports_release(struct nli_job_ports *ports)
{
	free(ports->hosts);
	free(ports->pins.items);
}

unsigned nli_nth_rail(const struct nli_host_ports *host, uint32_t nth)
{
	uint64_t left = host->rails;

	if (!left)
		return 0;
	for (nth %= (uint32_t)__builtin_popcountll(left); nth; nth--)
		left &= left - 1;
	return (unsigned)__builtin_ctzll(left);
}

/* A rail that is down keeps its turn, and its ranks share the next that has fewest. */
static unsigned pin_by_rail(const struct nli_host_ports *host, const struct netloc_fabric *fabric,
			    struct nli_pin *pins)
{
	uint32_t node = nli_port(fabric, host->ports[nli_nth_rail(host, 0)])->node, port;
	uint32_t like = nli_host(fabric, nli_node(fabric, node)->host)->like;
	unsigned count = NLI_RAILS_MAX - (unsigned)__builtin_clzll(host->rails | 1);
	unsigned guests[NLI_RAILS_MAX] = { 0 };

	for (unsigned nth = 0; (port = nli_host_port(fabric, like, nth)) != NLI_NONE; nth++)
		if (nli_port(fabric, port)->rail < NLI_RAILS_MAX)
			count = NLI_MAX(count, nli_port(fabric, port)->rail + 1U);
	for (unsigned own = 0; own < count; own++) {
		unsigned best = own;

		for (unsigned step = 1; step < count && !(host->rails >> own & 1); step++) {
			unsigned rail = (own + step) % count;

			if (host->rails >> rail & 1 && (best == own || guests[rail] < guests[best]))
				best = rail;
		}
		guests[best] += best != own;
		pins[own] = (struct nli_pin){ .rail = (uint8_t)best, .home = (uint8_t)own };
	}
	return count;
}

/* Where one rank's CPUs include another's, both take their cores from the larger set. */
static void find_cores(hwloc_topology_t topology, const hwloc_obj_t *devices, unsigned count,
		       unsigned own, struct nli_pin *pin)
{
	int depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
	hwloc_const_cpuset_t cpus = hwloc_get_non_io_ancestor_obj(topology, devices[own])->cpuset;
	hwloc_obj_t first;

	for (unsigned i = 0; i < count; i++) {
		hwloc_const_cpuset_t other =
			hwloc_get_non_io_ancestor_obj(topology, devices[i])->cpuset;

		if (hwloc_bitmap_iszero(other))
			other = hwloc_topology_get_topology_cpuset(topology);
		if (hwloc_bitmap_isincluded(cpus, other))
			cpus = other;
	}
	first = hwloc_get_obj_inside_cpuset_by_depth(topology, cpus, depth, 0);
	pin->first_core = first ? first->logical_index : 0;
	pin->core_count = hwloc_get_nbobjs_inside_cpuset_by_depth(topology, cpus, depth);
}

/* Returns 0 if the topology has none of the host's ports. */
static unsigned pin_by_topology(struct nli_host_ports *host, const struct netloc_fabric *fabric,
				hwloc_topology_t topology, struct nli_pin *pins)
{
	struct nli_near_port near[NLI_OWN_PORTS_MAX];
	hwloc_obj_t devices[NLI_OWN_PORTS_MAX];
	struct nli_hca_ports hcas;
	struct nli_gpus gpus;
	unsigned count;

	nli_hca_ports_find(&hcas, topology, fabric);
	nli_gpus_find(&gpus, topology);
	nli_ports_of_gpus(&hcas, &gpus, near);
	count = gpus.count ? gpus.count : hcas.count;
	for (unsigned i = 0; i < count; i++) {
		devices[i] = gpus.count ? gpus.items[i] : hcas.items[i].device;
		if (gpus.count)
			continue;
		near[i] = hcas.items[i];
		if (!near[i].works)
			near[i] = nli_port_near_object(topology, fabric, devices[i]);
		near[i].home = hcas.items[i].home;
	}
	for (unsigned i = 0; i < count; i++) {
		unsigned rail = nli_port(fabric, near[i].port)->rail;

		if (rail >= NLI_RAILS_MAX || !(host->rails >> rail & 1) ||
		    host->ports[rail] != near[i].port)
			return 0;
		pins[i] = (struct nli_pin){ .rail = (uint8_t)rail, .home = (uint8_t)near[i].home };
		nli_device_name_copy(pins[i].device, near[i].device);
		find_cores(topology, devices, count, i, &pins[i]);
	}
	host->has_gpus = gpus.count > 0;
	return count;
}

int nli_job_ports_pin(struct nli_job_ports *ports, uint32_t index,
		      const struct netloc_fabric *fabric, hwloc_topology_t topology)
{
	struct nli_host_ports *host = &ports->hosts[index];
	struct nli_pin pins[NLI_RAILS_MAX];
	unsigned count = topology ? pin_by_topology(host, fabric, topology, pins) : 0;

	if (!count)
		count = pin_by_rail(host, fabric, pins);
	host->first_pin = (uint32_t)ports->pins.count;
	host->pin_count = count;
	for (unsigned i = 0; i < count; i++)
		if (NLI_PUSH(&ports->pins, pins[i]) < 0)
			return -ENOMEM;
	return 0;
}

struct nli_core_range nli_pinned_cores(const struct nli_job_ports *ports,
				       struct nli_local_rank rank, uint32_t ranks)
{
	const struct nli_pin *own = nli_pin(ports, rank);
	uint32_t period = ports->hosts[rank.host].pin_count, first, end;
	uint64_t before = 0, all = 0;

	for (uint32_t i = 0; i < period; i++) {
		if (nli_pin(ports, (struct nli_local_rank){ rank.host, i })->first_core !=
		    own->first_core)
			continue;
		all += ranks / period + (i < ranks % period);
		before += rank.local / period + (i < rank.local % period);
	}
	if (!own->core_count || !all)
		return (struct nli_core_range){ 0 };
	first = (uint32_t)(before * own->core_count / all);
	end = (uint32_t)((before + 1) * own->core_count / all);
	return (struct nli_core_range){ own->first_core + first, NLI_MAX(end - first, 1),
					all > own->core_count };
}
