/* SPDX-License-Identifier: BSD-3-Clause */
/* Names, numbers and GUIDs as text. */
#pragma once

#include <stdio.h>

#include "netloc/util/array.h"

#define NLI_NAME_MAX 128

/* Returned by value, so that a call fits in a printf's arguments. */
struct nli_word {
	char text[24];
};

struct nli_label {
	char text[2 * NLI_NAME_MAX + 16];
};

struct nli_label nli_label(const char *format, ...) NLI_PRINTF(1, 2);
/* "1 switch", "2 switches": a noun with its count. */
struct nli_label nli_counted(uint64_t count, const char *noun);
/* 0002:c903:0000:0100, as hwloc and netloc write it. */
struct nli_word nli_guid_colons(uint64_t guid);
/* 0x0002c90300000100, as the InfiniBand tools write it. */
struct nli_word nli_guid_hex(uint64_t guid);
struct nli_word nli_decimal(uint64_t value);
struct nli_word nli_hex(uint64_t value); /* 0x2c9 */
/* 2026-03-01T04:00:00Z */
struct nli_word nli_time_utc(int64_t seconds);

/* Accepts both notations, and 16 bare digits. */
bool nli_guid_parse(const char *text, uint64_t *guid);
/* Decimal digits only. */
bool nli_uint_parse(const char *text, uint64_t max, uint64_t *value);
/* Decimal, or hex after "0x". */
bool nli_number_parse(const char *text, uint64_t max, uint64_t *value);
/* As nli_time_utc() writes it. */
bool nli_time_parse(const char *text, int64_t *seconds);

/* "90 minutes", "3 days" */
struct nli_label nli_duration_name(int64_t seconds);
/* A whole number of seconds, or one with a unit: "90m", "25h", "2 days". */
bool nli_duration_parse(const char *text, int64_t *seconds);

static inline int nli_to_lower(char c)
{
	return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

/* 0 to 15, or -1. */
static inline int nli_hex_digit(char c)
{
	if (c >= '0' && c <= '9')
		return c - '0';
	if (c >= 'a' && c <= 'f')
		return c - 'a' + 10;
	return c >= 'A' && c <= 'F' ? c - 'A' + 10 : -1;
}

/* The order that people expect: node2 before node10. Equal only for equal strings. */
int nli_natural_compare(const char *a, const char *b);

/* Put names in that order, each once. */
void nli_names_sort_unique(struct nli_texts *names);

/* Letters, digits and "._-": harmless in a file name, a host list and every format. */
bool nli_is_name_char(char c);
/* 1 to NLI_NAME_MAX such characters, beginning with a letter or a digit. */
bool nli_is_name(const char *text);

/* What the names of one kind of machine share: "dgx" of "a05-p1-DGX-01.lab", and "n" of "n17". */
struct nli_label nli_name_stem(const char *name);

/* How much of their start two names share, up to a separator. */
size_t nli_shared_words(const char *a, const char *b, size_t limit);

/* "cn03" is short for "CN03.lab". */
bool nli_is_short_for(const char *name, const char *full);
/* Are they equal but for case, and for a domain that one of them leaves out? */
bool nli_is_same_host(const char *a, const char *b);
/* An order of host names that takes no notice of case and domain. */
int nli_short_name_compare(const char *a, const char *b);
bool nli_starts_with(const char *text, const char *prefix);
bool nli_ends_with(const char *text, const char *suffix);
/* Cut the white space off both ends, in place. */
char *nli_trim(char *text);

/* The position of text in a NULL-terminated list, ignoring case; -1 if it is absent. */
int nli_choice_find(const char *const *choices, const char *text);

/* Step over the byte-order mark that Windows editors put first. */
char *nli_skip_bom(char *text);

/* Close a stream from open_memstream(), or NULL. Returns its text; NULL if any of that was lost. */
char *nli_memstream_close(FILE *stream, char **textp);
