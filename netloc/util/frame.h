/* SPDX-License-Identifier: BSD-3-Clause */
/* How a helper process answers: frames, of which the last is DONE or FAILED. */
#pragma once

#include "netloc/util/child.h"

enum nli_frame_type {
	NLI_FRAME_DONE = 0x4e4c0001,
	NLI_FRAME_FAILED, /* text: why */
	NLI_FRAME_WARNING, /* text */
	NLI_FRAME_PROGRESS, /* text */
	NLI_FRAME_PORT, /* a local port */
	NLI_FRAME_FACTS, /* from nli_builder_export() */
	NLI_FRAME_IMAGE,
};

/* The payload follows. */
struct nli_frame {
	uint64_t type;
	uint64_t size;
};

/*
 * Receives a frame that is not the last. Its payload is from malloc, with a NUL after it; to keep
 * that, set *payloadp to NULL.
 */
typedef int nli_frame_fn(const struct nli_frame *frame, char **payloadp, void *arg,
			 struct netloc_error *err);

/* Run a child to its last frame. A FAILED frame becomes our own failure. */
int nli_frames_collect(struct nli_child *child, char *const argv[], const void *request,
		       size_t size, nli_frame_fn *receive, void *arg, struct netloc_error *err);
