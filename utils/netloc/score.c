/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc score */
#include "netloc/util/json.h"
#include "utils/netloc/score-report.h"

static enum status score_by(const struct workload *workload, bool is_adaptive,
			    struct nli_score *score)
{
	struct nli_scorer *scorer = nli_scorer_new(&workload->job, &workload->traffic, is_adaptive);

	if (!scorer)
		return cli_fail("out of memory");
	*score = nli_score(scorer, workload->job.host_of);
	nli_scorer_free(scorer);
	return STATUS_OK;
}

static enum status report(const struct cli *cli, const struct workload *workload)
{
	const struct nli_job *job = &workload->job;
	struct nli_scores scores = { 0 };

	if (score_by(workload, job->is_adaptive, &scores.own) ||
	    (job->has_other_routing && score_by(workload, !job->is_adaptive, &scores.other)))
		return STATUS_FAILED;
	if (!cli->json)
		score_report_print(workload, &scores, 1, stdout);
	else if (cli_print_json(nli_json_join(workload_describe(workload),
					      score_report_describe(workload, &scores))))
		return STATUS_FAILED;
	return scores.own.totals.broken.flows > 0 ? STATUS_FINDINGS : STATUS_OK;
}

static enum status run(struct cli *cli)
{
	struct workload workload = { 0 };
	enum status status = workload_open(&workload, cli, "all-to-all");

	if (!status)
		status = report(cli, &workload);
	workload_release(&workload);
	return status;
}

const struct command command_score = {
	.name = "score",
	.operands = "",
	.summary = "Tell how well a set of hosts can talk",
	.flag_groups =
		FLAGS_INPUT | FLAGS_HOSTS | FLAGS_JOB | FLAGS_ROUTING | FLAGS_WITHOUT | FLAGS_JSON,
	.run = run,
	.details = "The hosts default to the current Slurm job's, and the pattern to all-to-all.\n"
		   "It is a static model of the tables and the rates, not a measurement.",
	.examples = "  netloc score --hosts 'gpu[01-16]' --pattern ring\n"
		    "  netloc score --hosts 'gpu[01-16]' --parallel tp=2,pp=4,dp=4\n",
};
