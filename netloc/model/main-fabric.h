/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Which of several fabrics is a host's main one? That on which hosts usually have most bandwidth,
 * so that a host with rails down does not move to the storage fabric; and of equal ones, that on
 * which it has most itself. A fabric where it is on no switch comes last.
 */
#pragma once

#include "netloc/model/fabric.h"

/* The main fabric is the first with the highest rank. A host that a fabric lacks has rank 0. */
uint64_t nli_host_rank(const struct netloc_fabric *fabric, uint32_t host);
/* The same for a machine with these ports, which may be of several hosts that nothing names. */
uint64_t nli_ports_rank(const struct netloc_fabric *fabric, const uint32_t *ports, unsigned count);
/* The part of a rank that is the same for all hosts, above its low 32 bits. */
uint64_t nli_fabric_rank(const struct netloc_fabric *fabric);
