/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/legacy/local-ports.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/open/live.h"

#define SUBNET_LENGTH (sizeof("fe80:0000:0000:0000") - 1)

/* "[SUBNET:]DEVICE:N". Returns where the device begins, or NULL. */
static const char *parse(const char *text, struct nli_local_port *port)
{
	const char *colon = strrchr(text, ':');
	uint64_t number;

	if (strlen(text) > SUBNET_LENGTH && text[SUBNET_LENGTH] == ':' &&
	    nli_guid_parse(nli_path("%.*s", (int)SUBNET_LENGTH, text).text, &port->subnet))
		text += SUBNET_LENGTH + 1;
	if (!colon || colon <= text || colon - text >= NLI_DEVICE_NAME_SIZE ||
	    !nli_uint_parse(colon + 1, NLI_PORT_MAX, &number))
		return NULL;
	memcpy(port->device, text, (size_t)(colon - text));
	port->number = (uint32_t)number;
	return nli_is_name(port->device) ? text : NULL;
}

/* One port by its name, or all with NULL. */
static enum status list_ports(const struct cli *cli, bool for_stock, const char *name,
			      struct nli_local_ports *ports)
{
	const struct nli_scan_options options = { .ports = { &name, name != NULL, 1 },
						  .for_others = for_stock };
	struct netloc_error err;
	int missed = nli_live_choose(&cli->ctx, &options, ports, &err);

	return missed > 0 ? STATUS_FINDINGS : cli_check(missed, &err);
}

static enum status add_forced(const struct cli *cli, bool for_stock, const char *text,
			      struct nli_local_port *port)
{
	const char *name = parse(text, port);
	struct nli_local_ports found = { 0 };
	enum status status;

	if (!name) {
		cli_fail(
			"--force-subnet takes [SUBNET:]DEVICE:N, as in fe80:0000:0000:0000:mlx5_0:1, not '%s'",
			text);
		return STATUS_MISUSED;
	}
	/* The stock programs may see ports that we cannot. */
	if (for_stock && name != text)
		return STATUS_OK;
	status = list_ports(cli, for_stock, name, &found);
	if (!status) {
		uint64_t subnet = name == text ? found.all.items[0].subnet : port->subnet;

		*port = found.all.items[0];
		port->subnet = subnet;
	}
	free(found.all.items);
	return status;
}

enum status local_ports_choose(const struct cli *cli, bool for_stock, struct nli_local_ports *ports)
{
	if (!cli->subnets.count)
		return list_ports(cli, for_stock, NULL, ports);
	for (size_t i = 0; i < cli->subnets.count; i++) {
		struct nli_local_port *port = NLI_APPEND(&ports->all);
		enum status status;

		if (!port)
			return cli_fail("out of memory");
		status = add_forced(cli, for_stock, cli->subnets.items[i], port);
		if (status == STATUS_MISUSED)
			return status;
		ports->all.count -= status != STATUS_OK;
	}
	if (!ports->all.count)
		return STATUS_FAILED;
	return ports->all.count < cli->subnets.count ? STATUS_FINDINGS : STATUS_OK;
}
