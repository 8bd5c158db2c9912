/* SPDX-License-Identifier: BSD-3-Clause */
/* Old netloc's commands, which are other names of this program. */
#pragma once

#include "utils/netloc/cli.h"

extern const struct command front_gather_raw, front_extract_dats, front_draw_to_json,
	front_get_arch, front_export_arch, front_rank_file, front_rank_order;

/* NULL for any other name. */
const struct command *front_find(const char *name);
