#!/usr/bin/env bats
# netloc check, and what info says of a fabric as a whole.
load common

setup_file() {
	start_pod
	lab down "$POD"
}

# findings FILTER ARGUMENT...: of each finding but the lab's lack of a subnet manager, a line.
findings() {
	ask ".findings[] | select(.id != \"subnet-manager none\") | $1" check "${@:2}"
}

# gathered NET OPENSM_OPTION...: route it, and gather it into ./snapshot.
gathered() {
	rm -rf snapshot
	lab up sim "$1"
	lab route sim "${@:2}"
	on sim netloc gather -o snapshot
	lab down sim
}

# against_oracles ENGINE SHAPE...: leaves a line per trial in $lines.
against_oracles() {
	local roots=()

	generate.py "${@:2}" >net
	echo 0x0200000002000000 >roots
	[[ $1 != updn ]] || roots=(-a "$PWD/roots")
	lab up sim net
	lab route sim -R "$1" "${roots[@]}" -D 0x43 --dump_files_dir .
	lab down sim
	grep -q "$1 tables configured" sim/opensm/log
	run -0 routing_oracle.py sim/opensm 1
	[[ ${lines[1]} == *" unreachable" && ${lines[2]} == *" routing-loop"* ]]
}

@test "on fat trees the counts and the verdict equal ibdmchk's and a walk's" {
	for engine in minhop updn ftree; do
		against_oracles "$engine" fat-tree 4
		equal "${lines[0]}" "240 0 False"
	done
}

@test "so they do on a ring and a torus, where minhop makes a credit loop and updn none" {
	for shape in 5 "4 5"; do
		# shellcheck disable=SC2086 # The sizes are arguments.
		against_oracles minhop torus $shape
		[[ ${lines[0]} == *" 0 True" ]]
		# shellcheck disable=SC2086
		against_oracles updn torus $shape
		[[ ${lines[0]} == *" 0 False" ]]
	done
}

@test "so they do on random fabrics" {
	for seed in 1 2 3; do
		against_oracles minhop random "$seed" --switches $((6 * seed))
		against_oracles updn random "$seed" --switches $((6 * seed))
	done
}

@test "a credit loop is one cycle, by switch and port, with its assumption" {
	generate.py torus 5 --hosts 1 >net
	gathered net
	run -1 netloc check -i snapshot
	has "assuming one lane" dfsssp lash
	[[ $output =~ (sw[0-4]:[23]\ -\>\ ){5}sw ]]
	equal "$(findings .kind -i snapshot)" credit-loop
}

@test "fat trees and pods routed by ftree give no finding, and print nothing" {
	for shape in "fat-tree 6" "fat-tree 8 --tiers 2 --hosts 5" gpu-pod "gpu-pod --hosts 3 --groups 3 --spines 4"; do
		# shellcheck disable=SC2086 # The shape is several arguments.
		generate.py $shape >net
		gathered net -R ftree
		grep -q "ftree tables configured" sim/opensm/log
		run -0 netloc check -i snapshot
		equal "$output" ""
		equal "$(ask '[.unreachable, .credit_loop, .findings[].id]' check -i snapshot)" '[0,false,"subnet-manager none"]'
	done
	run -0 netloc check -i snapshot --all
	has "0 errors, 0 warnings" "0 of 1260 pairs"
}

@test "one cable at 1x and one at SDR are exactly two findings, the worse first" {
	recable.py rate,gpu03:mlx5_1,1xHDR rate,leaf6:5,4xSDR <"$POD.net" >net
	gathered net -R ftree
	equal "$(findings '"\(.id) / \(.hostlist)"' -i snapshot)" \
		$'slow-link leaf6:5 4xSDR / gpu[05-08]\nslow-link gpu03:mlx5_1 1xHDR / gpu03'
	equal "$(findings .route_count -i snapshot | head -n 1)" "$(ask .route_count route -i snapshot --through leaf6:5)"
	run -1 netloc check -i snapshot
	has "gpu03:mlx5_1 to leaf2:3 runs at 1xHDR, where others run at 4xHDR" "affects 62 routes and 1 host"
}

