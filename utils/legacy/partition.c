/* SPDX-License-Identifier: BSD-3-Clause */
#include <string.h>

#include "utils/legacy/machine.h"

static struct nli_label partition_of(const struct netloc_fabric *fabric, uint32_t host,
				     enum nli_netloc_format dialect)
{
	return nli_partition_name(fabric, nli_port(fabric, nli_host_port(fabric, host, 0))->node,
				  dialect);
}

/* Each once, between commas, as far as they fit. Returns how many. */
static unsigned list_partitions(const struct netloc_snapshot *snapshot,
				enum nli_netloc_format dialect, struct nli_path *list)
{
	unsigned count = 0;

	*list = nli_path(",");
	for (size_t i = 0; i < snapshot->fabrics.count; i++) {
		const struct netloc_fabric *fabric = snapshot->fabrics.items[i];

		for (uint32_t host = 0; host < nli_count(fabric, NLI_SECTION_HOSTS); host++) {
			struct nli_path entry =
				nli_path(", %s,", partition_of(fabric, host, dialect).text);

			if (!nli_host(fabric, host)->named || strstr(list->text, entry.text))
				continue;
			*list = nli_path("%s%s", list->text, entry.text + 1);
			count++;
		}
	}
	list->text[strlen(list->text) - 1] = '\0';
	return count;
}

static int add_members(const struct netloc_snapshot *snapshot, enum nli_netloc_format dialect,
		       const char *name, struct nli_hostlist *hosts, struct netloc_error *err)
{
	int rc = 0;

	for (size_t i = 0; i < snapshot->fabrics.count; i++) {
		const struct netloc_fabric *fabric = snapshot->fabrics.items[i];

		for (uint32_t host = 0; host < nli_count(fabric, NLI_SECTION_HOSTS) && !rc; host++)
			if (nli_host(fabric, host)->named &&
			    (!*name || !strcmp(name, partition_of(fabric, host, dialect).text)))
				rc = nli_hostlist_add(hosts, nli_host_name(fabric, host), err);
	}
	return rc;
}

int nli_partition_hosts(const struct netloc_snapshot *snapshot, enum nli_netloc_format dialect,
			const char *name, struct nli_hostlist *hosts, struct netloc_error *err)
{
	struct nli_path choices;
	unsigned count = list_partitions(snapshot, dialect, &choices);
	int rc;

	if (!count)
		return nli_fail(err, -ENOENT, "no host has a name, so there is no partition");
	if (!*name && count > 1)
		return nli_fail(err, -EINVAL, "set NETLOC_PARTITION to one of%s", choices.text + 1);
	rc = add_members(snapshot, dialect, name, hosts, err);
	/* One setting serves both files of an extraction. */
	if (!rc && !hosts->names.count)
		rc = add_members(snapshot,
				 dialect == NLI_NETLOC_XML ? NLI_NETLOC_TEXT : NLI_NETLOC_XML, name,
				 hosts, err);
	if (!rc && !hosts->names.count)
		return nli_fail(err, -ENOENT,
				"there is no partition '%s'; NETLOC_PARTITION takes one of%s", name,
				choices.text + 1);
	return rc;
}
