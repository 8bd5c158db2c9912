/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/query/spelling.h"

#include <string.h>
#include <strings.h>

#include "netloc/model/lookup.h"
#include "netloc/util/paths.h"

bool nli_is_same_host(const char *a, const char *b)
{
	return !strcasecmp(a, b) || nli_is_short_for(a, b) || nli_is_short_for(b, a);
}

/* The name as it is, or without its domain, outranks every other spelling. */
static uint32_t find_as_written(const struct netloc_fabric *fabric, const char *name)
{
	uint32_t match = nli_find_host(fabric, name);

	if (match == NLI_NONE && strchr(name, '.'))
		match = nli_find_host(fabric, nli_path("%.*s", (int)strcspn(name, "."), name).text);
	return match;
}

uint32_t nli_host_match(const struct netloc_fabric *fabric, const char *name)
{
	uint32_t match = find_as_written(fabric, name);

	if (match != NLI_NONE)
		return match;
	for (uint32_t host = 0; host < nli_count(fabric, NLI_SECTION_HOSTS); host++) {
		if (!nli_is_same_host(name, nli_host_name(fabric, host)))
			continue;
		if (match != NLI_NONE)
			return NLI_NONE;
		match = host;
	}
	return match;
}

static int compare_stems(const char *a, const char *b)
{
	size_t a_length = strcspn(a, "."), b_length = strcspn(b, ".");

	return a_length != b_length ? NLI_ORDER(a_length, b_length) : strncasecmp(a, b, a_length);
}

static int compare_hosts(const void *a, const void *b, void *fabric)
{
	return compare_stems(nli_host_name(fabric, *(const uint32_t *)a),
			     nli_host_name(fabric, *(const uint32_t *)b));
}

bool nli_spellings_init(struct nli_spellings *spellings, const struct netloc_fabric *fabric)
{
	uint32_t count = nli_count(fabric, NLI_SECTION_HOSTS);

	*spellings = (struct nli_spellings){ fabric, nli_indices_new(count) };
	if (!spellings->hosts)
		return false;
	for (uint32_t host = 0; host < count; host++)
		spellings->hosts[host] = host;
	nli_sort(spellings->hosts, count, sizeof(uint32_t), compare_hosts, (void *)fabric);
	return true;
}

static const char *name_at(const struct nli_spellings *spellings, uint32_t position)
{
	return nli_host_name(spellings->fabric, spellings->hosts[position]);
}

uint32_t nli_spellings_find(const struct nli_spellings *spellings, const char *name)
{
	uint32_t count = nli_count(spellings->fabric, NLI_SECTION_HOSTS), low = 0, high = count;
	uint32_t match = find_as_written(spellings->fabric, name);

	if (match != NLI_NONE)
		return match;
	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if (compare_stems(name_at(spellings, middle), name) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	for (; low < count && !compare_stems(name_at(spellings, low), name); low++) {
		if (!nli_is_same_host(name_at(spellings, low), name))
			continue;
		if (match != NLI_NONE)
			return NLI_NONE;
		match = spellings->hosts[low];
	}
	return match;
}
