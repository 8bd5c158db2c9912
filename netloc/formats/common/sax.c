/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/common/sax.h"

#include <inttypes.h>
#include <libxml/parser.h>
#include <libxml/SAX2.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/util/xml.h"

/* libxml2 compares each attribute of an element with each other. */
#define ATTRIBUTES_MAX 1024
#define TOO_MANY_ATTRIBUTES "an element has more than %d attributes"

struct frame {
	const struct nli_sax_rule *rule;
	const struct nli_sax_part *part;
};

struct nli_sax {
	xmlParserCtxtPtr parser;
	const struct nli_input *input;
	const struct nli_sax_part *parts;
	size_t part_count;
	struct frame stack[NLI_XML_DEPTH_MAX];
	unsigned depth;
	unsigned skipped; /* open elements inside the first one without a rule */
	bool root_seen;
	bool input_ended;
	NLI_ARRAY(char) text; /* of the element, or the values of its attributes */
	struct {
		const char *name;
		size_t offset;
	} attributes[ATTRIBUTES_MAX];
	int attribute_count;
	size_t held_attributes; /* of a tag that libxml2 holds back, as far as can be told */
	int failure;
	struct netloc_error *err;
};

/* The input has counted the blank lines before the document, which libxml2 would refuse. */
static unsigned current_line(const struct nli_sax *sax)
{
	return sax->input->line + (unsigned)xmlSAX2GetLineNumber(sax->parser);
}

static void stop(struct nli_sax *sax, int code)
{
	sax->failure = code;
	xmlStopParser(sax->parser);
}

void nli_sax_refuse(struct nli_sax *sax, const char *format, ...)
{
	struct netloc_error cause;
	va_list args;

	if (sax->failure)
		return;
	va_start(args, format);
	nli_error_vset(&cause, format, args);
	va_end(args);
	stop(sax, nli_fail(sax->err, -EBADMSG, "%s:%u: %s", sax->input->name, current_line(sax),
			   nli_trim(cause.text)));
}

static bool append(struct nli_sax *sax, const void *bytes, size_t count)
{
	char *end = NULL;

	if (sax->text.count + count > NLI_XML_TEXT_MAX)
		nli_sax_refuse(sax, "a value is longer than %d bytes", NLI_XML_TEXT_MAX);
	else if (!(end = NLI_EXTEND(&sax->text, count)))
		stop(sax, nli_fail_memory(sax->err));
	else
		memcpy(end, bytes, count);
	return end;
}

/* While entities stay unexpanded, libxml2 hands over each '&' of a value as "&#38;". */
static void append_value(struct nli_sax *sax, const xmlChar *value, const xmlChar *end)
{
	static const char ampersand[] = "&#38;";
	const xmlChar *found;

	while ((found = memmem(value, (size_t)(end - value), ampersand, strlen(ampersand)))) {
		append(sax, value, (size_t)(found - value) + 1);
		value = found + strlen(ampersand);
	}
	append(sax, value, (size_t)(end - value));
	append(sax, "", 1);
}

/* libxml2 gives five pointers for each: name, prefix, URI, value, and the value's end. */
static void take_attributes(struct nli_sax *sax, const xmlChar **fields, int count)
{
	sax->attribute_count = 0;
	for (; count; count--, fields += 5) {
		if (fields[1])
			continue;
		sax->attributes[sax->attribute_count].name = (const char *)fields[0];
		sax->attributes[sax->attribute_count++].offset = sax->text.count;
		append_value(sax, fields[3], fields[4]);
	}
}

static struct frame find_rule(const struct nli_sax *sax, const char *name)
{
	const char *parent = sax->depth ? sax->stack[sax->depth - 1].rule->name : "";

	for (size_t i = 0; i < sax->part_count; i++)
		for (const struct nli_sax_rule *rule = sax->parts[i].rules; rule->name; rule++)
			if (*rule->name == *name && !strcmp(rule->name, name) &&
			    !strcmp(rule->parent, parent))
				return (struct frame){ rule, &sax->parts[i] };
	return (struct frame){ 0 };
}

static void check_builder(struct nli_sax *sax, const struct frame *frame)
{
	int rc = sax->failure ? 0 : nli_builder_status(frame->part->builder, sax->err);

	if (rc < 0)
		stop(sax, rc);
}

