/* SPDX-License-Identifier: BSD-3-Clause */
/* The baseline's file: a line for each node, by GUID, and then one for each cable. */
#include <stdlib.h>
#include <string.h>

#include "netloc/cabling/baseline.h"
#include "netloc/model/snapshot.h"
#include "netloc/util/input.h"

#define HEADING "netloc-baseline"
#define VERSION_NUMBER "1"
#define NOTHING "-"
#define WORDS_MAX 10

struct nli_path nli_baseline_path(const char *snapshot_directory, const char *fabric_name)
{
	return nli_path("%s/" NLI_BASELINE_DIRECTORY "/%s.cables", snapshot_directory, fabric_name);
}

struct reader {
	struct nli_cabling *cabling;
	NLI_ARRAY(uint64_t) guids; /* of the nodes, as the file has them */
	bool has_begun, has_ended;
};

static const char *unless_nothing(const char *word)
{
	return strcmp(word, NOTHING) != 0 ? word : "";
}

static bool read_node(struct reader *reader, char *const *words)
{
	struct nli_expected_node node = { .name = words[5], .device = unless_nothing(words[6]) };
	int kind = nli_choice_find(nli_kind_names, words[3]);
	uint64_t tier = NLI_NO_TIER;

	if (!nli_guid_parse(words[1], &node.guid) || !nli_guid_parse(words[2], &node.system_guid) ||
	    kind <= 0 ||
	    (*unless_nothing(words[4]) && !nli_uint_parse(words[4], NLI_NO_TIER, &tier)) ||
	    !nli_is_name(node.name) || (*node.device && !nli_is_name(node.device)) ||
	    (reader->guids.count && node.guid <= reader->guids.items[reader->guids.count - 1]))
		return false;
	if (nli_is_name(words[8]) && nli_guid_parse(words[7], &node.namesake.guid))
		node.namesake.name = words[8];
	node.kind = (uint8_t)kind;
	node.tier = (uint8_t)tier;
	reader->cabling->failed |= NLI_PUSH(&reader->guids, node.guid) < 0;
	nli_baseline_add_node(reader->cabling, node);
	return true;
}

