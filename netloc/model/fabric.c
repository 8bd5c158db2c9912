/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/model/fabric.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

const char *const nli_kind_names[] = { "", "adapter", "switch", "router", "aggregation", NULL };
const char *const nli_naming_names[] = { "guid", "description", "map", "hwloc", NULL };
const char *const nli_hwloc_file_names[] = { "", "full", "diff", NULL };

const struct nli_node nli_blank_node = {
	.host = NLI_NONE,
	.chassis = NLI_NONE,
	.first_port = NLI_NONE,
	.tier = NLI_NO_TIER,
};

const struct nli_port nli_blank_port = {
	.node = NLI_NONE,
	.peer = NLI_NONE,
	.rail = NLI_NO_RAIL,
};

int nli_fabric_adopt(struct nli_image *image, size_t size, struct netloc_fabric **fabricp,
		     struct netloc_error *err)
{
	struct netloc_fabric *fabric;
	int rc = nli_image_check(image, size, err);

	if (rc < 0) {
		free(image);
		return rc;
	}
	fabric = malloc(sizeof(*fabric));
	if (!fabric) {
		free(image);
		return nli_fail_memory(err);
	}
	*fabric = (struct netloc_fabric){ .image = image, .storage = image };
	*fabricp = fabric;
	return 0;
}

void nli_fabric_drop_pages(const struct netloc_fabric *fabric)
{
	if (fabric->mapped_size > NLI_SMALL_INDEX_MAX)
		madvise(fabric->storage, fabric->mapped_size, MADV_DONTNEED);
}

void nli_fabric_close(struct netloc_fabric *fabric)
{
	if (!fabric)
		return;
	if (fabric->mapped_size)
		munmap(fabric->storage, fabric->mapped_size);
	else
		free(fabric->storage);
	free(fabric);
}

int nli_fabric_copy(const struct netloc_fabric *fabric, struct netloc_fabric **copyp,
		    struct netloc_error *err)
{
	size_t size = fabric->image->size;
	struct nli_image *image;

	/* The library checks only the header, and damage must not be sealed into a new image. */
	if (nli_image_verify(fabric->image, NULL) < 0)
		return nli_fail(err, -EBADMSG, NLI_INDEX_DAMAGED);
	image = malloc(size);
	if (!image)
		return nli_fail_memory(err);
	return nli_fabric_adopt(memcpy(image, fabric->image, size), size, copyp, err);
}

int nli_fabric_edit(struct netloc_fabric **fabricp, struct nli_image **imagep,
		    struct netloc_error *err)
{
	struct netloc_fabric *fabric = *fabricp;

	if (fabric->mapped_size) {
		int rc = nli_fabric_copy(fabric, fabricp, err);

		if (rc < 0)
			return rc;
		nli_fabric_close(fabric);
	}
	*imagep = (*fabricp)->storage;
	return 0;
}

int nli_fabric_rename(struct netloc_fabric **fabricp, const char *name, struct netloc_error *err)
{
	struct nli_image *image;
	int rc;

	if (!strcmp(name, nli_fabric_name(*fabricp)))
		return 0;
	rc = nli_fabric_edit(fabricp, &image, err);
	if (rc < 0)
		return rc;
	strncpy(image->summary.name, name, NLI_NAME_MAX);
	nli_image_seal(image);
	return 0;
}

struct nli_label nli_fabric_distinct_name(const struct netloc_fabric *fabric)
{
	uint32_t node = 0;

	while (nli_summary(fabric)->nodes_of_kind[NLI_KIND_SWITCH] && !nli_is_switch(fabric, node))
		node++;
	return nli_label("%.100s-%016" PRIx64, nli_fabric_name(fabric),
			 nli_node(fabric, node)->guid);
}

static inline void write_hex(char *restrict text, const uint8_t *restrict bytes, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		uint8_t high = bytes[i] >> 4, low = bytes[i] & 15;

		text[2 * i] = (char)(high + (high < 10 ? '0' : 'a' - 10));
		text[2 * i + 1] = (char)(low + (low < 10 ? '0' : 'a' - 10));
	}
}

