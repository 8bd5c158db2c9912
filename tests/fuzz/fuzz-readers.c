/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * libFuzzer's target for every reader. FUZZ_READER names one of the lesser readers, or is anything
 * else for the formats of a fabric. Whatever is read must also build, export, come back the same
 * from XML, and bear every analysis.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "netloc/cabling/baseline.h"
#include "netloc/cabling/plan.h"
#include "netloc/checks/accepted.h"
#include "netloc/checks/check.h"
#include "netloc/formats/name-map/name-map.h"
#include "netloc/formats/write.h"
#include "netloc/formats/xml/xml.h"
#include "netloc/health/health.h"
#include "netloc/history/query.h"
#include "netloc/jobs/hostfile.h"
#include "netloc/jobs/matrix.h"
#include "netloc/open/additions.h"
#include "netloc/open/dumps.h"
#include "netloc/store/fabric-files.h"
#include "netloc/util/context.h"
#include "netloc/util/file.h"
#include "tests/unit/analyse.h"
#include "utils/legacy/resources.h"

/* Exporting costs many times what reading does. */
#define EXPORT_EVERY 8

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define require(condition) \
	((condition) ? (void)0 : (fprintf(stderr, "line %d does not hold\n", __LINE__), abort()))

static struct nli_path path_of(int fd)
{
	return nli_path("/proc/self/fd/%d", fd);
}

static void check_exports(struct netloc_fabric *fabric)
{
	struct netloc_snapshot snapshot = { .fabrics = { &fabric, 1, 1 } };
	FILE *stream = fdopen(memfd_create("xml", 0), "w");
	struct netloc_fabric *again = NULL;
	const struct nli_export export = { .ctx = &(struct netloc_ctx){ 0 },
					   .snapshot = &snapshot,
					   .fabric = fabric,
					   .hwloc_dir = &(struct nli_hwloc_dir){ "", "" } };

	require(stream && !nli_xml_write(fabric, NULL, stream, NULL) && !fflush(stream));
	require(!nli_fabric_files_read(path_of(fileno(stream)).text, &again, NULL));
	require(again->image->size == fabric->image->size &&
		!memcmp((const char *)again->image, (const char *)fabric->image,
			fabric->image->size));
	for (const struct nli_exporter *format = NULL; (format = nli_exporter_next(format));) {
		/* Old netloc's formats and DOT refuse some fabrics. */
		bool may_refuse = format->write == nli_nodes_text_write ||
				  format->write == nli_draw_json_write ||
				  format->write == nli_dot_write;
		int rc =
			nli_exporter_takes_hosts(format) ? 0 : format->write(&export, stream, NULL);

		require(may_refuse ? rc != -ENOMEM : !rc);
	}
	require(analyse(fabric, again, stream));
	nli_fabric_close(again);
	fclose(stream);
}

/* Counters and the like are read beside the topology that FUZZ_TOPOLOGY names, if any. */
static void read_fabrics(const char *path, bool exports)
{
	const char *topology = getenv("FUZZ_TOPOLOGY");
	struct nli_parts parts = { 0 };
	struct nli_dump_reader reader = { .ctx = &(struct netloc_ctx){ 0 }, .parts = &parts };
	struct netloc_fabric *fabric;
	struct netloc_error err;

	require(!topology || !*topology || !nli_dumps_read(&reader, topology, &err));
	if (!nli_dumps_read(&reader, path, &err) && !nli_parts_join(&parts, &err) &&
	    !nli_additions_join(&parts, &err)) {
		while (parts.all.count > 1)
			nli_builder_take_facts(parts.all.items[0].builder,
					       parts.all.items[--parts.all.count].builder);
		if (!nli_builder_finish(parts.all.items[0].builder, &fabric, &err)) {
			if (exports)
				check_exports(fabric);
			nli_fabric_close(fabric);
		}
	}
	nli_parts_release(&parts);
}

