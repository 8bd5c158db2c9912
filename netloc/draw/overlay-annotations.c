/* SPDX-License-Identifier: BSD-3-Clause */
/* The overlays of findings and of changes. */
#include <stdlib.h>
#include <string.h>

#include "netloc/draw/missing.h"
#include "netloc/draw/overlay.h"

static const char *const cause_names[] = {
	[NLI_CAUSE_BAD_LINK] = "a bad cable or port",
	[NLI_CAUSE_MISSING_CABLE] = "a missing cable",
	[NLI_CAUSE_MISSING_NODE] = "a missing switch or host",
	[NLI_CAUSE_MISCABLED] = "a cable in the wrong port",
	[NLI_CAUSE_INTENDED] = "probably intended",
	[NLI_CAUSE_SUBNET_MANAGER] = "the subnet manager",
	[NLI_CAUSE_TABLE_ENTRY] = "a forwarding table",
	[NLI_CAUSE_ROUTING_ENGINE] = "the routing engine",
	[NLI_CAUSE_FIRMWARE] = "firmware",
	[NLI_CAUSE_SOURCE] = "a gap in what is known",
};

/* An aggregation node, or an HCA that --device leaves out, is shown as part of its switch. */
static uint32_t box_at(const struct nli_scene *scene, uint32_t port)
{
	uint32_t box = nli_port_box(scene, port);

	return box == NLI_NONE ? nli_port_box(scene, nli_port(scene->fabric, port)->peer) : box;
}

static void add_link(struct nli_overlay *overlay, struct nli_annotation *annotation,
		     const struct nli_missing_cable *cable, struct nli_missing_link link)
{
	const struct netloc_fabric *fabric = overlay->scene->fabric;

	for (int end = 0; end < 2; end++) {
		const struct nli_expected_node *node = &cable->nodes[end];
		uint8_t number = cable->numbers[end];

		link.ports[end] =
			number ? nli_node_port(nli_node(fabric, node->node), number) : NLI_NONE;
		link.labels[end] = strdup(nli_expected_port_label(node, number).text);
	}
	if (link.labels[0] && link.labels[1] && !NLI_PUSH(&overlay->missing_links, link)) {
		annotation->link_count++;
		return;
	}
	overlay->failed = true;
	free(link.labels[0]);
	free(link.labels[1]);
}

static bool is_missing(const struct nli_scene *scene, uint32_t box)
{
	return box != NLI_NONE && scene->boxes[box].missing;
}

/* It marks the boxes that are missing, or else those of the first end. It releases the list. */
static void add_missing(struct nli_overlay *overlay, struct nli_annotation *annotation,
			struct nli_missing_cables *list)
{
	const struct nli_scene *scene = overlay->scene;

	/* A switch is the likelier cause, and so comes before its hosts. */
	for (size_t i = 0; i < 2 * list->count; i++) {
		uint32_t box = nli_scene_find_box(scene, &list->items[i / 2].nodes[i % 2]);

		if (is_missing(scene, box) && scene->boxes[box].switches)
			nli_annotation_add_box(overlay, annotation, box);
	}
	NLI_EACH(cable, list) {
		struct nli_missing_link link = {
			annotation->key,
			.boxes = { nli_scene_find_box(scene, &cable->nodes[0]),
				   nli_scene_find_box(scene, &cable->nodes[1]) },
		};

		for (int end = 0; end < 2; end++)
			if (is_missing(scene, link.boxes[end]) &&
			    !scene->boxes[link.boxes[end]].switches)
				nli_annotation_add_box(overlay, annotation, link.boxes[end]);
		if (!is_missing(scene, link.boxes[0]) && !is_missing(scene, link.boxes[1]))
			nli_annotation_add_box(overlay, annotation,
					       link.boxes[link.boxes[0] == NLI_NONE]);
		if (link.boxes[0] != NLI_NONE && link.boxes[1] != NLI_NONE)
			add_link(overlay, annotation, cable, link);
	}
	free(list->items);
}

static void summarise_findings(struct nli_overlay *overlay, const struct nli_check *check)
{
	struct netloc_error *summary = &overlay->summary;
	unsigned counts[NLI_SEVERITY_ERROR + 2] = { 0 };

	NLI_EACH(annotation, &overlay->annotations)
		counts[annotation->key]++;
	nli_error_set(summary, "%s, %s, %s.", nli_counted_in_groups(counts[3], "error").text,
		      nli_counted_in_groups(counts[2], "warning").text,
		      nli_counted_in_groups(counts[1], "note").text);
	if (check->has_routes)
		nli_error_set(summary, "%s %s of %s unreachable.", summary->text,
			      nli_in_groups(check->unreachable).text,
			      nli_counted_in_groups(check->pairs, "pair").text);
	else if (nli_summary(check->fabric)->nodes_of_kind[NLI_KIND_SWITCH])
		nli_error_set(summary, "%s The routes were not checked, for lack of tables.",
			      summary->text);
	if (check->has_routes && check->unknown)
		nli_error_set(summary, "%s The routes of %s are unknown.", summary->text,
			      nli_counted_in_groups(check->unknown, "pair").text);
	if (nli_check_skips(check, NLI_PORT_ERRORS))
		nli_error_set(summary, "%s The source has no error counters.", summary->text);
}

