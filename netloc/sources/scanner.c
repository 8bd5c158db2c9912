/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/sources/scanner.h"

#include <string.h>

#include "netloc/core/frame.h"

struct hearing {
	const struct nli_scan_wishes *wishes;
	struct nli_local_ports *ports;
};

static int hear(enum nli_frame_type type, const void *payload, size_t size, void *arg,
		struct netloc_error *err)
{
	const struct hearing *hearing = arg;
	struct nli_local_port *port;

	if (type == NLI_FRAME_PROGRESS && hearing->wishes->progress)
		hearing->wishes->progress(payload);
	if (type != NLI_FRAME_PORT || size != sizeof(*port) || !hearing->ports)
		return 0;
	port = NLI_APPEND(&hearing->ports->all);
	if (!port)
		return nli_fail_memory(err);
	memcpy(port, payload, size);
	port->device[sizeof(port->device) - 1] = '\0';
	return 0;
}

static struct nli_request make_request(const struct netloc_ctx *ctx, enum nli_errand errand)
{
	return (struct nli_request){
		.magic = NLI_REQUEST_MAGIC,
		.errand = errand,
		.flags = NLI_SCAN_TABLES,
		.window = nli_ctx_number(ctx, NLI_OPTION_WINDOW),
		.timeout_ms = nli_ctx_number(ctx, NLI_OPTION_TIMEOUT),
		.retries = nli_ctx_number(ctx, NLI_OPTION_RETRIES),
		.deadline_s = nli_ctx_number(ctx, NLI_OPTION_DEADLINE),
	};
}

static int run(const struct netloc_ctx *ctx, const struct nli_request *request,
	       struct hearing *hearing, struct netloc_snapshot *snapshot, struct netloc_error *err)
{
	struct nli_path program = nli_ctx_path(ctx, NLI_PLACE_SCANNER);
	struct nli_child child = { .ctx = ctx,
				   .title = "the scanner",
				   .deadline_s = request->deadline_s };

	return nli_frames_collect(&child, (char *[]){ program.text, NULL }, request,
				  sizeof(*request),
				  &(struct nli_listener){ snapshot, hear, hearing }, err);
}

static int compare_ports(const void *a, const void *b, void *unused)
{
	const struct nli_local_port *x = a, *y = b;
	int order = nli_natural_compare(x->device, y->device);

	(void)unused;
	return order ? order : NLI_ORDER(x->number, y->number);
}

int nli_scanner_list(const struct netloc_ctx *ctx, const struct nli_scan_wishes *wishes,
		     struct nli_local_ports *ports, struct netloc_error *err)
{
	struct nli_request request = make_request(ctx, NLI_ERRAND_LIST);
	int rc = run(ctx, &request, &(struct hearing){ wishes, ports }, NULL, err);

	nli_sort(ports->all.items, ports->all.count, sizeof(struct nli_local_port), compare_ports,
		 NULL);
	return rc;
}

int nli_scanner_scan(const struct netloc_ctx *ctx, const struct nli_scan_wishes *wishes,
		     const struct nli_local_port *port, struct netloc_fabric **fabricp,
		     struct netloc_error *err)
{
	struct nli_request request = make_request(ctx, NLI_ERRAND_SCAN);
	struct netloc_snapshot answer = { 0 };
	int rc;

	memcpy(request.device, port->device, sizeof(request.device));
	request.port = port->number;
	rc = run(ctx, &request, &(struct hearing){ wishes, NULL }, &answer, err);
	if (wishes->progress)
		wishes->progress("");
	if (!rc && answer.fabrics.count != 1)
		rc = nli_fail(err, -EPROTO, "the scanner sent no fabric");
	if (!rc)
		*fabricp = answer.fabrics.items[--answer.fabrics.count];
	nli_snapshot_clear(&answer);
	return rc;
}
