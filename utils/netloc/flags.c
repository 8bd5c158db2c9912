/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/cli.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum flag_type {
	FLAG_SWITCH, /* sets a bool */
	FLAG_TEXT,
	FLAG_COUNT, /* sets an unsigned, from 1 */
	FLAG_LIST, /* repeatable: appends to an array of texts */
	FLAG_OPTION, /* sets the option of the same name, and borrows its help */
};

struct flag {
	const char *name;
	char letter;
	const char *value; /* what the help calls it */
	unsigned groups;
	enum flag_type type;
	size_t target; /* an offset in struct cli, or an enum nli_option */
	const char *help;
};

#define AT(member) offsetof(struct cli, member)
/* Whatever reads or stores a fabric can name its nodes. */
#define FLAGS_NAMED (FLAGS_INPUT | FLAGS_STORE)

/* clang-format off */
static const struct flag flags[] = {
	{ "input", 'i', "SOURCE", FLAGS_INPUT, FLAG_LIST, AT(open_options.sources),
	  "A snapshot, a file or 'live'; may be repeated" },
	{ "fabric", 0, "NAME", FLAGS_INPUT, FLAG_OPTION, NLI_OPTION_FABRIC, NULL },
	{ "output", 'o', "DIR", FLAGS_STORE, FLAG_TEXT, AT(output),
	  "The snapshot to write, in place of the system's" },
	{ "name", 0, "NAME", FLAGS_STORE, FLAG_TEXT, AT(open_options.name),
	  "A name for the fabric, in place of IB-<subnet>" },
	{ "meta", 0, "KEY=VALUE", FLAGS_STORE, FLAG_LIST, AT(open_options.meta),
	  "A note to store with the fabric; may be repeated" },
	{ "ignore-errors", 0, NULL, FLAGS_STORE, FLAG_SWITCH, AT(ignore_errors),
	  "Replace the stored fabric even if gaps could hide part of it" },
	{ "output", 'o', "FILE", FLAGS_OUTPUT, FLAG_TEXT, AT(output),
	  "The file to write, in place of standard output" },
	{ "output", 'o', "DIR", FLAGS_DIRECTORY, FLAG_TEXT, AT(output), "The directory to write in" },
	{ "hwloc-dir", 0, "DIR", FLAGS_NAMED, FLAG_OPTION, NLI_OPTION_HWLOC_DIR, NULL },
	{ "name-map", 0, "FILE", FLAGS_NAMED, FLAG_OPTION, NLI_OPTION_NAME_MAP, NULL },
	{ "node-name-map", 0, "FILE", FLAGS_NAMED, FLAG_OPTION, NLI_OPTION_NAME_MAP,
	  "The same, as infiniband-diags spells it" },
	{ "host-pattern", 0, "REGEX", FLAGS_NAMED, FLAG_OPTION, NLI_OPTION_HOST_PATTERN, NULL },
	{ "port", 0, "DEVICE:N", FLAGS_SCAN, FLAG_LIST, AT(open_options.scan.ports),
	  "Scan from this local port only; may be repeated" },
	{ "sudo", 0, NULL, FLAGS_SCAN, FLAG_SWITCH, AT(open_options.scan.sudo),
	  "Run the scanner, and nothing else, through sudo" },
	{ "no-tables", 0, NULL, FLAGS_GATHER, FLAG_SWITCH, AT(open_options.scan.no_tables),
	  "Do not read the forwarding tables" },
	{ "counters", 0, NULL, FLAGS_GATHER, FLAG_SWITCH, AT(open_options.scan.counters),
	  "Also store the ports' counters" },
	{ "inventory", 0, NULL, FLAGS_GATHER | FLAGS_CHECK | FLAGS_INVENTORY, FLAG_SWITCH,
	  AT(open_options.scan.inventory), "In a scan, also read firmware, PSIDs and P_Keys" },
	{ "dry-run", 0, NULL, FLAGS_GATHER, FLAG_SWITCH, AT(open_options.scan.dry_run),
	  "Tell which ports would be scanned; send and write nothing" },
	{ "window", 0, "N", FLAGS_SCAN, FLAG_OPTION, NLI_OPTION_WINDOW, NULL },
	{ "timeout", 0, "MS", FLAGS_SCAN, FLAG_OPTION, NLI_OPTION_TIMEOUT, NULL },
	{ "retries", 0, "N", FLAGS_SCAN, FLAG_OPTION, NLI_OPTION_RETRIES, NULL },
	{ "rate", 0, "N", FLAGS_SCAN, FLAG_OPTION, NLI_OPTION_RATE, NULL },
	{ "deadline", 0, "S", FLAGS_SCAN, FLAG_OPTION, NLI_OPTION_DEADLINE, NULL },
	{ "m-key-file", 0, "FILE", FLAGS_SCAN, FLAG_OPTION, NLI_OPTION_M_KEY_FILE, NULL },
	{ "interval", 0, "S", FLAGS_COUNTERS, FLAG_TEXT, AT(interval),
	  "Read twice, this many seconds apart, and show rates per second" },
	{ "by", 0, "WHAT", FLAGS_COUNTERS, FLAG_TEXT, AT(grouping),
	  "A row for each port, host, switch or tier (port)" },
	{ "by", 0, "WHAT", FLAGS_WHERE, FLAG_TEXT, AT(grouping),
	  "A row for each adapter, or for each gpu with the adapter that its rank gets (adapter)" },
	{ "shortest", 0, NULL, FLAGS_ROUTE, FLAG_SWITCH, AT(shortest),
	  "Give a shortest path along the cables, whatever the tables say" },
	{ "through", 0, "SWITCH[:PORT]", FLAGS_ROUTE, FLAG_TEXT, AT(through),
	  "In place of FROM and TO: count and list the hosts whose routes cross it" },
	{ "routing", 0, "tables|adaptive", FLAGS_ROUTING, FLAG_TEXT, AT(routing),
	  "Follow the static tables, or adaptive routing (default: as the fabric is set)" },
	{ "without", 0, "NODE[:PORT]", FLAGS_WITHOUT, FLAG_LIST, AT(without),
	  "As the fabric would be without this switch or cable; may be repeated" },
	{ "plan", 0, "FILE", FLAGS_CHECK, FLAG_LIST, AT(plans),
	  "Compare with a cabling plan (CSV or NDT) or a source; may be repeated" },
	{ "expect", 0, "[CLASS=]RATE", FLAGS_CHECK, FLAG_LIST, AT(expected),
	  "Report every slower cable, as in 4xHDR or hosts=4xEDR; may be repeated" },
	{ "max-age", 0, "TIME", FLAGS_CHECK, FLAG_TEXT, AT(max_age),
	  "Report an older record, as in 2h or 7d (25h for the system's; 0 for never)" },
	{ "ignore", 0, "KIND", FLAGS_CHECK, FLAG_LIST, AT(ignored),
	  "Leave out a kind of finding; may be repeated" },
	{ "accept", 0, "FILE", FLAGS_CHECK, FLAG_LIST, AT(accepted),
	  "Leave out the findings whose ids are in this file" },
	{ "hosts", 0, "LIST", FLAGS_FINDINGS | FLAGS_HISTORY, FLAG_LIST, AT(hosts), "Only what touches these hosts, as in 'gpu[01-16]'" },
	{ "since", 0, "TIME", FLAGS_HISTORY, FLAG_TEXT, AT(since), "From this time on, as in 2026-03-01T22:00 or 12h" },
	{ "until", 0, "TIME", FLAGS_HISTORY, FLAG_TEXT, AT(until), "Up to this time" },
	{ "sysfs", 0, "DIR", FLAGS_HEALTH, FLAG_TEXT, AT(sysfs), "Read this in place of /sys" },
	{ "ignore", 0, "KIND", FLAGS_HEALTH, FLAG_LIST, AT(ignored),
	  "Leave out missing, state, rate, lid, sm, pcie or counters; may be repeated" },
	{ "nagios", 0, NULL, FLAGS_HEALTH, FLAG_SWITCH, AT(nagios), "Print and exit as a Nagios plugin does" },
	{ "drain", 0, NULL, FLAGS_FINDINGS, FLAG_SWITCH, AT(drain),
	  "Print scontrol commands that drain the hosts whose own cables are at fault" },
	{ "input", 'i', "DIR", FLAGS_FORGET, FLAG_TEXT, AT(output), "The snapshot, in place of the system's" },
	{ "output", 'o', "DIR", FLAGS_FORGET, FLAG_TEXT, AT(output), "The same, as 'netloc gather' has it" },
	{ "fabric", 0, "NAME", FLAGS_FORGET, FLAG_OPTION, NLI_OPTION_FABRIC, NULL },
	{ "all", 0, NULL, FLAGS_FORGET, FLAG_SWITCH, AT(all), "Expect only what the snapshot has now" },
	{ "ids", 0, NULL, FLAGS_FINDINGS, FLAG_SWITCH, AT(ids), "Print each finding's id, for --accept" },
	{ "all", 0, NULL, FLAGS_ALL, FLAG_SWITCH, AT(all), "List everything, not only what fits a screen" },
	{ "hosts", 0, "LIST", FLAGS_HOSTS, FLAG_LIST, AT(hosts), "The hosts, as in 'node[01-16],login1'" },
	{ "hostfile", 0, "FILE", FLAGS_HOSTS, FLAG_TEXT, AT(hostfile),
	  "The same from a file: a name a line, perhaps with slots=N" },
	{ "device", 0, "PATTERN", FLAGS_HOSTS | FLAGS_DEVICES, FLAG_LIST, AT(open_options.devices),
	  "Count only these adapters, as in 'mlx5_[0-3]'; may be repeated" },
	{ "cores", 0, NULL, FLAGS_EXPORT, FLAG_SWITCH, AT(cores),
	  "For scotch: a terminal for each core, not for each host" },
	{ "all", 0, NULL, FLAGS_EXPORT, FLAG_SWITCH, AT(all), "For dot: every switch and host, however many" },
	{ "block-sizes", 0, "LIST", FLAGS_EXPORT, FLAG_TEXT, AT(block_sizes),
	  "For Slurm's blocks: their sizes, as in 16,64 (from the smallest block)" },
	{ "labels", 0, "KEYS", FLAGS_EXPORT, FLAG_TEXT, AT(labels),
	  "For kubernetes and kueue: a label's key for each tier, from the leaves up" },
	{ "no-paths", 0, NULL, FLAGS_EXPORT, FLAG_SWITCH, AT(no_paths),
	  "For netloc-txt: leave out the paths, which grow with the square of the hosts" },
	{ "pattern", 0, "NAME", FLAGS_JOB, FLAG_TEXT, AT(pattern),
	  "The traffic: ring, all-to-all, bisection or halo" },
	{ "matrix", 0, "FILE", FLAGS_JOB, FLAG_TEXT, AT(matrix),
	  "The traffic as a square matrix, or as lines of 'from to bytes'" },
	{ "grid", 0, "AxBxC", FLAGS_JOB, FLAG_TEXT, AT(grid), "A halo's grid of ranks (nearly cubic)" },
	{ "parallel", 0, "SIZES", FLAGS_JOB, FLAG_TEXT, AT(parallel),
	  "The traffic of a training job, as in tp=8,pp=4,dp=16; also cp and ep" },
	{ "rails", 0, "striped|pinned", FLAGS_JOB, FLAG_TEXT, AT(rails),
	  "A rank sends on all rails, or by its GPU's adapter (pinned for --parallel)" },
	{ "ranks", 0, "N", FLAGS_JOB, FLAG_COUNT, AT(ranks), "How many ranks (one per slot, or per host)" },
	{ "slots", 0, "N", FLAGS_JOB, FLAG_COUNT, AT(slots), "How many ranks a host can take" },
	{ "choose", 0, "N", FLAGS_PLACE, FLAG_COUNT, AT(chosen), "Use only the N best of the hosts" },
	{ "format", 0, "NAME", FLAGS_PLACE, FLAG_TEXT, AT(format),
	  "hostfile, rankfile, slurm, torchrun or json (hostfile)" },
	{ "diff", 0, "OLD", FLAGS_DRAW, FLAG_TEXT, AT(old), "Show what changed since this source" },
	{ "all", 0, NULL, FLAGS_DRAW, FLAG_SWITCH, AT(all), "In SVG, draw every box, however small" },
	{ "format", 0, "NAME", FLAGS_DRAW, FLAG_TEXT, AT(format), "html or svg (as the file's name ends)" },
	{ "scope", 0, "SCOPE", FLAGS_ANNOTATE, FLAG_OPTION, NLI_OPTION_SCOPE,
	  "How much to attach: local, near, fabric or summary (local)" },
	{ "tables", 0, "WHEN", FLAGS_ANNOTATE, FLAG_OPTION, NLI_OPTION_TABLES,
	  "Whether to attach forwarding tables: auto, yes or no (auto)" },
	{ "host", 0, "NAME", FLAGS_ANNOTATE, FLAG_OPTION, NLI_OPTION_HOST, NULL },
	{ "hwloc-dir", 0, "DIR", FLAGS_GATHER_RAW, FLAG_TEXT, AT(hwloc_directory),
	  "The hosts' hwloc XML, in place of DIRECTORY/hwloc" },
	{ "force-subnet", 0, "PORT", FLAGS_GATHER_RAW, FLAG_LIST, AT(subnets),
	  "Gather only from [SUBNET:]DEVICE:N; may be repeated" },
	{ "sudo", 0, NULL, FLAGS_GATHER_RAW, FLAG_SWITCH, AT(open_options.scan.sudo),
	  "Run ibnetdiscover and ibroute through sudo, in place of our scanner" },
	{ "ibnetdiscover", 0, "PATH", FLAGS_GATHER_RAW, FLAG_TEXT, AT(ibnetdiscover),
	  "Run the stock programs, with this for /usr/sbin/ibnetdiscover" },
	{ "ibroute", 0, "PATH", FLAGS_GATHER_RAW, FLAG_TEXT, AT(ibroute),
	  "Run the stock programs, with this for /usr/sbin/ibroute" },
	{ "sleep", 0, "S", FLAGS_GATHER_RAW, FLAG_TEXT, AT(sleep),
	  "Seconds between probes; our scanner then keeps one MAD in flight" },
	{ "ignore-errors", 0, NULL, FLAGS_GATHER_RAW, FLAG_SWITCH, AT(ignore_errors),
	  "Save the files and exit 0 even if a probe fails" },
	{ "force", 'f', NULL, FLAGS_GATHER_RAW, FLAG_SWITCH, AT(force), "Overwrite without asking" },
	{ "verbose", 'v', NULL, FLAGS_GATHER_RAW, FLAG_SWITCH, AT(verbose), "Tell more, such as each command that is run" },
	{ "dry-run", 0, NULL, FLAGS_GATHER_RAW, FLAG_SWITCH, AT(open_options.scan.dry_run),
	  "Tell what would be done; send and write nothing" },
	{ "hwloc-dir", 0, "DIR", FLAGS_EXTRACT, FLAG_TEXT, AT(hwloc_directory),
	  "The hosts' hwloc XML, absolute or relative to OUTPUT" },
	{ "no-paths", 0, NULL, FLAGS_EXTRACT, FLAG_SWITCH, AT(no_paths),
	  "Leave out the paths, which grow with the square of the hosts" },
	{ "columns", 0, "LIST", FLAGS_COLUMNS, FLAG_TEXT, AT(columns),
	  "The columns to show, separated by commas; or 'all'" },
	{ "csv", 0, NULL, FLAGS_COLUMNS, FLAG_SWITCH, AT(csv), "Print comma-separated values" },
	{ "no-header", 0, NULL, FLAGS_COLUMNS, FLAG_SWITCH, AT(no_header), "Leave out the columns' names" },
	{ "json", 0, NULL, FLAGS_JSON, FLAG_SWITCH, AT(json), "Print JSON" },
	{ "log-level", 0, "LEVEL", FLAGS_COMMON, FLAG_OPTION, NLI_OPTION_LOG_LEVEL,
	  "off, error, warning, info or debug" },
	{ "help", 'h', NULL, FLAGS_COMMON, FLAG_SWITCH, AT(help), "Print this help" },
};
/* clang-format on */

