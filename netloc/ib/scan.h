/* SPDX-License-Identifier: BSD-3-Clause */
/* The scan of one fabric from one local port. */
#pragma once

#include "netloc/ib/scan-state.h"

/* The request must be within the limits of options.h. */
int nli_scan_fabric(const struct nli_request *request, void (*progress)(const char *text),
		    struct nli_builder *builder, struct netloc_error *err);

/* Its steps are private to this folder. The first takes what libibnetdisc finds, if anything. */
int nli_scan_discover(struct nli_scan *scan);
/* Make the port that the window is open on the origin of all DR paths. */
int nli_scan_find_self(struct nli_scan *scan);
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
/* So do these for what they read. What they do not get is unknown, and no gap. */
int nli_scan_adaptive_routing(struct nli_scan *scan);
int nli_scan_firmware(struct nli_scan *scan);
int nli_scan_pkeys(struct nli_scan *scan);
/* Ask the subnet managers; and once every plane is scanned, add them. */
int nli_scan_managers(struct nli_scan *scan);
void nli_scan_add_managers(struct nli_scan *scan);

/* Is it an adapter whose ports are the planes of one cable? */
bool nli_is_multi_plane(const struct nli_seen_node *node);
/* Has another of those planes the same LID as this one? */
bool nli_shares_lid(const struct nli_seen_port *port);
/* Add a gap if the fabric has planes that the scan did not reach. */
void nli_scan_check_planes(struct nli_scan *scan);
