/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/hwloc/affinity.h"

#include <string.h>

#include "netloc/hwloc/card.h"
#include "netloc/model/route.h"

#define PCI_CLASS_3D 0x0302
#define PCI_CLASS_OTHER_DISPLAY 0x0380
#define PCI_CLASS_ACCELERATOR 0x1200

/* OS devices that only a GPU has, the best name first. "card0" may be any display. */
static const char *const gpu_stems[] = { "nvml",   "rsmi", "ze", "cuda",
					 "opencl", "mic",  "ve", "renderD" };

static const char *compute_name(hwloc_obj_t device)
{
	for (size_t i = 0; i < NLI_COUNT(gpu_stems); i++)
		for (hwloc_obj_t child = device->io_first_child; child; child = child->next_sibling)
			if (child->name && nli_starts_with(child->name, gpu_stems[i]) &&
			    strspn(child->name + strlen(gpu_stems[i]), "0123456789") &&
			    nli_is_name(child->name))
				return child->name;
	return NULL;
}

hwloc_obj_t nli_gpu_next(hwloc_topology_t topology, hwloc_obj_t previous)
{
	hwloc_obj_t device = previous;

	while ((device = hwloc_get_next_pcidev(topology, device))) {
		unsigned class = device->attr->pcidev.class_id;

		if (class == PCI_CLASS_3D || class == PCI_CLASS_OTHER_DISPLAY ||
		    class == PCI_CLASS_ACCELERATOR || compute_name(device))
			break;
	}
	return device;
}

struct nli_label nli_pci_address(hwloc_obj_t device)
{
	const struct hwloc_pcidev_attr_s *pci = &device->attr->pcidev;

	return nli_label("%04x:%02x:%02x.%x", pci->domain, pci->bus, pci->dev, pci->func);
}

struct nli_label nli_gpu_name(hwloc_obj_t gpu)
{
	return compute_name(gpu) ? nli_label("%s", compute_name(gpu)) : nli_pci_address(gpu);
}

static unsigned count_ancestors(hwloc_obj_t object)
{
	unsigned count = 0;

	while ((object = object->parent))
		count++;
	return count;
}

hwloc_obj_t nli_common_ancestor(hwloc_obj_t a, hwloc_obj_t b)
{
	for (hwloc_obj_t above_a = a; above_a; above_a = above_a->parent)
		for (hwloc_obj_t above_b = b; above_b; above_b = above_b->parent)
			if (above_a == above_b)
				return above_a;
	return NULL;
}

unsigned nli_nearness(hwloc_obj_t a, hwloc_obj_t b)
{
	hwloc_obj_t ancestor = nli_common_ancestor(a, b);

	return ancestor ? count_ancestors(ancestor) : 0;
}

hwloc_obj_t nli_adapter_device(hwloc_topology_t topology, const struct netloc_fabric *fabric,
			       uint32_t node)
{
	const char *name = nli_string(fabric, nli_node(fabric, node)->device);
	hwloc_obj_t device = nli_osdev_of_adapter(topology, fabric, node);

	if (device)
		return device;
	while ((device = hwloc_get_next_osdev(topology, device)))
		if (nli_osdev_may_stand_in(device) && !strcmp(device->name, name))
			break;
	if (!device || nli_osdev_adapter(fabric, device) != NLI_NONE)
		return NULL;
	/* A virtual machine numbers its devices afresh, and they share the cables that they share.
	 */
	return nli_device_is_virtual(device) ? NULL : device;
}

static const struct nli_near_port no_port = { NLI_NONE, NULL };

/* The best ports so far, which are all equal. */
struct candidates {
	bool is_stored; /* the topology */
	uint64_t rank;
	struct nli_near_port ports[NLI_OWN_PORTS_MAX];
	unsigned count;
};

