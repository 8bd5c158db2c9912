/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/hwloc/attach.h"

#include <hwloc/plugins.h>
#include <stdlib.h>

#include "netloc/hwloc/objects.h"

int nli_attach(struct nli_attach_context *attach, enum nli_scope scope)
{
	bool wants_tree = scope >= NLI_SCOPE_NEAR && nli_keeps_misc(attach->topology);
	int present = 0;

	if (scope == NLI_SCOPE_OFF)
		return 0;
	/* Until it reconnects, hwloc's level of OS devices can be empty. */
	if (hwloc_topology_reconnect(attach->topology, 0) < 0 || nli_positions_find(attach) < 0)
		return -ENOMEM;
	present += !nli_attach_local(attach);
	for (size_t i = 0; i < attach->snapshot->fabrics.count && wants_tree; i++)
		present += !nli_attach_fabric(attach, &attach->positions[i],
					      scope == NLI_SCOPE_FABRIC);
	free(attach->positions);
	attach->positions = NULL;
	return hwloc_topology_reconnect(attach->topology, 0) < 0 ? -ENOMEM : present;
}
