/* SPDX-License-Identifier: BSD-3-Clause */
/* A fault drains a node, so what may be harmless is only a remark. */
#include "netloc/health/health.h"

#include <string.h>

const char *const nli_health_kind_names[] = { "missing",	"state", "rate",     "lid",
					      "subnet-manager", "pcie",	 "counters", NULL };

/* The port that is being checked. Nothing is expected of it if `own` is blank. */
struct subject {
	struct nli_health *health;
	const struct nli_own_port *own;
	const struct nli_sysfs_port *port;
};

static void add(const struct subject *subject, enum nli_health_kind kind, bool is_fault,
		const char *format, ...) NLI_PRINTF(4, 5);

static void add(const struct subject *subject, enum nli_health_kind kind, bool is_fault,
		const char *format, ...)
{
	const struct nli_sysfs_port *port = subject->port;
	struct nli_health_remark remark = { kind, is_fault, .port = port };
	struct netloc_error text;
	va_list args;

	va_start(args, format);
	nli_error_vset(&text, format, args);
	va_end(args);
	remark.message = nli_label("%.64s:%u %.190s", port ? port->device : subject->own->name.text,
				   port ? port->number : subject->own->number, text.text);
	if (!(subject->health->ignored >> kind & 1))
		subject->health->rc |= NLI_PUSH(&subject->health->remarks, remark);
}

static struct nli_label cabled_to(const struct subject *subject)
{
	const char *peer = subject->own->peer.text;

	return nli_label("%s%.100s", *peer ? "; its cable goes to " : "", peer);
}

/* Returns whether it has a link, so that the rest means anything. */
static bool check_state(const struct subject *subject)
{
	const struct nli_sysfs_port *port = subject->port;
	const char *state = nli_enum_name(nli_state_names, port->state);
	const char *physical = nli_enum_name(nli_physical_names, port->physical);

	if (port->is_other_layer)
		add(subject, NLI_HEALTH_STATE, true, "is not set to InfiniBand");
	else if (!*state)
		add(subject, NLI_HEALTH_STATE, true, "tells no state");
	else if (port->state == NLI_STATE_INIT || port->state == NLI_STATE_ARMED)
		add(subject, NLI_HEALTH_SM, true, "is %s: no subnet manager has activated it",
		    state);
	else if (port->state == NLI_STATE_DOWN ||
		 (*physical && port->physical != NLI_PHYSICAL_LINK_UP))
		add(subject, NLI_HEALTH_STATE, true, "is %s%s%s%s", state, *physical ? ", " : "",
		    physical, cabled_to(subject).text);
	else
		return true;
	return !port->is_other_layer && port->state >= NLI_STATE_INIT &&
	       port->state <= NLI_STATE_ARMED;
}

static void check_lids(const struct subject *subject)
{
	const struct nli_sysfs_port *port = subject->port;

	if (port->lid == NLI_NONE)
		add(subject, NLI_HEALTH_LID, false, "does not tell its LID");
	else if (!port->lid || port->lid > NLI_LID_MAX)
		add(subject, NLI_HEALTH_LID, true, "has no LID");
	else if (subject->own->lid && port->lid != subject->own->lid && !subject->own->is_replaced)
		add(subject, NLI_HEALTH_LID, false, "has LID %u, and had %u at the last gather",
		    port->lid, subject->own->lid);
	if (port->sm_lid == NLI_NONE)
		add(subject, NLI_HEALTH_SM, false, "does not tell its subnet manager");
	else if (!port->sm_lid || port->sm_lid > NLI_LID_MAX)
		add(subject, NLI_HEALTH_SM, true, "has no subnet manager");
}

/* A kernel shows a speed that it does not know as SDR. Another port may show that it knows it. */
static bool may_be_unknown_speed(const struct subject *subject)
{
	if (subject->port->speed != NLI_SPEED_SDR || subject->own->speed < NLI_SPEED_NDR ||
	    subject->port->lanes < subject->own->lanes)
		return false;
	NLI_EACH(other, &subject->health->sysfs->ports)
		if (other->speed >= subject->own->speed)
			return false;
	return true;
}

/* An older HCA or cable is slower for good. No one means a port to run at 1x, or behind its twin.
 */
static bool could_be_faster(const struct subject *subject)
{
	const struct nli_sysfs_port *port = subject->port;

	NLI_EACH(own, &subject->health->expected->all)
		if (own->found && !strcmp(own->found->board, port->board) &&
		    nli_rate_mbps(own->found->lanes, own->found->speed) >
			    nli_rate_mbps(port->lanes, port->speed))
			return true;
	return port->lanes == 1;
}

