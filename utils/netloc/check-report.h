/* SPDX-License-Identifier: BSD-3-Clause */
/* What `netloc check` prints. */
#pragma once

#include "utils/netloc/check-results.h"

enum status check_results_print_text(const struct check_results *results, bool shows_all);
enum status check_results_print_json(const struct check_results *results);
