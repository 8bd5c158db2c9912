/* SPDX-License-Identifier: BSD-3-Clause */
/* What a user means by a name: a host, host:device, a switch, or an address as a log spells it. */
#pragma once

#include "netloc/model/lookup.h"
#include "netloc/model/snapshot.h"

/* A host, or one node of it, or one port of that; or a node that is in no host. */
struct nli_endpoint {
	const struct netloc_fabric *fabric;
	uint32_t host;
	uint32_t node;
	uint32_t port;
	unsigned lid; /* if it was named by one: a port with an LMC has several */
};

/* Returns -ENOENT if the fabric has no such thing, and -EINVAL if it has several. */
int nli_endpoint_find(const struct netloc_fabric *fabric, const char *name,
		      struct nli_endpoint *endpoint, struct netloc_error *err);

/* The same, and also SWITCH:PORT. */
int nli_place_find(const struct netloc_fabric *fabric, const char *name, struct nli_endpoint *place,
		   struct netloc_error *err);

/* Word the failure for a name that no fabric has, with the names that begin like it. */
int nli_endpoint_fail_unknown(const struct netloc_snapshot *snapshot, const char *name,
			      struct netloc_error *err);

/* Its nth port that is on the fabric, in rail order; NLI_NONE past the last. */
uint32_t nli_endpoint_port(const struct nli_endpoint *endpoint, unsigned nth);

/* The name that a snapshot has for a host, by nli_snapshot_match_host(); or -ENOENT. */
int nli_host_resolve(const struct netloc_snapshot *snapshot, const char *name, const char **known,
		     struct netloc_error *err);
