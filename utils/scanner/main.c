/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * netloc-scanner: the one process that talks to a fabric. It may run as root for a parent that is
 * not, so it takes nothing from the caller but one request on standard input, and checks that.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "netloc/ib/local-ports.h"
#include "netloc/ib/poll.h"
#include "netloc/ib/scan.h"
#include "utils/common/send-frame.h"

static uint32_t clamp(uint32_t value, uint32_t max)
{
	return NLI_MIN(NLI_MAX(value, 1), max);
}

static bool read_request(struct nli_request *request)
{
	if (isatty(STDIN_FILENO) ||
	    read(STDIN_FILENO, request, sizeof(*request)) != (ssize_t)sizeof(*request) ||
	    request->magic != NLI_REQUEST_MAGIC)
		return false;
	request->device[sizeof(request->device) - 1] = '\0';
	request->window = clamp(request->window, NLI_WINDOW_MAX);
	request->timeout_ms = clamp(request->timeout_ms, NLI_TIMEOUT_MAX_MS);
	request->retries = NLI_MIN(request->retries, NLI_RETRIES_MAX);
	request->interval_ms = NLI_MIN(request->interval_ms, NLI_INTERVAL_MAX_S * 1000);
	request->deadline_s = clamp(request->deadline_s, NLI_DEADLINE_MAX_S);
	return request->port_count <= NLI_POLL_PORTS_MAX;
}

/* NULL if they do not all come. The caller frees them. */
static struct nli_poll_port *read_ports(const struct nli_request *request)
{
	struct nli_poll_port *ports = NLI_NEW(struct nli_poll_port, request->port_count);

	if (ports &&
	    fread(ports, sizeof(*ports), request->port_count, stdin) == request->port_count)
		return ports;
	free(ports);
	return NULL;
}

/* The caller may have blocked or ignored the signals by which we end. */
static void set_deadline(unsigned seconds)
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	signal(SIGIO, SIG_DFL);
	signal(SIGALRM, SIG_DFL);
	alarm(seconds);
}

static void send_port(const struct nli_local_port *port)
{
	frame_send(NLI_FRAME_PORT, port, sizeof(*port));
}

static void send_progress(const char *text)
{
	frame_send_text(NLI_FRAME_PROGRESS, text);
}

static int scan(const struct nli_request *request, struct netloc_error *err)
{
	struct nli_builder *builder;
	char *facts = NULL;
	size_t size;
	int rc;

	builder = nli_builder_new();
	if (!builder)
		return nli_fail_memory(err);
	rc = nli_scan_fabric(request, send_progress, builder, err);
	if (!rc)
		rc = nli_builder_export(builder, &facts, &size, err);
	if (!rc)
		frame_send(NLI_FRAME_FACTS, facts, size);
	free(facts);
	nli_builder_free(builder);
	return rc;
}

static int poll_ports(const struct nli_request *request, const struct nli_poll_port *ports,
		      struct netloc_error *err)
{
	struct nli_poll_result *results = NLI_NEW(struct nli_poll_result, request->port_count);
	int rc;

	if (!ports)
		rc = nli_fail(err, -EINVAL, "the request lacks its ports");
	else
		rc = results ? nli_poll(request, ports, results, err) : nli_fail_memory(err);
	if (!rc)
		frame_send(NLI_FRAME_POLLED, results, request->port_count * sizeof(*results));
	free(results);
	return rc;
}

int main(void)
{
	struct nli_poll_port *ports = NULL;
	struct nli_request request;
	struct netloc_error err;
	int rc = 0;

	if (!read_request(&request)) {
		fputs("netloc-scanner serves the netloc command of its own version; "
		      "run 'netloc gather'\n",
		      stderr);
		return 2;
	}
	/* A core file would hold the M_Key, and be a file written as root. */
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
	set_deadline(request.deadline_s);
	/* Before any byte on standard input is taken for the parent's end. */
	if (request.kind == NLI_REQUEST_POLL)
		ports = read_ports(&request);
	frames_begin();
	if (request.kind == NLI_REQUEST_LIST_PORTS)
		nli_local_ports_each(send_port);
	else if (!nli_is_name(request.device) || request.port > NLI_PORT_MAX)
		/* libibumad makes a path of it. */
		rc = nli_fail(&err, -EINVAL, "the request names no local port");
	else if (request.kind == NLI_REQUEST_POLL)
		rc = poll_ports(&request, ports, &err);
	else
		rc = scan(&request, &err);
	free(ports);
	return frames_end(rc, &err);
}
