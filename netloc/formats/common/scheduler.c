/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/common/scheduler.h"

#include <stdlib.h>

#include "netloc/util/context.h"

#define UNNAMED_SHOWN 4

void nli_scheduler_warn(const struct nli_export *export, FILE *stream, const char *format, ...)
{
	struct netloc_error message;
	va_list args;

	va_start(args, format);
	nli_error_vset(&message, format, args);
	va_end(args);
	fprintf(stream, "# %s\n", message.text);
	nli_log(export->ctx, NLI_LOG_WARNING, "%s", message.text);
}

static void list_unnamed(const struct nli_export *export, const struct netloc_fabric *fabric,
			 FILE *stream)
{
	struct netloc_error shown = { "" };
	uint32_t count = 0;

	NLI_EACH_FABRIC_PORT(fabric, port) {
		const struct nli_node *node = nli_node(fabric, nli_port(fabric, port)->node);
		struct nli_path place;

		if (node->kind != NLI_KIND_ADAPTER || node->naming != NLI_NAMING_GUID ||
		    nli_port(fabric, port)->peer == NLI_NONE)
			continue;
		place = nli_path("%s at %s", nli_guid_hex(node->guid).text,
				 nli_port_label(fabric, nli_port(fabric, port)->peer).text);
		fprintf(stream, "# Left out for lack of a name: adapter %s\n", place.text);
		if (count++ < UNNAMED_SHOWN)
			nli_error_list(&shown, place.text);
	}
	if (count)
		nli_log(export->ctx, NLI_LOG_WARNING,
			"%s left out for lack of a name: %s%s; --hwloc-dir or --name-map gives names",
			nli_counted(count, "adapter").text, shown.text,
			count > UNNAMED_SHOWN ? " and more, which the output lists" : "");
}

static int list_unknown(const struct nli_export *export, FILE *stream)
{
	char *list = nli_hostlist_compress(export->unknown.items, export->unknown.count);

	if (!list)
		return -ENOMEM;
	if (*list)
		nli_scheduler_warn(export, stream, "left out, since no scan has seen them: %s",
				   list);
	free(list);
	return 0;
}

static int list_absent(const struct nli_export *export, const struct nli_host_tree *tree,
		       FILE *stream)
{
	struct nli_texts absent = { 0 };
	char *list = NULL;
	int rc = 0;

	NLI_EACH(host, &tree->hosts)
		if (!rc && !nli_snapshot_match_host(export->snapshot, host->known_name))
			rc = NLI_PUSH(&absent, host->name);
	if (!rc)
		list = nli_hostlist_compress(absent.items, absent.count);
	if (list && *list)
		fprintf(stream, "# Not in the last scan, and kept where they were: %s\n", list);
	rc = list ? 0 : -ENOMEM;
	free(absent.items);
	free(list);
	return rc;
}

int nli_scheduler_heading(const struct nli_export *export, const struct nli_host_tree *tree,
			  const char *use, FILE *stream)
{
	const struct nli_group *groups = tree->groups.all.items;
	unsigned islands = 0;

	fprintf(stream, "# From 'netloc export', for %s.\n", use);
	for (uint32_t top = NLI_NONE;
	     (top = nli_host_tree_next_child(tree, NLI_NONE, top)) != NLI_NONE; islands++)
		if (groups[top].is_approximate)
			nli_scheduler_warn(
				export, stream,
				"%s is no tree, so this is an approximation: its groups above the leaves are invented",
				nli_fabric_name(groups[top].fabric));
	if (islands > 1)
		nli_scheduler_warn(
			export, stream,
			"no cables join the %u parts, so a job must stay within one; --hosts and --fabric choose",
			islands);
	NLI_EACH(fabric, &export->snapshot->fabrics)
		list_unnamed(export, *fabric, stream);
	return list_unknown(export, stream) < 0 ? -ENOMEM : list_absent(export, tree, stream);
}
