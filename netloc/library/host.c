/* SPDX-License-Identifier: BSD-3-Clause */
#include <stdlib.h>

#include "netloc/library/handles.h"
#include "netloc/model/guest-data.h"
#include "netloc/query/distance.h"

const char *netloc_host_name(const struct netloc_fabric *fabric, const struct netloc_host *host)
{
	return nli_string_or_null(fabric, nli_host_record(fabric, host)->name);
}

/* From the end, so that a damaged index which lists a port twice cannot send a caller round. */
const struct netloc_port *netloc_host_next_port(const struct netloc_fabric *fabric,
						const struct netloc_host *host,
						const struct netloc_port *previous)
{
	uint32_t index = nli_host_index(fabric, host);
	unsigned next = previous ? nli_host_record(fabric, host)->port_count : 0;

	while (next && nli_host_port(fabric, index, next - 1) != nli_port_index(fabric, previous))
		next--;
	if (previous && !next)
		return NULL;
	return nli_port_handle(fabric, nli_host_port(nli_or_blank(fabric), index, next));
}

const struct netloc_node *netloc_host_leaf(const struct netloc_fabric *fabric,
					   const struct netloc_host *host)
{
	return nli_node_handle(fabric,
			       nli_host_leaf(nli_or_blank(fabric), nli_host_index(fabric, host)));
}

int netloc_host_group(const struct netloc_fabric *fabric, const struct netloc_host *host,
		      unsigned level)
{
	uint32_t group = nli_host_group(nli_or_blank(fabric), nli_host_index(fabric, host), level);

	return group <= INT32_MAX ? (int)group : -ENOENT;
}

const char *netloc_host_group_name(const struct netloc_fabric *fabric,
				   const struct netloc_host *host, unsigned level)
{
	int group = netloc_host_group(fabric, host, level);

	return group < 0 ? NULL : NLI_FIELD_TEXT(nli_tree_group(fabric, (uint32_t)group)->name);
}

size_t netloc_host_coords(const struct netloc_fabric *fabric, const struct netloc_host *host,
			  unsigned *coords, size_t capacity)
{
	uint32_t index = nli_host_index(fabric, host);
	unsigned count = index == NLI_NONE ? 0 : nli_summary(fabric)->coord_count;

	if (!count || nli_host_coord(fabric, index, 0) == NLI_NONE)
		return 0;
	for (unsigned i = 0; i < NLI_MIN(count, capacity); i++)
		coords[i] = nli_host_coord(fabric, index, i);
	return count;
}

int netloc_host_distances(const struct netloc_fabric *fabric,
			  const struct netloc_host *const *hosts, size_t count, int *matrix)
{
	uint32_t *indices = nli_indices_new(count);
	int rc = indices ? 0 : -ENOMEM;

	for (size_t i = 0; i < count && !rc; i++) {
		indices[i] = nli_host_index(fabric, hosts[i]);
		rc = indices[i] == NLI_NONE ? -EINVAL : 0;
	}
	if (!rc)
		rc = nli_host_distances(nli_or_blank(fabric), indices, count, matrix);
	free(indices);
	return rc;
}

int netloc_host_distance(const struct netloc_fabric *fabric, const struct netloc_host *a,
			 const struct netloc_host *b)
{
	int matrix[4] = { 0 };
	int rc = netloc_host_distances(fabric, (const struct netloc_host *[]){ a, b }, 2, matrix);

	if (rc < 0)
		return rc;
	return matrix[1] < 0 ? -EHOSTUNREACH : matrix[1];
}
