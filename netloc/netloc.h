/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * libnetloc: the InfiniBand fabric, for programs. Build with `pkg-config --cflags --libs netloc`.
 *
 * An open snapshot never changes, so any number of threads may query it. It lends every fabric,
 * host, node, port and string that you get from it, until it is closed. A host, a node or a port
 * is always passed with its fabric. Given NULL for one of these or for the fabric, a getter
 * answers as for something unknown, so calls can be chained and checked once.
 *
 * A function that can fail returns 0 or a negative errno. None prints, exits or aborts.
 */
#ifndef NETLOC_NETLOC_H
#define NETLOC_NETLOC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The interface that this header has: major << 16 | minor << 8. Release 1.0 lacks the macro. */
#define NETLOC_API_VERSION 0x00010100
/** The same of the library that is running. @since 1.1 */
unsigned netloc_api_version(void);

struct netloc_ctx; /**< Options for opening a snapshot */
struct netloc_snapshot; /**< The fabrics of one source */
struct netloc_fabric; /**< One subnet */
struct netloc_host; /**< A machine's adapters on one fabric */
struct netloc_node; /**< A switch, an adapter or a router */
struct netloc_port;
struct netloc_route;

/** The reason for a failure, as one line for a person. Any `err` argument may be NULL. */
struct netloc_error {
	char text[1024];
};

/* Options */

/** Make a context from netloc.conf and the NETLOC_* variables; -EINVAL if a setting is bad. */
int netloc_ctx_new(struct netloc_ctx **ctxp, struct netloc_error *err);
void netloc_ctx_free(struct netloc_ctx *ctx);
/** Set an option that `netloc config` lists; -ENOENT if there is none, -EINVAL for a bad value. */
int netloc_ctx_set(struct netloc_ctx *ctx, const char *name, const char *value,
		   struct netloc_error *err);
/** An option's value, until it is set again; NULL if there is no such option. */
const char *netloc_ctx_get(const struct netloc_ctx *ctx, const char *name);

/** `level` is "error", "warning", "info" or "debug". */
typedef void netloc_log_fn(const char *level, const char *message, void *arg);
/** Hear what the log_level option lets through, such as that a file was passed over. */
void netloc_ctx_set_log(struct netloc_ctx *ctx, netloc_log_fn *log, void *arg);

/* Snapshots */

/**
 * Open a source. A snapshot with a valid index is mapped, in constant time.
 * @param ctx    May be NULL for what netloc_ctx_new() gives. It may be freed afterwards.
 * @param source A snapshot, a file or directory of any format that `netloc` reads, or "live", which
 *               runs the scanner. NULL is the source option, and then the system's snapshot.
 * @param[out] snapshotp Set on success only.
 * @return 0, -ENOENT if there is no such source, or another -errno. Gaps are no failure.
 */
int netloc_snapshot_open(const struct netloc_ctx *ctx, const char *source,
			 struct netloc_snapshot **snapshotp, struct netloc_error *err);
void netloc_snapshot_close(struct netloc_snapshot *snapshot);
/**
 * Store the fabrics and their hosts' topologies in a directory, as `netloc import` does.
 * @return 0, -EAGAIN if a fabric had too many gaps to replace the stored one, or another -errno.
 */
int netloc_snapshot_save(const struct netloc_snapshot *snapshot, const char *directory,
			 struct netloc_error *err);
/**
 * Find a host, on the fabric that the fabric option names or else on its main one.
 * @param name NULL for the host option, and then for this machine, by its GUIDs or its name.
 * @return 0, or -ENOENT if it is on none.
 */
int netloc_snapshot_locate(const struct netloc_snapshot *snapshot, const char *name,
			   const struct netloc_fabric **fabricp, const struct netloc_host **hostp,
			   struct netloc_error *err);

/* Iterating: pass NULL for the first, and get NULL after the last. */

const struct netloc_fabric *netloc_snapshot_next_fabric(const struct netloc_snapshot *snapshot,
							const struct netloc_fabric *previous);
