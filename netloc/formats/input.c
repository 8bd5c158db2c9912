/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/input.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Fill the buffer behind what it still holds. */
static int refill(struct nli_input *input, struct netloc_error *err)
{
	memmove(input->buffer, input->buffer + input->start, input->end - input->start);
	input->end -= input->start;
	input->start = 0;
	while (!input->at_end && input->end < NLI_LINE_MAX) {
		ssize_t got =
			read(input->fd, input->buffer + input->end, NLI_LINE_MAX - input->end);

		if (got < 0 && errno != EINTR)
			return nli_fail_errno(err, "read", input->name);
		input->end += (size_t)NLI_MAX(got, 0);
		input->at_end = got == 0;
	}
	input->buffer[input->end] = '\0';
	return 0;
}

int nli_input_open(struct nli_input *input, const char *path, struct netloc_error *err)
{
	bool is_stdin = !strcmp(path, NLI_STDIN_PATH);

	*input = (struct nli_input){ .name = is_stdin ? "standard input" : path };
	input->fd = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
			     : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	if (input->fd < 0)
		return nli_fail_errno(err, "open", input->name);
	input->buffer = malloc(NLI_LINE_MAX + 1);
	return input->buffer ? refill(input, err) : nli_fail_memory(err);
}

void nli_input_close(struct nli_input *input)
{
	if (input->fd >= 0)
		close(input->fd);
	free(input->buffer);
}

int nli_input_chunk(struct nli_input *input, const char **bytes, struct netloc_error *err)
{
	int rc = refill(input, err);

	if (rc < 0)
		return rc;
	*bytes = input->buffer;
	input->start = input->end;
	return (int)input->end;
}
