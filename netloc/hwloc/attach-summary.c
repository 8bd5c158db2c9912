/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Scope "summary": the fabric as one host sees it, in boxes that fit a screen. The groups above the
 * host are open, one inside the other, down to its leaves. The others are a line each, or share
 * one.
 */
#include <string.h>
#include <time.h>

#include "netloc/hwloc/attach-rails.h"
#include "netloc/hwloc/attach.h"
#include "netloc/hwloc/compat.h"
#include "netloc/hwloc/objects.h"
#include "netloc/model/guest-data.h"
#include "netloc/model/route.h"
#include "netloc/util/hostlist.h"

#define HOSTS_WIDTH 64
/* The lines that a fabric's leaves share for their hosts, and for their faults. */
#define LEAF_LINES 8
#define FAULTS_SHOWN 3
#define GROUPS_SHOWN_MAX 12
/* The lines of all fabrics. At lstopo's own font size, so many are about 1,300 pixels high. */
#define LINES_MAX 38
#define OLD_S (25 * 3600)

struct summary {
	const struct nli_attach_context *attach;
	const struct nli_own_rails *rails;
	const struct netloc_fabric *fabric;
	unsigned leaves; /* the host's */
	uint32_t path[NLI_TREE_DEPTH_MAX]; /* the open groups, from the lowest */
	unsigned depth;
	unsigned leaf_lines; /* for the hosts of each, and as many for its faults */
	unsigned fault_lines, groups_shown; /* in each open group */
};

static hwloc_obj_t add_text(const struct summary *summary, hwloc_obj_t parent, const char *style,
			    struct nli_label text)
{
	return nli_text_add(summary->attach, parent, style, text.text);
}

/* Those of a switch, or with NLI_NONE of none. Another host's own cable is not on this one's way.
 */
static bool is_at(const struct summary *summary, const struct nli_fault *fault, uint32_t node,
		  uint32_t group, bool on_way)
{
	bool is_here = node != NLI_NONE ? fault->node == node : fault->group == group;
	bool is_own = is_here && nli_fault_is_own(summary->rails, fault);

	if (!is_here || (fault->is_note && !is_own))
		return false;
	if (node != NLI_NONE)
		return on_way == (is_own || !nli_fault_is_of_host(fault));
	if (nli_tree_group(summary->fabric, group)->level || group == NLI_NONE)
		return on_way && !nli_fault_is_of_host(fault);
	return on_way && fault->node == NLI_NONE && is_own;
}

static size_t count_faults(const struct summary *summary, uint32_t node, uint32_t group)
{
	size_t count = 0;

	NLI_EACH_FAULT(summary->fabric, fault)
		count += is_at(summary, fault, node, group, true) ||
			 is_at(summary, fault, node, group, false);
	return count;
}

/* The faults of a leaf or of a group, the host's way first. The last line counts the rest. */
static void add_faults(const struct summary *summary, hwloc_obj_t box, uint32_t node,
		       uint32_t group, unsigned lines)
{
	size_t left = count_faults(summary, node, group);

	for (int on_way = 1; on_way >= 0 && left; on_way--)
		NLI_EACH_FAULT(summary->fabric, fault) {
			if (!lines || !is_at(summary, fault, node, group, on_way))
				continue;
			left--;
			lines--;
			nli_fault_add(summary->attach, box, fault, on_way, lines ? 0 : left);
		}
}

/* "20 uplinks at 4xHDR". Without tiers, any cable to a switch counts. */
static struct nli_label uplinks_of(const struct netloc_fabric *fabric, uint32_t leaf)
{
	bool has_tier = nli_node(fabric, leaf)->tier != NLI_NO_TIER, are_equal = true;
	uint32_t rates[NLI_PORT_MAX + 1], count = 0, usual;
	struct nli_word rate;
	struct nli_label text;

	NLI_EACH_PORT(fabric, leaf, port)
		if (has_tier ? nli_is_uplink(fabric, port)
			     : nli_is_switch(fabric, nli_peer_node(fabric, port)))
			rates[count++] = nli_cable_rate(fabric, port)->lanes << 8 |
					 nli_cable_rate(fabric, port)->speed;
	usual = nli_commonest(rates, count);
	for (uint32_t i = 0; i < count; i++)
		are_equal &= rates[i] == usual;
	rate = nli_rate_name(usual >> 8, usual & UINT8_MAX);
	text = nli_counted(count, has_tier ? "uplink" : "switch cable");
	if (!*rate.text)
		return text;
	return nli_label("%s%s at %s", text.text, are_equal ? "" : ", most", rate.text);
}

