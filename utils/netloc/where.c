/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc where */
#include <stdlib.h>
#include <string.h>

#include "netloc/formats/json/records.h"
#include "netloc/hwloc/near-port.h"
#include "netloc/hwloc/position.h"
#include "netloc/query/endpoint.h"
#include "netloc/util/context.h"
#include "utils/netloc/table.h"

#define KNOWN \
	"name,host,device,port,guid,state,pci,numa,gpus,affinity,switch,switch_port,rate,gbps,rail,fabric"
#define KNOWN_BY_GPU \
	"host,gpu,gpu_name,gpu_pci,numa,device,port,affinity,switch,switch_port,rate,gbps,rail,fabric"

/* `port` may be NLI_NONE, for a device that is on no fabric. */
static json_t *describe_outside(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_port *near = nli_port(fabric, port), *far = nli_port(fabric, near->peer);
	const struct nli_member members[] = {
		{ "switch", nli_json_text(nli_node_label(fabric, far->node).text) },
		{ "switch_port", nli_json_number(far->number, 0) },
		{ "rate", nli_json_text(nli_cable_rate_name(fabric, port).text) },
		{ "gbps", nli_json_gbps(nli_cable_mbps(fabric, port)) },
		{ "rail", nli_json_number(near->rail, NLI_NO_RAIL) },
		{ "fabric", nli_json_text(port == NLI_NONE ? "" : nli_fabric_name(fabric)) },
	};

	return NLI_JSON_OBJECT(members);
}

struct report {
	const struct nli_attach_context *attach;
	const char *host;
	hwloc_topology_t topology; /* NULL if it is unknown */
	bool is_running; /* the topology is this machine's as it is now, and not from a file */
	json_t *rows;
};

static bool shares(const struct netloc_fabric *fabric, hwloc_obj_t device, uint32_t port)
{
	struct nli_device_ports found = nli_device_ports(fabric, device);

	for (unsigned i = 0; i < found.count; i++)
		if (found.ports[i] == port)
			return found.are_shared;
	return false;
}

/* `number` is the device's own for the port; `index` is NLI_NONE if that is on no fabric. */
static void add_row(struct report *report, const struct netloc_fabric *fabric, uint32_t index,
		    hwloc_obj_t device, unsigned number)
{
	const struct nli_port *port = nli_port(fabric, index);
	const struct nli_node *node = nli_node(fabric, port->node);
	const char *name = nli_string(fabric, node->device);
	bool has_own_guid = device && (index == NLI_NONE || shares(fabric, device, index));
	struct nli_osdev_port own = { 0 };

	if (device && device->name && nli_is_name(device->name))
		name = device->name;
	/* A file may be from before the cable was pulled. */
	if (device && report->is_running)
		nli_osdev_port(device, NLI_MAX(number, 1), &own);
	const struct nli_member members[] = {
		{ "name", nli_json_text(nli_node_label(fabric, port->node).text) },
		{ "host", nli_json_text(report->host) },
		{ "device", nli_json_text(name) },
		{ "port", nli_json_number(number, 0) },
		{ "guid", nli_json_guid(has_own_guid ? nli_osdev_node_guid(device) : node->guid) },
		{ "state", nli_json_text(nli_enum_name(nli_state_names,
						       own.state ? own.state : port->state)) },
	};
	nli_json_push(&report->rows,
		      nli_json_join(nli_json_join(NLI_JSON_OBJECT(members),
						  nli_json_locality(report->topology, device)),
				    describe_outside(fabric, index)));
}

static hwloc_obj_t device_of(const struct report *report, const struct netloc_fabric *fabric,
			     uint32_t port)
{
	if (!report->topology)
		return NULL;
	return nli_adapter_device(report->topology, fabric, nli_port(fabric, port)->node);
}

static hwloc_obj_t next_device(const struct report *report, hwloc_obj_t previous)
{
	return report->topology ? hwloc_get_next_osdev(report->topology, previous) : NULL;
}

