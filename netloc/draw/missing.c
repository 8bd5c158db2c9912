/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/draw/missing.h"

#include <string.h>

#include "netloc/cabling/expected-fabric.h"
#include "netloc/model/lookup.h"
#include "netloc/query/endpoint.h"
#include "netloc/util/hash.h"

static struct nli_expected_node present_node(const struct netloc_fabric *fabric, uint32_t node)
{
	struct nli_expected_node present = nli_expected_node_of(fabric, node);

	present.node = node;
	return present;
}

/* Some checks know only to which switch a port should lead. */
int nli_missing_of_finding(struct nli_missing_cables *list, const struct nli_finding *finding)
{
	const struct netloc_fabric *fabric = finding->check->fabric;
	const struct nli_cabling *cabling = finding->check->cabling;
	int rc = 0;

	/* Its cables are there, and only lack the names to be told by. */
	if (finding->kind == NLI_MISCABLED && finding->cause == NLI_CAUSE_SOURCE)
		return 0;
	NLI_EACH(cable, &finding->expected) {
		const struct nli_expected_end *ends = (*cable)->ends;

		rc |= NLI_PUSH(list,
			       (struct nli_missing_cable){ { *nli_end_node(cabling, ends[0]),
							     *nli_end_node(cabling, ends[1]) },
							   { ends[0].number, ends[1].number } });
	}
	NLI_EACH(ends, &finding->ends) {
		const struct nli_port *port = nli_port(fabric, ends->port);

		if (!ends->expected && nli_is_switch(fabric, ends->expected_node))
			rc |= NLI_PUSH(list,
				       (struct nli_missing_cable){
					       { present_node(fabric, port->node),
						 present_node(fabric, ends->expected_node) },
					       { finding->guesses_port ? 0 : port->number, 0 } });
	}
	return rc;
}

/* A switch that was replaced is still there by its name. */
static struct nli_expected_node old_node(const struct nli_change *change, uint32_t port)
{
	const struct netloc_fabric *old = change->old.fabric, *new = change->new.fabric;
	struct nli_expected_node node = nli_expected_node_of(old, nli_port(old, port)->node);
	struct nli_endpoint namesake;

	node.node = nli_find_node(new, node.guid);
	if (node.node == NLI_NONE && node.kind == NLI_KIND_SWITCH &&
	    !nli_endpoint_find(new, node.name, &namesake, NULL) &&
	    nli_is_switch(new, namesake.node))
		node.node = namesake.node;
	return node;
}

static int add_old_cable(struct nli_missing_cables *list, const struct nli_change *change,
			 uint32_t port)
{
	const struct netloc_fabric *old = change->old.fabric;
	uint32_t peer = nli_port(old, port)->peer;

	if (!nli_is_expectable(old, port) && !nli_is_expectable(old, peer))
		return 0;
	return NLI_PUSH(list,
			(struct nli_missing_cable){
				{ old_node(change, port), old_node(change, peer) },
				{ nli_port(old, port)->number, nli_port(old, peer)->number } });
}

/* A host that is gone is one change, with all its adapters. */
int nli_missing_of_change(struct nli_missing_cables *list, const struct nli_change *change)
{
	const struct netloc_fabric *old = change->old.fabric;
	uint32_t node, host, port;
	int rc = 0;

	if (!old || !change->new.fabric)
		return 0;
	if (change->kind == NLI_LINK_REMOVED || change->kind == NLI_LINK_MOVED)
		return add_old_cable(list, change, change->old.port);
	if (change->kind != NLI_NODE_REMOVED)
		return 0;
	node = nli_port(old, change->old.port)->node;
	host = nli_node(old, node)->host;
	NLI_EACH_PORT(old, node, own)
		rc |= add_old_cable(list, change, own);
	if (nli_find_host(change->new.fabric, nli_host_name(old, host)) != NLI_NONE)
		return rc;
	for (unsigned i = 0; (port = nli_host_port(old, host, i)) != NLI_NONE; i++)
		if (nli_port(old, port)->node != node)
			rc |= add_old_cable(list, change, port);
	return rc;
}

