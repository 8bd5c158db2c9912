#!/usr/bin/env bats
# One simulated fabric, dumped by the real tools in every format, whole and damaged.
load common

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export LAB=$PWD/lab LIVE=$PWD/live DUMPS=$PWD/dumps
	generate.py fat-tree 4 >net
	lab up "$LAB" net
	lab route "$LAB" -D 0x43
	on "$LAB" netloc gather -o "$LIVE"
	mkdir -p "$DUMPS" old/ib-raw/ibroutes-fe80:0000:0000:0000
	on "$LAB" ibnetdiscover >"$DUMPS/topology"
	on "$LAB" ibnetdiscover -g -f >"$DUMPS/grouped"
	on "$LAB" ibnetdiscover -p >"$DUMPS/ports"
	on "$LAB" dump_fts >"$DUMPS/fts"
	on "$LAB" dump_fts -n >"$DUMPS/fts-n"
	on "$LAB" dump_fts -a >"$DUMPS/fts-a"
	cp "$LAB/opensm/opensm-lfts.dump" "$DUMPS/lfts"
	cp "$LAB/opensm/opensm.fdbs" "$DUMPS/fdbs"
	cp "$LAB/opensm/opensm-subnet.lst" "$DUMPS/lst"
	on "$LAB" ibnetdiscover -s -l -g -H -S -R -p >old/ib-raw/ib-subnet-fe80:0000:0000:0000.txt
	for lid in $(ask '.[].lid' list switches -i "$LIVE"); do
		on "$LAB" ibroute "$lid" >"old/ib-raw/ibroutes-fe80:0000:0000:0000/ibroute-fe80:0000:0000:0000-$lid.txt"
	done
	cat old/ib-raw/ibroutes-*/* >"$DUMPS/ibroute"
	lab down "$LAB"
}

# Cables by name and port, with the port GUIDs and LIDs at their ends.
cables() {
	netloc export json "$@" | jq -c '.fabrics[] |
		(.links | map(del(.a.guid, .b.guid, .fabric)) | sort),
		(.ports | map(select(.lid) | [.name, .port_guid, .lid]) | sort)'
}

tables() {
	netloc export json "$@" | jq -c '.fabrics[].nodes | map(select(.lft) | [.name, .lft])'
}

descriptions() {
	netloc export json "$@" | jq '.fabrics[].nodes[].description'
}

same_as_live() {
	netloc info "$@" >/dev/null
	cables "$@" >got
	tables "$@" >>got
	diff got <(cables -i "$LIVE" && tables -i "$LIVE")
	diff <(netloc route "$@" node01 node16) <(netloc route -i "$LIVE" node01 node16)
}

# finds_gap PATTERN ARGUMENT...: status 1, a message, and a fabric marked incomplete.
finds_gap() {
	run -1 --separate-stderr netloc info --json "${@:2}"
	# shellcheck disable=SC2154 # bats sets it.
	grep -E "$1" <<<"$stderr"
	equal "$(jq '.fabrics[0].complete' <<<"$output")" false
}

@test "every format of cables, with every format of tables, equals the live gather" {
	for topology in topology grouped ports lst; do
		same_as_live -i "$DUMPS/$topology" -i "$DUMPS/fts"
	done
	for table in fts-n fts-a ibroute lfts fdbs; do
		same_as_live -i "$DUMPS/$table" -i "$DUMPS/topology"
	done
}

@test "so do the old gatherer's directory, opensm's, and all the dumps at once" {
	same_as_live -i "$BATS_FILE_TMPDIR/old"
	same_as_live -i "$BATS_FILE_TMPDIR/old/ib-raw"
	same_as_live -i "$LAB/opensm"
	same_as_live -i "$DUMPS"
	cat "$DUMPS/topology" "$DUMPS/fts" | tables -i - | diff - <(tables -i "$LIVE")
}

@test "what lstopo saves reads back as the same cables and routes" {
	stock lstopo-netloc --netloc="$LIVE" out.xml
	same_as_live -i out.xml
	for list in adapters switches; do
		diff <(netloc list "$list" --json -i out.xml) <(netloc list "$list" --json -i "$LIVE")
	done
}

@test "random fabrics survive lstopo's XML, descriptions and all" {
	for seed in {1..8}; do
		random-xml "$seed" >fabric.xml
		stock lstopo-netloc --netloc=fabric.xml -f out.xml
		diff <(cables -i out.xml && tables -i out.xml && descriptions -i out.xml) \
			<(cables -i fabric.xml && tables -i fabric.xml && descriptions -i fabric.xml)
	done
}

@test "lstopo's XML of a part of the fabric is not taken for all of it" {
	NETLOC_SCOPE=near NETLOC_HOST=node01 stock lstopo-netloc --netloc="$LIVE" out.xml
	finds_gap "only the part" -i out.xml
}

@test "an ibsim net file gives what ibsim makes of it" {
	sed '/^Ca 1 "h9"/,$d; s/4xNDR/4xEDR/; s/"0123456789[0-9]*"/"long"/' "$DATA/zoo.net" >zoo.net
	lab up zoo zoo.net
	lab route zoo
	on zoo netloc gather -o gathered
	diff <(ask 'map([.a, .b])' list links -i zoo.net) <(ask 'map([.a, .b])' list links -i gathered)
}

@test "export ibnetdiscover reads back the same, and ibsim replays it" {
	netloc export ibnetdiscover -i "$DATA/stored-1.xml" -o exported
	diff <(cables -i exported) <(cables -i "$DATA/stored-1.xml")
	lab up again exported
	lab route again
	on again netloc gather -o gathered
	diff <(netloc list links --json -i gathered) <(netloc list links --json -i "$DATA/stored-1.xml")
}

@test "import stores a snapshot, and says where it came from" {
	run -0 netloc import "$DUMPS/topology" "$DUMPS/fts" -o out --meta site=lab
	has "20 switches, 16 adapters in 16 hosts, 48 cables, 20 tables"
	same_as_live -i out
	validate out/*.xml
	equal "$(ask '.fabrics[0] | [.time, .subnet, .meta.site, (.provenance | has("dumped", "imported"),
		(.command | contains("import")))]' info -i out)" '[null,null,"lab",true,true,true]'
}

@test "a dump serves as NETLOC_SOURCE, for the plugin too" {
	need_plugins
	NETLOC_SOURCE=$DUMPS/ports NETLOC_HOST=node03 HWLOC_PLUGINS_PATH=$PLUGINS run -0 hwloc-client
	has NetlocSwitch=leaf2
}

@test "two fabrics stay two, in two files or in one" {
	generate.py --first-guid 1000 fat-tree 2 | netloc export ibnetdiscover -i - >other
	equal "$(counts -i "$DUMPS/topology" -i other | xargs)" "20 16 0 48 0 5 2 0 6 0"
	equal "$(cat "$DUMPS/topology" other | counts -i - | xargs)" "20 16 0 48 0 5 2 0 6 0"
}

@test "files as people really save them give the same fabric" {
	ways=$(mangle --list)
	[[ $ways == *crlf*no-last-newline ]]
	for way in $ways; do
		for pair in topology:fts ports:lfts lst:fdbs; do
			echo "$way $pair"
			mangle "$way" <"$DUMPS/${pair%:*}" >cables
			mangle "$way" <"$DUMPS/${pair#*:}" >tables
			netloc export xml -i cables -i tables >mangled.xml
			netloc export xml -i "$DUMPS/${pair%:*}" -i "$DUMPS/${pair#*:}" | cmp - mangled.xml
		done
	done
}

@test "a dump cut anywhere is either reported or lacks nothing" {
	for pair in topology:fts ports:lfts lst:fdbs; do
		files=("$DUMPS/${pair%:*}" "$DUMPS/${pair#*:}")
		whole=$(cables -i "${files[0]}" -i "${files[1]}" && tables -i "${files[0]}" -i "${files[1]}")
		for which in 0 1; do
			size=$(wc -c <"${files[which]}")
			RANDOM=$size
			for short in 2 4 9 30 70 $(for _ in {1..15}; do echo $((RANDOM * (size - 400) / 32768)); done); do
				cut=$((size - short))
				head -c "$cut" "${files[which]}" >stump
				run netloc info -i stump -i "${files[1 - which]}"
				echo "${files[which]} at $cut: $status"
				if ((status == 1)); then
					[[ $output =~ (stump|dumps/[a-z]+):[0-9]*:?\ .*incomplete ]]
				else
					equal "$(cables -i stump -i "${files[1 - which]}" && tables -i stump -i "${files[1 - which]}")" "$whole"
				fi
			done
		done
	done
}

@test "a truncated dump is kept as far as it goes, and only its reading is a finding" {
	head -n 100 "$DUMPS/topology" >stump
	run -1 netloc import stump -o out
	[[ $output =~ stump:[0-9]+:\ .*never\ described ]]
	run -0 netloc list links -i out
	has "is incomplete" 4x
	run -0 stock lstopo-netloc --netloc=out --of console
	has "is incomplete"
	netloc export ibnetdiscover -i out >exported
	finds_gap "incomplete when it was exported" -i exported
}

@test "a truncated dump does not replace the whole one" {
	netloc import "$DUMPS/topology" -o out
	head -n 100 "$DUMPS/topology" >stump
	run -1 netloc import stump -o out
	has "set aside as out/partial/"
	equal "$(counts -i out)" "20 16 0 48 0"
}

@test "contradictions are named with their lines" {
	line=$(grep -n -m 1 '^\[1\].*"S-' "$DUMPS/topology" | cut -d: -f1)
	sed -E "${line}s/\"\[[0-9]+\]/\"[6]/" "$DUMPS/topology" >recabled
	finds_gap "recabled:$line: the cable" -i recabled
	sed -E '1s/Lid [0-9]+/Lid 999/' "$DUMPS/lfts" >later
	finds_gap "later:1: .* has LID 999 here" -i "$DUMPS/topology" -i later
	sed 's/ lid 36 / lid x /; s/ lid 34 / lid 36 /; s/ lid x / lid 34 /' "$DUMPS/topology" >swapped
	for table in fts ibroute lfts; do
		finds_gap "$table:[0-9]+: LID 3[46] is port .* same day" -i swapped -i "$DUMPS/$table"
	done
	{ cat "$DUMPS/topology" && echo 'Ca 2 "H-0200000001000000"'; } >twice
	finds_gap "twice:[0-9]+: .* has 2 ports here" -i twice
	sed 6d "$DUMPS/fts" >short
	finds_gap "short:[0-9]+: .* not as many rows" -i "$DUMPS/topology" -i short
}

@test "the entries that dump_fts invents for a lost block are not believed" {
	guid=$(ask '.[] | select(.name == "leaf1").guid' list switches -i "$LIVE")
	{ echo "SubnGet(LFT) failed on switch 'leaf1' DR path Node GUID $guid SMA LID 2; MAD status 0x0 AM 0x0" &&
		cat "$DUMPS/fts"; } >invented
	finds_gap "invented:1: dump_fts could not read" -i "$DUMPS/topology" -i invented
	equal "$(ask '.routes[0].status' route node01 node02 -i "$DUMPS/topology" -i invented)" no-table
}

@test "one switch's ibroute is no gap, but a dump_fts that lacks one is" {
	sed '/lids dumped/q' "$DUMPS/ibroute" >one
	netloc info -i "$DUMPS/topology" -i one
	sed '/lids dumped/q' "$DUMPS/fts" >one
	finds_gap "one: the table of .* is missing" -i "$DUMPS/topology" -i one
}

@test "the top LID that dump_fts leaves out is unknown, not unrouted" {
	sed 's/\[0x0-0x[0-9a-f]*\]/[0x0-0x40]/' "$DUMPS/fts" >top
	run -0 tables -i "$DUMPS/topology" -i top
	has 'ff??"'
}

@test "LIDs of 0 and 65535 are unassigned" {
	sed -E 's/ lid [0-9]+/ lid 65535/g; s/(port 0 lid) 65535/\1 0/' "$DUMPS/topology" >unassigned
	equal "$(ask 'map(.lid) | unique' list ports -i unassigned)" "[null]"
}

@test "chassis grouping, panel numbers and routers are read" {
	cat >chassis <<-'END'
		Chassis 1 (guid 0xb00)
		Hostname: big
		# Line Nodes
		sysimgguid=0xb00		# Chassis 1
		switchguid=0xb01(b01)	# ISR9288 Line 2 Chip 1
		Switch	24 "S-0000000000000b01"		# "line 2" base port 0 lid 5 lmc 0
		[13][ext 6]	"R-0000000000000c00"[2](c02) 		# "gateway" lid 9 12xXDR (scp)
		[1]	"S-0000000000000b02"[3][ext 1]		# "say "spine"" lid 6 4xFDR10 slot 3
		sysimgguid=0xb00
		switchguid=0xb02(b02)	#
		Switch	24 "S-0000000000000b02"		# "say "spine"" base port 0 lid 6 lmc 0
		[3][ext 1]	"S-0000000000000b01"[1]		# "line 2" lid 5 4xFDR10
		Non-Chassis Nodes
		rtguid=0xc00
		Rt	2 "R-0000000000000c00"		# "gateway"
		[2](c02) 	"S-0000000000000b01"[13][ext 6]		# lid 9 lmc 0 "line 2" lid 5 12xXDR
	END
	run -0 ask 'map([.a.name, .a.port, .b.name, .b.port, .gbps])' list links -i chassis
	equal "$output" '[["gateway",2,"line-2",13,2400],["line-2",1,"say-spine",3,40]]'
	equal "$(ask 'map(.chassis) | unique[]' list switches -i chassis)" 0x0000000000000b00
}

@test "a .lst that lists each cable once is whole" {
	awk '{ a = substr($0, 1, index($0, "} {")); b = substr($0, index($0, "} {"))
		match(a, /NodeGUID:[0-9a-f]*/); x = substr(a, RSTART, RLENGTH)
		match(b, /NodeGUID:[0-9a-f]*/); if (x < substr(b, RSTART, RLENGTH)) print }' "$DUMPS/lst" >once
	equal "$(wc -l <once)" 48
	same_as_live -i once -i "$DUMPS/fdbs"
}

