/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/legacy/commands.h"

#include <string.h>

const struct command *front_find(const char *name)
{
	static const struct command *const fronts[] = {
		&front_gather_raw,  &front_extract_dats, &front_draw_to_json, &front_get_arch,
		&front_export_arch, &front_rank_file,	 &front_rank_order,
	};

	for (size_t i = 0; i < NLI_COUNT(fronts); i++)
		if (!strcmp(name, fronts[i]->name))
			return fronts[i];
	return NULL;
}
