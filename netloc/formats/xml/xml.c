/* SPDX-License-Identifier: BSD-3-Clause */
/* The XML document as a whole. */
#include <inttypes.h>

#include "netloc/formats/common/format.h"
#include "netloc/formats/xml/elements.h"
#include "netloc/model/planes.h"
#include "netloc/util/hash.h"

int nli_xml_read(struct nli_input *input, struct nli_builder *builder, struct netloc_error *err)
{
	struct nli_network_reader netloc = { .builder = nli_builder_new() };
	struct nli_ibfabric_reader ibfabric = { .builder = builder };
	const struct nli_sax_part parts[] = {
		{ nli_network_rules, &netloc, netloc.builder },
		{ nli_ibfabric_rules, &ibfabric, builder },
	};
	int rc;

	if (!netloc.builder)
		return nli_fail_memory(err);
	nli_builder_set_file(netloc.builder, input->name);
	rc = nli_sax_read(input, parts, NLI_COUNT(parts), err);
	if (rc < 0 || ibfabric.has_cables)
		nli_builder_free(netloc.builder);
	else
		nli_builder_take_facts(builder, netloc.builder);
	return rc;
}

/* Any other XML too: the reader then names the root that it found. */
bool nli_is_netloc_xml(const char *head)
{
	const char *root = nli_xml_root(head);

	return root && !nli_starts_with(root, "<topology");
}

int nli_netloc_xml_read(struct nli_input *input, struct nli_builders *builders,
			struct netloc_error *err)
{
	struct nli_builder *builder = nli_builders_add(builders, input);

	return builder ? nli_xml_read(input, builder, err) : nli_fail_memory(err);
}

struct sink {
	XXH3_state_t hash;
	FILE *stream;
};

static int write_bytes(void *arg, const char *bytes, int count)
{
	struct sink *sink = arg;

	XXH3_128bits_update(&sink->hash, bytes, (size_t)count);
	return nli_xml_to_stream(sink->stream, bytes, count);
}

/* It covers every byte before its own tag, and lets an index recognise its file. */
static void write_digest(struct nli_xml_writer *out, struct sink *sink)
{
	XXH128_hash_t digest;
	char text[33];

	nli_xml_flush(out);
	digest = XXH3_128bits_digest(&sink->hash);
	snprintf(text, sizeof(text), "%016" PRIx64 "%016" PRIx64, digest.high64, digest.low64);
	nli_xml_text_element(out, "digest", text);
}

int nli_xml_write(const struct netloc_fabric *fabric, const struct nli_hwloc_dir *hwloc_dir,
		  FILE *stream, struct netloc_error *err)
{
	const struct netloc_fabric chips = nli_by_chip(fabric);
	struct sink sink = { .stream = stream };
	struct nli_xml_writer out = { 0 };

	XXH3_128bits_reset(&sink.hash);
	if (nli_xml_begin(&out, write_bytes, &sink) < 0)
		return nli_fail_memory(err);
	nli_xml_open(&out, "machine");
	nli_xml_set(&out, "version", "2.0");
	nli_network_write(&out, &chips, hwloc_dir);
	nli_ibfabric_write(&out, &chips);
	write_digest(&out, &sink);
	nli_xml_close(&out);
	nli_xml_close(&out);
	return nli_xml_end(&out, err);
}

int nli_netloc_xml_write(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	return nli_xml_write(export->fabric, NULL, stream, err);
}
