#!/usr/bin/env bats
# Published dumps of real fabrics, against counts that were made without this project.
load common

setup_file() {
	[[ ${REAL_FABRICS:-} ]] || return 0
	tar -C "$BATS_FILE_TMPDIR" -xf "$REAL_FABRICS/netloc/avakas.txz"
	tar -C "$BATS_FILE_TMPDIR" -xf "$REAL_FABRICS/netloc/plafrim2.txz"
}

setup() {
	need_real_fabrics
	cd "$BATS_TEST_TMPDIR" || return
	FABRICS=$REAL_FABRICS/fabrics
}

@test "each topology file gives its counts, is complete, and exports as it was" {
	while read -r file expected; do
		netloc import "$FABRICS/$file.ibnd" -o "$file"
		equal "$(counts -i "$file")" "$expected 0"
		netloc export ibnetdiscover -i "$file" | netloc list ports --json -i - |
			cmp - <(netloc list ports --json -i "$file")
		validate "$file"/*.xml
	done <<-'END'
		selene-compute-2021 666 3675 666 12852
		selene-storage-2021 160 1247 0 3286
		ufm-lab-mixed-2021 2 12 1 16
		ndr-dgx-2025 40 542 40 1114
		lone-hca-2025 0 1 0 0
		voltaire-manpage-2007 2 4 0 7
		ibm-sdr-2009 1 2 0 2
		loopback-stderr-2016 2 6 0 10
		voltaire-no-portguid-2007 2 4 0 7
	END
}

@test "a part of ibnetdiscover -p, and OpenSM's files of 2005" {
	run -1 netloc import "$FABRICS/exporter-edr.ports" -o part
	has "exporter-edr.ports:6" "one end only"
	equal "$(counts -i part)" "4 3 0 4 0"
	netloc import "$FABRICS"/mellanox-lab-2005.* -o lab
	equal "$(counts -i lab)" "62 3 0 172 62"
	netloc route -i lab swlab225 swlab229
}

@test "the two Selene files are two fabrics, and luna-0001 is one host on both" {
	netloc import "$FABRICS"/selene-*.ibnd -o out
	equal "$(ask '.fabrics | map([.switches, .tiers]) | sort' info -i out)" "[[160,3],[666,3]]"
	equal "$(ask 'map(select(.name == "luna-0001") | [.adapters, (.fabrics | length)])' list hosts -i out)" "[[10,2]]"
	equal "$(ask 'map(select(.speed == "EDR")) | length' list links -i out)" 320
}

@test "no host of the NDR fabric is called MT4129, localhost or ubuntu" {
	run -0 netloc list hosts -i "$FABRICS/ndr-dgx-2025.ibnd"
	lacks MT4129
	lacks localhost
	lacks ubuntu
	equal "$(ask '.fabrics[0] | [.unnamed_adapters, .tiers]' info -i "$FABRICS/ndr-dgx-2025.ibnd")" "[74,2]"
}

@test "the manual's node-name-map has 14 entries" {
	map=$FABRICS/voltaire-manpage.node-name-map
	awk '$1 ~ /^0x/ { printf "Switch 8 \"S-%s\"\n", substr($1, 3) }' "$map" >switches
	equal "$(ask 'map(select(.named_by == "map").name) | unique | length' list switches -i switches --name-map "$map")" 14
}

@test "all 78,680 routes of avakas equal upstream's paths" {
	netloc import "$BATS_FILE_TMPDIR/avakas" -o out
	equal "$(counts -i out)" "25 281 0 569 25"
	walk-all out/*.xml | sort >ours
	oracles.py upstream-paths "$BATS_FILE_TMPDIR"/avakas/netloc/*-nodes.txt | sort >theirs
	equal "$(wc -l <ours)" 78680
	cmp ours theirs
}

@test "avakas's hosts are named by their files, most of them diffs from hwloc 1" {
	need_hwloc_1_xml
	run -0 netloc import "$BATS_FILE_TMPDIR/avakas" -o out
	lacks skipped
	files=("$BATS_FILE_TMPDIR"/avakas/hwloc/*)
	equal "$(ask 'map(select(.named_by == "hwloc")) | length' list adapters -i out)" "${#files[@]}"
	equal "$(ask 'map(.speed) | group_by(.) | map(length)' list links -i out)" "[1,568]"
}

@test "plafrim2's hwloc files name 13 adapters, and its damaged table is reported" {
	need_hwloc_1_xml
	run -1 netloc import "$BATS_FILE_TMPDIR/plafrim2" -o out
	has "0000-60.txt:66: the table of 0x00066a00e30076ab is damaged"
	equal "$(counts -i out | xargs)" "7 96 0 155 7 1 23 0 23 1"
	equal "$(ask '.fabrics | map(.complete)' info -i out)" "[false,true]"
	equal "$(ask 'map(select(.description | startswith("MT")).named_by) | group_by(.) | map([.[0], length])' \
		list adapters -i out)" '[["guid",8],["hwloc",13]]'
}

@test "upstream's own XML gives its cables, at their true rates" {
	equal "$(counts -i "$REAL_FABRICS/netloc/plafrim2-subnet0000-v2.0-nodes.xml")" "7 96 0 155 0"
	equal "$(ask 'map([.speed, .gbps]) | unique' list links \
		-i "$REAL_FABRICS/netloc/plafrim2-subnet0001-v2.0-nodes.xml")" '[["QDR",32],["SDR",8]]'
}

@test "real hosts' files are stored, and one that hwloc cannot load is passed over" {
	run -0 netloc import "$FABRICS/ibm-sdr-2009.ibnd" -o out --hwloc-dir "$REAL_FABRICS/hosts"
	stored=(out/hwloc/*)
	if hwloc-info -i "$REAL_FABRICS/hosts/supermicro-v3.hwloc.xml" &>/dev/null; then
		equal "${#stored[@]}" 4
	else
		has "skipped: " supermicro-v3
		equal "${#stored[@]}" 3
	fi
}

@test "a real net_dump gives its switch's cables, and says that their other ends are missing" {
	dump=$REAL_FABRICS/ibdiagnet/hdr-fragment.net_dump
	run -1 netloc import "$dump" -o out
	has "hdr-fragment.net_dump:17: switch 0x0c42a10300dbfb92 is mentioned, but never described"
	equal "$(counts -i out)" "9 0 0 8 0"
	equal "$(ask 'map([.width, .speed]) | unique' list links -i out)" '[["4x","HDR"]]'
	equal "$(ask 'map(select(.peer.port == 40) | [.port, .mtu, .state]) | [length, first]' list ports -i out)" \
		'[8,[1,4096,"Active"]]'
}

@test "a real db_csv's columns and codes are understood" {
	run -2 netloc info -i "$REAL_FABRICS/ibdiagnet/ndr-anonymised.db_csv"
	has "GUIDs are damaged"
	sed 's/0xhost/0xa0/g; s/0xswitch/0xb0/g' "$REAL_FABRICS/ibdiagnet/ndr-anonymised.db_csv" >db_csv
	run -1 netloc info -i db_csv
	has "LINKS is missing"
	lacks damaged
	printf '\nSTART_LINKS\nNodeGuid1,PortNum1,NodeGuid2,PortNum2\n0xa01,1,0xb01,1\nEND_LINKS\n' >>db_csv
	run -1 netloc import db_csv -o out
	equal "$(counts -i out)" "4 1 0 1 0"
	equal "$(ask 'map([.width, .speed, .gbps])' list links -i out)" '[["4x","NDR",400]]'
	equal "$(ask '.[0] | [.lid, .serial, .part_number]' list switches -i out)" '[22,"SOS123","MMM-MAV"]'
}

@test "the old gatherer's real archives give what their directories do" {
	for name in avakas plafrim2; do
		diff <(counts -i "$REAL_FABRICS/netloc/$name.txz") <(counts -i "$BATS_FILE_TMPDIR/$name")
	done
	equal "$(counts -i "$REAL_FABRICS/netloc/avakas.txz" | cut -d' ' -f1,4,5)" "25 569 25"
}

@test "the report on each fabric fits 40 lines" {
	need_hwloc_1_xml
	for source in "$FABRICS"/*.{ibnd,ports,lst} "$BATS_FILE_TMPDIR"/{avakas,plafrim2}; do
		run netloc check -i "$source"
		((status < 2 && ${#lines[@]} <= 40))
	done
}

@test "the hosts of rack a05 lack their third rail, and the fourth keeps its number" {
	source=$FABRICS/ndr-dgx-2025.ibnd
	equal "$(ask '.findings[] | select(.kind == "missing-rail") | [.host_count, .hostlist[:4]]' check -i "$source")" '[10,"a05-"]'
	equal "$(ask '.[] | select(.device == "HCA-6").rail' where -i "$source" a05-p1-dgx-01-c01)" 3
}

@test "real NDT sheets are read, and told by line that they are of another fabric" {
	for plan in "$REAL_FABRICS"/plans/*.csv; do
		run -2 netloc check -i "$FABRICS/ndr-dgx-2025.ibnd" --plan "$plan"
		has "${plan##*/}:2: " "matches no switch port"
	done
}
