/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/hwloc/names.h"

#include <stdio.h>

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
