/* SPDX-License-Identifier: BSD-3-Clause */
/* Findings, and the state of one fabric's checks, to which each check adds its own. */
#pragma once

#include "netloc/cabling/expected.h"
#include "netloc/model/snapshot.h"
#include "netloc/query/hostset.h"
#include "netloc/query/lid-routes.h"
#include "netloc/util/paths.h"

enum nli_severity { NLI_SEVERITY_INFO, NLI_SEVERITY_WARNING, NLI_SEVERITY_ERROR };

/* The checks run in this order. Of two findings of one severity, the earlier kind is the worse. */
enum nli_finding_kind {
	NLI_DUPLICATE_LID,
	NLI_PORT_NOT_ACTIVE,
	NLI_SCAN_FAILED,
	NLI_STALE_SNAPSHOT,
	NLI_SUBNET_MANAGER,
	NLI_MISSING_SWITCH,
	NLI_MISSING_RAIL,
	NLI_MISSING_CABLE,
	NLI_MISCABLED,
	NLI_UNPLANNED_CABLE,
	NLI_MISSING_HOST,
	NLI_ROUTING_LOOP,
	NLI_WRONG_DESTINATION,
	NLI_UNREACHABLE,
	NLI_CREDIT_LOOP,
	NLI_MISSING_PLANE,
	NLI_INCOMPLETE,
	NLI_SLOW_LINK,
	NLI_MISWIRED_RAIL,
	NLI_PORT_ERRORS,
	NLI_MISSING_UPLINK,
	NLI_UNBALANCED,
	NLI_FIRMWARE_MISMATCH,
	NLI_FINDING_KINDS,
};

enum nli_cause {
	NLI_CAUSE_BAD_LINK, /* a cable, or a port at its end */
	NLI_CAUSE_MISSING_CABLE,
	NLI_CAUSE_MISSING_NODE, /* a switch, a chip of one, or a host */
	NLI_CAUSE_MISCABLED,
	NLI_CAUSE_INTENDED, /* it looks built that way */
	NLI_CAUSE_SUBNET_MANAGER, /* it has not configured a port, or has done so wrongly */
	NLI_CAUSE_TABLE_ENTRY,
	NLI_CAUSE_ROUTING_ENGINE, /* each route works, but not all of them together */
	NLI_CAUSE_FIRMWARE,
	NLI_CAUSE_SOURCE, /* it has a gap */
};

enum nli_check_need {
	NLI_NEEDS_NOTHING,
	NLI_NEEDS_TABLES,
	NLI_NEEDS_COUNTERS,
	NLI_NEEDS_MANAGERS,
	NLI_NEEDS_FIRMWARE,
};

struct nli_check;
typedef void nli_check_fn(struct nli_check *check);

/* A row of the table in check.c. */
struct nli_check_def {
	const char *name;
	enum nli_severity severity; /* of a finding, unless its check knows better; like the next */
	enum nli_cause cause;
	enum nli_check_need needs;
	nli_check_fn *run; /* NULL if the function of the row above finds it */
	const char *advice;
	const char *mark; /* in lstopo's picture; NULL if that does not show it */
};

/* Something to touch: a cable by its two ports, a port without one, or a switch by its port 0. */
struct nli_ends {
	uint32_t port;
	uint32_t peer; /* or NLI_NONE */
	uint32_t expected_node; /* that the port should be cabled to; NLI_NONE if unknown */
	const struct nli_expected_cable
		*expected; /* that has the port, or that it stands for; or NULL */
};

#define NLI_ROUTES_UNKNOWN UINT64_MAX

struct nli_finding {
	struct nli_check *check;
	enum nli_finding_kind kind;
	enum nli_severity severity;
	enum nli_cause cause;
	NLI_ARRAY(struct nli_ends) ends; /* the main one first; none if it is the whole fabric */
	NLI_ARRAY(const struct nli_expected_cable *)
	expected; /* all that it finds not to be there */
	char *subject; /* with the kind, what it is known by from run to run */
	char *message; /* only for people to read */
	const char *advice; /* in place of its kind's; or NULL */
	int64_t last_seen; /* of what is missing; 0 if unknown */
	double shortfall; /* how bad it is among its kind, where the routes do not show it; or 0 */
	uint64_t routes; /* one for each source port and destination LID */
	struct nli_hostset hosts;
	struct nli_texts own_hosts; /* whose own cables are at fault; the fabric may lack them */
	size_t doubtful_hosts; /* so many at the end of those may be well, and are not to be drained
				*/
	bool guesses_port; /* its main port is one of several that may lack the cable */
	uint8_t planes; /* of a fault in the routes: a bit for each plane that has it */
};

enum nli_credit_loop_result {
	NLI_CREDIT_LOOP_UNKNOWN,
	NLI_CREDIT_LOOP_NONE,
	NLI_CREDIT_LOOP_FOUND
};

/* A switch above that the fabric lacks, or that is not known. */
#define NLI_SOME_SWITCH (NLI_NONE - 1)

