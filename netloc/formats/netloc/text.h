/* SPDX-License-Identifier: BSD-3-Clause */
/* Released netloc's IB-<subnet>-nodes.txt, as a source. */
#pragma once

#include "netloc/formats/read.h"
#include "netloc/util/paths.h"

/* Does a file begin with a version and a subnet, each on its line? */
bool nli_is_nodes_text(const char *head);
int nli_nodes_text_read(struct nli_input *input, struct nli_builders *builders,
			struct netloc_error *err);

/* The directory of hosts' hwloc XML that a -nodes.txt or -nodes.xml names; or empty. */
struct nli_path nli_nodes_file_hwloc_dir(const char *path);