static int compare_guids(const void *a, const void *b)
{
	return NLI_ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

static bool read_end(const struct reader *reader, char *const *words, struct nli_expected_end *end)
{
	const uint64_t *found = NULL;
	uint64_t guid, number;

	if (reader->guids.count && nli_guid_parse(words[0], &guid))
		found = bsearch(&guid, reader->guids.items, reader->guids.count, sizeof(guid),
				compare_guids);
	if (!found || !nli_uint_parse(words[1], NLI_PORT_MAX, &number))
		return false;
	*end = (struct nli_expected_end){ (uint32_t)(found - reader->guids.items),
					  (uint8_t)number };
	return true;
}

static bool read_cable(const struct reader *reader, char *const *words,
		       enum nli_cable_origin origin)
{
	struct nli_expected_cable cable = { .origin = origin };
	int speed = nli_choice_find(nli_speed_names, unless_nothing(words[6]));
	uint64_t lanes;

	if (!read_end(reader, words + 1, &cable.ends[0]) ||
	    !read_end(reader, words + 3, &cable.ends[1]) ||
	    !nli_uint_parse(words[5], UINT8_MAX, &lanes) ||
	    (*unless_nothing(words[7]) && !nli_time_parse(words[7], &cable.last_seen)))
		return false;
	cable.lanes = (uint8_t)lanes;
	cable.speed = (uint8_t)NLI_MAX(speed, 0);
	nli_cabling_add_cable(reader->cabling, cable);
	return true;
}

/* A later release may add words to a line. */
static int read_line(char *line, void *arg, struct netloc_error *err)
{
	struct reader *reader = arg;
	char *words[WORDS_MAX], none[] = "";
	bool is_sound;

	for (size_t i = 0; i < WORDS_MAX; i++) {
		words[i] = strtok_r(line, " \t", &line);
		if (!words[i])
			words[i] = none;
	}
	if (!reader->has_begun)
		is_sound = reader->has_begun =
			!strcmp(words[0], HEADING) && !strcmp(words[1], VERSION_NUMBER);
	else if (!strcmp(words[0], "node"))
		is_sound = read_node(reader, words);
	else if (!strcmp(words[0], "cable"))
		is_sound = read_cable(reader, words, NLI_SEEN);
	else if (!strcmp(words[0], "forgotten"))
		is_sound = read_cable(reader, words, NLI_FORGOTTEN);
	else
		is_sound = reader->has_ended = !strcmp(words[0], "end");
	if (reader->cabling->failed)
		return nli_fail_memory(err);
	return is_sound ? 0 : nli_fail(err, -EBADMSG, "this line is damaged");
}

int nli_baseline_read(struct nli_cabling *cabling, const char *path, struct netloc_error *err)
{
	struct reader reader = { .cabling = cabling };
	int rc = nli_input_each_line(path, read_line, &reader, err);

	free(reader.guids.items);
	if (!rc && !reader.has_ended)
		rc = nli_fail(err, -EBADMSG, "%s is cut short", path);
	if (rc == -EBADMSG)
		nli_error_set(err, "%s; restore it, or begin anew with 'netloc forget --all'",
			      err->text);
	return rc;
}

static int compare_nodes(const void *a, const void *b, void *cabling)
{
	const struct nli_expected_node *nodes = ((const struct nli_cabling *)cabling)->nodes.items;

	return NLI_ORDER(nodes[*(const uint32_t *)a].guid, nodes[*(const uint32_t *)b].guid);
}

static const char *or_nothing(const char *word)
{
	return *word ? word : NOTHING;
}

static void write_node(const struct nli_expected_node *node, FILE *stream)
{
	fprintf(stream, "node %s %s %s %s %s %s", nli_guid_hex(node->guid).text,
		nli_guid_hex(node->system_guid).text, nli_enum_name(nli_kind_names, node->kind),
		node->tier == NLI_NO_TIER ? NOTHING : nli_decimal(node->tier).text, node->name,
		or_nothing(node->device));
	if (node->namesake.guid)
		fprintf(stream, " %s %s", nli_guid_hex(node->namesake.guid).text,
			node->namesake.name);
	fputc('\n', stream);
}

static void write_cable(const struct nli_cabling *cabling, const struct nli_expected_cable *cable,
			FILE *stream)
{
	fprintf(stream, "%s %s %u %s %u %u %s %s\n",
		cable->origin == NLI_SEEN ? "cable" : "forgotten",
		nli_guid_hex(nli_end_node(cabling, cable->ends[0])->guid).text,
		cable->ends[0].number,
		nli_guid_hex(nli_end_node(cabling, cable->ends[1])->guid).text,
		cable->ends[1].number, cable->lanes,
		or_nothing(nli_enum_name(nli_speed_names, cable->speed)),
		cable->last_seen ? nli_time_utc(cable->last_seen).text : NOTHING);
}

/* Only nodes that have a cable are kept. */
int nli_baseline_write(const struct nli_cabling *cabling, FILE *stream)
{
	uint32_t *order = nli_indices_new(cabling->nodes.count), count = 0;
	uint64_t last = 0;

	if (!order)
		return -ENOMEM;
	NLI_EACH(cable, &cabling->cables)
		for (int end = 0; end < 2; end++)
			order[cable->ends[end].node] = cable->ends[end].node;
	for (size_t i = 0; i < cabling->nodes.count; i++)
		if (order[i] != NLI_NONE)
			order[count++] = order[i];
	nli_sort_with(order, count, sizeof(*order), compare_nodes, (void *)cabling);
	fputs("# The cables that 'netloc check' expects. Change it with 'netloc forget'.\n" HEADING
	      " " VERSION_NUMBER "\n",
	      stream);
	for (uint32_t i = 0; i < count; i++) {
		const struct nli_expected_node *node = &cabling->nodes.items[order[i]];

		if (node->guid != last)
			write_node(node, stream);
		last = node->guid;
	}
	NLI_EACH(cable, &cabling->cables)
		write_cable(cabling, cable, stream);
	fputs("end\n", stream);
	free(order);
	return 0;
}
