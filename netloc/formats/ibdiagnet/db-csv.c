/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Reading ibdiagnet2.db_csv: sections from START_NAME to END_NAME, each with a row of titles.
 * Columns come and go with versions, so they are found by name. Only those in db-sections.c are
 * looked at, and no message quotes a row: PORTS holds the M_Key, and SM_INFO the SM_Key.
 */
#include <string.h>

#include "netloc/formats/ibdiagnet/csv.h"
#include "netloc/formats/ibdiagnet/db-sections.h"

#define FIELDS_MAX 512
struct db_csv {
	struct nli_db_facts facts;
	char name[64]; /* of the open section; or empty */
	const struct nli_db_section *section; /* NULL if we do not read it */
	char separator; /* 0 until the titles are read */
	uint8_t columns[FIELDS_MAX];
	struct nli_counter_name counters[FIELDS_MAX];
	size_t field_count; /* up to the last that we read */
};

static const struct nli_db_section *find_section(const char *name)
{
	for (const struct nli_db_section *section = nli_db_sections; section->name; section++)
		if (!strcmp(name, section->name))
			return section;
	return NULL;
}

/* The length of the name in START_NAME or END_NAME, to which it steps; 0 for another line. */
static size_t take_name(char **cursor, const char *word)
{
	char *name = *cursor + (**cursor == '"');
	size_t length;

	if (!nli_starts_with(name, word))
		return 0;
	name += strlen(word);
	length = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
	if (name[length + strspn(name + length, "\",; \t")])
		return 0;
	*cursor = name;
	return length;
}

static bool claims(const char *line, const void *state)
{
	const struct db_csv *db = state;
	char *cursor = (char *)line;

	return (db && (*db->name || take_name(&cursor, "END_"))) || take_name(&cursor, "START_");
}

/* A section whose columns we do not know leaves its facts unknown. */
static void read_titles(struct db_csv *db, char *cursor)
{
	const enum nli_db_column *needs = db->section->needs;
	bool has[COLUMNS] = { [NO_COLUMN] = true };

	db->separator = nli_csv_separator(cursor);
	db->field_count = 0;
	for (size_t i = 0; cursor && i < FIELDS_MAX; i++) {
		const char *title = nli_csv_take_field(&cursor, db->separator);
		uint8_t column = COLUMNS - 1;

		while (column && (has[column] || !nli_csv_is_title(title, nli_db_titles[column])))
			column--;
		has[column] = true;
		db->columns[i] = column;
		db->counters[i] = nli_counter_by_name(title);
		if (column || db->counters[i].counter != NLI_COUNTERS)
			db->field_count = i + 1;
	}
	if (!has[NODE_GUID] || !has[needs[0]] || !has[needs[1]] || !has[needs[2]])
		db->section = NULL;
}

static bool read_row(struct nli_dump *dump, char *cursor)
{
	const struct db_csv *db = dump->state;
	struct nli_db_row row = { 0 };
	uint64_t value = 0;

	for (size_t i = 0; i < COLUMNS; i++)
		row.fields[i] = "";
	for (size_t i = 0; i < db->field_count; i++) {
		const char *field = cursor ? nli_csv_take_field(&cursor, db->separator) : NULL;

		if (!field)
			return false;
		row.fields[db->columns[i]] = strcmp(field, "N/A") != 0 ? field : "";
		if (db->counters[i].counter != NLI_COUNTERS &&
		    nli_db_get(&row, db->columns[i], UINT64_MAX, &value))
			nli_named_counters_add(&row.named, db->counters[i], value);
	}
	if (!nli_db_get(&row, NODE_GUID, UINT64_MAX, &value))
		return false;
	row.node.guid = row.port.node_guid = value;
	if (nli_db_get(&row, NUMBER, NLI_PORT_MAX, &value))
		row.port.number = (uint8_t)value;
	else if (db->section->needs[0] == NUMBER)
		return false;
	return row.node.guid && db->section->read(dump, &row);
}

static void report_section(struct nli_dump *dump, const char *name, const char *problem)
{
	nli_builder_add_gap(dump->builder, 0, NLI_NONE, "the section %s %s", name, problem);
}

static void read_bound(struct nli_dump *dump, const char *name, bool is_start)
{
	struct db_csv *db = dump->state;
	bool is_open = !strcmp(name, db->name);

	if (db->section && !is_start && is_open)
		db->facts.ended |= 1U << (db->section - nli_db_sections);
	else if (db->section)
		report_section(dump, db->name, "has no end");
	if (!is_start && !is_open && find_section(name))
		report_section(dump, name, "has no start");
	snprintf(db->name, sizeof(db->name), "%s", is_start ? name : "");
	db->section = find_section(db->name);
	db->separator = '\0';
}

static void read_line(struct nli_dump *dump, char *line)
{
	struct db_csv *db = dump->state;
	size_t start = take_name(&line, "START_"),
	       length = start ? start : take_name(&line, "END_");

	if (length) {
		line[length] = '\0';
		read_bound(dump, line, start);
	} else if (!db->section || *line == '#' || !line[strspn(line, "\",; \t")]) {
		return;
	} else if (!db->separator) {
		read_titles(db, line);
	} else if (dump->input->line_was_cut || !read_row(dump, line)) {
		nli_dump_damaged(dump, 0);
	}
}

static void end(struct nli_dump *dump)
{
	struct db_csv *db = dump->state;

	if (*db->name)
		report_section(dump, db->name, "is cut short");
	nli_builder_set_line(dump->builder, 0);
	for (unsigned i = NODES; i <= LINKS; i++)
		if (!(db->facts.ended >> i & 1) && db->section != &nli_db_sections[i])
			report_section(dump, nli_db_sections[i].name,
				       "is missing, or has other columns");
	nli_db_facts_end(dump);
}

const struct nli_dump_format nli_db_csv_format = { sizeof(struct db_csv), claims, read_line, end };