/* A port has a row unless it is known only through the devices that share its cable. */
static void add_own_row(struct report *report, const struct netloc_fabric *fabric, uint32_t port)
{
	hwloc_obj_t own = device_of(report, fabric, port);

	for (hwloc_obj_t device = NULL; !own && (device = next_device(report, device));)
		if (shares(fabric, device, port))
			return;
	add_row(report, fabric, port, own, nli_port(fabric, port)->number);
}

static bool has_own_row(const struct report *report, hwloc_obj_t device)
{
	for (size_t i = 0; i < report->attach->snapshot->fabrics.count; i++) {
		const struct nli_position *position = &report->attach->positions[i];

		for (unsigned j = 0; j < position->port_count; j++)
			if (device_of(report, position->fabric, position->ports[j]) == device)
				return true;
	}
	return false;
}

/* Returns whether it shares any cable. */
static bool add_shared_rows(struct report *report, hwloc_obj_t device)
{
	bool any = false;

	NLI_EACH_FABRIC(report->attach->snapshot, fabric) {
		struct nli_device_ports found = nli_device_ports(fabric, device);

		for (unsigned i = 0; i < found.count && found.are_shared; i++) {
			if (nli_node(fabric, nli_port(fabric, found.ports[i])->node)->host ==
			    NLI_NONE)
				continue;
			add_row(report, fabric, found.ports[i], device, i + 1);
			any = true;
		}
	}
	return any;
}

static enum status print_rows(const struct cli *cli, struct report *report)
{
	const struct netloc_snapshot *snapshot = report->attach->snapshot;
	bool lists_others = !*nli_ctx_text(&cli->ctx, NLI_OPTION_FABRIC);
	unsigned fabrics = 0;

	report->rows = json_array();
	for (size_t i = 0; i < snapshot->fabrics.count; i++) {
		const struct nli_position *position = &report->attach->positions[i];

		fabrics += position->port_count > 0;
		for (unsigned j = 0; j < position->port_count; j++)
			add_own_row(report, position->fabric, position->ports[j]);
	}
	for (hwloc_obj_t device = NULL; (device = next_device(report, device));) {
		if (!nli_osdev_node_guid(device) || nli_osdev_is_smi(device) ||
		    has_own_row(report, device))
			continue;
		if (!add_shared_rows(report, device) && lists_others)
			add_row(report, snapshot->fabrics.items[0], NLI_NONE, device, 0);
	}
	return table_print(
		cli, report->rows, KNOWN,
		nli_path("host,device,port,numa,gpus,affinity,switch,switch_port,rate,rail%s",
			 fabrics > 1 ? ",fabric" : "")
			.text);
}

static json_t *describe_gpu(const struct report *report, const struct netloc_fabric *fabric,
			    const struct nli_gpus *gpus, unsigned index, struct nli_near_port near)
{
	hwloc_obj_t gpu = gpus->items[index];
	const char *device = near.device ? near.device->name : NULL;
	const struct nli_member members[] = {
		{ "host", nli_json_text(report->host) },
		{ "gpu", json_integer(index) },
		{ "gpu_name", nli_json_text(nli_gpu_name(gpu).text) },
		{ "gpu_pci", nli_json_text(nli_pci_address(gpu).text) },
		{ "numa", nli_json_numa_nodes(report->topology, gpu) },
		{ "device", nli_json_text(device && nli_is_name(device) ? device : "") },
		{ "port", nli_json_number(near.number, 0) },
		{ "affinity",
		  nli_json_text(nli_affinity_name(nli_common_ancestor(gpu, near.device))) },
	};

	return nli_json_join(NLI_JSON_OBJECT(members), describe_outside(fabric, near.port));
}

