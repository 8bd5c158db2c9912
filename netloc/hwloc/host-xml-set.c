/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/hwloc/host-xml-set.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "netloc/builder/description.h"
#include "netloc/util/context.h"

void nli_host_xml_release(struct nli_host_xml_set *hosts)
{
	NLI_EACH(host, &hosts->hosts)
		free(host->path);
	for (size_t i = 0; i < hosts->directories.count; i++)
		free(hosts->directories.items[i]);
	free(hosts->directories.items);
	free(hosts->hosts.items);
	free(hosts->ports.items);
	if (hosts->local)
		hwloc_topology_destroy(hosts->local);
	*hosts = (struct nli_host_xml_set){ 0 };
}

static int add_ports(struct nli_host_xml_set *hosts, hwloc_obj_t device)
{
	struct nli_host_xml_port known = { .node_guid = nli_osdev_node_guid(device),
					   .card = nli_device_card(device),
					   .host = (uint32_t)hosts->hosts.count - 1 };

	snprintf(known.device, sizeof(known.device), "%s", device->name ? device->name : "");
	for (unsigned number = 1; number <= NLI_OSDEV_PORTS_MAX; number++) {
		/* A node GUID alone is enough to name an adapter. */
		if (!nli_osdev_port(device, number, &known.port) &&
		    (number > 1 || !known.node_guid))
			continue;
		if (NLI_PUSH(&hosts->ports, known) < 0)
			return -ENOMEM;
	}
	return 0;
}

static struct nli_host_xml *add_host(struct nli_host_xml_set *hosts, hwloc_topology_t topology)
{
	struct nli_host_xml *host = NLI_APPEND(&hosts->hosts);

	for (hwloc_obj_t device = NULL; host && (device = hwloc_get_next_osdev(topology, device));)
		if (!nli_osdev_is_smi(device) && add_ports(hosts, device) < 0)
			return NULL;
	return host;
}

static void drop_last(struct nli_host_xml_set *hosts, size_t first_port)
{
	free(hosts->hosts.items[--hosts->hosts.count].path);
	hosts->ports.count = first_port;
}

/* Of two topologies for one host the first counts, which is its diff if it has both. */
static void drop_if_known(struct nli_host_xml_set *hosts, size_t first_port)
{
	const struct nli_host_xml *last = &hosts->hosts.items[hosts->hosts.count - 1];

	for (const struct nli_host_xml *host = hosts->hosts.items; host < last; host++)
		if (!strcmp(host->name, last->name)) {
			drop_last(hosts, first_port);
			return;
		}
}

/* The name that the fabrics have for an adapter of the last host, from `first_port` on; or NULL. */
static const char *name_on_fabrics(const struct nli_host_xml_set *hosts, size_t first_port,
				   const struct nli_builders *fabrics)
{
	for (size_t i = first_port; i < hosts->ports.count; i++)
		NLI_EACH(builder, &fabrics->all) {
			const struct nli_host_xml_port *known = &hosts->ports.items[i];
			const char *name = nli_builder_find_adapter(*builder, known->node_guid,
								    known->port.guid)
						   .name;

			if (name)
				return name;
		}
	return NULL;
}

/* Not by its own name first: in a container, that is the container's. */
int nli_host_xml_add_local(struct nli_host_xml_set *hosts, const struct nli_builders *fabrics,
			   struct netloc_error *err)
{
	size_t first_port = hosts->ports.count;
	struct nli_host_xml *host;
	const char *name;
	int rc = 0;

	if (!hosts->local)
		rc = nli_topology_local(&hosts->local, HWLOC_TYPE_FILTER_KEEP_NONE, err);
	if (rc < 0)
		return rc;
	host = add_host(hosts, hosts->local);
	if (!host)
		return nli_fail_memory(err);
	name = name_on_fabrics(hosts, first_port, fabrics);
	if (!name)
		name = nli_topology_host(hosts->local);
	if (!name) {
		name = "localhost";
		hosts->ports.count = first_port;
	}
	snprintf(host->name, sizeof(host->name), "%s", name);
	drop_if_known(hosts, first_port);
	return 0;
}

