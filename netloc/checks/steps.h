/* SPDX-License-Identifier: BSD-3-Clause */
/* The checks, and what they share. Private to this folder. */
#pragma once

#include "netloc/checks/check.h"
#include "netloc/query/lid-routes.h"
#include "netloc/util/paths.h"

/* In order. Those after the routes know how many routes each port sends. */
void nli_check_ports(struct nli_check *check);
void nli_check_lids(struct nli_check *check);
void nli_check_routes(struct nli_check *check);
void nli_check_rates(struct nli_check *check);
void nli_check_uplinks(struct nli_check *check);
void nli_check_isolated_switches(struct nli_check *check);
void nli_check_rails(struct nli_check *check);
void nli_check_counters(struct nli_check *check);
void nli_check_gaps(struct nli_check *check);

/* Yield `pointer`, and remember a NULL as a failure. */
void *nli_check_memory(struct nli_check *check, void *pointer);

/* A finding without a message, hosts or routes; NULL after a failure. It lasts until the next. */
struct nli_finding *nli_finding_add(struct nli_check *check, enum nli_finding_kind kind,
				    enum nli_severity severity, uint32_t port, const char *subject);
/* These accept that NULL. The first adds to the message. */
void nli_finding_append(struct nli_check *check, struct nli_finding *finding, const char *format,
			...) NLI_PRINTF(3, 4);
/* Add the routes over a cable, and the host on it or the hosts below it. */
void nli_finding_add_cable(struct nli_check *check, struct nli_finding *finding, uint32_t port);
void nli_finding_add_hosts_below(struct nli_check *check, struct nli_finding *finding,
				 uint32_t node);

/* Does this port of a switch lead to a higher tier? */
bool nli_is_uplink(const struct netloc_fabric *fabric, uint32_t port);

/* Has the source a gap at one of this switch's empty ports? */
bool nli_may_hide_cable(const struct netloc_fabric *fabric, uint32_t node);

/* Three checks look at each LID's routes in one sweep. */

/* Returns NULL after a failure, which the other two functions accept. */
struct nli_credit *nli_credit_begin(struct nli_check *check);
void nli_credit_note(struct nli_credit *credit, const struct nli_lid_routes *sweep);
void nli_credit_end(struct nli_credit *credit);

struct nli_balance *nli_balance_begin(struct nli_check *check);
void nli_balance_note(struct nli_balance *balance, const struct nli_lid_routes *sweep, uint32_t to);
void nli_balance_end(struct nli_balance *balance);

/* The third needs a second look at the destinations that have broken routes. */
struct nli_broken_routes *nli_broken_routes_begin(struct nli_check *check,
						  struct nli_lid_routes *sweep);
void nli_broken_routes_note(struct nli_broken_routes *blame, uint32_t to);
void nli_broken_routes_end(struct nli_broken_routes *blame);

static inline bool nli_is_broken(const struct nli_lid_hop *step)
{
	return step->status != NETLOC_ROUTE_OK && step->status != NETLOC_ROUTE_NO_TABLE;
}
