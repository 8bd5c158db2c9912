/* SPDX-License-Identifier: BSD-3-Clause */
/* PortInfo, decoded. */
#pragma once

#include "netloc/builder/builder.h"

/*
 * `capable` is the PortInfo that holds the capability masks: on a switch that of port 0, and
 * otherwise `info` itself. It may be NULL if it was lost, and the speed is then unknown.
 */
struct nli_port_fact nli_portinfo_decode(const uint8_t *info, const uint8_t *capable,
					 bool is_fdr10);