@test "two swapped rails are one finding, which names the fix" {
	recable.py swap,gpu03:mlx5_0,gpu03:mlx5_2 <"$POD.net" >net
	gathered net -R ftree
	equal "$(findings '"\(.kind): \(.message)"' -i snapshot)" \
		"miswired-rail: swap the cables of gpu03:mlx5_0 at leaf3:3 and gpu03:mlx5_2 at leaf1:3"
}

@test "so are cables swapped between hosts or groups, and on a host with a rail down" {
	message() {
		recable.py "$@" <"$POD.net" | findings .message -i -
	}
	equal "$(message swap,gpu01:mlx5_0,gpu02:mlx5_1)" "swap the cables of gpu01:mlx5_0 at leaf2:2 and gpu02:mlx5_1 at leaf1:1"
	equal "$(message swap,gpu01:mlx5_3,gpu05:mlx5_3)" "swap the cables of gpu01:mlx5_3 at leaf8:1 and gpu05:mlx5_3 at leaf4:1"
	equal "$(message cut,gpu01:mlx5_3 join,gpu01:mlx5_3,leaf1:7)" "move the cable of gpu01:mlx5_3 at leaf1:7 to leaf4"
	lost="gpu04:mlx5_0 has no link to leaf1:4, though hosts like it have one"
	[[ $(message cut,gpu04:mlx5_0 swap,gpu04:mlx5_1,gpu04:mlx5_2) == "$lost"$'\nswap the cables of gpu04:mlx5_'[12]* ]]
	equal "$(message cut,gpu04:mlx5_0)" "$lost"
}

@test "every shape is healthy when an engine that fits it has routed it" {
	echo 0x0200000002000000 >roots
	while read -r engine shape; do
		roots=()
		[[ $engine != updn ]] || roots=(-a "$PWD/roots")
		# shellcheck disable=SC2086 # The shape is several arguments.
		generate.py $shape >net
		gathered net -R "$engine" "${roots[@]}"
		run -0 netloc check -i snapshot
	done <<-'END'
		ftree fat-tree 6
		minhop fat-tree 8 --tiers 2
		minhop gpu-pod
		minhop directors
		minhop xdr
		updn torus 4 4
		updn dragonfly
		updn random 3 --hosts 30
	END
}

@test "a missing uplink names its port and its spine" {
	recable.py cut,leaf3:6 <"$POD.net" >net
	equal "$(findings '"\(.message) / \(.hostlist) / \(.at.port)"' -i net)" \
		"leaf3 has 1 of 2 uplinks, none on port 6; too few to spine2 / gpu[01-04] / 6"
	generate.py fat-tree 6 | recable.py cut,spine2:5 >net
	equal "$(findings '"\(.id) \(.hostlist)"' -i net)" "missing-uplink spine2 2/3 node[01-09]"
}

@test "older hosts on purpose are one note, a fault among them a warning, and --expect reports all" {
	generate.py fat-tree 12 --tiers 2 | recable.py rate,node{01..12}:mlx5_0,4xEDR >net
	equal "$(findings '"\(.severity) \(.host_count)"' -i net)" "info 12"
	run -0 netloc check -i net
	recable.py rate,node02:mlx5_0,4xDDR rate,node30:mlx5_0,4xEDR <net >worse
	equal "$(findings 'select(.severity == "warning").hostlist' -i worse | xargs)" "node02 node30"
	equal "$(findings .severity -i net --expect 4xHDR | uniq -c | xargs)" "12 warning"
	run -2 netloc check -i net --expect fast
	has "like 4xHDR"
}

@test "a broken entry is one finding with its routes and hosts" {
	tamper.py "$SNAPSHOT" leaf1,gpu07:mlx5_0,255 leaf6,gpu07:mlx5_1,5 leaf7,gpu07:mlx5_2,1 leaf2,gpu0{5,6}:mlx5_0,7 >bad.xml
	equal "$(ask '[.unreachable, .credit_loop]' check -i bad.xml)" "[$((4 + 31 + 31 + 8)),false]"
	equal "$(findings '"\(.id): \(.route_count) \(.hostlist)"' -i bad.xml)" "$(
		cat <<-'END'
			routing-loop leaf6 gpu07:mlx5_1: 31 gpu[01-08]
			wrong-destination leaf7 gpu07:mlx5_2: 31 gpu[01-08]
			unreachable leaf2:7: 8 gpu[01-06]
			unreachable leaf1 gpu07:mlx5_0: 4 gpu[01-04,07]
		END
	)"
	run -1 netloc check -i bad.xml
	has "round a loop: leaf6:5 -> spine1:6 -> leaf6" "leaf7:1 delivers" "to gpu05:mlx5_2" "likewise for 1 more LID"
}

