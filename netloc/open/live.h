/* SPDX-License-Identifier: BSD-3-Clause */
/* The fabrics that this machine is on. */
#pragma once

#include "netloc/hwloc/host-xml-set.h"
#include "netloc/open/parts.h"
#include "netloc/open/scanner.h"

/*
 * The ports to scan from, or why there is none. Free ports->all.items in either case.
 * Returns how many active ports had to be left out; each is logged.
 */
int nli_live_choose(const struct netloc_ctx *ctx, const struct nli_scan_options *options,
		    struct nli_local_ports *ports, struct netloc_error *err);

/*
 * Scan each fabric once, however many ports reach it. It fails only if no fabric was scanned, and
 * otherwise returns how many ports failed; each is logged.
 */
int nli_live_scan(const struct netloc_ctx *ctx, const struct nli_scan_options *options,
		  struct nli_parts *scans, struct netloc_error *err);

/* Log the active ports in hosts' hwloc files that are in none of the fabrics, by subnet prefix. */
int nli_live_log_unreached(const struct nli_host_xml_set *hosts, const struct netloc_ctx *ctx,
			   const struct netloc_snapshot *snapshot, struct netloc_error *err);
