/* SPDX-License-Identifier: BSD-3-Clause */
/* A set of one fabric's hosts. */
#pragma once

#include "netloc/model/fabric.h"

struct nli_hostset {
	const struct netloc_fabric *fabric;
	uint8_t *bits;
};

/* An empty set; free its bits. Returns 0 or -ENOMEM. */
int nli_hostset_init(struct nli_hostset *set, const struct netloc_fabric *fabric);
bool nli_hostset_has(const struct nli_hostset *set, uint32_t host);
/* Add the host of a port, if it has one. */
void nli_hostset_add_port(struct nli_hostset *set, uint32_t port);
/* Add the hosts that are cabled to a switch. */
void nli_hostset_add_attached(struct nli_hostset *set, uint32_t node);
/* The same with those of the switches below it. Returns 0 or -ENOMEM. */
int nli_hostset_add_below(struct nli_hostset *set, uint32_t node);
uint32_t nli_hostset_count(const struct nli_hostset *set);
/* As a host list that the caller frees; NULL without memory. */
char *nli_hostset_text(const struct nli_hostset *set);
