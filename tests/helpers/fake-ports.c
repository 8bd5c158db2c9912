/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A stand-in for libibumad's list of local ports, since ibsim offers one. Preload it, with
 * FAKE_PORTS="DEVICE,LINK_LAYER,STATE,CAPABILITIES,ERRNO,PORT_GUID,SIMULATED_NODE ...".
 * Opening a port fails with ERRNO unless that is 0, and otherwise joins the simulator at that node.
 * A device called smi* is that of a multi-plane adapter: it has QP 0 alone, and four ports,
 * each of which sends from the simulated node's port of that number.
 * Every P_Key table has a tenant's key, then the default one.
 * It never opens a real device.
 */
#include <dlfcn.h>
#include <endian.h>
#include <errno.h>
#include <infiniband/umad.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum field { DEVICE, LINK_LAYER, STATE, CAPABILITIES, ERRNO, PORT_GUID, NODE, FIELDS };

struct fake {
	char text[1024];
	const char *fields[FIELDS];
};

#define PLANES 4
#define NODE_INFO 0x11

/* Offsets in a DR SMP. */
enum { HOP_COUNT = 7, ATTRIBUTE = 17, PORTS = 64 + 3, LOCAL_PORT = 64 + 36, FIRST_HOP = 129 };

static int plane; /* the port that was last opened, if it is one */

static bool is_planes(const char *device)
{
	return !strncmp(device, "smi", 3);
}

static bool nth_fake(int nth, struct fake *fake)
{
	char *rest = fake->text, *entry;

	snprintf(fake->text, sizeof(fake->text), "%s",
		 getenv("FAKE_PORTS") ? getenv("FAKE_PORTS") : "");
	do
		entry = strtok_r(rest, " ", &rest);
	while (entry && nth--);
	for (int i = 0; i < FIELDS; i++)
		if (!(fake->fields[i] = strsep(&entry, ",")))
			return false;
	return true;
}

static bool find_fake(const char *device, struct fake *fake)
{
	for (int i = 0; nth_fake(i, fake); i++)
		if (!strcmp(fake->fields[DEVICE], device))
			return true;
	return false;
}

static unsigned long long number(const struct fake *fake, enum field field)
{
	return strtoull(fake->fields[field], NULL, 0);
}

int umad_get_cas_names(char cas[][UMAD_CA_NAME_LEN], int max)
{
	struct fake fake;
	int count = 0;

	for (; count < max && nth_fake(count, &fake); count++)
		snprintf(cas[count], UMAD_CA_NAME_LEN, "%s", fake.fields[DEVICE]);
	return count;
}

int umad_get_ca(const char *ca_name, umad_ca_t *ca)
{
	static uint16_t pkeys[] = { 0x8001, 0xffff };
	static umad_port_t port, planes[PLANES];
	struct fake fake;

	/* Like libibumad, trust the caller to have cleared the last byte. */
	strncpy(ca->ca_name, ca_name, sizeof(ca->ca_name) - 1);
	if (!memchr(ca->ca_name, 0, sizeof(ca->ca_name)) || !find_fake(ca_name, &fake))
		return -ENODEV;
	port = (umad_port_t){ .portnum = 1,
			      .pkeys_size = 2,
			      .pkeys = pkeys,
			      .state = (unsigned)number(&fake, STATE),
			      .capmask = htobe32((uint32_t)number(&fake, CAPABILITIES)),
			      .port_guid = htobe64(number(&fake, PORT_GUID)) };
	snprintf(port.ca_name, sizeof(port.ca_name), "%s", ca_name);
	snprintf(port.link_layer, sizeof(port.link_layer), "%s", fake.fields[LINK_LAYER]);
	*ca = (umad_ca_t){ .numports = is_planes(ca_name) ? PLANES : 1 };
	for (int i = 0; i < ca->numports; i++) {
		planes[i] = port;
		planes[i].portnum = i + 1;
		ca->ports[i + 1] = &planes[i];
	}
	return 0;
}

int umad_release_ca(umad_ca_t *ca)
{
	memset(ca, 0xa5, sizeof(*ca));
	return 0;
}

int umad_open_port(const char *ca_name, int portnum)
{
	int (*next)(const char *, int) = dlsym(RTLD_NEXT, "umad_open_port");
	struct fake fake;

	if (!find_fake(ca_name, &fake))
		return -ENODEV;
	errno = (int)number(&fake, ERRNO);
	if (errno)
		return -EIO;
	plane = is_planes(ca_name) ? portnum : 0;
	setenv("SIM_HOST", fake.fields[NODE], true);
	return next("ibsim0", plane ? 1 : portnum);
}

int umad_register(int portid, int mgmt_class, int mgmt_version, uint8_t rmpp_version,
		  long method_mask[16 / sizeof(long)])
{
	int (*next)(int, int, int, uint8_t, long *) = dlsym(RTLD_NEXT, "umad_register");

	/* SMPs are class 1, or 0x81 by directed route. */
	if (plane && (mgmt_class & 0x7f) != 1) {
		errno = EPROTONOSUPPORT;
		return -EPERM;
	}
	return next(portid, mgmt_class, mgmt_version, rmpp_version, method_mask);
}

/* The simulator lets an SMP leave by any port of an adapter, which a real one does not. */
int umad_send(int portid, int agentid, void *umad, int length, int timeout_ms, int retries)
{
	int (*next)(int, int, void *, int, int, int) = dlsym(RTLD_NEXT, "umad_send");
	const uint8_t *mad = umad_get_mad(umad);

	if (plane && mad[HOP_COUNT] && mad[FIRST_HOP] != plane) {
		errno = EINVAL;
		return -EIO;
	}
	return next(portid, agentid, umad, length, timeout_ms, retries);
}

/* And it takes every client to be on port 1. */
int umad_recv(int portid, void *umad, int *length, int timeout_ms)
{
	int (*next)(int, void *, int *, int) = dlsym(RTLD_NEXT, "umad_recv");
	int rc = next(portid, umad, length, timeout_ms);
	uint8_t *mad = umad_get_mad(umad);

	if (rc >= 0 && plane && !mad[HOP_COUNT] && mad[ATTRIBUTE] == NODE_INFO &&
	    plane <= mad[PORTS])
		mad[LOCAL_PORT] = (uint8_t)plane;
	return rc;
}
