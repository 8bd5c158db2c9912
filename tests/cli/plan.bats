#!/usr/bin/env bats
# check --plan and export plan; and the admin's next step: --without, --hosts, --drain and where.
# shellcheck disable=SC2154 # bats sets $stderr.
load common

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	generate.py gpu-pod >whole
	netloc export plan -i whole -o plan.csv
}

# findings CHANGE...: of the pod with these changes, against $PLAN.
findings() {
	recable.py "$@" <whole >net
	ask '.findings[] | "\(.kind): \(.message)"' check -i net --plan "${PLAN:-plan.csv}"
}

@test "each shape passes its own plan, which has no cable inside a director" {
	for shape in "fat-tree 4" directors xdr "torus 3 3" "random 2"; do
		# shellcheck disable=SC2086 # The shape is several arguments.
		generate.py $shape >net
		netloc export plan -i net -o own.csv
		for plan in own.csv net; do
			equal "$(ask .findings check -i net --plan "$plan")" "$(ask .findings check -i net)"
		done
	done
	equal "$(generate.py directors | netloc export plan -i - | grep -c '^dir')" 0
	netloc export plan -i "$DATA/zoo.net" -o own.csv
	equal "$(ask .findings check -i "$DATA/zoo.net" --plan own.csv)" "$(ask .findings check -i "$DATA/zoo.net")"
}

@test "two swapped cables are one finding, and no miswired rail as well" {
	equal "$(findings swap,gpu03:mlx5_0,gpu03:mlx5_1)" "miscabled: gpu03:mlx5_0 should go to leaf1:3, goes to leaf2:3; gpu03:mlx5_1 should go to leaf2:3, goes to leaf1:3; swap the cables at leaf1:3 and leaf2:3"
	equal "$(findings swap,leaf2:5,leaf2:6)" "miscabled: leaf2:5 should go to spine1:2, goes to spine2:2; leaf2:6 should go to spine2:2, goes to spine1:2; swap the cables at leaf2:5 and leaf2:6"
	equal "$(PLAN=whole findings swap,leaf2:5,leaf2:6)" "$(findings swap,leaf2:5,leaf2:6)"
	equal "$(findings cut,leaf1:2 join,gpu02:mlx5_0,leaf1:7)" "miscabled: gpu02:mlx5_0 should go to leaf1:2, goes to leaf1:7"
}

@test "what is missing or unplanned is named by its cause and its line" {
	equal "$(findings cut,leaf2:5)" "missing-cable: there is no link between leaf2:5 and spine1:2; see plan.csv:36"
	run -1 netloc check -i net --plan plan.csv
	has "take it out of the plan"
	lacks forget
	equal "$(findings join,leaf2:7,spine1:9)" "unplanned-cable: leaf2:7 goes to spine1:9, and the plan has neither port"
	equal "$(findings cut,gpu02:mlx5_1)" "missing-rail: gpu02:mlx5_1 has no link to leaf2:2; see plan.csv:7"
	equal "$(findings remove,leaf6)" "missing-switch: leaf6 is missing; it belongs on spine1:6, spine2:6; see plan.csv:19"
	equal "$(findings remove,spine2 | cut -d';' -f1)" "missing-switch: spine2 is missing"
	equal "$(findings cut,gpu02:mlx5_{0..3} | cut -d: -f1)" missing-host
	equal "$(PLAN=whole findings replace,gpu02:mlx5_1 replace,leaf3)" ""
}

@test "a plan and a baseline tell of one fault once" {
	netloc import whole -o snapshot
	recable.py remove,leaf6 cut,leaf2:5 cut,gpu02:mlx5_0 <whole | netloc import - -o snapshot
	equal "$(netloc check -i snapshot --plan plan.csv --ids)" "$(netloc check -i snapshot --ids)"
	equal "$(netloc check -i snapshot --ids | wc -l)" 3
}