struct reader {
	struct nli_host_xml_set *hosts;
	const struct netloc_ctx *ctx;
	const struct nli_builders *fabrics;
	struct nli_topology_cache cache;
};

/* By its HostName; without the domain where the fabric or the file's name leaves that out. */
static struct nli_path choose_name(const struct reader *reader, const char *path,
				   hwloc_topology_t topology, size_t first_port)
{
	const char *own = reader->fabrics ? nli_topology_host(topology) : NULL;
	struct nli_path stem = nli_path("%s", basename(path));
	const char *suffix = nli_ends_with(path, NLI_DIFF_SUFFIX) ? NLI_DIFF_SUFFIX : ".xml";
	const char *on_fabrics;

	if (nli_ends_with(stem.text, suffix))
		stem.text[strlen(stem.text) - strlen(suffix)] = '\0';
	if (!own || nli_is_short_for(stem.text, own))
		return stem;
	on_fabrics = name_on_fabrics(reader->hosts, first_port, reader->fabrics);
	return nli_path("%s", on_fabrics && nli_is_short_for(on_fabrics, own) ? on_fabrics : own);
}

static int add_file(const char *path, void *arg, struct netloc_error *err)
{
	struct reader *reader = arg;
	struct nli_host_xml_set *hosts = reader->hosts;
	size_t first_port = hosts->ports.count;
	hwloc_topology_t topology = NULL;
	struct nli_host_xml *host;
	struct netloc_error cause;
	struct nli_path name;
	int rc;

	rc = nli_topology_read(path, &reader->cache, &topology, &cause);
	if (rc == -ENOMEM)
		return nli_fail_memory(err);
	if (rc < 0) {
		nli_log(reader->ctx, NLI_LOG_WARNING, "skipped: %s", cause.text);
		return 0;
	}
	host = add_host(hosts, topology);
	name = choose_name(reader, path, topology, first_port);
	hwloc_topology_destroy(topology);
	if (host)
		host->path = strdup(path);
	if (!host || !host->path)
		return nli_fail_memory(err);
	snprintf(host->name, sizeof(host->name), "%.*s", NLI_NAME_MAX, name.text);
	if (!nli_is_name(name.text) || nli_is_placeholder(name.text)) {
		nli_log(reader->ctx, reader->fabrics ? NLI_LOG_WARNING : NLI_LOG_INFO,
			"skipped: %s names no host", path);
		drop_last(hosts, first_port);
		return 0;
	}
	if (!reader->fabrics)
		hosts->ports.count = first_port;
	drop_if_known(hosts, first_port);
	return 0;
}

static int compare_guids(const void *a, const void *b)
{
	const struct nli_host_xml_port *x = a, *y = b;

	return NLI_ORDER_2(x->node_guid, y->node_guid, x->host, y->host);
}

/* An adapter that has moved is in two hosts' files, and nothing tells which is the older. */
static void drop_moved_adapters(struct nli_host_xml_set *hosts, const struct netloc_ctx *ctx)
{
	struct nli_host_xml_port *ports = hosts->ports.items;
	size_t kept = 0;

	nli_sort(ports, hosts->ports.count, sizeof(*ports), compare_guids);
	for (size_t first = 0, end; first < hosts->ports.count; first = end) {
		for (end = first + 1; end < hosts->ports.count && ports[first].node_guid &&
				      ports[end].node_guid == ports[first].node_guid;)
			end++;
		if (ports[first].host != ports[end - 1].host) {
			nli_log(ctx, NLI_LOG_WARNING,
				"the hwloc files of both %s and %s have adapter %s, so neither names it",
				hosts->hosts.items[ports[first].host].name,
				hosts->hosts.items[ports[end - 1].host].name,
				nli_guid_hex(ports[first].node_guid).text);
			continue;
		}
		memmove(ports + kept, ports + first, (end - first) * sizeof(*ports));
		kept += end - first;
	}
	hosts->ports.count = kept;
}

int nli_host_xml_add_files(struct nli_host_xml_set *hosts, const struct netloc_ctx *ctx,
			   const char *path, const struct nli_builders *fabrics,
			   struct netloc_error *err)
{
	struct reader reader = { .hosts = hosts, .ctx = ctx, .fabrics = fabrics };
	hwloc_topology_t keeper = NULL;
	struct stat status;
	bool is_file = !stat(path, &status) && S_ISREG(status.st_mode);
	int rc;

