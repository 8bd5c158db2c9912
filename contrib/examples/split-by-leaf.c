/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Split MPI_COMM_WORLD into one communicator per leaf switch.
 *
 *     mpicc split-by-leaf.c $(pkg-config --cflags --libs netloc)
 */
#include <mpi.h>
#include <netloc/netloc.h>
#include <stdio.h>

/* Every rank reads the same snapshot, so a node's position in it is a colour that they share. */
static int colour_of(const struct netloc_fabric *fabric, const struct netloc_node *leaf)
{
	const struct netloc_node *node = NULL;

	for (int colour = 0; (node = netloc_fabric_next_node(fabric, node)); colour++)
		if (node == leaf)
			return colour;
	return MPI_UNDEFINED;
}

int main(int argc, char **argv)
{
	struct netloc_snapshot *snapshot = NULL;
	const struct netloc_fabric *fabric = NULL;
	const struct netloc_host *host = NULL;
	const struct netloc_node *leaf;
	struct netloc_error err;
	MPI_Comm neighbours;
	int rank, place, size;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	if (netloc_snapshot_open(NULL, NULL, &snapshot, &err) < 0 ||
	    netloc_snapshot_locate(snapshot, NULL, &fabric, &host, &err) < 0)
		fprintf(stderr, "rank %d: %s\n", rank, err.text);
	leaf = netloc_host_leaf(fabric, host);
	MPI_Comm_split(MPI_COMM_WORLD, colour_of(fabric, leaf), rank, &neighbours);
	if (neighbours != MPI_COMM_NULL) {
		MPI_Comm_rank(neighbours, &place);
		MPI_Comm_size(neighbours, &size);
		printf("rank %d is %d of %d under %s\n", rank, place, size,
		       netloc_node_name(fabric, leaf));
		MPI_Comm_free(&neighbours);
	}
	netloc_snapshot_close(snapshot);
	MPI_Finalize();
	return 0;
}
