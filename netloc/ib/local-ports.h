/* SPDX-License-Identifier: BSD-3-Clause */
/* This machine's ports. */
#pragma once

#include "netloc/model/image.h"
#include "netloc/model/scan-request.h"

/* Visit each port of each RDMA device, whatever its kind and state. */
void nli_local_ports_each(void (*visit)(const struct nli_local_port *port));

/* A descriptor for MADs, or the negative errno that says why there is none. */
int nli_local_port_open(const char *device, unsigned number);

/* The device's other ports that have this one's GUID: the other planes of an SMI device. */
struct nli_port_set nli_local_planes(const char *device, unsigned number);

struct nli_data_port {
	char device[NLI_DEVICE_NAME_SIZE];
	unsigned number, pkey_index;
	uint64_t guid; /* in network order */
};

/*
 * The port that sends this one's MADs other than SMPs: usually itself. But the planes of a
 * multi-plane adapter are the ports of a device that has QP 0 alone, and QP 1 is on another.
 */
struct nli_data_port nli_local_data_port(const char *device, unsigned number);
