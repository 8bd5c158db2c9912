/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/cli.h"

#include <ctype.h>
#include <libsmartcols/libsmartcols.h>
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

/* The caller frees it; NULL without memory. An empty cell is "-", so that awk can count. */
static char *cell_text(json_t *value)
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
		fputc('-', stream);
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
		char *text = cell_text(look_up(row, columns->keys[i]));

		if (!text || scols_line_refer_data(line, i, text) < 0)
			return false;
	}
	return line;
}

static enum status print_text(json_t *rows, const struct columns *columns)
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
		ok = !scols_table_set_column_separator(table, "  ") && !scols_print_table(table);
	}
	scols_unref_table(table);
	return ok ? STATUS_OK : cli_fail("out of memory");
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
		status = cli->json ? cli_print_json(json_incref(rows)) : print_text(rows, &chosen);
	json_decref(rows);
	return status;
}
