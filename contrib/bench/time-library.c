/* SPDX-License-Identifier: BSD-3-Clause */
/* time-library SNAPSHOT ROUTES: print the seconds to open it, and to walk that many routes: from
 * random hosts to all others in turn, as ranks would, and between random pairs. */
#include <netloc/netloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define PORTS_MAX 65536

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Negative if a route is broken. */
static double walk(const struct netloc_fabric *fabric, unsigned long routes, bool in_turn)
{
	static const struct netloc_port *ports[PORTS_MAX];
	struct netloc_route *route = netloc_route_new();
	unsigned short seed[3] = { 1, 2, 3 };
	long count = 0;
	double start;
	bool ok = route;

	for (const struct netloc_host *host = NULL;
	     count < PORTS_MAX && (host = netloc_fabric_next_host(fabric, host));)
		ports[count++] = netloc_host_next_port(fabric, host, NULL);
	start = now();
	for (long from = 0, to = 0; ok && count && routes--;) {
		to = !in_turn ? nrand48(seed) % count : to + 1 < count ? to + 1 : 0;
		if (!in_turn || !to)
			from = nrand48(seed) % count;
		ok = netloc_route_walk(route, fabric, ports[from], ports[to], 0) == NETLOC_ROUTE_OK;
	}
	netloc_route_free(route);
	return ok ? now() - start : -1;
}

int main(int argc, char **argv)
{
	struct netloc_snapshot *snapshot;
	double start = now(), open_options, walking[2];

	if (argc != 3 || netloc_snapshot_open(NULL, argv[1], &snapshot, NULL) < 0)
		return 1;
	open_options = now() - start;
	for (int i = 0; i < 2; i++)
		walking[i] = walk(netloc_snapshot_next_fabric(snapshot, NULL),
				  strtoul(argv[2], NULL, 10), !i);
	printf("%.9f %.9f %.9f\n", open_options, walking[0], walking[1]);
	netloc_snapshot_close(snapshot);
	return walking[0] < 0 || walking[1] < 0;
}
