/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/ibdiagnet/db-sections.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/formats/common/port-rows.h"

/* In PortInfo:CapabilityMask. */
#define IS_SM 0x2

const char *const nli_db_titles[COLUMNS] = {
	[NO_COLUMN] = "",
	[NODE_GUID] = "NodeGUID|NodeGuid1",
	[NUMBER] = "PortNum|PortNumber|PortNum1",
	[DESCRIPTION] = "NodeDesc",
	[PORT_COUNT] = "NumPorts",
	[NODE_TYPE] = "NodeType",
	[SYSTEM_GUID] = "SystemImageGUID",
	[PORT_GUID] = "PortGUID",
	[DEVICE_ID] = "DeviceID",
	[VENDOR_ID] = "VendorID",
	[PREFIX] = "GIDPrfx",
	[LID] = "LID",
	[LMC] = "LMC",
	[CAPABILITIES] = "CapMsk",
	[WIDTH] = "LinkWidthActv",
	[SPEED] = "LinkSpeedActv",
	[WIDTHS] = "LinkWidthSup",
	[SPEEDS] = "LinkSpeedSup",
	[STATE] = "PortState",
	[PHYSICAL] = "PortPhyState",
	[MTU] = "NMTU",
	[FAR_GUID] = "NodeGuid2",
	[FAR_NUMBER] = "PortNum2",
	[LABEL] = "Label",
	[SERIAL] = "SerialNumber",
	[PART_NUMBER] = "PartNumber",
	[PSID] = "FWInfo_PSID",
	[MAJOR] = "FWInfo_Extended_Major",
	[MINOR] = "FWInfo_Extended_Minor",
	[SUBMINOR] = "FWInfo_Extended_SubMinor",
	[SHORT_MAJOR] = "FWInfo_Major",
	[SHORT_MINOR] = "FWInfo_Minor",
	[SHORT_SUBMINOR] = "FWInfo_SubMinor",
	[SM_STATE] = "SmState",
	[PRIORITY] = "Priority",
	[ENTRY_PORT] = "LocalPortNum",
	[PKEY] = "PKey|PKeyBase",
	[MEMBERSHIP] = "Membership",
	[IS_ADAPTIVE] = "E",
};

/* What one row says of a port. Those of all sections are put together when the file ends. */
enum mark_kind { IS_SWITCH, IS_UP, IS_CABLED, RUNS_SM, SM_ANSWERED, HAS_PKEY };

struct nli_db_mark {
	uint64_t node_guid;
	unsigned line;
	uint16_t pkey;
	uint8_t number;
	uint8_t kind;
};

bool nli_db_get(const struct nli_db_row *row, enum nli_db_column column, uint64_t max,
		uint64_t *value)
{
	char *cursor = (char *)row->fields[column];

	if (!nli_begins(cursor, "0x"))
		return nli_uint_parse(cursor, max, value);
	return nli_take_hex(&cursor, value) && nli_at_end(cursor) && *value <= max;
}

/* 0 if it is unknown. */
static uint64_t value_of(const struct nli_db_row *row, enum nli_db_column column, uint64_t max)
{
	uint64_t value;

	return nli_db_get(row, column, max, &value) ? value : 0;
}

static void set(struct nli_dump *dump, void *fact, const struct nli_attribute_def *def,
		const struct nli_db_row *row, enum nli_db_column column)
{
	uint64_t value;

	if (nli_db_get(row, column, UINT64_MAX, &value))
		nli_builder_set(dump->builder, fact, def, value);
}

static void mark(struct nli_dump *dump, const struct nli_port_fact *port, enum mark_kind kind,
		 uint16_t pkey)
{
	struct nli_db_facts *db = dump->state;

	NLI_DUMP_PUSH(dump, &db->marks,
		      (struct nli_db_mark){ port->node_guid, dump->input->line, pkey, port->number,
					    kind });
}