static enum status print_gpus(const struct cli *cli, const struct report *report,
			      const struct netloc_fabric *fabric)
{
	struct nli_near_port ports[NLI_GPUS_MAX];
	struct nli_hca_ports hcas;
	struct nli_gpus gpus;
	json_t *rows = json_array();

	nli_gpus_find(&gpus, report->topology);
	nli_hca_ports_find(&hcas, report->topology, fabric);
	nli_ports_of_gpus(&hcas, &gpus, ports);
	for (unsigned i = 0; i < gpus.count; i++)
		nli_json_push(&rows, describe_gpu(report, fabric, &gpus, i, ports[i]));
	if (!gpus.count)
		nli_log(&cli->ctx, NLI_LOG_WARNING, "%s has no GPU", report->host);
	return table_print(
		cli, rows, KNOWN_BY_GPU,
		"host,gpu,gpu_pci,numa,device,port,affinity,switch,switch_port,rate,rail");
}

static bool is_by_gpu(const struct cli *cli)
{
	return cli->grouping && !strcmp(cli->grouping, "gpu");
}

static enum status report_host(const struct cli *cli, const struct nli_attach_context *attach,
			       const char *guest)
{
	const struct nli_position *position = nli_position_main(attach);
	struct report report = { .attach = attach, .topology = attach->topology };
	struct nli_topology_cache cache = { 0 };
	struct netloc_error err = { "" };
	enum status status;

	if (!position && guest)
		return cli_fail("%s has an hwloc XML, but none of its devices is known to be on %s",
				guest, nli_snapshot_names(attach->snapshot).text);
	if (!position)
		return cli_fail("this machine is not on %s; name a host",
				nli_snapshot_names(attach->snapshot).text);
	report.host = guest ? guest : nli_host_name(position->fabric, position->host);
	report.is_running = report.topology && !guest && !attach->is_imported;
	if (!report.topology &&
	    nli_host_xml_load(&cli->source.hosts, report.host, &cache, &report.topology, &err) < 0)
		nli_log(&cli->ctx, is_by_gpu(cli) ? NLI_LOG_DEBUG : NLI_LOG_WARNING,
			"NUMA nodes and GPUs are unknown: %s", err.text);
	else if (!attach->topology)
		nli_stored_mark(report.topology, report.host);
	if (!is_by_gpu(cli))
		status = print_rows(cli, &report);
	else if (report.topology)
		status = print_gpus(cli, &report, position->fabric);
	else
		status = cli_fail("the GPUs are unknown: %s", err.text);
	if (report.topology != attach->topology)
		hwloc_topology_destroy(report.topology);
	nli_topology_cache_release(&cache);
	return status;
}

/* A virtual machine is no host of the fabric, which knows the card by its hypervisor's name. */
static int resolve(const struct cli *cli, struct nli_attach_context *attach, const char **guest,
		   struct netloc_error *err)
{
	const char *name = attach->host;
	struct nli_topology_cache cache = { 0 };
	struct netloc_error ignored;
	int rc = nli_host_resolve(attach->snapshot, name, &attach->host, err);

	if (rc < 0 &&
	    !nli_host_xml_load(&cli->source.hosts, name, &cache, &attach->topology, &ignored)) {
		nli_stored_mark(attach->topology, name);
		*guest = name;
		attach->host = "";
		rc = 0;
	}
	nli_topology_cache_release(&cache);
	return rc;
}

/* The row of what a port of a switch is cabled to, or of any other node's own port. */
static void add_place(struct report *report, const struct cli *cli,
		      const struct netloc_fabric *fabric, uint32_t port,
		      struct nli_topology_cache *cache)
{
	uint32_t host;
	struct netloc_error ignored;

	if (nli_is_switch(fabric, nli_port(fabric, port)->node))
		port = nli_port(fabric, port)->peer;
	if (port == NLI_NONE)
		return;
	host = nli_node(fabric, nli_port(fabric, port)->node)->host;
	report->host = nli_host_name(fabric, host);
	if (host == NLI_NONE || nli_host_xml_load(&cli->source.hosts, report->host, cache,
						  &report->topology, &ignored) < 0)
		report->topology = NULL;
	add_row(report, fabric, port, device_of(report, fabric, port),
		nli_port(fabric, port)->number);
	if (report->topology)
		hwloc_topology_destroy(report->topology);
}

