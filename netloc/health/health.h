/* SPDX-License-Identifier: BSD-3-Clause */
/* What is wrong with this machine's ports, and what could not be compared. */
#pragma once

#include "netloc/health/own-ports.h"

enum nli_health_kind {
	NLI_HEALTH_MISSING,
	NLI_HEALTH_STATE,
	NLI_HEALTH_RATE,
	NLI_HEALTH_LID,
	NLI_HEALTH_SM,
	NLI_HEALTH_PCIE,
	NLI_HEALTH_COUNTERS,
	NLI_HEALTH_KINDS,
};

extern const char *const nli_health_kind_names[];

struct nli_health_remark {
	enum nli_health_kind kind;
	bool is_fault; /* otherwise it tells what is unknown, or has changed harmlessly */
	const struct nli_sysfs_port *port; /* NULL for one that is missing */
	struct nli_label message; /* one line, which begins with the port */
};

/* The caller fills the first three, and frees the items of the arrays. */
struct nli_health {
	const struct nli_sysfs *sysfs;
	const struct nli_own_ports *expected;
	unsigned ignored; /* a bit for each kind */
	NLI_ARRAY(const struct nli_sysfs_port *) used; /* the ports that were looked at */
	NLI_ARRAY(struct nli_health_remark) remarks;
	int rc;
};

/* Of a machine that nothing is expected of, it takes the ports that have a link. 0 or -ENOMEM. */
int nli_health_check(struct nli_health *health);
