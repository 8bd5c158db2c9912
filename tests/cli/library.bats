#!/usr/bin/env bats
# libnetloc as it is installed. tests/library has the calls.
load common

setup_file() {
	start_pod
	on "$POD" netloc gather -o "$SNAPSHOT" --hwloc-dir "$POD/hosts" --meta rack=7
	export CALLS=$PWD/calls
	build_against_library cc "$CALLS" -D_GNU_SOURCE "$TOP/tests/library/calls.c" -lcmocka -lpthread
}

# The output without what an hwloc newer than Debian 12's says of bad XML.
own_output() {
	if pkg-config --atleast-version=2.10 hwloc; then
		sed '\|^hwloc/libxml: |d' <<<"$output"
	else
		echo "$output"
	fi
}

# The calls whose names begin so. They must print nothing of their own.
calls() {
	CMOCKA_MESSAGE_OUTPUT=TAP run -0 "${@:2}" "$CALLS" "$1*"
	has "ok 1 "
	run -1 grep -vE '^(1\.\.|ok |# ok)' <<<"$(own_output)"
}

@test "a program iterates, finds and asks for provenance" {
	calls model_
}

@test "a program reads firmware and counters" {
	netloc export xml -i "$SNAPSHOT" | sed -e '/name="gpu01" adapter="mlx5_0"/,/<port/ {
		s/ name=/ firmware="20.39.102"&/
		/<port/ s|/>|><counters xmit_data="5000000000" link_downs="255+"/></port>|
	}' >inventory.xml
	calls inventory_
}

@test "a program walks routes and measures distances, also from many threads" {
	tamper.py "$SNAPSHOT" leaf5,gpu07:mlx5_0,255 >broken.xml
	calls routes_
}

@test "a program outlives cp over the snapshot that it has open, small or large" {
	generate.py fat-tree 2 | netloc import - -o other
	for radix in 4 16; do
		generate.py fat-tree $radix | netloc import - -o "tree$radix"
		for command in 'cp -r other/. copy' 'cp other/*.idx copy'; do
			rm -rf copy && cp -r "tree$radix" copy
			echo "$command" >overwrite
			calls copied_ env HOST_COUNT=$((radix ** 3 / 4))
		done
	done
	[[ -d tree16/index && ! -d tree4/index ]]
}

@test "a program joins hwloc's objects to the fabric's" {
	calls hwloc_
	calls hwloc_devices env HWLOC_THISSYSTEM=1 NETLOC_HOST=gpu01
}

@test "options are set by name, and a failure is returned and not printed" {
	echo nonsense >nonsense
	calls opening_
}

@test "a program saves a snapshot, a dump and a live scan" {
	calls saving_ on "$POD" --as gpu01
	cmp <(content from-snapshot) <(content "$SNAPSHOT")
	equal "$(ls from-snapshot/hwloc)" "$(ls "$SNAPSHOT/hwloc")"
	equal "$(counts -i from-dump) / $(counts -i from-live)" "10 32 0 48 0 / 10 32 0 48 10"
	[[ -f from-live/hwloc/gpu01.xml ]]
}

@test "the library keeps the plugin out of the hosts that it saves" {
	HWLOC_PLUGINS_PATH=$PLUGINS NETLOC_SOURCE=$SNAPSHOT calls saving_ on "$POD" --as gpu01
	run -1 grep -r Netloc from-live/hwloc from-snapshot/hwloc
}

