/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Reading ibqueryerrors' output. It names only the counters past a threshold, so the others are
 * unknown:
 *   Errors for 0x... "leaf1"
 *      GUID 0x... port 1: [SymbolErrorCounter == 7] [PortXmitData == 33192 (129.656KB)]
 *   ## Summary: 7 nodes checked, 1 bad nodes found
 */
#include <string.h>

#include "netloc/formats/common/counter-names.h"
#include "netloc/formats/common/format.h"

struct report {
	bool has_ended;
};

static bool is_summary(const char *line)
{
	return nli_begins(line, "## Summary:") && strstr(line, "nodes checked");
}

static bool claims(const char *line, const void *state)
{
	char *cursor = (char *)line;
	uint64_t guid;

	if (nli_take(&cursor, "GUID") && nli_begins(cursor, "0x"))
		return state || (nli_take_hex(&cursor, &guid) && nli_begins(cursor, "port") &&
				 strstr(cursor, "=="));
	if (nli_take(&cursor, "Errors for") || nli_take(&cursor, "Data Counters for"))
		return nli_begins(cursor, "0x") || nli_begins(cursor, "\"");
	return is_summary(line);
}

/* SymbolErrorCounter == 7 */
static bool read_counter(char *text, struct nli_named_counters *named)
{
	char *name = strsep(&text, "=");
	uint64_t value;

	if (!text || !nli_take(&text, "="))
		return false;
	text = nli_trim(text);
	text[strcspn(text, " \t(")] = '\0';
	if (!nli_uint_parse(text, UINT64_MAX, &value))
		return false;
	nli_named_counters_add(named, nli_counter_by_name(nli_trim(name)), value);
	return true;
}

static bool read_port(struct nli_dump *dump, char *cursor)
{
	struct nli_named_counters named = { 0 };
	unsigned number;
	uint64_t guid;
	char *text;

	if (!nli_take_hex(&cursor, &guid) || !nli_take(&cursor, "port"))
		return false;
	/* The sum of a switch's ports, which follow. */
	if (nli_begins(cursor, "ALL"))
		return true;
	if (!nli_take_decimal(&cursor, NLI_PORT_MAX, &number) || !nli_take(&cursor, ":"))
		return false;
	while (nli_take_text(&cursor, '[', "]", &text))
		if (!read_counter(text, &named))
			return false;
	if (named.counters.known)
		nli_builder_add_counters(dump->builder, guid, (uint8_t)number, &named.counters);
	return nli_at_end(cursor);
}

static void read_line(struct nli_dump *dump, char *cursor)
{
	struct report *report = dump->state;

	dump->adds = "ibqueryerrors' output, which has counters but no cables";
	report->has_ended = is_summary(cursor);
	if (nli_take(&cursor, "GUID") && !read_port(dump, cursor))
		nli_dump_damaged(dump, 0);
}

static void end(struct nli_dump *dump)
{
	const struct report *report = dump->state;

	if (!report->has_ended)
		nli_builder_add_gap(
			dump->builder, 0, NLI_NONE,
			"ibqueryerrors' output ends before its summary, so more ports may have errors");
}

const struct nli_dump_format nli_ibqueryerrors_format = { sizeof(struct report), claims, read_line,
							  end };
