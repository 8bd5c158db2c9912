/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/hwloc/host-xml.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "netloc/builder/description.h"
#include "netloc/hwloc/compat.h"
#include "netloc/hwloc/objects.h"
#include "netloc/util/xml.h"

/* Not HWLOC_ALLOW_FLAG_ALL: that adds offline CPUs, against hwloc's own check. */
static int allow_all(hwloc_topology_t topology)
{
	return hwloc_topology_allow(topology, hwloc_topology_get_topology_cpuset(topology),
				    hwloc_topology_get_topology_nodeset(topology),
				    HWLOC_ALLOW_FLAG_CUSTOM);
}

static int load_local(hwloc_topology_t topology, enum hwloc_type_filter_e misc)
{
	if (hwloc_topology_set_type_filter(topology, HWLOC_OBJ_MISC, misc) < 0 ||
	    hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_IMPORTANT) < 0 ||
	    hwloc_topology_set_icache_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_ALL) < 0 ||
	    hwloc_topology_load(topology) < 0)
		return -1;
	/* Otherwise whoever loads the file would drop what this job may not use. */
	return allow_all(topology);
}

int nli_topology_begin(hwloc_topology_t *topologyp, unsigned long flags)
{
	if (hwloc_topology_init(topologyp) < 0)
		return -ENOMEM;
	/* Our plugin would annotate hosts' files, or start a scan. It may be absent. */
	hwloc_topology_set_components(*topologyp, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST,
				      "netloc");
	hwloc_topology_set_flags(*topologyp, flags);
	return 0;
}

static int open_local(hwloc_topology_t *topologyp, enum hwloc_type_filter_e misc,
		      const char *const *left_out, struct netloc_error *err)
{
	hwloc_topology_t topology;
	struct nli_xml_errors saved_errors;
	int rc = 0;

	if (nli_topology_begin(&topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED) < 0)
		return nli_fail_memory(err);
	while (left_out && *left_out)
		hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST,
					      *left_out++);
	/* HWLOC_XMLFILE may stand in for the machine. */
	saved_errors = nli_xml_errors_silence();
	if (!load_local(topology, misc)) {
		*topologyp = topology;
	} else {
		rc = nli_fail_errno(err, "load", "this host's hwloc topology");
		hwloc_topology_destroy(topology);
	}
	nli_xml_errors_restore(saved_errors);
	return rc;
}

int nli_topology_local(hwloc_topology_t *topologyp, enum hwloc_type_filter_e misc,
		       struct netloc_error *err)
{
	return open_local(topologyp, misc, NULL, err);
}

int nli_topology_local_without_runtimes(hwloc_topology_t *topologyp, struct netloc_error *err)
{
	static const char *const runtimes[] = { "cuda",	     "nvml", "opencl", "rsmi",
						"levelzero", "gl",   NULL };

	return open_local(topologyp, HWLOC_TYPE_FILTER_KEEP_NONE, runtimes, err);
}

bool nli_topology_is_imported(hwloc_topology_t topology)
{
	return !hwloc_topology_is_thissystem(topology) && !secure_getenv("HWLOC_FSROOT");
}

void nli_topology_keep_whole(hwloc_topology_t topology)
{
	if (hwloc_topology_is_thissystem(topology))
		allow_all(topology);
}

/* Keep every object, as hwloc-diff and hwloc-patch do: a diff counts them. */
static int read_full(const char *path, hwloc_topology_t *topologyp, struct netloc_error *err)
{
	hwloc_topology_t topology;

	if (access(path, R_OK) < 0)
		return nli_fail_errno(err, "read", path);
	if (nli_topology_begin(&topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED) < 0)
		return nli_fail_memory(err);
	hwloc_topology_set_all_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_ALL);
	if (hwloc_topology_set_xml(topology, path) < 0 || hwloc_topology_load(topology) < 0) {
		hwloc_topology_destroy(topology);
		return nli_fail(err, -EBADMSG,
				"hwloc " HWLOC_VERSION
				" cannot load %s: it is damaged, of another version, or no "
				"hwloc XML",
				path);
	}
	nli_topology_keep_whole(topology);
	*topologyp = topology;
	return 0;
}

