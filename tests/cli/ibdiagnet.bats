#!/usr/bin/env bats
# ibdiagnet2's files, as tests/helpers/ibdiagnet.py models them for simulated fabrics.
# shellcheck disable=SC2154 # bats sets $stderr.
load common

TOPOLOGIES=(db_csv ibnetdiscover iblinkinfo lst net_dump)

# model NAME SPEED SHAPE...: the real tools' dumps in NAME.topology and NAME.fts, and ours in NAME/.
model() {
	start_lab "$1.lab" "${@:3}"
	on "$1.lab" ibnetdiscover | sed "s/xHDR/x$2/" >"$1.topology"
	on "$1.lab" dump_fts >"$1.fts"
	lab down "$1.lab"
	ibdiagnet.py "$1.topology" "$1.fts" "$1"
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export NDR=$PWD/ndr HDR=$PWD/hdr XDR=$PWD/xdr CASES=$DATA/cases
	model ndr NDR gpu-pod
	model hdr HDR directors
	cp "$CASES/xdr-two-tiers.ibnd" xdr.topology
	ibdiagnet.py xdr.topology /dev/null xdr
}

cables() {
	ask 'map([.a.name, .a.port, .b.name, .b.port, .width, .speed, .gbps])' list links "$@"
}

tables() {
	netloc export json "$@" | jq -c '.fabrics[].nodes | map(select(.lft) | [.name, .lft])'
}

# finds_gap PATTERN ARGUMENT...
finds_gap() {
	run -1 netloc info "${@:2}"
	grep -E "$1" <<<"$output"
}

@test "ibdiagnet's dialect of ibnetdiscover: a director's chips, port numbers and labels" {
	for name in director port-numbers port-labels; do
		run -0 netloc info -i "$CASES/ibdiagnet-$name.ibnetdiscover"
		equal "$(counts -i "$CASES/ibdiagnet-$name.ibnetdiscover")" "3 2 0 4 0"
	done
	labels() { ask 'map(select(.name == "leaf1" and .peer) | .label)' list ports -i "$1"; }
	equal "$(labels "$CASES/ibdiagnet-port-labels.ibnetdiscover")" '["1/1/1","1/11/1"]'
	equal "$(labels "$CASES/ibdiagnet-port-numbers.ibnetdiscover")" '[null,null]'
	sed '/^\[1\](1\/1\/1) "H/a [3](1/2/1) Warning: the port is UP, but remote peer is not responding' \
		"$CASES/ibdiagnet-port-labels.ibnetdiscover" >silent
	finds_gap "silent:11: port 3 of .* has a link, but" -i silent
	sed -E 's|^\[[0-9]+\]|[1/1/1]|' "$CASES/ibdiagnet-port-labels.ibnetdiscover" >unknown
	finds_gap "unknown:10: this line is damaged" -i unknown
}

@test "each file of cables, and the whole directory, equals the real ibnetdiscover's" {
	for fabric in "$NDR" "$HDR" "$XDR"; do
		expected=$(cables -i "$fabric.topology")
		for source in "$fabric" "${TOPOLOGIES[@]/#/$fabric/ibdiagnet2.}"; do
			echo "$source"
			run -0 netloc import "$source" -o out
			lacks warning
			equal "$(cables -i out)" "$expected"
			netloc diff "$fabric.topology" "$source"
			rm -r out
		done
	done
	equal "$(ask '.fabrics | map(.planes)' info -i "$XDR")" "[4]"
}

