/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/model/image.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/util/hash.h"

#define MAGIC "NETLOCIX"
#define BYTE_ORDER_MARK 0x01020304
#define ALIGNMENT 8

_Static_assert(sizeof(struct nli_node) == 64, "a node has hidden padding");
_Static_assert(sizeof(struct nli_port) == 32, "a port has hidden padding");
_Static_assert(sizeof(struct nli_summary) == 184, "the summary has hidden padding");
_Static_assert(sizeof(struct nli_tree_group) == 232, "a group has hidden padding");
_Static_assert(sizeof(struct nli_fault) == 448, "a fault has hidden padding");
_Static_assert(sizeof(struct nli_baseline_port) == 136, "a baseline's port has hidden padding");

static const size_t item_sizes[NLI_SECTIONS] = {
	[NLI_SECTION_NODES] = sizeof(struct nli_node),
	[NLI_SECTION_PORTS] = sizeof(struct nli_port),
	[NLI_SECTION_HOSTS] = sizeof(struct nli_host),
	[NLI_SECTION_HOSTS_BY_SHORT_NAME] = sizeof(uint32_t),
	[NLI_SECTION_HOST_PORTS] = sizeof(uint32_t),
	[NLI_SECTION_COORDS] = sizeof(uint32_t),
	[NLI_SECTION_NODES_BY_NAME] = sizeof(uint32_t),
	[NLI_SECTION_PORTS_BY_GUID] = sizeof(uint32_t),
	[NLI_SECTION_PORT_OF_LID] = sizeof(uint32_t),
	[NLI_SECTION_NEXT_SWITCH] = sizeof(uint32_t),
	[NLI_SECTION_TABLES] = 1,
	[NLI_SECTION_TABLES_READ] = 1,
	[NLI_SECTION_GROUPS] = sizeof(struct nli_ar_group),
	[NLI_SECTION_TABLE_GROUPS] = sizeof(uint16_t),
	[NLI_SECTION_SPARSE_VALUES] = sizeof(struct nli_sparse_value),
	[NLI_SECTION_COUNTERS] = sizeof(struct nli_counters),
	[NLI_SECTION_NOTES] = sizeof(struct nli_note),
	[NLI_SECTION_GAPS] = sizeof(struct nli_gap),
	[NLI_SECTION_STRINGS] = 1,
	[NLI_SECTION_BY_CHIP] = 1,
	[NLI_SECTION_MERGED_PORTS] = sizeof(uint32_t),
	[NLI_SECTION_TREE] = sizeof(struct nli_tree_group),
	[NLI_SECTION_TREE_PLACES] = sizeof(struct nli_tree_place),
	[NLI_SECTION_HOPS] = 1,
	[NLI_SECTION_FAULTS] = sizeof(struct nli_fault),
	[NLI_SECTION_BASELINE_PORTS] = sizeof(struct nli_baseline_port),
};

static uint64_t header_checksum(const struct nli_image *image)
{
	size_t start = offsetof(struct nli_image, body_checksum);

	return XXH3_64bits((const char *)image + start, sizeof(*image) - start);
}

static uint64_t body_checksum(const struct nli_image *image)
{
	return XXH3_64bits(image + 1, image->size - sizeof(*image));
}

static void set_checksums(struct nli_image *image)
{
	image->body_checksum = body_checksum(image);
	image->header_checksum = header_checksum(image);
}

static bool section_fits(const struct nli_image *image, int section)
{
	uint64_t offset = image->sections[section].offset;
	uint64_t count = image->sections[section].count;

	/* Divide rather than multiply: a damaged count must not wrap around. */
	return offset % ALIGNMENT == 0 && offset <= image->size && count < NLI_NONE &&
	       count <= (image->size - offset) / item_sizes[section];
}