void nli_topology_cache_release(struct nli_topology_cache *cache)
{
	if (cache->reference)
		hwloc_topology_destroy(cache->reference);
	cache->reference = NULL;
}

static int load_reference(const char *diff_path, const char *name, struct nli_topology_cache *cache,
			  struct netloc_error *err)
{
	struct nli_path path = nli_path("%.*s%s", (int)(basename(diff_path) - diff_path), diff_path,
					basename(name));
	hwloc_topology_t reference = NULL;
	int rc;

	if (cache->reference && !strcmp(path.text, cache->path.text))
		return 0;
	rc = read_full(path.text, &reference, err);
	if (rc < 0)
		return nli_fail(err, rc, "%s needs another file: %s", diff_path, err->text);
	nli_topology_cache_release(cache);
	*cache = (struct nli_topology_cache){ reference, path };
	return 0;
}

/*
 * hwloc 1.x numbered depths otherwise: I/O objects were one higher, and NUMA nodes took a level
 * among the CPUs. hwloc 3 keeps HostName and the like one past the last depth, and not on the root.
 * Trying the others is safe, since a change applies only where its old value is.
 */
static bool apply_change(hwloc_topology_t topology, hwloc_topology_diff_t change)
{
	union hwloc_topology_diff_u alone = *change;
	const int depths[] = { change->obj_attr.obj_depth, change->obj_attr.obj_depth - 1,
			       HWLOC_TYPE_DEPTH_NUMANODE, 0, hwloc_topology_get_depth(topology) };

	alone.generic.next = NULL;
	for (size_t i = 0; i < NLI_COUNT(depths); i++) {
		alone.obj_attr.obj_depth = depths[i];
		if (!hwloc_topology_diff_apply(topology, &alone, 0))
			return true;
	}
	/* hwloc may have put our own cgroup there, and nothing depends on it. */
	return change->obj_attr.diff.generic.type == HWLOC_TOPOLOGY_DIFF_OBJ_ATTR_INFO &&
	       change->obj_attr.diff.string.name &&
	       !strcmp(change->obj_attr.diff.string.name, "LinuxCgroup");
}

static int apply(const char *path, hwloc_topology_diff_t diff, struct nli_topology_cache *cache,
		 hwloc_topology_t *topologyp, struct netloc_error *err)
{
	hwloc_topology_t topology;

	if (hwloc_topology_dup(&topology, cache->reference) < 0)
		return nli_fail_memory(err);
	for (hwloc_topology_diff_t change = diff; change; change = change->generic.next)
		if (!apply_change(topology, change)) {
			hwloc_topology_destroy(topology);
			return nli_fail(err, -EBADMSG, "%s does not fit %s", path,
					cache->path.text);
		}
	*topologyp = topology;
	return 0;
}

static int read_diff(const char *path, struct nli_topology_cache *cache,
		     hwloc_topology_t *topologyp, struct netloc_error *err)
{
	hwloc_topology_diff_t diff = NULL;
	char *reference = NULL;
	int rc;

	if (hwloc_topology_diff_load_xml(path, &diff, &reference) < 0 || !reference)
		rc = nli_fail(err, -EBADMSG, "%s is no hwloc diff that names its reference", path);
	else
		rc = load_reference(path, reference, cache, err);
	if (!rc)
		rc = apply(path, diff, cache, topologyp, err);
	hwloc_topology_diff_destroy(diff);
	free(reference);
	return rc;
}

int nli_topology_read(const char *path, struct nli_topology_cache *cache,
		      hwloc_topology_t *topologyp, struct netloc_error *err)
{
	struct nli_xml_errors saved_errors = nli_xml_errors_silence();
	int rc;

	if (nli_ends_with(path, NLI_DIFF_SUFFIX))
		rc = read_diff(path, cache, topologyp, err);
	else
		rc = read_full(path, topologyp, err);
	nli_xml_errors_restore(saved_errors);
	return rc;
}