	/* hwloc loads all its plugins again whenever no topology exists. */
	if (hwloc_topology_init(&keeper) < 0)
		return nli_fail_memory(err);
	if (is_file)
		rc = add_file(path, &reader, err);
	else
		rc = nli_directory_each(path, ".xml", add_file, &reader, err);
	if (!rc && fabrics && !is_file)
		nli_log(ctx, NLI_LOG_WARNING, "%s has no hwloc XML file", path);
	nli_topology_cache_release(&reader.cache);
	hwloc_topology_destroy(keeper);
	drop_moved_adapters(hosts, ctx);
	return NLI_MIN(rc, 0);
}

/* The adapter of a virtual function's card, if it has only one and that has no name; or 0. */
static uint64_t find_nameless_card(const struct nli_host_xml_set *hosts,
				   struct nli_builder *builder,
				   const struct nli_host_xml_port *known)
{
	uint64_t system_guid = known->card.system_guid;
	struct nli_builder_adapter adapter;

	if (!system_guid || known->card.sibling_guid || known->port.state != NLI_STATE_ACTIVE ||
	    !known->port.lid)
		return 0;
	adapter = nli_builder_find_adapter(builder, system_guid, 0);
	if (!adapter.guid || adapter.name ||
	    nli_builder_find_adapter(builder, system_guid + 1, 0).guid)
		return 0;
	/* Its hypervisor, or another guest of that, has as good a claim. */
	NLI_EACH(other, &hosts->ports)
		if (other->host != known->host &&
		    (other->card.system_guid == system_guid || other->node_guid == adapter.guid))
			return 0;
	return adapter.guid;
}

void nli_host_xml_name_adapters(const struct nli_host_xml_set *hosts, struct nli_builder *builder)
{
	NLI_EACH(known, &hosts->ports) {
		struct nli_name_fact fact = {
			.guid = nli_builder_find_adapter(builder, known->node_guid,
							 known->port.guid)
					.guid,
			.name = hosts->hosts.items[known->host].name,
			.device = known->device,
			.naming = NLI_NAMING_HWLOC,
		};

		if (!fact.guid)
			fact.guid = find_nameless_card(hosts, builder, known);
		if (fact.guid)
			nli_builder_add_name(builder, &fact);
	}
}

static int append_directory(struct nli_host_xml_set *hosts, const char *path,
			    struct netloc_error *err)
{
	char **slot = NLI_APPEND(&hosts->directories);

	if (slot)
		*slot = strdup(path);
	return slot && *slot ? 0 : nli_fail_memory(err);
}

/* By its full path, since the program may change its directory before it asks. */
int nli_host_xml_add_directory(struct nli_host_xml_set *hosts, const char *directory,
			       struct netloc_error *err)
{
	struct nli_path full;

	if (!realpath(directory, full.text))
		return 0;
	for (size_t i = 0; i < hosts->directories.count; i++)
		if (!strcmp(hosts->directories.items[i], full.text))
			return 0;
	return append_directory(hosts, full.text, err);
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
	int rc = 0;

	if (hosts->local && hwloc_topology_dup(&copy->local, hosts->local) < 0)
		return nli_fail_memory(err);
	NLI_EACH(host, &hosts->hosts) {
		struct nli_host_xml *same = NLI_APPEND(&copy->hosts);

		if (!same)
			return nli_fail_memory(err);
		*same = *host;
		same->path = host->path ? strdup(host->path) : NULL;
		if (host->path && !same->path)
			return nli_fail_memory(err);
	}
	for (size_t i = 0; i < hosts->directories.count && !rc; i++)
		rc = append_directory(copy, hosts->directories.items[i], err);
	return rc;
}

int nli_host_xml_load(const struct nli_host_xml_set *hosts, const char *name,
		      struct nli_topology_cache *cache, hwloc_topology_t *topologyp,
		      struct netloc_error *err)
{
	static const char *const suffixes[] = { NLI_DIFF_SUFFIX, ".xml" };

	NLI_EACH(host, &hosts->hosts) {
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
