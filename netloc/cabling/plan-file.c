/* SPDX-License-Identifier: BSD-3-Clause */
/* Reading a plan as a spreadsheet saves it, which an NDT file is too. */
#include <stdlib.h>
#include <string.h>

#include "netloc/cabling/plan.h"
#include "netloc/util/csv.h"
#include "netloc/util/input.h"

#define SEPARATORS ",;\t|"

enum column { A_DEVICE, A_PORT, B_DEVICE, B_PORT, STATE, PROTOCOL, COLUMNS };

struct table {
	struct nli_input input;
	struct nli_csv_row row;
	int columns[COLUMNS]; /* their positions; -1 for one that is absent */
	struct nli_label first_heading;
};

static const char *const a_words[] = { "a",    "start", "src",	"source", "from", "local",
				       "enda", "sidea", "aend", "aside",  "1",	  NULL };
static const char *const b_words[] = { "b",    "z",	 "end",	 "dst",	   "dest", "destination",
				       "to",   "remote", "peer", "target", "endb", "sideb",
				       "bend", "bside",	 "zend", "zside",  "2",	   NULL };
static const char *const device_words[] = { "device",	"node", "name",	    "devicename",
					    "nodename", "host", "hostname", "switch",
					    "system",	NULL };
static const char *const port_words[] = { "port",     "portnumber", "portno", "portnum",
					  "portname", "interface",  NULL };

/* Only the letters and digits count, and NDT's "#Fields:" does not. */
static struct nli_label squeeze(const char *heading)
{
	struct nli_label word = { "" };
	size_t length = 0;

	for (; *heading && length + 1 < sizeof(word.text); heading++)
		if (nli_is_name_char(*heading) && !strchr("._-", *heading))
			word.text[length++] = (char)nli_to_lower(*heading);
	return nli_label("%s",
			 word.text + (nli_starts_with(word.text, "fields") ? strlen("fields") : 0));
}

/* Is it one of `sides` and one of `things`, in either order? */
static bool joins(const char *word, const char *const *sides, const char *const *things)
{
	for (const char *const *side = sides; *side; side++) {
		size_t length = strlen(*side), rest = strlen(word) - length;

		if (nli_starts_with(word, *side) && nli_choice_find(things, word + length) >= 0)
			return true;
		if (nli_ends_with(word, *side) &&
		    nli_choice_find(things, nli_label("%.*s", (int)rest, word).text) >= 0)
			return true;
	}
	return false;
}

/* -1 for any other heading. */
static int find_column(const char *heading)
{
	struct nli_label word = squeeze(heading);

	if (joins(word.text, a_words, device_words))
		return A_DEVICE;
	if (joins(word.text, a_words, port_words))
		return A_PORT;
	if (joins(word.text, b_words, device_words))
		return B_DEVICE;
	if (joins(word.text, b_words, port_words))
		return B_PORT;
	if (!strcmp(word.text, "state"))
		return STATE;
	return strcmp(word.text, "protocol") != 0 ? -1 : PROTOCOL;
}

static bool is_header(struct table *table)
{
	int plain[2][2] = { { -1, -1 }, { -1, -1 } };

	for (int column = 0; column < COLUMNS; column++)
		table->columns[column] = -1;
	for (int i = 0; i < (int)table->row.starts.count && !table->row.is_quoted; i++) {
		const char *heading = nli_csv_raw_cell(&table->row, (size_t)i);
		int column = find_column(heading);
		bool is_port = nli_choice_find(port_words, squeeze(heading).text) >= 0;

		if (column >= 0 && table->columns[column] < 0)
			table->columns[column] = i;
		if ((is_port || nli_choice_find(device_words, squeeze(heading).text) >= 0) &&
		    plain[is_port][1] < 0)
			plain[is_port][plain[is_port][0] >= 0] = i;
	}
	/* A heading without a side, as in "Device,Port,Device,Port", is of the first that lacks
	 * one. */
	for (int column = A_DEVICE, used[2] = { 0, 0 }; column <= B_PORT; column++)
		if (table->columns[column] < 0)
			table->columns[column] = plain[column % 2][used[column % 2]++];
	return table->columns[A_DEVICE] >= 0 && table->columns[A_PORT] >= 0 &&
	       table->columns[B_DEVICE] >= 0 && table->columns[B_PORT] >= 0;
}

/* The separator is the one by which some line is a header. Returns 1, 0 without one, or a failure.
 */
static int find_header(struct table *table, struct netloc_error *err)
{
	char *line;
	int rc = 0;

	while (table->input.line < NLI_TITLE_LINES_MAX &&
	       nli_input_line(&table->input, &line, NULL) > 0)
		for (const char *separator = SEPARATORS; *separator; separator++) {
			table->row.separator = *separator;
			table->row.is_quoted = false;
			rc = nli_csv_split(&table->row, nli_skip_bom(line), err);
			if (rc == -ENOMEM || (!rc && is_header(table)))
				return rc < 0 ? rc : 1;
		}
	return 0;
}

static struct nli_label cell(const struct table *table, enum column column)
{
	return nli_csv_cell(&table->row, (size_t)table->columns[column]);
}

static const char *keep(struct nli_plan *plan, const char *text)
{
	char *copy = strdup(text);

	if (copy && !NLI_PUSH(&plan->texts, copy))
		return copy;
	free(copy);
	return NULL;
}

