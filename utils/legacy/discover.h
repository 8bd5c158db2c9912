/* SPDX-License-Identifier: BSD-3-Clause */
/* Discovering a subnet for ib-raw/: by our scanner, or by the stock ibnetdiscover and ibroute. */
#pragma once

#include "utils/legacy/ib-raw.h"

/* It serves one subnet after another. */
struct discovery {
	const struct cli *cli;
	bool uses_stock;
	unsigned sleep_s; /* between two scans or programs */
	bool has_run;
	const struct nli_local_port *port;
	struct raw_files files;
	struct netloc_fabric *fabric; /* the caller's to close; there is one unless it failed */
};

/* Fill the files. STATUS_FINDINGS means that they may lack something. Failures are printed. */
enum status discover(struct discovery *discovery);
/* Print the stock programs' command lines, for a dry run. */
void discover_print_commands(const struct discovery *discovery);
