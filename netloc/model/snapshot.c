/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/model/snapshot.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/model/lookup.h"

int nli_snapshot_add(struct netloc_snapshot *snapshot, struct netloc_fabric *fabric,
		     struct netloc_error *err)
{
	if (!NLI_PUSH(&snapshot->fabrics, fabric))
		return 0;
	nli_fabric_close(fabric);
	return nli_fail_memory(err);
}

void nli_snapshot_clear(struct netloc_snapshot *snapshot)
{
	NLI_EACH_FABRIC(snapshot, fabric)
		nli_fabric_close(fabric);
	free(snapshot->fabrics.items);
	*snapshot = (struct netloc_snapshot){ 0 };
}

const struct netloc_fabric *nli_snapshot_find(const struct netloc_snapshot *snapshot,
					      const char *name)
{
	NLI_EACH_FABRIC(snapshot, fabric)
		if (!strcmp(nli_fabric_name(fabric), name))
			return fabric;
	return NULL;
}

const char *nli_snapshot_match_host(const struct netloc_snapshot *snapshot, const char *name)
{
	const char *first = NULL;

	NLI_EACH_FABRIC(snapshot, fabric) {
		uint32_t host = nli_match_host(fabric, name);

		if (host == NLI_NONE)
			continue;
		if (!first || !strcmp(name, nli_host_name(fabric, host)))
			first = nli_host_name(fabric, host);
	}
	return first;
}

size_t nli_snapshot_host_count(const struct netloc_snapshot *snapshot)
{
	size_t count = 0;

	for (size_t i = 0; i < snapshot->fabrics.count; i++) {
		const struct netloc_fabric *fabric = snapshot->fabrics.items[i];

		NLI_EACH_HOST(fabric, host) {
			size_t first = 0;

			while (first < i && nli_find_host(snapshot->fabrics.items[first],
							  nli_host_name(fabric, host)) == NLI_NONE)
				first++;
			count += first == i;
		}
	}
	return count;
}

struct netloc_error nli_snapshot_names(const struct netloc_snapshot *snapshot)
{
	struct netloc_error list = { "" };

	NLI_EACH_FABRIC(snapshot, fabric)
		nli_error_list(&list, nli_fabric_name(fabric));
	return list;
}

bool nli_is_fabric_name(const char *text)
{
	size_t length = 0;

	while (nli_is_name_char(text[length]) || text[length] == ':')
		length++;
	return length && length <= NLI_NAME_MAX && !text[length] && !strchr("._-:", text[0]);
}

static int compare_entries(const struct dirent **a, const struct dirent **b)
{
	return nli_natural_compare((*a)->d_name, (*b)->d_name);
}

int nli_directory_each(const char *directory, const char *suffix, nli_file_fn *visit, void *arg,
		       struct netloc_error *err)
{
	struct dirent **entries;
	int count = scandir(directory, &entries, NULL, compare_entries), visited = 0, rc = 0;

	if (count < 0)
		return nli_fail_errno(err, "read", directory);
	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;

		/* Hidden files are our unfinished ones, rsync's, or macOS's "._" twins. */
		if (!rc && name[0] != '.' && nli_ends_with(name, suffix)) {
			rc = visit(nli_path("%s/%s", directory, name).text, arg, err);
			visited++;
		}
		free(entries[i]);
	}
	free(entries);
	return rc < 0 ? rc : visited;
}
