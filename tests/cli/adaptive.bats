#!/usr/bin/env bats
# Adaptive routing: the model of it, and the groups of a source that has them.
# shellcheck disable=SC2154 # bats sets $stderr.
load common

setup_file() {
	start_pod
	lab down "$POD"
}

# The pod with groups, of which these are changed, in ./groups.xml.
with_groups() {
	adaptive.py groups "$SNAPSHOT" "$@" >groups.xml
}

# switched STATE SOURCE: its XML, with adaptive routing on or off on every switch.
switched() {
	netloc export xml -i "$2" | sed "s/ kind=\"SW\" /&adaptive_routing=\"$1\" /"
}

findings() {
	ask '.findings[] | select(.severity != "info") | "\(.severity) \(.id)"' check "$@"
}

@test "on fat trees the paths are all shortest up-down paths, and no other" {
	generate.py fat-tree 6 >net
	run -0 adaptive.py compare net node01:mlx5_0,node{02,04,09,10,54}:mlx5_0 node33:mlx5_0,node{01,28}:mlx5_0
	equal "${lines[*]}" "1 3 3 9 9 9 3"
	recable.py cut,leaf1:4 cut,spine2:5 cut,spine18:3 <net >cut.net
	run -0 adaptive.py compare cut.net node01:mlx5_0,node{04,10,54}:mlx5_0 node54:mlx5_0,node0{1,4}:mlx5_0
	equal "${lines[*]}" "2 5 2 2 5"
	run -0 adaptive.py compare "$DATA/cases/xdr-two-tiers.ibnd" gpu1:mlx5_0,gpu3:mlx5_0
	equal "$output" 4
}

@test "route shows the paths in a line, and says that they are a model" {
	generate.py fat-tree 6 | recable.py rate,spine1:4,1xHDR >net
	run -0 netloc route -i net --routing adaptive node01 node54
	equal "${lines[0]}" "node01 to node54, by adaptive routing over all shortest up-down paths, as a model:"
	equal "${lines[1]}" "  rail 0: node01:mlx5_0 -> leaf1 -3 cables-> spine[1-3] -9 cables-> core[1-9] -9 cables-> spine[16-18] -3 cables-> leaf18 -> node54:mlx5_0 (9 paths, the slowest 50 Gb/s)"
	equal "$(ask '.routes[] | [.routing, .status, (.hops | length)]' route -i net --routing adaptive node01 node54)" '["adaptive-model","ok",5]'
}

@test "a path that goes down and up again is not passed off as up-down, nor a torus as a tree" {
	generate.py fat-tree 4 --tiers 2 | recable.py cut,leaf1:3 cut,leaf2:4 >net
	run -0 netloc route -i net --routing adaptive node01 node03
	has "there is no up-down path"
	run -0 netloc route -i net --routing adaptive node01 node05
	lacks "there is no up-down path"
	generate.py torus 5 5 --hosts 1 >net
	run -0 netloc route -i net --routing adaptive node01 node13
	has "a model that fits only trees" "(6 paths"
}

@test "the default follows the fabric, which is adaptive, static or unknown" {
	switched true "$SNAPSHOT" >on.xml
	switched false "$SNAPSHOT" >off.xml
	sed '0,/ adaptive_routing="false"/s///' off.xml >partly.xml
	for expected in "on.xml true adaptive-model" "off.xml false tables" "partly.xml null tables"; do
		source=${expected%% *}
		equal "$source $(ask '.fabrics[0].adaptive_routing' info -i "$source") $(ask '.routes[0].routing' route -i "$source" gpu01 gpu07)" "$expected"
		equal "$(ask .routing score -i "$source" --hosts 'gpu[01-08]')" "${expected##* }"
		equal "$(ask .routing place -i "$source" --hosts 'gpu[01-08]')" "${expected##* }"
	done
	run -0 netloc route -i on.xml --routing tables gpu01 gpu07
	has "by the static tables alone" "[1]leaf1["
	for command in "route gpu01 gpu07" "score --hosts gpu01" "place --hosts gpu01" "draw -o x.svg"; do
		# shellcheck disable=SC2086 # The command has arguments.
		run -2 netloc $command -i on.xml --routing fast
		has "tables or adaptive, not 'fast'"
	done
}

@test "a switch that has it off follows its table, beside others that have it on" {
	switched true "$SNAPSHOT" | sed '/name="leaf1" naming/s/"true"/"false"/' >mixed.xml
	equal "$(ask '[.routes[].path_count]' route -i mixed.xml gpu01 gpu07)" "[1,2,2,2]"
}

@test "the model does not hide a broken static route" {
	tamper.py "$SNAPSHOT" leaf1,gpu07:mlx5_0,255 | switched true - >broken.xml
	run -1 netloc route -i broken.xml gpu01 gpu07
	has "it ends at leaf1, where the table has no route"
	equal "$(ask .broken_flows score -i broken.xml --hosts gpu01,gpu07)" 1
	run -1 netloc check -i broken.xml
	has "leaf1 has no route" "only the static routes were checked"
}