static void add_lines(const struct summary *summary, hwloc_obj_t box, struct nli_label heading,
		      const char *list, struct nli_label ending)
{
	for (unsigned line = 1; line <= summary->leaf_lines && *list; line++) {
		size_t length = nli_hostlist_fit(list, HOSTS_WIDTH);
		const char *rest = list + length + (list[length] == ','), *end = ending.text;

		if (*rest)
			end = line < summary->leaf_lines ? "," : ",...";
		add_text(summary, box, "",
			 nli_label("%s%.*s%s", line == 1 ? heading.text : "", (int)length, list,
				   end));
		list = rest;
	}
}

static void add_hosts(const struct summary *summary, hwloc_obj_t box, uint32_t leaf)
{
	const struct netloc_fabric *fabric = summary->fabric;
	const char *items[NLI_PORT_MAX + 1];
	struct nli_texts names = { .items = items };
	struct nli_label ending = { "" };
	unsigned unnamed = 0;
	char *list;

	NLI_EACH_PORT(fabric, leaf, port) {
		uint32_t host = nli_node(fabric, nli_peer_node(fabric, port))->host;

		if (nli_host(fabric, host)->named)
			items[names.count++] = nli_host_name(fabric, host);
		else
			unnamed += host != NLI_NONE;
	}
	if (unnamed && !names.count)
		add_text(summary, box, "",
			 nli_label("%s without a host name", nli_counted(unnamed, "HCA").text));
	if (unnamed)
		ending = nli_label(", and %u unnamed", unnamed);
	nli_names_sort_unique(&names);
	list = nli_hostlist_compress(items, names.count);
	if (list)
		add_lines(summary, box, nli_label("%s: ", nli_counted(names.count, "host").text),
			  list, ending);
	free(list);
}

static bool is_first_on_leaf(const struct nli_own_rails *rails, const struct nli_own_rail *rail)
{
	const struct nli_own_rail *first = rails->all;

	while (first->leaf != rail->leaf)
		first++;
	return first == rail && rail->leaf != NLI_NONE;
}

static void add_leaf(const struct summary *summary, hwloc_obj_t parent,
		     const struct nli_own_rail *first)
{
	const struct nli_own_rails *rails = summary->rails;
	struct nli_label numbers = { "" }, title;
	unsigned count = 0;
	hwloc_obj_t box;

	for (const struct nli_own_rail *rail = first; rail < rails->all + rails->count; rail++)
		if (rail->leaf == first->leaf && rail->rail != NLI_NO_RAIL)
			numbers = nli_label("%s%s%u", numbers.text, count++ ? "," : "", rail->rail);
	title = nli_label("%s", nli_node_name(summary->fabric, first->leaf));
	if (count)
		title = nli_label("rail%s %s: %s", count > 1 ? "s" : "", numbers.text, title.text);
	if (nli_summary(summary->fabric)->nodes_of_kind[NLI_KIND_SWITCH] > 1)
		title = nli_label("%s, %s", title.text,
				  uplinks_of(summary->fabric, first->leaf).text);
	box = add_text(summary, parent, "", title);
	nli_object_colour(box, nli_own_rail_colour(rails, first));
	add_hosts(summary, box, first->leaf);
	add_faults(summary, box, first->leaf, NLI_NONE, summary->leaf_lines);
}

static void add_leaves(const struct summary *summary, hwloc_obj_t box)
{
	const struct nli_own_rails *rails = summary->rails;

	for (const struct nli_own_rail *rail = rails->all; rail < rails->all + rails->count; rail++)
		if (is_first_on_leaf(rails, rail))
			add_leaf(summary, box, rail);
}

/* A director is one box, so the tiers within it have none, but for line cards that have hosts. */
static bool is_hidden(const struct nli_tree_group *group)
{
	return group->is_in_director && group->level;
}

static uint32_t shown_parent(const struct netloc_fabric *fabric, uint32_t group)
{
	for (unsigned depth = 0; depth < NLI_TREE_DEPTH_MAX; depth++) {
		group = nli_tree_group(fabric, group)->parent;
		if (!is_hidden(nli_tree_group(fabric, group)))
			break;
	}
	return group;
}

static const char *title_of(const struct nli_tree_group *group)
{
	return *NLI_FIELD_TEXT(group->switches_text) ? group->switches_text
						     : NLI_FIELD_TEXT(group->name);
}

/* Some groups that share a line. */
struct fold {
	const struct nli_tree_group *first;
	uint32_t count, hosts, unnamed, faults;
	const char *first_host, *last_host;
	bool is_mixed; /* they differ in their numbers of switches */
};

