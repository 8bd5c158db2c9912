/* SPDX-License-Identifier: BSD-3-Clause */
/* In scope "summary": this machine's own cables, with those that it should have and their faults.
 */
#pragma once

#include "netloc/hwloc/position.h"

/* Light red, for a fault that is not on this machine's way. */
#define NLI_STYLE_OTHERS_FAULT "Background=#fde0dd"

struct nli_own_rail {
	uint32_t port; /* NLI_NONE if it has no cable */
	uint32_t leaf; /* that it is on, or should be on; NLI_NONE if the fabric lacks that */
	unsigned rail;
	const struct nli_fault *lost; /* where it has no cable */
	bool is_drawn;
};

struct nli_own_rails {
	const struct nli_position *position;
	struct nli_own_rail all[2 * NLI_OWN_PORTS_MAX]; /* by rail */
	unsigned count;
	bool is_main;
	unsigned first_colour; /* that of the first, so that two fabrics differ */
};

/* `name` is the machine's, for a fabric on which it has no cable left; it may be empty. */
void nli_own_rails_find(struct nli_own_rails *rails, const struct nli_attach_context *attach,
			const struct nli_position *position, const char *name);
/* That of its leaf. */
unsigned nli_own_rail_colour(const struct nli_own_rails *rails, const struct nli_own_rail *rail);
bool nli_fault_is_own(const struct nli_own_rails *rails, const struct nli_fault *fault);

/*
 * Give each rail of each fabric a link: under its OS device, or else in a box under `parent`.
 * Returns how many lines that box has.
 */
unsigned nli_attach_rails(const struct nli_attach_context *attach, struct nli_own_rails *fabrics,
			  hwloc_obj_t parent);

/* A box that is only its text. `style` may be empty. */
hwloc_obj_t nli_text_add(const struct nli_attach_context *attach, hwloc_obj_t parent,
			 const char *style, const char *text);
/* A red box with a fault's mark and words, and the count of some `more` that have none. */
hwloc_obj_t nli_fault_add(const struct nli_attach_context *attach, hwloc_obj_t parent,
			  const struct nli_fault *fault, bool is_on_way, size_t more);
