/* SPDX-License-Identifier: BSD-3-Clause */
/* Whatever has a row in the attribute table is kept on every way, without a test of its own. */
#include <stdlib.h>
#include <sys/mman.h>

#include "netloc/formats/json/records.h"
#include "netloc/formats/xml/xml.h"
#include "netloc/store/fabric-files.h"
#include "tests/unit/sketch.h"

static uint64_t value_for(const struct nli_attribute_def *def, unsigned nth)
{
	if (def->type == NLI_TYPE_TIME)
		return 1772337600 + nth;
	if (def == NLI_ATTRIBUTE(DEVICE_ID) || def == NLI_ATTRIBUTE(CHIP))
		return 0x1021 + nth;
	return def->may_be_0 ? nth : nth + 1;
}

static void set_all(struct nli_builder *builder, enum nli_owner owner, void *fact, unsigned nth)
{
	NLI_EACH_ATTRIBUTE(owner, def) {
		if (def->type == NLI_TYPE_TEXT)
			nli_builder_set_text(builder, fact, def, nth ? "other" : " a <b> \"c\" ");
		else
			nli_builder_set(builder, fact, def, value_for(def, nth));
	}
}

/* One adapter with one port, and every attribute. */
static struct nli_builder *begin(unsigned nth)
{
	struct nli_node_fact node = { .guid = 16, .kind = NLI_KIND_ADAPTER, .description = "a b" };
	struct nli_port_fact port = { .node_guid = 16, .number = 1 };
	struct nli_builder *builder = nli_builder_new();

	set_all(builder, NLI_OF_FABRIC, NULL, nth);
	set_all(builder, NLI_OF_NODE, &node, nth);
	set_all(builder, NLI_OF_PORT, &port, nth);
	nli_builder_add_node(builder, &node);
	nli_builder_add_port(builder, &port);
	return builder;
}

static struct netloc_fabric *finish(struct nli_builder *builder)
{
	struct netloc_fabric *fabric;

	assert_int_equal(nli_builder_finish(builder, &fabric, NULL), 0);
	nli_builder_free(builder);
	return fabric;
}

/* It closes the fabric. */
static void assert_all(struct netloc_fabric *fabric)
{
	for (const struct nli_attribute_def *def = nli_attributes;
	     def < nli_attributes + NLI_ATTRIBUTES; def++) {
		uint64_t value = UINT64_MAX;

		if (def->is_derived)
			continue;
		assert_true(nli_attribute_get(fabric, def, 0, &value));
		if (def->type == NLI_TYPE_TEXT)
			assert_string_equal(NLI_REPORT_TEXT(fabric, def, 0), "a <b> \"c\"");
		else
			assert_int_equal(value, value_for(def, 0));
	}
	nli_fabric_close(fabric);
}

TEST(the_first_source_to_give_a_value_counts)
{
	struct nli_builder *builder = begin(0);

	nli_builder_take_facts(builder, begin(1));
	assert_all(finish(builder));
}

TEST(a_fabric_as_facts_again_has_them_all)
{
	struct netloc_fabric *fabric = finish(begin(0));
	struct nli_builder *builder = nli_builder_new();

	nli_builder_add_fabric(builder, fabric);
	nli_fabric_close(fabric);
	assert_all(finish(builder));
}

TEST(they_cross_the_scanners_pipe_and_a_cut_one_is_refused)
{
	struct nli_builder *sender = begin(0);

	for (size_t cut = 0; cut <= 1; cut++) {
		struct nli_builder *builder = nli_builder_new();
		size_t size;
		char *bytes;

		assert_int_equal(nli_builder_export(sender, &bytes, &size, NULL), 0);
		nli_builder_import(builder, bytes, size - cut);
		assert_int_equal(nli_builder_status(builder, NULL), cut ? -EPROTO : 0);
		if (cut)
			nli_builder_free(builder);
		else
			assert_all(finish(builder));
	}
	nli_builder_free(sender);
}

TEST(the_xml_keeps_them)
{
	struct netloc_fabric *fabric = finish(begin(0)), *again;
	FILE *stream = fdopen(memfd_create("xml", 0), "w");

	assert_int_equal(nli_xml_write(fabric, NULL, stream, NULL), 0);
	fflush(stream);
	assert_int_equal(nli_fabric_files_read(nli_path("/proc/self/fd/%d", fileno(stream)).text,
					       &again, NULL),
			 0);
	assert_all(again);
	nli_fabric_close(fabric);
	fclose(stream);
}

TEST(json_has_each_and_null_for_what_is_unknown)
{
	for (int known = 0; known <= 1; known++) {
		struct sketch sketch = sketch_begin();
		struct netloc_fabric *fabric;

		nli_builder_add_node(
			sketch.builder,
			&(struct nli_node_fact){ .guid = 16, .kind = NLI_KIND_ADAPTER });
		nli_builder_add_port(sketch.builder,
				     &(struct nli_port_fact){ .node_guid = 16, .number = 1 });
		if (known)
			nli_builder_take_facts(sketch.builder, begin(0));
		fabric = sketch_finish(&sketch);

		json_t *records[] = { nli_json_summary(fabric), nli_json_adapter(fabric, 0),
				      nli_json_port(fabric, 0) };

		for (enum nli_owner owner = NLI_OF_FABRIC; owner <= NLI_OF_PORT; owner++) {
			NLI_EACH_ATTRIBUTE(owner, def) {
				assert_non_null(json_object_get(records[owner], def->name));
				if (def->is_derived)
					continue;
				assert_int_equal(
					json_is_null(json_object_get(records[owner], def->name)),
					!known);
			}
			json_decref(records[owner]);
		}
		nli_fabric_close(fabric);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_first_source_to_give_a_value_counts),
		cmocka_unit_test(a_fabric_as_facts_again_has_them_all),
		cmocka_unit_test(they_cross_the_scanners_pipe_and_a_cut_one_is_refused),
		cmocka_unit_test(the_xml_keeps_them),
		cmocka_unit_test(json_has_each_and_null_for_what_is_unknown),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
