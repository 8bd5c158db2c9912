/* SPDX-License-Identifier: BSD-3-Clause */
/* A fabric's hosts by any spelling: each adapter's description may have its own case or domain. */
#pragma once

#include "netloc/model/fabric.h"

/* A host by its name, with or without a domain, in any case; NLI_NONE unless there is just one. */
uint32_t nli_host_match(const struct netloc_fabric *fabric, const char *name);

struct nli_spellings {
	const struct netloc_fabric *fabric;
	uint32_t *hosts; /* by name without case or domain */
};

/* Free its hosts. Returns false without memory. */
bool nli_spellings_init(struct nli_spellings *spellings, const struct netloc_fabric *fabric);
/* As nli_host_match(), for many names that the fabric may lack. */
uint32_t nli_spellings_find(const struct nli_spellings *spellings, const char *name);

/* Are they equal but for case, and for a domain that one of them leaves out? */
bool nli_is_same_host(const char *a, const char *b);