/** In natural order of name. */
const struct netloc_host *netloc_fabric_next_host(const struct netloc_fabric *fabric,
						  const struct netloc_host *previous);
/** In order of GUID. */
const struct netloc_node *netloc_fabric_next_node(const struct netloc_fabric *fabric,
						  const struct netloc_node *previous);
/** Each cable once, as its end nearer the hosts; netloc_port_peer() is the other. */
const struct netloc_port *netloc_fabric_next_cable(const struct netloc_fabric *fabric,
						   const struct netloc_port *previous);
/** In rail order, the uncabled last. */
const struct netloc_port *netloc_host_next_port(const struct netloc_fabric *fabric,
						const struct netloc_host *host,
						const struct netloc_port *previous);
/** Those that the source tells of, by number. A switch has its addresses on port 0. */
const struct netloc_port *netloc_node_next_port(const struct netloc_fabric *fabric,
						const struct netloc_node *node,
						const struct netloc_port *previous);
/** The hosts that are cabled to a switch, each once, in natural order of name. */
const struct netloc_host *netloc_node_next_host(const struct netloc_fabric *fabric,
						const struct netloc_node *node,
						const struct netloc_host *previous);

enum netloc_direction { NETLOC_FROM_TOP, NETLOC_FROM_BOTTOM };
/** Return 0 to go on. */
typedef int netloc_visit_fn(const struct netloc_fabric *fabric, const struct netloc_node *node,
			    void *arg);
/**
 * Visit the switches tier by tier, and by name within a tier.
 * @return 0, what stopped the visit, or -ENOTSUP for a fabric without tiers, such as a torus.
 */
int netloc_fabric_visit_tiers(const struct netloc_fabric *fabric, enum netloc_direction direction,
			      netloc_visit_fn *visit, void *arg);

/* Finding: NULL if there is none, or if the name is ambiguous. */

const struct netloc_fabric *netloc_snapshot_find_fabric(const struct netloc_snapshot *snapshot,
							const char *name);
/** The name may have or lack its domain. */
const struct netloc_host *netloc_fabric_find_host(const struct netloc_fabric *fabric,
						  const char *name);
/** By "leaf3", "gpu07:mlx5_0", or a host that has one adapter. */
const struct netloc_node *netloc_fabric_find_node(const struct netloc_fabric *fabric,
						  const char *name);
/** By its own GUID, or one of its ports'. */
const struct netloc_node *netloc_fabric_find_node_by_guid(const struct netloc_fabric *fabric,
							  uint64_t guid);
const struct netloc_port *netloc_fabric_find_port_by_guid(const struct netloc_fabric *fabric,
							  uint64_t guid);
/** By any LID of its LMC range. */
const struct netloc_port *netloc_fabric_find_port_by_lid(const struct netloc_fabric *fabric,
							 unsigned lid);
const struct netloc_port *netloc_node_find_port(const struct netloc_fabric *fabric,
						const struct netloc_node *node, unsigned number);

/* Fabrics. What is unknown is NULL or 0, or -1 where 0 is a value. */

const char *netloc_fabric_name(const struct netloc_fabric *fabric);
/** When it was gathered, in seconds since 1970. */
int64_t netloc_fabric_time(const struct netloc_fabric *fabric);
/** How it was gathered, by a key that `netloc info` shows: "host", "user", "version"... */
const char *netloc_fabric_provenance(const struct netloc_fabric *fabric, const char *key);
/** What the admin stored with --meta. */
const char *netloc_fabric_meta(const struct netloc_fabric *fabric, const char *key);
/** What the source failed to tell, counting from 0. A complete fabric has no gap 0. */
const char *netloc_fabric_gap(const struct netloc_fabric *fabric, size_t nth);

/* Hosts */

const char *netloc_host_name(const struct netloc_fabric *fabric, const struct netloc_host *host);
/** The switch of its first rail. It changes when that cable is lost; its group does not. */
const struct netloc_node *netloc_host_leaf(const struct netloc_fabric *fabric,
					   const struct netloc_host *host);
