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
	NLI_ATTR_MANAGERS, /* how many ports run a subnet manager, if the source tells */
	NLI_ATTR_PLANES,
	NLI_ATTR_FABRIC_ADAPTIVE,
	NLI_ATTR_SYSTEM_GUID,
	NLI_ATTR_VENDOR_ID,
	NLI_ATTR_DEVICE_ID,
	NLI_ATTR_CHIP,
	NLI_ATTR_FIRMWARE, /* from nli_firmware_version() */
	NLI_ATTR_PSID,
	NLI_ATTR_SERIAL,
	NLI_ATTR_PART_NUMBER,
	NLI_ATTR_ADAPTIVE, /* does this switch route adaptively? */
	NLI_ATTR_PRIVATE_LFTS, /* how many a switch has; its table is number 0 of them */
	NLI_ATTR_PORT_GUID,
	NLI_ATTR_LID,
	NLI_ATTR_LMC,
	NLI_ATTR_STATE,
	NLI_ATTR_PHYSICAL,
	NLI_ATTR_MTU, /* in bytes */
	NLI_ATTR_WIDTH,
	NLI_ATTR_SPEED,
	NLI_ATTR_MAX_WIDTH, /* the most that the port supports */
	NLI_ATTR_MAX_SPEED,
	NLI_ATTR_LABEL, /* what the front panel calls the port */
	NLI_ATTR_SM_STATE, /* only on a port that runs a subnet manager */
	NLI_ATTR_SM_PRIORITY,
	NLI_ATTR_PKEYS, /* from nli_builder_set_pkeys() */
	NLI_ATTRIBUTES,
};

/* SMInfo:SMState plus 1; and a port that says that it runs a manager, which does not answer. */
enum nli_sm_state {
	NLI_SM_NOT_ACTIVE = 1,
	NLI_SM_DISCOVERING,
	NLI_SM_STANDBY,
	NLI_SM_MASTER,
	NLI_SM_NO_ANSWER,
};

/* Of a P_Key, the bits that name its partition. The other one is set for a full member. */
#define NLI_PKEY_PARTITION 0x7fff

static inline uint64_t nli_firmware_version(uint16_t major, uint16_t minor, uint16_t subminor)
{
	return (uint64_t)major << 32 | (uint64_t)minor << 16 | subminor;
}

/* What an attribute is of. */
enum nli_owner { NLI_OF_FABRIC, NLI_OF_NODE, NLI_OF_PORT };

/* Every value is a number, and a text's is its offset. The type is how it is written. */
enum nli_type {
	NLI_TYPE_REPORT, /* of no attribute: as reports write its own type */
	NLI_TYPE_DECIMAL,
	NLI_TYPE_HEX,
	NLI_TYPE_GUID,
	NLI_TYPE_PREFIX, /* of a GID */
	NLI_TYPE_TIME,
	NLI_TYPE_WIDTH,
	NLI_TYPE_CHOICE,
	NLI_TYPE_BOOLEAN,
	NLI_TYPE_VERSION,
	NLI_TYPE_CHIP, /* the name for a device id */
	NLI_TYPE_TEXT,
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
	bool is_derived; /* no source gives it */
};

extern const char *const nli_boolean_names[];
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
/* The same, with 0 for unknown. */
uint64_t nli_attribute_value(const struct netloc_fabric *fabric,
			     const struct nli_attribute_def *def, uint32_t index);
/* The same as text of a type, which is empty if it is unknown. It may lie in `room`. */
const char *nli_attribute_format(const struct netloc_fabric *fabric,
				 const struct nli_attribute_def *def, uint32_t index,
				 enum nli_type type, struct nli_word *room);
/* The same with room that lasts to the end of the caller's block. */
#define NLI_ATTRIBUTE_TEXT(fabric, def, index, type) \
	nli_attribute_format(fabric, def, index, type, &(struct nli_word){ "" })
/* As reports show it, which differs from the XML in GUIDs and hex numbers. */
#define NLI_REPORT_TEXT(fabric, def, index) NLI_ATTRIBUTE_TEXT(fabric, def, index, NLI_TYPE_REPORT)
bool nli_attribute_is_valid(const struct nli_attribute_def *def, uint64_t value);

static inline enum nli_type nli_attribute_info_type(const struct nli_attribute_def *def)
{
	return def->info_type ? def->info_type : def->type;
}

/* The field of an attribute that has one, in a record or a fact. */
bool nli_field_get(const void *record, const struct nli_attribute_def *def, uint64_t *value);
void nli_field_set(void *record, const struct nli_attribute_def *def, uint64_t value);
