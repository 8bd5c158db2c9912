/* SPDX-License-Identifier: BSD-3-Clause */
/* The path between two hwloc objects: up and down their topologies, and across the fabric. */
#include <stdlib.h>

#include "netloc/hwloc.h"
#include "netloc/hwloc/near-port.h"
#include "netloc/library/handles.h"
#include "netloc/model/route.h"

struct step {
	hwloc_obj_t object;
	const struct netloc_port *cable;
};

struct netloc_path {
	NLI_ARRAY(struct step) steps;
	bool is_routed;
};

/* Up from one object to where the two meet, and down to the other. */
static int add_objects(struct netloc_path *path, hwloc_obj_t from, hwloc_obj_t to,
		       struct netloc_error *err)
{
	hwloc_obj_t top = nli_common_ancestor(from, to);
	size_t count = 1;
	struct step *steps;

	if (!top)
		return nli_fail(err, -EINVAL, "an object is not of the topology that came with it");
	for (hwloc_obj_t object = from; object != top; object = object->parent)
		count++;
	for (hwloc_obj_t object = to; object != top; object = object->parent)
		count++;
	steps = NLI_EXTEND(&path->steps, count);
	if (!steps)
		return nli_fail_memory(err);
	for (; to != top; to = to->parent)
		steps[--count].object = to;
	for (size_t i = 0; i < count; i++, from = from->parent)
		steps[i].object = from;
	return 0;
}

static int add_cables(struct netloc_path *path, const struct netloc_fabric *fabric, uint32_t from,
		      uint32_t to, struct netloc_error *err)
{
	struct nli_route route;
	struct step *steps;

	nli_route_walk(fabric, from, to, nli_port(fabric, to)->lid, &route);
	path->is_routed = route.status == NETLOC_ROUTE_OK ||
			  (nli_summary(fabric)->tables && route.status != NETLOC_ROUTE_NO_TABLE);
	if (!path->is_routed &&
	    nli_route_find(fabric, NLI_ROUTING_SHORTEST, from, to, 0, &route) < 0)
		return nli_fail_memory(err);
	if (route.status != NETLOC_ROUTE_OK)
		return nli_fail(
			err, -EHOSTUNREACH, "the route to %s ends at %s, where %s",
			nli_port_label(fabric, to).text,
			nli_node_label(fabric, nli_port(fabric, route.last_port)->node).text,
			nli_route_reasons[route.status]);
	steps = NLI_EXTEND(&path->steps, route.cable_count);
	for (unsigned i = 0; steps && i < route.cable_count; i++)
		steps[i].cable = nli_port_handle(fabric, route.cables[i]);
	return steps ? 0 : nli_fail_memory(err);
}

static int add_between_hosts(struct netloc_path *path, const struct netloc_fabric *fabric,
			     hwloc_topology_t from_topology, hwloc_obj_t from,
			     hwloc_topology_t to_topology, hwloc_obj_t to, struct netloc_error *err)
{
	struct nli_near_port out = nli_port_near_object(from_topology, fabric, from);
	struct nli_near_port in = nli_port_near_object(to_topology, fabric, to);
	int rc;

	if (!out.device || !in.device)
		return nli_fail(
			err, -ENODEV,
			"the %s topology has no active port on this fabric; was it loaded with its I/O objects?",
			out.device ? "second" : "first");
	rc = add_objects(path, from, out.device, err);
	if (!rc)
		rc = add_cables(path, fabric, out.port, in.port, err);
	return rc < 0 ? rc : add_objects(path, in.device, to, err);
}

int netloc_path_new(const struct netloc_fabric *fabric, hwloc_topology_t from_topology,
		    hwloc_obj_t from, hwloc_topology_t to_topology, hwloc_obj_t to,
		    struct netloc_path **pathp, struct netloc_error *err)
{
	struct netloc_path *path;
	int rc;

	if (!from || !to)
		return nli_fail(err, -EINVAL, "a path needs an object at each end");
	path = calloc(1, sizeof(*path));
	if (!path)
		return nli_fail_memory(err);
	path->is_routed = true;
	if (from_topology == to_topology)
		rc = add_objects(path, from, to, err);
	else
		rc = add_between_hosts(path, fabric, from_topology, from, to_topology, to, err);
	if (rc < 0)
		netloc_path_free(path);
	else
		*pathp = path;
	return rc;
}

void netloc_path_free(struct netloc_path *path)
{
	if (path)
		free(path->steps.items);
	free(path);
}

bool netloc_path_is_routed(const struct netloc_path *path)
{
	return path->is_routed;
}

size_t netloc_path_length(const struct netloc_path *path)
{
	return path->steps.count;
}

hwloc_obj_t netloc_path_object(const struct netloc_path *path, size_t nth)
{
	return nth < path->steps.count ? path->steps.items[nth].object : NULL;
}

const struct netloc_port *netloc_path_cable(const struct netloc_path *path, size_t nth)
{
	return nth < path->steps.count ? path->steps.items[nth].cable : NULL;
}
