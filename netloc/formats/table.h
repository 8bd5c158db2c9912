/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Every format, a row each. read.c includes this with WRITE() empty, so that the library links no
 * writer, and write.c includes it with READ() and LINES() empty.
 *
 * READ is for a file that is of one format. LINES is for the text dumps: each line of any other
 * file goes to the first of them that claims it.
 */
/* clang-format off */
{ .name = "xml", READ(nli_is_netloc_xml, nli_netloc_xml_read)
  WRITE(nli_netloc_xml_write, NLI_HOLDS_FABRIC, "netloc XML, the stored format") },
{ .name = "json", WRITE(nli_json_write_model, NLI_HOLDS_SNAPSHOT, "the whole model, of every fabric") },
{ .name = "lfts", LINES(nli_lfts_format) },
{ .name = "fdbs", LINES(nli_fdbs_format) },
{ .name = "ibnetdiscover", LINES(nli_ibnetdiscover_format)
  WRITE(nli_ibnetdiscover_write, NLI_HOLDS_FABRIC, "a topology file, which ibsim can replay") },
{ .name = "ibnetdiscover-ports", LINES(nli_ibnetdiscover_ports_format) },
{ .name = "lst", LINES(nli_lst_format) },
{ .name = "db_csv", LINES(nli_db_csv_format) },
{ .name = "far", LINES(nli_far_format) },
{ .name = "iblinkinfo", LINES(nli_iblinkinfo_format) },
{ .name = "ibqueryerrors", LINES(nli_ibqueryerrors_format) },
{ .name = "net_dump", LINES(nli_net_dump_format) },
{ .name = "pm", LINES(nli_pm_format) },
{ .name = "sm", LINES(nli_sm_format) },
{ .name = "netloc-txt", READ(nli_is_nodes_text, nli_nodes_text_read)
  WRITE(nli_nodes_text_write, NLI_HOLDS_FABRIC, "old netloc's -nodes.txt, with every pair's path") },
{ .name = "plan", WRITE(nli_plan_write, NLI_HOLDS_SNAPSHOT, "the cables as CSV, for 'netloc check --plan'") },
{ .name = "draw-json", WRITE(nli_draw_json_write, NLI_HOLDS_FABRIC, "what old netloc's viewer opens") },
{ .name = "hwloc", READ(nli_is_hwloc_xml, nli_hwloc_xml_read)
  WRITE(nli_cluster_write, NLI_HOLDS_HOSTS, "hosts under their switches, as one hwloc XML") },
{ .name = "slurm", WRITE(nli_slurm_write_tree, NLI_HOLDS_EXPECTED_HOSTS, "topology.conf for topology/tree") },
{ .name = "slurm-block", WRITE(nli_slurm_write_blocks, NLI_HOLDS_EXPECTED_HOSTS,
		       "topology.conf for topology/block, in Slurm 24.05 or later") },
{ .name = "slurm-yaml", WRITE(nli_slurm_write_yaml, NLI_HOLDS_EXPECTED_HOSTS,
		      "topology.yaml with both, in Slurm 25.05 or later") },
{ .name = "kubernetes", WRITE(nli_kubernetes_write, NLI_HOLDS_EXPECTED_HOSTS, "a label on each Node for each tier") },
{ .name = "kueue", WRITE(nli_kueue_write, NLI_HOLDS_EXPECTED_HOSTS, "Kueue's Topology of those labels") },
{ .name = "volcano", WRITE(nli_volcano_write, NLI_HOLDS_EXPECTED_HOSTS, "Volcano's HyperNodes") },
{ .name = "scotch", WRITE(nli_scotch_write, NLI_HOLDS_HOSTS, "a target architecture for Scotch's mappers") },
{ .name = "dot", WRITE(nli_dot_write, NLI_HOLDS_FABRIC, "a graph that Graphviz lays out in tiers") },
{ .name = "graphml", WRITE(nli_graphml_write, NLI_HOLDS_FABRIC,
		   "every switch, host and cable, for graph tools") },
{ .name = "graphml-ports", WRITE(nli_graphml_write_ports, NLI_HOLDS_FABRIC,
		   "the same with a node for each HCA port, so that no path crosses a host") },
