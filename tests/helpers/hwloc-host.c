/* SPDX-License-Identifier: BSD-3-Clause */
/* hwloc-host TRIAL: a program that treats hwloc as large ones do. It fails if the plugin suffers or
 * disturbs. */
#include <dirent.h>
#include <hwloc.h>
#include <hwloc/shmem.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define THREADS 8
#define LOADS 20
#define REQUIRE(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))

static _Noreturn void fail(int line, const char *condition)
{
	fprintf(stderr, "hwloc-host.c:%d: %s\n", line, condition);
	exit(1);
}

static int count_switches(hwloc_topology_t topology)
{
	int count = 0;

	hwloc_topology_check(topology);
	REQUIRE(hwloc_obj_get_info_by_name(hwloc_get_root_obj(topology), "NetlocSwitch"));
	for (hwloc_obj_t object = NULL;
	     (object = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_MISC, object));)
		count += object->subtype && !strcmp(object->subtype, "IBSwitch") &&
			 hwloc_obj_get_info_by_name(object, "LFT");
	return count;
}

static hwloc_topology_t load(const char *xml, int size)
{
	hwloc_topology_t topology;

	REQUIRE(!hwloc_topology_init(&topology));
	hwloc_topology_set_all_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_ALL);
	if (xml)
		REQUIRE(!hwloc_topology_set_xmlbuffer(topology, xml, size));
	REQUIRE(!hwloc_topology_load(topology));
	return topology;
}

static void *load_often(void *unused)
{
	for (int i = 0; i < LOADS; i++) {
		hwloc_topology_t topology = load(NULL, 0);

		REQUIRE(count_switches(topology) > 0);
		hwloc_topology_destroy(topology);
	}
	return unused;
}

static void load_in_threads(void)
{
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		REQUIRE(!pthread_create(&threads[i], NULL, load_often, NULL));
	for (int i = 0; i < THREADS; i++)
		REQUIRE(!pthread_join(threads[i], NULL));
}

static void reap_all(int signal)
{
	(void)signal;
	while (waitpid(-1, NULL, WNOHANG) > 0)
		continue;
}

/* Without SA_RESTART, so that the plugin's calls are interrupted. */
static void load_with_sigchld(void (*handler)(int))
{
	struct sigaction action = { .sa_handler = handler };

	sigaction(SIGCHLD, &action, NULL);
	load_often(NULL);
	sigaction(SIGCHLD, NULL, &action);
	REQUIRE(action.sa_handler == handler && waitpid(-1, NULL, WNOHANG) < 0);
}

/* Descriptors, and mappings of an index. */
static int count_holdings(void)
{
	DIR *descriptors = opendir("/proc/self/fd");
	FILE *maps = fopen("/proc/self/maps", "r");
	char line[4096];
	int count = 0;

	REQUIRE(descriptors && maps);
	while (readdir(descriptors))
		count++;
	while (fgets(line, sizeof(line), maps))
		count += strstr(line, ".idx") != NULL;
	closedir(descriptors);
	fclose(maps);
	return count;
}

static void watch_for_leaks(void)
{
	hwloc_topology_t keeper;
	size_t heap;
	int holdings = count_holdings();

	hwloc_topology_init(&keeper);
	load_often(NULL);
	heap = mallinfo2().uordblks;
	load_often(NULL);
	REQUIRE(mallinfo2().uordblks <= heap);
	REQUIRE(count_holdings() == holdings);
	hwloc_topology_destroy(keeper);
}

static hwloc_topology_t share(hwloc_topology_t topology)
{
	int fd = memfd_create("topology", 0);
	hwloc_topology_t adopted;
	size_t size;
	void *address;

	REQUIRE(!hwloc_shmem_topology_get_length(topology, &size, 0));
	address = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	munmap(address, size);
	REQUIRE(!hwloc_shmem_topology_write(topology, fd, 0, address, size, 0));
	REQUIRE(!hwloc_shmem_topology_adopt(&adopted, fd, 0, address, size, 0));
	close(fd);
	return adopted;
}

static void transform(void)
{
	hwloc_topology_t topology = load(NULL, 0), copies[4];
	int switches = count_switches(topology), size;
	char *xml;

	setenv("NETLOC_SCOPE", "off", 1);
	REQUIRE(!hwloc_topology_dup(&copies[0], topology) &&
		!hwloc_topology_dup(&copies[1], topology));
	REQUIRE(!hwloc_topology_restrict(copies[1],
					 hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0)->cpuset,
					 HWLOC_RESTRICT_FLAG_REMOVE_CPULESS));
	copies[2] = share(topology);
	REQUIRE(!hwloc_topology_export_xmlbuffer(topology, &xml, &size, 0));
	copies[3] = load(xml, size);
	for (int i = 0; i < 4; i++) {
		REQUIRE(switches && count_switches(copies[i]) == switches);
		hwloc_topology_destroy(copies[i]);
	}
	hwloc_free_xmlbuffer(topology, xml);
	hwloc_topology_destroy(topology);
}

int main(int argc, char **argv)
{
	REQUIRE(argc == 2);
	if (!strcmp(argv[1], "threads"))
		load_in_threads();
	else if (!strcmp(argv[1], "ignore-sigchld"))
		load_with_sigchld(SIG_IGN);
	else if (!strcmp(argv[1], "handle-sigchld"))
		load_with_sigchld(reap_all);
	else if (!strcmp(argv[1], "leaks"))
		watch_for_leaks();
	else if (!strcmp(argv[1], "transform"))
		transform();
	else
		return 2;
	return 0;
}
