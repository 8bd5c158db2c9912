/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/util/paths.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "installdirs.h"
#include "netloc/util/text.h"

static const char *const configured[] = {
	[NLI_INSTALLED_COMMAND] = NLI_BINDIR "/netloc",
	[NLI_INSTALLED_WRAPPER] = NLI_BINDIR "/lstopo-netloc",
	[NLI_INSTALLED_SCANNER] = NLI_PKGLIBEXECDIR "/netloc-scanner",
	[NLI_INSTALLED_PLUGIN] = NLI_PLUGINDIR "/hwloc_netloc.so",
	[NLI_INSTALLED_LIBRARY] = NLI_LIBDIR "/libnetloc.so." NLI_LIBRARY_VERSION,
	[NLI_INSTALLED_CONFIG] = NLI_SYSCONFDIR "/netloc.conf",
	[NLI_INSTALLED_SNAPSHOT] = NLI_LOCALSTATEDIR "/lib/netloc",
};

struct nli_path nli_path(const char *format, ...)
{
	struct nli_path path;
	va_list args;

	va_start(args, format);
	vsnprintf(path.text, sizeof(path.text), format, args);
	va_end(args);
	return path;
}

/* The part of a place after the configured prefix, or NULL if it lies outside. */
static const char *inside_prefix(enum nli_installed file)
{
	if (!nli_starts_with(configured[file], NLI_PREFIX "/"))
		return NULL;
	return configured[file] + strlen(NLI_PREFIX);
}

struct nli_path nli_prefix_find(const char *self, enum nli_installed file)
{
	const char *tail = inside_prefix(file);
	struct nli_path found;

	if (!tail || !strcmp(self, configured[file]) || !realpath(self, found.text) ||
	    !nli_ends_with(found.text, tail))
		return nli_path("%s", NLI_PREFIX);
	found.text[strlen(found.text) - strlen(tail)] = '\0';
	return found;
}

struct nli_path nli_installed_path(const struct nli_path *prefix, enum nli_installed file)
{
	const char *tail = inside_prefix(file);

	return tail ? nli_path("%s%s", prefix->text, tail) : nli_path("%s", configured[file]);
}
