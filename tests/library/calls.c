/* SPDX-License-Identifier: BSD-3-Clause */
/* calls PATTERN: use libnetloc on the small GPU pod, whose snapshot is $SNAPSHOT and lab $POD. */
#include <errno.h>
#include <netloc/hwloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

static struct netloc_snapshot *pod;
static const struct netloc_fabric *fabric;

static struct netloc_snapshot *open_source(const char *source)
{
	struct netloc_snapshot *snapshot = NULL;
	struct netloc_error err;

	if (netloc_snapshot_open(NULL, source, &snapshot, &err) < 0)
		fail_msg("%s", err.text);
	return snapshot;
}

static const char *net_file(void)
{
	static char path[4096];

	snprintf(path, sizeof(path), "%s.net", getenv("POD"));
	return path;
}

static const struct netloc_port *port_in(const struct netloc_fabric *in, const char *adapter)
{
	return netloc_node_find_port(in, netloc_fabric_find_node(in, adapter), 1);
}

static const char *node_name(const struct netloc_port *port)
{
	return netloc_node_name(fabric, netloc_port_node(fabric, port));
}

static void append(char *text, const char *word)
{
	snprintf(text + strlen(text), 512 - strlen(text), "%s%s", *text ? " " : "", word);
}

TEST(model_iterates)
{
	int hosts = 0, rails = 0, nodes = 0, ports = 0, cables = 0;

	assert_null(netloc_snapshot_next_fabric(pod, fabric));
	for (const struct netloc_host *host = NULL; (host = netloc_fabric_next_host(fabric, host));
	     hosts++)
		for (const struct netloc_port *port = NULL;
		     (port = netloc_host_next_port(fabric, host, port));)
			assert_int_equal(netloc_port_rail(fabric, port), rails++ % 4);
	for (const struct netloc_node *node = NULL; (node = netloc_fabric_next_node(fabric, node));
	     nodes++)
		for (const struct netloc_port *port = NULL;
		     (port = netloc_node_next_port(fabric, node, port));)
			ports += netloc_port_is_active(fabric, port);
	for (const struct netloc_port *port = NULL; (port = netloc_fabric_next_cable(fabric, port));
	     cables++)
		assert_int_equal(netloc_port_rate_mbps(fabric, port), 200000);
	assert_true(hosts == 8 && rails == 32 && nodes == 42 && ports == 96 && cables == 48);
}

TEST(model_gives_attributes_by_name)
{
	const struct netloc_port *port = port_in(fabric, "gpu01:mlx5_0");
	char text[32];

	assert_int_equal(netloc_port_attribute(fabric, port, "speed", text, sizeof(text)), 3);
	assert_string_equal(text, "HDR");
	assert_int_equal(netloc_port_attribute(fabric, port, "mtu", text, sizeof(text)), 4);
	assert_string_equal(text, "2048");
	assert_int_equal(netloc_port_attribute(fabric, port, "port_guid", text, 5), 18);
	assert_string_equal(text, "0x02");
	assert_true(netloc_node_attribute(fabric, netloc_port_node(fabric, port), "system_guid",
					  text, sizeof(text)) > 0);
	assert_string_equal(text, "0x0200000001000000");
	assert_true(netloc_fabric_attribute(fabric, "subnet", text, sizeof(text)) > 0);
	assert_string_equal(text, "fe80:0000:0000:0000");
	assert_int_equal(netloc_port_attribute(fabric, port, "subnet", NULL, 0), -ENOENT);
	assert_int_equal(netloc_port_attribute(fabric, NULL, "mtu", NULL, 0), -ENODATA);
	assert_int_equal(netloc_fabric_attribute(NULL, "time", NULL, 0), -ENODATA);
}

