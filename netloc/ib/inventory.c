/* SPDX-License-Identifier: BSD-3-Clause */
/* How devices are set up: adaptive routing, firmware and P_Keys. */
#include <endian.h>
#include <string.h>

#include "netloc/ib/query.h"
#include "netloc/ib/scan.h"

/* Mellanox's SMPs. A device that lacks one may refuse it, or may stay silent. */
#define ATTR_GENERAL_INFO 0xff17
#define GENERAL_INFO_FIRMWARE 1
#define ATTR_AR_INFO 0xff20

/* It poses as an adapter, but its firmware is its switch's. */
#define DEVICE_AGGREGATION_NODE 0xcf09
#define PKEYS_PER_BLOCK (IB_SMP_DATA_SIZE / sizeof(uint16_t))

struct firmware_info {
	uint8_t unused, short_version[3];
	uint8_t build[12];
	char psid[16];
	uint32_t ini_version;
	uint32_t version[3];
};

static unsigned may_route_adaptively(const struct nli_seen_port *port)
{
	return !port->number && port->node->kind == NLI_KIND_SWITCH && nli_is_mellanox(port->node);
}

static void take_ar_info(struct nli_scan *scan, struct nli_seen_port *port, const uint8_t *info)
{
	struct nli_node_fact fact = { .guid = port->node->guid };
	bool is_enabled = info[3] & 1;

	nli_builder_set(scan->builder, &fact, NLI_ATTRIBUTE(ADAPTIVE), is_enabled);
}

int nli_scan_adaptive_routing(struct nli_scan *scan)
{
	static const struct nli_query query = {
		.what = "whether routing is adaptive",
		.attribute = ATTR_AR_INFO,
		.is_brief = true,
		.patience = 4,
		.count_blocks = may_route_adaptively,
		.take = take_ar_info,
	};

	return nli_query_run(scan, &query);
}

static unsigned may_tell_firmware(const struct nli_seen_port *port)
{
	return !port->number && nli_is_mellanox(port->node) &&
	       nli_field(port->node->info, IB_NODE_DEVID_F) != DEVICE_AGGREGATION_NODE;
}

/* Old firmware has only the short version, whose bytes are too small for today's. */
static uint64_t decode_version(const struct firmware_info *info)
{
	uint32_t major = be32toh(info->version[0]), minor = be32toh(info->version[1]),
		 subminor = be32toh(info->version[2]);

	if ((major | minor | subminor) > UINT16_MAX)
		return 0;
	if (major | minor | subminor)
		return nli_firmware_version((uint16_t)major, (uint16_t)minor, (uint16_t)subminor);
	return nli_firmware_version(info->short_version[0], info->short_version[1],
				    info->short_version[2]);
}

static void take_firmware(struct nli_scan *scan, struct nli_seen_port *port, const uint8_t *data)
{
	struct nli_node_fact fact = { .guid = port->node->guid };
	struct firmware_info info;

	memcpy(&info, data, sizeof(info));
	nli_builder_set(scan->builder, &fact, NLI_ATTRIBUTE(FIRMWARE), decode_version(&info));
	nli_builder_set_text(scan->builder, &fact, NLI_ATTRIBUTE(PSID),
			     nli_label("%.*s", (int)sizeof(info.psid), info.psid).text);
}

int nli_scan_firmware(struct nli_scan *scan)
{
	static const struct nli_query query = {
		.what = "firmware versions",
		.attribute = ATTR_GENERAL_INFO,
		.modifier = GENERAL_INFO_FIRMWARE,
		.is_brief = true,
		.patience = 16,
		.count_blocks = may_tell_firmware,
		.take = take_firmware,
	};

	return nli_query_run(scan, &query);
}

static uint16_t pkey_count(const struct nli_seen_port *port)
{
	return (uint16_t)nli_field(port->node->info, IB_NODE_PARTITION_CAP_F);
}

/* Unused entries can lie between used ones, so every block is read. */
static unsigned count_pkey_blocks(const struct nli_seen_port *port)
{
	if (!nli_is_end_port(port))
		return 0;
	return (pkey_count(port) + PKEYS_PER_BLOCK - 1) / PKEYS_PER_BLOCK;
}

static void take_pkeys(struct nli_scan *scan, struct nli_seen_port *port, const uint8_t *data)
{
	struct nli_port_fact fact = { .node_guid = port->node->guid, .number = port->number };
	size_t count = pkey_count(port);
	uint16_t keys[UINT16_MAX];

	for (size_t i = 0; i < count; i++)
		keys[i] = (uint16_t)(data[2 * i] << 8 | data[2 * i + 1]);
	nli_builder_set_pkeys(scan->builder, &fact, keys, count);
}

int nli_scan_pkeys(struct nli_scan *scan)
{
	static const struct nli_query query = {
		.what = "P_Keys",
		.attribute = IB_ATTR_PKEY_TBL,
		.patience = 32,
		.count_blocks = count_pkey_blocks,
		.take = take_pkeys,
	};

	return nli_query_run(scan, &query);
}
