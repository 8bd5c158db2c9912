/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/store/lock.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "netloc/model/index.h"
#include "netloc/model/snapshot.h"
#include "netloc/util/file.h"

const char *const nli_snapshot_parts[] = { NLI_HWLOC_DIRECTORY,
					   NLI_INDEX_DIRECTORY,
					   (NLI_PREVIOUS_DIRECTORY "/" NLI_INDEX_DIRECTORY),
					   (NLI_PARTIAL_DIRECTORY "/" NLI_INDEX_DIRECTORY),
					   NLI_PREVIOUS_DIRECTORY,
					   NLI_PARTIAL_DIRECTORY,
					   NLI_BASELINE_DIRECTORY,
					   NLI_HISTORY_DIRECTORY,
					   ".",
					   NULL };

/* A file, since NFS cannot lock a directory; private, so that no reader can hold writers up. */
static struct nli_path lock_path(const char *directory)
{
	return nli_path("%s/.lock", directory);
}

static void remove_temporaries(const char *directory, const char *part)
{
	DIR *listing = opendir(nli_path("%s/%s", directory, part).text);

	if (!listing)
		return;
	for (const struct dirent *entry; (entry = readdir(listing));)
		if (entry->d_name[0] == '.' && nli_ends_with(entry->d_name, NLI_TEMPORARY_SUFFIX))
			unlinkat(dirfd(listing), entry->d_name, 0);
	closedir(listing);
}

/* The last holder removes the file, so a lock on a file that is gone counts for nothing. */
static bool is_current(int fd, const char *path)
{
	struct stat held, named;

	return !fstat(fd, &held) && !stat(path, &named) && held.st_ino == named.st_ino;
}

int nli_lock_take(const char *directory, struct netloc_error *err)
{
	struct nli_path path = lock_path(directory);
	int fd;

	for (;;) {
		int rc = 0;

		fd = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
		if (fd < 0)
			return nli_fail_errno(err, "write in", directory);
		if (flock(fd, LOCK_EX) < 0)
			rc = errno == EINTR ? 0 : nli_fail_errno(err, "lock", directory);
		else if (is_current(fd, path.text))
			break;
		close(fd);
		if (rc < 0)
			return rc;
	}
	for (const char *const *part = nli_snapshot_parts; *part; part++)
		remove_temporaries(directory, *part);
	return fd;
}

void nli_lock_release(const char *directory, int fd)
{
	unlink(lock_path(directory).text);
	close(fd);
}
