/* SPDX-License-Identifier: BSD-3-Clause */
/* Running the scanner. */
#pragma once

#include "netloc/builder/builder.h"
#include "netloc/model/scan-request.h"
#include "netloc/model/snapshot.h"
#include "netloc/util/context.h"

/* How to scan, beyond the context's options. All zero is the default. */
struct nli_scan_options {
	struct nli_texts ports; /* as DEVICE:N or DEVICE; none means every active one */
	bool sudo; /* run the scanner, and only that, through sudo */
	bool no_tables;
	bool counters;
	bool inventory; /* read firmware, PSIDs and P_Keys */
	bool pkeys; /* read those last, at least */
	uint32_t interval_ms; /* read the counters twice, this far apart, and keep the difference */
	bool for_others; /* the ports are chosen for other programs, so we need no access */
	bool dry_run; /* choose the ports, and send no MAD */
	/* Called now and then while the scanner works, and we would only wait. */
	void (*while_waiting)(void *arg);
	void *arg;
	void (*progress)(const char *text); /* empty when a scan has ended */
};

struct nli_local_ports {
	NLI_ARRAY(struct nli_local_port) all; /* in natural order */
};

int nli_scanner_list(const struct netloc_ctx *ctx, const struct nli_scan_options *options,
		     struct nli_local_ports *ports, struct netloc_error *err);

/* The caller frees the facts. Returns 1, and logs it, if a second try made up for a crash. */
int nli_scanner_scan(const struct netloc_ctx *ctx, const struct nli_scan_options *options,
		     const struct nli_local_port *port, struct nli_builder **builderp,
		     struct netloc_error *err);
/* Read known ports by their LIDs, from one local port. After a failure, `results` is unchanged. */
int nli_scanner_poll(const struct netloc_ctx *ctx, const struct nli_scan_options *options,
		     const struct nli_local_port *local, const struct nli_poll_port *ports,
		     uint32_t count, struct nli_poll_result *results, struct netloc_error *err);
