/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The plain attributes of fabrics, nodes and ports: values that a source gives and that we pass on.
 * The builder, the XML, JSON, `list`, hwloc's infos and the library all read this table, so a new
 * attribute is a row here and the line that decodes it.
 */
#pragma once

#include "netloc/model/fabric.h"

/* In the order in which they are written. */
enum nli_attribute {
	NLI_ATTR_SUBNET,
	NLI_ATTR_TIME,
	NLI_ATTR_SYSTEM_GUID,
	NLI_ATTR_VENDOR_ID,
	NLI_ATTR_DEVICE_ID,
	NLI_ATTR_PORT_GUID,
	NLI_ATTR_LID,
	NLI_ATTR_LMC,
	NLI_ATTR_STATE,
	NLI_ATTR_PHYSICAL,
	NLI_ATTR_MTU, /* in bytes */
	NLI_ATTR_WIDTH,
	NLI_ATTR_SPEED,
	NLI_ATTRIBUTES,
};

/* What an attribute is of. */
enum nli_owner { NLI_OF_FABRIC, NLI_OF_NODE, NLI_OF_PORT };

/* Every value is a number; its type is how that is written. */
enum nli_type {
	NLI_TYPE_DECIMAL = 1,
	NLI_TYPE_HEX,
	NLI_TYPE_GUID,
	NLI_TYPE_PREFIX, /* of a GID */
	NLI_TYPE_TIME,
	NLI_TYPE_WIDTH,
	NLI_TYPE_CHOICE,
};

struct nli_attribute_def {
	const char *name; /* its JSON key, its column, and the library's name for it */
	const char *xml; /* on <ibfabric>, <device> or <port>; NULL if it is stored otherwise */
	const char *info; /* hwloc's, for a port after "Port<number>"; NULL for none */
	const char *const *choices;
	uint64_t max; /* of a number */
	enum nli_owner owner;
	enum nli_type type;
	enum nli_type info_type; /* where hwloc's own infos are written in another way */
	uint8_t offset, size; /* of its field; without one, it is in the sparse section */
	bool may_be_0; /* otherwise 0 is unknown. A field then holds 1 more than the value */
	bool is_address; /* a switch has it on port 0, whichever port a source gives it for */
	bool needs_cable; /* it has an info only on a cabled port */
};

extern const struct nli_attribute_def nli_attributes[NLI_ATTRIBUTES];

#define NLI_ATTRIBUTE(name) (&nli_attributes[NLI_ATTR_##name])

/* NOLINTBEGIN(bugprone-macro-parentheses): `def` is declared here. */
#define NLI_EACH_ATTRIBUTE(of, def)                                \
	for (const struct nli_attribute_def *def = nli_attributes; \
	     def < nli_attributes + NLI_ATTRIBUTES; def++)         \
		if (def->owner == (of))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Of the node or port with this index, or with 0 of the fabric. Returns false if it is unknown. */
bool nli_attribute_get(const struct netloc_fabric *fabric, const struct nli_attribute_def *def,
		       uint32_t index, uint64_t *value);
/* The same as text, which is empty if it is unknown. */
struct nli_word nli_attribute_text(const struct netloc_fabric *fabric,
				   const struct nli_attribute_def *def, uint32_t index,
				   enum nli_type type);
/* As reports show it, which differs from the XML in GUIDs and hex numbers. */
struct nli_word nli_attribute_report_text(const struct netloc_fabric *fabric,
					  const struct nli_attribute_def *def, uint32_t index);
bool nli_attribute_is_valid(const struct nli_attribute_def *def, uint64_t value);

static inline enum nli_type nli_attribute_info_type(const struct nli_attribute_def *def)
{
	return def->info_type ? def->info_type : def->type;
}

/* The field of an attribute that has one, in a record or a fact. */
bool nli_field_get(const void *record, const struct nli_attribute_def *def, uint64_t *value);
void nli_field_set(void *record, const struct nli_attribute_def *def, uint64_t value);
