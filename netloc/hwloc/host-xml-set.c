/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/hwloc/host-xml-set.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "netloc/builder/description.h"
#include "netloc/model/lookup.h"
#include "netloc/util/log.h"

void nli_host_xml_release(struct nli_host_xml_set *hosts)
{
	for (size_t i = 0; i < hosts->hosts.count; i++)
		free(hosts->hosts.items[i].path);
	for (size_t i = 0; i < hosts->directories.count; i++)
		free(hosts->directories.items[i]);
	free(hosts->directories.items);
	free(hosts->hosts.items);
	free(hosts->ports.items);
	if (hosts->local)
		hwloc_topology_destroy(hosts->local);
	*hosts = (struct nli_host_xml_set){ 0 };
}

static bool add_ports(struct nli_host_xml_set *hosts, hwloc_obj_t device)
{
	struct nli_host_xml_port known = { .node_guid = nli_osdev_node_guid(device),
					   .host = (uint32_t)hosts->hosts.count - 1 };

	snprintf(known.device, sizeof(known.device), "%s", device->name ? device->name : "");
	for (unsigned number = 1; number <= NLI_OSDEV_PORTS_MAX; number++) {
		struct nli_host_xml_port *slot;

		/* A node GUID alone is enough to name an adapter. */
		if (!nli_osdev_port(device, number, &known.port) &&
		    (number > 1 || !known.node_guid))
			continue;
		slot = NLI_APPEND(&hosts->ports);
		if (!slot)
			return false;
		*slot = known;
	}
	return true;
}

static struct nli_host_xml *add_host(struct nli_host_xml_set *hosts, hwloc_topology_t topology)
{
	struct nli_host_xml *host = NLI_APPEND(&hosts->hosts);

	for (hwloc_obj_t device = NULL; host && (device = hwloc_get_next_osdev(topology, device));)
		if (!add_ports(hosts, device))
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
static const char *present_name(const struct nli_host_xml_set *hosts, size_t first_port,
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
	int rc = hosts->local ? 0
			      : nli_topology_local(&hosts->local, HWLOC_TYPE_FILTER_KEEP_NONE, err);
	struct nli_host_xml *host = rc < 0 ? NULL : add_host(hosts, hosts->local);
	const char *name;

	if (!host)
		return rc < 0 ? rc : nli_fail_memory(err);
	name = present_name(hosts, first_port, fabrics);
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

struct collection {
	struct nli_host_xml_set *hosts;
	const struct netloc_ctx *ctx;
	const struct nli_builders *fabrics;
	struct nli_topology_cache cache;
};

/* By its HostName; without the domain where the fabric or the file's name leaves that out. */
static struct nli_path choose_name(const struct collection *collection, const char *path,
				   hwloc_topology_t topology, size_t first_port)
{
	const char *own = collection->fabrics ? nli_topology_host(topology) : NULL;
	struct nli_path stem = nli_path("%s", basename(path));
	const char *suffix = nli_ends_with(path, NLI_DIFF_SUFFIX) ? NLI_DIFF_SUFFIX : ".xml";
	const char *present;

	if (nli_ends_with(stem.text, suffix))
		stem.text[strlen(stem.text) - strlen(suffix)] = '\0';
	if (!own || nli_is_short_for(stem.text, own))
		return stem;
	present = present_name(collection->hosts, first_port, collection->fabrics);
	return nli_path("%s", present && nli_is_short_for(present, own) ? present : own);
}

static int add_file(const char *path, void *arg, struct netloc_error *err)
{
	struct collection *collection = arg;
	struct nli_host_xml_set *hosts = collection->hosts;
	size_t first_port = hosts->ports.count;
	hwloc_topology_t topology = NULL;
	struct nli_host_xml *host;
	struct netloc_error cause;
	struct nli_path name;

	if (nli_topology_read(path, &collection->cache, &topology, &cause) < 0) {
		nli_log(collection->ctx, NLI_LOG_WARNING, "skipped: %s", cause.text);
		return 0;
	}
	host = add_host(hosts, topology);
	name = choose_name(collection, path, topology, first_port);
	hwloc_topology_destroy(topology);
	if (!host || !(host->path = strdup(path)))
		return nli_fail_memory(err);
	snprintf(host->name, sizeof(host->name), "%.*s", NLI_NAME_MAX, name.text);
	if (!nli_is_name(name.text) || nli_is_placeholder(name.text)) {
		nli_log(collection->ctx, collection->fabrics ? NLI_LOG_WARNING : NLI_LOG_INFO,
			"skipped: %s names no host", path);
		drop_last(hosts, first_port);
		return 0;
	}
	if (!collection->fabrics)
		hosts->ports.count = first_port;
	drop_if_known(hosts, first_port);
	return 0;
}

static int compare_guids(const void *a, const void *b, void *unused)
{
	const struct nli_host_xml_port *x = a, *y = b;

	(void)unused;
	return x->node_guid != y->node_guid ? NLI_ORDER(x->node_guid, y->node_guid)
					    : NLI_ORDER(x->host, y->host);
}

/* An adapter that has moved is in two hosts' files, and nothing tells which is the older. */
static void void_rival_claims(struct nli_host_xml_set *hosts, const struct netloc_ctx *ctx)
{
	struct nli_host_xml_port *ports = hosts->ports.items;
	size_t kept = 0;

	nli_sort(ports, hosts->ports.count, sizeof(*ports), compare_guids, NULL);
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
	struct collection collection = { .hosts = hosts, .ctx = ctx, .fabrics = fabrics };
	hwloc_topology_t keeper = NULL;
	struct stat status;
	int rc;

	/* hwloc loads all its plugins again whenever no topology exists. */
	if (hwloc_topology_init(&keeper) < 0)
		return nli_fail_memory(err);
	if (!stat(path, &status) && S_ISREG(status.st_mode))
		rc = add_file(path, &collection, err);
	else if (!(rc = nli_directory_each(path, ".xml", add_file, &collection, err)) && fabrics)
		nli_log(ctx, NLI_LOG_WARNING, "%s has no hwloc XML file", path);
	nli_topology_cache_release(&collection.cache);
	hwloc_topology_destroy(keeper);
	void_rival_claims(hosts, ctx);
	return NLI_MIN(rc, 0);
}

void nli_host_xml_name_adapters(const struct nli_host_xml_set *hosts, struct nli_builder *builder)
{
	NLI_EACH(known, &hosts->ports) {
		const struct nli_name_fact fact = {
			.guid = nli_builder_find_adapter(builder, known->node_guid,
							 known->port.guid)
					.guid,
			.name = hosts->hosts.items[known->host].name,
			.device = known->device,
			.naming = NLI_NAMING_HWLOC,
		};

		if (fact.guid)
			nli_builder_add_name(builder, &fact);
	}
}
