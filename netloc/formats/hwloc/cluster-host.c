/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/hwloc/cluster-host.h"

#include <libxml/xmlreader.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/hwloc/attach.h"
#include "netloc/hwloc/compat.h"

static int keep_xml(struct nli_cluster_host *host, hwloc_topology_t topology,
		    struct netloc_error *err)
{
	char *xml;
	int size;

	if (hwloc_topology_export_xmlbuffer(topology, &xml, &size, NLI_HWLOC_XML_FLAGS) < 0)
		return nli_fail_memory(err);
	free(host->xml);
	host->xml = strdup(xml);
	hwloc_free_xmlbuffer(topology, xml);
	return host->xml ? 0 : nli_fail_memory(err);
}

/* Every object will carry bitmaps as wide as the cluster, so the caches go. */
static int trim(struct nli_cluster_host *host, struct nli_attach_context *context,
		struct netloc_error *err)
{
	hwloc_topology_t topology = context->topology;
	int rc;

	hwloc_topology_set_cache_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE);
	hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
	hwloc_topology_set_type_filter(topology, HWLOC_OBJ_MISC, HWLOC_TYPE_FILTER_KEEP_ALL);
	if (host->xml)
		rc = hwloc_topology_set_xmlbuffer(topology, host->xml, (int)strlen(host->xml) + 1);
	else
		rc = hwloc_topology_set_synthetic(topology, "pu:1");
	if (rc || hwloc_topology_load(topology))
		return nli_fail(err, -EBADMSG, "hwloc cannot load the topology of %s",
				context->host);
	nli_topology_keep_whole(topology);
	host->cpus = hwloc_bitmap_dup(hwloc_topology_get_topology_cpuset(topology));
	host->nodes = hwloc_bitmap_dup(hwloc_topology_get_topology_nodeset(topology));
	if (!host->cpus || !host->nodes || nli_attach(context, NLI_SCOPE_LOCAL) < 0)
		return nli_fail_memory(err);
	return keep_xml(host, topology, err);
}

int nli_cluster_host_load(struct nli_cluster_host *host, const struct nli_export *export,
			  const char *name, struct nli_topology_cache *cache,
			  struct netloc_error *err)
{
	struct nli_attach_context context = {
		.ctx = export->ctx, .snapshot = export->snapshot, .host = name, .is_imported = true
	};
	hwloc_topology_t topology = NULL;
	int rc = nli_host_xml_load(export->topologies, name, cache, &topology, err);

	if (!rc) {
		rc = keep_xml(host, topology, err);
		hwloc_topology_destroy(topology);
	}
	host->is_placeholder = rc == -ENOENT;
	if (rc < 0 && !host->is_placeholder)
		return rc;
	if (nli_topology_begin(&context.topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED) < 0)
		return nli_fail_memory(err);
	rc = trim(host, &context, err);
	hwloc_topology_destroy(context.topology);
	return rc;
}

void nli_cluster_host_release(struct nli_cluster_host *host)
{
	free(host->xml);
	hwloc_bitmap_free(host->cpus);
	hwloc_bitmap_free(host->nodes);
}

void nli_cluster_open(struct nli_cluster_writer *out, const char *element)
{
	out->xml.failed |= xmlTextWriterStartElement(out->xml.writer, BAD_CAST element) < 0;
}

void nli_cluster_close(struct nli_cluster_writer *out)
{
	out->xml.failed |= xmlTextWriterEndElement(out->xml.writer) < 0;
}

void nli_cluster_set(struct nli_cluster_writer *out, const char *name, const char *value)
{
	out->xml.failed |=
		xmlTextWriterWriteAttribute(out->xml.writer, BAD_CAST name, BAD_CAST value) < 0;
}

