/* SPDX-License-Identifier: BSD-3-Clause */
/* JSON is printed as it comes. Otherwise the cells are kept as text, which is small. */
#include "utils/netloc/table.h"

#include <ctype.h>
#include <libsmartcols/libsmartcols.h>
#include <stdlib.h>
#include <string.h>

#define COLUMNS_MAX 64
/* libsmartcols takes about 100 bytes for a cell. */
#define ROWS_AT_ONCE 4096

struct columns {
	char text[1024];
	const char *keys[COLUMNS_MAX + 1];
	size_t count;
};

/* What a kept cell begins with. */
enum cell_mark { NUMBER = 'n', TEXT = 't' };

struct table {
	const struct cli *cli;
	struct columns all, chosen;
	bool is_shown[COLUMNS_MAX], has_numbers[COLUMNS_MAX];
	size_t widths[COLUMNS_MAX];
	struct nli_json_writer json;
	FILE *stream; /* into `cells` */
	char *cells; /* each with its mark and a NUL */
	size_t size, rows;
	bool failed;
};

static void split(struct columns *columns, const char *list)
{
	char *rest = columns->text;

	snprintf(columns->text, sizeof(columns->text), "%s", list);
	columns->count = 0;
	for (char *key; columns->count < COLUMNS_MAX && (key = strtok_r(rest, ", ", &rest));)
		columns->keys[columns->count++] = key;
	columns->keys[columns->count] = NULL;
}

/* Leave in `chosen` the known spelling of each column. */
static enum status choose(struct table *table, const char *list, const char *known)
{
	struct columns *chosen = &table->chosen;

	split(&table->all, known);
	split(chosen, strcmp(list, "all") != 0 ? list : known);
	if (!chosen->count)
		return cli_fail("--columns names no column; choose from %s", known);
	for (size_t i = 0; i < chosen->count; i++) {
		bool is_optional = !table->cli->columns && *chosen->keys[i] == '?';
		int choice = nli_choice_find(table->all.keys, chosen->keys[i] + is_optional);

		if (choice < 0)
			return cli_fail("there is no column '%s'; choose from %s", chosen->keys[i],
					known);
		chosen->keys[i] = table->all.keys[choice];
		table->is_shown[i] = !is_optional;
	}
	return STATUS_OK;
}

static json_t *look_up(json_t *row, const char *key)
{
	const char *dot = strchr(key, '.');

	if (!dot)
		return json_object_get(row, key);
	return json_object_get(json_object_getn(row, key, (size_t)(dot - key)), dot + 1);
}

