/* SPDX-License-Identifier: BSD-3-Clause */
/* time-library SNAPSHOT ROUTES: print the seconds to open it, and to walk that many routes: from
 * random hosts to all others in turn, as ranks would, and between random pairs, many in a call. */
#include <netloc/netloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define PORTS_MAX 65536
#define AT_ONCE 64

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static const struct netloc_port *ports[PORTS_MAX];
static struct netloc_route *routes[AT_ONCE];
static unsigned short seed[3] = { 1, 2, 3 };

/* These two return false if a route is broken. */
static bool walk_in_turn(const struct netloc_fabric *fabric, long count, long left)
{
	bool ok = true;

	for (long from = 0, to = 0; ok && left--;) {
		to = to + 1 < count ? to + 1 : 0;
		if (!to)
			from = nrand48(seed) % count;
		ok = netloc_route_walk(*routes, fabric, ports[from], ports[to], 0) ==
		     NETLOC_ROUTE_OK;
	}
	return ok;
}

static bool walk_at_random(const struct netloc_fabric *fabric, long count, long left)
{
	const struct netloc_port *from[AT_ONCE], *to[AT_ONCE];
	enum netloc_route_status statuses[AT_ONCE];
	bool ok = true;

	for (; ok && left > 0; left -= AT_ONCE) {
		for (int i = 0; i < AT_ONCE; i++) {
			from[i] = ports[nrand48(seed) % count];
			to[i] = ports[nrand48(seed) % count];
		}
		netloc_route_walk_many(routes, fabric, from, to, AT_ONCE, statuses);
		for (int i = 0; i < AT_ONCE; i++)
			ok &= statuses[i] == NETLOC_ROUTE_OK;
	}
	return ok;
}

int main(int argc, char **argv)
{
	const struct netloc_fabric *fabric;
	struct netloc_snapshot *snapshot;
	double start = now();
	long count = 0;
	bool ok = true;

	if (argc != 3 || netloc_snapshot_open(NULL, argv[1], &snapshot, NULL) < 0)
		return 1;
	printf("%.9f\n", now() - start);
	fabric = netloc_snapshot_next_fabric(snapshot, NULL);
	for (const struct netloc_host *host = NULL;
	     count < PORTS_MAX && (host = netloc_fabric_next_host(fabric, host));)
		ports[count++] = netloc_host_next_port(fabric, host, NULL);
	for (int i = 0; i < AT_ONCE; i++) {
		routes[i] = netloc_route_new();
		ok &= routes[i] && count;
	}
	for (int i = 0; ok && i < 2; i++) {
		start = now();
		ok = (i ? walk_at_random : walk_in_turn)(fabric, count, strtol(argv[2], NULL, 10));
		printf("%.9f\n", now() - start);
	}
	for (int i = 0; i < AT_ONCE; i++)
		netloc_route_free(routes[i]);
	netloc_snapshot_close(snapshot);
	return !ok;
}