@test "a directory without its better files is still one whole fabric" {
	for fabric in "$NDR" "$XDR"; do
		rm -rf run && cp -r "$fabric" run
		for suffix in db_csv ibnetdiscover lst net_dump; do
			rm run/*."$suffix"
			netloc info -i run
			equal "$(cables -i run)" "$(cables -i "$fabric.topology")"
		done
	done
}

@test "two adapters and no switch are one fabric too" {
	printf '%s\n' 'sysimgguid=0xa1' 'Ca 1 "H-00000000000000a1" # "a mlx5_0"' \
		'[1](a1) "H-00000000000000b1"[1](b1) # lid 1 lmc 0 "b mlx5_0" lid 2 4xNDR' \
		'sysimgguid=0xb1' 'Ca 1 "H-00000000000000b1" # "b mlx5_0"' \
		'[1](b1) "H-00000000000000a1"[1](a1) # lid 2 lmc 0 "a mlx5_0" lid 1 4xNDR' >pair
	ibdiagnet.py pair /dev/null run
	netloc info -i run
	equal "$(counts -i run)" "0 2 0 1 0"
}

@test "db_csv gives the inventory, the managers, the partitions and adaptive routing" {
	netloc import "$NDR/ibdiagnet2.db_csv" -o out
	validate out/*.xml
	equal "$(ask '.fabrics[0] | [.managers, .adaptive_routing, .subnet]' info -i out)" \
		'[2,true,"fe80:0000:0000:0000"]'
	equal "$(ask '.[0] | [.firmware, .psid, .part_number, .chip_model, .serial[:2]]' list switches -i out)" \
		'["28.39.1002","MT_0000000839","MQM-NS2F","Quantum-2","MT"]'
	equal "$(ask 'map(select(.sm_state) | [.name, .sm_state, .sm_priority, .pkeys, .mtu])' list ports -i out)" \
		'[["gpu01:mlx5_0","master",15,"0x0012,0xffff",4096],["gpu01:mlx5_1","standby",14,"0xffff",4096]]'
	equal "$(ask 'map(select(.name == "leaf1" and .port == 3).label)' list ports -i out)" '["1/2/1"]'
	sed '/,2,14$/d' "$NDR/ibdiagnet2.db_csv" >hung
	equal "$(ask 'map(.sm_state // empty)' list ports -i hung)" '["master","no-answer"]'
}

@test "db_csv and .pm give the same counters, the long ones before the short" {
	for counters in db_csv pm; do
		sources=(-i "$NDR/ibdiagnet2.lst" -i "$NDR/ibdiagnet2.$counters")
		equal "$(ask '.[0] | [.name, .symbol_errors, .link_downs, .xmit_data, .xmit_wait, .rcv_errors, .saturated]' \
			counters "${sources[@]}")" '["gpu01:mlx5_0",70000,1,78187493530,null,null,[]]'
		run -1 netloc check "${sources[@]}"
		has 70000 symbol_errors
	done
	grep -v _extended "$NDR/ibdiagnet2.pm" >short
	equal "$(ask '.[0].saturated' counters -i "$NDR.topology" -i short)" '["xmit_data","symbol_errors"]'
}

@test ".sm gives the managers, and alone it and .pm ask for a topology" {
	equal "$(ask 'map(.sm_state // empty)' list ports -i "$NDR/ibdiagnet2.sm" -i "$NDR.topology")" \
		'["master","standby"]'
	for suffix in sm pm; do
		run -2 netloc info -i "$NDR/ibdiagnet2.$suffix"
		has ".$suffix file" "give a topology"
	done
	run -2 netloc info -i "$NDR/ibdiagnet2.pkey"
	has "whole directory"
}

@test "the M_Key and the SM_Key reach nothing, even from damaged rows" {
	grep -q 5ec2e7 "$NDR/ibdiagnet2.db_csv"
	sed -E '0~3s/^0x[0-9a-f]*,//; 1~3s/^0x[0-9a-f]*,0x[0-9a-f]*,[0-9]+,(0x5ec2)/\1/' "$NDR/ibdiagnet2.db_csv" >shifted
	sed -E '/^START_(PORTS|SM_INFO)/{n;d}' "$NDR/ibdiagnet2.db_csv" >untitled
	for source in "$NDR" shifted untitled; do
		NETLOC_LOG=debug run netloc import "$source" -o out
		lacks 5ec2e7
		run -1 grep -rIi -e 5ec2e7 -e "$((0x5ec2e75ec2e75ec2))" out
		rm -r out
	done
}

@test ".far gives dump_fts' tables, and the groups" {
	equal "$(tables -i "$NDR")" "$(tables -i "$NDR.topology" -i "$NDR.fts")"
	equal "$(ask '.fabrics[0].adaptive_routing' info -i "$NDR.topology" -i "$NDR/ibdiagnet2.far")" true
	run -0 netloc route -i "$NDR" gpu01 gpu08
	has "spine[1-2]"
	sed 's/Free .*/Static 0/' "$NDR/ibdiagnet2.far" >static
	equal "$(ask '.fabrics[0].adaptive_routing' info -i "$NDR.topology" -i static)" false
	sed '0,/Free .*/s//Free 7/' "$NDR/ibdiagnet2.far" >undefined
	finds_gap "group 7, which is not defined" -i "$NDR.topology" -i undefined
}

