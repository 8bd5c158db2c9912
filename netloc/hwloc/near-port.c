/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/hwloc/near-port.h"

#include <string.h>

#include "netloc/hwloc/card.h"
#include "netloc/model/guest-data.h"
#include "netloc/model/route.h"

const struct nli_near_port nli_no_port = { .port = NLI_NONE };

static uint32_t host_of(const struct netloc_fabric *fabric, uint32_t port)
{
	return nli_node(fabric, nli_port(fabric, port)->node)->host;
}

/* The first of the listed ports that has this cable, or their count. */
static unsigned find_cable(const struct nli_hca_ports *hcas, uint32_t port)
{
	unsigned at = 0;

	while (at < hcas->count && hcas->items[at].port != port)
		at++;
	return at;
}

static void add(struct nli_hca_ports *hcas, struct nli_near_port port)
{
	port.home = port.port == NLI_NONE ? hcas->count : find_cable(hcas, port.port);
	if (hcas->count < NLI_COUNT(hcas->items))
		hcas->items[hcas->count++] = port;
}

/* A running machine's word on a port is newer than the snapshot's. */
static bool is_down_now(hwloc_topology_t topology, hwloc_obj_t device, unsigned number)
{
	struct nli_osdev_port now;

	nli_osdev_port(device, number, &now);
	return !nli_stored_host(topology) && now.state &&
	       (now.state != NLI_STATE_ACTIVE || now.lacks_lid);
}

/* Returns whether the fabric has any of its ports. */
static bool add_device(struct nli_hca_ports *hcas, hwloc_obj_t device, bool takes_guests)
{
	const struct netloc_fabric *fabric = hcas->fabric;
	struct nli_device_ports found = nli_device_ports(fabric, device);
	/* Beside its physical function, a virtual one is probably meant for a guest. */
	bool is_guests = found.are_shared && nli_device_is_virtual(device), is_cabled = false;

	for (unsigned i = 0; i < found.count; i++) {
		const struct nli_port *port = nli_port(fabric, found.ports[i]);
		unsigned same = find_cable(hcas, found.ports[i]);

		/* An adapter that --device left out is in no host. */
		if (port->peer == NLI_NONE || host_of(fabric, found.ports[i]) == NLI_NONE)
			continue;
		is_cabled = true;
		if (is_guests != takes_guests || (is_guests && same < hcas->count &&
						  !nli_device_is_virtual(hcas->items[same].device)))
			continue;
		add(hcas,
		    (struct nli_near_port){ device, found.ports[i], i + 1,
					    .works = nli_carries_data(port) &&
						     !is_down_now(hcas->topology, device, i + 1) });
	}
	return is_cabled;
}

/* A scan does not find an unplugged HCA. The baseline knows of it, or the hosts like this one. */
static bool is_unplugged(const struct netloc_fabric *fabric, uint32_t host, hwloc_obj_t device)
{
	uint32_t like = nli_host(fabric, host)->like, port;
	uint64_t guid = nli_osdev_node_guid(device);

	if (!guid || host == NLI_NONE || !nli_osdev_may_stand_in(device))
		return false;
	NLI_EACH_FAULT(fabric, fault)
		if (fault->guid == guid)
			return true;
	for (unsigned i = 0;
	     i < NLI_OWN_PORTS_MAX && (port = nli_host_port(fabric, like, i)) != NLI_NONE; i++)
		if (!strcmp(device->name,
			    nli_string(fabric,
				       nli_node(fabric, nli_port(fabric, port)->node)->device)))
			return true;
	return false;
}

void nli_hca_ports_find(struct nli_hca_ports *hcas, hwloc_topology_t topology,
			const struct netloc_fabric *fabric)
{
	uint32_t host = NLI_NONE;
	hwloc_obj_t device = NULL;

	*hcas = (struct nli_hca_ports){ topology, fabric, .count = 0 };
	while (host == NLI_NONE && (device = hwloc_get_next_osdev(topology, device)))
		host = nli_node(fabric, nli_osdev_adapter(fabric, device))->host;
	for (device = NULL; (device = hwloc_get_next_osdev(topology, device));)
		if (!add_device(hcas, device, false) && is_unplugged(fabric, host, device))
			add(hcas, (struct nli_near_port){ device, NLI_NONE, 1, .works = false });
	while ((device = hwloc_get_next_osdev(topology, device)))
		add_device(hcas, device, true);
}

/* Positions in a host's list of ports. */
struct choices {
	uint8_t positions[NLI_OWN_PORTS_MAX];
	unsigned count;
};

