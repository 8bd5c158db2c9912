/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A stand-in for libibumad's list of local ports, since ibsim offers one. Preload it, with
 * FAKE_PORTS="DEVICE,LINK_LAYER,STATE,CAPABILITIES,ERRNO,PORT_GUID,SIMULATED_NODE ...".
 * Opening a port fails with ERRNO unless that is 0, and otherwise joins the simulator at that node.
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
	static umad_port_t port;
	struct fake fake;

	if (!find_fake(ca_name, &fake))
		return -ENODEV;
	port = (umad_port_t){ .portnum = 1,
			      .state = (unsigned)number(&fake, STATE),
			      .capmask = htobe32((uint32_t)number(&fake, CAPABILITIES)),
			      .port_guid = htobe64(number(&fake, PORT_GUID)) };
	snprintf(port.ca_name, sizeof(port.ca_name), "%s", ca_name);
	snprintf(port.link_layer, sizeof(port.link_layer), "%s", fake.fields[LINK_LAYER]);
	*ca = (umad_ca_t){ .numports = 1, .ports = { NULL, &port } };
	return 0;
}

int umad_release_ca(umad_ca_t *ca)
{
	(void)ca;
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
	setenv("SIM_HOST", fake.fields[NODE], true);
	return next("ibsim0", portnum);
}
