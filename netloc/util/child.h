/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A helper process, run from inside a program that is not ours.
 *
 * The child gets a request on standard input, which stays open so that it sees us die, and answers
 * on standard output in frames. Its exit status is not used: the host may own SIGCHLD.
 */
#pragma once

#include <sys/types.h>

#include "netloc/util/context.h"

struct nli_child {
	const struct netloc_ctx *ctx;
	const char *title; /* as in "the scanner" */
	unsigned deadline_s;
	uint64_t started_ms;
	pid_t pid;
	int input;
	int output;
	int diagnostics; /* a memory file that takes its standard error */
};

/* The caller fills ctx, title and deadline_s. */
int nli_child_start(struct nli_child *child, char *const argv[], const void *request, size_t size,
		    struct netloc_error *err);

/* Read exactly `size` bytes. Returns -ETIMEDOUT past the deadline, or -EPIPE at their end. */
int nli_child_read(struct nli_child *child, void *buffer, size_t size, struct netloc_error *err);

/* The end of what it has printed on standard error, in `text`. */
char *nli_child_stderr(const struct nli_child *child, char *text, size_t size);

/* End the child, at once unless it has `answered`, and log what it printed. */
void nli_child_finish(struct nli_child *child, bool answered);

/* How a child answers: in frames, of which the last is DONE or FAILED. */
enum nli_frame_type {
	NLI_FRAME_DONE = 0x4e4c0001,
	NLI_FRAME_FAILED, /* text: why */
	NLI_FRAME_WARNING, /* text */
	NLI_FRAME_PROGRESS, /* text */
	NLI_FRAME_PORT, /* a local port */
	NLI_FRAME_FACTS, /* from nli_builder_export() */
	NLI_FRAME_POLLED, /* a result for each port */
	NLI_FRAME_IMAGE,
	NLI_FRAME_TOPOLOGY, /* a host's hwloc XML */
	NLI_FRAME_PLACEHOLDER, /* the same for a host that has none: one CPU */
	NLI_FRAME_ELSEWHERE, /* text: this machine is on none of the fabrics */
	NLI_FRAMES_END,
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
