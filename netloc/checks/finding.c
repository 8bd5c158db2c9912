/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/checks/finding.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/model/guest-data.h"
#include "netloc/model/lookup.h"
#include "netloc/util/hostlist.h"

void *nli_check_memory(struct nli_check *check, void *pointer)
{
	check->failed |= !pointer;
	return pointer;
}

void *nli_check_own(struct nli_check *check, void *memory)
{
	void **slot = nli_check_memory(check, memory ? NLI_APPEND(&check->owned) : NULL);

	if (!slot) {
		free(memory);
		return NULL;
	}
	*slot = memory;
	return memory;
}

struct nli_finding *nli_finding_add(struct nli_check *check, enum nli_finding_kind kind,
				    uint32_t port, const char *subject)
{
	struct nli_finding *finding = nli_check_own(check, malloc(sizeof(*finding)));
	struct nli_finding **slot = finding ? NLI_APPEND(&check->findings) : NULL;

	if (!nli_check_memory(check, slot)) {
		check->discarded = (struct nli_finding){ check, .hosts.fabric = check->fabric };
		return &check->discarded;
	}
	*finding = (struct nli_finding){ check, kind, check->defs[kind].severity,
					 check->defs[kind].cause,
					 .subject = nli_check_own(check, strdup(subject)) };
	*slot = finding;
	check->failed |= nli_hostset_init(&finding->hosts, check->fabric) < 0;
	if (port != NLI_NONE)
		nli_finding_add_ends(finding, port, NLI_NONE);
	return finding;
}

void nli_finding_append(struct nli_finding *finding, const char *format, ...)
{
	struct netloc_error more;
	va_list args;
	char *joined;

	va_start(args, format);
	nli_error_vset(&more, format, args);
	va_end(args);
	if (finding->check->failed ||
	    asprintf(&joined, "%s%s", finding->message ? finding->message : "", more.text) < 0) {
		finding->check->failed = true;
		return;
	}
	free(finding->message);
	finding->message = joined;
}

void nli_finding_add_ends(struct nli_finding *finding, uint32_t port, uint32_t expected_node)
{
	struct nli_check *check = finding->check;
	bool is_last =
		finding->ends.count && finding->ends.items[finding->ends.count - 1].port == port;

	if (check->failed || (!is_last && !nli_check_memory(check, NLI_APPEND(&finding->ends))))
		return;
	finding->ends.items[finding->ends.count - 1] =
		(struct nli_ends){ port, nli_port(check->fabric, port)->peer, expected_node, NULL };
}

void nli_finding_add_hosts_below(struct nli_finding *finding, uint32_t node)
{
	finding->check->failed |= nli_hostset_add_below(&finding->hosts, node) < 0;
}

void nli_finding_add_own_host(struct nli_finding *finding, const char *name)
{
	const struct netloc_fabric *fabric = finding->check->fabric;

	if (finding->check->failed || !nli_is_name(name))
		return;
	nli_hostset_add_port(&finding->hosts,
			     nli_host_port(fabric, nli_find_host(fabric, name), 0));
	finding->check->failed |= NLI_PUSH(&finding->own_hosts, name) < 0;
}

int nli_finding_hosts(const struct nli_finding *finding, struct nli_texts *names)
{
	const struct netloc_fabric *fabric = finding->check->fabric;
	int rc = 0;

	*names = (struct nli_texts){ 0 };
	NLI_EACH_HOST(fabric, host)
		if (!rc && nli_hostset_has(&finding->hosts, host))
			rc = NLI_PUSH(names, nli_last_host_name(fabric, host));
	NLI_EACH(name, &finding->own_hosts)
		if (!rc && nli_find_host(fabric, *name) == NLI_NONE)
			rc = NLI_PUSH(names, *name);
	if (finding->own_hosts.count || nli_count(fabric, NLI_SECTION_BASELINE_PORTS))
		nli_names_sort_unique(names);
	return rc;
}

bool nli_finding_touches_all(const struct nli_finding *finding)
{
	return (!finding->own_hosts.count && !nli_hostset_count(&finding->hosts)) ||
	       finding->kind == NLI_SCAN_FAILED || finding->kind == NLI_SUBNET_MANAGER;
}

char *nli_finding_hostlist(const struct nli_finding *finding, uint32_t *count)
{
	struct nli_texts names;
	char *text = NULL;

	if (!nli_finding_hosts(finding, &names))
		text = nli_hostlist_compress(names.items, names.count);
	*count = (uint32_t)names.count;
	free(names.items);
	return text;
}

void nli_finding_add_cable(struct nli_finding *finding, uint32_t port)
{
	const struct netloc_fabric *fabric = finding->check->fabric;
	const uint32_t ends[] = { port, nli_port(fabric, port)->peer };
	bool joins_switches = nli_is_switch(fabric, nli_port(fabric, port)->node) &&
			      nli_is_switch(fabric, nli_peer_node(fabric, port));

	nli_finding_add_ends(finding, port, NLI_NONE);
	for (int i = 0; i < 2 && ends[i] != NLI_NONE; i++) {
		finding->routes += finding->check->port_routes[ends[i]];
		if (nli_node(fabric, nli_port(fabric, ends[i])->node)->host != NLI_NONE)
			nli_finding_add_own_host(
				finding, nli_node_name(fabric, nli_port(fabric, ends[i])->node));
		if (joins_switches && !nli_is_uplink(fabric, ends[!i]))
			nli_finding_add_hosts_below(finding, nli_port(fabric, ends[i])->node);
	}
}
