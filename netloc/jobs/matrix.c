/* SPDX-License-Identifier: BSD-3-Clause */
/* Only the shape of a file's numbers tells what they are. What could be read two ways is refused.
 */
#include "netloc/jobs/matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/jobs/hostfile.h"
#include "netloc/jobs/matrix-cells.h"
#include "netloc/util/input.h"

#define OUT_OF_ORDER "its headings are not in the order of the ranks; sort the rows and the columns"

/* The numbers without their headings. */
struct block {
	const struct nli_matrix_cells *cells;
	uint32_t top, first;
	uint32_t rows, width;
};

/* Do the numbers of the top row, or else of the first column, count up from 0 or 1 after `skip`? */
static bool counts_ranks(const struct block *block, bool is_row, uint32_t skip)
{
	uint32_t length = (is_row ? block->width : block->rows) - skip, found = 0;
	double start = -1;

	NLI_EACH(cell, &block->cells->all) {
		uint32_t along = is_row ? cell->to - block->first : cell->from;

		if ((is_row ? cell->from : cell->to - block->first) || along < skip)
			continue;
		if (!found++)
			start = cell->volume - (along - skip);
		if (cell->volume != start + (along - skip))
			return false;
	}
	return (start == 0 && found == length - 1) || (start == 1 && found == length);
}

static bool has_list_header(const struct nli_matrix_cells *cells)
{
	return cells->header.from_word && cells->header.to_word;
}

/* Headings may be the ranks' numbers, and a data frame numbers the rows of a list. */
static int skip_numbered_headings(struct block *block, struct netloc_error *err)
{
	const struct nli_matrix_cells *cells = block->cells;
	bool has_top = false, has_left = false;

	if (has_list_header(cells)) {
		has_left = block->width == NLI_LIST_COLUMNS + 1 &&
			   cells->header.words == NLI_LIST_COLUMNS;
	} else if (block->width == block->rows && cells->top.first == block->first + 1) {
		has_top = has_left = counts_ranks(block, true, 1) && counts_ranks(block, false, 1);
		if (!has_top && cells->numbers + 1 == (uint64_t)block->rows * block->width)
			return nli_fail(err, -EBADMSG, OUT_OF_ORDER);
	} else if (block->width == block->rows + 1) {
		has_left = cells->header.words >= block->rows && counts_ranks(block, false, 0);
	} else if (block->width + 1 == block->rows && block->width != NLI_LIST_COLUMNS) {
		has_top = counts_ranks(block, true, 0);
	}
	*block = (struct block){ cells, has_top, block->first + has_left, block->rows - has_top,
				 block->width - has_left };
	return 0;
}

static int check_rows(const struct block *block, struct netloc_error *err)
{
	const struct nli_matrix_cells *cells = block->cells;

	if (cells->labelled.words && cells->labelled.word_column >= block->first)
		return nli_fail(err, -EBADMSG, "row %u, column %u: '%s' is no number from 0 up",
				cells->labelled.number, cells->labelled.word_column + 1,
				cells->labelled.word.text);
	if (cells->shortest.columns < cells->end)
		return nli_fail(
			err, -EBADMSG, "the matrix is ragged: row %u has %s, and row %u has %u",
			cells->shortest.number, nli_counted(cells->shortest.numbers, "number").text,
			cells->widest.number, cells->widest.numbers);
	return 0;
}

static bool has_blanks(const struct nli_matrix_cells *cells)
{
	return cells->numbers < (uint64_t)cells->rows * (cells->end - cells->first);
}

static bool is_rank(double number)
{
	return number < NLI_RANKS_MAX && number == floor(number);
}

/* A row of three numbers, whose cells begin at `*next`. */
static void take_three(const struct block *block, uint32_t row, size_t *next,
		       double numbers[NLI_LIST_COLUMNS])
{
	const struct nli_flow *cells = block->cells->all.items;

	memset(numbers, 0, NLI_LIST_COLUMNS * sizeof(*numbers));
	for (; *next < block->cells->all.count && cells[*next].from == row; ++*next)
		if (cells[*next].to >= block->first)
			numbers[cells[*next].to - block->first] = cells[*next].volume;
}

static int add_list(const struct block *block, struct nli_traffic *traffic,
		    struct netloc_error *err)
{
	const struct nli_matrix_cells *cells = block->cells;
	uint32_t from = 0, to = 1, lowest = NLI_NONE;
	double numbers[NLI_LIST_COLUMNS];
	size_t next = 0;

	if (block->width != NLI_LIST_COLUMNS || has_blanks(cells) ||
	    (has_list_header(cells) && cells->header.words != NLI_LIST_COLUMNS))
		return nli_fail(err, -EBADMSG, "not every row is 'from to bytes'");
	if (has_list_header(cells)) {
		from = cells->header.from_word - 1;
		to = cells->header.to_word - 1;
	}
	for (uint32_t row = 0; row < block->rows; row++) {
		take_three(block, row, &next, numbers);
		if (!is_rank(numbers[from]) || !is_rank(numbers[to]))
			return nli_fail(
				err, -EBADMSG,
				"row %u: in a list of 'from to bytes', ranks are whole and below %d",
				cells->top.number + row, NLI_RANKS_MAX);
		traffic->ranks =
			NLI_MAX(traffic->ranks, (uint32_t)NLI_MAX(numbers[from], numbers[to]) + 1);
		lowest = NLI_MIN(lowest, (uint32_t)NLI_MIN(numbers[from], numbers[to]));
		nli_traffic_add(traffic, (uint32_t)numbers[from], (uint32_t)numbers[to],
				numbers[NLI_LIST_COLUMNS - from - to]);
	}
	traffic->flows.count = nli_flows_merge(traffic->flows.items, traffic->flows.count);
	return lowest == 1 ? NLI_MATRIX_LIST_FROM_1 : NLI_MATRIX_LIST;
}

