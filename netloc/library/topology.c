/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/hwloc.h"
#include "netloc/hwloc/affinity.h"
#include "netloc/hwloc/osdev.h"
#include "netloc/library/handles.h"
#include "netloc/query/endpoint.h"

int netloc_hwloc_locate(const struct netloc_snapshot *snapshot, hwloc_topology_t topology,
			const struct netloc_fabric **fabricp, const struct netloc_host **hostp,
			struct netloc_error *err)
{
	return nli_handle_locate(nli_handle(snapshot), topology ? nli_stored_host(topology) : NULL,
				 topology, fabricp, hostp, err);
}

int netloc_hwloc_load_host(const struct netloc_snapshot *snapshot, const char *name,
			   hwloc_topology_t *topologyp, struct netloc_error *err)
{
	struct nli_topology_cache cache = { 0 };
	struct netloc_error cause;
	int rc = nli_host_resolve(snapshot, name ? name : "", &name, &cause);

	if (!rc)
		rc = nli_host_xml_load(&nli_handle(snapshot)->source.hosts, name, &cache, topologyp,
				       &cause);
	if (!rc)
		nli_stored_mark(*topologyp, name);
	nli_topology_cache_release(&cache);
	return rc < 0 ? nli_fail(err, rc, "%s", cause.text) : 0;
}

const struct netloc_port *netloc_hwloc_device_port(const struct netloc_fabric *fabric,
						   hwloc_obj_t device, unsigned number)
{
	uint32_t node;

	if (!fabric || !device || device->type != HWLOC_OBJ_OS_DEVICE)
		return NULL;
	node = nli_osdev_adapter(fabric, device);
	NLI_EACH_PORT(fabric, node, port)
		if (!number && nli_port(fabric, port)->peer != NLI_NONE)
			return nli_port_handle(fabric, port);
	return netloc_node_find_port(fabric, nli_node_handle(fabric, node), number);
}

hwloc_obj_t netloc_hwloc_port_device(const struct netloc_fabric *fabric,
				     const struct netloc_port *port, hwloc_topology_t topology)
{
	return nli_osdev_of_adapter(topology, fabric, nli_port_record(fabric, port)->node);
}

const struct netloc_port *netloc_hwloc_port_near_cpuset(const struct netloc_fabric *fabric,
							hwloc_topology_t topology,
							hwloc_const_cpuset_t cpuset)
{
	if (!fabric || !cpuset)
		return NULL;
	return nli_port_handle(fabric, nli_port_near_cpuset(topology, fabric, cpuset));
}

const struct netloc_port *netloc_hwloc_port_near_object(const struct netloc_fabric *fabric,
							hwloc_topology_t topology,
							hwloc_obj_t object)
{
	if (!fabric || !object)
		return NULL;
	return nli_port_handle(fabric, nli_port_near_object(topology, fabric, object));
}
