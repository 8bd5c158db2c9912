/* SPDX-License-Identifier: BSD-3-Clause */
/* Hosts under their switches as one hwloc topology, in which both are Groups. */
#include <stdlib.h>

#include "netloc/formats/hwloc/cluster-host.h"
#include "netloc/util/context.h"

#define DOCTYPE "<!DOCTYPE topology SYSTEM \"hwloc2.dtd\">\n"
/* The file grows with the square of this: at the limit it has about 200 MB. */
#define CPUS_MAX 32768
/* Below the kinds of hwloc's own Groups, which are inside hosts. A lower kind is higher up. */
#define HOST_KIND 9
#define LEVELS_MAX (HOST_KIND - 1)

struct cluster {
	const struct nli_host_tree *tree;
	struct nli_cluster_host *hosts; /* as in the tree */
	struct nli_cluster_writer *out;
};

static void add_info(struct nli_cluster_writer *out, const char *name, unsigned value)
{
	nli_cluster_open(out, "info");
	nli_cluster_set(out, "name", name);
	nli_cluster_set(out, "value", nli_decimal(value).text);
	nli_cluster_close(out);
}

/* With the sets of these hosts, if there are any. */
static void open_object(const struct cluster *cluster, const char *type,
			struct nli_host_range hosts)
{
	nli_cluster_open(cluster->out, "object");
	nli_cluster_set(cluster->out, "type", type);
	if (hosts.count)
		nli_cluster_set_bitmaps(cluster->out, cluster->hosts + hosts.first, hosts.count);
}

/* Name an object after a group's switches or, for NLI_NONE, after a host. */
static void set_name(const struct cluster *cluster, uint32_t group, uint32_t host)
{
	char *members = NULL;

	if (group != NLI_NONE) {
		members = nli_group_members(&cluster->tree->groups.all.items[group]);
		cluster->out->xml.failed |= !members;
	}
	nli_cluster_set(cluster->out, "subtype", members ? "Switch" : "Host");
	nli_cluster_set(cluster->out, "name",
			members ? members : cluster->tree->hosts.items[host].name);
	free(members);
}

/* hwloc drops a Group that has the whole machine. A Misc object keeps its name in sight. */
static void add_label(const struct cluster *cluster, uint32_t group)
{
	open_object(cluster, "Misc", (struct nli_host_range){ 0 });
	set_name(cluster, group, 0);
	nli_cluster_close(cluster->out);
}

static void open_group(const struct cluster *cluster, uint32_t group, struct nli_host_range hosts,
		       unsigned kind)
{
	open_object(cluster, "Group", hosts);
	set_name(cluster, group, hosts.first);
	nli_cluster_set(cluster->out, "kind", nli_decimal(kind).text);
	nli_cluster_set(cluster->out, "dont_merge", "1");
}

static void add_host(const struct cluster *cluster, uint32_t index)
{
	const struct nli_cluster_host *host = &cluster->hosts[index];

	open_group(cluster, NLI_NONE, (struct nli_host_range){ index, 1 }, HOST_KIND);
	add_info(cluster->out, "FirstPU", host->first_cpu);
	add_info(cluster->out, "FirstNUMANode", host->first_node);
	if (host->is_placeholder)
		add_info(cluster->out, "Placeholder", 1);
	nli_cluster_host_write(cluster->out, host);
	if (cluster->tree->hosts.count == 1)
		add_label(cluster, NLI_NONE);
	nli_cluster_close(cluster->out);
}

/* What is inside a group, or for NLI_NONE the tops. */
/* NOLINTNEXTLINE(misc-no-recursion): a fabric has few tiers. */
static void add_content(const struct cluster *cluster, uint32_t group)
{
	const struct nli_host_tree *tree = cluster->tree;
	const struct nli_group *groups = tree->groups.all.items;

	for (uint32_t child = NLI_NONE;
	     (child = nli_host_tree_next_child(tree, group, child)) != NLI_NONE;) {
		open_group(cluster, child, tree->ranges[child],
			   LEVELS_MAX - NLI_MIN(groups[child].level, LEVELS_MAX));
		add_content(cluster, child);
		nli_cluster_close(cluster->out);
	}
	if (group != NLI_NONE && !groups[group].level)
		for (uint32_t i = 0; i < tree->ranges[group].count; i++)
			add_host(cluster, tree->ranges[group].first + i);
}

