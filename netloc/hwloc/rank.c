/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/hwloc/rank.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "netloc/hwloc/osdev.h"
#include "netloc/util/paths.h"

#define UUID_SIZE sizeof("GPU-01234567-89ab-cdef-0123-456789abcdef")

/* A launcher passes on the variables of the one that started it, so the innermost comes first. */
static const struct launcher {
	const char *local_rank;
	const char *local_size;
} launchers[] = {
	{ "LOCAL_RANK", "LOCAL_WORLD_SIZE" }, /* torchrun */
	{ "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE" },
	{ "MPI_LOCALRANKID", "MPI_LOCALNRANKS" }, /* Hydra */
	{ "SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE" },
};

static const char *variable(const char *name)
{
	const char *text = secure_getenv(name);

	return text ? text : "";
}

/* Slurm writes "1(x4)" for four hosts, and "2,1" if they differ. */
static bool is_one(const char *size)
{
	return !strcmp(size, "1") || (nli_starts_with(size, "1(") && !strchr(size, ','));
}

/* enroot copies Slurm's number into LOCAL_RANK, without the size that torchrun sets. */
static bool repeats_slurm(const struct launcher *launcher)
{
	return launcher == launchers && !*variable(launcher->local_size) &&
	       !strcmp(variable(launcher->local_rank), variable("SLURM_LOCALID"));
}

struct nli_rank nli_rank_of_process(void)
{
	/* A batch script is task 0 too, but of no step. */
	bool is_script = *variable("SLURM_JOB_ID") && !*variable("SLURM_STEP_ID");

	for (const struct launcher *launcher = launchers;
	     launcher < launchers + NLI_COUNT(launchers); launcher++) {
		bool is_slurm = nli_starts_with(launcher->local_rank, "SLURM_");
		uint64_t local;

		if (!repeats_slurm(launcher) &&
		    nli_uint_parse(variable(launcher->local_rank), INT32_MAX, &local))
			return (struct nli_rank){ (unsigned)local,
						  !local &&
							  (is_one(variable(launcher->local_size)) ||
							   (is_slurm && is_script)) };
	}
	return (struct nli_rank){ 0, true };
}

/* A GPU that the process may use. */
struct visible_gpu {
	unsigned position; /* among the host's */
	char uuid[UUID_SIZE]; /* empty if unknown */
};

struct visible_gpus {
	struct visible_gpu items[NLI_GPUS_MAX];
	unsigned count;
};

/* A device cgroup refuses access() too, so the GPU need not be woken by opening it. */
static bool may_open(const char *path)
{
	return !access(path, R_OK | W_OK);
}

/* The driver tells a GPU's UUID and device file. Returns false if we may not use that file. */
static bool ask_nvidia_driver(const char *root, hwloc_obj_t gpu, char uuid[UUID_SIZE])
{
	struct nli_path all = nli_path("%s/proc/driver/nvidia/gpus", root);
	FILE *stream = fopen(
		nli_path("%s/%s/information", all.text, nli_pci_address(gpu).text).text, "re");
	/* In a container it lists only the GPUs that were given to that. */
	bool is_usable = stream || access(all.text, F_OK) < 0;
	char line[128], minor[8];

	while (stream && fgets(line, sizeof(line), stream)) {
		sscanf(line, "GPU UUID: %40s", uuid);
		if (sscanf(line, "Device Minor: %7[0-9]", minor) == 1)
			is_usable = may_open(nli_path("%s/dev/nvidia%s", root, minor).text);
		if (nli_starts_with(line, "GPU Excluded:") && strstr(line, "Yes"))
			is_usable = false;
	}
	if (stream)
		fclose(stream);
	return is_usable;
}

static bool may_open_render_node(const char *root, hwloc_obj_t gpu)
{
	bool is_usable;
	glob_t found;

	if (glob(nli_path("%s/sys/bus/pci/devices/%s/drm/renderD*", root, nli_pci_address(gpu).text)
			 .text,
		 0, NULL, &found))
		return true;
	is_usable = may_open(nli_path("%s/dev/dri/%s", root, basename(found.gl_pathv[0])).text);
	globfree(&found);
	return is_usable;
}

