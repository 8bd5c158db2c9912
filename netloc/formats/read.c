/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/read.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/formats/common/format.h"

#define READ(probe_function, read_function) .probe = (probe_function), .read = (read_function),
#define LINES(format) .lines = &(format),
#define WRITE(function, holds, help)

static const struct {
	const char *name;
	nli_probe_fn *probe;
	nli_read_fn *read;
	const struct nli_dump_format *lines;
} formats[] = {
#include "netloc/formats/table.h"
};

/* `ibnetdiscover -s` prints a line of progress for each port before it begins. */
#define FOREIGN_LINES_MAX 2000000

#define MAKE_ONE "run 'ibnetdiscover > fabric.txt', and 'dump_fts > tables.txt' for the routes"

/* What people have at hand, and we know but do not read. */
static const struct unread_format {
	const char *pattern;
	const char *name;
	const char *remedy;
} unread_formats[] = {
	{ NLI_IBDIAGNET_BANNER "*", "a file of ibdiagnet's that has nothing we read",
	  "name ibdiagnet's whole directory, or its ibdiagnet2.db_csv" },
	{ "[CS]*: 0x* ports *\"*", "a list of nodes without their cables", MAKE_ONE },
	{ "0[xX]???????????*\"*\"", "a node-name-map",
	  "give it with --name-map, beside a topology" },
};

struct reader {
	struct nli_input *input;
	struct nli_builders *builders;
	struct nli_dump dumps[NLI_COUNT(formats)];
	const struct unread_format *unread;
	unsigned foreign_lines; /* since the last that a format took */
	bool took_any;
	char interrupted[1024]; /* the start of a line that an error message broke into */
};

static int note_foreign(struct reader *reader, const char *line, struct netloc_error *err)
{
	/* They all show themselves early. */
	bool may_show = !reader->took_any && reader->foreign_lines < 1000;

	for (size_t i = 0; i < NLI_COUNT(unread_formats) && may_show && !reader->unread; i++)
		if (!fnmatch(unread_formats[i].pattern, line, 0))
			reader->unread = &unread_formats[i];
	if (++reader->foreign_lines <= FOREIGN_LINES_MAX)
		return 0;
	return nli_fail(err, reader->took_any ? -EFBIG : -ENODATA,
			"%s:%u: the last %d lines are in no format that we read",
			reader->input->name, reader->input->line, FOREIGN_LINES_MAX);
}

static int read_line(struct reader *reader, char *line, struct netloc_error *err)
{
	for (size_t i = 0; i < NLI_COUNT(formats); i++) {
		struct nli_dump *dump = &reader->dumps[i];

		if (!formats[i].lines || !formats[i].lines->claims(line, dump->state))
			continue;
		if (!dump->state) {
			*dump = (struct nli_dump){ .input = reader->input,
						   .builders = reader->builders,
						   .builder = nli_builders_add(reader->builders,
									       reader->input) };
			dump->state =
				dump->builder ? calloc(1, formats[i].lines->state_size) : NULL;
		}
		if (!dump->state)
			return nli_fail_memory(err);
		reader->took_any = true;
		reader->foreign_lines = 0;
		nli_builder_set_line(dump->builder, reader->input->line);
		formats[i].lines->read(dump, line);
		return nli_builder_status(dump->builder, err);
	}
	return note_foreign(reader, line, err);
}

/* libibnetdisc's messages begin with the path that it was built under. */
static char *find_path(char *line, char *file)
{
	static const char *const openings[] = {
		"/build", "/var/", "/tmp/", "/usr/", "/root/",
		"/home/", "../",   "./",    "src/",  "libibnetdisc/"
	};

	for (; line < file; line++)
		for (size_t i = 0; i < NLI_COUNT(openings); i++)
			if (nli_starts_with(line, openings[i]))
				return line;
	return file;
}

/* With 2>&1, the tools' messages land wherever their buffered output happened to break off. */
static char *find_message(struct nli_input *input, char *line)
{
	char *found = strstr(line, "query_smp.c:");

	if (found && !input->loss_line)
		input->loss_line = input->line;
	if (found)
		return find_path(line, found);
	found = strstr(line, "ibwarn: [");
	return found ? found : strstr(line, "SubnGet(");
}

