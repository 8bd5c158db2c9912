#!/usr/bin/env bats
# What check expects by a snapshot's past and by a fabric's symmetry; forget; and the age of a record.
# shellcheck disable=SC2154 # bats sets $stderr.
load common

findings() {
	ask '.findings[] | "\(.severity) \(.id): \(.hostlist)"' check -i "${1:-snapshot}" "${@:2}"
}

@test "a dead leaf is one finding, with its hosts and its time, until it is back" {
	counted 3 0
	before=$(ask '.fabrics[0].time' info -i snapshot)
	for _ in 1 2 3; do seen remove,leaf6; done
	equal "$(findings)" "error missing-switch leaf6: gpu[05-08]"
	run -1 netloc check -i snapshot
	has "leaf6 is missing; it belongs on spine1:6, spine2:6; last seen $before"
	equal "$(ask '.findings[0] | [.last_seen, .ends[0].at.name, .ends[0].expected.name, .ends[0].expected.port]' check -i snapshot)" "[\"$before\",\"spine1\",\"leaf6\",5]"
	seen
	equal "$(findings)" ""
}

@test "a missing cable names both ports, and is no missing uplink as well" {
	seen
	seen cut,leaf3:6 cut,gpu02:mlx5_1
	equal "$(findings)" $'warning missing-rail gpu02:mlx5_1: gpu02\nwarning missing-cable leaf3:6 spine2:3: gpu[01-04]'
	run -1 netloc check -i snapshot
	has "gpu02:mlx5_1 has no link to leaf2:2; last seen" "between leaf3:6 and spine2:3"
}

@test "an uplink that was never seen keeps its finding and its id, beside one that is lost" {
	export SHAPE="gpu-pod --spines 4"
	seen cut,leaf3:6
	seen cut,leaf3:6 cut,leaf3:7
	equal "$(findings | cut -d: -f1,2)" $'warning missing-cable leaf3:7 spine3\nwarning missing-uplink leaf3 3/4: gpu[01-04]'
}

@test "switches behind a dead one, and the chips of a director, are counted with it" {
	export SHAPE="fat-tree 4"
	seen
	seen remove,spine{3,4} remove,leaf{3,4}
	equal "$(findings | cut -d: -f1)" $'error missing-switch spine3\nwarning missing-switch spine4'
	run -1 netloc check -i snapshot
	has "2 switches behind it cannot be seen" "node[05-08]"
	equal "$(netloc check -i snapshot --drain)" ""
	rm -r snapshot
	generate.py directors >whole
	netloc import whole -o snapshot
	awk -v RS= -v ORS='\n\n' '!/\t# "MF0;dir2[^\n]*"\n/' whole | grep -v dir2 | netloc import - -o snapshot
	equal "$(findings)" "warning missing-switch dir2-L01: node[01-32]"
}

@test "a host that is off is a note, unless another fabric shows that it is up" {
	seen
	seen cut,gpu03:mlx5_{0..3}
	equal "$(findings)" "info missing-host gpu03: gpu03"
	run -0 netloc check -i snapshot --hosts 'gpu[02-03]'
	has "gpu03 is off or unplugged"
	generate.py --first-guid 4096 gpu-pod --rails 1 | sed 's/mlx5_0/mlx5_9/' | netloc import - -o snapshot --name storage
	equal "$(findings | cut -d' ' -f1-3)" "warning missing-rail gpu03:mlx5_0"
}

@test "healthy fabrics of every shape give status 0, also with a tenth of their hosts off" {
	for SHAPE in "fat-tree 6" "fat-tree 8 --tiers 2" "gpu-pod --hosts 10" directors "torus 4 4" dragonfly "random 3 --hosts 30" "xdr --hosts 10"; do
		rm -rf snapshot
		seen
		run -0 netloc check -i snapshot
		mapfile -t hosts < <(netloc list hosts -i snapshot --columns name --no-header | sed -n '3~10p')
		mapfile -t off < <(netloc list adapters -i snapshot --columns name --no-header | grep -Ff <(printf '%s:\n' "${hosts[@]}"))
		seen "${off[@]/#/remove,}"
		run -0 netloc check -i snapshot
		equal "$(findings | grep -c '^info missing-host')" "${#hosts[@]}"
	done
}