static void on_start(void *arg, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
		     int namespace_count, const xmlChar **namespaces, int attribute_count,
		     int defaulted_count, const xmlChar **attributes)
{
	struct nli_sax *sax = arg;
	struct frame frame = { 0 };

	(void)uri, (void)namespaces, (void)defaulted_count;
	if (attribute_count + namespace_count > ATTRIBUTES_MAX)
		nli_sax_refuse(sax, TOO_MANY_ATTRIBUTES, ATTRIBUTES_MAX);
	/* libxml2 holds back only a tag that is not whole. */
	if (sax->input_ended)
		nli_sax_refuse(sax, "the file ends early");
	if (sax->depth + sax->skipped == NLI_XML_DEPTH_MAX)
		nli_sax_refuse(sax, "elements are nested more than %d deep", NLI_XML_DEPTH_MAX);
	if (!sax->skipped && !prefix)
		frame = find_rule(sax, (const char *)name);
	if (!frame.rule && !sax->depth && !sax->failure) {
		nli_sax_refuse(sax, "this XML describes no fabric: its root is <%s>", name);
		sax->failure = -ENODATA;
	}
	if (!frame.rule || sax->failure) {
		sax->skipped++;
		return;
	}
	sax->root_seen = true;
	sax->stack[sax->depth++] = frame;
	sax->text.count = 0;
	nli_builder_set_line(frame.part->builder, current_line(sax));
	if (frame.rule->start)
		take_attributes(sax, attributes, attribute_count);
	if (frame.rule->start && !sax->failure)
		frame.rule->start(sax, frame.part->state);
	sax->text.count = 0;
	check_builder(sax, &frame);
}

static void on_end(void *arg, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
	struct nli_sax *sax = arg;
	const struct frame *frame;

	(void)name, (void)prefix, (void)uri;
	if (sax->skipped) {
		sax->skipped--;
		return;
	}
	frame = &sax->stack[--sax->depth];
	if (frame->rule->end && append(sax, "", 1) && !sax->failure)
		frame->rule->end(sax, frame->part->state, sax->text.items);
	sax->text.count = 0;
	check_builder(sax, frame);
}

static void on_text(void *arg, const xmlChar *text, int length)
{
	struct nli_sax *sax = arg;

	sax->held_attributes = 0;
	if (!sax->skipped && sax->depth && sax->stack[sax->depth - 1].rule->end)
		append(sax, text, (size_t)length);
}

/* hwloc names a DTD, which is never loaded. A DOCTYPE that declares anything is refused. */
static void on_doctype(void *arg, const xmlChar *name, const xmlChar *public, const xmlChar *system)
{
	struct nli_sax *sax = arg;

	(void)public, (void)system;
	if (!xmlStrEqual(name, (const xmlChar *)"topology") || *sax->parser->input->cur == '[')
		nli_sax_refuse(sax, "a DOCTYPE of <%s> is not allowed", name);
}

/* libxml2 2.12 made the error const; this fits both. */
static void on_error(void *arg, const xmlError *error)
{
	struct nli_sax *sax = arg;

	if (error->level < XML_ERR_FATAL)
		return;
	if (sax->input_ended &&
	    (sax->depth || !sax->root_seen || error->code != XML_ERR_DOCUMENT_END))
		nli_sax_refuse(sax, "the file ends early");
	else
		nli_sax_refuse(sax, "bad XML: %s", error->message ? error->message : "");
}

static void parse(struct nli_sax *sax, const char *bytes, int count)
{
	int rc = xmlParseChunk(sax->parser, bytes, count, sax->input_ended);

	/* libxml2 2.9 tells no handler that decoding failed. It halts, with either result. */
	if (rc < 0 || rc == XML_ERR_INVALID_ENCODING)
		nli_sax_refuse(sax, "bad XML: a byte is not in the declared encoding");
	else if (rc && !sax->parser->wellFormed)
		nli_sax_refuse(sax, "bad XML");
}

/* A tag has no '<' within it. One that fills whole chunks is refused before libxml2 gets its end.
 */
static void count_attributes(struct nli_sax *sax, const char *bytes, int count)
{
	if (memchr(bytes, '<', (size_t)count)) {
		sax->held_attributes = 0;
		return;
	}
	if (sax->held_attributes > ATTRIBUTES_MAX)
		nli_sax_refuse(sax, TOO_MANY_ATTRIBUTES, ATTRIBUTES_MAX);
	for (int i = 1; i < count; i++)
		sax->held_attributes +=
			bytes[i - 1] == '=' && bytes[i] && strchr("\"' \t\r\n", bytes[i]);
}

static void feed(struct nli_sax *sax, struct nli_input *input)
{
	while (!sax->failure && !sax->input_ended) {
		const char *bytes = NULL;
		int count = nli_input_chunk(input, &bytes, sax->err);

		sax->input_ended = count == 0;
		if (count < 0)
			sax->failure = count;
		else if (count)
			count_attributes(sax, bytes, count);
		if (!sax->failure)
			parse(sax, bytes, count);
	}
	if (!sax->root_seen || sax->depth)
		nli_sax_refuse(sax, "the file ends early");
}

