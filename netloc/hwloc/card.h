/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The PCI functions of one card. A scan sees one for each cable. The others, which are virtual
 * functions and those of Socket Direct, have GUIDs of their own and the card's system image GUID.
 */
#pragma once

#include "netloc/hwloc/osdev.h"

/* The fabric's ports for those of a device. */
struct nli_device_ports {
	uint32_t ports[NLI_OSDEV_PORTS_MAX]; /* by number less 1; NLI_NONE where it is unknown */
	unsigned count;
	bool are_shared; /* the fabric knows them as another function's */
};

struct nli_device_ports nli_device_ports(const struct netloc_fabric *fabric, hwloc_obj_t device);
/* Those of an adapter. */
struct nli_device_ports nli_adapter_ports(const struct netloc_fabric *fabric, uint32_t node);

bool nli_device_is_virtual(hwloc_obj_t device);

/* For a function of which only its GUIDs and one port are known. */
bool nli_guids_are_virtual(uint64_t node_guid, uint64_t system_guid);
uint32_t nli_virtual_port(const struct netloc_fabric *fabric, uint64_t system_guid,
			  const struct nli_osdev_port *port);

/* What is needed to find a device's card once its topology is gone. In each, 0 is none. */
struct nli_card_ref {
	uint64_t system_guid; /* of a virtual function */
	uint64_t sibling_guid; /* of a physical function whose cable it may share */
};

struct nli_card_ref nli_device_card(hwloc_obj_t device);
bool nli_card_is_on(const struct netloc_fabric *fabric, const struct nli_card_ref *card);
