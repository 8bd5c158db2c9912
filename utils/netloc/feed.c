/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc feed: how the plugin reads any source, and saves it, without the code for either. */
#include "netloc/store/store.h"
#include "utils/common/send-frame.h"
#include "utils/netloc/cli.h"

static void send_gaps(const struct netloc_fabric *fabric)
{
	const struct nli_gap *first = nli_items(fabric, NLI_SECTION_GAPS);
	struct netloc_error message;

	if (nli_fabric_complete(fabric))
		return;
	nli_error_set(&message, "%s is incomplete: %s", nli_fabric_name(fabric),
		      nli_string(fabric, first->message));
	frame_send_text(NLI_FRAME_WARNING, message.text);
}

static enum status run(struct cli *cli)
{
	const struct netloc_snapshot *snapshot = &cli->source.snapshot;
	bool is_dry_run = cli->open_options.scan.dry_run;
	struct netloc_error err;
	int rc;

	frames_begin();
	cli->open_options.for_storing = cli->output;
	rc = nli_sources_open(&cli->ctx, &cli->open_options, &cli->source, &err);
	/* A fabric that cannot be saved can still be shown. */
	if (!rc && cli->output &&
	    nli_store(&cli->ctx, &cli->source,
		      &(struct nli_store_options){ .directory = cli->output }, &err) < 0)
		frame_send_text(NLI_FRAME_WARNING, err.text);
	for (size_t i = 0; i < snapshot->fabrics.count && !rc; i++) {
		const struct netloc_fabric *fabric = snapshot->fabrics.items[i];

		/* The wrapper's dry run tells of stored gaps, and the plugin's run of new ones. */
		if (is_dry_run != cli->source.found_gaps)
			send_gaps(fabric);
		if (!is_dry_run)
			frame_send(NLI_FRAME_IMAGE, fabric->image, fabric->image->size);
	}
	return (enum status)frames_end(rc, &err);
}

const struct command command_feed = {
	.name = "feed",
	.operands = "",
	.flag_groups = FLAGS_INPUT | FLAGS_STORE | FLAGS_GATHER,
	.run = run,
};
