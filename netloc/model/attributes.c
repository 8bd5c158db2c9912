/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/model/attributes.h"

#include <stdio.h>

#include "netloc/model/lookup.h"

#define FIELD(record, member) \
	.offset = offsetof(struct record, member), .size = sizeof(((struct record *)0)->member)

const char *const nli_boolean_names[] = { "false", "true", NULL };
static const char *const sm_state_names[] = {
	"", "not-active", "discovering", "standby", "master", "no-answer", NULL,
};

/* NodeInfo:DeviceID names the chip, whoever sells the product. */
static const struct {
	uint16_t device_id;
	char name[16];
} chips[] = {
	{ 0x1003, "ConnectX-3" },  { 0x1007, "ConnectX-3 Pro" }, { 0x1011, "Connect-IB" },
	{ 0x1013, "ConnectX-4" },  { 0x1017, "ConnectX-5" },	 { 0x1019, "ConnectX-5 Ex" },
	{ 0x101b, "ConnectX-6" },  { 0x1021, "ConnectX-7" },	 { 0x1023, "ConnectX-8" },
	{ 0x1025, "ConnectX-9" },  { 0xa2d2, "BlueField" },	 { 0xa2d6, "BlueField-2" },
	{ 0xa2dc, "BlueField-3" }, { 0xc738, "SwitchX" },	 { 0xcb20, "Switch-IB" },
	{ 0xcf08, "Switch-IB 2" }, { 0xd2f0, "Quantum" },	 { 0xd2f2, "Quantum-2" },
	{ 0xd2f4, "Quantum-3" },
};

