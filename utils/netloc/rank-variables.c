/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/rank-variables.h"

#include <fnmatch.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/hwloc/position.h"
#include "netloc/hwloc/rank.h"
#include "netloc/model/lookup.h"
#include "netloc/model/main-fabric.h"

static bool share_hosts(const struct netloc_fabric *a, const struct netloc_fabric *b)
{
	NLI_EACH_HOST(a, host)
		if (nli_host(a, host)->named &&
		    nli_find_host(b, nli_host_name(a, host)) != NLI_NONE)
			return true;
	return false;
}

/* Active InfiniBand ports of the machine that no fabric of the snapshot has. */
static unsigned count_unknown_ports(const struct nli_attach_context *attach)
{
	unsigned count = 0;

	for (hwloc_obj_t device = NULL;
	     (device = hwloc_get_next_osdev(attach->topology, device));) {
		struct nli_osdev_port port;
		bool is_known = false;

		if (!nli_osdev_port(device, 1, &port) || port.state != NLI_STATE_ACTIVE ||
		    !port.lid || nli_osdev_is_smi(device) || nli_device_is_virtual(device))
			continue;
		NLI_EACH_FABRIC(attach->snapshot, fabric) {
			struct nli_device_ports found = nli_device_ports(fabric, device);

			is_known |= found.count && found.ports[0] != NLI_NONE;
		}
		count += !is_known;
	}
	return count;
}

/* A rank on the wrong fabric is slow, or cannot reach its peers; so no guess is made. */
static int check_fabric(const struct nli_attach_context *attach, const struct nli_position *main,
			const struct nli_hca_ports *hcas, struct netloc_error *err)
{
	static const char advice[] = "name the job's fabric in NETLOC_FABRIC";
	const char *name = nli_fabric_name(main->fabric);
	uint64_t rank = nli_fabric_rank(main->fabric);

	if (*nli_ctx_text(attach->ctx, NLI_OPTION_FABRIC))
		return 0;
	for (size_t i = 0; i < attach->snapshot->fabrics.count; i++) {
		const struct nli_position *other = &attach->positions[i];

		if (other != main && other->port_count && nli_fabric_rank(other->fabric) == rank)
			return nli_fail(err, -ENOTUNIQ, "%s and %s are equally fast; %s", name,
					nli_fabric_name(other->fabric), advice);
		if (nli_fabric_rank(other->fabric) > rank &&
		    share_hosts(main->fabric, other->fabric))
			return nli_fail(
				err, -ENETUNREACH,
				"this host is not on %s, and the slower %s may be for storage; %s",
				nli_fabric_name(other->fabric), name, advice);
	}
	if (count_unknown_ports(attach) > hcas->count)
		return nli_fail(
			err, -ENETUNREACH,
			"the snapshot lacks most of this host's active ports, so %s may be for storage; gather again, or %s",
			name, advice);
	return 0;
}

/* Not by building the fabric anew, as other commands do: every rank would. */
static void keep_devices(struct nli_hca_ports *hcas, const struct nli_texts *patterns)
{
	unsigned kept = 0;

	for (unsigned i = 0; i < hcas->count; i++) {
		const char *name = hcas->items[i].device->name;
		bool is_kept = !patterns->count;

		if (!name || !nli_is_name(name))
			continue;
		NLI_EACH(pattern, patterns)
			is_kept |= !fnmatch(*pattern, name, 0);
		if (is_kept)
			hcas->items[kept++] = hcas->items[i];
	}
	hcas->count = kept;
}

/* With the option `host`, a machine that has none of that host's HCAs stands in for it. */
static int find_ports(struct cli *cli, struct nli_attach_context *attach,
		      struct nli_hca_ports *hcas, struct netloc_error *err)
{
	struct nli_topology_cache cache = { 0 };
	const char *chosen = nli_ctx_text(&cli->ctx, NLI_OPTION_FABRIC);
	const struct nli_position *main;
	hwloc_topology_t stored;
	int rc = 0;

