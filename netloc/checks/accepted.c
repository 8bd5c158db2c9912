/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/checks/accepted.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/util/input.h"

#define BLANKS " \t"

static int fail_kind(const char *name, struct netloc_error *err)
{
	struct netloc_error list = { "" };

	for (int kind = 0; kind < NLI_FINDING_KINDS; kind++)
		nli_error_list(&list, nli_check_defs[kind].name);
	return nli_fail(err, -EINVAL, "there is no kind of finding '%.60s'; choose from %s", name,
			list.text);
}

int nli_accepted_add(struct nli_accepted *accepted, char *line, struct netloc_error *err)
{
	const char *name = strtok_r(line, BLANKS, &line);
	struct netloc_error pattern = { "" };
	struct nli_acceptance *acceptance;
	enum nli_finding_kind kind = 0;

	if (!name)
		return 0;
	while (kind < NLI_FINDING_KINDS && strcasecmp(name, nli_check_defs[kind].name) != 0)
		kind++;
	if (kind == NLI_FINDING_KINDS)
		return fail_kind(name, err);
	for (const char *word; (word = strtok_r(NULL, BLANKS, &line));)
		nli_error_set(&pattern, "%s%s%s", pattern.text, *pattern.text ? " " : "", word);
	acceptance = NLI_APPEND(&accepted->lines);
	if (acceptance)
		*acceptance =
			(struct nli_acceptance){ kind, strdup(*pattern.text ? pattern.text : "*") };
	return acceptance && acceptance->pattern ? 0 : nli_fail_memory(err);
}

static int add_line(char *line, void *accepted, struct netloc_error *err)
{
	return nli_accepted_add(accepted, line, err);
}

int nli_accepted_read(struct nli_accepted *accepted, const char *path, struct netloc_error *err)
{
	return nli_input_each_line(path, add_line, accepted, err);
}

void nli_accepted_release(struct nli_accepted *accepted)
{
	NLI_EACH(line, &accepted->lines)
		free(line->pattern);
	free(accepted->lines.items);
}

bool nli_is_accepted(const struct nli_accepted *accepted, enum nli_finding_kind kind,
		     const char *subject)
{
	NLI_EACH(line, &accepted->lines)
		if (line->kind == kind && !fnmatch(line->pattern, subject, FNM_CASEFOLD))
			return true;
	return false;
}
