/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * libFuzzer's target for images that are mapped at a glance. It mends the checksums, attaches the
 * fabric as the plugin does, and makes the library's queries.
 */
#include <stdlib.h>
#include <string.h>

#include "netloc/hwloc.h"
#include "netloc/hwloc/attach.h"
#include "netloc/hwloc/host-xml.h"
#include "netloc/model/index.h"

/* More would only repeat the same steps. */
#define ITEMS_MAX 24

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void attach(struct netloc_fabric *fabric, enum nli_scope scope)
{
	struct netloc_snapshot snapshot = { .fabrics = { &fabric, 1, 1 } };
	struct nli_path prefix = nli_path(".");
	struct netloc_ctx ctx;
	struct nli_attach_context visit = { .ctx = &ctx,
					    .snapshot = &snapshot,
					    .host = nli_host_name(fabric, 0) };
	static hwloc_topology_t host;

	if (!host && (nli_topology_begin(&host, 0) < 0 ||
		      hwloc_topology_set_all_types_filter(host, HWLOC_TYPE_FILTER_KEEP_ALL) < 0 ||
		      hwloc_topology_set_xml(host, getenv("FUZZ_HOST")) < 0 ||
		      hwloc_topology_load(host) < 0))
		abort();
	nli_ctx_init(&ctx, &prefix);
	if (hwloc_topology_dup(&visit.topology, host) < 0 || nli_attach(&visit, scope) < 0)
		abort();
	hwloc_topology_check(visit.topology);
	netloc_hwloc_port_near_object(fabric, host, hwloc_get_root_obj(host));
	hwloc_topology_destroy(visit.topology);
}

static int ask_node(const struct netloc_fabric *fabric, const struct netloc_node *node,
		    void *unused)
{
	(void)unused;
	netloc_fabric_find_node(fabric, netloc_node_name(fabric, node));
	netloc_fabric_find_node_by_guid(fabric, netloc_node_guid(fabric, node));
	netloc_node_table_entry(fabric, node, 3);
	for (const struct netloc_host *host = NULL;
	     (host = netloc_node_next_host(fabric, node, host));)
		netloc_fabric_find_host(fabric, netloc_host_name(fabric, host));
	for (const struct netloc_port *port = NULL;
	     (port = netloc_node_next_port(fabric, node, port));)
		netloc_fabric_find_port_by_lid(fabric, netloc_port_lid(fabric, port));
	return 0;
}

static void ask(const struct netloc_fabric *fabric)
{
	const struct netloc_port *first = netloc_fabric_next_cable(fabric, NULL), *cable = first;
	struct netloc_route *route = netloc_route_new();
	const struct netloc_host *host = NULL;
	unsigned coords[4];

	netloc_fabric_visit_tiers(fabric, NETLOC_FROM_TOP, ask_node, NULL);
	for (int i = 0; i < ITEMS_MAX && (host = netloc_fabric_next_host(fabric, host)); i++) {
		netloc_host_coords(fabric, host, coords, NLI_COUNT(coords));
		netloc_host_group_name(fabric, host, i % 3);
		netloc_host_distance(fabric, host, netloc_fabric_next_host(fabric, NULL));
		for (const struct netloc_port *port = NULL;
		     (port = netloc_host_next_port(fabric, host, port));)
			netloc_port_rate_mbps(fabric, port);
	}
	for (int i = 0; i < ITEMS_MAX && (cable = netloc_fabric_next_cable(fabric, cable)); i++) {
		netloc_route_walk(route, fabric, first, cable, 0);
		netloc_route_slowest(route);
	}
	netloc_fabric_gap(fabric, 0);
	netloc_fabric_provenance(fabric, "version");
	netloc_route_free(route);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct netloc_fabric *fabric;
	struct nli_image *image;

	if (size < sizeof(struct nli_stamp) + sizeof(*image))
		return 0;
	size -= sizeof(struct nli_stamp);
	image = memcpy(malloc(size), data + sizeof(struct nli_stamp), size);
	image->size = size;
	nli_image_seal(image);
	if (nli_fabric_adopt(image, size, &fabric, NULL) < 0)
		return 0;
	attach(fabric, NLI_SCOPE_LOCAL + image->body_checksum % 4);
	ask(fabric);
	nli_fabric_close(fabric);
	return 0;
}
