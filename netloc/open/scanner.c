/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/open/scanner.h"

#include <stdio.h>
#include <string.h>

#include "netloc/model/frame.h"
#include "netloc/util/log.h"

/* Listing the ports takes milliseconds, unless the driver is stuck. */
#define LIST_DEADLINE_S 15

struct errand {
	const struct netloc_ctx *ctx;
	const struct nli_scan_options *options;
	struct nli_request request;
	struct nli_local_ports *ports; /* these receive the answer; either may be NULL */
	struct netloc_snapshot *snapshot;
};

static int hear(enum nli_frame_type type, const void *payload, size_t size, void *arg,
		struct netloc_error *err)
{
	const struct errand *errand = arg;
	struct nli_local_port *port;

	if (type == NLI_FRAME_PROGRESS && errand->options->progress)
		errand->options->progress(payload);
	if (type == NLI_FRAME_PROGRESS && errand->options->meanwhile)
		errand->options->meanwhile(errand->options->arg);
	if (type != NLI_FRAME_PORT || size != sizeof(*port) || !errand->ports)
		return 0;
	port = NLI_APPEND(&errand->ports->all);
	if (!port)
		return nli_fail_memory(err);
	memcpy(port, payload, size);
	port->device[sizeof(port->device) - 1] = '\0';
	return 0;
}

static int run(struct errand *errand, struct netloc_error *err)
{
	struct nli_path program = nli_ctx_path(errand->ctx, NLI_INSTALLED_SCANNER);
	char *argv[] = { "sudo", "--", program.text, NULL };
	struct nli_child child = { .ctx = errand->ctx,
				   .title = "the scanner",
				   .deadline_s = errand->request.deadline_s };
	int rc;

	if (!HAVE_INFINIBAND)
		return nli_fail(
			err, -ENOTSUP,
			"a scan needs libibnetdisc, libibmad and libibumad, which netloc was built without; it can still read the output of ibnetdiscover");
	rc = nli_frames_collect(&child, errand->options->sudo ? argv : argv + 2, &errand->request,
				sizeof(errand->request),
				&(struct nli_frame_receiver){ errand->snapshot, hear, errand },
				err);
	if (errand->options->progress)
		errand->options->progress("");
	return rc;
}

static int compare_ports(const void *a, const void *b, void *unused)
{
	const struct nli_local_port *x = a, *y = b;
	int order = nli_natural_compare(x->device, y->device);

	(void)unused;
	return order ? order : NLI_ORDER(x->number, y->number);
}

static int list_ports(const struct netloc_ctx *ctx, const struct nli_scan_options *options,
		      unsigned deadline_s, struct nli_local_ports *ports, struct netloc_error *err)
{
	struct errand errand = {
		.ctx = ctx,
		.options = options,
		.ports = ports,
		.request = { .magic = NLI_REQUEST_MAGIC, .errand = NLI_REQUEST_LIST_PORTS },
	};

	/* sudo may be waiting for a password. */
	errand.request.deadline_s =
		options->sudo ? deadline_s : NLI_MIN(deadline_s, LIST_DEADLINE_S);
	return run(&errand, err);
}

int nli_scanner_list(const struct netloc_ctx *ctx, const struct nli_scan_options *options,
		     struct nli_local_ports *ports, struct netloc_error *err)
{
	int rc = list_ports(ctx, options, nli_ctx_number(ctx, NLI_OPTION_DEADLINE), ports, err);

	nli_sort(ports->all.items, ports->all.count, sizeof(struct nli_local_port), compare_ports,
		 NULL);
	return rc;
}

/* No message may quote the file. */
static int read_m_key(const char *path, uint64_t *key, struct netloc_error *err)
{
	FILE *file = fopen(path, "re");
	char text[128] = "";
	bool valid;

	if (!file)
		return nli_fail_errno(err, "read", path);
	valid = fread(text, 1, sizeof(text) - 1, file) &&
		nli_number_parse(nli_trim(nli_skip_bom(text)), UINT64_MAX, key);
	fclose(file);
	return valid ? 0
		     : nli_fail(err, -EINVAL, "%s must hold the M_Key alone, as 0x and hex digits",
				path);
}

static struct nli_request make_request(const struct netloc_ctx *ctx,
				       const struct nli_scan_options *options,
				       const struct nli_local_port *port)
{
	struct nli_request request = {
		.magic = NLI_REQUEST_MAGIC,
		.errand = NLI_REQUEST_SCAN,
		.port = port->number,
		.flags = (options->no_tables ? 0 : NLI_SCAN_TABLES) |
			 (options->counters ? NLI_SCAN_COUNTERS : 0),
		.window = nli_ctx_number(ctx, NLI_OPTION_WINDOW),
		.timeout_ms = nli_ctx_number(ctx, NLI_OPTION_TIMEOUT),
		.retries = nli_ctx_number(ctx, NLI_OPTION_RETRIES),
		.mads_per_s = nli_ctx_number(ctx, NLI_OPTION_RATE),
		.interval_ms = options->interval_ms,
		.deadline_s =
			nli_ctx_number(ctx, NLI_OPTION_DEADLINE) + options->interval_ms / 1000,
	};

	memcpy(request.device, port->device, sizeof(request.device));
	return request;
}

static unsigned seconds_left(const struct errand *errand, uint64_t started_ms)
{
	uint64_t spent_s = (nli_monotonic_ms() - started_ms + 999) / 1000;

	return spent_s < errand->request.deadline_s ? errand->request.deadline_s - (unsigned)spent_s
						    : 0;
}

/* libibnetdisc crashes on some duplicate GUIDs, which our own walk can name. */
static bool recover(struct errand *errand, uint64_t started_ms, const struct netloc_error *crash)
{
	if (!seconds_left(errand, started_ms) ||
	    list_ports(errand->ctx, errand->options, seconds_left(errand, started_ms), NULL, NULL) <
		    0)
		return false;
	errand->request.deadline_s = seconds_left(errand, started_ms);
	errand->request.flags |= NLI_SCAN_OWN_WALK;
	nli_snapshot_clear(errand->snapshot);
	if (!errand->request.deadline_s || run(errand, NULL) < 0)
		return false;
	nli_log(errand->ctx, NLI_LOG_WARNING, "%s; scanned again without libibnetdisc",
		crash->text);
	return true;
}

int nli_scanner_scan(const struct netloc_ctx *ctx, const struct nli_scan_options *options,
		     const struct nli_local_port *port, struct netloc_fabric **fabricp,
		     struct netloc_error *err)
{
	const char *key_file = nli_ctx_text(ctx, NLI_OPTION_M_KEY_FILE);
	struct netloc_snapshot answer = { 0 };
	struct errand errand = { ctx, options, make_request(ctx, options, port), NULL, &answer };
	uint64_t started_ms = nli_monotonic_ms();
	int rc = *key_file ? read_m_key(key_file, &errand.request.m_key, err) : 0;

	if (!rc)
		rc = run(&errand, err);
	if (rc == -EPIPE && recover(&errand, started_ms, err))
		rc = 1;
	if (rc >= 0 && answer.fabrics.count != 1)
		rc = nli_fail(err, -EPROTO, "the scanner sent no fabric");
	if (rc >= 0)
		*fabricp = answer.fabrics.items[--answer.fabrics.count];
	nli_snapshot_clear(&answer);
	return rc;
}