static void add_to_fold(const struct netloc_fabric *fabric, struct fold *fold,
			const struct nli_tree_group *group)
{
	const char *first = nli_host_name(fabric, group->first_host);
	const char *last = nli_host_name(fabric, group->last_host);

	if (!fold->count++)
		fold->first = group;
	fold->is_mixed |= group->switches != fold->first->switches;
	if (group->hosts && (!fold->hosts || nli_natural_compare(first, fold->first_host) < 0))
		fold->first_host = first;
	if (group->hosts && (!fold->hosts || nli_natural_compare(last, fold->last_host) > 0))
		fold->last_host = last;
	fold->hosts += group->hosts;
	fold->unnamed += group->unnamed;
	fold->faults += group->faults;
}

static struct nli_label fold_name(const struct netloc_fabric *fabric, const struct fold *fold)
{
	const struct nli_tree_group *group = fold->first;

	if (group->is_in_director)
		return nli_label("%u more line cards", fold->count);
	if (fold->is_mixed || !group->switches)
		return nli_label("%u more groups", fold->count);
	if (group->switches > 1)
		return nli_label("%u more groups of %u %s", fold->count, group->switches,
				 group->level ? "switches" : "leaves");
	return nli_label("%u more %s", fold->count,
			 !group->level && nli_summary(fabric)->tiers ? "leaves" : "switches");
}

static void add_fold(const struct summary *summary, hwloc_obj_t box, const struct fold *fold)
{
	const struct nli_tree_group *group = fold->first;
	struct nli_label text, name = fold_name(summary->fabric, fold);

	if (fold->count == 1)
		text = nli_label("%s - %s", title_of(group), NLI_FIELD_TEXT(group->hosts_text));
	else if (fold->hosts)
		text = nli_label("%s - %s, from %.24s to %.24s", name.text,
				 nli_counted(fold->hosts, "host").text, fold->first_host,
				 fold->last_host);
	else
		text = nli_label("%s - %s", name.text, nli_counted(fold->unnamed, "HCA").text);
	if (fold->faults)
		text = nli_label("%s - %s", text.text, nli_counted(fold->faults, "fault").text);
	add_text(summary, box, fold->faults ? NLI_STYLE_OTHERS_FAULT : "", text);
}

static bool is_beside(const struct netloc_fabric *fabric, uint32_t index, uint32_t parent,
		      uint32_t open)
{
	const struct nli_tree_group *group = nli_tree_group(fabric, index);

	return group->is_own && !is_hidden(group) && index != open &&
	       shown_parent(fabric, index) == parent;
}

/* If they are too many, those with as many switches share a line, and so do all that find none. */
static void add_other_groups(const struct summary *summary, hwloc_obj_t box, uint32_t parent,
			     uint32_t open)
{
	const struct netloc_fabric *fabric = summary->fabric;
	uint32_t groups = nli_count(fabric, NLI_SECTION_TREE), count = 0, used = 0;
	struct fold folds[GROUPS_SHOWN_MAX] = { 0 };

	for (uint32_t i = 0; i < groups; i++)
		count += is_beside(fabric, i, parent, open);
	for (uint32_t i = 0; i < groups; i++) {
		const struct nli_tree_group *group = nli_tree_group(fabric, i);
		bool shares = count > summary->groups_shown || group->is_in_director;
		uint32_t nth = 0;

		if (!is_beside(fabric, i, parent, open))
			continue;
		while (nth < used && nth + 1 < summary->groups_shown &&
		       !(shares && folds[nth].first->switches == group->switches))
			nth++;
		used = NLI_MAX(used, nth + 1);
		add_to_fold(fabric, &folds[nth], group);
	}
	for (uint32_t i = 0; i < used; i++)
		add_fold(summary, box, &folds[i]);
}

static hwloc_obj_t add_open_group(const struct summary *summary, hwloc_obj_t parent, uint32_t index)
{
	static const char *const styles[] = { "Background=#f3f6fa", "Background=#dde5ef" };
	const struct nli_tree_group *group = nli_tree_group(summary->fabric, index);
	struct nli_label size = nli_counted(group->hosts, "host");

	if (!group->hosts)
		size = nli_counted(group->unnamed, "HCA");
	return add_text(summary, parent, styles[group->level % 2],
			group->level ? nli_label("%s - %s below", title_of(group), size.text)
				     : nli_label("this host's group, %s - %s",
						 NLI_FIELD_TEXT(group->name), size.text));
}

