/* SPDX-License-Identifier: BSD-3-Clause */
/* Which host of the snapshot is the machine that this topology describes? */
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "netloc/core/log.h"
#include "netloc/core/lookup.h"
#include "netloc/hwloc/osdev.h"
#include "plugin/plugin.h"

static void add_port(struct position *position, uint32_t port)
{
	const struct netloc_fabric *fabric = position->fabric;
	unsigned at = position->port_count;

	for (unsigned i = 0; i < position->port_count; i++)
		if (position->ports[i] == port)
			return;
	if (at == OWN_PORTS_MAX || nli_port(fabric, port)->peer == NLI_NONE)
		return;
	for (; at && nli_port(fabric, position->ports[at - 1])->rail > nli_port(fabric, port)->rail;
	     at--)
		position->ports[at] = position->ports[at - 1];
	position->ports[at] = port;
	position->port_count++;
}

/* Unnamed adapters are each a host of their own, so one machine may be several. */
static void add_host(struct position *position, uint32_t host)
{
	const struct nli_host *record = nli_host(position->fabric, host);

	if (host == NLI_NONE || host == position->host)
		return;
	if (position->host == NLI_NONE ||
	    (record->named && !nli_host(position->fabric, position->host)->named))
		position->host = host;
	for (unsigned i = 0; i < NLI_MIN(record->port_count, OWN_PORTS_MAX); i++)
		add_port(position, nli_host_port(position->fabric, host, i));
}

static bool add_adapter(const struct visit *visit, uint64_t node_guid, uint64_t port_guid)
{
	bool found = false;

	for (size_t i = 0; i < visit->snapshot.fabrics.count; i++) {
		struct position *position = &visit->positions[i];
		uint32_t node = nli_find_adapter(position->fabric, node_guid, port_guid);

		add_host(position, nli_node(position->fabric, node)->host);
		found |= node != NLI_NONE;
	}
	return found;
}

static bool add_by_name(const struct visit *visit, const char *name)
{
	bool found = false;

	for (size_t i = 0; i < visit->snapshot.fabrics.count; i++) {
		uint32_t host = nli_find_host(visit->positions[i].fabric, name);

		add_host(&visit->positions[i], host);
		found |= host != NLI_NONE;
	}
	return found;
}

static uint32_t find_by_guids(const struct netloc_fabric *fabric, hwloc_obj_t device)
{
	uint32_t node = nli_find_adapter(fabric, nli_osdev_node_guid(device), 0);
	struct nli_osdev_port port;

	for (unsigned number = 1; node == NLI_NONE && nli_osdev_port(device, number, &port);
	     number++)
		node = nli_find_adapter(fabric, 0, port.guid);
	return node;
}

static bool add_os_devices(const struct visit *visit)
{
	bool found = false;

	for (hwloc_obj_t device = NULL; (device = hwloc_get_next_osdev(visit->topology, device));)
		for (size_t i = 0; i < visit->snapshot.fabrics.count; i++) {
			struct position *position = &visit->positions[i];
			uint32_t node = find_by_guids(position->fabric, device);

			add_host(position, nli_node(position->fabric, node)->host);
			found |= node != NLI_NONE;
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

static bool add_sysfs_device(const struct visit *visit, DIR *class, const char *device)
{
	uint64_t subnet, guid;
	bool found = false;
	char text[64];

	if (nli_guid_parse(read_attribute(class, device, "node_guid", text), &guid) &&
	    add_adapter(visit, guid, 0))
		return true;
	/* Some sources know only port GUIDs. */
	for (unsigned port = 1; port <= 2; port++)
		if (nli_gid_parse(read_attribute(class, device,
						 nli_path("ports/%u/gids/0", port).text, text),
				  &subnet, &guid))
			found |= add_adapter(visit, 0, guid);
	return found;
}

/* A program with default filters has no OS devices. Not opendir(), which ibsim takes over. */
static bool add_sysfs(const struct visit *visit, const char *root)
{
	int fd = openat(AT_FDCWD, nli_path("%s/sys/class/infiniband", root).text,
			O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *class = fd < 0 ? NULL : fdopendir(fd);
	bool found = false;

	for (const struct dirent *entry; class && (entry = readdir(class));)
		if (entry->d_name[0] != '.')
			found |= add_sysfs_device(visit, class, entry->d_name);
	if (class)
		closedir(class);
	else if (fd >= 0)
		close(fd);
	return found;
}

static bool add_scanning_ports(const struct visit *visit)
{
	bool found = false;

	for (size_t i = 0; i < visit->snapshot.fabrics.count; i++) {
		const char *text = nli_provenance(visit->positions[i].fabric, "port_guid");
		uint64_t guid;

		if (text && nli_guid_parse(text, &guid))
			found |= add_adapter(visit, 0, guid);
	}
	return found;
}

static bool add_by_host_name(const struct visit *visit, const char *name)
{
	return add_by_name(visit, name) ||
	       add_by_name(visit, nli_path("%.*s", (int)strcspn(name, "."), name).text);
}

/* Another machine's XML must never get this machine's place. */
static bool add_by_evidence(const struct visit *visit)
{
	hwloc_obj_t root = hwloc_get_root_obj(visit->topology);
	const char *name = hwloc_obj_get_info_by_name(root, "HostName");
	bool is_here = hwloc_topology_is_thissystem(visit->topology);
	const char *fsroot = secure_getenv("HWLOC_FSROOT");
	struct utsname machine;

	if (add_os_devices(visit))
		return true;
	if (fsroot ? !visit->is_imported && add_sysfs(visit, fsroot)
		   : is_here && add_sysfs(visit, ""))
		return true;
	if (is_here && visit->scanned_here && add_scanning_ports(visit))
		return true;
	if (!name && is_here && !uname(&machine))
		name = machine.nodename;
	return name && add_by_host_name(visit, name);
}

void self_locate(struct visit *visit)
{
	const char *chosen = nli_ctx_text(&visit->ctx, NLI_OPTION_HOST);

	for (size_t i = 0; i < visit->snapshot.fabrics.count; i++)
		visit->positions[i] = (struct position){ .fabric = visit->snapshot.fabrics.items[i],
							 .host = NLI_NONE };
	if (*chosen && !add_by_host_name(visit, chosen))
		nli_log(&visit->ctx, NLI_LOG_WARNING, "no host is called '%s'", chosen);
	else if (!*chosen && !add_by_evidence(visit))
		nli_log(&visit->ctx, NLI_LOG_INFO, "this machine is on none of the fabrics");
}

uint32_t self_find_device(const struct visit *visit, const struct position *position,
			  hwloc_obj_t device)
{
	const struct netloc_fabric *fabric = position->fabric;
	uint32_t node = find_by_guids(fabric, device);

	if (!*nli_ctx_text(&visit->ctx, NLI_OPTION_HOST) ||
	    (node != NLI_NONE && nli_node(fabric, node)->host == position->host))
		return node;
	/* Seen as another host, a device is the one of that host that has its name. */
	for (unsigned i = 0; i < position->port_count && device->name; i++) {
		node = nli_port(fabric, position->ports[i])->node;
		if (!strcmp(nli_string(fabric, nli_node(fabric, node)->device), device->name))
			return node;
	}
	return NLI_NONE;
}
