/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/traffic.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/jobs/hostfile.h"
#include "netloc/util/input.h"
#include "netloc/util/text.h"

#define COLUMNS_MAX 16384
#define FLOWS_MAX 20000000
/* Sums of this many flows stay finite. */
#define VOLUME_MAX 1e100
/* With a spreadsheet's quotes, and the two bytes of a no-break space. */
#define SEPARATORS " \t,;\"\xc2\xa0"

const char *const nli_pattern_names[] = { "ring", "all-to-all", "bisection", "halo", NULL };

uint32_t nli_grid_parse(const char *text, struct nli_grid *grid)
{
	unsigned long ranks = 1;

	for (grid->dimensions = 0; grid->dimensions < NLI_GRID_DIMENSIONS_MAX;) {
		char *end;
		unsigned long size = strtoul(text, &end, 10);

		if (!size || size > NLI_RANKS_MAX / ranks || (*end && *end != 'x'))
			return 0;
		grid->sizes[grid->dimensions++] = (uint32_t)size;
		ranks *= size;
		if (!*end)
			return (uint32_t)ranks;
		text = end + 1;
	}
	return 0;
}

struct nli_grid nli_grid_cubic(uint32_t ranks)
{
	struct nli_grid best = { { ranks, 1, 1 }, 3 };

	for (uint32_t z = 1; z * z * z <= ranks; z++)
		for (uint32_t y = z; ranks % z == 0 && y * y * z <= ranks; y++)
			if (ranks / z % y == 0 &&
			    ranks / z / y + y + z < best.sizes[0] + best.sizes[1] + best.sizes[2])
				best = (struct nli_grid){ { ranks / z / y, y, z }, 3 };
	return best;
}

void nli_traffic_add(struct nli_traffic *traffic, uint32_t from, uint32_t to, double volume)
{
	if (from == to || volume <= 0)
		return;
	if (NLI_APPEND(&traffic->flows))
		traffic->flows.items[traffic->flows.count - 1] =
			(struct nli_flow){ from, to, volume };
	else
		traffic->rc = -ENOMEM;
}

static void add_exchange(struct nli_traffic *traffic, uint32_t a, uint32_t b)
{
	nli_traffic_add(traffic, a, b, 1);
	nli_traffic_add(traffic, b, a, 1);
}

/* The last dimension varies fastest, as in MPI_Cart_create(). */
static void add_halo(struct nli_traffic *traffic, uint32_t rank, const struct nli_grid *grid)
{
	uint32_t stride = 1;

	for (unsigned i = grid->dimensions; i--; stride *= grid->sizes[i])
		if (rank / stride % grid->sizes[i] + 1 < grid->sizes[i])
			add_exchange(traffic, rank, rank + stride);
}

int nli_traffic_generate(struct nli_traffic *traffic, enum nli_pattern pattern, uint32_t ranks,
			 const struct nli_grid *grid)
{
	traffic->ranks = ranks;
	traffic->is_all_to_all = pattern == NLI_ALL_TO_ALL;
	for (uint32_t rank = 0; rank < ranks && !traffic->rc; rank++)
		if (pattern == NLI_RING)
			nli_traffic_add(traffic, rank, (rank + 1) % ranks, 1);
		else if (pattern == NLI_BISECTION && rank < ranks / 2)
			add_exchange(traffic, rank, rank + ranks / 2);
		else if (pattern == NLI_HALO)
			add_halo(traffic, rank, grid);
	return traffic->rc;
}

static int compare_arcs(const void *a, const void *b)
{
	const struct nli_flow *x = a, *y = b;

	return NLI_ORDER_2(x->from, y->from, x->to, y->to);
}

int nli_comm_graph_build(struct nli_comm_graph *graph, const struct nli_traffic *traffic,
			 const uint32_t *vertex_of, uint32_t vertices)
{
	size_t count = 0, kept = 0;

	graph->vertices = vertices;
	graph->first = NLI_NEW(size_t, graph->vertices + 1);
	graph->arcs = NLI_NEW(struct nli_flow, 2 * traffic->flows.count);
	if (!graph->first || !graph->arcs)
		return -ENOMEM;
	NLI_EACH(flow, &traffic->flows) {
		uint32_t from = vertex_of ? vertex_of[flow->from] : flow->from;
		uint32_t to = vertex_of ? vertex_of[flow->to] : flow->to;

		if (from == to || from == NLI_NONE || to == NLI_NONE)
			continue;
		graph->arcs[count++] = (struct nli_flow){ from, to, flow->volume };
		graph->arcs[count++] = (struct nli_flow){ to, from, flow->volume };
	}
	nli_sort(graph->arcs, count, sizeof(*graph->arcs), compare_arcs);
	for (size_t i = 0; i < count; i++)
		if (kept && !compare_arcs(&graph->arcs[kept - 1], &graph->arcs[i])) {
			graph->arcs[kept - 1].volume += graph->arcs[i].volume;
		} else {
			graph->first[graph->arcs[i].from + 1]++;
			graph->arcs[kept++] = graph->arcs[i];
		}
	for (uint32_t vertex = 0; vertex < graph->vertices; vertex++)
		graph->first[vertex + 1] += graph->first[vertex];
	return 0;
}