TEST(inventory_has_firmware_and_counters)
{
	struct netloc_snapshot *snapshot = open_source("inventory.xml");
	const struct netloc_fabric *whole = netloc_snapshot_next_fabric(snapshot, NULL);
	const struct netloc_port *port = port_in(whole, "gpu01:mlx5_0");
	const struct netloc_node *node = netloc_port_node(whole, port);
	uint64_t value = 0;
	char text[32];

	assert_int_equal(netloc_api_version(), NETLOC_API_VERSION);
	assert_true(netloc_node_attribute(whole, node, "firmware", text, sizeof(text)) > 0);
	assert_string_equal(text, "20.39.0102");
	assert_true(netloc_node_attribute(whole, node, "chip_model", text, sizeof(text)) > 0);
	assert_string_equal(text, "ConnectX-6");
	assert_int_equal(netloc_node_attribute(whole, node, "psid", text, sizeof(text)), -ENODATA);
	assert_int_equal(netloc_port_counter(whole, port, "xmit_data", &value), 0);
	assert_int_equal(value, 5000000000);
	assert_int_equal(netloc_port_counter(whole, port, "link_downs", &value), 1);
	assert_int_equal(value, 255);
	assert_int_equal(netloc_port_counter(whole, port, "rcv_data", &value), -ENODATA);
	assert_int_equal(netloc_port_counter(NULL, NULL, "rcv_data", &value), -ENODATA);
	assert_int_equal(netloc_port_counter(whole, port, "mtu", &value), -ENOENT);
	netloc_snapshot_close(snapshot);
}

TEST(model_finds_by_name_guid_and_lid)
{
	const struct netloc_node *node = netloc_fabric_find_node(fabric, "gpu02:mlx5_1");
	const struct netloc_port *port = netloc_node_find_port(fabric, node, 1);

	assert_ptr_equal(netloc_snapshot_find_fabric(pod, netloc_fabric_name(fabric)), fabric);
	assert_int_equal(netloc_node_kind(fabric, node), NETLOC_NODE_ADAPTER);
	assert_int_equal(netloc_node_guid(fabric, node), 0x0200000001000050);
	assert_string_equal(netloc_node_device(fabric, node), "mlx5_1");
	assert_string_equal(netloc_node_description(fabric, node), "gpu02 mlx5_1");
	assert_ptr_equal(netloc_node_host(fabric, node),
			 netloc_fabric_find_host(fabric, "GPU02.example.org"));
	assert_ptr_equal(netloc_fabric_find_node_by_guid(fabric, netloc_port_guid(fabric, port)),
			 node);
	assert_ptr_equal(netloc_fabric_find_port_by_guid(fabric, 0x0200000001000051), port);
	assert_ptr_equal(netloc_fabric_find_port_by_lid(fabric, netloc_port_lid(fabric, port)),
			 port);
	assert_int_equal(netloc_port_lmc(fabric, port), 0);
	assert_null(netloc_fabric_find_node(fabric, "gpu02"));
}

TEST(model_answers_null_as_unknown)
{
	struct netloc_snapshot *other = open_source(net_file());
	const struct netloc_port *foreign =
		port_in(netloc_snapshot_next_fabric(other, NULL), "leaf1");

	assert_null(node_name(port_in(fabric, "nobody")));
	assert_int_equal(netloc_port_number(fabric, foreign), -1);
	assert_null(netloc_fabric_next_cable(fabric, foreign));
	assert_null(netloc_host_leaf(NULL, netloc_fabric_next_host(NULL, NULL)));
	assert_int_equal(netloc_host_distance(fabric, NULL, NULL), -EINVAL);
	assert_int_equal(netloc_node_table_entry(NULL, NULL, 1), -ENODATA);
	netloc_snapshot_close(other);
}

static int note_switch(const struct netloc_fabric *in, const struct netloc_node *node, void *text)
{
	append(text, netloc_node_name(in, node));
	return netloc_node_tier(in, node) == 0 && strstr(text, "leaf2") ? 7 : 0;
}

