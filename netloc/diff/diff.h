/* SPDX-License-Identifier: BSD-3-Clause */
/* What changed between two records of a fabric. */
#pragma once

#include "netloc/model/snapshot.h"
#include "netloc/query/hostset.h"

/* In the order of the report. */
enum nli_change_kind {
	NLI_NODE_REMOVED,
	NLI_NODE_ADDED,
	NLI_NODE_REPLACED,
	NLI_NODE_RENAMED,
	NLI_NODE_CHANGED,
	NLI_PKEYS_CHANGED,
	NLI_MANAGER_CHANGED,
	NLI_LINK_REMOVED,
	NLI_LINK_ADDED,
	NLI_LINK_MOVED,
	NLI_LINK_RATE,
	NLI_REROUTED,
	NLI_CHANGE_KINDS,
};

extern const char *const nli_change_names[NLI_CHANGE_KINDS];

/* A port of one of the two records; for a whole node its first, and otherwise NLI_NONE. */
struct nli_change_port {
	const struct netloc_fabric *fabric;
	uint32_t port;
};

struct nli_change {
	enum nli_change_kind kind;
	char *message;
	struct nli_change_port old, new;
	uint64_t count; /* of the nodes, cables or table entries that it covers */
	struct nli_texts switches; /* whose tables changed, the most first */
	struct nli_hostset destinations; /* of the entries that did; without bits for other kinds */
	const char *attribute; /* the name of the one that changed, or NULL */
	NLI_ARRAY(uint32_t) ports; /* new ones on which it did; for a node, its first */
};

/* All zero is empty. It borrows from the fabrics. */
struct nli_changes {
	NLI_ARRAY(struct nli_change) all;
	bool failed;
};

/* Add the changes to one fabric. Either record may be NULL, for one that came or went. */
int nli_diff(struct nli_changes *changes, const struct netloc_fabric *old,
	     const struct netloc_fabric *new, struct netloc_error *err);
void nli_changes_release(struct nli_changes *changes);
