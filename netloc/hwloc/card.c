/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/hwloc/card.h"

#include <string.h>

#include "netloc/model/attributes.h"
#include "netloc/model/lookup.h"

/* A card's own GUIDs lie this near to its system image GUID; a virtual function's is assigned. */
#define GUID_SPREAD 8
#define PCI_VENDOR_MELLANOX 0x15b3

/* PCI device ids of virtual functions. ConnectX-6 Dx and all after it use the last. */
static const uint16_t virtual_ids[] = { 0x1002, 0x1004, 0x1012, 0x1014, 0x1016,
					0x1018, 0x101a, 0x101c, 0x101e };

static const struct hwloc_pcidev_attr_s *pci_of(hwloc_obj_t device)
{
	return device->parent->type == HWLOC_OBJ_PCI_DEVICE ? &device->parent->attr->pcidev : NULL;
}

static uint64_t system_guid_of(hwloc_obj_t device)
{
	const char *text = hwloc_obj_get_info_by_name(device, "SysImageGUID");
	uint64_t guid = 0;

	if (text)
		nli_guid_parse(text, &guid);
	return guid;
}

/* A card has at most two InfiniBand ports, which are its functions 0 and 1. */
static bool is_virtual_on_pci(hwloc_obj_t device)
{
	const struct hwloc_pcidev_attr_s *pci = pci_of(device);

	for (size_t i = 0; pci && i < NLI_COUNT(virtual_ids); i++)
		if (pci->vendor_id == PCI_VENDOR_MELLANOX && pci->device_id == virtual_ids[i])
			return true;
	return pci && pci->func > 1;
}

bool nli_guids_are_virtual(uint64_t node_guid, uint64_t system_guid)
{
	return system_guid &&
	       NLI_MAX(node_guid, system_guid) - NLI_MIN(node_guid, system_guid) > GUID_SPREAD;
}

bool nli_device_is_virtual(hwloc_obj_t device)
{
	return is_virtual_on_pci(device) ||
	       nli_guids_are_virtual(nli_osdev_node_guid(device), system_guid_of(device));
}

/* An Ethernet port has no LID, even when active. */
static bool is_up(const struct nli_osdev_port *port)
{
	return port->state == NLI_STATE_ACTIVE && port->lid && port->lid <= NLI_LID_MAX;
}

static bool differ(uint64_t a, uint64_t b)
{
	return a && b && a != b;
}

static bool is_of_other_subnet(const struct netloc_fabric *fabric,
			       const struct nli_osdev_port *port)
{
	uint64_t subnet = 0;

	nli_find_sparse_value(fabric, NLI_ATTR_SUBNET, 0, &subnet);
	return differ(subnet, port->subnet);
}

/* The card's other physical functions, in turn. A host may have hundreds of virtual ones. */
static hwloc_obj_t next_sibling(hwloc_obj_t device, hwloc_obj_t previous)
{
	const char *system = hwloc_obj_get_info_by_name(device, "SysImageGUID");

	for (hwloc_obj_t other = previous ? previous->next_cousin : nli_osdev_first(device);
	     system && other; other = other->next_cousin) {
		const char *text;

		if (other == device || is_virtual_on_pci(other))
			continue;
		text = hwloc_obj_get_info_by_name(other, "SysImageGUID");
		if (text && !strcmp(text, system) && !nli_device_is_virtual(other) &&
		    !nli_osdev_is_smi(other))
			return other;
	}
	return NULL;
}

static hwloc_obj_t cpus_of(hwloc_obj_t object)
{
	while (!object->cpuset)
		object = object->parent;
	return object;
}

/*
 * Socket Direct shows a port as the same function on two PCI buses. So may a hypervisor show the
 * two ports of a card, whose GUIDs are neighbours; those are not beside different CPUs.
 */
