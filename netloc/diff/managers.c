/* SPDX-License-Identifier: BSD-3-Clause */
/* Subnet managers that came, went or changed state, if both records tell of managers. */
#include "netloc/diff/match.h"
#include "netloc/model/attributes.h"

static uint64_t state_of(const struct netloc_fabric *fabric, uint32_t port)
{
	return nli_attribute_value(fabric, NLI_ATTRIBUTE(SM_STATE), port);
}

static const char *state_name(const struct netloc_fabric *fabric, uint32_t port)
{
	return nli_enum_name(NLI_ATTRIBUTE(SM_STATE)->choices, (unsigned)state_of(fabric, port));
}

/* NLI_NONE unless there is just one. */
static uint32_t find_master(const struct netloc_fabric *fabric)
{
	uint32_t master = NLI_NONE, count = 0;

	NLI_EACH_FABRIC_PORT(fabric, port)
		if (state_of(fabric, port) == NLI_SM_MASTER) {
			master = port;
			count++;
		}
	return count == 1 ? master : NLI_NONE;
}

static struct nli_label label(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_port *record = nli_port(fabric, port);

	return record->number ? nli_port_label(fabric, port) : nli_node_label(fabric, record->node);
}

/* Is the other record known to have no manager on this port? */
static bool is_missing(const struct nli_side *side, const struct nli_side *other, uint32_t port)
{
	uint32_t peer = nli_port(side->fabric, port)->peer;

	return state_of(side->fabric, port) && !state_of(other->fabric, side->ports[port]) &&
	       !nli_match_has_gap(side, other, port) &&
	       (peer == NLI_NONE || !nli_match_has_gap(side, other, peer));
}

static void compare_states(const struct nli_match *match, uint32_t port, uint32_t now)
{
	const struct netloc_fabric *old = match->old.fabric, *new = match->new.fabric;

	if (state_of(new, now) && state_of(old, port) != state_of(new, now))
		nli_change_add(match, NLI_MANAGER_CHANGED, port, now, 1,
			       "the manager on %s went from %s to %s", label(new, now).text,
			       state_name(old, port), state_name(new, now));
}

static void compare_priorities(const struct nli_match *match, uint32_t port, uint32_t now)
{
	uint64_t was, is;

	if (nli_attribute_get(match->old.fabric, NLI_ATTRIBUTE(SM_PRIORITY), port, &was) &&
	    nli_attribute_get(match->new.fabric, NLI_ATTRIBUTE(SM_PRIORITY), now, &is) && was != is)
		nli_change_add(match, NLI_MANAGER_CHANGED, port, now, 1,
			       "the priority of the manager on %s went from %u to %u",
			       label(match->new.fabric, now).text, (unsigned)was, (unsigned)is);
}

void nli_diff_managers(const struct nli_match *match)
{
	const struct netloc_fabric *old = match->old.fabric, *new = match->new.fabric;
	uint32_t from, to;
	uint64_t count;

	if (!nli_attribute_get(old, NLI_ATTRIBUTE(MANAGERS), 0, &count) ||
	    !nli_attribute_get(new, NLI_ATTRIBUTE(MANAGERS), 0, &count))
		return;
	from = find_master(old);
	to = find_master(new);
	if (from == NLI_NONE || to == NLI_NONE || match->old.ports[from] == to)
		from = to = NLI_NONE;
	else
		nli_change_add(match, NLI_MANAGER_CHANGED, from, to, 1,
			       "the master moved from %s to %s", label(old, from).text,
			       label(new, to).text);
	NLI_EACH_FABRIC_PORT(old, port) {
		uint32_t now = match->old.ports[port];
		bool has_handed_over = port == from && state_of(new, now) == NLI_SM_STANDBY;

		if (!state_of(old, port))
			continue;
		if (is_missing(&match->old, &match->new, port))
			nli_change_add(match, NLI_MANAGER_CHANGED, port, now, 1,
				       "the manager on %s (%s) is gone", label(old, port).text,
				       state_name(old, port));
		else if (now != to && !has_handed_over)
			compare_states(match, port, now);
		compare_priorities(match, port, now);
	}
	NLI_EACH_FABRIC_PORT(new, port)
		if (port != to && is_missing(&match->new, &match->old, port))
			nli_change_add(match, NLI_MANAGER_CHANGED, match->new.ports[port], port, 1,
				       "the manager on %s (%s) is new", label(new, port).text,
				       state_name(new, port));
}
