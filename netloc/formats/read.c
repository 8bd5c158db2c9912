/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/read.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/formats/netloc/text.h"
#include "netloc/formats/xml/xml.h"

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

/* The first element, after the declaration, comments and DOCTYPE. */
static const char *find_root(const char *text)
{
	while ((text = strchr(text, '<')) && (text[1] == '?' || text[1] == '!'))
		text++;
	return text ? text : "";
}

static int read_netloc_xml(struct nli_input *input, struct nli_builders *builders,
			   struct netloc_error *err)
{
	struct nli_builder *builder = nli_builders_add(builders, input);

	return builder ? nli_xml_read(input, builder, err) : nli_fail_memory(err);
}

static int read_by_content(struct nli_input *input, struct nli_builders *builders,
			   struct netloc_error *err)
{
	const char *head;

	nli_input_skip_blanks(input);
	head = nli_input_head(input);
	if (input->at_end && input->start == input->end)
		return nli_fail(err, -ENODATA, "%s is empty", input->name);
	if (memchr(head, '\0', NLI_MIN(input->end - input->start, 64)))
		return nli_fail(err, -ENODATA,
				"%s is not text in ASCII or UTF-8; unpack it if it is "
				"compressed, or convert it with 'iconv -f UTF-16'",
				input->name);
	if (nli_is_nodes_text(head))
		return nli_nodes_text_read(input, builders, err);
	/* Not a banner such as "<<< Welcome >>>". */
	if (head[0] != '<' || (head[1] && !strchr("?!", head[1]) && !nli_is_name_char(head[1])))
		return nli_dump_read(input, builders, err);
	if (nli_starts_with(find_root(head), "<topology"))
		return nli_hwloc_xml_read(input, builders, err);
	return read_netloc_xml(input, builders, err);
}

int nli_read_any(struct nli_input *input, struct nli_builders *builders, struct netloc_error *err)
{
	size_t first = builders->all.count, kept = first;
	int rc = read_by_content(input, builders, err);

	for (size_t i = first; i < builders->all.count; i++) {
		struct nli_builder *builder = builders->all.items[i];

		if (!rc)
			rc = nli_builder_status(builder, err);
		if (nli_builder_is_empty(builder))
			nli_builder_free(builder);
		else
			builders->all.items[kept++] = builder;
	}
	builders->all.count = kept;
	if (!rc && kept == first)
		return nli_fail(err, -ENODATA, "%s describes no switch and no adapter",
				input->name);
	return rc;
}
