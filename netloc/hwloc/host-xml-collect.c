/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/hwloc/host-xml-collect.h"

#include <string.h>
#include <sys/utsname.h>

#include "netloc/hwloc/compat.h"
#include "netloc/hwloc/host-xml.h"
#include "netloc/util/file.h"
#include "netloc/util/log.h"

/* Several ranks on one host each replace the file whole, so they need no lock. */
static int save(hwloc_topology_t topology, const char *path, struct netloc_error *err)
{
	char *xml;
	int size, rc;

	if (hwloc_topology_export_xmlbuffer(topology, &xml, &size, NLI_HWLOC_XML_FLAGS) < 0)
		return nli_fail_errno(err, "export", "this host's topology");
	rc = nli_file_replace(path, xml, strnlen(xml, (size_t)size), err);
	hwloc_free_xmlbuffer(topology, xml);
	return rc;
}

static bool has_file(const char *directory, const char *name)
{
	return nli_host_xml_file_kind(directory, name) ||
	       nli_host_xml_file_kind(directory,
				      nli_path("%.*s", (int)strcspn(name, "."), name).text);
}

int nli_host_xml_collect(const struct netloc_ctx *ctx, const char *directory, bool replaces,
			 struct netloc_error *err)
{
	hwloc_topology_t topology = NULL;
	struct utsname machine = { 0 };
	const char *name;
	int rc = nli_directory_make(directory, err);

	if (!rc)
		rc = nli_topology_local(&topology, HWLOC_TYPE_FILTER_KEEP_NONE, err);
	if (rc < 0)
		return rc;
	name = nli_topology_host(topology);
	if (!name) {
		nli_log(ctx, NLI_LOG_WARNING,
			"this host has no name of its own, so its file cannot name its adapters");
		uname(&machine);
		name = nli_is_name(machine.nodename) ? machine.nodename : "localhost";
	}
	if (replaces || !has_file(directory, name))
		rc = save(topology, nli_path("%s/%s.xml", directory, name).text, err);
	hwloc_topology_destroy(topology);
	return rc < 0 ? rc : nli_directory_sync(directory, err);
}