/* A runtime counts only the GPUs that a cgroup or a container leaves it. */
static void find_usable(struct visible_gpus *visible, hwloc_topology_t topology,
			const struct nli_gpus *gpus)
{
	const char *root = variable("HWLOC_FSROOT");

	for (unsigned i = 0; i < gpus->count; i++) {
		struct visible_gpu *gpu = &visible->items[visible->count];
		hwloc_obj_t device = gpus->items[i];

		*gpu = (struct visible_gpu){ .position = i };
		for (hwloc_obj_t child = device->io_first_child; child;
		     child = child->next_sibling) {
			const char *uuid = hwloc_obj_get_info_by_name(child, "NVIDIAUUID");

			if (uuid)
				snprintf(gpu->uuid, sizeof(gpu->uuid), "%s", uuid);
		}
		if (nli_stored_host(topology))
			visible->count++;
		else if (device->attr->pcidev.vendor_id == NLI_PCI_VENDOR_NVIDIA)
			visible->count += ask_nvidia_driver(root, device, gpu->uuid);
		else
			visible->count += may_open_render_node(root, device);
	}
}

/* By its index, or by the start of its UUID; NULL for anything else. */
static const struct visible_gpu *find_listed(const struct visible_gpus *all, const char *word)
{
	uint64_t index;

	if (nli_uint_parse(word, UINT32_MAX, &index))
		return index < all->count ? &all->items[index] : NULL;
	for (unsigned i = 0; i < all->count && strlen(word) > strlen("GPU-"); i++)
		if (nli_starts_with(all->items[i].uuid, word))
			return &all->items[i];
	return NULL;
}

/* Such a list renumbers the GPUs, and ends at the first bad entry. Returns whether it is set. */
static bool keep_listed(struct visible_gpus *visible, const char *name)
{
	const char *list = secure_getenv(name);
	const struct visible_gpus all = *visible;
	struct nli_path words = nli_path("%s", variable(name));
	const struct visible_gpu *gpu;
	char *rest = words.text;

	if (!list)
		return false;
	visible->count = 0;
	while (rest && visible->count < NLI_GPUS_MAX &&
	       (gpu = find_listed(&all, nli_trim(strsep(&rest, ",")))))
		visible->items[visible->count++] = *gpu;
	return true;
}

static void find_visible(struct visible_gpus *visible, hwloc_topology_t topology,
			 const struct nli_gpus *gpus)
{
	bool is_listed = false;

	find_usable(visible, topology, gpus);
	/* Slurm gives AMD's GPUs in CUDA's variable as well, which must not count twice. */
	if (gpus->count && gpus->items[0]->attr->pcidev.vendor_id == NLI_PCI_VENDOR_AMD) {
		is_listed = keep_listed(visible, "ROCR_VISIBLE_DEVICES");
		is_listed |= keep_listed(visible, "HIP_VISIBLE_DEVICES");
	}
	if (!is_listed)
		keep_listed(visible, "CUDA_VISIBLE_DEVICES");
}

static struct nli_near_port port_of_binding(const struct nli_hca_ports *hcas, unsigned local_rank)
{
	hwloc_const_cpuset_t all = hwloc_topology_get_topology_cpuset(hcas->topology);
	hwloc_cpuset_t binding = hwloc_bitmap_alloc();
	bool is_bound = binding && !nli_stored_host(hcas->topology) &&
			!hwloc_get_cpubind(hcas->topology, binding, HWLOC_CPUBIND_PROCESS) &&
			!hwloc_bitmap_and(binding, binding, all) && !hwloc_bitmap_iszero(binding);
	struct nli_near_port near =
		nli_port_of_bound_rank(hcas, is_bound ? binding : all, local_rank);

	hwloc_bitmap_free(binding);
	return near;
}

struct nli_rank_port nli_rank_port(const struct nli_hca_ports *hcas, unsigned local_rank)
{
	struct nli_near_port ports[NLI_GPUS_MAX];
	struct visible_gpus visible = { .count = 0 };
	struct nli_gpus gpus;
	unsigned own;

	nli_gpus_find(&gpus, hcas->topology);
	find_visible(&visible, hcas->topology, &gpus);
	if (!visible.count)
		return (struct nli_rank_port){ .near = port_of_binding(hcas, local_rank) };
	own = visible.items[local_rank % visible.count].position;
	nli_ports_of_gpus(hcas, &gpus, ports);
	return (struct nli_rank_port){ ports[own], gpus.items[own], visible.count };
}
