/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/model/index.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "netloc/util/hash.h"

#define TAIL_SIZE 128
#define TRIES_MAX 3

/* O_NONBLOCK: a pipe in a file's place must not hang the host program. */
#define OPEN_FLAGS (O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)

static int hash_from(int fd, off_t offset, uint64_t *hash)
{
	XXH3_state_t state;
	char chunk[16384];
	ssize_t got;

	XXH3_INITSTATE(&state);
	XXH3_64bits_reset(&state);
	while ((got = pread(fd, chunk, sizeof(chunk), offset)) > 0) {
		XXH3_64bits_update(&state, chunk, (size_t)got);
		offset += got;
	}
	*hash = XXH3_64bits_digest(&state);
	return (int)got;
}

int nli_stamp_take(int xml_fd, const char *xml_path, enum nli_index_check check,
		   struct nli_stamp *stamp, struct netloc_error *err)
{
	struct stat status;

	if (fstat(xml_fd, &status) < 0)
		return nli_fail_errno(err, "read", xml_path);
	if (!S_ISREG(status.st_mode))
		return nli_fail(err, -EINVAL, "%s is not a regular file", xml_path);
	*stamp = (struct nli_stamp){ .size = (uint64_t)status.st_size };
	if (hash_from(xml_fd, NLI_MAX(status.st_size - TAIL_SIZE, 0), &stamp->tail_hash) < 0 ||
	    (check == NLI_CHECK_ALL && hash_from(xml_fd, 0, &stamp->whole_hash) < 0))
		return nli_fail_errno(err, "read", xml_path);
	return 0;
}

struct nli_path nli_index_path(const char *xml_path)
{
	size_t stem = strlen(xml_path) - (nli_ends_with(xml_path, ".xml") ? strlen(".xml") : 0);

	return nli_path("%.*s" NLI_INDEX_SUFFIX, (int)stem, xml_path);
}

struct nli_path nli_previous_path(const char *path)
{
	const char *name = basename(path);

	return nli_path("%.*s" NLI_PREVIOUS_DIRECTORY "/%s", (int)(name - path), path, name);
}

struct nli_label nli_large_index_name(uint64_t hash)
{
	return nli_label(NLI_INDEX_DIRECTORY "/%016" PRIx64 NLI_INDEX_SUFFIX, hash);
}

struct nli_path nli_large_index_path(const char *path, const char *name)
{
	return nli_path("%.*s%s", (int)(basename(path) - path), path, name);
}

static struct nli_path read_large_path(int fd, const char *path)
{
	char text[64] = "";
	struct nli_label name;

	if (pread(fd, text, sizeof(text) - 1, 0) < 0)
		*text = '\0';
	name = nli_large_index_name(strtoull(text + sizeof(NLI_INDEX_DIRECTORY), NULL, 16));
	return strcmp(text, name.text) != 0 ? (struct nli_path){ "" }
					    : nli_large_index_path(path, text);
}

struct nli_path nli_large_index_find(const char *path)
{
	int fd = open(path, OPEN_FLAGS);
	struct nli_path large = read_large_path(fd, path);

	if (fd >= 0)
		close(fd);
	return large;
}

static int load_file(int fd, const char *path, bool is_large, struct netloc_fabric *fabric,
		     struct netloc_error *err)
{
	struct stat status;
	void *storage;
	size_t size;

