/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/util/hostlist.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/util/text.h"

#define SEPARATORS ", \t\r\n"
#define DIGITS "0123456789"
#define DIGITS_MAX 18
/* Slurm keeps a number in 32 bits in places, and refuses longer ranges. */
#define PRINTED_DIGITS_MAX 9
#define RANGE_MAX 16384

struct range {
	unsigned long long low, high;
	int width; /* the lower bound sets the padding */
};

struct expansion {
	struct nli_hostlist *list;
	const char *end; /* of the word */
	char name[NLI_NAME_MAX + DIGITS_MAX + 1];
	struct netloc_error *err;
};

static bool take_number(const char **cursor, unsigned long long *number)
{
	size_t length = strspn(*cursor, DIGITS);

	*number = strtoull(*cursor, NULL, 10);
	*cursor += length;
	return length && length <= DIGITS_MAX;
}

/* "07" or "01-16", up to the comma or the bracket after it. */
static bool take_range(const char **cursor, struct range *range)
{
	*cursor += strspn(*cursor, " ");
	range->width = (int)strspn(*cursor, DIGITS);
	if (!take_number(cursor, &range->low))
		return false;
	range->high = range->low;
	if (**cursor == '-' && (++*cursor, !take_number(cursor, &range->high)))
		return false;
	return range->low <= range->high && (**cursor == ',' || **cursor == ']');
}

/* Find where a word ends and how many names it has, before making any. NULL if it is malformed. */
static const char *measure(const char *word, double *count)
{
	for (*count = 1; *word && !strchr(SEPARATORS, *word); word++) {
		struct range range;
		double choices = 0;

		if (*word == ']')
			return NULL;
		if (*word != '[')
			continue;
		while (*word != ']') {
			word++;
			if (!take_range(&word, &range))
				return NULL;
			choices += (double)(range.high - range.low + 1);
		}
		*count *= choices;
	}
	return word;
}

static int add_name(const struct expansion *expansion, size_t length)
{
	char *name = strndup(expansion->name, length);
	char **slot = name ? NLI_APPEND(&expansion->list->names) : NULL;

	if (!slot) {
		free(name);
		return nli_fail_memory(expansion->err);
	}
	*slot = name;
	return 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): each level lengthens a name of bounded length. */
static int expand(struct expansion *expansion, const char *rest, size_t length)
{
	struct range range;
	int rc = 0;

	while (rest < expansion->end && *rest != '[' && length <= NLI_NAME_MAX)
		expansion->name[length++] = *rest++;
	if (length > NLI_NAME_MAX)
		return nli_fail(expansion->err, -EINVAL,
				"the name '%.40s...' is longer than %d characters", expansion->name,
				NLI_NAME_MAX);
	if (rest == expansion->end)
		return add_name(expansion, length);
	for (const char *after = strchr(rest, ']') + 1;
	     *rest++ != ']' && take_range(&rest, &range);)
		for (unsigned long long number = range.low; number <= range.high && !rc; number++) {
			int digits =
				sprintf(expansion->name + length, "%0*llu", range.width, number);

			rc = expand(expansion, after, length + (size_t)digits);
		}
	return rc;
}

int nli_hostlist_add(struct nli_hostlist *list, const char *expression, struct netloc_error *err)
{
	struct expansion expansion = { .list = list, .end = expression, .err = err };
	int rc = 0;

	while (!rc && expansion.end[strspn(expansion.end, SEPARATORS)]) {
		const char *word = expansion.end + strspn(expansion.end, SEPARATORS);
		double count;

		expansion.end = measure(word, &count);
		if (!expansion.end)
			return nli_fail(
				err, -EINVAL,
				"'%.100s' is no host list: brackets hold rising ranges, as in node[01-16,20]",
				word);
		if ((double)list->names.count + count > NLI_HOSTLIST_MAX)
			return nli_fail(err, -E2BIG,
					"with '%.100s' the list has more than %d names", word,
					NLI_HOSTLIST_MAX);
		rc = expand(&expansion, word, 0);
	}
	return rc;
}

void nli_hostlist_release(struct nli_hostlist *list)
{
	for (size_t i = 0; i < list->names.count; i++)
		free(list->names.items[i]);
	free(list->names.items);
	*list = (struct nli_hostlist){ 0 };
}

/* The length of a name without the digits that end it. */
static size_t text_length(const char *name)
{
	size_t length = strlen(name);

	while (length && strchr(DIGITS, name[length - 1]))
		length--;
	return length;
}

bool nli_hostlist_can_hold(const char *name)
{
	return strtoull(name + text_length(name), NULL, 10) < ULLONG_MAX;
}

/* The length before the number that ends a name; 0 if it has none that may go in a bracket. */
static size_t stem_length(const char *name)
{
	size_t length = strlen(name), stem = text_length(name);

	return stem < length && length - stem <= PRINTED_DIGITS_MAX ? stem : 0;
}

/* Print the range that these names begin with, and return how many it covers. */
static size_t print_range(const char *const *names, size_t count, size_t stem, FILE *stream)
{
	const char *low = names[0] + stem;
	unsigned long first = strtoul(low, NULL, 10);
	size_t length = 1;

	for (char next[24]; length < NLI_MIN(count, RANGE_MAX); length++) {
		snprintf(next, sizeof(next), "%0*lu", (int)strlen(low), first + length);
		if (strcmp(next, names[length] + stem) != 0)
			break;
	}
	fprintf(stream, "%s%s%s", low, length > 1 ? "-" : "",
		length > 1 ? names[length - 1] + stem : "");
	return length;
}

char *nli_hostlist_compress(const char *const *names, size_t count)
{
	char *text = NULL;
	size_t size;
	FILE *stream = open_memstream(&text, &size);

	for (size_t first = 0, end; stream && first < count; first = end) {
		size_t stem = stem_length(names[first]);

		for (end = first + 1; stem && end < count && stem_length(names[end]) == stem &&
				      !memcmp(names[first], names[end], stem);)
			end++;
		fputs(first ? "," : "", stream);
		if (end == first + 1) {
			fputs(names[first], stream);
			continue;
		}
		fprintf(stream, "%.*s[", (int)stem, names[first]);
		while (first < end) {
			first += print_range(names + first, end - first, stem, stream);
			fputc(first < end ? ',' : ']', stream);
		}
	}
	if (stream)
		fclose(stream);
	return text;
}

size_t nli_hostlist_fit(const char *expression, size_t width)
{
	size_t length = strnlen(expression, width + 1);
	const char *comma = memrchr(expression, ',', length);

	if (length <= width)
		return length;
	return comma && comma > expression ? (size_t)(comma - expression) : width;
}