static int write_document(const struct cluster *cluster, FILE *stream, struct netloc_error *err)
{
	struct nli_host_range all = { 0, (uint32_t)cluster->tree->hosts.count };
	uint32_t root = nli_host_tree_root(cluster->tree);
	struct nli_cluster_writer *out = cluster->out;

	if (nli_xml_begin(&out->xml, nli_xml_to_stream, stream) < 0)
		return nli_fail_memory(err);
	out->xml.failed |= xmlOutputBufferWriteString(out->xml.buffer, DOCTYPE) < 0;
	xmlTextWriterSetIndent(out->xml.writer, 1);
	nli_cluster_open(out, "topology");
	nli_cluster_set(out, "version", "2.0");
	open_object(cluster, "Machine", all);
	nli_cluster_set(out, "os_index", "0");
	nli_cluster_set(out, "subtype", "Cluster");
	add_content(cluster, root);
	if (root != NLI_NONE)
		add_label(cluster, root);
	return nli_xml_end(&out->xml, err);
}

static int load_hosts(struct cluster *cluster, const struct nli_export *export,
		      struct netloc_error *err)
{
	struct nli_topology_cache cache = { 0 };
	unsigned cpus = 0, nodes = 0, placeholders = 0;
	hwloc_topology_t idle;
	int rc = 0;

	/* hwloc loads its plugins for the first topology, and unloads them with the last. */
	if (hwloc_topology_init(&idle) < 0)
		return nli_fail_memory(err);
	for (size_t i = 0; i < cluster->tree->hosts.count && !rc; i++) {
		struct nli_cluster_host *host = &cluster->hosts[i];

		rc = nli_cluster_host_load(host, export, cluster->tree->hosts.items[i].known_name,
					   &cache, err);
		if (rc < 0)
			break;
		host->first_cpu = cpus;
		host->first_node = nodes;
		cpus += (unsigned)hwloc_bitmap_last(host->cpus) + 1;
		nodes += (unsigned)hwloc_bitmap_last(host->nodes) + 1;
		placeholders += host->is_placeholder;
		if (cpus > CPUS_MAX)
			rc = nli_fail(
				err, -E2BIG,
				"one hwloc XML holds at most %d CPUs, which the first %zu hosts pass; choose fewer with --hosts",
				CPUS_MAX, i + 1);
	}
	nli_topology_cache_release(&cache);
	hwloc_topology_destroy(idle);
	if (!rc && placeholders)
		nli_log(export->ctx, NLI_LOG_WARNING,
			"one CPU stands in for each of %s without hwloc XML; see 'netloc collect --help'",
			nli_counted(placeholders, "host").text);
	return rc;
}

int nli_cluster_write(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	size_t count = export->host_tree->hosts.count;
	struct nli_cluster_writer out = { .parsed = hwloc_bitmap_alloc(),
					  .sum = hwloc_bitmap_alloc(),
					  .last = hwloc_bitmap_alloc() };
	struct cluster cluster = { export->host_tree, NLI_NEW(struct nli_cluster_host, count),
				   &out };
	int rc = cluster.hosts && out.parsed && out.sum && out.last ? 0 : nli_fail_memory(err);

	if (!rc)
		rc = load_hosts(&cluster, export, err);
	if (!rc)
		rc = write_document(&cluster, stream, err);
	for (size_t i = 0; cluster.hosts && i < count; i++)
		nli_cluster_host_release(&cluster.hosts[i]);
	free(cluster.hosts);
	hwloc_bitmap_free(out.parsed);
	hwloc_bitmap_free(out.sum);
	hwloc_bitmap_free(out.last);
	free(out.last_text);
	return rc;
}