void nli_comm_graph_release(struct nli_comm_graph *graph)
{
	free(graph->first);
	free(graph->arcs);
}

/* A matrix's lines may be too long to take whole, so it is read word by word. */
struct reader {
	struct nli_traffic *traffic;
	char word[64];
	size_t length;
	uint32_t row, column;
	bool is_in_comment;
};

static int end_word(struct reader *reader, struct netloc_error *err)
{
	struct nli_traffic *traffic = reader->traffic;
	char *word = reader->word, *end = word + 1;
	double volume;

	if (!reader->length)
		return 0;
	word[reader->length] = '\0';
	volume = reader->length == 1 && *word == '0' ? 0 : strtod(word, &end);
	reader->length = 0;
	if (*end || !(volume >= 0 && volume <= VOLUME_MAX))
		return nli_fail(err, -EBADMSG, "row %u, column %u: '%s' is no number from 0 up",
				reader->row + 1, reader->column + 1, word);
	if (reader->column == COLUMNS_MAX || traffic->flows.count == FLOWS_MAX)
		return nli_fail(err, -EFBIG,
				"a matrix has at most %d ranks, and %d entries that are not 0",
				COLUMNS_MAX, FLOWS_MAX);
	nli_traffic_add(traffic, reader->row, reader->column++, volume);
	return traffic->rc < 0 ? nli_fail_memory(err) : 0;
}

static int end_row(struct reader *reader, struct netloc_error *err)
{
	struct nli_traffic *traffic = reader->traffic;
	int rc = end_word(reader, err);

	reader->is_in_comment = false;
	if (rc < 0 || !reader->column)
		return rc;
	if (!reader->row)
		traffic->ranks = reader->column;
	if (reader->column != traffic->ranks)
		return nli_fail(err, -EBADMSG,
				"the matrix is ragged: row %u has %s, and row 1 has %u",
				reader->row + 1, nli_counted(reader->column, "number").text,
				traffic->ranks);
	if (reader->row == traffic->ranks)
		return nli_fail(err, -EBADMSG,
				"the matrix is not square: it has more rows than its %s",
				nli_counted(traffic->ranks, "column").text);
	reader->row++;
	reader->column = 0;
	return 0;
}

static int read_char(struct reader *reader, char c, struct netloc_error *err)
{
	if (!c)
		return nli_fail(err, -EBADMSG, "it is not text; if it is UTF-16, save it as UTF-8");
	if (c == '\n' || c == '\r')
		return end_row(reader, err);
	reader->is_in_comment |= c == '#';
	if (reader->is_in_comment || ((c < '0' || c > '9') && strchr(SEPARATORS, c)))
		return end_word(reader, err);
	if (reader->length + 1 == sizeof(reader->word))
		return nli_fail(err, -EBADMSG, "row %u, column %u is too long for a number",
				reader->row + 1, reader->column + 1);
	reader->word[reader->length++] = c;
	return 0;
}

int nli_traffic_read(struct nli_traffic *traffic, const char *path, struct netloc_error *err)
{
	struct reader reader = { .traffic = traffic };
	struct netloc_error cause;
	struct nli_input input;
	int count = nli_input_open(&input, path, err), rc = 0;
	const char *bytes;

	if (!count)
		nli_input_skip_blanks(&input);
	while (count >= 0 && !rc && (count = nli_input_chunk(&input, &bytes, err)) > 0)
		for (int i = 0; i < count && !rc; i++)
			rc = read_char(&reader, bytes[i], &cause);
	nli_input_close(&input);
	if (count < 0)
		return count;
	if (!rc)
		rc = end_row(&reader, &cause);
	if (!rc && !reader.row)
		rc = nli_fail(&cause, -ENODATA, "it has no number");
	if (!rc && reader.row < traffic->ranks)
		rc = nli_fail(&cause, -EBADMSG, "the matrix is not square: it has %s of %u numbers",
			      nli_counted(reader.row, "row").text, traffic->ranks);
	return rc < 0 ? nli_fail(err, rc, "%s: %s", input.name, cause.text) : 0;
}
