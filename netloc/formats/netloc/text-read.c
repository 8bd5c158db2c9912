/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * After a version, a subnet, a directory and a count come a line for each node, a line for each
 * node's links, the partitions' names, and a line for each path:
 *   ID,LID,TYPE,PARTITIONS,'description',HOST
 *   ID, and per peer: PEER,GBITS,PARTITIONS,LINKS
 *       and per link: LINK,PORT,PEER_PORT,4x,QDR,GBITS,'a' - 'b',REVERSE,PARTITIONS
 *   FROM,TO,LINK,LINK,...
 * The paths give the table entries that they use. Bandwidths and partitions are left aside.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "netloc/formats/common/format.h"
#include "netloc/formats/opensm/lft-rows.h"
#include "netloc/model/route.h"
#include "netloc/model/snapshot.h"

#define DIGITS "0123456789"
#define BLANKS " \t\r\n"

struct node {
	uint64_t guid;
	uint8_t *table; /* each LID's port, then each one's state; NULL until a path crosses it */
	uint16_t lid;
	bool is_switch;
};

struct link {
	uint64_t id;
	struct node *from, *to;
	uint8_t port;
};

struct reading {
	struct nli_input *input;
	struct nli_builder *builder;
	NLI_ARRAY(struct node) nodes; /* by GUID, once all are read */
	NLI_ARRAY(struct link) links; /* by id, likewise */
	unsigned table_size;
	size_t entries;
	bool has_bad_path;
};

bool nli_is_nodes_text(const char *head)
{
	size_t digits = strspn(head, DIGITS), blanks = strspn(head + digits, BLANKS);
	const char *subnet = head + digits + blanks;
	uint64_t prefix;

	return digits && strcspn(head + digits, "\r\n") < blanks &&
	       nli_guid_parse(nli_path("%.*s", (int)strcspn(subnet, BLANKS), subnet).text, &prefix);
}

static bool take_number(char **rest, uint64_t max, uint64_t *value)
{
	return *rest && nli_uint_parse(strsep(rest, ","), max, value);
}

static bool skip_field(char **rest)
{
	return strsep(rest, ",");
}

