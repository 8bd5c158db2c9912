/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * DOT. Every text in it is made of names, numbers and rates, none of which can hold a quote or a
 * backslash; a node's own description stays out.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/draw/bundles.h"
#include "netloc/formats/common/format.h"

#define RANK_WIDTH_MAX 48 /* nodes */
#define RANKS (NLI_NO_TIER + 1) /* the hosts', and one for each tier */
#define SPLINES_MAX 100 /* switches of a mesh, for Graphviz to lead its cables round them */
#define LINE_LETTERS 16
#define POINTS_PER_LETTER 8.5
#define POINTS_PER_INCH 72

struct graph {
	struct nli_scene scene;
	uint32_t *drawn_at; /* per box: itself, or the box that it is folded into */
	bool *is_node; /* per box */
	uint32_t widths[RANKS]; /* in nodes */
	FILE *stream;
};

static unsigned rank_of(const struct nli_box *box)
{
	return box->switches ? box->tier + 1 : 0;
}

static void find_nodes(struct graph *graph)
{
	memset(graph->is_node, 0, graph->scene.count * sizeof(*graph->is_node));
	memset(graph->widths, 0, sizeof(graph->widths));
	for (uint32_t box = 0; box < graph->scene.count; box++) {
		uint32_t node = graph->drawn_at[box];

		if (graph->scene.boxes[box].kind > NLI_BOX_ROUTER || graph->is_node[node])
			continue;
		graph->is_node[node] = true;
		graph->widths[rank_of(&graph->scene.boxes[node])]++;
	}
}

/* The first round folds the hosts, and each one level more in the ranks that are too wide. */
static void fold(struct graph *graph, unsigned round)
{
	const struct nli_scene *scene = &graph->scene;
	bool folds_hosts = !round && nli_summary(scene->fabric)->nodes_of_kind[NLI_KIND_SWITCH];
	uint32_t *widths = graph->widths;

	/* From then on, leaves and their hosts fold together. */
	if (round)
		widths[0] = widths[1] = NLI_MAX(widths[0], widths[1]);
	for (uint32_t box = 0; box < scene->count; box++) {
		const struct nli_box *node = &scene->boxes[graph->drawn_at[box]];
		bool is_wide = !scene->pitch && widths[rank_of(node)] > RANK_WIDTH_MAX;

		if (node->parent != NLI_NONE && (is_wide || (folds_hosts && !node->switches)))
			graph->drawn_at[box] = node->parent;
	}
	find_nodes(graph);
}

/* A switch and a host may have one name. */
static struct nli_path identify(const struct nli_scene *scene, uint32_t index)
{
	const struct nli_box *box = &scene->boxes[index];

	if (nli_box_holds_others(box))
		return nli_path("\"%s %u\"", nli_box_kind_names[box->kind], index);
	if (box->kind == NLI_BOX_ROUTER)
		return nli_path("\"router %s\"",
				nli_guid_hex(nli_node(scene->fabric, box->index)->guid).text);
	return nli_path("\"%s%s\"", box->kind == NLI_BOX_HOST ? "host " : "",
			nli_box_name(scene, box));
}

/* Narrow nodes keep a rank narrow. */
static void print_wrapped(const char *label, FILE *stream)
{
	for (size_t letters = 1; *label; label++, letters++) {
		fputc(*label, stream);
		if (label[1] && ((*label == ',' && letters > LINE_LETTERS / 2) ||
				 (label[1] == '[' && letters + strlen(label) > LINE_LETTERS))) {
			fputs("\\n", stream);
			letters = 0;
		}
	}
}

static void print_node(const struct graph *graph, uint32_t index)
{
	const struct nli_box *box = &graph->scene.boxes[index];

	fprintf(graph->stream, "\t\t%s [label=\"", identify(&graph->scene, index).text);
	print_wrapped(box->label, graph->stream);
	if (nli_box_holds_others(box))
		fprintf(graph->stream, "%s%s%s%s", *box->label ? "\\n" : "",
			box->switches ? nli_counted(box->switches, "switch").text : "",
			box->switches && box->hosts ? ", " : "",
			box->hosts ? nli_counted(box->hosts, "host").text : "");
	fprintf(graph->stream, "\", fillcolor=\"%s\"%s", box->switches ? "#dbe7f5" : "#eef1ea",
		nli_box_holds_others(box) ? ", shape=box3d" : "");
	if (graph->scene.pitch)
		fprintf(graph->stream, ", pos=\"%.3f,%.3f!\"",
			1.5 * (box->rect.x + box->rect.width / 2) / POINTS_PER_INCH,
			-1.5 * (box->rect.y + box->rect.height / 2) / POINTS_PER_INCH);
	fputs("];\n", graph->stream);
}

