/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/cabling/baseline.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "netloc/cabling/expected-fabric.h"
#include "netloc/cabling/renamed-hosts.h"
#include "netloc/model/lookup.h"
#include "netloc/model/planes.h"

/* A name is worth keeping while its adapter, or a new one, boots with a factory description. */
static void bind(struct nli_cabling *cabling, struct nli_expected_node *node, uint32_t index)
{
	struct nli_expected_node now = nli_expected_node_of(cabling->fabric, index);

	if (nli_node(cabling->fabric, index)->naming == NLI_NAMING_GUID &&
	    (now.guid == node->guid ||
	     (now.kind == NLI_KIND_ADAPTER && !nli_is_unnamed_host(node->name)))) {
		now.name = node->name;
		now.device = node->device;
	}
	if (strcmp(now.name, node->name) != 0)
		now.former_name = node->name;
	now.namesake = node->namesake;
	*node = now;
	node->node = index;
}

uint32_t nli_baseline_add_node(struct nli_cabling *cabling, struct nli_expected_node node)
{
	const struct netloc_fabric *fabric = cabling->fabric;
	uint32_t found = nli_find_node(fabric, node.guid);

	/* Some sources know an adapter only by its port's GUID. */
	if (node.kind == NLI_KIND_ADAPTER)
		found = nli_find_adapter(fabric, node.guid, found == NLI_NONE ? node.guid : 0);
	node.node = NLI_NONE;
	if (nli_node(fabric, found)->kind == node.kind && cabling->of_nodes[found] == NLI_NONE)
		bind(cabling, &node, found);
	return nli_cabling_add_node(cabling, node);
}

/* A dump may not tell its time; it was seen no later than it was stored. */
static void note_seen(const struct nli_cabling *cabling, struct nli_expected_cable *cable,
		      const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_port *rated = nli_cable_rate(fabric, port);
	int64_t time = nli_summary(fabric)->time;

	if (!time && fabric == cabling->fabric)
		time = cabling->now;
	cable->origin = NLI_SEEN;
	cable->last_seen = NLI_MAX(cable->last_seen, time);
	if (nli_rate_mbps(nli_full_lanes(rated), rated->speed) >
	    nli_rate_mbps(cable->lanes, cable->speed)) {
		cable->lanes = (uint8_t)nli_full_lanes(rated);
		cable->speed = rated->speed;
	}
}

static void add_seen(struct nli_cabling *cabling, const struct netloc_fabric *fabric, uint32_t port,
		     uint32_t near, uint32_t far)
{
	const struct nli_port *record = nli_port(fabric, port);
	struct nli_expected_cable cable = {
		.ends = { { near, record->number },
			  { far, nli_port(fabric, record->peer)->number } },
	};

	note_seen(cabling, &cable, fabric, port);
	nli_cabling_add_cable(cabling, cable);
}

/* The nodes keep their indices. */
void nli_baseline_begin(struct nli_cabling *cabling, const struct netloc_fabric *old)
{
	NLI_EACH_NODE(old, node)
		nli_baseline_add_node(cabling, nli_expected_node_of(old, node));
	NLI_EACH_FABRIC_PORT(old, port)
		if (nli_is_expectable(old, port) && !nli_is_stray(old, port))
			add_seen(cabling, old, port, nli_port(old, port)->node,
				 nli_peer_node(old, port));
	nli_namesakes_record(cabling, old);
}

struct update {
	struct nli_cabling *cabling;
	bool *is_replaced; /* per expected node */
	bool *is_known; /* per port: its cable is in the baseline, or has taken the place of one */
};

static void replace(struct update *update, uint32_t old, uint32_t node)
{
	bind(update->cabling, &update->cabling->nodes.items[old], node);
	update->cabling->of_nodes[node] = old;
	update->is_replaced[old] = true;
}

