/* SPDX-License-Identifier: BSD-3-Clause */
/* The rows of ibdiagnet2.db_csv, which are not quite CSV: quotes within a text are not escaped. */
#pragma once

#include "netloc/util/array.h"

/* Of a row of titles: a comma, or what a spreadsheet put for it. */
char nli_csv_separator(const char *titles);
/* Take the next field, without its quotes and in place. After the last, the cursor is NULL. */
char *nli_csv_take_field(char **cursor, char separator);
/* Is this title one of the names that `names` joins with "|"? Case does not matter. */
bool nli_csv_is_title(const char *title, const char *names);
