/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/cabling/plan-names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "netloc/builder/description.h"
#include "netloc/model/attributes.h"
#include "netloc/model/lookup.h"

#define AMBIGUOUS (NLI_NONE - 1)
#define NUMBERS_MAX 5
#define QUANTUM_2 0xd2f2

/* A node's own name counts before what its description gives. */
enum rank { BY_LABEL, BY_DESCRIPTION };

struct nli_name_key {
	char *text;
	enum rank rank;
	uint32_t node;
};

/* "GPU01 mlx5_0" and "gpu01:mlx5_0" are both "gpu01-mlx5-0". */
static struct nli_label fold(const char *text)
{
	struct nli_label key = { "" };
	size_t length = 0;
	bool is_apart = false;

	for (; *text && length + 2 < sizeof(key.text); text++) {
		if (!nli_is_name_char(*text) || strchr("._-", *text)) {
			is_apart = length;
			continue;
		}
		if (is_apart)
			key.text[length++] = '-';
		key.text[length++] = (char)nli_to_lower(*text);
		is_apart = false;
	}
	return key;
}

static int add_key(struct nli_plan_names *names, const char *text, enum rank rank, uint32_t node)
{
	char *key = strdup(fold(text).text);

	if (key && !NLI_PUSH(&names->keys, (struct nli_name_key){ key, rank, node }))
		return 0;
	free(key);
	return -ENOMEM;
}

static int compare_keys(const void *first, const void *second)
{
	const struct nli_name_key *a = first, *b = second;
	int order = strcmp(a->text, b->text);

	return order ? order : NLI_ORDER_2(a->rank, b->rank, a->node, b->node);
}

int nli_plan_names_init(struct nli_plan_names *names, const struct netloc_fabric *fabric)
{
	int rc = 0;

	*names = (struct nli_plan_names){ .fabric = fabric };
	for (uint32_t node = 0; node < nli_node_count(fabric) && !rc; node++) {
		const struct nli_node *record = nli_node(fabric, node);
		const char *description = nli_string(fabric, record->description);
		bool is_adapter = record->kind == NLI_KIND_ADAPTER;

		/* The plan has the names from before, so its cables must tell which is which. */
		if (nli_host_is_renumbered(fabric, record->host))
			continue;
		/* Without a device, its label is its host's. */
		if (!is_adapter || record->device)
			rc = add_key(names, nli_node_label(fabric, node).text, BY_LABEL, node);
		if (!rc && *description &&
		    (!is_adapter || record->device || record->naming == NLI_NAMING_GUID))
			rc = add_key(names, description, BY_DESCRIPTION, node);
		if (!rc && !is_adapter && record->naming == NLI_NAMING_MAP)
			rc = add_key(names, nli_description_switch(description).name,
				     BY_DESCRIPTION, node);
	}
	NLI_SORT(&names->keys, compare_keys);
	return rc;
}

void nli_plan_names_release(struct nli_plan_names *names)
{
	NLI_EACH(key, &names->keys)
		free(key->text);
	free(names->keys.items);
}

