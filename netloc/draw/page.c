/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The page: the viewer, which make has put together, and then the JSON that utils/viewer/types.js
 * describes. Records that are many are arrays, and not objects.
 */
#include <stdlib.h>
#include <string.h>

#include "netloc/draw/page-attributes.h"
#include "netloc/draw/picture.h"
#include "netloc/formats/json/records.h"
#include "netloc/hwloc/affinity.h"
#include "netloc/model/adaptive.h"
#include "netloc/model/lookup.h"
#include "netloc/model/planes.h"
#include "netloc/query/shape.h"
#include "netloc/util/context.h"

/* Enough to place a host of the largest fabric within a thousandth of its size. */
#define DIGITS 8

/* A table has a character for each LID, in a range that seldom needs escaping. */
#define NO_ROUTE '-'
#define NOT_READ '.'
#define PORT_ZERO '='

/* Among so many kinds, another of the same is unlikely. */
#define KINDS_COMPARED 64

static const unsigned char viewer[] = {
#include "viewer.inc"
};

int nli_picture_caption(const struct netloc_fabric *fabric, struct netloc_error *caption)
{
	const struct nli_summary *summary = nli_summary(fabric);
	struct nli_shape shape;
	int rc = nli_shape_find(fabric, &shape);

	nli_error_set(caption, "%s%s%s; %s, %s, %s", shape.kind, *shape.detail.text ? ", " : "",
		      shape.detail.text,
		      nli_counted_in_groups(summary->nodes_of_kind[NLI_KIND_SWITCH], "switch").text,
		      nli_counted_in_groups(nli_host_count(fabric), "host").text,
		      nli_counted_in_groups(summary->cables, "cable").text);
	return rc;
}

/* An index as the page has it: -1 for none. */
static int page_index(uint32_t index)
{
	return index == NLI_NONE ? -1 : (int)index;
}

static json_t *describe_table(const struct netloc_fabric *fabric, const struct nli_node *node)
{
	char *text = malloc(2 * (size_t)node->table_size + 1), *end = text;
	json_t *table;

	if (!text)
		return NULL;
	for (unsigned lid = 0; lid < node->table_size; lid++) {
		unsigned entry = nli_table_entry(fabric, node, lid), code = PORT_ZERO + entry;

		if (entry >= NLI_ENTRY_NO_ROUTE)
			code = entry == NLI_ENTRY_NO_ROUTE ? NO_ROUTE : NOT_READ;
		if (code >= 0x80)
			*end++ = (char)(0xc0 | code >> 6);
		*end++ = (char)(code >= 0x80 ? 0x80 | (code & 0x3f) : code);
	}
	table = json_stringn(text, (size_t)(end - text));
	free(text);
	return table;
}

/* A switch's groups as lists of ports, and runs of LIDs: where each ends, and its group or -1. */
static json_t *describe_groups(const struct netloc_fabric *fabric, uint32_t index)
{
	const struct nli_ar_group *first = nli_next_ar_group(fabric, index, NULL);
	const struct nli_node *node = nli_node(fabric, index);
	json_t *groups = json_array(), *of_lids = json_array();

	for (const struct nli_ar_group *group = first; group;
	     group = nli_next_ar_group(fabric, index, group)) {
		json_t *ports = json_array();

		NLI_EACH_NUMBER(&group->ports, number)
			nli_json_push(&ports, json_integer(number));
		nli_json_push(&groups, ports);
	}
	for (unsigned lid = 0, end; first && lid < node->table_size; lid = end) {
		const struct nli_ar_group *group = nli_table_ar_group(fabric, node, lid);

		for (end = lid + 1;
		     end < node->table_size && nli_table_ar_group(fabric, node, end) == group;)
			end++;
		nli_json_push(&of_lids, json_integer(end));
		nli_json_push(&of_lids, json_integer(group ? group - first : -1));
	}
	return json_pack("{so so}", "ports", groups, "runs", of_lids);
}

