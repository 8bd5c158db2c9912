/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * What the plugin and the library need, but have no time to work out: Slurm's tree, the distances
 * within each host, and the faults of the cables. It is added to an image when that is stored,
 * since it depends on the other fabrics of the snapshot and on the baseline.
 */
#pragma once

#include "netloc/model/snapshot.h"

#define NLI_FIRST_GUEST_SECTION NLI_SECTION_TREE
/* More levels than a sound index has. */
#define NLI_TREE_DEPTH_MAX 16

/* A text of one of these records; empty if a damaged index leaves it without an end. */
#define NLI_FIELD_TEXT(array) ((array)[sizeof(array) - 1] ? "" : (array))

#define NLI_FIELD_PUT(array, text) \
	snprintf(array, sizeof(array), "%.*s", (int)sizeof(array) - 1, text)

#define NLI_EACH_FAULT(fabric, fault) \
	NLI_EACH_RECORD(fabric, NLI_SECTION_FAULTS, struct nli_fault, fault)

static inline bool nli_has_guest_data(const struct netloc_fabric *fabric)
{
	return nli_count(fabric, NLI_SECTION_TREE_PLACES);
}

static inline bool nli_fault_is_of_host(const struct nli_fault *fault)
{
	return fault->host != NLI_NONE || *fault->host_name;
}

/* As the baseline spells a host that has lost a cable, or all of them; or NULL. */
const char *nli_find_lost_host(const struct netloc_snapshot *snapshot, const char *name);

/* A blank one where the baseline knows no more of the port than the fabric does. */
const struct nli_baseline_port *nli_baseline_port(const struct netloc_fabric *fabric,
						  uint32_t port);
/* A host's name; for an adapter that has lost its description, that of the host it was seen in. */
const char *nli_last_host_name(const struct netloc_fabric *fabric, uint32_t host);

/* A blank one for a bad index. */
const struct nli_tree_group *nli_tree_group(const struct netloc_fabric *fabric, uint32_t group);
const struct nli_tree_place *nli_tree_place(const struct netloc_fabric *fabric, uint32_t host);
/* A host's group so many levels above its lowest; NLI_NONE above the top. */
uint32_t nli_host_group(const struct netloc_fabric *fabric, uint32_t host, unsigned level);
/* The switches between two cabled ports of one machine, or NLI_HOPS_UNKNOWN. */
unsigned nli_port_hops(const struct netloc_fabric *fabric, uint32_t a, uint32_t b);

/* Give a fabric these sections, as nli_fabric_edit() would. One that has them is left alone. */
int nli_guest_data_set(struct netloc_fabric **fabricp, const struct nli_span sections[NLI_SECTIONS],
		       struct netloc_error *err);
