/* SPDX-License-Identifier: BSD-3-Clause */
/* The walk of the fabric, by libibnetdisc. Whatever it lost, it leaves NULL or zero. */
#include <infiniband/ibnetdisc.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "netloc/ib/scan.h"

/* A silent node holds up all its other MADs, so it waits this part of the timeout. Our walk asks
 * again. */
#define TIMEOUT_PART 10

static bool is_blank(const uint8_t *attribute)
{
	static const uint8_t blank[IB_SMP_DATA_SIZE];

	return !memcmp(attribute, blank, sizeof(blank));
}

static void copy_port(struct nli_seen_port *port, const ibnd_port_t *found)
{
	memcpy(port->info, found->info, sizeof(port->info));
	port->has_info = nli_field(port->info, IB_PORT_STATE_F) != 0;
	port->has_ext_info = !is_blank(found->ext_info);
	port->is_fdr10 = nli_ext_info_is_fdr10(found->ext_info);
	if (port->node->kind != NLI_KIND_SWITCH)
		port->guid = found->guid;
}

static void copy_node(struct nli_seen_node *node, const ibnd_node_t *found)
{
	/* A description may fill all its 64 bytes, and the library copies a 65th. */
	memcpy(node->description, found->nodedesc, IB_SMP_DATA_SIZE);
	memcpy(node->switch_info, found->switchinfo, sizeof(node->switch_info));
	node->has_description = node->description[0];
	node->has_switch_info = !is_blank(node->switch_info);
	for (unsigned number = 0; number <= node->port_count; number++)
		if (found->ports[number])
			copy_port(&node->ports[number], found->ports[number]);
}

static struct nli_seen_port *find_port(const struct nli_scan *scan, const ibnd_node_t *found,
				       int number)
{
	struct nli_seen_node *node = found ? nli_scan_find_node(scan, found->guid) : NULL;

	return node && number >= 0 && number <= node->port_count ? &node->ports[number] : NULL;
}

static void copy_cables(const struct nli_scan *scan, const ibnd_node_t *found)
{
	for (int number = 1; number <= found->numports; number++) {
		const ibnd_port_t *far =
			found->ports[number] ? found->ports[number]->remoteport : NULL;
		struct nli_seen_port *port = find_port(scan, found, number);

		if (port && far && far->remoteport == found->ports[number])
			port->peer = find_port(scan, far->node, far->portnum);
	}
}

static int copy_fabric(struct nli_scan *scan, const ibnd_fabric_t *fabric)
{
	for (const ibnd_node_t *found = fabric->nodes; found; found = found->next) {
		struct nli_seen_node *node;

		if (nli_scan_find_node(scan, found->guid))
			continue;
		node = nli_scan_add_node(scan, found->info);
		if (!node)
			return nli_fail_memory(scan->err);
		copy_node(node, found);
	}
	for (const ibnd_node_t *found = fabric->nodes; found; found = found->next)
		copy_cables(scan, found);
	scan->origin = find_port(scan, fabric->from_node, fabric->from_portnum);
	return scan->origin ? nli_scan_find_dr_paths(scan) : 0;
}

static void give_up(int signal)
{
	static const char message[] = "libibnetdisc used up half of the deadline\n";

	(void)signal;
	_exit(write(STDERR_FILENO, message, sizeof(message) - 1) < 0 ? 2 : 1);
}

/*
 * It can neither be stopped nor tell what it has so far. So the process ends half-way to its alarm,
 * and the parent has time for our own walk.
 */
static ibnd_fabric_t *discover_in_time(const struct nli_request *request, ibnd_config_t *config)
{
	unsigned half_s = (request->deadline_s + 1) / 2, whole_s = alarm(half_s), spent_s;
	ibnd_fabric_t *fabric;

	signal(SIGALRM, give_up);
	fabric = ibnd_discover_fabric((char *)request->device, (int)request->port, NULL, config);
	spent_s = half_s - alarm(0);
	signal(SIGALRM, SIG_DFL);
	alarm(whole_s > spent_s ? whole_s - spent_s : 1);
	return fabric;
}

int nli_scan_discover(struct nli_scan *scan)
{
	const struct nli_request *request = scan->request;
	ibnd_config_t config = {
		.max_smps = request->window,
		.timeout_ms = request->timeout_ms / TIMEOUT_PART + 1,
		.retries = 1,
		.mkey = request->m_key,
		.flags = IBND_CONFIG_MLX_EPI, /* or FDR10 looks like QDR */
	};
	ibnd_fabric_t *fabric = discover_in_time(request, &config);
	int rc = fabric ? copy_fabric(scan, fabric) : 0;

	scan->discovery_mads = fabric ? fabric->total_mads_used : 0;
	ibnd_destroy_fabric(fabric);
	if (!scan->origin)
		nli_scan_free_nodes(scan);
	return rc;
}