/* Per node: its tier, or -1; and for a switch that is not left to the model, its groups. */
static json_t *describe_adaptive(const struct netloc_fabric *fabric, bool has_tables)
{
	json_t *tiers, *groups;

	if (nli_has_ar_groups(fabric) && !has_tables)
		return json_null();
	tiers = json_array();
	groups = json_array();
	NLI_EACH_NODE(fabric, node) {
		unsigned tier = nli_node(fabric, node)->tier;
		bool is_given = has_tables && nli_is_switch(fabric, node) &&
				!nli_adaptive_is_modelled(fabric, node);

		nli_json_push(&tiers, json_integer(tier == NLI_NO_TIER ? -1 : (int)tier));
		nli_json_push(&groups, is_given ? describe_groups(fabric, node) : json_null());
	}
	return json_pack("{ss sb so so}", "basis", nli_adaptive_basis(fabric), "isModel",
			 !nli_has_ar_groups(fabric), "tiers", tiers, "groups", groups);
}

static json_t *describe_nodes(const struct nli_scene *scene, bool has_tables,
			      struct nli_attribute_sets *sets)
{
	const struct netloc_fabric *fabric = scene->fabric;
	json_t *list = json_array();

	for (uint32_t i = 0; list && i < nli_node_count(fabric); i++) {
		const struct nli_node *node = nli_node(fabric, i);
		bool has_own_system = node->system_guid && (node->system_guid != node->guid ||
							    node->chassis != NLI_NONE);

		nli_json_push(
			&list,
			json_pack("[ssssiiiois]", nli_enum_name(nli_kind_names, node->kind),
				  nli_node_label(fabric, i).text, nli_guid_hex(node->guid).text,
				  nli_string(fabric, node->description), (int)node->first_port,
				  node->last_port, page_index(scene->of_nodes[i]),
				  has_tables ? describe_table(fabric, node) : json_string(""),
				  nli_attribute_sets_add(sets, fabric, NLI_OF_NODE, i),
				  has_own_system ? nli_guid_hex(node->system_guid).text : ""));
	}
	return list;
}

/* A value's position in a list, which takes it over, and gains it if it is not among the first. */
static int find_or_add(json_t **list, json_t *value, size_t compared)
{
	size_t count = json_array_size(*list);

	for (size_t i = 0; i < NLI_MIN(count, compared); i++)
		if (json_equal(json_array_get(*list, i), value)) {
			json_decref(value);
			return (int)i;
		}
	nli_json_push(list, value);
	return (int)count;
}

static json_t *describe_ports(const struct netloc_fabric *fabric,
			      const struct nli_fabric_picture *part, json_t **rates,
			      struct nli_attribute_sets *sets)
{
	json_t *list = json_array();

	for (uint32_t i = 0; list && i < nli_port_count(fabric); i++) {
		const struct nli_port *port = nli_port(fabric, i);
		bool has_address = !port->number || !nli_is_switch(fabric, port->node);
		json_t *rate = json_pack("[sf]", nli_cable_rate_name(fabric, i).text,
					 nli_cable_mbps(fabric, i) / 1000.0);

		/* The shorter format leaves the last arguments unread. */
		nli_json_push(&list,
			      json_pack(has_address ? "[iiiiIIiiis]" : "[iiiiII]",
					page_index(port->peer), port->state,
					find_or_add(rates, rate, SIZE_MAX),
					nli_attribute_sets_add(sets, fabric, NLI_OF_PORT, i),
					(json_int_t)(part->port_routes ? part->port_routes[i] : 0),
					(json_int_t)(part->loads ? part->loads[i].flows + 0.5 : 0),
					port->lid, NLI_MAX(nli_port_lmc(port), 0),
					port->rail == NLI_NO_RAIL ? -1 : port->rail,
					port->guid ? nli_guid_hex(port->guid).text : ""));
	}
	return list;
}

static json_t *describe_alias(uint32_t box, uint32_t port, uint64_t guid,
			      const struct nli_port *address)
{
	return json_pack("[iisii]", page_index(box), page_index(port),
			 guid ? nli_guid_hex(guid).text : "", address->lid,
			 NLI_MAX(nli_port_lmc(address), 0));
}

