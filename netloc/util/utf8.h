/* SPDX-License-Identifier: BSD-3-Clause */
/* Arbitrary bytes as text that every format can hold. */
#pragma once

#include <stddef.h>

/*
 * Copy as many whole characters as fit, and return their length or -ENOMEM. What is not UTF-8
 * becomes U+FFFD, and a control character a space. Cleaning clean text changes nothing.
 */
int nli_text_clean(const char *bytes, char *text, size_t size);
