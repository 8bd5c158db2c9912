/* SPDX-License-Identifier: BSD-3-Clause */
/* Fabrics that hosts' topologies show, and that no scan from here reached. */
#include <stdlib.h>

#include "netloc/hwloc/host-xml-set.h"
#include "netloc/model/lookup.h"
#include "netloc/model/scan-request.h"
#include "netloc/util/log.h"

#define HOSTS_SHOWN 8

/* An Ethernet port has no LID, even when active. */
static bool is_out_of_reach(const struct nli_host_xml_port *known,
			    const struct netloc_snapshot *snapshot)
{
	if (known->port.state != NLI_STATE_ACTIVE || !known->port.lid ||
	    nli_is_omni_path(known->device))
		return false;
	for (size_t i = 0; i < snapshot->fabrics.count; i++)
		if (nli_find_port(snapshot->fabrics.items[i], known->port.guid) != NLI_NONE ||
		    (!known->port.guid &&
		     nli_find_node(snapshot->fabrics.items[i], known->node_guid) != NLI_NONE))
			return false;
	return true;
}

static int compare_ports(const void *a, const void *b, void *unused)
{
	const struct nli_host_xml_port *x = a, *y = b;

	(void)unused;
	return x->port.subnet != y->port.subnet ? NLI_ORDER(x->port.subnet, y->port.subnet)
						: NLI_ORDER(x->host, y->host);
}

static void tell_subnet(const struct nli_host_xml_set *hosts, const struct netloc_ctx *ctx,
			const struct nli_host_xml_port *ports, size_t count)
{
	struct netloc_error list = { "" };
	size_t named = 0;

	for (size_t i = 0; i < count; i++)
		if ((!i || ports[i].host != ports[i - 1].host) && ++named <= HOSTS_SHOWN)
			nli_error_set(&list, "%s%s%s:%s", list.text, i ? ", " : "",
				      hosts->hosts.items[ports[i].host].name, ports[i].device);
	if (named > HOSTS_SHOWN)
		nli_error_set(&list, "%s and %zu more hosts", list.text, named - HOSTS_SHOWN);
	nli_log(ctx, NLI_LOG_WARNING,
		"a fabric with the prefix %s is out of this host's reach; to add it, gather on one of %s",
		nli_guid_colons(ports->port.subnet).text, list.text);
}

void nli_hosts_tell_unreached(const struct nli_host_xml_set *hosts, const struct netloc_ctx *ctx,
			      const struct netloc_snapshot *snapshot)
{
	struct nli_host_xml_port *ports = NLI_NEW(struct nli_host_xml_port, hosts->ports.count);
	size_t count = 0;

	for (size_t i = 0; ports && i < hosts->ports.count; i++)
		if (is_out_of_reach(&hosts->ports.items[i], snapshot))
			ports[count++] = hosts->ports.items[i];
	nli_sort(ports, count, sizeof(*ports), compare_ports, NULL);
	for (size_t first = 0, end; first < count; first = end) {
		for (end = first + 1;
		     end < count && ports[end].port.subnet == ports[first].port.subnet;)
			end++;
		tell_subnet(hosts, ctx, ports + first, end - first);
	}
	free(ports);
}