/* The host's, or that of a leaf that it should be on. Failing both, the largest top. */
static uint32_t lowest_open(const struct summary *summary)
{
	const struct netloc_fabric *fabric = summary->fabric;
	const struct nli_own_rails *rails = summary->rails;
	uint32_t best = nli_tree_place(fabric, rails->position->host)->own_group, most = 0;

	for (unsigned i = 0; i < rails->count && best == NLI_NONE; i++)
		best = rails->all[i].lost ? rails->all[i].lost->group : NLI_NONE;
	if (best != NLI_NONE)
		return best;
	for (uint32_t i = 0; i < nli_count(fabric, NLI_SECTION_TREE); i++) {
		const struct nli_tree_group *group = nli_tree_group(fabric, i);

		if (group->is_own && group->level && group->parent == NLI_NONE &&
		    group->hosts + group->unnamed > most) {
			most = group->hosts + group->unnamed;
			best = i;
		}
	}
	return best;
}

/* The lowest group has a box only if it has several leaves. */
static void add_groups(const struct summary *summary, hwloc_obj_t box)
{
	uint32_t parent = NLI_NONE;

	for (unsigned depth = summary->depth; depth--;) {
		uint32_t index = summary->path[depth];
		const struct nli_tree_group *group = nli_tree_group(summary->fabric, index);
		hwloc_obj_t outer = box;

		if (!is_hidden(group) && (group->level || summary->leaves > 1))
			box = add_open_group(summary, outer, index);
		add_faults(summary, box, NLI_NONE, index, summary->fault_lines);
		if (!depth)
			add_leaves(summary, box);
		if (is_hidden(group))
			continue;
		add_other_groups(summary, outer, parent, index);
		parent = index;
	}
	if (!summary->depth)
		add_leaves(summary, box);
	if (!summary->depth || nli_tree_group(summary->fabric, summary->path[0])->level)
		add_other_groups(summary, box, parent, NLI_NONE);
}

/* The leaves come first, then the faults above them, and the other groups get what is left. */
static void share_lines(struct summary *summary, int lines)
{
	const struct nli_own_rails *rails = summary->rails;
	unsigned levels = NLI_MAX(summary->depth, 2) - 1;

	summary->leaf_lines =
		NLI_MAX(NLI_MIN(LEAF_LINES / NLI_MAX(summary->leaves, 1), FAULTS_SHOWN), 1);
	for (const struct nli_own_rail *rail = rails->all; rail < rails->all + rails->count; rail++)
		if (is_first_on_leaf(rails, rail))
			lines -= 1 + (int)summary->leaf_lines +
				 (int)NLI_MIN(count_faults(summary, rail->leaf, NLI_NONE),
					      summary->leaf_lines);
	lines -= (int)summary->depth;
	summary->fault_lines = lines > (int)levels * 3 * FAULTS_SHOWN ? FAULTS_SHOWN : 1;
	for (unsigned depth = 0; depth < summary->depth; depth++)
		lines -= (int)NLI_MIN(count_faults(summary, NLI_NONE, summary->path[depth]),
				      summary->fault_lines);
	summary->groups_shown =
		NLI_MIN((unsigned)NLI_MAX(lines / (int)levels, 1), GROUPS_SHOWN_MAX);
}

static struct nli_label fabric_title(const struct netloc_fabric *fabric)
{
	const struct nli_summary *counts = nli_summary(fabric);
	int64_t age = time(NULL) - counts->time;
	struct nli_label title =
		nli_label("%s - %s, %s", nli_fabric_name(fabric),
			  nli_counted(counts->nodes_of_kind[NLI_KIND_SWITCH], "switch").text,
			  nli_counted(counts->nodes_of_kind[NLI_KIND_ADAPTER], "HCA").text);

	if (counts->time && age > OLD_S)
		return nli_label("%s, as they were %s ago", title.text,
				 nli_duration_name(age).text);
	if (counts->time)
		return nli_label("%s, as of %s", title.text, nli_time_utc(counts->time).text);
	return title;
}

static unsigned count_leaves(const struct nli_own_rails *rails)
{
	unsigned leaves = 0;

	for (const struct nli_own_rail *rail = rails->all; rail < rails->all + rails->count; rail++)
		leaves += is_first_on_leaf(rails, rail);
	return leaves;
}

static struct nli_label count_all_faults(const struct netloc_fabric *fabric)
{
	uint64_t count = 0;

	NLI_EACH_RECORD(fabric, NLI_SECTION_TREE, struct nli_tree_group, group)
		count += group->parent == NLI_NONE ? group->faults : 0;
	return nli_counted(count, "fault");
}

