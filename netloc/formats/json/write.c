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

static void write_fabric(struct nli_json_writer *out, const struct netloc_fabric *fabric)
{
	nli_json_open(out, NULL, '{');
	nli_json_write_members(out, nli_json_summary(fabric));
	nli_json_open(out, "nodes", '[');
	NLI_EACH_NODE(fabric, node)
		nli_json_write(out, NULL, describe_node(fabric, node));
	nli_json_close(out, ']');
	nli_json_open(out, "ports", '[');
	NLI_EACH_FABRIC_PORT(fabric, port)
		if (nli_port(fabric, port)->known)
			nli_json_write(out, NULL, describe_port(fabric, port));
	nli_json_close(out, ']');
	nli_json_open(out, "links", '[');
	NLI_EACH_FABRIC_PORT(fabric, port)
		if (nli_is_first_end(fabric, port))
			nli_json_write(out, NULL, nli_json_link(fabric, port));
	nli_json_close(out, ']');
	nli_json_close(out, '}');
}

int nli_json_write_model(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	struct nli_json_writer out = { .stream = stream };

	nli_json_open(&out, NULL, '{');
	nli_json_write(&out, "hosts", nli_json_hosts(export->snapshot));
	nli_json_open(&out, "fabrics", '[');
	NLI_EACH_FABRIC(export->snapshot, fabric)
		write_fabric(&out, fabric);
	nli_json_close(&out, ']');
	nli_json_close(&out, '}');
	return nli_json_end_document(&out, err);
}
