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
static bool load_trimmed(const struct nli_cluster_host *host, hwloc_topology_t topology)
{
	hwloc_topology_set_cache_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE);
	hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
	hwloc_topology_set_type_filter(topology, HWLOC_OBJ_MISC, HWLOC_TYPE_FILTER_KEEP_ALL);
	if ((host->xml
		     ? hwloc_topology_set_xmlbuffer(topology, host->xml, (int)strlen(host->xml) + 1)
		     : hwloc_topology_set_synthetic(topology, "pu:1")) ||
	    hwloc_topology_load(topology))
		return false;
	nli_topology_keep_whole(topology);
	return true;
}

static int trim(struct nli_cluster_host *host, const struct nli_export *export, const char *name,
		struct netloc_error *err)
{
	struct nli_attach_context visit = {
		.ctx = export->ctx, .snapshot = export->snapshot, .host = name, .is_imported = true
	};
	int rc;

	if (nli_topology_begin(&visit.topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED) < 0)
		return nli_fail_memory(err);
	if (!load_trimmed(host, visit.topology))
		rc = nli_fail(err, -EBADMSG, "hwloc cannot load the topology of %s", name);
	else if (nli_attach(&visit, NLI_SCOPE_LOCAL) < 0 ||
		 !(host->cpus =
			   hwloc_bitmap_dup(hwloc_topology_get_topology_cpuset(visit.topology))) ||
		 !(host->nodes =
			   hwloc_bitmap_dup(hwloc_topology_get_topology_nodeset(visit.topology))))
		rc = nli_fail_memory(err);
	else
		rc = keep_xml(host, visit.topology, err);
	hwloc_topology_destroy(visit.topology);
	return rc;
}

int nli_cluster_host_load(struct nli_cluster_host *host, const struct nli_export *export,
			  const char *name, struct nli_topology_cache *cache,
			  struct netloc_error *err)
{
	hwloc_topology_t topology = NULL;
	int rc = nli_host_xml_load(export->topologies, name, cache, &topology, err);

	if (!rc) {
		rc = keep_xml(host, topology, err);
		hwloc_topology_destroy(topology);
	}
	host->is_placeholder = rc == -ENOENT;
	return rc < 0 && !host->is_placeholder ? rc : trim(host, export, name, err);
}

void nli_cluster_host_release(struct nli_cluster_host *host)
{
	free(host->xml);
	hwloc_bitmap_free(host->cpus);
	hwloc_bitmap_free(host->nodes);
}

bool nli_bitmap_add_shifted(hwloc_bitmap_t sum, hwloc_const_bitmap_t set, unsigned shift)
{
	for (int bit = hwloc_bitmap_first(set); bit >= 0; bit = hwloc_bitmap_next(set, bit))
		if (hwloc_bitmap_set(sum, (unsigned)bit + shift) < 0)
			return false;
	return true;
}

bool nli_bitmap_write(xmlTextWriterPtr writer, const char *attribute, hwloc_const_bitmap_t set)
{
	char *text = NULL;
	bool ok = hwloc_bitmap_asprintf(&text, set) >= 0 &&
		  xmlTextWriterWriteAttribute(writer, BAD_CAST attribute, BAD_CAST text) >= 0 &&
		  xmlTextWriterWriteAttribute(writer,
					      BAD_CAST nli_path("complete_%s", attribute).text,
					      BAD_CAST text) >= 0;

	free(text);
	return ok;
}

static bool write_shifted(xmlTextWriterPtr writer, const char *attribute, const char *text,
			  unsigned shift)
{
	hwloc_bitmap_t set = hwloc_bitmap_alloc(), shifted = hwloc_bitmap_alloc();
	bool ok = set && shifted && !hwloc_bitmap_sscanf(set, text) &&
		  hwloc_bitmap_weight(set) >= 0 && nli_bitmap_add_shifted(shifted, set, shift) &&
		  nli_bitmap_write(writer, attribute, shifted);

	hwloc_bitmap_free(set);
	hwloc_bitmap_free(shifted);
	return ok;
}

static bool copy_attributes(const struct nli_cluster_host *host, xmlTextReaderPtr reader,
			    xmlTextWriterPtr writer)
{
	unsigned index_shift = 0;
	bool ok = true;

	while (ok && xmlTextReaderMoveToNextAttribute(reader) == 1) {
		const char *name = (const char *)xmlTextReaderConstName(reader);
		const char *value = (const char *)xmlTextReaderConstValue(reader);
		uint64_t index;

		/* hwloc writes the type first. */
		if (!strcmp(name, "type"))
			index_shift = !strcmp(value, "PU")	   ? host->first_cpu
				      : !strcmp(value, "NUMANode") ? host->first_node
								   : 0;
		if (!strcmp(name, "cpuset") || !strcmp(name, "nodeset"))
			ok = write_shifted(writer, name, value,
					   *name == 'c' ? host->first_cpu : host->first_node);
		else if (!strcmp(name, "os_index") && nli_uint_parse(value, UINT32_MAX, &index))
			ok = xmlTextWriterWriteAttribute(
				     writer, BAD_CAST name,
				     BAD_CAST nli_decimal(index + index_shift).text) >= 0;
		else if (strcmp(name, "gp_index") != 0 && strcmp(name, "id") != 0 &&
			 !nli_starts_with(name, "complete_"))
			ok = xmlTextWriterWriteAttribute(writer, BAD_CAST name, BAD_CAST value) >=
			     0;
	}
	return ok;
}

/* The Machine is at depth 1. What follows it, such as distances, names objects by old numbers. */
bool nli_cluster_host_write(const struct nli_cluster_host *host, xmlTextWriterPtr writer)
{
	xmlTextReaderPtr reader =
		xmlReaderForMemory(host->xml, (int)strlen(host->xml), NULL, NULL, XML_PARSE_NONET);
	bool ok = reader;

	while (ok && (ok = xmlTextReaderRead(reader) == 1)) {
		int type = xmlTextReaderNodeType(reader), depth = xmlTextReaderDepth(reader);
		bool ends = type == XML_READER_TYPE_END_ELEMENT ||
			    xmlTextReaderIsEmptyElement(reader) == 1;

		if (depth == 1 && ends)
			break;
		if (depth > 1 && type == XML_READER_TYPE_ELEMENT)
			ok = xmlTextWriterStartElement(writer, xmlTextReaderConstName(reader)) >=
				     0 &&
			     copy_attributes(host, reader, writer);
		if (ok && depth > 1 && ends)
			ok = xmlTextWriterEndElement(writer) >= 0;
	}
	xmlFreeTextReader(reader);
	return ok;
}