static void consider(struct candidates *best, const struct netloc_fabric *fabric,
		     hwloc_obj_t device, const struct nli_device_ports *found, uint64_t closeness)
{
	/* Beside its physical function, a virtual one is probably meant for a guest. */
	bool is_own = !found->are_shared || !nli_device_is_virtual(device);

	for (unsigned i = 0; i < found->count; i++) {
		const struct nli_port *port = nli_port(fabric, found->ports[i]);
		uint64_t rank = closeness << 32 | (uint64_t)is_own << 31 |
				nli_cable_mbps(fabric, found->ports[i]);
		struct nli_osdev_port now;

		/* An adapter that --device left out is in no host. */
		if (nli_node(fabric, port->node)->host == NLI_NONE || !nli_carries_data(port))
			continue;
		/* A running machine's word on a port is newer than the snapshot's. */
		nli_osdev_port(device, i + 1, &now);
		if (!best->is_stored && now.state && now.state != NLI_STATE_ACTIVE)
			continue;
		if (!best->count || rank > best->rank) {
			best->rank = rank;
			best->count = 0;
		}
		if (rank == best->rank && best->count < NLI_OWN_PORTS_MAX)
			best->ports[best->count++] =
				(struct nli_near_port){ found->ports[i], device };
	}
}

static unsigned count_shared(hwloc_const_cpuset_t a, hwloc_const_cpuset_t b)
{
	unsigned count = 0;

	for (int cpu = hwloc_bitmap_first(a); cpu >= 0; cpu = hwloc_bitmap_next(a, cpu))
		count += (unsigned)hwloc_bitmap_isset(b, (unsigned)cpu);
	return count;
}

/* Choose by where the first CPU lies among those around the device, in hwloc's logical order. */
static unsigned choose_by_cpu(hwloc_topology_t topology, const struct candidates *best,
			      hwloc_const_cpuset_t cpuset)
{
	hwloc_const_cpuset_t around =
		hwloc_get_non_io_ancestor_obj(topology, best->ports[0].device)->cpuset;
	unsigned before = 0, all = 0;
	bool found = false;

	if (!hwloc_bitmap_intersects(around, cpuset))
		around = hwloc_get_root_obj(topology)->cpuset;
	for (hwloc_obj_t pu = NULL;
	     (pu = hwloc_get_next_obj_inside_cpuset_by_type(topology, around, HWLOC_OBJ_PU, pu));
	     all++) {
		found |= hwloc_bitmap_isset(cpuset, pu->os_index);
		before += !found;
	}
	return found ? before * best->count / all : 0;
}

struct nli_near_port nli_port_near_cpuset(hwloc_topology_t topology,
					  const struct netloc_fabric *fabric,
					  hwloc_const_cpuset_t cpuset)
{
	hwloc_obj_t cover = hwloc_get_obj_covering_cpuset(topology, cpuset);
	struct candidates best = { .is_stored = nli_stored_host(topology) };

	for (hwloc_obj_t device = NULL; (device = hwloc_get_next_osdev(topology, device));) {
		hwloc_obj_t home = hwloc_get_non_io_ancestor_obj(topology, device);
		struct nli_device_ports found = nli_device_ports(fabric, device);

		if (found.count)
			consider(&best, fabric, device, &found,
				 (uint64_t)nli_nearness(cover, device) << 24 |
					 count_shared(home->cpuset, cpuset));
	}
	return best.count ? best.ports[choose_by_cpu(topology, &best, cpuset)] : no_port;
}

/* The GPUs that are as near to a device take turns. */
static unsigned choose_by_gpu(hwloc_topology_t topology, const struct candidates *best,
			      hwloc_obj_t object)
{
	unsigned before = 0;

	for (hwloc_obj_t gpu = NULL; (gpu = nli_gpu_next(topology, gpu));) {
		if (nli_common_ancestor(gpu, object) == gpu)
			return before % best->count;
		before += nli_nearness(gpu, best->ports[0].device) ==
			  nli_nearness(object, best->ports[0].device);
	}
	return 0;
}

struct nli_near_port nli_port_near_object(hwloc_topology_t topology,
					  const struct netloc_fabric *fabric, hwloc_obj_t object)
{
	struct candidates best = { .is_stored = nli_stored_host(topology) };

	while (object->type == HWLOC_OBJ_MISC)
		object = object->parent;
	if (object->cpuset && !hwloc_bitmap_iszero(object->cpuset))
		return nli_port_near_cpuset(topology, fabric, object->cpuset);
	for (hwloc_obj_t device = NULL; (device = hwloc_get_next_osdev(topology, device));) {
		struct nli_device_ports found = nli_device_ports(fabric, device);

		consider(&best, fabric, device, &found, nli_nearness(object, device));
	}
	return best.count ? best.ports[choose_by_gpu(topology, &best, object)] : no_port;
}
