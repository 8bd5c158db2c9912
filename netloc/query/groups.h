/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The plain tree of a snapshot, in which the leaves of a host's rails are one group, and so are
 * the switches above the same leaves. Fabrics and islands each have a top of their own.
 */
#pragma once

#include "netloc/model/snapshot.h"

/* The switch that a group is named after. It may be long gone. */
struct nli_namesake {
	uint64_t guid;
	const char *name;
};

struct nli_group {
	char name[NLI_GROUP_NAME_MAX + 1]; /* unique, of letters, digits and "_-" */
	struct nli_namesake namesake;
	const struct netloc_fabric *fabric;
	uint32_t parent; /* NLI_NONE for a top */
	uint32_t level; /* 0 for one that holds hosts */
	uint32_t first_host;
	uint32_t host_count; /* of its own, so 0 above level 0 */
	bool is_approximate; /* its part of the fabric is no tree */
	NLI_ARRAY(uint32_t) switches; /* that it stands for, by name; none for an invented one */
};

/* All zero is empty. */
struct nli_groups {
	NLI_ARRAY(struct nli_group) all; /* in fabric order, each before those below it */
	NLI_ARRAY(uint32_t *) of_hosts; /* per fabric, and per host: its lowest group */
};

/* Returns 0 or -ENOMEM. Release them in either case. */
int nli_groups_build(struct nli_groups *groups, const struct netloc_snapshot *snapshot);
/* Name them again, after their namesakes were changed. Returns 0 or -ENOMEM. */
int nli_groups_name(struct nli_groups *groups);
void nli_groups_release(struct nli_groups *groups);
/* A group's switches as a host list, or its name if it has none. The caller frees it. */
char *nli_group_members(const struct nli_group *group);
