/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/sources/hosts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/core/lookup.h"

void nli_hosts_release(struct nli_hosts *hosts)
{
	for (size_t i = 0; i < hosts->hosts.count; i++)
		free(hosts->hosts.items[i].path);
	free(hosts->hosts.items);
	free(hosts->ports.items);
	if (hosts->local)
		hwloc_topology_destroy(hosts->local);
	*hosts = (struct nli_hosts){ 0 };
}

static bool add_ports(struct nli_hosts *hosts, hwloc_obj_t device)
{
	struct nli_known_port known = { .node_guid = nli_osdev_node_guid(device),
					.host = (uint32_t)hosts->hosts.count - 1 };

	snprintf(known.device, sizeof(known.device), "%s", device->name ? device->name : "");
	for (unsigned number = 1; number <= NLI_OSDEV_PORTS_MAX; number++) {
		struct nli_known_port *slot;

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

static struct nli_known_host *add_host(struct nli_hosts *hosts, hwloc_topology_t topology)
{
	struct nli_known_host *host = NLI_APPEND(&hosts->hosts);

	for (hwloc_obj_t device = NULL; host && (device = hwloc_get_next_osdev(topology, device));)
		if (!add_ports(hosts, device))
			return NULL;
	return host;
}

static uint32_t find_adapter(const struct netloc_fabric *fabric, const struct nli_known_port *known)
{
	return nli_find_adapter(fabric, known->node_guid, known->port.guid);
}

/* The name that the fabrics have for an adapter of the last host, from `first_port` on; or NULL. */
static const char *present_name(const struct nli_hosts *hosts, size_t first_port,
				const struct netloc_snapshot *snapshot)
{
	for (size_t i = first_port; i < hosts->ports.count; i++)
		for (size_t j = 0; j < snapshot->fabrics.count; j++) {
			const struct netloc_fabric *fabric = snapshot->fabrics.items[j];
			uint32_t node = find_adapter(fabric, &hosts->ports.items[i]);

			if (nli_node(fabric, node)->naming != NLI_NAMING_GUID)
				return nli_node_name(fabric, node);
		}
	return NULL;
}

/* Not by its own name first: in a container, that is the container's. */
int nli_hosts_add_local(struct nli_hosts *hosts, const struct netloc_snapshot *snapshot,
			struct netloc_error *err)
{
	size_t first_port = hosts->ports.count;
	int rc = nli_topology_local(&hosts->local, err);
	struct nli_known_host *host = rc < 0 ? NULL : add_host(hosts, hosts->local);
	const char *name;

	if (!host)
		return rc < 0 ? rc : nli_fail_memory(err);
	name = present_name(hosts, first_port, snapshot);
	if (!name)
		name = nli_topology_host(hosts->local);
	if (!name) {
		name = "localhost";
		hosts->ports.count = first_port;
	}
	snprintf(host->name, sizeof(host->name), "%s", name);
	return 0;
}

void nli_hosts_tell(const struct nli_hosts *hosts, const struct netloc_fabric *fabric,
		    struct nli_builder *builder)
{
	for (size_t i = 0; i < hosts->ports.count; i++) {
		const struct nli_known_port *known = &hosts->ports.items[i];
		uint32_t node = find_adapter(fabric, known);

		if (node != NLI_NONE)
			nli_builder_name(builder,
					 &(struct nli_name_fact){
						 .guid = nli_node(fabric, node)->guid,
						 .name = hosts->hosts.items[known->host].name,
						 .device = known->device,
						 .naming = NLI_NAMING_HWLOC,
					 });
	}
}
