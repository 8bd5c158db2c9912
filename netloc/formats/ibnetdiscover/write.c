/* SPDX-License-Identifier: BSD-3-Clause */
/* ibnetdiscover's topology file, which is also ibsim's net file. */
#include <inttypes.h>
#include <string.h>

#include "netloc/formats/common/format.h"
#include "netloc/model/planes.h"
#include "netloc/util/utf8.h"

/* What NodeDescription holds; more would overrun ibsim's lines. */
struct description {
	char text[65];
};

static const struct {
	const char *word, *guid_key;
	char letter;
} kinds[NLI_KINDS] = {
	[NLI_KIND_ADAPTER] = { "Ca", "caguid", 'H' },
	[NLI_KIND_SWITCH] = { "Switch", "switchguid", 'S' },
	[NLI_KIND_ROUTER] = { "Rt", "rtguid", 'R' },
	[NLI_KIND_AGGREGATION] = { "Ca", "caguid", 'H' },
};

static struct description describe(const struct netloc_fabric *fabric, const struct nli_node *node)
{
	struct description description;

	nli_text_clean(nli_string(fabric, node->description), description.text,
		       sizeof(description.text));
	return description;
}

static void write_address(const struct nli_port *port, FILE *stream)
{
	fprintf(stream, "lid %u lmc %d", port->lid, NLI_MAX(nli_port_lmc(port), 0));
}

static void write_port(const struct nli_port *port, FILE *stream)
{
	fprintf(stream, "[%u]", port->number);
	if (port->guid)
		fprintf(stream, "(%" PRIx64 ") ", port->guid);
}

static void write_cable(const struct netloc_fabric *fabric, const struct nli_port *port,
			FILE *stream)
{
	const struct nli_port *peer = nli_port(fabric, port->peer);
	const struct nli_node *far = nli_node(fabric, peer->node);
	/* A switch's LID is that of its port 0. */
	uint32_t addressed = far->kind == NLI_KIND_SWITCH ? far->first_port : port->peer;
	struct description description = describe(fabric, far);
	struct nli_word rate = nli_rate_name(port->lanes, port->speed);

	/* ibsim takes "x=y" on such a line for an option; the node's own line has the true text. */
	for (char *c = description.text; (c = strchr(c, '='));)
		*c = '_';
	write_port(port, stream);
	fprintf(stream, "\t\"%c-%016" PRIx64 "\"", kinds[far->kind].letter, far->guid);
	write_port(peer, stream);
	fputs("\t\t# ", stream);
	if (!nli_is_switch(fabric, port->node)) {
		write_address(port, stream);
		fputc(' ', stream);
	}
	fprintf(stream, "\"%s\" lid %u%s%s\n", description.text, nli_port(fabric, addressed)->lid,
		*rate.text ? " " : "", rate.text);
}

static void write_node(const struct netloc_fabric *fabric, uint32_t index, FILE *stream)
{
	const struct nli_node *node = nli_node(fabric, index);
	const struct nli_port *port0 = nli_port(fabric, nli_node_port(node, 0));

	fprintf(stream, "\nvendid=0x%x\ndevid=0x%x\n", node->vendor_id, node->device_id);
	if (node->system_guid)
		fprintf(stream, "sysimgguid=0x%" PRIx64 "\n", node->system_guid);
	fprintf(stream, "%s=0x%" PRIx64, kinds[node->kind].guid_key, node->guid);
	if (port0->guid)
		fprintf(stream, "(%" PRIx64 ")", port0->guid);
	fprintf(stream, "\n%s\t%d \"%c-%016" PRIx64 "\"\t\t# \"%s\"", kinds[node->kind].word,
		NLI_MAX(node->last_port, 1), kinds[node->kind].letter, node->guid,
		describe(fabric, node).text);
	if (node->kind == NLI_KIND_SWITCH) {
		fputs(" base port 0 ", stream);
		write_address(port0, stream);
	}
	fputc('\n', stream);
	NLI_EACH_PORT(fabric, index, port)
		if (nli_port(fabric, port)->peer != NLI_NONE)
			write_cable(fabric, nli_port(fabric, port), stream);
}

int nli_ibnetdiscover_write(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	const struct netloc_fabric chips = nli_by_chip(export->fabric), *fabric = &chips;

	(void)err;
	fprintf(stream, "#\n# Topology file: %s, exported by " PACKAGE_NAME "\n#\n",
		nli_fabric_name(fabric));
	if (!nli_fabric_complete(fabric))
		fputs("# " NLI_INCOMPLETE_MARK "\n", stream);
	for (int switches = 1; switches >= 0; switches--)
		NLI_EACH_NODE(fabric, node)
			if (nli_is_switch(fabric, node) == switches)
				write_node(fabric, node, stream);
	/* ibsim needs a blank line after every record. */
	fputc('\n', stream);
	return 0;
}
