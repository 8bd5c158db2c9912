/* SPDX-License-Identifier: BSD-3-Clause */
/* How a helper process answers: frames, of which the last is DONE or FAILED. */
#pragma once

#include "netloc/model/snapshot.h"
#include "netloc/util/child.h"

enum nli_frame_type {
	NLI_FRAME_DONE = 0x4e4c0001,
	NLI_FRAME_FAILED, /* text: why */
	NLI_FRAME_WARNING, /* text */
	NLI_FRAME_PROGRESS, /* text */
	NLI_FRAME_PORT, /* a local port */
	NLI_FRAME_IMAGE,
};

/* The payload follows. */
struct nli_frame {
	uint64_t type;
	uint64_t size;
};

struct nli_frame_receiver {
	struct netloc_snapshot *snapshot; /* receives the images, once verified */
	/* Receives the other frames, each with a NUL after it; may be NULL. */
	int (*hear)(enum nli_frame_type type, const void *payload, size_t size, void *arg,
		    struct netloc_error *err);
	void *arg;
};

/* Run a child to its last frame. A FAILED frame becomes our own failure. */
int nli_frames_collect(struct nli_child *child, char *const argv[], const void *request,
		       size_t size, const struct nli_frame_receiver *listener,
		       struct netloc_error *err);
