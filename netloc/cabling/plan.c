/* SPDX-License-Identifier: BSD-3-Clause */
/* From a plan's rows to expected cables. */
#include "netloc/cabling/plan.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/cabling/plan-names.h"
#include "netloc/model/lookup.h"

/* A row as one fabric understands it. */
struct resolved {
	const struct nli_plan_row *row;
	struct nli_cabling *cabling; /* NULL once it is left out */
	struct nli_expected_end ends[2];
	uint32_t hosts[2]; /* where only the host is known; otherwise NLI_NONE */
	bool is_anchored; /* the fabric has a switch that it names */
};

struct application {
	struct nli_cabling *cablings;
	struct nli_plan_names *names;
	size_t count;
	struct resolved *rows;
	size_t row_count;
};

static struct nli_path place_of(const struct nli_plan_row *row)
{
	return row->line ? nli_path("%s:%u", row->file, row->line) : nli_path("%s", row->file);
}

static void add_fault(struct resolved *resolved, const char *format, ...) NLI_PRINTF(2, 3);
static void add_fault(struct resolved *resolved, const char *format, ...)
{
	struct nli_cabling *cabling = resolved->cabling;
	struct netloc_error fault;
	const char *kept;
	va_list args;

	va_start(args, format);
	nli_error_vset(&fault, format, args);
	va_end(args);
	nli_error_set(&fault, "%s: %s", place_of(resolved->row).text, fault.text);
	kept = nli_cabling_text(cabling, fault.text);
	cabling->failed |= NLI_PUSH(&cabling->plan_faults, kept) < 0;
	resolved->cabling = NULL;
}

/* A host is on several fabrics, so a switch tells more; and a cable that is there, most. */
static unsigned score(const struct netloc_fabric *fabric, const struct nli_plan_match *matches)
{
	uint32_t ports[2];
	unsigned sum = 0;

	for (int end = 0; end < 2; end++) {
		ports[end] =
			nli_node_port(nli_node(fabric, matches[end].node), matches[end].number);
		sum += (matches[end].kind != NLI_MATCH_NOTHING) +
		       (matches[end].kind == NLI_MATCH_PORT) +
		       4 * nli_is_switch(fabric, matches[end].node);
	}
	return sum + (ports[1] != NLI_NONE && nli_port(fabric, ports[0])->peer == ports[1]);
}

/* What the fabric lacks is a switch if it is named like one, or else if its port looks like one's.
 */
static enum nli_kind guess_kind(const struct nli_cabling *cabling,
				const struct nli_plan_match *match,
				const struct nli_plan_match *other)
{
	const struct netloc_fabric *fabric = cabling->fabric;
	struct nli_label stem = nli_name_stem(match->name);

	if (*match->device || match->kind == NLI_MATCH_HOST)
		return NLI_KIND_ADAPTER;
	if (other->host != NLI_NONE || *other->device)
		return NLI_KIND_SWITCH;
	NLI_EACH_NODE(fabric, node)
		if (!strcmp(stem.text, nli_name_stem(nli_node_name(fabric, node)).text))
			return nli_is_switch(fabric, node) ? NLI_KIND_SWITCH : NLI_KIND_ADAPTER;
	return match->number > 2 ? NLI_KIND_SWITCH : NLI_KIND_ADAPTER;
}

static void set_end(struct resolved *resolved, const struct nli_plan_match *matches, int end)
{
	const struct nli_plan_match *match = &matches[end];
	const struct nli_plan_end *written = &resolved->row->ends[end];
	struct nli_cabling *cabling = resolved->cabling;
	struct nli_expected_node absent = { written->guid, .name = match->name,
					    .device = match->device, .kind = written->kind,
					    .tier = NLI_NO_TIER };
	uint32_t node;

	if (match->kind == NLI_MATCH_PORT) {
		node = nli_cabling_present(cabling, match->node);
	} else {
		node = nli_cabling_find_absent(cabling, absent.name, absent.device);
		if (node == NLI_NONE && !absent.kind)
			absent.kind = (uint8_t)guess_kind(cabling, match, &matches[!end]);
		if (node == NLI_NONE)
			node = nli_cabling_absent(cabling, absent);
	}
	resolved->ends[end] = (struct nli_expected_end){ node, (uint8_t)match->number };
	resolved->hosts[end] = match->kind == NLI_MATCH_HOST ? match->host : NLI_NONE;
	resolved->is_anchored |=
		nli_is_switch(cabling->fabric, match->node) ||
		(matches[0].kind == NLI_MATCH_PORT && matches[1].kind == NLI_MATCH_PORT);
}

