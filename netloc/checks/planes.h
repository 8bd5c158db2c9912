/* SPDX-License-Identifier: BSD-3-Clause */
/* The findings of one plane, as part of its fabric's. */
#pragma once

#include "netloc/checks/finding.h"

/* Add what the check of a plane, from 0, has found of its routes and the fabric's has not. */
void nli_check_add_plane(struct nli_check *check, const struct nli_check *part, unsigned plane);
