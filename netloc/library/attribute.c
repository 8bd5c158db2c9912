/* SPDX-License-Identifier: BSD-3-Clause */
#include <stdio.h>
#include <string.h>

#include "netloc/library/handles.h"
#include "netloc/model/attributes.h"

static int get(const struct netloc_fabric *fabric, enum nli_owner owner, uint32_t index,
	       const char *name, char *text, size_t size)
{
	NLI_EACH_ATTRIBUTE(owner, def) {
		struct nli_word value;

		if (!name || strcmp(name, def->name) != 0)
			continue;
		value = nli_attribute_report_text(nli_or_blank(fabric), def, index);
		return *value.text ? snprintf(text, size, "%s", value.text) : -ENODATA;
	}
	return -ENOENT;
}

int netloc_fabric_attribute(const struct netloc_fabric *fabric, const char *name, char *text,
			    size_t size)
{
	return get(fabric, NLI_OF_FABRIC, 0, name, text, size);
}

int netloc_node_attribute(const struct netloc_fabric *fabric, const struct netloc_node *node,
			  const char *name, char *text, size_t size)
{
	return get(fabric, NLI_OF_NODE, nli_node_index(fabric, node), name, text, size);
}

int netloc_port_attribute(const struct netloc_fabric *fabric, const struct netloc_port *port,
			  const char *name, char *text, size_t size)
{
	return get(fabric, NLI_OF_PORT, nli_port_index(fabric, port), name, text, size);
}
