/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * libFuzzer's target for every reader: FUZZ_READER is "names", "config", or anything else for the
 * formats of a fabric. Whatever is read must also build, export, and come back the same from XML.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "netloc/core/context.h"
#include "netloc/exports/export.h"
#include "netloc/formats/name-map.h"
#include "netloc/formats/read.h"
#include "netloc/formats/xml.h"
#include "netloc/sources/file.h"
#include "netloc/sources/pair.h"

/* Exporting costs many times what reading does. */
#define EXPORT_EVERY 8

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition)
{
	if (!condition)
		abort();
}

static struct nli_path path_of(int fd)
{
	return nli_path("/proc/self/fd/%d", fd);
}

static void check_exports(struct netloc_fabric *fabric)
{
	struct netloc_snapshot snapshot = { .fabrics = { &fabric, 1, 1 } };
	FILE *stream = fdopen(memfd_create("xml", 0), "w");
	struct netloc_fabric *again = NULL;

	require(stream && !nli_xml_write(fabric, stream, NULL) && !fflush(stream));
	require(!nli_pair_read(path_of(fileno(stream)).text, &again, NULL));
	require(again->image->size == fabric->image->size &&
		!memcmp((const char *)again->image, (const char *)fabric->image,
			fabric->image->size));
	for (const struct nli_exporter *format = nli_exporters; format->name; format++)
		if (format->write_snapshot)
			require(!format->write_snapshot(&snapshot, stream, NULL));
		else if (format->write_fabric && format->write_fabric != nli_xml_write)
			require(!format->write_fabric(fabric, stream, NULL));
	nli_fabric_close(again);
	fclose(stream);
}

static void read_fabrics(const char *path, bool exports)
{
	struct nli_builders builders = { 0 };
	struct netloc_fabric *fabric;
	struct netloc_error err;
	struct nli_input input;

	if (!nli_input_open(&input, path, &err) && !nli_read_any(&input, &builders, &err)) {
		while (builders.all.count > 1)
			nli_builder_absorb(builders.all.items[0],
					   builders.all.items[--builders.all.count]);
		if (!nli_builder_finish(builders.all.items[0], &fabric, &err)) {
			if (exports)
				check_exports(fabric);
			nli_fabric_close(fabric);
		}
	}
	nli_builders_release(&builders);
	nli_input_close(&input);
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

		nli_builder_node(builder, &node);
	}
	nli_name_map_tell(&map, builder);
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
	config = nli_ctx_path(&ctx, NLI_PLACE_CONFIG);
	require(!strcmp(config.text, "./etc/netloc.conf") && !nli_directory_make("etc", &err) &&
		!symlink(path, config.text));
	nli_ctx_configure(&ctx, &err);
	nli_ctx_release(&ctx);
	unlink(config.text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *reader = getenv("FUZZ_READER");
	int fd = memfd_create("input", 0);

	require(reader && write(fd, data, size) == (ssize_t)size);
	if (!strcmp(reader, "names"))
		read_names(path_of(fd).text);
	else if (!strcmp(reader, "config"))
		read_config(path_of(fd).text);
	else
		read_fabrics(path_of(fd).text, size % EXPORT_EVERY == 0);
	close(fd);
	return 0;
}
