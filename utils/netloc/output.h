/* SPDX-License-Identifier: BSD-3-Clause */
/* Where a command writes: the file that -o names, or standard output. */
#pragma once

#include <stdio.h>

#include "utils/netloc/cli.h"

typedef int output_fn(const void *arg, FILE *stream, struct netloc_error *err);

/* A failure is printed, and leaves no file or the old one. */
enum status output_write(const struct cli *cli, output_fn *write, const void *arg);
enum status output_write_to(const char *path, output_fn *write, const void *arg);
bool output_is_standard(const struct cli *cli);

/* Colour on standard output. It only ever repeats what the words say. */
enum colour { COLOUR_NONE, COLOUR_RED, COLOUR_GREEN, COLOUR_YELLOW, COLOUR_CYAN };

/* The escape sequence that begins a colour, and that ends it for COLOUR_NONE; or "". */
const char *colour_code(enum colour colour);
