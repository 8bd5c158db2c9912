/* SPDX-License-Identifier: BSD-3-Clause */
/* A file of findings that an admin has accepted: a line for each, with its kind and its subject. */
#pragma once

#include "netloc/checks/check.h"

struct nli_acceptance {
	enum nli_finding_kind kind;
	char *pattern; /* for the subject, as in the shell */
};

/* All zero accepts nothing. */
struct nli_accepted {
	NLI_ARRAY(struct nli_acceptance) lines;
};

int nli_accepted_read(struct nli_accepted *accepted, const char *path, struct netloc_error *err);
/* Add one such line; a kind alone accepts all of it. It changes `line`. */
int nli_accepted_add(struct nli_accepted *accepted, char *line, struct netloc_error *err);
void nli_accepted_release(struct nli_accepted *accepted);
bool nli_is_accepted(const struct nli_accepted *accepted, enum nli_finding_kind kind,
		     const char *subject);
