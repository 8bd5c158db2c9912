/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/hwloc.h"
#include "netloc/hwloc/card.h"
#include "netloc/hwloc/rank.h"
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

static struct nli_near_port near_cpuset(const struct netloc_fabric *fabric,
					hwloc_topology_t topology, hwloc_const_cpuset_t cpuset)
{
	struct nli_hca_ports hcas;

	if (!fabric || !cpuset)
		return nli_no_port;
	nli_hca_ports_find(&hcas, topology, fabric);
	return nli_port_near_cpuset(&hcas, cpuset, nli_rank_of_process().local);
}

static struct nli_near_port for_rank(const struct netloc_fabric *fabric, hwloc_topology_t topology,
				     int local_rank)
{
	struct nli_hca_ports hcas;

	if (!fabric)
		return nli_no_port;
	nli_hca_ports_find(&hcas, topology, fabric);
	return nli_rank_port(&hcas,
			     local_rank < 0 ? nli_rank_of_process().local : (unsigned)local_rank)
		.near;
}

static const struct netloc_port *handle_of(const struct netloc_fabric *fabric,
					   struct nli_near_port near)
{
	return near.works ? nli_port_handle(fabric, near.port) : NULL;
}

const struct netloc_port *netloc_hwloc_port_near_cpuset(const struct netloc_fabric *fabric,
							hwloc_topology_t topology,
							hwloc_const_cpuset_t cpuset)
{
	return handle_of(fabric, near_cpuset(fabric, topology, cpuset));
}

const struct netloc_port *netloc_hwloc_port_near_object(const struct netloc_fabric *fabric,
							hwloc_topology_t topology,
							hwloc_obj_t object)
{
	return handle_of(fabric, nli_port_near_object(topology, fabric, object));
}

const struct netloc_port *netloc_hwloc_port_for_rank(const struct netloc_fabric *fabric,
						     hwloc_topology_t topology, int local_rank)
{
	return handle_of(fabric, for_rank(fabric, topology, local_rank));
}

hwloc_obj_t netloc_hwloc_device_near_cpuset(const struct netloc_fabric *fabric,
					    hwloc_topology_t topology, hwloc_const_cpuset_t cpuset)
{
	return near_cpuset(fabric, topology, cpuset).device;
}

hwloc_obj_t netloc_hwloc_device_near_object(const struct netloc_fabric *fabric,
					    hwloc_topology_t topology, hwloc_obj_t object)
{
	return nli_port_near_object(topology, fabric, object).device;
}

hwloc_obj_t netloc_hwloc_device_for_rank(const struct netloc_fabric *fabric,
					 hwloc_topology_t topology, int local_rank)
{
	return for_rank(fabric, topology, local_rank).device;
}
