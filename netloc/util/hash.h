/* SPDX-License-Identifier: BSD-3-Clause */
/* xxHash, inlined so that the plugin links nothing for it. */
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>