static void resolve(const struct application *application, struct resolved *resolved)
{
	struct nli_plan_match best[2] = { 0 };
	unsigned most = 0;

	for (size_t i = 0; i < application->count; i++) {
		const struct nli_plan_match matches[] = {
			nli_plan_names_find(&application->names[i], &resolved->row->ends[0]),
			nli_plan_names_find(&application->names[i], &resolved->row->ends[1]),
		};
		unsigned points = 1 + score(application->names[i].fabric, matches);

		if (points <= most)
			continue;
		most = points;
		resolved->cabling = &application->cablings[i];
		memcpy(best, matches, sizeof(best));
	}
	for (int end = 0; end < 2 && resolved->cabling; end++) {
		const struct nli_plan_end *written = &resolved->row->ends[end];

		if (!*written->device)
			add_fault(resolved, "only one end is filled in");
		else if (best[end].kind == NLI_MATCH_AMBIGUOUS)
			add_fault(resolved, "several nodes are called '%s'; write a GUID",
				  written->device);
		else if (best[end].kind == NLI_MATCH_BAD_PORT)
			add_fault(resolved, "%s has no port '%s'",
				  nli_node_label(resolved->cabling->fabric, best[end].node).text,
				  written->port);
	}
	for (int end = 0; end < 2 && resolved->cabling; end++)
		set_end(resolved, best, end);
}

/* Fail for a file of which no row has a switch of the fabric: it is another fabric's plan. */
static int check_files(const struct application *application, struct netloc_error *err)
{
	for (size_t first = 0, end; first < application->row_count; first = end) {
		const struct nli_plan_row *row = application->rows[first].row;
		bool is_anchored = false;

		for (end = first;
		     end < application->row_count && application->rows[end].row->file == row->file;
		     end++)
			is_anchored |= application->rows[end].is_anchored;
		if (!is_anchored)
			return nli_fail(
				err, -ENOENT,
				"%s: the cable from '%s' port '%s' to '%s' port '%s' matches no switch port of the fabric, "
				"and nor does any other in the file; 'netloc export plan' shows the names",
				place_of(row).text, row->ends[0].device, row->ends[0].port,
				row->ends[1].device, row->ends[1].port);
	}
	return 0;
}

/* One end of a row. */
struct use {
	struct resolved *resolved;
	const struct nli_cabling *cabling;
	int end;
};

static int compare_ends(struct nli_expected_end a, struct nli_expected_end b)
{
	return NLI_ORDER_2(a.node, b.node, a.number, b.number);
}

static int compare_ports(const struct use *a, const struct use *b)
{
	if (a->cabling != b->cabling)
		return NLI_ORDER(a->cabling, b->cabling);
	return compare_ends(a->resolved->ends[a->end], b->resolved->ends[b->end]);
}

static int compare_uses(const void *first, const void *second)
{
	const struct use *a = first, *b = second;
	int order = compare_ports(a, b);

	return order ? order : NLI_ORDER_2(a->resolved, b->resolved, a->end, b->end);
}

/* A cable may be listed again, from either end. Of two different ones, neither can be believed. */
static void settle_port(const struct use *uses, size_t count)
{
	struct resolved *first = uses->resolved;
	bool is_disputed = false;

	for (const struct use *use = uses + 1; use < uses + count; use++) {
		const struct nli_plan_end *written = &use->resolved->row->ends[use->end];

		if (use->resolved != first &&
		    !compare_ends(first->ends[!uses->end], use->resolved->ends[!use->end])) {
			use->resolved->cabling = NULL;
		} else if (use->resolved->cabling) {
			add_fault(use->resolved, "'%s' port '%s' has another cable at %s",
				  written->device, written->port, place_of(first->row).text);
			is_disputed = true;
		}
	}
	if (is_disputed)
		first->cabling = NULL;
}

static int settle_ports(const struct application *application)
{
	struct use *uses = NLI_NEW(struct use, 2 * application->row_count);
	size_t count = 0;

	if (!uses)
		return -ENOMEM;
	for (struct resolved *row = application->rows;
	     row < application->rows + application->row_count; row++)
		for (int end = 0; end < 2 && row->cabling; end++)
			if (row->ends[end].number &&
			    (row->row->line ||
			     nli_end_port(row->cabling, row->ends[end]) != NLI_NONE))
				uses[count++] = (struct use){ row, row->cabling, end };
	nli_sort(uses, count, sizeof(*uses), compare_uses);
	for (size_t first = 0, end; first < count; first = end) {
		for (end = first + 1; end < count && !compare_ports(&uses[first], &uses[end]);)
			end++;
		settle_port(uses + first, end - first);
	}
	free(uses);
	return 0;
}

