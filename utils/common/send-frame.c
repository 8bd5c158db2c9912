/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/common/send-frame.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXIT_COULD_NOT_RUN 2

static FILE *frames;

/* SIGIO kills by default, so this needs no handler and works while a library hangs. */
static void die_with_parent(void)
{
	struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };

	if (fcntl(STDIN_FILENO, F_SETOWN, getpid()) < 0 ||
	    fcntl(STDIN_FILENO, F_SETFL, O_ASYNC) < 0 || poll(&input, 1, 0) != 0)
		exit(EXIT_COULD_NOT_RUN);
}

void frames_begin(void)
{
	frames = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "w");
	if (!frames || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
		exit(EXIT_COULD_NOT_RUN);
	die_with_parent();
}

void frame_send(enum nli_frame_type type, const void *payload, size_t size)
{
	const struct nli_frame frame = { type, size };

	fwrite(&frame, sizeof(frame), 1, frames);
	fwrite(payload, 1, size, frames);
	if (fflush(frames) || ferror(frames))
		exit(EXIT_COULD_NOT_RUN);
}

void frame_send_text(enum nli_frame_type type, const char *text)
{
	frame_send(type, text, strlen(text));
}

int frames_end(int rc, const struct netloc_error *err)
{
	frame_send_text(rc < 0 ? NLI_FRAME_FAILED : NLI_FRAME_DONE, rc < 0 ? err->text : "");
	return rc < 0 ? EXIT_COULD_NOT_RUN : EXIT_SUCCESS;
}
