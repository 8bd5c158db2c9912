/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/open/provenance.h"

#include <pwd.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

static void add_local_time(struct nli_builder *builder, time_t gathered)
{
	struct tm parts;
	char text[64];

	tzset();
	if (gathered && localtime_r(&gathered, &parts) &&
	    strftime(text, sizeof(text), "%FT%T%z", &parts))
		nli_builder_add_note(builder, "local_time", text, false);
}

static void add_user(struct nli_builder *builder)
{
	struct passwd entry, *found = NULL;
	char text[4096];

	getpwuid_r(getuid(), &entry, text, sizeof(text), &found);
	if (!found)
		snprintf(text, sizeof(text), "%u", getuid());
	nli_builder_add_note(builder, "user", found ? found->pw_name : text, false);
}

void nli_provenance_add(struct nli_builder *builder, int64_t gathered, const char *command)
{
	struct utsname machine = { 0 };
	char system[sizeof(machine)];

	uname(&machine);
	snprintf(system, sizeof(system), "%s %s %s", machine.sysname, machine.release,
		 machine.machine);
	add_local_time(builder, gathered);
	nli_builder_add_note(builder, "host", machine.nodename, false);
	nli_builder_add_note(builder, "os", system, false);
	add_user(builder);
	if (command)
		nli_builder_add_note(builder, "command", command, false);
	nli_builder_add_note(builder, "version", PACKAGE_NAME " " PACKAGE_VERSION, false);
}

void nli_provenance_add_import(struct nli_builder *builder, const char *command)
{
	nli_builder_add_note(builder, "imported", nli_time_utc(time(NULL)).text, false);
	nli_provenance_add(builder, 0, command);
}
