/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc info */
#include "netloc/exports/json.h"
#include "utils/netloc/cli.h"

#define GAPS_SHOWN 20
#define ROW "  %-11s "

static void print_tiers(const struct netloc_fabric *fabric)
{
	unsigned tiers = nli_summary(fabric)->tiers;

	if (!tiers) {
		if (nli_summary(fabric)->nodes_of_kind[NLI_KIND_SWITCH] > 1)
			printf(ROW "none: its switches form no tree\n", "tiers");
		return;
	}
	printf(ROW "%u; switches from the leaves up:", "tiers", tiers);
	for (unsigned tier = 0; tier < tiers; tier++) {
		unsigned count = 0;

		for (uint32_t node = 0; node < nli_count(fabric, NLI_SECTION_NODES); node++)
			count += nli_node(fabric, node)->tier == tier;
		printf("%s %u", tier ? "," : "", count);
	}
	putchar('\n');
}

static void print_origin(const struct netloc_fabric *fabric)
{
	const struct nli_note *notes = nli_items(fabric, NLI_SECTION_NOTES);
	const struct nli_summary *summary = nli_summary(fabric);

	if (summary->subnet_known)
		printf(ROW "%s\n", "subnet", nli_guid_colons(summary->subnet).text);
	if (summary->time)
		printf(ROW "%s\n", "gathered", nli_time_utc(summary->time).text);
	for (uint32_t i = 0; i < nli_count(fabric, NLI_SECTION_NOTES); i++) {
		const char *key = nli_string(fabric, notes[i].key);
		const char *value = nli_string(fabric, notes[i].value);

		if (notes[i].from_admin)
			printf(ROW "%s=%s\n", "meta", key, value);
		else
			printf(ROW "%s\n", key, value);
	}
}

static void print_gaps(const struct netloc_fabric *fabric)
{
	const struct nli_gap *gaps = nli_items(fabric, NLI_SECTION_GAPS);
	uint32_t count = nli_count(fabric, NLI_SECTION_GAPS);

	for (uint32_t i = 0; i < NLI_MIN(count, GAPS_SHOWN); i++)
		printf(ROW "%s\n", "gap", nli_string(fabric, gaps[i].message));
	if (count > GAPS_SHOWN)
		printf(ROW "and %u more, which --json lists\n", "", count - GAPS_SHOWN);
}

static void print_fabric(const struct netloc_fabric *fabric)
{
	uint32_t unnamed = nli_summary(fabric)->unnamed_adapters;

	printf("\n%s%s\n" ROW, nli_fabric_name(fabric),
	       nli_fabric_complete(fabric) ? "" : " (incomplete)", "holds");
	cli_print_counts(fabric);
	print_tiers(fabric);
	if (unnamed)
		printf(ROW "%s, each counted as a host called adapter-<GUID>\n" ROW
			   "name them with --hwloc-dir (see 'netloc collect') or --name-map\n",
		       "unnamed", nli_counted(unnamed, "adapter").text, "");
	print_origin(fabric);
	print_gaps(fabric);
}

static enum status print_json(const struct netloc_snapshot *snapshot, size_t hosts)
{
	json_t *fabrics = json_array();

	for (size_t i = 0; i < snapshot->fabrics.count; i++)
		json_array_append_new(fabrics, nli_json_summary(snapshot->fabrics.items[i]));
	return cli_print_json(json_pack("{sI so}", "hosts", (json_int_t)hosts, "fabrics", fabrics));
}

static enum status run(struct cli *cli)
{
	const struct netloc_snapshot *snapshot = &cli->opened.snapshot;
	size_t hosts;

	if (cli_open(cli))
		return STATUS_FAILED;
	hosts = nli_snapshot_host_count(snapshot);
	if (cli->json)
		return print_json(snapshot, hosts);
	printf("%s on %s\n", nli_counted(hosts, "host").text,
	       nli_counted(snapshot->fabrics.count, "fabric").text);
	for (size_t i = 0; i < snapshot->fabrics.count; i++)
		print_fabric(snapshot->fabrics.items[i]);
	return STATUS_OK;
}

const struct command command_info = {
	.name = "info",
	.operands = "",
	.summary = "Tell what a source holds, and where it came from",
	.flag_groups = FLAGS_INPUT | FLAGS_JSON,
	.run = run,
};
