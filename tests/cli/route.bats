#!/usr/bin/env bats
# netloc route.
load common

setup_file() {
	start_pod
	lab down "$POD"
}

@test "route gives one route per rail" {
	equal "$(ask '.routes | map([.status, .rail, .hops[0].name, .hops[-1].name, .hops[-1].out_port])' \
		route gpu01 gpu07 -i "$SNAPSHOT" | tr -d '"')" \
		"[[ok,0,leaf1,leaf5,3],[ok,1,leaf2,leaf6,3],[ok,2,leaf3,leaf7,3],[ok,3,leaf4,leaf8,3]]"
}

@test "a node is named by device, GUID, LID or switch name" {
	lid=$(ask '.[] | select(.name == "gpu02:mlx5_1").lid' list adapters -i "$SNAPSHOT")
	for name in gpu02:mlx5_1 GPU02:mlx5_1:1 0x0200000001000050 0200:0000:0100:0051 "lid:$lid"; do
		run -0 netloc route -i "$SNAPSHOT" gpu01 "$name"
		equal "${lines[1]}" "  rail 1: gpu01:mlx5_1 -4xHDR-> [1]leaf2[2] -4xHDR-> gpu02:mlx5_1 (200 Gb/s)"
	done
	run -0 netloc route -i "$SNAPSHOT" leaf1 spine2
	equal "${lines[1]}" "  leaf1[6] -4xHDR-> [1]spine2 (200 Gb/s)"
}

@test "an unknown name lists those like it" {
	run -2 netloc route -i "$SNAPSHOT" gpu01 spine
	has "nothing is called 'spine'" "spine1, spine2"
	run -2 netloc route -i "$SNAPSHOT" gpu01:mlx4_0 gpu02
	has gpu01:mlx5_0
}

@test "an unknown name, LID or GUID is sent to a list that has them" {
	run -2 netloc route -i "$SNAPSHOT" gpu01 core1
	has "'netloc list hosts' and 'netloc list switches'"
	run -2 netloc route -i "$SNAPSHOT" gpu01 lid:0x3e7
	equal "$output" "netloc: no port has LID 999; see 'netloc list ports'"
	run -2 netloc route -i "$SNAPSHOT" --through 0x77
	equal "$output" "netloc: nothing has GUID 0x0000000000000077 or LID 119; see 'netloc list ports'"
}

@test "a broken route is a finding that says where it ends" {
	sed -E '/name="leaf5"/,/<\/lft>/ { /<lft/d }' "$SNAPSHOT/$DEFAULT-nodes.xml" >cut.xml
	run -1 netloc route -i cut.xml gpu01:mlx5_0 gpu07
	has "is not known beyond leaf5, where the source lacks the table entry"
	equal "$(ask '.routes[0] | [.status, .ends_at.name, .ends_at.port]' route -i cut.xml gpu01 gpu07)" \
		'["no-table","leaf5",0]'
	equal "$(ask '[.at.name, .at.port, .unknown_route_count > 0]' route -i cut.xml --through leaf1)" \
		'["leaf1",0,true]'
}

@test "the way back is shown too, and a fault in it alone is a finding" {
	equal "$(ask '.return_routes | map([.rail, .from.name, .to.name])[1]' route gpu01 gpu07 -i "$SNAPSHOT")" \
		'[1,"gpu07:mlx5_1","gpu01:mlx5_1"]'
	tamper.py "$SNAPSHOT" leaf5,gpu01:mlx5_0,7 >bad.xml
	run -1 netloc route -i bad.xml gpu01 gpu07
	has "gpu01 to gpu07:" "gpu07 to gpu01:" "it ends at leaf5:7, where there is no active link"
	equal "$(ask '[.routes[0].status, (.return_routes[0] | .status, .ends_at.name, .ends_at.port, .gbps)]' route -i bad.xml gpu01 gpu07)" \
		'["ok","link-down","leaf5",7,null]'
}

@test "a loop and a wrong delivery say where they end" {
	tamper.py "$SNAPSHOT" leaf5,gpu07:mlx5_0,5 leaf6,gpu07:mlx5_1,1 >bad.xml
	run -1 netloc route -i bad.xml gpu01 gpu07
	has "where the packet has been before" "it ends at gpu05:mlx5_1, where the packet does not belong"
}

@test "the slowest cable is marked, and gives the route its rate" {
	sed -E '/"(MF0;leaf5:|gpu07 mlx5_0)[^"]*"$/,/^$/ { /gpu07 mlx5_0" lid|lmc 0 "MF0;leaf5:/ s/4xHDR/1xHDR/ }' \
		"$POD.net" >slow.net
	run -0 netloc route -i slow.net --shortest gpu01 gpu07
	has "leaf5[3] =1xHDR, slowest=> gpu07:mlx5_0 (50 Gb/s)"
	equal "$(ask '.routes[:2] | map([.gbps, (.cables | map(.slowest))])' route -i slow.net --shortest gpu01 gpu07)" \
		'[[50,[false,false,false,true]],[200,[false,false,false,false]]]'
}

@test "without tables it says so, and a shortest path is labelled as one" {
	run -1 netloc route -i "$POD.net" gpu01 gpu07
	has "no forwarding tables" --shortest
	run -0 netloc route -i "$POD.net" --shortest gpu01 gpu07
	has "by a shortest path and not by the tables"
	equal "$(ask '.routes[3] | [.status, .hops[0].name, .hops[2].name, (.hops | length)]' \
		route -i "$POD.net" --shortest gpu01 gpu07)" '["shortest-path","leaf4","leaf8",3]'
	run -2 netloc route -i "$POD.net" --through leaf1
	has "no forwarding tables"
}

@test "--through agrees with a walk of every pair, also where routes are broken" {
	tamper.py "$SNAPSHOT" leaf5,gpu07:mlx5_0,5 leaf1,gpu08:mlx5_1,255 >bad.xml
	walk-all bad.xml >walks
	for switch in leaf1 leaf5 spine1 spine2; do
		guid=$(ask ".[] | select(.name == \"$switch\").guid" list switches -i bad.xml |
			sed -E 's/0x(.{4})(.{4})(.{4})/\1:\2:\3:/')
		equal "$(ask .route_count route -i bad.xml --through "$switch")" "$(grep -c " $guid:" walks)"
	done
	equal "$(ask .route_count route -i bad.xml --through leaf1:5)" \
		"$(grep -cE ' 0200:0000:0200:0000:5\b| 0200:0000:0200:0080:1\b' walks)"
}

@test "--through lists who sends and who receives" {
	run -0 netloc route -i "$SNAPSHOT" --through leaf1:2
	has "between leaf1:2 and gpu02:mlx5_0 is on 62 routes" "from 8 hosts: gpu[01-08]"
	equal "$(ask '[.at.port, .route_count, .hosts]' route -i "$SNAPSHOT" --through leaf1:8)" '[8,0,[]]'
	run -2 netloc route -i "$SNAPSHOT" --through leaf1:9
	has "leaf1 has no port 9"
	run -2 netloc route -i "$SNAPSHOT" --through gpu01
	has "takes a switch"
}

@test "a host may be named with its domain" {
	run -0 netloc route -i "$SNAPSHOT" --json gpu01.example.org:mlx5_1 GPU07
	equal "$output" "$(netloc route -i "$SNAPSHOT" --json gpu01:mlx5_1 gpu07)"
}