/* A rank seldom sends to itself, so a diagonal hints at a list. */
static bool may_be_list(const struct block *block)
{
	bool has_ranks = true, has_diagonal = false;
	double numbers[NLI_LIST_COLUMNS];
	size_t next = 0;

	for (uint32_t row = 0; row < NLI_LIST_COLUMNS; row++) {
		take_three(block, row, &next, numbers);
		has_ranks &= is_rank(numbers[0]) && is_rank(numbers[1]) && numbers[0] != numbers[1];
		has_diagonal |= numbers[row] > 0;
	}
	return has_ranks && has_diagonal;
}

/* Is the last cell the sum of its row, of its column, and of all the rest? */
static bool ends_with_sums(const struct block *block)
{
	double sums[2][2] = { { 0 } };

	NLI_EACH(cell, &block->cells->all)
		if (cell->from >= block->top && cell->to >= block->first)
			sums[cell->from + 1 == block->top + block->rows]
			    [cell->to + 1 == block->first + block->width] += cell->volume;
	return fabs(sums[0][0] - sums[1][1]) + fabs(sums[0][1] - sums[1][1]) +
		       fabs(sums[1][0] - sums[1][1]) <
	       sums[1][1] / 1000;
}

/* Where cells are blank, the outermost rows and columns may be too. Only headings tell of those. */
static int find_edges(struct block *block, struct netloc_error *err)
{
	const struct nli_matrix_cells *cells = block->cells;
	uint32_t first = cells->labelled.words ? cells->labelled.word_column + 1 : 0;
	uint32_t width = cells->shortest.columns - first;

	if (!has_blanks(cells) || block->top || block->first != cells->first)
		return 0;
	if (width != block->width && (!cells->labelled.words || cells->header.words < width))
		return nli_fail(
			err, -EBADMSG,
			"its first or last column is blank; write 0 in it, or give headings");
	block->first = first;
	block->width = width;
	return 0;
}

static int add_square(struct block *block, struct nli_traffic *traffic, struct netloc_error *err)
{
	const struct nli_matrix_cells *cells = block->cells;

	if (block->width > NLI_MATRIX_RANKS_MAX)
		return nli_fail(err, -EFBIG, NLI_MATRIX_TOO_WIDE, NLI_MATRIX_RANKS_MAX);
	if (block->rows != block->width)
		return nli_fail(err, -EBADMSG, "the matrix is not square: it has %s of %s",
				nli_counted(block->rows, "row").text,
				nli_counted(block->width, "number").text);
	if (cells->order.descends ||
	    (cells->header.words >= block->width && cells->header.order.descends))
		return nli_fail(err, -EBADMSG, OUT_OF_ORDER);
	if ((cells->labelled.words || cells->header.words) && ends_with_sums(block))
		return nli_fail(err, -EBADMSG,
				"its last row and column are totals; leave out the sums");
	traffic->ranks = block->width;
	NLI_EACH(cell, &cells->all)
		if (cell->from >= block->top && cell->to >= block->first)
			nli_traffic_add(traffic, cell->from - block->top, cell->to - block->first,
					cell->volume);
	if (block->width == NLI_LIST_COLUMNS && !block->top && may_be_list(block))
		return NLI_MATRIX_EITHER;
	return NLI_MATRIX_SQUARE;
}

static int interpret(const struct nli_matrix_cells *cells, struct nli_traffic *traffic,
		     struct netloc_error *err)
{
	struct block block = { cells, 0, cells->first, cells->rows, cells->end - cells->first };
	int rc;

	if (!cells->numbers)
		return nli_fail(err, -ENODATA, "it has no number, or none in a row of its own");
	rc = skip_numbered_headings(&block, err);
	if (!rc)
		rc = check_rows(&block, err);
	if (!rc && !has_list_header(cells))
		rc = find_edges(&block, err);
	if (rc < 0)
		return rc;
	if (has_list_header(cells) ||
	    (block.width == NLI_LIST_COLUMNS && block.rows != block.width))
		return add_list(&block, traffic, err);
	return add_square(&block, traffic, err);
}

int nli_matrix_read(struct nli_traffic *traffic, const char *path, struct netloc_error *err)
{
	struct nli_matrix_cells cells = { .rows = 0 };
	struct netloc_error cause;
	int rc = nli_matrix_cells_read(&cells, path, err);

	if (!rc) {
		rc = interpret(&cells, traffic, &cause);
		if (rc >= 0 && traffic->rc < 0)
			rc = nli_traffic_check(traffic, &cause);
		if (rc < 0)
			nli_error_set(err, "%s: %s", nli_input_name(path), cause.text);
	}
	free(cells.all.items);
	return rc;
}