@test "however a spreadsheet saves it, a plan gives the same" {
	expected=$(findings swap,gpu03:mlx5_0,gpu07:mlx5_1 join,leaf2:7,spine1:9)
	sed 's/,/;/g; s/$/\r/; 1s/^/\xef\xbb\xbf/' plan.csv >1.csv
	tr , '\t' <plan.csv | iconv -t UTF-16 >2.csv
	{ printf 'sep=;\nCabling, hall 2;;;\n;;;\n' && sed 's/[^,]*/"&"/g; s/,/;/g' plan.csv && echo ';;;'; } >3.csv
	awk -F, -v OFS=', ' '{ print NR == 1 ? "Note" : "\"a, \"\"b\"\"\nc\"", $4, $3, "", $2, $1 }' plan.csv >4.csv
	sed '1s/.*/Source Device|Source Port|Destination Device|Destination Port/; s/,/|/g' plan.csv | tr '[:lower:]' '[:upper:]' >5.csv
	sed "1s/.*/Device,Port,Device,Port/; s/,\([0-9]\+\)/,'\1/g" plan.csv | tr '\n' '\r' >6.csv
	sed 's/,\([0-9]\+\)/,\1.0/g; s/,leaf/,\xc2\xa0leaf/' plan.csv | head -c -1 >7.csv
	{ head -1 plan.csv && tail -n +2 plan.csv | sort -r && awk -F, -v OFS=, 'NR > 1 { print $3, $4, $1, $2 }' plan.csv; } >8.csv
	sed '34i Uplinks of rack 2,,,' plan.csv >0.csv
	gzip <plan.csv >9.csv
	for PLAN in [0-8].csv; do
		equal "$PLAN $(findings swap,gpu03:mlx5_0,gpu07:mlx5_1 join,leaf2:7,spine1:9)" "$PLAN $expected"
	done
	run -2 netloc check -i whole --plan 9.csv
	has "9.csv is no plan"
}

@test "names match as people write them" {
	while read -r change; do
		sed -E "$change" plan.csv >written.csv
		equal "$change $(PLAN=written.csv findings)" "$change "
		equal "$change $(PLAN=written.csv findings swap,gpu03:mlx5_0,gpu04:mlx5_0 | grep -c 'swap the cables at leaf1:3 and leaf1:4$')" "$change 1"
	done <<-'END'
		1s/.*/#Fields:StartDevice,StartPort,EndDevice,EndPort/; s/^(gpu..):(mlx5_.),1/\U\1,\1 \E\2/; s/,([0-9]+)/,Port \1/g
		s/^(gpu..):(mlx5_.),1/\1.lab,\2/
		s/^(gpu..):(mlx5_.),1/\1 \2,P1/; s/(leaf.|spine.)/MF0;\1:MQM8700\/U1/g
		s/^(gpu..):mlx5_(.),1/\1,ibp\2s0/
		s/^(gpu..):mlx5_(.),1/\1,IB Port 1\2/
		s/(leaf.),([0-9])/\1:\2,/; s/leaf2/0x0200000002000010/
	END
	generate.py directors >whole
	netloc export plan -i whole | sed -E 's/(dir.)-L0(.),/\U\1\E,Blade \2_Port 1\//' >blades.csv
	equal "$(PLAN=blades.csv findings)" ""
	sed -i 's/0xd2f0/0xd2f2/' whole
	netloc export plan -i whole | sed -E 's/(edge.),3/\1,1\/2\/1/; s/(edge.),4/\1,sw2p2/' >labels.csv
	equal "$(PLAN=labels.csv findings)" ""
}

@test "a plan may be of part of a fabric, and several make one" {
	grep -v ^gpu plan.csv >switches.csv
	grep -v ^leaf plan.csv >hosts.csv
	equal "$(PLAN=switches.csv findings)" "unplanned-cable: the plan is of part of the fabric, and says nothing of 32 cables"
	run -0 netloc check -i whole --plan switches.csv
	equal "$(ask .findings check -i whole --plan switches.csv --plan hosts.csv)" "[]"
	generate.py --first-guid 4096 gpu-pod --rails 1 | sed 's/mlx5_0/mlx5_9/; s/leaf/store/' >storage
	netloc export plan -i whole -i storage -o both.csv
	equal "$(ask .findings check -i whole -i storage --plan both.csv)" "[]"
}

