/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/util/utf8.h"

#include <errno.h>
#include <iconv.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define REPLACEMENT "\xef\xbf\xbd"

/* The length of the character that `bytes` begins with; 0 if it is not UTF-8; or -ENOMEM. */
static int decode(const char *bytes, wchar_t *character)
{
	char *in = (char *)bytes, *out = (char *)character;
	size_t in_left = strnlen(bytes, 4), out_left = sizeof(*character);
	iconv_t converter;

	*character = (unsigned char)*bytes;
	if (*character < 0x80)
		return 1;
	converter = iconv_open("WCHAR_T", "UTF-8");
	if ((intptr_t)converter == -1)
		return -ENOMEM;
	iconv(converter, &in, &in_left, &out, &out_left);
	iconv_close(converter);
	return out_left ? 0 : (int)(in - bytes);
}

static bool is_control(wchar_t character)
{
	return character < 0x20 || (character >= 0x7f && character < 0xa0);
}

static bool xml_allows(wchar_t character)
{
	return character != 0xfffe && character != 0xffff && character <= 0x10ffff;
}

int nli_text_clean(const char *bytes, char *text, size_t size)
{
	size_t length = 0;

	while (*bytes) {
		wchar_t character;
		int taken = decode(bytes, &character);
		const char *piece = bytes;
		size_t given = (size_t)taken;

		if (taken < 0)
			return taken;
		if (!taken || !xml_allows(character) || is_control(character)) {
			piece = taken && xml_allows(character) ? " " : REPLACEMENT;
			given = strlen(piece);
		}
		if (length + given >= size)
			break;
		memcpy(text + length, piece, given);
		length += given;
		bytes += taken ? taken : 1;
	}
	text[length] = '\0';
	return (int)length;
}
