/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/util/input.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "netloc/util/text.h"

#define NO_BREAK_SPACE "\xc2\xa0"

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
	int rc;

	*input = (struct nli_input){ .name = is_stdin ? "standard input" : path };
	if (is_stdin)
		input->fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
	else
		input->fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	if (input->fd < 0)
		return nli_fail_errno(err, "open", input->name);
	input->buffer = malloc(NLI_LINE_MAX + 1);
	rc = input->buffer ? refill(input, err) : nli_fail_memory(err);
	if (!rc)
		input->newline =
			strchr(input->buffer, '\r') && !strchr(input->buffer, '\n') ? '\r' : '\n';
	return rc;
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

void nli_input_skip_blanks(struct nli_input *input)
{
	const char *c = nli_skip_bom(nli_input_head(input));

	for (; *c && strchr(" \t\r\n", *c); c++)
		input->line += *c == input->newline;
	input->start = (size_t)(c - input->buffer);
}

/* A terminal's log holds what moved its cursor, and a web page's text has spaces of its own. */
static void drop_controls(char *text)
{
	char *kept = text;

	while (*text) {
		if (text[0] == '\033' && text[1] == '[') {
			text += 2 + strspn(text + 2, "0123456789;?");
			text += *text != '\0';
		} else if (nli_starts_with(text, NO_BREAK_SPACE)) {
			*kept++ = ' ';
			text += strlen(NO_BREAK_SPACE);
		} else if (*text++ != '\r') {
			*kept++ = text[-1];
		}
	}
	*kept = '\0';
}

static char *find_newline(const struct nli_input *input)
{
	return memchr(nli_input_head(input), input->newline, input->end - input->start);
}

int nli_input_line(struct nli_input *input, char **line, struct netloc_error *err)
{
	char *end = find_newline(input), *start;
	int rc = end ? 0 : refill(input, err);

	if (rc < 0 || input->start == input->end)
		return rc;
	start = nli_input_head(input);
	end = end ? end : find_newline(input);
	input->line++;
	input->line_was_cut = !end;
	if (!end && !input->at_end)
		return nli_fail(err, -EFBIG, "%s:%u: the line is longer than %d bytes", input->name,
				input->line, NLI_LINE_MAX - 1);
	end = end ? end : input->buffer + input->end;
	input->start = NLI_MIN((size_t)(end + 1 - input->buffer), input->end);
	*end = '\0';
	if (start[strcspn(start, "\r\033\xc2")])
		drop_controls(start);
	*line = nli_skip_bom(start);
	return 1;
}

int nli_input_each_line(const char *path, nli_line_fn *visit, void *arg, struct netloc_error *err)
{
	struct netloc_error cause;
	struct nli_input input;
	int rc = nli_input_open(&input, path, err);
	char *line = NULL;

	if (!rc && memchr(nli_input_head(&input), '\0', input.end - input.start))
		rc = nli_fail(err, -EBADMSG, "%s is not text; if it is UTF-16, save it as UTF-8",
			      input.name);
	while (!rc && (rc = nli_input_line(&input, &line, err)) > 0 && line) {
		*strchrnul(line, '#') = '\0';
		line = nli_trim(line);
		rc = *line ? visit(line, arg, &cause) : 0;
		if (rc < 0)
			nli_error_set(err, "%s:%u: %s", input.name, input.line, cause.text);
	}
	nli_input_close(&input);
	return rc;
}