static bool read_node(struct nli_dump *dump, struct nli_db_row *row)
{
	struct nli_node_fact *node = &row->node;

	/* The values of NodeInfo:NodeType are those of our kinds. */
	node->kind = (uint8_t)value_of(row, NODE_TYPE, NLI_KIND_ROUTER);
	if (!node->kind)
		return false;
	node->description = row->fields[DESCRIPTION];
	node->declared_ports = (uint8_t)value_of(row, PORT_COUNT, NLI_PORT_MAX);
	set(dump, node, NLI_ATTRIBUTE(SYSTEM_GUID), row, SYSTEM_GUID);
	set(dump, node, NLI_ATTRIBUTE(DEVICE_ID), row, DEVICE_ID);
	set(dump, node, NLI_ATTRIBUTE(VENDOR_ID), row, VENDOR_ID);
	nli_builder_add_node(dump->builder, node);
	if (node->kind == NLI_KIND_SWITCH)
		mark(dump, &row->port, IS_SWITCH, 0);
	return true;
}

/* An extended speed may come with the bit of its base speed, so the fastest counts. */
static uint8_t fastest(uint64_t bits)
{
	static const uint32_t speed_bits[] = {
		[NLI_SPEED_SDR] = 0x1,	     [NLI_SPEED_DDR] = 0x2,   [NLI_SPEED_QDR] = 0x4,
		[NLI_SPEED_FDR10] = 0x10000, [NLI_SPEED_FDR] = 0x100, [NLI_SPEED_EDR] = 0x200,
		[NLI_SPEED_HDR] = 0x400,     [NLI_SPEED_NDR] = 0x800, [NLI_SPEED_XDR] = 0x1000000,
	};
	uint8_t found = NLI_SPEED_UNKNOWN;

	for (size_t speed = 1; speed < NLI_COUNT(speed_bits); speed++) {
		if (bits & speed_bits[speed])
			found = (uint8_t)speed;
		bits &= ~(uint64_t)speed_bits[speed];
	}
	/* One that we do not know is not its base speed. */
	return bits ? NLI_SPEED_UNKNOWN : found;
}

static void read_link(struct nli_dump *dump, struct nli_db_row *row)
{
	unsigned width = (unsigned)value_of(row, WIDTH, UINT8_MAX);
	uint64_t mtu = value_of(row, MTU, NLI_MTU_CODE_MAX);

	row->port.lanes = width & (width - 1) ? 0 : nli_widest(width);
	row->port.speed = fastest(value_of(row, SPEED, UINT32_MAX));
	nli_builder_set(dump->builder, &row->port, NLI_ATTRIBUTE(MAX_WIDTH),
			nli_widest((unsigned)value_of(row, WIDTHS, UINT8_MAX)));
	nli_builder_set(dump->builder, &row->port, NLI_ATTRIBUTE(MAX_SPEED),
			fastest(value_of(row, SPEEDS, UINT32_MAX)));
	if (mtu)
		nli_builder_set(dump->builder, &row->port, NLI_ATTRIBUTE(MTU), 128U << mtu);
}

/* A switch's outer ports have LID 0, and their other addresses mean nothing either. */
static void read_addresses(struct nli_dump *dump, struct nli_db_row *row)
{
	struct nli_port_fact *port = &row->port;
	struct nli_db_facts *db = dump->state;

	set(dump, port, NLI_ATTRIBUTE(LID), row, LID);
	set(dump, port, NLI_ATTRIBUTE(PORT_GUID), row, PORT_GUID);
	if (!port->lid || port->lid > NLI_LID_MAX)
		return;
	set(dump, port, NLI_ATTRIBUTE(LMC), row, LMC);
	if (value_of(row, CAPABILITIES, UINT32_MAX) & IS_SM)
		mark(dump, port, RUNS_SM, 0);
	if (db->has_prefix || !value_of(row, PREFIX, UINT64_MAX))
		return;
	set(dump, NULL, NLI_ATTRIBUTE(SUBNET), row, PREFIX);
	db->has_prefix = true;
}

