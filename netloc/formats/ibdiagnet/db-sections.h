/* SPDX-License-Identifier: BSD-3-Clause */
/* The sections of ibdiagnet2.db_csv that we read, and the facts in their rows. Private to this
 * folder. */
#pragma once

#include "netloc/formats/common/counter-names.h"
#include "netloc/formats/common/format.h"

enum nli_db_column {
	NO_COLUMN,
	NODE_GUID,
	NUMBER,
	DESCRIPTION,
	PORT_COUNT,
	NODE_TYPE,
	SYSTEM_GUID,
	PORT_GUID,
	DEVICE_ID,
	VENDOR_ID,
	PREFIX,
	LID,
	LMC,
	CAPABILITIES,
	WIDTH,
	SPEED,
	WIDTHS,
	SPEEDS,
	STATE,
	PHYSICAL,
	MTU,
	FAR_GUID,
	FAR_NUMBER,
	LABEL,
	SERIAL,
	PART_NUMBER,
	PSID,
	MAJOR,
	MINOR,
	SUBMINOR,
	SHORT_MAJOR,
	SHORT_MINOR,
	SHORT_SUBMINOR,
	SM_STATE,
	PRIORITY,
	ENTRY_PORT,
	PKEY,
	MEMBERSHIP,
	IS_ADAPTIVE,
	COLUMNS,
};

/* A column's titles, joined by "|". */
extern const char *const nli_db_titles[COLUMNS];

struct nli_db_row {
	const char *fields[COLUMNS]; /* empty for "N/A", and without the column */
	struct nli_node_fact node; /* only its GUID */
	struct nli_port_fact port; /* only that and its number */
	struct nli_named_counters named;
};

/* A number in decimal or hex, up to `max`. */
bool nli_db_get(const struct nli_db_row *row, enum nli_db_column column, uint64_t max,
		uint64_t *value);

struct nli_db_section {
	const char *name;
	bool (*read)(struct nli_dump *dump, struct nli_db_row *row); /* false for a damaged row */
	enum nli_db_column needs[3]; /* beside NODE_GUID; NUMBER is first, if at all */
};

/* The first of the sections. The last has no name. */
enum { NODES, PORTS, LINKS, SM_INFO };
extern const struct nli_db_section nli_db_sections[];

/* The reader's state begins with this. */
struct nli_db_facts {
	uint32_t ended; /* a bit for each section that was whole */
	bool has_prefix;
	NLI_ARRAY(struct nli_db_mark) marks;
};

/* Add what only several sections together tell, and free the marks. */
void nli_db_facts_end(struct nli_dump *dump);
