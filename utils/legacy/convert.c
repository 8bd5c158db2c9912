/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc_ib_extract_dats and netloc_draw_to_json, which each convert a directory's files. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "netloc/formats/common/format.h"
#include "netloc/formats/xml/xml.h"
#include "netloc/util/context.h"
#include "utils/netloc/cli.h"
#include "utils/netloc/output.h"

#define RAW_PREFIX "ib-subnet-"

/* One file's failure does not stop the others. */
struct conversion {
	struct cli *cli;
	struct nli_hwloc_dir hwloc_dir;
	unsigned found;
	bool failed;
};

/* In place of the last one. */
static enum status open_file(struct cli *cli, const char *path)
{
	nli_open_result_release(&cli->source);
	cli->source = (struct nli_open_result){ 0 };
	cli->open_options.sources.count = 0;
	cli->keeps_all_fabrics = true;
	if (cli_add_source(cli, path) || cli_open(cli))
		return STATUS_FAILED;
	if (cli->source.snapshot.fabrics.count != 1)
		return cli_fail("%s holds several fabrics", path);
	return STATUS_OK;
}

static int write_text(const void *export, FILE *stream, struct netloc_error *err)
{
	return nli_nodes_text_write(export, stream, err);
}

static int write_xml(const void *arg, FILE *stream, struct netloc_error *err)
{
	const struct nli_export *export = arg;
	const struct nli_hwloc_dir *named = *export->hwloc_dir->spelling ? export->hwloc_dir : NULL;

	return nli_xml_write(export->fabric, named, stream, err);
}

static int write_json(const void *export, FILE *stream, struct netloc_error *err)
{
	return nli_draw_json_write(export, stream, err);
}

static enum status extract_subnet(const struct conversion *conversion, const char *subnet)
{
	struct cli *cli = conversion->cli;
	const struct nli_export export = { .ctx = &cli->ctx,
					   .fabric = cli->source.snapshot.fabrics.items[0],
					   .hwloc_dir = &conversion->hwloc_dir,
					   .wants_no_paths = cli->no_paths };
	struct nli_path stem = nli_path("%s/IB-%.*s", cli->operands[1],
					(int)(strlen(subnet) - strlen(".txt")), subnet);

	if (output_write_to(nli_path("%s" NLI_TEXT_SUFFIX, stem.text).text, write_text, &export) ||
	    output_write_to(nli_path("%s" NLI_XML_SUFFIX, stem.text).text, write_xml, &export))
		return STATUS_FAILED;
	printf("%s: ", basename(stem.text));
	cli_print_counts(export.fabric);
	return STATUS_OK;
}

static int extract_file(const char *path, void *arg, struct netloc_error *err)
{
	struct conversion *conversion = arg;

	(void)err;
	if (!nli_starts_with(basename(path), RAW_PREFIX))
		return 0;
	conversion->found++;
	conversion->failed |= open_file(conversion->cli, path) ||
			      extract_subnet(conversion, basename(path) + strlen(RAW_PREFIX));
	return 0;
}

static enum status need_directory(const char *path)
{
	struct stat status;

	if (stat(nli_path("%s/", path).text, &status) < 0 || !*path)
		return cli_fail("cannot open the directory %s: %m", path);
	return STATUS_OK;
}

static enum status extract_dats(struct cli *cli)
{
	const char *given = cli->hwloc_directory ? cli->hwloc_directory : "";
	/* In XML, "." means a snapshot's hwloc/. */
	const char *named = strcmp(given, ".") != 0 ? given : "./";
	const char *output = cli->operands[1];
	struct nli_path hwloc_dir = nli_path(
		"%s%s", *named && *named != '/' ? nli_path("%s/", output).text : "", named);
	struct nli_path inside = nli_path("%s/ib-raw", cli->operands[0]);
	struct conversion conversion = { cli, { named, hwloc_dir.text }, 0, false };
	struct netloc_error err;

	if (need_directory(output) || (*named && need_directory(hwloc_dir.text)))
		return STATUS_FAILED;
	if ((*named && nli_ctx_set(&cli->ctx, NLI_OPTION_HWLOC_DIR, hwloc_dir.text, NLI_FROM_CALLER,
				   &err) < 0) ||
	    nli_directory_each(cli->operands[0], ".txt", extract_file, &conversion, &err) < 0)
		return cli_fail("%s", err.text);
	if (!conversion.found)
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"%s has no " RAW_PREFIX "*.txt, so nothing is written%s", cli->operands[0],
			access(inside.text, F_OK) ? "" : "; name its ib-raw/");
	return conversion.failed ? STATUS_FAILED : STATUS_OK;
}

