/* SPDX-License-Identifier: BSD-3-Clause */
/* Saving this host's hwloc XML in a directory that hosts share. */
#pragma once

#include "netloc/util/context.h"

/* Unless it `replaces`, a file or a diff that is there for this host stays. */
int nli_host_xml_collect(const struct netloc_ctx *ctx, const char *directory, bool replaces,
			 struct netloc_error *err);
