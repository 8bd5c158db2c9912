/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A PMA does not say whose counters it sends, and a subnet manager may give a LID to another port
 * at any time. So NodeInfo is read at each LID before the counters and again after them.
 *
 * Silence costs time-outs. The switches come first, so that no adapter is asked behind a port
 * without a link; and the PMAs are asked before the SMAs, since more of their MADs may be in
 * flight.
 */
#include "netloc/ib/poll.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/ib/scan-state.h"

/* These MADs have flow control, unlike SMPs, and each goes to another node. */
#define PMA_WINDOW_FACTOR 4
#define LOSSES_MAX 3

/* What answers at one LID: a switch, or one port of an adapter. */
struct agent {
	uint32_t first, count; /* its ports */
	enum nli_poll_status status;
	struct nli_pma pma;
	uint8_t losses; /* of PortInfo */
	bool has_info;
	uint8_t info[IB_SMP_DATA_SIZE]; /* the PortInfo that has its capabilities */
};

struct poll {
	const struct nli_poll_port *ports;
	struct nli_poll_result *results;
	uint32_t port_count;
	NLI_ARRAY(struct agent) agents;
	struct nli_window window;
	struct nli_pma_reading reading;
	/* Of the round of SMPs that is running: */
	uint16_t attribute;
	bool wants_switches, wants_adapters;
	size_t position;
	unsigned nth; /* which of each agent's ports, from 1; 0 for the agent itself */
};

static bool is_switch(const struct poll *poll, const struct agent *agent)
{
	return poll->ports[agent->first].is_switch;
}

static bool is_wanted(const struct poll *poll, const struct agent *agent)
{
	return agent->status == NLI_POLL_OK &&
	       (is_switch(poll, agent) ? poll->wants_switches : poll->wants_adapters);
}

static int find_agents(struct poll *poll)
{
	for (uint32_t i = 0; i < poll->port_count; i++) {
		const struct nli_poll_port *port = &poll->ports[i];
		bool has_lid = port->lid && port->lid <= NLI_LID_MAX;
		struct agent *last = i ? &poll->agents.items[poll->agents.count - 1] : NULL;

		if (last && port->is_switch && port->guid == port[-1].guid &&
		    last->count < NLI_PORT_MAX)
			last->count++;
		else if (NLI_PUSH(&poll->agents,
				  (struct agent){ i, 1,
						  .status = has_lid ? NLI_POLL_OK
								    : NLI_POLL_NO_LID }) < 0)
			return -ENOMEM;
	}
	return 0;
}

static int add_samples(struct poll *poll)
{
	for (unsigned nth = 0; nth < NLI_PORT_MAX; nth++) {
		size_t count = poll->reading.samples.count;

		NLI_EACH(agent, &poll->agents)
			if (nth < agent->count &&
			    NLI_PUSH(&poll->reading.samples,
				     (struct nli_pma_sample){
					     &agent->pma, poll->ports[agent->first + nth].number,
					     .owner = &poll->results[agent->first + nth] }) < 0)
				return -ENOMEM;
		if (count == poll->reading.samples.count)
			break;
	}
	return 0;
}

/* An adapter's link is known from the switch at its other end; it is asked only if none is. */
static bool needs_port_info(const struct poll *poll, const struct agent *agent)
{
	if (is_switch(poll, agent))
		return poll->nth <= agent->count && agent->losses < LOSSES_MAX;
	return !poll->nth && poll->ports[agent->first].peer >= poll->port_count;
}

static bool next_smp(void *arg, struct nli_mad *mad)
{
	struct poll *poll = arg;

	while (poll->position < poll->agents.count) {
		struct agent *agent = &poll->agents.items[poll->position++];
		const struct nli_poll_port *port = &poll->ports[agent->first];

		if (!is_wanted(poll, agent) ||
		    (poll->attribute == IB_ATTR_PORT_INFO && !needs_port_info(poll, agent)))
			continue;
		*mad = (struct nli_mad){ .to.lid = port->lid,
					 .attribute = poll->attribute,
					 .subject = agent,
					 .is_brief = true };
		if (poll->nth)
			mad->modifier = port[poll->nth - 1].number;
		else if (poll->attribute == IB_ATTR_PORT_INFO && !port->is_switch)
			mad->modifier = port->number;
		return true;
	}
	return false;
}

/* Some sources know an adapter only by its port's GUID. */
static bool is_same_port(const struct nli_poll_port *port, const uint8_t *info)
{
	if (nli_field64(info, IB_NODE_GUID_F) != port->guid)
		return !port->is_switch && nli_field64(info, IB_NODE_PORT_GUID_F) == port->guid;
	return port->is_switch || nli_field(info, IB_NODE_LOCAL_PORT_F) == port->number;
}

static void take_link(struct nli_poll_result *result, const uint8_t *info, const uint8_t *capable)
{
	struct nli_port_fact fact = nli_portinfo_decode(info, capable, false);

	result->state = fact.state;
	result->lanes = fact.lanes;
	result->speed = fact.speed;
}

static void take_port_info(struct poll *poll, struct agent *agent, const uint8_t *info)
{
	struct nli_poll_result *results = &poll->results[agent->first];

	if (poll->nth) {
		take_link(&results[poll->nth - 1], info, agent->has_info ? agent->info : NULL);
	} else if (is_switch(poll, agent)) {
		memcpy(agent->info, info, sizeof(agent->info));
		agent->has_info = true;
	} else {
		take_link(results, info, info);
	}
}

