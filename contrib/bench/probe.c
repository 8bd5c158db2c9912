/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The least that any gatherer must do: libibnetdisc's walk, then every table block, four MADs at a
 * time. It retries nothing, checks nothing and writes nothing.
 */
#include <infiniband/ibnetdisc.h>
#include <infiniband/umad.h>
#include <stdio.h>

#define WINDOW 4
#define TIMEOUT_MS 1000

static int fd, agent;

static int ask(ibnd_node_t *node, unsigned block, uint32_t id)
{
	uint64_t packet[64] = { 0 };
	ib_rpc_t rpc = {
		.mgtclass = IB_SMI_DIRECT_CLASS,
		.method = IB_MAD_METHOD_GET,
		.attr = { IB_ATTR_LINEARFORWTBL, block },
		.trid = id,
		.datasz = IB_SMP_DATA_SIZE,
		.dataoffs = IB_SMP_DATA_OFFS,
	};

	return mad_build_pkt(packet, &rpc, &node->path_portid, NULL, NULL) < 0 ||
	       umad_send(fd, agent, packet, IB_MAD_SIZE, TIMEOUT_MS, 0) < 0;
}

static int hear(void)
{
	uint64_t packet[64];
	int length = IB_MAD_SIZE;

	return umad_recv(fd, packet, &length, 3 * TIMEOUT_MS) < 0 || umad_status(packet);
}

int main(void)
{
	ibnd_config_t config = { .max_smps = WINDOW, .flags = IBND_CONFIG_MLX_EPI };
	ibnd_fabric_t *fabric = ibnd_discover_fabric(NULL, 0, NULL, &config);
	uint32_t sent = 0, heard = 0, before = 1;

	if (!fabric || (fd = umad_open_port(NULL, 0)) < 0 ||
	    (agent = umad_register(fd, IB_SMI_DIRECT_CLASS, 1, 0, NULL)) < 0)
		return 1;
	for (unsigned block = 0; sent != before; block++) {
		before = sent;
		for (ibnd_node_t *node = fabric->switches; node; node = node->type_next) {
			if (block > mad_get_field(node->switchinfo, 0, IB_SW_LINEAR_FDB_TOP_F) / 64)
				continue;
			if ((sent - heard == WINDOW && (heard++, hear())) ||
			    ask(node, block, ++sent))
				return 1;
		}
	}
	for (; heard < sent; heard++)
		if (hear())
			return 1;
	printf("%u + %u MADs\n", fabric->total_mads_used, sent);
	umad_close_port(fd);
	ibnd_destroy_fabric(fabric);
	return 0;
}
