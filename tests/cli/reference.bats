#!/usr/bin/env bats
# The man pages, the manual's tables and the completion know every command, flag and option.
load common

setup_file() {
	export SNAPSHOT=$BATS_FILE_TMPDIR/snapshot
	generate.py gpu-pod | netloc import - -o "$SNAPSHOT"
}

page() {
	MANWIDTH=1000 LC_ALL=C man --warnings -M "$INSTALLED/share/man" "$1" 2>&1
}

# The commands and the flags by the sources, so that help cannot hide one.
commands_in_source() {
	sed -n '/^const struct command command_/,/^}/p' "$TOP"/utils/netloc/*.c |
		awk -F'"' '/\.name =/ { name = $2 } /\.summary =/ { print name }' | sort
}

flags_in_source() {
	sed -n 's/^\t{ "\([a-z-]*\)", .*/--\1/p' "$TOP/utils/netloc/flags.c" | sort -u
}

# offers WORD...: what the tab key offers for the last word after `netloc`, on one line.
offers() {
	# shellcheck disable=SC2016 # This is a script.
	bash -c 'source /usr/share/bash-completion/bash_completion
		source "$0"
		COMP_WORDS=(netloc "$@") COMP_CWORD=$# COMP_LINE="netloc $*" COMP_POINT=${#COMP_LINE}
		_netloc netloc 2>/dev/null
		printf "%s\n" "${COMPREPLY[@]}"' "$INSTALLED/share/bash-completion/completions/netloc" "$@" |
		sort | paste -sd' '
}

@test "every command is in the help, the man page, the manual and the completion" {
	equal "$(commands | sort)" "$(commands_in_source)"
	equal "$(offers '')" "$({ commands && printf '%s\n' --help --version; } | sort | paste -sd' ')"
	run -0 page netloc
	for command in $(commands); do
		has "netloc-$command(1)"
		grep -q "^| .*\`${command}[ \`]" "$TOP/docs/commands.md"
	done
}

@test "every program has a man page with examples, which formats without a warning" {
	for name in "$INSTALLED"/bin/* $(commands | sed 's/^/netloc-/') netloc.conf libnetloc; do
		run -0 page "${name##*/}"
		has $'\nEXAMPLES\n' $'\nSEE ALSO\n'
		lacks troff:
		lacks @
	done
}

@test "every flag is in its command's man page and completion" {
	for command in $(commands); do
		flags_of netloc "$command" | tee -a seen >flags
		equal "$(offers "$command" --)" "$(sort flags | paste -sd' ')"
		equal "$(page "netloc-$command" | sed -n '/^OPTIONS/,/^EXAMPLES/p' | flags_in)" "$(<flags)"
	done
	for program in netloc_ib_gather_raw netloc_ib_extract_dats; do
		flags_of "$program" | tee -a seen >flags
		equal "$(page "$program" | sed -n '/^OPTIONS/,/^EXAMPLES/p' | flags_in)" "$(<flags)"
	done
	equal "$(sort -u seen)" "$(flags_in_source)"
}

@test "every option is in netloc.conf's man page and in the manual" {
	run -0 page netloc.conf
	for option in $(ask '.[].name' config); do
		has "$option, NETLOC_${option^^}"
		grep -q "^| \`$option\` |" "$TOP/docs/options.md"
	done
}

@test "completion offers values, operands and the names of the source" {
	equal "$(offers export sl)" "slurm slurm-block slurm-yaml"
	equal "$(offers list '')" "adapters hosts links managers partitions ports switches"
	equal "$(offers list links --columns a.name,b.p)" "a.name,b.port"
	equal "$(offers score --pattern '')" "all-to-all bisection halo ring"
	equal "$(offers check --ignore un)" "unbalanced unplanned-cable unreachable"
	equal "$(offers route -i "$SNAPSHOT" gpu01 sp)" "spine1 spine2"
	equal "$(offers check -i "$SNAPSHOT" --without sp) $(offers forget -i "$SNAPSHOT" leaf1 sp)" "spine1 spine2 spine1 spine2"
	equal "$(NETLOC_SOURCE=$SNAPSHOT offers place --hosts gpu01,gpu08)" "gpu01,gpu08"
}

@test "completion never scans" {
	install_privately
	[[ -e prefix/libexec/hwloc-netloc/netloc-scanner ]] || skip "this build has no scanner"
	printf '#!/bin/sh\ntouch "%s/scanned"\n' "$PWD" >prefix/libexec/hwloc-netloc/netloc-scanner
	equal "$(offers where -i live '')$(NETLOC_SOURCE=live offers where '')" ""
	[[ ! -e scanned ]]
	run -2 netloc info -i live
	[[ -e scanned ]]
}
