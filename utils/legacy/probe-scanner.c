/* SPDX-License-Identifier: BSD-3-Clause */
#include <unistd.h>

#include "netloc/util/log.h"
#include "utils/legacy/ib-raw.h"
#include "utils/legacy/probe.h"

void probe_pause(struct prober *prober)
{
	fflush(stdout);
	if (prober->has_probed)
		sleep(prober->sleep_s);
	prober->has_probed = true;
}

/* A switch's table, or the cables for NLI_NONE. */
static enum status write_file(const char *path, const struct netloc_fabric *fabric, uint32_t node)
{
	FILE *stream = fopen(path, "we");
	bool failed = !stream;

	if (stream) {
		if (node == NLI_NONE)
			nli_raw_write_ports(fabric, stream);
		else
			nli_raw_write_table(fabric, node, stream);
		failed = ferror(stream);
		failed |= fclose(stream) != 0;
	}
	return failed ? cli_fail("cannot write %s: %m", path) : STATUS_OK;
}

static enum status write_files(const struct netloc_fabric *fabric, const struct staging *staging)
{
	enum status status = write_file(staging_ports(staging).text, fabric, NLI_NONE);

	for (uint32_t i = 0; i < nli_count(fabric, NLI_SECTION_NODES) && !status; i++) {
		const struct nli_node *node = nli_node(fabric, i);
		unsigned lid = nli_port(fabric, node->first_port)->lid;

		if (node->table_size && lid)
			status = write_file(staging_table(staging, lid).text, fabric, i);
	}
	return status;
}

enum status probe_by_scanner(struct prober *prober, const struct nli_local_port *port,
			     const struct staging *staging, struct netloc_fabric **fabricp)
{
	struct cli *cli = prober->cli;
	struct nli_builder *builder;
	struct netloc_error err;
	int rc;

	probe_pause(prober);
	nli_log(&cli->ctx, NLI_LOG_INFO, "scanning with up to %u MADs in flight",
		nli_ctx_number(&cli->ctx, NLI_OPTION_WINDOW));
	rc = nli_scanner_scan(&cli->ctx, &cli->open_options.scan, port, &builder, &err);
	if (rc >= 0)
		rc = nli_builder_finish(builder, fabricp, &err);
	nli_builder_free(builder);
	if (rc < 0)
		return cli_fail("cannot scan from %s:%u: %s", port->device, port->number, err.text);
	cli_log_gaps(cli, *fabricp, true);
	if (staging_begin_tables(staging) || write_files(*fabricp, staging))
		return STATUS_FAILED;
	return nli_fabric_complete(*fabricp) ? STATUS_OK : STATUS_FINDINGS;
}
