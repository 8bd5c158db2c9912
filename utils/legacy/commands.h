/* SPDX-License-Identifier: BSD-3-Clause */
/* Old netloc's commands, which are other names of this program. */
#pragma once

#include "utils/netloc/cli.h"

extern const struct command legacy_gather_raw, legacy_extract_dats, legacy_draw_to_json,
	legacy_get_arch, legacy_export_arch, legacy_rank_file, legacy_rank_order;