@test "a plan that contradicts itself, or whose names match nothing, is told so by line" {
	printf '%s\n' leaf1,5,spine2,9 leaf1,99,spine1,9 leaf1,8,, old1,1,old2,1 leaf1,1/2/3/4/5/6/7,spine1,8 >>plan.csv
	run -1 netloc check -i whole --plan plan.csv
	has "plan.csv:50: 'leaf1' port '5' has another cable at plan.csv:34" "plan.csv:51: leaf1 has no port '99'" \
		"plan.csv:52: only one end" "plan.csv:53: neither 'old1' nor 'old2'" "plan.csv:54: leaf1 has no port"
	netloc export plan -i whole | sed 's/leaf3/leef3/' >typo.csv
	run -0 ask '.findings | map(.message) | .[]' check -i whole --plan typo.csv
	equal "${#lines[@]}" 1
	has "should go to leef3:1 (typo.csv:4), which the fabric lacks, goes to leaf3:1"
	sed 's/leaf/l/g; s/spine/s/' plan.csv >other.csv
	run -2 netloc check -i whole --plan other.csv
	has "other.csv:2: the cable from 'gpu01:mlx5_0' port '1' to 'l1' port '1' matches no switch port" "other.csv:50:"
	printf 'A Device,A Port,B Device,B Port\n"leaf1,5\n' >open.csv
	run -2 netloc check -i whole --plan open.csv
	has "open.csv:2: a quotation mark is never closed"
	head -1 plan.csv >empty.csv
	run -2 netloc check -i whole --plan empty.csv
	has "has a header, but no cable"
	run -2 netloc check -i whole --plan absent.csv
	has "No such file"
}

@test "a name that the plan misspells is one finding and drains nobody; an HCA without one is a note" {
	for change in s/leaf3/leaf03/ s/^gpu02:/gpu2:/; do
		sed "$change" plan.csv >typo.csv
		equal "$(ask '.findings | map(.advice[:9])' check -i whole --plan typo.csv --hosts gpu02)" '["See first"]'
		equal "$(netloc check -i whole --plan typo.csv --drain)" ""
	done
	sed -i 's/"gpu02 mlx5_."/"MT4123 ConnectX6 Mellanox Technologies"/' whole
	run -0 netloc check -i whole --plan plan.csv
	has "0 warnings, 1 note" "4 cables of the plan cannot be checked"
}

@test "rows of another protocol are skipped, however the plan spells InfiniBand" {
	sed '1s/$/,Protocol/; 2,33s/$/,HDR/; 34,$s/$/,InfiniBand NDR/; $a leaf1,5,tor1,1,Ethernet' plan.csv >mixed.csv
	equal "$(PLAN=mixed.csv findings)" ""
	equal "$(PLAN=mixed.csv findings remove,spine2 | cut -d';' -f1)" "missing-switch: spine2 is missing"
}

@test "--without tells who is cut off, and how much bandwidth is left" {
	run -0 netloc check -i whole --without spine1
	has "would keep 50% of its bandwidth upward, 200 of 400 Gb/s; 7 other switches" "No host would be cut off" "by the cables"
	run -1 netloc check -i whole --without leaf2:5 --without spine2:2
	has "4 hosts would lose rails, and keep at least 75% of the bandwidth" "gpu[01-04]"
	generate.py fat-tree 4 >tree
	equal "$(ask '.findings[] | [.kind, .severity, .hostlist]' check -i tree --without leaf3)" '["missing-host","error","node[05-06]"]'
	netloc import tree -o snapshot
	equal "$(ask '.findings | map(.severity)' check -i snapshot --without core1 --without spine3:1)" '["info"]'
	run -2 netloc check -i whole --without leaf1:7
	has "no cable to pull"
	run -2 netloc check -i whole --without leaf99
}

@test "what --without pulls is not taken for missing where something else is" {
	generate.py gpu-pod --spines 3 >pod
	recable.py cut,leaf1:5 cut,leaf2:1 remove,spine3 <pod >faulty
	netloc export plan -i pod -o pod.csv
	netloc import pod -o snapshot
	netloc import faulty -o snapshot
	faults='[.findings[] | select(.id | endswith("--without") | not) | .id] | sort'
	for source in "-i snapshot" "-i faulty --plan pod.csv"; do
		for pulled in spine1 leaf1 leaf2 gpu01; do
			# shellcheck disable=SC2086 # These are flags.
			equal "$(ask "$faults" check $source --without $pulled)" \
				'["missing-cable leaf1:5 spine1:1","missing-rail gpu01:mlx5_1","missing-switch spine3"]'
		done
	done
	run -1 netloc check -i snapshot --without leaf5
	lacks "behind it"
	equal "$(ask "$faults"' | map(select(startswith("missing-rail")))' check -i faulty --without leaf3)" '["missing-rail gpu01:mlx5_1"]'
}

