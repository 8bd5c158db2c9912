/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/hwloc/position.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "netloc/hwloc/compat.h"
#include "netloc/hwloc/osdev.h"
#include "netloc/model/lookup.h"
#include "netloc/model/main-fabric.h"
#include "netloc/util/context.h"

static void add_port(struct nli_position *position, uint32_t port)
{
	const struct netloc_fabric *fabric = position->fabric;
	unsigned at = position->port_count;

	for (unsigned i = 0; i < position->port_count; i++)
		if (position->ports[i] == port)
			return;
	if (at == NLI_OWN_PORTS_MAX || nli_port(fabric, port)->peer == NLI_NONE)
		return;
	for (; at && nli_port(fabric, position->ports[at - 1])->rail > nli_port(fabric, port)->rail;
	     at--)
		position->ports[at] = position->ports[at - 1];
	position->ports[at] = port;
	position->port_count++;
}

/* Unnamed adapters are each a host of their own, so one machine may be several. */
static void add_host(struct nli_position *position, uint32_t host)
{
	const struct nli_host *record = nli_host(position->fabric, host);

	if (host == NLI_NONE || host == position->host)
		return;
	if (position->host == NLI_NONE ||
	    (record->named && !nli_host(position->fabric, position->host)->named))
		position->host = host;
	for (unsigned i = 0; i < NLI_MIN(record->port_count, NLI_OWN_PORTS_MAX); i++)
		add_port(position, nli_host_port(position->fabric, host, i));
}

static bool add_adapter(const struct nli_attach_context *attach, uint64_t node_guid,
			uint64_t port_guid)
{
	bool found = false;

	for (size_t i = 0; i < attach->snapshot->fabrics.count; i++) {
		struct nli_position *position = &attach->positions[i];
		uint32_t node = nli_find_adapter(position->fabric, node_guid, port_guid);

		add_host(position, nli_node(position->fabric, node)->host);
		found |= node != NLI_NONE;
	}
	return found;
}

static bool add_by_name(const struct nli_attach_context *attach, const char *name)
{
	const char *known = nli_snapshot_match_host(attach->snapshot, name);

	for (size_t i = 0; known && i < attach->snapshot->fabrics.count; i++)
		add_host(&attach->positions[i], nli_match_host(attach->positions[i].fabric, known));
	return known;
}

static bool add_os_devices(const struct nli_attach_context *attach)
{
	bool found = false;

	for (hwloc_obj_t device = NULL; (device = hwloc_get_next_osdev(attach->topology, device));)
		for (size_t i = 0; i < attach->snapshot->fabrics.count; i++) {
			struct nli_position *position = &attach->positions[i];
			uint32_t node = nli_osdev_adapter(position->fabric, device);

			add_host(position, nli_node(position->fabric, node)->host);
			found |= node != NLI_NONE;
		}
	return found;
}

/* A virtual machine has the place of the card whose cable it shares, but not its host's others. */
static bool add_shared_port(struct nli_position *position, uint32_t port)
{
	uint32_t host = nli_node(position->fabric, nli_port(position->fabric, port)->node)->host;

	if (host == NLI_NONE)
		return false;
	if (position->host == NLI_NONE)
		position->host = host;
	add_port(position, port);
	return true;
}

static bool add_shared_devices(const struct nli_attach_context *attach)
{
	bool found = false;

	for (hwloc_obj_t device = NULL; (device = hwloc_get_next_osdev(attach->topology, device));)
		for (size_t i = 0; i < attach->snapshot->fabrics.count; i++) {
			struct nli_position *position = &attach->positions[i];
			struct nli_device_ports shared = nli_device_ports(position->fabric, device);

			for (unsigned j = 0; j < shared.count; j++)
				found |= add_shared_port(position, shared.ports[j]);
		}
	return found;
}

static const char *read_attribute(DIR *class, const char *device, const char *name, char text[64])
{
	int fd = openat(dirfd(class), nli_path("%s/%s", device, name).text, O_RDONLY | O_CLOEXEC);
	ssize_t got = fd < 0 ? 0 : read(fd, text, 63);

	if (fd >= 0)
		close(fd);
	text[NLI_MAX(got, 0)] = '\0';
	return nli_trim(text);
}

static bool add_sysfs_device(const struct nli_attach_context *attach, DIR *class,
			     const char *device)
{
	uint64_t subnet, guid;
	bool found = false;
	char text[64];

	if (nli_guid_parse(read_attribute(class, device, "node_guid", text), &guid) &&
	    add_adapter(attach, guid, 0))
		return true;
	/* Some sources know only port GUIDs. */
	for (unsigned port = 1; port <= 2; port++)
		if (nli_gid_parse(read_attribute(class, device,
						 nli_path("ports/%u/gids/0", port).text, text),
				  &subnet, &guid))
			found |= add_adapter(attach, 0, guid);
	return found;
}

static bool add_sysfs_virtual(const struct nli_attach_context *attach, DIR *class,
			      const char *device)
{
	uint64_t guid, system_guid, lid, state;
	struct nli_osdev_port port = { 0 };
	bool found = false;
	char text[64];

	if (!nli_guid_parse(read_attribute(class, device, "sys_image_guid", text), &system_guid) ||
	    !nli_guid_parse(read_attribute(class, device, "node_guid", text), &guid) ||
	    !nli_guids_are_virtual(guid, system_guid) ||
	    !nli_number_parse(read_attribute(class, device, "ports/1/lid", text), UINT16_MAX, &lid))
		return false;
	/* "4: ACTIVE" */
	state = strtoul(read_attribute(class, device, "ports/1/state", text), NULL, 10);
	nli_gid_parse(read_attribute(class, device, "ports/1/gids/0", text), &port.subnet,
		      &port.guid);
	port.lid = (uint16_t)lid;
	port.state = (uint8_t)state;
	for (size_t i = 0; i < attach->snapshot->fabrics.count; i++) {
		struct nli_position *position = &attach->positions[i];

		found |= add_shared_port(position,
					 nli_virtual_port(position->fabric, system_guid, &port));
	}
	return found;
}

