/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/hostfile.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/util/input.h"
#include "netloc/util/text.h"

#define BLANKS " \t"

int nli_slot_list_add(struct nli_slot_list *hosts, const char *expression, uint32_t slots,
		      struct netloc_error *err)
{
	int rc = nli_hostlist_add(&hosts->list, expression, err);
	size_t added = hosts->list.names.count - hosts->slots.count;
	uint32_t *counts = NLI_EXTEND(&hosts->slots, added);

	for (size_t i = 0; counts && i < added; i++)
		counts[i] = slots;
	return counts ? rc : nli_fail_memory(err);
}

struct reader {
	struct nli_slot_list *hosts;
	NLI_ARRAY(uint32_t) ranks; /* of a rankfile's lines, which may come in any order */
};

/* "3=gpu02 slot=5", after the word "rank". */
static int add_rank(struct reader *reader, char *rest, struct netloc_error *err)
{
	const char *number = strtok_r(rest, "=" BLANKS, &rest),
		   *host = strtok_r(NULL, "=" BLANKS, &rest);
	uint64_t rank;

	if (!host || !nli_uint_parse(number, NLI_RANKS_MAX, &rank))
		return nli_fail(err, -EINVAL, "expected 'rank NUMBER=HOST'");
	if (NLI_PUSH(&reader->ranks, (uint32_t)rank) < 0)
		return nli_fail_memory(err);
	return nli_slot_list_add(reader->hosts, host, 1, err);
}

static int sort_ranks(struct reader *reader, size_t first, const char *path,
		      struct netloc_error *err)
{
	char **names = reader->hosts->list.names.items + first;
	uint32_t *ranks = reader->ranks.items, count = (uint32_t)reader->ranks.count;

	if (first + count != reader->hosts->slots.count)
		return nli_fail(err, -EINVAL,
				"%s: in a rankfile, every line gives one rank one host", path);
	for (uint32_t i = 0; i < count; i++)
		for (uint32_t rank; (rank = ranks[i]) != i;) {
			char *name = names[i];

			if (rank >= count || ranks[rank] == rank)
				return nli_fail(
					err, -EINVAL,
					"%s: rank %u does not fit: each from 0 to %u must come once",
					path, rank, count - 1);
			names[i] = names[rank];
			ranks[i] = ranks[rank];
			names[rank] = name;
			ranks[rank] = rank;
		}
	return 0;
}

/* Other settings, such as max_slots, follow the names too. */
static void cut_settings(char *line)
{
	char *end = strchr(line, '=');

	while (end && end > line && strchr(BLANKS, end[-1]))
		end--;
	while (end && end > line && !strchr(BLANKS, end[-1]))
		end--;
	if (end && end > line)
		*end = '\0';
}

static int add_line(char *line, void *arg, struct netloc_error *err)
{
	char *setting = strcasestr(line, "slots"), *colon = strchr(line, ':');
	struct reader *reader = arg;
	uint64_t slots = 0;

	if (!strncasecmp(line, "rank", strlen("rank")) && strspn(line + strlen("rank"), BLANKS))
		return add_rank(reader, line + strlen("rank"), err);
	while (setting &&
	       !(setting > line && strchr(BLANKS, setting[-1]) &&
		 setting[strlen("slots") + strspn(setting + strlen("slots"), BLANKS)] == '='))
		setting = strcasestr(setting + 1, "slots");
	if (setting || colon) {
		char *value = (setting ? strchr(setting, '=') : colon) + 1;

		value += strspn(value, BLANKS);
		value[strcspn(value, BLANKS)] = '\0';
		*(setting ? setting : colon) = '\0';
		if (!nli_uint_parse(value, NLI_RANKS_MAX, &slots) || !slots)
			return nli_fail(err, -EINVAL,
					"slots are a number from 1 to %d, not '%.40s'",
					NLI_RANKS_MAX, value);
	}
	cut_settings(line);
	return nli_slot_list_add(reader->hosts, line, (uint32_t)slots, err);
}

int nli_hostfile_read(struct nli_slot_list *hosts, const char *path, struct netloc_error *err)
{
	struct reader reader = { .hosts = hosts };
	size_t first = hosts->slots.count;
	int rc = nli_input_each_line(path, add_line, &reader, err);

	if (!rc && hosts->slots.count == first)
		rc = nli_fail(err, -ENODATA, "%s names no host", path);
	if (!rc && reader.ranks.count)
		rc = sort_ranks(&reader, first, path, err);
	free(reader.ranks.items);
	return rc;
}

/* "2(x3),1" is two tasks on each of three hosts, and one on the fourth. */
static bool apply_tasks(struct nli_slot_list *hosts, const char *text)
{
	size_t host = 0;

	for (char *end; *text; text = end + (*end == ',')) {
		unsigned long tasks = strtoul(text, &end, 10), repeats = 1;

		if (nli_starts_with(end, "(x")) {
			repeats = strtoul(end + strlen("(x"), &end, 10);
			end += *end == ')';
		}
		if (!tasks || tasks > NLI_RANKS_MAX || repeats > hosts->slots.count - host)
			return false;
		while (repeats--)
			hosts->slots.items[host++] = (uint32_t)tasks;
	}
	return host == hosts->slots.count;
}

/* Where no number of tasks was asked for, Slurm's tasks per node are only a count of CPUs. */
int nli_slot_list_add_slurm_job(struct nli_slot_list *hosts, struct netloc_error *err)
{
	const char *names = getenv("SLURM_JOB_NODELIST"), *tasks = getenv("SLURM_TASKS_PER_NODE");
	int rc;

	names = names ? names : getenv("SLURM_NODELIST");
	rc = names ? nli_slot_list_add(hosts, names, 0, err) : 0;
	if (rc < 0)
		return nli_fail(err, rc, "SLURM_JOB_NODELIST: %s", err->text);
	if (names && tasks && getenv("SLURM_NTASKS") && !apply_tasks(hosts, tasks))
		return nli_fail(
			err, -EINVAL,
			"SLURM_TASKS_PER_NODE=%.100s does not fit the job's hosts; give --hosts",
			tasks);
	return 0;
}

void nli_slot_list_release(struct nli_slot_list *hosts)
{
	nli_hostlist_release(&hosts->list);
	free(hosts->slots.items);
}
