/* SPDX-License-Identifier: BSD-3-Clause */
/* A window of outstanding MADs. Every MAD of our own is built here, and each is a Get. */
#pragma once

#include <infiniband/mad.h>
#include <time.h>

#include "netloc/model/scan-request.h"
#include "netloc/util/options.h"

enum nli_mad_status {
	NLI_MAD_OK,
	NLI_MAD_UNSUPPORTED, /* the response has an error status */
	NLI_MAD_TIMEOUT, /* or busy, and so was every retry */
};

struct nli_mad {
	ib_portid_t to; /* a DR path or a LID; for a PMA, a LID and QP 1 */
	uint16_t attribute;
	uint32_t modifier; /* for a PMA, the port */
	void *subject; /* the sender's own */
	bool is_optional; /* if nothing at all comes back, it is lost and the port is not dead */
	bool is_brief; /* it gets a quarter of the timeout, and one retry at most */
	bool was_lost; /* in an earlier round, so it gets a quarter of the timeout too */
	/* The rest is the window's. */
	enum nli_mad_status status;
	uint32_t id;
	uint32_t tries;
	bool is_redirected;
	bool is_sent;
	bool has_timed_out;
	uint64_t at_ms; /* when it was sent, or else when it may be */
};

/* Fill in the next MAD to send; returns false when there is none. */
typedef bool nli_next_mad_fn(void *arg, struct nli_mad *mad);
/* A MAD is done. `data` is the attribute in its response, if its status is NLI_MAD_OK. */
typedef void nli_response_fn(void *arg, const struct nli_mad *mad, const uint8_t *data);

/* The window's MADs, and those that silent or busy nodes keep waiting. */
#define NLI_PENDING_MAX (2 * NLI_WINDOW_MAX)

struct nli_window {
	const struct nli_request *request;
	struct netloc_error *err;
	int fd, agent, mad_class;
	unsigned port, pkey_index;
	unsigned size; /* the request's window, after each opening */
	struct timespec next_send;
	uint32_t last_id;
	uint64_t sent, resent;
	uint64_t deadline_ms; /* from which nothing is sent or awaited; 0 for none */
	bool is_late; /* that has happened */
	bool has_lost; /* a MAD has timed out */
	uint64_t active_ms; /* when it last sent or received */
	unsigned count;
	struct nli_mad pending[NLI_PENDING_MAX]; /* the oldest first */
};

/* Open it for DR SMPs. Its failures are worded in `err`; close it after those too. */
int nli_window_open(struct nli_window *window, const struct nli_request *request,
		    struct netloc_error *err);
/* From now on, send them from another port of the same device. */
int nli_window_reopen(struct nli_window *window, unsigned port);
/* From now on, route them by LID. */
int nli_window_reopen_for_lids(struct nli_window *window);
/* From now on, send to PMAs instead. */
int nli_window_reopen_for_pma(struct nli_window *window);
void nli_window_close(struct nli_window *window);

/* Is that time before the deadline? If not, the window is late from now on. */
bool nli_window_reaches(struct nli_window *window, uint64_t time_ms);
/*
 * Run until nothing is left to send or to wait for. At the deadline, the MADs that are left get no
 * call. Fails only if the local port does.
 */
int nli_window_run(struct nli_window *window, nli_next_mad_fn *next, nli_response_fn *handle,
		   void *arg);

static inline unsigned nli_field(const uint8_t *attribute, enum MAD_FIELDS field)
{
	return mad_get_field((void *)attribute, 0, field);
}

static inline uint64_t nli_field64(const uint8_t *attribute, enum MAD_FIELDS field)
{
	return mad_get_field64((void *)attribute, 0, field);
}
