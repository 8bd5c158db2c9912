/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/common/format.h"

#include <string.h>

struct nli_builder *nli_builders_add(struct nli_builders *builders, const struct nli_input *input)
{
	struct nli_builder *builder = nli_builder_new();

	if (!builder || NLI_PUSH(&builders->all, builder) < 0) {
		nli_builder_free(builder);
		return NULL;
	}
	nli_builder_set_file(builder, input->name);
	return builder;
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
	const char *problem = "this line is damaged";

	if (dump->input->line_was_cut)
		problem = "the file ends in the middle of this line";
	nli_builder_add_gap(dump->builder, guid, NLI_NONE, "%s", problem);
}

struct nli_builder *nli_dump_infer(struct nli_dump *dump)
{
	if (!dump->inferred)
		dump->inferred = nli_builders_add(dump->builders, dump->input);
	if (dump->inferred)
		return dump->inferred;
	nli_builder_fail(dump->builder, -ENOMEM, "out of memory");
	return dump->builder;
}

void nli_dump_check_push(const struct nli_dump *dump, int rc)
{
	if (rc == -EFBIG)
		nli_builder_fail(dump->builder, rc, "there are more than %d ports", NLI_PORTS_MAX);
	else if (rc < 0)
		nli_builder_fail(dump->builder, rc, "out of memory");
}

void nli_dump_silent_peer(const struct nli_dump *dump, uint64_t guid, uint32_t port,
			  const char *label)
{
	nli_builder_add_gap(dump->builder, guid, port,
			    "port %s of %s has a link, but the node at its other end is not known",
			    label, nli_guid_hex(guid).text);
}

int nli_lft_hex_read(struct nli_builder *builder, uint64_t guid, unsigned first_lid, char *hex)
{
	uint8_t *run = (uint8_t *)hex;
	unsigned lid = first_lid, count = 0;

	for (;; hex += 2, lid++) {
		int high, low;

		while (*hex == ' ' || *hex == '\t' || *hex == '\r' || *hex == '\n')
			hex++;
		high = nli_hex_digit(hex[0]);
		low = high < 0 ? -1 : nli_hex_digit(hex[1]);
		if (*hex && lid > NLI_LID_MAX)
			return -1;
		if (low >= 0) {
			run[count++] = (uint8_t)(high << 4 | low);
			continue;
		}
		if (count)
			nli_builder_add_entries(builder, guid, lid - count, run, count);
		count = 0;
		if (!nli_starts_with(hex, "??"))
			break;
	}
	nli_builder_add_table(builder, guid, lid);
	return *hex ? -1 : (int)(lid - first_lid);
}
