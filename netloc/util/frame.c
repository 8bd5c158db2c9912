/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/util/frame.h"

#include <stdlib.h>

#define PAYLOAD_MAX (UINT64_C(1) << 31)

static int read_frame(struct nli_child *child, struct nli_frame *frame, char **payloadp,
		      struct netloc_error *err)
{
	int rc = nli_child_read(child, frame, sizeof(*frame), err);

	if (rc < 0)
		return rc;
	if (frame->type < NLI_FRAME_DONE || frame->type > NLI_FRAME_IMAGE ||
	    frame->size > PAYLOAD_MAX)
		return nli_fail(err, -EPROTO, "the answer of %s is garbled", child->title);
	*payloadp = calloc(1, frame->size + 1);
	if (!*payloadp)
		return nli_fail_memory(err);
	return nli_child_read(child, *payloadp, frame->size, err);
}

int nli_frames_collect(struct nli_child *child, char *const argv[], const void *request,
		       size_t size, nli_frame_fn *receive, void *arg, struct netloc_error *err)
{
	int rc = nli_child_start(child, argv, request, size, err);
	bool answered = false;

	if (rc < 0)
		return rc;
	while (!rc && !answered) {
		struct nli_frame frame;
		char *payload = NULL;

		rc = read_frame(child, &frame, &payload, err);
		answered = !rc && (frame.type == NLI_FRAME_DONE || frame.type == NLI_FRAME_FAILED);
		if (answered && frame.type == NLI_FRAME_FAILED)
			rc = nli_fail(err, -EIO, "%s", payload);
		else if (!rc && !answered)
			rc = receive(&frame, &payload, arg, err);
		free(payload);
	}
	nli_child_finish(child, answered);
	return rc;
}
