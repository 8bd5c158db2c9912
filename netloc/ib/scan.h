/* SPDX-License-Identifier: BSD-3-Clause */
/* The scan of one fabric from one local port. */
#pragma once

#include "netloc/builder/builder.h"
#include "netloc/ib/window.h"

/* The request must be within the limits of options.h. */
int nli_scan_fabric(const struct nli_request *request, void (*progress)(const char *text),
		    struct nli_builder *builder, struct netloc_error *err);

/* The rest is private to this folder. */
struct nli_scan {
	const struct nli_request *request;
	struct nli_scan_results results;
	struct nli_window window;
	struct nli_builder *builder;
	void (*progress)(const char *text);
	uint64_t progress_ms;
	uint64_t discovery_mads;
};

/* Tell how far the scan is, a few times a second at most. */
void nli_scan_progress(struct nli_scan *scan, const char *format, ...) NLI_PRINTF(2, 3);

/* "port 3 of 'leaf1' (0x...)", or with NLI_NONE just the node, for messages. */
struct nli_label nli_seen_label(const struct nli_seen_node *node, uint32_t port);

/* Fill the census with what libibnetdisc finds, which may be nothing. */
int nli_scan_discover(struct nli_scan *scan, struct netloc_error *err);
/* Ask for what the census lacks, within bounds. */
int nli_scan_walk(struct nli_scan *scan, struct netloc_error *err);
/* Does the census lack the answer to this question? */
bool nli_is_open(const struct nli_scan_results *results, const struct nli_seen_port *port,
		 enum nli_question question);
/* Check the directed routes, and replace those that fail. */
int nli_scan_reroute(struct nli_scan *scan, struct netloc_error *err);

/* These tell the builder: the forwarding tables, the counters, and what the census holds and lacks.
 */
int nli_scan_tables(struct nli_scan *scan, struct netloc_error *err);
int nli_scan_counters(struct nli_scan *scan, struct netloc_error *err);
void nli_scan_report(struct nli_scan *scan);
