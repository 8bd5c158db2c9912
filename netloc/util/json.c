/* SPDX-License-Identifier: BSD-3-Clause */
/* Making and printing JSON values, where any step may lack memory. */
#include "netloc/formats/json/records.h"

json_t *nli_json_object(const struct nli_member *members, size_t count)
{
	json_t *object = json_object();
	int failed = 0;

	for (size_t i = 0; i < count; i++)
		failed |= json_object_set_new(object, members[i].key, members[i].value);
	if (!failed)
		return object;
	json_decref(object);
	return NULL;
}

json_t *nli_json_join(json_t *object, json_t *more)
{
	if (json_object_update_new(object, more) == 0)
		return object;
	json_decref(object);
	return NULL;
}

void nli_json_push(json_t **array, json_t *row)
{
	if (json_array_append_new(*array, row) < 0) {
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
	return mbps % 1000 ? json_real((double)mbps / 1000)
			   : json_integer((json_int_t)(mbps / 1000));
}

json_t *nli_json_number(unsigned value, unsigned unknown)
{
	return value == unknown ? json_null() : json_integer(value);
}

int nli_json_print(json_t *value, FILE *stream, struct netloc_error *err)
{
	if (!value)
		return nli_fail_memory(err);
	json_dumpf(value, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
	fputc('\n', stream);
	json_decref(value);
	return 0;
}
