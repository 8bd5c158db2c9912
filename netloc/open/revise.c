/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/open/revise.h"

#include <stdio.h>
#include <string.h>

#include "netloc/hwloc/host-xml.h"
#include "netloc/model/snapshot.h"

struct nli_builder *nli_revision_begin(const struct netloc_fabric *fabric)
{
	struct nli_builder *builder = nli_builder_new();

	if (builder)
		nli_builder_add_fabric(builder, fabric);
	return builder;
}

int nli_revision_end(struct nli_builder *builder, struct netloc_fabric **fabricp,
		     struct netloc_error *err)
{
	struct netloc_fabric *revised = NULL;
	int rc = builder ? nli_builder_finish(builder, &revised, err) : nli_fail_memory(err);

	nli_builder_free(builder);
	if (rc < 0)
		return rc;
	nli_fabric_close(*fabricp);
	*fabricp = revised;
	return 0;
}

struct nli_label nli_distinct_name(const struct netloc_fabric *fabric)
{
	const char *name = nli_fabric_name(fabric);
	uint32_t node = 0;
	struct nli_label label;
	struct nli_word guid;

	while (nli_summary(fabric)->nodes_of_kind[NLI_KIND_SWITCH] && !nli_is_switch(fabric, node))
		node++;
	guid = nli_guid_hex(nli_node(fabric, node)->guid);
	snprintf(label.text, sizeof(label.text), "%.100s-%s", name, guid.text + strlen("0x"));
	return label;
}

int nli_revise_for_store(struct netloc_fabric **fabricp, const char *name, const char *directory,
			 struct netloc_error *err)
{
	const struct netloc_fabric *fabric = *fabricp;
	struct nli_builder *builder = NULL;
	bool differs = strcmp(name, nli_fabric_name(fabric)) != 0;

	for (uint32_t i = 0; i < nli_count(fabric, NLI_SECTION_NODES); i++) {
		const struct nli_node *node = nli_node(fabric, i);
		struct nli_name_fact fact = { .guid = node->guid,
					      .name = nli_string(fabric, node->name),
					      .device = nli_string(fabric, node->device),
					      .naming = node->naming };

		if (node->kind == NLI_KIND_ADAPTER && node->naming != NLI_NAMING_GUID)
			fact.hwloc_file = nli_host_xml_file_kind(
				nli_path("%s/" NLI_HWLOC_DIRECTORY, directory).text, fact.name);
		differs |= fact.hwloc_file != node->hwloc_file;
		if (differs && !builder && !(builder = nli_revision_begin(fabric)))
			return nli_fail_memory(err);
		if (fact.hwloc_file != node->hwloc_file)
			nli_builder_add_name(builder, &fact);
	}
	if (!builder)
		return 0;
	nli_builder_set_name(builder, name);
	return nli_revision_end(builder, fabricp, err);
}
