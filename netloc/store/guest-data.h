/* SPDX-License-Identifier: BSD-3-Clause */
/* Working out what guests need of a snapshot's fabrics; see netloc/model/guest-data.h. */
#pragma once

#include "netloc/open/open.h"

struct nli_guest_update {
	struct netloc_fabric **fabricp; /* it is replaced if it is mapped and changes */
	const struct netloc_fabric *stored; /* the record whose baseline it has; or NULL */
	const char *path; /* of its XML, for the caller */
};

/* For all fabrics of a snapshot, in its order. Without a directory, there are no faults. */
int nli_guest_data_update(struct nli_guest_update *updates, size_t count, const char *directory,
			  struct netloc_error *err);
/* The same for sources that were just opened, unless their indexes have it. */
int nli_guest_data_complete(const struct netloc_ctx *ctx, struct nli_open_result *source,
			    bool with_faults, struct netloc_error *err);