static void handle_smp(void *arg, const struct nli_mad *mad, const uint8_t *data)
{
	struct poll *poll = arg;
	struct agent *agent = mad->subject;

	if (mad->attribute == IB_ATTR_PORT_INFO && mad->status == NLI_MAD_OK)
		take_port_info(poll, agent, data);
	else if (mad->attribute == IB_ATTR_PORT_INFO)
		agent->losses += mad->status == NLI_MAD_TIMEOUT;
	else if (mad->status != NLI_MAD_OK)
		agent->status = NLI_POLL_NO_ANSWER;
	else if (!is_same_port(&poll->ports[agent->first], data))
		agent->status = NLI_POLL_OTHER_GUID;
}

static int run_smps(struct poll *poll, uint16_t attribute, unsigned nth)
{
	poll->attribute = attribute;
	poll->nth = nth;
	poll->position = 0;
	return nli_window_run(&poll->window, next_smp, handle_smp, poll);
}

static int open_for_pmas(struct poll *poll)
{
	int rc = nli_window_reopen_for_pma(&poll->window);

	NLI_EACH(agent, &poll->agents)
		agent->pma.lid = is_wanted(poll, agent) ? poll->ports[agent->first].lid : 0;
	poll->window.size = NLI_MIN(PMA_WINDOW_FACTOR * poll->window.size, NLI_WINDOW_MAX);
	return rc;
}

/* Find out who answers at each LID, and read the links. */
static int read_links(struct poll *poll, bool wants_switches)
{
	unsigned most = 0;
	int rc;

	poll->wants_switches = wants_switches;
	poll->wants_adapters = !wants_switches;
	rc = open_for_pmas(poll);
	if (!rc)
		rc = nli_pma_ask_all(&poll->reading);
	NLI_EACH(agent, &poll->agents) {
		if (is_wanted(poll, agent) && !agent->pma.has_answered)
			agent->status = NLI_POLL_NO_ANSWER;
		if (is_wanted(poll, agent) && wants_switches)
			most = NLI_MAX(most, agent->count);
	}
	if (!rc)
		rc = nli_window_reopen_for_lids(&poll->window);
	if (!rc)
		rc = run_smps(poll, IB_ATTR_NODE_INFO, 0);
	for (unsigned nth = 0; nth <= most && !rc; nth++)
		rc = run_smps(poll, IB_ATTR_PORT_INFO, nth);
	return rc;
}

static void set_statuses(const struct poll *poll)
{
	NLI_EACH(agent, &poll->agents)
		for (uint32_t i = agent->first; i < agent->first + agent->count; i++)
			poll->results[i].status = (uint8_t)agent->status;
}

/* A switch that has only changed its LID still passes packets on. */
static void pass_over_adapters(struct poll *poll)
{
	set_statuses(poll);
	NLI_EACH(agent, &poll->agents) {
		uint32_t peer = poll->ports[agent->first].peer;

		if (is_switch(poll, agent) || agent->status != NLI_POLL_OK ||
		    peer >= poll->port_count)
			continue;
		if (poll->results[peer].status == NLI_POLL_NO_ANSWER)
			agent->status = NLI_POLL_BEHIND_SILENCE;
		else if (poll->results[peer].state && poll->results[peer].state != NLI_STATE_ACTIVE)
			agent->status = NLI_POLL_NO_LINK;
	}
}

/* Nothing is kept that may be another node's. */
static void keep_sound_results(const struct poll *poll)
{
	set_statuses(poll);
	NLI_EACH(sample, &poll->reading.samples) {
		struct nli_poll_result *result = sample->owner;

		if (result->status != NLI_POLL_OK)
			*result = (struct nli_poll_result){ .status = result->status };
		else if (!sample->now.known)
			result->status = NLI_POLL_NO_ANSWER;
		else
			result->counters = sample->now;
	}
}

static int run_poll(struct poll *poll)
{
	int rc = read_links(poll, true);

	pass_over_adapters(poll);
	if (!rc)
		rc = read_links(poll, false);
	poll->wants_switches = true;
	if (!rc)
		rc = open_for_pmas(poll);
	if (!rc)
		rc = nli_pma_read_all(&poll->reading);
	NLI_EACH(agent, &poll->agents)
		if (agent->status == NLI_POLL_OK && nli_pma_is_given_up(&agent->pma))
			agent->status = NLI_POLL_NO_ANSWER;
	if (!rc)
		rc = nli_window_reopen_for_lids(&poll->window);
	if (!rc)
		rc = run_smps(poll, IB_ATTR_NODE_INFO, 0);
	keep_sound_results(poll);
	return rc;
}

int nli_poll(const struct nli_request *request, const struct nli_poll_port *ports,
	     struct nli_poll_result *results, struct netloc_error *err)
{
	struct poll poll = { ports, results, request->port_count, .window.fd = -1 };
	int rc = nli_window_open(&poll.window, request, err);

	poll.reading = (struct nli_pma_reading){ &poll.window, .is_brief = true };
	if (!rc && (find_agents(&poll) < 0 || add_samples(&poll) < 0))
		rc = nli_fail_memory(err);
	if (!rc)
		rc = run_poll(&poll);
	nli_window_close(&poll.window);
	free(poll.agents.items);
	free(poll.reading.samples.items);
	return rc;
}
