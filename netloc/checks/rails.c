/* SPDX-License-Identifier: BSD-3-Clause */
/* miswired-rail. In a group of hosts that share their leaves, each rail has a leaf of its own. */
#include <stdlib.h>
#include <string.h>

#include "netloc/checks/finding.h"
#include "netloc/query/groups.h"
#include "netloc/query/siblings.h"

#define RAILS_MAX 32

/* What at least two thirds of a group's fully cabled hosts do. */
struct usual_cabling {
	uint32_t rails;
	uint32_t leaves[RAILS_MAX]; /* NLI_NONE where they do not agree */
	uint32_t example; /* a host that follows it */
};

struct wrong_cable {
	uint32_t host, port;
	uint32_t leaf, expected_leaf;
	bool is_reported;
};

struct search {
	struct nli_check *check;
	uint32_t *values; /* scratch, per host */
	NLI_ARRAY(struct wrong_cable) miscabled; /* by host */
};

static uint32_t count_cabled(const struct netloc_fabric *fabric, uint32_t host)
{
	uint32_t count = 0;

	while (nli_is_switch(fabric, nli_peer_node(fabric, nli_host_port(fabric, host, count))))
		count++;
	return count;
}

static uint32_t agreed_leaf(const struct search *search, const uint32_t *hosts, uint32_t count,
			    uint32_t rails, unsigned rail)
{
	const struct netloc_fabric *fabric = search->check->fabric;
	uint32_t known = 0, agreeing, leaf;

	for (uint32_t i = 0; i < count; i++)
		if (count_cabled(fabric, hosts[i]) == rails)
			search->values[known++] =
				nli_peer_node(fabric, nli_host_port(fabric, hosts[i], rail));
	leaf = nli_commonest_counted(search->values, known, &agreeing);
	return agreeing > 1 && 3 * agreeing >= 2 * known ? leaf : NLI_NONE;
}

/* Returns false where the rails have no leaves of their own. */
static bool find_usual(const struct search *search, const uint32_t *hosts, uint32_t count,
		       struct usual_cabling *usual)
{
	const struct netloc_fabric *fabric = search->check->fabric;
	bool differ = false;

	for (uint32_t i = 0; i < count; i++)
		search->values[i] = count_cabled(fabric, hosts[i]);
	*usual = (struct usual_cabling){ .rails = nli_commonest(search->values, count),
					 .example = NLI_NONE };
	if (usual->rails > RAILS_MAX)
		return false;
	for (unsigned rail = 0; rail < usual->rails; rail++) {
		usual->leaves[rail] = agreed_leaf(search, hosts, count, usual->rails, rail);
		for (unsigned other = 0; other < rail; other++)
			differ |= NLI_MAX(usual->leaves[rail], usual->leaves[other]) != NLI_NONE &&
				  usual->leaves[rail] != usual->leaves[other];
	}
	for (uint32_t i = 0; i < count && usual->example == NLI_NONE; i++)
		if (count_cabled(fabric, hosts[i]) == usual->rails)
			usual->example = hosts[i];
	return differ;
}

/* On a host with a rail down, the numbers follow the leaves, so go by the device's name. */
static uint32_t intended_rail(const struct netloc_fabric *fabric, const struct usual_cabling *usual,
			      uint32_t cabled, uint32_t port)
{
	const struct nli_port *own = nli_port(fabric, port);
	const char *device = nli_string(fabric, nli_node(fabric, own->node)->device);

	if (cabled == usual->rails ||
	    nli_host_is_renumbered(fabric, nli_node(fabric, own->node)->host))
		return own->rail;
	for (unsigned rail = 0; rail < usual->rails && *device; rail++) {
		const struct nli_port *example =
			nli_port(fabric, nli_host_port(fabric, usual->example, rail));

		if (example->number == own->number &&
		    !strcmp(device, nli_string(fabric, nli_node(fabric, example->node)->device)))
			return rail;
	}
	return NLI_NONE;
}

static void find_miscabled(struct search *search, const struct usual_cabling *usual, uint32_t host)
{
	const struct netloc_fabric *fabric = search->check->fabric;
	uint32_t cabled = count_cabled(fabric, host);
	size_t before = search->miscabled.count;

	if (cabled > usual->rails || 2 * cabled <= usual->rails)
		return;
	for (unsigned i = 0; i < cabled; i++) {
		uint32_t port = nli_host_port(fabric, host, i), leaf = nli_peer_node(fabric, port);
		uint32_t rail = intended_rail(fabric, usual, cabled, port);
		struct wrong_cable *cable;

		if (rail >= usual->rails) {
			search->miscabled.count = before;
			return;
		}
		if (usual->leaves[rail] == NLI_NONE || usual->leaves[rail] == leaf ||
		    search->check->port_cabling[port].is_accounted)
			continue;
		cable = nli_check_memory(search->check, NLI_APPEND(&search->miscabled));
		if (cable)
			*cable = (struct wrong_cable){ host, port, leaf, usual->leaves[rail],
						       false };
	}
}

