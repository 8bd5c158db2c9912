/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc route --through */
#pragma once

#include "utils/netloc/cli.h"

enum status route_through(struct cli *cli);
