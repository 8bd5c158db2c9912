/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/ib/local.h"

#include <endian.h>
#include <errno.h>
#include <infiniband/umad.h>
#include <stdio.h>
#include <string.h>

#include "netloc/core/link.h"

/* PortInfo:CapabilityMask.IsSMDisabled, which marks virtual functions and XDR's data ports. */
#define CAPABILITY_NO_SMI 0x400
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
	       !nli_starts_with(port->ca_name, "hfi1");
}

static enum nli_fitness judge(const umad_port_t *port, int32_t *open_errno)
{
	int fd;

	if (!is_infiniband(port))
		return NLI_FIT_NOT_INFINIBAND;
	if (port->state < NLI_STATE_INIT)
		return NLI_FIT_DOWN;
	if (be32toh(port->capmask) & CAPABILITY_NO_SMI)
		return NLI_FIT_NO_SMI;
	fd = nli_local_port_open(port->ca_name, (unsigned)port->portnum);
	if (fd < 0) {
		*open_errno = -fd;
		return NLI_FIT_CANNOT_OPEN;
	}
	umad_close_port(fd);
	return port->state == NLI_STATE_INIT ? NLI_FIT_NO_MANAGER : NLI_FIT_READY;
}

static void visit_device(const char *name, void (*visit)(const struct nli_local_port *port))
{
	umad_ca_t device;

	if (umad_get_ca(name, &device) < 0)
		return;
	for (int number = 0; number < UMAD_CA_MAX_PORTS; number++) {
		const umad_port_t *port = number <= device.numports ? device.ports[number] : NULL;
		struct nli_local_port local = { .number = (uint32_t)number };

		if (!port)
			continue;
		snprintf(local.device, sizeof(local.device), "%.*s", UMAD_CA_NAME_LEN, name);
		local.guid = be64toh(port->port_guid);
		local.subnet = be64toh(port->gid_prefix);
		local.fitness = judge(port, &local.open_errno);
		visit(&local);
	}
	umad_release_ca(&device);
}

void nli_local_ports_each(void (*visit)(const struct nli_local_port *port))
{
	char names[DEVICES_MAX][UMAD_CA_NAME_LEN];
	int count = umad_get_cas_names(names, DEVICES_MAX);

	for (int i = 0; i < count; i++)
		visit_device(names[i], visit);
}