/* The cables in the ports of an expected one are the wrong ones. */
static void add_places(struct nli_overlay *overlay, struct nli_annotation *annotation,
		       const struct nli_finding *finding)
{
	const struct nli_scene *scene = overlay->scene;
	bool is_of_nodes =
		finding->kind == NLI_FIRMWARE_MISMATCH || finding->kind == NLI_SUBNET_MANAGER;
	struct nli_missing_cables missing = { 0 };

	overlay->failed |= nli_missing_of_finding(&missing, finding) < 0;
	add_missing(overlay, annotation, &missing);
	NLI_EACH(ends, &finding->ends) {
		if (!is_of_nodes)
			nli_annotation_add_cable(overlay, annotation, ends->port);
		if (!ends->expected || !annotation->boxes.count)
			nli_annotation_add_box(overlay, annotation, box_at(scene, ends->port));
	}
}

static void add_finding(struct nli_overlay *overlay, const struct nli_finding *finding)
{
	const char *kind = nli_check_defs[finding->kind].name;
	struct nli_annotation *annotation =
		nli_overlay_annotate(overlay, finding->severity + 1, kind, finding->message);

	if (!annotation)
		return;
	annotation->cause = cause_names[finding->cause];
	annotation->advice = nli_finding_advice(finding);
	annotation->id = strdup(nli_path("%s %s", kind, finding->subject).text);
	annotation->hosts = nli_finding_hostlist(finding, &annotation->host_count);
	overlay->failed |= !annotation->id || !annotation->hosts;
	add_places(overlay, annotation, finding);
}

void nli_overlay_findings(struct nli_overlay *overlay, const struct nli_check *check,
			  const struct nli_finding *const *findings, size_t count)
{
	overlay->name = "findings";
	overlay->title = "Findings";
	nli_overlay_add_key(overlay, NLI_COLOUR_SKY, "note");
	nli_overlay_add_key(overlay, NLI_COLOUR_ORANGE, "warning");
	nli_overlay_add_key(overlay, NLI_COLOUR_RED, "error");
	for (size_t i = 0; i < count; i++)
		if (findings[i]->check == check)
			add_finding(overlay, findings[i]);
	summarise_findings(overlay, check);
}

enum change_key { REROUTED = 1, CHANGED, ADDED, REMOVED };

static void add_change(struct nli_overlay *overlay, const struct nli_change *change)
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
	struct nli_annotation *annotation = nli_overlay_annotate(
		overlay, keys[change->kind], nli_change_names[change->kind], change->message);
	struct nli_missing_cables missing = { 0 };

	if (!annotation)
		return;
	if (change->kind > NLI_LINK_REMOVED)
		nli_annotation_add_cable(overlay, annotation, change->new.port);
	overlay->failed |= nli_missing_of_change(&missing, change) < 0;
	add_missing(overlay, annotation, &missing);
	if (!annotation->boxes.count)
		nli_annotation_add_box(overlay, annotation, box_at(scene, change->new.port));
	NLI_EACH(port, &change->ports)
		nli_annotation_add_box(overlay, annotation, box_at(scene, *port));
	for (uint32_t box = 0; change->switches.count && box < scene->count; box++)
		NLI_EACH(name, &change->switches) {
			if (scene->boxes[box].kind != NLI_BOX_SWITCH)
				break;
			if (!strcmp(*name, nli_box_name(scene, &scene->boxes[box])))
				nli_annotation_add_box(overlay, annotation, box);
		}
}

void nli_overlay_changes(struct nli_overlay *overlay, const struct nli_changes *changes)
{
	overlay->name = "changes";
	overlay->title = "Changes";
	nli_overlay_add_key(overlay, NLI_COLOUR_SKY, "rerouted");
	nli_overlay_add_key(overlay, NLI_COLOUR_ORANGE, "changed");
	nli_overlay_add_key(overlay, NLI_COLOUR_GREEN, "added");
	nli_overlay_add_key(overlay, NLI_COLOUR_RED, "removed");
	/* A fabric that is gone has no picture, so every other one lists it. */
	NLI_EACH(change, &changes->all)
		if (!change->new.fabric || change->new.fabric == overlay->scene->fabric)
			add_change(overlay, change);
	nli_error_set(&overlay->summary, "%s.",
		      nli_counted_in_groups(overlay->annotations.count, "change").text);
}
