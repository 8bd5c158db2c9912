/* SPDX-License-Identifier: BSD-3-Clause */
/* A fabric with every feature of the model, in any shape, the same for the same seed. */
#pragma once

#include "netloc/model/fabric.h"

/* NULL if it cannot be built. */
struct netloc_fabric *random_fabric(unsigned seed);
