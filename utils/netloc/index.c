/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc index */
#include <stdio.h>
#include <unistd.h>

#include "netloc/store/lock.h"
#include "netloc/store/store.h"
#include "utils/netloc/cli.h"

static enum status run(struct cli *cli)
{
	struct nli_path system = nli_ctx_path(&cli->ctx, NLI_INSTALLED_SNAPSHOT);
	const char *directory = cli->operand_count ? cli->operands[0] : system.text;
	struct netloc_error err;
	int count, lock;

	if (access(directory, F_OK) < 0)
		return cli_fail("cannot open %s: %m", directory);
	lock = nli_lock_take(directory, &err);
	if (lock < 0)
		return cli_fail("%s", err.text);
	count = nli_store_index(&cli->ctx, directory, true, &err);
	nli_lock_release(directory, lock);
	if (count < 0)
		return cli_fail("%s", err.text);
	if (!count)
		return cli_fail("no snapshot in %s: no file's name ends in " NLI_XML_SUFFIX,
				directory);
	printf("indexed %s in %s\n", nli_counted((uint64_t)count, "fabric").text, directory);
	return STATUS_OK;
}

const struct command command_index = {
	.name = "index",
	.operands = "[DIR]",
	.summary = "Rebuild a snapshot's indexes, as after editing its XML",
	.max_operands = 1,
	.run = run,
	.details =
		"DIR defaults to the system's snapshot. An index only makes opening fast: the XML has it all.",
	.examples = "  sudo netloc index\n"
		    "  netloc index ~/fabric\n",
};