char *nli_table_hex(const struct netloc_fabric *fabric, const struct nli_node *node)
{
	const uint8_t *entries = nli_items(fabric, NLI_SECTION_TABLES);
	bool fits = (uint64_t)node->table_offset + node->table_size <=
		    nli_count(fabric, NLI_SECTION_TABLES);
	size_t size = fits ? node->table_size : 0, lid = 0;
	char *text = malloc(2 * size + 1);

	if (!text)
		return NULL;
	entries += fits ? node->table_offset : 0;
	/* In blocks, which become vector code: a large fabric has 20 MB of these. */
	for (; lid + 16 <= size; lid += 16)
		write_hex(text + 2 * lid, entries + lid, 16);
	write_hex(text + 2 * lid, entries + lid, size - lid);
	for (const uint8_t *at = entries;
	     (at = memchr(at, NLI_ENTRY_NO_ROUTE, size - (size_t)(at - entries))); at++)
		if (nli_table_entry(fabric, node, (unsigned)(at - entries)) == NLI_ENTRY_NOT_READ)
			memset(text + 2 * (at - entries), '?', 2);
	text[2 * size] = '\0';
	return text;
}

const struct nli_ar_group *nli_next_ar_group(const struct netloc_fabric *fabric, uint32_t node,
					     const struct nli_ar_group *previous)
{
	const struct nli_ar_group *groups = nli_items(fabric, NLI_SECTION_GROUPS);
	size_t at =
		previous ? (size_t)(previous - groups) + 1 : nli_node(fabric, node)->first_group;

	if (at >= nli_count(fabric, NLI_SECTION_GROUPS) || groups[at].node != node)
		return NULL;
	return &groups[at];
}

const struct nli_port *nli_cable_rate(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_port *near = nli_port(fabric, port), *far = nli_port(fabric, near->peer);
	uint32_t near_mbps = nli_rate_mbps(near->lanes, near->speed);
	uint32_t far_mbps = nli_rate_mbps(far->lanes, far->speed);

	return far_mbps && (!near_mbps || far_mbps < near_mbps) ? far : near;
}

uint32_t nli_cable_mbps(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_port *rated = nli_cable_rate(fabric, port);

	return nli_rate_mbps(rated->lanes, rated->speed);
}

struct nli_word nli_cable_rate_name(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_port *rated = nli_cable_rate(fabric, port);

	return nli_rate_name(rated->lanes, rated->speed);
}

static unsigned height(const struct nli_node *node)
{
	return node->kind == NLI_KIND_SWITCH ? node->tier + 1U : 0;
}

bool nli_is_first_end(const struct netloc_fabric *fabric, uint32_t port)
{
	uint32_t peer = nli_port(fabric, port)->peer;
	unsigned near = height(nli_node(fabric, nli_port(fabric, port)->node));
	unsigned far = height(nli_node(fabric, nli_peer_node(fabric, port)));

	return peer != NLI_NONE && (near != far ? near < far : port <= peer);
}

const struct nli_host *nli_host(const struct netloc_fabric *fabric, uint32_t host)
{
	static const struct nli_host blank = { .like = NLI_NONE };
	const struct nli_host *hosts = nli_items(fabric, NLI_SECTION_HOSTS);

	return host < nli_host_count(fabric) ? &hosts[host] : &blank;
}

const char *nli_host_name(const struct netloc_fabric *fabric, uint32_t host)
{
	return nli_string(fabric, nli_host(fabric, host)->name);
}

uint32_t nli_host_port(const struct netloc_fabric *fabric, uint32_t host, unsigned nth)
{
	const struct nli_host *record = nli_host(fabric, host);

	if (nth >= record->port_count)
		return NLI_NONE;
	return nli_index_at(fabric, NLI_SECTION_HOST_PORTS, record->first_port + nth);
}

uint32_t nli_host_leaf(const struct netloc_fabric *fabric, uint32_t host)
{
	for (unsigned i = 0; i < nli_host(fabric, host)->port_count; i++) {
		uint32_t peer = nli_peer_node(fabric, nli_host_port(fabric, host, i));

		if (nli_is_switch(fabric, peer))
			return peer;
	}
	return NLI_NONE;
}

