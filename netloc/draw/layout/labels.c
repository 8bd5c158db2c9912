/* SPDX-License-Identifier: BSD-3-Clause */
/* What is written on the boxes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/draw/layout/steps.h"
#include "netloc/util/hostlist.h"

#define NAME_SHOWN 24

/* Neighbours' names differ at their ends. */
static void label_by_end(struct nli_box *box, const char *name, size_t skipped)
{
	size_t length = strlen(name);

	if (length - skipped > NAME_SHOWN)
		skipped = length - NAME_SHOWN + 1;
	snprintf(box->label, sizeof(box->label), "%s%s", skipped ? "…" : "", name + skipped);
}

static bool is_chip(const struct nli_scene *scene, const struct nli_box *box, uint32_t first_chip)
{
	return box->kind == NLI_BOX_SWITCH &&
	       nli_node(scene->fabric, box->index)->chassis == first_chip;
}

/* It gives the chassis what its chips' names begin with, and the chips the rest. */
static void label_chassis(struct nli_scene *scene, struct nli_box *chassis)
{
	size_t shared;

	snprintf(chassis->label, sizeof(chassis->label), "%.*s", (int)sizeof(chassis->label) - 1,
		 nli_chassis_name(scene->fabric, chassis->index, &shared).text);
	for (struct nli_box *box = scene->boxes; box < chassis; box++)
		if (is_chip(scene, box, chassis->index))
			label_by_end(box, nli_box_name(scene, box) + shared, 0);
}

static bool is_long_switch(const struct nli_scene *scene, const struct nli_box *box)
{
	return box->kind == NLI_BOX_SWITCH && strlen(nli_box_name(scene, box)) > NAME_SHOWN;
}

void nli_label_nodes(struct nli_scene *scene)
{
	struct nli_box *end = scene->boxes + scene->count;
	const char *model = NULL;
	size_t shared = NLI_NAME_MAX;

	for (const struct nli_box *box = scene->boxes; box < end; box++)
		if (is_long_switch(scene, box)) {
			model = model ? model : nli_box_name(scene, box);
			shared = nli_shared_words(model, nli_box_name(scene, box), shared);
		}
	for (struct nli_box *box = scene->boxes; box < end; box++)
		if (box->kind <= NLI_BOX_ROUTER)
			label_by_end(box, nli_box_name(scene, box),
				     is_long_switch(scene, box) ? shared : 0);
		else if (box->kind == NLI_BOX_CHASSIS)
			label_chassis(scene, box);
}

/* A list of its children, or of its tiles' hosts; cut to the first hosts or the outer switches. */
int nli_label_holder(struct nli_scene *scene, uint32_t holder)
{
	struct nli_box *box = &scene->boxes[holder];
	const char **names = NLI_NEW(const char *, box->children + box->hosts);
	size_t count = 0, length = NLI_LABEL_MAX - strlen(",…");
	char *list;

	if (!names)
		return -ENOMEM;
	NLI_EACH_CHILD(scene, holder, child) {
		if (box->kind != NLI_BOX_TILES || scene->boxes[child].kind == NLI_BOX_HOST)
			names[count++] = scene->boxes[child].label;
		NLI_EACH_CHILD(scene, child, host)
			if (scene->boxes[host].kind == NLI_BOX_HOST)
				names[count++] = scene->boxes[host].label;
	}
	list = nli_hostlist_compress(names, count);
	free(names);
	if (!list)
		return -ENOMEM;
	if (strlen(list) <= NLI_LABEL_MAX) {
		snprintf(box->label, sizeof(box->label), "%s", list);
	} else if (!box->hosts) {
		snprintf(box->label, sizeof(box->label), "%.28s to %.28s",
			 scene->boxes[box->first_child].label, scene->boxes[box->last_child].label);
	} else {
		snprintf(box->label, sizeof(box->label), "%.*s,…",
			 (int)nli_hostlist_fit(list, length), list);
	}
	free(list);
	return 0;
}
