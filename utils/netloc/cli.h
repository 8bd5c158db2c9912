/* SPDX-License-Identifier: BSD-3-Clause */
/* What every subcommand shares: its arguments, its messages and its exit status. */
#pragma once

#include <jansson.h>

#include "netloc/formats/json/records.h"
#include "netloc/jobs/hostfile.h"
#include "netloc/open/open.h"

enum status {
	STATUS_OK,
	STATUS_FINDINGS, /* it ran, and there are findings, differences or gaps in the input */
	STATUS_FAILED, /* it could not run */
	STATUS_MISUSED, /* for its arguments; only old commands tell that apart */
	STATUSES,
};

enum nagios_status { NAGIOS_OK, NAGIOS_CRITICAL = 2, NAGIOS_UNKNOWN };

/* Sets of flags that a command may take. */
enum flag_group {
	FLAGS_INPUT = 1 << 0,
	FLAGS_SCAN = 1 << 1,
	FLAGS_STORE = 1 << 2,
	FLAGS_OUTPUT = 1 << 3,
	FLAGS_JSON = 1 << 4,
	FLAGS_COLUMNS = 1 << 5,
	FLAGS_DIRECTORY = 1 << 6,
	FLAGS_GATHER = 1 << 7,
	FLAGS_COUNTERS = 1 << 8,
	FLAGS_COMMON = 1 << 9,
	FLAGS_ROUTE = 1 << 10,
	FLAGS_HOSTS = 1 << 11,
	FLAGS_ANNOTATE = 1 << 12,
	FLAGS_CHECK = 1 << 13,
	FLAGS_ALL = 1 << 14,
	FLAGS_JOB = 1 << 15,
	FLAGS_PLACE = 1 << 16,
	FLAGS_EXPORT = 1 << 17,
	FLAGS_FINDINGS = 1 << 18,
	FLAGS_DRAW = 1 << 19,
	FLAGS_GATHER_RAW = 1 << 20,
	FLAGS_EXTRACT = 1 << 21,
	FLAGS_ROUTING = 1 << 22,
	FLAGS_INVENTORY = 1 << 23,
	FLAGS_WITHOUT = 1 << 24,
	FLAGS_FORGET = 1 << 25,
	FLAGS_DEVICES = 1 << 26,
	FLAGS_WHERE = 1 << 27,
	FLAGS_HEALTH = 1 << 28,
	FLAGS_HISTORY = 1 << 29,
};

struct cli {
	const struct command *command;
	struct netloc_ctx ctx;
	struct nli_open_options open_options;
	struct nli_open_result source;
	char **operands;
	int operand_count;
	const char *output;
	const char *columns;
	const char *interval;
	const char *grouping;
	const char *through;
	const char *routing;
	const char *max_age;
	struct nli_texts expected, plans, without;
	struct netloc_snapshot
		whole; /* for each fabric that --without has changed, the one as it is */
	const char *old;
	const char *block_sizes, *labels;
	const char *since, *until;
	const char *sysfs;
	const char *hostfile, *pattern, *matrix, *grid, *parallel, *rails, *format;
	unsigned ranks, slots, chosen;
	bool cores, no_paths;
	struct nli_texts ignored, accepted;
	struct nli_texts hosts;
	const char *hwloc_directory, *ibnetdiscover, *ibroute, *sleep;
	struct nli_texts subnets;
	bool force, verbose;
	bool keeps_all_fabrics; /* whatever --fabric says */
	bool reports_gaps; /* itself, so that they need no warning and set no status */
	bool all;
	bool ids, drain;
	bool shortest;
	bool nagios;
	enum nagios_status
		nagios_status; /* to exit with instead; "unknown" until a report has set it */
	bool ignore_errors;
	bool json, csv, no_header;
	bool help;
};

struct command {
	const char *name;
	const char *operands; /* for the usage line */
	const char *summary; /* NULL hides the command */
	unsigned flag_groups;
	int min_operands, max_operands;
	bool becomes_operands; /* they are a program and its flags, which a bad setting must not
				  stop */
	enum status (*run)(struct cli *cli);
	const char *details; /* for --help; may be NULL, like the next */
	void (*print_details)(void); /* for those that come from a table */
	const char *examples; /* indented lines, which the tests run */
	/* By status, for one of old netloc's, which is a program of its own; or NULL. */
	const uint8_t *old_exit_codes;
};

extern const struct command command_gather, command_import, command_collect, command_index,
	command_info, command_list, command_where, command_score, command_place, command_check,
	command_diff, command_annotate, command_route, command_counters, command_export,
	command_draw, command_config, command_feed, command_forget, command_env, command_exec,
	command_metrics, command_health, command_history;
/* Old netloc's commands, which are other names of this program. */
extern const struct command legacy_gather_raw, legacy_extract_dats, legacy_draw_to_json,
	legacy_get_arch, legacy_export_arch, legacy_rank_file, legacy_rank_order;

/* As it is typed: "netloc route". */
struct nli_label cli_command_title(const struct command *command);
/* Print one line on standard error. */
enum status cli_fail(const char *format, ...) NLI_PRINTF(1, 2);

/* STATUS_OK, or the failure printed. */
static inline enum status cli_check(int rc, const struct netloc_error *err)
{
	return rc < 0 ? cli_fail("%s", err->text) : STATUS_OK;
}

/* Print a value, and drop the reference. NULL is a lack of memory. */
enum status cli_print_json(json_t *value);
/* Add the hosts that --hosts and --hostfile give. */
enum status cli_read_hosts(const struct cli *cli, struct nli_slot_list *hostfile);

enum status cli_add_source(struct cli *cli, const char *source);
/* Log that a fabric has gaps, and the first of them if they are new. */
void cli_log_gaps(const struct cli *cli, const struct netloc_fabric *fabric, bool are_new);
/* Open the sources into cli->opened, keep the fabric that --fabric names, and tell of gaps. */
enum status cli_open(struct cli *cli);
/* For what runs on every node at once: map a snapshot, as the library does. It prints nothing. */
int cli_open_on_node(struct cli *cli, struct netloc_error *err);

/* "3 switches, 8 adapters in 4 hosts, 16 cables, 3 tables" */
void cli_print_counts(const struct netloc_fabric *fabric);

/* The one among `count` words that `word` is probably a slip for; or NULL. */
const char *cli_nearest(const char *word, const char *const *words, size_t count);

/* Fill `cli` from the arguments of cli->command; argv[0] is its name. */
enum status flags_parse(struct cli *cli, int argc, char **argv);
void flags_print_help(const struct command *command);
/* Free the lists that flags fill. */
void flags_release(struct cli *cli);

/* The rows of `list managers` and `list partitions`; a failure is printed. */
enum status list_managers(const struct cli *cli, json_t **rowsp);
enum status list_partitions(const struct cli *cli, json_t **rowsp);
/* Warn of the devices that did not answer a scan's --inventory. */
void log_missing_inventory(const struct cli *cli);
void log_missing_pkeys(const struct cli *cli, const struct netloc_fabric *fabric);

/* Open the sources, store them in the snapshot that -o names, and print a summary. */
enum status save_sources(struct cli *cli);

/* netloc route --through */
enum status route_through(struct cli *cli);
