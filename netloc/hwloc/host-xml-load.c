/* SPDX-License-Identifier: BSD-3-Clause */
/* Finding a host's own topology by its name, among those known and in the sources' snapshots. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "netloc/formats/netloc/text.h"
#include "netloc/hwloc/host-xml-set.h"

/* By its full path, since the program may change its directory before it asks. */
int nli_hosts_add_directory(struct nli_hosts *hosts, const char *directory,
			    struct netloc_error *err)
{
	struct nli_path full;
	char **slot;

	if (!realpath(directory, full.text))
		return 0;
	for (size_t i = 0; i < hosts->shelves.count; i++)
		if (!strcmp(hosts->shelves.items[i], full.text))
			return 0;
	slot = NLI_APPEND(&hosts->shelves);
	if (slot && !(*slot = strdup(full.text)))
		hosts->shelves.count--;
	return slot && *slot ? 0 : nli_fail_memory(err);
}

static int add_named_by(const char *path, void *hosts, struct netloc_error *err)
{
	return nli_hosts_add_directory(hosts, nli_nodes_file_shelf(path).text, err);
}

int nli_hosts_add_shelf(struct nli_hosts *hosts, const char *source, struct netloc_error *err)
{
	struct nli_path own = nli_path("%s/" NLI_HWLOC_DIRECTORY, source);

	if (nli_ends_with(source, NLI_XML_SUFFIX) || nli_ends_with(source, NLI_TEXT_SUFFIX))
		return add_named_by(source, hosts, err);
	if (!access(own.text, F_OK))
		return nli_hosts_add_directory(hosts, own.text, err);
	/* The source may well be no directory. */
	return nli_directory_each(source, NLI_TEXT_SUFFIX, add_named_by, hosts, err) == -ENOMEM
		       ? -ENOMEM
		       : 0;
}

struct nli_path nli_hosts_directory(const struct nli_hosts *hosts)
{
	const char *file = hosts->hosts.count ? hosts->hosts.items[0].path : NULL;
	struct nli_path full;

	if (file && realpath(nli_path("%.*s.", (int)(basename(file) - file), file).text, full.text))
		return full;
	return nli_path("%s", hosts->shelves.count ? hosts->shelves.items[0] : "");
}

int nli_hosts_add_shelved(struct nli_hosts *hosts, const struct netloc_ctx *ctx,
			  const struct netloc_snapshot *snapshot, struct netloc_error *err)
{
	int rc = 0;

	for (size_t i = 0; i < hosts->shelves.count && !rc; i++)
		rc = nli_hosts_add_files(hosts, ctx, hosts->shelves.items[i], false, snapshot, err);
	return rc;
}

int nli_hosts_copy(struct nli_hosts *copy, const struct nli_hosts *hosts, struct netloc_error *err)
{
	bool ok = NLI_EXTEND(&copy->hosts, hosts->hosts.count) &&
		  NLI_EXTEND(&copy->shelves, hosts->shelves.count) &&
		  (!hosts->local || !hwloc_topology_dup(&copy->local, hosts->local));

	for (size_t i = 0; ok && i < hosts->hosts.count; i++) {
		struct nli_known_host *host = &copy->hosts.items[i];

		*host = hosts->hosts.items[i];
		ok = !host->path || (host->path = strdup(host->path));
	}
	for (size_t i = 0; ok && i < hosts->shelves.count; i++)
		ok = (copy->shelves.items[i] = strdup(hosts->shelves.items[i]));
	return ok ? 0 : nli_fail_memory(err);
}

int nli_hosts_load(const struct nli_hosts *hosts, const char *name,
		   struct nli_topology_cache *cache, hwloc_topology_t *topologyp,
		   struct netloc_error *err)
{
	static const char *const suffixes[] = { NLI_DIFF_SUFFIX, ".xml" };

	for (size_t i = 0; i < hosts->hosts.count; i++) {
		const struct nli_known_host *host = &hosts->hosts.items[i];

		if (strcmp(host->name, name) != 0)
			continue;
		if (host->path)
			return nli_topology_read(host->path, cache, topologyp, err);
		return hwloc_topology_dup(topologyp, hosts->local) < 0 ? nli_fail_memory(err) : 0;
	}
	for (size_t i = 0; i < hosts->shelves.count && nli_is_name(name); i++)
		for (size_t j = 0; j < NLI_COUNT(suffixes); j++) {
			struct nli_path path =
				nli_path("%s/%s%s", hosts->shelves.items[i], name, suffixes[j]);

			if (!access(path.text, F_OK))
				return nli_topology_read(path.text, cache, topologyp, err);
		}
	return nli_fail(err, -ENOENT,
			"the source has no hwloc XML for %s; see 'netloc collect --help'", name);
}
