/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Split MPI_COMM_WORLD into one communicator per leaf switch. The leaves of a host's rails count as
 * one, so a host keeps its neighbours when it loses a cable.
 *
 *     mpicc split-by-leaf.c $(pkg-config --cflags --libs netloc)
 */
#include <mpi.h>
#include <netloc/netloc.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	struct netloc_snapshot *snapshot = NULL;
	const struct netloc_fabric *fabric = NULL;
	const struct netloc_host *host = NULL;
	struct netloc_error err;
	MPI_Comm neighbours;
	int rank, group, place, size;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	if (netloc_snapshot_open(NULL, NULL, &snapshot, &err) < 0 ||
	    netloc_snapshot_locate(snapshot, NULL, &fabric, &host, &err) < 0)
		fprintf(stderr, "rank %d: %s\n", rank, err.text);
	/* Every rank reads the same snapshot, so they agree on the groups' numbers. */
	group = netloc_host_group(fabric, host, 0);
	MPI_Comm_split(MPI_COMM_WORLD, group < 0 ? MPI_UNDEFINED : group, rank, &neighbours);
	if (neighbours != MPI_COMM_NULL) {
		MPI_Comm_rank(neighbours, &place);
		MPI_Comm_size(neighbours, &size);
		printf("rank %d is %d of %d under %s\n", rank, place, size,
		       netloc_host_group_name(fabric, host, 0));
		MPI_Comm_free(&neighbours);
	}
	netloc_snapshot_close(snapshot);
	MPI_Finalize();
	return 0;
}