static void replace_by_name(struct update *update)
{
	struct nli_cabling *cabling = update->cabling;

	NLI_EACH_NODE(cabling->fabric, node) {
		struct nli_expected_node new = nli_expected_node_of(cabling->fabric, node);
		uint32_t old;

		if (cabling->of_nodes[node] != NLI_NONE)
			continue;
		old = nli_cabling_find_absent(cabling, new.name, new.device);
		if (old != NLI_NONE && cabling->nodes.items[old].kind == new.kind)
			replace(update, old, node);
	}
}

/* Another host's adapter does not replace a rail of a host that is still there. */
static bool may_replace(const struct nli_cabling *cabling, const struct nli_expected_node *old,
			uint32_t node)
{
	const struct nli_node *new = nli_node(cabling->fabric, node);
	uint32_t host = nli_match_host(cabling->fabric, old->name);

	if (old->node != NLI_NONE || new->kind != old->kind || cabling->of_nodes[node] != NLI_NONE)
		return false;
	return new->kind != NLI_KIND_ADAPTER || new->naming == NLI_NAMING_GUID ||
	       host == NLI_NONE || host == new->host;
}

/* A replaced switch shows where its own neighbours are, so go on until nothing more is found. */
static void replace_by_place(struct update *update)
{
	const struct nli_cabling *cabling = update->cabling;

	for (bool found = true; found;) {
		found = false;
		NLI_EACH(cable, &cabling->cables)
			for (int end = 0; end < 2; end++) {
				const struct nli_expected_node *old =
					nli_end_node(cabling, cable->ends[end]);
				uint32_t node;

				if (old->node != NLI_NONE)
					continue;
				node = nli_peer_node(cabling->fabric,
						     nli_end_port(cabling, cable->ends[!end]));
				if (!may_replace(cabling, old, node))
					continue;
				replace(update, cable->ends[end].node, node);
				found = true;
			}
	}
}

static void note_present(const struct update *update)
{
	const struct nli_cabling *cabling = update->cabling;

	NLI_EACH(cable, &cabling->cables) {
		uint32_t port = nli_end_port(cabling, cable->ends[0]);

		/* What replaces a device may be of an older model. */
		if (update->is_replaced[cable->ends[0].node] ||
		    update->is_replaced[cable->ends[1].node])
			cable->lanes = cable->speed = 0;
		if (!nli_cable_is_present(cabling, cable))
			continue;
		note_seen(cabling, cable, cabling->fabric, port);
		update->is_known[port] = update->is_known[nli_port(cabling->fabric, port)->peer] =
			true;
	}
}

/* What a new cable must have of an old one to be that one moved; the best evidence first. */
enum likeness { SAME_NODES_AND_A_PORT, SAME_NODES, A_PORT, LIKENESSES };

/* An HCA's cable may go anywhere, so only its own end counts. */
static uint32_t find_moved(const struct update *update, const struct nli_expected_cable *cable,
			   enum likeness likeness)
{
	const struct nli_cabling *cabling = update->cabling;
	const struct netloc_fabric *fabric = cabling->fabric;
	bool is_of_host = nli_end_node(cabling, cable->ends[0])->kind != NLI_KIND_SWITCH;

	for (int end = 0; end < (is_of_host ? 1 : 2); end++) {
		uint32_t far = nli_end_node(cabling, cable->ends[!end])->node;

		NLI_EACH_PORT(fabric, nli_end_node(cabling, cable->ends[end])->node, port) {
			uint32_t peer = nli_peer_node(fabric, port);

			if (peer == NLI_NONE || update->is_known[port] ||
			    nli_is_stray(fabric, port) ||
			    (!is_of_host && !nli_is_switch(fabric, peer)))
				continue;
			if ((likeness == SAME_NODES ||
			     port == nli_end_port(cabling, cable->ends[end])) &&
			    (likeness == A_PORT || is_of_host || peer == far))
				return port;
		}
	}
	return NLI_NONE;
}