/* A LID may be on several fabrics, and each then has its rows. */
static enum status report_place(const struct cli *cli, const char *name)
{
	struct report report = { .rows = json_array() };
	struct nli_topology_cache cache = { 0 };
	struct netloc_error err;
	unsigned fabrics = 0;
	int rc = 0;

	NLI_EACH_FABRIC(&cli->source.snapshot, fabric) {
		struct nli_endpoint place;

		rc = nli_place_find(fabric, name, &place, &err);
		if (rc == -EINVAL)
			break;
		fabrics += !rc;
		if (!rc && nli_port(fabric, place.port)->number)
			add_place(&report, cli, fabric, place.port, &cache);
		else if (!rc)
			NLI_EACH_PORT(fabric, place.node, port)
				add_place(&report, cli, fabric, port, &cache);
	}
	nli_topology_cache_release(&cache);
	if (!fabrics && rc != -EINVAL)
		nli_endpoint_fail_unknown(&cli->source.snapshot, name, &err);
	if (!fabrics || rc == -EINVAL) {
		json_decref(report.rows);
		return cli_fail("%s", err.text);
	}
	if (report.rows && !json_array_size(report.rows))
		nli_log(&cli->ctx, NLI_LOG_WARNING, "nothing is plugged in at %s", name);
	return table_print(
		cli, report.rows, KNOWN,
		nli_path("switch,switch_port,name,port,rate,rail%s", fabrics > 1 ? ",fabric" : "")
			.text);
}

static enum status run(struct cli *cli)
{
	struct nli_attach_context attach = { .ctx = &cli->ctx, .snapshot = &cli->source.snapshot };
	struct netloc_error err;
	const char *guest = NULL;
	enum status status;
	int rc;

	attach.host = nli_ctx_text(&cli->ctx, NLI_OPTION_HOST);
	if (cli->operand_count)
		attach.host = cli->operands[0];
	if (cli->grouping && !is_by_gpu(cli) && strcmp(cli->grouping, "adapter") != 0)
		return cli_fail("--by takes adapter or gpu, not '%s'", cli->grouping);
	if (cli_open(cli))
		return STATUS_FAILED;
	if (*attach.host)
		rc = resolve(cli, &attach, &guest, &err);
	else
		rc = nli_topology_local(&attach.topology, HWLOC_TYPE_FILTER_KEEP_NONE, &err);
	if (rc < 0 && cli->operand_count && !is_by_gpu(cli))
		return report_place(cli, cli->operands[0]);
	if (rc < 0)
		return cli_fail("%s", err.text);
	attach.scanned_here = cli->source.is_live;
	attach.is_imported = attach.topology && nli_topology_is_imported(attach.topology);
	if (nli_positions_find(&attach) < 0)
		status = cli_fail("out of memory");
	else
		status = report_host(cli, &attach, guest);
	free(attach.positions);
	if (attach.topology)
		hwloc_topology_destroy(attach.topology);
	return status;
}

const struct command command_where = {
	.name = "where",
	.operands = "[HOST|SWITCH[:PORT]|LID|GUID]",
	.summary =
		"Show a host's adapters with their GPUs and switch ports, or what is plugged in at an address",
	.flag_groups = FLAGS_INPUT | FLAGS_WHERE | FLAGS_DEVICES | FLAGS_JSON | FLAGS_COLUMNS,
	.max_operands = 1,
	.run = run,
	.details =
		"Without HOST it shows this machine. Another host's NUMA nodes and GPUs need its hwloc XML.\n"
		"AFFINITY is where the adapter and those GPUs meet: pci-switch, host-bridge, numa, package\n"
		"or machine. Virtual functions and Socket Direct devices show the cable that they share.\n"
		"For a switch, or an address as a log spells it, it shows what is plugged in there.\n"
		"\nColumns: " KNOWN "\nWith --by gpu: " KNOWN_BY_GPU,
	.examples = "  netloc where\n"
		    "  netloc where gpu07 --columns device,gpus,switch\n"
		    "  netloc where gpu07 --by gpu\n"
		    "  netloc where leaf1:3\n"
		    "  netloc where lid=9\n",
};
