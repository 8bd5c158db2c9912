/* SPDX-License-Identifier: BSD-3-Clause */
/* Finding a host's own topology by its name, among those known and in the sources' snapshots. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "netloc/hwloc/host-xml-set.h"

/* By its full path, since the program may change its directory before it asks. */
int nli_host_xml_add_directory(struct nli_host_xml_set *hosts, const char *directory,
			       struct netloc_error *err)
{
	struct nli_path full;
	char **slot;

	if (!realpath(directory, full.text))
		return 0;
	for (size_t i = 0; i < hosts->directories.count; i++)
		if (!strcmp(hosts->directories.items[i], full.text))
			return 0;
	slot = NLI_APPEND(&hosts->directories);
	if (slot && !(*slot = strdup(full.text)))
		hosts->directories.count--;
	return slot && *slot ? 0 : nli_fail_memory(err);
}

struct nli_path nli_host_xml_directory(const struct nli_host_xml_set *hosts)
{
	const char *file = hosts->hosts.count ? hosts->hosts.items[0].path : NULL;
	struct nli_path full;

	if (file && realpath(nli_path("%.*s.", (int)(basename(file) - file), file).text, full.text))
		return full;
	return nli_path("%s", hosts->directories.count ? hosts->directories.items[0] : "");
}

int nli_host_xml_read_directories(struct nli_host_xml_set *hosts, const struct netloc_ctx *ctx,
				  struct netloc_error *err)
{
	int rc = 0;

	for (size_t i = 0; i < hosts->directories.count && !rc; i++)
		rc = nli_host_xml_add_files(hosts, ctx, hosts->directories.items[i], NULL, err);
	return rc;
}

int nli_host_xml_copy(struct nli_host_xml_set *copy, const struct nli_host_xml_set *hosts,
		      struct netloc_error *err)
{
	bool ok = NLI_EXTEND(&copy->hosts, hosts->hosts.count) &&
		  NLI_EXTEND(&copy->directories, hosts->directories.count) &&
		  (!hosts->local || !hwloc_topology_dup(&copy->local, hosts->local));

	for (size_t i = 0; ok && i < hosts->hosts.count; i++) {
		struct nli_host_xml *host = &copy->hosts.items[i];

		*host = hosts->hosts.items[i];
		ok = !host->path || (host->path = strdup(host->path));
	}
	for (size_t i = 0; ok && i < hosts->directories.count; i++)
		ok = (copy->directories.items[i] = strdup(hosts->directories.items[i]));
	return ok ? 0 : nli_fail_memory(err);
}

int nli_host_xml_load(const struct nli_host_xml_set *hosts, const char *name,
		      struct nli_topology_cache *cache, hwloc_topology_t *topologyp,
		      struct netloc_error *err)
{
	static const char *const suffixes[] = { NLI_DIFF_SUFFIX, ".xml" };

	for (size_t i = 0; i < hosts->hosts.count; i++) {
		const struct nli_host_xml *host = &hosts->hosts.items[i];

		if (strcmp(host->name, name) != 0)
			continue;
		if (host->path)
			return nli_topology_read(host->path, cache, topologyp, err);
		return hwloc_topology_dup(topologyp, hosts->local) < 0 ? nli_fail_memory(err) : 0;
	}
	for (size_t i = 0; i < hosts->directories.count && nli_is_name(name); i++)
		for (size_t j = 0; j < NLI_COUNT(suffixes); j++) {
			struct nli_path path =
				nli_path("%s/%s%s", hosts->directories.items[i], name, suffixes[j]);

			if (!access(path.text, F_OK))
				return nli_topology_read(path.text, cache, topologyp, err);
		}
	return nli_fail(err, -ENOENT,
			"the source has no hwloc XML for %s; see 'netloc collect --help'", name);
}
