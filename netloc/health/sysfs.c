/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/health/sysfs.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "netloc/hwloc/osdev.h"
#include "netloc/model/scan-request.h"
#include "netloc/util/paths.h"

/* The highest values are those of PortCounters' fields. */
static const struct {
	const char *file;
	uint32_t highest;
} error_files[NLI_COUNTERS] = {
	[NLI_SYMBOL_ERRORS] = { "symbol_error", UINT16_MAX },
	[NLI_LINK_RECOVERIES] = { "link_error_recovery", UINT8_MAX },
	[NLI_LINK_DOWNS] = { "link_downed", UINT8_MAX },
	[NLI_RCV_ERRORS] = { "port_rcv_errors", UINT16_MAX },
	[NLI_RCV_REMOTE_PHYSICAL_ERRORS] = { "port_rcv_remote_physical_errors", UINT16_MAX },
	[NLI_XMIT_DISCARDS] = { "port_xmit_discards", UINT16_MAX },
	[NLI_XMIT_CONSTRAINT_ERRORS] = { "port_xmit_constraint_errors", UINT8_MAX },
	[NLI_RCV_CONSTRAINT_ERRORS] = { "port_rcv_constraint_errors", UINT8_MAX },
	[NLI_LINK_INTEGRITY_ERRORS] = { "local_link_integrity_errors", 15 },
	[NLI_BUFFER_OVERRUNS] = { "excessive_buffer_overrun_errors", 15 },
};

/* Linux's nominal Gb/s per lane. */
static const double nominal_gbps[] = {
	[NLI_SPEED_SDR] = 2.5, [NLI_SPEED_DDR] = 5,  [NLI_SPEED_QDR] = 10,  [NLI_SPEED_FDR] = 14,
	[NLI_SPEED_EDR] = 25,  [NLI_SPEED_HDR] = 50, [NLI_SPEED_NDR] = 100, [NLI_SPEED_XDR] = 200,
};

/* Its first line; empty if it cannot be read. */
static struct nli_label read_file(const char *directory, const char *name)
{
	FILE *stream = fopen(nli_path("%s/%s", directory, name).text, "re");
	char line[128] = "";

	if (stream && !fgets(line, sizeof(line), stream))
		*line = '\0';
	if (stream)
		fclose(stream);
	return nli_label("%s", nli_trim(line));
}

/* "4: ACTIVE" */
static uint8_t read_state(const char *directory, const char *name)
{
	unsigned long number = strtoul(read_file(directory, name).text, NULL, 10);

	return number <= UINT8_MAX ? (uint8_t)number : 0;
}

static uint32_t read_lid(const char *directory, const char *name)
{
	uint64_t lid;

	return nli_number_parse(read_file(directory, name).text, UINT16_MAX, &lid) ? (uint32_t)lid
										   : NLI_NONE;
}

/* "200 Gb/sec (4X HDR)", or "2.5 Gb/sec (1X)". A name that we do not know is no speed. */
static void read_rate(struct nli_sysfs_port *port, const char *directory)
{
	struct nli_label rate = read_file(directory, "rate");
	char *rest = strchrnul(rate.text, '(');
	double gbps = strtod(rate.text, NULL);
	unsigned long lanes = *rest ? strtoul(rest + 1, &rest, 10) : 0;

	if (lanes > UINT8_MAX || !nli_lanes_valid((unsigned)lanes) || nli_to_lower(*rest++) != 'x')
		return;
	port->lanes = (uint8_t)lanes;
	rest = nli_trim(strsep(&rest, ")"));
	port->names_speed = *rest;
	if (*rest) {
		port->speed = (uint8_t)NLI_MAX(nli_choice_find(nli_speed_names, rest), 0);
		return;
	}
	for (size_t speed = 0; speed < NLI_COUNT(nominal_gbps); speed++)
		if (gbps > 0 && nominal_gbps[speed] * (double)lanes == gbps)
			port->speed = (uint8_t)speed;
}

/* "16.0 GT/s PCIe", "8 GT/s" or "Unknown"; and "16", or 255 for a function without a link. */
static struct nli_pcie_link read_pcie(const char *directory, const char *which)
{
	struct nli_pcie_link link = {
		.gts = strtod(read_file(directory, nli_label("%s_link_speed", which).text).text,
			      NULL)
	};
	uint64_t lanes;

