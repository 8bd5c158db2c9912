/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/model/attributes.h"

#include <string.h>

#include "netloc/model/lookup.h"

#define FIELD(record, member) \
	.offset = offsetof(struct record, member), .size = sizeof(((struct record *)0)->member)

const struct nli_attribute_def nli_attributes[NLI_ATTRIBUTES] = {
	[NLI_ATTR_SUBNET] = {
		.owner = NLI_OF_FABRIC, .name = "subnet", .xml = "subnet", .info = "Subnet",
		.type = NLI_TYPE_PREFIX, .may_be_0 = true,
	},
	[NLI_ATTR_TIME] = {
		.owner = NLI_OF_FABRIC, .name = "time", .info = "Time",
		.type = NLI_TYPE_TIME, FIELD(nli_summary, time),
	},
	[NLI_ATTR_SYSTEM_GUID] = {
		.owner = NLI_OF_NODE, .name = "system_guid", .xml = "system_guid",
		.info = "SysImageGUID", .type = NLI_TYPE_GUID, FIELD(nli_node, system_guid),
	},
	[NLI_ATTR_VENDOR_ID] = {
		.owner = NLI_OF_NODE, .name = "vendor_id", .xml = "vendor_id", .info = "VendorID",
		.type = NLI_TYPE_HEX, .max = UINT32_MAX, FIELD(nli_node, vendor_id),
	},
	[NLI_ATTR_DEVICE_ID] = {
		.owner = NLI_OF_NODE, .name = "device_id", .xml = "device_id", .info = "DeviceID",
		.type = NLI_TYPE_HEX, .max = UINT16_MAX, FIELD(nli_node, device_id),
	},
	[NLI_ATTR_PORT_GUID] = {
		.owner = NLI_OF_PORT, .name = "port_guid", .xml = "guid", .info = "GUID",
		.type = NLI_TYPE_GUID, .is_address = true, FIELD(nli_port, guid),
	},
	[NLI_ATTR_LID] = {
		.owner = NLI_OF_PORT, .name = "lid", .xml = "lid", .info = "LID",
		.type = NLI_TYPE_DECIMAL, .info_type = NLI_TYPE_HEX, .max = UINT16_MAX,
		.is_address = true, FIELD(nli_port, lid),
	},
	[NLI_ATTR_LMC] = {
		.owner = NLI_OF_PORT, .name = "lmc", .xml = "lmc", .info = "LMC",
		.type = NLI_TYPE_DECIMAL, .max = NLI_LMC_MAX, .may_be_0 = true,
		.is_address = true, FIELD(nli_port, lmc_plus_1),
	},
	[NLI_ATTR_STATE] = {
		.owner = NLI_OF_PORT, .name = "state", .xml = "state", .info = "State",
		.type = NLI_TYPE_CHOICE, .choices = nli_state_names,
		.info_type = NLI_TYPE_DECIMAL, .max = UINT8_MAX, FIELD(nli_port, state),
	},
	[NLI_ATTR_PHYSICAL] = {
		.owner = NLI_OF_PORT, .name = "physical", .xml = "physical",
		.type = NLI_TYPE_CHOICE, .choices = nli_physical_names, FIELD(nli_port, physical),
	},
	[NLI_ATTR_MTU] = {
		.owner = NLI_OF_PORT, .name = "mtu", .xml = "mtu", .info = "MTU",
		.type = NLI_TYPE_DECIMAL, .max = UINT16_MAX, .needs_cable = true,
	},
	[NLI_ATTR_WIDTH] = {
		.owner = NLI_OF_PORT, .name = "width", .xml = "width",
		.type = NLI_TYPE_WIDTH, FIELD(nli_port, lanes),
	},
	[NLI_ATTR_SPEED] = {
		.owner = NLI_OF_PORT, .name = "speed", .xml = "speed",
		.type = NLI_TYPE_CHOICE, .choices = nli_speed_names, FIELD(nli_port, speed),
	},
};

bool nli_field_get(const void *record, const struct nli_attribute_def *def, uint64_t *value)
{
	const void *field = (const char *)record + def->offset;
	uint64_t held;

	if (def->size == 1)
		held = *(const uint8_t *)field;
	else if (def->size == 2)
		held = *(const uint16_t *)field;
	else if (def->size == 4)
		held = *(const uint32_t *)field;
	else
		held = *(const uint64_t *)field;
	*value = held - def->may_be_0;
	return held;
}

void nli_field_set(void *record, const struct nli_attribute_def *def, uint64_t value)
{
	void *field = (char *)record + def->offset;

	value += def->may_be_0;
	if (def->size == 1)
		*(uint8_t *)field = (uint8_t)value;
	else if (def->size == 2)
		*(uint16_t *)field = (uint16_t)value;
	else if (def->size == 4)
		*(uint32_t *)field = (uint32_t)value;
	else
		*(uint64_t *)field = value;
}

bool nli_attribute_is_valid(const struct nli_attribute_def *def, uint64_t value)
{
	if (def->type == NLI_TYPE_CHOICE)
		return value <= UINT8_MAX && *nli_enum_name(def->choices, (unsigned)value);
	if (def->type == NLI_TYPE_WIDTH)
		return value <= UINT8_MAX && nli_lanes_valid((unsigned)value);
	return (value || def->may_be_0) && (!def->max || value <= def->max);
}

bool nli_attribute_get(const struct netloc_fabric *fabric, const struct nli_attribute_def *def,
		       uint32_t index, uint64_t *value)
{
	if (!def->size)
		return nli_find_sparse_value(fabric, (uint32_t)(def - nli_attributes), index,
					     value);
	if (def->owner == NLI_OF_PORT)
		return nli_field_get(nli_port(fabric, index), def, value);
	if (def->owner == NLI_OF_NODE)
		return nli_field_get(nli_node(fabric, index), def, value);
	return nli_field_get(nli_summary(fabric), def, value);
}

struct nli_word nli_attribute_text(const struct netloc_fabric *fabric,
				   const struct nli_attribute_def *def, uint32_t index,
				   enum nli_type type)
{
	struct nli_word word = { "" };
	uint64_t value;

	if (!nli_attribute_get(fabric, def, index, &value))
		return word;
	switch (type) {
	case NLI_TYPE_DECIMAL:
		return nli_decimal(value);
	case NLI_TYPE_GUID:
	case NLI_TYPE_PREFIX:
		return nli_guid_colons(value);
	case NLI_TYPE_TIME:
		return nli_time_utc((int64_t)value);
	case NLI_TYPE_WIDTH:
		return nli_width_name((uint8_t)value);
	case NLI_TYPE_HEX:
		return nli_hex(value);
	case NLI_TYPE_CHOICE:
		memccpy(word.text, nli_enum_name(def->choices, (uint8_t)value), '\0',
			sizeof(word.text) - 1);
	}
	return word;
}

struct nli_word nli_attribute_report_text(const struct netloc_fabric *fabric,
					  const struct nli_attribute_def *def, uint32_t index)
{
	uint64_t guid;

	if (def->type == NLI_TYPE_GUID && nli_attribute_get(fabric, def, index, &guid))
		return nli_guid_hex(guid);
	return nli_attribute_text(fabric, def, index,
				  def->type == NLI_TYPE_HEX ? NLI_TYPE_DECIMAL : def->type);
}