/* Both give the same -draw.json. The XML wins a tie, since it holds more. */
static bool is_superseded(const char *path, const char *stem)
{
	bool is_xml = nli_ends_with(path, NLI_XML_SUFFIX);
	const char *suffix = is_xml ? NLI_TEXT_SUFFIX : NLI_XML_SUFFIX;
	struct stat own, other;

	if (stat(path, &own) < 0 || stat(nli_path("%s%s", stem, suffix).text, &other) < 0)
		return false;
	return is_xml ? other.st_mtime > own.st_mtime : other.st_mtime >= own.st_mtime;
}

static enum status draw_fabric(const struct cli *cli, const char *path, const char *stem)
{
	struct nli_path named = nli_nodes_file_hwloc_dir(path);
	struct nli_path hwloc_dir = nli_host_xml_directory(&cli->source.hosts);
	const struct nli_export export = { .ctx = &cli->ctx,
					   .fabric = cli->source.snapshot.fabrics.items[0],
					   .hwloc_dir = &(struct nli_hwloc_dir){ hwloc_dir.text,
										 hwloc_dir.text } };

	if (*named.text && !*hwloc_dir.text)
		nli_log(&cli->ctx,
			nli_ends_with(path, NLI_TEXT_SUFFIX) ? NLI_LOG_WARNING : NLI_LOG_INFO,
			"there is no %s, so the hosts of %s get no topologies", named.text, path);
	return output_write_to(nli_path("%s-draw.json", stem).text, write_json, &export);
}

static int draw_file(const char *path, void *arg, struct netloc_error *err)
{
	struct conversion *conversion = arg;
	struct nli_path stem;

	(void)err;
	if (!nli_ends_with(path, NLI_XML_SUFFIX) && !nli_ends_with(path, NLI_TEXT_SUFFIX))
		return 0;
	stem = nli_path("%.*s", (int)(strrchr(path, '-') - path), path);
	conversion->found++;
	if (!is_superseded(path, stem.text))
		conversion->failed |= open_file(conversion->cli, path) ||
				      draw_fabric(conversion->cli, path, stem.text);
	return 0;
}

static enum status draw_to_json(struct cli *cli)
{
	struct conversion conversion = { .cli = cli };
	struct netloc_error err;

	if (nli_directory_each(cli->operands[0], "", draw_file, &conversion, &err) < 0)
		return cli_fail("%s", err.text);
	if (!conversion.found)
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"%s has no *" NLI_TEXT_SUFFIX " and no *" NLI_XML_SUFFIX
			", so nothing is written",
			cli->operands[0]);
	return conversion.failed ? STATUS_FAILED : STATUS_OK;
}

static const char examples[] =
	"  netloc_ib_gather_raw mycluster\n"
	"  mkdir -p mycluster/netloc\n"
	"  netloc_ib_extract_dats mycluster/ib-raw mycluster/netloc --hwloc-dir ../hwloc\n"
	"  netloc_draw_to_json mycluster/netloc\n";

const struct command legacy_extract_dats = {
	.name = "netloc_ib_extract_dats",
	.operands = "IB-RAW OUTPUT",
	.summary = "Write a -nodes.txt and a -nodes.xml for each subnet of an ib-raw directory",
	.flag_groups = FLAGS_EXTRACT,
	.min_operands = 2,
	.max_operands = 2,
	.run = extract_dats,
	.examples = examples,
	.old_exit_codes = (const uint8_t[STATUSES]){ [STATUS_FAILED] = 2, [STATUS_MISUSED] = 1 },
};

const struct command legacy_draw_to_json = {
	.name = "netloc_draw_to_json",
	.operands = "DIRECTORY",
	.summary = "Write a -draw.json for old netloc's viewer beside each nodes file",
	.min_operands = 1,
	.max_operands = 1,
	.run = draw_to_json,
	.examples = examples,
	.old_exit_codes =
		(const uint8_t[STATUSES]){ [STATUS_FAILED] = 255, [STATUS_MISUSED] = 255 },
};
