/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/util/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

struct nli_word nli_guid_colons(uint64_t guid)
{
	struct nli_word word = { "0000:0000:0000:0000" };

	/* By hand: a large fabric's XML holds a million of these. */
#pragma GCC unroll 16
	for (int i = 0; i < 16; i++)
		word.text[i + i / 4] = "0123456789abcdef"[(guid >> (60 - 4 * i)) & 15];
	return word;
}

static struct nli_word hex_digits(uint64_t value, int count)
{
	struct nli_word word = { "0x" };

	for (; count--; value >>= 4)
		word.text[2 + count] = "0123456789abcdef"[value & 15];
	return word;
}

struct nli_word nli_guid_hex(uint64_t guid)
{
	return hex_digits(guid, 16);
}

struct nli_word nli_hex(uint64_t value)
{
	return hex_digits(value, 16 - __builtin_clzll(value | 1) / 4);
}

struct nli_word nli_decimal(uint64_t value)
{
	struct nli_word word = { "" };
	size_t length = 1;

	for (uint64_t rest = value; rest > 9; rest /= 10)
		length++;
	for (; length--; value /= 10)
		word.text[length] = (char)('0' + value % 10);
	return word;
}

struct nli_word nli_time_utc(int64_t seconds)
{
	struct nli_word word = { "" };
	time_t when = seconds;
	struct tm parts;

	if (!gmtime_r(&when, &parts) || !strftime(word.text, sizeof(word.text), "%FT%TZ", &parts))
		word.text[0] = '\0';
	return word;
}

/* Not <ctype.h>: the host program's locale must not change what a name is. */
static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static bool is_alnum(char c)
{
	return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool nli_guid_parse(const char *text, uint64_t *guid)
{
	bool prefixed = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
	unsigned digits = 0;
	uint64_t value = 0;

	for (const char *c = text + (prefixed ? 2 : 0); *c; c++) {
		int digit = nli_hex_digit(*c);

		if (*c == ':' && !prefixed && (c - text) % 5 == 4 && digits < 16)
			continue;
		if (digit < 0 || ++digits > 16)
			return false;
		value = value << 4 | (uint64_t)digit;
	}
	if (digits < (prefixed ? 1 : 16))
		return false;
	*guid = value;
	return true;
}

bool nli_uint_parse(const char *text, uint64_t max, uint64_t *value)
{
	uint64_t sum = 0;

	if (!*text)
		return false;
	for (; *text; text++)
		if (!is_digit(*text) || __builtin_mul_overflow(sum, 10, &sum) ||
		    __builtin_add_overflow(sum, (uint64_t)(*text - '0'), &sum))
			return false;
	if (sum > max)
		return false;
	*value = sum;
	return true;
}

bool nli_number_parse(const char *text, uint64_t max, uint64_t *value)
{
	uint64_t hex;

	if (text[0] != '0' || (text[1] != 'x' && text[1] != 'X'))
		return nli_uint_parse(text, max, value);
	if (!nli_guid_parse(text, &hex) || hex > max)
		return false;
	*value = hex;
	return true;
}

bool nli_time_parse(const char *text, int64_t *seconds)
{
	struct tm parts = { 0 };
	const char *end = strptime(text, "%Y-%m-%dT%H:%M:%SZ", &parts);

	if (!end || *end || parts.tm_year < 70)
		return false;
	*seconds = timegm(&parts);
	return true;
}

/* Compare the numbers that both strings begin with, and step over them. */
static int compare_numbers(const char **a, const char **b)
{
	const char *digits_a = *a + strspn(*a, "0");
	const char *digits_b = *b + strspn(*b, "0");
	size_t length_a = strspn(digits_a, "0123456789");
	size_t length_b = strspn(digits_b, "0123456789");

	*a = digits_a + length_a;
	*b = digits_b + length_b;
	if (length_a != length_b)
		return NLI_ORDER(length_a, length_b);
	return memcmp(digits_a, digits_b, length_a);
}

/* Not strverscmp, which reads a leading zero as a fraction and puts node010 before node09. */
int nli_natural_compare(const char *a, const char *b)
{
	const char *rest_a = a, *rest_b = b;

	while (*rest_a || *rest_b) {
		int order;

		if (is_digit(*rest_a) && is_digit(*rest_b))
			order = compare_numbers(&rest_a, &rest_b);
		else
			order = (unsigned char)*rest_a++ - (unsigned char)*rest_b++;
		if (order)
			return order;
	}
	return strcmp(a, b);
}

static int compare_names(const void *a, const void *b)
{
	return nli_natural_compare(*(const char *const *)a, *(const char *const *)b);
}

void nli_names_sort_unique(struct nli_texts *names)
{
	size_t count = 0;

	NLI_SORT(names, compare_names);
	for (size_t i = 0; i < names->count; i++)
		if (!count || strcmp(names->items[count - 1], names->items[i]) != 0)
			names->items[count++] = names->items[i];
	names->count = count;
}

bool nli_is_name_char(char c)
{
	return is_alnum(c) || c == '.' || c == '_' || c == '-';
}

bool nli_is_name(const char *text)
{
	size_t length = 0;

	while (nli_is_name_char(text[length]))
		length++;
	return is_alnum(text[0]) && !text[length] && length <= NLI_NAME_MAX;
}

/* Not strncasecmp(): an index is sorted in one program's locale, and searched in another's. */
static int compare_without_case(const char *a, const char *b, size_t length)
{
	for (size_t i = 0; i < length; i++)
		if (!a[i] || nli_to_lower(a[i]) != nli_to_lower(b[i]))
			return nli_to_lower(a[i]) - nli_to_lower(b[i]);
	return 0;
}

/* A single letter is usually a rack's or a row's, unless the name has no longer word. */
struct nli_label nli_name_stem(const char *name)
{
	struct nli_label words = { "" }, letters = { "" };
	size_t length = 0, all = 0, run = 0;

	for (size_t i = 0; i <= NLI_NAME_MAX; i++) {
		int c = nli_to_lower(name[i]);

		if (c >= 'a' && c <= 'z') {
			words.text[length + run++] = letters.text[all++] = (char)c;
			continue;
		}
		length += run > 1 ? run : 0;
		run = 0;
		if (!c || c == '.')
			break;
	}
	words.text[length] = '\0';
	return length ? words : letters;
}

static const struct {
	const char *name;
	int64_t seconds;
} units[] = {
	{ "week", 604800 }, { "day", 86400 }, { "hour", 3600 }, { "minute", 60 }, { "second", 1 }
};

struct nli_label nli_duration_name(int64_t seconds)
{
	size_t unit = 1;

	while (unit + 1 < NLI_COUNT(units) && seconds < 2 * units[unit].seconds)
		unit++;
	return nli_counted((uint64_t)(seconds / units[unit].seconds), units[unit].name);
}

bool nli_duration_parse(const char *text, int64_t *seconds)
{
	size_t digits = strspn(text, "0123456789");
	const char *word = text + digits + strspn(text + digits, " ");
	size_t length = strlen(word) -
			(strlen(word) > 1 && nli_ends_with(word, "s") && strcmp(word, "ms") != 0);
	uint64_t count;

	if (!nli_uint_parse(nli_label("%.*s", (int)digits, text).text, INT32_MAX, &count))
		return false;
	for (size_t unit = NLI_COUNT(units); unit--;)
		if (!strncmp(word, units[unit].name, length)) {
			*seconds = (int64_t)count * units[unit].seconds;
			return true;
		}
	return false;
}

bool nli_is_short_for(const char *name, const char *full)
{
	return !compare_without_case(name, full, strlen(name)) && full[strlen(name)] == '.';
}

bool nli_is_same_host(const char *a, const char *b)
{
	return !compare_without_case(a, b, SIZE_MAX) || nli_is_short_for(a, b) ||
	       nli_is_short_for(b, a);
}

int nli_short_name_compare(const char *a, const char *b)
{
	size_t a_length = strcspn(a, "."), b_length = strcspn(b, ".");

	if (a_length != b_length)
		return NLI_ORDER(a_length, b_length);
	return compare_without_case(a, b, a_length);
}

bool nli_starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

bool nli_ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text), suffix_length = strlen(suffix);

	return length >= suffix_length && !strcmp(text + length - suffix_length, suffix);
}