static void check_rate(const struct subject *subject)
{
	const struct nli_sysfs_port *port = subject->port;
	const struct nli_own_port *own = subject->own;
	bool is_fdr10 =
		own->speed == NLI_SPEED_FDR10 && port->speed == NLI_SPEED_QDR && !port->names_speed;
	uint32_t mbps = nli_rate_mbps(port->lanes, is_fdr10 ? NLI_SPEED_FDR10 : port->speed);
	uint32_t expected = nli_rate_mbps(own->lanes, own->speed);
	struct nli_word rate = nli_rate_name(port->lanes, port->speed);

	if (!own->number)
		return;
	if (!mbps || !expected)
		add(subject, NLI_HEALTH_RATE, false, "has a rate that %s does not tell",
		    mbps ? "the snapshot" : "sysfs");
	else if (may_be_unknown_speed(subject))
		add(subject, NLI_HEALTH_RATE, false,
		    "reads %s, which a kernel that does not know %s does too", rate.text,
		    nli_speed_names[own->speed]);
	else if (mbps < expected)
		add(subject, NLI_HEALTH_RATE, true, "runs at %s, not %s%s", rate.text,
		    nli_rate_name(own->lanes, own->speed).text, cabled_to(subject).text);
	else if (own->was_slow && mbps == expected)
		add(subject, NLI_HEALTH_RATE, could_be_faster(subject),
		    "runs at %s, as it always has, but slower than others%s", rate.text,
		    cabled_to(subject).text);
}

static bool is_known(struct nli_pcie_link link)
{
	return link.lanes && link.gts > 0;
}

static bool is_below(struct nli_pcie_link link, struct nli_pcie_link other)
{
	return link.lanes < other.lanes || link.gts < other.gts;
}

/* The best that cards of its kind reach in this machine; unknown if it is the only one. */
static struct nli_pcie_link best_of_peers(const struct subject *subject)
{
	const struct nli_sysfs_port *port = subject->port;
	struct nli_pcie_link best = { 0 };

	NLI_EACH(other, &subject->health->sysfs->ports)
		if (strcmp(other->device, port->device) != 0 &&
		    !strcmp(other->board, port->board) && !is_below(other->card, port->card) &&
		    !is_below(port->card, other->card))
			best = (struct nli_pcie_link){ NLI_MAX(best.lanes, other->pcie.lanes),
						       NLI_MAX(best.gts, other->pcie.gts) };
	return best;
}

/* A card in a slower slot is below its own best for good. */
static void check_pcie(const struct subject *subject)
{
	const struct nli_sysfs_port *port = subject->port;
	struct nli_pcie_link limit = is_known(port->slot) ? port->slot : best_of_peers(subject);

	limit = (struct nli_pcie_link){ NLI_MIN(limit.lanes, port->card.lanes),
					NLI_MIN(limit.gts, port->card.gts) };
	if (!is_known(port->pcie) || !is_known(port->card))
		add(subject, NLI_HEALTH_PCIE, false, "does not tell its PCIe link");
	else if (is_known(limit) && is_below(port->pcie, limit))
		add(subject, NLI_HEALTH_PCIE, true, "PCIe runs x%u at %g GT/s, not x%u at %g GT/s",
		    port->pcie.lanes, port->pcie.gts, limit.lanes, limit.gts);
	else if (!is_known(port->slot) && is_below(port->pcie, port->card))
		add(subject, NLI_HEALTH_PCIE, false,
		    "PCIe runs x%u at %g GT/s, below the card's best, and its slot does not tell its own",
		    port->pcie.lanes, port->pcie.gts);
}

static void check_counters(const struct subject *subject)
{
	struct nli_counters counters = { 0 };

	if (!(subject->health->ignored >> NLI_HEALTH_COUNTERS & 1))
		counters = nli_sysfs_errors(subject->health->sysfs, subject->port);
	if (!counters.known)
		add(subject, NLI_HEALTH_COUNTERS, false, "has no error counters that can be read");
	for (enum nli_counter i = 0; i < NLI_COUNTERS; i++)
		if (nli_has_counter(counters.saturated, i))
			add(subject, NLI_HEALTH_COUNTERS, true, "%s is saturated at %u",
			    nli_sysfs_counter_name(i), (unsigned)counters.values[i]);
}

static void check_port(const struct subject *subject)
{
	struct nli_health *health = subject->health;
	bool is_first = true;

	NLI_EACH(other, &health->used)
		is_first &= strcmp((*other)->device, subject->port->device) != 0;
	health->rc |= NLI_PUSH(&health->used, subject->port);
	if (subject->own->is_replaced)
		add(subject, NLI_HEALTH_MISSING, false, "has another GUID than at the last gather");
	if (check_state(subject)) {
		if (subject->port->state == NLI_STATE_ACTIVE)
			check_lids(subject);
		check_rate(subject);
		check_counters(subject);
	}
	if (is_first)
		check_pcie(subject);
}

static bool has_link(const struct nli_sysfs_port *port)
{
	return port && !port->is_other_layer && port->state >= NLI_STATE_INIT;
}

static void check_expected(const struct subject *subject)
{
	const struct nli_own_port *own = subject->own;

	if (own->is_guess && !has_link(own->found))
		add(subject, NLI_HEALTH_MISSING, false,
		    "has never had a link, though hosts like this one have it");
	else if (!own->found)
		add(subject, NLI_HEALTH_MISSING, true, "is missing (GUID %s)%s",
		    nli_guid_hex(own->node_guid).text, cabled_to(subject).text);
	else
		check_port(subject);
}

int nli_health_check(struct nli_health *health)
{
	static const struct nli_own_port blank;

	NLI_EACH(own, &health->expected->all)
		check_expected(&(struct subject){ health, own, own->found });
	NLI_EACH(port, &health->sysfs->ports)
		if (!health->expected->host && has_link(port) &&
		    !nli_sysfs_is_smi(health->sysfs, port))
			check_port(&(struct subject){ health, &blank, port });
	return health->rc;
}
