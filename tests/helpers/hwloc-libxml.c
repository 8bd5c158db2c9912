/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * hwloc-libxml SOURCE HOST DIRECTORY: a program that has its own use for libxml2, which libnetloc
 * and hwloc share with it. It opens a source, loads a host and saves, and prints what goes wrong.
 */
#include <libxml/globals.h>
#include <libxml/xmlerror.h>
#include <netloc/hwloc.h>
#include <stdio.h>

static void hear(void *stream, const char *format, ...)
{
	fprintf(stream, "the program's handler heard: %s\n", format);
}

static int check(const char *call, int rc, const struct netloc_error *err)
{
	if (xmlGenericError != hear || xmlGenericErrorContext != stdout)
		printf("%s took the program's handler\n", call);
	if (rc < 0)
		puts(err->text);
	xmlSetGenericErrorFunc(stdout, hear);
	return rc;
}

int main(int argc, char **argv)
{
	struct netloc_snapshot *snapshot;
	hwloc_topology_t topology;
	struct netloc_error err;

	xmlSetGenericErrorFunc(stdout, hear);
	if (argc != 4 || check("open", netloc_snapshot_open(NULL, argv[1], &snapshot, &err), &err))
		return 1;
	if (!check("load", netloc_hwloc_load_host(snapshot, argv[2], &topology, &err), &err))
		hwloc_topology_destroy(topology);
	check("save", netloc_snapshot_save(snapshot, argv[3], &err), &err);
	netloc_snapshot_close(snapshot);
	return 0;
}
