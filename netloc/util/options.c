/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/util/options.h"

#include <stdio.h>
#include <strings.h>

#include "netloc/util/text.h"

static const char *const scopes[] = { "off", "local", "near", "fabric", "summary", NULL };
static const char *const tables[] = { "auto", "yes", "no", NULL };
static const char *const levels[] = { "off", "error", "warning", "info", "debug", NULL };

const struct nli_option_def nli_options[NLI_OPTIONS] = {
	[NLI_OPTION_SOURCE] = {
		.name = "source", .variable = "NETLOC_SOURCE", .fallback = "",
		.help = "A snapshot, a file or 'live', in place of the system's snapshot",
	},
	[NLI_OPTION_SCOPE] = {
		.name = "scope", .variable = "NETLOC_SCOPE", .fallback = "local", .choices = scopes,
		.help = "How much of the fabric the plugin attaches",
	},
	[NLI_OPTION_TABLES] = {
		.name = "tables", .variable = "NETLOC_TABLES", .fallback = "auto", .choices = tables,
		.help = "Whether the plugin attaches forwarding tables",
	},
	[NLI_OPTION_EXPORT] = {
		.name = "export", .variable = "NETLOC_EXPORT", .fallback = "",
		.help = "A directory where the plugin also saves what it gathered",
	},
	[NLI_OPTION_HOST] = {
		.name = "host", .variable = "NETLOC_HOST", .fallback = "",
		.help = "See the fabric as this host",
	},
	[NLI_OPTION_FABRIC] = {
		.name = "fabric", .variable = "NETLOC_FABRIC", .fallback = "",
		.help = "The fabric that counts where there are several",
	},
	[NLI_OPTION_HWLOC_DIR] = {
		.name = "hwloc_dir", .variable = "NETLOC_HWLOC_DIR", .fallback = "",
		.help = "A directory of hosts' hwloc XML, which names their adapters",
	},
	[NLI_OPTION_NAME_MAP] = {
		.name = "name_map", .variable = "NETLOC_NAME_MAP", .fallback = "",
		.help = "A node-name-map; a live scan otherwise uses the system's",
	},
	[NLI_OPTION_HOST_PATTERN] = {
		.name = "host_pattern", .variable = "NETLOC_HOST_PATTERN", .fallback = "",
		.help = "A regular expression whose groups are a description's host and device",
	},
	[NLI_OPTION_WINDOW] = {
		.name = "window", .variable = "NETLOC_WINDOW", .fallback = "4",
		.min = 1, .max = NLI_WINDOW_MAX,
		.help = "MADs in flight during a scan",
	},
	[NLI_OPTION_TIMEOUT] = {
		.name = "timeout", .variable = "NETLOC_TIMEOUT", .fallback = "1000",
		.min = 1, .max = NLI_TIMEOUT_MAX_MS,
		.help = "Milliseconds to wait for the answer to a MAD",
	},
	[NLI_OPTION_RETRIES] = {
		.name = "retries", .variable = "NETLOC_RETRIES", .fallback = "3",
		.max = NLI_RETRIES_MAX,
		.help = "How often a lost MAD is sent again",
	},
	[NLI_OPTION_RATE] = {
		.name = "rate", .variable = "NETLOC_RATE", .fallback = "0", .max = 1000000,
		.help = "The most MADs to send in a second; 0 is no limit",
	},
	[NLI_OPTION_DEADLINE] = {
		.name = "deadline", .variable = "NETLOC_DEADLINE", .fallback = "300",
		.min = 1, .max = NLI_DEADLINE_MAX_S,
		.help = "Seconds after which the scan of a fabric is given up",
	},
	[NLI_OPTION_M_KEY_FILE] = {
		.name = "m_key_file", .variable = "NETLOC_M_KEY_FILE", .fallback = "",
		.help = "A file that holds the fabric's M_Key",
	},
	[NLI_OPTION_LOG_LEVEL] = {
		.name = "log_level", .variable = "NETLOC_LOG_LEVEL", .fallback = "warning",
		.choices = levels,
		.help = "What to log; the plugin logs only when this is set",
	},
	[NLI_OPTION_LOG_FILE] = {
		.name = "log_file", .variable = "NETLOC_LOG_FILE", .fallback = "",
		.help = "A file in place of standard error; %h is the host and %p the process id",
	},
	[NLI_OPTION_TOPOFILE] = {
		.name = "topofile", .variable = "NETLOC_TOPOFILE", .fallback = "",
		.help = "The source of old netloc's mapping commands",
	},
	[NLI_OPTION_PARTITION] = {
		.name = "partition", .variable = "NETLOC_PARTITION", .fallback = "",
		.help = "Their hosts, by the letters that begin the names",
	},
	[NLI_OPTION_CURRENTSLOTS] = {
		.name = "currentslots", .variable = "NETLOC_CURRENTSLOTS", .fallback = "",
		.help = "Their resources file, with the job's hosts and slots",
	},
};

enum nli_option nli_option_find(const char *name)
{
	enum nli_option option = 0;

	while (option < NLI_OPTIONS && strcasecmp(name, nli_options[option].name) != 0 &&
	       strcasecmp(name, nli_options[option].variable) != 0)
		option++;
	return option;
}

void nli_option_range(enum nli_option option, char *text, size_t size)
{
	const struct nli_option_def *def = &nli_options[option];
	size_t length = 0;

	text[0] = '\0';
	if (def->max)
		snprintf(text, size, "%u to %u", def->min, def->max);
	for (int i = 0; def->choices && def->choices[i] && length < size; i++) {
		const char *joint = def->choices[i + 1] ? ", " : " or ";

		length += (size_t)snprintf(text + length, size - length, "%s%s", i ? joint : "",
					   def->choices[i]);
	}
}

int nli_option_parse(enum nli_option option, const char *text, unsigned *number,
		     struct netloc_error *err)
{
	const struct nli_option_def *def = &nli_options[option];
	uint64_t value = 0;
	bool valid = true;
	char range[128];

	if (def->choices) {
		int choice = nli_choice_find(def->choices, text);

		valid = choice >= 0;
		value = (uint64_t)choice;
	} else if (def->max) {
		valid = nli_uint_parse(text, def->max, &value) && value >= def->min;
	}
	if (!valid) {
		nli_option_range(option, range, sizeof(range));
		return nli_fail(err, -EINVAL, "%s takes %s, not '%s'", def->name, range, text);
	}
	*number = (unsigned)value;
	return 0;
}
