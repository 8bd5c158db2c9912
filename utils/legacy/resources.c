/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/legacy/resources.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/jobs/hostfile.h"
#include "netloc/util/input.h"
#include "netloc/util/text.h"

#define PU_MAX 65535
/* With the two bytes of a no-break space. */
#define BLANKS " \t\r\n\xc2\xa0"

/* The file is usually one line, too long to take whole. */
struct reading {
	struct nli_input input;
	const char *bytes;
	int left;
	char word[NLI_NAME_MAX + 1];
};

/* Returns the word's length, which is 0 at the end; or a failure. */
static int next_word(struct reading *reading, struct netloc_error *err)
{
	int length = 0;

	while (reading->left > 0 ||
	       (reading->left = nli_input_chunk(&reading->input, &reading->bytes, err)) > 0) {
		char c = *reading->bytes++;

		reading->left--;
		if (!c)
			return nli_fail(err, -EBADMSG,
					"it is not text; if it is UTF-16, save it as UTF-8");
		if (strchr(BLANKS, c) && length)
			break;
		if (length == NLI_NAME_MAX)
			return nli_fail(err, -EBADMSG, "a word is longer than %d bytes",
					NLI_NAME_MAX);
		if (!strchr(BLANKS, c))
			reading->word[length++] = c;
	}
	reading->word[length] = '\0';
	return reading->left < 0 ? reading->left : length;
}

static int need_word(struct reading *reading, const char *what, struct netloc_error *err)
{
	int length = next_word(reading, err);

	return length ? NLI_MIN(length, 0) : nli_fail(err, -EBADMSG, "it ends before %s", what);
}

static int need_number(struct reading *reading, const char *what, uint32_t min, uint32_t max,
		       uint32_t *number, struct netloc_error *err)
{
	int rc = need_word(reading, what, err);
	uint64_t value = 0;

	if (!rc && (!nli_uint_parse(reading->word, max, &value) || value < min))
		return nli_fail(err, -EBADMSG, "%s is %u to %u, not '%s'", what, min, max,
				reading->word);
	*number = (uint32_t)value;
	return rc;
}

static bool add_host(struct nli_resources *resources, const char *name)
{
	char **slot = NLI_APPEND(&resources->hosts.names);

	return slot && (*slot = strdup(name));
}

static int read_host(struct reading *reading, struct nli_resources *resources,
		     struct netloc_error *err)
{
	int rc = need_word(reading, "a host's name", err);

	if (!rc && !nli_is_name(reading->word))
		return nli_fail(err, -EBADMSG, "'%s' is no host's name", reading->word);
	return rc < 0 || add_host(resources, reading->word) ? rc : nli_fail_memory(err);
}

static int read_slot_count(struct reading *reading, struct nli_resources *resources, uint32_t host,
			   struct netloc_error *err)
{
	struct nli_slot *slots;
	uint32_t count = 0;
	int rc = need_number(reading, "a host's number of slots", 1, PU_MAX, &count, err);

	if (rc < 0)
		return rc;
	if (resources->slots.count + count > NLI_RANKS_MAX)
		return nli_fail(err, -E2BIG, "it has more than %d slots", NLI_RANKS_MAX);
	slots = NLI_EXTEND(&resources->slots, count);
	for (uint32_t i = 0; slots && i < count; i++)
		slots[i].host = host;
	return slots ? 0 : nli_fail_memory(err);
}

static int read_all(struct reading *reading, struct nli_resources *resources,
		    struct netloc_error *err)
{
	uint32_t hosts = 0;
	int rc = need_number(reading, "the number of hosts", 1, NLI_RANKS_MAX, &hosts, err);

	for (uint32_t host = 0; host < hosts && !rc; host++)
		rc = read_host(reading, resources, err);
	for (uint32_t host = 0; host < hosts && !rc; host++)
		rc = read_slot_count(reading, resources, host, err);
	for (size_t i = 0; i < resources->slots.count && !rc; i++) {
		struct nli_slot *slot = &resources->slots.items[i];

		rc = need_number(reading, "a slot's PU", 0, PU_MAX, &slot->pu, err);
		if (!rc)
			rc = need_number(reading, "a slot's rank", 0, INT32_MAX, &slot->rank, err);
	}
	if (!rc && (rc = next_word(reading, err)) > 0)
		return nli_fail(err, -EBADMSG, "'%s' follows its last slot", reading->word);
	return rc;
}

int nli_resources_read(struct nli_resources *resources, const char *path, struct netloc_error *err)
{
	struct reading reading = { 0 };
	struct netloc_error cause;
	int rc = nli_input_open(&reading.input, path, err);

	if (!rc) {
		nli_input_skip_blanks(&reading.input);
		if ((rc = read_all(&reading, resources, &cause)) < 0)
			nli_error_set(err, "%s: %s", reading.input.name, cause.text);
	}
	nli_input_close(&reading.input);
	return rc;
}

bool nli_resources_add(struct nli_resources *resources, const char *host, uint32_t pu,
		       uint32_t rank)
{
	size_t hosts = resources->hosts.names.count;
	bool is_new = !hosts || strcmp(resources->hosts.names.items[hosts - 1], host) != 0;
	struct nli_slot *slot =
		!is_new || add_host(resources, host) ? NLI_APPEND(&resources->slots) : NULL;

	if (slot)
		*slot = (struct nli_slot){ (uint32_t)resources->hosts.names.count - 1, pu, rank };
	return slot;
}

void nli_resources_write(const struct nli_resources *resources, FILE *stream)
{
	const struct nli_slot *slots = resources->slots.items;

	fprintf(stream, "%zu", resources->hosts.names.count);
	for (size_t i = 0; i < resources->hosts.names.count; i++)
		fprintf(stream, " %s", resources->hosts.names.items[i]);
	for (size_t first = 0, end = 1; first < resources->slots.count; end++)
		if (end == resources->slots.count || slots[end].host != slots[first].host) {
			fprintf(stream, " %zu", end - first);
			first = end;
		}
	for (size_t i = 0; i < resources->slots.count; i++)
		fprintf(stream, " %u %u", slots[i].pu, slots[i].rank);
	fputc('\n', stream);
}

void nli_resources_release(struct nli_resources *resources)
{
	nli_hostlist_release(&resources->hosts);
	free(resources->slots.items);
}
