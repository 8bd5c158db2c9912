#!/usr/bin/env bats
# The commands of the README, the manual, the man pages and --help, as they are written.
load common
load sysfs

# A site of 16 hosts with one slow cable, and the files that the examples name.
setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export POD=$PWD/pod
	generate.py gpu-pod --hosts 8 --rails 2 | recable.py rate,gpu02:mlx5_0,1xHDR >pod.net
	lab up "$POD" pod.net
	lab route "$POD"
	lab start-sm "$POD" gpu16
	lab hosts "$POD"
	on "$POD" ibnetdiscover >fabric.txt
	on "$POD" dump_fts >tables.txt
	make_sysfs gpu01 fabric.txt
	build_against_library cc program "$TOP/contrib/examples/leaf-switch.c"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	install_privately
	mkdir -p bin root/{etc/{slurm,systemd/system,prometheus,nhc/scripts},run,shared/hosts} home
	stand_in sudo 'exec "$@"'
	stand_in srun 'shift 2; exec "$@"'
	stand_in sinfo "echo 'gpu[01-16]'"
	stand_in systemctl "test -f \"$PWD/root/etc/systemd/system/\$3\""
	export PATH=$PWD/bin:$PATH HOME=$PWD/home
	LIBRARIES=$PWD/prefix${LIBRARIES#"$INSTALLED"}
	export PKG_CONFIG_PATH=$LIBRARIES/pkgconfig:${PKG_CONFIG_PATH:-} LD_LIBRARY_PATH=$LIBRARIES
	export SLURM_JOB_NODELIST='gpu[01-16]'
	unset DISPLAY
	on "$POD" --as gpu01 netloc gather --hwloc-dir "$POD/hosts"
	on "$POD" --as gpu01 netloc gather
}

# blocks LANGUAGE PAGE
blocks() {
	awk -v fence="\`\`\`$1" '/^ *```/ { inside = $1 == fence; next } inside' "$2"
}

# The machine's paths become the test's, and its adapter the simulator's.
adapt() {
	local picture=svg
	! lstopo_draws_png || picture=png
	sed -E -e "/lstopo/s/\\.png/.$picture/" \
		-e "s# /var/lib/netloc# $BATS_TEST_TMPDIR/prefix/var/lib/netloc#g" \
		-e "s#/usr/(share|libexec)/hwloc-netloc#$BATS_TEST_TMPDIR/prefix/\1/hwloc-netloc#g" \
		-e "s#([ =])/(etc|run|shared)/#\1$BATS_TEST_TMPDIR/root/\2/#g" \
		-e 's/(--port|--force-subnet) mlx5_./\1 ibsim0/' \
		-e "s#netloc health#& --sysfs $BATS_FILE_TMPDIR/sys#" \
		-e 's/pkg-config /&--define-prefix /'
}

# C statements on standard input as a program.
as_program() {
	printf '#include <netloc/netloc.h>\n#include <stdio.h>\nint main(void) {\n%s\n}\n' "$(cat)"
}

enter_site() {
	cd "$(mktemp -d -p "$BATS_TEST_TMPDIR")" || return
	cp "$BATS_FILE_TMPDIR"/{fabric,tables}.txt "$POD/hosts/gpu07.xml" .
	cp "$DATA/formats/matrix" app.mat
	echo '2 gpu01 gpu02 2 2 0 0 1 1 0 2 1 3' >resources.txt
	blocks c "$TOP/docs/library.md" | as_program >program.c
	cp "$BATS_FILE_TMPDIR/program" .
}

# Run the commands on standard input, on gpu01. The slow cable is a finding.
follow() {
	# shellcheck disable=SC2016 # This is a script.
	echo 'netloc() { command netloc "$@" || [[ $?:$1 == 1:@(check|diff) ]]; }' >script
	adapt >>script
	on "$POD" --as gpu01 bash -eo pipefail script </dev/null
}

