/* SPDX-License-Identifier: BSD-3-Clause */
/* Hosts that are known by their hwloc topologies: they name adapters, and go into snapshots. */
#pragma once

#include "netloc/builder/builder.h"
#include "netloc/hwloc/card.h"
#include "netloc/hwloc/host-xml.h"
#include "netloc/model/snapshot.h"
#include "netloc/util/context.h"

struct nli_host_xml {
	char name[NLI_NAME_MAX + 1];
	char *path; /* NULL for this machine */
};

struct nli_host_xml_port {
	uint64_t node_guid;
	struct nli_osdev_port port;
	struct nli_card_ref card;
	char device[NLI_NAME_MAX + 1];
	uint32_t host;
};

/* All zero is empty. */
struct nli_host_xml_set {
	NLI_ARRAY(struct nli_host_xml) hosts;
	NLI_ARRAY(struct nli_host_xml_port) ports;
	NLI_ARRAY(char *) directories; /* the hwloc/ directories of the sources */
	hwloc_topology_t local;
};

/* Add this machine, under the name that the fabrics know it by, if they do. */
int nli_host_xml_add_local(struct nli_host_xml_set *hosts, const struct nli_builders *fabrics,
			   struct netloc_error *err);
/*
 * Add the hosts whose hwloc XML is in a directory, or in one file. A file that cannot be used is
 * logged and passed over. They are to name the adapters of `fabrics`; with NULL, only to be stored.
 */
int nli_host_xml_add_files(struct nli_host_xml_set *hosts, const struct netloc_ctx *ctx,
			   const char *path, const struct nli_builders *fabrics,
			   struct netloc_error *err);
/* Remember a directory whose files are named after their hosts, if it exists. */
int nli_host_xml_add_directory(struct nli_host_xml_set *hosts, const char *directory,
			       struct netloc_error *err);
/* The full path of the first directory that hosts' files come from; or empty. */
struct nli_path nli_host_xml_directory(const struct nli_host_xml_set *hosts);
/* Add the hosts in those directories, to be stored. */
int nli_host_xml_read_directories(struct nli_host_xml_set *hosts, const struct netloc_ctx *ctx,
				  struct netloc_error *err);
/* Without the ports. `copy` is empty before; release it after a failure too. */
int nli_host_xml_copy(struct nli_host_xml_set *copy, const struct nli_host_xml_set *hosts,
		      struct netloc_error *err);
void nli_host_xml_release(struct nli_host_xml_set *hosts);

/* A host's topology, which the caller destroys. Returns -ENOENT if there is none. */
int nli_host_xml_load(const struct nli_host_xml_set *hosts, const char *name,
		      struct nli_topology_cache *cache, hwloc_topology_t *topologyp,
		      struct netloc_error *err);

/* Give a fabric's adapters the names of their hosts and devices. */
void nli_host_xml_name_adapters(const struct nli_host_xml_set *hosts, struct nli_builder *builder);

/* Write each topology into a snapshot's hwloc/, as a diff where it is like an earlier one. */
int nli_host_xml_store(const struct nli_host_xml_set *hosts, const char *snapshot,
		       struct netloc_error *err);

/* Save this host's XML in a shared directory. Unless it `replaces`, one that is there stays. */
int nli_host_xml_collect(const struct netloc_ctx *ctx, const char *directory, bool replaces,
			 struct netloc_error *err);
