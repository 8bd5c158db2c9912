/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Taking a line apart. Each function steps over blanks, which are never required, and then over
 * what it takes; when that is not there it returns false and leaves the cursor.
 */
#pragma once

#include "netloc/model/link.h"

bool nli_take(char **cursor, const char *literal);
bool nli_take_decimal(char **cursor, unsigned max, unsigned *value);
/* With or without "0x". */
bool nli_take_hex(char **cursor, uint64_t *value);
/* From an opening character to `closing`, which is overwritten to end the text. */
bool nli_take_text(char **cursor, char open_options, const char *closing, char **text);
/* From a quote to the last one on the line: no format escapes those in a description. */
bool nli_take_quoted(char **cursor, char quote, char **text);
/* "4x" */
bool nli_take_width(char **cursor, uint8_t *lanes);
/* "HDR" */
bool nli_take_speed(char **cursor, uint8_t *speed);

/* A speed from the Gb/s of a lane, as in "50" or "FDR10"; unknown for any other text. */
uint8_t nli_lane_speed(const char *text);

bool nli_at_end(const char *cursor);
