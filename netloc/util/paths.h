/* SPDX-License-Identifier: BSD-3-Clause */
/* File names, and where our own files were installed. */
#pragma once

#include <limits.h>

#include "netloc/util/array.h"

struct nli_path {
	char text[PATH_MAX + 1];
};

/* A path too long for the buffer is also too long for the kernel, which then refuses it. */
struct nli_path nli_path(const char *format, ...) NLI_PRINTF(1, 2);

enum nli_installed {
	NLI_INSTALLED_COMMAND,
	NLI_INSTALLED_WRAPPER,
	NLI_INSTALLED_SCANNER,
	NLI_INSTALLED_PLUGIN,
	NLI_INSTALLED_LIBRARY,
	NLI_INSTALLED_CONFIG,
	NLI_INSTALLED_SNAPSHOT,
};

/*
 * The prefix of the installation whose `place` is the file `self`. It differs from the configured
 * prefix for a tree that was staged with DESTDIR or moved.
 */
struct nli_path nli_prefix_find(const char *self, enum nli_installed file);

/* What was configured inside the prefix moves with it; the rest stays where it was. */
struct nli_path nli_installed_path(const struct nli_path *prefix, enum nli_installed file);
