/* SPDX-License-Identifier: BSD-3-Clause */
/* Colour on standard output. It only ever repeats what the words say. */
#pragma once

enum colour { COLOUR_NONE, COLOUR_RED, COLOUR_GREEN, COLOUR_YELLOW, COLOUR_CYAN };

/* The escape sequence that begins a colour, and that ends it for COLOUR_NONE; or "". */
const char *colour_code(enum colour colour);