static void print_scalar(json_t *value, FILE *stream)
{
	if (json_is_object(value))
		value = json_object_get(value, "name");
	if (json_is_string(value))
		fputs(json_string_value(value), stream);
	else if (json_is_integer(value))
		fprintf(stream, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
	else if (json_is_real(value))
		fprintf(stream, json_real_value(value) < 1000 ? "%g" : "%.0f",
			json_real_value(value));
	else if (json_is_boolean(value))
		fputs(json_is_true(value) ? "yes" : "no", stream);
}

static void keep_cell(struct table *table, size_t column, json_t *value)
{
	table->is_shown[column] |= !json_is_null(value);
	table->has_numbers[column] |= json_is_number(value);
	fputc(json_is_number(value) ? NUMBER : TEXT, table->stream);
	print_scalar(value, table->stream);
	for (size_t i = 0; i < json_array_size(value); i++) {
		fputs(i ? "," : "", table->stream);
		print_scalar(json_array_get(value, i), table->stream);
	}
	fputc('\0', table->stream);
}

static bool add_column(struct libscols_table *text, const struct table *table, size_t column)
{
	const char *key = table->chosen.keys[column];
	int flags = table->has_numbers[column] ? SCOLS_FL_RIGHT : 0;
	char heading[64] = "";

	for (size_t i = 0; key[i] && i + 1 < sizeof(heading); i++)
		heading[i] = (char)toupper((unsigned char)key[i]);
	return scols_table_new_column(text, heading, 0,
				      table->is_shown[column] ? flags : SCOLS_FL_HIDDEN);
}

static struct libscols_line *add_line(struct libscols_table *text, size_t count, const char **cell)
{
	struct libscols_line *line = scols_table_new_line(text, NULL);

	/* No cell is empty, so that awk can count. */
	for (size_t i = 0; line && i < count; i++, *cell += strlen(*cell) + 1)
		if (scols_line_set_data(line, i, (*cell)[1] ? *cell + 1 : "-") < 0)
			return NULL;
	return line;
}

/* A line that is not printed, and makes the columns as wide as they have been. */
static bool add_widths(struct libscols_table *text, const struct table *table)
{
	struct libscols_line *line = scols_table_new_line(text, NULL);

	for (size_t i = 0; line && i < table->chosen.count; i++) {
		char *spaces;

		if (asprintf(&spaces, "%*s", (int)table->widths[i], "") < 0 ||
		    scols_line_refer_data(line, i, spaces) < 0)
			return false;
	}
	return line;
}

/* Print some rows from `first` on. */
static bool print_part(struct table *table, size_t first, const char **cell, FILE *stream)
{
	struct libscols_table *text = scols_new_table();
	struct libscols_line *last = NULL;
	bool ok = text;

	for (size_t i = 0; ok && i < table->chosen.count; i++)
		ok = add_column(text, table, i);
	for (size_t row = first; ok && row < NLI_MIN(table->rows, first + ROWS_AT_ONCE); row++) {
		last = add_line(text, table->chosen.count, cell);
		ok = last;
	}
	if (ok) {
		/* Or it would break a GUID across lines to fit the terminal. */
		scols_table_set_termforce(text, SCOLS_TERMFORCE_NEVER);
		scols_table_enable_noheadings(text, table->cli->no_header || first);
		scols_table_set_stream(text, stream);
		ok = add_widths(text, table) && !scols_table_set_column_separator(text, "  ") &&
		     !scols_table_print_range(text, NULL, last);
	}
	for (size_t i = 0; ok && i < table->chosen.count; i++)
		table->widths[i] = NLI_MAX(table->widths[i],
					   scols_column_get_width(scols_table_get_column(text, i)));
	scols_unref_table(text);
	return ok;
}

static bool print_parts(struct table *table, FILE *stream)
{
	const char *cell = table->cells;
	bool ok = stream;

	for (size_t first = 0; ok && first < table->rows; first += ROWS_AT_ONCE)
		ok = print_part(table, first, &cell, stream);
	return ok;
}

/* A long table is first printed to nowhere, for the widths of its columns. */
static bool print_text(struct table *table)
{
	FILE *nowhere = NULL;
	bool ok = true;

	if (table->rows > ROWS_AT_ONCE) {
		nowhere = fopencookie(NULL, "w", (cookie_io_functions_t){ 0 });
		ok = print_parts(table, nowhere);
	}
	if (nowhere)
		fclose(nowhere);
	return ok && print_parts(table, stdout);
}

/* As in RFC 4180. A spreadsheet would run a node description that looks like a formula. */
static void print_csv_field(const char *text, bool is_number)
{
	const char *start = text + strspn(text, " \t\r\n");
	bool is_formula = !is_number && *start && strchr("=+-@", *start);
	bool is_quoted = is_formula || strpbrk(text, ",;\" \t\r\n");

	fputs(is_quoted ? "\"" : "", stdout);
	fputs(is_formula ? "'" : "", stdout);
	for (; *text; text++) {
		if (*text == '"')
			putchar('"');
		putchar(*text);
	}
	fputs(is_quoted ? "\"" : "", stdout);
}

/* The first column is always shown. */
static void print_csv(const struct table *table)
{
	const struct columns *columns = &table->chosen;
	const char *cell = table->cells;

	for (size_t i = 0; i < columns->count && !table->cli->no_header; i++)
		if (table->is_shown[i])
			printf("%s%s", i ? "," : "", columns->keys[i]);
	fputs(table->cli->no_header ? "" : "\n", stdout);
	for (size_t row = 0; row < table->rows; row++) {
		for (size_t i = 0; i < columns->count; i++, cell += strlen(cell) + 1) {
			if (!table->is_shown[i])
				continue;
			fputs(i ? "," : "", stdout);
			/* Readers skip a blank line, and its row with it. */
			if (!cell[1] && columns->count == 1)
				fputs("\"\"", stdout);
			print_csv_field(cell + 1, *cell == NUMBER);
		}
		putchar('\n');
	}
}

/* A key inside an object keeps that whole object. */
static void keep_columns(json_t *row, const struct columns *columns)
{
	const char *key;
	json_t *value;
	void *next;

	json_object_foreach_safe(row, next, key, value) {
		bool wanted = false;

		for (size_t i = 0; i < columns->count; i++)
			wanted |= strcspn(columns->keys[i], ".") == strlen(key) &&
				  nli_starts_with(columns->keys[i], key);
		if (!wanted)
			json_object_del(row, key);
	}
}

struct table *table_begin(const struct cli *cli, const char *known, const char *usual)
{
	struct table *table = NLI_NEW(struct table, 1);

	if (!table) {
		cli_fail("out of memory");
		return NULL;
	}
	table->cli = cli;
	table->json.stream = stdout;
	if (choose(table, cli->columns ? cli->columns : usual, known)) {
		free(table);
		return NULL;
	}
	if (cli->json)
		nli_json_open(&table->json, NULL, '[');
	table->stream = open_memstream(&table->cells, &table->size);
	table->failed = !table->stream;
	return table;
}

void table_add(struct table *table, json_t *row)
{
	table->failed |= !row;
	table->rows++;
	if (table->cli->json && table->cli->columns)
		keep_columns(row, &table->chosen);
	if (table->cli->json)
		nli_json_write(&table->json, NULL, json_incref(row));
	for (size_t i = 0; !table->cli->json && !table->failed && i < table->chosen.count; i++)
		keep_cell(table, i, look_up(row, table->chosen.keys[i]));
	json_decref(row);
}

enum status table_end(struct table *table)
{
	bool ok = nli_memstream_close(table->stream, &table->cells) && !table->failed;

	if (ok && table->cli->json) {
		nli_json_close(&table->json, ']');
		ok = !nli_json_end_document(&table->json, NULL);
	} else if (ok && table->cli->csv) {
		print_csv(table);
	} else if (ok) {
		ok = print_text(table);
	}
	free(table->cells);
	free(table);
	return ok ? STATUS_OK : cli_fail("out of memory");
}

enum status table_print(const struct cli *cli, json_t *rows, const char *known, const char *usual)
{
	struct table *table = table_begin(cli, known, usual);

	if (table)
		table->failed |= !rows;
	for (size_t i = 0; table && i < json_array_size(rows); i++)
		table_add(table, json_incref(json_array_get(rows, i)));
	json_decref(rows);
	return table ? table_end(table) : STATUS_FAILED;
}
