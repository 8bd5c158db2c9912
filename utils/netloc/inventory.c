/* SPDX-License-Identifier: BSD-3-Clause */
/* Warnings of the devices that did not answer for the inventory. */
#include "netloc/model/attributes.h"
#include "netloc/util/context.h"
#include "utils/netloc/cli.h"

/* The nodes or ports that lack an attribute. */
struct lack {
	uint32_t count;
	struct nli_label first;
};

static void log_lack(const struct cli *cli, const struct netloc_fabric *fabric,
		     const struct lack *lack, const char *what, const char *noun)
{
	if (lack->count)
		nli_log(&cli->ctx, NLI_LOG_WARNING, "%s: %s unknown for %s%s %s",
			nli_fabric_name(fabric), what, nli_counted(lack->count, noun).text,
			lack->count > 1 ? ", such as" : ",", lack->first.text);
}

/* Many sources tell the keys of adapters alone, and no one misses a switch's. */
void log_missing_pkeys(const struct cli *cli, const struct netloc_fabric *fabric)
{
	struct lack lack = { 0 };

	NLI_EACH_FABRIC_PORT(fabric, port)
		if (nli_node(fabric, nli_port(fabric, port)->node)->kind == NLI_KIND_ADAPTER &&
		    nli_port(fabric, port)->peer != NLI_NONE &&
		    !nli_attribute_value(fabric, NLI_ATTRIBUTE(PKEYS), port) && !lack.count++)
			lack.first = nli_port_label(fabric, port);
	log_lack(cli, fabric, &lack, "the P_Keys are", "port");
}

static void log_missing_firmware(const struct cli *cli, const struct netloc_fabric *fabric)
{
	struct lack lack = { 0 };

	NLI_EACH_NODE(fabric, node)
		if ((nli_is_switch(fabric, node) ||
		     nli_node(fabric, node)->kind == NLI_KIND_ADAPTER) &&
		    !nli_attribute_value(fabric, NLI_ATTRIBUTE(FIRMWARE), node) && !lack.count++)
			lack.first = nli_node_label(fabric, node);
	log_lack(cli, fabric, &lack, "the firmware is", "device");
}

void log_missing_inventory(const struct cli *cli)
{
	if (!cli->source.is_live) {
		nli_log(&cli->ctx, NLI_LOG_WARNING, "--inventory has no effect without -i live");
		return;
	}
	NLI_EACH_FABRIC(&cli->source.snapshot, fabric) {
		log_missing_firmware(cli, fabric);
		log_missing_pkeys(cli, fabric);
	}
}
