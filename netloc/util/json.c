/* SPDX-License-Identifier: BSD-3-Clause */
#define NLI_JSON_IMPLEMENTATION
#include "netloc/util/json.h"

#include <limits.h>

#include "netloc/util/text.h"
#include "netloc/util/utf8.h"

#define INDENT 2

void nli_json_set(json_t **object, const char *key, json_t *value)
{
	if (json_object_set_new(*object, key, value) < 0) {
		json_decref(*object);
		*object = NULL;
	}
}

void nli_json_set_all(json_t **object, const struct nli_member *members, size_t count)
{
	for (size_t i = 0; i < count; i++)
		nli_json_set(object, members[i].key, members[i].value);
}

json_t *nli_json_object(const struct nli_member *members, size_t count)
{
	json_t *object = json_object();

	nli_json_set_all(&object, members, count);
	return object;
}

json_t *nli_json_join(json_t *object, json_t *more)
{
	if (json_object_update_new(object, more) == 0)
		return object;
	json_decref(object);
	return NULL;
}

void nli_json_push(json_t **array, json_t *value)
{
	if (json_array_append_new(*array, value) < 0) {
		json_decref(*array);
		*array = NULL;
	}
}

json_t *nli_json_guid(uint64_t guid)
{
	return guid ? json_string(nli_guid_hex(guid).text) : json_null();
}

json_t *nli_json_text(const char *text)
{
	return *text ? json_string(text) : json_null();
}

json_t *nli_json_gbps(uint64_t mbps)
{
	if (!mbps)
		return json_null();
	if (mbps % 1000)
		return json_real((double)mbps / 1000);
	return json_integer((json_int_t)(mbps / 1000));
}

json_t *nli_json_number(unsigned value, unsigned unknown)
{
	return value == unknown ? json_null() : json_integer(value);
}

json_t *nli_json_bytes(const char *bytes)
{
	char text[3 * PATH_MAX];

	return nli_text_clean(bytes, text, sizeof(text)) < 0 ? NULL : nli_json_text(text);
}

static void new_line(const struct nli_json_writer *writer)
{
	if (!writer->is_compact)
		fprintf(writer->stream, "\n%*s", (int)writer->depth * INDENT, "");
}

static void begin_item(struct nli_json_writer *writer, const char *key)
{
	if (writer->has_items)
		fputc(',', writer->stream);
	if (writer->depth)
		new_line(writer);
	if (key)
		fprintf(writer->stream, "\"%s\":%s", key, writer->is_compact ? "" : " ");
	writer->has_items = true;
}

/* After a failure nothing is written, so that what was cannot pass for a whole document. */
void nli_json_open(struct nli_json_writer *writer, const char *key, char bracket)
{
	if (writer->failed)
		return;
	begin_item(writer, key);
	fputc(bracket, writer->stream);
	writer->depth++;
	writer->has_items = false;
}

void nli_json_close(struct nli_json_writer *writer, char bracket)
{
	if (writer->failed)
		return;
	writer->depth--;
	if (writer->has_items)
		new_line(writer);
	fputc(bracket, writer->stream);
	writer->has_items = true;
}

/* A string has its newlines escaped, so each one here begins a line. */
static int write_indented(const char *bytes, size_t size, void *arg)
{
	const struct nli_json_writer *writer = arg;

	for (size_t i = 0; i < size; i++) {
		putc_unlocked(bytes[i], writer->stream);
		for (unsigned j = 0; bytes[i] == '\n' && j < writer->depth * INDENT; j++)
			putc_unlocked(' ', writer->stream);
	}
	return 0;
}

void nli_json_write(struct nli_json_writer *writer, const char *key, json_t *value)
{
	size_t flags = writer->is_compact ? JSON_COMPACT : JSON_INDENT(INDENT);

	writer->failed |= !value;
	if (!writer->failed) {
		begin_item(writer, key);
		writer->failed =
			json_dump_callback(value, write_indented, writer,
					   flags | JSON_ENCODE_ANY | JSON_REAL_PRECISION(10)) < 0;
	}
	json_decref(value);
}

void nli_json_write_members(struct nli_json_writer *writer, json_t *object)
{
	const char *key;
	json_t *value;

	writer->failed |= !object;
	json_object_foreach(object, key, value)
		nli_json_write(writer, key, json_incref(value));
	json_decref(object);
}

int nli_json_end_document(const struct nli_json_writer *writer, struct netloc_error *err)
{
	if (writer->failed)
		return nli_fail_memory(err);
	fputc('\n', writer->stream);
	return 0;
}

int nli_json_print(json_t *value, FILE *stream, struct netloc_error *err)
{
	struct nli_json_writer writer = { .stream = stream };

	nli_json_write(&writer, NULL, value);
	return nli_json_end_document(&writer, err);
}

const char *nli_json_string_at(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? text : "";
}