/* With no `lines`, it has only the host's leaves. */
static void add_fabric(const struct nli_attach_context *attach, hwloc_obj_t parent,
		       const struct nli_own_rails *rails, int lines)
{
	const struct netloc_fabric *fabric = rails->position->fabric;
	struct summary summary = { attach, rails, fabric, count_leaves(rails), .leaf_lines = 1 };
	struct nli_label title = fabric_title(fabric);
	hwloc_obj_t box;

	if (!lines)
		title = nli_label("%s - %s", title.text,
				  rails->count ? count_all_faults(fabric).text : "not this host's");
	box = add_text(&summary, parent, "", title);
	add_faults(&summary, box, NLI_NONE, NLI_NONE, 1);
	if (!lines) {
		add_leaves(&summary, box);
		return;
	}
	for (uint32_t group = lowest_open(&summary);
	     group != NLI_NONE && summary.depth < NLI_COUNT(summary.path);
	     group = nli_tree_group(fabric, group)->parent)
		summary.path[summary.depth++] = group;
	share_lines(&summary, lines);
	add_groups(&summary, box);
}

/* The main fabric has the lines that the others leave. Without a host, all have as many. */
static void add_fabrics(const struct nli_attach_context *attach, hwloc_obj_t box,
			const struct nli_own_rails *fabrics, int lines)
{
	size_t count = attach->snapshot->fabrics.count;

	lines -= (int)count;
	for (size_t i = 1; i < count; i++)
		lines -= 2 * (int)count_leaves(&fabrics[i]);
	for (size_t i = 0; i < count; i++) {
		if (!fabrics->is_main)
			add_fabric(attach, box, &fabrics[i], NLI_MAX(lines / (int)count, 1));
		else
			add_fabric(attach, box, &fabrics[i], i ? 0 : NLI_MAX(lines, 1));
	}
}

static const char *machine_name(const struct nli_attach_context *attach,
				const struct nli_position *main)
{
	const char *name = nli_hwloc_host_name(attach->topology);

	if (main)
		return nli_host_name(main->fabric, main->host);
	return *attach->host || !name ? attach->host : name;
}

/* The main fabric comes first; for a machine that has lost all its cables, one that had some. */
static bool find_rails(const struct nli_attach_context *attach, struct nli_own_rails *fabrics)
{
	const struct nli_position *main = nli_position_main(attach);
	size_t count = attach->snapshot->fabrics.count, first = 0;
	struct nli_own_rails other;
	unsigned colours = 0;

	for (size_t i = 0; i < count; i++) {
		nli_own_rails_find(&fabrics[i], attach, &attach->positions[i],
				   machine_name(attach, main));
		if (main ? main == &attach->positions[i] : fabrics[i].count > fabrics[first].count)
			first = i;
	}
	other = fabrics[0];
	fabrics[0] = fabrics[first];
	fabrics[first] = other;
	fabrics->is_main = fabrics->count;
	for (size_t i = 0; i < count; i++) {
		fabrics[i].first_colour = colours;
		colours += fabrics[i].count;
	}
	return colours;
}

int nli_attach_summary(const struct nli_attach_context *attach)
{
	hwloc_obj_t root = hwloc_get_root_obj(attach->topology), box;
	struct nli_own_rails *fabrics;
	bool has_host;

	if (nli_object_find(root, NLI_SUBTYPE_SUMMARY, NULL) ||
	    nli_object_find(root, NLI_SUBTYPE_FABRIC, NULL))
		return 1;
	fabrics = NLI_NEW(struct nli_own_rails, attach->snapshot->fabrics.count);
	if (!fabrics)
		return -ENOMEM;
	has_host = find_rails(attach, fabrics);
	/* A topology without I/O objects is narrow, and has room for the HCAs beside the summary.
	 */
	if (!hwloc_get_next_osdev(attach->topology, NULL))
		nli_attach_rails(attach, fabrics, root);
	box = nli_object_add(attach, root, NLI_SUBTYPE_SUMMARY, "InfiniBand");
	if (!has_host)
		nli_text_add(attach, box, "Background=#ffed6f",
			     nli_choosing_hint(attach->snapshot).text);
	add_fabrics(attach, box, fabrics, LINES_MAX - (int)nli_attach_rails(attach, fabrics, box));
	free(fabrics);
	return 0;
}

struct nli_label nli_choosing_hint(const struct netloc_snapshot *snapshot)
{
	const char *example = NULL;

	NLI_EACH_FABRIC(snapshot, fabric)
		for (uint32_t host = 0; host < nli_host_count(fabric) && !example; host++)
			if (nli_host(fabric, host)->named)
				example = nli_host_name(fabric, host);
	return nli_label("this machine is not on the fabric; choose a host, as with --host %s",
			 example ? example : "NAME");
}