/* What the comparison with the expected cabling leaves for the later checks. */
struct nli_port_cabling {
	bool is_accounted; /* it lacks its cable or has a wrong one, and that is reported or meant
			    */
	uint8_t best_lanes, best_speed; /* that its cable was seen to have */
	uint32_t parent; /* if it is accounted for: where its uplink should lead, or NLI_NONE */
};

/* The least rate that the admin expects of some cables; either part may be 0. */
struct nli_expectation {
	char class[NLI_NAME_MAX +
		   1]; /* "hosts", "switches", "tier1", a pattern for names, or empty for all */
	uint8_t lanes, speed;
};

/* Has a fabric any cable of its class? */
bool nli_expectation_applies(const struct nli_expectation *expectation,
			     const struct netloc_fabric *fabric);

/* The caller fills the first part, and leaves the rest zero. Its findings point back to it. */
struct nli_check {
	const struct netloc_fabric *fabric;
	/* Any of these may be NULL or 0. */
	const struct netloc_snapshot
		*snapshot; /* that has it, and the other fabrics of its hosts */
	const struct nli_cabling *cabling;
	const struct netloc_fabric *previous; /* the record before it */
	const struct netloc_fabric *set_aside; /* a later scan, which failed */
	bool is_set_aside; /* the fabric is itself such a scan, and `previous` the stored record */
	const struct netloc_fabric *whole; /* as it is, where --without has taken something out */
	const struct nli_expectation *expectations; /* a later one counts before an earlier */
	size_t expectation_count;
	int64_t now, max_age_s;
	bool skips_routes; /* as if the source had no tables */

	NLI_ARRAY(struct nli_finding *) findings;
	uint64_t pairs; /* ordered pairs of the hosts' cabled ports */
	uint64_t unreachable; /* pairs for which the route to some LID is broken */
	uint64_t unknown; /* pairs whose routes the source lacks */
	bool has_routes; /* otherwise the checks that need tables were skipped */
	bool defers_balance; /* until the cabling is mended */
	enum nli_credit_loop_result credit_loop;
	uint64_t *port_routes; /* per port: the routes that it sends */

	const struct nli_check_def *defs;
	bool is_of_plane; /* the fabric is one plane, of which only the routes are checked */
	struct nli_all_routes *routes; /* while the checks that need tables run */
	struct nli_finding **port_findings; /* per port: the one that explains its broken routes */
	struct nli_port_cabling *port_cabling; /* per port */
	NLI_ARRAY(void *) owned;
	bool failed; /* for lack of memory */
	struct nli_finding discarded; /* what nli_finding_add() returns from then on */
};

/* The fabric with all that --without has taken out. */
static inline const struct netloc_fabric *nli_check_today(const struct nli_check *check)
{
	return check->whole ? check->whole : check->fabric;
}

/* The port of its main ends, or NLI_NONE. */
static inline uint32_t nli_finding_port(const struct nli_finding *finding)
{
	return finding->ends.count ? finding->ends.items[0].port : NLI_NONE;
}

/* Its hosts' names in natural order, with those that the fabric lacks. Free the array alone. */
int nli_finding_hosts(const struct nli_finding *finding, struct nli_texts *names);
/* So does what names no host, or makes the whole report doubtful. */
bool nli_finding_touches_all(const struct nli_finding *finding);
/* Its hosts as a host list that the caller frees, and their number. NULL without memory. */
char *nli_finding_hostlist(const struct nli_finding *finding, uint32_t *count);

/* The rest is for the checks. Each function remembers a failure in the check. */

/* Yield `pointer`; NULL is a failure. */
void *nli_check_memory(struct nli_check *check, void *pointer);
/* The same for memory from malloc, which is then freed with the check. */
void *nli_check_own(struct nli_check *check, void *memory);
#define NLI_CHECK_NEW(check, type, n) ((type *)nli_check_own(check, NLI_NEW(type, n)))

/* A finding at a port, or at NLI_NONE, without a message, hosts or routes. It is never NULL. */
struct nli_finding *nli_finding_add(struct nli_check *check, enum nli_finding_kind kind,
				    uint32_t port, const char *subject);
/* Add to the message. */
void nli_finding_append(struct nli_finding *finding, const char *format, ...) NLI_PRINTF(2, 3);
/* Add a port to the ends, unless it is the last of them; and set its expected node. */
void nli_finding_add_ends(struct nli_finding *finding, uint32_t port, uint32_t expected_node);
/* Add a cable's ends, the routes over it, and the host on it or the hosts below it. */
void nli_finding_add_cable(struct nli_finding *finding, uint32_t port);
void nli_finding_add_hosts_below(struct nli_finding *finding, uint32_t node);
/* A host whose own cable is at fault. The name must outlive the check. */
void nli_finding_add_own_host(struct nli_finding *finding, const char *name);

/* The rows' functions. */
nli_check_fn nli_check_lids, nli_check_ports, nli_check_broken_routes, nli_check_credit_loop,
	nli_check_gaps, nli_check_rates, nli_check_rails, nli_check_counters, nli_check_uplinks,
	nli_check_balance, nli_check_managers, nli_check_planes, nli_check_firmware, nli_check_scan,
	nli_check_age, nli_check_cabling;