TEST(model_visits_tiers_until_told_to_stop)
{
	char down[512] = "", up[512] = "";

	assert_int_equal(netloc_fabric_visit_tiers(fabric, NETLOC_FROM_TOP, note_switch, down), 7);
	assert_int_equal(netloc_fabric_visit_tiers(fabric, NETLOC_FROM_BOTTOM, note_switch, up), 7);
	assert_string_equal(down, "spine1 spine2 leaf1 leaf2");
	assert_string_equal(up, "leaf1 leaf2");
}

TEST(model_gives_coordinates_neighbours_and_provenance)
{
	const struct netloc_fabric *found;
	const struct netloc_host *host;
	unsigned coords[2] = { 9, 9 };
	char text[512] = "";

	assert_int_equal(netloc_snapshot_locate(pod, "gpu07", &found, &host, NULL), 0);
	assert_true(netloc_host_coords(found, host, coords, 1) == 2 && coords[0] == 1 &&
		    coords[1] == 9);
	for (const struct netloc_host *next = NULL;
	     (next = netloc_node_next_host(found, netloc_host_leaf(found, host), next));)
		append(text, netloc_host_name(found, next));
	assert_string_equal(text, "gpu05 gpu06 gpu07 gpu08");
	assert_int_equal(netloc_snapshot_locate(pod, NULL, &found, &host, NULL), -ENOENT);
	assert_true(netloc_fabric_time(fabric) > 0);
	assert_non_null(strstr(netloc_fabric_provenance(fabric, "command"), "gather"));
	assert_string_equal(netloc_fabric_meta(fabric, "rack"), "7");
	assert_null(netloc_fabric_gap(fabric, 0));
}

TEST(routes_follow_the_table_entries)
{
	const struct netloc_port *from = port_in(fabric, "gpu01:mlx5_0"),
				 *to = port_in(fabric, "gpu07:mlx5_0");
	struct netloc_route *route = netloc_route_new();

	assert_int_equal(netloc_route_walk(route, fabric, from, to, 0), NETLOC_ROUTE_OK);
	assert_int_equal(netloc_route_length(route), 4);
	for (size_t i = 1; i < 4; i++) {
		const struct netloc_port *out = netloc_route_cable(route, i);

		assert_int_equal(netloc_node_table_entry(fabric, netloc_port_node(fabric, out),
							 netloc_port_lid(fabric, to)),
				 netloc_port_number(fabric, out));
	}
	assert_ptr_equal(netloc_port_peer(fabric, netloc_route_cable(route, 3)), to);
	assert_null(netloc_route_cable(route, 4));
	assert_ptr_equal(netloc_route_slowest(route), from);
	netloc_route_free(route);
}

TEST(routes_that_are_broken_keep_what_works)
{
	struct netloc_snapshot *snapshot = open_source("broken.xml");
	const struct netloc_fabric *broken = netloc_snapshot_next_fabric(snapshot, NULL);
	const struct netloc_port *to = port_in(broken, "gpu07:mlx5_0");
	struct netloc_route *route = netloc_route_new();

	assert_int_equal(netloc_route_walk(route, broken, port_in(broken, "gpu01:mlx5_0"), to, 0),
			 NETLOC_ROUTE_UNREACHABLE);
	assert_int_equal(netloc_route_length(route), 3);
	assert_int_equal(netloc_node_table_entry(broken, netloc_fabric_find_node(broken, "leaf5"),
						 netloc_port_lid(broken, to)),
			 -EHOSTUNREACH);
	netloc_route_free(route);
	netloc_snapshot_close(snapshot);
}

