/* SPDX-License-Identifier: BSD-3-Clause */
/* Hosts under their switches as one hwloc topology, in which both are Groups. */
#include <stdlib.h>

#include "netloc/formats/hwloc/cluster-host.h"
#include "netloc/util/log.h"
#include "netloc/util/xml-writer.h"

/* The file grows with the square of this: at the limit it has about 200 MB. */
#define CPUS_MAX 32768
/* Below the kinds of hwloc's own Groups, which are inside hosts. A lower kind is higher up. */
#define HOST_KIND 9
#define LEVELS_MAX (HOST_KIND - 1)

struct cluster {
	const struct nli_host_tree *host_tree;
	struct nli_cluster_host *hosts; /* per seat */
	xmlTextWriterPtr writer;
	char *name; /* the last that name_of() gave */
	bool failed;
};

static void set(struct cluster *cluster, const char *name, const char *value)
{
	cluster->failed |=
		xmlTextWriterWriteAttribute(cluster->writer, BAD_CAST name, BAD_CAST value) < 0;
}

static void begin(struct cluster *cluster, const char *element)
{
	cluster->failed |= xmlTextWriterStartElement(cluster->writer, BAD_CAST element) < 0;
}

static void end(struct cluster *cluster)
{
	cluster->failed |= xmlTextWriterEndElement(cluster->writer) < 0;
}

static void add_info(struct cluster *cluster, const char *name, const char *value)
{
	begin(cluster, "info");
	set(cluster, "name", name);
	set(cluster, "value", value);
	end(cluster);
}

/* hwloc drops a Group that has the whole machine. A Misc object keeps its name in sight. */
static void add_label(struct cluster *cluster, const char *subtype, const char *name)
{
	begin(cluster, "object");
	set(cluster, "type", "Misc");
	set(cluster, "subtype", subtype);
	set(cluster, "name", name);
	end(cluster);
}

static void begin_object(struct cluster *cluster, const char *type, struct nli_host_range block)
{
	hwloc_bitmap_t cpus = hwloc_bitmap_alloc(), nodes = hwloc_bitmap_alloc();
	bool ok = cpus && nodes;

	begin(cluster, "object");
	set(cluster, "type", type);
	for (const struct nli_cluster_host *host = cluster->hosts + block.first;
	     ok && block.count--; host++)
		ok = nli_bitmap_add_shifted(cpus, host->cpus, host->first_cpu) &&
		     nli_bitmap_add_shifted(nodes, host->nodes, host->first_node);
	cluster->failed |= !ok || !nli_bitmap_write(cluster->writer, "cpuset", cpus) ||
			   !nli_bitmap_write(cluster->writer, "nodeset", nodes);
	hwloc_bitmap_free(cpus);
	hwloc_bitmap_free(nodes);
}

static void begin_group(struct cluster *cluster, struct nli_host_range block, const char *subtype,
			const char *name, unsigned kind)
{
	begin_object(cluster, "Group", block);
	set(cluster, "subtype", subtype);
	set(cluster, "name", name);
	set(cluster, "kind", nli_decimal(kind).text);
	set(cluster, "dont_merge", "1");
}

static void add_host(struct cluster *cluster, uint32_t seat)
{
	const struct nli_cluster_host *host = &cluster->hosts[seat];
	const char *name = cluster->host_tree->seats.items[seat].name;

	begin_group(cluster, (struct nli_host_range){ seat, 1 }, "Host", name, HOST_KIND);
	add_info(cluster, "FirstPU", nli_decimal(host->first_cpu).text);
	add_info(cluster, "FirstNUMANode", nli_decimal(host->first_node).text);
	if (host->is_placeholder)
		add_info(cluster, "Placeholder", "1");
	cluster->failed |= !nli_cluster_host_write(host, cluster->writer);
	if (cluster->host_tree->seats.count == 1)
		add_label(cluster, "Host", name);
	end(cluster);
}