typedef bool add_device_fn(const struct nli_attach_context *attach, DIR *class, const char *device);

/* A program with default filters has no OS devices. Not opendir(), which ibsim takes over. */
static bool add_sysfs(const struct nli_attach_context *attach, const char *root, add_device_fn *add)
{
	int fd = openat(AT_FDCWD, nli_path("%s/sys/class/infiniband", root).text,
			O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *class = fd < 0 ? NULL : fdopendir(fd);
	bool found = false;

	for (const struct dirent *entry; class && (entry = readdir(class));)
		if (entry->d_name[0] != '.')
			found |= add(attach, class, entry->d_name);
	if (class)
		closedir(class);
	else if (fd >= 0)
		close(fd);
	return found;
}

static bool add_scanning_ports(const struct nli_attach_context *attach)
{
	bool found = false;

	for (size_t i = 0; i < attach->snapshot->fabrics.count; i++) {
		const char *text = nli_provenance(attach->positions[i].fabric, "port_guid");
		uint64_t guid;

		if (text && nli_guid_parse(text, &guid))
			found |= add_adapter(attach, 0, guid);
	}
	return found;
}

/* Another machine's XML must never get this machine's place. */
static bool add_by_evidence(const struct nli_attach_context *attach)
{
	hwloc_topology_t topology = attach->topology;
	const char *name = topology ? nli_hwloc_host_name(topology) : NULL;
	bool is_stored = topology && nli_stored_host(topology);
	bool is_here = !topology || (!is_stored && hwloc_topology_is_thissystem(topology));
	const char *root = secure_getenv("HWLOC_FSROOT");
	bool has_sysfs = root ? !attach->is_imported && !is_stored : is_here;
	struct utsname machine;

	if (!root)
		root = "";
	if (topology && add_os_devices(attach))
		return true;
	if (has_sysfs && add_sysfs(attach, root, add_sysfs_device))
		return true;
	if (is_here && attach->scanned_here && add_scanning_ports(attach))
		return true;
	if (!name && is_here && !uname(&machine))
		name = machine.nodename;
	if (name && add_by_name(attach, name))
		return true;
	if (topology && add_shared_devices(attach))
		return true;
	return has_sysfs && add_sysfs(attach, root, add_sysfs_virtual);
}

int nli_positions_find(struct nli_attach_context *attach)
{
	const char *chosen = attach->host;

	attach->positions = NLI_NEW(struct nli_position, attach->snapshot->fabrics.count);
	if (!attach->positions)
		return -ENOMEM;

	for (size_t i = 0; i < attach->snapshot->fabrics.count; i++)
		attach->positions[i] =
			(struct nli_position){ .fabric = attach->snapshot->fabrics.items[i],
					       .host = NLI_NONE };
	if (*chosen && !add_by_name(attach, chosen))
		nli_log(attach->ctx, NLI_LOG_WARNING, "no host is called '%s'", chosen);
	else if (!*chosen && !add_by_evidence(attach))
		nli_log(attach->ctx, NLI_LOG_INFO, "this machine is on none of the fabrics");
	return 0;
}

static uint64_t rank(const struct nli_position *position)
{
	return nli_ports_rank(position->fabric, position->ports, position->port_count);
}

const struct nli_position *nli_position_main(const struct nli_attach_context *attach)
{
	const char *chosen = nli_ctx_text(attach->ctx, NLI_OPTION_FABRIC);
	const struct nli_position *best = NULL;

	for (size_t i = 0; i < attach->snapshot->fabrics.count; i++) {
		const struct nli_position *position = &attach->positions[i];

		if (position->host == NLI_NONE ||
		    (*chosen && strcmp(chosen, nli_fabric_name(position->fabric)) != 0))
			continue;
		if (!best || rank(position) > rank(best))
			best = position;
	}
	if (!best && *chosen)
		nli_log(attach->ctx, NLI_LOG_WARNING, "this machine is on no fabric called '%s'",
			chosen);
	return best;
}

static bool has_any(const struct nli_position *position, const struct nli_device_ports *found)
{
	const struct netloc_fabric *fabric = position->fabric;

	for (unsigned i = 0; i < found->count; i++)
		if (found->ports[i] != NLI_NONE &&
		    nli_node(fabric, nli_port(fabric, found->ports[i])->node)->host ==
			    position->host)
			return true;
	return false;
}

struct nli_device_ports nli_position_ports(const struct nli_attach_context *attach,
					   const struct nli_position *position, hwloc_obj_t device)
{
	const struct netloc_fabric *fabric = position->fabric;
	struct nli_device_ports found = nli_device_ports(fabric, device);

	if (!*attach->host || has_any(position, &found))
		return found;
	/* Seen as another host, a device is the one of that host that has its name. */
	for (unsigned i = 0; i < position->port_count && nli_osdev_may_stand_in(device); i++) {
		uint32_t node = nli_port(fabric, position->ports[i])->node;

		if (!strcmp(nli_string(fabric, nli_node(fabric, node)->device), device->name))
			return nli_adapter_ports(fabric, node);
	}
	return nli_adapter_ports(fabric, NLI_NONE);
}