	if (nli_uint_parse(read_file(directory, nli_label("%s_link_width", which).text).text, 32,
			   &lanes))
		link.lanes = (unsigned)lanes;
	return link;
}

static void read_port(struct nli_sysfs_port *port, const char *directory)
{
	struct nli_label layer = read_file(directory, "link_layer");
	uint64_t subnet;

	port->is_other_layer = (*layer.text && strcmp(layer.text, "InfiniBand") != 0) ||
			       nli_is_omni_path(port->device);
	port->state = read_state(directory, "state");
	port->physical = read_state(directory, "phys_state");
	port->lid = read_lid(directory, "lid");
	port->sm_lid = read_lid(directory, "sm_lid");
	nli_gid_parse(read_file(directory, "gids/0").text, &subnet, &port->guid);
	read_rate(port, directory);
}

static int add_device(struct nli_sysfs *sysfs, const char *name)
{
	struct nli_path directory = nli_path("%s/class/infiniband/%s", sysfs->root, name);
	struct nli_path pci = nli_path("%s/device", directory.text);
	struct nli_sysfs_port common = { .pcie = read_pcie(pci.text, "current"),
					 .card = read_pcie(pci.text, "max"),
					 .slot = read_pcie(nli_path("%s/..", pci.text).text,
							   "max") };

	snprintf(common.device, sizeof(common.device), "%.*s", NLI_NAME_MAX, name);
	snprintf(common.board, sizeof(common.board), "%.63s",
		 read_file(directory.text, "board_id").text);
	nli_guid_parse(read_file(directory.text, "node_guid").text, &common.node_guid);
	while (common.port_count < NLI_PORT_MAX &&
	       !access(nli_path("%s/ports/%u", directory.text, common.port_count + 1).text, F_OK))
		common.port_count++;
	for (common.number = 1; common.number <= common.port_count; common.number++) {
		if (NLI_PUSH(&sysfs->ports, common) < 0)
			return -ENOMEM;
		read_port(&sysfs->ports.items[sysfs->ports.count - 1],
			  nli_path("%s/ports/%u", directory.text, common.number).text);
	}
	return 0;
}

static int compare_ports(const void *a, const void *b)
{
	const struct nli_sysfs_port *x = a, *y = b;
	int order = nli_natural_compare(x->device, y->device);

	return order ? order : NLI_ORDER(x->number, y->number);
}

int nli_sysfs_read(struct nli_sysfs *sysfs, const char *root, struct netloc_error *err)
{
	struct nli_path path = nli_path("%s/class/infiniband", root);
	DIR *class = opendir(path.text);
	int rc = 0;

	sysfs->root = root;
	if (!class && errno != ENOENT)
		return nli_fail_errno(err, "read", path.text);
	/* A mistyped root must not pass for a host that has lost its HCAs. */
	path = nli_path("%s/class", root);
	if (!class)
		return access(path.text, F_OK) < 0 ? nli_fail_errno(err, "read", path.text) : 0;
	for (const struct dirent *entry; !rc && (entry = readdir(class));)
		if (nli_is_name(entry->d_name))
			rc = add_device(sysfs, entry->d_name);
	closedir(class);
	NLI_SORT(&sysfs->ports, compare_ports);
	return rc < 0 ? nli_fail_memory(err) : 0;
}

/* A file may read "N/A (no PMA)", or fail. */
struct nli_counters nli_sysfs_errors(const struct nli_sysfs *sysfs,
				     const struct nli_sysfs_port *port)
{
	struct nli_path directory = nli_path("%s/class/infiniband/%s/ports/%u/counters",
					     sysfs->root, port->device, port->number);
	struct nli_counters counters = { 0 };

	for (enum nli_counter i = 0; i < NLI_COUNTERS; i++) {
		if (!error_files[i].file ||
		    !nli_uint_parse(read_file(directory.text, error_files[i].file).text, UINT64_MAX,
				    &counters.values[i]))
			continue;
		counters.known |= 1U << i;
		counters.saturated |= (uint32_t)(counters.values[i] == error_files[i].highest) << i;
	}
	return counters;
}

const char *nli_sysfs_counter_name(enum nli_counter counter)
{
	return error_files[counter].file;
}

bool nli_sysfs_is_smi(const struct nli_sysfs *sysfs, const struct nli_sysfs_port *port)
{
	NLI_EACH(other, &sysfs->ports)
		if (port->node_guid && other->node_guid == port->node_guid &&
		    other->port_count < port->port_count)
			return true;
	return false;
}
