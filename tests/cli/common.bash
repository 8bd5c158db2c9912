# What the command tests share. `make check` sets BUILD, INSTALLED, PLUGINS and LIBRARIES.
# shellcheck disable=SC2154,SC2034 # bats sets $output, and the tests use what is set here.
bats_require_minimum_version 1.5.0

TOP=$(realpath "$BATS_TEST_DIRNAME/../..")
DATA=$TOP/tests/data
SHIM=$BUILD/contrib/lab/.libs/shim.so
DEFAULT=IB-fe80:0000:0000:0000
PATH=$INSTALLED/bin:$TOP/contrib/lab:$TOP/tests/helpers:$BUILD/tests/helpers:$PATH:/usr/sbin
BATS_TEST_TIMEOUT=900
unset "${!NETLOC_@}" "${!HWLOC_@}" "${!SLURM_@}" "${!OMPI_@}" "${!PMI@}" SIM_HOST
export LC_ALL=C.UTF-8

# A sanitizer's report goes to a file, since a helper process's would otherwise go unseen.
export ASAN_OPTIONS=suppressions=$TOP/tests/asan.supp:verify_asan_link_order=0
ASAN_OPTIONS+=:log_path=$BATS_FILE_TMPDIR/sanitizer
export LSAN_OPTIONS=suppressions=$TOP/tests/lsan.supp:print_suppressions=0
export UBSAN_OPTIONS=log_path=$BATS_FILE_TMPDIR/sanitizer
# libpciaccess leaks, and is unloaded before a suppression could name it.
[[ ! $SANITIZER_RUNTIME ]] || export HWLOC_PLUGINS_BLACKLIST=hwloc_pci

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

