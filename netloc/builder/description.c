/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/builder/description.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

/* Slurm and DNS labels both stop here. */
#define SWITCH_NAME_MAX 63

/* What firmware says until a host or an admin says better. */
static const char *const factory_patterns[] = {
	"*Mellanox Technologies*",
	"MT[0-9][0-9][0-9][0-9]* ConnectX*",
	"MT[0-9][0-9][0-9][0-9]* InfiniHost*",
	"MT[0-9][0-9][0-9][0-9]* BlueField*",
	"MT[0-9][0-9][0-9][0-9]* Infiniscale*",
	"MT[0-9][0-9][0-9][0-9]",
	"MT[0-9][0-9][0-9][0-9][0-9]",
	"Mellanox ConnectX*",
	"Mellanox BlueField*",
	"NVIDIA ConnectX*",
	"NVIDIA BlueField*",
	"NVIDIA Technologies*",
	"NVIDIA Corporation*",
	"ISR[0-9]* Voltaire",
	"ISR[0-9]* Voltaire Switch*",
	"Voltaire HCA*",
	"QLogic Infiniband HCA*",
	"Intel Infiniband HCA*",
	"InfiniPath*",
	"Topspin *",
	"Cisco HCA*",
	"HP Lion Cub*",
	NULL,
};

static const char *const placeholder_patterns[] = {
	"localhost",
	"localhost.*",
	"localhost[46]",
	"localhost[46].*",
	"ubuntu",
	"ubuntu-server",
	"debian",
	"fedora",
	"archlinux",
	"unknown",
	"none",
	/* What remains of "<host> <device>" where the host had no name at all. */
	"HCA-[0-9]*",
	"mlx[45]_*",
	"mthca[0-9]",
	"qib[0-9]",
	"hfi1_[0-9]",
	"ibp[0-9]*s[0-9]*",
	"ibx[0-9a-f]???????????????",
	NULL,
};

static bool matches_any(const char *const *patterns, const char *text)
{
	/* fnmatch() is slow in UTF-8, and each pattern begins with "*" or a plain letter. */
	for (; *patterns; patterns++)
		if ((**patterns == '*' || nli_to_lower(**patterns) == nli_to_lower(*text)) &&
		    !fnmatch(*patterns, text, FNM_CASEFOLD))
			return true;
	return false;
}

bool nli_is_placeholder(const char *host)
{
	return matches_any(placeholder_patterns, host);
}

/* Copy a piece of text if it is a name, and leave `name` empty if not. */
static void take_name(char name[NLI_NAME_MAX + 1], const char *text, size_t length)
{
	snprintf(name, NLI_NAME_MAX + 1, "%.*s", (int)length, text);
	if (length > NLI_NAME_MAX || !nli_is_name(name))
		name[0] = '\0';
}

static void split_by_pattern(const char *description, const regex_t *pattern,
			     struct nli_parsed_name *result)
{
	regmatch_t groups[3];
	const regmatch_t *host = &groups[pattern->re_nsub ? 1 : 0], *device = &groups[2];

	if (regexec(pattern, description, NLI_COUNT(groups), groups, 0) != 0 || host->rm_so < 0)
		return;
	take_name(result->name, description + host->rm_so, (size_t)(host->rm_eo - host->rm_so));
	if (device->rm_so >= 0) {
		take_name(result->device, description + device->rm_so,
			  (size_t)(device->rm_eo - device->rm_so));
	} else if (pattern->re_nsub < 2) {
		const char *rest = description + host->rm_eo;

		rest += strcspn(rest, " ");
		rest += strspn(rest, " ");
		take_name(result->device, rest, strcspn(rest, " "));
	}
}

static void split_by_words(const char *description, struct nli_parsed_name *result)
{
	size_t length = strcspn(description, " ");

	take_name(result->name, description, length);
	description += length + strspn(description + length, " ");
	take_name(result->device, description, strcspn(description, " "));
}

struct nli_parsed_name nli_description_host(const char *description, const regex_t *pattern)
{
	struct nli_parsed_name result = { "", "" };

	description += strspn(description, " ");
	if (matches_any(factory_patterns, description))
		return result;
	if (pattern)
		split_by_pattern(description, pattern, &result);
	else
		split_by_words(description, &result);
	if (!*result.name || nli_is_placeholder(result.name))
		return (struct nli_parsed_name){ "", "" };
	return result;
}

/* Add free text to a name: each run of other characters becomes one dash. */
static void append_words(char *name, const char *text, size_t count)
{
	size_t length = strlen(name);
	bool apart = true;

	for (size_t i = 0; i < count && length + 2 <= SWITCH_NAME_MAX; i++) {
		if (!nli_is_name_char(text[i]) || (apart && strchr("._-", text[i]))) {
			apart = true;
			continue;
		}
		if (apart && length)
			name[length++] = '-';
		name[length++] = text[i];
		apart = false;
	}
	name[length] = '\0';
}

/* "MF0;core1:MCS8500/L01/U1" is chip U1 on board L01 of the switch called core1. */
static void name_managed(char *name, const char *text)
{
	const char *part = strchr(text, ':');

	append_words(name, text, strcspn(text, ":"));
	while (*name && part && (part = strchr(part, '/'))) {
		size_t length = strcspn(++part, "/ ");

		if (length != 2 || strncmp(part, "U1", 2) != 0)
			append_words(name, part, length);
	}
}

struct nli_parsed_name nli_description_switch(const char *description)
{
	struct nli_parsed_name result = { "", "" };

	description += strspn(description, " ");
	if (nli_starts_with(description, "MF0;"))
		name_managed(result.name, description + strlen("MF0;"));
	else if (!matches_any(factory_patterns, description))
		append_words(result.name, description, strlen(description));
	return result;
}
