/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/ib/local-ports.h"

#include <endian.h>
#include <errno.h>
#include <infiniband/umad.h>
#include <stdio.h>
#include <string.h>

#include "netloc/model/link.h"

/* PortInfo:CapabilityMask.IsSMDisabled, which marks virtual functions and XDR's data ports. */
#define CAPABILITY_NO_SMI 0x400
/* A full member of the default partition, which can reach every port. */
#define PKEY_DEFAULT_FULL 0xffff
#define DEVICES_MAX 256

int nli_local_port_open(const char *device, unsigned number)
{
	int fd = umad_open_port(device, (int)number);

	/* Whatever stopped it from opening the device comes back as EIO. */
	return fd == -EIO && errno ? -errno : fd;
}

/* ibsim says "IB". Omni-Path says "InfiniBand", but speaks another protocol. */
static bool is_infiniband(const umad_port_t *port)
{
	return (!strcmp(port->link_layer, "InfiniBand") || !strcmp(port->link_layer, "IB")) &&
	       !nli_is_omni_path(port->ca_name);
}

static bool lacks_smi(const umad_port_t *port)
{
	return be32toh(port->capmask) & CAPABILITY_NO_SMI;
}

static enum nli_port_status port_status(const umad_port_t *port, int32_t *open_errno)
{
	int fd;

	if (!is_infiniband(port))
		return NLI_LOCAL_NOT_INFINIBAND;
	if (port->state < NLI_STATE_INIT)
		return NLI_LOCAL_DOWN;
	if (lacks_smi(port))
		return NLI_LOCAL_NO_SMI;
	fd = nli_local_port_open(port->ca_name, (unsigned)port->portnum);
	if (fd < 0) {
		*open_errno = -fd;
		return NLI_LOCAL_CANNOT_OPEN;
	}
	umad_close_port(fd);
	return port->state == NLI_STATE_INIT ? NLI_LOCAL_NO_SM : NLI_LOCAL_READY;
}

typedef void visit_fn(const umad_port_t *port, void *arg);

/* Visit the ports of one device; or with NULL, of all. */
static void visit_ports(const char *name, visit_fn *visit, void *arg)
{
	char names[DEVICES_MAX][UMAD_CA_NAME_LEN];
	int count = name ? 1 : umad_get_cas_names(names, DEVICES_MAX);

	for (int i = 0; i < count; i++) {
		/* libibumad does not end a name of 19 characters, which udev makes from a GUID. */
		umad_ca_t device = { 0 };

		if (umad_get_ca(name ? name : names[i], &device) < 0)
			continue;
		for (int port = 0; port <= device.numports && port < UMAD_CA_MAX_PORTS; port++)
			if (device.ports[port])
				visit(device.ports[port], arg);
		umad_release_ca(&device);
	}
}

static void describe(const umad_port_t *port, void *arg)
{
	void (**visit)(const struct nli_local_port *) = arg;
	struct nli_local_port local = { .guid = be64toh(port->port_guid),
					.subnet = be64toh(port->gid_prefix),
					.number = (uint32_t)port->portnum };

	snprintf(local.device, sizeof(local.device), "%s", port->ca_name);
	local.status = port_status(port, &local.open_errno);
	(*visit)(&local);
}

void nli_local_ports_each(void (*visit)(const struct nli_local_port *port))
{
	visit_ports(NULL, describe, (void *)&visit);
}

static void take(struct nli_data_port *found, const umad_port_t *port)
{
	*found = (struct nli_data_port){ .number = (unsigned)port->portnum,
					 .guid = port->port_guid };
	snprintf(found->device, sizeof(found->device), "%s", port->ca_name);
	/* A subnet manager can put a tenant's partition first, and the switches are not in that. */
	for (unsigned i = port->pkeys_size; i--;)
		if (port->pkeys[i] == PKEY_DEFAULT_FULL)
			found->pkey_index = i;
}

static void take_by_number(const umad_port_t *port, void *arg)
{
	struct nli_data_port *found = arg;

	if ((unsigned)port->portnum == found->number)
		take(found, port);
}

/* libibumad pairs them in the same way from v56 on. */
static void take_by_guid(const umad_port_t *port, void *arg)
{
	struct nli_data_port *found = arg;

	if (found->guid && port->port_guid == found->guid && lacks_smi(port))
		take(found, port);
}

struct nli_data_port nli_local_data_port(const char *device, unsigned number)
{
	struct nli_data_port found = { .number = number };

	snprintf(found.device, sizeof(found.device), "%s", device);
	visit_ports(device, take_by_number, &found);
	visit_ports(NULL, take_by_guid, &found);
	return found;
}

struct planes {
	struct nli_data_port first;
	struct nli_port_set others;
};

static void take_plane(const umad_port_t *port, void *arg)
{
	struct planes *planes = arg;

	if (port->port_guid && port->port_guid == planes->first.guid &&
	    (unsigned)port->portnum != planes->first.number)
		nli_port_set_add(&planes->others, (uint8_t)port->portnum);
}

struct nli_port_set nli_local_planes(const char *device, unsigned number)
{
	struct planes planes = { .first.number = number };

	visit_ports(device, take_by_number, &planes.first);
	visit_ports(device, take_plane, &planes);
	return planes.others;
}
