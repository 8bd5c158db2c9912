/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A helper process, run from inside a program that is not ours.
 *
 * The child gets a request on standard input, which then stays open as its lifeline, and answers
 * on standard output in frames (frame.h). Its exit status is not used: the host may own SIGCHLD.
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
	int lifeline;
	int output;
	int diagnostics; /* a memory file that takes its standard error */
};

/* The caller fills ctx, title and deadline_s. A request holds at most PIPE_BUF bytes. */
int nli_child_start(struct nli_child *child, char *const argv[], const void *request, size_t size,
		    struct netloc_error *err);

/* Read exactly `size` bytes. Returns -ETIMEDOUT past the deadline, and -EPIPE if they never come.
 */
int nli_child_read(struct nli_child *child, void *buffer, size_t size, struct netloc_error *err);

/* The end of what it has printed on standard error, in `text`. */
char *nli_child_stderr(const struct nli_child *child, char *text, size_t size);

/* End the child, at once unless it has `answered`, and log what it printed. */
void nli_child_finish(struct nli_child *child, bool answered);