static bool read_port(struct nli_dump *dump, struct nli_db_row *row)
{
	struct nli_port_fact *port = &row->port;

	set(dump, port, NLI_ATTRIBUTE(STATE), row, STATE);
	set(dump, port, NLI_ATTRIBUTE(PHYSICAL), row, PHYSICAL);
	/* A port that is down keeps what it last had. */
	if (port->state != NLI_STATE_DOWN || !port->number)
		read_addresses(dump, row);
	if (port->state != NLI_STATE_DOWN && port->number)
		read_link(dump, row);
	if (port->state > NLI_STATE_DOWN && port->number)
		mark(dump, port, IS_UP, 0);
	nli_builder_add_port(dump->builder, port);
	return true;
}

static bool read_cable(struct nli_dump *dump, struct nli_db_row *row)
{
	struct nli_port_fact *near = &row->port;
	struct nli_port_fact far = { .peer_guid = near->node_guid, .peer_number = near->number };

	far.node_guid = near->peer_guid = value_of(row, FAR_GUID, UINT64_MAX);
	far.number = near->peer_number = (uint8_t)value_of(row, FAR_NUMBER, NLI_PORT_MAX);
	if (!far.node_guid || !far.number)
		return false;
	nli_builder_add_port(dump->builder, near);
	nli_builder_add_port(dump->builder, &far);
	mark(dump, near, IS_CABLED, 0);
	mark(dump, &far, IS_CABLED, 0);
	return true;
}

static bool read_label(struct nli_dump *dump, struct nli_db_row *row)
{
	nli_port_set_label(dump->builder, &row->port, row->fields[LABEL]);
	return true;
}

static bool read_counters(struct nli_dump *dump, struct nli_db_row *row)
{
	if (row->named.counters.known)
		nli_builder_add_counters(dump->builder, row->node.guid, row->port.number,
					 &row->named.counters);
	return true;
}

static uint64_t version_in(const struct nli_db_row *row, enum nli_db_column major)
{
	return nli_firmware_version((uint16_t)value_of(row, major, UINT16_MAX),
				    (uint16_t)value_of(row, major + 1, UINT16_MAX),
				    (uint16_t)value_of(row, major + 2, UINT16_MAX));
}

/* Only chips before ConnectX-3 and SwitchX lack the extended version. */
static bool read_firmware(struct nli_dump *dump, struct nli_db_row *row)
{
	uint64_t version = version_in(row, MAJOR);

	nli_builder_set(dump->builder, &row->node, NLI_ATTRIBUTE(FIRMWARE),
			version ? version : version_in(row, SHORT_MAJOR));
	if (strcmp(row->fields[PSID], "UNKNOWN") != 0)
		nli_builder_set_text(dump->builder, &row->node, NLI_ATTRIBUTE(PSID),
				     row->fields[PSID]);
	return true;
}

static bool read_product(struct nli_dump *dump, struct nli_db_row *row)
{
	nli_builder_set_text(dump->builder, &row->node, NLI_ATTRIBUTE(SERIAL), row->fields[SERIAL]);
	nli_builder_set_text(dump->builder, &row->node, NLI_ATTRIBUTE(PART_NUMBER),
			     row->fields[PART_NUMBER]);
	return true;
}

static bool read_manager(struct nli_dump *dump, struct nli_db_row *row)
{
	uint64_t state;

	if (!nli_db_get(row, SM_STATE, NLI_SM_MASTER - 1, &state))
		return !*row->fields[SM_STATE];
	nli_builder_set(dump->builder, &row->port, NLI_ATTRIBUTE(SM_STATE), state + 1);
	set(dump, &row->port, NLI_ATTRIBUTE(SM_PRIORITY), row, PRIORITY);
	mark(dump, &row->port, SM_ANSWERED, 0);
	return true;
}

static bool read_pkey(struct nli_dump *dump, struct nli_db_row *row)
{
	uint64_t pkey = value_of(row, PKEY, UINT16_MAX);

	if (!*row->fields[NUMBER])
		row->port.number = (uint8_t)value_of(row, ENTRY_PORT, NLI_PORT_MAX);
	if (value_of(row, MEMBERSHIP, 1) || nli_begins(row->fields[MEMBERSHIP], "Full"))
		pkey |= NLI_PKEY_PARTITION + 1;
	if (pkey & NLI_PKEY_PARTITION)
		mark(dump, &row->port, HAS_PKEY, (uint16_t)pkey);
	return true;
}

