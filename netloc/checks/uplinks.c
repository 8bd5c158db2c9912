/* SPDX-License-Identifier: BSD-3-Clause */
/* missing-uplink. A switch's siblings are those of its tier and model under the same switches. */
#include <stdlib.h>

#include "netloc/checks/steps.h"
#include "netloc/util/disjoint-sets.h"

#define PEERS_NAMED 3
#define PORTS_NAMED 4

struct parent {
	uint32_t node;
	uint32_t cables; /* that most members have to it */
};

struct family {
	struct nli_check *check;
	const uint32_t *members;
	uint32_t count;
	uint32_t *scratch; /* per member */
	uint32_t usual; /* uplinks of a member */
	NLI_ARRAY(struct parent) parents;
};

/* To any higher switch for NLI_NONE. */
static uint32_t count_uplinks(const struct netloc_fabric *fabric, uint32_t node, uint32_t parent)
{
	uint32_t count = 0;

	NLI_EACH_PORT(fabric, node, port)
		count += (parent == NLI_NONE || nli_peer_node(fabric, port) == parent) &&
			 nli_is_uplink(fabric, port);
	return count;
}

static uint32_t count_downlinks(const struct netloc_fabric *fabric, uint32_t node)
{
	uint32_t count = 0;

	NLI_EACH_PORT(fabric, node, port)
		count += nli_node(fabric, nli_peer_node(fabric, port))->kind == NLI_KIND_ADAPTER ||
			 nli_is_uplink(fabric, nli_port(fabric, port)->peer);
	return count;
}

static uint32_t usual_uplinks(const struct family *family, uint32_t parent)
{
	for (uint32_t i = 0; i < family->count; i++)
		family->scratch[i] =
			count_uplinks(family->check->fabric, family->members[i], parent);
	return nli_commonest(family->scratch, family->count);
}

/* Most members may each lack another cable, so what is usual is also summed parent by parent. */
static void find_parents(struct family *family, uint32_t *seen_by)
{
	const struct netloc_fabric *fabric = family->check->fabric;
	uint32_t sum = 0;

	family->parents.count = 0;
	for (uint32_t i = 0; i < family->count; i++)
		NLI_EACH_PORT(fabric, family->members[i], port) {
			uint32_t node = nli_peer_node(fabric, port);
			struct parent *parent;

			if (!nli_is_uplink(fabric, port) || seen_by[node] == family->members[0])
				continue;
			seen_by[node] = family->members[0];
			parent = nli_check_memory(family->check, NLI_APPEND(&family->parents));
			if (!parent)
				return;
			*parent = (struct parent){ node, usual_uplinks(family, node) };
			sum += parent->cables;
		}
	family->usual = usual_uplinks(family, NLI_NONE);
	for (uint32_t i = 0; i < family->count; i++)
		if (family->scratch[i] == sum)
			family->usual = NLI_MAX(family->usual, sum);
}

bool nli_may_hide_cable(const struct netloc_fabric *fabric, uint32_t node)
{
	const struct nli_gap *gaps = nli_items(fabric, NLI_SECTION_GAPS);

	for (uint32_t i = 0; i < nli_count(fabric, NLI_SECTION_GAPS); i++)
		if (gaps[i].guid == nli_node(fabric, node)->guid && gaps[i].port != NLI_NONE &&
		    nli_port(fabric, nli_node_port(nli_node(fabric, node), gaps[i].port))->peer ==
			    NLI_NONE)
			return true;
	return false;
}

/* Its empty ports on which most members have an uplink. Returns the first, or its port 0. */
static uint32_t name_ports(const struct family *family, uint32_t node, struct netloc_error *list)
{
	const struct netloc_fabric *fabric = family->check->fabric;
	const struct nli_node *record = nli_node(fabric, node);
	uint32_t first = record->first_port, named = 0;

	for (unsigned number = 1; number <= NLI_PORT_MAX && named <= PORTS_NAMED; number++) {
		uint32_t port = nli_node_port(record, number), users = 0;

		for (uint32_t i = 0; i < family->count && nli_port(fabric, port)->peer == NLI_NONE;
		     i++)
			users += nli_is_uplink(
				fabric,
				nli_node_port(nli_node(fabric, family->members[i]), number));
		if (2 * users < family->count)
			continue;
		if (!*list->text && port != NLI_NONE)
			first = port;
		nli_error_set(list, "%s%s%s", list->text, named ? "," : "",
			      named < PORTS_NAMED ? nli_decimal(number).text : "...");
		named++;
	}
	return first;
}

