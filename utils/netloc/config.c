/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc config */
#include "utils/netloc/table.h"

#define KNOWN "name,variable,value,origin,default,takes,help"

static const char *const origins[] = {
	[NLI_FROM_DEFAULT] = "default",
	[NLI_FROM_FILE] = "file",
	[NLI_FROM_ENVIRONMENT] = "environment",
	[NLI_FROM_CALLER] = "flag",
};

static json_t *describe_option(const struct netloc_ctx *ctx, enum nli_option option)
{
	const struct nli_option_def *def = &nli_options[option];
	char range[128];

	nli_option_range(option, range, sizeof(range));

	const struct nli_member members[] = {
		{ "name", json_string(def->name) },
		{ "variable", json_string(def->variable) },
		{ "value", nli_json_bytes(nli_ctx_text(ctx, option)) },
		{ "origin", json_string(origins[ctx->settings[option].origin]) },
		{ "default", nli_json_text(def->fallback) },
		{ "takes", nli_json_text(range) },
		{ "help", json_string(def->help) },
	};

	return NLI_JSON_OBJECT(members);
}

static enum status run(struct cli *cli)
{
	json_t *rows = json_array();
	enum status status;

	for (enum nli_option option = 0; option < NLI_OPTIONS; option++)
		nli_json_push(&rows, describe_option(&cli->ctx, option));
	status = table_print(cli, rows, KNOWN, "name,variable,value,origin,help");
	if (!status && !cli->json && !cli->columns && !cli->csv && !cli->no_header)
		printf("\nConfiguration file: %s\nSystem snapshot:    %s\n",
		       nli_ctx_path(&cli->ctx, NLI_INSTALLED_CONFIG).text,
		       nli_ctx_path(&cli->ctx, NLI_INSTALLED_SNAPSHOT).text);
	return status;
}

const struct command command_config = {
	.name = "config",
	.operands = "",
	.summary = "Show every option with its value, its origin and its help",
	.flag_groups = FLAGS_JSON | FLAGS_COLUMNS,
	.run = run,
	.details =
		"A flag beats a NETLOC_* variable, which beats netloc.conf, which beats the default.\n"
		"\n"
		"Columns: " KNOWN,
	.examples = "  netloc config\n"
		    "  NETLOC_SCOPE=near netloc config --columns name,value,origin\n",
};