/* Of a host's ports that no row has, the one on the planned cable; or with `is_last`, the only one.
 */
static uint32_t choose_port(const struct resolved *resolved, int end, const bool *is_taken,
			    bool is_last)
{
	const struct netloc_fabric *fabric = resolved->cabling->fabric;
	uint32_t far = nli_end_port(resolved->cabling, resolved->ends[!end]), port,
		 chosen = NLI_NONE;

	for (unsigned i = 0; (port = nli_host_port(fabric, resolved->hosts[end], i)) != NLI_NONE;
	     i++) {
		if (is_taken[port] || nli_port(fabric, port)->peer == NLI_NONE)
			continue;
		if (nli_port(fabric, port)->peer == far)
			return port;
		if (is_last && chosen == NLI_NONE && nli_port(fabric, far)->peer != NLI_NONE)
			chosen = port;
	}
	return chosen;
}

/* A plan may call a device "ibp61s0" where the fabric has "mlx5_1", or give only a slot's number.
 */
static void match_by_host(const struct application *application, struct nli_cabling *cabling)
{
	bool *is_taken = NLI_NEW(bool, nli_port_count(cabling->fabric));

	cabling->failed |= !is_taken;
	for (int round = 0; is_taken && round < 3; round++)
		for (size_t i = 0; i < 2 * application->row_count; i++) {
			struct resolved *row = &application->rows[i / 2];
			int end = (int)(i % 2);
			uint32_t port;

			if (row->cabling != cabling)
				continue;
			port = nli_end_port(cabling, row->ends[end]);
			if (round && row->hosts[end] != NLI_NONE)
				port = choose_port(row, end, is_taken, round == 2);
			if (port == NLI_NONE)
				continue;
			is_taken[port] = true;
			row->hosts[end] = NLI_NONE;
			row->ends[end] = (struct nli_expected_end){
				nli_cabling_present(cabling, nli_port(cabling->fabric, port)->node),
				nli_port(cabling->fabric, port)->number
			};
		}
	free(is_taken);
}

/* A row of which the fabric has no switch is still of use if another row places that switch. */
static void add_cables(const struct application *application, struct nli_cabling *cabling)
{
	bool *is_placed = NLI_NEW(bool, cabling->nodes.count);
	struct resolved *end = application->rows + application->row_count;

	cabling->failed |= !is_placed;
	if (cabling->failed) {
		free(is_placed);
		return;
	}
	for (const struct resolved *row = application->rows; row < end; row++)
		for (int i = 0; i < 2 && row->cabling == cabling && row->is_anchored; i++)
			is_placed[row->ends[i].node] |=
				nli_end_node(cabling, row->ends[i])->kind == NLI_KIND_SWITCH;
	for (struct resolved *row = application->rows; row < end; row++) {
		if (row->cabling != cabling)
			continue;
		if (row->is_anchored || is_placed[row->ends[0].node] ||
		    is_placed[row->ends[1].node])
			nli_cabling_add_cable(cabling, (struct nli_expected_cable){
							       { row->ends[0], row->ends[1] },
							       NLI_PLANNED,
							       .file = row->row->file,
							       .line = row->row->line });
		else
			add_fault(row, "neither '%s' nor '%s' is a switch of the fabric",
				  row->row->ends[0].device, row->row->ends[1].device);
	}
	free(is_placed);
}

int nli_plan_apply(const struct nli_plan *plan, struct nli_cabling *cablings, size_t count,
		   struct netloc_error *err)
{
	struct application application = { cablings, NLI_NEW(struct nli_plan_names, count), count,
					   NLI_NEW(struct resolved, plan->rows.count),
					   plan->rows.count };
	int rc = application.names && application.rows ? 0 : -ENOMEM;

	for (size_t i = 0; i < count && !rc; i++)
		rc = nli_plan_names_init(&application.names[i], cablings[i].fabric);
	for (size_t i = 0; i < plan->rows.count && !rc; i++) {
		application.rows[i].row = &plan->rows.items[i];
		resolve(&application, &application.rows[i]);
	}
	if (!rc)
		rc = settle_ports(&application);
	if (!rc)
		rc = check_files(&application, err);
	for (size_t i = 0; i < count && !rc; i++) {
		match_by_host(&application, &cablings[i]);
		add_cables(&application, &cablings[i]);
	}
	for (size_t i = 0; i < count && application.names; i++)
		nli_plan_names_release(&application.names[i]);
	free(application.names);
	free(application.rows);
	return rc == -ENOMEM ? nli_fail_memory(err) : rc;
}