@test "what was replaced or moved on purpose does not stay missing" {
	seen
	for change in replace,gpu02:mlx5_1 replace,leaf3 replace,spine1 "cut,leaf1:2 join,gpu02:mlx5_0,leaf1:7" \
		"cut,leaf1:5 join,leaf1:7,spine1:1" "cut,leaf1:5 join,leaf1:8,spine1:9" "swap,leaf1:5,leaf1:6" ""; do
		# shellcheck disable=SC2086 # These are arguments.
		seen $change
		equal "$change $(findings)" "$change "
	done
	recable.py replace,leaf3 replace,gpu04:mlx5_2 <net | sed 's/MF0;leaf3:[^"]*/Quantum Mellanox Technologies/; s/"gpu04 mlx5_2/"MT4123 ConnectX6 Mellanox Technologies/' |
		netloc import - -o snapshot
	equal "$(findings)" ""
}

@test "a cable that takes the ports of two does not hide that one is gone" {
	seen
	seen cut,leaf1:5 cut,leaf2:6 join,leaf1:5,spine2:2
	equal "$(findings | cut -d: -f1-3)" "warning missing-cable leaf2:6 spine2:2"
	seen
	equal "$(findings)" ""
	seen cut,gpu01:mlx5_0 cut,gpu02:mlx5_0 join,gpu01:mlx5_0,leaf1:2
	equal "$(findings)" "warning missing-rail gpu02:mlx5_0: gpu02"
}

@test "a cable between two leaves is miscabled, with a past and without" {
	seen
	seen cut,leaf1:5 cut,leaf2:5 join,leaf1:5,leaf2:5
	run -1 netloc check -i snapshot
	has "leaf1:5 should go to spine1:1, goes to leaf2:5; leaf2:5 should go to spine1:2"
	equal "$(findings)" "warning miscabled leaf1:5 leaf2:5: gpu[01-04]"
	equal "$(findings net)" "warning miscabled leaf1:5 leaf2:5: gpu[01-04]"
	seen
	equal "$(findings)" ""
}

@test "a stray cable is not missed once it is pulled, and an id outlasts a change of tiers" {
	seen
	seen join,leaf1:7,leaf2:7
	seen cut,leaf1:5 join,leaf1:5,leaf1:7
	equal "$(findings)" "warning miscabled leaf1:5 leaf1:7: gpu[01-04]"
	seen cut,leaf1:5
	equal "$(findings | cut -d: -f1-3)" "warning missing-cable leaf1:5 spine1:1"
	seen cut,leaf1:{5,6}
	findings | grep "^warning missing-cable leaf1:5 spine1:1:"
}

# renamed SED_SCRIPT CHANGE...: as seen, with other descriptions.
renamed() {
	generate.py gpu-pod | recable.py "${@:2}" | sed -E "$1" | netloc import - -o snapshot >/dev/null
}

@test "a rail that is down stays its host's when that is renamed" {
	seen
	for _ in 1 2; do
		renamed 's/"gpu0/"dgx0/' cut,gpu02:mlx5_1
		equal "$(findings)" "warning missing-rail dgx02:mlx5_1: dgx02"
	done
	run -0 netloc export slurm -i snapshot
	[[ $output != *gpu0* ]]
	# Two hosts trade names.
	renamed 's/"gpu02/"dgx03/; s/"gpu03/"dgx02/; s/"gpu0/"dgx0/' cut,gpu02:mlx5_1
	equal "$(findings)" "warning missing-rail dgx03:mlx5_1: dgx03"
	# Only one rail is left.
	renamed '' cut,gpu02:mlx5_{1..3}
	equal "$(findings | cut -d' ' -f1-3)" "warning missing-rail gpu02:mlx5_1"
	# One HCA still has its factory description.
	renamed 's/"gpu02 mlx5_0"/"MT4123 ConnectX6 Mellanox Technologies"/; s/"gpu0/"dgx0/' cut,gpu02:mlx5_1
	equal "$(findings)" "warning missing-rail dgx02:mlx5_1: dgx02"
	# The host moves to other ports.
	renamed 's/"gpu02/"new/' cut,gpu02:mlx5_{0..3} join,gpu02:mlx5_0,leaf1:7 join,gpu02:mlx5_2,leaf3:7 join,gpu02:mlx5_3,leaf4:7
	equal "$(findings)" "warning missing-rail new:mlx5_1: new"
	seen
	equal "$(findings)" ""
}