/* More than are fetched at once, with broken ones and a port that is none among them. */
TEST(routes_walked_together_are_those_walked_alone)
{
	enum { PAIRS = 75 };
	struct netloc_snapshot *snapshot = open_source("broken.xml");
	const struct netloc_fabric *broken = netloc_snapshot_next_fabric(snapshot, NULL);
	const struct netloc_port *from[PAIRS], *to[PAIRS];
	struct netloc_route *routes[PAIRS], *alone = netloc_route_new();
	enum netloc_route_status statuses[PAIRS];
	unsigned seen = 0;

	for (int i = 0; i < PAIRS; i++) {
		char name[32];

		snprintf(name, sizeof(name), "gpu0%d:mlx5_%d", 1 + i % 8, i % 3);
		from[i] = port_in(broken, name);
		snprintf(name, sizeof(name), "gpu0%d:mlx5_0", 1 + i % 7);
		to[i] = i == 40 ? NULL : port_in(broken, name);
		routes[i] = netloc_route_new();
	}
	netloc_route_walk_many(routes, broken, from, to, PAIRS, statuses);
	for (int i = 0; i < PAIRS; i++) {
		assert_int_equal(statuses[i], netloc_route_walk(alone, broken, from[i], to[i], 0));
		for (size_t nth = 0; nth <= netloc_route_length(alone); nth++)
			assert_ptr_equal(netloc_route_cable(routes[i], nth),
					 netloc_route_cable(alone, nth));
		seen |= 1U << statuses[i];
		netloc_route_free(routes[i]);
	}
	assert_int_equal(seen, 1 << NETLOC_ROUTE_OK | 1 << NETLOC_ROUTE_NO_LID |
				       1 << NETLOC_ROUTE_UNREACHABLE);
	netloc_route_free(alone);
	netloc_snapshot_close(snapshot);
}

/* ./overwrite writes over the files of ./copy. */
TEST(copied_over_it_stays_as_it_was_opened)
{
	struct netloc_snapshot *snapshot = open_source("copy");
	const struct netloc_fabric *opened = netloc_snapshot_next_fabric(snapshot, NULL);
	const struct netloc_host *host = NULL;
	const char *expected = getenv("HOST_COUNT");
	long count = 0;

	/* NOLINTNEXTLINE(cert-env33-c): it stands for the admin. */
	assert_int_equal(system("sh overwrite"), 0);
	while ((host = netloc_fabric_next_host(opened, host)))
		count +=
			netloc_port_peer(opened, netloc_host_next_port(opened, host, NULL)) != NULL;
	assert_int_equal(count, expected ? strtol(expected, NULL, 10) : -1);
	netloc_snapshot_close(snapshot);
}

static void *measure(void *is_right)
{
	static const int expected[] = { 0, 3, 1, 0, 3, 0, 3, 3, 1, 3, 0, 1, 0, 3, 1, 0 };
	const char *const names[] = { "gpu01", "gpu07", "gpu02", "gpu01" };
	const struct netloc_host *hosts[4];
	int matrix[16];

	*(bool *)is_right = true;
	for (int round = 0; round < 200; round++) {
		for (int i = 0; i < 4; i++)
			hosts[i] = netloc_fabric_find_host(fabric, names[i]);
		*(bool *)is_right &= !netloc_host_distances(fabric, hosts, 4, matrix) &&
				     !memcmp(matrix, expected, sizeof(matrix)) &&
				     netloc_host_distance(fabric, hosts[1], hosts[2]) == 3;
	}
	return NULL;
}

TEST(routes_have_distances_for_every_thread)
{
	pthread_t threads[8];
	bool is_right[8];

	for (int i = 0; i < 8; i++)
		assert_int_equal(pthread_create(&threads[i], NULL, measure, &is_right[i]), 0);
	for (int i = 0; i < 8; i++)
		assert_true(!pthread_join(threads[i], NULL) && is_right[i]);
}

static hwloc_topology_t load_host(const char *name)
{
	hwloc_topology_t topology = NULL;

	assert_int_equal(netloc_hwloc_load_host(pod, name, &topology, NULL), 0);
	return topology;
}

static hwloc_obj_t device_in(hwloc_topology_t topology, const char *name)
{
	hwloc_obj_t device = NULL;

	while ((device = hwloc_get_next_osdev(topology, device)) && strcmp(device->name, name) != 0)
		continue;
	return device;
}

