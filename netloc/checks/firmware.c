/* SPDX-License-Identifier: BSD-3-Clause */
/* firmware-mismatch. A PSID names a board, and only devices of one board can run one image. */
#include <stdlib.h>
#include <string.h>

#include "netloc/checks/finding.h"
#include "netloc/model/attributes.h"
#include "netloc/model/lookup.h"
#include "netloc/model/planes.h"

#define DEVICES_NAMED 3

struct device {
	const char *psid;
	uint64_t version;
	uint32_t node; /* by chip, since each chip has firmware of its own */
	uint32_t position; /* by name */
};

/* The newest version first. */
static int compare_devices(const void *first, const void *second)
{
	const struct device *a = first, *b = second;
	int order = strcmp(a->psid, b->psid);

	return order ? order : NLI_ORDER_2(b->version, a->version, a->position, b->position);
}

static size_t count_alike(const struct device *devices, size_t count, bool in_version)
{
	size_t alike = 1;

	while (alike < count && !strcmp(devices[alike].psid, devices->psid) &&
	       (!in_version || devices[alike].version == devices->version))
		alike++;
	return alike;
}

/* Of the devices of one PSID, the first with the commonest version; of equals, the newest. */
static const struct device *find_usual(const struct device *devices, size_t count)
{
	const struct device *usual = devices;

	for (size_t first = 0, most = 0, alike; first < count; first += alike) {
		alike = count_alike(devices + first, count - first, true);
		if (alike > most) {
			most = alike;
			usual = &devices[first];
		}
	}
	return usual;
}

static void add_others(struct nli_finding *finding, const struct netloc_fabric *chips,
		       const struct device *devices, size_t count)
{
	const struct netloc_fabric *fabric = finding->check->fabric;

	nli_finding_append(finding, "; %s on",
			   NLI_REPORT_TEXT(chips, NLI_ATTRIBUTE(FIRMWARE), devices->node));
	for (size_t i = 0; i < count; i++) {
		uint32_t node = nli_find_node(fabric, nli_node(chips, devices[i].node)->guid);
		uint32_t port = nli_node(fabric, node)->first_port;

		if (i < DEVICES_NAMED)
			nli_finding_append(finding, "%s %s", i ? "," : "",
					   nli_node_label(chips, devices[i].node).text);
		nli_finding_add_ends(finding, port, NLI_NONE);
		nli_hostset_add_port(&finding->hosts, port);
	}
	if (count > DEVICES_NAMED)
		nli_finding_append(finding, " and %zu more", count - DEVICES_NAMED);
}

static void check_psid(struct nli_check *check, const struct netloc_fabric *chips,
		       const struct device *devices, size_t count)
{
	const struct device *usual = find_usual(devices, count);
	size_t agreeing = count_alike(usual, count - (size_t)(usual - devices), true);
	const char *chip = NLI_REPORT_TEXT(chips, NLI_ATTRIBUTE(CHIP), usual->node);
	struct nli_finding *finding;

	if (agreeing == count)
		return;
	finding = nli_finding_add(check, NLI_FIRMWARE_MISMATCH, NLI_NONE,
				  nli_path("%s %zu-differ", usual->psid, count - agreeing).text);
	finding->routes = NLI_ROUTES_UNKNOWN;
	nli_finding_append(finding, "PSID %s%s%s%s has %s on %zu of %zu devices", usual->psid,
			   *chip ? " (" : "", chip, *chip ? ")" : "",
			   NLI_REPORT_TEXT(chips, NLI_ATTRIBUTE(FIRMWARE), usual->node), agreeing,
			   count);
	for (size_t first = 0, alike; first < count; first += alike) {
		alike = count_alike(devices + first, count - first, true);
		if (&devices[first] != usual)
			add_others(finding, chips, devices + first, alike);
	}
}

void nli_check_firmware(struct nli_check *check)
{
	const struct netloc_fabric chips = nli_by_chip(check->fabric);
	struct device *devices = NLI_CHECK_NEW(check, struct device, nli_node_count(&chips));
	size_t count = 0;

	if (!devices)
		return;
	NLI_EACH_NODE(&chips, position) {
		uint32_t node = nli_node_by_name(&chips, position);
		uint64_t psid = nli_attribute_value(&chips, NLI_ATTRIBUTE(PSID), node);
		uint64_t version = nli_attribute_value(&chips, NLI_ATTRIBUTE(FIRMWARE), node);

		/* An aggregation node or a router only repeats its switch's. */
		if (psid && version && nli_node(&chips, node)->kind < NLI_KIND_ROUTER)
			devices[count++] = (struct device){ nli_string(&chips, (uint32_t)psid),
							    version, node, position };
	}
	nli_sort(devices, count, sizeof(*devices), compare_devices);
	for (size_t first = 0, alike; first < count; first += alike) {
		alike = count_alike(devices + first, count - first, false);
		check_psid(check, &chips, devices + first, alike);
	}
}
