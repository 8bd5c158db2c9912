/* SPDX-License-Identifier: BSD-3-Clause */
/* What is near what inside a host: GPUs, CPUs and adapters. The topology needs its I/O objects. */
#pragma once

#include <hwloc.h>

#include "netloc/model/fabric.h"

/* The PCI devices that compute, in turn; a management controller's display is none of them. */
hwloc_obj_t nli_gpu_next(hwloc_topology_t topology, hwloc_obj_t previous);

#define NLI_GPUS_MAX 32
#define NLI_PCI_VENDOR_NVIDIA 0x10de
#define NLI_PCI_VENDOR_AMD 0x1002

/* The GPUs that a job's ranks use, as nvidia-smi numbers them: by PCI address. */
struct nli_gpus {
	hwloc_obj_t items[NLI_GPUS_MAX];
	unsigned count;
};

void nli_gpus_find(struct nli_gpus *gpus, hwloc_topology_t topology);

struct nli_label nli_pci_address(hwloc_obj_t device);
/* As its maker's tools number it, like "nvml0"; failing that, its PCI address. */
struct nli_label nli_gpu_name(hwloc_obj_t gpu);

/* Unlike hwloc's, this works on I/O and memory objects too. */
hwloc_obj_t nli_common_ancestor(hwloc_obj_t a, hwloc_obj_t b);
/* Higher for two objects that meet lower in the tree. */
unsigned nli_nearness(hwloc_obj_t a, hwloc_obj_t b);

/* The OS device of a host's adapter: by GUID, and failing that by its name. NULL if it has none. */
hwloc_obj_t nli_adapter_device(hwloc_topology_t topology, const struct netloc_fabric *fabric,
			       uint32_t node);
