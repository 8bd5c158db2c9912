/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Scopes "near" and "fabric": the fabric as Misc objects. They hang under the root, since
 * restricting a topology can delete what hangs under a device.
 */
#include <stdlib.h>

#include "netloc/hwloc/affinity.h"
#include "netloc/hwloc/attach.h"
#include "netloc/hwloc/objects.h"
#include "netloc/model/attributes.h"

struct tree {
	const struct nli_attach_context *attach;
	const struct nli_position *position;
	const struct netloc_fabric *fabric;
	hwloc_obj_t top;
	hwloc_obj_t *objects; /* per node; NULL for one that is not attached */
	bool is_whole;
};

static struct nli_word number_text(unsigned value, unsigned unknown)
{
	return value == unknown ? (struct nli_word){ "" } : nli_decimal(value);
}

#define INFO_TEXT(fabric, def, index) \
	NLI_ATTRIBUTE_TEXT(fabric, def, index, nli_attribute_info_type(def))

static void add_attribute(hwloc_obj_t object, const struct netloc_fabric *fabric,
			  const struct nli_attribute_def *def, uint32_t index)
{
	if (def->info && def->type == NLI_TYPE_TEXT)
		nli_info_add_text(object, def->info, INFO_TEXT(fabric, def, index));
	else if (def->info)
		nli_info_add(object, def->info, INFO_TEXT(fabric, def, index));
}

static void add_port_attributes(hwloc_obj_t object, const struct netloc_fabric *fabric,
				uint32_t index, bool needs_cable)
{
	NLI_EACH_ATTRIBUTE(NLI_OF_PORT, def)
		if (def->info && def->needs_cable == needs_cable)
			nli_info_add_port(object, nli_port(fabric, index)->number, def->info,
					  INFO_TEXT(fabric, def, index));
}

static void describe_port(hwloc_obj_t object, const struct netloc_fabric *fabric, uint32_t index)
{
	const struct nli_port *port = nli_port(fabric, index), *peer = nli_port(fabric, port->peer);

	add_port_attributes(object, fabric, index, false);
	if (port->peer == NLI_NONE)
		return;
	nli_info_add_port(object, port->number, "Peer", nli_node_label(fabric, peer->node).text);
	nli_info_add_port(object, port->number, "PeerGUID",
			  nli_guid_colons(nli_node(fabric, peer->node)->guid).text);
	nli_info_add_port(object, port->number, "PeerPort", nli_decimal(peer->number).text);
	nli_info_add_port(object, port->number, "Rate",
			  nli_rate_name(port->lanes, port->speed).text);
	add_port_attributes(object, fabric, index, true);
	nli_info_add_port(object, port->number, "Rail", number_text(port->rail, NLI_NO_RAIL).text);
}

/* The rail by which this machine is on a node, or is cabled to it; or NLI_NO_RAIL. */
static unsigned own_rail(const struct nli_position *position, uint32_t node)
{
	for (unsigned i = 0; i < position->port_count; i++) {
		const struct nli_port *port = nli_port(position->fabric, position->ports[i]);
		uint32_t peer = nli_peer_node(position->fabric, position->ports[i]);

		if (port->node == node || (peer == node && nli_is_switch(position->fabric, peer)))
			return port->rail;
	}
	return NLI_NO_RAIL;
}

/* Which OS device one of this machine's adapters is, and what is near that. */
static void add_locality(const struct tree *tree, hwloc_obj_t object, uint32_t node)
{
	hwloc_topology_t topology = tree->attach->topology;
	hwloc_obj_t device = nli_adapter_device(topology, tree->fabric, node), place;
	char list[1024];

	if (!device)
		return;
	place = hwloc_get_non_io_ancestor_obj(topology, device);
	nli_info_add(object, "OSDevice", device->name ? device->name : "");
	if (device->parent->type == HWLOC_OBJ_PCI_DEVICE)
		nli_info_add(object, "PCIBusID", nli_pci_address(device->parent).text);
	if (hwloc_bitmap_list_snprintf(list, sizeof(list), place->cpuset) < (int)sizeof(list))
		nli_info_add(object, "CPUs", list);
	if (hwloc_bitmap_list_snprintf(list, sizeof(list), place->nodeset) < (int)sizeof(list))
		nli_info_add(object, "NUMANodes", list);
}

static void highlight(const struct tree *tree, hwloc_obj_t object, uint32_t node)
{
	unsigned rail = own_rail(tree->position, node);

	if (rail == NLI_NO_RAIL)
		return;
	if (nli_is_switch(tree->fabric, node)) {
		nli_object_colour(object, rail);
		return;
	}
	nli_info_add(object, "Local", "1");
	add_locality(tree, object, node);
	nli_info_add(object, "lstopoStyle", "Background=#1f3a68;Text=#ffffff");
}

