/* SPDX-License-Identifier: BSD-3-Clause */
#define NLI_JSON_IMPLEMENTATION
#include "netloc/util/json.h"

#include <limits.h>

#include "netloc/util/text.h"
#include "netloc/util/utf8.h"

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

int nli_json_print_with(json_t *value, size_t flags, FILE *stream, struct netloc_error *err)
{
	bool failed = !value || json_dumpf(value, stream, flags | JSON_REAL_PRECISION(10)) < 0;

	json_decref(value);
	if (failed && !ferror(stream))
		return nli_fail_memory(err);
	fputc('\n', stream);
	return 0;
}

int nli_json_print(json_t *value, FILE *stream, struct netloc_error *err)
{
	return nli_json_print_with(value, JSON_INDENT(2), stream, err);
}

const char *nli_json_string_at(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? text : "";
}
