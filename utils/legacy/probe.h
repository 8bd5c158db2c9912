/* SPDX-License-Identifier: BSD-3-Clause */
/* The two ways to fill a subnet's files: by our scanner, or by the stock programs. */
#pragma once

#include "utils/legacy/staging.h"

struct prober {
	struct cli *cli;
	unsigned sleep_s;
	bool has_probed;
};

/*
 * Each gives the fabric that it saw, unless it returns STATUS_FAILED. STATUS_FINDINGS means that
 * the files are there but may lack something. What went wrong is printed.
 */
typedef enum status probe_fn(struct prober *prober, const struct nli_local_port *port,
			     const struct staging *staging, struct netloc_fabric **fabricp);
probe_fn probe_by_scanner, probe_by_stock;

/* Print the commands that probe_by_stock() would run. */
void probe_rehearse_stock(const struct cli *cli, const struct nli_local_port *port);
/* Before each probe. */
void probe_pause(struct prober *prober);