static void read_names(const char *path)
{
	struct nli_builder *builder = nli_builder_new();
	struct nli_name_map map = { 0 };
	struct netloc_fabric *fabric;
	struct netloc_error err;

	nli_name_map_read(path, &map, &err);
	for (size_t i = 0; i < map.names.count; i++) {
		const struct nli_node_fact node = { .guid = map.names.items[i].guid,
						    .kind = i % 2 ? NLI_KIND_SWITCH
								  : NLI_KIND_ADAPTER };

		nli_builder_add_node(builder, &node);
	}
	nli_name_map_apply(&map, builder);
	if (map.names.count && !nli_builder_finish(builder, &fabric, &err)) {
		check_exports(fabric);
		nli_fabric_close(fabric);
	}
	nli_builder_free(builder);
	free(map.names.items);
}

/* The configuration file is found under a prefix: here, the current directory. */
static void read_config(const char *path)
{
	struct nli_path prefix = nli_path("."), config;
	struct netloc_error err;
	struct netloc_ctx ctx;

	nli_ctx_init(&ctx, &prefix);
	config = nli_ctx_path(&ctx, NLI_INSTALLED_CONFIG);
	require(!strcmp(config.text, "./etc/netloc.conf") && !nli_directory_make("etc", &err) &&
		!symlink(path, config.text));
	nli_ctx_configure(&ctx, &err);
	nli_ctx_release(&ctx);
	unlink(config.text);
}

static void read_hostfile(const char *path)
{
	struct nli_slot_list hostfile = { 0 };
	struct nli_hostlist again = { 0 };
	struct netloc_error err;

	if (!nli_hostfile_read(&hostfile, path, &err)) {
		char *text = nli_hostlist_compress((const char *const *)hostfile.list.names.items,
						   hostfile.slots.count);

		require(text && !nli_hostlist_add(&again, text, &err) &&
			again.names.count == hostfile.slots.count);
		for (size_t i = 0; i < again.names.count; i++)
			require(!strcmp(again.names.items[i], hostfile.list.names.items[i]));
		free(text);
	}
	nli_hostlist_release(&again);
	nli_slot_list_release(&hostfile);
}

static void read_matrix(const char *path)
{
	struct nli_traffic traffic = { 0 };
	struct netloc_error err;

	if (nli_matrix_read(&traffic, path, &err) >= 0)
		for (size_t i = 0; i < traffic.flows.count; i++)
			require(NLI_MAX(traffic.flows.items[i].from, traffic.flows.items[i].to) <
				traffic.ranks);
	free(traffic.flows.items);
}

static void read_accepted(const char *path)
{
	struct nli_accepted accepted = { 0 };
	struct netloc_error err;

	if (!nli_accepted_read(&accepted, path, &err))
		nli_is_accepted(&accepted, NLI_SLOW_LINK, "leaf1:5 4xEDR");
	nli_accepted_release(&accepted);
}

static void read_resources(const char *path)
{
	struct nli_resources resources = { 0 };
	struct netloc_error err;

	if (!nli_resources_read(&resources, path, &err))
		for (size_t i = 0; i < resources.slots.count; i++)
			require(resources.slots.items[i].host < resources.hosts.names.count);
	nli_resources_release(&resources);
}

/* The fabric that FUZZ_TOPOLOGY names, for the expected cabling to be compared with. */
static const struct netloc_fabric *known_fabric(void)
{
	static struct netloc_fabric *fabric;

	require(fabric || !nli_fabric_files_read(getenv("FUZZ_TOPOLOGY"), &fabric, NULL));
	return fabric;
}

static void compare(const struct nli_cabling *cabling)
{
	struct nli_check check = { .fabric = cabling->fabric, .cabling = cabling };

	require(!nli_check_run(&check, NULL));
	nli_check_release(&check);
}

static void read_plan(const char *path)
{
	struct nli_plan plan = { 0 };
	struct nli_cabling cabling;
	struct netloc_error err;

	require(!nli_cabling_init(&cabling, known_fabric()));
	if (nli_plan_read(&plan, path, &err) > 0 && !nli_plan_apply(&plan, &cabling, 1, &err))
		compare(&cabling);
	nli_cabling_release(&cabling);
	nli_plan_release(&plan);
}