TEST(hwloc_devices_and_ports_find_each_other)
{
	hwloc_topology_t topology = load_host("gpu06");
	const struct netloc_port *port = port_in(fabric, "gpu06:mlx5_2");
	const struct netloc_fabric *found;
	const struct netloc_host *host;

	assert_int_equal(netloc_hwloc_locate(pod, topology, &found, &host, NULL), 0);
	assert_string_equal(netloc_host_name(found, host), "gpu06");
	assert_ptr_equal(netloc_hwloc_device_port(fabric, device_in(topology, "mlx5_2"), 0), port);
	assert_null(netloc_hwloc_device_port(fabric, device_in(topology, "mlx5_2"), 2));
	assert_null(netloc_hwloc_device_port(fabric, device_in(topology, "nvml2"), 0));
	assert_ptr_equal(netloc_hwloc_port_device(fabric, port, topology),
			 device_in(topology, "mlx5_2"));
	assert_null(netloc_hwloc_port_device(fabric, port_in(fabric, "gpu05:mlx5_2"), topology));
	assert_ptr_equal(
		netloc_hwloc_port_near_object(fabric, topology, device_in(topology, "nvml2")),
		port);
	hwloc_topology_destroy(topology);
}

TEST(hwloc_cores_share_out_the_ports_of_their_package)
{
	hwloc_topology_t topology = load_host("gpu06");

	for (int i = 0; i < 4; i++) {
		hwloc_const_cpuset_t cpuset =
			hwloc_get_obj_by_type(topology, HWLOC_OBJ_CORE, i)->cpuset;

		assert_int_equal(netloc_port_rail(fabric, netloc_hwloc_port_near_cpuset(
								  fabric, topology, cpuset)),
				 i);
	}
	hwloc_topology_destroy(topology);
}

static void assert_path(const struct netloc_fabric *in, hwloc_topology_t a, hwloc_obj_t from,
			hwloc_topology_t b, hwloc_obj_t to, bool is_routed, const char *expected)
{
	struct netloc_path *path = NULL;
	char text[512] = "";

	assert_int_equal(netloc_path_new(in, a, from, b, to, &path, NULL), 0);
	for (size_t i = 0; i < netloc_path_length(path); i++) {
		hwloc_obj_t object = netloc_path_object(path, i);

		if (object)
			append(text, object->type == HWLOC_OBJ_OS_DEVICE
					     ? object->name
					     : hwloc_obj_type_string(object->type));
		else
			append(text, netloc_node_name(
					     in, netloc_port_node(in, netloc_path_cable(path, i))));
	}
	assert_string_equal(text, expected);
	assert_int_equal(netloc_path_is_routed(path), is_routed);
	netloc_path_free(path);
}

TEST(hwloc_paths_lead_from_object_to_object)
{
	const char *across =
		"nvml3 PCIDev Bridge PCIDev mlx5_3 gpu01 leaf4 spine1 leaf5 mlx5_0 PCIDev Bridge Bridge Package Core";
	hwloc_topology_t a = load_host("gpu01"), b = load_host("gpu07");
	hwloc_obj_t gpu = device_in(a, "nvml3"), core = hwloc_get_obj_by_type(b, HWLOC_OBJ_CORE, 0);
	struct netloc_snapshot *cables = open_source(net_file());

	assert_path(netloc_snapshot_next_fabric(cables, NULL), a, gpu, b, core, false, across);
	assert_path(fabric, a, device_in(a, "mlx5_0"), b, device_in(b, "mlx5_0"), true,
		    "mlx5_0 gpu01 leaf1 spine1 leaf5 mlx5_0");
	assert_path(fabric, b, core, b, hwloc_get_obj_by_type(b, HWLOC_OBJ_CORE, 3), true,
		    "Core Package Machine Package Core");
	assert_int_equal(netloc_hwloc_load_host(cables, "gpu01", &a, NULL), -ENOENT);
	netloc_snapshot_close(cables);
	hwloc_topology_destroy(a);
	hwloc_topology_destroy(b);
}

static void note_message(const char *level, const char *message, void *text)
{
	append(text, level);
	append(text, message);
}

