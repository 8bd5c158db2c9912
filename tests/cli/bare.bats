#!/usr/bin/env bats
# A build without the InfiniBand libraries, and perhaps without Scotch.
# shellcheck disable=SC2154 # bats sets $stderr.
load common

setup_file() {
	export SNAPSHOT=$TOP/tests/released/1.0/snapshot/previous
}

@test "whatever would scan says what is missing" {
	for command in 'netloc gather -o out' 'netloc counters' 'netloc info -i live' \
		'netloc_ib_gather_raw raw' 'lstopo-netloc --netloc=live'; do
		# shellcheck disable=SC2086 # A command with its arguments.
		run -2 $command
		has "a scan needs libibnetdisc, libibmad and libibumad"
	done
	[[ ! -e out ]]
}

@test "dumps and snapshots still work" {
	generate.py gpu-pod | netloc import - -o snapshot
	equal "$(counts -i snapshot)" "10 32 0 48 0"
	equal "$(ask '.routes | map(.status)' route gpu01 gpu03 -i "$SNAPSHOT")" '["ok","ok"]'
	equal "$(ask 'map(.gpus)' where gpu04 -i "$SNAPSHOT/..")" '[["nvml0"],["nvml1"]]'
	run -0 lstopo-netloc --netloc="$SNAPSHOT" -i "$SNAPSHOT/../hwloc/gpu01.xml" --of console
	has "leaf2:1 4xHDR" spine2
}

@test "without Scotch, place says so and still improves an order" {
	! grep -q 'define HAVE_SCOTCH' "$BUILD/config.h" || skip "this build has Scotch"
	generate.py gpu-pod --alternate >pod.net
	run -0 --separate-stderr netloc place -i pod.net --hosts 'gpu[01-08]' --json
	equal "$(jq -c '[.before, .after | .flows_leaving_leaf]' <<<"$output")" "[32,8]"
	[[ $stderr == *"built without Scotch"* ]]
	generate.py torus 4 4 >torus.net
	run -0 netloc export scotch -i torus.net
	has "built without Scotch" tleaf
}