@test "of private tables, number 0 routes, and they are counted" {
	sources=(-i "$CASES/two-plfts.lst" -i "$CASES/two-plfts.fdbs")
	netloc info "${sources[@]}"
	equal "$(ask '.routes[0].status' route n01 n04 "${sources[@]}")" ok
	equal "$(ask 'map(.private_tables)' list switches "${sources[@]}")" "[2,2,2]"
	sed 's/^Switch/PLFT_NUM: 1, top: 0x0001\n0x0001 7 Static 0\n&/' "$NDR/ibdiagnet2.far" >two
	equal "$(tables -i "$NDR.topology" -i two)" "$(tables -i "$NDR")"
	equal "$(ask 'map(.private_tables) | unique' list switches -i "$NDR.topology" -i two)" "[null,2]"
}

@test "a port with a link and no peer is a gap in every format" {
	sed '/^START_LINKS/{n;n;d}' "$NDR/ibdiagnet2.db_csv" >db_csv
	sed '0,/DOWN : POLL/s//INI : LINK UP/' "$NDR/ibdiagnet2.net_dump" >net_dump
	sed '0,/Down\/ Polling/s//4X 2.5 Gbps Initialize\/LinkUp/' "$NDR/ibdiagnet2.iblinkinfo" >iblinkinfo
	for file in db_csv net_dump iblinkinfo; do
		finds_gap "$file:[0-9]+: port .* has a link, but" -i "$file"
	done
}

@test "labels of split ports give their numbers" {
	row() { echo " $1 $2[  ] ==( 2X 106.25 Gbps Active/ LinkUp)==> $3 $4[  ] \"x\" ( )"; }
	{
		echo "Switch: 0xb1 ndr:" && row 1 1/2/1/2 2 7/2 && row 1 1/3/2 2 9
		echo "Switch: 0xb2 hdr:" && row 2 7/2 1 1/2/1/2 && row 2 9 1 1/3/2
	} >halves
	equal "$(ask 'map([.a.port, .b.port])' list links -i halves)" "[[6,14],[11,17]]"
}

@test "files as people really save them give the same fabric" {
	mkdir clean && cp "$NDR"/*.{db_csv,far,pm,sm} clean/
	netloc export xml -i clean >expected
	for way in $(mangle --list); do
		echo "$way"
		mkdir "$way"
		for suffix in db_csv far pm sm; do
			mangle "$way" <"$NDR/ibdiagnet2.$suffix" >"$way/$suffix"
		done
		for suffix in net_dump iblinkinfo ibnetdiscover; do
			mangle "$way" <"$NDR/ibdiagnet2.$suffix" | netloc diff "$NDR.topology" -
		done
		netloc export xml -i "$way" | cmp - expected
	done
}

@test "so does a db_csv that a spreadsheet saved" {
	netloc export xml -i "$NDR/ibdiagnet2.db_csv" >expected
	for separator in ',' ';' $'\t'; do
		python3 - "$NDR/ibdiagnet2.db_csv" "$separator" >saved <<-'END'
			import csv, sys
			csv.writer(sys.stdout, delimiter=sys.argv[2]).writerows(
			    row + [""] * (20 - len(row)) for row in csv.reader(open(sys.argv[1])))
		END
		netloc export xml -i saved | cmp - expected
	done
}

@test "a file cut anywhere is either reported or lacks no cable and no route" {
	for suffix in db_csv net_dump iblinkinfo ibnetdiscover far; do
		file=$NDR/ibdiagnet2.$suffix beside=()
		[[ $suffix != far ]] || beside=(-i "$NDR.topology")
		whole=$(cables -i "$file" "${beside[@]}" && tables -i "$file" "${beside[@]}")
		bytes=$(wc -c <"$file") rows=$(wc -l <"$file")
		for cut in "-n "$((rows - 1)) "-c "$((bytes - 9)) $(seq -f -n%g 12 $((rows / 12)) "$rows") \
			$(seq -f -c%g 700 $((bytes / 8)) "$bytes"); do
			# shellcheck disable=SC2086 # A flag and its value.
			head $cut "$file" >stump
			run netloc info -i stump "${beside[@]}"
			echo "$suffix $cut: $status"
			((status)) || equal "$(cables -i stump "${beside[@]}" && tables -i stump "${beside[@]}")" "$whole"
		done
	done
	head -n -5 "$NDR/ibdiagnet2.pm" >stump
	finds_gap "stump:[0-9]+: the file ends" -i "$NDR.topology" -i stump
	head -n -1 "$NDR/ibdiagnet2.sm" >stump
	finds_gap "stump:[0-9]+: the file ends" -i "$NDR.topology" -i stump
	sed '/^START_LINKS/,$d' "$NDR/ibdiagnet2.db_csv" >stump
	finds_gap "LINKS is missing" -i stump
	sed '/^START_PM_INFO/d' "$NDR/ibdiagnet2.db_csv" >headless
	finds_gap "PM_INFO has no start" -i headless
}