TEST(opening_follows_the_options)
{
	struct netloc_snapshot *snapshot;
	const struct netloc_fabric *found;
	const struct netloc_host *host;
	struct netloc_ctx *ctx;
	char heard[512] = "";

	assert_int_equal(netloc_ctx_new(&ctx, NULL), 0);
	assert_string_equal(netloc_ctx_get(ctx, "window"), "4");
	assert_int_equal(netloc_ctx_set(ctx, "window", "0", NULL), -EINVAL);
	assert_int_equal(netloc_ctx_set(ctx, "widow", "1", NULL), -ENOENT);
	assert_false(netloc_ctx_set(ctx, "source", getenv("SNAPSHOT"), NULL) ||
		     netloc_ctx_set(ctx, "host", "gpu03", NULL) ||
		     netloc_ctx_set(ctx, "hwloc_dir", "nonsense", NULL));
	netloc_ctx_set_log(ctx, note_message, heard);
	assert_int_equal(netloc_snapshot_open(ctx, NULL, &snapshot, NULL), 0);
	netloc_ctx_free(ctx);
	assert_non_null(strstr(heard, "warning skipped"));
	assert_int_equal(netloc_snapshot_locate(snapshot, NULL, &found, &host, NULL), 0);
	assert_string_equal(netloc_host_name(found, host), "gpu03");
	netloc_snapshot_close(snapshot);
}

TEST(opening_names_what_fails)
{
	struct netloc_snapshot *snapshot = NULL;
	struct netloc_error err;

	assert_int_equal(netloc_snapshot_open(NULL, "nowhere", &snapshot, &err), -ENOENT);
	assert_non_null(strstr(err.text, "nowhere"));
	assert_true(netloc_snapshot_open(NULL, "nonsense", &snapshot, NULL) < 0);
	assert_null(snapshot);
	assert_true(netloc_snapshot_save(pod, "nonsense/below", &err) < 0);
	assert_non_null(strstr(err.text, "nonsense"));
}

TEST(saving_takes_any_source)
{
	struct netloc_snapshot *dump = open_source(net_file()), *live = open_source("live");

	assert_int_equal(netloc_snapshot_save(pod, "from-snapshot", NULL), 0);
	assert_int_equal(netloc_snapshot_save(dump, "from-dump", NULL), 0);
	assert_int_equal(netloc_snapshot_save(live, "from-live", NULL), 0);
	netloc_snapshot_close(dump);
	netloc_snapshot_close(live);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(model_iterates),
		cmocka_unit_test(model_gives_attributes_by_name),
		cmocka_unit_test(inventory_has_firmware_and_counters),
		cmocka_unit_test(model_finds_by_name_guid_and_lid),
		cmocka_unit_test(model_answers_null_as_unknown),
		cmocka_unit_test(model_visits_tiers_until_told_to_stop),
		cmocka_unit_test(model_gives_coordinates_neighbours_and_provenance),
		cmocka_unit_test(routes_follow_the_table_entries),
		cmocka_unit_test(routes_that_are_broken_keep_what_works),
		cmocka_unit_test(routes_walked_together_are_those_walked_alone),
		cmocka_unit_test(copied_over_it_stays_as_it_was_opened),
		cmocka_unit_test(routes_have_distances_for_every_thread),
		cmocka_unit_test(hwloc_devices_and_ports_find_each_other),
		cmocka_unit_test(hwloc_cores_share_out_the_ports_of_their_package),
		cmocka_unit_test(hwloc_paths_lead_from_object_to_object),
		cmocka_unit_test(opening_follows_the_options),
		cmocka_unit_test(opening_names_what_fails),
		cmocka_unit_test(saving_takes_any_source),
	};
	int failed;

	if (argc != 2 || netloc_snapshot_open(NULL, getenv("SNAPSHOT"), &pod, NULL) < 0)
		return 2;
	fabric = netloc_snapshot_next_fabric(pod, NULL);
	cmocka_set_test_filter(argv[1]);
	failed = cmocka_run_group_tests(tests, NULL, NULL);
	netloc_snapshot_close(pod);
	return failed;
}
