/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc env */
#include "utils/netloc/rank-variables.h"

static enum status run(struct cli *cli)
{
	struct netloc_error err;
	json_t *report, *value;
	const char *name;

	if (rank_variables_find(cli, &report, &err) < 0)
		return cli_fail("%s", err.text);
	if (cli->json)
		return cli_print_json(report);
	/* Devices' names hold no quote. */
	json_object_foreach(json_object_get(report, "variables"), name, value)
		printf("export %s='%s'\n", name, json_string_value(value));
	json_decref(report);
	return STATUS_OK;
}

const struct command command_env = {
	.name = "env",
	.operands = "",
	.summary = "Print the variables that give this rank of a job the adapter beside its GPU",
	.flag_groups = FLAGS_INPUT | FLAGS_DEVICES | FLAGS_JSON,
	.run = run,
	.details =
		"It prints what 'netloc exec' would set, for a shell's eval. Where exec would leave the\n"
		"command unchanged, it says why, and its status is 2.",
	.examples = "  LOCAL_RANK=1 netloc env\n",
};