/* Those that are nearest by a measure that is higher for nearer ones. */
static struct choices find_nearest(const struct nli_hca_ports *hcas, const uint64_t *nearness,
				   bool must_work)
{
	struct choices nearest = { .count = 0 };
	uint64_t best = 0;

	for (unsigned i = 0; i < hcas->count; i++) {
		if ((must_work && !hcas->items[i].works) || nearness[i] < best)
			continue;
		if (nearness[i] > best)
			nearest.count = 0;
		best = nearness[i];
		nearest.positions[nearest.count++] = (uint8_t)i;
	}
	return nearest;
}

static uint64_t mbps_of(const struct nli_hca_ports *hcas, unsigned position)
{
	return NLI_MAX(nli_cable_mbps(hcas->fabric, hcas->items[position].port), 1);
}

static struct choices find_best(const struct nli_hca_ports *hcas, const uint64_t *nearness)
{
	uint64_t rank[NLI_OWN_PORTS_MAX];

	for (unsigned i = 0; i < hcas->count; i++)
		rank[i] = nearness[i] << 32 | mbps_of(hcas, i);
	return find_nearest(hcas, rank, true);
}

static bool is_among(const struct choices *choices, unsigned position)
{
	return memchr(choices->positions, (int)position, choices->count);
}

static void measure_from_object(const struct nli_hca_ports *hcas, hwloc_obj_t object,
				uint64_t *nearness)
{
	for (unsigned i = 0; i < hcas->count; i++)
		nearness[i] = nli_nearness(object, hcas->items[i].device);
}

/* The GPUs of a host, while they get their ports. */
struct gpu_ports {
	const struct nli_hca_ports *hcas;
	uint64_t nearness[NLI_GPUS_MAX][NLI_OWN_PORTS_MAX];
	unsigned chosen[NLI_GPUS_MAX];
	unsigned users[NLI_OWN_PORTS_MAX];
};

/* Devices that share a cable count their users together. */
static unsigned *users_of(struct gpu_ports *state, unsigned position)
{
	return &state->users[state->hcas->items[position].home];
}

static void take_least_used(struct gpu_ports *state, unsigned gpu, const struct choices *nearest)
{
	unsigned best = nearest->positions[0];

	for (unsigned i = 1; i < nearest->count; i++)
		if (*users_of(state, nearest->positions[i]) < *users_of(state, best))
			best = nearest->positions[i];
	state->chosen[gpu] = best;
	++*users_of(state, best);
}

/* A GPU whose port is down or slow takes the nearest that leaves it most bandwidth. */
static void move_if_faulty(struct gpu_ports *state, unsigned gpu)
{
	const struct nli_hca_ports *hcas = state->hcas;
	struct choices best = find_best(hcas, state->nearness[gpu]);
	unsigned own = state->chosen[gpu];

	if (!best.count || is_among(&best, own))
		return;
	--*users_of(state, own);
	take_least_used(state, gpu, &best);
	if (hcas->items[own].works &&
	    mbps_of(hcas, own) * *users_of(state, state->chosen[gpu]) >
		    mbps_of(hcas, state->chosen[gpu]) * (*users_of(state, own) + 1)) {
		--*users_of(state, state->chosen[gpu]);
		take_least_used(state, gpu, &(struct choices){ { (uint8_t)own }, 1 });
	}
}

void nli_ports_of_gpus(const struct nli_hca_ports *hcas, const struct nli_gpus *gpus,
		       struct nli_near_port ports[NLI_GPUS_MAX])
{
	struct gpu_ports state = { .hcas = hcas };

	for (unsigned gpu = 0; gpu < gpus->count; gpu++) {
		measure_from_object(hcas, gpus->items[gpu], state.nearness[gpu]);
		ports[gpu] = nli_no_port;
	}
	/* Those with the fewest ports to choose from go first. */
	for (unsigned count = 1; count <= hcas->count; count++)
		for (unsigned gpu = 0; gpu < gpus->count; gpu++) {
			struct choices nearest = find_nearest(hcas, state.nearness[gpu], false);

			if (nearest.count == count)
				take_least_used(&state, gpu, &nearest);
		}
	for (unsigned gpu = 0; hcas->count && gpu < gpus->count; gpu++) {
		unsigned home = hcas->items[state.chosen[gpu]].home;

		move_if_faulty(&state, gpu);
		if (hcas->items[state.chosen[gpu]].works)
			ports[gpu] = hcas->items[state.chosen[gpu]];
		ports[gpu].home = home;
	}
}

static unsigned count_shared(hwloc_const_cpuset_t a, hwloc_const_cpuset_t b)
{
	unsigned count = 0;

	for (int cpu = hwloc_bitmap_first(a); cpu >= 0; cpu = hwloc_bitmap_next(a, cpu))
		count += (unsigned)hwloc_bitmap_isset(b, (unsigned)cpu);
	return count;
}

static hwloc_const_cpuset_t cpus_near(const struct nli_hca_ports *hcas, unsigned position)
{
	return hwloc_get_non_io_ancestor_obj(hcas->topology, hcas->items[position].device)->cpuset;
}

