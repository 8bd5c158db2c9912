/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The text dumps of the InfiniBand tools. Each line is offered to every format, so a terminal's log
 * of several commands reads as well as their files; a line that none takes is passed over.
 */
#pragma once

#include "netloc/formats/common/cursor.h"
#include "netloc/formats/common/format.h"

/* A comment by which an export of a fabric with gaps is not taken for whole later. */
#define NLI_INCOMPLETE_MARK "This fabric is incomplete"

/* One format's reading of one file. */
struct nli_dump {
	const struct nli_input *input;
	struct nli_builders *builders;
	struct nli_builder *builder; /* a format may go on in a new one */
	void *state; /* zeroed at first */
};

struct nli_dump_format {
	size_t state_size;
	/* Is the line one of this format's, whole or damaged? `state` is NULL until one is. */
	bool (*claims)(const char *line, const void *state);
	void (*read)(struct nli_dump *dump, char *line);
	/* May be NULL. Also called after a failure, to free what the state holds. */
	void (*end)(struct nli_dump *dump);
};

extern const struct nli_dump_format nli_ibnetdiscover_format, nli_ibnetdiscover_ports_format,
	nli_lst_format, nli_lfts_format, nli_fdbs_format;

/* The line is of this format, but cannot be understood. */
void nli_dump_damaged(const struct nli_dump *dump, uint64_t guid);

/* Does a line begin with this, in the sense of nli_take()? */
static inline bool nli_begins(const char *line, const char *literal)
{
	return nli_take((char **)&line, literal);
}
