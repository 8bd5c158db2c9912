/* SPDX-License-Identifier: BSD-3-Clause */
/* Telling from a baseline's GUIDs which hosts have got other names. */
#pragma once

#include "netloc/cabling/expected.h"

/* Rename their other adapters too. A lost rail would otherwise pass for a host that is off. */
void nli_cabling_follow_renamed_hosts(struct nli_cabling *cabling);
