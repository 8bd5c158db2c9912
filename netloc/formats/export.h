/* SPDX-License-Identifier: BSD-3-Clause */
/* The formats that we write. */
#pragma once

#include <stdio.h>

#include "netloc/core/snapshot.h"

/* A format holds one fabric or a whole snapshot, and has the writer for that. */
struct nli_exporter {
	const char *name;
	const char *help;
	int (*write_fabric)(const struct netloc_fabric *fabric, FILE *stream,
			    struct netloc_error *err);
	int (*write_snapshot)(const struct netloc_snapshot *snapshot, FILE *stream,
			      struct netloc_error *err);
};

/* Up to one without a name. */
extern const struct nli_exporter nli_exporters[];
