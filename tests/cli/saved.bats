#!/usr/bin/env bats
# Simulated fabrics as the real iblinkinfo and ibqueryerrors save them, plain and packed.
load common

# save NAME: the tools' output for NAME.net, in NAME/.
save() {
	mkdir "$1"
	lab up "$1.lab" "$1.net"
	on "$1.lab" iblinkinfo >"$1/unrouted"
	lab route "$1.lab"
	on "$1.lab" ibnetdiscover >"$1/topology"
	on "$1.lab" iblinkinfo >"$1/plain"
	on "$1.lab" iblinkinfo -l >"$1/lines"
	on "$1.lab" iblinkinfo -p >"$1/settings"
}

set_counter() {
	lab console pod.lab "PerformanceSet \"$(lab id pod.lab "$1")\"[$2] PortCounters.$3" | grep -q 'set to'
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export SAVED=$PWD POD=$PWD/pod
	sed '/^Ca 1 "h9"/,$d; s/4xNDR/4xEDR/; s/"0123456789[0-9]*"/"long"/' "$DATA/zoo.net" >zoo.net
	generate.py directors >directors.net
	generate.py xdr >xdr.net
	generate.py gpu-pod | sed 's/"gpu0[15] mlx5_."/"Mellanox Technologies Aggregation Node"/' >sharp.net
	generate.py gpu-pod >pod.net
	for name in zoo directors xdr sharp; do
		save "$name"
		lab down "$name.lab"
	done
	save pod
	on pod.lab dump_fts >pod/tables
	on pod.lab iblinkinfo --down >pod/down
	on pod.lab ibqueryerrors --skip-sl >pod/clean
	set_counter leaf1 2 SymbolErrorCounter=700
	set_counter gpu03 1 LinkDownedCounter=255
	on pod.lab ibqueryerrors --skip-sl >pod/errors || true
	on pod.lab ibqueryerrors --skip-sl --report-port --data --details >pod/detailed || true
	lab down pod.lab
}

# A node without a name is called by its GUID, and iblinkinfo has only those of ports.
cables() {
	ask 'map([(.a, .b | (.name | sub("-[0-9a-f]{16}$"; "")), .port), .width, .speed]) | sort' list links "$@"
}

# same_fabric FIRST SECOND
same_fabric() {
	echo "$2"
	equal "$(counts -i "$2")" "$(counts -i "$1")"
	equal "$(cables -i "$2")" "$(cables -i "$1")"
	netloc diff "$1" "$2"
}

@test "ibnetdiscover, iblinkinfo and iblinkinfo -l give one fabric, plain and packed" {
	for name in pod directors xdr sharp; do
		for file in plain lines settings; do
			same_fabric "$SAVED/$name/topology" "$SAVED/$name/$file"
		done
		tar -C "$SAVED" -czf all.tar.gz "$name"/{topology,plain,lines}
		same_fabric "$SAVED/$name/topology" all.tar.gz
	done
	for file in topology plain lines; do
		xz <"$POD/$file" >packed
		same_fabric "$POD/topology" packed
	done
	equal "$(counts -i "$SAVED/sharp/lines")" "10 24 8 48 0"
	equal "$(counts -i "$DATA/cases/one-line.iblinkinfo")" "3 3 0 5 0"
	netloc info -i "$DATA/cases/one-line.iblinkinfo"
}

@test "so do every rate, a dual-port adapter, a loopback cable and a router" {
	zoo=$SAVED/zoo
	same_fabric "$zoo/topology" "$zoo/plain"
	netloc diff "$zoo/topology" "$zoo/lines"
	# With -l, a router looks like an adapter, unless another file tells.
	equal "$(ask 'map([.width, .speed]) | sort' list links -i "$zoo/lines")" \
		"$(ask 'map([.width, .speed]) | sort' list links -i "$zoo/topology")"
	netloc import "$zoo"/{lines,plain,topology} -o all
	same_fabric "$zoo/topology" all
}

