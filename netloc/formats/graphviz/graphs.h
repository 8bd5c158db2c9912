/* SPDX-License-Identifier: BSD-3-Clause */
/* A fabric for programs that draw or analyse graphs. The caller checks the stream for errors. */
#pragma once

#include <stdio.h>

#include "netloc/model/fabric.h"

/* Hosts are folded, and so are the switches of a tier too wide to read; the second folds nothing.
 */
int nli_dot_write(const struct netloc_fabric *fabric, FILE *stream, struct netloc_error *err);
int nli_dot_write_all(const struct netloc_fabric *fabric, FILE *stream, struct netloc_error *err);
int nli_graphml_write(const struct netloc_fabric *fabric, FILE *stream, struct netloc_error *err);
