/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Each packing is a layer with a libarchive reader of its own, which is read to its end: only there
 * does a checksum show damage.
 */
#include "netloc/util/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <zlib.h>

#include "netloc/util/paths.h"
#include "netloc/util/text.h"

#define BYTES_MAX ((uint64_t)NLI_UNPACKED_GIB_MAX << 30)
/* For zlib: any size of window, in a gzip wrapper. */
#define GZIP_WINDOW (MAX_WBITS + 16)

/* libarchive is given only the one that a file is, so plain files cost nothing. */
static const struct packing {
	const char *name;
	const char *magic;
	size_t offset;
	int (*support)(struct archive *archive);
	bool has_members;
} packings[] = {
	{ "tar", "ustar", 257, archive_read_support_format_tar, true },
	{ "zip", "PK\3\4", 0, archive_read_support_format_zip_streamable, true },
	{ "gzip", "\x1f\x8b", 0, archive_read_support_filter_gzip, false },
	{ "bzip2", "BZh", 0, archive_read_support_filter_bzip2, false },
	{ "xz", "\3757zXZ", 0, archive_read_support_filter_xz, false },
	{ "zstd", "\x28\xb5\x2f\xfd", 0, archive_read_support_filter_zstd, false },
	{ "zstd", "\x50\x2a\x4d\x18", 0, archive_read_support_filter_zstd, false }, /* pzstd's */
};

struct unpacking {
	nli_unpacked_fn *visit;
	void *arg;
	uint64_t bytes[NLI_PACKINGS_MAX]; /* that came out, at each depth */
	unsigned members;
	int failure; /* the first, which explains those of the layers above it */
	struct netloc_error cause;
};

struct layer {
	struct unpacking *unpacking;
	const struct packing *packing;
	struct nli_input *input;
	struct archive *archive;
	z_stream *gzip; /* while its checksums are being compared */
	unsigned gzip_members; /* that have ended */
	unsigned depth;
	bool is_member;
};

static int unpack(struct layer *layer, struct netloc_error *err);

static const struct packing *find_packing(const struct nli_input *input)
{
	for (const struct packing *packing = packings; packing < packings + NLI_COUNT(packings);
	     packing++) {
		size_t length = strlen(packing->magic);

		if (input->end - input->start >= packing->offset + length &&
		    !memcmp(nli_input_head(input) + packing->offset, packing->magic, length))
			return packing;
	}
	return NULL;
}

static int fail(const struct layer *layer, int code, const char *problem, struct netloc_error *err)
{
	struct unpacking *unpacking = layer->unpacking;

	if (!unpacking->failure)
		unpacking->failure =
			nli_fail(&unpacking->cause, code, "%s: %s", layer->input->name, problem);
	return nli_fail(err, unpacking->failure, "%s", unpacking->cause.text);
}

static int fail_damaged(const struct layer *layer, const char *reason, struct netloc_error *err)
{
	struct nli_label problem =
		nli_label("this %s file is damaged or cut short", layer->packing->name);

	if (reason)
		problem = nli_label(
			"cannot unpack this %s file, which may be damaged or cut short: %s",
			layer->packing->name, reason);
	return fail(layer, -EBADMSG, nli_trim(problem.text), err);
}

static int fail_archive(const struct layer *layer, struct netloc_error *err)
{
	return fail_damaged(layer, archive_error_string(layer->archive), err);
}

static int check_size(const struct layer *layer, uint64_t coming, struct netloc_error *err)
{
	if (coming <= BYTES_MAX && layer->unpacking->bytes[layer->depth] + coming <= BYTES_MAX)
		return 0;
	return fail(layer, -EFBIG,
		    nli_label("it unpacks to more than %d GiB; unpack it, and name the files in it",
			      NLI_UNPACKED_GIB_MAX)
			    .text,
		    err);
}

/* libarchive skips gzip's checksums, so that a damaged file would give other text without a word.
 */
static bool passes_gzip_check(struct layer *layer, const char *bytes, int count)
{
	z_stream *gzip = layer->gzip;
	unsigned char discarded[16384];
	int status = Z_OK;

	gzip->next_in = (unsigned char *)bytes;
	gzip->avail_in = (unsigned)count;
	while (gzip->avail_in && status == Z_OK) {
		gzip->next_out = discarded;
		gzip->avail_out = sizeof(discarded);
		status = inflate(gzip, Z_NO_FLUSH);
		layer->gzip_members += status == Z_STREAM_END;
		if (status == Z_STREAM_END)
			status = inflateReset(gzip);
	}
	/* Padding may follow the last member. */
	if (status != Z_OK)
		layer->gzip = NULL;
	return status == Z_OK || (layer->gzip_members && !gzip->total_out);
}

static la_ssize_t read_packed(struct archive *archive, void *arg, const void **bytes)
{
	struct layer *layer = arg;
	struct netloc_error cause;
	const char *chunk = NULL;
	int count = nli_input_chunk(layer->input, &chunk, &cause);

	*bytes = chunk;
	if (count > 0 && layer->gzip && !passes_gzip_check(layer, chunk, count))
		count = fail_damaged(layer, NULL, &cause);
	if (count < 0)
		archive_set_error(archive, -count, "%s", cause.text);
	return NLI_MAX(count, -1);
}

static int read_unpacked(void *arg, char *bytes, size_t size, struct netloc_error *err)
{
	const struct layer *layer = arg;
	la_ssize_t count = archive_read_data(layer->archive, bytes, size);
	int rc = count < 0 ? fail_archive(layer, err) : check_size(layer, (uint64_t)count, err);

	if (rc < 0)
		return rc;
	layer->unpacking->bytes[layer->depth] += (uint64_t)count;
	return (int)count;
}