/* A plan knows no GUIDs. */
static uint64_t guid_of(const struct nli_expected_node *node)
{
	struct nli_label label = nli_expected_label(node);

	return node->guid ? node->guid : XXH3_64bits(label.text, strlen(label.text));
}

static struct nli_expected_end add_end(struct nli_cabling *cabling, struct nli_expected_node node,
				       uint8_t number)
{
	if (node.node != NLI_NONE)
		return (struct nli_expected_end){ nli_cabling_present(cabling, node.node), number };
	node.guid = guid_of(&node);
	return (struct nli_expected_end){ nli_cabling_absent(cabling, node), number };
}

static bool has_box(const struct netloc_fabric *fabric, uint32_t node)
{
	unsigned kind = nli_node(fabric, node)->kind;

	return kind == NLI_KIND_ADAPTER ? nli_node(fabric, node)->host != NLI_NONE
					: kind != NLI_KIND_AGGREGATION;
}

static void add_present(struct nli_cabling *cabling)
{
	const struct netloc_fabric *fabric = cabling->fabric;

	NLI_EACH_NODE(fabric, node)
		if (has_box(fabric, node))
			nli_cabling_present(cabling, node);
	NLI_EACH_FABRIC_PORT(fabric, port) {
		const struct nli_port *near = nli_port(fabric, port),
				      *far = nli_port(fabric, near->peer);

		if (nli_is_expectable(fabric, port) && !nli_is_stray(fabric, port) &&
		    has_box(fabric, near->node) && has_box(fabric, far->node))
			nli_cabling_add_cable(
				cabling, (struct nli_expected_cable){
						 { { cabling->of_nodes[near->node], near->number },
						   { cabling->of_nodes[far->node], far->number } },
						 .origin = NLI_SEEN });
	}
}

/* A cable whose nodes are both there needs no place of its own. */
static bool needs_place(const struct netloc_fabric *fabric, const struct nli_missing_cable *cable)
{
	bool lacks_node = false;

	for (int end = 0; end < 2; end++) {
		const struct nli_expected_node *node = &cable->nodes[end];

		if (!*node->name || (node->node != NLI_NONE && !has_box(fabric, node->node)))
			return false;
		lacks_node |= node->node == NLI_NONE;
	}
	return lacks_node;
}

int nli_scene_build_with(struct nli_scene *scene, const struct netloc_fabric *fabric,
			 const struct nli_missing_cables *list, struct netloc_error *err)
{
	struct netloc_fabric *whole = NULL;
	struct nli_cabling cabling;
	int rc;

	*scene = (struct nli_scene){ .fabric = fabric };
	cabling.failed = nli_cabling_init(&cabling, fabric) < 0;
	NLI_EACH(cable, list)
		if (!cabling.failed && needs_place(fabric, cable))
			nli_cabling_add_cable(
				&cabling,
				(struct nli_expected_cable){
					{ add_end(&cabling, cable->nodes[0], cable->numbers[0]),
					  add_end(&cabling, cable->nodes[1], cable->numbers[1]) },
					.origin = NLI_SEEN });
	if (cabling.cables.count)
		add_present(&cabling);
	rc = cabling.failed
		     ? nli_fail_memory(err)
		     : nli_expected_fabric_new(&cabling, &(struct nli_texts){ 0 }, &whole, err);
	nli_cabling_release(&cabling);
	if (rc < 0)
		return rc;
	return whole ? nli_scene_build_within(scene, fabric, whole, err)
		     : nli_scene_build(scene, fabric, err);
}

/* An HCA that lost its only cable is gone from the scan, but its host may be there. */
uint32_t nli_scene_find_box(const struct nli_scene *scene, const struct nli_expected_node *node)
{
	const struct netloc_fabric *fabric = scene->fabric;
	uint32_t placed = NLI_NONE;

	if (!*node->name)
		return NLI_NONE;
	if (node->node != NLI_NONE)
		return scene->of_nodes[node->node];
	if (scene->whole)
		placed = nli_find_node(scene->whole, guid_of(node));
	if (placed != NLI_NONE)
		return scene->of_whole_nodes[placed];
	return nli_port_box(scene, nli_host_port(fabric, nli_find_host(fabric, node->name), 0));
}
