/* SPDX-License-Identifier: BSD-3-Clause */
/* groups SOURCE HOST...: a line for each, with its groups' names and their numbers. */
#include <netloc/netloc.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	struct netloc_snapshot *snapshot;

	if (argc < 2 || netloc_snapshot_open(NULL, argv[1], &snapshot, NULL) < 0)
		return 2;
	for (int i = 2; i < argc; i++) {
		const struct netloc_fabric *fabric = NULL;
		const struct netloc_host *host = NULL;
		const char *name;
		int group;

		netloc_snapshot_locate(snapshot, argv[i], &fabric, &host, NULL);
		printf("%s", argv[i]);
		for (unsigned level = 0; (name = netloc_host_group_name(fabric, host, level));
		     level++)
			printf("%c%s", level ? ',' : ' ', name);
		for (unsigned level = 0; (group = netloc_host_group(fabric, host, level)) >= 0;
		     level++)
			printf("%c%d", level ? ',' : ' ', group);
		putchar('\n');
	}
	netloc_snapshot_close(snapshot);
	return 0;
}