/* getopt_long() returns this plus the flag's position. */
#define LONG_FLAG 256

static bool takes(const struct command *command, const struct flag *flag)
{
	return flag->groups & (command->flag_groups | FLAGS_COMMON);
}

static enum status apply(struct cli *cli, const struct flag *flag, const char *value)
{
	void *target = (char *)cli + flag->target;
	struct netloc_error err;
	uint64_t count;

	if (flag->value && !*value)
		return cli_fail("--%s needs a value", flag->name);
	switch (flag->type) {
	case FLAG_SWITCH:
		*(bool *)target = true;
		return STATUS_OK;
	case FLAG_TEXT:
		*(const char **)target = value;
		return STATUS_OK;
	case FLAG_COUNT:
		if (!nli_uint_parse(value, NLI_RANKS_MAX, &count) || !count)
			return cli_fail("--%s takes 1 to %d, not '%s'", flag->name, NLI_RANKS_MAX,
					value);
		*(unsigned *)target = (unsigned)count;
		return STATUS_OK;
	case FLAG_LIST:
		if (NLI_PUSH((struct nli_texts *)target, value) < 0)
			return cli_fail("out of memory");
		return STATUS_OK;
	default:
		return cli_check(nli_ctx_set(&cli->ctx, (enum nli_option)flag->target, value,
					     NLI_FROM_CALLER, &err),
				 &err);
	}
}

