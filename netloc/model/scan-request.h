/* SPDX-License-Identifier: BSD-3-Clause */
/* What a parent and the scanner tell each other. This header needs no InfiniBand library. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "netloc/model/counters.h"

/* Changes with any of these records, so that a parent and a scanner of two versions notice. */
#define NLI_REQUEST_MAGIC UINT64_C(0x4e4c5343414e0005)
#define NLI_DEVICE_NAME_SIZE 64
#define NLI_INTERVAL_MAX_S 3600

enum nli_request_kind {
	NLI_REQUEST_LIST_PORTS, /* answered by a frame for each local port; no MAD is sent */
	NLI_REQUEST_SCAN, /* answered by facts */
	NLI_REQUEST_POLL, /* followed by its ports, and answered by their results */
};

enum nli_scan_flag {
	NLI_SCAN_TABLES = 1,
	NLI_SCAN_COUNTERS = 2,
	NLI_SCAN_OWN_WALK = 4, /* do without libibnetdisc */
	NLI_SCAN_FIRMWARE = 8,
	NLI_SCAN_PKEYS = 16,
};

struct nli_request {
	uint64_t magic;
	uint64_t m_key;
	char device[NLI_DEVICE_NAME_SIZE];
	uint32_t port;
	uint32_t kind;
	uint32_t flags;
	uint32_t window;
	uint32_t timeout_ms;
	uint32_t retries;
	uint32_t mads_per_s; /* 0 for no limit */
	uint32_t interval_ms; /* between two readings of the counters; 0 for one */
	uint32_t deadline_s;
	uint32_t port_count; /* of a poll */
};

#define NLI_POLL_PORTS_MAX 1000000

/* Those of one switch stand together. */
struct nli_poll_port {
	uint64_t guid; /* of its node */
	uint32_t peer; /* of an adapter: the position of its switch port; otherwise NLI_NONE */
	uint16_t lid; /* at which it answers; 0 if it is not to be asked */
	uint8_t number;
	uint8_t is_switch;
};

enum nli_poll_status {
	NLI_POLL_OK,
	NLI_POLL_NO_LINK, /* its switch port is not active, so it was not asked */
	NLI_POLL_NO_LID,
	NLI_POLL_NO_ANSWER,
	NLI_POLL_OTHER_GUID, /* its LID is now another port's */
	NLI_POLL_BEHIND_SILENCE, /* its switch does not answer, so it was not asked */
	NLI_POLL_STATUSES,
};

/* In each, 0 is unknown. */
struct nli_poll_result {
	struct nli_counters counters;
	uint8_t status;
	uint8_t state, lanes, speed;
	uint32_t unused;
};

/* Can a scan start from a local port? In rising order of promise. */
enum nli_port_status {
	NLI_LOCAL_NOT_INFINIBAND,
	NLI_LOCAL_DOWN,
	NLI_LOCAL_NO_SMI,
	NLI_LOCAL_NO_SM,
	NLI_LOCAL_CANNOT_OPEN,
	NLI_LOCAL_READY,
};

struct nli_local_port {
	uint64_t guid;
	uint64_t subnet;
	char device[NLI_DEVICE_NAME_SIZE];
	uint32_t number;
	uint32_t status;
	int32_t open_errno;
	uint32_t unused;
};

/* By the kernel's name for the device, or by the one that rdma-core's udev rule gives it. */
static inline bool nli_is_omni_path(const char *device)
{
	return !strncmp(device, "hfi1", 4) || !strncmp(device, "opa", 3);
}