@test "iblinkinfo gives the states of ports, and needs no LIDs" {
	equal "$(ask 'map([.state, .physical]) | unique - [[null, null]]' list ports -i "$POD/plain")" \
		'[["Active","LinkUp"],["Down","Polling"]]'
	equal "$(cables -i "$POD/unrouted")" "$(cables -i "$POD/topology")"
	run -1 netloc check -i "$POD/unrouted"
	has "no subnet manager"
	sed 's/MF0;leaf[12]:/MF0;leaf:/' "$POD/unrouted" | sed 's/gpu0[1-4] mlx5_./twin/' >twins
	run -1 netloc info -i twins
	has "cannot be told from another"
}

@test "iblinkinfo as people save it gives the same fabric, and cut short a gap" {
	for file in plain lines; do
		netloc export xml -i "$POD/$file" >expected
		for way in $(mangle --list); do
			mangle "$way" <"$POD/$file" | netloc export xml -i - | cmp - expected
		done
		for lines in $(seq 3 13 "$(wc -l <"$POD/$file")"); do
			head -n "$lines" "$POD/$file" | head -c -$((lines % 2 * 20)) >stump
			run netloc info -i stump
			((status == 1)) || same_fabric "$POD/$file" stump
		done
	done
	run -1 netloc info -i "$POD/down"
	has "without --down"
}

@test "ibqueryerrors adds its counters to a topology, and the others stay unknown" {
	filter='map([.name, .port, .symbol_errors, .link_downs, .saturated])'
	expected='[["gpu03:mlx5_0",1,null,255,["link_downs"]],["leaf1",2,700,null,[]]]'
	netloc import "$POD/topology" -o snapshot
	for topology in "$POD"/{topology,plain} snapshot; do
		equal "$(ask "$filter" counters -i "$POD/errors" -i "$topology")" "$expected"
	done
	equal "$(ask "map(select(.symbol_errors or .link_downs)) | $filter" counters -i "$POD/lines" -i "$POD/detailed")" \
		"$expected"
	for way in $(mangle --list); do
		equal "$(mangle "$way" <"$POD/errors" | ask "$filter" counters -i "$POD/topology" -i -)" "$expected"
	done
	run -1 netloc check -i "$SAVED/zoo/topology" -i "$POD/topology" -i "$POD/errors"
	has "700 symbol_errors"
	netloc info -i "$POD/topology" -i "$POD/clean"
}

@test "a port that has the next adapter's node GUID, as in ibsim, stays with its own adapter" {
	cp "$DATA/cases/storage-leaf.ibnd" next.net
	save next
	netloc import next/{plain,topology,lines} -o all
	same_fabric next/topology all
	netloc diff next/topology next/plain
	guid=$(ask 'map(select(.name == "n01:mlx5_0"))[0].port_guid' list ports -i all)
	grep "^caguid=0x0*${guid#0x0}" next/topology
	printf 'GUID %s port 1: [VL15Dropped == 3]\n## Summary: 1 nodes checked\n' "$guid" >errors
	equal "$(ask 'map(.name)' counters -i next/topology -i errors)" '["n01:mlx5_0"]'
}

@test "ibqueryerrors alone, cut short or of another fabric says so" {
	for file in "$POD"/{errors,clean} "$DATA/cases/report-port.ibqueryerrors"; do
		run -2 netloc info -i "$file"
		has "ibqueryerrors' output" "give a topology"
	done
	run -2 netloc info -i "$SAVED/zoo/topology" -i "$POD/errors"
	has "another fabric"
	sed '0,/GUID 0x\(.*port [0-9]\)/s//GUID 0xf\1/' "$POD/errors" >later
	run -1 netloc info -i "$POD/topology" -i later
	has "not in the topology"
	head -n 3 "$POD/errors" >stump
	run -1 netloc info -i "$POD/topology" -i stump
	has "before its summary"
}

ticket() {
	mkdir -p ticket/day/routes ticket/__MACOSX
	cp "$POD/topology" ticket/day/
	gzip <"$POD/tables" >ticket/day/routes/tables.gz
	echo "Please have a look" >ticket/README
	head -c 5000 /dev/urandom >ticket/day/screenshot.png
	echo '<settings/>' >ticket/day/settings.xml
	cp "$SAVED/zoo/topology" ticket/day/._topology
	cp "$SAVED/zoo/topology" ticket/__MACOSX/topology
}

