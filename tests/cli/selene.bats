#!/usr/bin/env bats
# A real supercomputer's cabling, replayed in ibsim and routed by opensm.
load common

setup_file() {
	[[ ${REAL_FABRICS:-} ]] || return 0
	cd "$BATS_FILE_TMPDIR" || return
	export SELENE=$PWD/selene SNAPSHOT=$PWD/snapshot SIM_HOST
	lab up "$SELENE" "$REAL_FABRICS/fabrics/selene-compute-2021.ibnd"
	SIM_HOST=$(lab id "$SELENE" luna-0001)
	lab route "$SELENE"
	on "$SELENE" netloc gather -o "$SNAPSHOT"
}

setup() {
	need_real_fabrics
	cd "$BATS_TEST_TMPDIR" || return
	SIM_HOST=$(lab id "$SELENE" luna-0001)
	export SIM_HOST
}

@test "Selene is gathered whole" {
	equal "$(counts -i "$SNAPSHOT")" "666 3675 666 12852 666"
	equal "$(ask '.[] | select(.name == "luna-0001").adapters' list hosts -i "$SNAPSHOT")" 8
}

@test "Selene has three tiers, and its hosts fall into 25 groups of leaves" {
	equal "$(ask '.fabrics[0].tiers' info -i "$SNAPSHOT")" 3
	equal "$(ask 'map(select(.name | startswith("luna")).coords | split(".")[:2]) | unique | length' \
		list hosts -i "$SNAPSHOT")" 25
}

@test "every table of Selene equals dump_fts's" {
	run -0 on "$SELENE" oracles.py tables "$SNAPSHOT"
	has "$((666 * (666 + 4341))) entries are equal"
}

@test "200 random routes of Selene equal ibtracert's" {
	run -0 on "$SELENE" oracles.py routes "$SNAPSHOT" 200
	has "200 routes are equal"
}

@test "Selene's XML is valid, keeps upstream's rules, and survives a round trip" {
	cp "$SNAPSHOT/$DEFAULT-nodes.xml" selene.xml
	validate selene.xml
	netloc export xml -i selene.xml | cmp - selene.xml
}

@test "lstopo shows Selene in the console and in XML, from the snapshot and live" {
	for source in "$SNAPSHOT" live; do
		stock on "$SELENE" lstopo-netloc --netloc="$source" --of console >console
		equal "$(grep -c 'Misc(IBSwitch)' console) $(grep -c 'Misc(IBAdapter)' console)" "666 3675"
		NETLOC_EXPORT=exported-${source##*/} stock on "$SELENE" \
			lstopo-netloc --netloc="$source" --of xml >topology.xml
		equal "$(grep -c 'subtype="IBSwitch"' topology.xml) $(grep -c '"LFT"' topology.xml)" "666 666"
	done
	cmp <(content exported-live) <(content "$SNAPSHOT")
}

@test "every pair of Selene is routed, and the report fits a screen" {
	equal "$(ask '[.pairs, .unreachable, .unknown]' check -i "$SNAPSHOT")" "[$((3675 * 3674)),0,0]"
	run -1 netloc check -i "$SNAPSHOT"
	((${#lines[@]} <= 24))
	run -0 netloc diff "$REAL_FABRICS/fabrics/selene-compute-2021.ibnd" "$SNAPSHOT"
	equal "$output" ""
}

@test "against its own plan, with two cables swapped and a row removed, Selene gains two findings" {
	netloc export plan -i "$SNAPSHOT" -o own.csv
	netloc check -i "$SNAPSHOT" --ids | sort >before
	equal "$(netloc check -i "$SNAPSHOT" --ids --plan own.csv | sort)" "$(<before)"
	{
		head -1 own.csv
		awk -F, -v OFS=, 'NR == 100 { held = $0; b = $3; p = $4; next }
			NR == 900 { split(held, a, ","); print a[1], a[2], $3, $4; $3 = b; $4 = p }
			NR > 1 && NR != 5000' own.csv | shuf --random-source=own.csv
	} | tr , ';' >plan.csv
	netloc check -i "$SNAPSHOT" --ids --plan plan.csv | sort >after
	equal "$(comm -3 before after | cut -d' ' -f1)" $'\tmiscabled\n\tunplanned-cable'
	run -1 netloc check -i "$SNAPSHOT" --plan plan.csv
	has "$(sed -n 100p own.csv | cut -d, -f1,2 | tr , :) should go to $(sed -n 900p own.csv | cut -d, -f3,4 | tr , :)" \
		"$(sed -n 5000p own.csv | cut -d, -f3,4 | tr , :)"
}
