/* SPDX-License-Identifier: BSD-3-Clause */
/* miswired-rail. In a group of hosts that share their leaves, each rail has a leaf of its own. */
#include <stdlib.h>
#include <string.h>

#include "netloc/checks/steps.h"
#include "netloc/query/groups.h"

#define RAILS_MAX 32

/* What at least two thirds of a group's fully cabled hosts do. */
struct custom {
	uint32_t rails;
	uint32_t leaves[RAILS_MAX]; /* NLI_NONE where they do not agree */
	uint32_t model; /* a host that follows it */
};

struct stray {
	uint32_t port;
	uint32_t leaf; /* where it belongs */
	bool is_told;
};

struct survey {
	struct nli_check *check;
	uint32_t *votes; /* scratch, per host */
	NLI_ARRAY(struct stray) strays; /* by host */
};

static uint32_t count_cabled(const struct netloc_fabric *fabric, uint32_t host)
{
	uint32_t count = 0;

	while (nli_is_switch(fabric, nli_peer_node(fabric, nli_host_port(fabric, host, count))))
		count++;
	return count;
}

static uint32_t agreed_leaf(const struct survey *survey, const uint32_t *hosts, uint32_t count,
			    uint32_t rails, unsigned rail)
{
	const struct netloc_fabric *fabric = survey->check->fabric;
	uint32_t voters = 0, agreeing = 0, leaf;

	for (uint32_t i = 0; i < count; i++)
		if (count_cabled(fabric, hosts[i]) == rails)
			survey->votes[voters++] =
				nli_peer_node(fabric, nli_host_port(fabric, hosts[i], rail));
	leaf = nli_commonest(survey->votes, voters);
	for (uint32_t i = 0; i < voters; i++)
		agreeing += survey->votes[i] == leaf;
	return agreeing > 1 && 3 * agreeing >= 2 * voters ? leaf : NLI_NONE;
}

/* Returns false where the rails have no leaves of their own. */
static bool find_custom(const struct survey *survey, const uint32_t *hosts, uint32_t count,
			struct custom *custom)
{
	const struct netloc_fabric *fabric = survey->check->fabric;
	bool differ = false;

	for (uint32_t i = 0; i < count; i++)
		survey->votes[i] = count_cabled(fabric, hosts[i]);
	*custom =
		(struct custom){ .rails = nli_commonest(survey->votes, count), .model = NLI_NONE };
	if (custom->rails > RAILS_MAX)
		return false;
	for (unsigned rail = 0; rail < custom->rails; rail++) {
		custom->leaves[rail] = agreed_leaf(survey, hosts, count, custom->rails, rail);
		for (unsigned other = 0; other < rail; other++)
			differ |=
				NLI_MAX(custom->leaves[rail], custom->leaves[other]) != NLI_NONE &&
				custom->leaves[rail] != custom->leaves[other];
	}
	for (uint32_t i = 0; i < count && custom->model == NLI_NONE; i++)
		if (count_cabled(fabric, hosts[i]) == custom->rails)
			custom->model = hosts[i];
	return differ;
}

/* On a host with a rail down, the numbers follow the leaves, so go by the device's name. */
static uint32_t intended_rail(const struct netloc_fabric *fabric, const struct custom *custom,
			      uint32_t cabled, uint32_t port)
{
	const struct nli_port *own = nli_port(fabric, port);
	const char *device = nli_string(fabric, nli_node(fabric, own->node)->device);

	if (cabled == custom->rails)
		return own->rail;
	for (unsigned rail = 0; rail < custom->rails && *device; rail++) {
		const struct nli_port *model =
			nli_port(fabric, nli_host_port(fabric, custom->model, rail));

		if (model->number == own->number &&
		    !strcmp(device, nli_string(fabric, nli_node(fabric, model->node)->device)))
			return rail;
	}
	return NLI_NONE;
}

static void find_strays(struct survey *survey, const struct custom *custom, uint32_t host)
{
	const struct netloc_fabric *fabric = survey->check->fabric;
	uint32_t cabled = count_cabled(fabric, host);
	size_t before = survey->strays.count;

	for (unsigned i = 0; i < cabled && cabled <= custom->rails && 2 * cabled > custom->rails;
	     i++) {
		uint32_t port = nli_host_port(fabric, host, i),
			 rail = intended_rail(fabric, custom, cabled, port);
		struct stray *stray;

		if (rail >= custom->rails) {
			survey->strays.count = before;
			return;
		}
		if (custom->leaves[rail] == NLI_NONE ||
		    custom->leaves[rail] == nli_peer_node(fabric, port))
			continue;
		stray = nli_check_memory(survey->check, NLI_APPEND(&survey->strays));
		if (stray)
			*stray = (struct stray){ .port = port, .leaf = custom->leaves[rail] };
	}
}

