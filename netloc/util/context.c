/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/util/context.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "netloc/util/text.h"

void nli_ctx_init(struct netloc_ctx *ctx, const struct nli_path *prefix)
{
	memset(ctx, 0, sizeof(*ctx));
	ctx->prefix = *prefix;
	for (enum nli_option option = 0; option < NLI_OPTIONS; option++)
		nli_option_parse(option, nli_options[option].fallback,
				 &ctx->settings[option].number, NULL);
}

int nli_ctx_copy(struct netloc_ctx *copy, const struct netloc_ctx *ctx, struct netloc_error *err)
{
	int rc = 0;

	*copy = *ctx;
	for (int i = 0; i < NLI_OPTIONS; i++) {
		if (!ctx->settings[i].text)
			continue;
		copy->settings[i].text = strdup(ctx->settings[i].text);
		if (!copy->settings[i].text)
			rc = nli_fail_memory(err);
	}
	return rc;
}

void nli_ctx_release(struct netloc_ctx *ctx)
{
	for (int i = 0; i < NLI_OPTIONS; i++)
		free(ctx->settings[i].text);
}

int nli_ctx_set(struct netloc_ctx *ctx, enum nli_option option, const char *text,
		enum nli_origin origin, struct netloc_error *err)
{
	struct nli_setting setting = { .origin = origin };
	int rc = nli_option_parse(option, text, &setting.number, err);

	if (rc < 0)
		return rc;
	setting.text = strdup(text);
	if (!setting.text)
		return nli_fail_memory(err);
	free(ctx->settings[option].text);
	ctx->settings[option] = setting;
	return 0;
}

const char *nli_ctx_text(const struct netloc_ctx *ctx, enum nli_option option)
{
	const char *text = ctx->settings[option].text;

	return text ? text : nli_options[option].fallback;
}

bool nli_ctx_trusts(const struct netloc_ctx *ctx, const char *path)
{
	struct stat status;

	if (!ctx->root_files_only)
		return true;
	return !stat(path, &status) && status.st_uid == 0 &&
	       !(status.st_mode & (S_IWGRP | S_IWOTH));
}

/* A value ends at its closing quote, or at a comment. */
static char *unquote(char *value)
{
	char *end = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;

	if (end) {
		*end = '\0';
		return value + 1;
	}
	for (end = value; *end; end++)
		if (*end == '#' && (end == value || end[-1] == ' ' || end[-1] == '\t'))
			break;
	*end = '\0';
	return nli_trim(value);
}

static int apply_line(struct netloc_ctx *ctx, char *line, struct netloc_error *err)
{
	enum nli_option option;
	char *value;

	line = nli_trim(nli_skip_bom(line));
	if (!*line || *line == '#')
		return 0;
	value = strchr(line, '=');
	if (!value)
		return nli_fail(err, -EINVAL, "expected 'name = value'");
	*value = '\0';
	option = nli_option_find(nli_trim(line));
	if (option == NLI_OPTIONS)
		return nli_fail(err, -EINVAL, "no option is called '%s'", line);
	value = unquote(nli_trim(value + 1));
	return *value ? nli_ctx_set(ctx, option, value, NLI_FROM_FILE, err) : 0;
}

static int apply_file(struct netloc_ctx *ctx, struct netloc_error *err)
{
	struct nli_path path = nli_ctx_path(ctx, NLI_INSTALLED_CONFIG);
	struct netloc_error cause;
	char *line = NULL;
	size_t size = 0;
	int rc = 0;
	FILE *file;

	if (!nli_ctx_trusts(ctx, path.text))
		return 0;
	file = fopen(path.text, "re");
	if (!file)
		return errno == ENOENT ? 0 : nli_fail_errno(err, "read", path.text);
	for (unsigned number = 1; getline(&line, &size, file) >= 0; number++)
		for (char *rest = line; rest;)
			if (apply_line(ctx, strsep(&rest, "\r"), &cause) < 0 && !rc)
				rc = nli_fail(err, -EINVAL, "%s:%u: %s", path.text, number,
					      cause.text);
	free(line);
	fclose(file);
	return rc;
}

int nli_ctx_configure(struct netloc_ctx *ctx, struct netloc_error *err)
{
	int rc = apply_file(ctx, err);

	for (enum nli_option option = 0; option < NLI_OPTIONS; option++) {
		const char *variable = nli_options[option].variable;
		const char *text = secure_getenv(variable);
		struct netloc_error cause;

		if (text && *text &&
		    nli_ctx_set(ctx, option, text, NLI_FROM_ENVIRONMENT, &cause) < 0 && !rc)
			rc = nli_fail(err, -EINVAL, "%s: %s", variable, cause.text);
	}
	return rc;
}

void nli_log(const struct netloc_ctx *ctx, enum nli_level level, const char *format, ...)
{
	struct netloc_error message;
	va_list args;

	if (!ctx->log || level > nli_ctx_number(ctx, NLI_OPTION_LOG_LEVEL))
		return;
	va_start(args, format);
	nli_error_vset(&message, format, args);
	va_end(args);
	ctx->log(ctx, level, message.text);
}

static int open_log_file(const char *pattern)
{
	struct nli_path path = { "" };
	struct utsname machine = { 0 };

	uname(&machine);
	for (const char *c = pattern; *c; c++) {
		if (c[0] != '%' || (c[1] != 'h' && c[1] != 'p'))
			path = nli_path("%s%c", path.text, *c);
		else if (*++c == 'h')
			path = nli_path("%s%s", path.text, machine.nodename);
		else
			path = nli_path("%s%d", path.text, getpid());
	}
	return open(path.text, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY, 0644);
}

void nli_log_write(const struct netloc_ctx *ctx, enum nli_level level, const char *message)
{
	const char *pattern = nli_ctx_text(ctx, NLI_OPTION_LOG_FILE);
	int fd = *pattern ? open_log_file(pattern) : -1;

	/* Not through stderr: the host program's streams are its own. */
	dprintf(fd < 0 ? STDERR_FILENO : fd, "netloc: %s: %s\n",
		nli_options[NLI_OPTION_LOG_LEVEL].choices[level], message);
	if (fd >= 0)
		close(fd);
}