char *nli_trim(char *text)
{
	static const char blanks[] = " \t\r\n";
	size_t length;

	text += strspn(text, blanks);
	length = strlen(text);
	while (length && strchr(blanks, text[length - 1]))
		length--;
	text[length] = '\0';
	return text;
}

int nli_choice_find(const char *const *choices, const char *text)
{
	for (int i = 0; choices[i]; i++)
		if (!strcasecmp(choices[i], text))
			return i;
	return -1;
}

char *nli_skip_bom(char *text)
{
	return nli_starts_with(text, "\xef\xbb\xbf") ? text + 3 : text;
}

struct nli_label nli_label(const char *format, ...)
{
	struct nli_label label;
	va_list args;

	va_start(args, format);
	vsnprintf(label.text, sizeof(label.text), format, args);
	va_end(args);
	return label;
}

struct nli_label nli_counted(uint64_t count, const char *noun)
{
	const char *plural = nli_ends_with(noun, "ch") ? "es" : "s";

	return nli_label("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : plural);
}

char *nli_memstream_close(FILE *stream, char **textp)
{
	bool failed;

	if (!stream)
		return NULL;
	failed = ferror(stream);
	if (fclose(stream) || failed) {
		free(*textp);
		*textp = NULL;
	}
	return *textp;
}

size_t nli_shared_words(const char *a, const char *b, size_t limit)
{
	size_t shared = 0;

	for (size_t i = 0; i < limit && a[i] && a[i] == b[i] && a[i + 1] && b[i + 1]; i++)
		if (strchr("-_.", a[i]))
			shared = i + 1;
	return shared;
}