/* A rank, or some CPUs, that are to get one of several equal ports. */
struct cpu_user {
	hwloc_const_cpuset_t cpuset;
	unsigned local_rank;
	bool goes_by_rank;
};

/*
 * Users that share ports have numbers in a row, or `stride` apart: a launcher fills one socket
 * after another or deals ranks out to them, and packs ranks on cores or spreads them. Skipping a
 * port whenever both the ports and the stride have come round gives different ones either way.
 */
static unsigned turn_of(unsigned number, const struct choices *choices, unsigned stride)
{
	unsigned period = choices->count;

	while (stride && period % stride)
		period += choices->count;
	return choices->positions[(number + number / period) % choices->count];
}

static unsigned take_turn(const struct nli_hca_ports *hcas, const struct choices *choices,
			  const struct cpu_user *user)
{
	hwloc_const_cpuset_t all = hwloc_get_root_obj(hcas->topology)->cpuset;
	hwloc_const_cpuset_t around = cpus_near(hcas, choices->positions[0]);
	unsigned before = 0, cpus, own;
	hwloc_obj_t pu = NULL;

	for (unsigned i = 1; i < choices->count; i++)
		if (!hwloc_bitmap_isincluded(cpus_near(hcas, choices->positions[i]), around))
			around = all;
	if (!hwloc_bitmap_intersects(around, user->cpuset))
		around = all;
	cpus = count_shared(around, all);
	own = count_shared(around, user->cpuset);
	if (!own)
		return choices->positions[0];
	if (user->goes_by_rank || own == cpus)
		return turn_of(user->local_rank, choices, count_shared(all, all) / cpus);
	while ((pu = hwloc_get_next_obj_inside_cpuset_by_type(hcas->topology, around, HWLOC_OBJ_PU,
							      pu)) &&
	       !hwloc_bitmap_isset(user->cpuset, pu->os_index))
		before++;
	/* A rank on one thread has that core to itself. */
	if (pu && pu->parent->type == HWLOC_OBJ_CORE)
		own = NLI_MAX(own, pu->parent->arity);
	return turn_of(before / own, choices, cpus / own / choices->count);
}

static struct nli_near_port port_of_cpus(const struct nli_hca_ports *hcas,
					 const struct cpu_user *user)
{
	hwloc_obj_t cover = hwloc_get_obj_covering_cpuset(hcas->topology, user->cpuset);
	uint64_t nearness[NLI_OWN_PORTS_MAX];
	struct choices nearest, best;
	unsigned own;

	measure_from_object(hcas, cover, nearness);
	for (unsigned i = 0; i < hcas->count; i++)
		nearness[i] = nearness[i] << 24 | count_shared(cpus_near(hcas, i), user->cpuset);
	nearest = find_nearest(hcas, nearness, false);
	best = find_best(hcas, nearness);
	if (!best.count)
		return nli_no_port;
	own = take_turn(hcas, &nearest, user);
	return hcas->items[is_among(&best, own) ? own : take_turn(hcas, &best, user)];
}

struct nli_near_port nli_port_of_bound_rank(const struct nli_hca_ports *hcas,
					    hwloc_const_cpuset_t binding, unsigned local_rank)
{
	return port_of_cpus(hcas, &(struct cpu_user){ binding, local_rank, true });
}

struct nli_near_port nli_port_near_cpuset(const struct nli_hca_ports *hcas,
					  hwloc_const_cpuset_t cpuset, unsigned local_rank)
{
	return port_of_cpus(hcas, &(struct cpu_user){ cpuset, local_rank, false });
}

struct nli_near_port nli_port_near_object(hwloc_topology_t topology,
					  const struct netloc_fabric *fabric, hwloc_obj_t object)
{
	struct nli_near_port ports[NLI_GPUS_MAX];
	uint64_t nearness[NLI_OWN_PORTS_MAX];
	struct nli_hca_ports hcas;
	struct choices best;
	struct nli_gpus gpus;

	if (!fabric || !object)
		return nli_no_port;
	nli_hca_ports_find(&hcas, topology, fabric);
	while (object->type == HWLOC_OBJ_MISC)
		object = object->parent;
	if (object->cpuset && !hwloc_bitmap_iszero(object->cpuset))
		return nli_port_near_cpuset(&hcas, object->cpuset, 0);
	nli_gpus_find(&gpus, topology);
	for (unsigned i = 0; i < gpus.count; i++)
		if (nli_common_ancestor(gpus.items[i], object) == gpus.items[i]) {
			nli_ports_of_gpus(&hcas, &gpus, ports);
			return ports[i];
		}
	measure_from_object(&hcas, object, nearness);
	best = find_best(&hcas, nearness);
	return best.count ? hcas.items[best.positions[0]] : nli_no_port;
}