/* Nodes and links both begin with their key. */
static int compare_keys(const void *a, const void *b)
{
	return NLI_ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

static struct node *take_node(const struct reading *reading, char **rest)
{
	uint64_t guid;

	if (!*rest || !reading->nodes.count || !nli_guid_parse(strsep(rest, ","), &guid))
		return NULL;
	return bsearch(&guid, reading->nodes.items, reading->nodes.count, sizeof(struct node),
		       compare_keys);
}

static bool read_node(struct reading *reading, char *rest)
{
	struct nli_node_fact fact = { 0 };
	uint64_t lid, type;
	struct node *node;
	char *host, *description;

	if (!nli_guid_parse(strsep(&rest, ","), &fact.guid) ||
	    !take_number(&rest, UINT16_MAX, &lid) || !take_number(&rest, 1, &type) ||
	    !skip_field(&rest) || !rest || !strchr(rest, ','))
		return false;
	/* Upstream leaves a description's commas in, so the last field is found from the end. */
	host = strrchr(rest, ',');
	*host++ = '\0';
	description = rest;
	if (*rest == '\'' && !nli_take_quoted(&rest, '\'', &description))
		description = rest + 1;
	fact.description = description;
	fact.kind = type ? NLI_KIND_SWITCH : NLI_KIND_ADAPTER;
	fact.by_port = !type;
	nli_builder_add_node(reading->builder, &fact);
	/* Upstream's host name is the start of the description, cut too early if anything. */
	if (!type && !nli_starts_with(description, host))
		nli_builder_add_name(reading->builder,
				     &(struct nli_name_fact){ fact.guid, host,
							      .naming = NLI_NAMING_MAP,
							      .free_text = true });
	lid = lid <= NLI_LID_MAX ? lid : 0;
	node = NLI_APPEND(&reading->nodes);
	if (node)
		*node = (struct node){ fact.guid, NULL, (uint16_t)lid, type };
	else
		nli_builder_fail(reading->builder, -ENOMEM, "out of memory");
	reading->table_size = NLI_MAX(reading->table_size, (unsigned)lid + 1);
	return true;
}

/* It ends at a quote that the reverse link's id follows. */
static bool skip_description(char **rest)
{
	if (!*rest || **rest != '\'')
		return skip_field(rest);
	for (char *c = *rest + 1; (c = strchr(c, '\''));) {
		c += 1 + strspn(c + 1, " ");
		if (*c == ',' && strspn(c + 1, DIGITS) && c[1 + strspn(c + 1, DIGITS)] == ',') {
			*rest = c + 1;
			return true;
		}
	}
	return false;
}

static bool read_link(struct reading *reading, struct node *from, struct node *to, char **rest)
{
	struct nli_port_fact fact = {
		.node_guid = from->guid, .guid = from->guid, .peer_guid = to->guid, .lid = from->lid
	};
	uint64_t id, port, peer_port;
	const char *width, *speed;
	struct link *link;

	if (!take_number(rest, UINT32_MAX, &id) || !take_number(rest, NLI_PORT_MAX, &port) ||
	    !take_number(rest, NLI_PORT_MAX, &peer_port))
		return false;
	width = strsep(rest, ",");
	speed = strsep(rest, ",");
	if (!skip_field(rest) || !skip_description(rest) || !skip_field(rest) || !skip_field(rest))
		return false;
	fact.number = (uint8_t)port;
	fact.peer_number = (uint8_t)peer_port;
	fact.speed = (uint8_t)NLI_MAX(nli_choice_find(nli_speed_names, speed), 0);
	nli_width_parse(width, &fact.lanes);
	nli_builder_add_port(reading->builder, &fact);
	link = NLI_APPEND(&reading->links);
	if (link)
		*link = (struct link){ id, from, to, fact.number };
	else
		nli_builder_fail(reading->builder, -ENOMEM, "out of memory");
	return true;
}

static bool read_links(struct reading *reading, char *rest)
{
	struct node *from = take_node(reading, &rest);

	while (from && rest) {
		struct node *to = take_node(reading, &rest);
		uint64_t count;

		if (!to || !skip_field(&rest) || !skip_field(&rest) ||
		    !take_number(&rest, NLI_PORT_MAX, &count))
			return false;
		while (count--)
			if (!read_link(reading, from, to, &rest))
				return false;
	}
	return from;
}

static const struct link *take_link(const struct reading *reading, char **rest)
{
	uint64_t id;

	if (!reading->links.count || !take_number(rest, UINT32_MAX, &id))
		return NULL;
	if (id < reading->links.count && reading->links.items[id].id == id)
		return &reading->links.items[id];
	return bsearch(&id, reading->links.items, reading->links.count, sizeof(struct link),
		       compare_keys);
}

static void add_table(struct reading *reading, struct node *node)
{
	reading->entries += reading->table_size;
	if (reading->entries > NLI_TABLE_BYTES_MAX) {
		nli_builder_fail(reading->builder, -EFBIG, "the tables have more than %u entries",
				 NLI_TABLE_BYTES_MAX);
		return;
	}
	node->table = NLI_NEW(uint8_t, 2 * reading->table_size);
	if (!node->table)
		nli_builder_fail(reading->builder, -ENOMEM, "out of memory");
}

static void add_entry(struct reading *reading, const struct link *link, unsigned lid)
{
	struct node *node = link->from;
	uint8_t *state;

	if (!node->table)
		add_table(reading, node);
	if (!node->table)
		return;
	state = &node->table[reading->table_size + lid];
	if (*state == NLI_LFT_UNKNOWN) {
		*state = NLI_LFT_KNOWN;
		node->table[lid] = link->port;
	} else if (node->table[lid] != link->port && *state == NLI_LFT_KNOWN) {
		*state = NLI_LFT_CONFLICTING;
		nli_builder_add_gap(reading->builder, node->guid, NLI_NONE,
				    "paths to LID %u leave %s by different ports", lid,
				    nli_guid_hex(node->guid).text);
	}
}

static bool read_path(struct reading *reading, char *rest)
{
	const struct node *at = take_node(reading, &rest), *to = take_node(reading, &rest);
	const struct link *links[NLI_HOPS_MAX + 1];
	size_t count = 0;

	while (at && rest) {
		const struct link *link = take_link(reading, &rest);

		if (!link || link->from != at || count == NLI_COUNT(links) ||
		    (count && !at->is_switch))
			return false;
		links[count++] = link;
		at = link->to;
	}
	if (!to || at != to)
		return false;
	for (size_t i = 0; i < count && to->lid; i++)
		if (links[i]->from->is_switch)
			add_entry(reading, links[i], to->lid);
	return true;
}

/* The next line that is not blank. Returns 1, 0 at the end, or a failure. */
static int next_line(struct reading *reading, char **line, struct netloc_error *err)
{
	int rc = nli_builder_status(reading->builder, err);

	while (rc >= 0 && (rc = nli_input_line(reading->input, line, err)) > 0) {
		*line = nli_trim(*line);
		if (**line)
			break;
	}
	nli_builder_set_line(reading->builder, reading->input->line);
	return rc;
}

static int read_heading(struct reading *reading, uint64_t *count, struct netloc_error *err)
{
	const char *name = reading->input->name;
	uint64_t subnet;
	char *line;
	int rc = next_line(reading, &line, err);

	if (rc > 0 && strcmp(line, "1") != 0)
		return nli_fail(
			err, -EBADMSG,
			"%s is version %.20s of netloc's text format, and only 1 can be read", name,
			line);
	if (rc > 0)
		rc = next_line(reading, &line, err);
	if (rc > 0 && nli_guid_parse(line, &subnet))
		nli_builder_set(reading->builder, NULL, NLI_ATTRIBUTE(SUBNET), subnet);
	/* The directory's line may be empty. */
	if (rc > 0)
		rc = nli_input_line(reading->input, &line, err);
	if (rc > 0)
		rc = next_line(reading, &line, err);
	if (!rc || (rc > 0 && !nli_uint_parse(line, NLI_NODES_MAX, count)))
		return nli_fail(err, -EBADMSG, "%s:%u: a count of up to %d nodes belongs here",
				name, reading->input->line, NLI_NODES_MAX);
	return rc;
}

static int read_section(struct reading *reading, uint64_t count,
			bool (*read)(struct reading *reading, char *line), struct netloc_error *err)
{
	const struct nli_dump dump = { reading->input, .builder = reading->builder };
	char *line;
	int rc = 1;

	for (; count && (rc = next_line(reading, &line, err)) > 0; count--)
		if (reading->input->line_was_cut || !read(reading, line))
			nli_dump_damaged(&dump, 0);
	if (!rc && !reading->input->line_was_cut)
		nli_builder_add_gap(reading->builder, 0, NLI_NONE, "the file ends early");
	return rc;
}

/* One gap stands for all bad paths, which can be millions. */
static int read_paths(struct reading *reading, struct netloc_error *err)
{
	char *line;
	int rc = next_line(reading, &line, err); /* the partitions */

	while (rc > 0 && (rc = next_line(reading, &line, err)) > 0)
		if (!read_path(reading, line) && !reading->has_bad_path) {
			reading->has_bad_path = true;
			nli_builder_add_gap(
				reading->builder, 0, NLI_NONE,
				"this path does not lead from its source to its destination; such paths are passed over");
		}
	return rc;
}

int nli_nodes_text_read(struct nli_input *input, struct nli_builders *builders,
			struct netloc_error *err)
{
	struct reading reading = { .input = input, .builder = nli_builders_add(builders, input) };
	uint64_t count = 0;
	int rc = reading.builder ? read_heading(&reading, &count, err) : nli_fail_memory(err);

	if (rc > 0)
		rc = read_section(&reading, count, read_node, err);
	if (reading.nodes.count)
		qsort(reading.nodes.items, reading.nodes.count, sizeof(struct node), compare_keys);
	if (rc > 0)
		rc = read_section(&reading, count, read_links, err);
	if (reading.links.count)
		qsort(reading.links.items, reading.links.count, sizeof(struct link), compare_keys);
	if (rc > 0)
		rc = read_paths(&reading, err);
	NLI_EACH(node, &reading.nodes) {
		if (node->table)
			nli_lft_add_known(reading.builder, node->guid, node->table,
					  node->table + reading.table_size, reading.table_size);
		free(node->table);
	}
	free(reading.nodes.items);
	free(reading.links.items);
	return NLI_MIN(rc, 0);
}

#define TAG "<hwloc_path>"

static const char *find_in_text(struct nli_input *input)
{
	char *line = NULL;

	for (int i = 0; i < 3; i++)
		if (nli_input_line(input, &line, NULL) <= 0)
			return "";
	return nli_trim(line);
}

/* A snapshot's files say ".", which is sure to exist, and name hwloc/ with each host. */
static const char *find_in_xml(const struct nli_input *input)
{
	char *text = strstr(nli_input_head(input), TAG);

	if (text) {
		text += strlen(TAG);
		*strchrnul(text, '<') = '\0';
		text = nli_trim(text);
	}
	return text && strcmp(text, ".") != 0 ? text : NLI_HWLOC_DIRECTORY;
}

struct nli_path nli_nodes_file_hwloc_dir(const char *path)
{
	struct nli_input input = { .fd = -1 };
	struct nli_path hwloc_dir;
	const char *named = "";
	struct stat status;

	/* A pipe has been read already. */
	if (!stat(path, &status) && S_ISREG(status.st_mode) &&
	    !nli_input_open(&input, path, NULL)) {
		nli_input_skip_blanks(&input);
		if (nli_is_nodes_text(nli_input_head(&input)))
			named = find_in_text(&input);
		else
			named = find_in_xml(&input);
	}
	hwloc_dir = nli_path("%.*s%s", *named && *named != '/' ? (int)(basename(path) - path) : 0,
			     path, named);
	nli_input_close(&input);
	return hwloc_dir;
}
