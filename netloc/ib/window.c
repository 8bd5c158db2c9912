/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/ib/window.h"

#include <infiniband/umad.h>
#include <string.h>

#include "netloc/ib/local-ports.h"

#define NS_PER_S 1000000000L
/* Where SMInfo has the SM_Key. */
#define SM_KEY_OFFSET 8
/* After this part of the timeout, a MAD is more likely lost than in some switch's buffer. */
#define OVERDUE_PART 20

/* The kernel's header, and a MAD. */
struct packet {
	uint64_t words[64];
};

static int open_port(struct nli_window *window, const char *device, unsigned number, int mad_class)
{
	int code;

	window->mad_class = mad_class;
	window->size = window->request->window;
	window->fd = nli_local_port_open(device, number);
	if (window->fd < 0)
		return nli_fail(window->err, window->fd, "cannot open the umad device of %s:%u: %s",
				device, number, strerror(-window->fd));
	window->agent = umad_register(window->fd, mad_class, 1, 0, NULL);
	if (window->agent >= 0)
		return 0;
	/* Every failure comes back as EPERM, with its cause in errno. */
	code = errno;
	return nli_fail(window->err, -code, "%s:%u cannot send %s management packets: %s", device,
			number, mad_class == IB_PERFORMANCE_CLASS ? "performance" : "subnet",
			strerror(code));
}

int nli_window_open(struct nli_window *window, const struct nli_request *request,
		    struct netloc_error *err)
{
	*window = (struct nli_window){ .request = request, .err = err };
	window->fd = -1;
	return nli_window_reopen(window, request->port);
}

int nli_window_reopen(struct nli_window *window, unsigned port)
{
	nli_window_close(window);
	window->port = port;
	return open_port(window, window->request->device, port, IB_SMI_DIRECT_CLASS);
}

int nli_window_reopen_for_lids(struct nli_window *window)
{
	nli_window_close(window);
	window->pkey_index = 0;
	return open_port(window, window->request->device, window->port, IB_SMI_CLASS);
}

int nli_window_reopen_for_pma(struct nli_window *window)
{
	struct nli_data_port port =
		nli_local_data_port(window->request->device, window->request->port);

	nli_window_close(window);
	window->pkey_index = port.pkey_index;
	return open_port(window, port.device, port.number, IB_PERFORMANCE_CLASS);
}

void nli_window_close(struct nli_window *window)
{
	if (window->fd >= 0)
		umad_close_port(window->fd);
	window->fd = -1;
	window->count = 0;
}

/* Time that went unused is not saved up, so there is never a burst. */
static void limit_rate(struct nli_window *window)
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
static int send_mad(struct nli_window *window, struct nli_mad *mad)
{
	bool is_pma = window->mad_class == IB_PERFORMANCE_CLASS;
	unsigned timeout_ms = window->request->timeout_ms;
	uint8_t data[IB_PC_DATA_SZ] = { 0 };
	struct packet packet = { 0 };
	ib_rpc_t rpc = {
		.mgtclass = window->mad_class,
		.method = IB_MAD_METHOD_GET,
		.attr = { mad->attribute, is_pma ? 0 : mad->modifier },
		.dataoffs = IB_SMP_DATA_OFFS,
		.datasz = is_pma ? IB_PC_DATA_SZ : IB_SMP_DATA_SIZE,
		.mkey = is_pma ? 0 : window->request->m_key,
		.trid = mad->id,
	};

	window->sent++;
	/* That count tells of a fabric that loses packets, not of attributes that a chip lacks. */
	window->resent += mad->tries && !mad->is_brief;
	mad->tries++;
	if (is_pma)
		mad_set_field(data, 0, IB_PC_PORT_SELECT_F, mad->modifier);
	mad->to.pkey_idx = (int)window->pkey_index;
	if (mad_build_pkt(&packet, &rpc, &mad->to, NULL, data) < 0)
		return -EINVAL;
	if (mad->is_brief || mad->was_lost)
		timeout_ms = (timeout_ms + 3) / 4;
	limit_rate(window);
	mad->is_sent = true;
	mad->at_ms = window->active_ms = nli_monotonic_ms();
	/* Every failure comes back as EIO, with its cause in errno. */
	if (umad_send(window->fd, window->agent, &packet, IB_MAD_SIZE, (int)timeout_ms, 0) < 0)
		return -errno;
	return 0;
}

static unsigned overdue_ms(const struct nli_window *window)
{
	return window->request->timeout_ms / OVERDUE_PART + 1;
}

