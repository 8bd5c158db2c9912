/* SPDX-License-Identifier: BSD-3-Clause */
/* The scan of one fabric from one local port. */
#pragma once

#include "netloc/ib/scan-state.h"

/* The request must be within the limits of options.h. */
int nli_scan_fabric(const struct nli_request *request, void (*progress)(const char *text),
		    struct nli_builder *builder, struct netloc_error *err);

/* Its steps are private to this folder. The first takes what libibnetdisc finds, if anything. */
int nli_scan_discover(struct nli_scan *scan);
/* Get the attributes that are missing, within bounds. */
int nli_scan_walk(struct nli_scan *scan);
/* Is the response to this SMP still missing? */
bool nli_is_missing(const struct nli_scan *scan, const struct nli_seen_port *port,
		    enum nli_smp_kind kind);
/* Check the DR paths, and replace those that fail. */
int nli_scan_repair_dr_paths(struct nli_scan *scan);
/* These read the LFTs and the port counters, and add them to the builder. */
int nli_scan_tables(struct nli_scan *scan);
int nli_scan_counters(struct nli_scan *scan);
