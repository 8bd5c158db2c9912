/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/port-readings.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/model/lookup.h"
#include "netloc/model/planes.h"
#include "netloc/model/same-fabric.h"
#include "netloc/open/live.h"
#include "netloc/util/context.h"

/* A port that has moved is on two fabrics until both are gathered, and has only one series. */
static bool is_on_newer(const struct netloc_snapshot *snapshot, const struct netloc_fabric *fabric,
			uint32_t port)
{
	bool is_listed_before = true;

	NLI_EACH_FABRIC(snapshot, other) {
		int order = NLI_ORDER(nli_summary(other)->time, nli_summary(fabric)->time);

		is_listed_before &= other != fabric;
		if (other != fabric && (order > 0 || (!order && is_listed_before)) &&
		    nli_port(other, nli_find_same_port(fabric, other, port))->peer != NLI_NONE)
			return true;
	}
	return false;
}

/* Otherwise the next gather would end the series of a link that is down, and its alert. */
static void find_missing(struct port_readings *readings, const struct nli_cabling *cabling)
{
	if (cabling->fabric != readings->fabric || nli_has_planes(readings->fabric))
		return;
	NLI_EACH(cable, &cabling->cables)
		for (int end = 0; end < 2 && cable->origin == NLI_SEEN; end++) {
			uint32_t port = nli_end_port(cabling, cable->ends[end]);
			const struct nli_port *record = nli_port(readings->fabric, port);

			if (nli_is_switch(readings->fabric, record->node) &&
			    record->peer == NLI_NONE)
				readings->missing[port] = cable;
		}
}

/* A source that records no state lists only cables that work. */
static struct nli_poll_result stored_result(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_port *record = nli_port(fabric, port),
			      *rated = nli_cable_rate(fabric, port);
	const struct nli_counters *counters = nli_find_counters(fabric, port);
	struct nli_poll_result result = { .state = record->state };

	if (!result.state)
		result.state = record->peer == NLI_NONE ? NLI_STATE_DOWN : NLI_STATE_ACTIVE;
	if (record->peer != NLI_NONE) {
		result.lanes = rated->lanes;
		result.speed = rated->speed;
	}
	if (counters && !counters->interval_ms)
		result.counters = *counters;
	return result;
}

int port_readings_init(struct port_readings *readings, const struct netloc_snapshot *snapshot,
		       const struct netloc_fabric *fabric, const struct nli_cabling *cabling)
{
	const struct netloc_fabric *chips = &readings->chips;

	*readings = (struct port_readings){ fabric, nli_by_chip(fabric), .count = 0 };
	readings->ports = nli_indices_new(nli_port_count(chips));
	readings->missing = NLI_NEW(const struct nli_expected_cable *, nli_port_count(chips));
	if (!readings->ports || !readings->missing)
		return -ENOMEM;
	find_missing(readings, cabling);
	NLI_EACH_FABRIC_PORT(chips, port) {
		const struct nli_port *record = nli_port(chips, port);

		if ((record->peer != NLI_NONE || readings->missing[port]) &&
		    nli_node(chips, record->node)->kind != NLI_KIND_AGGREGATION &&
		    !is_on_newer(snapshot, fabric, nli_merged_port(fabric, port)))
			readings->ports[readings->count++] = port;
	}
	readings->results = NLI_NEW(struct nli_poll_result, readings->count);
	for (uint32_t i = 0; readings->results && i < readings->count; i++)
		readings->results[i] = stored_result(chips, readings->ports[i]);
	return readings->results ? 0 : -ENOMEM;
}

void port_readings_release(struct port_readings *readings)
{
	free(readings->ports);
	free(readings->missing);
	free(readings->results);
}

