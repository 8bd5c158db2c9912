/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/legacy/staging.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

struct nli_path staging_target(const struct staging *staging)
{
	return nli_path("%s/ib-subnet-%s.txt", staging->raw, staging->subnet.text);
}

struct nli_path staging_ports(const struct staging *staging)
{
	return nli_path("%s/ports", staging->directory.text);
}

static struct nli_path tables(const struct staging *staging)
{
	return nli_path("%s/tables", staging->directory.text);
}

struct nli_path staging_table(const struct staging *staging, unsigned lid)
{
	return nli_path("%s/ibroute-%s-%u.txt", tables(staging).text, staging->subnet.text, lid);
}

enum status staging_begin(struct staging *staging)
{
	struct nli_path directory = nli_path("%s/.gathering-XXXXXX", staging->raw);

	if (mkdtemp(directory.text))
		staging->directory = directory;
	if (!*staging->directory.text || mkdir(tables(staging).text, 0777) < 0)
		return cli_fail("cannot write in %s: %m", staging->raw);
	return STATUS_OK;
}

enum status staging_commit(const struct staging *staging)
{
	struct nli_path target = nli_path("%s/ibroutes-%s", staging->raw, staging->subnet.text);
	struct nli_path old = nli_path("%s/old", staging->directory.text);

	if (rename(target.text, old.text) < 0 && errno != ENOENT)
		return cli_fail("cannot replace %s: %m", target.text);
	if (!rename(staging_ports(staging).text, staging_target(staging).text) &&
	    !rename(tables(staging).text, target.text))
		return STATUS_OK;
	cli_fail("cannot replace the files of %s in %s: %m", staging->subnet.text, staging->raw);
	rename(old.text, target.text);
	return STATUS_FAILED;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status, (void)type, (void)place;
	remove(path);
	return 0;
}

void staging_release(const struct staging *staging)
{
	if (*staging->directory.text)
		nftw(staging->directory.text, remove_one, 8, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