@test "every packing gives the fabric, as a file and on standard input, with no program and no file" {
	netloc export xml -i "$POD/topology" -i "$POD/tables" >expected
	ticket
	for tool in gzip bzip2 xz zstd; do
		cat "$POD"/{topology,tables} | "$tool" >"both.$tool"
		tar -c ./ticket | "$tool" >"tar.$tool"
	done
	cat <(gzip <"$POD/topology") <(gzip <"$POD/tables") >joined.gz
	cat both.gzip <(head -c 3000 /dev/zero) >both.padded
	tar -cf plain.tar ticket
	zip -qr all.zip ticket
	zip -qr0 - tar.xz | cat >nested.zip
	program=$(command -v netloc)
	for file in both.* tar.* joined.gz plain.tar all.zip nested.zip; do
		echo "$file"
		PATH=/nowhere TMPDIR=/nowhere "$program" export xml -i "$file" | cmp - expected
		netloc export xml -i - < <(cat "$file") | cmp - expected
	done
	netloc export xml -i ticket/day/topology -i ticket/day/routes | cmp - expected
	mv ticket/day/topology ticket/day/routes/
	netloc export xml -i ticket | cmp - expected
}

@test "a packed snapshot is that snapshot, without its older fabrics" {
	netloc import "$POD/topology" -o snapshot
	netloc import "$SAVED/zoo/topology" -o snapshot/a-previous
	cp "$SAVED/xdr/topology" snapshot/a.txt
	tar --sort=name -cJf snapshot.txz snapshot
	equal "$(counts -i snapshot.txz)" "10 32 0 48 0"
}

@test "folders that disagree on one fabric's cables are not taken for a whole one" {
	mkdir -p days/{monday,friday,storage}
	cp "$POD/topology" days/monday/
	cp "$POD/plain" days/friday/
	cp "$SAVED/zoo/topology" days/storage/
	netloc info -i days
	lid=$(ask 'map(select(.name == "gpu03:mlx5_0"))[0].lid' list ports -i "$POD/plain")
	grep -v -e 'gpu03 mlx5_0' -e "^ *0x[0-9a-f]* *$lid " "$POD/plain" >days/friday/plain
	netloc info -i days/friday
	zip -qr days.zip days
	for source in days days.zip; do
		run -1 netloc info -i "$source"
		has monday friday "name one folder"
	done
}

@test "a damaged or cut archive is refused by name" {
	ticket
	tar -cf whole.tar ticket
	zip -qr whole.zip ticket
	for tool in gzip bzip2 xz zstd; do
		"$tool" <"$POD/topology" >"whole.$tool"
	done
	for file in whole.*; do
		size=$(wc -c <"$file")
		for cut in 300 $((size / 2)); do
			head -c "$cut" "$file" >"cut.${file#*.}"
			run -2 netloc import "cut.${file#*.}" -o out
			has "cut.${file#*.}: " "this ${file#*.} file" "cut short"
		done
	done
	for tool in gzip bzip2 xz zstd; do
		for at in $(seq 100 83 "$(($(wc -c <"whole.$tool") - 30))"); do
			cp "whole.$tool" flipped
			printf '\x55\xaa' | dd of=flipped bs=1 seek="$at" conv=notrunc status=none
			run -2 netloc import flipped -o out
			has "flipped: " damaged
		done
	done
	tar -b1 -c ticket/day/topology | head -c -1024 >between.tar
	run -2 netloc import between.tar -o out
	has "between.tar: this tar file is damaged or cut short"
	zip -q -P secret locked.zip ticket/day/topology
	run -2 netloc import locked.zip -o out
	has encrypted
	tar -czf words.tgz ticket/README
	run -2 netloc import words.tgz -o out
	has "holds no dump" words.tgz/ticket/README
	[[ ! -e out ]]
}

@test "what unpacks past a limit is refused at once" {
	truncate -s 3G huge
	tar -Sczf huge.tgz huge
	run -2 timeout 10 netloc info -i huge.tgz
	has "more than 2 GiB"
	run -2 timeout 60 sh -c 'yes | gzip -1 | netloc info -i -'
	has "no format that we read"
	cp "$POD/topology" layers
	for _ in {1..7}; do
		tar -cf next layers && mv next layers
	done
	run -2 netloc info -i layers
	has "packed more than 6 times"
	run -2 netloc info -i <(gzip <"$POD/topology" | gzip)
	has "gzip within gzip"
}
