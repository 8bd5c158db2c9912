/* SPDX-License-Identifier: BSD-3-Clause */
/* The overlays that come with a list: findings and changes. */
#include <inttypes.h>
#include <string.h>

#include "netloc/draw/overlay.h"
#include "netloc/model/lookup.h"

/* An annotation marks its cable, and the box at its end; NULL without memory. */
static struct nli_annotation *annotate(struct nli_overlay *overlay, unsigned key, const char *kind,
				       const char *message, uint32_t port, bool is_of_cable)
{
	const struct nli_scene *scene = overlay->scene;
	struct nli_annotation *annotation = NLI_APPEND(&overlay->annotations);
	uint32_t peer = nli_port(scene->fabric, port)->peer;

	if (!annotation)
		return NULL;
	/* An aggregation node is shown as part of its switch. */
	if (nli_port_box(scene, port) == NLI_NONE || nli_port_box(scene, peer) == NLI_NONE)
		is_of_cable = false;
	*annotation = (struct nli_annotation){
		.key = key,
		.kind = kind,
		.message = message,
		.advice = "",
		.port = is_of_cable ? port : NLI_NONE,
		.box = nli_port_box(scene, nli_port_box(scene, port) == NLI_NONE ? peer : port),
	};
	nli_overlay_mark_cable(overlay, annotation->port, key);
	nli_overlay_mark_box(overlay, annotation->box, key);
	return annotation;
}

static void summarise_findings(struct nli_overlay *overlay, const struct nli_check *check)
{
	struct netloc_error *summary = &overlay->summary;
	unsigned counts[NLI_SEVERITY_ERROR + 2] = { 0 };

	NLI_EACH(annotation, &overlay->annotations)
		counts[annotation->key]++;
	nli_error_set(summary, "%s, %s, %s.", nli_counted(counts[3], "error").text,
		      nli_counted(counts[2], "warning").text, nli_counted(counts[1], "note").text);
	if (check->has_routes)
		nli_error_set(summary, "%s %" PRIu64 " of %s unreachable.", summary->text,
			      check->unreachable, nli_counted(check->pairs, "pair").text);
	else if (nli_summary(check->fabric)->nodes_of_kind[NLI_KIND_SWITCH])
		nli_error_set(summary, "%s The routes were not checked, for lack of tables.",
			      summary->text);
	if (check->unknown)
		nli_error_set(summary, "%s The routes of %s are unknown.", summary->text,
			      nli_counted(check->unknown, "pair").text);
}

int nli_overlay_findings(struct nli_overlay *overlay, const struct nli_check *check,
			 const struct nli_finding *const *findings, size_t count)
{
	overlay->name = "findings";
	overlay->title = "Findings";
	nli_overlay_add_key(overlay, NLI_COLOUR_SKY, "note");
	nli_overlay_add_key(overlay, NLI_COLOUR_ORANGE, "warning");
	nli_overlay_add_key(overlay, NLI_COLOUR_RED, "error");
	for (size_t i = 0; i < count; i++) {
		const struct nli_finding *finding = findings[i];
		struct nli_annotation *annotation;

		if (finding->check != check)
			continue;
		annotation =
			annotate(overlay, finding->severity + 1, nli_check_defs[finding->kind].name,
				 finding->message, nli_finding_port(finding), true);
		if (!annotation)
			return -ENOMEM;
		annotation->hosts = nli_finding_hostlist(finding, &annotation->host_count);
		if (!annotation->hosts)
			return -ENOMEM;
		annotation->advice = nli_finding_advice(finding);
	}
	summarise_findings(overlay, check);
	return 0;
}

enum change_key { REROUTED = 1, NEXT_TO_REMOVED, CHANGED, ADDED, REMOVED };

/* Where a port of the old record is now, or its node if that has no such port; or NLI_NONE. */
static uint32_t find_again(const struct netloc_fabric *fabric, const struct netloc_fabric *old,
			   uint32_t port)
{
	const struct nli_port *was = nli_port(old, port);
	uint32_t node =
		port == NLI_NONE ? NLI_NONE : nli_find_node(fabric, nli_node(old, was->node)->guid);
	uint32_t now = nli_node_port(nli_node(fabric, node), was->number);

	return now != NLI_NONE || node == NLI_NONE ? now : nli_node(fabric, node)->first_port;
}

/* An adapter that lost its only cable is gone from the scan, but its host may be there. */
static uint32_t find_box(const struct nli_scene *scene, const struct netloc_fabric *old,
			 uint32_t port)
{
	uint32_t box = nli_port_box(scene, find_again(scene->fabric, old, port));
	uint32_t host = nli_node(old, nli_port(old, port)->node)->host;

	if (box != NLI_NONE || host == NLI_NONE)
		return box;
	host = nli_find_host(scene->fabric, nli_host_name(old, host));
	return nli_port_box(scene, nli_host_port(scene->fabric, host, 0));
}

