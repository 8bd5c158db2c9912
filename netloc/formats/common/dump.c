/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/common/dump.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* `ibnetdiscover -s` prints a line of progress for each port before it begins. */
#define FOREIGN_LINES_MAX 2000000

static const struct nli_dump_format *const formats[] = {
	&nli_lfts_format,	   &nli_fdbs_format,
	&nli_ibnetdiscover_format, &nli_ibnetdiscover_ports_format,
	&nli_lst_format,
};

#define MAKE_ONE "run 'ibnetdiscover > fabric.txt', and 'dump_fts > tables.txt' for the routes"
#define USE_LST \
	"use ibdiagnet2.lst and ibdiagnet2.fdbs from the same run, or run 'ibnetdiscover > fabric.txt'"

/* What people have at hand, and we know but do not read. */
static const struct stranger {
	const char *pattern;
	const char *name;
	const char *remedy;
} strangers[] = {
	{ "*==(*)==>*", "iblinkinfo's output, which does not tell the GUIDs of peers", MAKE_ONE },
	{ "START_[A-Z]*", "an ibdiagnet db_csv file, which we do not read", USE_LST },
	{ "#*:*IB#*:*Sta*", "an ibdiagnet net_dump file, which we do not read", USE_LST },
	{ "\"*\",*0x*, LID *", "an ibdiagnet net_dump file, which we do not read", USE_LST },
	{ "[CS]*: 0x* ports *\"*", "a list of nodes without their cables", MAKE_ONE },
	{ "0[xX]???????????*\"*\"", "a node-name-map",
	  "give it with --name-map, beside a topology" },
};

struct reading {
	struct nli_input *input;
	struct nli_builders *builders;
	struct nli_dump dumps[NLI_COUNT(formats)];
	const struct stranger *stranger;
	unsigned foreign_lines; /* since the last that a format took */
	bool took_any;
	char interrupted[1024]; /* the start of a line that an error message broke into */
};

void nli_dump_damaged(const struct nli_dump *dump, uint64_t guid)
{
	nli_builder_add_gap(dump->builder, guid, NLI_NONE, "%s",
			    dump->input->line_was_cut ? "the file ends in the middle of this line"
						      : "this line is damaged");
}

static int note_foreign(struct reading *reading, const char *line, struct netloc_error *err)
{
	/* They all show themselves early. */
	bool may_tell = !reading->took_any && reading->foreign_lines < 1000;

	for (size_t i = 0; i < NLI_COUNT(strangers) && may_tell && !reading->stranger; i++)
		if (!fnmatch(strangers[i].pattern, line, 0))
			reading->stranger = &strangers[i];
	if (++reading->foreign_lines <= FOREIGN_LINES_MAX)
		return 0;
	return nli_fail(err, reading->took_any ? -EFBIG : -ENODATA,
			"%s:%u: the last %d lines are in no format that we read",
			reading->input->name, reading->input->line, FOREIGN_LINES_MAX);
}

static int offer(struct reading *reading, char *line, struct netloc_error *err)
{
	for (size_t i = 0; i < NLI_COUNT(formats); i++) {
		struct nli_dump *dump = &reading->dumps[i];

		if (!formats[i]->claims(line, dump->state))
			continue;
		if (!dump->state) {
			*dump = (struct nli_dump){
				reading->input, reading->builders,
				nli_builders_add(reading->builders, reading->input), NULL
			};
			dump->state = dump->builder ? calloc(1, formats[i]->state_size) : NULL;
		}
		if (!dump->state)
			return nli_fail_memory(err);
		reading->took_any = true;
		reading->foreign_lines = 0;
		nli_builder_set_line(dump->builder, reading->input->line);
		formats[i]->read(dump, line);
		return nli_builder_status(dump->builder, err);
	}
	return note_foreign(reading, line, err);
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

static int mend_and_offer(struct reading *reading, char *line, struct netloc_error *err)
{
	char *start = reading->interrupted, *message = find_message(reading->input, line);
	size_t length = strlen(start);
	int rc;

	if (!length && (!message || message == line))
		return offer(reading, nli_trim(line), err);
	snprintf(start + length, sizeof(reading->interrupted) - length, "%.*s",
		 (int)(message ? (size_t)(message - line) : strlen(line)), line);
	if (message)
		return offer(reading, message, err);
	rc = offer(reading, nli_trim(start), err);
	*start = '\0';
	return rc;
}

static int explain_nothing(const struct reading *reading, struct netloc_error *err)
{
	if (reading->stranger)
		return nli_fail(err, -ENODATA, "%s is %s; %s", reading->input->name,
				reading->stranger->name, reading->stranger->remedy);
	return nli_fail(err, -ENODATA, "%s:1: this is no format that we read; " MAKE_ONE,
			reading->input->name);
}

int nli_dump_read(struct nli_input *input, struct nli_builders *builders, struct netloc_error *err)
{
	struct reading reading = { .input = input, .builders = builders };
	char *line;
	int rc;

	while ((rc = nli_input_line(input, &line, err)) > 0 &&
	       !(rc = mend_and_offer(&reading, line, err)))
		continue;
	if (!rc && *reading.interrupted)
		rc = offer(&reading, nli_trim(reading.interrupted), err);
	for (size_t i = 0; i < NLI_COUNT(formats); i++) {
		if (reading.dumps[i].state && formats[i]->end)
			formats[i]->end(&reading.dumps[i]);
		free(reading.dumps[i].state);
	}
	return !rc && !reading.took_any ? explain_nothing(&reading, err) : rc;
}
