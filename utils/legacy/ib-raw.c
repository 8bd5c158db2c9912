/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/legacy/ib-raw.h"

#include <ftw.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "netloc/model/lookup.h"
#include "netloc/model/planes.h"
#include "netloc/store/lock.h"

#define HIDDEN "/.gathering"

static const struct {
	const char *code, *name;
} kinds[NLI_KINDS] = {
	[NLI_KIND_UNKNOWN] = { "??", "?" },
	[NLI_KIND_ADAPTER] = { "CA", "Channel Adapter" },
	[NLI_KIND_SWITCH] = { "SW", "Switch" },
	[NLI_KIND_ROUTER] = { "RT", "Router" },
	[NLI_KIND_AGGREGATION] = { "CA", "Channel Adapter" },
};

/* The stock programs print ASCII alone, and drop the last of the 64 bytes. */
static struct nli_label describe(const struct netloc_fabric *fabric, uint32_t node)
{
	const char *text = nli_string(fabric, nli_node(fabric, node)->description);
	struct nli_label description;
	size_t length = 0;

	for (; length < 63 && text[length]; length++)
		description.text[length] = (char)(text[length] & 0x80 ? ' ' : text[length]);
	description.text[length] = '\0';
	return description;
}

/* A switch has one GUID and one LID for all its ports. */
static void write_end(const struct netloc_fabric *fabric, const struct nli_port *port, FILE *stream)
{
	const struct nli_node *node = nli_node(fabric, port->node);
	const struct nli_port *address =
		node->kind == NLI_KIND_SWITCH ? nli_port(fabric, node->first_port) : port;

	fprintf(stream, "%s %5u %2u 0x%016" PRIx64, kinds[node->kind].code, address->lid,
		port->number, address->guid);
}

/* Readers need a rate even where no link is; that is the one which the stock program shows. */
static void write_port(const struct netloc_fabric *fabric, const struct nli_port *port,
		       FILE *stream)
{
	const char *speed = nli_enum_name(nli_speed_names, port->speed);
	const struct nli_port *peer = nli_port(fabric, port->peer);

	if (!*speed)
		speed = port->peer == NLI_NONE ? "SDR" : "???";
	write_end(fabric, port, stream);
	fprintf(stream, " %ux %s", port->lanes ? port->lanes : 4U, speed);
	if (port->peer == NLI_NONE) {
		fprintf(stream, "%36s'%s'\n", "", describe(fabric, port->node).text);
		return;
	}
	fputs(" - ", stream);
	write_end(fabric, peer, stream);
	fprintf(stream, " ( '%s' - '%s' )\n", describe(fabric, port->node).text,
		describe(fabric, peer->node).text);
}

static void write_owner(const struct netloc_fabric *fabric, unsigned lid, FILE *stream)
{
	uint32_t owner = nli_find_lid(fabric, lid);
	const struct nli_port *port = nli_port(fabric, owner);

	if (owner == NLI_NONE)
		fputs("(unknown node and type)\n", stream);
	else if (lid != port->lid)
		fprintf(stream, "(path #%u out of %u: portguid 0x%016" PRIx64 ")\n",
			lid - port->lid + 1, nli_port_lid_count(port), port->guid);
	else
		fprintf(stream, "(%s portguid 0x%016" PRIx64 ": '%s')\n",
			kinds[nli_node(fabric, port->node)->kind].name, port->guid,
			describe(fabric, port->node).text);
}

/* As `ibroute LID`. A table that was not read whole lacks the last line. */
static void write_table(const struct netloc_fabric *fabric, uint32_t index, FILE *stream)
{
	const struct nli_node *node = nli_node(fabric, index);
	unsigned rows = 0;
	bool is_whole = true;

	fprintf(stream,
		"Unicast lids [0x0-0x%x] of switch Lid %u guid 0x%016" PRIx64 " (%s):\n"
		"  Lid  Out   Destination\n"
		"       Port     Info \n",
		node->table_size - 1U, nli_port(fabric, node->first_port)->lid, node->guid,
		describe(fabric, index).text);
	for (unsigned lid = 0; lid < node->table_size; lid++) {
		unsigned entry = nli_table_entry(fabric, node, lid);

		is_whole &= entry != NLI_ENTRY_NOT_READ;
		if (entry > node->last_port)
			continue;
		fprintf(stream, "0x%04x %03u : ", lid, entry);
		write_owner(fabric, lid, stream);
		rows++;
	}
	if (is_whole)
		fprintf(stream, "%u valid lids dumped \n", rows);
}

