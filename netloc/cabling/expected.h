/* SPDX-License-Identifier: BSD-3-Clause */
/* The cables that one fabric should have, whether by its past, by a plan or by its symmetry. */
#pragma once

#include "netloc/query/groups.h"

/* Where two tell of one cable that is missing, the earlier here counts. */
enum nli_cable_origin {
	NLI_PULLED, /* taken out by --without, and so not missed */
	NLI_SEEN, /* by a scan */
	NLI_PLANNED,
	NLI_FORGOTTEN, /* retired by the admin, and so not missed either */
	NLI_ALIKE, /* hosts like this one have it */
	NLI_ORIGINS,
};

struct nli_expected_node {
	uint64_t guid, system_guid; /* 0 if unknown */
	const char *name; /* an adapter has its host's */
	const char *device;
	const char *former_name; /* the baseline's, where the fabric has another; or NULL */
	uint32_t node; /* in the fabric; NLI_NONE if that lacks it */
	uint8_t kind;
	uint8_t tier;
	bool is_pulled; /* the fabric lacks it only because of --without */
	struct nli_namesake namesake; /* of a switch's group; its GUID is 0 if there is none */
};

struct nli_expected_end {
	uint32_t node; /* among the expected ones; NLI_NONE if unknown */
	uint8_t number; /* 0 if unknown */
};

struct nli_expected_cable {
	struct nli_expected_end ends[2]; /* an adapter's comes first */
	enum nli_cable_origin origin;
	uint8_t lanes, speed; /* the best rate that was seen */
	int64_t last_seen; /* 0 if unknown */
	const char *file; /* of its plan */
	unsigned line;
};

/* It remembers its first failure, which is for lack of memory. */
struct nli_cabling {
	const struct netloc_fabric *fabric;
	NLI_ARRAY(struct nli_expected_node) nodes;
	NLI_ARRAY(struct nli_expected_cable) cables;
	struct nli_texts plan_faults; /* lines of a plan that could not be used, and why */
	uint32_t *of_nodes; /* per node of the fabric: the expected one, or NLI_NONE */
	void *absent; /* a tree of the nodes that the fabric lacks, by label */
	NLI_ARRAY(void *) kept;
	int64_t now; /* while its fabric is being stored; otherwise 0 */
	bool failed;
};

/* Returns 0 or -ENOMEM. Release it in either case. */
int nli_cabling_init(struct nli_cabling *cabling, const struct netloc_fabric *fabric);
void nli_cabling_release(struct nli_cabling *cabling);

/* A copy that lasts as long as the cabling; never NULL. */
const char *nli_cabling_text(struct nli_cabling *cabling, const char *text);
/* Add a node, whose texts it copies. These three return NLI_NONE only after a failure. */
uint32_t nli_cabling_add_node(struct nli_cabling *cabling, struct nli_expected_node node);
/* The expected node for one of the fabric's. */
uint32_t nli_cabling_present(struct nli_cabling *cabling, uint32_t node);
/* The one with this name and device that the fabric lacks; it is added if there is none. */
uint32_t nli_cabling_absent(struct nli_cabling *cabling, struct nli_expected_node node);
/* The same without adding it; or NLI_NONE. Case does not count. */
uint32_t nli_cabling_find_absent(const struct nli_cabling *cabling, const char *name,
				 const char *device);
/* The name must last as long as the cabling. */
void nli_cabling_rename(struct nli_cabling *cabling, uint32_t index, const char *name);
void nli_cabling_add_cable(struct nli_cabling *cabling, struct nli_expected_cable cable);

/* A node as some fabric has it, but for its index. The texts are that fabric's. */
struct nli_expected_node nli_expected_node_of(const struct netloc_fabric *fabric, uint32_t node);
/* Is this a port by which the fabric lists a cable that can be expected? An aggregation node has
 * none. */
bool nli_is_expectable(const struct netloc_fabric *fabric, uint32_t port);
/* The same for a plan, which also has no cables inside a director. */
bool nli_is_plannable(const struct netloc_fabric *fabric, uint32_t port);
/* Does this port's cable join two leaves of a tree? */
bool nli_joins_leaves(const struct netloc_fabric *fabric, uint32_t port);
/* Does it do that, or lead back to its own switch? */
bool nli_is_stray(const struct netloc_fabric *fabric, uint32_t port);

/* Is this the name that an adapter gets for lack of a host's? */
static inline bool nli_is_unnamed_host(const char *name)
{
	return nli_starts_with(name, "adapter-");
}

/* For an end that is unknown, a blank one. */
const struct nli_expected_node *nli_end_node(const struct nli_cabling *cabling,
					     struct nli_expected_end end);
/* The fabric's port, or NLI_NONE. */
uint32_t nli_end_port(const struct nli_cabling *cabling, struct nli_expected_end end);
/* As nli_node_label() and nli_port_label(). */
struct nli_label nli_expected_label(const struct nli_expected_node *node);
struct nli_label nli_expected_port_label(const struct nli_expected_node *node, unsigned number);
struct nli_label nli_end_label(const struct nli_cabling *cabling, struct nli_expected_end end);
bool nli_cable_is_present(const struct nli_cabling *cabling,
			  const struct nli_expected_cable *cable);
/* Is it there, but slower than it was seen to be? */
bool nli_cable_has_slowed(const struct nli_cabling *cabling,
			  const struct nli_expected_cable *cable);
