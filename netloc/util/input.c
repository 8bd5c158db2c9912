/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/util/input.h"

#include <fcntl.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "netloc/util/text.h"

#define NO_BREAK_SPACE "\xc2\xa0"

#define CHARACTER_BYTES_MAX 4

struct nli_utf16 {
	iconv_t converter;
	char *raw; /* NLI_LINE_MAX bytes */
	size_t raw_start, raw_end;
	bool raw_at_end;
	char text[4096];
	size_t start, end;
};

static int read_raw(struct nli_input *input, char *bytes, size_t size, struct netloc_error *err)
{
	ssize_t got;

	if (input->read)
		return input->read(input->source, bytes, size, err);
	do
		got = read(input->fd, bytes, size);
	while (got < 0 && errno == EINTR);
	return got < 0 ? nli_fail_errno(err, "read", input->name) : (int)got;
}

/* Convert some more. Half a character at the end is where the file was cut. */
static int convert(struct nli_input *input, struct netloc_error *err)
{
	struct nli_utf16 *utf16 = input->utf16;
	size_t left = utf16->raw_end - utf16->raw_start, room = sizeof(utf16->text);
	char *in = utf16->raw + utf16->raw_start, *out = utf16->text;

	if (left < CHARACTER_BYTES_MAX)
		in = memmove(utf16->raw, in, left);
	while (left < CHARACTER_BYTES_MAX && !utf16->raw_at_end) {
		int got = read_raw(input, in + left, NLI_LINE_MAX - left, err);

		if (got < 0)
			return got;
		left += (size_t)got;
		utf16->raw_at_end = !got;
	}
	if (iconv(utf16->converter, &in, &left, &out, &room) == (size_t)-1 && errno == EILSEQ)
		return nli_fail(err, -ENODATA, "%s begins like UTF-16, but is not", input->name);
	utf16->raw_start = (size_t)(in - utf16->raw);
	utf16->raw_end = utf16->raw_start + left;
	utf16->start = 0;
	utf16->end = (size_t)(out - utf16->text);
	return 0;
}

static int read_utf16(struct nli_input *input, char *bytes, size_t size, struct netloc_error *err)
{
	struct nli_utf16 *utf16 = input->utf16;
	int rc = utf16->start == utf16->end ? convert(input, err) : 0;

	if (rc < 0)
		return rc;
	size = NLI_MIN(size, utf16->end - utf16->start);
	memcpy(bytes, utf16->text + utf16->start, size);
	utf16->start += size;
	return (int)size;
}

/* Fill the buffer behind what it still holds. */
static int refill(struct nli_input *input, struct netloc_error *err)
{
	memmove(input->buffer, input->buffer + input->start, input->end - input->start);
	input->end -= input->start;
	input->start = 0;
	while (!input->at_end && input->end < NLI_LINE_MAX) {
		int got = (input->utf16 ? read_utf16 : read_raw)(input, input->buffer + input->end,
								 NLI_LINE_MAX - input->end, err);

		if (got < 0)
			return got;
		input->end += (size_t)got;
		input->at_end = got == 0;
	}
	input->buffer[input->end] = '\0';
	return 0;
}

/* What was read so far becomes the converter's input. */
static int begin_utf16(struct nli_input *input, struct netloc_error *err)
{
	iconv_t converter = iconv_open("UTF-8", "UTF-16");

	if ((intptr_t)converter == -1)
		return nli_fail_errno(err, "convert the UTF-16 of", input->name);
	input->utf16 = malloc(sizeof(*input->utf16));
	if (!input->utf16) {
		iconv_close(converter);
		return nli_fail_memory(err);
	}
	*input->utf16 = (struct nli_utf16){ .converter = converter,
					    .raw = input->buffer,
					    .raw_end = input->end,
					    .raw_at_end = input->at_end };
	input->end = 0;
	input->at_end = false;
	input->buffer = malloc(NLI_LINE_MAX + 1);
	return input->buffer ? refill(input, err) : nli_fail_memory(err);
}

static int read_head(struct nli_input *input, struct netloc_error *err)
{
	int rc;

	input->buffer = malloc(NLI_LINE_MAX + 1);
	rc = input->buffer ? refill(input, err) : nli_fail_memory(err);
	if (!rc && (nli_starts_with(input->buffer, "\xff\xfe") ||
		    nli_starts_with(input->buffer, "\xfe\xff")))
		rc = begin_utf16(input, err);
	if (!rc)
		input->newline =
			strchr(input->buffer, '\r') && !strchr(input->buffer, '\n') ? '\r' : '\n';
	return rc;
}

const char *nli_input_name(const char *path)
{
	return !strcmp(path, NLI_STDIN_PATH) ? "standard input" : path;
}

int nli_input_open(struct nli_input *input, const char *path, struct netloc_error *err)
{
	*input = (struct nli_input){ .name = nli_input_name(path) };
	if (!strcmp(path, NLI_STDIN_PATH))
		input->fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
	else
		input->fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	return input->fd < 0 ? nli_fail_errno(err, "open", input->name) : read_head(input, err);
}

int nli_input_open_source(struct nli_input *input, const char *name, nli_bytes_fn *read,
			  void *source, struct netloc_error *err)
{
	*input = (struct nli_input){ .name = name, .fd = -1, .read = read, .source = source };
	return read_head(input, err);
}

void nli_input_close(struct nli_input *input)
{
	if (input->fd >= 0)
		close(input->fd);
	if (input->utf16) {
		iconv_close(input->utf16->converter);
		free(input->utf16->raw);
	}
	free(input->utf16);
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
		rc = nli_fail(err, -EBADMSG, "%s is not text; save it as UTF-8", input.name);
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