static void add_to_sum(struct nli_cluster_writer *out, hwloc_const_bitmap_t set, unsigned shift)
{
	out->xml.failed |= hwloc_bitmap_weight(set) < 0;
	for (int bit = hwloc_bitmap_first(set); bit >= 0 && !out->xml.failed;
	     bit = hwloc_bitmap_next(set, bit))
		out->xml.failed |= hwloc_bitmap_set(out->sum, (unsigned)bit + shift) < 0;
}

/* The sum is empty afterwards. */
static void write_sum(struct nli_cluster_writer *out, const char *name)
{
	if (!out->last_text || !hwloc_bitmap_isequal(out->sum, out->last)) {
		free(out->last_text);
		out->last_text = NULL;
		out->xml.failed |= hwloc_bitmap_copy(out->last, out->sum) < 0 ||
				   hwloc_bitmap_asprintf(&out->last_text, out->sum) < 0;
	}
	if (!out->xml.failed) {
		nli_cluster_set(out, name, out->last_text);
		nli_cluster_set(out, nli_label("complete_%s", name).text, out->last_text);
	}
	hwloc_bitmap_zero(out->sum);
}

void nli_cluster_set_bitmaps(struct nli_cluster_writer *out, const struct nli_cluster_host *hosts,
			     size_t count)
{
	for (size_t i = 0; i < count; i++)
		add_to_sum(out, hosts[i].cpus, hosts[i].first_cpu);
	write_sum(out, "cpuset");
	for (size_t i = 0; i < count; i++)
		add_to_sum(out, hosts[i].nodes, hosts[i].first_node);
	write_sum(out, "nodeset");
}

static void copy_element(struct nli_cluster_writer *out, const struct nli_cluster_host *host,
			 xmlTextReaderPtr reader)
{
	unsigned index_shift = 0;

	nli_cluster_open(out, (const char *)xmlTextReaderConstName(reader));
	while (!out->xml.failed && xmlTextReaderMoveToNextAttribute(reader) == 1) {
		const char *name = (const char *)xmlTextReaderConstName(reader);
		const char *value = (const char *)xmlTextReaderConstValue(reader);
		bool is_type = !strcmp(name, "type");
		uint64_t index;

		/* hwloc writes the type first. */
		if (is_type && !strcmp(value, "PU"))
			index_shift = host->first_cpu;
		else if (is_type && !strcmp(value, "NUMANode"))
			index_shift = host->first_node;
		if (!strcmp(name, "cpuset") || !strcmp(name, "nodeset")) {
			out->xml.failed |= hwloc_bitmap_sscanf(out->parsed, value) < 0;
			add_to_sum(out, out->parsed,
				   *name == 'c' ? host->first_cpu : host->first_node);
			write_sum(out, name);
		} else if (!strcmp(name, "os_index") && nli_uint_parse(value, UINT32_MAX, &index)) {
			nli_cluster_set(out, name, nli_decimal(index + index_shift).text);
		} else if (strcmp(name, "gp_index") != 0 && strcmp(name, "id") != 0 &&
			   !nli_starts_with(name, "complete_")) {
			nli_cluster_set(out, name, value);
		}
	}
}

/* The Machine is at depth 1. What follows it, such as distances, names objects by old numbers. */
void nli_cluster_host_write(struct nli_cluster_writer *out, const struct nli_cluster_host *host)
{
	xmlTextReaderPtr reader =
		xmlReaderForMemory(host->xml, (int)strlen(host->xml), NULL, NULL, XML_PARSE_NONET);
	bool is_done = false;

	while (reader && !is_done && xmlTextReaderRead(reader) == 1) {
		int type = xmlTextReaderNodeType(reader), depth = xmlTextReaderDepth(reader);
		bool ends = type == XML_READER_TYPE_END_ELEMENT ||
			    xmlTextReaderIsEmptyElement(reader) == 1;

		is_done = depth == 1 && ends;
		if (depth > 1 && type == XML_READER_TYPE_ELEMENT)
			copy_element(out, host, reader);
		if (depth > 1 && ends)
			nli_cluster_close(out);
	}
	out->xml.failed |= !is_done;
	xmlFreeTextReader(reader);
}
