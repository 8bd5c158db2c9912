/* SPDX-License-Identifier: BSD-3-Clause */
/* The ports that a snapshot expects of this machine, each with its port in sysfs. */
#pragma once

#include "netloc/health/sysfs.h"
#include "netloc/model/snapshot.h"

struct nli_own_port {
	uint64_t node_guid, guid; /* 0 if unknown */
	unsigned number;
	struct nli_label name; /* its device's, or else its GUID */
	struct nli_label peer; /* may be empty */
	uint8_t lanes, speed; /* the best that scans have seen; 0 if unknown */
	uint16_t lid;
	bool was_slow; /* even at that, by the check of the last scan */
	bool is_guess; /* no scan has seen it, but hosts like this one have it */
	const struct nli_sysfs_port *found; /* NULL if the machine lacks it */
	bool is_replaced; /* by an HCA with another GUID */
};

/* All zero is empty. Free its items. */
struct nli_own_ports {
	const char *host; /* NULL if the snapshot does not know the machine */
	bool lacks_baseline; /* it cannot be read, so more ports may be expected */
	NLI_ARRAY(struct nli_own_port) all;
};

/*
 * The machine is the host that most of its GUIDs and its `name` speak for. The snapshot needs its
 * guest data, and may be unverified. Returns 0 or -ENOMEM.
 */
int nli_own_ports_find(struct nli_own_ports *ports, const struct netloc_snapshot *snapshot,
		       const struct nli_sysfs *sysfs, const char *name);