static struct nli_path ports_in(const struct raw_files *files, const char *part)
{
	return nli_path("%s%s/ib-subnet-%s.txt", files->directory, part, files->subnet.text);
}

static struct nli_path tables_in(const struct raw_files *files, const char *part)
{
	return nli_path("%s%s/ibroutes-%s", files->directory, part, files->subnet.text);
}

struct nli_path raw_files_target(const struct raw_files *files)
{
	return ports_in(files, "");
}

struct nli_path raw_files_path(const struct raw_files *files, unsigned lid)
{
	if (!lid)
		return ports_in(files, HIDDEN);
	return nli_path("%s/ibroute-%s-%u.txt", tables_in(files, HIDDEN).text, files->subnet.text,
			lid);
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status, (void)type, (void)place;
	remove(path);
	return 0;
}

static void clear(const struct raw_files *files)
{
	nftw(nli_path("%s" HIDDEN, files->directory).text, remove_one, 8,
	     FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static enum status make_directory(const char *path)
{
	return mkdir(path, 0777) < 0 ? cli_fail("cannot make %s: %m", path) : STATUS_OK;
}

enum status raw_files_begin(struct raw_files *files)
{
	struct netloc_error err;

	files->lock = nli_lock_take(files->directory, &err);
	if (files->lock < 0)
		return cli_fail("%s", err.text);
	/* An interrupted run leaves its own. */
	clear(files);
	return make_directory(nli_path("%s" HIDDEN, files->directory).text);
}

enum status raw_files_begin_tables(const struct raw_files *files)
{
	return make_directory(tables_in(files, HIDDEN).text);
}

/* A switch's table or, for NLI_NONE, the ports as `ibnetdiscover -p` prints them. */
static enum status write_file(const char *path, const struct netloc_fabric *fabric, uint32_t node)
{
	FILE *stream = fopen(path, "we");
	bool failed;

	if (!stream)
		return cli_fail("cannot write %s: %m", path);
	if (node != NLI_NONE)
		write_table(fabric, node, stream);
	else
		NLI_EACH_FABRIC_PORT(fabric, i)
			if (nli_port(fabric, i)->number && nli_port(fabric, i)->known)
				write_port(fabric, nli_port(fabric, i), stream);
	failed = ferror(stream);
	return fclose(stream) || failed ? cli_fail("cannot write %s: %m", path) : STATUS_OK;
}

enum status raw_files_write(const struct raw_files *files, const struct netloc_fabric *merged)
{
	const struct netloc_fabric chips = nli_by_chip(merged), *fabric = &chips;

	if (raw_files_begin_tables(files) ||
	    write_file(ports_in(files, HIDDEN).text, fabric, NLI_NONE))
		return STATUS_FAILED;
	NLI_EACH_NODE(fabric, i) {
		const struct nli_node *node = nli_node(fabric, i);
		unsigned lid = nli_port(fabric, node->first_port)->lid;

		if (node->table_size && lid &&
		    write_file(raw_files_path(files, lid).text, fabric, i))
			return STATUS_FAILED;
	}
	return STATUS_OK;
}

enum status raw_files_commit(const struct raw_files *files)
{
	struct nli_path fresh = tables_in(files, HIDDEN), target = tables_in(files, "");
	struct nli_path old = nli_path("%s" HIDDEN "/old", files->directory);

	if (rename(target.text, old.text) < 0 && errno != ENOENT)
		return cli_fail("cannot replace %s: %m", target.text);
	if (!rename(fresh.text, target.text) &&
	    !rename(ports_in(files, HIDDEN).text, raw_files_target(files).text))
		return STATUS_OK;
	cli_fail("cannot replace the files of %s in %s: %m", files->subnet.text, files->directory);
	rename(target.text, fresh.text);
	rename(old.text, target.text);
	return STATUS_FAILED;
}

void raw_files_release(const struct raw_files *files)
{
	if (files->lock < 0)
		return;
	clear(files);
	nli_lock_release(files->directory, files->lock);
}
