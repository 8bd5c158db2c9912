/* SPDX-License-Identifier: BSD-3-Clause */
/* Compressed files and archives, read as streams: nothing is written to disk. */
#pragma once

#include "netloc/util/input.h"

#define NLI_UNPACKED_GIB_MAX 2
#define NLI_MEMBERS_MAX 100000
/* A .tar.gz counts as two. */
#define NLI_PACKINGS_MAX 6

/* A member of an archive is named ARCHIVE/PATH. Return 0 to go on. */
typedef int nli_unpacked_fn(struct nli_input *input, bool is_member, void *arg,
			    struct netloc_error *err);

/*
 * Visit each file that an input holds, or the input itself if it is not packed. Hidden members are
 * left out. A damaged archive is -EBADMSG and one past a limit -EFBIG, whatever `visit` returned.
 */
int nli_unpack_each(struct nli_input *input, nli_unpacked_fn *visit, void *arg,
		    struct netloc_error *err);
