/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Preload it with KILL_AT=N: the process is killed in place of its Nth sync, link or rename.
 * With LOG_STEPS set, it names each on standard error.
 */
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void *step(const char *name, const char *path)
{
	const char *fatal = getenv("KILL_AT");
	static long count;

	if (getenv("LOG_STEPS"))
		fprintf(stderr, "%s %s\n", name, path);
	if (fatal && ++count == strtol(fatal, NULL, 10))
		raise(SIGKILL);
	return dlsym(RTLD_NEXT, name);
}

int fsync(int fd)
{
	char name[32], path[4096] = "";

	snprintf(name, sizeof(name), "/proc/self/fd/%d", fd);
	if (readlink(name, path, sizeof(path) - 1) < 0)
		return -1;
	return ((int (*)(int))step("fsync", path))(fd);
}

int link(const char *from, const char *to)
{
	return ((int (*)(const char *, const char *))step("link", to))(from, to);
}

int rename(const char *old, const char *new)
{
	return ((int (*)(const char *, const char *))step("rename", new))(old, new);
}
