/* SPDX-License-Identifier: BSD-3-Clause */
/* The links and counters of a fabric's ports for `metrics`: as they are stored, or polled now. */
#pragma once

#include "netloc/cabling/expected.h"
#include "utils/netloc/cli.h"

/* All zero is empty. With planes, the ports are those of each chip. */
struct port_readings {
	const struct netloc_fabric *fabric;
	struct netloc_fabric chips;
	uint32_t count;
	uint32_t *ports; /* of `chips` */
	const struct nli_expected_cable **missing; /* per port of `chips`: that it lacks; or NULL */
	struct nli_poll_result *results;
	bool is_polled; /* the scanner has run to its end */
};

/* List the ports that have a cable, or should have, with what is stored of them; or -ENOMEM. */
int port_readings_init(struct port_readings *readings, const struct netloc_snapshot *snapshot,
		       const struct netloc_fabric *fabric, const struct nli_cabling *cabling);
void port_readings_release(struct port_readings *readings);

/* Replace what is stored by what the fabrics say now. A fabric that fails is logged. */
void port_readings_poll(struct port_readings *all, size_t count, const struct cli *cli);