/* Further addresses: those of each plane's chips and ports, and the GUIDs of what is missing. */
static json_t *describe_aliases(const struct nli_scene *scene)
{
	const struct netloc_fabric *fabric = scene->fabric, chips = nli_by_chip(fabric);
	const struct nli_port *none = nli_port(fabric, NLI_NONE);
	json_t *list = json_array();

	for (uint32_t i = 0; nli_has_planes(fabric) && i < nli_port_count(&chips); i++) {
		const struct nli_port *port = nli_port(&chips, i);
		uint32_t merged = nli_merged_port(fabric, i);

		if (merged == NLI_NONE || (port->number && nli_is_switch(&chips, port->node)))
			continue;
		nli_json_push(&list, describe_alias(NLI_NONE, merged, port->guid, port));
		if (!port->number)
			nli_json_push(&list,
				      describe_alias(NLI_NONE, merged,
						     nli_node(&chips, port->node)->guid, none));
	}
	for (uint32_t i = 0; scene->whole && i < nli_node_count(scene->whole); i++)
		if (nli_find_node(fabric, nli_node(scene->whole, i)->guid) == NLI_NONE)
			nli_json_push(&list, describe_alias(scene->of_whole_nodes[i], NLI_NONE,
							    nli_node(scene->whole, i)->guid, none));
	return list;
}

static json_t *describe_hosts(const struct netloc_fabric *fabric)
{
	json_t *list = json_array();

	for (uint32_t host = 0; list && host < nli_host_count(fabric); host++) {
		json_t *ports = json_array();

		for (unsigned i = 0; i < nli_host(fabric, host)->port_count; i++)
			nli_json_push(&ports, json_integer(nli_host_port(fabric, host, i)));
		nli_json_push(&list, json_pack("[sso]", nli_host_name(fabric, host),
					       nli_host_coords(fabric, host).text, ports));
	}
	return list;
}

/* A port's record ends with the last of its counters that is not zero. */
static json_t *describe_counters(const struct netloc_fabric *fabric)
{
	const struct nli_counters *all = nli_items(fabric, NLI_SECTION_COUNTERS);
	json_t *list = json_array();

	for (uint32_t i = 0; list && i < nli_count(fabric, NLI_SECTION_COUNTERS); i++) {
		json_t *record = json_pack("[i]", (int)all[i].port);
		size_t end = NLI_COUNTERS;

		while (end && !all[i].values[end - 1])
			end--;
		for (size_t j = 0; j < end; j++)
			nli_json_push(&record, json_integer((json_int_t)NLI_MIN(
						       all[i].values[j], (uint64_t)INT64_MAX)));
		nli_json_push(&list, record);
	}
	return list;
}

static json_t *describe_host(hwloc_topology_t topology, const struct netloc_fabric *fabric,
			     uint32_t host)
{
	json_t *gpus = json_array(), *adapters = json_array();

	for (hwloc_obj_t gpu = NULL; (gpu = nli_gpu_next(topology, gpu));)
		nli_json_push(&gpus, json_pack("{ss so}", "name", nli_gpu_name(gpu).text, "numa",
					       nli_json_numa_nodes(topology, gpu)));
	for (unsigned i = 0; i < nli_host(fabric, host)->port_count; i++) {
		uint32_t node = nli_port(fabric, nli_host_port(fabric, host, i))->node;

		nli_json_push(
			&adapters,
			nli_json_locality(topology, nli_adapter_device(topology, fabric, node)));
	}
	return json_pack("{si si so so}", "cores",
			 hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE), "numaNodes",
			 hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE), "gpus", gpus,
			 "adapters", adapters);
}

/* Most hosts are alike, so each kind is described once. Returns each host's kind. */
static json_t *describe_topologies(const struct nli_picture *picture,
				   const struct netloc_fabric *fabric, json_t **kinds)
{
	json_t *of_hosts = json_object();
	struct nli_topology_cache cache = { 0 };
	struct netloc_error err;

	NLI_EACH_HOST(fabric, host) {
		const char *name = nli_host_name(fabric, host);
		hwloc_topology_t topology;
		int rc = nli_host_xml_load(picture->topologies, name, &cache, &topology, &err),
		    kind;

		if (rc < 0 && rc != -ENOENT)
			nli_log(picture->ctx, NLI_LOG_WARNING, "the inside of %s is left out: %s",
				name, err.text);
		if (rc < 0)
			continue;
		kind = find_or_add(kinds, describe_host(topology, fabric, host), KINDS_COMPARED);
		nli_json_set(&of_hosts, nli_decimal(host).text, json_integer(kind));
		hwloc_topology_destroy(topology);
	}
	nli_topology_cache_release(&cache);
	return of_hosts;
}

