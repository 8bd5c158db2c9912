/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/query/usual-rates.h"

#include <stdlib.h>

#include "netloc/query/siblings.h"

static uint64_t models_of(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_node *near = nli_node(fabric, nli_port(fabric, port)->node),
			      *far = nli_node(fabric, nli_peer_node(fabric, port));

	return (uint64_t)near->kind << 32 | (uint64_t)near->device_id << 16 | far->device_id;
}

/* Where none has a rate, what was noted before stands. `rates` is scratch. */
static void note_usual(const struct netloc_fabric *fabric, const uint32_t *cables, size_t count,
		       uint32_t *rates, uint32_t *usual)
{
	size_t known = 0;
	uint32_t mbps;

	for (size_t i = 0; i < count; i++) {
		rates[known] = nli_cable_mbps(fabric, cables[i]);
		known += rates[known] > 0;
	}
	mbps = known ? nli_commonest(rates, known) : NLI_MAX(usual[cables[0]], 1);
	for (size_t i = 0; i < count; i++)
		usual[cables[i]] = usual[nli_port(fabric, cables[i])->peer] = mbps;
}

uint32_t *nli_usual_cable_mbps_new(const struct netloc_fabric *fabric)
{
	size_t ports = nli_port_count(fabric), count = 0;
	uint32_t *cables = nli_indices_new(2 * ports);
	uint64_t *models = NLI_NEW(uint64_t, ports);
	uint32_t *usual = cables && models ? NLI_NEW(uint32_t, ports) : NULL;

	for (uint32_t port = 0; usual && port < ports; port++)
		if (nli_is_first_end(fabric, port)) {
			cables[count++] = port;
			models[port] = models_of(fabric, port);
		}
	if (count)
		note_usual(fabric, cables, count, cables + ports, usual);
	nli_siblings_sort(cables, count, models);
	for (size_t first = 0, siblings; first < count; first += siblings) {
		siblings = nli_siblings_count(cables + first, count - first, models);
		note_usual(fabric, cables + first, siblings, cables + ports, usual);
	}
	free(cables);
	free(models);
	return usual;
}
