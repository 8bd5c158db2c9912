/* SPDX-License-Identifier: BSD-3-Clause */
/* What is in each host whose hwloc XML is known. Most are alike, so each kind is told once. */
#include "netloc/draw/picture.h"
#include "netloc/formats/json/records.h"
#include "netloc/hwloc/affinity.h"
#include "netloc/util/log.h"

/* Among so many kinds, another of the same is unlikely. */
#define KINDS_COMPARED 64

static json_t *describe_gpus(hwloc_topology_t topology)
{
	json_t *gpus = json_array();

	for (hwloc_obj_t gpu = NULL; (gpu = nli_gpu_next(topology, gpu));)
		nli_json_push(&gpus, json_pack("{ss so}", "name", nli_gpu_name(gpu).text, "numa",
					       nli_json_numa_nodes(topology, gpu)));
	return gpus;
}

static json_t *describe_host(hwloc_topology_t topology, const struct netloc_fabric *fabric,
			     uint32_t host)
{
	json_t *adapters = json_array();

	for (unsigned i = 0; i < nli_host(fabric, host)->port_count; i++) {
		uint32_t node = nli_port(fabric, nli_host_port(fabric, host, i))->node;

		nli_json_push(
			&adapters,
			nli_json_locality(topology, nli_adapter_device(topology, fabric, node)));
	}
	return json_pack("{si si so so}", "cores",
			 hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE), "numaNodes",
			 hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE), "gpus",
			 describe_gpus(topology), "adapters", adapters);
}

/* Its position among the kinds. It takes over `inside`. */
static size_t find_kind(json_t **kinds, json_t *inside)
{
	size_t count = json_array_size(*kinds);

	for (size_t i = 0; i < NLI_MIN(count, KINDS_COMPARED); i++)
		if (json_equal(json_array_get(*kinds, i), inside)) {
			json_decref(inside);
			return i;
		}
	nli_json_push(kinds, inside);
	return count;
}

json_t *nli_page_host_topologies(const struct nli_picture *picture,
				 const struct netloc_fabric *fabric)
{
	json_t *kinds = json_array(), *of_hosts = json_object();
	struct nli_topology_cache cache = { 0 };
	struct netloc_error err;

	for (uint32_t host = 0; host < nli_count(fabric, NLI_SECTION_HOSTS); host++) {
		const char *name = nli_host_name(fabric, host);
		hwloc_topology_t topology;
		int rc = nli_host_xml_load(picture->topologies, name, &cache, &topology, &err);

		if (rc < 0 && rc != -ENOENT)
			nli_log(picture->ctx, NLI_LOG_WARNING, "the inside of %s is left out: %s",
				name, err.text);
		if (rc < 0)
			continue;
		nli_json_set(&of_hosts, nli_decimal(host).text,
			     json_integer((json_int_t)find_kind(
				     &kinds, describe_host(topology, fabric, host))));
		hwloc_topology_destroy(topology);
	}
	nli_topology_cache_release(&cache);
	return json_pack("{so so}", "insides", kinds, "insideOfHost", of_hosts);
}