	if (fstat(fd, &status) < 0 || (size_t)status.st_size < sizeof(struct nli_stamp))
		return nli_fail(err, -EBADMSG, "%s is cut short", path);
	size = (size_t)status.st_size;
	if (!is_large && size > NLI_SMALL_INDEX_MAX)
		return nli_fail(err, -EBADMSG, "cannot use %s: it is of another version", path);
	if (is_large)
		storage = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	else
		storage = mmap(NULL, size, PROT_READ | PROT_WRITE,
			       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	if (storage == MAP_FAILED)
		return nli_fail_errno(err, "map", path);
	*fabric = (struct netloc_fabric){ (const void *)((const struct nli_stamp *)storage + 1),
					  storage, size };
	if (!is_large && pread(fd, storage, size, 0) != (ssize_t)size)
		return nli_fail(err, -EBADMSG, "%s is cut short", path);
	return 0;
}

static int map_file(const char *path, struct netloc_fabric *fabric, struct netloc_error *err)
{
	int fd = open(path, OPEN_FLAGS), rc;
	struct nli_path large;

	if (fd < 0)
		return nli_fail_errno(err, "open", path);
	large = read_large_path(fd, path);
	if (*large.text) {
		close(fd);
		path = large.text;
		fd = open(path, OPEN_FLAGS);
	}
	/* A writer may have replaced both files since. */
	if (fd < 0 && errno == ENOENT)
		return nli_fail(err, -ESTALE, "%s is missing", path);
	if (fd < 0)
		return nli_fail_errno(err, "open", path);
	rc = load_file(fd, path, *large.text, fabric, err);
	close(fd);
	return rc;
}

static int check_stamp(const struct nli_stamp *stored, const char *xml_path,
		       enum nli_index_check check, struct netloc_error *err)
{
	int fd = open(xml_path, OPEN_FLAGS), rc;
	struct nli_stamp now;

	if (fd < 0)
		return nli_fail_errno(err, "open", xml_path);
	rc = nli_stamp_take(fd, xml_path, check, &now, err);
	close(fd);
	if (rc < 0)
		return rc;
	if (now.size != stored->size || now.tail_hash != stored->tail_hash ||
	    (check == NLI_CHECK_ALL && now.whole_hash != stored->whole_hash))
		return nli_fail(err, -ESTALE, "%s has changed since it was indexed", xml_path);
	return 0;
}

static int check_image(const struct netloc_fabric *fabric, const char *path,
		       enum nli_index_check check, struct netloc_error *err)
{
	size_t size = fabric->mapped_size - sizeof(struct nli_stamp);
	struct netloc_error cause;

	if (nli_image_check(fabric->image, size, &cause) < 0 ||
	    (check == NLI_CHECK_ALL && nli_image_verify(fabric->image, &cause) < 0))
		return nli_fail(err, -EBADMSG, "cannot use %s: %s", path, cause.text);
	return 0;
}

int nli_index_map(const char *path, const char *xml_path, enum nli_index_check check,
		  struct netloc_fabric **fabricp, struct netloc_error *err)
{
	struct netloc_fabric *fabric = calloc(1, sizeof(*fabric));
	int rc = fabric ? map_file(path, fabric, err) : nli_fail_memory(err);

	/* The header needs a few pages; reading ahead would fetch megabytes on every node. */
	if (!rc && check == NLI_CHECK_HEADER)
		madvise(fabric->storage, fabric->mapped_size, MADV_RANDOM);
	if (!rc)
		rc = check_image(fabric, path, check, err);
	if (!rc)
		rc = check_stamp(fabric->storage, xml_path, check, err);
	if (rc < 0) {
		nli_fabric_close(fabric);
		return rc;
	}
	*fabricp = fabric;
	return 0;
}

/*
 * A writer links the old index into previous/, replaces the index, and then the XML. So at any
 * moment one of the two indexes fits, though a writer may overtake us between our tries.
 */
int nli_index_open(const char *xml_path, enum nli_index_check check, struct netloc_fabric **fabricp,
		   struct netloc_error *err)
{
	struct nli_path path = nli_index_path(xml_path);
	int rc = -ESTALE;

	for (int try = 0; try < TRIES_MAX && rc == -ESTALE; try++) {
		rc = nli_index_map(path.text, xml_path, check, fabricp, err);
		if (rc == -ESTALE && !nli_index_map(nli_previous_path(path.text).text, xml_path,
						    check, fabricp, NULL))
			rc = 0;
	}
	return rc;
}
