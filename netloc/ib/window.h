/* SPDX-License-Identifier: BSD-3-Clause */
/* A window of outstanding MADs. Every MAD of our own is built here, and each is a Get. */
#pragma once

#include <time.h>

#include "netloc/ib/scan-results.h"
#include "netloc/model/scan-request.h"
#include "netloc/util/options.h"

struct nli_query {
	ib_portid_t to; /* a directed route; or for a performance agent, a LID and QP 1 */
	uint16_t attribute;
	uint32_t modifier; /* for a performance agent, the port */
	void *subject; /* the asker's own */
};

enum nli_outcome {
	NLI_ANSWERED,
	NLI_REFUSED, /* the node does not support the query */
	NLI_LOST, /* and so was every retry */
};

struct nli_asker {
	/* Returns false when there is nothing more to ask. */
	bool (*next)(void *arg, struct nli_query *query);
	void (*hear)(void *arg, const struct nli_query *query, enum nli_outcome outcome,
		     const uint8_t *attribute);
	void *arg;
};

struct nli_window {
	const struct nli_request *request;
	int fd;
	int agent;
	int mad_class;
	unsigned pkey_index;
	struct timespec next_send;
	uint32_t last_id;
	uint64_t sent;
	uint64_t resent;
	struct {
		struct nli_query query;
		uint32_t id; /* 0 if the slot is free */
		uint32_t tries;
		bool is_redirected;
	} slots[NLI_WINDOW_MAX];
};

/* For SMPs by directed route. */
int nli_window_open(struct nli_window *window, const struct nli_request *request,
		    struct netloc_error *err);
/* From now on, ask performance agents instead. The window must be closed even if this fails. */
int nli_window_turn_to_performance(struct nli_window *window, struct netloc_error *err);
void nli_window_close(struct nli_window *window);

/* Ask until nothing is left to ask or to hear. Fails only if the local port does. */
int nli_window_run(struct nli_window *window, const struct nli_asker *asker,
		   struct netloc_error *err);
