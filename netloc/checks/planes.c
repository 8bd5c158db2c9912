/* SPDX-License-Identifier: BSD-3-Clause */
/* missing-plane, and what is wrong with the routes of one plane alone. */
#include "netloc/checks/planes.h"

#include <string.h>

#include "netloc/model/planes.h"

/* "plane 3", "planes 1,3" */
static struct nli_label name_planes(unsigned bits, const char *separator)
{
	struct nli_label name = nli_label("plane%s", bits & (bits - 1) ? "s" : "");

	for (unsigned plane = 0; plane < NLI_PLANES_MAX; plane++)
		if (bits >> plane & 1) {
			name = nli_label("%s%s%u", name.text, separator, plane + 1);
			separator = ",";
		}
	return name;
}

static unsigned all_planes(const struct netloc_fabric *fabric)
{
	return (1U << nli_summary(fabric)->planes) - 1;
}

static unsigned missing_chips(const struct netloc_fabric *fabric, uint32_t node)
{
	unsigned chips = nli_node(fabric, node)->planes_up;

	return chips ? all_planes(fabric) & ~chips : 0;
}

/* An adapter with fewer planes than its switch has neighbouring ones. */
static unsigned missing_links(const struct nli_port *port)
{
	unsigned first = (unsigned)__builtin_ctz(port->planes_up) / port->planes * port->planes;

	return (((1U << port->planes) - 1) << first) & ~(unsigned)port->planes_up;
}

static void check_switch(struct nli_check *check, uint32_t node)
{
	const struct netloc_fabric *fabric = check->fabric;
	const char *name = nli_node_name(fabric, node);
	unsigned missing = missing_chips(fabric, node);
	struct nli_finding *finding;

	if (!missing)
		return;
	finding = nli_finding_add(check, NLI_MISSING_PLANE, nli_node(fabric, node)->first_port,
				  nli_path("%s %s", name, name_planes(missing, "-").text).text);
	finding->cause = NLI_CAUSE_MISSING_NODE;
	finding->routes = NLI_ROUTES_UNKNOWN;
	finding->shortfall = 1;
	nli_finding_append(finding, "%s has no chip in %s, which all its cables lack", name,
			   name_planes(missing, " ").text);
	nli_finding_add_hosts_below(finding, node);
}

static void check_cable(struct nli_check *check, uint32_t port)
{
	const struct netloc_fabric *fabric = check->fabric;
	const struct nli_port *record = nli_port(fabric, port);
	struct nli_label name = nli_port_label(fabric, port);
	unsigned missing = missing_links(record);
	struct nli_finding *finding;

	if (!(missing & ~missing_chips(fabric, record->node) &
	      ~missing_chips(fabric, nli_peer_node(fabric, port))))
		return;
	finding =
		nli_finding_add(check, NLI_MISSING_PLANE, port,
				nli_path("%s %s", name.text, name_planes(missing, "-").text).text);
	finding->shortfall = (double)nli_planes_missing(record) / record->planes;
	nli_finding_append(finding, "%s to %s has %u of %u planes; it lacks %s", name.text,
			   nli_port_label(fabric, record->peer).text,
			   record->planes - nli_planes_missing(record), record->planes,
			   name_planes(missing, " ").text);
	nli_finding_add_cable(finding, port);
	/* A scan records a link that is not active as a gap too. */
	for (int end = 0; end < 2; end++, port = record->peer)
		if (!check->port_findings[port])
			check->port_findings[port] = finding;
}

void nli_check_planes(struct nli_check *check)
{
	const struct netloc_fabric *fabric = check->fabric;

	if (!nli_has_planes(fabric))
		return;
	NLI_EACH_NODE(fabric, node)
		check_switch(check, node);
	NLI_EACH_FABRIC_PORT(fabric, port)
		if (nli_is_first_end(fabric, port) && nli_planes_missing(nli_port(fabric, port)))
			check_cable(check, port);
}

static struct nli_finding *find_same(const struct nli_check *check, size_t count,
				     const struct nli_finding *finding)
{
	for (size_t i = 0; i < count; i++) {
		struct nli_finding *known = check->findings.items[i];

		if (known->kind == finding->kind && !strcmp(known->subject, finding->subject))
			return known;
	}
	return NULL;
}

static void add_finding(struct nli_check *check, size_t known, const struct nli_finding *found,
			unsigned plane)
{
	struct nli_finding *finding = find_same(check, known, found);

	if (finding) {
		finding->severity = NLI_MAX(finding->severity, found->severity);
	} else {
		finding = nli_finding_add(check, found->kind, NLI_NONE, found->subject);
		finding->severity = found->severity;
		finding->cause = found->cause;
		finding->routes = found->routes;
		NLI_EACH(ends, &found->ends)
			nli_finding_add_ends(finding, ends->port, ends->expected_node);
		nli_finding_append(finding, "%s", found->message);
	}
	nli_finding_append(finding, finding->planes ? ",%u" : "; in plane %u", plane + 1);
	finding->planes |= (uint8_t)(1U << plane);
	NLI_EACH_HOST(found->hosts.fabric, host)
		if (!check->failed && nli_hostset_has(&found->hosts, host))
			nli_hostset_add_port(&finding->hosts,
					     nli_host_port(found->hosts.fabric, host, 0));
}

/* Of the pairs that are broken or unknown in some plane, at least as many as in the worst. */
void nli_check_add_plane(struct nli_check *check, const struct nli_check *part, unsigned plane)
{
	size_t known = check->findings.count;

	NLI_EACH(found, &part->findings) {
		uint32_t port = nli_finding_port(*found);

		if (check->defs[(*found)->kind].needs == NLI_NEEDS_TABLES && !check->failed &&
		    (port == NLI_NONE || !check->port_cabling[port].is_accounted))
			add_finding(check, known, *found, plane);
	}
	check->unreachable = NLI_MAX(check->unreachable, part->unreachable);
	check->unknown =
		NLI_MIN(NLI_MAX(check->unknown, part->unknown), check->pairs - check->unreachable);
	if (part->pairs && check->credit_loop != NLI_CREDIT_LOOP_FOUND &&
	    part->credit_loop != NLI_CREDIT_LOOP_NONE)
		check->credit_loop = part->credit_loop;
}