const char *nli_topology_host(hwloc_topology_t topology)
{
	const char *name = nli_hwloc_host_name(topology);

	return name && nli_is_name(name) && !nli_is_placeholder(name) ? name : NULL;
}

enum nli_hwloc_file nli_host_xml_file_kind(const char *directory, const char *host)
{
	if (!access(nli_path("%s/%s" NLI_DIFF_SUFFIX, directory, host).text, F_OK))
		return NLI_HWLOC_DIFF;
	if (!access(nli_path("%s/%s.xml", directory, host).text, F_OK))
		return NLI_HWLOC_FULL;
	return NLI_HWLOC_NONE;
}

struct nli_path nli_host_xml_reference(const char *directory, const char *host)
{
	enum nli_hwloc_file file = nli_host_xml_file_kind(directory, host);
	struct nli_path name = nli_path("%s", file == NLI_HWLOC_FULL ? host : "");
	hwloc_topology_diff_t diff = NULL;
	char *reference = NULL;

	if (file == NLI_HWLOC_DIFF &&
	    !hwloc_topology_diff_load_xml(nli_path("%s/%s" NLI_DIFF_SUFFIX, directory, host).text,
					  &diff, &reference) &&
	    reference && nli_ends_with(reference, ".xml"))
		name = nli_path("%.*s", (int)(strlen(reference) - strlen(".xml")), reference);
	hwloc_topology_diff_destroy(diff);
	free(reference);
	return name;
}

/* hwloc 2 cannot remove an info, but its XML has a line for each. */
static void drop_our_infos(char *xml)
{
	static const char *const patterns[] = {
		"*<info name=\"Netloc*",
		"*<info name=\"Port[0-9]Peer*",
		"*<info name=\"Port[0-9]Ra[ti][el]\"*",
		"*<info name=\"Port[0-9]Fabric\"*",
	};

	for (char *line = xml, *end; (end = strchr(line, '\n')); line = end + 1) {
		*end = '\0';
		for (size_t i = 0; i < NLI_COUNT(patterns); i++)
			if (!fnmatch(patterns[i], line, 0))
				memset(line, ' ', (size_t)(end - line));
		*end = '\n';
	}
}

int nli_topology_strip(hwloc_topology_t *topologyp, struct netloc_error *err)
{
	struct hwloc_distances_s *hops;
	hwloc_topology_t plain = NULL;
	unsigned count = 1;
	char *xml;
	int size;
	bool ok;

	if (!hwloc_obj_get_info_by_name(hwloc_get_root_obj(*topologyp), "NetlocHost"))
		return 0;
	if (!hwloc_distances_get_by_name(*topologyp, NLI_HOPS_NAME, &count, &hops, 0) && count)
		hwloc_distances_release_remove(*topologyp, hops);
	if (hwloc_topology_export_xmlbuffer(*topologyp, &xml, &size, NLI_HWLOC_XML_FLAGS) < 0)
		return nli_fail_memory(err);
	drop_our_infos(xml);
	/* The default filter leaves out Misc objects. */
	ok = !nli_topology_begin(&plain, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED) &&
	     !hwloc_topology_set_io_types_filter(plain, HWLOC_TYPE_FILTER_KEEP_ALL) &&
	     !hwloc_topology_set_icache_types_filter(plain, HWLOC_TYPE_FILTER_KEEP_ALL) &&
	     !hwloc_topology_set_xmlbuffer(plain, xml, size) && !hwloc_topology_load(plain);
	hwloc_free_xmlbuffer(*topologyp, xml);
	if (plain)
		hwloc_topology_destroy(ok ? *topologyp : plain);
	if (!ok)
		return nli_fail(err, -EBADMSG, "hwloc cannot load a host's topology again");
	*topologyp = plain;
	return 0;
}
