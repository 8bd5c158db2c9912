/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/query/endpoint.h"

#include <arpa/inet.h>
#include <string.h>
#include <strings.h>

#include "netloc/model/lookup.h"

#define CANDIDATES_SHOWN 8

struct candidates {
	struct netloc_error list;
	const char *last;
	unsigned count;
};

/* Equal names arrive one after the other. */
static void add_candidate(struct candidates *candidates, const char *name)
{
	if (candidates->last && !strcmp(candidates->last, name))
		return;
	candidates->last = name;
	if (++candidates->count <= CANDIDATES_SHOWN)
		nli_error_list(&candidates->list, name);
	else if (candidates->count == CANDIDATES_SHOWN + 1)
		nli_error_set(&candidates->list, "%s and more", candidates->list.text);
}

static int find_by_name(const struct netloc_fabric *fabric, const char *name, uint32_t *node,
			struct netloc_error *err)
{
	const char *host = nli_host_name(fabric, nli_match_host(fabric, name));
	struct candidates candidates = { 0 };

	NLI_EACH_NODE(fabric, i) {
		uint32_t index = nli_node_by_name(fabric, i);
		const char *full = nli_node_name(fabric, index);

		if (!nli_is_same_host(name, full))
			continue;
		/* Among hosts, their own rule has decided. */
		if (*host && nli_node(fabric, index)->host != NLI_NONE && strcmp(host, full) != 0)
			continue;
		*node = index;
		if (!strcmp(name, full))
			return 0;
		add_candidate(&candidates, full);
	}
	if (candidates.count > 1)
		return nli_fail(err, -EINVAL, "'%s' is ambiguous: %s", name, candidates.list.text);
	return candidates.count ? 0 : -ENOENT;
}

/* "mlx5_0", or "mlx4_0:2" for one port of it. */
static int narrow_to_device(struct nli_endpoint *endpoint, const char *device)
{
	const struct netloc_fabric *fabric = endpoint->fabric;
	size_t length = strcspn(device, ":");
	uint64_t number = 0;
	uint32_t index;

	if (device[length] && !nli_uint_parse(device + length + 1, NLI_PORT_MAX, &number))
		return -ENOENT;
	for (unsigned i = 0; (index = nli_host_port(fabric, endpoint->host, i)) != NLI_NONE; i++) {
		const struct nli_port *port = nli_port(fabric, index);
		const char *name = nli_string(fabric, nli_node(fabric, port->node)->device);

		if (strncmp(name, device, length) != 0 || name[length] ||
		    (device[length] && port->number != number))
			continue;
		endpoint->node = port->node;
		endpoint->port = device[length] ? index : NLI_NONE;
		return 0;
	}
	return -ENOENT;
}

static int find_named(const char *name, struct nli_endpoint *endpoint, struct netloc_error *err)
{
	const char *colon = strchrnul(name, ':');
	uint32_t node = NLI_NONE;
	int rc = find_by_name(endpoint->fabric, nli_path("%.*s", (int)(colon - name), name).text,
			      &node, err);

	if (rc < 0)
		return rc;
	endpoint->host = nli_node(endpoint->fabric, node)->host;
	endpoint->node = endpoint->host == NLI_NONE ? node : NLI_NONE;
	return *colon ? narrow_to_device(endpoint, colon + 1) : 0;
}

/* What an address may be; each is 0 if it cannot be that. */
struct address {
	uint64_t lid, other_lid, guid;
};

static bool parse_hex(const char *text, uint64_t max, uint64_t *value)
{
	return nli_number_parse(nli_label("0x%s", text).text, max, value);
}

/* "lid:918", "lid=0x396" or "LID 918". A .lst has "LID:0396", in hex. */
static void parse_lid(const char *text, struct address *address)
{
	const char *number = text + strlen("lid") + strspn(text + strlen("lid"), ":= ");

	if (number == text + strlen("lid"))
		return;
	nli_number_parse(number, NLI_LID_MAX, &address->lid);
	if (!nli_starts_with(text, "LID:") || strlen(number) != 4 || nli_starts_with(number, "0x"))
		return;
	address->other_lid = *number == '0' ? 0 : address->lid;
	address->lid = 0;
	parse_hex(number, NLI_LID_MAX, &address->lid);
}

