/* SPDX-License-Identifier: BSD-3-Clause */
/* The flags of all subcommands, said once: parsing and --help read the same table. */
#pragma once

#include "utils/netloc/cli.h"

/* Fill `cli` from the arguments of cli->command; argv[0] is its name. */
enum status flags_parse(struct cli *cli, int argc, char **argv);
void flags_print_help(const struct command *command);
/* Free the lists that flags fill. */
void flags_release(struct cli *cli);
