/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/common/format.h"

#include <string.h>

#include "netloc/formats/common/dump.h"

struct nli_builder *nli_builders_add(struct nli_builders *builders, const struct nli_input *input)
{
	struct nli_builder *builder = nli_builder_new();
	struct nli_builder **slot = builder ? NLI_APPEND(&builders->all) : NULL;

	if (!slot) {
		nli_builder_free(builder);
		return NULL;
	}
	nli_builder_set_file(builder, input->name);
	return *slot = builder;
}

const char *nli_xml_root(const char *head)
{
	/* Not a banner such as "<<< Welcome >>>". */
	if (head[0] != '<' || (head[1] && !strchr("?!", head[1]) && !nli_is_name_char(head[1])))
		return NULL;
	/* Step over the declaration, comments and DOCTYPE. */
	while ((head = strchr(head, '<')) && (head[1] == '?' || head[1] == '!'))
		head++;
	return head ? head : "";
}

void nli_dump_damaged(const struct nli_dump *dump, uint64_t guid)
{
	nli_builder_add_gap(dump->builder, guid, NLI_NONE, "%s",
			    dump->input->line_was_cut ? "the file ends in the middle of this line"
						      : "this line is damaged");
}