void nli_image_seal(struct nli_image *image)
{
	uint64_t size = image->sections[NLI_SECTION_BY_CHIP].count;
	struct nli_image *inner = NULL;

	if (size && section_fits(image, NLI_SECTION_BY_CHIP))
		inner = (void *)((char *)image + image->sections[NLI_SECTION_BY_CHIP].offset);
	if (inner && !nli_image_check(inner, size, NULL)) {
		memcpy(inner->summary.name, image->summary.name, sizeof(inner->summary.name));
		set_checksums(inner);
	}
	set_checksums(image);
}

bool nli_image_holds(const struct nli_image *image, enum nli_section first,
		     const struct nli_span sections[NLI_SECTIONS])
{
	for (enum nli_section i = first; i < NLI_SECTIONS; i++)
		if (sections[i].count != image->sections[i].count ||
		    (sections[i].count &&
		     memcmp((const char *)image + image->sections[i].offset, sections[i].items,
			    sections[i].count * item_sizes[i]) != 0))
			return false;
	return true;
}

struct nli_image *nli_image_replace(struct nli_image *image, enum nli_section first,
				    const struct nli_span sections[NLI_SECTIONS])
{
	struct nli_image header = *image;

	header.size = header.sections[first].offset;
	for (enum nli_section i = first; i < NLI_SECTIONS; i++) {
		size_t bytes = sections[i].count * item_sizes[i];

		header.sections[i].offset = header.size;
		header.sections[i].count = sections[i].count;
		header.size += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
	}
	image = realloc(image, header.size);
	if (!image)
		return NULL;
	*image = header;
	for (enum nli_section i = first; i < NLI_SECTIONS; i++) {
		size_t bytes = sections[i].count * item_sizes[i];
		char *start = (char *)image + header.sections[i].offset;

		if (bytes)
			memset(mempcpy(start, sections[i].items, bytes), 0, -bytes % ALIGNMENT);
	}
	return image;
}

struct nli_image *nli_image_assemble(const struct nli_summary *summary,
				     const struct nli_span sections[NLI_SECTIONS])
{
	struct nli_image *empty = malloc(sizeof(*empty)), *image;

	if (!empty)
		return NULL;
	*empty = (struct nli_image){
		.magic = MAGIC,
		.version = NLI_IMAGE_VERSION,
		.byte_order = BYTE_ORDER_MARK,
		.summary = *summary,
		.sections[0].offset = sizeof(*empty),
	};
	image = nli_image_replace(empty, 0, sections);
	if (!image)
		free(empty);
	return image;
}

static bool strings_end(const struct nli_image *image)
{
	const char *strings = (const char *)image + image->sections[NLI_SECTION_STRINGS].offset;
	uint64_t count = image->sections[NLI_SECTION_STRINGS].count;

	return count && !strings[count - 1] && !image->summary.name[NLI_NAME_MAX];
}

int nli_image_check(const struct nli_image *image, size_t size, struct netloc_error *err)
{
	if (size < sizeof(*image) || memcmp(image->magic, MAGIC, sizeof(image->magic)) != 0)
		return nli_fail(err, -EBADMSG, "it is not a netloc image");
	if (image->byte_order != BYTE_ORDER_MARK || image->version != NLI_IMAGE_VERSION)
		return nli_fail(err, -EBADMSG, "another version or kind of machine made it");
	if (image->size != size)
		return nli_fail(err, -EBADMSG, "it has the wrong size");
	if (image->header_checksum != header_checksum(image))
		return nli_fail(err, -EBADMSG, "its header is damaged");
	for (int i = 0; i < NLI_SECTIONS; i++)
		if (!section_fits(image, i))
			return nli_fail(err, -EBADMSG, "a section lies outside it");
	if (!strings_end(image))
		return nli_fail(err, -EBADMSG, "its text is cut short");
	return 0;
}

int nli_image_verify(const struct nli_image *image, struct netloc_error *err)
{
	if (image->body_checksum != body_checksum(image))
		return nli_fail(err, -EBADMSG, "it is damaged");
	return 0;
}
