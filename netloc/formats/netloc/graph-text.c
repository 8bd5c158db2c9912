/* SPDX-License-Identifier: BSD-3-Clause */
/* What old netloc's XML, text and JSON all spell alike. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "netloc/formats/netloc/graph.h"

struct nli_word nli_netloc_graph_subnet(const struct netloc_fabric *fabric)
{
	uint64_t subnet = NLI_DEFAULT_SUBNET;

	nli_attribute_get(fabric, NLI_ATTRIBUTE(SUBNET), 0, &subnet);
	return nli_guid_colons(subnet);
}

struct nli_word nli_vertex_id(const struct nli_vertex *vertex)
{
	struct nli_word word;

	if (!vertex->member_count)
		return nli_guid_colons(vertex->id);
	snprintf(word.text, sizeof(word.text), "virtual%012" PRIu32, (uint32_t)vertex->id);
	return word;
}

/* Upstream copies descriptions into JSON, and from there into HTML, without escaping them. */
struct nli_label nli_netloc_graph_description(const struct netloc_fabric *fabric, uint32_t node)
{
	const char *description = nli_string(fabric, nli_node(fabric, node)->description);
	struct nli_label label;

	*(char *)mempcpy(label.text, description, strnlen(description, NLI_DESCRIPTION_MAX)) = '\0';
	for (char *c = label.text; (c = strpbrk(c, "\"\\<"));)
		*c = '_';
	return label;
}

uint64_t nli_netloc_graph_mbps(const struct nli_netloc_graph *view, uint32_t first_link,
			       uint32_t count)
{
	uint64_t mbps = 0;

	for (uint32_t link = first_link; link < first_link + count; link++)
		mbps += nli_cable_mbps(view->fabric, view->links[link]);
	return mbps;
}

/* Not with %f, which follows the host program's locale. */
struct nli_label nli_netloc_graph_gbits(const struct nli_netloc_graph *view, uint32_t first_link,
					uint32_t count)
{
	uint64_t mbps = nli_netloc_graph_mbps(view, first_link, count);
	/* The fraction keeps its zeros by a leading 1, which the point then replaces. */
	struct nli_word fraction = nli_decimal(1000000 + mbps % 1000 * 1000);
	struct nli_label label;

	fraction.text[0] = '.';
	stpcpy(stpcpy(label.text, nli_decimal(mbps / 1000).text), fraction.text);
	return label;
}

const char *nli_netloc_graph_speed(const struct nli_netloc_graph *view, uint32_t link)
{
	const char *name = nli_enum_name(nli_speed_names,
					 nli_cable_rate(view->fabric, view->links[link])->speed);

	return *name ? name : "unknown";
}

struct nli_word nli_netloc_graph_width(const struct nli_netloc_graph *view, uint32_t link)
{
	unsigned lanes = nli_cable_rate(view->fabric, view->links[link])->lanes;

	return lanes ? nli_width_name(lanes) : (struct nli_word){ "unknown" };
}
