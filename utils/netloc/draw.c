/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc draw */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "netloc/draw/missing.h"
#include "netloc/draw/picture.h"
#include "utils/netloc/check-results.h"
#include "utils/netloc/comparison.h"
#include "utils/netloc/output.h"
#include "utils/netloc/workload.h"

struct drawing {
	bool is_svg;
	struct check_results results;
	struct comparison comparison;
	struct workload workload;
	struct nli_scorer *scorer; /* NULL without a job */
	struct nli_picture picture;
};

static enum status choose_format(const struct cli *cli, bool *is_svg)
{
	static const char *const formats[] = { "svg", "html", "htm", NULL };
	const char *dot = output_is_standard(cli) ? ".html" : strrchr(basename(cli->output), '.');
	const char *suffix = dot ? dot + 1 : "";
	int format = nli_choice_find(formats, cli->format ? cli->format : suffix);

	if (format < 0 && cli->format)
		return cli_fail("--format takes html or svg, not '%s'", cli->format);
	if (format < 0)
		return cli_fail("'%s' ends in neither .html nor .svg; choose with --format",
				cli->output);
	if (!cli->output && isatty(STDOUT_FILENO))
		return cli_fail("name a file to write, as in 'netloc draw -o fabric.html'");
	if (cli->all && format)
		return cli_fail("only SVG takes --all; the page has every box");
	*is_svg = !format;
	return STATUS_OK;
}

static enum status open_sources(struct drawing *drawing, struct cli *cli)
{
	struct netloc_error err;

	if (nli_routing_choice_parse(cli->routing, &drawing->picture.routing, &err) < 0)
		return cli_fail("%s", err.text);
	if (!cli->hosts.count && !cli->hostfile && !cli->pattern && !cli->matrix && !cli->grid &&
	    !cli->parallel && !cli->rails && !cli->ranks && !cli->slots)
		return cli_open(cli);
	if (workload_open(&drawing->workload, cli, "all-to-all"))
		return STATUS_FAILED;
	drawing->scorer = nli_scorer_new(&drawing->workload.job, &drawing->workload.traffic,
					 drawing->workload.job.is_adaptive);
	return drawing->scorer ? STATUS_OK : cli_fail("out of memory");
}

/* What the user asked for comes first. */
static int add_overlays(struct nli_fabric_picture *part, const struct drawing *drawing,
			const struct cli *cli, const struct nli_check *check)
{
	const struct nli_job *job = &drawing->workload.job;
	struct nli_overlay *next = part->overlays;

	for (size_t i = 0; i < NLI_OVERLAYS_MAX; i++)
		if (nli_overlay_init(&part->overlays[i], &part->scene) < 0)
			return -ENOMEM;
	if (job->fabric == check->fabric) {
		struct nli_score score = nli_score(drawing->scorer, job->host_of);

		part->loads = nli_scorer_loads(drawing->scorer, &score);
		nli_overlay_load(next++, job, drawing->workload.title.text,
				 nli_phase(&drawing->workload.traffic, score.worst_phase).name,
				 &score, part->loads);
	}
	if (cli->old)
		nli_overlay_changes(next++, &drawing->comparison.changes);
	nli_overlay_findings(next++, check, drawing->results.findings.items,
			     drawing->results.findings.count);
	nli_overlay_rates(next++);
	if (nli_count(check->fabric, NLI_SECTION_COUNTERS)) {
		nli_overlay_errors(next++);
		nli_overlay_counter(next++, NLI_XMIT_DATA);
		nli_overlay_counter(next++, NLI_XMIT_WAIT);
	}
	part->overlay_count = (unsigned)(next - part->overlays);
	part->port_routes = check->has_routes ? check->port_routes : NULL;
	for (unsigned i = 0; i < part->overlay_count; i++)
		if (part->overlays[i].failed)
			return -ENOMEM;
	return 0;
}

static int lay_out(struct nli_scene *scene, const struct drawing *drawing,
		   const struct nli_check *check)
{
	struct nli_missing_cables missing = { 0 };
	int rc = 0;

	NLI_EACH(finding, &drawing->results.findings)
		if ((*finding)->check == check)
			rc |= nli_missing_of_finding(&missing, *finding);
	NLI_EACH(change, &drawing->comparison.changes.all)
		if (change->new.fabric == check->fabric)
			rc |= nli_missing_of_change(&missing, change);
	if (!rc)
		rc = nli_scene_build_with(scene, check->fabric, &missing, NULL);
	free(missing.items);
	return rc;
}

static enum status add_fabrics(struct drawing *drawing, const struct cli *cli)
{
	struct nli_picture *picture = &drawing->picture;

	picture->fabrics = NLI_NEW(struct nli_fabric_picture, drawing->results.checks.count);
	if (!picture->fabrics)
		return cli_fail("out of memory");
	NLI_EACH(check, &drawing->results.checks) {
		struct nli_fabric_picture *part = &picture->fabrics[picture->count++];

		if (lay_out(&part->scene, drawing, check) < 0 ||
		    add_overlays(part, drawing, cli, check) < 0)
			return cli_fail("out of memory");
	}
	return STATUS_OK;
}

static int write_picture(const void *arg, FILE *stream, struct netloc_error *err)
{
	const struct drawing *drawing = arg;

	return (drawing->is_svg ? nli_svg_write : nli_page_write)(&drawing->picture, stream, err);
}

static void release(struct drawing *drawing)
{
	for (size_t i = 0; i < drawing->picture.count; i++) {
		for (size_t j = 0; j < NLI_OVERLAYS_MAX; j++)
			nli_overlay_release(&drawing->picture.fabrics[i].overlays[j]);
		nli_scene_release(&drawing->picture.fabrics[i].scene);
	}
	free(drawing->picture.fabrics);
	nli_scorer_free(drawing->scorer);
	workload_release(&drawing->workload);
	comparison_release(&drawing->comparison);
	check_results_release(&drawing->results);
}

static enum status run(struct cli *cli)
{
	struct drawing drawing = { .picture = { &cli->ctx, &cli->source.hosts,
						.wants_all = cli->all } };
	bool failed = choose_format(cli, &drawing.is_svg) ||
		      check_results_prepare(&drawing.results, cli) || open_sources(&drawing, cli) ||
		      (cli->old && comparison_make(&drawing.comparison, cli, cli->old)) ||
		      check_results_run(&drawing.results, cli) || add_fabrics(&drawing, cli) ||
		      output_write(cli, write_picture, &drawing);

	release(&drawing);
	return failed ? STATUS_FAILED : STATUS_OK;
}

const struct command command_draw = {
	.name = "draw",
	.operands = "",
	.summary = "Draw the fabric, as one HTML file to explore or as SVG",
	.flag_groups = FLAGS_INPUT | FLAGS_OUTPUT | FLAGS_DRAW | FLAGS_CHECK | FLAGS_HOSTS |
		       FLAGS_JOB | FLAGS_ROUTING | FLAGS_WITHOUT,
	.run = run,
	.details =
		"The page opens from disk, with no network. It shows what 'netloc check' finds, and with\n"
		"--hosts the load that 'netloc score' lays on each cable.",
	.examples = "  netloc draw -o fabric.html\n"
		    "  netloc draw -o changes.html --diff /var/lib/netloc/previous\n"
		    "  netloc draw -o job.svg --hosts 'gpu[01-16]' --pattern ring\n",
};
