/* SPDX-License-Identifier: BSD-3-Clause */
/* Attaching by scope. "local", which is where this machine is plugged in, is all here. */
#include <hwloc/plugins.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/hwloc/attach.h"
#include "netloc/hwloc/compat.h"
#include "netloc/hwloc/objects.h"
#include "netloc/model/guest-data.h"

#define LARGE_INDEX ((size_t)8 << 20)

/* Each leaf once, where its first rail puts it. */
static void add_leaves(hwloc_obj_t root, const struct nli_position *position)
{
	char list[NLI_OWN_PORTS_MAX * (NLI_NAME_MAX + 1) + 1] = "";
	size_t length = 0;

	for (unsigned i = 0; i < position->port_count; i++) {
		uint32_t leaf = nli_peer_node(position->fabric, position->ports[i]);
		unsigned first = 0;

		while (nli_peer_node(position->fabric, position->ports[first]) != leaf)
			first++;
		if (first < i || !nli_is_switch(position->fabric, leaf))
			continue;
		if (!length)
			nli_info_add(root, "NetlocSwitch", nli_node_name(position->fabric, leaf));
		length += (size_t)sprintf(list + length, "%s%.*s", length ? "," : "", NLI_NAME_MAX,
					  nli_node_name(position->fabric, leaf));
	}
	nli_info_add(root, "NetlocSwitches", list);
}

static void add_groups(hwloc_obj_t root, const struct nli_position *position)
{
	char list[NLI_TREE_DEPTH_MAX * (NLI_GROUP_NAME_MAX + 1) + 1] = "", *end = list;
	uint32_t group;

	for (unsigned level = 0;
	     (group = nli_host_group(position->fabric, position->host, level)) != NLI_NONE;
	     level++) {
		end = stpcpy(stpcpy(end, level ? "," : ""),
			     NLI_FIELD_TEXT(nli_tree_group(position->fabric, group)->name));
		if (!level)
			nli_info_add(root, "NetlocGroup", list);
	}
	nli_info_add(root, "NetlocGroups", list);
}

static void annotate_root(const struct nli_attach_context *attach)
{
	hwloc_obj_t root = hwloc_get_root_obj(attach->topology);
	const struct nli_position *position = nli_position_main(attach);
	const struct netloc_fabric *fabric;

	if (!position || hwloc_obj_get_info_by_name(root, "NetlocHost"))
		return;
	fabric = position->fabric;
	nli_info_add(root, "NetlocHost", nli_host_name(fabric, position->host));
	nli_info_add(root, "NetlocFabric", nli_fabric_name(fabric));
	add_leaves(root, position);
	add_groups(root, position);
	nli_info_add(root, "NetlocCoords", nli_host_coords(fabric, position->host).text);
	if (nli_summary(fabric)->time)
		nli_info_add(root, "NetlocTime", nli_time_utc(nli_summary(fabric)->time).text);
}

static bool has_other_info(hwloc_obj_t device, unsigned number, const char *suffix,
			   const char *value)
{
	const char *present =
		hwloc_obj_get_info_by_name(device, nli_path("Port%u%s", number, suffix).text);

	return present && strcmp(present, value) != 0;
}

static bool has_port_infos(hwloc_obj_t device, unsigned number)
{
	return hwloc_obj_get_info_by_name(device, nli_path("Port%uPeerPort", number).text);
}

static bool port_infos_agree(hwloc_obj_t device, unsigned number,
			     const struct netloc_fabric *fabric, uint32_t index)
{
	const struct nli_port *peer = nli_port(fabric, nli_port(fabric, index)->peer);

	return !has_other_info(device, number, "PeerPort", nli_decimal(peer->number).text) &&
	       !has_other_info(device, number, "PeerSwitch", nli_node_name(fabric, peer->node));
}

static void add_port_infos(hwloc_obj_t device, unsigned number, const struct netloc_fabric *fabric,
			   uint32_t index)
{
	const struct nli_port *port = nli_port(fabric, index), *peer = nli_port(fabric, port->peer);

	if (nli_is_switch(fabric, peer->node))
		nli_info_add_port(device, number, "PeerSwitch", nli_node_name(fabric, peer->node));
	nli_info_add_port(device, number, "PeerPort", nli_decimal(peer->number).text);
	nli_info_add_port(device, number, "Rate", nli_cable_rate_name(fabric, index).text);
	nli_info_add_port(device, number, "Rail", nli_decimal(port->rail).text);
	nli_info_add_port(device, number, "Fabric", nli_fabric_name(fabric));
}

/* A cabled port of an OS device. */
struct own_port {
	hwloc_obj_t device;
	const struct netloc_fabric *fabric;
	uint32_t port;
};

struct local {
	const struct nli_attach_context *attach;
	bool adds_links;
	bool was_annotated; /* the devices came with infos, and so with their distances */
	bool disagrees; /* and those tell of another place */
	NLI_ARRAY(struct own_port) ports; /* by device */
};

static void annotate_device(struct local *local, const struct nli_position *position,
			    hwloc_obj_t device)
{
	const struct netloc_fabric *fabric = position->fabric;
	struct nli_device_ports found = nli_position_ports(local->attach, position, device);

	for (unsigned i = 0; i < found.count; i++) {
		if (nli_port(fabric, found.ports[i])->peer == NLI_NONE)
			continue;
		if (has_port_infos(device, i + 1)) {
			local->was_annotated = true;
			local->disagrees |=
				!port_infos_agree(device, i + 1, fabric, found.ports[i]);
		} else {
			add_port_infos(device, i + 1, fabric, found.ports[i]);
		}
		if (local->adds_links && !nli_link_find(device, i + 1))
			nli_link_add(local->attach, device, i + 1, fabric, found.ports[i], "",
				     nli_port(fabric, found.ports[i])->rail);
		/* Without memory, there is no matrix. */
		local->was_annotated |=
			NLI_PUSH(&local->ports,
				 (struct own_port){ device, fabric, found.ports[i] }) < 0;
	}
}