	if (nli_positions_find(attach) < 0)
		return nli_fail_memory(err);
	main = nli_position_main(attach);
	if (!main)
		return nli_fail(err, -ENOENT, "%s is not on %s",
				*attach->host ? attach->host : "this machine",
				*chosen ? chosen : nli_snapshot_names(attach->snapshot).text);
	nli_hca_ports_find(hcas, attach->topology, main->fabric);
	if (!hcas->count && *attach->host) {
		const char *name = nli_host_name(main->fabric, main->host);

		rc = nli_host_xml_load(&cli->source.hosts, name, &cache, &stored, err);
		nli_topology_cache_release(&cache);
		if (rc < 0)
			return rc;
		hwloc_topology_destroy(attach->topology);
		attach->topology = stored;
		nli_stored_mark(stored, name);
		nli_hca_ports_find(hcas, stored, main->fabric);
	}
	rc = check_fabric(attach, main, hcas, err);
	keep_devices(hcas, &cli->open_options.devices);
	return rc;
}

static struct nli_label name_port(const struct nli_near_port *port)
{
	return nli_label("%s:%u", port->device->name, port->number);
}

static int compare_names(const void *a, const void *b)
{
	return nli_natural_compare(name_port(a).text, name_port(b).text);
}

/* "mlx5_0:1,mlx5_1:1" */
static struct nli_path list_working(const struct nli_hca_ports *hcas)
{
	struct nli_hca_ports sorted = *hcas;
	struct nli_path list = { "" };

	nli_sort(sorted.items, sorted.count, sizeof(*sorted.items), compare_names);
	for (unsigned i = 0; i < sorted.count; i++)
		if (sorted.items[i].works)
			list = nli_path("%s%s%s", list.text, *list.text ? "," : "",
					name_port(&sorted.items[i]).text);
	return list;
}

/* With an HCA as its only device and no transport for one, UCX would not start. */
static bool ucx_may_use_infiniband(void)
{
	const char *transports = getenv("UCX_TLS");
	struct nli_path words = nli_path("%s", transports ? transports : "all");
	bool excludes = *words.text == '^', has_rc = false, has_ud = false, has_dc = false;

	for (char *rest = words.text + excludes; rest;) {
		const char *word = strsep(&rest, ",");

		word += *word == '\\';
		if (!strcmp(word, "ib") || !strcmp(word, "all"))
			return !excludes;
		has_rc |= nli_starts_with(word, "rc");
		has_ud |= nli_starts_with(word, "ud");
		has_dc |= nli_starts_with(word, "dc");
	}
	/* Not every HCA has DC. */
	return excludes ? !has_rc || !has_ud : has_rc || has_ud || has_dc;
}

static void set_default(json_t **variables, const char *name, const char *value)
{
	if (!getenv(name))
		nli_json_set(variables, name, json_string(value));
}

/* The IPoIB interface beside a device; NULL if it has none. */
static const char *interface_of(hwloc_obj_t device)
{
	for (hwloc_obj_t other = device->parent->io_first_child;
	     other && device->parent->type == HWLOC_OBJ_PCI_DEVICE; other = other->next_sibling)
		if (other->name && nli_is_name(other->name) &&
		    hwloc_obj_get_info_by_name(other, "Address"))
			return other->name;
	return NULL;
}

/* It or one of its partitions, such as ib0.8001, that is up with an address; or empty. */
static struct nli_label find_addressed(const char *interface)
{
	size_t length = strlen(interface);
	struct ifaddrs *all;
	struct nli_label found = { "" };

	if (getifaddrs(&all) < 0)
		return found;
	for (const struct ifaddrs *own = all; own && !*found.text; own = own->ifa_next) {
		const struct sockaddr_in6 *address = (const void *)own->ifa_addr;

		if (!address || !(own->ifa_flags & IFF_UP) || strchr(own->ifa_name, '\'') ||
		    strncmp(own->ifa_name, interface, length) != 0 ||
		    !strchr(".:", own->ifa_name[length]))
			continue;
		if (own->ifa_addr->sa_family == AF_INET ||
		    (own->ifa_addr->sa_family == AF_INET6 &&
		     !IN6_IS_ADDR_LINKLOCAL(&address->sin6_addr)))
			found = nli_label("%s", own->ifa_name);
	}
	freeifaddrs(all);
	return found;
}

