/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/ib/scan.h"

#include <stdio.h>
#include <time.h>

#define PROGRESS_PERIOD_MS 100

void nli_scan_progress(struct nli_scan *scan, const char *format, ...)
{
	uint64_t now_ms = nli_monotonic_ms();
	struct netloc_error line;
	va_list args;

	if (now_ms - scan->progress_ms < PROGRESS_PERIOD_MS)
		return;
	scan->progress_ms = now_ms;
	va_start(args, format);
	nli_error_vset(&line, format, args);
	va_end(args);
	nli_error_set(&line, "%s:%u: %s", scan->request->device, scan->request->port, line.text);
	scan->progress(line.text);
}

struct nli_label nli_seen_label(const struct nli_seen_node *node, uint32_t port)
{
	struct nli_label label;
	int length = port == NLI_NONE ? 0 : sprintf(label.text, "port %u of ", port);

	snprintf(label.text + length, sizeof(label.text) - (size_t)length, "'%s' (%s)",
		 node->description, nli_guid_hex(node->guid).text);
	return label;
}

static void note_number(struct nli_scan *scan, const char *key, uint64_t value)
{
	nli_builder_add_note(scan->builder, key, nli_decimal(value).text, false);
}

static void note_provenance(struct nli_scan *scan)
{
	const struct nli_seen_port *origin = scan->results.origin;
	struct nli_label port;

	snprintf(port.text, sizeof(port.text), "%s:%u", scan->request->device, scan->request->port);
	nli_builder_add_note(scan->builder, "port", port.text, false);
	nli_builder_add_note(scan->builder, "port_guid",
			     nli_guid_hex(origin->guid ? origin->guid : origin->node->guid).text,
			     false);
	if (origin->has_info && nli_field(origin->info, IB_PORT_SMLID_F)) {
		note_number(scan, "sm_lid", nli_field(origin->info, IB_PORT_SMLID_F));
		nli_builder_set(scan->builder, NULL, NLI_ATTRIBUTE(SUBNET),
				nli_field64(origin->info, IB_PORT_GID_PREFIX_F));
	}
	note_number(scan, "mads", scan->discovery_mads + scan->window.sent);
	note_number(scan, "retries", scan->window.resent);
}

static int run(struct nli_scan *scan, struct netloc_error *err)
{
	const struct nli_request *request = scan->request;
	int rc = 0;

	nli_builder_set(scan->builder, NULL, NLI_ATTRIBUTE(TIME), time(NULL));
	nli_scan_progress(scan, "walking the fabric");
	/* libibnetdisc cannot be held to a rate. */
	if (!(request->flags & NLI_SCAN_OWN_WALK) && !request->mads_per_s)
		rc = nli_scan_discover(scan, err);
	/* Only now: a process must not have two users of SMPs at once. */
	if (!rc)
		rc = nli_window_open(&scan->window, request, err);
	if (rc < 0)
		return rc;
	rc = nli_scan_walk(scan, err);
	if (!rc && request->flags & NLI_SCAN_TABLES)
		rc = nli_scan_tables(scan, err);
	if (!rc && request->flags & NLI_SCAN_COUNTERS)
		rc = nli_scan_counters(scan, err);
	nli_window_close(&scan->window);
	if (!rc) {
		nli_scan_report(scan);
		note_provenance(scan);
	}
	return rc;
}

int nli_scan_fabric(const struct nli_request *request, void (*progress)(const char *text),
		    struct nli_builder *builder, struct netloc_error *err)
{
	struct nli_scan scan = { .request = request, .builder = builder, .progress = progress };
	int rc = run(&scan, err);

	nli_scan_results_release(&scan.results);
	return rc;
}
