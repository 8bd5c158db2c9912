/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc_mpi_find_hosts: an MPI program that writes where its ranks run, as a resources file. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/formats/common/format.h"
#include "netloc/hwloc/host-xml-set.h"
#include "netloc/hwloc/host-xml.h"
#include "netloc/util/context.h"

#define USAGE                                                                                          \
	"Usage: netloc_mpi_find_hosts FILE\n"                                                          \
	"Write the host and the PU of each rank, for NETLOC_CURRENTSLOTS.\n\n"                         \
	"A host without hwloc XML in the directory that NETLOC_TOPOFILE names also saves its own.\n\n" \
	"Examples:\n"                                                                                  \
	"  mpirun --bind-to core netloc_mpi_find_hosts resources.txt\n"

struct place {
	char host[MPI_MAX_PROCESSOR_NAME + 1];
	uint32_t pu, rank;
	uint32_t first_rank; /* of its host */
};

static int report(const struct netloc_error *err)
{
	fprintf(stderr, "netloc: %s\n", err->text);
	return 2;
}

/* The first that it is bound to. */
static uint32_t find_pu(void)
{
	hwloc_bitmap_t set = hwloc_bitmap_alloc();
	hwloc_topology_t topology;
	int pu = 0;

	if (set && !nli_topology_begin(&topology, 0)) {
		if (!hwloc_topology_load(topology) && !hwloc_get_cpubind(topology, set, 0))
			pu = NLI_MAX(hwloc_bitmap_first(set), 0);
		hwloc_topology_destroy(topology);
	}
	hwloc_bitmap_free(set);
	return (uint32_t)pu;
}

static struct place find_place(int rank)
{
	struct place place = { .pu = find_pu(), .rank = (uint32_t)rank };
	MPI_Comm neighbours;
	int length;

	MPI_Get_processor_name(place.host, &length);
	MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &neighbours);
	MPI_Allreduce(&place.rank, &place.first_rank, 1, MPI_UINT32_T, MPI_MIN, neighbours);
	MPI_Comm_free(&neighbours);
	return place;
}

static int compare_places(const void *a, const void *b)
{
	const struct place *x = a, *y = b;

	return NLI_ORDER_2(x->first_rank, y->first_rank, x->rank, y->rank);
}

static bool is_last_of_host(const struct place *place, const struct place *end)
{
	return place + 1 == end || strcmp(place->host, place[1].host) != 0;
}

/* resources.h has the format. */
static int write_resources(const struct place *places, const struct place *end, const char *path,
			   struct netloc_error *err)
{
	FILE *stream = fopen(path, "we");
	size_t hosts = 0;
	bool failed;

	if (!stream)
		return nli_fail_errno(err, "write", path);
	for (const struct place *place = places; place < end; place++)
		hosts += is_last_of_host(place, end);
	fprintf(stream, "%zu", hosts);
	for (const struct place *place = places; place < end; place++)
		if (is_last_of_host(place, end))
			fprintf(stream, " %s", place->host);
	for (const struct place *place = places, *first = places; place < end; place++)
		if (is_last_of_host(place, end)) {
			fprintf(stream, " %td", place + 1 - first);
			first = place + 1;
		}
	for (const struct place *place = places; place < end; place++)
		fprintf(stream, " %u %u", place->pu, place->rank);
	fputc('\n', stream);
	failed = ferror(stream);
	return fclose(stream) || failed ? nli_fail_errno(err, "write", path) : 0;
}

static int gather_places(const struct place *own, const char *path)
{
	struct place *places;
	struct netloc_error err;
	int count, rc = 0;

	MPI_Comm_size(MPI_COMM_WORLD, &count);
	places = own->rank ? NULL : NLI_NEW(struct place, count);
	if (!own->rank && !places)
		return MPI_Abort(MPI_COMM_WORLD, report(&(struct netloc_error){ "out of memory" }));
	MPI_Gather(own, sizeof(*own), MPI_BYTE, places, sizeof(*own), MPI_BYTE, 0, MPI_COMM_WORLD);
	if (places) {
		qsort(places, (size_t)count, sizeof(*places), compare_places);
		rc = write_resources(places, places + count, path, &err);
	}
	free(places);
	return rc < 0 ? report(&err) : 0;
}

/* The resources file is of use without it, so a failure is only a warning. */
static void save_topology(void)
{
	struct nli_path prefix = nli_prefix_find("/proc/self/exe", NLI_INSTALLED_COMMAND),
			hwloc_dir;
	struct netloc_error err;
	struct netloc_ctx ctx;
	int rc;

	nli_ctx_init(&ctx, &prefix);
	ctx.log = nli_log_write;
	rc = nli_ctx_configure(&ctx, &err);
	hwloc_dir = nli_nodes_file_hwloc_dir(nli_ctx_text(&ctx, NLI_OPTION_TOPOFILE));
	if (rc < 0 ||
	    (*hwloc_dir.text && nli_host_xml_collect(&ctx, hwloc_dir.text, false, &err) < 0))
		nli_log(&ctx, NLI_LOG_WARNING, "%s", err.text);
	nli_ctx_release(&ctx);
}

int main(int argc, char **argv)
{
	struct place place;
	int rank, status;

	if (argc == 2 && (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h")))
		return fputs(USAGE, stdout) < 0;
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	if (argc != 2) {
		fputs(rank ? "" : USAGE, stderr);
		MPI_Finalize();
		return 1;
	}
	place = find_place(rank);
	if (place.rank == place.first_rank)
		save_topology();
	status = gather_places(&place, argv[1]);
	MPI_Finalize();
	return status;
}
