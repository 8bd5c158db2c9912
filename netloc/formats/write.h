/* SPDX-License-Identifier: BSD-3-Clause */
/* The formats that `netloc export` writes. */
#pragma once

#include "netloc/formats/common/format.h"

enum nli_holds {
	NLI_HOLDS_FABRIC,
	NLI_HOLDS_SNAPSHOT,
	NLI_HOLDS_HOSTS,
	NLI_HOLDS_EXPECTED_HOSTS, /* also those that are off, as a scheduler must */
};

struct nli_exporter {
	const char *name;
	nli_write_fn *write;
	enum nli_holds holds;
	const char *help;
};

/* Each in turn, from NULL to NULL. */
const struct nli_exporter *nli_exporter_next(const struct nli_exporter *previous);

static inline bool nli_exporter_takes_hosts(const struct nli_exporter *format)
{
	return format->holds == NLI_HOLDS_HOSTS || format->holds == NLI_HOLDS_EXPECTED_HOSTS;
}