/* Each new cable stands for at most one old one, so that none gets lost among those that moved. */
static void follow_moves(const struct update *update, enum likeness likeness)
{
	struct nli_cabling *cabling = update->cabling;

	NLI_EACH(cable, &cabling->cables) {
		uint32_t port = NLI_NONE, peer;

		if (!nli_cable_is_present(cabling, cable))
			port = find_moved(update, cable, likeness);
		if (port == NLI_NONE)
			continue;
		if (!nli_is_first_end(cabling->fabric, port))
			port = nli_port(cabling->fabric, port)->peer;
		peer = nli_port(cabling->fabric, port)->peer;
		*cable = (struct nli_expected_cable){ .origin = NLI_SEEN };
		for (int end = 0; end < 2; end++) {
			const struct nli_port *record =
				nli_port(cabling->fabric, end ? peer : port);

			cable->ends[end] = (struct nli_expected_end){
				nli_cabling_present(cabling, record->node), record->number
			};
		}
		note_seen(cabling, cable, cabling->fabric, port);
		update->is_known[port] = update->is_known[peer] = true;
	}
}

/* A stray cable must not be missed once it is pulled. */
static void add_new(const struct update *update)
{
	struct nli_cabling *cabling = update->cabling;
	const struct netloc_fabric *fabric = cabling->fabric;

	NLI_EACH_FABRIC_PORT(fabric, port) {
		uint32_t near;

		if (update->is_known[port] || !nli_is_expectable(fabric, port) ||
		    nli_is_stray(fabric, port))
			continue;
		near = nli_cabling_present(cabling, nli_port(fabric, port)->node);
		add_seen(cabling, fabric, port, near,
			 nli_cabling_present(cabling, nli_peer_node(fabric, port)));
	}
}

void nli_baseline_update(struct nli_cabling *cabling)
{
	struct update update = {
		.cabling = cabling,
		.is_replaced = NLI_NEW(bool, cabling->nodes.count),
		.is_known = NLI_NEW(bool, nli_port_count(cabling->fabric)),
	};

	cabling->failed |= !update.is_replaced || !update.is_known;
	if (!cabling->failed) {
		nli_cabling_follow_renamed_hosts(cabling);
		replace_by_name(&update);
		replace_by_place(&update);
		note_present(&update);
		for (enum likeness likeness = 0; likeness < LIKENESSES; likeness++)
			follow_moves(&update, likeness);
		add_new(&update);
		if (cabling->now)
			nli_namesakes_record(cabling, cabling->fabric);
	}
	free(update.is_replaced);
	free(update.is_known);
}

/* A whole director goes by the system GUID of its chips. */
static bool names_node(const char *name, const struct nli_expected_node *node)
{
	uint64_t guid;

	if (nli_guid_parse(name, &guid))
		return guid == node->guid ||
		       (guid == node->system_guid && node->kind == NLI_KIND_SWITCH);
	if (node->kind == NLI_KIND_ADAPTER && nli_is_same_host(name, node->name))
		return true;
	return !strcasecmp(name, nli_expected_label(node).text);
}

static bool names_end(const struct nli_cabling *cabling, const char *name,
		      struct nli_expected_end end)
{
	const struct nli_expected_node *node = nli_end_node(cabling, end);
	const char *colon = strrchr(name, ':');
	uint64_t number;

	if (names_node(name, node))
		return true;
	return colon && nli_uint_parse(colon + 1, NLI_PORT_MAX, &number) && number == end.number &&
	       names_node(nli_path("%.*s", (int)(colon - name), name).text, node);
}

struct nli_forgotten nli_baseline_forget(struct nli_cabling *cabling, const char *name)
{
	struct nli_forgotten forgotten = { 0 };

	NLI_EACH(cable, &cabling->cables) {
		bool is_present = nli_cable_is_present(cabling, cable), is_named = !name;

		for (int end = 0; end < 2 && !is_named; end++) {
			is_named = names_end(cabling, name, cable->ends[end]);
			forgotten.is_of_switch |=
				is_named &&
				nli_end_node(cabling, cable->ends[end])->kind == NLI_KIND_SWITCH;
		}
		if (!is_named)
			continue;
		cable->lanes = cable->speed = 0;
		if (!name && (cable->origin != NLI_SEEN || is_present))
			continue;
		cable->origin = NLI_FORGOTTEN;
		forgotten.cables++;
		forgotten.present += is_present;
	}
	return forgotten;
}
