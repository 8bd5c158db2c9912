/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc diff */
#include <unistd.h>

#include "netloc/formats/json/records.h"
#include "netloc/model/index.h"
#include "utils/netloc/comparison.h"
#include "utils/netloc/output.h"

#define CHANGES_SHOWN 10

static const char *fabric_of(const struct nli_change *change)
{
	return nli_fabric_name(change->new.fabric ? change->new.fabric : change->old.fabric);
}

static json_t *describe_port(const struct nli_change_port *port)
{
	return port->port == NLI_NONE ? json_null() : nli_json_end(port->fabric, port->port);
}

static json_t *list_switches(const struct nli_change *change)
{
	json_t *switches = change->kind == NLI_REROUTED ? json_array() : json_null();

	NLI_EACH(name, &change->switches)
		nli_json_push(&switches, json_string(*name));
	return switches;
}

static json_t *list_ports(const struct nli_change *change)
{
	json_t *ports = change->ports.count ? json_array() : json_null();

	NLI_EACH(port, &change->ports)
		nli_json_push(&ports, nli_json_end(change->new.fabric, *port));
	return ports;
}

static enum status print_json(const struct nli_changes *changes)
{
	json_t *rows = json_array();

	NLI_EACH(change, &changes->all) {
		const struct nli_member members[] = {
			{ "kind", json_string(nli_change_names[change->kind]) },
			{ "message", json_string(change->message) },
			{ "fabric", json_string(fabric_of(change)) },
			{ "old", describe_port(&change->old) },
			{ "new", describe_port(&change->new) },
			{ "count", json_integer((json_int_t)change->count) },
			{ "switches", list_switches(change) },
			{ "attribute",
			  change->attribute ? json_string(change->attribute) : json_null() },
			{ "ports", list_ports(change) },
		};

		nli_json_push(&rows, NLI_JSON_OBJECT(members));
	}
	return cli_print_json(json_pack("{so}", "changes", rows));
}

static void print_change(const struct nli_change *change)
{
	enum colour colour = COLOUR_YELLOW;

	if (change->kind == NLI_NODE_ADDED || change->kind == NLI_LINK_ADDED)
		colour = COLOUR_GREEN;
	else if (change->kind == NLI_NODE_REMOVED || change->kind == NLI_LINK_REMOVED)
		colour = COLOUR_RED;
	printf("%s%-14s%s %s\n", colour_code(colour), nli_change_names[change->kind],
	       colour_code(COLOUR_NONE), change->message);
}

static void print_text(const struct cli *cli, const struct nli_changes *changes)
{
	const struct nli_change *all = changes->all.items;

	for (size_t first = 0, end; first < changes->all.count; first = end) {
		for (end = first + 1; end < changes->all.count &&
				      all[end].kind == all[first].kind &&
				      fabric_of(&all[end]) == fabric_of(&all[first]);)
			end++;
		if (cli->source.snapshot.fabrics.count > 1 &&
		    (!first || fabric_of(&all[first - 1]) != fabric_of(&all[first])))
			printf("%s:\n", fabric_of(&all[first]));
		for (size_t i = first; i < end && (cli->all || i < first + CHANGES_SHOWN); i++)
			print_change(&all[i]);
		if (!cli->all && end > first + CHANGES_SHOWN)
			printf("%-14s and %zu more, which --all lists\n",
			       nli_change_names[all[first].kind], end - first - CHANGES_SHOWN);
	}
}

static enum status find_previous(const struct cli *cli, struct nli_path *previous)
{
	struct nli_path usual = nli_ctx_source(&cli->ctx);
	const char *snapshot = usual.text;

	if (cli->open_options.sources.count)
		snapshot = cli->open_options.sources.items[0];
	*previous = nli_path("%s/" NLI_PREVIOUS_DIRECTORY, snapshot);
	if (cli->open_options.sources.count > 1 || access(previous->text, F_OK) < 0)
		return cli_fail("%s has no " NLI_PREVIOUS_DIRECTORY
				"/, which a second gather leaves; name OLD and NEW",
				snapshot);
	return STATUS_OK;
}

static enum status compare(struct cli *cli, struct comparison *comparison)
{
	struct nli_path previous;
	const char *old = cli->operand_count ? cli->operands[0] : previous.text;

	if (cli->operand_count == 2 && cli->open_options.sources.count)
		return cli_fail("-i stands for NEW, so give one of them");
	if (comparison->is_with_previous && find_previous(cli, &previous))
		return STATUS_FAILED;
	if (cli->operand_count == 2 && cli_add_source(cli, cli->operands[1]))
		return STATUS_FAILED;
	return cli_open(cli) ? STATUS_FAILED : comparison_make(comparison, cli, old);
}

static enum status run(struct cli *cli)
{
	struct comparison comparison = { .is_with_previous = !cli->operand_count };
	enum status status = compare(cli, &comparison);

	if (!status && cli->json)
		status = print_json(&comparison.changes);
	else if (!status)
		print_text(cli, &comparison.changes);
	if (!status && (comparison.changes.all.count || comparison.old.found_gaps))
		status = STATUS_FINDINGS;
	comparison_release(&comparison);
	return status;
}

const struct command command_diff = {
	.name = "diff",
	.operands = "[OLD [NEW]]",
	.summary = "Tell what changed between two records of a fabric",
	.flag_groups = FLAGS_INPUT | FLAGS_INVENTORY | FLAGS_ALL | FLAGS_JSON,
	.max_operands = 2,
	.run = run,
	.details =
		"OLD and NEW are sources of any kind. NEW defaults to -i, and OLD to that snapshot's previous/.\n"
		"It prints nothing for equal fabrics, and its status is 1 if they differ.",
	.examples = "  netloc diff                             # what the last gather changed\n"
		    "  sudo netloc diff /var/lib/netloc live   # what has changed since\n",
};
