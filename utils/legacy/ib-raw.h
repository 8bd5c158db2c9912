/* SPDX-License-Identifier: BSD-3-Clause */
/* A fabric as the stock programs print it for ib-raw/. The caller checks the stream for errors. */
#pragma once

#include <stdio.h>

#include "netloc/model/fabric.h"

/* As `ibnetdiscover -p`. */
void nli_raw_write_ports(const struct netloc_fabric *fabric, FILE *stream);
/* As `ibroute LID`. A table that was not read whole lacks the last line. */
void nli_raw_write_table(const struct netloc_fabric *fabric, uint32_t index, FILE *stream);
