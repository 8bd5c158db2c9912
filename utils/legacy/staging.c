/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/legacy/staging.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

#include "netloc/store/lock.h"

#define HIDDEN "/.gathering"

static struct nli_path ports_in(const struct staging *staging, const char *part)
{
	return nli_path("%s%s/ib-subnet-%s.txt", staging->raw, part, staging->subnet.text);
}

static struct nli_path tables_in(const struct staging *staging, const char *part)
{
	return nli_path("%s%s/ibroutes-%s", staging->raw, part, staging->subnet.text);
}

struct nli_path staging_target(const struct staging *staging)
{
	return ports_in(staging, "");
}

struct nli_path staging_ports(const struct staging *staging)
{
	return ports_in(staging, HIDDEN);
}

struct nli_path staging_table(const struct staging *staging, unsigned lid)
{
	return nli_path("%s/ibroute-%s-%u.txt", tables_in(staging, HIDDEN).text,
			staging->subnet.text, lid);
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status, (void)type, (void)place;
	remove(path);
	return 0;
}

static void clear(const struct staging *staging)
{
	nftw(nli_path("%s" HIDDEN, staging->raw).text, remove_one, 8,
	     FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static enum status make_directory(const char *path)
{
	return mkdir(path, 0777) < 0 ? cli_fail("cannot make %s: %m", path) : STATUS_OK;
}

enum status staging_begin(struct staging *staging)
{
	struct netloc_error err;

	staging->lock = nli_lock_take(staging->raw, &err);
	if (staging->lock < 0)
		return cli_fail("%s", err.text);
	/* An interrupted run leaves its own. */
	clear(staging);
	return make_directory(nli_path("%s" HIDDEN, staging->raw).text);
}

enum status staging_begin_tables(const struct staging *staging)
{
	return make_directory(tables_in(staging, HIDDEN).text);
}

enum status staging_commit(const struct staging *staging)
{
	struct nli_path fresh = tables_in(staging, HIDDEN), target = tables_in(staging, "");
	struct nli_path old = nli_path("%s" HIDDEN "/old", staging->raw);

	if (rename(target.text, old.text) < 0 && errno != ENOENT)
		return cli_fail("cannot replace %s: %m", target.text);
	if (!rename(fresh.text, target.text) &&
	    !rename(staging_ports(staging).text, staging_target(staging).text))
		return STATUS_OK;
	cli_fail("cannot replace the files of %s in %s: %m", staging->subnet.text, staging->raw);
	rename(target.text, fresh.text);
	rename(old.text, target.text);
	return STATUS_FAILED;
}

void staging_release(const struct staging *staging)
{
	if (staging->lock < 0)
		return;
	clear(staging);
	nli_lock_release(staging->raw, staging->lock);
}
