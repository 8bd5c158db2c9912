/* SPDX-License-Identifier: BSD-3-Clause */
/* What the commands that write a snapshot share. */
#pragma once

#include "utils/netloc/cli.h"

/* Open the sources, store them in the snapshot that -o names, and print a summary. */
enum status save_sources(struct cli *cli);