/* Between two devices, the fewest of any two of their ports. Returns how many devices there are. */
static unsigned fill_distances(const struct local *local, hwloc_obj_t *devices,
			       hwloc_uint64_t *values)
{
	size_t count = 0, row = 0;

	NLI_EACH(port, &local->ports)
		if (!count || devices[count - 1] != port->device)
			devices[count++] = port->device;
	for (size_t i = 0; i < count * count; i++)
		values[i] = i % (count + 1) ? NLI_HOPS_UNKNOWN : 0;
	NLI_EACH(from, &local->ports) {
		size_t column = 0;

		row += devices[row] != from->device;
		NLI_EACH(to, &local->ports) {
			hwloc_uint64_t *value;

			column += devices[column] != to->device;
			value = &values[row * count + column];
			if (from->fabric == to->fabric)
				*value = NLI_MIN(*value,
						 nli_port_hops(to->fabric, from->port, to->port));
		}
	}
	return (unsigned)count;
}

/* hwloc takes over both arrays, unless it refuses them, as it does for a single device. */
static void add_distances(const struct local *local)
{
	hwloc_topology_t topology = local->attach->topology;
	size_t most = local->ports.count;
	hwloc_obj_t *devices = NLI_NEW(hwloc_obj_t, most);
	hwloc_uint64_t *values = NLI_NEW(hwloc_uint64_t, most * most);
	hwloc_backend_distances_add_handle_t handle = NULL;

	if (devices && values)
		handle = hwloc_backend_distances_add_create(topology, NLI_HOPS_NAME, NLI_HWLOC_HOPS,
							    0);
	if (handle && !hwloc_backend_distances_add_values(topology, handle,
							  fill_distances(local, devices, values),
							  devices, values, 0)) {
		hwloc_backend_distances_add_commit(topology, handle, 0);
		return;
	}
	free(devices);
	free(values);
}

/* Each step of a search in a large index maps 64 kB, which in every rank of a job adds up. */
static void drop_pages(const struct nli_attach_context *attach)
{
	NLI_EACH_FABRIC(attach->snapshot, fabric)
		if (fabric->mapped_size > LARGE_INDEX)
			nli_fabric_drop_pages(fabric);
}

/* Each piece is guarded on its own: XML saved without Misc objects keeps the infos. */
static bool attach_local(const struct nli_attach_context *attach, bool adds_links)
{
	struct local local = { attach, .adds_links = adds_links };

	drop_pages(attach);
	annotate_root(attach);
	drop_pages(attach);
	for (hwloc_obj_t device = NULL; (device = hwloc_get_next_osdev(attach->topology, device));)
		for (size_t i = 0; i < attach->snapshot->fabrics.count; i++)
			annotate_device(&local, &attach->positions[i], device);
	if (local.ports.count > 1 && !local.was_annotated)
		add_distances(&local);
	free(local.ports.items);
	return !local.disagrees;
}

static void tell_of_filter(const struct nli_attach_context *attach, enum nli_scope scope)
{
	hwloc_obj_t root = hwloc_get_root_obj(attach->topology);
	struct nli_label message = nli_label(
		"scope %s needs Misc objects, which this program filters out; see hwloc_topology_set_type_filter()",
		nli_options[NLI_OPTION_SCOPE].choices[scope]);

	if (!hwloc_obj_get_info_by_name(root, "NetlocWarning"))
		nli_info_add(root, "NetlocWarning", message.text);
	nli_log(attach->ctx, NLI_LOG_WARNING, "%s", message.text);
}

/* Returns how many older ones stay, or -ENOMEM. */
static int attach_objects(const struct nli_attach_context *attach, enum nli_scope scope)
{
	int kept = 0, rc = 0;

	if (scope == NLI_SCOPE_SUMMARY)
		return nli_attach_summary(attach);
	for (size_t i = 0; i < attach->snapshot->fabrics.count && rc >= 0; i++) {
		rc = nli_attach_fabric(attach, &attach->positions[i], scope == NLI_SCOPE_FABRIC);
		kept += rc > 0;
	}
	return rc < 0 ? rc : kept;
}

int nli_attach(struct nli_attach_context *attach, enum nli_scope scope)
{
	bool keeps_misc = nli_keeps_misc(attach->topology);
	int kept, rc = 0;

	if (scope == NLI_SCOPE_OFF)
		return 0;
	/* Until it reconnects, hwloc's level of OS devices can be empty. */
	if (hwloc_topology_reconnect(attach->topology, 0) < 0 || nli_positions_find(attach) < 0)
		return -ENOMEM;
	kept = !attach_local(attach, keeps_misc && scope != NLI_SCOPE_SUMMARY);
	if (scope != NLI_SCOPE_LOCAL && keeps_misc)
		rc = attach_objects(attach, scope);
	else if (scope != NLI_SCOPE_LOCAL)
		tell_of_filter(attach, scope);
	free(attach->positions);
	attach->positions = NULL;
	return hwloc_topology_reconnect(attach->topology, 0) < 0 || rc < 0 ? -ENOMEM : kept + rc;
}
