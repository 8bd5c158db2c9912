/* SPDX-License-Identifier: BSD-3-Clause */
/* Every option, said once: parsing, flags and `netloc config` read this table. */
#pragma once

#include "netloc/util/error.h"

enum nli_option {
	NLI_OPTION_SOURCE,
	NLI_OPTION_SCOPE,
	NLI_OPTION_TABLES,
	NLI_OPTION_EXPORT,
	NLI_OPTION_HOST,
	NLI_OPTION_FABRIC,
	NLI_OPTION_HWLOC_DIR,
	NLI_OPTION_NAME_MAP,
	NLI_OPTION_HOST_PATTERN,
	NLI_OPTION_WINDOW,
	NLI_OPTION_TIMEOUT,
	NLI_OPTION_RETRIES,
	NLI_OPTION_RATE,
	NLI_OPTION_DEADLINE,
	NLI_OPTION_M_KEY_FILE,
	NLI_OPTION_LOG_LEVEL,
	NLI_OPTION_LOG_FILE,
	NLI_OPTION_TOPOFILE,
	NLI_OPTION_PARTITION,
	NLI_OPTION_CURRENTSLOTS,
	NLI_OPTIONS,
};

enum nli_scope {
	NLI_SCOPE_OFF,
	NLI_SCOPE_LOCAL,
	NLI_SCOPE_NEAR,
	NLI_SCOPE_FABRIC,
	NLI_SCOPE_SUMMARY
};
enum nli_tables { NLI_TABLES_AUTO, NLI_TABLES_YES, NLI_TABLES_NO };
enum nli_level { NLI_LOG_OFF, NLI_LOG_ERROR, NLI_LOG_WARNING, NLI_LOG_INFO, NLI_LOG_DEBUG };

/* The scanner holds a request to these limits itself, whoever sends it. */
#define NLI_WINDOW_MAX 64
#define NLI_TIMEOUT_MAX_MS 60000
#define NLI_RETRIES_MAX 16
#define NLI_DEADLINE_MAX_S 86400

/* An option is a choice if it has choices, a number if it has a maximum, and text otherwise. */
struct nli_option_def {
	const char *name;
	const char *variable;
	const char *fallback;
	const char *const *choices;
	unsigned min, max;
	const char *help;
};

extern const struct nli_option_def nli_options[NLI_OPTIONS];

/* By name or by variable, in any case; NLI_OPTIONS if there is none. */
enum nli_option nli_option_find(const char *name);

/* Check a value, and give the number or the position of the choice that it stands for. */
int nli_option_parse(enum nli_option option, const char *text, unsigned *number,
		     struct netloc_error *err);

/* What the option accepts, as "off, local, near or fabric" or "1 to 64"; empty for text. */
void nli_option_range(enum nli_option option, char *text, size_t size);