static void name_parents(const struct family *family, uint32_t node, struct nli_finding *finding)
{
	const struct netloc_fabric *fabric = family->check->fabric;
	unsigned named = 0;

	for (size_t i = 0; i < family->parents.count && named <= PEERS_NAMED; i++) {
		const struct parent *parent = &family->parents.items[i];

		if (count_uplinks(fabric, node, parent->node) >= parent->cables)
			continue;
		if (named < PEERS_NAMED)
			nli_finding_append(family->check, finding, "%s%s",
					   named ? ", " : "; too few to ",
					   nli_node_name(fabric, parent->node));
		else
			nli_finding_append(family->check, finding, " and more");
		named++;
	}
}

static void judge(const struct family *family, uint32_t node)
{
	struct nli_check *check = family->check;
	const struct netloc_fabric *fabric = check->fabric;
	uint32_t uplinks = count_uplinks(fabric, node, NLI_NONE), missing = family->usual - uplinks;
	struct netloc_error ports = { "" };
	struct nli_finding *finding;
	bool looks_intended;

	if (uplinks >= family->usual || nli_may_hide_cable(fabric, node))
		return;
	looks_intended = missing > 2 && missing >= uplinks &&
			 2 * count_downlinks(fabric, node) <= family->usual;
	finding = nli_finding_add(
		check, NLI_MISSING_UPLINK,
		looks_intended ? NLI_SEVERITY_INFO : NLI_SEVERITY_WARNING,
		name_ports(family, node, &ports),
		nli_path("%s %u/%u", nli_node_name(fabric, node), uplinks, family->usual).text);
	if (!finding)
		return;
	nli_finding_append(check, finding, "%s has %u of %u uplinks", nli_node_name(fabric, node),
			   uplinks, family->usual);
	if (looks_intended)
		nli_finding_append(check, finding,
				   ", which looks intended, since little is below it");
	else if (*ports.text)
		nli_finding_append(check, finding, ", none on port %s", ports.text);
	if (!looks_intended)
		name_parents(family, node, finding);
	finding->shortfall = (double)missing / family->usual;
	NLI_EACH_PORT(fabric, node, port)
		finding->routes += nli_is_uplink(fabric, port) ? check->port_routes[port] : 0;
	nli_finding_add_hosts_below(check, finding, node);
}

struct kinship {
	const struct netloc_fabric *fabric;
	uint32_t *sets;
};

static int compare_kin(const void *a, const void *b, void *arg)
{
	const struct kinship *kinship = arg;
	uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
	int order = NLI_ORDER(nli_set_find(kinship->sets, x), nli_set_find(kinship->sets, y));

	return order ? order
		     : NLI_ORDER(nli_node(kinship->fabric, x)->device_id,
				 nli_node(kinship->fabric, y)->device_id);
}

/* List the switches that have uplinks, and join those of one tier that share a parent. */
static uint32_t find_kin(const struct netloc_fabric *fabric, uint32_t *sets, uint32_t *children,
			 uint32_t *first_child)
{
	uint32_t count = 0;

	for (uint32_t node = 0; node < nli_count(fabric, NLI_SECTION_NODES); node++) {
		sets[node] = node;
		if (count_uplinks(fabric, node, NLI_NONE))
			children[count++] = node;
		NLI_EACH_PORT(fabric, node, port) {
			uint32_t parent = nli_peer_node(fabric, port);

			if (!nli_is_uplink(fabric, port) ||
			    nli_node(fabric, parent)->tier != nli_node(fabric, node)->tier + 1)
				continue;
			first_child[parent] = NLI_MIN(first_child[parent], node);
			nli_set_join(sets, node, first_child[parent]);
		}
	}
	return count;
}

void nli_check_uplinks(struct nli_check *check)
{
	size_t nodes = nli_count(check->fabric, NLI_SECTION_NODES);
	uint32_t *indices = nli_check_memory(check, nli_indices_new(4 * nodes)), *children, count;
	struct kinship kinship = { check->fabric, indices };
	struct family family = { .check = check };

	if (!indices)
		return;
	children = indices + nodes;
	family.scratch = indices + 2 * nodes;
	count = find_kin(check->fabric, kinship.sets, children, family.scratch);
	nli_sort(children, count, sizeof(*children), compare_kin, &kinship);
	for (uint32_t first = 0; first < count; first += family.count) {
		family.members = children + first;
		for (family.count = 1;
		     first + family.count < count &&
		     !compare_kin(family.members, family.members + family.count, &kinship);)
			family.count++;
		find_parents(&family, indices + 3 * nodes);
		for (uint32_t i = 0; i < family.count; i++)
			judge(&family, family.members[i]);
	}
	free(family.parents.items);
	free(indices);
}