/**
 * Its group in the tree that `netloc export slurm` writes. The leaves of a host's rails are one
 * group, so this holds while any rail is up.
 * @param level 0 for the group that holds it, 1 for the one above that, and so on.
 * @return A number that the hosts of that group share, and no other group of the snapshot has: fit
 * for MPI_Comm_split(). -ENOENT above the top.
 * @since 1.1
 */
int netloc_host_group(const struct netloc_fabric *fabric, const struct netloc_host *host,
		      unsigned level);
/**
 * That group's SwitchName; NULL above the top.
 * @since 1.1
 */
const char *netloc_host_group_name(const struct netloc_fabric *fabric,
				   const struct netloc_host *host, unsigned level);
/**
 * Its place in the tree, top first: a longer common prefix means nearer.
 * @return How many numbers it has, of which at most `capacity` are stored; 0 without tiers.
 */
size_t netloc_host_coords(const struct netloc_fabric *fabric, const struct netloc_host *host,
			  unsigned *coords, size_t capacity);
/**
 * The fewest switches between two hosts, by the cables: 0 within a host, 1 under one leaf.
 * It searches the fabric, so ask for many at once with netloc_host_distances().
 * @return That count, -EHOSTUNREACH if no cables join them, -EINVAL or -ENOMEM.
 */
int netloc_host_distance(const struct netloc_fabric *fabric, const struct netloc_host *a,
			 const struct netloc_host *b);
/**
 * The same for every two of some hosts, which may repeat.
 * @param[out] matrix count * count numbers, row by row; -1 where no cables lead.
 * @return 0, -EINVAL if one is no host of the fabric, or -ENOMEM.
 */
int netloc_host_distances(const struct netloc_fabric *fabric,
			  const struct netloc_host *const *hosts, size_t count, int *matrix);

/* Nodes */

enum netloc_node_kind {
	NETLOC_NODE_UNKNOWN,
	NETLOC_NODE_ADAPTER,
	NETLOC_NODE_SWITCH,
	NETLOC_NODE_ROUTER,
	NETLOC_NODE_AGGREGATION /**< A switch's SHARP engine */
};

enum netloc_node_kind netloc_node_kind(const struct netloc_fabric *fabric,
				       const struct netloc_node *node);
/** An adapter bears its host's name. */
const char *netloc_node_name(const struct netloc_fabric *fabric, const struct netloc_node *node);
/** An adapter's name within its host, like "mlx5_0". */
const char *netloc_node_device(const struct netloc_fabric *fabric, const struct netloc_node *node);
/** Free text, which the node's owner chooses; valid UTF-8. */
const char *netloc_node_description(const struct netloc_fabric *fabric,
				    const struct netloc_node *node);
uint64_t netloc_node_guid(const struct netloc_fabric *fabric, const struct netloc_node *node);
const struct netloc_host *netloc_node_host(const struct netloc_fabric *fabric,
					   const struct netloc_node *node);
/** 0 for a leaf switch. */
int netloc_node_tier(const struct netloc_fabric *fabric, const struct netloc_node *node);
/** The port by which a switch forwards a LID; -EHOSTUNREACH for none, -ENODATA if unknown. */
int netloc_node_table_entry(const struct netloc_fabric *fabric, const struct netloc_node *node,
			    unsigned lid);

/* Ports */

const struct netloc_node *netloc_port_node(const struct netloc_fabric *fabric,
					   const struct netloc_port *port);
/** The other end of its cable. */
const struct netloc_port *netloc_port_peer(const struct netloc_fabric *fabric,
					   const struct netloc_port *port);
int netloc_port_number(const struct netloc_fabric *fabric, const struct netloc_port *port);
uint64_t netloc_port_guid(const struct netloc_fabric *fabric, const struct netloc_port *port);
/** The first of its 2^LMC addresses. */
unsigned netloc_port_lid(const struct netloc_fabric *fabric, const struct netloc_port *port);
int netloc_port_lmc(const struct netloc_fabric *fabric, const struct netloc_port *port);
/** A host's cabled ports count from 0. */
int netloc_port_rail(const struct netloc_fabric *fabric, const struct netloc_port *port);
/** It has a cable, and is not known to be in another state than Active. */
bool netloc_port_is_active(const struct netloc_fabric *fabric, const struct netloc_port *port);
/** Its cable's data rate. */
uint32_t netloc_port_rate_mbps(const struct netloc_fabric *fabric, const struct netloc_port *port);