int nli_sax_read(struct nli_input *input, const struct nli_sax_part *parts, size_t part_count,
		 struct netloc_error *err)
{
	xmlSAXHandler handlers = {
		.initialized = XML_SAX2_MAGIC,
		.internalSubset = on_doctype,
		.startElementNs = on_start,
		.endElementNs = on_end,
		.characters = on_text,
		.ignorableWhitespace = on_text,
		.cdataBlock = on_text,
		.serror = (xmlStructuredErrorFunc)on_error,
	};
	struct nli_sax sax = {
		.input = input, .parts = parts, .part_count = part_count, .err = err
	};
	struct nli_xml_errors saved_errors = nli_xml_errors_silence();

	sax.parser = xmlCreatePushParserCtxt(&handlers, &sax, NULL, 0, NULL);
	if (sax.parser) {
		xmlCtxtUseOptions(sax.parser, XML_PARSE_NONET);
		nli_input_skip_blanks(input);
		feed(&sax, input);
		xmlFreeDoc(sax.parser->myDoc);
		xmlFreeParserCtxt(sax.parser);
	} else {
		sax.failure = nli_fail_memory(err);
	}
	nli_xml_errors_restore(saved_errors);
	free(sax.text.items);
	return sax.failure;
}

char *nli_sax_text(const struct nli_sax *sax, const char *name)
{
	for (int i = 0; i < sax->attribute_count; i++)
		if (*sax->attributes[i].name == *name && !strcmp(sax->attributes[i].name, name))
			return sax->text.items + sax->attributes[i].offset;
	return NULL;
}

uint64_t nli_sax_number(struct nli_sax *sax, const char *name, uint64_t max)
{
	const char *text = nli_sax_text(sax, name);
	uint64_t value = 0;

	if (text && !nli_number_parse(text, max, &value))
		nli_sax_refuse(sax, "%s must be a number up to %" PRIu64 ", not '%s'", name, max,
			       text);
	return value;
}

uint64_t nli_sax_guid(struct nli_sax *sax, const char *name)
{
	const char *text = nli_sax_text(sax, name);
	uint64_t guid = 0;

	if (text && !nli_guid_parse(text, &guid))
		nli_sax_refuse(sax, "%s must be a GUID, not '%s'", name, text);
	return guid;
}

uint8_t nli_sax_choice(const struct nli_sax *sax, const char *name, const char *const *choices)
{
	const char *text = nli_sax_text(sax, name);
	int choice = text ? nli_choice_find(choices, text) : 0;

	return (uint8_t)NLI_MAX(choice, 0);
}

uint8_t nli_sax_lanes(const struct nli_sax *sax, const char *name)
{
	const char *text = nli_sax_text(sax, name);
	uint8_t lanes = 0;

	if (text)
		nli_width_parse(text, &lanes);
	return lanes;
}

/* 0, which is unknown, for what is no version. */
static uint64_t parse_version(const char *text)
{
	uint64_t parts[3];

	for (size_t i = 0; i < NLI_COUNT(parts); i++) {
		char *end;

		parts[i] = strtoull(text, &end, 10);
		if (end == text || parts[i] > UINT16_MAX || *end != (i < 2 ? '.' : '\0'))
			return 0;
		text = end + 1;
	}
	return nli_firmware_version((uint16_t)parts[0], (uint16_t)parts[1], (uint16_t)parts[2]);
}

void nli_sax_attribute(struct nli_sax *sax, const char *name, const struct nli_attribute_def *def,
		       enum nli_type type, void *fact)
{
	struct nli_builder *builder = sax->stack[sax->depth - 1].part->builder;
	const char *text = name ? nli_sax_text(sax, name) : NULL;
	int64_t seconds = 0;
	uint64_t value = 0;

	if (!text)
		return;
	switch (type) {
	case NLI_TYPE_DECIMAL:
	case NLI_TYPE_HEX:
		value = nli_sax_number(sax, name, def->max);
		break;
	case NLI_TYPE_GUID:
	case NLI_TYPE_PREFIX:
		value = nli_sax_guid(sax, name);
		break;
	case NLI_TYPE_TIME:
		nli_time_parse(text, &seconds);
		value = (uint64_t)seconds;
		break;
	case NLI_TYPE_WIDTH:
		value = nli_sax_lanes(sax, name);
		break;
	case NLI_TYPE_CHOICE:
		value = nli_sax_choice(sax, name, def->choices);
		break;
	case NLI_TYPE_BOOLEAN:
		value = (uint64_t)nli_choice_find(nli_boolean_names, text);
		break;
	case NLI_TYPE_VERSION:
		value = parse_version(text);
		break;
	default:
		nli_builder_set_text(builder, fact, def, text);
		return;
	}
	nli_builder_set(builder, fact, def, value);
}

bool nli_sax_require(struct nli_sax *sax, const char *name)
{
	if (!nli_sax_text(sax, name))
		nli_sax_refuse(sax, "<%s> has no %s", sax->stack[sax->depth - 1].rule->name, name);
	return !sax->failure;
}
