/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/util/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* stdio's own would cost a system call for every 4 KiB of a file of megabytes. */
#define BUFFER_SIZE ((size_t)256 << 10)

#define ACL_ATTRIBUTE "system.posix_acl_access"

/*
 * Give a new file the owner, mode and ACL of the one that it is to replace. Only root can give a
 * file away, but the group may still be ours to keep; if not, the new group gets no more than all.
 */
static void copy_permissions(int fd, const char *path, const struct stat *old)
{
	mode_t mode = old->st_mode & 0777;
	char acl[4096];
	ssize_t size = getxattr(path, ACL_ATTRIBUTE, acl, sizeof(acl));

	if (fchown(fd, old->st_uid, old->st_gid) < 0 && fchown(fd, (uid_t)-1, old->st_gid) < 0) {
		mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3;
		size = -1;
	}
	if (size < 0 || fsetxattr(fd, ACL_ATTRIBUTE, acl, (size_t)size, 0) < 0)
		fremovexattr(fd, ACL_ATTRIBUTE);
	fchmod(fd, mode);
}

/* Some file systems have no owners or modes, and then none is needed. */
static int create(const struct nli_file *file, bool shared)
{
	struct stat old;
	bool inherits = !shared && !stat(file->path, &old);
	int fd;

	unlink(file->temporary);
	fd = open(file->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, inherits ? 0600 : 0666);
	if (fd >= 0 && shared)
		fchmod(fd, 0644);
	if (fd >= 0 && inherits)
		copy_permissions(fd, file->path, &old);
	return fd;
}

int nli_file_begin(struct nli_file *file, const char *path, bool shared, struct netloc_error *err)
{
	const char *name = basename(path);
	struct nli_path temporary = nli_path("%.*s.%.200s.%d" NLI_TEMPORARY_SUFFIX,
					     (int)(name - path), path, name, getpid());
	int fd;

	*file = (struct nli_file){ .path = strdup(path),
				   .temporary = strdup(temporary.text),
				   .buffer = malloc(BUFFER_SIZE) };
	if (!file->path || !file->temporary || !file->buffer)
		return nli_fail_memory(err);
	fd = create(file, shared);
	if (fd < 0)
		return nli_fail_errno(err, "write", path);
	file->stream = fdopen(fd, "w+");
	if (!file->stream) {
		close(fd);
		unlink(file->temporary);
		return nli_fail_memory(err);
	}
	setvbuf(file->stream, file->buffer, _IOFBF, BUFFER_SIZE);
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

	if (!rc && fsync(fileno(file->stream)) < 0)
		return nli_fail_errno(err, "write", file->path);
	return rc;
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

bool nli_is_directory(const char *path)
{
	return !access(nli_path("%s/.", path).text, F_OK);
}

int nli_directory_sync(const char *path, struct netloc_error *err)
{
	int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC), rc = 0;

	/* A directory may be writable but not readable, and not every file system syncs them. */
	if (fd < 0)
		return 0;
	if (fsync(fd) < 0 && errno != EINVAL && errno != ENOTSUP)
		rc = nli_fail_errno(err, "write in", path);
	close(fd);
	return rc;
}
