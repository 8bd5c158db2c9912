/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/util/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* stdio's own would cost a system call for every 4 KiB of a file of megabytes. */
#define BUFFER_SIZE ((size_t)256 << 10)

int nli_file_begin(struct nli_file *file, const char *path, bool shared, struct netloc_error *err)
{
	const char *name = basename(path);
	struct nli_path temporary = nli_path("%.*s.%.200s.%d" NLI_TEMPORARY_SUFFIX,
					     (int)(name - path), path, name, getpid());

	*file = (struct nli_file){ .path = strdup(path),
				   .temporary = strdup(temporary.text),
				   .buffer = malloc(BUFFER_SIZE) };
	if (!file->path || !file->temporary || !file->buffer)
		return nli_fail_memory(err);
	unlink(file->temporary);
	file->stream = fopen(file->temporary, "w+xe");
	if (!file->stream)
		return nli_fail_errno(err, "write", path);
	setvbuf(file->stream, file->buffer, _IOFBF, BUFFER_SIZE);
	/* Some file systems have no modes, and then none is needed. */
	if (shared)
		fchmod(fileno(file->stream), 0644);
	return 0;
}

int nli_file_flush(struct nli_file *file, struct netloc_error *err)
{
	if (fflush(file->stream) || ferror(file->stream))
		return nli_fail_errno(err, "write", file->path);
	sync_file_range(fileno(file->stream), 0, 0, SYNC_FILE_RANGE_WRITE);
	return 0;
}

int nli_file_sync(struct nli_file *file, struct netloc_error *err)
{
	int rc = nli_file_flush(file, err);

	return !rc && fsync(fileno(file->stream)) < 0 ? nli_fail_errno(err, "write", file->path)
						      : rc;
}

int nli_file_commit(struct nli_file *file, struct netloc_error *err)
{
	int rc = nli_file_sync(file, err);

	if (!rc && rename(file->temporary, file->path) < 0)
		rc = nli_fail_errno(err, "replace", file->path);
	return rc;
}

void nli_file_release(struct nli_file *file)
{
	if (file->stream) {
		fclose(file->stream);
		unlink(file->temporary);
	}
	free(file->buffer);
	free(file->path);
	free(file->temporary);
	*file = (struct nli_file){ 0 };
}

int nli_file_replace(const char *path, const void *bytes, size_t size, struct netloc_error *err)
{
	struct nli_file file;
	int rc = nli_file_begin(&file, path, true, err);

	if (!rc) {
		fwrite(bytes, 1, size, file.stream);
		rc = nli_file_commit(&file, err);
	}
	nli_file_release(&file);
	return rc;
}

int nli_directory_make(const char *path, struct netloc_error *err)
{
	for (size_t length = 0; path[length];) {
		struct nli_path step;

		length += strspn(path + length, "/");
		length += strcspn(path + length, "/");
		step = nli_path("%.*s", (int)length, path);
		if (!access(step.text, F_OK))
			continue;
		if (!mkdir(step.text, 0755))
			chmod(step.text, 0755);
		else if (errno != EEXIST)
			return nli_fail_errno(err, "create", step.text);
	}
	return 0;
}