static bool are_twins(hwloc_obj_t a, hwloc_obj_t b)
{
	uint64_t guid_a = nli_osdev_node_guid(a), guid_b = nli_osdev_node_guid(b);
	struct nli_osdev_port port_a, port_b;

	if (!pci_of(a) || !pci_of(b) || a->parent == b->parent ||
	    pci_of(a)->func != pci_of(b)->func)
		return false;
	nli_osdev_port(a, 1, &port_a);
	nli_osdev_port(b, 1, &port_b);
	if (!is_up(&port_a) || !is_up(&port_b) || differ(port_a.subnet, port_b.subnet))
		return false;
	return NLI_MAX(guid_a, guid_b) - NLI_MIN(guid_a, guid_b) > 1 || cpus_of(a) != cpus_of(b) ||
	       port_a.lid == port_b.lid;
}

/* Some sources know no system image GUID; it is the node GUID of a card's first port. */
static bool is_of_card(const struct netloc_fabric *fabric, uint32_t index, uint64_t system_guid)
{
	const struct nli_node *node = nli_node(fabric, index);

	return node->kind == NLI_KIND_ADAPTER &&
	       (node->system_guid == system_guid || node->guid == system_guid ||
		(!node->system_guid && node->guid == system_guid + 1));
}

/* The adapter on the fabric for a physical function that is not there itself. */
static uint32_t find_twin(const struct netloc_fabric *fabric, hwloc_obj_t device,
			  uint64_t system_guid)
{
	uint32_t node = NLI_NONE;

	for (hwloc_obj_t other = NULL; node == NLI_NONE && (other = next_sibling(device, other));)
		if (are_twins(device, other))
			node = nli_osdev_adapter(fabric, other);
	/* A container may have only the second socket's devices, whose GUIDs follow the first's. */
	if (node != NLI_NONE || !pci_of(device) ||
	    nli_osdev_node_guid(device) != system_guid + 2 + pci_of(device)->func)
		return node;
	for (hwloc_obj_t other = NULL; (other = next_sibling(device, other));)
		if (nli_osdev_node_guid(other) == system_guid + pci_of(device)->func)
			return NLI_NONE;
	node = nli_find_node(fabric, system_guid + pci_of(device)->func);
	return is_of_card(fabric, node, system_guid) ? node : NLI_NONE;
}

/* What a virtual function's cable may be. */
struct choice {
	const struct netloc_fabric *fabric;
	uint16_t lid;
	uint32_t first; /* of the card's cabled ports */
	uint32_t by_lid, by_sibling; /* the one with its LID, by the fabric and by the topology */
	bool has_several; /* cables, on any fabric */
	bool lid_is_elsewhere;
	bool lids_are_stale;
};

static void add_adapter(struct choice *choice, uint32_t node)
{
	NLI_EACH_PORT(choice->fabric, node, port) {
		if (nli_port(choice->fabric, port)->peer == NLI_NONE)
			continue;
		if (nli_port(choice->fabric, port)->lid == choice->lid)
			choice->by_lid = port;
		if (choice->first == NLI_NONE)
			choice->first = port;
		choice->has_several |= port != choice->first;
	}
}

static struct choice begin_choice(const struct netloc_fabric *fabric, uint64_t system_guid,
				  uint16_t lid)
{
	struct choice choice = { fabric, lid, .first = NLI_NONE, .by_lid = NLI_NONE,
				 .by_sibling = NLI_NONE };
	uint32_t owner = nli_port(fabric, nli_find_lid(fabric, lid))->node;

	if (is_of_card(fabric, owner, system_guid))
		add_adapter(&choice, owner);
	for (uint64_t i = 0; i <= 2ULL * GUID_SPREAD && choice.by_lid == NLI_NONE; i++) {
		uint32_t node = nli_find_node(fabric, system_guid - GUID_SPREAD + i);

		if (is_of_card(fabric, node, system_guid))
			add_adapter(&choice, node);
	}
	return choice;
}

static void add_sibling(struct choice *choice, hwloc_obj_t sibling)
{
	const struct netloc_fabric *fabric = choice->fabric;
	uint32_t node = nli_osdev_adapter(fabric, sibling);
	struct nli_osdev_port own;

	if (node == NLI_NONE && find_twin(fabric, sibling, system_guid_of(sibling)) != NLI_NONE)
		return;
	add_adapter(choice, node);
	for (unsigned number = 1;
	     number <= NLI_OSDEV_PORTS_MAX && nli_osdev_port(sibling, number, &own); number++) {
		uint32_t port = nli_node_port(nli_node(fabric, node), number);

		if (!is_up(&own))
			continue;
		if (nli_port(fabric, port)->peer == NLI_NONE) {
			choice->has_several = true;
			choice->lid_is_elsewhere |= own.lid == choice->lid;
			continue;
		}
		choice->lids_are_stale |= own.lid != nli_port(fabric, port)->lid;
		if (own.lid == choice->lid)
			choice->by_sibling = port;
	}
}