/* The ranks move apart as they widen, which keeps the shape of a screen. */
static void print_head(const struct graph *graph)
{
	double widest = 0, ranks = 0;

	for (unsigned rank = 0; rank < RANKS; rank++) {
		widest = fmax(widest, graph->widths[rank]);
		ranks += graph->widths[rank] > 0;
	}
	fprintf(graph->stream, "graph \"%s\" {\n", nli_fabric_name(graph->scene.fabric));
	if (graph->scene.pitch)
		fprintf(graph->stream, "\tlayout=neato;\n\tsplines=%s;\n",
			widest <= SPLINES_MAX ? "true" : "line");
	else
		fprintf(graph->stream,
			"\tsplines=line;\n\tranksep=%.1f;\n\tnslimit=4;\n\tmclimit=0.5;\n",
			fmax(0.6, widest * LINE_LETTERS * POINTS_PER_LETTER / POINTS_PER_INCH / 3 /
					  fmax(ranks - 1, 1)));
	fputs("\toutputorder=edgesfirst;\n"
	      "\tnode [shape=box, style=filled, fontname=\"Helvetica\", color=\"#5b6b7c\"];\n"
	      "\tedge [color=\"#8a97a5\"];\n",
	      graph->stream);
}

static void print_rank(const struct graph *graph, unsigned rank)
{
	fprintf(graph->stream, "\t{\n%s", graph->scene.pitch ? "" : "\t\trank=same;\n");
	for (uint32_t box = 0; box < graph->scene.count; box++)
		if (graph->is_node[box] && rank_of(&graph->scene.boxes[box]) == rank)
			print_node(graph, box);
	fputs("\t}\n", graph->stream);
}

static void print_edge(const struct nli_scene *scene, const struct nli_bundle *bundle, FILE *stream)
{
	uint32_t a = bundle->upper, b = bundle->lower;
	bool is_upright = rank_of(&scene->boxes[a]) >= rank_of(&scene->boxes[b]);

	fprintf(stream, "\t%s -- %s [cables=%u, penwidth=%.1f, tooltip=\"%s\"];\n",
		identify(scene, is_upright ? a : b).text, identify(scene, is_upright ? b : a).text,
		bundle->cables, 1 + log2(bundle->cables) / 2,
		nli_counted(bundle->cables, "cable").text);
}

/* Unless all is wanted, hosts are folded, and so are the switches of a tier too wide to read. */
static int print_graph(struct graph *graph, bool wants_all)
{
	struct nli_bundles bundles = { 0 };

	for (uint32_t box = 0; box < graph->scene.count; box++)
		graph->drawn_at[box] = box;
	find_nodes(graph);
	for (unsigned round = 0; !wants_all && round < 3; round++)
		fold(graph, round);
	if (nli_bundles_build(&bundles, &graph->scene, graph->drawn_at, NULL) < 0)
		return -ENOMEM;
	print_head(graph);
	for (unsigned rank = RANKS; rank--;)
		if (graph->widths[rank])
			print_rank(graph, rank);
	NLI_EACH(bundle, &bundles)
		print_edge(&graph->scene, bundle, graph->stream);
	fputs("}\n", graph->stream);
	free(bundles.items);
	return 0;
}

int nli_dot_write(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	struct graph graph = { .stream = stream };
	int rc = nli_scene_build(&graph.scene, export->fabric, err);

	graph.drawn_at = nli_indices_new(graph.scene.count);
	graph.is_node = NLI_NEW(bool, graph.scene.count);
	if (!rc &&
	    (!graph.drawn_at || !graph.is_node || print_graph(&graph, export->wants_all) < 0))
		rc = nli_fail_memory(err);
	free(graph.is_node);
	free(graph.drawn_at);
	nli_scene_release(&graph.scene);
	return rc;
}