/* A node, NLI_NONE or AMBIGUOUS. */
static uint32_t find_node(const struct nli_plan_names *names, const char *text)
{
	const struct nli_name_key *keys = names->keys.items;
	struct nli_label key = fold(text);
	size_t low = 0, high = names->keys.count;
	uint32_t found = NLI_NONE;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (strcmp(keys[middle].text, key.text) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	for (size_t i = low; *key.text && i < names->keys.count &&
			     !strcmp(keys[i].text, key.text) && keys[i].rank == keys[low].rank;
	     i++) {
		if (!strcmp(text, nli_node_label(names->fabric, keys[i].node).text))
			return keys[i].node;
		found = found == NLI_NONE ? keys[i].node : AMBIGUOUS;
		if (keys[i].rank == BY_DESCRIPTION && found == AMBIGUOUS)
			break;
	}
	return found;
}

/* A port's text: its numbers, and the letters around them. */
struct port_text {
	unsigned numbers[NUMBERS_MAX];
	unsigned count;
	struct nli_label letters;
};

static struct port_text parse_port(const char *text)
{
	struct port_text port = { .count = 0 };
	size_t length = 0;

	while (*text && length + 1 < sizeof(port.letters.text)) {
		char *end = (char *)text + 1;
		int c = nli_to_lower(*text);

		if (c >= '0' && c <= '9') {
			unsigned long number = strtoul(text, &end, 10);

			port.numbers[NLI_MIN(port.count, NUMBERS_MAX - 1)] =
				(unsigned)NLI_MIN(number, UINT16_MAX);
			port.count++;
			/* A spreadsheet may have made 21 into 21.0 or 21,00. */
			if (*end && strchr(".,", *end) && !end[1 + strspn(end + 1, "0")])
				break;
		} else if (c >= 'a' && c <= 'z') {
			port.letters.text[length++] = (char)c;
		}
		text = end;
	}
	return port;
}

/* "21", "P21", "Port 21"; or "1/16/1". */
static bool has_only_numbers(const struct port_text *port)
{
	static const char *const words[] = { "", "p", "port", "ibport", "ib", NULL };

	return nli_choice_find(words, port->letters.text) >= 0;
}

/* 0 if the text is no port. From NDR on, a cage has two ports; a split one is known only by label.
 */
static unsigned switch_port(const struct netloc_fabric *fabric, uint32_t node, const char *text)
{
	static const char *const label_words[] = { "port ", "ib", "", NULL };
	struct port_text port = parse_port(text);
	const unsigned *last;
	bool is_cage;

	if (port.count == 1 && has_only_numbers(&port))
		return port.numbers[0];
	for (const char *const *word = label_words; *word; word++)
		NLI_EACH_PORT(fabric, node, index)
			if (!strncasecmp(text, *word, strlen(*word)) && text[strlen(*word)] &&
			    !strcasecmp(text + strlen(*word),
					NLI_REPORT_TEXT(fabric, NLI_ATTRIBUTE(LABEL), index)))
				return nli_port(fabric, index)->number;
	is_cage = port.count == 2 && !strcmp(port.letters.text, "swp");
	is_cage |= has_only_numbers(&port) && port.count == 3 && port.numbers[0] == 1 &&
		   (node == NLI_NONE || !nli_node(fabric, node)->device_id ||
		    nli_node(fabric, node)->device_id >= QUANTUM_2);
	is_cage |= has_only_numbers(&port) && port.count == 2 &&
		   nli_node(fabric, node)->device_id >= QUANTUM_2;
	if (!is_cage)
		return 0;
	last = &port.numbers[port.count - 1];
	return last[-1] && *last >= 1 && *last <= 2 ? 2 * (last[-1] - 1) + *last : 0;
}

/* "Blade 16_Port 2/20" and "L16/U2/20" are port 20 of the chip "L16-U2". Empty for another text. */
static struct nli_label blade_of(const char *text, unsigned *number)
{
	struct port_text port = parse_port(text);
	bool is_blade = *port.letters.text == 'b' || *port.letters.text == 'l';

	if (!is_blade || port.count < 2 || port.count > 3)
		return nli_label("%s", "");
	*number = port.numbers[port.count - 1];
	if (port.count == 2 || port.numbers[1] == 1)
		return nli_label("L%02u", port.numbers[0]);
	return nli_label("L%02u-U%u", port.numbers[0], port.numbers[1]);
}

static struct nli_plan_match at_node(const struct netloc_fabric *fabric, uint32_t node,
				     const char *text)
{
	const struct nli_node *record = nli_node(fabric, node);
	struct nli_plan_match match = { NLI_MATCH_PORT, node, .host = record->host };
	struct port_text port = parse_port(text);

	if (node == AMBIGUOUS)
		return (struct nli_plan_match){ .kind = NLI_MATCH_AMBIGUOUS };
	if (record->kind == NLI_KIND_SWITCH) {
		match.number = switch_port(fabric, node, text);
	} else if (port.count == 1 && has_only_numbers(&port)) {
		match.number = port.numbers[0];
	} else {
		match.number = 1;
		for (unsigned number = record->last_port; number; number--)
			if (nli_port(fabric, nli_node_port(record, number))->peer != NLI_NONE)
				match.number = number;
	}
	if (!match.number ||
	    match.number > (record->declared_ports ? record->declared_ports : NLI_PORT_MAX))
		match.kind = NLI_MATCH_BAD_PORT;
	return match;
}

static struct nli_plan_match lacking(enum nli_match_kind kind, const char *name, const char *device,
				     unsigned number)
{
	struct nli_plan_match match = { kind, NLI_NONE, NLI_NONE,
					.number = number <= NLI_PORT_MAX ? number : 0 };

	snprintf(match.name, sizeof(match.name), "%s", name);
	snprintf(match.device, sizeof(match.device), "%s", device);
	return match;
}

/* The device may be in either column: "mlx5_0", "mlx5_0/1", or a whole description. */
static struct nli_plan_match at_host(const struct nli_plan_names *names, const char *name,
				     const char *device, const char *text)
{
	const struct netloc_fabric *fabric = names->fabric;
	uint32_t host = nli_match_host(fabric, name), node, only;
	const char *known = host == NLI_NONE ? name : nli_host_name(fabric, host);
	struct port_text port = parse_port(text);
	struct nli_plan_match match;
	struct nli_label adapter;

	if (!*device && !has_only_numbers(&port)) {
		size_t length = strcspn(text, " :/");

		device = text;
		if (text[length] &&
		    nli_is_same_host(name, nli_label("%.*s", (int)length, text).text))
			device += length + 1;
		text = device + strcspn(device, ":/");
		port = parse_port(text);
	}
	adapter = nli_label("%.*s", (int)strcspn(device, ":/"), device);
	node = *device ? find_node(names, nli_label("%s:%s", known, adapter.text).text) : NLI_NONE;
	only = nli_port(fabric, nli_host_port(fabric, host, 0))->node;
	if (!*device && only != NLI_NONE &&
	    only == nli_port(fabric,
			     nli_host_port(fabric, host, nli_host(fabric, host)->port_count - 1U))
			    ->node &&
	    at_node(fabric, only, text).kind == NLI_MATCH_PORT &&
	    nli_host(fabric, host)->like == NLI_NONE &&
	    nli_port(fabric,
		     nli_node_port(nli_node(fabric, only), at_node(fabric, only, text).number))
			    ->peer != NLI_NONE)
		node = only;
	if (node != NLI_NONE)
		return at_node(fabric, node, text);
	match = lacking(host == NLI_NONE ? NLI_MATCH_NOTHING : NLI_MATCH_HOST, known, adapter.text,
			port.count == 1 ? port.numbers[0] : 1);
	match.host = host;
	if (host == NLI_NONE && !*device && port.count > 1)
		match.number = switch_port(fabric, NLI_NONE, text);
	return match;
}

struct nli_plan_match nli_plan_names_find(const struct nli_plan_names *names,
					  const struct nli_plan_end *end)
{
	const struct netloc_fabric *fabric = names->fabric;
	struct nli_label device = nli_label("%s", end->device), blade;
	char *colon = strrchr(device.text, ':');
	const char *port = end->port;
	uint64_t guid = end->guid;
	unsigned number = 0;
	uint32_t node;
	size_t length;

	if (!*port && colon && nli_uint_parse(colon + 1, NLI_PORT_MAX, &guid)) {
		*colon = '\0';
		port = colon + 1;
		guid = 0;
	}
	if (!guid)
		nli_guid_parse(device.text, &guid);
	node = nli_find_node(fabric, guid);
	if (node == NLI_NONE && guid)
		node = nli_port(fabric, nli_find_port(fabric, guid))->node;
	if (node != NLI_NONE)
		return at_node(fabric, node, port);
	blade = blade_of(port, &number);
	if (*blade.text && nli_match_host(fabric, device.text) == NLI_NONE) {
		blade = nli_label("%s-%s", device.text, blade.text);
		node = find_node(names, blade.text);
		if (node == NLI_NONE)
			return lacking(NLI_MATCH_NOTHING, blade.text, "", number);
		return at_node(fabric, node, nli_decimal(number).text);
	}
	node = find_node(names, device.text);
	if (node == NLI_NONE && nli_ends_with(fold(device.text).text, "-u1"))
		node = find_node(names,
				 nli_label("%.*s", (int)strlen(device.text) - 2, device.text).text);
	if (node != NLI_NONE)
		return at_node(fabric, node, port);
	node = strchr(port, ' ') ? find_node(names, port) : NLI_NONE;
	if (nli_node(fabric, node)->kind == NLI_KIND_ADAPTER)
		return at_node(fabric, node, "");
	/* "gpu01:mlx5_0" or "gpu01 mlx5_0", but not "Server 1". */
	length = strcspn(device.text, " :/");
	if (device.text[length] &&
	    (!nli_is_name(device.text + length + 1) || device.text[length + 1] <= '9'))
		length = strlen(device.text);
	colon = device.text + length + (device.text[length] != '\0');
	device.text[length] = '\0';
	return at_host(names, device.text, colon, port);
}
