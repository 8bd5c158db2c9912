/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/util/error.h"

#include <stdio.h>
#include <string.h>

/* Text was cut here, perhaps inside a character, and JSON takes only whole ones. */
static void drop_last_character(char *text)
{
	char *last = strchr(text, '\0') - 1;

	while (last > text && (*last & 0xc0) == 0x80)
		last--;
	if (*last & 0x80)
		*last = '\0';
}

void nli_error_vset(struct netloc_error *err, const char *format, va_list args)
{
	struct netloc_error worded;

	if (!err)
		return;
	if (vsnprintf(worded.text, sizeof(worded.text), format, args) >= (int)sizeof(worded.text))
		drop_last_character(worded.text);
	/* Messages quote files and fabrics, which must not steer the reader's terminal. */
	for (char *c = worded.text; *c; c++)
		if ((unsigned char)*c < ' ' || *c == '\x7f')
			*c = ' ';
	*err = worded;
}

void nli_error_set(struct netloc_error *err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	nli_error_vset(err, format, args);
	va_end(args);
}

void nli_error_list(struct netloc_error *list, const char *item)
{
	nli_error_set(list, "%s%s%s", list->text, *list->text ? ", " : "", item);
}

void nli_error_set_errno(struct netloc_error *err, const char *action, const char *object)
{
	nli_error_set(err, "cannot %s %s: %m", action, object);
}
