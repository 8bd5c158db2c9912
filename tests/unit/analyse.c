/* SPDX-License-Identifier: BSD-3-Clause */
#include "tests/unit/analyse.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/checks/check.h"
#include "netloc/diff/diff.h"
#include "netloc/draw/picture.h"
#include "netloc/formats/common/format.h"
#include "netloc/formats/write.h"
#include "netloc/hwloc/attach.h"
#include "netloc/jobs/place.h"
#include "netloc/model/guest-data.h"
#include "netloc/query/shape.h"
#include "netloc/store/guest-data.h"

#define ROUNDING 1e-6
#define HOLDS(condition) \
	((condition) || (fprintf(stderr, "does not hold: %s\n", #condition), false))

static bool is_source(const struct netloc_fabric *fabric, uint32_t port)
{
	return nli_port(fabric, port)->peer != NLI_NONE &&
	       nli_node(fabric, nli_port(fabric, port)->node)->kind == NLI_KIND_ADAPTER;
}

/* The pairs whose destination has a LID, and whose walk to one of its LIDs breaks. */
static uint64_t count_broken(const struct netloc_fabric *fabric, uint64_t *unaddressed)
{
	uint32_t ports = nli_port_count(fabric);
	uint64_t broken = 0;

	for (uint32_t to = 0; to < ports; to++)
		for (uint32_t from = 0; from < ports && is_source(fabric, to); from++) {
			const struct nli_port *target = nli_port(fabric, to);
			bool breaks = false;
			struct nli_route route;

			if (from == to || !is_source(fabric, from))
				continue;
			*unaddressed += !target->lid;
			for (unsigned i = 0; target->lid && i < nli_port_lid_count(target); i++) {
				nli_route_walk(fabric, from, to, target->lid + i, &route);
				breaks |= route.status != NETLOC_ROUTE_OK &&
					  route.status != NETLOC_ROUTE_NO_TABLE;
			}
			broken += breaks;
		}
	return broken;
}

/* A path of a group may break where the static route does not. */
static bool check_counts_like_a_walk(const struct netloc_fabric *fabric)
{
	struct nli_check check = { .fabric = fabric };
	uint64_t unaddressed = 0, broken = count_broken(fabric, &unaddressed);
	bool ok =
		HOLDS(!nli_check_run(&check, NULL)) &&
		HOLDS(check.unreachable + check.unknown <= check.pairs) &&
		HOLDS(!check.has_routes ||
		      (check.unreachable >= broken &&
		       (check.unreachable <= broken + unaddressed || nli_has_ar_groups(fabric)))) &&
		HOLDS(!check.unreachable || check.findings.count);

	nli_check_release(&check);
	return ok;
}

static bool copies_do_not_differ(const struct netloc_fabric *fabric,
				 const struct netloc_fabric *copy)
{
	struct nli_changes changes = { 0 };
	bool ok = HOLDS(!nli_diff(&changes, fabric, copy, NULL)) && HOLDS(!changes.all.count);

	nli_changes_release(&changes);
	return ok;
}

static bool placing_does_no_harm(const struct nli_export *export, uint32_t top)
{
	struct nli_host_range block = export->host_tree->ranges[top];
	struct nli_slot_list hostfile = { 0 };
	struct nli_job_request request = { export->snapshot, export->topologies, &hostfile,
					   .slots = 2 };
	struct nli_placement placement = { 0 };
	struct nli_traffic traffic = { 0 };
	struct nli_job job = { 0 };
	struct netloc_error err;
	bool ok = true;

	for (uint32_t i = 0; i < NLI_MIN(block.count, 6); i++)
		ok &= !nli_slot_list_add(
			&hostfile,
			export->host_tree->hosts.items[block.first + i * 7 % block.count].name, 0,
			&err);
	ok = ok && HOLDS(!nli_job_build(&job, &request, &err)) &&
	     !nli_traffic_generate(&traffic, NLI_BISECTION, job.ranks, NULL) &&
	     HOLDS(!nli_place(&placement, &job, &traffic, NLI_MAP_TO_CORES, &err)) &&
	     HOLDS(nli_score_compare(&placement.after.own, &placement.before.own, 0) <= 0);
	nli_placement_release(&placement);
	free(traffic.flows.items);
	nli_job_release(&job);
	nli_slot_list_release(&hostfile);
	return ok;
}

static bool each_named_host_is_in_the_tree(struct netloc_fabric *fabric, FILE *sink)
{
	struct netloc_snapshot snapshot = { .fabrics = { &fabric, 1, 1 } };
	struct nli_host_tree host_tree = { 0 };
	struct nli_hostlist none = { 0 };
	struct nli_host_xml_set topologies = { 0 };
	struct netloc_ctx ctx = { 0 };
	struct nli_export export = { .ctx = &ctx,
				     .snapshot = &snapshot,
				     .topologies = &topologies,
				     .host_tree = &host_tree,
				     .chosen = &none };
	struct netloc_error err;
	size_t named = 0;
	bool ok;

	NLI_EACH_HOST(fabric, host)
		named += nli_host(fabric, host)->named;
	ok = !named || (HOLDS(!nli_host_tree_build(&host_tree, &snapshot, &none, &err)) &&
			HOLDS(host_tree.hosts.count == named) &&
			/* Slurm may misread the name of every host. */
			HOLDS(!nli_slurm_write_yaml(&export, sink, &err) ||
			      strstr(err.text, "nor any other host")) &&
			HOLDS(nli_host_tree_root(&host_tree) == NLI_NONE ||
			      !nli_scotch_write(&export, sink, &err)) &&
			placing_does_no_harm(
				&export, nli_host_tree_next_child(&host_tree, NLI_NONE, NLI_NONE)));
	nli_host_tree_release(&host_tree);
	return ok;
}

static bool is_inside(struct nli_rect inner, struct nli_rect outer)
{
	return inner.width > 0 && inner.height > 0 && inner.x > outer.x - ROUNDING &&
	       inner.y > outer.y - ROUNDING &&
	       inner.x + inner.width < outer.x + outer.width + ROUNDING &&
	       inner.y + inner.height < outer.y + outer.height + ROUNDING;
}

static bool are_apart(struct nli_rect a, struct nli_rect b)
{
	return a.x + a.width < b.x + ROUNDING || b.x + b.width < a.x + ROUNDING ||
	       a.y + a.height < b.y + ROUNDING || b.y + b.height < a.y + ROUNDING;
}

static bool boxes_nest_and_never_overlap(const struct nli_scene *scene)
{
	uint32_t switches = 0, hosts = 0;
	bool ok = true;

	for (const struct nli_box *box = scene->boxes; ok && box < scene->boxes + scene->count;
	     box++) {
		if (box->kind >= NLI_BOX_FRAME)
			continue;
		switches += box->parent == NLI_NONE ? box->switches : 0;
		hosts += box->parent == NLI_NONE ? box->hosts : 0;
		if (box->parent == NLI_NONE)
			ok = HOLDS(is_inside(box->rect, scene->bounds));
		else
			ok = HOLDS(is_inside(box->rect, scene->boxes[box->parent].rect));
		for (const struct nli_box *other = scene->boxes; ok && other < box; other++)
			ok = other->kind >= NLI_BOX_FRAME || other->parent != box->parent ||
			     HOLDS(are_apart(box->rect, other->rect));
	}
	return ok && HOLDS(hosts == nli_host_count(scene->fabric)) &&
	       HOLDS(switches == nli_summary(scene->fabric)->nodes_of_kind[NLI_KIND_SWITCH]);
}

static bool can_be_drawn(const struct netloc_fabric *fabric, FILE *sink)
{
	struct nli_fabric_picture drawn = { .overlay_count = 1 };
	struct netloc_ctx ctx = { 0 };
	struct nli_host_xml_set topologies = { 0 };
	struct nli_picture picture = { &ctx, &topologies, &drawn, .count = 1 };
	bool ok = HOLDS(!nli_scene_build(&drawn.scene, fabric, NULL)) &&
		  boxes_nest_and_never_overlap(&drawn.scene) &&
		  !nli_overlay_init(drawn.overlays, &drawn.scene);

	if (ok)
		nli_overlay_rates(drawn.overlays);
	ok = ok && HOLDS(!nli_page_write(&picture, sink, NULL)) &&
	     HOLDS(!nli_svg_write(&picture, sink, NULL)) &&
	     HOLDS(!nli_dot_write(&(struct nli_export){ .fabric = fabric }, sink, NULL)) &&
	     HOLDS(!nli_graphml_write_ports(&(struct nli_export){ .fabric = fabric }, sink,
					    NULL)) &&
	     HOLDS(!nli_graphml_write(&(struct nli_export){ .fabric = fabric }, sink, NULL));
	nli_overlay_release(drawn.overlays);
	nli_scene_release(&drawn.scene);
	return ok;
}

static bool attaches_summary(const struct netloc_snapshot *snapshot, const char *host)
{
	static hwloc_topology_t bare;
	struct netloc_ctx ctx;
	struct nli_attach_context attach = { &ctx, snapshot, .host = host, .is_imported = true };
	bool ok;

	if (!bare &&
	    (nli_topology_begin(&bare, 0) < 0 ||
	     hwloc_topology_set_type_filter(bare, HWLOC_OBJ_MISC, HWLOC_TYPE_FILTER_KEEP_ALL) < 0 ||
	     hwloc_topology_set_synthetic(bare, "pu:1") < 0 || hwloc_topology_load(bare) < 0))
		return false;
	nli_ctx_init(&ctx, &(struct nli_path){ "." });
	if (hwloc_topology_dup(&attach.topology, bare) < 0)
		return false;
	ok = HOLDS(!nli_attach(&attach, NLI_SCOPE_SUMMARY));
	hwloc_topology_check(attach.topology);
	hwloc_topology_destroy(attach.topology);
	return ok;
}

/* Every host has a group, and the same distance each way between two of its ports. */
static bool serves_guests(const struct netloc_fabric *original)
{
	struct netloc_fabric *fabric = NULL;
	const struct netloc_snapshot snapshot = { .fabrics = { &fabric, 1, 1 } };
	bool ok = HOLDS(!nli_fabric_copy(original, &fabric, NULL)) &&
		  HOLDS(!nli_guest_data_update(&(struct nli_guest_update){ .fabricp = &fabric }, 1,
					       "", NULL));

	for (uint32_t host = 0; ok && host < nli_host_count(fabric); host++) {
		uint32_t a = nli_host_port(fabric, host, 0), b = nli_host_port(fabric, host, 1);

		ok = HOLDS(nli_host_group(fabric, host, 0) != NLI_NONE) &&
		     HOLDS(b == NLI_NONE ||
			   nli_port_hops(fabric, a, b) == nli_port_hops(fabric, b, a)) &&
		     (host > 1 || attaches_summary(&snapshot, nli_host_name(fabric, host)));
	}
	ok = ok && attaches_summary(&snapshot, "");
	nli_fabric_close(fabric);
	return ok;
}

bool analyse(struct netloc_fabric *fabric, const struct netloc_fabric *copy, FILE *sink)
{
	uint64_t lengths[NLI_HOPS_MAX + 1];
	struct nli_shape shape;

	return HOLDS(!nli_shape_find(fabric, &shape) && !nli_route_lengths(fabric, lengths)) &&
	       check_counts_like_a_walk(fabric) && copies_do_not_differ(fabric, copy) &&
	       each_named_host_is_in_the_tree(fabric, sink) && serves_guests(fabric) &&
	       can_be_drawn(fabric, sink);
}
