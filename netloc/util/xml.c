/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/util/xml.h"

#include <libxml/parser.h>
#include <string.h>

#define DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"

/*
 * xmlTextWriter pays for every piece that it writes, several for each attribute and one for each
 * step of indentation. Those two are most of the file and need no escaping, so we join them up.
 */
static void flush_attributes(struct nli_xml_writer *out)
{
	if (out->pending_length)
		out->failed |= xmlOutputBufferWrite(out->buffer, (int)out->pending_length,
						    out->pending) < 0;
	out->pending_length = 0;
}

static void begin_line(struct nli_xml_writer *out)
{
	static const char indentation[] = "\n            ";

	out->failed |=
		xmlTextWriterWriteRawLen(out->writer, (const xmlChar *)indentation,
					 (int)NLI_MIN(out->depth + 1, strlen(indentation))) < 0;
}

void nli_xml_open(struct nli_xml_writer *out, const char *name)
{
	flush_attributes(out);
	if (!out->is_on_new_line)
		begin_line(out);
	out->failed |= xmlTextWriterStartElement(out->writer, (const xmlChar *)name) < 0;
	out->depth++;
	out->has_children = out->is_on_new_line = false;
}

void nli_xml_close(struct nli_xml_writer *out)
{
	flush_attributes(out);
	out->depth--;
	if (out->has_children)
		begin_line(out);
	out->failed |= xmlTextWriterEndElement(out->writer) < 0;
	out->has_children = true;
}

void nli_xml_set(struct nli_xml_writer *out, const char *name, const char *value)
{
	size_t name_length, length = strcspn(value, "<>&\""), size;
	char *end = out->pending + out->pending_length;

	if (!*value)
		return;
	name_length = strlen(name);
	size = name_length + length + strlen(" =\"\"");
	if (value[length] || size > sizeof(out->pending) - out->pending_length) {
		flush_attributes(out);
		out->failed |= xmlTextWriterWriteAttribute(out->writer, (const xmlChar *)name,
							   (const xmlChar *)value) < 0;
		return;
	}
	*end++ = ' ';
	end = mempcpy(mempcpy(end, name, name_length), "=\"", 2);
	*(char *)mempcpy(end, value, length) = '"';
	out->pending_length += size;
}

void nli_xml_set_number(struct nli_xml_writer *out, const char *name, uint64_t value)
{
	nli_xml_set(out, name, nli_decimal(value).text);
}

void nli_xml_setf(struct nli_xml_writer *out, const char *name, const char *format, ...)
{
	char value[2 * NLI_NAME_MAX];
	va_list args;

	va_start(args, format);
	vsnprintf(value, sizeof(value), format, args);
	va_end(args);
	nli_xml_set(out, name, value);
}

void nli_xml_close_with_text(struct nli_xml_writer *out, const char *text)
{
	flush_attributes(out);
	if (strpbrk(text, "<>&\""))
		out->failed |= xmlTextWriterWriteString(out->writer, (const xmlChar *)text) < 0;
	else
		out->failed |= xmlTextWriterWriteRaw(out->writer, (const xmlChar *)text) < 0;
	nli_xml_close(out);
}

void nli_xml_text_element(struct nli_xml_writer *out, const char *name, const char *text)
{
	nli_xml_open(out, name);
	nli_xml_close_with_text(out, text);
}

void nli_xml_flush(struct nli_xml_writer *out)
{
	begin_line(out);
	out->is_on_new_line = true;
	out->failed |= xmlTextWriterFlush(out->writer) < 0;
}

int nli_xml_to_stream(void *stream, const char *bytes, int count)
{
	fwrite(bytes, 1, (size_t)count, stream);
	return count;
}

int nli_xml_begin(struct nli_xml_writer *out, xmlOutputWriteCallback write_bytes, void *arg)
{
	out->buffer = xmlOutputBufferCreateIO(write_bytes, NULL, arg, NULL);
	out->writer = out->buffer ? xmlNewTextWriter(out->buffer) : NULL;
	if (!out->writer) {
		xmlOutputBufferClose(out->buffer);
		return -ENOMEM;
	}
	out->is_on_new_line = true;
	/* xmlTextWriterStartDocument() would then convert everything to the UTF-8 that it is. */
	out->failed |= xmlOutputBufferWriteString(out->buffer, DECLARATION) < 0;
	return 0;
}

int nli_xml_end(struct nli_xml_writer *out, struct netloc_error *err)
{
	out->failed |= xmlTextWriterEndDocument(out->writer) < 0;
	xmlFreeTextWriter(out->writer);
	return out->failed ? nli_fail_memory(err) : 0;
}

static void ignore(void *context, const char *format, ...)
{
	(void)context, (void)format;
}

struct nli_xml_errors nli_xml_errors_silence(void)
{
	struct nli_xml_errors saved_errors;

	/* Before any thread's variables are touched. */
	xmlInitParser();
	saved_errors = (struct nli_xml_errors){ xmlGenericError, xmlGenericErrorContext };
	xmlSetGenericErrorFunc(NULL, ignore);
	return saved_errors;
}

void nli_xml_errors_restore(struct nli_xml_errors saved_errors)
{
	xmlSetGenericErrorFunc(saved_errors.context, saved_errors.handler);
}
