/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc info */
#include <inttypes.h>

#include "netloc/formats/json/records.h"
#include "netloc/model/attributes.h"
#include "netloc/model/planes.h"
#include "netloc/query/shape.h"
#include "utils/netloc/cli.h"

#define GAPS_SHOWN 20
#define ROUNDS_TO_1 0.995
#define ROW "  %-11s "

static void print_tiers(const struct netloc_fabric *fabric)
{
	unsigned tiers = nli_summary(fabric)->tiers;

	if (!tiers)
		return;
	printf(ROW "%u; switches from the leaves up:", "tiers", tiers);
	for (unsigned tier = 0; tier < tiers; tier++) {
		unsigned count = 0;

		NLI_EACH_NODE(fabric, node)
			count += nli_node(fabric, node)->tier == tier;
		printf("%s %u", tier ? "," : "", count);
	}
	putchar('\n');
}

/* What takes a search of the fabric to find. */
struct analysis {
	struct nli_shape shape;
	uint64_t lengths[NLI_HOPS_MAX + 1];
};

static void print_analysis(const struct netloc_fabric *fabric, const struct analysis *analysis)
{
	const char *heading = "bandwidth";

	printf(ROW "%s%s%s\n", "shape", analysis->shape.kind,
	       *analysis->shape.detail.text ? ", " : "", analysis->shape.detail.text);
	print_tiers(fabric);
	for (unsigned tier = 0; tier + 1 < nli_summary(fabric)->tiers; tier++) {
		struct nli_oversubscription ratio = nli_tier_oversubscription(fabric, tier);

		if (!(ratio.whole > 0))
			continue;
		printf(ROW "tier %u is ", heading, tier);
		heading = "";
		if (ratio.whole >= ROUNDS_TO_1)
			printf("oversubscribed %.2f:1, and its worst switch %.2f:1\n", ratio.whole,
			       ratio.worst);
		else if (ratio.worst > 1 / ROUNDS_TO_1)
			printf("not oversubscribed as a whole, but its worst switch is, %.2f:1\n",
			       ratio.worst);
		else
			puts("not oversubscribed");
	}
	heading = "routes";
	for (unsigned length = 0; length <= NLI_HOPS_MAX; length++)
		if (analysis->lengths[length]) {
			printf(ROW "%" PRIu64 " cross %s\n", heading, analysis->lengths[length],
			       nli_counted(length, "switch").text);
			heading = "";
		}
}

static json_t *describe_analysis(const struct netloc_fabric *fabric,
				 const struct analysis *analysis)
{
	json_t *ratios = json_array(),
	       *lengths = nli_summary(fabric)->tables ? json_object() : json_null();

	for (unsigned tier = 0; tier + 1 < nli_summary(fabric)->tiers; tier++) {
		struct nli_oversubscription ratio = nli_tier_oversubscription(fabric, tier);

		if (ratio.whole > 0)
			nli_json_push(&ratios, json_pack("{si sf sf}", "tier", tier, "ratio",
							 ratio.whole, "worst", ratio.worst));
		else
			nli_json_push(&ratios,
				      json_pack("{si sn sn}", "tier", tier, "ratio", "worst"));
	}
	for (unsigned length = 0; length <= NLI_HOPS_MAX; length++)
		if (analysis->lengths[length])
			nli_json_set(&lengths, nli_decimal(length).text,
				     json_integer((json_int_t)analysis->lengths[length]));

	const struct nli_member members[] = {
		{ "shape", json_string(analysis->shape.kind) },
		{ "shape_detail", nli_json_text(analysis->shape.detail.text) },
		{ "oversubscription", ratios },
		{ "route_lengths", lengths },
	};

	return NLI_JSON_OBJECT(members);
}

static void print_origin(const struct netloc_fabric *fabric)
{
	NLI_EACH_ATTRIBUTE(NLI_OF_FABRIC, def) {
		const char *value = NLI_REPORT_TEXT(fabric, def, 0);

		if (*value && !def->is_derived)
			printf(ROW "%s\n", def == NLI_ATTRIBUTE(TIME) ? "gathered" : def->name,
			       value);
	}
	NLI_EACH_NOTE(fabric, note) {
		const char *key = nli_string(fabric, note->key);
		const char *value = nli_string(fabric, note->value);

		if (note->from_admin)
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

static void print_fabric(const struct netloc_fabric *fabric, const struct analysis *analysis)
{
	uint32_t unnamed = nli_summary(fabric)->unnamed_adapters;

	printf("\n%s%s\n" ROW, nli_fabric_name(fabric),
	       nli_fabric_complete(fabric) ? "" : " (incomplete)", "holds");
	cli_print_counts(fabric);
	if (nli_has_planes(fabric))
		printf(ROW
		       "%u; those switches are the chips of %u, and a cable has a link in each plane\n",
		       "planes", nli_summary(fabric)->planes,
		       nli_summary(fabric)->nodes_of_kind[NLI_KIND_SWITCH]);
	print_analysis(fabric, analysis);
	if (nli_summary(fabric)->adaptive_plus_1)
		printf(ROW "%s\n", "routing", nli_is_adaptive(fabric) ? "adaptive" : "static");
	if (unnamed)
		printf(ROW "%s, each counted as a host called adapter-<GUID>\n" ROW
			   "name them with --hwloc-dir (see 'netloc collect') or --name-map\n",
		       "unnamed", nli_counted(unnamed, "adapter").text, "");
	print_origin(fabric);
	print_gaps(fabric);
}

static enum status run(struct cli *cli)
{
	const struct netloc_snapshot *snapshot = &cli->source.snapshot;
	json_t *fabrics;
	size_t hosts;

	if (cli_open(cli))
		return STATUS_FAILED;
	hosts = nli_snapshot_host_count(snapshot);
	fabrics = cli->json ? json_array() : NULL;
	if (!cli->json)
		printf("%s on %s\n", nli_counted(hosts, "host").text,
		       nli_counted(snapshot->fabrics.count, "fabric").text);
	NLI_EACH_FABRIC(snapshot, fabric) {
		struct analysis analysis;

		if (nli_shape_find(fabric, &analysis.shape) < 0 ||
		    nli_route_lengths(fabric, analysis.lengths) < 0) {
			json_decref(fabrics);
			return cli_fail("out of memory");
		}
		if (cli->json)
			nli_json_push(&fabrics,
				      nli_json_join(nli_json_summary(fabric),
						    describe_analysis(fabric, &analysis)));
		else
			print_fabric(fabric, &analysis);
	}
	if (!cli->json)
		return STATUS_OK;
	return cli_print_json(json_pack("{sI so}", "hosts", (json_int_t)hosts, "fabrics", fabrics));
}

const struct command command_info = {
	.name = "info",
	.operands = "",
	.summary = "Tell what a source holds, and where it came from",
	.flag_groups = FLAGS_INPUT | FLAGS_WITHOUT | FLAGS_JSON,
	.run = run,
	.details =
		"For each fabric it gives the counts, the shape, each tier's oversubscription, the lengths of\n"
		"the routes, who gathered it and when, and its gaps.",
	.examples = "  netloc info\n"
		    "  netloc info -i fabric.txt --json\n",
};