const struct nli_attribute_def nli_attributes[NLI_ATTRIBUTES] = {
	[NLI_ATTR_SUBNET] = {
		.owner = NLI_OF_FABRIC, .name = "subnet", .xml = "subnet", .info = "Subnet",
		.type = NLI_TYPE_PREFIX, .may_be_0 = true,
	},
	[NLI_ATTR_TIME] = {
		.owner = NLI_OF_FABRIC, .name = "time", .info = "Time",
		.type = NLI_TYPE_TIME, FIELD(nli_summary, time),
	},
	[NLI_ATTR_MANAGERS] = {
		.owner = NLI_OF_FABRIC, .name = "managers", .xml = "managers",
		.type = NLI_TYPE_DECIMAL, .max = NLI_LID_MAX, .may_be_0 = true,
	},
	[NLI_ATTR_PLANES] = {
		.owner = NLI_OF_FABRIC, .name = "planes",
		.type = NLI_TYPE_DECIMAL, .is_derived = true, FIELD(nli_summary, planes),
	},
	[NLI_ATTR_FABRIC_ADAPTIVE] = {
		.owner = NLI_OF_FABRIC, .name = "adaptive_routing", .type = NLI_TYPE_BOOLEAN,
		.may_be_0 = true, .is_derived = true, FIELD(nli_summary, adaptive_plus_1),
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
	[NLI_ATTR_CHIP] = {
		.owner = NLI_OF_NODE, .name = "chip_model",
		.type = NLI_TYPE_CHIP, .is_derived = true, FIELD(nli_node, device_id),
	},
	[NLI_ATTR_FIRMWARE] = {
		.owner = NLI_OF_NODE, .name = "firmware", .xml = "firmware", .info = "Firmware",
		.type = NLI_TYPE_VERSION,
	},
	[NLI_ATTR_PSID] = {
		.owner = NLI_OF_NODE, .name = "psid", .xml = "psid", .info = "PSID",
		.type = NLI_TYPE_TEXT,
	},
	[NLI_ATTR_SERIAL] = {
		.owner = NLI_OF_NODE, .name = "serial", .xml = "serial", .type = NLI_TYPE_TEXT,
	},
	[NLI_ATTR_PART_NUMBER] = {
		.owner = NLI_OF_NODE, .name = "part_number", .xml = "part_number",
		.type = NLI_TYPE_TEXT,
	},
	[NLI_ATTR_ADAPTIVE] = {
		.owner = NLI_OF_NODE, .name = "adaptive_routing", .xml = "adaptive_routing",
		.type = NLI_TYPE_BOOLEAN, .max = 1, .may_be_0 = true,
	},
	[NLI_ATTR_PRIVATE_LFTS] = {
		.owner = NLI_OF_NODE, .name = "private_tables", .xml = "private_lfts",
		.type = NLI_TYPE_DECIMAL, .max = UINT8_MAX,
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
	[NLI_ATTR_MAX_WIDTH] = {
		.owner = NLI_OF_PORT, .name = "max_width", .xml = "max_width", .type = NLI_TYPE_WIDTH,
	},
	[NLI_ATTR_MAX_SPEED] = {
		.owner = NLI_OF_PORT, .name = "max_speed", .xml = "max_speed",
		.type = NLI_TYPE_CHOICE, .choices = nli_speed_names,
	},
	[NLI_ATTR_LABEL] = {
		.owner = NLI_OF_PORT, .name = "label", .xml = "label", .type = NLI_TYPE_TEXT,
	},
	[NLI_ATTR_SM_STATE] = {
		.owner = NLI_OF_PORT, .name = "sm_state", .xml = "sm_state",
		.type = NLI_TYPE_CHOICE, .choices = sm_state_names, .is_address = true,
	},
	[NLI_ATTR_SM_PRIORITY] = {
		.owner = NLI_OF_PORT, .name = "sm_priority", .xml = "sm_priority",
		.type = NLI_TYPE_DECIMAL, .max = 15, .may_be_0 = true, .is_address = true,
	},
	[NLI_ATTR_PKEYS] = {
		.owner = NLI_OF_PORT, .name = "pkeys", .xml = "pkeys", .type = NLI_TYPE_TEXT,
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
	if (def->is_derived || def->type == NLI_TYPE_TEXT)
		return false;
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

uint64_t nli_attribute_value(const struct netloc_fabric *fabric,
			     const struct nli_attribute_def *def, uint32_t index)
{
	uint64_t value;

	return nli_attribute_get(fabric, def, index, &value) ? value : 0;
}

static const char *chip_name(uint64_t device_id)
{
	for (size_t i = 0; i < NLI_COUNT(chips); i++)
		if (chips[i].device_id == device_id)
			return chips[i].name;
	return "";
}

static struct nli_word number_text(uint64_t value, enum nli_type type)
{
	struct nli_word word;

	switch (type) {
	case NLI_TYPE_GUID:
	case NLI_TYPE_PREFIX:
		return nli_guid_colons(value);
	case NLI_TYPE_TIME:
		return nli_time_utc((int64_t)value);
	case NLI_TYPE_WIDTH:
		return nli_width_name((uint8_t)value);
	case NLI_TYPE_HEX:
		return nli_hex(value);
	case NLI_TYPE_VERSION:
		/* With the zeros that flint and ibstat print. */
		snprintf(word.text, sizeof(word.text), "%u.%u.%04u", (uint16_t)(value >> 32),
			 (uint16_t)(value >> 16), (uint16_t)value);
		return word;
	default:
		return nli_decimal(value);
	}
}

const char *nli_attribute_format(const struct netloc_fabric *fabric,
				 const struct nli_attribute_def *def, uint32_t index,
				 enum nli_type type, struct nli_word *room)
{
	bool is_report = type == NLI_TYPE_REPORT;
	uint64_t value;

	if (!nli_attribute_get(fabric, def, index, &value))
		return "";
	if (is_report)
		type = def->type == NLI_TYPE_HEX ? NLI_TYPE_DECIMAL : def->type;
	switch (type) {
	case NLI_TYPE_TEXT:
		return nli_string(fabric, (uint32_t)value);
	case NLI_TYPE_CHOICE:
		return nli_enum_name(def->choices, (uint8_t)value);
	case NLI_TYPE_BOOLEAN:
		return nli_boolean_names[value != 0];
	case NLI_TYPE_CHIP:
		return chip_name(value);
	default:
		*room = number_text(value, type);
		if (is_report && type == NLI_TYPE_GUID)
			*room = nli_guid_hex(value);
		return room->text;
	}
}
