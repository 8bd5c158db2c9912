/* SPDX-License-Identifier: BSD-3-Clause */
/* Preload it with KILL_AT=N: the process is killed in place of its Nth sync, link or rename. */
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void *step(const char *name)
{
	const char *fatal = getenv("KILL_AT");
	static long count;

	if (fatal && ++count == strtol(fatal, NULL, 10))
		raise(SIGKILL);
	return dlsym(RTLD_NEXT, name);
}

int fsync(int fd)
{
	return ((int (*)(int))step("fsync"))(fd);
}

int link(const char *from, const char *to)
{
	return ((int (*)(const char *, const char *))step("link"))(from, to);
}

int rename(const char *old, const char *new)
{
	return ((int (*)(const char *, const char *))step("rename"))(old, new);
}
