/* SPDX-License-Identifier: BSD-3-Clause */
/* Old netloc's nodes files, beyond their fabrics. */
#pragma once

#include "netloc/util/paths.h"

/* The directory of hosts' hwloc XML that a -nodes.txt or -nodes.xml names; or empty. */
struct nli_path nli_nodes_file_hwloc_dir(const char *path);