static struct address parse_address(const char *text)
{
	struct address address = { 0 };
	struct in6_addr gid;

	if (!strncasecmp(text, "lid", strlen("lid"))) {
		parse_lid(text, &address);
	} else if (*text && strchr("HSR", *text) && text[1] == '-') {
		parse_hex(text + 2, UINT64_MAX, &address.guid);
	} else if (nli_guid_parse(text, &address.guid)) {
		address.lid = address.guid <= NLI_LID_MAX ? address.guid : 0;
	} else if (inet_pton(AF_INET6, text, &gid) == 1) {
		for (int i = 8; i < 16; i++)
			address.guid = address.guid << 8 | gid.s6_addr[i];
	} else if (!nli_number_parse(text, NLI_LID_MAX, &address.lid) && strlen(text) > 8) {
		parse_hex(text, UINT64_MAX, &address.guid);
	}
	return address;
}

/* A system image GUID may be no node's, and a director's chips share one. */
static int find_system(const char *name, uint64_t guid, struct nli_endpoint *endpoint,
		       struct netloc_error *err)
{
	const struct netloc_fabric *fabric = endpoint->fabric;
	struct candidates candidates = { 0 };

	NLI_EACH_NODE(fabric, i) {
		uint32_t node = nli_node_by_name(fabric, i);

		if (nli_node(fabric, node)->system_guid != guid ||
		    nli_node(fabric, node)->kind >= NLI_KIND_ROUTER)
			continue;
		endpoint->node = candidates.count ? NLI_NONE : node;
		add_candidate(&candidates, nli_node_name(fabric, node));
		endpoint->host = nli_node(fabric, node)->host;
	}
	if (candidates.count > 1)
		return nli_fail(err, -EINVAL, "'%s' is the system image GUID of %s", name,
				candidates.list.text);
	return 0;
}

static int find_address(const char *name, struct nli_endpoint *endpoint, struct netloc_error *err)
{
	const struct netloc_fabric *fabric = endpoint->fabric;
	struct address address = parse_address(name);
	uint32_t other = nli_find_lid(fabric, (unsigned)address.other_lid);

	if (address.guid) {
		endpoint->port = nli_find_port(fabric, address.guid);
		endpoint->node = nli_find_node(fabric, address.guid);
	}
	if (address.guid && endpoint->port == NLI_NONE && endpoint->node == NLI_NONE) {
		int rc = find_system(name, address.guid, endpoint, err);

		if (rc < 0 || endpoint->host != NLI_NONE)
			return rc;
	}
	if (endpoint->port == NLI_NONE && endpoint->node == NLI_NONE) {
		endpoint->port = nli_find_lid(fabric, (unsigned)address.lid);
		endpoint->lid =
			(unsigned)(endpoint->port == NLI_NONE ? address.other_lid : address.lid);
		if (other != NLI_NONE && endpoint->port != NLI_NONE)
			return nli_fail(err, -EINVAL,
					"'%s' may be hex or decimal; write lid:0x%x or lid:%u",
					name, (unsigned)address.lid, (unsigned)address.other_lid);
		endpoint->port = NLI_MIN(endpoint->port, other);
	}
	if (endpoint->port != NLI_NONE)
		endpoint->node = nli_port(fabric, endpoint->port)->node;
	endpoint->host = nli_node(fabric, endpoint->node)->host;
	return endpoint->node == NLI_NONE ? -ENOENT : 0;
}

/* Where a name can be an address too, the name counts. */
int nli_endpoint_find(const struct netloc_fabric *fabric, const char *name,
		      struct nli_endpoint *endpoint, struct netloc_error *err)
{
	const struct nli_endpoint nothing = { fabric, NLI_NONE, NLI_NONE, NLI_NONE, 0 };
	int rc;

	*endpoint = nothing;
	rc = find_named(name, endpoint, err);
	if (rc != -ENOENT)
		return rc;
	*endpoint = nothing;
	return find_address(name, endpoint, err);
}

