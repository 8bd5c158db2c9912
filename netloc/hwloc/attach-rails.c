/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/hwloc/attach-rails.h"

#include <string.h>

#include "netloc/hwloc/objects.h"
#include "netloc/model/guest-data.h"

#define STYLE_FAULT "Background=#c62828;Text=#ffffff"
#define STYLE_HOST "Background=#1f3a68;Text=#ffffff"
#define FAULT_WIDTH 84

hwloc_obj_t nli_text_add(const struct nli_attach_context *attach, hwloc_obj_t parent,
			 const char *style, const char *text)
{
	hwloc_obj_t box = nli_object_add(attach, parent, NLI_SUBTYPE_TEXT, text);

	nli_info_add(box, "lstopoStyle", style);
	return box;
}

/* A gap's message may quote a description, and hwloc's XML keeps only ASCII. */
static hwloc_obj_t add_mark(const struct nli_attach_context *attach, hwloc_obj_t parent,
			    const char *style, struct nli_label text)
{
	hwloc_obj_t box;

	for (char *c = text.text; *c; c++)
		if (*c < ' ' || *c > '~')
			*c = '?';
	box = nli_object_add(attach, parent, NLI_SUBTYPE_FAULT, text.text);
	nli_info_add(box, "lstopoStyle", style);
	return box;
}

static struct nli_label words_of(const struct nli_fault *fault, bool with_subject)
{
	const char *subject = with_subject ? NLI_FIELD_TEXT(fault->subject) : "";
	const char *detail = NLI_FIELD_TEXT(fault->detail);
	struct nli_label words = nli_label("%s%s%s%s%s", NLI_FIELD_TEXT(fault->mark),
					   *subject || *detail ? ": " : "", subject,
					   *subject && *detail ? ", " : "", detail);

	if (strlen(words.text) > FAULT_WIDTH)
		stpcpy(words.text + FAULT_WIDTH - strlen("..."), "...");
	return words;
}

hwloc_obj_t nli_fault_add(const struct nli_attach_context *attach, hwloc_obj_t parent,
			  const struct nli_fault *fault, bool is_on_way, size_t more)
{
	struct nli_label words = words_of(fault, true);

	if (more)
		words = nli_label("%s (and %zu more)", words.text, more);
	return add_mark(attach, parent, is_on_way ? STYLE_FAULT : NLI_STYLE_OTHERS_FAULT, words);
}

bool nli_fault_is_own(const struct nli_own_rails *rails, const struct nli_fault *fault)
{
	for (const struct nli_own_rail *rail = rails->all; rail < rails->all + rails->count; rail++)
		if (rail->lost ? rail->lost == fault : rail->port == fault->port)
			return true;
	return false;
}

static bool has_lost(const struct nli_attach_context *attach, const struct nli_position *position,
		     const char *name, const struct nli_fault *fault)
{
	if (!*fault->host_name)
		return false;
	if (fault->host != NLI_NONE)
		return fault->host == position->host;
	for (hwloc_obj_t device = NULL;
	     !*attach->host && (device = hwloc_get_next_osdev(attach->topology, device));)
		if (fault->guid && fault->guid == nli_osdev_node_guid(device))
			return true;
	return position->host == NLI_NONE && *name &&
	       nli_is_same_host(name, NLI_FIELD_TEXT(fault->host_name));
}

static int compare_rails(const void *first, const void *second)
{
	const struct nli_own_rail *a = first, *b = second;

	if (a->rail == b->rail && a->port == b->port)
		return NLI_ORDER(a->lost, b->lost);
	return NLI_ORDER_2(a->rail, b->rail, a->port, b->port);
}

void nli_own_rails_find(struct nli_own_rails *rails, const struct nli_attach_context *attach,
			const struct nli_position *position, const char *name)
{
	const struct netloc_fabric *fabric = position->fabric;
	/* Adapters without a name are each a host, and so each its rail 0. */
	bool has_rails = nli_host(fabric, position->host)->named;

	rails->position = position;
	for (unsigned i = 0; i < position->port_count; i++) {
		uint32_t port = position->ports[i], peer = nli_peer_node(fabric, port);

		rails->all[rails->count++] = (struct nli_own_rail){
			port,
			nli_is_switch(fabric, peer) ? peer : NLI_NONE,
			.rail = has_rails ? nli_port(fabric, port)->rail : NLI_NO_RAIL,
		};
	}
	NLI_EACH_FAULT(fabric, fault)
		if (rails->count < NLI_COUNT(rails->all) && has_lost(attach, position, name, fault))
			rails->all[rails->count++] =
				(struct nli_own_rail){ NLI_NONE, fault->node, fault->rail,
						       .lost = fault };
	nli_sort(rails->all, rails->count, sizeof(*rails->all), compare_rails);
}

unsigned nli_own_rail_colour(const struct nli_own_rails *rails, const struct nli_own_rail *rail)
{
	const struct nli_own_rail *first = rails->all;

	while (first < rail && (first->leaf != rail->leaf || rail->leaf == NLI_NONE))
		first++;
	return rails->first_colour + (unsigned)(first - rails->all);
}

/* Each fabric counts its rails from 0, so another than the main one gives its name. */
static struct nli_label prefix_of(const struct nli_own_rails *rails,
				  const struct nli_own_rail *rail)
{
	const char *fabric = rails->is_main ? "" : nli_fabric_name(rails->position->fabric);

	if (rail->rail == NLI_NO_RAIL)
		return nli_label("%s%s", fabric, *fabric ? ": " : "");
	return nli_label("%s%srail %u: ", fabric, *fabric ? " " : "", rail->rail);
}