static bool begins_other_name(hwloc_obj_t device)
{
	for (hwloc_obj_t other = nli_osdev_first(device); other; other = other->next_cousin)
		if (other != device && other->name && nli_starts_with(other->name, device->name))
			return true;
	return false;
}

/*
 * libfabric's verbs provider connects only through a device whose interface has an address, so it
 * must not be held to another. It takes each name as a prefix: mlx5_1 also admits mlx5_10.
 */
static void set_libfabric(json_t **variables, hwloc_topology_t topology, hwloc_obj_t device)
{
	const char *interface = interface_of(device);
	struct nli_label addressed = nli_label("%s", interface ? interface : "");

	if (interface && hwloc_topology_is_thissystem(topology))
		addressed = find_addressed(interface);
	if (getenv("FI_VERBS_DEVICE_NAME") || getenv("FI_VERBS_IFACE") ||
	    (interface && !*addressed.text))
		return;
	set_default(variables, "FI_VERBS_DEVICE_NAME", device->name);
	if (interface && begins_other_name(device))
		set_default(variables, "FI_VERBS_IFACE", addressed.text);
}

/* `own` is NULL for a rank that is to use all the ports. */
static json_t *choose_variables(hwloc_topology_t topology, const struct nli_near_port *own,
				const char *all)
{
	json_t *variables = json_object();

	if (ucx_may_use_infiniband())
		set_default(&variables, "UCX_NET_DEVICES", own ? name_port(own).text : all);
	/* NCCL shares the list out by itself. Without the "=", mlx5_1 would also mean mlx5_10. */
	set_default(&variables, "NCCL_IB_HCA", nli_path("=%s", all).text);
	if (own)
		set_libfabric(&variables, topology, own->device);
	return variables;
}

static int describe(const struct nli_hca_ports *hcas, json_t **reportp, struct netloc_error *err)
{
	struct nli_rank rank = nli_rank_of_process();
	struct nli_rank_port own = nli_rank_port(hcas, rank.local);
	struct nli_path all = list_working(hcas);
	/* A lone process may drive all the GPUs, or start the ranks that do. */
	bool takes_all = rank.is_alone && own.visible_gpus != 1 && strchr(all.text, ',');

	if (!own.near.works)
		return nli_fail(err, -ENETDOWN, "no HCA of this host has a working port on %s",
				nli_fabric_name(hcas->fabric));
	if (takes_all)
		own = (struct nli_rank_port){ .near = nli_no_port };

	const struct nli_member members[] = {
		{ "fabric", json_string(nli_fabric_name(hcas->fabric)) },
		{ "local_rank", json_integer(rank.local) },
		{ "gpu_pci", nli_json_text(own.gpu ? nli_pci_address(own.gpu).text : "") },
		{ "device", nli_json_text(takes_all ? "" : own.near.device->name) },
		{ "port", nli_json_number(own.near.number, 0) },
		{ "rail",
		  nli_json_number(nli_port(hcas->fabric, own.near.port)->rail, NLI_NO_RAIL) },
		{ "variables",
		  choose_variables(hcas->topology, takes_all ? NULL : &own.near, all.text) },
	};

	*reportp = NLI_JSON_OBJECT(members);
	return *reportp ? 0 : nli_fail_memory(err);
}

int rank_variables_find(struct cli *cli, json_t **reportp, struct netloc_error *err)
{
	struct nli_attach_context attach = { .ctx = &cli->ctx,
					     .snapshot = &cli->source.snapshot,
					     .host = nli_ctx_text(&cli->ctx, NLI_OPTION_HOST) };
	struct nli_hca_ports hcas;
	int rc = cli_open_on_node(cli, err);

	if (!rc)
		rc = nli_topology_local_without_runtimes(&attach.topology, err);
	if (rc < 0)
		return rc;
	attach.is_imported = nli_topology_is_imported(attach.topology);
	rc = find_ports(cli, &attach, &hcas, err);
	if (!rc)
		rc = describe(&hcas, reportp, err);
	free(attach.positions);
	hwloc_topology_destroy(attach.topology);
	return rc;
}
