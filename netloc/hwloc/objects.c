/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/hwloc/objects.h"

#include <hwloc/plugins.h>
#include <stdio.h>
#include <string.h>

#include "netloc/hwloc/compat.h"
#include "netloc/util/text.h"

/* Light enough for black text, and unlike lstopo's own greys and greens. */
static const char *const rail_styles[] = {
	"Background=#9ecae1", "Background=#fdae6b", "Background=#c5b0d5", "Background=#ffed6f",
	"Background=#fb9a99", "Background=#8dd3c7", "Background=#f4b6e0", "Background=#d9b38c",
	"Background=#80deea", "Background=#b0bec5", "Background=#e6ee9c", "Background=#b39ddb",
};

bool nli_keeps_misc(hwloc_topology_t topology)
{
	enum hwloc_type_filter_e filter = HWLOC_TYPE_FILTER_KEEP_NONE;

	hwloc_topology_get_type_filter(topology, HWLOC_OBJ_MISC, &filter);
	return filter != HWLOC_TYPE_FILTER_KEEP_NONE;
}

hwloc_obj_t nli_object_add(const struct nli_attach_context *attach, hwloc_obj_t parent,
			   const char *subtype, const char *name)
{
	hwloc_obj_t object = NULL;

	if (parent)
		object = hwloc_alloc_setup_object(attach->topology, HWLOC_OBJ_MISC,
						  HWLOC_UNKNOWN_INDEX);
	if (!object)
		return NULL;
	object->subtype = strdup(subtype);
	object->name = strdup(name);
	/* Not hwloc_topology_insert_misc_object(), which rebuilds every level each time. */
	hwloc_insert_object_by_parent(attach->topology, parent, object);
	return object;
}

hwloc_obj_t nli_object_find(hwloc_obj_t parent, const char *subtype, const char *name)
{
	for (hwloc_obj_t child = parent->misc_first_child; child; child = child->next_sibling)
		if (child->subtype && !strcmp(child->subtype, subtype) &&
		    (!name || (child->name && !strcmp(child->name, name))))
			return child;
	return NULL;
}

void nli_info_add(hwloc_obj_t object, const char *name, const char *value)
{
	char *copy;

	if (!object || !*value)
		return;
	/* The only Misc objects that get infos are those that we have just made. */
	if (object->type != HWLOC_OBJ_MISC) {
		hwloc_obj_add_info(object, name, value);
		return;
	}
	copy = strdup(value);
	if (copy)
		nli_hwloc_append_info(object, name, copy);
}

void nli_info_add_text(hwloc_obj_t object, const char *name, const char *text)
{
	char escaped[2048], *end = escaped;

	for (; *text && end + sizeof("\\xff") <= escaped + sizeof(escaped); text++) {
		unsigned char byte = (unsigned char)*text;

		if (byte < ' ' || byte > '~' || byte == '\\')
			end += sprintf(end, "\\x%02x", byte);
		else
			*end++ = *text;
	}
	*end = '\0';
	nli_info_add(object, name, escaped);
}

void nli_info_add_port(hwloc_obj_t object, unsigned number, const char *suffix, const char *value)
{
	char name[64] = "Port", *end = name + strlen("Port");

	if (!*value)
		return;
	/* Not snprintf(), which a large fabric would call half a million times. */
	if (number >= 100)
		*end++ = (char)('0' + number / 100);
	if (number >= 10)
		*end++ = (char)('0' + number / 10 % 10);
	*end++ = (char)('0' + number % 10);
	stpcpy(end, suffix);
	nli_info_add(object, name, value);
}

void nli_info_add_table(const struct nli_attach_context *attach, hwloc_obj_t object,
			const struct netloc_fabric *fabric, uint32_t node)
{
	unsigned tables = nli_ctx_number(attach->ctx, NLI_OPTION_TABLES);
	char *hex;

	if (!object || tables == NLI_TABLES_NO || !nli_node(fabric, node)->table_size)
		return;
	hex = nli_table_hex(fabric, nli_node(fabric, node));
	if (hex)
		nli_hwloc_append_info(object, "LFT", hex);
}

void nli_object_colour(hwloc_obj_t object, unsigned rail)
{
	nli_info_add(object, "lstopoStyle", rail_styles[rail % NLI_COUNT(rail_styles)]);
}

hwloc_obj_t nli_link_find(hwloc_obj_t device, unsigned number)
{
	for (hwloc_obj_t child = device->misc_first_child; child; child = child->next_sibling) {
		const char *port = hwloc_obj_get_info_by_name(child, "Port");

		if (child->subtype && !strcmp(child->subtype, NLI_SUBTYPE_LINK) && port &&
		    !strcmp(port, nli_decimal(number).text))
			return child;
	}
	return NULL;
}

/* lstopo draws an object's name and none of its infos, so the name says it all. */
hwloc_obj_t nli_link_add(const struct nli_attach_context *attach, hwloc_obj_t parent,
			 unsigned number, const struct netloc_fabric *fabric, uint32_t index,
			 const char *prefix, unsigned colour)
{
	const struct nli_port *port = nli_port(fabric, index), *peer = nli_port(fabric, port->peer);
	struct nli_word rate = nli_cable_rate_name(fabric, index);
	hwloc_obj_t link = nli_object_add(attach, parent, NLI_SUBTYPE_LINK,
					  nli_path("%s%s:%u%s%s", prefix,
						   nli_node_label(fabric, peer->node).text,
						   peer->number, *rate.text ? " " : "", rate.text)
						  .text);

	nli_info_add(link, "Port", nli_decimal(number).text);
	nli_info_add(link, "PeerGUID", nli_guid_colons(nli_node(fabric, peer->node)->guid).text);
	nli_object_colour(link, colour);
	if (nli_ctx_number(attach->ctx, NLI_OPTION_TABLES) == NLI_TABLES_YES)
		nli_info_add_table(attach, link, fabric, peer->node);
	return link;
}

const char *const nli_node_subtypes[] = {
	"", "IBAdapter", "IBSwitch", "IBRouter", "IBAggregationNode", NULL,
};

char *nli_ascii_unescape(const char *escaped, char *text, size_t size)
{
	size_t length = 0;

	while (*escaped && length + 1 < size) {
		int high = nli_starts_with(escaped, "\\x") ? nli_hex_digit(escaped[2]) : -1;
		int low = high < 0 ? -1 : nli_hex_digit(escaped[3]);

		text[length++] = (char)(low < 0 ? *escaped : high << 4 | low);
		escaped += low < 0 ? 1 : strlen("\\xff");
	}
	text[length] = '\0';
	return text;
}
