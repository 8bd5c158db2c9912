/* SPDX-License-Identifier: BSD-3-Clause */
/* The page: the viewer, which make has put together, and then the data as JSON. */
#include <string.h>

#include "netloc/draw/picture.h"
#include "netloc/formats/json/records.h"
#include "netloc/query/shape.h"
#include "netloc/util/log.h"

/* Enough to place a host of the largest fabric within a thousandth of its size. */
#define DIGITS 8

static const unsigned char viewer[] = {
#include "viewer.inc"
};

bool nli_fabric_picture_caption(const struct nli_fabric_picture *sheet,
				struct netloc_error *caption)
{
	const struct netloc_fabric *fabric = sheet->scene.fabric;
	struct nli_shape shape;
	bool ok = !nli_shape_find(fabric, &shape);

	nli_error_set(
		caption, "%s%s%s; %s, %s, %s", shape.kind, *shape.detail.text ? ", " : "",
		shape.detail.text,
		nli_counted(nli_summary(fabric)->nodes_of_kind[NLI_KIND_SWITCH], "switch").text,
		nli_counted(nli_count(fabric, NLI_SECTION_HOSTS), "host").text,
		nli_counted(nli_summary(fabric)->cables, "cable").text);
	return ok;
}

static json_t *describe_boxes(const struct nli_scene *scene)
{
	json_t *rows = json_array();

	for (const struct nli_box *box = scene->boxes; rows && box < scene->boxes + scene->count;
	     box++)
		nli_json_push(&rows,
			      json_pack("[ssiiffffiii]", nli_box_kind_names[box->kind], box->label,
					nli_page_index(box->parent), nli_page_index(box->index),
					box->rect.x, box->rect.y, box->rect.width, box->rect.height,
					(int)box->switches, (int)box->hosts, (int)box->tier));
	return rows;
}

/* A character for each, from "0". */
static json_t *describe_marks(const uint8_t *keys, size_t count)
{
	char *text = malloc(count + 1);
	json_t *marks;

	if (!text)
		return NULL;
	while (count && !keys[count - 1])
		count--;
	for (size_t i = 0; i < count; i++)
		text[i] = (char)('0' + keys[i]);
	marks = json_stringn(text, count);
	free(text);
	return marks;
}

static json_t *describe_overlay(const struct nli_overlay *overlay)
{
	const struct nli_scene *scene = overlay->scene;
	json_t *keys = json_array(), *remarks = json_array(), *ghosts = json_array();

	for (unsigned key = 0; key <= overlay->last_key; key++)
		nli_json_push(&keys, json_pack("{ss si sb}", "label", overlay->keys[key].label,
					       "ink", overlay->keys[key].ink, "isUsed",
					       key && nli_overlay_uses(overlay, key)));
	for (size_t i = 0; i < overlay->remarks.count; i++) {
		const struct nli_annotation *remark = &overlay->remarks.items[i];

		nli_json_push(&remarks,
			      json_pack("{si ss ss ss ss si si si}", "key", remark->key, "kind",
					remark->kind, "message", remark->message, "advice",
					remark->advice, "hosts", remark->hosts ? remark->hosts : "",
					"hostCount", remark->host_count, "port",
					nli_page_index(remark->port), "box",
					nli_page_index(remark->box)));
	}
	for (size_t i = 0; i < overlay->ghosts.count; i++) {
		const struct nli_removed_link *ghost = &overlay->ghosts.items[i];

		nli_json_push(&ghosts,
			      json_pack("[iii]", ghost->key, ghost->boxes[0], ghost->boxes[1]));
	}
	return json_pack(
		"{ss ss ss sb so so so so so}", "name", overlay->name, "title", overlay->title,
		"summary", overlay->summary.text, "isGraded", overlay->is_graded, "keys", keys,
		"remarks", remarks, "ghosts", ghosts, "portMarks",
		describe_marks(overlay->of_ports, nli_count(scene->fabric, NLI_SECTION_PORTS)),
		"boxMarks", describe_marks(overlay->of_boxes, scene->count));
}

