/* SPDX-License-Identifier: BSD-3-Clause */
/* What `netloc check` prints. */
#pragma once

#include "utils/netloc/check-results.h"

enum status verdict_print_text(const struct verdict *verdict, bool shows_all);
enum status verdict_print_json(const struct verdict *verdict);