@test "a program keeps its libxml2 error handler, which hears nothing of ours" {
	# shellcheck disable=SC2046 # These are lists of flags.
	build_against_library cc program "$TOP/tests/helpers/hwloc-libxml.c" $(pkg-config --cflags --libs libxml-2.0)
	cp -r "$SNAPSHOT" damaged
	echo '<topology' | tee damaged/hwloc/{one.xml,two.diff.xml} >/dev/null
	run -0 ./program damaged gpu02 damaged
	equal "$(own_output)" ""
	NETLOC_HWLOC_DIR=damaged/hwloc run -0 ./program "$POD.net" gpu02 saved
	equal "$(own_output)" ""
	printf '<?xml version="1.0" encoding="EUC-JP"?>\n<machine version="2.0">\xff\xff</machine>\n' >encoded.xml
	run -1 ./program encoded.xml gpu02 saved
	[[ $output == encoded.xml:* && ${#lines[@]} == 1 ]]
}

@test "the first two examples build with pkg-config alone, and run" {
	need_plugins
	build_against_library cc leaf-switch "$TOP/contrib/examples/leaf-switch.c"
	build_against_library cc nearest-port "$TOP/contrib/examples/nearest-port.c"
	export NETLOC_SOURCE=$SNAPSHOT
	HWLOC_PLUGINS_PATH=$PLUGINS NETLOC_HOST=gpu06 run -0 ./leaf-switch
	equal "$output" "leaf leaf5, coordinates 1.1"
	HWLOC_XMLFILE=$POD/hosts/gpu06.xml run -0 ./nearest-port nvml2 gpu01
	has "nvml2 is next to mlx5_2, on port 2 of leaf7 at 200 Gb/s" "gpu01: 3"
}

@test "the MPI example splits its communicator by leaf, alike with rail 0 down, and no rank scans" {
	! is_hwloc_3 || skip "Open MPI would bring hwloc 2 into the same process"
	need_isolation
	build_against_library mpicc split "$TOP/contrib/examples/split-by-leaf.c"
	NETLOC_SOURCE=$SNAPSHOT run -0 launch -np 1 env NETLOC_HOST=gpu01 ./split : \
		-np 1 env NETLOC_HOST=gpu05 ./split : -np 1 env NETLOC_HOST=gpu02 ./split
	has "rank 0 is 0 of 2 under leaf1" "rank 1 is 0 of 1 under leaf5" "rank 2 is 1 of 2 under leaf1"
	before=$(sort <<<"$output")
	cp -r "$SNAPSHOT" unplugged
	lab up sim "$POD.net"
	lab console sim "Unlink \"$(lab id sim leaf1)\"[2]"
	lab route sim
	on sim netloc gather -o unplugged
	equal "$(ask '.[] | select(.name == "gpu02").switches[0]' list hosts -i unplugged)" leaf2
	NETLOC_SOURCE=unplugged run -0 launch -np 1 env NETLOC_HOST=gpu01 ./split : \
		-np 1 env NETLOC_HOST=gpu05 ./split : -np 1 env NETLOC_HOST=gpu02 ./split
	equal "$(sort <<<"$output")" "$before"
	NETLOC_SOURCE=live run -0 launch -np 2 ./split
	has "rank 1: a job of several ranks must not scan"
}

@test "each header compiles alone, as C and as C++" {
	for header in netloc hwloc; do
		echo "#include <netloc/$header.h>
			int main(void) { netloc_route_free(netloc_route_new()); return 0; }" >main.c
		build_against_library cc main -std=gnu99 -pedantic main.c
		build_against_library c++ main -pedantic -x c++ main.c
		./main
	done
}

@test "it exports what its headers declare, with a version, and cannot exit" {
	library=$LIBRARIES/libnetloc.so.1
	equal "$(nm -D --defined-only "$library" | awk '$2 != "A" { print $3 }' | sed 's/@@NETLOC_1\.[0-9]*$/@@/' | sort)" \
		"$(grep -hv '^ \*\|^/\*\|^typedef' "$INSTALLED"/include/netloc/*.h | grep -o 'netloc_[a-z_]*(' |
			sed 's/(/@@/' | sort -u)"
	run -1 grep -wE '_?exit|abort|__assert_fail|signal|sigaction|setenv|stdout|stderr|printf|puts' <(nm -Du "$library")
}

@test "as root it refuses a system snapshot that others can write" {
	((EUID == 0)) || skip "this user is not root"
	install_privately
	mkdir -p prefix/var/lib
	cp -r "$SNAPSHOT" prefix/var/lib/netloc
	LIBRARIES=$PWD/prefix/lib build_against_library cc nearest-port "$TOP/contrib/examples/nearest-port.c"
	export HWLOC_XMLFILE=$POD/hosts/gpu06.xml
	./nearest-port nvml0 gpu01
	chmod o+w prefix/var/lib/netloc
	run -1 ./nearest-port nvml0 gpu01
	has "not only root can write"
}
