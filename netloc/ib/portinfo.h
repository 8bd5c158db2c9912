/* SPDX-License-Identifier: BSD-3-Clause */
/* PortInfo, decoded. */
#pragma once

#include "netloc/ib/scan-state.h"

/*
 * `capable` is the PortInfo that holds the capability masks: on a switch that of port 0, and
 * otherwise `info` itself. It may be NULL if it was lost, and the speed is then unknown.
 */
struct nli_port_fact nli_portinfo_decode(const uint8_t *info, const uint8_t *capable,
					 bool is_fdr10);
/* The same for a port of the scan; nothing is known of one whose PortInfo is missing. */
struct nli_port_fact nli_port_decode(const struct nli_seen_port *port);

/* Set the attributes for which such a fact has no field, once it has its node and number. */
void nli_portinfo_set_attributes(struct nli_builder *builder, struct nli_port_fact *fact,
				 const uint8_t *info);

static inline bool nli_ext_info_is_fdr10(const uint8_t *ext_info)
{
	return nli_field(ext_info, IB_MLNX_EXT_PORT_LINK_SPEED_ACTIVE_F) & 1;
}
