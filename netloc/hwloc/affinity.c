/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/hwloc/affinity.h"

#include <string.h>

#include "netloc/hwloc/card.h"

#define PCI_CLASS_VGA 0x0300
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

		if (class == PCI_CLASS_VGA &&
		    device->attr->pcidev.vendor_id == NLI_PCI_VENDOR_NVIDIA)
			break;
		if (class == PCI_CLASS_3D || class == PCI_CLASS_OTHER_DISPLAY ||
		    class == PCI_CLASS_ACCELERATOR || compute_name(device))
			break;
	}
	return device;
}

static int compare_addresses(const void *a, const void *b)
{
	const struct hwloc_pcidev_attr_s *x = &(*(const hwloc_obj_t *)a)->attr->pcidev,
					 *y = &(*(const hwloc_obj_t *)b)->attr->pcidev;

	return NLI_ORDER_2(x->domain, y->domain, x->bus << 16 | x->dev << 8 | x->func,
			   y->bus << 16 | y->dev << 8 | y->func);
}

/* A runtime sees only its maker's GPUs, and not the graphics that a CPU has built in. */
static int vendor_rank(hwloc_obj_t gpu)
{
	unsigned vendor = gpu->attr->pcidev.vendor_id;

	return vendor == NLI_PCI_VENDOR_NVIDIA ? 2 : vendor == NLI_PCI_VENDOR_AMD;
}

void nli_gpus_find(struct nli_gpus *gpus, hwloc_topology_t topology)
{
	int best = 0;

	gpus->count = 0;
	for (hwloc_obj_t gpu = NULL; (gpu = nli_gpu_next(topology, gpu));) {
		if (vendor_rank(gpu) > best)
			gpus->count = 0;
		best = NLI_MAX(best, vendor_rank(gpu));
		if (vendor_rank(gpu) == best && gpus->count < NLI_GPUS_MAX)
			gpus->items[gpus->count++] = gpu;
	}
	nli_sort(gpus->items, gpus->count, sizeof(hwloc_obj_t), compare_addresses);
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