static bool read_adaptive(struct nli_dump *dump, struct nli_db_row *row)
{
	set(dump, &row->node, NLI_ATTRIBUTE(ADAPTIVE), row, IS_ADAPTIVE);
	return true;
}

const struct nli_db_section nli_db_sections[] = {
	[NODES] = { "NODES", read_node, { NODE_TYPE } },
	[PORTS] = { "PORTS", read_port, { NUMBER } },
	[LINKS] = { "LINKS", read_cable, { NUMBER, FAR_GUID, FAR_NUMBER } },
	[SM_INFO] = { "SM_INFO", read_manager, { NUMBER, SM_STATE } },
	{ "PORT_HIERARCHY_INFO", read_label, { NUMBER, LABEL } },
	{ "PM_INFO", read_counters, { NUMBER } },
	{ "NODES_INFO", read_firmware, { NO_COLUMN } },
	{ "SYSTEM_GENERAL_INFORMATION", read_product, { NO_COLUMN } },
	{ "PKEY", read_pkey, { PKEY, MEMBERSHIP } },
	{ "AR_INFO", read_adaptive, { IS_ADAPTIVE } },
	{ 0 },
};

static int compare_marks(const void *a, const void *b)
{
	const struct nli_db_mark *x = a, *y = b;

	return NLI_ORDER_2(x->node_guid, y->node_guid, x->number << 8 | x->kind,
			   y->number << 8 | y->kind);
}

static bool has_ended(const struct nli_db_facts *db, unsigned section)
{
	return db->ended >> section & 1;
}

/* Put a port's marks together. Returns whether it runs a subnet manager. */
static bool end_port(struct nli_dump *dump, const struct nli_db_mark *marks, size_t count,
		     bool is_switch)
{
	struct nli_port_fact port = { .node_guid = marks->node_guid, .number = marks->number };
	const struct nli_db_facts *db = dump->state;
	bool has[HAS_PKEY + 1] = { false }, is_end_port = !is_switch || !port.number;
	uint16_t pkeys[NLI_NOTE_MAX / 4];
	size_t pkey_count = 0;

	for (size_t i = 0; i < count; i++) {
		has[marks[i].kind] = true;
		if (marks[i].kind == HAS_PKEY && pkey_count < NLI_COUNT(pkeys))
			pkeys[pkey_count++] = marks[i].pkey;
	}
	nli_builder_set_line(dump->builder, marks->line);
	if (has[IS_UP] && !has[IS_CABLED] && has_ended(db, LINKS))
		nli_dump_silent_peer(dump, port.node_guid, port.number,
				     nli_decimal(port.number).text);
	/* A switch's outer port has a copy of its peer's keys. */
	if (pkey_count && is_end_port)
		nli_builder_set_pkeys(dump->builder, &port, pkeys, pkey_count);
	if (!has[SM_ANSWERED] && has[RUNS_SM] && is_end_port && has_ended(db, SM_INFO))
		nli_builder_set(dump->builder, &port, NLI_ATTRIBUTE(SM_STATE), NLI_SM_NO_ANSWER);
	return has[SM_ANSWERED] || (has[RUNS_SM] && is_end_port);
}

void nli_db_facts_end(struct nli_dump *dump)
{
	struct nli_db_facts *db = dump->state;
	const struct nli_db_mark *marks = db->marks.items;
	uint64_t last_switch = 0;
	unsigned managers = 0;

	NLI_SORT(&db->marks, compare_marks);
	for (size_t first = 0, next; first < db->marks.count; first = next) {
		for (next = first; next < db->marks.count &&
				   marks[next].node_guid == marks[first].node_guid &&
				   marks[next].number == marks[first].number;)
			next++;
		if (marks[first].kind == IS_SWITCH)
			last_switch = marks[first].node_guid;
		managers += end_port(dump, marks + first, next - first,
				     marks[first].node_guid == last_switch);
	}
	if (has_ended(db, SM_INFO))
		nli_builder_set(dump->builder, NULL, NLI_ATTRIBUTE(MANAGERS), managers);
	free(db->marks.items);
}
