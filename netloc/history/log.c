/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/history/log.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "netloc/model/snapshot.h"
#include "netloc/util/file.h"

#define NEWER "log"
#define OLDER "log.1"
#define STATE "state"
#define READABLE_BY_ALL 0644

static struct nli_path path_of(const char *snapshot, const char *name)
{
	return nli_path("%s/" NLI_HISTORY_DIRECTORY "/%s", snapshot, name);
}

/* Where its last whole line ends. What follows is a record that a crash cut short. */
static off_t find_end(int fd, off_t size)
{
	char block[4096];

	while (size > 0) {
		off_t start = NLI_MAX(size - (off_t)sizeof(block), 0);
		ssize_t got = pread(fd, block, (size_t)(size - start), start);
		const char *newline = got > 0 ? memrchr(block, '\n', (size_t)got) : NULL;

		if (got < 0)
			return -1;
		if (newline)
			return start + (newline - block) + 1;
		size = start;
	}
	return 0;
}

static int append_line(const char *path, const char *line, size_t length, struct netloc_error *err)
{
	int fd = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, READABLE_BY_ALL);
	off_t size = fd < 0 ? -1 : lseek(fd, 0, SEEK_END), end = size < 0 ? -1 : find_end(fd, size);
	int rc = 0;

	/* That is what a short write means. */
	if (end >= 0)
		errno = ENOSPC;
	if (end < 0 || (!size && fchmod(fd, READABLE_BY_ALL) < 0) ||
	    (end < size && ftruncate(fd, end) < 0) || write(fd, line, length) != (ssize_t)length ||
	    fdatasync(fd) < 0)
		rc = nli_fail_errno(err, "write", path);
	if (fd >= 0)
		close(fd);
	return rc;
}

int nli_history_append(const char *snapshot, const json_t *record, struct netloc_error *err)
{
	struct nli_path path = path_of(snapshot, NEWER);
	char *line = record ? json_dumps(record, JSON_COMPACT) : NULL;
	size_t length = line ? strlen(line) + 1 : 0;
	struct stat status;
	int rc = line ? nli_directory_make(path_of(snapshot, "").text, err) : nli_fail_memory(err);

	if (!rc && !stat(path.text, &status) &&
	    (size_t)status.st_size + length > NLI_LOG_BYTES_MAX &&
	    rename(path.text, path_of(snapshot, OLDER).text) < 0)
		rc = nli_fail_errno(err, "rename", path.text);
	if (!rc) {
		line[length - 1] = '\n';
		rc = append_line(path.text, line, length, err);
	}
	free(line);
	return rc;
}

/* A last line without its end is being written, or was cut short; it is no damage. */
static int read_lines(FILE *stream, nli_record_fn *visit, void *arg, struct netloc_error *err)
{
	char *line = NULL;
	size_t size = 0;
	int rc = 0, damaged = 0;

	for (ssize_t length; !rc && (length = getline(&line, &size, stream)) > 0;) {
		json_t *record = json_loadb(line, (size_t)length, 0, NULL);

		if (json_is_object(record))
			rc = visit(record, arg, err);
		else
			damaged += line[length - 1] == '\n';
		json_decref(record);
	}
	if (!rc && !feof(stream))
		rc = nli_fail_errno(err, "read", "the history");
	free(line);
	return rc < 0 ? rc : damaged;
}

int nli_history_each(const char *snapshot, nli_record_fn *visit, void *arg,
		     struct netloc_error *err)
{
	static const char *const names[] = { OLDER, NEWER };
	int damaged = 0, files = 0;

	for (size_t i = 0; i < NLI_COUNT(names); i++) {
		struct nli_path path = path_of(snapshot, names[i]);
		FILE *stream = fopen(path.text, "re");
		int rc;

		if (!stream && errno == ENOENT)
			continue;
		if (!stream)
			return nli_fail_errno(err, "read", path.text);
		rc = read_lines(stream, visit, arg, err);
		fclose(stream);
		if (rc < 0)
			return rc;
		damaged += rc;
		files++;
	}
	if (!files)
		return nli_fail(err, -ENOENT, "%s has no history yet; each gather adds to it",
				snapshot);
	return damaged;
}

/* If it is lost, the findings that are there come once more. */
json_t *nli_history_state_read(const char *snapshot)
{
	json_t *state = json_load_file(path_of(snapshot, STATE).text, 0, NULL);

	if (json_is_object(state))
		return state;
	json_decref(state);
	return json_object();
}

int nli_history_state_write(const char *snapshot, const json_t *state, struct netloc_error *err)
{
	char *text = state ? json_dumps(state, JSON_COMPACT) : NULL;
	int rc = text ? nli_file_replace(path_of(snapshot, STATE).text, text, strlen(text), err)
		      : nli_fail_memory(err);

	free(text);
	return rc < 0 ? rc : nli_directory_sync(path_of(snapshot, "").text, err);
}
