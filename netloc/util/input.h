/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A file being read, in lines or in chunks. It may be a pipe, so nothing seeks.
 * UTF-16, which Windows writes with a byte-order mark, comes out as UTF-8.
 */
#pragma once

#include "netloc/util/error.h"

#define NLI_LINE_MAX 65536
#define NLI_STDIN_PATH "-"

/* Like read(): returns how many bytes it gave, 0 at the end, or a failure. */
typedef int nli_bytes_fn(void *source, char *bytes, size_t size, struct netloc_error *err);

struct nli_input {
	const char *name; /* for messages */
	unsigned line; /* the number of the last line returned */
	bool line_was_cut; /* that line ended with the file, not with a newline */
	unsigned loss_line; /* where the tool that wrote it first said that it lost a packet */
	char newline;
	int fd; /* -1 if the bytes come from `read` */
	nli_bytes_fn *read;
	void *source;
	struct nli_utf16 *utf16; /* NULL unless the text is being converted */
	bool at_end;
	char *buffer;
	size_t start, end; /* what is read and not yet taken */
};

/* What messages call it. */
const char *nli_input_name(const char *path);
/* `path` must outlive the input. Close it after a failure too. */
int nli_input_open(struct nli_input *input, const char *path, struct netloc_error *err);
/* The same for bytes that are in no file of their own. */
int nli_input_open_source(struct nli_input *input, const char *name, nli_bytes_fn *read,
			  void *source, struct netloc_error *err);
void nli_input_close(struct nli_input *input);

/* The start of the file, without taking it: up to NLI_LINE_MAX bytes, and a NUL. */
static inline char *nli_input_head(const struct nli_input *input)
{
	return input->buffer + input->start;
}

/* Step over a byte-order mark and blank lines. */
void nli_input_skip_blanks(struct nli_input *input);

/*
 * Take the next line, without any CR or terminal control sequence.
 * It lasts until the next call. Returns 1, 0 at the end, or a failure.
 */
int nli_input_line(struct nli_input *input, char **line, struct netloc_error *err);

/* Take the next bytes. Returns how many, 0 at the end, or a failure. */
int nli_input_chunk(struct nli_input *input, const char **bytes, struct netloc_error *err);

/* Return 0 to go on. */
typedef int nli_line_fn(char *line, void *arg, struct netloc_error *err);
/* Visit the lines that hold more than a "#" comment, without it. A failure gets its place. */
int nli_input_each_line(const char *path, nli_line_fn *visit, void *arg, struct netloc_error *err);