static const char *name_of(struct cluster *cluster, uint32_t group)
{
	free(cluster->name);
	cluster->name = nli_group_members(&cluster->host_tree->groups.all.items[group]);
	cluster->failed |= !cluster->name;
	return cluster->name ? cluster->name : "";
}

/* What is inside a group, or for NLI_NONE the tops. */
/* NOLINTNEXTLINE(misc-no-recursion): a fabric has few tiers. */
static void add_content(struct cluster *cluster, uint32_t index)
{
	const struct nli_host_tree *host_tree = cluster->host_tree;
	const struct nli_group *groups = host_tree->groups.all.items;

	for (uint32_t child = NLI_NONE;
	     (child = nli_host_tree_next_child(host_tree, index, child)) != NLI_NONE;) {
		begin_group(cluster, host_tree->blocks[child], "Switch", name_of(cluster, child),
			    LEVELS_MAX - NLI_MIN(groups[child].level, LEVELS_MAX));
		add_content(cluster, child);
		end(cluster);
	}
	for (uint32_t i = 0;
	     index != NLI_NONE && !groups[index].level && i < host_tree->blocks[index].count; i++)
		add_host(cluster, host_tree->blocks[index].first + i);
}

static int write_document(struct cluster *cluster, FILE *stream, struct netloc_error *err)
{
	uint32_t summit = nli_host_tree_root(cluster->host_tree);
	xmlOutputBufferPtr buffer = xmlOutputBufferCreateIO(nli_xml_to_stream, NULL, stream, NULL);

	cluster->writer = buffer ? xmlNewTextWriter(buffer) : NULL;
	if (!cluster->writer) {
		xmlOutputBufferClose(buffer);
		return nli_fail_memory(err);
	}
	fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!DOCTYPE topology SYSTEM \"hwloc2.dtd\">\n",
	      stream);
	xmlTextWriterSetIndent(cluster->writer, 1);
	begin(cluster, "topology");
	set(cluster, "version", "2.0");
	begin_object(cluster, "Machine",
		     (struct nli_host_range){ 0, (uint32_t)cluster->host_tree->seats.count });
	set(cluster, "os_index", "0");
	set(cluster, "subtype", "Cluster");
	add_content(cluster, summit);
	if (summit != NLI_NONE)
		add_label(cluster, "Switch", name_of(cluster, summit));
	free(cluster->name);
	end(cluster);
	end(cluster);
	xmlFreeTextWriter(cluster->writer);
	return cluster->failed ? nli_fail_memory(err) : 0;
}

static int load_hosts(struct cluster *cluster, const struct nli_export *export,
		      struct netloc_error *err)
{
	struct nli_topology_cache cache = { 0 };
	unsigned cpus = 0, nodes = 0, placeholders = 0;
	int rc = 0;

	for (size_t i = 0; i < export->host_tree->seats.count && !rc; i++) {
		struct nli_cluster_host *host = &cluster->hosts[i];

		rc = nli_cluster_host_load(
			host, export, export->host_tree->seats.items[i].known_name, &cache, err);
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
	if (!rc && placeholders)
		nli_log(export->ctx, NLI_LOG_WARNING,
			"one CPU stands in for each of %s without hwloc XML; see 'netloc collect --help'",
			nli_counted(placeholders, "host").text);
	return rc;
}

int nli_cluster_write(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	size_t count = export->host_tree->seats.count;
	struct cluster cluster = { .host_tree = export->host_tree,
				   .hosts = NLI_NEW(struct nli_cluster_host, count) };
	int rc = cluster.hosts ? load_hosts(&cluster, export, err) : nli_fail_memory(err);

	if (!rc)
		rc = write_document(&cluster, stream, err);
	for (size_t i = 0; cluster.hosts && i < count; i++)
		nli_cluster_host_release(&cluster.hosts[i]);
	free(cluster.hosts);
	return rc;
}