static const struct flag *find_flag(const struct command *command, int key)
{
	for (size_t i = 0; i < NLI_COUNT(flags); i++)
		if (takes(command, &flags[i]) &&
		    (key == LONG_FLAG + (int)i || (key && key == flags[i].letter)))
			return &flags[i];
	return NULL;
}

static void describe_to_getopt(const struct command *command, struct option *longs, char *letters)
{
	if (command->becomes_operands)
		*letters++ = '+';
	*letters++ = ':';
	for (size_t i = 0; i < NLI_COUNT(flags); i++) {
		if (!takes(command, &flags[i]))
			continue;
		*longs++ = (struct option){ flags[i].name,
					    flags[i].value ? required_argument : no_argument, NULL,
					    LONG_FLAG + (int)i };
		if (flags[i].letter)
			*letters++ = flags[i].letter;
		if (flags[i].letter && flags[i].value)
			*letters++ = ':';
	}
}

static enum status refuse(const struct command *command, const char *typed)
{
	struct nli_path name = nli_path("%.*s", (int)strcspn(typed, "="), typed);
	const char *names[NLI_COUNT(flags)], *nearest = NULL;
	size_t count = 0;

	for (size_t i = 0; i < NLI_COUNT(flags); i++)
		if (takes(command, &flags[i]))
			names[count++] = flags[i].name;
	if (nli_starts_with(typed, "--"))
		nearest = cli_nearest(name.text + strlen("--"), names, count);
	if (nearest)
		return cli_fail("%s does not take %s; did you mean --%s?", command->name, typed,
				nearest);
	return cli_fail("%s does not take %s; see '%s --help'", command->name, typed,
			cli_command_title(command).text);
}