@test "a host that gets HCAs from one that is off does not take over its other rails" {
	seen
	renamed 's/"gpu02/"gpu03/' cut,gpu02:mlx5_{0..3} cut,gpu03:mlx5_{0,1} join,gpu02:mlx5_0,leaf1:3 join,gpu02:mlx5_1,leaf2:3
	run netloc check -i snapshot --ids
	[[ $output != *gpu03:mlx5_[23]* ]]
	has "missing-host gpu02"
	rm -r snapshot
	seen
	renamed 's/"gpu02/"login/' cut,gpu02:mlx5_{0..3} join,gpu02:mlx5_0,leaf1:7
	equal "$(findings)" "info missing-host gpu02: gpu02"
}

@test "a new HCA that was seen only with its factory description is still its host's rail" {
	seen
	recable.py replace,gpu02:mlx5_1 <net | sed 's/"gpu02 mlx5_1"/"MT4123 ConnectX6 Mellanox Technologies"/' |
		netloc import - -o snapshot
	equal "$(findings)" ""
	seen cut,gpu02:mlx5_1
	equal "$(findings)" "warning missing-rail gpu02:mlx5_1: gpu02"
}

@test "where Linux renumbers the HCAs after a dead one, the rails stay, and no cable is to be moved" {
	seen
	netloc export plan -i net -o plan.csv
	recable.py remove,gpu02:mlx5_1 <net | sed 's/gpu02 mlx5_2/gpu02 mlx5_1/; s/gpu02 mlx5_3/gpu02 mlx5_2/' >renumbered
	netloc import renumbered -o snapshot
	equal "$(ask 'map(.rail)' where gpu02 -i renumbered)" "[0,2,3]"
	for source in snapshot renumbered; do
		equal "$(findings $source)" "warning missing-rail gpu02:mlx5_1: gpu02"
		equal "$(findings $source --plan plan.csv)" "warning missing-rail gpu02:mlx5_1: gpu02"
	done
}

@test "when the gathering host's leaf is cut off, that is one finding, and drains nobody" {
	start_lab sim gpu-pod
	on sim netloc gather -o snapshot
	for port in 5 6; do lab console sim "Unlink \"$(lab id sim leaf1)\"[$port]"; done
	lab route sim
	on sim netloc gather -o snapshot
	equal "$(findings | grep -v ^info)" "error missing-switch spine1: gpu[01-08]"
	run -1 netloc check -i snapshot
	has "only 1 of 10 switches, since nothing comes over leaf1:5 to spine1:1, leaf1:6 to spine2:1"
	run -1 netloc check -i snapshot --drain
	equal "$output" ""
}

@test "forget takes out a switch, a port, a device, a host or all, for good" {
	seen
	retired=("remove,leaf6" "cut,leaf3:6" "cut,gpu02:mlx5_1" "cut,gpu04:mlx5_"{0..3})
	seen "${retired[@]}"
	cp -r snapshot all
	for name in LEAF6 spine2:3 gpu02:mlx5_1 gpu04.lab; do
		before=$(findings | wc -l)
		netloc forget -i snapshot "$name"
		equal "$(findings | wc -l)" $((before - 1))
	done
	seen "${retired[@]}"
	equal "$(findings)" ""
	equal "$(NETLOC_SOURCE=all ask '.fabrics[0].forgotten' forget --all)" 12
	equal "$(findings all)" ""
	seen
	seen remove,leaf6
	equal "$(findings)" "error missing-switch leaf6: gpu[05-08]"
}

@test "forget changes nothing if a name is unknown, and works before a cable is pulled" {
	seen
	before=$(fingerprint snapshot)
	run -2 netloc forget -o snapshot leaf1:5 leaf99
	has "no cable at 'leaf99'"
	run -2 netloc forget -o snapshot
	run -2 netloc forget -o nowhere leaf1
	equal "$(fingerprint snapshot)" "$before"
	run -0 netloc forget -o snapshot leaf1:5
	has "expected again"
	seen cut,leaf1:5
	equal "$(findings)" ""
}

