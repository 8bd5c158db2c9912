/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/ib/window.h"

#include <infiniband/umad.h>
#include <string.h>

#include "netloc/ib/local-ports.h"

#define NS_PER_S 1000000000L
/* Where SMInfo has the SM_Key. */
#define SM_KEY_OFFSET 8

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
	memset(window->slots, 0, sizeof(window->slots));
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
	if (mad->is_brief)
		timeout_ms = (timeout_ms + 3) / 4;
	limit_rate(window);
	/* Every failure comes back as EIO, with its cause in errno. */
	if (umad_send(window->fd, window->agent, &packet, IB_MAD_SIZE, (int)timeout_ms, 0) < 0)
		return -errno;
	return 0;
}

/* Returns how many MADs are now outstanding. */
static int fill(struct nli_window *window, nli_next_mad_fn *next, void *arg)
{
	int busy = 0, rc = 0;

	for (unsigned slot = 0; !rc && slot < window->size; slot++) {
		struct nli_mad *mad = &window->slots[slot];

		if (!mad->id && next(arg, mad)) {
			mad->id = ++window->last_id;
			rc = send_mad(window, mad);
		}
		busy += mad->id != 0;
	}
	return rc < 0 ? rc : busy;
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
	/*
	 * After a timeout the id stays, since the kernel drops a late response unless a MAD with
	 * its id is waiting. After a response it may still hold the request, and refuse that id.
	 */
	if (!umad_status(packet)) {
		mad->id = ++window->last_id;
		if (status == IB_MAD_STS_REDIRECT && window->mad_class == IB_PERFORMANCE_CLASS &&
		    redirect(mad, response + IB_PC_DATA_OFFS))
			return true;
		if (!(status & IB_MAD_STS_BUSY))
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
static int handle_silence(struct nli_window *window, nli_response_fn *handle, void *arg)
{
	for (struct nli_mad *mad = window->slots; mad < window->slots + NLI_WINDOW_MAX; mad++) {
		if (!mad->id)
			continue;
		if (!mad->is_optional)
			return -ETIMEDOUT;
		mad->id = 0;
		mad->status = NLI_MAD_TIMEOUT;
		handle(arg, mad, NULL);
	}
	return 0;
}

static int receive(struct nli_window *window, nli_response_fn *handle, void *arg)
{
	struct nli_mad *mad = window->slots, *end = mad + window->size;
	struct packet packet;
	int length = IB_MAD_SIZE;
	int rc = umad_recv(window->fd, &packet, &length,
			   2 * (int)window->request->timeout_ms + 2000);
	uint8_t *response = umad_get_mad(&packet);
	uint32_t id;

	if (rc == -ETIMEDOUT)
		return handle_silence(window, handle, arg);
	if (rc < 0)
		return rc;
	/* The key comes in clear. It goes no further than this, even in a late response. */
	if (nli_field(response, IB_MAD_ATTRID_F) == IB_ATTR_SMINFO)
		explicit_bzero(response + IB_SMP_DATA_OFFS + SM_KEY_OFFSET, sizeof(uint64_t));
	/* The upper half of a transaction id is the kernel's. */
	id = (uint32_t)nli_field64(response, IB_MAD_TRID_F);
	while (mad < end && mad->id != id)
		mad++;
	if (!id || mad == end)
		return 0;
	if (update_status(window, mad, &packet))
		return send_mad(window, mad);
	mad->id = 0;
	handle(arg, mad, response + IB_SMP_DATA_OFFS);
	return 0;
}

int nli_window_run(struct nli_window *window, nli_next_mad_fn *next, nli_response_fn *handle,
		   void *arg)
{
	int rc = fill(window, next, arg);

	while (rc > 0) {
		rc = receive(window, handle, arg);
		if (!rc)
			rc = fill(window, next, arg);
	}
	if (rc < 0)
		return nli_fail(window->err, rc, "%s:%u has stopped passing MADs: %s",
				window->request->device, window->port, strerror(-rc));
	return 0;
}
