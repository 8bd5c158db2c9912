/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc feed: how the plugin reads any source, and saves it, without the code for either. */
#include <string.h>
#include <sys/utsname.h>

#include "netloc/hwloc/attach.h"
#include "netloc/hwloc/compat.h"
#include "netloc/model/guest-data.h"
#include "netloc/query/endpoint.h"
#include "netloc/store/guest-data.h"
#include "netloc/store/store.h"
#include "utils/common/send-frame.h"
#include "utils/netloc/cli.h"

static void send_gaps(const struct netloc_fabric *fabric)
{
	const struct nli_gap *first = nli_items(fabric, NLI_SECTION_GAPS);
	struct netloc_error message;

	if (nli_fabric_complete(fabric))
		return;
	nli_error_set(&message, "%s is incomplete: %s", nli_fabric_name(fabric),
		      nli_string(fabric, first->message));
	frame_send_text(NLI_FRAME_WARNING, message.text);
}

/* The least that hwloc accepts, without the gigabyte that it would make up. */
static int load_placeholder(const char *name, hwloc_topology_t *topologyp, struct netloc_error *err)
{
	hwloc_obj_t memory;

	if (nli_topology_begin(topologyp, 0) < 0 ||
	    hwloc_topology_set_synthetic(*topologyp, "pu:1") < 0 ||
	    hwloc_topology_load(*topologyp) < 0 || nli_hwloc_set_host_name(*topologyp, name) < 0)
		return nli_fail_memory(err);
	memory = hwloc_get_obj_by_type(*topologyp, HWLOC_OBJ_NUMANODE, 0);
	memory->attr->numanode.local_memory = 0;
	return 0;
}

/* For `lstopo-netloc --host`. A scan's dry run has no fabric in which to look for the name. */
static int send_topology(const struct cli *cli, const char *name, struct netloc_error *err)
{
	enum nli_frame_type type = NLI_FRAME_TOPOLOGY;
	struct nli_topology_cache cache = { 0 };
	hwloc_topology_t topology = NULL;
	int rc = 0, size;
	char *xml;

	if (!cli->source.is_live && nli_host_resolve(&cli->source.snapshot, name, &name, err) < 0)
		name = nli_find_lost_host(&cli->source.snapshot, name);
	if (!name)
		return -ENOENT;
	rc = nli_host_xml_load(&cli->source.hosts, name, &cache, &topology, err);
	if (!rc)
		rc = nli_topology_strip(&topology, err);
	if (rc < 0 && rc != -ENOENT)
		frame_send_text(NLI_FRAME_WARNING, err->text);
	if (rc < 0 && !topology) {
		type = NLI_FRAME_PLACEHOLDER;
		rc = load_placeholder(name, &topology, err);
	}
	if (!rc && hwloc_topology_export_xmlbuffer(topology, &xml, &size, NLI_HWLOC_XML_FLAGS) < 0)
		rc = nli_fail_memory(err);
	if (!rc) {
		frame_send_text(type, xml);
		hwloc_free_xmlbuffer(topology, xml);
	}
	if (topology)
		hwloc_topology_destroy(topology);
	nli_topology_cache_release(&cache);
	return rc;
}

static int look_for_machine(const struct cli *cli, struct netloc_error *err)
{
	struct nli_attach_context attach = { &cli->ctx, &cli->source.snapshot, .host = "" };
	struct utsname machine;
	bool is_found = cli->source.is_live ||
			(!uname(&machine) && nli_find_lost_host(attach.snapshot, machine.nodename));

	if (nli_positions_find(&attach) < 0)
		return nli_fail_memory(err);
	for (size_t i = 0; i < attach.snapshot->fabrics.count; i++)
		is_found |= attach.positions[i].host != NLI_NONE;
	if (!is_found)
		frame_send_text(NLI_FRAME_ELSEWHERE, nli_choosing_hint(attach.snapshot).text);
	free(attach.positions);
	return 0;
}

static int send_set_aside(const char *path, void *arg, struct netloc_error *err)
{
	(void)arg, (void)err;
	frame_send_text(
		NLI_FRAME_WARNING,
		nli_path(
			"the last scan failed and is in %s, so this shows an earlier one; see 'netloc check'",
			path)
			.text);
	return 0;
}

/* What the wrapper of lstopo needs to know of the host to show. */
static int send_host(const struct cli *cli, struct netloc_error *err)
{
	if (*cli->source.directory.text && !cli->source.is_live)
		nli_directory_each(
			nli_path("%s/" NLI_PARTIAL_DIRECTORY, cli->source.directory.text).text,
			NLI_XML_SUFFIX, send_set_aside, NULL, NULL);
	if (cli->operand_count)
		return send_topology(cli, cli->operands[0], err);
	return look_for_machine(cli, err);
}

static enum status run(struct cli *cli)
{
	const struct netloc_snapshot *snapshot = &cli->source.snapshot;
	bool is_dry_run = cli->open_options.scan.dry_run;
	struct netloc_error err;
	int rc;

	frames_begin();
	cli->open_options.for_storing = cli->output;
	/* A dry run passes over the hosts' files, which name them and may have this one's topology.
	 */
	if (cli->operand_count && cli->open_options.sources.count &&
	    strcmp(cli->open_options.sources.items[0], NLI_SOURCE_LIVE) != 0)
		cli->open_options.scan.dry_run = false;
	rc = nli_sources_open(&cli->ctx, &cli->open_options, &cli->source, &err);
	/* A fabric that cannot be saved can still be shown. */
	if (!rc && cli->output &&
	    nli_store(&cli->ctx, &cli->source,
		      &(struct nli_store_options){ .directory = cli->output }, &err) < 0)
		frame_send_text(NLI_FRAME_WARNING, err.text);
	if (!rc && is_dry_run)
		rc = send_host(cli, &err);
	else if (!rc)
		rc = nli_guest_data_complete(&cli->ctx, &cli->source, true, &err);
	for (size_t i = 0; i < snapshot->fabrics.count && !rc; i++) {
		const struct netloc_fabric *fabric = snapshot->fabrics.items[i];

		/* The wrapper's dry run tells of stored gaps, and the plugin's run of new ones. */
		if (is_dry_run != cli->source.found_gaps)
			send_gaps(fabric);
		if (!is_dry_run)
			frame_send(NLI_FRAME_IMAGE, fabric->image, fabric->image->size);
	}
	return (enum status)frames_end(rc, &err);
}

const struct command command_feed = {
	.name = "feed",
	.operands = "[HOST]",
	.max_operands = 1,
	.flag_groups = FLAGS_INPUT | FLAGS_STORE | FLAGS_GATHER,
	.run = run,
};
