/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/builder/description.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

/* Slurm and DNS labels both stop here. */
#define SWITCH_NAME_MAX 63
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* What firmware says until a host or an admin says better. */
static const char *const factory_patterns[] = {
	"*Mellanox Technologies*",
	"*NVIDIA Technologies*",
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

/* Gateways, storage controllers and firmware begin with their maker or their product line. */
static const char *const makers[] = {
	"Agilent",     "AMD",	    "Atos",	   "Bay",	 "BlueField*", "BridgeX*",
	"Bull",	       "Cisco",	    "Connect-IB",  "ConnectX*",	 "Cornelis",   "Cray",
	"DataDirect",  "DDN",	    "Dell",	   "Engenio",	 "EVIC",       "Flextronics",
	"Fujitsu",     "FVIC",	    "Hitachi",	   "HP",	 "HPE",	       "Huawei",
	"IBM",	       "InfiniCon", "InfiniHost*", "Intel",	 "Lenovo",     "LSI",
	"Mellanox",    "MetroX*",   "Microsoft",   "NEC",	 "NetApp",     "NVIDIA",
	"Obsidian",    "OpenIB",    "Oracle",	   "PathScale",	 "QLogic",     "SGI",
	"SilverStorm", "Skyway",    "Sun",	   "Supermicro", "Topspin",    "VEx",
	"VFx",	       "Voltaire",  "Windows",	   "Xsigo",	 NULL,
};

/* Whoever the maker is, these words are a product's. */
static const char *const product_words[] = {
	"Adapter",	"Appliance", "BlueField*", "Bridge",	  "BridgeX*", "Connect-IB",
	"ConnectX*",	"Corp",	     "Corp.",	   "Corporation", "Gateway",  "GW",
	"Inc",		"Inc.",	     "InfiniBand", "InfiniHost*", "Ltd",      "Ltd.",
	"Microsystems", "Networks",  "Router",	   "Systems",	  "TCA",      "Technologies",
	"Technology",	NULL,
};

/* What hosts put after their names. */
static const char *const device_patterns[] = {
	"HCA-[0-9]*",  "hca[0-9]*",  "mlx[45]_*", "mthca[0-9]*",       "qib[0-9]*",  "ipath[0-9]*",
	"hfi1_[0-9]*", "ehca[0-9]*", "ib[0-9]*",  "ib[opsx][0-9a-f]*", "rdma[0-9]*", NULL,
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
	"ipath[0-9]",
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

/* The next word of a text, which it steps past; empty at the end. */
static struct nli_label take_word(const char **text)
{
	const char *word = *text + strspn(*text, " ");
	size_t length = strcspn(word, " ");

	*text = word + length;
	return nli_label("%.*s", (int)length, word);
}

/*
 * "Voltaire 4036E IO gw1" and "Acme Fibre Channel Gateway" are products. Makers write capitals, so
 * "sun compute" is a host, and so is "Voltaire" alone or with a device after it.
 */
static bool is_product(const char *description)
{
	struct nli_label first = take_word(&description), word = take_word(&description);

	if (!*word.text || !strpbrk(first.text, CAPITALS))
		return false;
	if (matches_any(makers, first.text))
		return true;
	for (; *word.text && !matches_any(device_patterns, word.text);
	     word = take_word(&description))
		if (matches_any(product_words, word.text))
			return true;
	return false;
}

/* A host may add its adapter's maker after the device. */
static bool has_device(const char *description)
{
	take_word(&description);
	return matches_any(device_patterns, take_word(&description).text);
}

struct nli_parsed_name nli_description_host(const char *description, const regex_t *pattern)
{
	struct nli_parsed_name result = { "", "" };
	bool is_plain = has_device(description);

	description += strspn(description, " ");
	if (!is_plain && matches_any(factory_patterns, description))
		return result;
	if (pattern)
		split_by_pattern(description, pattern, &result);
	else
		split_by_words(description, &result);
	if (!*result.name || nli_is_placeholder(result.name))
		return (struct nli_parsed_name){ "", "" };
	/* A pattern may find a gateway's own name further on. */
	if (!is_plain && nli_starts_with(description, result.name) && is_product(description))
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

/* 'L' or 'S' for a board of a director, and otherwise 0. `*box` gets the length of what names that.
 */
static char board_kind(const char *description, size_t *box)
{
	/* "MF0;core1:MCS8500/L01/U1", or QLogic's "12800-180 GUID=0x00066a00e8001310 L107". */
	const char *guid = strstr(description, " GUID=0x");
	const char *board =
		guid ? strchr(guid + 1, ' ') : strchr(description + strcspn(description, ":"), '/');

	if (!board || (board[1] != 'L' && board[1] != 'S') ||
	    (!guid && !strspn(board + 2, "0123456789")))
		return 0;
	*box = (size_t)(board - description);
	return board[1];
}

bool nli_are_line_and_spine(const char *a, const char *b)
{
	size_t box_a = 0, box_b = 0;
	char kind_a = board_kind(a, &box_a), kind_b = board_kind(b, &box_b);

	return kind_a && kind_b && kind_a != kind_b && box_a == box_b && !memcmp(a, b, box_a);
}