/* What this machine's own driver says is newer than the snapshot. 0 if that is unknown. */
static unsigned state_now(const struct nli_attach_context *attach, hwloc_obj_t device,
			  unsigned number)
{
	struct nli_osdev_port port = { 0 };

	if (!attach->is_imported && !*attach->host)
		nli_osdev_port(device, number, &port);
	return port.state;
}

/* `parent` is the rail's OS device, or a box that stands for it. */
static void add_link(const struct nli_attach_context *attach, const struct nli_own_rails *rails,
		     struct nli_own_rail *rail, hwloc_obj_t parent, unsigned number,
		     const char *name)
{
	const struct netloc_fabric *fabric = rails->position->fabric;
	struct nli_label prefix = nli_label("%s%s", name, prefix_of(rails, rail).text);
	unsigned state = *name ? 0 : state_now(attach, parent, number);
	hwloc_obj_t link;

	rail->is_drawn = true;
	if (rail->lost) {
		const char *peer = NLI_FIELD_TEXT(rail->lost->peer);

		link = nli_object_add(
			attach, parent, NLI_SUBTYPE_LINK,
			nli_label("%s%s", prefix.text, *peer ? peer : "no link").text);
		nli_object_colour(link, nli_own_rail_colour(rails, rail));
		add_mark(attach, link, STYLE_FAULT,
			 state == NLI_STATE_ACTIVE ? nli_label("DOWN when gathered, but Active now")
						   : words_of(rail->lost, false));
	} else {
		/* A topology that was annotated before has one. */
		link = *name ? NULL : nli_link_find(parent, number);
		if (!link)
			link = nli_link_add(attach, parent, number, fabric, rail->port, prefix.text,
					    nli_own_rail_colour(rails, rail));
		if (state && state != NLI_STATE_ACTIVE)
			add_mark(attach, link, STYLE_FAULT,
				 nli_label("%s now",
					   state == NLI_STATE_DOWN ? "DOWN" : "NOT ACTIVE"));
	}
	NLI_EACH_FAULT(fabric, fault)
		if (!rail->lost && fault->port == rail->port)
			add_mark(attach, link, STYLE_FAULT, words_of(fault, false));
}

static void add_cabled(const struct nli_attach_context *attach, struct nli_own_rails *rails,
		       hwloc_obj_t device)
{
	struct nli_device_ports found = nli_position_ports(attach, rails->position, device);

	for (struct nli_own_rail *rail = rails->all; rail < rails->all + rails->count; rail++)
		for (unsigned i = 0; i < found.count; i++)
			if (!rail->lost && rail->port == found.ports[i])
				add_link(attach, rails, rail, device, i + 1, "");
}

/* By its GUID; or by its name, if no fabric has that device. */
static void add_lost(const struct nli_attach_context *attach, struct nli_own_rails *rails,
		     hwloc_obj_t device)
{
	for (struct nli_own_rail *rail = rails->all; rail < rails->all + rails->count; rail++) {
		if (!rail->lost || rail->is_drawn || !nli_osdev_may_stand_in(device))
			continue;
		if ((rail->lost->guid && rail->lost->guid == nli_osdev_node_guid(device)) ||
		    (!nli_object_find(device, NLI_SUBTYPE_LINK, NULL) &&
		     !strcmp(device->name, NLI_FIELD_TEXT(rail->lost->device))))
			add_link(attach, rails, rail, device, rail->lost->number, "");
	}
}

/* Returns how many lines it has added to the host's box, which it makes if need be. */
static unsigned add_others(const struct nli_attach_context *attach, struct nli_own_rails *rails,
			   hwloc_obj_t parent, hwloc_obj_t *box)
{
	const struct netloc_fabric *fabric = rails->position->fabric;
	unsigned count = 0;

	for (struct nli_own_rail *rail = rails->all; rail < rails->all + rails->count; rail++) {
		const struct nli_port *port = nli_port(fabric, rail->port);
		const char *device = nli_string(fabric, nli_node(fabric, port->node)->device);
		const char *host = rail->lost ? NLI_FIELD_TEXT(rail->lost->host_name)
					      : nli_node_name(fabric, port->node);

		if (rail->is_drawn)
			continue;
		if (!*box) {
			*box = nli_text_add(
				attach, parent, STYLE_HOST,
				nli_label("HCAs of %s that hwloc does not show", host).text);
			count++;
		}
		if (rail->lost)
			device = NLI_FIELD_TEXT(rail->lost->device);
		add_link(attach, rails, rail, *box, port->number,
			 nli_label("%s, ", *device ? device : "HCA").text);
		count += 1 + (rail->lost != NULL);
	}
	return count;
}

unsigned nli_attach_rails(const struct nli_attach_context *attach, struct nli_own_rails *fabrics,
			  hwloc_obj_t parent)
{
	struct nli_own_rails *end = fabrics + attach->snapshot->fabrics.count;
	hwloc_obj_t device = NULL, box = NULL;
	unsigned lines = 0;

	while ((device = hwloc_get_next_osdev(attach->topology, device))) {
		for (struct nli_own_rails *rails = fabrics; rails < end; rails++)
			add_cabled(attach, rails, device);
		for (struct nli_own_rails *rails = fabrics; rails < end; rails++)
			add_lost(attach, rails, device);
	}
	for (struct nli_own_rails *rails = fabrics; rails < end; rails++)
		lines += add_others(attach, rails, parent, &box);
	return lines;
}