/* Once the fabric has lost a MAD, one that is overdue gives up its place, and holds up no others.
 */
static bool takes_place(const struct nli_window *window, const struct nli_mad *mad, uint64_t now_ms)
{
	return mad->is_sent && (!window->has_lost ||
				(!mad->has_timed_out && now_ms < mad->at_ms + overdue_ms(window)));
}

/* A node may be only slow, so it never has more than a window to answer. */
static bool node_has_room(const struct nli_window *window, const struct nli_mad *mad)
{
	const ib_dr_path_t *path = &mad->to.drpath;
	unsigned count = 0;

	for (const struct nli_mad *other = window->pending; other < mad; other++)
		count += other->to.lid == mad->to.lid && other->to.drpath.cnt == path->cnt &&
			 !memcmp(other->to.drpath.p, path->p, (size_t)path->cnt + 1);
	return count < window->size;
}

static void finish(struct nli_window *window, struct nli_mad *mad, const uint8_t *data,
		   nli_response_fn *handle, void *arg)
{
	handle(arg, mad, data);
	window->count--;
	memmove(mad, mad + 1, (size_t)(window->pending + window->count - mad) * sizeof(*mad));
}

/* Send what is due, and then new MADs, as far as there is room. */
static int fill(struct nli_window *window, uint64_t now_ms, nli_next_mad_fn *next,
		nli_response_fn *handle, void *arg)
{
	unsigned places = 0;
	int rc = 0;

	for (unsigned i = 0; i < window->count; i++)
		places += takes_place(window, &window->pending[i], now_ms);
	for (unsigned i = 0; !rc && places < window->size && i < NLI_PENDING_MAX; i++) {
		struct nli_mad *mad = &window->pending[i];

		/* A paced send takes time. */
		if (window->request->mads_per_s && !nli_window_reaches(window, nli_monotonic_ms()))
			break;
		if (i == window->count) {
			if (!next(arg, mad))
				break;
			mad->id = ++window->last_id;
			window->count++;
		}
		if (mad->is_sent || mad->at_ms > now_ms)
			continue;
		if (!mad->tries && !node_has_room(window, mad))
			break;
		rc = send_mad(window, mad);
		places++;
		/* The kernel asks the local adapter at once, and fails the send if that refuses. */
		if (rc == -EINVAL && mad->is_optional && !mad->to.lid && !mad->to.drpath.cnt) {
			mad->status = NLI_MAD_UNSUPPORTED;
			finish(window, mad, NULL, handle, arg);
			rc = 0;
			places--;
			i--;
		}
	}
	return rc;
}

/* A PMA may respond with a ClassPortInfo that says where to send the request. Follow it once. */
static bool redirect(struct nli_mad *mad, const uint8_t *class_info)
{
	unsigned lid = nli_field(class_info, IB_CPI_REDIRECT_LID_F);

	/* Without a LID it names a GID, which only the subnet administrator could resolve. */
	if (mad->is_redirected || !lid)
		return false;
	mad->to.lid = (int)lid;
	mad->to.qp = nli_field(class_info, IB_CPI_REDIRECT_QP_F);
	mad->to.qkey = nli_field(class_info, IB_CPI_REDIRECT_QKEY_F);
	mad->to.sl = (uint8_t)nli_field(class_info, IB_CPI_REDIRECT_SL_F);
	mad->is_redirected = true;
	mad->tries = 0;
	return true;
}

/* Set a MAD's status from its response or its timeout. Returns whether to send it again. */
static bool update_status(struct nli_window *window, struct nli_mad *mad, struct packet *packet)
{
	const uint8_t *response = umad_get_mad(packet);
	/* Without the top bit, which is a DR SMP's direction. */
	unsigned status = nli_field(response, IB_DRSMP_STATUS_F);

	mad->status = NLI_MAD_TIMEOUT;
	mad->is_sent = false;
	mad->has_timed_out = umad_status(packet);
	window->has_lost |= mad->has_timed_out && !mad->is_brief;
	/*
	 * After a timeout the id stays, since the kernel drops a late response unless a MAD with
	 * its id is waiting. After a response it may still hold the request, and refuse that id.
	 */
	if (!mad->has_timed_out) {
		mad->id = ++window->last_id;
		if (status == IB_MAD_STS_REDIRECT && window->mad_class == IB_PERFORMANCE_CLASS &&
		    redirect(mad, response + IB_PC_DATA_OFFS))
			return true;
		if (status & IB_MAD_STS_BUSY)
			mad->at_ms = window->active_ms + (uint64_t)mad->tries * overdue_ms(window);
		else
			mad->status = status ? NLI_MAD_UNSUPPORTED : NLI_MAD_OK;
	}
	if (mad->is_brief && mad->tries > 1)
		return false;
	return mad->status == NLI_MAD_TIMEOUT && mad->tries <= window->request->retries;
}

