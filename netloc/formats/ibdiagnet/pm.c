/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Reading ibdiagnet2.pm, a block of counters for each port:
 *   Port=1 Lid=0x0009 GUID=0x... Device=4123 Port Name=n01/mlx5_0/P1
 *   link_down_counter=0x00000005
 */
#include <string.h>

#include "netloc/formats/common/counter-names.h"
#include "netloc/formats/common/format.h"

/* ibdiagnet pads each value to this many hex digits, or to twice as many. */
#define VALUE_DIGITS 8

struct pm {
	uint64_t guid; /* of the port; 0 outside a block */
	unsigned number;
	struct nli_named_counters named;
	unsigned lines; /* of this block */
	unsigned shortest; /* of the blocks before it; 0 if there are none */
};

/* Not the heading of a .cables file, nor the row of a .sm file. */
static bool is_heading(const char *line)
{
	return nli_begins(line, "Port=") && strcasestr(line, "Device=");
}

static bool claims(const char *line, const void *state)
{
	const struct pm *pm = state;

	if (nli_begins(line, "Port="))
		return is_heading(line) || (pm && pm->guid && !strcasestr(line, "Name=") &&
					    !strcasestr(line, "priority"));
	return pm && pm->guid && line[strcspn(line, "= \t")] == '=';
}

static void end_port(struct nli_dump *dump)
{
	struct pm *pm = dump->state;
	unsigned shortest = pm->shortest;

	if (pm->named.counters.known) {
		dump->adds = "ibdiagnet's .pm file, which has counters but no cables";
		nli_builder_add_counters(dump->builder, pm->guid, (uint8_t)pm->number,
					 &pm->named.counters);
		shortest = shortest ? NLI_MIN(shortest, pm->lines) : pm->lines;
	}
	*pm = (struct pm){ .shortest = shortest };
}

/* No line ends the file, so a cut shows only as a last block that is shorter than all others. */
static void end(struct nli_dump *dump)
{
	const struct pm *pm = dump->state;

	if (pm->guid && pm->lines < pm->shortest)
		nli_builder_add_gap(dump->builder, 0, NLI_NONE,
				    "the file ends before this port's counters do");
	end_port(dump);
}

static bool read_heading(struct pm *pm, char *cursor)
{
	uint64_t lid;

	return nli_take_decimal(&cursor, NLI_PORT_MAX, &pm->number) && nli_take(&cursor, "Lid=") &&
	       nli_take_hex(&cursor, &lid) && nli_take(&cursor, "GUID=") &&
	       nli_take_hex(&cursor, &pm->guid) && nli_take(&cursor, "Device=");
}

static bool is_whole(const char *value)
{
	return strlen(value) == strlen("0x") + VALUE_DIGITS ||
	       strlen(value) == strlen("0x") + VALUE_DIGITS + VALUE_DIGITS ||
	       nli_begins(value, "N");
}

/* A value may also be "N/A". */
static bool read_counter(struct nli_dump *dump, char *text)
{
	struct pm *pm = dump->state;
	struct nli_counter_name name = nli_counter_by_name(strsep(&text, "="));
	uint64_t value;

	if (dump->input->line_was_cut && !is_whole(text))
		return false;
	pm->lines++;
	if (nli_begins(text, "0x") && nli_take_hex(&text, &value))
		nli_named_counters_add(&pm->named, name, value);
	return true;
}

static void read_line(struct nli_dump *dump, char *cursor)
{
	bool valid;

	if (nli_take(&cursor, "Port=")) {
		end_port(dump);
		valid = read_heading(dump->state, cursor);
	} else {
		valid = read_counter(dump, cursor);
	}
	if (!valid)
		nli_dump_damaged(dump, 0);
}

const struct nli_dump_format nli_pm_format = { sizeof(struct pm), claims, read_line, end };