/*
 * Attributes: the plain values that a source gives, under the names and with the texts of JSON.
 * A fabric has subnet, time, managers, planes and adaptive_routing. A node has system_guid,
 * vendor_id, device_id, chip_model, firmware, psid, serial, part_number, adaptive_routing and
 * private_tables. A port has port_guid, lid, lmc, state, physical, mtu, width, speed, max_width,
 * max_speed, label, sm_state, sm_priority and pkeys.
 */

/**
 * Write an attribute into `text`, like snprintf().
 * @return Its length; -ENODATA if the source does not give it, or -ENOENT for no such name.
 * @since 1.1
 */
int netloc_fabric_attribute(const struct netloc_fabric *fabric, const char *name, char *text,
			    size_t size);
int netloc_node_attribute(const struct netloc_fabric *fabric, const struct netloc_node *node,
			  const char *name, char *text, size_t size);
int netloc_port_attribute(const struct netloc_fabric *fabric, const struct netloc_port *port,
			  const char *name, char *text, size_t size);

/**
 * A port's counter, such as "symbol_errors", as the source gave it. "xmit_data" and "rcv_data"
 * are in 4-byte words.
 * @param[out] value Set on success only.
 * @return 0; 1 if the counter has stopped at its highest value; -ENODATA if the source does not
 *         give it, or -ENOENT for no such name.
 * @since 1.1
 */
int netloc_port_counter(const struct netloc_fabric *fabric, const struct netloc_port *port,
			const char *name, uint64_t *value);

/* Routes. They follow the forwarding tables; adaptive routing may take other paths. */

enum netloc_route_status {
	NETLOC_ROUTE_OK,
	NETLOC_ROUTE_NO_LID, /**< The destination has no address */
	NETLOC_ROUTE_NO_TABLE, /**< The entry that decides is unknown */
	NETLOC_ROUTE_UNREACHABLE, /**< The entry says "no route" */
	NETLOC_ROUTE_LINK_DOWN, /**< The packet is sent to a port without a working link */
	NETLOC_ROUTE_LOOP,
	NETLOC_ROUTE_WRONG_DESTINATION
};

/** Room for one route at a time, for one thread; NULL without memory. */
struct netloc_route *netloc_route_new(void);
void netloc_route_free(struct netloc_route *route);
/**
 * Follow a packet between two ports. A switch takes part by its port 0. A broken route keeps the
 * part that works.
 * @param lid One of the LIDs of `to`, or 0 for its first.
 */
enum netloc_route_status netloc_route_walk(struct netloc_route *route,
					   const struct netloc_fabric *fabric,
					   const struct netloc_port *from,
					   const struct netloc_port *to, unsigned lid);
/**
 * Follow a packet from each `from[i]` to the first LID of `to[i]`, into `routes[i]`. On a large
 * fabric this is several times as fast as a call for each, from about 32 pairs on.
 * @param[out] statuses Receives each route's status.
 * @since 1.1
 */
void netloc_route_walk_many(struct netloc_route *const *routes, const struct netloc_fabric *fabric,
			    const struct netloc_port *const *from,
			    const struct netloc_port *const *to, size_t count,
			    enum netloc_route_status *statuses);
/** How many cables it crosses. */
size_t netloc_route_length(const struct netloc_route *route);
/** One of them, counting from 0, as the port that sends; NULL past the last. */
const struct netloc_port *netloc_route_cable(const struct netloc_route *route, size_t nth);
/** Its slowest cable, the first of equals; NULL if no rate is known. */
const struct netloc_port *netloc_route_slowest(const struct netloc_route *route);

#ifdef __cplusplus
}
#endif

#endif
