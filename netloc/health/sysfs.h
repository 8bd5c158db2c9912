/* SPDX-License-Identifier: BSD-3-Clause */
/* This machine's RDMA ports, as Linux shows them. */
#pragma once

#include "netloc/model/counters.h"
#include "netloc/model/link.h"
#include "netloc/util/error.h"

/* In each, 0 is unknown. */
struct nli_pcie_link {
	unsigned lanes;
	double gts; /* per lane */
};

/* What a file does not tell is 0, or NLI_NONE for a LID. */
struct nli_sysfs_port {
	char device[NLI_NAME_MAX + 1];
	char board[64];
	unsigned number;
	unsigned port_count; /* of its device */
	uint64_t node_guid, guid;
	bool is_other_layer; /* it is known not to be InfiniBand */
	uint8_t state, physical, lanes, speed;
	bool names_speed; /* without the name, FDR10 looks like QDR */
	uint32_t lid, sm_lid;
	struct nli_pcie_link pcie, card, slot; /* as it runs, and the best of each side */
};

/* All zero is empty. Free its items. */
struct nli_sysfs {
	const char *root;
	NLI_ARRAY(struct nli_sysfs_port) ports; /* in natural order */
};

/* `root` stands for /sys. One without class/infiniband has no ports. */
int nli_sysfs_read(struct nli_sysfs *sysfs, const char *root, struct netloc_error *err);
/* Only the error counters. Each read asks the HCA's firmware, so they are not read with the rest.
 */
struct nli_counters nli_sysfs_errors(const struct nli_sysfs *sysfs,
				     const struct nli_sysfs_port *port);
/* Its file; NULL for one that is not read. */
const char *nli_sysfs_counter_name(enum nli_counter counter);
/* Is it of a multi-plane adapter's SMI device, which has the GUID of one with fewer ports? */
bool nli_sysfs_is_smi(const struct nli_sysfs *sysfs, const struct nli_sysfs_port *port);
