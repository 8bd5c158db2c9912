/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/ibdiagnet/csv.h"

#include <string.h>
#include <strings.h>

#include "netloc/util/text.h"

char nli_csv_separator(const char *titles)
{
	const char *found = strpbrk(titles, ",;\t");

	return *(found ? found : ",");
}

static bool ends_field(const char *text, char separator)
{
	text += strspn(text, " ");
	return !*text || *text == separator;
}

/* A text ends with the quote before a separator. Spreadsheets double the quotes within. */
static char *unquote(char *field, char separator)
{
	char *kept = field, *c = field + 1;

	for (; *c && !(*c == '"' && ends_field(c + 1, separator)); c++) {
		*kept++ = *c;
		c += c[0] == '"' && c[1] == '"' && !ends_field(c + 2, separator);
	}
	*kept = '\0';
	return c;
}

char *nli_csv_take_field(char **cursor, char separator)
{
	char *field = *cursor + strspn(*cursor, " ");
	bool is_quoted = *field == '"';
	char *end = strchr(is_quoted ? unquote(field, separator) : field, separator);

	*cursor = end ? end + 1 : NULL;
	if (end)
		*end = '\0';
	return is_quoted ? field : nli_trim(field);
}

bool nli_csv_is_title(const char *title, const char *names)
{
	for (size_t length; *names; names += length + (names[length] == '|')) {
		length = strcspn(names, "|");
		if (!strncasecmp(title, names, length) && !title[length])
			return true;
	}
	return false;
}
