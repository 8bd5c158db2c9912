/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/open/scanner.h"

#include <stdio.h>
#include <string.h>

#include "netloc/util/child.h"
#include "netloc/util/context.h"

/* Listing the ports takes milliseconds, unless the driver is stuck. */
#define LIST_DEADLINE_S 15

struct scanner_call {
	const struct netloc_ctx *ctx;
	const struct nli_scan_options *options;
	struct nli_request request;
	struct nli_local_ports *ports; /* receives the ports; may be NULL */
	struct nli_builder *builder;
	const struct nli_poll_port *polled; /* as many as the request says */
	char *results; /* of a poll */
};

static int receive(const struct nli_frame *frame, char **payloadp, void *arg,
		   struct netloc_error *err)
{
	struct scanner_call *call = arg;
	struct nli_local_port *port;

	if (frame->type == NLI_FRAME_PROGRESS && call->options->progress)
		call->options->progress(*payloadp);
	if (frame->type == NLI_FRAME_PROGRESS && call->options->while_waiting)
		call->options->while_waiting(call->options->arg);
	if (frame->type == NLI_FRAME_FACTS && !call->builder) {
		call->builder = nli_builder_new();
		if (!call->builder)
			return nli_fail_memory(err);
		nli_builder_import(call->builder, *payloadp, frame->size);
		*payloadp = NULL;
		return nli_builder_status(call->builder, err);
	}
	if (frame->type == NLI_FRAME_POLLED && call->polled && !call->results &&
	    frame->size == call->request.port_count * sizeof(struct nli_poll_result)) {
		call->results = *payloadp;
		*payloadp = NULL;
	}
	if (frame->type != NLI_FRAME_PORT || frame->size != sizeof(*port) || !call->ports)
		return 0;
	port = NLI_APPEND(&call->ports->all);
	if (!port)
		return nli_fail_memory(err);
	memcpy(port, *payloadp, sizeof(*port));
	port->device[sizeof(port->device) - 1] = '\0';
	return 0;
}

static int run(struct scanner_call *call, struct netloc_error *err)
{
	struct nli_path program = nli_ctx_path(call->ctx, NLI_INSTALLED_SCANNER);
	char *argv[] = { "sudo", "--", program.text, NULL };
	struct nli_child child = { .ctx = call->ctx,
				   .title = "the scanner",
				   .deadline_s = call->request.deadline_s };
	size_t more = call->request.port_count * sizeof(*call->polled);
	char *request;
	int rc;

	if (!HAVE_INFINIBAND)
		return nli_fail(
			err, -ENOTSUP,
			"a scan needs libibnetdisc, libibmad and libibumad, which netloc was built without; it can still read the output of ibnetdiscover");
	request = malloc(sizeof(call->request) + more);
	if (!request)
		return nli_fail_memory(err);
	memcpy(request, &call->request, sizeof(call->request));
	if (more)
		memcpy(request + sizeof(call->request), call->polled, more);
	rc = nli_frames_collect(&child, call->options->sudo ? argv : argv + 2, request,
				sizeof(call->request) + more, receive, call, err);
	free(request);
	if (rc < 0) {
		nli_builder_free(call->builder);
		call->builder = NULL;
	}
	if (call->options->progress)
		call->options->progress("");
	return rc;
}

static int compare_ports(const void *a, const void *b)
{
	const struct nli_local_port *x = a, *y = b;
	int order = nli_natural_compare(x->device, y->device);

	return order ? order : NLI_ORDER(x->number, y->number);
}

static int list_ports(const struct netloc_ctx *ctx, const struct nli_scan_options *options,
		      unsigned deadline_s, struct nli_local_ports *ports, struct netloc_error *err)
{
	struct scanner_call call = {
		.ctx = ctx,
		.options = options,
		.ports = ports,
		.request = { .magic = NLI_REQUEST_MAGIC, .kind = NLI_REQUEST_LIST_PORTS },
	};

	/* sudo may be waiting for a password. */
	call.request.deadline_s = options->sudo ? deadline_s : NLI_MIN(deadline_s, LIST_DEADLINE_S);
	return run(&call, err);
}

int nli_scanner_list(const struct netloc_ctx *ctx, const struct nli_scan_options *options,
		     struct nli_local_ports *ports, struct netloc_error *err)
{
	int rc = list_ports(ctx, options, nli_ctx_number(ctx, NLI_OPTION_DEADLINE), ports, err);

