/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc annotate: the plugin's work, for an hwloc that cannot load it. */
#include <stdlib.h>

#include "netloc/hwloc/attach.h"
#include "netloc/hwloc/compat.h"
#include "netloc/model/guest-data.h"
#include "netloc/query/endpoint.h"
#include "netloc/store/guest-data.h"
#include "netloc/store/store.h"
#include "netloc/util/context.h"
#include "utils/netloc/output.h"

static int write_xml(const void *topology, FILE *stream, struct netloc_error *err)
{
	char *xml;
	int size;

	if (hwloc_topology_export_xmlbuffer((hwloc_topology_t)topology, &xml, &size,
					    NLI_HWLOC_XML_FLAGS) < 0)
		return nli_fail_errno(err, "export", "the topology");
	fputs(xml, stream);
	hwloc_free_xmlbuffer((hwloc_topology_t)topology, xml);
	return 0;
}

static int load(const struct cli *cli, hwloc_topology_t *topologyp, struct netloc_error *err)
{
	struct nli_topology_cache cache = { 0 };
	int rc;

	if (cli->operand_count) {
		rc = nli_topology_read(cli->operands[0], &cache, topologyp, err);
	} else {
		/* It probably names the last result, which is to be renewed. */
		unsetenv("HWLOC_XMLFILE");
		rc = nli_topology_local(topologyp, HWLOC_TYPE_FILTER_KEEP_ALL, err);
	}

	nli_topology_cache_release(&cache);
	return rc;
}

/* As the plugin does for NETLOC_EXPORT; a fabric that cannot be saved can still be shown. */
static enum status open_and_export(struct cli *cli)
{
	struct nli_store_options options = { .directory =
						     nli_ctx_text(&cli->ctx, NLI_OPTION_EXPORT) };
	struct netloc_error err;

	cli->keeps_all_fabrics = true;
	cli->open_options.for_storing =
		cli->ctx.settings[NLI_OPTION_EXPORT].origin == NLI_FROM_ENVIRONMENT &&
		*options.directory;
	if (cli_open(cli))
		return STATUS_FAILED;
	if (cli->open_options.for_storing && nli_store(&cli->ctx, &cli->source, &options, &err) < 0)
		nli_log(&cli->ctx, NLI_LOG_WARNING, "%s", err.text);
	return cli_check(nli_guest_data_complete(&cli->ctx, &cli->source, true, &err), &err);
}

static enum status run(struct cli *cli)
{
	struct nli_attach_context attach = {
		.ctx = &cli->ctx,
		.snapshot = &cli->source.snapshot,
		.host = nli_ctx_text(&cli->ctx, NLI_OPTION_HOST),
		.is_imported = cli->operand_count,
	};
	struct netloc_error err;
	enum status status;
	int present;

	if (load(cli, &attach.topology, &err) < 0)
		return cli_fail("%s", err.text);
	status = open_and_export(cli);
	if (!status && *attach.host && !nli_find_lost_host(attach.snapshot, attach.host))
		status = cli_check(
			nli_host_resolve(attach.snapshot, attach.host, &attach.host, &err), &err);
	attach.scanned_here = cli->source.is_live;
	present = status ? 0 : nli_attach(&attach, nli_ctx_number(&cli->ctx, NLI_OPTION_SCOPE));
	if (present > 0)
		nli_log(&cli->ctx, NLI_LOG_WARNING, NLI_ATTACHED_ALREADY);
	if (present < 0)
		status = cli_fail("out of memory");
	if (!status)
		status = output_write(cli, write_xml, attach.topology);
	hwloc_topology_destroy(attach.topology);
	return status;
}

const struct command command_annotate = {
	.name = "annotate",
	.operands = "[FILE]",
	.summary = "Write a host's hwloc XML with what the plugin would attach",
	.flag_groups = FLAGS_INPUT | FLAGS_OUTPUT | FLAGS_ANNOTATE,
	.max_operands = 1,
	.run = run,
	.details =
		"Without FILE it takes this machine. Programs on any build of hwloc can use the result, also\n"
		"where hwloc cannot load plugins.",
	.examples = "  netloc annotate -o /run/netloc.xml\n"
		    "  HWLOC_XMLFILE=/run/netloc.xml HWLOC_THISSYSTEM=1 ./program\n",
};
