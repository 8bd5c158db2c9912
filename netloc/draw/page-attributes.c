/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/draw/page-attributes.h"

#include "netloc/model/planes.h"

/* The page has these in places of their own, since it computes with them. */
static bool is_shown_otherwise(const struct nli_attribute_def *def)
{
	return def == NLI_ATTRIBUTE(PORT_GUID) || def == NLI_ATTRIBUTE(LID) ||
	       def == NLI_ATTRIBUTE(LMC) || def == NLI_ATTRIBUTE(SYSTEM_GUID) ||
	       def == NLI_ATTRIBUTE(TIME) || def == NLI_ATTRIBUTE(STATE) ||
	       def == NLI_ATTRIBUTE(WIDTH) || def == NLI_ATTRIBUTE(SPEED);
}

static json_t *describe(const struct netloc_fabric *fabric, enum nli_owner owner, uint32_t index)
{
	const struct nli_port *port = nli_port(fabric, owner == NLI_OF_PORT ? index : NLI_NONE);
	json_t *set = json_object();

	if (port->planes)
		nli_json_set(&set, "planes",
			     json_sprintf("%u of %u", port->planes - nli_planes_missing(port),
					  port->planes));
	NLI_EACH_ATTRIBUTE(owner, def) {
		const char *text = NLI_REPORT_TEXT(fabric, def, index);

		if (*text && !is_shown_otherwise(def))
			nli_json_set(&set, def->name, json_string(text));
	}
	return set;
}

/* Numbers are much cheaper to compare than the texts made of them. */
static void write_key(const struct netloc_fabric *fabric, enum nli_owner owner, uint32_t index,
		      char *key)
{
	const struct nli_port *port = nli_port(fabric, owner == NLI_OF_PORT ? index : NLI_NONE);

	*key++ = (char)('a' + owner);
	*key++ = (char)('a' + port->planes % 16);
	*key++ = (char)('a' + nli_planes_missing(port) % 16);
	NLI_EACH_ATTRIBUTE(owner, def) {
		uint64_t value;

		if (!is_shown_otherwise(def) && nli_attribute_get(fabric, def, index, &value))
			do
				*key++ = (char)('a' + value % 16);
			while (value /= 16);
		*key++ = ' ';
	}
	*key = '\0';
}

int nli_attribute_sets_add(struct nli_attribute_sets *sets, const struct netloc_fabric *fabric,
			   enum nli_owner owner, uint32_t index)
{
	char key[(2 * sizeof(uint64_t) + 1) * (NLI_ATTRIBUTES + 1)];

	write_key(fabric, owner, index, key);
	if (!json_object_get(sets->positions, key)) {
		nli_json_set(&sets->positions, key,
			     json_integer((json_int_t)json_array_size(sets->list)));
		nli_json_push(&sets->list, sets->positions ? describe(fabric, owner, index) : NULL);
	}
	return (int)json_integer_value(json_object_get(sets->positions, key));
}
