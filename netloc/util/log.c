/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/util/log.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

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