@test "a .lst that is cut before any cable comes twice is not taken for such a one" {
	grep -v '^{ CA' "$DUMPS/lst" | head -n 6 >stump
	finds_gap "stump:[0-9]: .* one end only" -i stump
}

@test "a dump that records lost packets gets a warning" {
	mangle errors <"$DUMPS/topology" >lossy
	run -0 netloc info -i lossy
	has "lossy:8: the tool that made this lost packets"
}

@test "formats that we do not read are refused by name, with what to run" {
	run -2 netloc info -i - <<<'Ca : 0x0aaa000000000010 ports 1 "n01 mlx5_0"'
	has "without their cables" "ibnetdiscover >"
	run -2 netloc info -i "$DATA/formats/names"
	has --name-map
	lstopo -i pu:1 host.xml
	run -2 netloc info -i host.xml
	has host.xml --hwloc-dir
}

@test "a file with nothing usable is status 2, and stores nothing" {
	: >empty
	echo hello >words
	head -c 2000 /dev/zero >zeros
	head -n 7 "$DUMPS/topology" >header
	for file in empty words zeros header; do
		run -2 netloc import "$file" -o out
		has "$file"
	done
	[[ ! -e out ]]
}

@test "input past a limit is refused, even if it never ends" {
	run -2 timeout 60 sh -c 'yes | tr -d "\n" | netloc info -i -'
	has "longer than 65535 bytes"
	run -2 timeout 60 sh -c 'yes | netloc info -i -'
	has "no format that we read"
	run -2 timeout 60 sh -c "yes 'Ca 1 \"a\"' | netloc info -i -"
	has "more than 250000 nodes"
	run -2 timeout 60 sh -c "{ echo '<machine version=\"2.0\">'; yes '<a>'; } | netloc info -i -"
	has "nested more than 128 deep"
}