static json_t *describe_sheet(const struct nli_picture *picture,
			      const struct nli_fabric_picture *sheet, bool has_tables)
{
	const struct nli_scene *scene = &sheet->scene;
	json_t *overlays = json_array();
	struct netloc_error caption;
	bool ok = nli_fabric_picture_caption(sheet, &caption);

	for (unsigned i = 0; i < sheet->overlay_count; i++)
		nli_json_push(&overlays, describe_overlay(&sheet->overlays[i]));
	const struct nli_member members[] = {
		{ "caption", ok ? json_string(caption.text) : NULL },
		{ "bounds",
		  json_pack("{sf sf sf sf}", "x", scene->bounds.x, "y", scene->bounds.y, "width",
			    scene->bounds.width, "height", scene->bounds.height) },
		{ "pitch", json_real(scene->pitch) },
		{ "boxes", describe_boxes(scene) },
		{ "overlays", overlays },
	};
	return nli_json_join(nli_json_join(nli_page_fabric(scene->fabric, sheet, has_tables),
					   nli_page_host_topologies(picture, scene->fabric)),
			     NLI_JSON_OBJECT(members));
}

static json_t *describe_sheets(const struct nli_picture *picture)
{
	json_t *sheets = json_array();
	uint32_t room = NLI_PAGE_ENTRIES_MAX;

	for (const struct nli_fabric_picture *sheet = picture->sheets;
	     sheet < picture->sheets + picture->count; sheet++) {
		uint32_t entries = nli_count(sheet->scene.fabric, NLI_SECTION_TABLES);
		bool fits = entries <= room;

		if (!fits)
			nli_log(picture->ctx, NLI_LOG_WARNING,
				"the tables of %s are left out: a page holds %d million entries",
				nli_fabric_name(sheet->scene.fabric),
				NLI_PAGE_ENTRIES_MAX / 1000000);
		room -= fits ? entries : 0;
		nli_json_push(&sheets, describe_sheet(picture, sheet, fits));
	}
	return sheets;
}

static json_t *describe_picture(const struct nli_picture *picture)
{
	json_t *inks = json_array(), *reasons = json_object(), *states = json_array();
	json_t *counters = json_array();

	for (const struct nli_colour *ink = nli_colours; ink < nli_colours + NLI_COLOURS; ink++)
		nli_json_push(&inks, json_pack("{ss ss s[ii] sf}", "light", ink->on_light, "dark",
					       ink->on_dark, "dash", ink->dash, ink->gap, "weight",
					       ink->weight));
	for (size_t i = 0; nli_route_status_names[i]; i++)
		reasons = nli_json_join(reasons, json_pack("{ss}", nli_route_status_names[i],
							   nli_route_reasons[i]));
	for (size_t i = 0; nli_state_names[i]; i++)
		nli_json_push(&states, json_string(nli_state_names[i]));
	for (size_t i = 0; i < NLI_COUNTERS; i++)
		nli_json_push(&counters, json_string(nli_counter_names[i]));
	return json_pack("{so so so so si so}", "inks", inks, "reasons", reasons, "states", states,
			 "counters", counters, "entriesMax", NLI_PAGE_ENTRIES_MAX, "fabrics",
			 describe_sheets(picture));
}

/* Without a "<", no text can end the script or open a comment in it. */
static int pour_escaped(const char *bytes, size_t count, void *stream)
{
	for (const char *next; (next = memchr(bytes, '<', count)); bytes = next + 1) {
		fwrite(bytes, 1, (size_t)(next - bytes), stream);
		fputs("\\u003c", stream);
		count -= (size_t)(next - bytes) + 1;
	}
	fwrite(bytes, 1, count, stream);
	return 0;
}

int nli_page_write(const struct nli_picture *picture, FILE *stream, struct netloc_error *err)
{
	json_t *data = describe_picture(picture);
	int failed;

	if (!data)
		return nli_fail_memory(err);
	fwrite(viewer, 1, sizeof(viewer), stream);
	fputs("<script id=\"data\" type=\"application/json\">", stream);
	failed = json_dump_callback(data, pour_escaped, stream,
				    JSON_COMPACT | JSON_REAL_PRECISION(DIGITS));
	fputs("</script>\n", stream);
	json_decref(data);
	return failed ? nli_fail_memory(err) : 0;
}
