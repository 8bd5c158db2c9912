/* SPDX-License-Identifier: BSD-3-Clause */
/* What the files for Slurm and for Kubernetes share: comments that begin with "#". */
#pragma once

#include "netloc/formats/common/format.h"

/* Both as a comment and in the log. */
void nli_scheduler_warn(const struct nli_export *export, FILE *stream, const char *format, ...)
	NLI_PRINTF(3, 4);
/*
 * What the file is for, and what it leaves out or takes from the baseline. It has no time or
 * version, so that the same fabric gives the same file. Returns 0 or -ENOMEM.
 */
int nli_scheduler_heading(const struct nli_export *export, const struct nli_host_tree *tree,
			  const char *use, FILE *stream);
