/* SPDX-License-Identifier: BSD-3-Clause */
/* Attaching by scope. "local", which is where this machine is plugged in, is all here. */
#include <hwloc/plugins.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/hwloc/attach.h"
#include "netloc/hwloc/objects.h"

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

/* Returns false if it has them already, and they tell of another place. */
static bool add_port_infos(hwloc_obj_t device, unsigned number, const struct netloc_fabric *fabric,
			   uint32_t index)
{
	const struct nli_port *port = nli_port(fabric, index), *peer = nli_port(fabric, port->peer);

	if (hwloc_obj_get_info_by_name(device, nli_path("Port%uPeerPort", number).text))
		return !has_other_info(device, number, "PeerPort",
				       nli_decimal(peer->number).text) &&
		       !has_other_info(device, number, "PeerSwitch",
				       nli_node_name(fabric, peer->node));
	if (nli_is_switch(fabric, peer->node))
		nli_info_add_port(device, number, "PeerSwitch", nli_node_name(fabric, peer->node));
	nli_info_add_port(device, number, "PeerPort", nli_decimal(peer->number).text);
	nli_info_add_port(device, number, "Rate", nli_cable_rate_name(fabric, index).text);
	nli_info_add_port(device, number, "Rail", nli_decimal(port->rail).text);
	nli_info_add_port(device, number, "Fabric", nli_fabric_name(fabric));
	return true;
}

static bool has_link(hwloc_obj_t device, unsigned number)
{
	for (hwloc_obj_t child = device->misc_first_child; child; child = child->next_sibling) {
		const char *port = hwloc_obj_get_info_by_name(child, "Port");

		if (child->subtype && !strcmp(child->subtype, NLI_SUBTYPE_LINK) && port &&
		    !strcmp(port, nli_decimal(number).text))
			return true;
	}
	return false;
}

/* lstopo draws an object's name and none of its infos, so the name says it all. */
static void add_link(const struct nli_attach_context *attach, hwloc_obj_t device, unsigned number,
		     const struct netloc_fabric *fabric, uint32_t index)
{
	const struct nli_port *port = nli_port(fabric, index), *peer = nli_port(fabric, port->peer);
	struct nli_word rate = nli_cable_rate_name(fabric, index);
	hwloc_obj_t link;

	if (!nli_keeps_misc(attach->topology) || has_link(device, number))
		return;
	link = nli_object_add(attach, device, NLI_SUBTYPE_LINK,
			      nli_path("%s:%u%s%s", nli_node_label(fabric, peer->node).text,
				       peer->number, *rate.text ? " " : "", rate.text)
				      .text);
	nli_info_add(link, "Port", nli_decimal(number).text);
	nli_info_add(link, "PeerGUID", nli_guid_colons(nli_node(fabric, peer->node)->guid).text);
	nli_object_colour(link, port->rail);
	if (nli_ctx_number(attach->ctx, NLI_OPTION_TABLES) == NLI_TABLES_YES)
		nli_info_add_table(attach, link, fabric, peer->node);
}

static bool annotate_device(const struct nli_attach_context *attach,
			    const struct nli_position *position, hwloc_obj_t device)
{
	const struct netloc_fabric *fabric = position->fabric;
	struct nli_device_ports found = nli_position_ports(attach, position, device);
	bool agrees = true;

	for (unsigned i = 0; i < found.count; i++) {
		if (nli_port(fabric, found.ports[i])->peer == NLI_NONE)
			continue;
		agrees &= add_port_infos(device, i + 1, fabric, found.ports[i]);
		add_link(attach, device, i + 1, fabric, found.ports[i]);
	}
	return agrees;
}

/* Each piece is guarded on its own: XML saved without Misc objects keeps the infos. */
static bool attach_local(const struct nli_attach_context *attach)
{
	bool agrees = true;

	annotate_root(attach);
	for (hwloc_obj_t device = NULL; (device = hwloc_get_next_osdev(attach->topology, device));)
		for (size_t i = 0; i < attach->snapshot->fabrics.count; i++)
			agrees &= annotate_device(attach, &attach->positions[i], device);
	return agrees;
}

int nli_attach(struct nli_attach_context *attach, enum nli_scope scope)
{
	bool wants_fabrics = scope >= NLI_SCOPE_NEAR && nli_keeps_misc(attach->topology);
	int kept, rc = 0;

	if (scope == NLI_SCOPE_OFF)
		return 0;
	/* Until it reconnects, hwloc's level of OS devices can be empty. */
	if (hwloc_topology_reconnect(attach->topology, 0) < 0 || nli_positions_find(attach) < 0)
		return -ENOMEM;
	kept = !attach_local(attach);
	for (size_t i = 0; i < attach->snapshot->fabrics.count && wants_fabrics && rc >= 0; i++) {
		rc = nli_attach_fabric(attach, &attach->positions[i], scope == NLI_SCOPE_FABRIC);
		kept += rc > 0;
	}
	free(attach->positions);
	attach->positions = NULL;
	return hwloc_topology_reconnect(attach->topology, 0) < 0 || rc < 0 ? -ENOMEM : kept;
}
