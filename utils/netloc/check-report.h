/* SPDX-License-Identifier: BSD-3-Clause */
/* What `netloc check` prints. */
#pragma once

#include "netloc/checks/accepted.h"
#include "utils/netloc/cli.h"

/* The checks of all fabrics. */
struct verdict {
	struct nli_accepted accepted;
	NLI_ARRAY(struct nli_check) checks;
	NLI_ARRAY(const struct nli_finding *) findings; /* worst first, without the accepted */
	size_t accepted_count;
	size_t of_severity[NLI_SEVERITY_ERROR + 1];
};

/* Was this kind of check not made on some fabric, though the admin wants it? */
bool verdict_skips(const struct verdict *verdict, enum nli_finding_kind kind);
/* The pairs and the credit loop of all fabrics together. */
struct nli_check verdict_totals(const struct verdict *verdict);

enum status verdict_print_text(const struct verdict *verdict, bool shows_all);
enum status verdict_print_json(const struct verdict *verdict);
