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
struct reader {
	struct nli_input input;
	const char *bytes;
	int left;
	char word[NLI_NAME_MAX + 1];
};

/* Returns the word's length, which is 0 at the end; or a failure. */
static int next_word(struct reader *reader, struct netloc_error *err)
{
	int length = 0;

	while (reader->left > 0 ||
	       (reader->left = nli_input_chunk(&reader->input, &reader->bytes, err)) > 0) {
		char c = *reader->bytes++;

		reader->left--;
		if (!c)
			return nli_fail(err, -EBADMSG,
					"it is not text; if it is UTF-16, save it as UTF-8");
		if (strchr(BLANKS, c) && length)
			break;
		if (length == NLI_NAME_MAX)
			return nli_fail(err, -EBADMSG, "a word is longer than %d bytes",
					NLI_NAME_MAX);
		if (!strchr(BLANKS, c))
			reader->word[length++] = c;
	}
	reader->word[length] = '\0';
	return reader->left < 0 ? reader->left : length;
}

static int need_word(struct reader *reader, const char *what, struct netloc_error *err)
{
	int length = next_word(reader, err);

	return length ? NLI_MIN(length, 0) : nli_fail(err, -EBADMSG, "it ends before %s", what);
}

static int need_number(struct reader *reader, const char *what, uint32_t min, uint32_t max,
		       uint32_t *number, struct netloc_error *err)
{
	int rc = need_word(reader, what, err);
	uint64_t value = 0;

	if (!rc && (!nli_uint_parse(reader->word, max, &value) || value < min))
		return nli_fail(err, -EBADMSG, "%s is %u to %u, not '%s'", what, min, max,
				reader->word);
	*number = (uint32_t)value;
	return rc;
}

static int read_host(struct reader *reader, struct nli_resources *resources,
		     struct netloc_error *err)
{
	int rc = need_word(reader, "a host's name", err);

	if (!rc && !nli_is_name(reader->word))
		return nli_fail(err, -EBADMSG, "'%s' is no host's name", reader->word);
	return rc < 0 ? rc : nli_hostlist_add(&resources->hosts, reader->word, err);
}

static int read_slot_count(struct reader *reader, struct nli_resources *resources, uint32_t host,
			   struct netloc_error *err)
{
	struct nli_slot *slots;
	uint32_t count = 0;
	int rc = need_number(reader, "a host's number of slots", 1, PU_MAX, &count, err);

	if (rc < 0)
		return rc;
	if (resources->slots.count + count > NLI_RANKS_MAX)
		return nli_fail(err, -E2BIG, "it has more than %d slots", NLI_RANKS_MAX);
	slots = NLI_EXTEND(&resources->slots, count);
	for (uint32_t i = 0; slots && i < count; i++)
		slots[i].host = host;
	return slots ? 0 : nli_fail_memory(err);
}

static int read_all(struct reader *reader, struct nli_resources *resources,
		    struct netloc_error *err)
{
	uint32_t hosts = 0;
	int rc = need_number(reader, "the number of hosts", 1, NLI_RANKS_MAX, &hosts, err);

	for (uint32_t host = 0; host < hosts && !rc; host++)
		rc = read_host(reader, resources, err);
	for (uint32_t host = 0; host < hosts && !rc; host++)
		rc = read_slot_count(reader, resources, host, err);
	for (size_t i = 0; i < resources->slots.count && !rc; i++) {
		struct nli_slot *slot = &resources->slots.items[i];

		rc = need_number(reader, "a slot's PU", 0, PU_MAX, &slot->pu, err);
		if (!rc)
			rc = need_number(reader, "a slot's rank", 0, INT32_MAX, &slot->rank, err);
	}
	if (!rc)
		rc = next_word(reader, err);
	if (rc > 0)
		return nli_fail(err, -EBADMSG, "'%s' follows its last slot", reader->word);
	return rc;
}

int nli_resources_read(struct nli_resources *resources, const char *path, struct netloc_error *err)
{
	struct reader reader = { 0 };
	struct netloc_error cause;
	int rc = nli_input_open(&reader.input, path, err);

	if (!rc) {
		nli_input_skip_blanks(&reader.input);
		rc = read_all(&reader, resources, &cause);
		if (rc < 0)
			nli_error_set(err, "%s: %s", reader.input.name, cause.text);
	}
	nli_input_close(&reader.input);
	return rc;
}

void nli_resources_release(struct nli_resources *resources)
{
	nli_hostlist_release(&resources->hosts);
	free(resources->slots.items);
}
