/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/ib/window.h"

#include <infiniband/umad.h>
#include <string.h>
#include <time.h>

#include "netloc/ib/local-ports.h"

#define NS_PER_S 1000000000L

/* The kernel's header, and a MAD. */
struct packet {
	uint64_t words[64];
};

static int open_port(struct nli_window *window, const char *device, unsigned number, int mad_class,
		     struct netloc_error *err)
{
	int code;

	window->mad_class = mad_class;
	window->fd = nli_local_port_open(device, number);
	if (window->fd < 0)
		return nli_fail(err, window->fd, "cannot open the umad device of %s:%u: %s", device,
				number, strerror(-window->fd));
	window->agent = umad_register(window->fd, mad_class, 1, 0, NULL);
	if (window->agent >= 0)
		return 0;
	/* Every failure comes back as EPERM, with its cause in errno. */
	code = errno;
	nli_window_close(window);
	return nli_fail(err, -code, "%s:%u cannot send %s management packets: %s", device, number,
			mad_class == IB_PERFORMANCE_CLASS ? "performance" : "subnet",
			strerror(code));
}

int nli_window_open(struct nli_window *window, const struct nli_request *request,
		    struct netloc_error *err)
{
	*window = (struct nli_window){ .request = request };
	return open_port(window, request->device, request->port, IB_SMI_DIRECT_CLASS, err);
}

int nli_window_turn_to_performance(struct nli_window *window, struct netloc_error *err)
{
	struct nli_data_port port =
		nli_local_data_port(window->request->device, window->request->port);

	nli_window_close(window);
	window->pkey_index = port.pkey_index;
	return open_port(window, port.device, port.number, IB_PERFORMANCE_CLASS, err);
}

void nli_window_close(struct nli_window *window)
{
	if (window->fd >= 0)
		umad_close_port(window->fd);
	window->fd = -1;
}

/* Time that went unused is not saved up, so there is never a burst. */
static void keep_pace(struct nli_window *window)
{
	struct timespec *next = &window->next_send;

	if (!window->request->mads_per_s)
		return;
	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, next, NULL);
	clock_gettime(CLOCK_MONOTONIC, next);
	next->tv_nsec += NS_PER_S / window->request->mads_per_s;
	next->tv_sec += next->tv_nsec / NS_PER_S;
	next->tv_nsec %= NS_PER_S;
}

/* We retry ourselves, not through the kernel, so that retries are counted and paced. */
static int send_slot(struct nli_window *window, unsigned slot)
{
	struct nli_query *query = &window->slots[slot].query;
	bool is_performance = window->mad_class == IB_PERFORMANCE_CLASS;
	uint8_t data[IB_PC_DATA_SZ] = { 0 };
	struct packet packet = { 0 };
	ib_rpc_t rpc = {
		.mgtclass = window->mad_class,
		.method = IB_MAD_METHOD_GET,
		.attr = { query->attribute, is_performance ? 0 : query->modifier },
		.dataoffs = IB_SMP_DATA_OFFS,
		.datasz = is_performance ? IB_PC_DATA_SZ : IB_SMP_DATA_SIZE,
		.mkey = is_performance ? 0 : window->request->m_key,
		.trid = window->slots[slot].id,
	};

	window->sent++;
	window->resent += window->slots[slot].tries++ > 0;
	if (is_performance)
		mad_set_field(data, 0, IB_PC_PORT_SELECT_F, query->modifier);
	query->to.pkey_idx = (int)window->pkey_index;
	if (mad_build_pkt(&packet, &rpc, &query->to, NULL, data) < 0)
		return -EINVAL;
	keep_pace(window);
	/* Every failure comes back as EIO, with its cause in errno. */
	if (umad_send(window->fd, window->agent, &packet, IB_MAD_SIZE,
		      (int)window->request->timeout_ms, 0) < 0)
		return -errno;
	return 0;
}

/* Returns how many MADs are now outstanding. */
static int fill(struct nli_window *window, const struct nli_asker *asker)
{
	int busy = 0;

	for (unsigned slot = 0; slot < window->request->window; slot++) {
		if (!window->slots[slot].id &&
		    asker->next(asker->arg, &window->slots[slot].query)) {
			int rc;

			window->slots[slot].id = ++window->last_id;
			window->slots[slot].tries = 0;
			window->slots[slot].is_redirected = false;
			rc = send_slot(window, slot);
			if (rc < 0)
				return rc;
		}
		busy += window->slots[slot].id != 0;
	}
	return busy;
}

/* A performance agent may answer with a ClassPortInfo that says where to ask. Follow it once. */
static bool redirect(struct nli_window *window, unsigned slot, const uint8_t *class_info)
{
	ib_portid_t *to = &window->slots[slot].query.to;
	unsigned lid = nli_field(class_info, IB_CPI_REDIRECT_LID_F);

	/* Without a LID it names a GID, which only the subnet administrator could resolve. */
	if (window->mad_class != IB_PERFORMANCE_CLASS || window->slots[slot].is_redirected || !lid)
		return false;
	to->lid = (int)lid;
	to->qp = nli_field(class_info, IB_CPI_REDIRECT_QP_F);
	to->qkey = nli_field(class_info, IB_CPI_REDIRECT_QKEY_F);
	to->sl = (uint8_t)nli_field(class_info, IB_CPI_REDIRECT_SL_F);
	window->slots[slot].is_redirected = true;
	window->slots[slot].tries = 0;
	return true;
}

/* Send the slot's query again, or free the slot and tell the asker. */
static int settle(struct nli_window *window, unsigned slot, struct packet *packet,
		  const struct nli_asker *asker)
{
	const uint8_t *mad = umad_get_mad(packet);
	/* Without the top bit, which is a directed route's direction. */
	unsigned status = nli_field(mad, IB_DRSMP_STATUS_F);
	enum nli_outcome outcome = NLI_LOST;

	/*
	 * After a time-out the id stays, since the kernel drops a late answer unless a MAD with its
	 * id is waiting. After an answer it may still hold the request, and would refuse a twin.
	 */
	if (!umad_status(packet)) {
		window->slots[slot].id = ++window->last_id;
		if (status == IB_MAD_STS_REDIRECT && redirect(window, slot, mad + IB_PC_DATA_OFFS))
			return send_slot(window, slot);
		if (!(status & IB_MAD_STS_BUSY))
			outcome = status ? NLI_REFUSED : NLI_ANSWERED;
	}
	if (outcome == NLI_LOST && window->slots[slot].tries <= window->request->retries)
		return send_slot(window, slot);
	window->slots[slot].id = 0;
	asker->hear(asker->arg, &window->slots[slot].query, outcome, mad + IB_SMP_DATA_OFFS);
	return 0;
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
	unsigned slot = 0;
	uint32_t id;

	if (rc < 0)
		return rc;
	/* The upper half of a transaction id is the kernel's. */
	id = (uint32_t)nli_field64(mad, IB_MAD_TRID_F);
	while (slot < window->request->window && window->slots[slot].id != id)
		slot++;
	if (!id || slot == window->request->window)
		return 0;
	return settle(window, slot, &packet, asker);
}

int nli_window_run(struct nli_window *window, const struct nli_asker *asker,
		   struct netloc_error *err)
{
	int rc;

	while ((rc = fill(window, asker)) > 0 && (rc = receive(window, asker)) >= 0)
		continue;
	if (rc < 0)
		return nli_fail(err, rc, "%s:%u has stopped passing MADs: %s",
				window->request->device, window->request->port, strerror(-rc));
	return 0;
}
