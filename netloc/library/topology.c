/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/hwloc.h"
#include "netloc/hwloc/affinity.h"
#include "netloc/hwloc/card.h"
#include "netloc/library/handles.h"
#include "netloc/query/endpoint.h"

int netloc_hwloc_locate(const struct netloc_snapshot *snapshot, hwloc_topology_t topology,
			const struct netloc_fabric **fabricp, const struct netloc_host **hostp,
			struct netloc_error *err)
{
	const char *name = topology ? nli_stored_host(topology) : NULL;

	/* A virtual machine is found by its card, which has its hypervisor's name. */
	if (name && !nli_snapshot_match_host(snapshot, name))
		name = NULL;
	return nli_handle_locate(nli_handle(snapshot), name, topology, fabricp, hostp, err);
}

int netloc_hwloc_load_host(const struct netloc_snapshot *snapshot, const char *name,
			   hwloc_topology_t *topologyp, struct netloc_error *err)
{
	struct nli_topology_cache cache = { 0 };
	const struct nli_host_xml_set *hosts = &nli_handle(snapshot)->source.hosts;
	struct netloc_error cause, ignored;
	const char *known;
	int rc = nli_host_resolve(snapshot, name ? name : "", &known, &cause);

	if (!rc) {
		name = known;
		rc = nli_host_xml_load(hosts, name, &cache, topologyp, &cause);
	} else if (name && !nli_host_xml_load(hosts, name, &cache, topologyp, &ignored)) {
		rc = 0;
	}
	if (!rc)
		nli_stored_mark(*topologyp, name);
	nli_topology_cache_release(&cache);
	return rc < 0 ? nli_fail(err, rc, "%s", cause.text) : 0;
}

const struct netloc_port *netloc_hwloc_device_port(const struct netloc_fabric *fabric,
						   hwloc_obj_t device, unsigned number)
{
	struct nli_device_ports found;

	if (!fabric || !device || device->type != HWLOC_OBJ_OS_DEVICE)
		return NULL;
	found = nli_device_ports(fabric, device);
	for (unsigned i = 0; i < found.count; i++)
		if (number ? number == i + 1 : nli_port(fabric, found.ports[i])->peer != NLI_NONE)
			return nli_port_handle(fabric, found.ports[i]);
	return NULL;
}

hwloc_obj_t netloc_hwloc_port_device(const struct netloc_fabric *fabric,
				     const struct netloc_port *port, hwloc_topology_t topology)
{
	hwloc_obj_t device =
		nli_osdev_of_adapter(topology, fabric, nli_port_record(fabric, port)->node);

	if (device || !fabric || !port)
		return device;
	while ((device = hwloc_get_next_osdev(topology, device))) {
		struct nli_device_ports found = nli_device_ports(fabric, device);

		for (unsigned i = 0; i < found.count; i++)
			if (nli_port_handle(fabric, found.ports[i]) == port)
				return device;
	}
	return NULL;
}

const struct netloc_port *netloc_hwloc_port_near_cpuset(const struct netloc_fabric *fabric,
							hwloc_topology_t topology,
							hwloc_const_cpuset_t cpuset)
{
	if (!fabric || !cpuset)
		return NULL;
	return nli_port_handle(fabric, nli_port_near_cpuset(topology, fabric, cpuset).port);
}

const struct netloc_port *netloc_hwloc_port_near_object(const struct netloc_fabric *fabric,
							hwloc_topology_t topology,
							hwloc_obj_t object)
{
	if (!fabric || !object)
		return NULL;
	return nli_port_handle(fabric, nli_port_near_object(topology, fabric, object).port);
}

hwloc_obj_t netloc_hwloc_device_near_cpuset(const struct netloc_fabric *fabric,
					    hwloc_topology_t topology, hwloc_const_cpuset_t cpuset)
{
	return fabric && cpuset ? nli_port_near_cpuset(topology, fabric, cpuset).device : NULL;
}

hwloc_obj_t netloc_hwloc_device_near_object(const struct netloc_fabric *fabric,
					    hwloc_topology_t topology, hwloc_obj_t object)
{
	return fabric && object ? nli_port_near_object(topology, fabric, object).device : NULL;
}