static void add_node(const struct tree *tree, hwloc_obj_t parent, uint32_t index)
{
	const struct netloc_fabric *fabric = tree->fabric;
	const struct nli_node *node = nli_node(fabric, index);
	hwloc_obj_t object =
		nli_object_add(tree->attach, parent, nli_enum_name(nli_node_subtypes, node->kind),
			       nli_node_label(fabric, index).text);

	tree->objects[index] = object;
	nli_info_add(object, "NodeGUID", nli_guid_colons(node->guid).text);
	NLI_EACH_ATTRIBUTE(NLI_OF_NODE, def) {
		add_attribute(object, fabric, def, index);
		/* The description comes with the GUIDs, before the numbers. */
		if (def != NLI_ATTRIBUTE(SYSTEM_GUID))
			continue;
		nli_info_add_text(object, "Description", nli_string(fabric, node->description));
		nli_info_add(object, "NamedBy", nli_enum_name(nli_naming_names, node->naming));
	}
	nli_info_add(object, "Ports", number_text(node->declared_ports, 0).text);
	nli_info_add(object, "Tier", number_text(node->tier, NLI_NO_TIER).text);
	for (unsigned number = 0; number <= node->last_port; number++)
		if (nli_port(fabric, nli_node_port(node, number))->known)
			describe_port(object, fabric, nli_node_port(node, number));
	nli_info_add_table(tree->attach, object, fabric, index);
	highlight(tree, object, index);
}

/* One of this machine's leaves, or a switch next above one; without tiers, any next to one. */
static bool is_near(const struct tree *tree, uint32_t index)
{
	const struct nli_node *node = nli_node(tree->fabric, index);

	if (own_rail(tree->position, index) != NLI_NO_RAIL)
		return true;
	for (unsigned number = 1; number <= node->last_port; number++) {
		uint32_t peer = nli_peer_node(tree->fabric, nli_node_port(node, number));

		if (nli_is_switch(tree->fabric, peer) &&
		    own_rail(tree->position, peer) != NLI_NO_RAIL &&
		    (node->tier == NLI_NO_TIER || node->tier > nli_node(tree->fabric, peer)->tier))
			return true;
	}
	return false;
}

static struct nli_label tier_name(unsigned tier, unsigned tiers)
{
	static const char *const names[] = { "leaf", "spine", "core" };

	if (tier < (tiers <= NLI_COUNT(names) ? NLI_COUNT(names) : 1))
		return nli_label("%s switches", names[tier]);
	return nli_label("tier %u switches", tier);
}

/* Switches that are in no tier go straight under the fabric. */
static void add_tier(const struct tree *tree, unsigned tier)
{
	hwloc_obj_t group = tier == NLI_NO_TIER ? tree->top : NULL;

	NLI_EACH_NODE(tree->fabric, i) {
		uint32_t node = nli_node_by_name(tree->fabric, i);

		if (!nli_is_switch(tree->fabric, node) ||
		    nli_node(tree->fabric, node)->tier != tier ||
		    (!tree->is_whole && !is_near(tree, node)))
			continue;
		if (!group) {
			group = nli_object_add(
				tree->attach, tree->top, NLI_SUBTYPE_TIER,
				tier_name(tier, nli_summary(tree->fabric)->tiers).text);
			nli_info_add(group, "Tier", nli_decimal(tier).text);
		}
		add_node(tree, group, node);
	}
}

/* Under the switch of its first cable; in the near scope, only under this machine's leaves. */
static void add_end_node(const struct tree *tree, uint32_t index)
{
	const struct nli_node *node = nli_node(tree->fabric, index);

	for (unsigned number = 1; number <= node->last_port; number++) {
		uint32_t peer = nli_peer_node(tree->fabric, nli_node_port(node, number));

		if (nli_is_switch(tree->fabric, peer) &&
		    (tree->is_whole || own_rail(tree->position, peer) != NLI_NO_RAIL)) {
			add_node(tree, tree->objects[peer], index);
			return;
		}
	}
	if (tree->is_whole || own_rail(tree->position, index) != NLI_NO_RAIL)
		add_node(tree, tree->top, index);
}

static void describe_fabric(const struct tree *tree)
{
	nli_info_add(tree->top, "Scope", tree->is_whole ? "fabric" : "near");
	NLI_EACH_ATTRIBUTE(NLI_OF_FABRIC, def)
		add_attribute(tree->top, tree->fabric, def, 0);
	nli_info_add(tree->top, "Complete", nli_fabric_complete(tree->fabric) ? "1" : "0");
	NLI_EACH_GAP(tree->fabric, gap)
		nli_info_add_text(tree->top, "Gap", nli_string(tree->fabric, gap->message));
}

int nli_attach_fabric(const struct nli_attach_context *attach, const struct nli_position *position,
		      bool is_whole)
{
	const struct netloc_fabric *fabric = position->fabric;
	hwloc_obj_t root = hwloc_get_root_obj(attach->topology);
	struct tree tree = {
		.attach = attach,
		.position = position,
		.fabric = fabric,
		.is_whole = is_whole,
	};

	if (!tree.is_whole && !position->port_count)
		return 0;
	if (nli_object_find(root, NLI_SUBTYPE_FABRIC, nli_fabric_name(fabric)))
		return 1;
	tree.objects = NLI_NEW(hwloc_obj_t, nli_node_count(fabric));
	if (!tree.objects)
		return -ENOMEM;
	tree.top = nli_object_add(attach, root, NLI_SUBTYPE_FABRIC, nli_fabric_name(fabric));
	describe_fabric(&tree);
	for (unsigned tier = nli_summary(fabric)->tiers; tier--;)
		add_tier(&tree, tier);
	add_tier(&tree, NLI_NO_TIER);
	NLI_EACH_NODE(fabric, i) {
		uint32_t node = nli_node_by_name(fabric, i);

		if (node < nli_node_count(fabric) && !nli_is_switch(fabric, node))
			add_end_node(&tree, node);
	}
	free(tree.objects);
	return 0;
}
