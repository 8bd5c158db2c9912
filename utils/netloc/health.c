/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc health */
#include "netloc/health/health.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "netloc/util/context.h"
#include "utils/netloc/cli.h"

struct report {
	struct nli_sysfs sysfs;
	struct nli_own_ports expected;
	struct nli_health health;
	struct netloc_error
		uncompared; /* what is unknown of the ports to expect, and why; or empty */
	size_t faults;
};

static int read_ignored(const struct cli *cli, unsigned *ignored, struct netloc_error *err)
{
	NLI_EACH(item, &cli->ignored) {
		struct nli_path kinds = nli_path("%s", *item);

		for (char *rest = kinds.text; rest;) {
			const char *name = strsep(&rest, ",");
			int kind = nli_choice_find(nli_health_kind_names, name);

			if (kind < 0)
				return nli_fail(
					err, -EINVAL,
					"--ignore takes missing, state, rate, lid, subnet-manager, pcie or counters, not '%s'",
					name);
			*ignored |= 1U << kind;
		}
	}
	return 0;
}

static int find_expected(struct report *report, struct cli *cli, struct netloc_error *err)
{
	const char *name = nli_ctx_text(&cli->ctx, NLI_OPTION_HOST);
	struct utsname machine = { .nodename = "" };
	struct netloc_error cause;
	int rc = cli_open_on_node(cli, &cause);

	if (!*name && !uname(&machine))
		name = machine.nodename;
	if (rc == -ENOMEM || (!rc && nli_own_ports_find(&report->expected, &cli->source.snapshot,
							&report->sysfs, name) < 0))
		return nli_fail_memory(err);
	if (!rc && !report->expected.host)
		nli_error_set(&cause, "the snapshot has neither this host's GUIDs nor its name");
	if (!report->expected.host)
		nli_error_set(&report->uncompared,
			      "could not compare which ports should be there, nor their rates: %s",
			      cause.text);
	else if (report->expected.lacks_baseline)
		nli_error_set(
			&report->uncompared,
			"could not compare with earlier gathers: the baseline cannot be read");
	return 0;
}

static int examine(struct report *report, struct cli *cli, struct netloc_error *err)
{
	int rc;

	report->health = (struct nli_health){ &report->sysfs, &report->expected, .ignored = 0 };
	rc = read_ignored(cli, &report->health.ignored, err);
	if (!rc)
		rc = nli_sysfs_read(&report->sysfs, cli->sysfs ? cli->sysfs : "/sys", err);
	if (!rc)
		rc = find_expected(report, cli, err);
	if (!rc && nli_health_check(&report->health) < 0)
		return nli_fail_memory(err);
	NLI_EACH(remark, &report->health.remarks)
		report->faults += remark->is_fault;
	if (!rc && !report->expected.host && !report->health.used.count)
		return nli_fail(err, -ENODEV, "no InfiniBand port has a link, and %s",
				report->uncompared.text);
	return rc;
}

static json_t *describe_port(const struct nli_sysfs_port *port)
{
	const struct nli_member members[] = {
		{ "device", json_string(port->device) },
		{ "port", json_integer(port->number) },
		{ "state", nli_json_text(nli_enum_name(nli_state_names, port->state)) },
		{ "physical", nli_json_text(nli_enum_name(nli_physical_names, port->physical)) },
		{ "rate", nli_json_text(nli_rate_name(port->lanes, port->speed).text) },
		{ "gbps", nli_json_gbps(nli_rate_mbps(port->lanes, port->speed)) },
	};

	return NLI_JSON_OBJECT(members);
}

static enum status print_json(const struct report *report)
{
	json_t *ports = json_array(), *faults = json_array(), *notes = json_array();

	NLI_EACH(port, &report->health.used)
		nli_json_push(&ports, describe_port(*port));
	NLI_EACH(remark, &report->health.remarks) {
		const struct nli_member members[] = {
			{ "kind", json_string(nli_health_kind_names[remark->kind]) },
			{ "device", nli_json_text(remark->port ? remark->port->device : "") },
			{ "port", nli_json_number(remark->port ? remark->port->number : 0, 0) },
			{ "message", nli_json_bytes(remark->message.text) },
		};

		nli_json_push(remark->is_fault ? &faults : &notes, NLI_JSON_OBJECT(members));
	}

	const struct nli_member members[] = {
		{ "host", nli_json_text(report->expected.host ? report->expected.host : "") },
		{ "ports", ports },
		{ "faults", faults },
		{ "notes", notes },
	};

	return cli_print_json(NLI_JSON_OBJECT(members));
}

/* What follows a "|" is Nagios's performance data. */
static void print_for_nagios(const char *text)
{
	for (; *text; text++)
		putchar(*text == '|' ? '/' : *text);
}

static enum nagios_status report_to_nagios(const struct report *report, const char *failure)
{
	const char *doubt = failure ? failure : report->uncompared.text, *separator = "";
	enum nagios_status status = NAGIOS_OK;

	if (report->faults && !failure) {
		status = NAGIOS_CRITICAL;
		fputs("INFINIBAND CRITICAL - ", stdout);
		NLI_EACH(remark, &report->health.remarks)
			if (remark->is_fault) {
				printf("%s%s", separator, remark->message.text);
				separator = ". ";
			}
	} else if (*doubt) {
		status = NAGIOS_UNKNOWN;
		fputs("INFINIBAND UNKNOWN - ", stdout);
		print_for_nagios(doubt);
	} else {
		printf("INFINIBAND OK - %s as expected",
		       nli_counted(report->health.used.count, "port").text);
	}
	printf(" | ports=%zu faults=%zu;;0\n", report->health.used.count, report->faults);
	NLI_EACH(remark, &report->health.remarks)
		if (!remark->is_fault)
			puts(remark->message.text);
	return status;
}

static enum status print_text(const struct report *report, const struct cli *cli)
{
	NLI_EACH(remark, &report->health.remarks)
		if (remark->is_fault)
			puts(remark->message.text);
		else
			nli_log(&cli->ctx, NLI_LOG_WARNING, "%s", remark->message.text);
	return STATUS_OK;
}

static enum status run(struct cli *cli)
{
	struct report report = { 0 };
	enum status status = STATUS_OK;
	struct netloc_error err;
	int rc;

	cli->reports_gaps = true;
	if (cli->nagios && cli->json)
		rc = nli_fail(&err, -EINVAL, "give --nagios or --json, not both");
	else
		rc = examine(&report, cli, &err);
	if (!rc && !cli->nagios && *report.uncompared.text)
		nli_log(&cli->ctx, NLI_LOG_WARNING, "%s", report.uncompared.text);
	if (cli->nagios)
		cli->nagios_status = report_to_nagios(&report, rc < 0 ? err.text : NULL);
	else if (rc < 0)
		status = cli_fail("%s", err.text);
	else
		status = cli->json ? print_json(&report) : print_text(&report, cli);
	free(report.sysfs.ports.items);
	free(report.expected.all.items);
	free(report.health.used.items);
	free(report.health.remarks.items);
	return !status && report.faults ? STATUS_FINDINGS : status;
}

const struct command command_health = {
	.name = "health",
	.operands = "",
	.summary = "Check this host's adapters against the snapshot, without root",
	.flag_groups = FLAGS_INPUT | FLAGS_HEALTH | FLAGS_JSON,
	.run = run,
	.details =
		"It reads sysfs and sends nothing. Each fault is one line, fit to be a drain reason, and makes\n"
		"the status 1. What it could not compare goes to standard error.",
	.examples = "  netloc health\n"
		    "  netloc health --nagios --ignore counters\n",
};
