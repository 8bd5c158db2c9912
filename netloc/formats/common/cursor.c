/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/common/cursor.h"

#include <string.h>

static char *after_blanks(const char *cursor)
{
	while (*cursor == ' ' || *cursor == '\t')
		cursor++;
	return (char *)cursor;
}

bool nli_at_end(const char *cursor)
{
	return !*after_blanks(cursor);
}

/* Case does not matter, and a blank in the literal stands for any number of them. */
bool nli_take(char **cursor, const char *literal)
{
	char *c = after_blanks(*cursor);

	for (; *literal; literal++) {
		if (*literal == ' ')
			c = after_blanks(c);
		else if (*c == *literal ||
			 (*c == (*literal ^ 0x20) && nli_to_lower(*c) == nli_to_lower(*literal)))
			c++;
		else
			return false;
	}
	*cursor = c;
	return true;
}

bool nli_take_decimal(char **cursor, unsigned max, unsigned *value)
{
	char *start = after_blanks(*cursor), *c = start;
	uint64_t sum = 0;

	for (; *c >= '0' && *c <= '9' && sum <= max; c++)
		sum = 10 * sum + (unsigned)(*c - '0');
	if (c == start || sum > max)
		return false;
	*value = (unsigned)sum;
	*cursor = c;
	return true;
}

bool nli_take_hex(char **cursor, uint64_t *value)
{
	char *start = after_blanks(*cursor), *c;
	uint64_t sum = 0;

	if (start[0] == '0' && nli_to_lower(start[1]) == 'x')
		start += 2;
	for (c = start; nli_hex_digit(*c) >= 0; c++)
		sum = sum << 4 | (uint64_t)nli_hex_digit(*c);
	if (c == start || c - start > 16)
		return false;
	*value = sum;
	*cursor = c;
	return true;
}

bool nli_take_text(char **cursor, char open_options, const char *closing, char **text)
{
	char *start = after_blanks(*cursor);
	char *end = *start == open_options ? strstr(start + 1, closing) : NULL;

	if (!end)
		return false;
	*end = '\0';
	*text = start + 1;
	*cursor = end + strlen(closing);
	return true;
}

bool nli_take_quoted(char **cursor, char quote, char **text)
{
	char *start = after_blanks(*cursor),
	     *end = *start == quote ? strrchr(start + 1, quote) : NULL;

	if (!end)
		return false;
	*end = '\0';
	*text = start + 1;
	*cursor = end + 1;
	return true;
}

bool nli_take_width(char **cursor, uint8_t *lanes)
{
	char *c = *cursor;
	unsigned count;

	if (!nli_take_decimal(&c, UINT8_MAX, &count) || nli_to_lower(*c) != 'x')
		return false;
	*lanes = (uint8_t)count;
	*cursor = c + 1;
	return true;
}

bool nli_take_speed(char **cursor, uint8_t *speed)
{
	/* FDR10 comes before FDR in the list. */
	for (uint8_t i = 1; nli_speed_names[i]; i++)
		if (nli_take(cursor, nli_speed_names[i])) {
			*speed = i;
			return true;
		}
	return false;
}

uint8_t nli_lane_speed(const char *text)
{
	static const char *const speeds[] = { "",   "2.5", "5",	  "10",	 "FDR10", "14",
					      "25", "50",  "100", "200", NULL };
	int speed = nli_choice_find(speeds, text);

	return (uint8_t)NLI_MAX(speed, 0);
}
