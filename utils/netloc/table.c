/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/cli.h"

#include <ctype.h>
#include <libsmartcols/libsmartcols.h>
#include <stdlib.h>
#include <string.h>

#define COLUMNS_MAX 64

struct columns {
	char text[1024];
	const char *keys[COLUMNS_MAX + 1];
	size_t count;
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
static enum status choose(const char *list, const char *known, struct columns *all,
			  struct columns *chosen)
{
	split(all, known);
	split(chosen, strcmp(list, "all") != 0 ? list : known);
	if (!chosen->count)
		return cli_fail("--columns names no column; choose from %s", known);
	for (size_t i = 0; i < chosen->count; i++) {
		int choice = nli_choice_find(all->keys, chosen->keys[i]);

		if (choice < 0)
			return cli_fail("there is no column '%s'; choose from %s", chosen->keys[i],
					known);
		chosen->keys[i] = all->keys[choice];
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

/* The caller frees it; NULL without memory. */
static char *cell_text(json_t *value, const char *if_empty)
{
	char *text = NULL;
	size_t size = 0;
	FILE *stream = open_memstream(&text, &size);

	if (!stream)
		return NULL;
	print_scalar(value, stream);
	for (size_t i = 0; i < json_array_size(value); i++) {
		fputs(i ? "," : "", stream);
		print_scalar(json_array_get(value, i), stream);
	}
	if (!ftell(stream))
		fputs(if_empty, stream);
	return nli_memstream_close(stream, &text);
}

static bool add_column(struct libscols_table *table, json_t *rows, const char *key)
{
	char heading[64] = "";
	int flags = 0;

	for (size_t i = 0; key[i] && i + 1 < sizeof(heading); i++)
		heading[i] = (char)toupper((unsigned char)key[i]);
	for (size_t i = 0; i < json_array_size(rows) && !flags; i++)
		flags = json_is_number(look_up(json_array_get(rows, i), key)) ? SCOLS_FL_RIGHT : 0;
	return scols_table_new_column(table, heading, 0, flags);
}

static bool add_row(struct libscols_table *table, json_t *row, const struct columns *columns)
{
	struct libscols_line *line = scols_table_new_line(table, NULL);

	for (size_t i = 0; line && i < columns->count; i++) {
		/* No cell is empty, so that awk can count. */
		char *text = cell_text(look_up(row, columns->keys[i]), "-");

		if (!text || scols_line_refer_data(line, i, text) < 0)
			return false;
	}
	return line;
}

static enum status print_text(json_t *rows, const struct columns *columns, bool no_header)
{
	struct libscols_table *table = scols_new_table();
	bool ok = table;

	for (size_t i = 0; ok && i < columns->count; i++)
		ok = add_column(table, rows, columns->keys[i]);
	for (size_t i = 0; ok && i < json_array_size(rows); i++)
		ok = add_row(table, json_array_get(rows, i), columns);
	if (ok) {
		/* Or it would break a GUID across lines to fit the terminal. */
		scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
		scols_table_enable_noheadings(table, no_header);
		ok = !scols_table_set_column_separator(table, "  ") && !scols_print_table(table);
	}
	scols_unref_table(table);
	return ok ? STATUS_OK : cli_fail("out of memory");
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

static enum status print_csv(json_t *rows, const struct columns *columns, bool no_header)
{
	for (size_t i = 0; i < columns->count && !no_header; i++)
		printf("%s%c", columns->keys[i], i + 1 < columns->count ? ',' : '\n');
	for (size_t row = 0; row < json_array_size(rows); row++)
		for (size_t i = 0; i < columns->count; i++) {
			json_t *value = look_up(json_array_get(rows, row), columns->keys[i]);
			char *text = cell_text(value, "");

			if (!text)
				return cli_fail("out of memory");
			/* Readers skip a blank line, and its row with it. */
			if (!*text && columns->count == 1)
				fputs("\"\"", stdout);
			print_csv_field(text, json_is_number(value));
			putchar(i + 1 < columns->count ? ',' : '\n');
			free(text);
		}
	return STATUS_OK;
}

static enum status print_rows(const struct cli *cli, json_t *rows, const struct columns *columns)
{
	if (cli->json)
		return cli_print_json(json_incref(rows));
	if (cli->csv)
		return print_csv(rows, columns, cli->no_header);
	return print_text(rows, columns, cli->no_header);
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

enum status table_print(const struct cli *cli, json_t *rows, const char *known, const char *usual)
{
	struct columns all, chosen;

	enum status status = choose(cli->columns ? cli->columns : usual, known, &all, &chosen);

	for (size_t i = 0; !status && cli->json && cli->columns && i < json_array_size(rows); i++)
		keep_columns(json_array_get(rows, i), &chosen);
	if (!status && !rows)
		status = cli_fail("out of memory");
	if (!status)
		status = print_rows(cli, rows, &chosen);
	json_decref(rows);
	return status;
}