static int mend_and_read_line(struct reader *reader, char *line, struct netloc_error *err)
{
	char *start = reader->interrupted, *message = find_message(reader->input, line);
	size_t length = strlen(start);
	int rc;

	if (!length && !message)
		return read_line(reader, nli_trim(line), err);
	snprintf(start + length, sizeof(reader->interrupted) - length, "%.*s",
		 (int)(message ? (size_t)(message - line) : strlen(line)), line);
	/* Only dump_fts' own message tells a reader anything. */
	if (message && nli_starts_with(message, "SubnGet("))
		return read_line(reader, nli_trim(message), err);
	if (message)
		return note_foreign(reader, message, err);
	rc = read_line(reader, nli_trim(start), err);
	*start = '\0';
	return rc;
}

static int explain_nothing(const struct reader *reader, struct netloc_error *err)
{
	if (reader->unread)
		return nli_fail(err, -ENODATA, "%s is %s; %s", reader->input->name,
				reader->unread->name, reader->unread->remedy);
	return nli_fail(err, -ENODATA, "%s:1: this is no format that we read; " MAKE_ONE,
			reader->input->name);
}

static int read_dumps(struct reader *reader, struct netloc_error *err)
{
	char *line;
	int rc;

	while ((rc = nli_input_line(reader->input, &line, err)) > 0 &&
	       !(rc = mend_and_read_line(reader, line, err)))
		continue;
	if (!rc && *reader->interrupted)
		rc = read_line(reader, nli_trim(reader->interrupted), err);
	for (size_t i = 0; i < NLI_COUNT(formats); i++) {
		if (reader->dumps[i].state && formats[i].lines->end)
			formats[i].lines->end(&reader->dumps[i]);
		free(reader->dumps[i].state);
	}
	/* A log's long line must not spoil the directory that it lies in. */
	if (rc == -EFBIG && !reader->took_any)
		return -ENODATA;
	return !rc && !reader->took_any ? explain_nothing(reader, err) : rc;
}

static int read_by_content(struct reader *reader, struct netloc_error *err)
{
	struct nli_input *input = reader->input;
	const char *head;

	nli_input_skip_blanks(input);
	head = nli_input_head(input);
	if (input->at_end && input->start == input->end)
		return nli_fail(err, -ENODATA, "%s is empty", input->name);
	if (memchr(head, '\0', NLI_MIN(input->end - input->start, 64)))
		return nli_fail(
			err, -ENODATA,
			"%s is neither text nor packed with gzip, bzip2, xz, zstd, tar or zip",
			input->name);
	for (size_t i = 0; i < NLI_COUNT(formats); i++)
		if (formats[i].probe && formats[i].probe(head))
			return formats[i].read(input, reader->builders, err);
	return read_dumps(reader, err);
}

static struct nli_reading describe(const struct reader *reader, struct nli_builder *builder)
{
	struct nli_reading reading = { .builder = builder };

	for (size_t i = 0; i < NLI_COUNT(formats); i++) {
		reading.is_inferred |= reader->dumps[i].inferred == builder;
		if (reader->dumps[i].builder == builder)
			reading.adds = reader->dumps[i].adds;
	}
	return reading;
}

int nli_read_any(struct nli_input *input, struct nli_readings *readings, struct netloc_error *err)
{
	struct nli_builders builders = { 0 };
	struct reader reader = { .input = input, .builders = &builders };
	size_t before = readings->all.count;
	bool is_damaged = false;
	int rc = read_by_content(&reader, err);

	for (size_t i = 0; i < builders.all.count && !rc; i++) {
		struct nli_reading reading = describe(&reader, builders.all.items[i]);

		is_damaged |= nli_builder_found_gaps(reading.builder);
		rc = nli_builder_status(reading.builder, err);
		if (rc < 0 || (nli_builder_is_empty(reading.builder) && !reading.adds))
			continue;
		if (NLI_PUSH(&readings->all, reading) < 0)
			rc = nli_fail_memory(err);
		else
			builders.all.items[i] = NULL;
	}
	nli_builders_release(&builders);
	if (!rc && readings->all.count == before)
		return nli_fail(
			err, -ENODATA, "%s describes no switch and no adapter%s", input->name,
			is_damaged ? ": it is cut short, or its lines or GUIDs are damaged" : "");
	return rc;
}

void nli_readings_release(struct nli_readings *readings)
{
	NLI_EACH(reading, &readings->all)
		nli_builder_free(reading->builder);
	free(readings->all.items);
	*readings = (struct nli_readings){ 0 };
}
