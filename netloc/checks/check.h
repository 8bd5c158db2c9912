/* SPDX-License-Identifier: BSD-3-Clause */
/* What is wrong with a fabric and its routing, where, and who suffers. */
#pragma once

#include "netloc/query/hostset.h"

enum nli_severity { NLI_SEVERITY_INFO, NLI_SEVERITY_WARNING, NLI_SEVERITY_ERROR };

/* Of two findings of one severity, the earlier kind is the worse. */
enum nli_finding_kind {
	NLI_DUPLICATE_LID,
	NLI_PORT_NOT_ACTIVE,
	NLI_ROUTING_LOOP,
	NLI_WRONG_DESTINATION,
	NLI_UNREACHABLE,
	NLI_CREDIT_LOOP,
	NLI_INCOMPLETE,
	NLI_SLOW_LINK,
	NLI_MISWIRED_RAIL,
	NLI_PORT_ERRORS,
	NLI_MISSING_UPLINK,
	NLI_UNBALANCED,
	NLI_FINDING_KINDS,
};

struct nli_finding_def {
	const char *name;
	bool needs_tables;
	const char *advice;
};

extern const struct nli_finding_def nli_finding_defs[NLI_FINDING_KINDS];
extern const char *const nli_severity_names[];

#define NLI_ROUTES_UNKNOWN UINT64_MAX

struct nli_finding {
	enum nli_finding_kind kind;
	enum nli_severity severity;
	char *subject; /* with the kind, what it is known by from run to run */
	char *message;
	uint32_t port; /* where it is: a switch as its port 0; or NLI_NONE */
	double shortfall; /* how bad it is among its kind, where the routes do not tell; or 0 */
	uint64_t routes; /* one for each source port and destination LID */
	struct nli_hostset hosts;
};

enum nli_credit_loop_result {
	NLI_CREDIT_LOOP_UNKNOWN,
	NLI_CREDIT_LOOP_NONE,
	NLI_CREDIT_LOOP_FOUND
};

/* The caller fills the first three, and leaves the rest zero. */
struct nli_check {
	const struct netloc_fabric *fabric;
	uint8_t expected_lanes, expected_speed; /* of every cable; either may be 0 */

	NLI_ARRAY(struct nli_finding) findings;
	uint64_t pairs; /* ordered pairs of the hosts' cabled ports */
	uint64_t unreachable; /* pairs for which the route to some LID is broken */
	uint64_t unknown; /* pairs of which the source cannot tell */
	bool has_routes; /* otherwise the checks that need tables were skipped */
	enum nli_credit_loop_result credit_loop;

	uint64_t *port_routes; /* per port: the routes that it sends */
	uint32_t *port_findings; /* per port: the finding that explains its broken routes */
	bool failed;
};

/* Run every check. Release it after a failure too. */
int nli_check_run(struct nli_check *check, struct netloc_error *err);
void nli_check_release(struct nli_check *check);
/* For sorting, worst first. */
int nli_finding_compare(const struct nli_finding *a, const struct nli_finding *b);