/* A virtual function has its port's LID, or one of its own that no other port of its subnet has. */
static uint32_t choose(const struct choice *choice)
{
	if (choice->lid_is_elsewhere)
		return NLI_NONE;
	if (choice->by_sibling != NLI_NONE)
		return choice->by_sibling;
	if (choice->lids_are_stale)
		return choice->has_several ? NLI_NONE : choice->first;
	if (choice->by_lid != NLI_NONE)
		return choice->by_lid;
	if (choice->has_several || nli_find_lid(choice->fabric, choice->lid) != NLI_NONE)
		return NLI_NONE;
	return choice->first;
}

uint32_t nli_virtual_port(const struct netloc_fabric *fabric, uint64_t system_guid,
			  const struct nli_osdev_port *port)
{
	struct choice choice;

	if (!is_up(port) || is_of_other_subnet(fabric, port))
		return NLI_NONE;
	choice = begin_choice(fabric, system_guid, port->lid);
	return choose(&choice);
}

static uint32_t find_shared_port(const struct netloc_fabric *fabric, hwloc_obj_t device,
				 unsigned number, const struct nli_osdev_port *own)
{
	uint64_t system_guid = system_guid_of(device);
	struct nli_osdev_port second;
	struct choice choice;

	if (!is_up(own) || is_of_other_subnet(fabric, own))
		return NLI_NONE;
	if (!nli_device_is_virtual(device)) {
		const struct nli_node *twin =
			nli_node(fabric, find_twin(fabric, device, system_guid));
		uint32_t port = nli_node_port(twin, number);

		return nli_port(fabric, port)->peer == NLI_NONE ? NLI_NONE : port;
	}
	choice = begin_choice(fabric, system_guid, own->lid);
	choice.has_several |= nli_osdev_port(device, 2, &second);
	for (hwloc_obj_t other = NULL; (other = next_sibling(device, other));)
		add_sibling(&choice, other);
	return choose(&choice);
}

struct nli_device_ports nli_adapter_ports(const struct netloc_fabric *fabric, uint32_t node)
{
	struct nli_device_ports found = { .count = 0 };

	NLI_EACH_PORT(fabric, node, port)
		if (found.count < NLI_OSDEV_PORTS_MAX)
			found.ports[found.count++] = port;
	return found;
}

struct nli_device_ports nli_device_ports(const struct netloc_fabric *fabric, hwloc_obj_t device)
{
	uint32_t node = nli_osdev_adapter(fabric, device);
	struct nli_device_ports found = { .are_shared = true };
	struct nli_osdev_port own;

	if (node != NLI_NONE || !system_guid_of(device) || nli_osdev_is_smi(device))
		return nli_adapter_ports(fabric, node);
	for (; found.count < NLI_OSDEV_PORTS_MAX && nli_osdev_port(device, found.count + 1, &own);
	     found.count++)
		found.ports[found.count] = find_shared_port(fabric, device, found.count + 1, &own);
	return found;
}

struct nli_card_ref nli_device_card(hwloc_obj_t device)
{
	bool is_virtual = nli_device_is_virtual(device);
	struct nli_card_ref card = { .system_guid = is_virtual ? system_guid_of(device) : 0 };

	if (!system_guid_of(device))
		return card;
	for (hwloc_obj_t other = NULL; !card.sibling_guid && (other = next_sibling(device, other));)
		if (is_virtual || are_twins(device, other))
			card.sibling_guid = nli_osdev_node_guid(other);
	return card;
}

bool nli_card_is_on(const struct netloc_fabric *fabric, const struct nli_card_ref *card)
{
	return nli_find_adapter(fabric, card->sibling_guid, 0) != NLI_NONE ||
	       (card->system_guid && begin_choice(fabric, card->system_guid, 0).first != NLI_NONE);
}