/* NOLINTNEXTLINE(misc-no-recursion): NLI_PACKINGS_MAX bounds it. */
static int read_content(struct layer *layer, const char *name, bool is_wanted,
			struct netloc_error *err)
{
	struct nli_input input;
	struct layer inner = { .unpacking = layer->unpacking,
			       .input = &input,
			       .depth = layer->depth + 1,
			       .is_member = layer->is_member || layer->packing->has_members };
	int rc = nli_input_open_source(&input, name, read_unpacked, layer, err);

	/* Bytes that only look like UTF-16 are just another file of an archive. */
	if (rc == -ENODATA && inner.is_member)
		rc = 0;
	else if (!rc && is_wanted)
		rc = unpack(&inner, err);
	while (!rc && (rc = read_unpacked(layer, input.buffer, NLI_LINE_MAX, err)) > 0)
		rc = 0;
	nli_input_close(&input);
	return rc;
}

/* macOS adds a "._" twin for each file, and zips them under __MACOSX. */
static bool is_hidden(const char *path)
{
	return *basename(path) == '.' || strstr(path, "__MACOSX/");
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static int read_member(struct layer *layer, struct archive_entry *entry, struct netloc_error *err)
{
	const char *path = archive_entry_pathname(entry);
	int rc = check_size(layer, (uint64_t)NLI_MAX(archive_entry_size(entry), 0), err);

	if (!rc && ++layer->unpacking->members > NLI_MEMBERS_MAX)
		rc = fail(layer, -EFBIG,
			  nli_label("it holds more than %d files", NLI_MEMBERS_MAX).text, err);
	if (!rc && archive_entry_is_encrypted(entry))
		rc = fail(layer, -EBADMSG, "it is encrypted; unpack it with its password", err);
	if (rc < 0 || archive_entry_filetype(entry) != AE_IFREG)
		return rc;
	path = path ? path : "?";
	path += nli_starts_with(path, "./") ? 2 : 0;
	return read_content(layer, nli_path("%s/%s", layer->input->name, path).text,
			    !is_hidden(path), err);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static int read_entries(struct layer *layer, struct netloc_error *err)
{
	struct archive *archive = layer->archive;
	struct archive_entry *entry;
	int status, rc = 0;

	/* A warning is of a name that this locale cannot spell. */
	while (!rc && (status = archive_read_next_header(archive, &entry)) != ARCHIVE_EOF) {
		if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY)
			rc = fail_archive(layer, err);
		else if (layer->packing->has_members)
			rc = read_member(layer, entry, err);
		else if (archive_filter_code(archive, 0) == ARCHIVE_FILTER_NONE)
			rc = fail_damaged(layer, NULL, err);
		else if (archive_filter_code(archive, 0) == ARCHIVE_FILTER_GZIP &&
			 archive_filter_count(archive) > 2)
			rc = fail(
				layer, -ENOTSUP,
				"it is gzip within gzip, whose checksum cannot be checked; unpack it once",
				err);
		else
			rc = read_content(layer, layer->input->name, true, err);
	}
	/* libarchive does not miss the blocks of zeros that end a tar file. */
	if (!rc && (archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
	    archive_filter_bytes(archive, 0) == archive_read_header_position(archive))
		rc = fail_damaged(layer, NULL, err);
	return rc;
}

static int open_archive(struct layer *layer, struct netloc_error *err)
{
	/* It warns if it was built without the library, and would run a program instead. */
	if (layer->packing->support(layer->archive) != ARCHIVE_OK)
		return fail(layer, -ENOTSUP,
			    nli_label("this system's libarchive lacks %s; unpack the file first",
				      layer->packing->name)
				    .text,
			    err);
	if (!layer->packing->has_members) {
		archive_read_support_format_raw(layer->archive);
		archive_read_support_format_empty(layer->archive);
	}
	if (archive_read_open(layer->archive, layer, NULL, read_packed, NULL) != ARCHIVE_OK)
		return fail_archive(layer, err);
	return 0;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static int unpack(struct layer *layer, struct netloc_error *err)
{
	z_stream gzip = { 0 };
	int rc = 0;

	layer->packing = find_packing(layer->input);
	if (!layer->packing)
		return layer->unpacking->visit(layer->input, layer->is_member,
					       layer->unpacking->arg, err);
	if (layer->depth == NLI_PACKINGS_MAX)
		return fail(
			layer, -EFBIG,
			nli_label("it is packed more than %d times over", NLI_PACKINGS_MAX).text,
			err);
	layer->archive = archive_read_new();
	if (layer->packing->support == archive_read_support_filter_gzip)
		layer->gzip = &gzip;
	if (!layer->archive || (layer->gzip && inflateInit2(&gzip, GZIP_WINDOW) != Z_OK))
		rc = nli_fail_memory(err);
	if (!rc)
		rc = open_archive(layer, err);
	if (!rc)
		rc = read_entries(layer, err);
	archive_read_free(layer->archive);
	inflateEnd(&gzip);
	layer->gzip = NULL;
	return rc;
}

int nli_unpack_each(struct nli_input *input, nli_unpacked_fn *visit, void *arg,
		    struct netloc_error *err)
{
	struct unpacking unpacking = { .visit = visit, .arg = arg };
	int rc = unpack(&(struct layer){ .unpacking = &unpacking, .input = input }, err);

	if (unpacking.failure)
		return nli_fail(err, unpacking.failure, "%s", unpacking.cause.text);
	return rc;
}