/* The stray that is where this one belongs, and belongs where this one is; its own host's first. */
static struct stray *find_partner(const struct survey *survey, const struct stray *stray)
{
	const struct netloc_fabric *fabric = survey->check->fabric;

	for (struct stray *other = (struct stray *)stray + 1;
	     other < survey->strays.items + survey->strays.count; other++)
		if (!other->is_told && other->leaf == nli_peer_node(fabric, stray->port) &&
		    stray->leaf == nli_peer_node(fabric, other->port))
			return other;
	return NULL;
}

static void tell(struct survey *survey, struct nli_finding *finding, const struct stray *stray)
{
	struct nli_check *check = survey->check;
	const struct netloc_fabric *fabric = check->fabric;
	struct stray *partner = find_partner(survey, stray);

	nli_finding_append(check, finding, "%s%s %s at %s", *finding->message ? "; " : "",
			   partner ? "swap the cables of" : "move the cable of",
			   nli_port_label(fabric, stray->port).text,
			   nli_port_label(fabric, nli_port(fabric, stray->port)->peer).text);
	nli_finding_add_cable(check, finding, stray->port);
	if (!partner) {
		nli_finding_append(check, finding, " to %s", nli_node_name(fabric, stray->leaf));
		return;
	}
	partner->is_told = true;
	nli_finding_append(check, finding, " and %s at %s",
			   nli_port_label(fabric, partner->port).text,
			   nli_port_label(fabric, nli_port(fabric, partner->port)->peer).text);
	nli_finding_add_cable(check, finding, partner->port);
}

static uint32_t host_of(const struct netloc_fabric *fabric, const struct stray *stray)
{
	return nli_node(fabric, nli_port(fabric, stray->port)->node)->host;
}

/* The host, and where each of its stray cables is now. */
static struct netloc_error name_state(const struct survey *survey, const struct stray *first)
{
	const struct netloc_fabric *fabric = survey->check->fabric;
	struct netloc_error state;

	nli_error_set(&state, "%s", nli_host_name(fabric, host_of(fabric, first)));
	for (const struct stray *stray = first;
	     stray < survey->strays.items + survey->strays.count &&
	     host_of(fabric, stray) == host_of(fabric, first);
	     stray++)
		nli_error_set(&state, "%s %s", state.text,
			      nli_port_label(fabric, nli_port(fabric, stray->port)->peer).text);
	return state;
}

static void report(struct survey *survey)
{
	struct nli_finding *finding = NULL;
	uint32_t host = NLI_NONE;

	for (size_t i = 0; i < survey->strays.count; i++) {
		const struct stray *stray = &survey->strays.items[i];

		if (stray->is_told)
			continue;
		if (host != host_of(survey->check->fabric, stray))
			finding = nli_finding_add(survey->check, NLI_MISWIRED_RAIL,
						  NLI_SEVERITY_WARNING, stray->port,
						  name_state(survey, stray).text);
		host = host_of(survey->check->fabric, stray);
		if (finding)
			tell(survey, finding, stray);
	}
}

static int compare_hosts(const void *a, const void *b, void *group_of)
{
	uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
	int order = NLI_ORDER(((const uint32_t *)group_of)[x], ((const uint32_t *)group_of)[y]);

	return order ? order : NLI_ORDER(x, y);
}

static void survey_groups(struct survey *survey, uint32_t *hosts, uint32_t *group_of)
{
	const struct netloc_fabric *fabric = survey->check->fabric;
	uint32_t count = 0;

	for (uint32_t host = 0; host < nli_count(fabric, NLI_SECTION_HOSTS); host++)
		if (nli_host(fabric, host)->named)
			hosts[count++] = host;
	nli_sort(hosts, count, sizeof(*hosts), compare_hosts, group_of);
	for (uint32_t first = 0, end; first < count; first = end) {
		struct custom custom;

		for (end = first + 1;
		     end < count && group_of[hosts[end]] == group_of[hosts[first]];)
			end++;
		if (find_custom(survey, hosts + first, end - first, &custom))
			for (uint32_t i = first; i < end; i++)
				find_strays(survey, &custom, hosts[i]);
	}
}

void nli_check_rails(struct nli_check *check)
{
	struct netloc_fabric *fabric = (struct netloc_fabric *)check->fabric;
	size_t hosts = nli_count(fabric, NLI_SECTION_HOSTS);
	struct survey survey = { check,
				 .votes = nli_check_memory(check, nli_indices_new(2 * hosts)) };
	struct nli_groups groups = { 0 };

	check->failed |=
		nli_groups_build(&groups,
				 &(struct netloc_snapshot){ .fabrics = { &fabric, 1, 1 } }) < 0;
	if (survey.votes && !check->failed) {
		survey_groups(&survey, survey.votes + hosts, groups.of_hosts.items[0]);
		report(&survey);
	}
	nli_groups_release(&groups);
	free(survey.votes);
	free(survey.strays.items);
}