examples() {
	"$@" --help | sed -n '/^Examples:/,$s/^  //p' | grep .
}

@test "every block of the manual names its language, so none escapes these tests" {
	# shellcheck disable=SC2016 # This is awk.
	run -0 awk '/^ *```/ { inside = !inside }
		inside && /^ *```/ && !/^ *```(sh|console|bash|c|ini|xml|text)$/ || !inside && /^    / {
			print FILENAME ": " $0
		}' "$TOP"/README.md "$TOP"/docs/*.md
	equal "$output" ""
}

@test "the commands of the README and of each page work" {
	for page in "$TOP"/README.md "$TOP"/docs/*.md; do
		[[ $page != */lab.md && $(blocks sh "$page") ]] || continue
		echo "$page"
		enter_site
		blocks sh "$page" | follow >printed
	done
}

@test "the commands of the lab's page work" {
	ln -s "$TOP/contrib" .
	blocks sh "$TOP/docs/lab.md" | timeout 120 bash -e >printed
	grep -q spine2 printed
}

@test "each transcript is what the command prints" {
	enter_site
	for page in "$TOP"/README.md "$TOP"/docs/*.md; do
		# hwloc 3's lstopo has other names for OS devices.
		[[ $page == */plugin.md ]] && is_hwloc_3 || blocks console "$page"
	done >expected
	grep -q '^\$ netloc route' expected
	sed -n 's/^\$ //p' expected | while read -r command; do
		printf 'echo %q\n%s\n' "\$ $command" "$command"
	done | follow >printed
	diff expected printed
}

@test "the library's examples in the manual and in its man page compile and answer" {
	enter_site
	build_against_library cc a.out program.c
	equal "$(NETLOC_SOURCE=fabric.txt NETLOC_HOST=gpu09 ./a.out)" "3 switches to gpu07"
	sed -n '/^# EXAMPLES/,$p' "$TOP/docs/man/libnetloc.3.scd" |
		sed -n 's/\\\\/\\/; /^    /p' | as_program >program.c
	build_against_library cc a.out program.c
	equal "$(NETLOC_SOURCE=fabric.txt NETLOC_HOST=gpu09 ./a.out)" gpu09
}

@test "the examples of every command's help work" {
	for command in '' $(commands); do
		echo "netloc $command"
		enter_site
		examples netloc ${command:+"$command"} >commands
		follow <commands >printed
	done
}

@test "the examples of old netloc's commands work" {
	enter_site
	for command in netloc_ib_gather_raw netloc_ib_extract_dats netloc_mpi_rank_file; do
		examples "$command" >commands
		follow <commands >printed
	done
	[[ -s ranks.txt ]]
}

@test "the examples of the other man pages work" {
	for page in "$TOP"/docs/man/*.1.scd; do
		enter_site
		sed -n '/^# EXAMPLES/,$s/^    //p' "$page" | grep . >commands
		follow <commands >printed
	done
	mkdir "$BATS_TEST_TMPDIR/prefix/etc"
	sed -n '/^# EXAMPLES/,$s/^    //p' "$TOP/docs/man/netloc.conf.5.scd" >"$BATS_TEST_TMPDIR/prefix/etc/netloc.conf"
	equal "$(ask 'map(select(.origin == "file")) | length' config)" 3
}

@test "every link leads to a page and a heading" {
	cd "$TOP"
	for page in README.md docs/*.md; do
		for link in $(grep -o ']([^)]*)' "$page" | tr -d '])('); do
			echo "$page: $link"
			target=$page
			[[ $link == '#'* ]] || target=$(dirname "$page")/${link%#*}
			[[ -f $target ]]
			[[ $link != *'#'* ]] ||
				sed -n 's/^##* //p' "$target" | tr -cd '[:alnum:] \n-' | tr 'A-Z ' 'a-z-' | grep -x "${link#*#}"
		done
		[[ $page == README.md ]] || grep -q "]($page)" README.md
	done
}