bool nli_host_is_renumbered(const struct netloc_fabric *fabric, uint32_t host)
{
	uint32_t like = nli_host(fabric, host)->like;

	for (unsigned i = 0; like != NLI_NONE && i < nli_host(fabric, host)->port_count; i++) {
		const struct nli_port *own = nli_port(fabric, nli_host_port(fabric, host, i));
		const struct nli_port *usual =
			nli_port(fabric, nli_host_port(fabric, like, own->rail));

		if (usual->peer != NLI_NONE && usual->rail == own->rail &&
		    strcmp(nli_string(fabric, nli_node(fabric, own->node)->device),
			   nli_string(fabric, nli_node(fabric, usual->node)->device)) != 0)
			return true;
	}
	return false;
}

uint64_t nli_host_mbps(const struct netloc_fabric *fabric, uint32_t host)
{
	uint64_t mbps = 0;

	for (unsigned i = 0; i < nli_host(fabric, host)->port_count; i++)
		mbps += nli_cable_mbps(fabric, nli_host_port(fabric, host, i));
	return mbps;
}

struct nli_label nli_node_label(const struct netloc_fabric *fabric, uint32_t node)
{
	const char *name = nli_node_name(fabric, node);
	const char *device = nli_string(fabric, nli_node(fabric, node)->device);
	struct nli_label label;
	char *end = mempcpy(label.text, name, strnlen(name, NLI_NAME_MAX));

	if (*device)
		end = mempcpy(stpcpy(end, ":"), device, strnlen(device, NLI_NAME_MAX));
	*end = '\0';
	return label;
}

struct nli_label nli_port_label(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_port *record = nli_port(fabric, port);
	const struct nli_node *node = nli_node(fabric, record->node);
	struct nli_label label = nli_node_label(fabric, record->node);
	size_t length = strlen(label.text);

	if (node->kind == NLI_KIND_SWITCH ? record->number : node->last_port > 1)
		snprintf(label.text + length, sizeof(label.text) - length, ":%u", record->number);
	return label;
}

uint32_t nli_host_coord(const struct netloc_fabric *fabric, uint32_t host, unsigned nth)
{
	unsigned count = nli_summary(fabric)->coord_count;

	if (host == NLI_NONE || nth >= count)
		return NLI_NONE;
	return nli_index_at(fabric, NLI_SECTION_COORDS, host * count + nth);
}

struct nli_label nli_host_coords(const struct netloc_fabric *fabric, uint32_t host)
{
	unsigned count = nli_summary(fabric)->coord_count;
	struct nli_label label = { "" };
	size_t length = 0;

	for (unsigned i = 0; i < count && length < sizeof(label.text); i++) {
		uint32_t coord = nli_host_coord(fabric, host, i);

		if (coord == NLI_NONE)
			return (struct nli_label){ "" };
		length += (size_t)snprintf(label.text + length, sizeof(label.text) - length, "%s%u",
					   i ? "." : "", coord);
	}
	return label;
}

const char *nli_note(const struct netloc_fabric *fabric, const char *key, bool from_admin)
{
	NLI_EACH_NOTE(fabric, note)
		if (note->from_admin == from_admin && !strcmp(nli_string(fabric, note->key), key))
			return nli_string(fabric, note->value);
	return NULL;
}

struct nli_label nli_chassis_name(const struct netloc_fabric *fabric, uint32_t first_chip,
				  size_t *shared)
{
	const char *first = nli_node_name(fabric, first_chip);

	*shared = strlen(first);
	NLI_EACH_NODE(fabric, node)
		if (nli_node(fabric, node)->chassis == first_chip)
			*shared = nli_shared_words(first, nli_node_name(fabric, node), *shared);
	if (*shared > 1 && strncmp(first, "switch-", *shared) != 0)
		return nli_label("%.*s", (int)*shared - 1, first);
	return nli_label("chassis %s",
			 nli_guid_hex(nli_node(fabric, first_chip)->system_guid).text);
}
