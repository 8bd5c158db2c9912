/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Replacing a file so that a reader, or a crash, finds the old one or the new: write a hidden one
 * beside it, sync that, and rename it. Truncating a mapped file would kill its readers.
 */
#pragma once

#include <stdio.h>

#include "netloc/util/error.h"
#include "netloc/util/paths.h"

#define NLI_TEMPORARY_SUFFIX ".netloc-tmp"

/* All zero is a file not begun. */
struct nli_file {
	FILE *stream;
	char *buffer;
	char *path;
	char *temporary;
};

/* A `shared` file is readable by all. Any other keeps the permissions of the old one. */
int nli_file_begin(struct nli_file *file, const char *path, bool shared, struct netloc_error *err);
/* Hand what was written to the disk, without waiting for it. */
int nli_file_flush(struct nli_file *file, struct netloc_error *err);
/* Bring what was written to the disk. A full disk shows here at the latest. */
int nli_file_sync(struct nli_file *file, struct netloc_error *err);
/* Put it in place. That outlasts a crash once its directory is synced. */
int nli_file_commit(struct nli_file *file, struct netloc_error *err);
/* Every file ends with this; one that was not committed leaves nothing behind. */
void nli_file_release(struct nli_file *file);

/* Replace a shared file with these bytes. */
int nli_file_replace(const char *path, const void *bytes, size_t size, struct netloc_error *err);

/* One that this user may enter. */
bool nli_is_directory(const char *path);

/* Make a directory and its missing parents, readable by all. */
int nli_directory_make(const char *path, struct netloc_error *err);

int nli_directory_sync(const char *path, struct netloc_error *err);
