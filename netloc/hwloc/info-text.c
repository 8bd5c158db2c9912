/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/hwloc/info-text.h"

#include <stdio.h>
#include <string.h>

#include "netloc/util/text.h"

const char *const nli_node_subtypes[] = {
	"", "IBAdapter", "IBSwitch", "IBRouter", "IBAggregationNode", NULL,
};

void nli_ascii_escape(const char *text, char *escaped, size_t size)
{
	const char *end = escaped + size;

	for (; *text && escaped + sizeof("\\xff") <= end; text++) {
		unsigned char byte = (unsigned char)*text;

		if (byte < ' ' || byte > '~' || byte == '\\')
			escaped += sprintf(escaped, "\\x%02x", byte);
		else
			*escaped++ = *text;
	}
	*escaped = '\0';
}

char *nli_ascii_unescape(const char *escaped, char *text, size_t size)
{
	size_t length = 0;

	while (*escaped && length + 1 < size) {
		int high = nli_starts_with(escaped, "\\x") ? nli_hex_digit(escaped[2]) : -1;
		int low = high < 0 ? -1 : nli_hex_digit(escaped[3]);

		text[length++] = (char)(low < 0 ? *escaped : high << 4 | low);
		escaped += low < 0 ? 1 : strlen("\\xff");
	}
	text[length] = '\0';
	return text;
}