stop_labs() {
	local pid
	for pid in "$1"/*/pid; do
		[[ ! -f $pid ]] || lab down "${pid%/pid}"
	done
}

no_sanitizer_reports() {
	local reports=("$BATS_FILE_TMPDIR"/sanitizer.*)
	[[ -f ${reports[0]} ]] || return 0
	cat "${reports[@]}"
	rm "${reports[@]}"
	return 1
}

teardown() {
	stop_labs "$BATS_TEST_TMPDIR"
	no_sanitizer_reports
}

teardown_file() {
	stop_labs "$BATS_FILE_TMPDIR"
}

need_real_fabrics() {
	[[ ${REAL_FABRICS:-} ]] || skip "REAL_FABRICS is not set"
}

is_hwloc_3() {
	pkg-config --atleast-version=3 hwloc
}

# hwloc 3 has dropped the XML of hwloc 1, which old netloc's examples have.
need_hwloc_1_xml() {
	! is_hwloc_3 || skip "this hwloc does not read hwloc 1's XML"
}

lstopo_draws_png() {
	[[ $(lstopo --help) == *png* ]]
}

need_plugins() {
	HWLOC_PLUGINS_VERBOSE=1 hwloc-client 2>&1 | grep -q dlforeach || skip "this hwloc cannot load plugins"
}

# lstopo's output, with devices called as hwloc 2 calls them.
as_hwloc_2() {
	sed -E 's/\bOFED\b/OpenFabrics/; s/OpenFabrics(,[A-Za-z]+)+/OpenFabrics/; s/CoProc( "?nvml)/GPU\1/'
}

# start_lab DIR SHAPE...: a routed fabric from the generator.
start_lab() {
	generate.py "${@:2}" >"$1.net"
	lab up "$1" "$1.net"
	lab route "$1"
}

# The small GPU pod in $POD, and a snapshot of it in $SNAPSHOT, for a whole file of tests.
start_pod() {
	cd "$BATS_FILE_TMPDIR" || return
	export POD=$PWD/pod SNAPSHOT=$PWD/snapshot
	start_lab "$POD" gpu-pod
	on "$POD" --as gpu01 netloc gather -o "$SNAPSHOT"
}

# on LAB [--as HOST] COMMAND...
on() {
	timeout 600 lab run "$@"
}

# set_counter NAME PORT ATTRIBUTE.COUNTER=VALUE, in the lab in ./pod.
set_counter() {
	lab console pod "PerformanceSet \"$(lab id pod "$1")\"[$2] $3" | grep -q 'set to'
}

# in_pod VERB NAME [REST]: tell that lab about a node, as in `in_pod Unlink leaf1 [5]`.
in_pod() {
	lab console pod "$1 \"$(lab id pod "$2")\"${3:-}" >/dev/null
}

# seen CHANGE...: import the pod, or $SHAPE, with these changes of recable.py's into ./snapshot.
seen() {
	# shellcheck disable=SC2086 # The shape is several arguments.
	generate.py ${SHAPE:-gpu-pod} | recable.py "$@" >net
	netloc import net -o snapshot >/dev/null
}

# Run a program that has no sanitizer of its own, but loads our plugin.
stock() {
	ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 LAB_PRELOAD=$SANITIZER_RUNTIME \
		LD_PRELOAD=$SANITIZER_RUNTIME "$@"
}

# build_against_library COMPILER OUTPUT SOURCE...: outside the tree, with pkg-config alone.
build_against_library() {
	# shellcheck disable=SC2046,SC2086 # These are lists of flags.
	"$1" -Wall -Wextra -Werror $SANITIZE -o "${@:2}" -Wl,-rpath,"$LIBRARIES:$(pkg-config --variable=libdir hwloc)" \
		$(PKG_CONFIG_PATH=$LIBRARIES/pkgconfig:${PKG_CONFIG_PATH:-} \
			pkg-config --define-prefix --cflags --libs netloc)
}

need_isolation() {
	isolated true || skip "this user cannot make a network namespace"
}

# Real mpirun, where it can listen on nothing but a loopback of its own.
launch() {
	TMPDIR=$BATS_TEST_TMPDIR ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 isolated timeout -k 5 120 \
		mpirun --allow-run-as-root --oversubscribe --mca oob_tcp_if_include lo \
		--mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo "$@"
}

# The same for hosts that do not exist. In place of ssh, an agent starts each host's daemon here,
# and tells it in HOST which host it is.
launch_anywhere() {
	# shellcheck disable=SC2016 # For the agent's shell.
	printf '#!/bin/sh\nexport HOST=$1 TMPDIR=$TMPDIR/$1\nmkdir -p "$TMPDIR"\nshift\nexec sh -c "$*"\n' >agent
	chmod +x agent
	launch --mca plm_rsh_agent "$PWD/agent" --mca plm_rsh_no_tree_spawn 1 --do-not-resolve "$@"
}

# A copy of the installation in ./prefix, whose system snapshot and configuration are ours.
install_privately() {
	cp -a "$INSTALLED" prefix
	PATH=$PWD/prefix/bin:$PATH
	[[ $(netloc config) == *"file: $PWD/prefix/etc/"*" $PWD/prefix/var/"* ]] ||
		skip "the system's files were configured outside the prefix"
}

# has TEXT...: the output of `run` contains each.
has() {
	local text
	for text; do
		[[ $output == *"$text"* ]] || { echo "missing: $text" && return 1; }
	done
}

lacks() {
	[[ $output != *"$1"* ]] || { echo "unexpected: $1" && return 1; }
}

equal() {
	[[ $1 == "$2" ]] || { printf 'got:      %s\nexpected: %s\n' "$1" "$2" && return 1; }
}

# ask FILTER ARGUMENT...: run netloc with --json, and filter that with jq.
ask() {
	netloc "${@:2}" --json | jq -cr "$1"
}

# Switches, adapters, aggregation nodes, cables and tables, a line for each fabric.
counts() {
	ask '.fabrics[] | "\(.switches) \(.adapters) \(.aggregation_nodes) \(.cables) \(.tables)"' \
		info "$@"
}

# A stored fabric without when and how it was gathered.
content() {
	netloc export xml -i "$1" | sed '/<provenance/,/<\/provenance>/d; /<digest>/d'
}

validate() {
	xmllint --noout --schema "$INSTALLED/share/hwloc-netloc/netloc.xsd" "$@"
	netloc_rules.py "$@"
}

# Every file of a directory with its checksum.
fingerprint() {
	(cd "$1" && find . -type f -print0 | sort -z | xargs -0 cksum)
}

# A net file in which gpu01 and spine1 describe themselves with markup, quotes and broken UTF-8.
hostile_pod() {
	generate.py gpu-pod | LC_ALL=C sed \
		-e 's|"gpu01 mlx5_0"|"gpu01 </script><img src=x onerror=alert(1)><!--\\ \xff\xc3"|' \
		-e 's|"MF0;spine1:MQM8700/U1"|"</title>]]>\&amp; "q" \\"]; x -- y \\N \xe2\x80"|'
}

# A topology file in which the adapters of an hwloc XML that are active hang on one switch.
cable_up() {
	local guid number=0 records=''

	printf 'switchguid=0x100\nSwitch 36 "S-0000000000000100" # "MF0;leaf1:MSB7800/U1" lid 1\n'
	for guid in $(xmllint --xpath '//object[info[@name="Port1State"]/@value=4]/info[@name="NodeGUID"]/@value' "$1" |
		tr -d : | cut -d'"' -f2); do
		printf '[%d] "H-%s"[1] # 4xEDR\n' $((++number)) "$guid"
		records+="\\nCa 1 \"H-$guid\" # \"MT4121 ConnectX5 Mellanox Technologies\"\\n"
		records+="[1]($guid) \"S-0000000000000100\"[$number] # lid 1$number lmc 0 4xEDR\\n"
	done
	printf %b "$records"
}

commands() {
	netloc --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

# The long flags that begin the lines of a list of options.
flags_in() {
	sed -n 's/^ \{2,7\}\(-., \)\?\(--[a-z-]*\).*/\2/p'
}

# flags_of PROGRAM [COMMAND]
flags_of() {
	"$@" --help | sed -n '/^Options:/,/^$/p' | flags_in
}

# stand_in NAME SCRIPT: a program in ./bin, which logs its arguments in ./calls.
stand_in() {
	mkdir -p bin
	printf '#!/bin/bash\necho "%s $*" >>"%s/calls"\n%s\n' "$1" "$PWD" "$2" >"bin/$1"
	chmod +x "bin/$1"
}