/*
 * The kernel reports a lost MAD itself, so silence well past its timeout is a dead port. But an SMP
 * of no hops never times out, and SMInfo is answered by a process, which may hang.
 */
static uint64_t silence_ms(const struct nli_window *window)
{
	return window->active_ms + 2 * (uint64_t)window->request->timeout_ms + 2000;
}

static int handle_silence(struct nli_window *window, nli_response_fn *handle, void *arg)
{
	for (unsigned i = window->count; nli_monotonic_ms() >= silence_ms(window) && i--;) {
		struct nli_mad *mad = &window->pending[i];

		if (!mad->is_sent)
			continue;
		if (!mad->is_optional)
			return -ETIMEDOUT;
		mad->status = NLI_MAD_TIMEOUT;
		finish(window, mad, NULL, handle, arg);
	}
	return 0;
}

/* Until a MAD is overdue or may be sent, or the silence or the deadline has come. */
static int wait_ms(const struct nli_window *window, uint64_t now_ms)
{
	uint64_t until_ms = silence_ms(window);

	for (const struct nli_mad *mad = window->pending; mad < window->pending + window->count;
	     mad++)
		if (!mad->is_sent && mad->at_ms > now_ms)
			until_ms = NLI_MIN(until_ms, mad->at_ms);
		else if (window->has_lost && takes_place(window, mad, now_ms))
			until_ms = NLI_MIN(until_ms, mad->at_ms + overdue_ms(window));
	if (window->deadline_ms)
		until_ms = NLI_MIN(until_ms, window->deadline_ms);
	return until_ms > now_ms ? (int)(until_ms - now_ms) : 1;
}

static int receive(struct nli_window *window, int timeout_ms, nli_response_fn *handle, void *arg)
{
	struct nli_mad *mad = window->pending, *end = mad + window->count;
	struct packet packet;
	int length = IB_MAD_SIZE;
	int rc = umad_recv(window->fd, &packet, &length, timeout_ms);
	uint8_t *response = umad_get_mad(&packet);
	uint32_t id;

	if (rc == -ETIMEDOUT)
		return handle_silence(window, handle, arg);
	if (rc < 0)
		return rc;
	window->active_ms = nli_monotonic_ms();
	/* The key comes in clear. It goes no further than this, even in a late response. */
	if (nli_field(response, IB_MAD_ATTRID_F) == IB_ATTR_SMINFO)
		explicit_bzero(response + IB_SMP_DATA_OFFS + SM_KEY_OFFSET, sizeof(uint64_t));
	/* The upper half of a transaction id is the kernel's. */
	id = (uint32_t)nli_field64(response, IB_MAD_TRID_F);
	while (mad < end && mad->id != id)
		mad++;
	if (mad == end)
		return 0;
	if (!update_status(window, mad, &packet))
		finish(window, mad, response + IB_SMP_DATA_OFFS, handle, arg);
	else if (mad->has_timed_out)
		return send_mad(window, mad);
	return 0;
}

/* Take what is on its way, so that it does not come to a port that is closed. */
static void drain(struct nli_window *window)
{
	struct packet packet;
	int length = IB_MAD_SIZE;

	while (window->count &&
	       umad_recv(window->fd, &packet, &length, (int)overdue_ms(window)) >= 0) {
		window->count--;
		length = IB_MAD_SIZE;
	}
}

bool nli_window_reaches(struct nli_window *window, uint64_t time_ms)
{
	window->is_late |= window->deadline_ms && time_ms >= window->deadline_ms;
	return !window->is_late;
}

int nli_window_run(struct nli_window *window, nli_next_mad_fn *next, nli_response_fn *handle,
		   void *arg)
{
	int rc = 0;

	while (!rc) {
		uint64_t now_ms = nli_monotonic_ms();

		if (!nli_window_reaches(window, now_ms)) {
			drain(window);
			break;
		}
		rc = fill(window, now_ms, next, handle, arg);
		if (rc < 0 || !window->count)
			break;
		rc = receive(window, wait_ms(window, now_ms), handle, arg);
	}
	window->count = 0;
	if (rc < 0)
		return nli_fail(window->err, rc, "%s:%u has stopped passing MADs: %s",
				window->request->device, window->port, strerror(-rc));
	return 0;
}