@test "score shares a flow equally at each switch" {
	generate.py fat-tree 6 | recable.py cut,leaf1:4 cut,spine2:5 cut,spine18:3 >net
	flows=()
	for from in 01 02 03 04 52 53 54; do
		for to in 01 02 03 04 52 53 54; do
			[[ $from == "$to" ]] || flows+=("node$from:mlx5_0,node$to:mlx5_0")
		done
	done
	expected=$(adaptive.py loads net "${flows[@]}")
	ours=$(ask .busiest_cable.flows score -i net --routing adaptive --hosts 'node[01-04,52-54]')
	equal "$(printf %.4f "$ours")" "$expected"
}

@test "static ports that are unbalanced cost a job nothing, and are no finding" {
	tamper.py "$SNAPSHOT" leaf1,gpu0{1..8}:mlx5_{1..3},5 leaf1,gpu0{5..8}:mlx5_0,5 >static.xml
	equal "$(findings -i static.xml)" "warning unbalanced leaf1"
	switched true static.xml >adaptive.xml
	equal "$(findings -i adaptive.xml)" ""
	equal "$(ask .share score -i static.xml --hosts 'gpu[01-08]' --pattern bisection)" 0.25
	equal "$(ask .share score -i adaptive.xml --hosts 'gpu[01-08]' --pattern bisection)" 0.5
}

@test "groups are stored, and followed in place of the model" {
	with_groups leaf1,gpu07:mlx5_0,6
	netloc import groups.xml -o snapshot
	validate snapshot/*.xml
	cmp <(content groups.xml | grep group) <(grep group snapshot/*.xml)
	equal "$(ask '.routes | map([.routing, .path_count])[:2]' route -i snapshot gpu01 gpu07)" '[["adaptive",1],["adaptive",2]]'
	equal "$(ask '.routes[0].hops | map(.name)' route -i snapshot gpu01 gpu07)" '["leaf1","spine2","leaf5"]'
	equal "$(findings -i snapshot)" ""
	equal "$(ask '[.unreachable, .credit_loop]' check -i snapshot)" "[0,false]"
	equal "$(ask .route_count route -i snapshot --through spine1)" $((32 * 28 - 4))
}

@test "check follows every port of a group" {
	static=$(ask '.routes[0].hops[1].name' route -i "$SNAPSHOT" gpu01:mlx5_0 gpu07:mlx5_0)
	with_groups leaf1,gpu07:mlx5_0,2+5+6
	equal "$(findings -i groups.xml)" "error wrong-destination leaf1 adaptive"
	equal "$(ask '[.unreachable, (.findings[0] | .at.port, .route_count, .hostlist)]' check -i groups.xml)" '[4,2,4,"gpu[01-04,07]"]'
	run -1 netloc route -i groups.xml gpu01 gpu07
	has "it ends at gpu02:mlx5_0"
	run -1 netloc score -i groups.xml --hosts gpu01,gpu07

	with_groups "$static,gpu07:mlx5_0,1+5"
	run -1 netloc check -i groups.xml
	has routing-loop "is in the adaptive-routing group for gpu07:mlx5_0"

	with_groups leaf1,gpu07:mlx5_0,5+6+7
	equal "$(findings -i groups.xml)" "warning unreachable leaf1:7 adaptive"
	run -0 netloc route -i groups.xml gpu01 gpu07
	has "leaf1:7 is in a group, but has no active link"
	with_groups leaf1,gpu07:mlx5_0,7
	equal "$(findings -i groups.xml)" "error unreachable leaf1 adaptive"
}

@test "groups that turn upward again make a credit loop" {
	with_groups spine1,gpu07:mlx5_0,2+5 leaf2,gpu07:mlx5_0,6 spine2,gpu07:mlx5_2,1+7 leaf1,gpu07:mlx5_2,5 \
		spine1,gpu07:mlx5_1,1+6 leaf1,gpu07:mlx5_1,6 leaf{1,3},gpu03:mlx5_1,5 spine2,gpu03:mlx5_1,1
	equal "$(findings -i groups.xml)" "warning credit-loop $DEFAULT"
}

@test "a group that is not defined is a gap" {
	with_groups
	sed 's|<group num="0"[^>]*>||' groups.xml >lacking.xml
	run -1 netloc info -i lacking.xml
	has "uses adaptive-routing group 0, which is not defined"
}

@test "a drawn load is spread as the score's is" {
	netloc draw -i "$SNAPSHOT" --routing adaptive --hosts 'gpu[01-08]' -o job.svg
	grep -q "Adaptive routing spreads" job.svg
}