/* What is written must be read again. */
static void read_baseline(const char *path)
{
	FILE *stream = fdopen(memfd_create("baseline", 0), "w");
	struct nli_cabling cabling, again;
	struct netloc_error err;

	require(stream && !nli_cabling_init(&cabling, known_fabric()) &&
		!nli_cabling_init(&again, known_fabric()));
	if (!nli_baseline_read(&cabling, path, &err)) {
		nli_baseline_update(&cabling);
		compare(&cabling);
		require(!nli_baseline_write(&cabling, stream) && !fflush(stream) &&
			!nli_baseline_read(&again, path_of(fileno(stream)).text, &err));
	}
	nli_cabling_release(&again);
	nli_cabling_release(&cabling);
	fclose(stream);
}

static void read_history(const char *path)
{
	struct netloc_fabric *fabric = (struct netloc_fabric *)known_fabric();
	struct nli_hostlist hosts = { 0 };
	struct nli_history_query query = { &(struct netloc_snapshot){ { &fabric, 1, 1 } }, "",
					   &hosts, INT64_MIN, .until = INT64_MAX };

	require(!nli_directory_make("history", NULL) &&
		!nli_hostlist_add(&hosts, "gpu[01-02]", NULL));
	unlink("history/log");
	require(!symlink(path, "history/log") && !nli_history_query_run(&query, ".", NULL));
	nli_history_query_release(&query);
	nli_hostlist_release(&hosts);
}

/* A line for each of these files, of one HCA after another. */
static void write_sysfs(const char *path)
{
	static const char *const files[] = {
		"node_guid",
		"board_id",
		"ports/1/state",
		"ports/1/phys_state",
		"ports/1/rate",
		"ports/1/lid",
		"ports/1/sm_lid",
		"ports/1/link_layer",
		"ports/1/gids/0",
		"ports/1/counters/link_downed",
		"device/current_link_speed",
		"device/current_link_width",
		"device/max_link_speed",
		"device/max_link_width",
	};
	FILE *input = fopen(path, "re");

	for (size_t i = 0; i < 2 * NLI_COUNT(files); i++) {
		struct nli_path name = nli_path("class/infiniband/mlx5_%zu/%s",
						i / NLI_COUNT(files), files[i % NLI_COUNT(files)]);
		char line[256] = "";
		FILE *file;

		require(!nli_directory_make(
			nli_path("%.*s", (int)(basename(name.text) - name.text), name.text).text,
			NULL));
		file = fopen(name.text, "we");
		require(input && file);
		if (fgets(line, sizeof(line), input))
			fputs(line, file);
		fclose(file);
	}
	fclose(input);
}

static void read_sysfs(const char *path)
{
	struct netloc_fabric *fabric = (struct netloc_fabric *)known_fabric();
	struct nli_sysfs sysfs = { 0 };
	struct nli_own_ports own = { 0 };
	struct nli_health health = { &sysfs, .expected = &own };

	write_sysfs(path);
	require(!nli_sysfs_read(&sysfs, ".", NULL) &&
		!nli_own_ports_find(&own, &(struct netloc_snapshot){ { &fabric, 1, 1 } }, &sysfs,
				    "") &&
		!nli_health_check(&health));
	free(sysfs.ports.items);
	free(own.all.items);
	free(health.used.items);
	free(health.remarks.items);
}

static const struct {
	const char *name;
	void (*read)(const char *path);
} lesser_readers[] = {
	{ "names", read_names },   { "config", read_config },	  { "hostfile", read_hostfile },
	{ "matrix", read_matrix }, { "accepted", read_accepted }, { "resources", read_resources },
	{ "plan", read_plan },	   { "baseline", read_baseline }, { "history", read_history },
	{ "sysfs", read_sysfs },
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	size_t i = 0;
	const char *reader = getenv("FUZZ_READER");
	int fd = memfd_create("input", 0);

	require(reader && write(fd, data, size) == (ssize_t)size);
	while (i < NLI_COUNT(lesser_readers) && strcmp(reader, lesser_readers[i].name) != 0)
		i++;
	if (i < NLI_COUNT(lesser_readers))
		lesser_readers[i].read(path_of(fd).text);
	else
		read_fabrics(path_of(fd).text, size % EXPORT_EVERY == 0);
	close(fd);
	return 0;
}
