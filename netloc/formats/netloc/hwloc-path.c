/* SPDX-License-Identifier: BSD-3-Clause */
/* The directory of hosts' topologies, which both kinds of nodes file name in their first lines. */
#include <string.h>
#include <sys/stat.h>

#include "netloc/formats/common/format.h"
#include "netloc/formats/netloc/hwloc-path.h"
#include "netloc/model/snapshot.h"

#define TAG "<hwloc_path>"

static const char *find_in_text(struct nli_input *input)
{
	char *line = NULL;

	for (int i = 0; i < 3; i++)
		if (nli_input_line(input, &line, NULL) <= 0)
			return "";
	return nli_trim(line);
}

/* A snapshot's files say ".", which is sure to exist, and name hwloc/ with each host. */
static const char *find_in_xml(const struct nli_input *input)
{
	char *text = strstr(nli_input_head(input), TAG);

	if (text) {
		text += strlen(TAG);
		*strchrnul(text, '<') = '\0';
		text = nli_trim(text);
	}
	return text && strcmp(text, ".") != 0 ? text : NLI_HWLOC_DIRECTORY;
}

struct nli_path nli_nodes_file_hwloc_dir(const char *path)
{
	struct nli_input input = { .fd = -1 };
	struct nli_path hwloc_dir;
	const char *named = "";
	struct stat status;

	/* A pipe has been read already. */
	if (!stat(path, &status) && S_ISREG(status.st_mode) &&
	    !nli_input_open(&input, path, NULL)) {
		nli_input_skip_blanks(&input);
		if (nli_is_nodes_text(nli_input_head(&input)))
			named = find_in_text(&input);
		else
			named = find_in_xml(&input);
	}
	hwloc_dir = nli_path("%.*s%s", *named && *named != '/' ? (int)(basename(path) - path) : 0,
			     path, named);
	nli_input_close(&input);
	return hwloc_dir;
}
