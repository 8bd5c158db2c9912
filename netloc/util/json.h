/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Making and printing JSON. A value that could not be made is NULL, and so becomes each array or
 * object that it is put in: only the function that prints need ask.
 */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "netloc/util/error.h"

struct nli_member {
	const char *key;
	json_t *value;
};

/* Each of these takes over the values. After a failure, the array or the object is NULL. */
void nli_json_push(json_t **array, json_t *value);
void nli_json_set(json_t **object, const char *key, json_t *value);
#define NLI_JSON_SET_ALL(object, members) nli_json_set_all(object, members, NLI_COUNT(members))
void nli_json_set_all(json_t **object, const struct nli_member *members, size_t count);
#define NLI_JSON_OBJECT(members) nli_json_object(members, NLI_COUNT(members))
json_t *nli_json_object(const struct nli_member *members, size_t count);
/* Add the members of `more` to `object`. It takes over both, and returns NULL if either is. */
json_t *nli_json_join(json_t *object, json_t *more);

/* Each returns a new reference, or NULL without memory. What is unknown or empty is null. */
json_t *nli_json_guid(uint64_t guid);
json_t *nli_json_text(const char *text);
json_t *nli_json_number(unsigned value, unsigned unknown);
json_t *nli_json_gbps(uint64_t mbps);
/* Any bytes, such as a path, as nli_text_clean() leaves them. */
json_t *nli_json_bytes(const char *bytes);

/* An object's text; empty if it has none by that key. */
const char *nli_json_string_at(const json_t *object, const char *key);

/* Print a value and a newline, and drop the reference. The caller checks the stream. */
int nli_json_print(json_t *value, FILE *stream, struct netloc_error *err);

/* A document that is printed piece by piece, as nli_json_print() would print the whole. */
struct nli_json_writer {
	FILE *stream;
	bool is_compact;
	unsigned depth;
	bool has_items; /* in what was opened last */
	bool failed;
};

/* A key is NULL in an array, and needs no escapes. A bracket is '[' or '{', and then its mate. */
void nli_json_open(struct nli_json_writer *writer, const char *key, char bracket);
void nli_json_close(struct nli_json_writer *writer, char bracket);
/* These two drop the reference. The second writes the object's members into the open one. */
void nli_json_write(struct nli_json_writer *writer, const char *key, json_t *value);
void nli_json_write_members(struct nli_json_writer *writer, json_t *object);
/* The caller checks the stream. */
int nli_json_end_document(const struct nli_json_writer *writer, struct netloc_error *err);

/* A caller of these can forget that they fail, and so lose a row in silence. */
#ifndef NLI_JSON_IMPLEMENTATION
#pragma GCC poison json_array_append json_array_append_new json_object_set json_object_set_new \
	json_dumpf
#endif