static json_t *describe_boxes(const struct nli_scene *scene)
{
	json_t *list = json_array();

	for (const struct nli_box *box = scene->boxes; box < scene->boxes + scene->count; box++) {
		bool is_missing = box->missing && box->kind <= NLI_BOX_ROUTER;

		nli_json_push(&list, json_pack(box->missing ? "[ssiiffffiiiis]" : "[ssiiffffiii]",
					       nli_box_kind_names[box->kind], box->label,
					       page_index(box->parent),
					       is_missing ? -1 : page_index(box->index),
					       box->rect.x, box->rect.y, box->rect.width,
					       box->rect.height, (int)box->switches,
					       (int)box->hosts, (int)box->tier, (int)box->missing,
					       is_missing ? nli_box_name(scene, box) : ""));
	}
	return list;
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

static json_t *describe_indices(const struct nli_index_list *indices)
{
	json_t *list = json_array();

	NLI_EACH(index, indices)
		nli_json_push(&list, json_integer(*index));
	return list;
}

static json_t *describe_annotation(const struct nli_overlay *overlay,
				   const struct nli_annotation *item)
{
	json_t *links = json_array();

	for (uint32_t i = 0; i < item->link_count; i++) {
		const struct nli_missing_link *link =
			&overlay->missing_links.items[item->first_link + i];

		nli_json_push(&links,
			      json_pack("[[iis][iis]]", link->boxes[0], page_index(link->ports[0]),
					link->labels[0], link->boxes[1], page_index(link->ports[1]),
					link->labels[1]));
	}
	return json_pack("{si ss ss ss ss ss ss si so so so}", "key", item->key, "id",
			 item->id ? item->id : "", "kind", item->kind, "cause", item->cause,
			 "message", item->message, "advice", item->advice, "hosts",
			 item->hosts ? item->hosts : "", "hostCount", item->host_count, "ports",
			 describe_indices(&item->ports), "boxes", describe_indices(&item->boxes),
			 "missing", links);
}

static json_t *describe_overlay(const struct nli_overlay *overlay)
{
	const struct nli_scene *scene = overlay->scene;
	json_t *keys = json_array(), *annotations = json_array();

	for (unsigned key = 0; key <= overlay->last_key; key++) {
		unsigned shapes = key ? nli_overlay_shapes(overlay, key) : 0;

		nli_json_push(&keys,
			      json_pack("{ss si sb sb sb}", "label", overlay->keys[key].label,
					"ink", overlay->keys[key].colour, "isOnCable",
					shapes & NLI_ON_CABLE, "isOnBox", shapes & NLI_ON_BOX,
					"isOnMissing", shapes & NLI_ON_MISSING_LINK));
	}
	NLI_EACH(item, &overlay->annotations)
		nli_json_push(&annotations, describe_annotation(overlay, item));
	return json_pack("{ss ss ss sb sb so so so so}", "name", overlay->name, "title",
			 overlay->title, "summary", overlay->summary.text, "isGraded",
			 overlay->is_graded, "isRanked", overlay->is_ranked, "keys", keys,
			 "annotations", annotations, "portMarks",
			 describe_marks(overlay->of_ports, nli_port_count(scene->fabric)),
			 "boxMarks", describe_marks(overlay->of_boxes, scene->count));
}

static json_t *describe_fabric(const struct nli_picture *picture,
			       const struct nli_fabric_picture *part, bool has_tables)
{
	const struct nli_scene *scene = &part->scene;
	const struct netloc_fabric *fabric = scene->fabric;
	const struct nli_summary *summary = nli_summary(fabric);
	bool is_adaptive = nli_routes_adaptively(fabric, picture->routing);
	const char *tables = has_tables ? "included" : "left out";
	struct nli_attribute_sets sets = { json_array(), json_object() };
	int own_set = nli_attribute_sets_add(&sets, fabric, NLI_OF_FABRIC, 0);
	json_t *rates = json_array(), *ports = describe_ports(fabric, part, &rates, &sets);
	json_t *nodes = describe_nodes(scene, has_tables, &sets);
	json_t *kinds = json_array(), *of_hosts = describe_topologies(picture, fabric, &kinds);
	struct netloc_error caption;
	int rc = nli_picture_caption(fabric, &caption);
	json_t *overlays = json_array();

	for (unsigned i = 0; i < part->overlay_count; i++)
		nli_json_push(&overlays, describe_overlay(&part->overlays[i]));
	const struct nli_member members[] = {
		{ "name", json_string(nli_fabric_name(fabric)) },
		{ "time", json_string(summary->time ? nli_time_utc(summary->time).text : "") },
		{ "tables", json_string(summary->tables ? tables : "unknown") },
		{ "adaptive", is_adaptive ? describe_adaptive(fabric, has_tables) : json_null() },
		{ "hasRoutes", json_boolean(part->port_routes) },
		{ "hasLoads", json_boolean(part->loads) },
		{ "attributeSets", sets.list },
		{ "attributes", json_integer(own_set) },
		{ "aliases", describe_aliases(scene) },
		{ "nodes", nodes },
		{ "ports", ports },
		{ "rates", rates },
		{ "hosts", describe_hosts(fabric) },
		{ "counters", describe_counters(fabric) },
		{ "insides", kinds },
		{ "insideOfHost", of_hosts },
		{ "caption", rc < 0 ? NULL : json_string(caption.text) },
		{ "bounds",
		  json_pack("{sf sf sf sf}", "x", scene->bounds.x, "y", scene->bounds.y, "width",
			    scene->bounds.width, "height", scene->bounds.height) },
		{ "pitch", json_real(scene->pitch) },
		{ "boxes", describe_boxes(scene) },
		{ "overlays", overlays },
	};

	json_decref(sets.positions);
	return NLI_JSON_OBJECT(members);
}

static json_t *describe_fabrics(const struct nli_picture *picture)
{
	json_t *fabrics = json_array();
	uint32_t room = NLI_PAGE_ENTRIES_MAX;

	for (size_t i = 0; i < picture->count; i++) {
		const struct nli_fabric_picture *part = &picture->fabrics[i];
		uint32_t entries = nli_count(part->scene.fabric, NLI_SECTION_TABLES);
		bool fits = entries <= room;

		if (!fits)
			nli_log(picture->ctx, NLI_LOG_WARNING,
				"the tables of %s are left out: a page holds %d million entries",
				nli_fabric_name(part->scene.fabric),
				NLI_PAGE_ENTRIES_MAX / 1000000);
		room -= fits ? entries : 0;
		nli_json_push(&fabrics, describe_fabric(picture, part, fits));
	}
	return fabrics;
}

static json_t *describe_picture(const struct nli_picture *picture)
{
	json_t *colours = json_array(), *reasons = json_object(), *states = json_array();
	json_t *counters = json_array();

	for (const struct nli_colour *c = nli_colours; c < nli_colours + NLI_COLOURS; c++)
		nli_json_push(&colours,
			      json_pack("{ss ss s[ii] sf}", "light", c->on_light, "dark",
					c->on_dark, "dash", c->dash, c->gap, "weight", c->weight));
	for (size_t i = 0; nli_route_status_names[i]; i++)
		nli_json_set(&reasons, nli_route_status_names[i],
			     json_string(nli_route_reasons[i]));
	for (size_t i = 0; nli_state_names[i]; i++)
		nli_json_push(&states, json_string(nli_state_names[i]));
	for (size_t i = 0; i < NLI_COUNTERS; i++)
		nli_json_push(&counters, json_pack("[si]", nli_counter_names[i],
						   i <= NLI_RCV_DATA ? NLI_BYTES_PER_WORD : 0));
	return json_pack("{s{s[ii] sf} so so so so si so}", "missingLine", "dash", NLI_MISSING_DASH,
			 NLI_MISSING_GAP, "weight", NLI_MISSING_WEIGHT, "inks", colours, "reasons",
			 reasons, "states", states, "counters", counters, "entriesMax",
			 NLI_PAGE_ENTRIES_MAX, "fabrics", describe_fabrics(picture));
}

/* Without a "<", no text can end the script or open a comment in it. */
static int write_escaped(const char *bytes, size_t count, void *stream)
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
	failed = json_dump_callback(data, write_escaped, stream,
				    JSON_COMPACT | JSON_REAL_PRECISION(DIGITS));
	fputs("</script>\n", stream);
	json_decref(data);
	return failed ? nli_fail_memory(err) : 0;
}