@test "many holes in one table, or for one host, are one finding" {
	tamper.py "$SNAPSHOT" leaf1,gpu0{5..8}:mlx5_{0..3},255 >bad.xml
	equal "$(findings '"\(.id) \(.route_count)"' -i bad.xml)" "unreachable leaf1 64"
	generate.py fat-tree 12 --tiers 2 >net
	gathered net
	tamper.py snapshot leaf{1..12},node01:mlx5_0,255 >bad.xml
	equal "$(findings '"\(.id) \(.route_count)"' -i bad.xml)" "unreachable node01:mlx5_0 71"
}

@test "every LID of an LMC range is checked, and a pair counts once" {
	gathered "$POD.net" --lmc 1
	run -0 netloc check -i snapshot
	tamper.py snapshot leaf1,gpu07:mlx5_0+1,255 leaf2,gpu07:mlx5_0{,+1},255 >bad.xml
	equal "$(ask '[.pairs, .unreachable, (.findings | map(.route_count) | add)]' check -i bad.xml)" "[992,8,12]"
}

@test "routes that all take one uplink are unbalanced" {
	tamper.py "$SNAPSHOT" leaf1,gpu0{1..8}:mlx5_{1..3},5 leaf1,gpu0{5..8}:mlx5_0,5 >bad.xml
	equal "$(findings '"\(.kind): \(.message)"' -i bad.xml)" \
		"unbalanced: leaf1:5 carries 28 destinations, where its share is 14; idle uplinks: 1 of 2"
}

@test "a port that is not active and a LID used twice each explain their own broken routes" {
	lab up sim "$POD.net"
	on sim netloc gather -o snapshot --port ibsim0:1 || true
	equal "$(findings 'select(.kind == "port-not-active") | "\(.severity) \(.host_count)"' -i snapshot)" "error 8"
	lab route sim
	lab console sim "Unlink \"$(lab id sim leaf5)\"[1]"
	lab console sim "ReLink \"$(lab id sim leaf5)\"[1]"
	lab console sim "Baselid \"H-0200000001000050\"[1] $(ask '.[] | select(.name == "gpu03:mlx5_1").lid' list adapters -i "$SNAPSHOT")"
	on sim netloc gather -o snapshot --ignore-errors || true
	run -1 netloc check -i snapshot
	has "belongs to gpu02:mlx5_1 and to gpu03:mlx5_1" "gpu05:mlx5_0 is cabled to leaf5:1, but is in state Init"
	equal "$(findings .kind -i snapshot | xargs)" "duplicate-lid port-not-active"
}

@test "stored error counters are findings, and a few errors only a note" {
	lab up sim "$POD.net"
	lab route sim
	lab console sim "PerformanceSet \"$(lab id sim leaf1)\"[5] PortCounters.SymbolErrorCounter=500"
	lab console sim "PerformanceSet \"$(lab id sim leaf2)\"[1] PortCounters.LinkDownedCounter=2"
	on sim netloc gather -o snapshot --counters
	equal "$(findings '"\(.severity): \(.message)"' -i snapshot | sed 's/ in all, with no earlier.*//')" \
		$'warning: leaf1:5 to spine1:1 has 500 symbol_errors\ninfo: leaf2:1 to gpu01:mlx5_1 has 2 link_downs'
}

