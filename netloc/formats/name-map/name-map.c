/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/name-map/name-map.h"

#include <stdio.h>
#include <string.h>

#include "netloc/formats/common/cursor.h"
#include "netloc/util/input.h"

/* The GUID is a C number, or 16 hex digits. Quotes are optional. */
static bool parse_line(char *cursor, struct nli_mapped_name *name)
{
	size_t length = strcspn(cursor, " \t\"");
	struct nli_word guid;
	char *text;

	snprintf(guid.text, sizeof(guid.text), "%.*s", (int)length, cursor);
	cursor += length;
	if (!*cursor || !(nli_guid_parse(guid.text, &name->guid) ||
			  nli_uint_parse(guid.text, UINT64_MAX, &name->guid)))
		return false;
	if (!nli_take_text(&cursor, '"', "\"", &text)) {
		if (nli_take(&cursor, "\""))
			return false;
		cursor[strcspn(cursor, "#")] = '\0';
		text = nli_trim(cursor);
	}
	snprintf(name->text, sizeof(name->text), "%s", text);
	return true;
}

static int add_line(const struct nli_input *input, char *line, struct nli_name_map *map,
		    struct netloc_error *err)
{
	struct nli_mapped_name *name;

	if (input->line > 4 * NLI_NODES_MAX)
		return nli_fail(err, -EFBIG, "%s has more than %d lines", input->name,
				4 * NLI_NODES_MAX);
	if (!*line || *line == '#')
		return 0;
	name = NLI_APPEND(&map->names);
	if (!name)
		return nli_fail_memory(err);
	if (parse_line(line, name))
		return 0;
	map->names.count--;
	return nli_fail(err, -EBADMSG,
			"%s:%u: a node-name-map has lines like 0x0002c90300000100 \"leaf1\"",
			input->name, input->line);
}

int nli_name_map_read(const char *path, struct nli_name_map *map, struct netloc_error *err)
{
	struct nli_input input;
	int rc = nli_input_open(&input, path, err);
	char *line;

	while (!rc && (rc = nli_input_line(&input, &line, err)) > 0)
		rc = add_line(&input, nli_trim(line), map, err);
	nli_input_close(&input);
	return rc;
}

void nli_name_map_apply(const struct nli_name_map *map, struct nli_builder *builder)
{
	NLI_EACH(name, &map->names) {
		const struct nli_name_fact fact = {
			.guid = name->guid,
			.name = name->text,
			.naming = NLI_NAMING_MAP,
			.free_text = true,
		};

		nli_builder_add_name(builder, &fact);
	}
}