static int compare_indices(const void *a, const void *b)
{
	return NLI_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* The position of the port at the other end, or NLI_NONE. */
static uint32_t find_peer(const struct port_readings *readings, uint32_t position)
{
	uint32_t peer = nli_port(&readings->chips, readings->ports[position])->peer;
	const uint32_t *found =
		bsearch(&peer, readings->ports, readings->count, sizeof(peer), compare_indices);

	return found ? (uint32_t)(found - readings->ports) : NLI_NONE;
}

/* Nothing tells whether the PMA would answer for one plane or for all. */
static bool shares_lid(const struct netloc_fabric *chips, uint32_t port)
{
	NLI_EACH_PORT(chips, nli_port(chips, port)->node, other)
		if (other != port && nli_port(chips, other)->peer != NLI_NONE &&
		    nli_port(chips, other)->lid == nli_port(chips, port)->lid)
			return nli_port(chips, port)->lid;
	return false;
}

static struct nli_poll_port describe_port(const struct port_readings *readings, uint32_t position)
{
	const struct netloc_fabric *chips = &readings->chips;
	uint32_t index = readings->ports[position];
	const struct nli_port *port = nli_port(chips, index);
	const struct nli_node *node = nli_node(chips, port->node);
	struct nli_poll_port described = { node->guid, NLI_NONE, port->lid, port->number,
					   node->kind == NLI_KIND_SWITCH };

	if (described.is_switch)
		described.lid = nli_port(chips, node->first_port)->lid;
	else if (nli_is_switch(chips, nli_peer_node(chips, index)))
		described.peer = find_peer(readings, position);
	if (!described.is_switch && shares_lid(chips, index))
		described.lid = 0;
	return described;
}

/* FDR10 reads as QDR but for a vendor's attribute. An adapter has the link of its switch port. */
static void complete_results(struct port_readings *readings, const struct nli_poll_port *ports)
{
	for (uint32_t i = 0; i < readings->count; i++) {
		struct nli_poll_result *result = &readings->results[i];

		if (ports[i].peer != NLI_NONE) {
			result->state = readings->results[ports[i].peer].state;
			result->lanes = readings->results[ports[i].peer].lanes;
			result->speed = readings->results[ports[i].peer].speed;
		}
		if (result->speed == NLI_SPEED_QDR &&
		    nli_cable_rate(&readings->chips, readings->ports[i])->speed == NLI_SPEED_FDR10)
			result->speed = NLI_SPEED_FDR10;
		if (!ports[i].is_switch && shares_lid(&readings->chips, readings->ports[i]))
			result->status = NLI_POLL_OK;
	}
}

static int poll_from(struct port_readings *readings, const struct cli *cli,
		     const struct nli_local_port *local, struct netloc_error *err)
{
	struct nli_poll_port *ports = NLI_NEW(struct nli_poll_port, readings->count);
	int rc;

	if (!ports)
		return nli_fail_memory(err);
	for (uint32_t i = 0; i < readings->count; i++)
		ports[i] = describe_port(readings, i);
	rc = nli_scanner_poll(&cli->ctx, &cli->open_options.scan, local, ports, readings->count,
			      readings->results, err);
	if (!rc)
		complete_results(readings, ports);
	free(ports);
	return rc;
}

/* A port that no fabric has may be new. Trying it is safe, since every answer is checked. */
static const struct nli_local_port *choose_port(const struct nli_local_ports *ports,
						const struct netloc_snapshot *snapshot,
						const struct netloc_fabric *fabric)
{
	NLI_EACH(port, &ports->all)
		if (nli_find_adapter(fabric, 0, port->guid) != NLI_NONE)
			return port;
	return snapshot->fabrics.count == 1 && ports->all.count == 1 ? ports->all.items : NULL;
}

void port_readings_poll(struct port_readings *all, size_t count, const struct cli *cli)
{
	struct nli_local_ports ports = { 0 };
	struct netloc_error err;
	int listed = nli_live_choose(&cli->ctx, &cli->open_options.scan, &ports, &err);

	for (struct port_readings *readings = all; readings < all + count; readings++) {
		const struct nli_local_port *port =
			choose_port(&ports, &cli->source.snapshot, readings->fabric);
		int rc = listed;

		memset(readings->results, 0, readings->count * sizeof(*readings->results));
		if (rc >= 0 && port)
			rc = poll_from(readings, cli, port, &err);
		else if (rc >= 0)
			rc = nli_fail(
				&err, -ENETUNREACH,
				"this host has no active port on it; --fabric chooses another");
		readings->is_polled = rc >= 0;
		if (rc < 0)
			cli_fail("cannot poll %s: %s", nli_fabric_name(readings->fabric), err.text);
	}
	free(ports.all.items);
}