@test "what the source lacks is incomplete or skipped, never healthy" {
	run -0 netloc check -i "$POD.net"
	has "Skipped for lack of forwarding tables" unreachable credit-loop
	equal "$(ask '[.pairs, .unreachable, .credit_loop]' check -i "$POD.net")" "[992,null,null]"
	sed -E '/name="leaf5"/,/<\/lft>/ { /<lft/d }' "$SNAPSHOT/$DEFAULT-nodes.xml" >cut.xml
	equal "$(ask '[.unreachable, .unknown, .credit_loop]' check -i cut.xml)" "[0,$((4 * 31 + 28 * 4)),null]"
	head -n -3 "$POD.net" >cut.net
	equal "$(findings .kind -i cut.net | sort -u)" incomplete
	run -0 netloc check -i cut.net --ignore incomplete,unreachable,routing-loop,wrong-destination --ignore credit-loop,unbalanced
	equal "$output" ""
}

@test "accepted findings keep it quiet until something changes" {
	recable.py rate,gpu03:mlx5_1,4xEDR cut,leaf3:6 <"$POD.net" >net
	gathered net
	run -1 netloc check -i snapshot --ids
	printf '\xef\xbb\xbf# known\r\n%s  # since May\r\n\r\n  MISSING-uplink\tleaf*' "${lines[0]}" >accepted
	run -0 netloc check -i snapshot --accept accepted --ignore unbalanced
	equal "$output" ""
	recable.py rate,gpu03:mlx5_1,4xQDR <net >worse
	equal "$(findings .id -i worse --accept accepted)" "slow-link gpu03:mlx5_1 4xQDR"
	echo "slow leaf1" >accepted
	run -2 netloc check -i snapshot --accept accepted
	has "accepted:1: there is no kind of finding 'slow'; choose from duplicate-lid, "
}

@test "info tells the shape, the oversubscription and the lengths of routes" {
	equal "$(ask '.fabrics[0] | [.shape, .oversubscription[0].ratio, .route_lengths]' info -i "$SNAPSHOT")" \
		'["fat-tree",2,{"1":96,"3":896}]'
	for shape in "torus 7:ring" "torus 3 4 6:torus, 6x4x3" "torus 3:full-mesh" "random 5 --switches 20 --hosts 99:irregular" \
		"dragonfly:dragonfly, 5 groups of 4 switches" "torus 1:single-switch"; do
		# shellcheck disable=SC2086 # The shape is several arguments.
		equal "$(generate.py ${shape%:*} | netloc info -i - | sed -n 's/  shape *//p')" "${shape#*:}"
	done
}

@test "avakas has one DDR cable and no unreachable pair" {
	need_real_fabrics
	need_hwloc_1_xml
	tar -xf "$REAL_FABRICS/netloc/avakas.txz"
	equal "$(ask '[.pairs, .unreachable, (.findings | map(.id))]' check -i avakas)" '[78680,0,["slow-link node008:qib0 4xDDR"]]'
}

@test "the reports on real fabrics fit a screen" {
	need_real_fabrics
	for expected in "selene-compute-2021:2 info missing-uplink 28 warning missing-uplink" \
		"selene-storage-2021:1 info slow-link 7 warning missing-uplink" \
		"ndr-dgx-2025:1 warning missing-rail 12 warning missing-uplink 1 warning miswired-rail"; do
		file=$REAL_FABRICS/fabrics/${expected%:*}.ibnd
		equal "$(findings '"\(.severity) \(.kind)"' -i "$file" | sort | uniq -c | xargs)" "${expected#*:}"
		(($(netloc check -i "$file" | fold -w 120 | wc -l) <= 24))
	done
}

@test "a line card with fewer leaves than its neighbours lacks nothing" {
	changes=()
	for edge in 13 14 15; do
		changes+=("cut,edge$edge:"{5,6} "join,edge$edge:5,dir1/L01:$((edge * 2))" "join,edge$edge:6,dir1/L01:$((edge * 2 + 1))")
	done
	generate.py directors --edges 16 | sed 's/dir1:MCS8500\/L01/dir1\/L01:&/' | recable.py "${changes[@]}" | sed '/^Switch.*dir1.L01:/s/\t[0-9]* /\t40 /; s/dir1.L01://' >net
	equal "$(ask 'map(select(.name | test("dir1-L0[14]")).cabled)' list switches -i net)" "[16,4]"
	equal "$(findings .id -i net)" ""
}

