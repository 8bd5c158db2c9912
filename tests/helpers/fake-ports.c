/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A stand-in for libibumad's list of local ports, since ibsim offers one. Preload it, with
 * FAKE_PORTS="DEVICE,LINK_LAYER,STATE,CAPABILITIES,ERRNO,PORT_GUID,SIMULATED_NODE ...".
 * Opening a port fails with ERRNO unless that is 0, and otherwise joins the simulator at that node.
 * A device called smi* is that of a multi-plane adapter: it has two ports, and QP 0 alone.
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

static bool has_qp0_alone; /* the port that was last opened */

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
	static umad_port_t port, plane;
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
	plane = port;
	plane.portnum = 2;
	*ca = (umad_ca_t){ .numports = 1 + is_planes(ca_name),
			   .ports = { NULL, &port, is_planes(ca_name) ? &plane : NULL } };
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
	has_qp0_alone = is_planes(ca_name);
	setenv("SIM_HOST", fake.fields[NODE], true);
	return next("ibsim0", has_qp0_alone ? 1 : portnum);
}

int umad_register(int portid, int mgmt_class, int mgmt_version, uint8_t rmpp_version,
		  long method_mask[16 / sizeof(long)])
{
	int (*next)(int, int, int, uint8_t, long *) = dlsym(RTLD_NEXT, "umad_register");

	/* SMPs are class 1, or 0x81 by directed route. */
	if (has_qp0_alone && (mgmt_class & 0x7f) != 1) {
		errno = EPROTONOSUPPORT;
		return -EPERM;
	}
	return next(portid, mgmt_class, mgmt_version, rmpp_version, method_mask);
}
