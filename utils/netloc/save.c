/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/cli.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "netloc/formats/json/records.h"
#include "utils/netloc/record-history.h"

/* Before the scan, which can take minutes, and without making the directory yet. */
static enum status check_writable(const struct cli *cli, const char *directory)
{
	struct nli_path path = nli_path("%s%s/", *directory == '/' ? "" : "./", directory);

	while (access(path.text, W_OK | X_OK) < 0) {
		size_t length = strlen(path.text) - 1;

		if (errno != ENOENT || !memrchr(path.text, '/', length))
			return cli_fail(
				"cannot write in %s: %m%s", directory,
				cli->output ? "" : "; run as root, or choose a directory with -o");
		((char *)memrchr(path.text, '/', length))[1] = '\0';
	}
	return STATUS_OK;
}

static void print_summary(const struct netloc_fabric *fabric, const struct nli_store_result *stored)
{
	printf("%s%s: ", nli_fabric_name(fabric),
	       nli_fabric_complete(fabric) ? "" : " (incomplete)");
	cli_print_counts(fabric);
	if (stored->set_aside)
		printf("  set aside as %s: its gaps could hide switches or tables of the stored "
		       "fabric, which stays (--ignore-errors replaces it)\n",
		       stored->path.text);
	else
		printf("  saved as %s%s\n", stored->path.text,
		       stored->replaced ? "; the last one is in previous/" : "");
}

static enum status print_json(const struct netloc_snapshot *snapshot,
			      const struct nli_store_result *stored)
{
	json_t *fabrics = json_array();

	for (size_t i = 0; i < snapshot->fabrics.count; i++) {
		json_t *summary = nli_json_summary(snapshot->fabrics.items[i]);
		json_t *file = json_string(stored[i].path.text); /* NULL unless it is UTF-8 */

		nli_json_set(&summary, "file", file ? file : nli_json_bytes(stored[i].path.text));
		nli_json_set(&summary, "set_aside", json_boolean(stored[i].set_aside));
		nli_json_push(&fabrics, summary);
	}
	return cli_print_json(json_pack("{so}", "fabrics", fabrics));
}

enum status save_sources(struct cli *cli)
{
	const struct netloc_snapshot *snapshot = &cli->source.snapshot;
	struct nli_path system = nli_ctx_path(&cli->ctx, NLI_INSTALLED_SNAPSHOT);
	struct nli_store_options options = { .directory = cli->output ? cli->output : system.text,
					     .renames = cli->open_options.name,
					     .ignores_gaps = cli->ignore_errors,
					     .then = record_history,
					     .arg = cli };
	struct netloc_error err;
	enum status status;

	cli->open_options.for_storing = cli->reports_gaps = true;
	if (check_writable(cli, options.directory) || cli_open(cli))
		return STATUS_FAILED;
	options.logs_gaps = cli->source.found_gaps;
	options.results = NLI_NEW(struct nli_store_result, snapshot->fabrics.count);
	if (!options.results)
		return cli_fail("out of memory");
	status = cli_check(nli_store(&cli->ctx, &cli->source, &options, &err), &err);
	for (size_t i = 0; i < snapshot->fabrics.count; i++)
		cli_log_gaps(cli, snapshot->fabrics.items[i], false);
	if (!status && cli->json)
		status = print_json(snapshot, options.results);
	for (size_t i = 0; i < snapshot->fabrics.count && !status && !cli->json; i++)
		print_summary(snapshot->fabrics.items[i], &options.results[i]);
	free(options.results);
	return !status && cli->source.found_gaps ? STATUS_FINDINGS : status;
}
