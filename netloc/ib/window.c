/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/ib/window.h"

#include <infiniband/umad.h>
#include <string.h>

#include "netloc/ib/local.h"

/* The kernel's header, and a MAD. */
struct packet {
	uint64_t words[64];
};

static int fail_port(const struct nli_request *request, int code, struct netloc_error *err)
{
	return nli_fail(err, code, "%s:%u has stopped passing MADs: %s", request->device,
			request->port, strerror(-code));
}

int nli_window_open(struct nli_window *window, const struct nli_request *request,
		    struct netloc_error *err)
{
	*window = (struct nli_window){ .request = request };
	window->fd = nli_local_port_open(request->device, request->port);
	if (window->fd < 0)
		return fail_port(request, window->fd, err);
	window->agent = umad_register(window->fd, IB_SMI_DIRECT_CLASS, 1, 0, NULL);
	if (window->agent >= 0)
		return 0;
	nli_window_close(window);
	return fail_port(request, window->agent, err);
}

void nli_window_close(struct nli_window *window)
{
	umad_close_port(window->fd);
}

/* We retry ourselves, not through the kernel, so that retries are counted. */
static int send_slot(struct nli_window *window, unsigned slot)
{
	struct nli_query *query = &window->slots[slot].query;
	struct packet packet = { 0 };
	ib_rpc_t rpc = {
		.mgtclass = IB_SMI_DIRECT_CLASS,
		.method = IB_MAD_METHOD_GET,
		.attr = { query->attribute, query->modifier },
		.dataoffs = IB_SMP_DATA_OFFS,
		.datasz = IB_SMP_DATA_SIZE,
		.mkey = window->request->m_key,
		.trid = window->slots[slot].id = ++window->last_id,
	};

	window->sent++;
	window->resent += window->slots[slot].tries++ > 0;
	if (mad_build_pkt(&packet, &rpc, &query->to, NULL, NULL) < 0)
		return -EINVAL;
	return umad_send(window->fd, window->agent, &packet, IB_MAD_SIZE,
			 (int)window->request->timeout_ms, 0);
}

/* Returns how many MADs are now outstanding. */
static int fill(struct nli_window *window, const struct nli_asker *asker)
{
	int busy = 0;

	for (unsigned slot = 0; slot < window->request->window; slot++) {
		if (!window->slots[slot].id &&
		    asker->next(asker->arg, &window->slots[slot].query)) {
			int rc;

			window->slots[slot].tries = 0;
			rc = send_slot(window, slot);
			if (rc < 0)
				return rc;
		}
		busy += window->slots[slot].id != 0;
	}
	return busy;
}

static int receive(struct nli_window *window, const struct nli_asker *asker)
{
	struct packet packet;
	int length = IB_MAD_SIZE;
	/* The kernel reports a lost MAD itself, so silence well past its time-out is a dead port.
	 */
	int rc = umad_recv(window->fd, &packet, &length,
			   2 * (int)window->request->timeout_ms + 2000);
	const uint8_t *mad = umad_get_mad(&packet);
	enum nli_outcome outcome = NLI_LOST;
	unsigned slot = 0, status;
	uint32_t id;

	if (rc < 0)
		return rc;
	/* The upper half of a transaction id is the kernel's. */
	id = (uint32_t)nli_field64(mad, IB_MAD_TRID_F);
	while (slot < window->request->window && window->slots[slot].id != id)
		slot++;
	if (!id || slot == window->request->window)
		return 0;
	status = nli_field(mad, IB_DRSMP_STATUS_F);
	if (!umad_status(&packet) && !(status & IB_MAD_STS_BUSY))
		outcome = status ? NLI_REFUSED : NLI_ANSWERED;
	else if (window->slots[slot].tries <= window->request->retries)
		return send_slot(window, slot);
	window->slots[slot].id = 0;
	asker->hear(asker->arg, &window->slots[slot].query, outcome, mad + IB_SMP_DATA_OFFS);
	return 0;
}

int nli_window_run(struct nli_window *window, const struct nli_asker *asker,
		   struct netloc_error *err)
{
	int rc;

	while ((rc = fill(window, asker)) > 0 && (rc = receive(window, asker)) >= 0)
		continue;
	return rc < 0 ? fail_port(window->request, rc, err) : 0;
}
