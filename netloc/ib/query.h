/* SPDX-License-Identifier: BSD-3-Clause */
/* Getting an attribute that a scan can do without: if it is lost, it is unknown and no gap. */
#pragma once

#include "netloc/ib/scan-state.h"

struct nli_query {
	const char *what; /* for the progress line */
	uint16_t attribute;
	uint32_t modifier; /* of the first block */
	bool is_brief; /* as a MAD can be */
	/* A chip is asked no more once its losses outnumber its responses by this; 0 for never. */
	unsigned patience;
	/* How many blocks to get from a port, where port 0 stands for its node; 0 for none. */
	unsigned (*count_blocks)(const struct nli_seen_port *port);
	/* All of them have come, and lie in `data` one after another. */
	void (*take)(struct nli_scan *scan, struct nli_seen_port *port, const uint8_t *data);
};

int nli_query_run(struct nli_scan *scan, const struct nli_query *query);