/* Mark what an old cable joined, as far as it is still there. */
static int add_removed_link(struct nli_overlay *overlay, struct nli_annotation *annotation,
			    const struct netloc_fabric *old, uint32_t port)
{
	uint32_t near = find_box(overlay->scene, old, port),
		 far = find_box(overlay->scene, old, nli_port(old, port)->peer);

	if (nli_port(old, port)->peer == NLI_NONE)
		return 0;
	if (annotation->box == NLI_NONE)
		annotation->box = near == NLI_NONE ? far : near;
	nli_overlay_mark_box(overlay, near == NLI_NONE ? far : near, NEXT_TO_REMOVED);
	if (near == NLI_NONE || far == NLI_NONE)
		return 0;
	return NLI_PUSH(&overlay->removed_links,
			(struct nli_removed_link){ REMOVED, { near, far } });
}

/* A host that is gone is one change, with all its adapters. */
static int add_removed_node(struct nli_overlay *overlay, struct nli_annotation *annotation,
			    const struct netloc_fabric *old, uint32_t node)
{
	uint32_t host = nli_node(old, node)->host, port;

	NLI_EACH_PORT(old, node, own)
		if (add_removed_link(overlay, annotation, old, own) < 0)
			return -ENOMEM;
	for (unsigned i = 0; (port = nli_host_port(old, host, i)) != NLI_NONE; i++)
		if (nli_port(old, port)->node != node &&
		    find_box(overlay->scene, old, port) == NLI_NONE &&
		    add_removed_link(overlay, annotation, old, port) < 0)
			return -ENOMEM;
	return 0;
}

static int add_change(struct nli_overlay *overlay, const struct nli_change *change)
{
	static const enum change_key keys[NLI_CHANGE_KINDS] = {
		[NLI_NODE_REMOVED] = REMOVED,	 [NLI_NODE_ADDED] = ADDED,
		[NLI_NODE_REPLACED] = CHANGED,	 [NLI_NODE_RENAMED] = CHANGED,
		[NLI_LINK_REMOVED] = REMOVED,	 [NLI_LINK_ADDED] = ADDED,
		[NLI_LINK_MOVED] = CHANGED,	 [NLI_LINK_RATE] = CHANGED,
		[NLI_NODE_CHANGED] = CHANGED,	 [NLI_PKEYS_CHANGED] = CHANGED,
		[NLI_MANAGER_CHANGED] = CHANGED, [NLI_REROUTED] = REROUTED,
	};
	const struct nli_scene *scene = overlay->scene;
	const struct netloc_fabric *old = change->old.fabric;
	struct nli_annotation *annotation =
		annotate(overlay, keys[change->kind], nli_change_names[change->kind],
			 change->message, change->new.port, change->kind > NLI_LINK_REMOVED);

	if (!annotation)
		return -ENOMEM;
	NLI_EACH(port, &change->ports)
		nli_overlay_mark_box(overlay, nli_port_box(scene, *port), CHANGED);
	if (change->kind == NLI_LINK_REMOVED || change->kind == NLI_LINK_MOVED)
		return add_removed_link(overlay, annotation, old, change->old.port);
	if (change->kind == NLI_NODE_REMOVED && old)
		return add_removed_node(overlay, annotation, old,
					nli_port(old, change->old.port)->node);
	for (uint32_t box = 0; change->switches.count && box < scene->count; box++)
		NLI_EACH(name, &change->switches) {
			if (scene->boxes[box].kind != NLI_BOX_SWITCH)
				break;
			if (strcmp(*name, nli_box_name(scene, &scene->boxes[box])) != 0)
				continue;
			nli_overlay_mark_box(overlay, box, REROUTED);
			if (name == change->switches.items)
				annotation->box = box;
		}
	return 0;
}

int nli_overlay_changes(struct nli_overlay *overlay, const struct nli_changes *changes)
{
	overlay->name = "changes";
	overlay->title = "Changes";
	nli_overlay_add_key(overlay, NLI_COLOUR_SKY, "rerouted");
	nli_overlay_add_key(overlay, NLI_COLOUR_PURPLE, "next to what was removed");
	nli_overlay_add_key(overlay, NLI_COLOUR_ORANGE, "changed");
	nli_overlay_add_key(overlay, NLI_COLOUR_GREEN, "added");
	nli_overlay_add_key(overlay, NLI_COLOUR_RED, "removed");
	NLI_EACH(change, &changes->all) {
		/* A fabric that is gone has no picture, so every other one lists it. */
		if ((!change->new.fabric || change->new.fabric == overlay->scene->fabric) &&
		    add_change(overlay, change) < 0)
			return -ENOMEM;
	}
	nli_error_set(&overlay->summary, "%s.",
		      nli_counted(overlay->annotations.count, "change").text);
	return 0;
}