@test "a switch without any uplink, and a spine without most of its leaves, are each one finding" {
	generate.py fat-tree 8 | recable.py cut,spine1:{5..8} >net
	equal "$(findings '"\(.message) / \(.hostlist)"' -i net)" "spine1 has 0 of 4 uplinks / node[001-016]"
	generate.py fat-tree 8 --tiers 2 | recable.py cut,leaf2:{5..8} >net
	equal "$(findings .id -i net)" "missing-uplink leaf2 0/4"
	generate.py fat-tree 8 --tiers 2 | recable.py cut,leaf{1..5}:5 >net
	gathered net
	equal "$(findings .message -i snapshot)" "spine1 reaches 3 of the switches below it, where spine4 reaches 8"
}

@test "cables at 1x are slow even where they are the most" {
	generate.py fat-tree 8 --tiers 2 | recable.py rate,node{01..20}:mlx5_0,1xSDR >net
	equal "$(findings .severity -i net | uniq -c | xargs)" "20 warning"
}

@test "accepting a few errors or one miswiring does not hide more" {
	lab up sim "$POD.net"
	lab route sim
	lab console sim "PerformanceSet \"$(lab id sim leaf1)\"[5] PortCounters.SymbolErrorCounter=2"
	on sim netloc gather -o snapshot --counters
	netloc check -i snapshot --ids >accepted
	sed 's/symbol_errors="2"/symbol_errors="9"/' snapshot/*.xml >same.xml
	sed 's/symbol_errors="2"/symbol_errors="600"/' snapshot/*.xml >worse.xml
	equal "$(findings .id -i same.xml --accept accepted)" ""
	equal "$(ask .accepted_count check -i same.xml --accept accepted)" 2 # With the note that the lab has no manager.
	equal "$(findings .id -i worse.xml --accept accepted)" "port-errors leaf1:5 under-1000"
	recable.py swap,gpu01:mlx5_0,gpu01:mlx5_1 <"$POD.net" | findings .id -i - >accepted
	equal "$(recable.py swap,gpu01:mlx5_0,gpu01:mlx5_2 <"$POD.net" | findings .id -i - --accept accepted)" \
		"miswired-rail gpu01 leaf3:1 leaf1:1"
}

@test "tables without cables give no verdict" {
	lab up sim "$POD.net"
	lab route sim
	on sim dump_fts >tables
	equal "$(ask '[.unreachable, .credit_loop]' check -i tables)" "[null,null]"
}

@test "a message that is too long is cut between characters" {
	sed "s|</provenance>|&<gap>$(printf 'é%.0s' {1..700})</gap>|" "$DATA/stored-1.xml" >long.xml
	equal "$(findings 'select(.kind == "incomplete").message | test("^é{500,}$")' -i long.xml)" true
	netloc draw -i long.xml -o long.html
}

@test "export json has null for a counter that the source lacks" {
	sed -E 's|(<port num="1".*)/>|\1><counters symbol_errors="65535+"/></port>|' "$DATA/stored-1.xml" >some.xml
	equal "$(netloc export json -i some.xml |
		jq -c '[.fabrics[].ports[].counters | values][0] | [.symbol_errors, .xmit_wait, length]')" '["65535+",null,17]'
}

@test "on a fabric large enough for two threads, both halves' broken routes are counted" {
	start_lab large fat-tree 20
	on large netloc gather -o snapshot
	lab down large
	tamper.py snapshot leaf100,node0001:mlx5_0,255 leaf100,node2000:mlx5_0,255 >broken.xml
	equal "$(ask '[.unreachable, ([.findings[] | select(.kind == "unreachable").route_count] | add)]' check -i broken.xml)" "[20,20]"
}

@test "two adapters with loopback plugs are not taken for two on one cable" {
	for guid in 10 20; do
		printf 'Ca 1 "H-00000000000001%s" # "node%s mlx5_0"\n[1] "H-00000000000001%s"[1] # lid %s lmc 0 4xHDR\n\n' $guid{,,,}
	done >net
	equal "$(ask '[.pairs, .unreachable, .unknown]' check -i net)" "[2,null,2]"
}

@test "a dump from a port that is down does not pass in silence" {
	printf 'caguid=0x100\nCa\t1 "H-0000000000000100"\t\t# "gpu01 mlx5_0"\n' >dump
	run -0 netloc check -i dump
	has "has no cable, so nothing was checked"
}
