/* SPDX-License-Identifier: BSD-3-Clause */
/* Today's cabling as a plan, for `check --plan`. No name needs quoting, or begins a formula. */
#include "netloc/cabling/expected.h"
#include "netloc/formats/common/format.h"

/* Adapters of one host that name no device have the same label, and so go by their GUIDs. */
static struct nli_label name_of(const struct netloc_fabric *fabric, uint32_t node)
{
	const struct nli_node *record = nli_node(fabric, node);

	if (record->kind == NLI_KIND_ADAPTER && !record->device &&
	    nli_host(fabric, record->host)->port_count > 1)
		return nli_label("%s", nli_guid_hex(record->guid).text);
	return nli_node_label(fabric, node);
}

static void write_cables(const struct netloc_fabric *fabric, uint32_t node, FILE *stream)
{
	NLI_EACH_PORT(fabric, node, port) {
		const struct nli_port *near = nli_port(fabric, port),
				      *far = nli_port(fabric, near->peer);

		if (nli_is_plannable(fabric, port))
			fprintf(stream, "%s,%u,%s,%u\n", name_of(fabric, node).text, near->number,
				name_of(fabric, far->node).text, far->number);
	}
}

int nli_plan_write(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	(void)err;
	fputs("A Device,A Port,B Device,B Port\n", stream);
	NLI_EACH_FABRIC(export->snapshot, fabric)
		NLI_EACH_NODE(fabric, position)
			write_cables(fabric, nli_node_by_name(fabric, position), stream);
	return 0;
}
