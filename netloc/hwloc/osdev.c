/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/hwloc/osdev.h"

#include <string.h>

#include "netloc/model/lookup.h"

#define PCI_CLASS_ETHERNET 0x0200
#define STORED_INFO "NetlocStoredHost"

uint64_t nli_osdev_node_guid(hwloc_obj_t object)
{
	const char *text = hwloc_obj_get_info_by_name(object, "NodeGUID");
	uint64_t guid = 0;

	if (object->type == HWLOC_OBJ_OS_DEVICE && text)
		nli_guid_parse(text, &guid);
	return guid;
}

/* Without scanf() and printf(): the plugin reads these for every virtual function. */
bool nli_gid_parse(const char *text, uint64_t *subnet, uint64_t *guid)
{
	char half[sizeof("fe80:0000:0000:0000")] = "";

	if (strlen(text) < sizeof(half) || text[sizeof(half) - 1] != ':')
		return false;
	memcpy(half, text, sizeof(half) - 1);
	return nli_guid_parse(half, subnet) && nli_guid_parse(text + sizeof(half), guid);
}

static const char *port_info(hwloc_obj_t object, unsigned number, const char *suffix)
{
	const char *value;
	char name[32];

	stpcpy(stpcpy(stpcpy(name, "Port"), nli_decimal(number).text), suffix);
	value = hwloc_obj_get_info_by_name(object, name);
	return value ? value : "";
}

bool nli_osdev_port(hwloc_obj_t object, unsigned number, struct nli_osdev_port *port)
{
	uint64_t lid = 0, state = 0;
	bool has_state = nli_number_parse(port_info(object, number, "State"), UINT8_MAX, &state);
	bool tells_lid = nli_number_parse(port_info(object, number, "LID"), UINT16_MAX - 1, &lid);

	*port = (struct nli_osdev_port){ .lid = (uint16_t)lid,
					 .state = (uint8_t)state,
					 .lacks_lid = tells_lid && !lid };
	return nli_gid_parse(port_info(object, number, "GID0"), &port->subnet, &port->guid) ||
	       has_state;
}

hwloc_obj_t nli_osdev_first(hwloc_obj_t device)
{
	while (device->prev_cousin)
		device = device->prev_cousin;
	return device;
}

bool nli_osdev_is_smi(hwloc_obj_t device)
{
	struct nli_osdev_port first, second;
	uint64_t guid;

	if (!nli_osdev_port(device, 2, &second))
		return false;
	if (nli_osdev_port(device, 1, &first) && first.guid && first.guid == second.guid)
		return true;
	guid = nli_osdev_node_guid(device);
	for (hwloc_obj_t other = nli_osdev_first(device); guid && other; other = other->next_cousin)
		if (nli_osdev_node_guid(other) == guid && !nli_osdev_port(other, 2, &second))
			return true;
	return false;
}

bool nli_osdev_may_stand_in(hwloc_obj_t device)
{
	bool is_ethernet = device->parent->type == HWLOC_OBJ_PCI_DEVICE &&
			   device->parent->attr->pcidev.class_id == PCI_CLASS_ETHERNET;

	return device->name && !is_ethernet && !nli_osdev_is_smi(device);
}

uint32_t nli_osdev_adapter(const struct netloc_fabric *fabric, hwloc_obj_t device)
{
	uint32_t node = nli_find_adapter(fabric, nli_osdev_node_guid(device), 0);
	struct nli_osdev_port port;

	for (unsigned number = 1; node == NLI_NONE && nli_osdev_port(device, number, &port);
	     number++)
		node = nli_find_adapter(fabric, 0, port.guid);
	return node != NLI_NONE && nli_osdev_is_smi(device) ? NLI_NONE : node;
}

hwloc_obj_t nli_osdev_of_adapter(hwloc_topology_t topology, const struct netloc_fabric *fabric,
				 uint32_t node)
{
	for (hwloc_obj_t device = NULL;
	     node != NLI_NONE && (device = hwloc_get_next_osdev(topology, device));)
		if (nli_osdev_adapter(fabric, device) == node)
			return device;
	return NULL;
}

void nli_stored_mark(hwloc_topology_t topology, const char *host)
{
	hwloc_obj_add_info(hwloc_get_root_obj(topology), STORED_INFO, host);
}

const char *nli_stored_host(hwloc_topology_t topology)
{
	return hwloc_obj_get_info_by_name(hwloc_get_root_obj(topology), STORED_INFO);
}