enum status flags_parse(struct cli *cli, int argc, char **argv)
{
	const struct command *command = cli->command;
	struct option longs[NLI_COUNT(flags) + 1] = { 0 };
	char letters[2 * NLI_COUNT(flags) + 3] = "";

	describe_to_getopt(command, longs, letters);
	for (int key; (key = getopt_long(argc, argv, letters, longs, NULL)) != -1;) {
		const struct flag *flag = find_flag(command, key);
		const char letter[] = { '-', (char)optopt, '\0' };
		const char *typed = argv[optind - (optarg == argv[optind - 1] ? 2 : 1)];

		if (key == ':')
			return cli_fail("%s needs a value", typed);
		if (!flag)
			return refuse(command, optopt > 0 && optopt < LONG_FLAG ? letter : typed);
		/* An abbreviation would stop working once a new flag began the same way. */
		if (key >= LONG_FLAG && !command->old_exit_codes &&
		    !nli_starts_with(typed + strlen("--"), flag->name))
			return cli_fail("write %.*s in full, as --%s", (int)strcspn(typed, "="),
					typed, flag->name);
		if (apply(cli, flag, optarg))
			return STATUS_FAILED;
	}
	if (cli->json && (cli->csv || cli->no_header))
		return cli_fail("give --json or %s, not both", cli->csv ? "--csv" : "--no-header");
	cli->operands = argv + optind;
	cli->operand_count = argc - optind;
	return STATUS_OK;
}

void flags_print_help(const struct command *command)
{
	for (size_t i = 0; i < NLI_COUNT(flags); i++) {
		const struct flag *flag = &flags[i];
		const struct nli_option_def *option =
			flag->help ? NULL : &nli_options[flag->target];
		char form[64];

		if (!takes(command, flag))
			continue;
		snprintf(form, sizeof(form), "--%s %s", flag->name, flag->value ? flag->value : "");
		printf("  %c%c%c %-23s %s", flag->letter ? '-' : ' ',
		       flag->letter ? flag->letter : ' ', flag->letter ? ',' : ' ', form,
		       option ? option->help : flag->help);
		if (option && *option->fallback)
			printf(" (%s)", option->fallback);
		putchar('\n');
	}
}

void flags_release(struct cli *cli)
{
	for (size_t i = 0; i < NLI_COUNT(flags); i++)
		if (flags[i].type == FLAG_LIST) {
			struct nli_texts *list = (void *)((char *)cli + flags[i].target);

			/* Several flags may fill one list. */
			free(list->items);
			list->items = NULL;
		}
}
