/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A row for each port with what is at its other end, as iblinkinfo and ibdiagnet's net_dump have.
 * They name a peer's port by its label, and some the peer by its LID, so a cable is two rows that
 * point at each other.
 */
#pragma once

#include "netloc/formats/common/format.h"

/* No adapter has more. */
#define NLI_ADAPTER_PORTS_MAX 4
/* PortInfo:NeighborMTU, for 4096 bytes. */
#define NLI_MTU_CODE_MAX 5

struct nli_row_end {
	uint64_t guid; /* of the port; 0 at both ends if the format gives none for the far one */
	uint16_t lid;
	char label[22]; /* empty at the far end of a port without a peer */
	char description[72];
};

struct nli_port_row {
	struct nli_row_end near, far;
	struct nli_port_fact port; /* its number is 0 while that is unknown */
	unsigned line;
	uint8_t kind; /* of its node */
	bool is_first; /* of its node's rows, which follow each other */
	bool far_is_switch; /* for nli_port_rows_add_cables() to find out */
};

struct nli_port_rows {
	NLI_ARRAY(struct nli_port_row) all;
};

/* Set a port's label, unless that only repeats its number or is "N/A". */
void nli_port_set_label(struct nli_builder *builder, struct nli_port_fact *port, const char *label);

/* The number of a switch's port; 0 if its label does not tell. */
uint8_t nli_switch_port_number(const char *label, bool in_split_mode);
/* Is this label of a part of a port, such as "7/2" or "1/32/2/1"? */
bool nli_is_split_label(const char *label);
/* The number of an adapter's port, which is cabled to the switch with this description. */
uint8_t nli_adapter_port_number(const char *label, const struct nli_port_fact *link,
				const char *switch_description);

/* Has the link one plane of a port that is spread over several? */
static inline bool nli_is_plane_link(const struct nli_port_fact *link)
{
	return link->speed == NLI_SPEED_XDR && link->lanes && link->lanes < 4;
}

/* The kind of a node that a file does not state, as far as one end of a cable shows it. */
uint8_t nli_row_end_kind(const struct nli_row_end *end);

/* One past the last row of the node whose first this is. */
struct nli_port_row *nli_port_rows_node_end(const struct nli_port_rows *rows,
					    struct nli_port_row *first);
/* Add the node and ports of the rows from `first` to before `end`, without their cables. */
void nli_port_rows_add_node(struct nli_builder *builder, const struct nli_port_row *first,
			    const struct nli_port_row *end, uint8_t declared_ports);
/* Add the cables, which reorders the rows. Without `has_adapters`, only switches have rows. */
void nli_port_rows_add_cables(struct nli_builder *builder, struct nli_port_rows *rows,
			      bool has_adapters);
