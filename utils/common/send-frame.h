/* SPDX-License-Identifier: BSD-3-Clause */
/* The helper's side of netloc/util/child.h. It ends the process when its parent has gone. */
#pragma once

#include "netloc/util/child.h"

/*
 * Keep standard output for frames, and send whatever a library prints there to standard error.
 * From here on the process dies when standard input closes.
 */
void frames_begin(void);

void frame_send(enum nli_frame_type type, const void *payload, size_t size);
void frame_send_text(enum nli_frame_type type, const char *text);
/* Send the last frame, and return the exit status. */
int frames_end(int rc, const struct netloc_error *err);
