/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/store/fabric-files.h"

#include <string.h>
#include <unistd.h>

#include "netloc/formats/xml/xml.h"
#include "netloc/model/index.h"
#include "netloc/model/snapshot.h"

/* Linux caches a file in pieces as large as its writes, and maps a whole piece for one byte. */
#define INDEX_WRITE_SIZE ((size_t)64 << 10)

static int write_index(struct nli_file *index, const char *path, const struct nli_stamp *stamp,
		       const struct netloc_fabric *fabric, struct netloc_error *err)
{
	int rc = nli_file_begin(index, path, true, err);

	if (rc < 0)
		return rc;
	fwrite(stamp, sizeof(*stamp), 1, index->stream);
	for (size_t done = 0; done < fabric->image->size && !fflush(index->stream);
	     done += INDEX_WRITE_SIZE)
		fwrite((const char *)fabric->image + done, 1,
		       NLI_MIN(fabric->image->size - done, INDEX_WRITE_SIZE), index->stream);
	return nli_file_sync(index, err);
}

/* A large one is put in place at once, since nothing names it yet. */
int nli_index_prepare(struct nli_file *index, const char *xml_path, const struct nli_stamp *stamp,
		      const struct netloc_fabric *fabric, struct netloc_error *err)
{
	struct nli_label name =
		nli_large_index_name(stamp->whole_hash ^ fabric->image->header_checksum);
	struct nli_path path = nli_index_path(xml_path);
	struct nli_path directory = nli_large_index_path(xml_path, NLI_INDEX_DIRECTORY);
	struct nli_file large = { 0 };
	int rc;

	if (sizeof(*stamp) + fabric->image->size <= NLI_SMALL_INDEX_MAX)
		return write_index(index, path.text, stamp, fabric, err);
	rc = nli_directory_make(directory.text, err);
	if (!rc)
		rc = write_index(&large, nli_large_index_path(xml_path, name.text).text, stamp,
				 fabric, err);
	if (!rc)
		rc = nli_file_commit(&large, err);
	nli_file_release(&large);
	if (!rc)
		rc = nli_directory_sync(directory.text, err);
	if (!rc)
		rc = nli_file_begin(index, path.text, true, err);
	if (rc < 0)
		return rc;
	fputs(name.text, index->stream);
	return nli_file_sync(index, err);
}

static int names_large_index(const char *path, void *large, struct netloc_error *err)
{
	(void)err;
	return strcmp(basename(nli_large_index_find(path).text), basename(large)) != 0 ? 0 : -EBUSY;
}

static int remove_if_unused(const char *large, void *directory, struct netloc_error *err)
{
	if (nli_directory_each(directory, NLI_INDEX_SUFFIX, names_large_index, (void *)large,
			       err) >= 0)
		unlink(large);
	return 0;
}

void nli_large_indexes_prune(const char *directory)
{
	nli_directory_each(nli_path("%s/" NLI_INDEX_DIRECTORY, directory).text, NLI_INDEX_SUFFIX,
			   remove_if_unused, (void *)directory, NULL);
}

int nli_fabric_files_prepare(struct nli_fabric_files *files, const char *xml_path,
			     const struct netloc_fabric *fabric, struct netloc_error *err)
{
	int rc = nli_file_begin(&files->xml, xml_path, true, err);
	struct nli_stamp stamp;

	if (!rc)
		rc = nli_xml_write(fabric, NULL, files->xml.stream, err);
	if (!rc)
		rc = nli_file_flush(&files->xml, err);
	if (!rc)
		rc = nli_stamp_take(fileno(files->xml.stream), xml_path, NLI_CHECK_ALL, &stamp,
				    err);
	if (!rc)
		rc = nli_index_prepare(&files->index, xml_path, &stamp, fabric, err);
	return rc < 0 ? rc : nli_file_sync(&files->xml, err);
}

static int link_as(const char *path, struct nli_path target, struct netloc_error *err)
{
	int directory = (int)(basename(target.text) - target.text);
	struct nli_path temporary =
		nli_path("%.*s.link" NLI_TEMPORARY_SUFFIX, directory, target.text);
	int rc = nli_directory_make(nli_path("%.*s", directory, target.text).text, err);

	if (!rc && (link(path, temporary.text) < 0 || rename(temporary.text, target.text) < 0))
		rc = nli_fail_errno(err, "link", target.text);
	/* Renaming does nothing where both names are already one file. */
	unlink(temporary.text);
	return rc;
}

static int link_index_to_previous(const char *path, struct netloc_error *err)
{
	struct nli_path large = nli_large_index_find(path), target = nli_previous_path(path);
	int rc = 0;

	if (*large.text)
		rc = link_as(
			large.text,
			nli_large_index_path(target.text, large.text + (basename(path) - path)),
			err);
	return rc < 0 ? rc : link_as(path, target, err);
}

int nli_fabric_files_link_previous(const char *xml_path, struct netloc_error *err)
{
	struct nli_path index_path = nli_index_path(xml_path);
	struct netloc_fabric *indexed = NULL;
	int rc = link_as(xml_path, nli_previous_path(xml_path), err);

	/* If a writer was killed half-way, the index that fits is in previous/ already. */
	if (!rc && !nli_index_map(index_path.text, xml_path, NLI_CHECK_HEADER, &indexed, NULL))
		rc = link_index_to_previous(index_path.text, err);
	nli_fabric_close(indexed);
	return rc;
}

int nli_fabric_files_commit(struct nli_fabric_files *files, struct netloc_error *err)
{
	int rc = nli_file_commit(&files->index, err);

	return rc < 0 ? rc : nli_file_commit(&files->xml, err);
}

void nli_fabric_files_release(struct nli_fabric_files *files)
{
	nli_file_release(&files->xml);
	nli_file_release(&files->index);
}

int nli_fabric_files_parse(const char *xml_path, struct netloc_fabric **fabricp,
			   struct nli_stamp *stamp, struct netloc_error *err)
{
	struct nli_builder *builder = nli_builder_new();
	struct nli_input input;
	int rc = nli_input_open(&input, xml_path, err);

	if (!rc && !builder)
		rc = nli_fail_memory(err);
	if (!rc) {
		nli_builder_set_file(builder, xml_path);
		rc = nli_xml_read(&input, builder, err);
	}
	if (!rc && stamp)
		rc = nli_stamp_take(input.fd, xml_path, NLI_CHECK_ALL, stamp, err);
	if (!rc)
		rc = nli_builder_finish(builder, fabricp, err);
	nli_builder_free(builder);
	nli_input_close(&input);
	return rc;
}

int nli_fabric_files_read(const char *xml_path, struct netloc_fabric **fabricp,
			  struct netloc_error *err)
{
	if (!nli_index_open(xml_path, NLI_CHECK_ALL, fabricp, NULL))
		return 0;
	return nli_fabric_files_parse(xml_path, fabricp, NULL, err);
}
