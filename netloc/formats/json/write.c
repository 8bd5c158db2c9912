/* SPDX-License-Identifier: BSD-3-Clause */
/* The whole model as one JSON document. */
#include <inttypes.h>
#include <stdlib.h>

#include "netloc/formats/common/format.h"
#include "netloc/formats/json/records.h"
#include "netloc/model/lookup.h"

static json_t *describe_by_kind(const struct netloc_fabric *fabric, uint32_t node)
{
	if (nli_is_switch(fabric, node))
		return nli_json_switch(fabric, node);
	if (nli_node(fabric, node)->kind == NLI_KIND_ADAPTER)
		return nli_json_adapter(fabric, node);
	return nli_json_node(fabric, node, json_object());
}

static json_t *describe_node(const struct netloc_fabric *fabric, uint32_t index)
{
	const struct nli_node *node = nli_node(fabric, index);
	json_t *object = describe_by_kind(fabric, index);
	char *hex = nli_table_hex(fabric, node);

	nli_json_set(&object, "kind", json_string(nli_enum_name(nli_kind_names, node->kind)));
	nli_json_set(&object, "lft", hex ? nli_json_text(hex) : NULL);
	free(hex);
	return object;
}

/* As text, like the XML's: no JSON reader holds every 64-bit number. "+" marks a saturated one. */
static json_t *describe_counter(const struct nli_counters *counters, enum nli_counter counter)
{
	if (!nli_has_counter(counters->known, counter))
		return json_null();
	return json_sprintf("%" PRIu64 "%s", counters->values[counter],
			    nli_has_counter(counters->saturated, counter) ? "+" : "");
}

static json_t *describe_port(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_counters *counters = nli_find_counters(fabric, port);
	json_t *values = counters ? json_object() : json_null();

	for (enum nli_counter i = 0; counters && i < NLI_COUNTERS; i++)
		nli_json_set(&values, nli_counter_names[i], describe_counter(counters, i));
	return nli_json_join(nli_json_port(fabric, port), json_pack("{so}", "counters", values));
}

static json_t *describe_fabric(const struct netloc_fabric *fabric)
{
	json_t *nodes = json_array(), *ports = json_array(), *links = json_array();

	NLI_EACH_NODE(fabric, node)
		nli_json_push(&nodes, describe_node(fabric, node));
	NLI_EACH_FABRIC_PORT(fabric, port) {
		if (nli_port(fabric, port)->known)
			nli_json_push(&ports, describe_port(fabric, port));
		if (nli_is_first_end(fabric, port))
			nli_json_push(&links, nli_json_link(fabric, port));
	}
	return nli_json_join(nli_json_summary(fabric), json_pack("{so so so}", "nodes", nodes,
								 "ports", ports, "links", links));
}

int nli_json_write_model(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	const struct netloc_snapshot *snapshot = export->snapshot;
	json_t *fabrics = json_array();

	NLI_EACH_FABRIC(snapshot, fabric)
		nli_json_push(&fabrics, describe_fabric(fabric));
	return nli_json_print(
		json_pack("{so so}", "hosts", nli_json_hosts(snapshot), "fabrics", fabrics), stream,
		err);
}
