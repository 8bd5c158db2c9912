/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/write.h"

#include "netloc/formats/graphviz/graphs.h"
#include "netloc/formats/xml/xml.h"

static int write_dot(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	return (export->wants_all ? nli_dot_write_all : nli_dot_write)(export->fabric, stream, err);
}

const struct nli_exporter nli_exporters[] = {
	{ "xml", "netloc XML, the stored format", .write_fabric = nli_xml_write },
	{ "json", "the whole model, of every fabric", .write_snapshot = nli_json_write_model },
	{ "ibnetdiscover", "a topology file, which ibsim can replay",
	  .write_fabric = nli_ibnetdiscover_write },
	{ "netloc-txt", "old netloc's -nodes.txt, with every pair's path",
	  .write_tailored = nli_nodes_text_write },
	{ "draw-json", "what old netloc's viewer opens", .write_tailored = nli_draw_json_write },
	{ "hwloc", "hosts under their switches, as one hwloc XML",
	  .write_hosts = nli_cluster_write },
	{ "slurm", "topology.conf for topology/tree", .write_hosts = nli_slurm_write_tree },
	{ "slurm-block", "topology.conf for topology/block, in Slurm 24.05 or later",
	  .write_hosts = nli_slurm_write_blocks },
	{ "slurm-yaml", "topology.yaml with both, in Slurm 25.05 or later",
	  .write_hosts = nli_slurm_write_yaml },
	{ "scotch", "a target architecture for Scotch's mappers", .write_hosts = nli_scotch_write },
	{ "dot", "a graph that Graphviz lays out in tiers", .write_tailored = write_dot },
	{ "graphml", "every switch, host and cable, for graph tools",
	  .write_fabric = nli_graphml_write },
	{ 0 },
};
