/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/legacy/commands.h"

#include <string.h>

const struct command *legacy_command_find(const char *name)
{
	static const struct command *const commands[] = {
		&legacy_gather_raw,  &legacy_extract_dats, &legacy_draw_to_json, &legacy_get_arch,
		&legacy_export_arch, &legacy_rank_file,	   &legacy_rank_order,
	};

	for (size_t i = 0; i < NLI_COUNT(commands); i++)
		if (!strcmp(name, commands[i]->name))
			return commands[i];
	return NULL;
}