/* The cable that is where this one belongs, and belongs where this one is; its own host's first. */
static struct wrong_cable *find_partner(struct wrong_cable *cable, const struct wrong_cable *end)
{
	for (struct wrong_cable *other = cable + 1; other < end; other++)
		if (!other->is_reported && other->expected_leaf == cable->leaf &&
		    cable->expected_leaf == other->leaf)
			return other;
	return NULL;
}

static void add_cable(struct nli_finding *finding, const char *words, struct wrong_cable *cable)
{
	const struct netloc_fabric *fabric = finding->check->fabric;

	nli_finding_append(finding, "%s %s at %s", words, nli_port_label(fabric, cable->port).text,
			   nli_port_label(fabric, nli_port(fabric, cable->port)->peer).text);
	nli_finding_add_cable(finding, cable->port);
	nli_finding_add_ends(finding, cable->port, cable->expected_leaf);
	cable->is_reported = true;
}

/* The host, and where each of its wrong cables is now. */
static struct netloc_error subject_of(const struct netloc_fabric *fabric,
				      const struct wrong_cable *first,
				      const struct wrong_cable *end)
{
	struct netloc_error subject;

	nli_error_set(&subject, "%s", nli_host_name(fabric, first->host));
	for (const struct wrong_cable *cable = first; cable < end && cable->host == first->host;
	     cable++)
		nli_error_set(&subject, "%s %s", subject.text,
			      nli_port_label(fabric, nli_port(fabric, cable->port)->peer).text);
	return subject;
}

static void report(const struct search *search)
{
	const struct netloc_fabric *fabric = search->check->fabric;
	struct nli_finding *finding = NULL;
	uint32_t host = NLI_NONE;

	NLI_EACH(cable, &search->miscabled) {
		struct wrong_cable *end = search->miscabled.items + search->miscabled.count,
				   *partner;

		if (cable->is_reported)
			continue;
		if (finding && cable->host == host)
			nli_finding_append(finding, "; ");
		else
			finding = nli_finding_add(search->check, NLI_MISWIRED_RAIL, cable->port,
						  subject_of(fabric, cable, end).text);
		host = cable->host;
		partner = find_partner(cable, end);
		add_cable(finding, partner ? "swap the cables of" : "move the cable of", cable);
		if (partner)
			add_cable(finding, " and", partner);
		else
			nli_finding_append(finding, " to %s",
					   nli_node_name(fabric, cable->expected_leaf));
	}
}

static void search_groups(struct search *search, const uint32_t *group_of)
{
	const struct netloc_fabric *fabric = search->check->fabric;
	uint32_t all = nli_host_count(fabric), count = 0;
	uint32_t *hosts = NLI_CHECK_NEW(search->check, uint32_t, all);
	uint64_t *keys = NLI_CHECK_NEW(search->check, uint64_t, all);

	search->values = NLI_CHECK_NEW(search->check, uint32_t, all);
	for (uint32_t host = 0; host < all && !search->check->failed; host++) {
		keys[host] = group_of[host];
		if (nli_host(fabric, host)->named)
			hosts[count++] = host;
	}
	nli_siblings_sort(hosts, count, keys);
	for (uint32_t first = 0, siblings; first < count; first += siblings) {
		struct usual_cabling usual;

		siblings = nli_siblings_count(hosts + first, count - first, keys);
		if (find_usual(search, hosts + first, siblings, &usual))
			for (uint32_t i = first; i < first + siblings; i++)
				find_miscabled(search, &usual, hosts[i]);
	}
}

void nli_check_rails(struct nli_check *check)
{
	struct netloc_fabric *fabric = (struct netloc_fabric *)check->fabric;
	const struct netloc_snapshot snapshot = { .fabrics = { &fabric, 1, 1 } };
	struct search search = { .check = check };
	struct nli_groups groups = { 0 };

	check->failed |= nli_groups_build(&groups, &snapshot) < 0;
	if (!check->failed)
		search_groups(&search, groups.of_hosts.items[0]);
	report(&search);
	nli_groups_release(&groups);
	free(search.miscabled.items);
}