@test "info, score, route and draw take --without too" {
	start_lab sim gpu-pod
	on sim netloc gather -o snapshot
	equal "$(ask '.fabrics[] | [.switches, .cables, .tables, .oversubscription[0].ratio]' info -i snapshot --without spine1)" "[9,40,0,4]"
	equal "$(ask .share score -i snapshot --hosts 'gpu[01-08]' --pattern bisection --without spine1)" 0.25
	equal "$(ask '[.routes[].path_count]' route -i snapshot gpu01 gpu07 --without leaf2:5)" "[2,1,2,2]"
	run -1 --separate-stderr netloc route -i snapshot gpu01 gpu07 --without spine1 --without spine2
	[[ $stderr == *"by the cables alone"* ]]
	netloc draw -i snapshot --without spine1 -o left.svg
	run -1 grep '>spine1<' left.svg
	grep -q '>spine2<' left.svg
	generate.py xdr >planes
	equal "$(ask '.fabrics[] | [.switches, .cables]' info -i planes --without spine1 --without gpu01:mlx5_0)" "[36,39]"
}

@test "--hosts keeps what touches a job, and --drain only the hosts whose own cables are at fault" {
	netloc import whole -o snapshot
	recable.py remove,leaf6 cut,leaf2:5 rate,gpu02:mlx5_0,1xHDR <whole | netloc import - -o snapshot
	equal "$(netloc check -i snapshot --hosts GPU01.lab --ids)" "missing-cable leaf2:5 spine1:2"
	equal "$(netloc check -i snapshot --hosts 'gpu[07-08]' --ids)" "missing-switch leaf6"
	run -2 netloc check -i snapshot --hosts gpu99
	run -1 netloc check -i snapshot --drain
	equal "$output" "scontrol update 'NodeName=gpu[05-08]' State=DRAIN 'Reason=netloc: missing-switch leaf6'
scontrol update 'NodeName=gpu02' State=DRAIN 'Reason=netloc: slow-link gpu02:mlx5_0 1xHDR'"
	equal "$(netloc check -i snapshot --drain --hosts gpu01,gpu06 | cut -d' ' -f3)" "'NodeName=gpu06'"
}

@test "a real slurmctld drains what --drain prints" {
	need_isolation
	netloc export slurm -i whole -o topology.conf
	netloc import whole -o snapshot
	recable.py remove,leaf6 cut,gpu02:mlx5_0 <whole | netloc import - -o snapshot
	run -1 netloc check -i snapshot --drain
	run -0 with-slurm topology.conf "$(echo gpu0{1..8})" sh -ec "$output"$'\nsinfo -h -t drain -S N -o "%N %E"'
	equal "$output" $'gpu02 netloc: missing-rail gpu02:mlx5_0\ngpu[05-08] netloc: missing-switch leaf6'
}

@test "where takes a switch, a LID or a GUID as logs spell them" {
	source=$DATA/cases/storage-leaf.ibnd
	equal "$(ask 'map([.switch_port, .name])' where -i "$source" switch2)" '[[3,"n03:mlx5_0"],[4,"n04:mlx5_0"],[21,"spine1"]]'
	for spelling in switch2:4 lid:11 lid=11 "LID 11" 11 0x000b LID:000B 0xaaa000000000400 aaa000000000400 H-0aaa000000000400 \
		0aaa:0000:0000:0400 fe80::aaa:0:0:400 fe80:0000:0000:0000:0aaa:0000:0000:0400; do
		equal "$spelling $(ask 'map([.host, .device, .switch, .switch_port])' where -i "$source" "$spelling")" "$spelling "'[["n04","mlx5_0","switch2",4]]'
	done
	equal "$(ask length where -i "$source" S-0bbb000000000200)" 3
	equal "$(ask '.[0].switch' where -i "$DATA/cases/xdr-two-tiers.ibnd" 0xb8e9240300000300)" leaf2
	equal "$(ask '.[0].switch' where -i "$DATA/cases/xdr-two-tiers.ibnd" LID:0012)" leaf1
	run -2 netloc where -i "$source" lid=918
	has "no port has LID 918"
}
