#!/usr/bin/env bats
# What each release promised still holds. tests/released/record made the files; never edit them.
# shellcheck disable=SC2154 # bats sets $stderr.
load common

RELEASES=("$TOP"/tests/released/*/)

# lost OLD NEW: the places at which the JSON in the file NEW lacks or changes a value of OLD's.
lost() {
	jq -c --slurpfile new "$2" 'paths(type != "object" and type != "array" and . != null) as $path |
		select(getpath($path) != ($new[0] | getpath($path))) | $path' "$1"
}

# Added functions and enumerators are no break, and hwloc answers for its own types.
compare_abi() {
	"$TOP/tests/released/dump-abi" "$INSTALLED/include" "$LIBRARIES/libnetloc.so" >now.abi
	grep -q '<function-decl' now.abi || { echo "the library was built without -g" && return 1; }
	printf '[suppress_type]\nname_regexp = ^hwloc_\n' >suppressions
	abidiff --no-added-syms --suppressions suppressions "$1" now.abi
}

@test "each release's snapshot opens whole, with its index and without" {
	for release in "${RELEASES[@]}"; do
		rm -rf snapshot
		cp -r --no-preserve=mode "$release/snapshot" .
		changes='["link-removed","rerouted"]'
		[[ $release != */1.0/ ]] || changes='["link-removed"]'
		for _ in with without; do
			run -0 --separate-stderr netloc export json -i snapshot
			equal "$stderr" ""
			echo "$output" >now.json
			equal "$(lost "$release/content.json" now.json)" ""
			equal "$(ask 'map(.gpus)' where gpu04 -i snapshot)" '[["nvml0"],["nvml1"]]'
			equal "$(ask '.changes | map(.kind)' diff -i snapshot)" "$changes"
			find snapshot -name '*.idx' -delete
		done
	done
}

@test "so do its history and its baseline, from release 1.1 on" {
	for release in "${RELEASES[@]:1}"; do
		netloc history -i "$release/snapshot" --json >now.json
		equal "$(lost "$release/history.json" now.json)" ""
		run -1 netloc check -i "$release/snapshot" --ids
		grep '^missing-' <<<"$output" | diff "$release/missing.txt" -
	done
	((${#RELEASES[@]} > 1))
}

@test "a lost table entry would be noticed" {
	sed 's/\(<lft [^>]*>....\)../\1ff/' "${RELEASES[0]}"/snapshot/*.xml | netloc export json -i - >now.json
	[[ $(lost "${RELEASES[0]}/content.json" now.json) == *'"lft"'* ]]
}

@test "the plugin attaches each release's snapshot, whatever version its index is of" {
	for release in "${RELEASES[@]}"; do
		run -0 stock lstopo-netloc --netloc="$release/snapshot" -i "$release/snapshot/hwloc/gpu01.xml" --of console
		has "leaf2:1 4xHDR" spine2
	done
}

@test "each release's commands, flags, options, JSON keys and info names remain" {
	for release in "${RELEASES[@]}"; do
		"$TOP/tests/released/list-interface" "$release/snapshot" >now
		equal "$(LC_ALL=C comm -23 "$release/interface.txt" now)" ""
	done
}

@test "the library keeps each release's ABI" {
	[[ $(getconf LONG_BIT) == 64 ]] || skip "the ABI was recorded with 64-bit pointers"
	for release in "${RELEASES[@]}"; do
		compare_abi "$release/libnetloc.abi"
	done
}

@test "a lost function, a resized struct or a renumbered enumerator would break the ABI" {
	for change in 's/netloc_port_rail/netloc_port_lane/g' \
		"s/\(name='netloc_error' size-in-bits='\)8192/\14096/" \
		"s/\(name='NETLOC_ROUTE_LOOP' value='\)5/\19/"; do
		sed "$change" "${RELEASES[0]}/libnetloc.abi" >other.abi
		run ! compare_abi other.abi
		has "'function " netloc_
	done
}
