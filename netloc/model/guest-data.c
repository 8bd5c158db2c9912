/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/model/guest-data.h"

const char *nli_find_lost_host(const struct netloc_snapshot *snapshot, const char *name)
{
	NLI_EACH_FABRIC(snapshot, fabric)
		NLI_EACH_FAULT(fabric, fault)
			if (*name && nli_is_same_host(name, NLI_FIELD_TEXT(fault->host_name)))
				return fault->host_name;
	return NULL;
}

static int compare_with_port(const void *port, const void *record)
{
	return NLI_ORDER(*(const uint32_t *)port, ((const struct nli_baseline_port *)record)->port);
}

const struct nli_baseline_port *nli_baseline_port(const struct netloc_fabric *fabric, uint32_t port)
{
	static const struct nli_baseline_port blank;
	const struct nli_baseline_port *found = bsearch(
		&port, nli_items(fabric, NLI_SECTION_BASELINE_PORTS),
		nli_count(fabric, NLI_SECTION_BASELINE_PORTS), sizeof(blank), compare_with_port);

	return found ? found : &blank;
}

const char *nli_last_host_name(const struct netloc_fabric *fabric, uint32_t host)
{
	const char *name = NLI_FIELD_TEXT(
		nli_baseline_port(fabric, nli_host_port(fabric, host, 0))->host_name);

	return *name ? name : nli_host_name(fabric, host);
}

const struct nli_tree_group *nli_tree_group(const struct netloc_fabric *fabric, uint32_t group)
{
	static const struct nli_tree_group blank = { .parent = NLI_NONE };
	const struct nli_tree_group *groups = nli_items(fabric, NLI_SECTION_TREE);

	return group < nli_count(fabric, NLI_SECTION_TREE) ? &groups[group] : &blank;
}

const struct nli_tree_place *nli_tree_place(const struct netloc_fabric *fabric, uint32_t host)
{
	static const struct nli_tree_place blank = { NLI_NONE, NLI_NONE, NLI_NONE };
	const struct nli_tree_place *places = nli_items(fabric, NLI_SECTION_TREE_PLACES);

	return host < nli_count(fabric, NLI_SECTION_TREE_PLACES) ? &places[host] : &blank;
}

uint32_t nli_host_group(const struct netloc_fabric *fabric, uint32_t host, unsigned level)
{
	uint32_t group = nli_tree_place(fabric, host)->group;

	if (level >= NLI_TREE_DEPTH_MAX)
		return NLI_NONE;
	while (level--)
		group = nli_tree_group(fabric, group)->parent;
	return group < nli_count(fabric, NLI_SECTION_TREE) ? group : NLI_NONE;
}

/* Its position among a host's ports; past the last for another host's. */
static unsigned position_of(const struct netloc_fabric *fabric, uint32_t host, uint32_t port)
{
	unsigned nth = 0;

	while (nth < nli_host(fabric, host)->port_count && nli_host_port(fabric, host, nth) != port)
		nth++;
	return nth;
}

/* Adapters without a name are each a host, so of two such only a shared leaf is known. */
unsigned nli_port_hops(const struct netloc_fabric *fabric, uint32_t a, uint32_t b)
{
	const uint8_t *hops = nli_items(fabric, NLI_SECTION_HOPS);
	uint32_t host = nli_node(fabric, nli_port(fabric, a)->node)->host;
	uint64_t count = nli_host(fabric, host)->port_count;
	uint64_t row = position_of(fabric, host, a), column = position_of(fabric, host, b);
	uint64_t at = nli_tree_place(fabric, host)->hops + row * count + column;

	if (nli_port(fabric, a)->peer == b)
		return 0;
	if (nli_peer_node(fabric, a) == nli_peer_node(fabric, b) &&
	    nli_is_switch(fabric, nli_peer_node(fabric, a)))
		return 1;
	if (row == count || column == count || at >= nli_count(fabric, NLI_SECTION_HOPS))
		return NLI_HOPS_UNKNOWN;
	return hops[at];
}

int nli_guest_data_set(struct netloc_fabric **fabricp, const struct nli_span sections[NLI_SECTIONS],
		       struct netloc_error *err)
{
	struct nli_image *image;
	int rc;

	if (nli_image_holds((*fabricp)->image, NLI_FIRST_GUEST_SECTION, sections))
		return 0;
	rc = nli_fabric_edit(fabricp, &image, err);
	if (rc < 0)
		return rc;
	image = nli_image_replace(image, NLI_FIRST_GUEST_SECTION, sections);
	if (!image)
		return nli_fail_memory(err);
	nli_image_seal(image);
	**fabricp = (struct netloc_fabric){ .image = image, .storage = image };
	return 0;
}