static int add_row(struct nli_plan *plan, struct nli_plan_row row, struct netloc_error *err)
{
	bool ok = true;

	if (plan->rows.count == NLI_PLAN_ROWS_MAX)
		return nli_fail(err, -EFBIG, "a plan has at most %d rows", NLI_PLAN_ROWS_MAX);
	for (int end = 0; end < 2; end++) {
		row.ends[end].device = keep(plan, row.ends[end].device);
		row.ends[end].port = keep(plan, row.ends[end].port);
		ok = ok && row.ends[end].device && row.ends[end].port;
	}
	return ok && !NLI_PUSH(&plan->rows, row) ? 0 : nli_fail_memory(err);
}

/* "Rack A05" alone in its row. With a separator or a port in it, it may be meant as a cable. */
static bool is_subheading(const struct nli_label *cells)
{
	return !*cells[A_PORT].text && !*cells[B_DEVICE].text && !*cells[B_PORT].text &&
	       !strpbrk(cells[A_DEVICE].text, SEPARATORS ":");
}

/* Sheets spell InfiniBand in too many ways to list, and its rows must not be lost. */
static bool is_other_protocol(const char *protocol)
{
	static const char *const words[] = { "eth", "roce", "gbe", "nvl" };

	for (size_t i = 0; i < NLI_COUNT(words); i++)
		if (strcasestr(protocol, words[i]))
			return !strcasestr(protocol, "ib");
	return false;
}

/* Blank rows, comments, a header on each page, and cables that are not to be InfiniBand's. */
static bool is_no_cable(const struct table *table, const struct nli_label *cells)
{
	return (!*cells[A_DEVICE].text && !*cells[B_DEVICE].text) || is_subheading(cells) ||
	       (*nli_csv_raw_cell(&table->row, 0) == '#' && !*cells[B_PORT].text) ||
	       *cells[A_DEVICE].text == '#' ||
	       !strcmp(cells[A_DEVICE].text, table->first_heading.text) ||
	       !strcmp(squeeze(cell(table, STATE).text).text, "disabled") ||
	       is_other_protocol(cell(table, PROTOCOL).text);
}

static int read_rows(struct nli_plan *plan, struct table *table, const char *path,
		     struct netloc_error *err)
{
	unsigned first_line = 0;
	char *line;
	int rc;

	table->first_heading = cell(table, A_DEVICE);
	while ((rc = nli_input_line(&table->input, &line, err)) > 0) {
		struct nli_label cells[B_PORT + 1];

		first_line = table->row.is_quoted ? first_line : table->input.line;
		rc = nli_csv_split(&table->row, line, err);
		if (!rc && table->row.is_quoted)
			continue;
		for (int column = A_DEVICE; !rc && column <= B_PORT; column++)
			cells[column] = cell(table, column);
		if (!rc && !is_no_cable(table, cells))
			rc = add_row(
				plan,
				(struct nli_plan_row){
					{ { cells[A_DEVICE].text, .port = cells[A_PORT].text },
					  { cells[B_DEVICE].text, .port = cells[B_PORT].text } },
					path,
					first_line },
				err);
		if (rc < 0)
			return nli_fail(err, rc, "%s:%u: %s", path, first_line, err->text);
	}
	if (!rc && table->row.is_quoted)
		return nli_fail(err, -EBADMSG, "%s:%u: a quotation mark is never closed", path,
				first_line);
	return rc;
}

int nli_plan_read(struct nli_plan *plan, const char *path, struct netloc_error *err)
{
	struct table table = { .row = { 0 } };
	size_t before = plan->rows.count;
	int rc = nli_input_open(&table.input, path, err);

	if (!rc)
		rc = find_header(&table, err);
	plan->has_header = rc > 0;
	if (rc > 0) {
		rc = read_rows(plan, &table, path, err);
		if (!rc)
			rc = plan->rows.count > before
				     ? 1
				     : nli_fail(err, -EBADMSG, "%s has a header, but no cable",
						path);
	}
	nli_input_close(&table.input);
	nli_csv_row_release(&table.row);
	return rc;
}

int nli_plan_add_fabric(struct nli_plan *plan, const struct netloc_fabric *fabric, const char *file,
			struct netloc_error *err)
{
	int rc = 0;

	for (uint32_t port = 0; port < nli_port_count(fabric) && !rc; port++) {
		const struct nli_port *ends[] = { nli_port(fabric, port),
						  nli_port(fabric, nli_port(fabric, port)->peer) };
		struct nli_plan_row row = { .file = file };
		struct nli_label labels[2];
		struct nli_word numbers[2];

		if (!nli_is_plannable(fabric, port))
			continue;
		for (int end = 0; end < 2; end++) {
			const struct nli_node *node = nli_node(fabric, ends[end]->node);

			labels[end] = nli_node_label(fabric, ends[end]->node);
			numbers[end] = nli_decimal(ends[end]->number);
			row.ends[end] = (struct nli_plan_end){ labels[end].text, numbers[end].text,
							       node->guid, node->kind };
		}
		rc = add_row(plan, row, err);
	}
	return rc;
}

void nli_plan_release(struct nli_plan *plan)
{
	NLI_EACH(text, &plan->texts)
		free(*text);
	free(plan->texts.items);
	free(plan->rows.items);
}
