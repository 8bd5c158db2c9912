/* SPDX-License-Identifier: BSD-3-Clause */
/* The XML document as a whole. */
#include <inttypes.h>
#include <string.h>

#include "netloc/core/hash.h"
#include "netloc/formats/xml-parts.h"

#define DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"

const char *const nli_xml_kinds[] = { "", "CA", "SW", "RT", "AN", NULL };

int nli_xml_read(struct nli_input *input, struct nli_builder *builder, struct netloc_error *err)
{
	struct nli_netloc_reading netloc = { .builder = nli_builder_new() };
	struct nli_ibfabric_reading ibfabric = { .builder = builder };
	const struct nli_sax_part parts[] = {
		{ nli_netloc_rules, &netloc, netloc.builder },
		{ nli_ibfabric_rules, &ibfabric, builder },
	};
	int rc;

	if (!netloc.builder)
		return nli_fail_memory(err);
	nli_builder_file(netloc.builder, input->name);
	rc = nli_sax_read(input, parts, NLI_COUNT(parts), err);
	if (rc < 0 || ibfabric.has_cables)
		nli_builder_free(netloc.builder);
	else
		nli_builder_absorb(builder, netloc.builder);
	return rc;
}

/*
 * xmlTextWriter pays for every piece that it writes, several for each attribute and one for each
 * step of indentation. Those two are most of the file and need no escaping, so we join them up.
 */
static void flush_attributes(struct nli_xml_out *out)
{
	if (out->pending_length)
		out->failed |= xmlOutputBufferWrite(out->buffer, (int)out->pending_length,
						    out->pending) < 0;
	out->pending_length = 0;
}

static void begin_line(struct nli_xml_out *out)
{
	static const char indentation[] = "\n            ";

	out->failed |=
		xmlTextWriterWriteRawLen(out->writer, (const xmlChar *)indentation,
					 (int)NLI_MIN(out->depth + 1, strlen(indentation))) < 0;
}

void nli_xml_open(struct nli_xml_out *out, const char *name)
{
	flush_attributes(out);
	if (!out->is_on_new_line)
		begin_line(out);
	out->failed |= xmlTextWriterStartElement(out->writer, (const xmlChar *)name) < 0;
	out->depth++;
	out->has_children = out->is_on_new_line = false;
}

void nli_xml_close(struct nli_xml_out *out)
{
	flush_attributes(out);
	out->depth--;
	if (out->has_children)
		begin_line(out);
	out->failed |= xmlTextWriterEndElement(out->writer) < 0;
	out->has_children = true;
}

void nli_xml_set(struct nli_xml_out *out, const char *name, const char *value)
{
	size_t size = strlen(name) + strlen(value) + sizeof(" =\"\"");
	char *end = out->pending + out->pending_length;

	if (!*value)
		return;
	if (size > sizeof(out->pending) - out->pending_length || strpbrk(value, "<>&\"")) {
		flush_attributes(out);
		out->failed |= xmlTextWriterWriteAttribute(out->writer, (const xmlChar *)name,
							   (const xmlChar *)value) < 0;
		return;
	}
	stpcpy(stpcpy(stpcpy(stpcpy(stpcpy(end, " "), name), "=\""), value), "\"");
	out->pending_length += size - 1;
}

void nli_xml_set_number(struct nli_xml_out *out, const char *name, uint64_t value)
{
	nli_xml_set(out, name, nli_decimal(value).text);
}

void nli_xml_setf(struct nli_xml_out *out, const char *name, const char *format, ...)
{
	char value[2 * NLI_NAME_MAX];
	va_list args;

	va_start(args, format);
	vsnprintf(value, sizeof(value), format, args);
	va_end(args);
	nli_xml_set(out, name, value);
}

void nli_xml_finish(struct nli_xml_out *out, const char *text)
{
	flush_attributes(out);
	if (strpbrk(text, "<>&\""))
		out->failed |= xmlTextWriterWriteString(out->writer, (const xmlChar *)text) < 0;
	else
		out->failed |= xmlTextWriterWriteRaw(out->writer, (const xmlChar *)text) < 0;
	nli_xml_close(out);
}

void nli_xml_leaf(struct nli_xml_out *out, const char *name, const char *text)
{
	nli_xml_open(out, name);
	nli_xml_finish(out, text);
}

struct sink {
	XXH3_state_t hash;
	FILE *stream;
};

/* It always succeeds, or libxml2 would print the failure itself; the stream remembers it. */
static int pour(void *arg, const char *bytes, int count)
{
	struct sink *sink = arg;

	XXH3_128bits_update(&sink->hash, bytes, (size_t)count);
	fwrite(bytes, 1, (size_t)count, sink->stream);
	return count;
}

/* It covers every byte before its own tag, and lets an index recognise its file. */
static void write_digest(struct nli_xml_out *out, struct sink *sink)
{
	XXH128_hash_t digest;
	char text[33];

	begin_line(out);
	out->is_on_new_line = true;
	out->failed |= xmlTextWriterFlush(out->writer) < 0;
	digest = XXH3_128bits_digest(&sink->hash);
	snprintf(text, sizeof(text), "%016" PRIx64 "%016" PRIx64, digest.high64, digest.low64);
	nli_xml_leaf(out, "digest", text);
}

static void write_document(struct nli_xml_out *out, struct sink *sink)
{
	out->is_on_new_line = true;
	/* Not xmlTextWriterStartDocument(), which would then convert everything to the UTF-8 it is.
	 */
	out->failed |= xmlOutputBufferWriteString(out->buffer, DECLARATION) < 0;
	nli_xml_open(out, "machine");
	nli_xml_set(out, "version", "2.0");
	nli_netloc_write(out);
	nli_ibfabric_write(out);
	write_digest(out, sink);
	nli_xml_close(out);
	nli_xml_close(out);
	out->failed |= xmlTextWriterEndDocument(out->writer) < 0;
}

int nli_xml_write(const struct netloc_fabric *fabric, FILE *stream, struct netloc_error *err)
{
	struct sink sink = { .stream = stream };
	xmlOutputBufferPtr buffer = xmlOutputBufferCreateIO(pour, NULL, &sink, NULL);
	struct nli_xml_out out = { .writer = buffer ? xmlNewTextWriter(buffer) : NULL,
				   .buffer = buffer,
				   .fabric = fabric };

	XXH3_128bits_reset(&sink.hash);
	if (!out.writer) {
		xmlOutputBufferClose(buffer);
		return nli_fail_memory(err);
	}
	write_document(&out, &sink);
	xmlFreeTextWriter(out.writer);
	return out.failed ? nli_fail_memory(err) : 0;
}