	NLI_SORT(&ports->all, compare_ports);
	return rc;
}

/* No message may quote the file. */
static int read_m_key(const struct netloc_ctx *ctx, uint64_t *key, struct netloc_error *err)
{
	const char *path = nli_ctx_text(ctx, NLI_OPTION_M_KEY_FILE);
	FILE *file = *path ? fopen(path, "re") : NULL;
	char text[128] = "";
	bool valid;

	if (!file)
		return *path ? nli_fail_errno(err, "read", path) : 0;
	valid = fread(text, 1, sizeof(text) - 1, file) &&
		nli_number_parse(nli_trim(nli_skip_bom(text)), UINT64_MAX, key);
	fclose(file);
	if (valid)
		return 0;
	return nli_fail(err, -EINVAL, "%s must hold the M_Key alone, as 0x and hex digits", path);
}

static struct nli_request make_request(const struct netloc_ctx *ctx,
				       const struct nli_scan_options *options,
				       const struct nli_local_port *port)
{
	struct nli_request request = {
		.magic = NLI_REQUEST_MAGIC,
		.kind = NLI_REQUEST_SCAN,
		.port = port->number,
		.flags = (options->no_tables ? 0 : NLI_SCAN_TABLES) |
			 (options->counters ? NLI_SCAN_COUNTERS : 0) |
			 (options->inventory ? NLI_SCAN_FIRMWARE : 0) |
			 (options->inventory || options->pkeys ? NLI_SCAN_PKEYS : 0),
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

static unsigned seconds_left(const struct scanner_call *call, uint64_t started_ms)
{
	uint64_t spent_s = (nli_monotonic_ms() - started_ms + 999) / 1000;

	return call->request.deadline_s - (unsigned)NLI_MIN(spent_s, call->request.deadline_s);
}

/* libibnetdisc crashes on some duplicate GUIDs, which our own walk can name. */
static bool recover(struct scanner_call *call, uint64_t started_ms,
		    const struct netloc_error *crash)
{
	if (!seconds_left(call, started_ms) ||
	    list_ports(call->ctx, call->options, seconds_left(call, started_ms), NULL, NULL) < 0)
		return false;
	call->request.deadline_s = seconds_left(call, started_ms);
	call->request.flags |= NLI_SCAN_OWN_WALK;
	if (!call->request.deadline_s || run(call, NULL) < 0)
		return false;
	nli_log(call->ctx, NLI_LOG_WARNING, "%s; scanned again without libibnetdisc", crash->text);
	return true;
}

int nli_scanner_scan(const struct netloc_ctx *ctx, const struct nli_scan_options *options,
		     const struct nli_local_port *port, struct nli_builder **builderp,
		     struct netloc_error *err)
{
	struct scanner_call call = { ctx, options, .request = make_request(ctx, options, port) };
	uint64_t started_ms = nli_monotonic_ms();
	int rc = read_m_key(ctx, &call.request.m_key, err);

	if (!rc)
		rc = run(&call, err);
	if (rc == -EPIPE && recover(&call, started_ms, err))
		rc = 1;
	if (rc >= 0 && !call.builder)
		rc = nli_fail(err, -EPROTO, "the scanner sent no fabric");
	*builderp = call.builder;
	return rc;
}

int nli_scanner_poll(const struct netloc_ctx *ctx, const struct nli_scan_options *options,
		     const struct nli_local_port *local, const struct nli_poll_port *ports,
		     uint32_t count, struct nli_poll_result *results, struct netloc_error *err)
{
	struct scanner_call call = { ctx, options, make_request(ctx, options, local),
				     .polled = ports };
	int rc = read_m_key(ctx, &call.request.m_key, err);

	call.request.kind = NLI_REQUEST_POLL;
	call.request.port_count = count;
	if (!rc && count > NLI_POLL_PORTS_MAX)
		rc = nli_fail(err, -E2BIG, "a poll takes at most %d ports", NLI_POLL_PORTS_MAX);
	if (!rc)
		rc = run(&call, err);
	if (!rc && !call.results)
		rc = nli_fail(err, -EPROTO, "the scanner sent no results");
	if (!rc)
		memcpy(results, call.results, count * sizeof(*results));
	free(call.results);
	return rc;
}
