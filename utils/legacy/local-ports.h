/* SPDX-License-Identifier: BSD-3-Clause */
/* The local ports that netloc_ib_gather_raw starts from, each with the prefix that names its files.
 */
#pragma once

#include "utils/netloc/cli.h"

/*
 * Those of --force-subnet, or else all that are active. STATUS_FINDINGS means that some had to be
 * left out. Free ports->all.items in any case.
 */
enum status local_ports_choose(const struct cli *cli, bool for_stock,
			       struct nli_local_ports *ports);