@test "a snapshot of 1.0 begins its baseline from what it holds, and a new name keeps it" {
	cp -r --no-preserve=mode "$TOP/tests/released/1.0/snapshot" .
	netloc export ibnetdiscover -i snapshot | awk -v RS= -v ORS='\n\n' '!/Switch[^\n]*spine1/' | grep -v spine1 >net
	netloc import net -o snapshot --name compute
	netloc import net -o snapshot --name other
	equal "$(findings | grep -o 'missing-switch.*:')" "missing-switch spine1:"
	equal "$(ls snapshot/baseline)" other.cables
}

@test "a damaged baseline is refused, and left until it is begun anew" {
	seen
	sed -i '$d' snapshot/baseline/*
	run -2 netloc check -i snapshot
	has "is cut short" "netloc forget --all"
	run -0 --separate-stderr netloc import net -o snapshot
	[[ $stderr == *"is cut short"* ]]
	sed -i '5s/0x/?/' snapshot/baseline/*
	run -2 netloc check -i snapshot
	has ".cables:5: this line is damaged"
	netloc forget --all -i snapshot
	run -0 netloc check -i snapshot
}

@test "a dump with no past shows lost rails by the hosts' likes, and the others keep their numbers" {
	generate.py gpu-pod | recable.py remove,leaf7 >net
	equal "$(findings net)" "warning missing-rail leaf5 mlx5_2: gpu[05-08]"
	equal "$(ask 'map(.rail)' where gpu05 -i net)" "[0,1,3]"
	generate.py gpu-pod | recable.py cut,gpu02:mlx5_0 >net
	run -1 netloc check -i net
	has "gpu02:mlx5_0 has no link to leaf1:2, though hosts like it have one"
	generate.py gpu-pod --rails 2 | recable.py cut,gpu02:mlx5_1 >net
	equal "$(findings net)" "warning missing-rail gpu02:mlx5_1: gpu02"
}

@test "a login node, CPU nodes, another model and an HCA without a name lack no rail" {
	generate.py gpu-pod --groups 4 >whole
	recable.py cut,gpu02:mlx5_{1,2} <whole | sed 's/gpu02/login02/' >login
	recable.py remove,leaf{14..16} <whole >cpu
	recable.py cut,gpu02:mlx5_1 <whole | awk -v RS= -v ORS='\n\n' '/Ca[^\n]*gpu02/ { sub(/0x101b/, "0x1017") } 1' >model
	sed 's/"gpu02 mlx5_1/"MT4123 ConnectX6 Mellanox Technologies/' whole >unnamed
	for source in login cpu model unnamed; do
		equal "$source $(findings "$source")" "$source "
	done
}

@test "a cable that has run faster is slow, however many are so, until that is forgotten" {
	export SHAPE="fat-tree 16 --tiers 2"
	seen
	seen rate,leaf3:{1..8},4xEDR
	equal "$(findings net | cut -d' ' -f1-2)" "info slow-link"
	equal "$(findings | grep -c '^warning slow-link')" 8
	equal "$(findings snapshot --expect leaf3=4xEDR)" ""
	netloc forget -i snapshot leaf3
	run -0 netloc check -i snapshot
}

@test "slower cables are judged by what their ports support, and --expect by class" {
	generate.py fat-tree 16 --tiers 2 | recable.py rate,leaf3:{1..8},4xEDR | netloc export xml -i - >plain.xml
	sed 's/ speed="...".*peer=/ max_width="4x" max_speed="HDR"&/' plain.xml >faster.xml
	sed 's/ speed="\(...\)".*peer=/ max_width="4x" max_speed="\1"&/' plain.xml >limited.xml
	equal "$(findings faster.xml)" "warning slow-link 4xEDR: node[017-024]"
	equal "$(findings limited.xml)" "info slow-link 4xEDR: node[017-024]"
	equal "$(findings faster.xml --expect 4xHDR --expect 'node0[12]*=4xEDR')" ""
	equal "$(findings faster.xml --expect hosts=4xEDR,switches=4xHDR)" ""
	equal "$(findings faster.xml --expect hosts=EDR --expect tier0=NDR | wc -l)" 128
	run -2 netloc check -i faster.xml --expect storage=4xEDR
	has "no cable is of the class 'storage'"
}

# counted HOURS_AGO VALUE: store the pod with so many symbol errors on one port.
counted() {
	generate.py gpu-pod | netloc export xml -i - | sed -e "s|<provenance[^>]*>|<provenance time=\"$(date -u -d "-$1 hours" +%FT%TZ)\"/>|; /<note/d; /<\/provenance/d" \
		-e "/name=\"leaf1\" naming/,/<\/device/s|\(<port num=\"5\".*\)/>|\1><counters symbol_errors=\"$2\"/></port>|" >counted.xml
	netloc import counted.xml -o snapshot >/dev/null
}

@test "errors are judged by their rise in an hour" {
	counted 30 5000
	run -1 netloc check -i snapshot
	has "5000 symbol_errors in all, with no earlier reading"
	counted 20 5000
	equal "$(findings)" ""
	counted 10 5090
	equal "$(findings | cut -d: -f1)" "info port-errors leaf1"
	counted 8 5130
	run -1 netloc check -i snapshot
	has "40 symbol_errors in the 2 hours since the gather before"
	counted 7 3
	equal "$(findings | cut -d: -f1)" "info port-errors leaf1"
	counted 6 65535+
	counted 5 65535+
	run -1 netloc check -i snapshot
	has "65535 or more symbol_errors" "Reset it"
}

@test "the system's snapshot is stale after 25 hours, and another only by --max-age" {
	install_privately
	counted 26 0
	run -0 netloc check -i snapshot
	run -0 netloc check -i snapshot --max-age 2d
	equal "$(findings snapshot --max-age 90m)" "warning stale-snapshot $DEFAULT: "
	netloc import counted.xml
	run -1 netloc check
	has "stale-snapshot" "26 hours old"
	run -0 netloc check --max-age 0
	counted 24 0
	netloc import counted.xml
	run -0 netloc check
	run -2 netloc check --max-age soon
	generate.py gpu-pod >net
	run -1 netloc check -i net --max-age 1h
	has "does not tell how old"
}

@test "a hung switch is named once, by gather and by check; a live check reads counters and the baseline" {
	install_privately
	start_lab sim gpu-pod
	on sim netloc gather
	run -0 on sim netloc check -i live --json
	equal "$(jq -c '.skipped' <<<"$output")" '["firmware-mismatch"]'
	lab console sim "Error \"$(lab id sim spine2)\" 100"
	run -1 --separate-stderr on sim netloc gather --timeout 20 --retries 1
	equal "$(grep -c 'leaf\|spine' <<<"$stderr")" 1
	[[ $stderr == *"spine2 has links, but does not answer"* ]]
	equal "$(ask '.findings[] | select(.severity != "info").id' check)" "scan-failed spine2"
	equal "$(on sim env NETLOC_TIMEOUT=20 netloc check -i live --ids | grep -v manager)" "scan-failed spine2"
	run -1 netloc check --without leaf1:5
	has "spine2 does not answer" "this report is of an earlier one" "do not pull anything"
	lacks "No host would be cut off"
	lab console sim "Error \"$(lab id sim spine2)\" 0"
	on sim netloc gather
	run -0 netloc check
}

@test "a live check has the baseline of a snapshot that is kept elsewhere" {
	start_lab sim gpu-pod
	on sim netloc gather -o shared
	lab console sim "Unlink \"$(lab id sim spine2)\""
	lab route sim
	equal "$(on sim env NETLOC_SOURCE=shared netloc check -i live --ids | grep -v manager)" "missing-switch spine2"
	on sim netloc gather -o shared
	NETLOC_SOURCE=shared netloc forget spine2
	on sim env NETLOC_SOURCE=shared netloc check -i live
}

@test "many ports without a LID are one finding, which points at the subnet manager" {
	generate.py fat-tree 6 | sed '0,/# lid 0 lmc/s//# lid 7 lmc/' >net
	run -1 netloc check -i net
	has "the subnet manager has not configured 53 cabled ports"
	equal "$(findings net)" "error port-not-active $DEFAULT: node[02-54]"
}

@test "a tier with bandwidth to spare is not called oversubscribed" {
	generate.py gpu-pod --spines 6 >net
	run -0 netloc info -i net
	has "tier 0 is not oversubscribed"
	lacks ":1"$'\n'
	recable.py cut,leaf1:{5..8} <net >cut.net
	run -0 netloc info -i cut.net
	has "not oversubscribed as a whole, but its worst switch is, 2.00:1"
}