/* A GUID and "lid:9" have colons of their own, so the whole text is tried first. */
int nli_place_find(const struct netloc_fabric *fabric, const char *name, struct nli_endpoint *place,
		   struct netloc_error *err)
{
	const char *colon = strrchr(name, ':');
	int rc = nli_endpoint_find(fabric, name, place, err);
	uint64_t number;

	if (rc != -ENOENT || !colon || !nli_uint_parse(colon + 1, UINT16_MAX, &number))
		return rc;
	rc = nli_endpoint_find(fabric, nli_path("%.*s", (int)(colon - name), name).text, place,
			       err);
	if (rc < 0 || !nli_is_switch(fabric, place->node))
		return rc < 0 ? rc : -ENOENT;
	place->port = nli_node_port(nli_node(fabric, place->node), (unsigned)number);
	if (!number || place->port == NLI_NONE)
		return nli_fail(err, -EINVAL, "%s has no port %u",
				nli_node_name(fabric, place->node), (unsigned)number);
	return 0;
}

static int fail_unknown(const struct netloc_snapshot *snapshot, const char *name, bool wants_host,
			struct netloc_error *err)
{
	const char *none = wants_host ? "no host" : "nothing";
	size_t length = strcspn(name, ":");
	struct candidates candidates = { 0 };
	struct nli_label labels[2];

	NLI_EACH(item, &snapshot->fabrics) {
		const struct netloc_fabric *fabric = *item;

		NLI_EACH_NODE(fabric, j) {
			uint32_t node = nli_node_by_name(fabric, j);
			const char *full = nli_node_name(fabric, node);
			struct nli_label *label = &labels[candidates.count % 2];

			if (strncasecmp(name, full, length) != 0 ||
			    (wants_host && nli_node(fabric, node)->host == NLI_NONE))
				continue;
			*label = nli_node_label(fabric, node);
			add_candidate(&candidates,
				      name[length] && !wants_host ? label->text : full);
		}
	}
	if (candidates.count)
		return nli_fail(err, -ENOENT, "%s is called '%s'; did you mean %s?", none, name,
				candidates.list.text);
	return nli_fail(err, -ENOENT, "%s is called '%s'; see 'netloc list hosts'%s", none, name,
			wants_host ? "" : " and 'netloc list switches'");
}

int nli_endpoint_fail_unknown(const struct netloc_snapshot *snapshot, const char *name,
			      struct netloc_error *err)
{
	struct address address = parse_address(name);

	if (address.lid && address.guid)
		return nli_fail(err, -ENOENT,
				"nothing has GUID %s or LID %u; see 'netloc list ports'",
				nli_guid_hex(address.guid).text, (unsigned)address.lid);
	if (address.lid)
		return nli_fail(err, -ENOENT, "no port has LID %u; see 'netloc list ports'",
				(unsigned)address.lid);
	if (address.guid)
		return nli_fail(err, -ENOENT, "nothing has GUID %s; see 'netloc list ports'",
				nli_guid_hex(address.guid).text);
	return fail_unknown(snapshot, name, false, err);
}

uint32_t nli_endpoint_port(const struct nli_endpoint *endpoint, unsigned nth)
{
	const struct netloc_fabric *fabric = endpoint->fabric;
	const struct nli_node *node = nli_node(fabric, endpoint->node);

	if (endpoint->port != NLI_NONE)
		return nth ? NLI_NONE : endpoint->port;
	if (node->kind == NLI_KIND_SWITCH)
		return nth ? NLI_NONE : nli_node_port(node, 0);
	for (unsigned i = 0;; i++) {
		uint32_t port = nli_node_port(node, i + 1);

		if (endpoint->node == NLI_NONE)
			port = nli_host_port(fabric, endpoint->host, i);
		if (port == NLI_NONE || (nli_port(fabric, port)->peer != NLI_NONE && !nth--))
			return port;
	}
}

int nli_host_resolve(const struct netloc_snapshot *snapshot, const char *name, const char **known,
		     struct netloc_error *err)
{
	const char *match = nli_snapshot_match_host(snapshot, name);

	if (!match)
		return fail_unknown(snapshot, name, true, err);
	*known = match;
	return 0;
}
