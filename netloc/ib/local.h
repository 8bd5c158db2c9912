/* SPDX-License-Identifier: BSD-3-Clause */
/* This machine's ports. */
#pragma once

#include "netloc/ib/request.h"

/* Visit each port of each RDMA device, whatever its kind and state. */
void nli_local_ports_each(void (*visit)(const struct nli_local_port *port));

/* A descriptor for MADs, or the negative errno that tells why there is none. */
int nli_local_port_open(const char *device, unsigned number);
