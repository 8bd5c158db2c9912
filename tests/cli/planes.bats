#!/usr/bin/env bats
# XDR: the chips of a switch are one switch, and the links of a cable one cable.
load common

XDR=$DATA/cases/xdr-two-tiers.ibnd

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export SNAPSHOT=$PWD/snapshot
	start_lab sim --rate 1xHDR xdr --rails 2
	on sim netloc gather -o "$SNAPSHOT" --counters
	lab down sim
}

findings() {
	ask '.findings[] | select(.severity != "info") | "\(.id): \(.hostlist)"' check "$@"
}

# An XDR pod with these changes, in ./net.
changed() {
	generate.py xdr | recable.py "$@" >net
}

@test "a dump is a healthy tree of four planes, with one 800 Gb/s port on each host" {
	equal "$(ask '.fabrics[] | [.planes, .tiers, .shape, .switches, .adapters, .cables]' info -i "$XDR")" '[4,2,"tree",12,4,8]'
	equal "$(ask 'map([.name, .tier, (.chips | length)])' list switches -i "$XDR")" '[["leaf1",0,4],["leaf2",0,4],["spine1",1,4]]'
	equal "$(ask 'map([.device, .port, .switch, .rate, .gbps, .rail])' where gpu1 -i "$XDR")" '[["mlx5_0",1,"leaf1","4xXDR",800,0]]'
	equal "$(ask 'map(.gbps) | unique' list links -i "$XDR")" "[800]"
	equal "$(ask '.fabrics[] | [.planes, .shape]' info -i "$DATA/cases/xdr-planes.lst")" '[4,"single-switch"]'
	for source in "$XDR" "$DATA/cases/xdr-planes.lst"; do
		equal "$(ask .findings check -i "$source")" "[]"
		equal "$(ask 'map(.gbps) | unique' list hosts -i "$source")" "[800]"
	done
	run -0 netloc info -i "$XDR"
	has "12 switches" "the chips of 3"
	equal "$(generate.py gpu-pod | ask '.fabrics[].planes' info -i -)" 1
}

@test "with planes, a fabric of any shape and size looks as it does without" {
	for shape in "fat-tree 2" "fat-tree 8" "fat-tree 24 --tiers 2" "gpu-pod --groups 5 --rails 8 --spines 9" "torus 3 4"; do
		# shellcheck disable=SC2086 # The shape is several arguments.
		generate.py --rate 4xXDR $shape >plain
		# shellcheck disable=SC2086
		generate.py --planes 4 $shape >planes
		for question in "list links" "list hosts" "list switches --columns name,tier,cabled" "export slurm" "check --ids"; do
			# shellcheck disable=SC2086
			cmp <(netloc $question -i plain) <(netloc $question -i planes)
		done
		equal "$(findings -i planes)" ""
		cmp <(netloc draw -i plain --format svg | grep -c '<rect') <(netloc draw -i planes --format svg | grep -c '<rect')
	done
	equal "$(generate.py --planes 2 xdr | ask '.fabrics[] | [.planes, .tiers]' info -i -)" "[2,2]"
	equal "$(generate.py --planes 2 xdr | findings -i -)" ""
}

@test "planes are found without system GUIDs, without descriptions, and without the ring" {
	netloc list links -i "$XDR" --columns a.guid,a.port,b.guid,b.port,gbps | sort >expected
	for change in '/^sysimgguid/d' 's/"MF0;[^"]*"/"Quantum-3 Mellanox Technologies"/' '/^\[14[56]\]/d' '/^devid/d'; do
		sed "$change" "$XDR" >dump
		netloc list links -i dump --columns a.guid,a.port,b.guid,b.port,gbps | tr -s ' ' | sort | cmp - <(tr -s ' ' <expected | sort)
	done
}

@test "two switches in one box, a director and an HCA with two cables have no planes" {
	generate.py --rate 4xXDR gpu-pod | sed 's/leaf\([12]\):MQM8700\/U1/box:Q3200_RA\/U\1/; s/sysimgguid=0x200000002000010/sysimgguid=0x200000002000000/' >box
	generate.py --rate 4xXDR directors >director
	for source in box director "$DATA/zoo.net"; do
		equal "$(ask '.fabrics[].planes' info -i "$source")" 1
	done
}

@test "planes that end on one chip are one cable too" {
	sed -E 's/NodeGUID:0bbb00000000010[1-4] PortGUID:0bbb00000000010./NodeGUID:0bbb000000000101 PortGUID:0bbb000000000101/
		s/Q3400_RA\/U([1-4])\} LID:000. PN:0(.)/Q3200_RA\/U1} LID:0001 PN:\2\1/' "$DATA/cases/xdr-planes.lst" | grep -v 'PN:9[12]' >prism
	equal "$(ask 'map([.a.name, .b.port, .gbps])' list links -i prism)" '[["n01:mlx5_0",17,800],["n02:mlx5_0",33,800]]'
	equal "$(findings -i prism)" ""
	equal "$(grep -v 'PN:13' prism | findings -i -)" "missing-plane n01:mlx5_0 plane-3: n01"
}

@test "one plane down is one finding that names the host, whichever plane it is" {
	for plane in 1 2 4; do
		changed "cut,leaf2/U$plane:3"
		equal "$(findings -i net --expect 4xXDR)" "missing-plane gpu03:mlx5_1 plane-$plane: gpu03"
		equal "$(ask 'map([.port, .rail, .gbps])' where gpu03 -i net)" "[[1,0,800],[1,1,600],[1,2,800],[1,3,800]]"
	done
	changed cut,leaf2/U{1,2,3}:3
	run -1 netloc check -i net
	has "gpu03:mlx5_1 to leaf2:3 has 1 of 4 planes; it lacks planes 1,2,3"
	changed cut,leaf2/U3:5
	equal "$(findings -i net)" "missing-plane leaf2:5 plane-3: gpu[01-04]"
	changed cut,leaf2/U3:145
	equal "$(findings -i net)" ""
}

@test "a chip that is gone is one finding, and its switch keeps its name" {
	for plane in 1 3; do
		changed "remove,leaf2/U$plane"
		equal "$(findings -i net)" "missing-plane leaf2 plane-$plane: gpu[01-04]"
		generate.py xdr >whole
		equal "$(ask '.changes | map(.kind) | unique' diff whole net)" '["link-rate"]'
	done
}

@test "a record of the first plane alone is not called healthy" {
	changed remove,{leaf{1..8},spine{1,2}}/U{2,3,4}
	equal "$(findings -i net | grep -c 'missing-plane .* planes-2,3,4')" 10
}

@test "a slow plane makes its cable slow" {
	changed rate,leaf2/U3:3,1xNDR
	equal "$(findings -i net)" "slow-link gpu03:mlx5_1 4xNDR: gpu03"
}

@test "a LID that two adapters or two chips have is still a duplicate" {
	equal "$(sed 's/lid 4 /lid 3 /' "$XDR" | findings -i -)" "duplicate-lid gpu3:mlx5_0:1: gpu[3-4]"
	equal "$(sed 's/lid 28 /lid 25 /' "$XDR" | findings -i -)" "duplicate-lid leaf2-U3: "
}

@test "hosts on the management ports of two chips are both kept" {
	cp "$XDR" dump
	for chip in 1 2; do
		sed -i "/^Switch.*leaf1:Q3400_RA\/U$chip/a [147]\t\"H-00000000000000a$chip\"[1](b$chip)\t\t# \"ufm$chip mlx5_0\" lid 4$chip 4xNDR" dump
		printf '\ncaguid=0xa%s\nCa\t1 "H-00000000000000a%s"\t\t# "ufm%s mlx5_0"\n[1](b%s)\t"S-b8e92403000002%s0"[147]\t\t# lid 4%s lmc 0 "x" lid 0 4xNDR\n' \
			"$chip"{,,,,,} >>dump
	done
	equal "$(ask 'map(select(.name | startswith("ufm")) | [.gbps, .switches[0]])' list hosts -i dump)" '[[400,"leaf1"],[400,"leaf1"]]'
	equal "$(findings -i dump)" ""
}

@test "a snapshot stores every chip, and gives the same again" {
	validate "$SNAPSHOT"/*.xml
	equal "$(grep -c '<lft' "$SNAPSHOT"/*.xml)" 24
	netloc export xml -i "$SNAPSHOT" >stored.xml
	cmp <(netloc export json -i "$SNAPSHOT") <(netloc export json -i stored.xml)
	netloc import "$XDR" -o named --name compute
	equal "$(ask '.fabrics[].name' info -i named/*.xml)" compute
	netloc export ibnetdiscover -i named >again
	equal "$(grep -c '^Switch' again)" 12
	run -0 netloc diff "$XDR" again
}

@test "any chip's GUID or LID means its switch" {
	equal "$(ask '.routes[0].to.name' route --shortest -i "$XDR" gpu1 0xb8e9240300000330)" leaf2
	equal "$(ask '.routes[0].to.name' route --shortest -i "$XDR" gpu1 lid:25)" leaf2
}

@test "routes keep to the cables, and each plane's tables are checked" {
	equal "$(ask '[.pairs, .unreachable, .unknown, .credit_loop]' check -i "$SNAPSHOT")" "[240,0,0,false]"
	equal "$(findings -i "$SNAPSHOT")" ""
	equal "$(ask '.routes | map([(.hops | length), .gbps])' route -i "$SNAPSHOT" gpu01 gpu07)" "[[3,200],[3,200]]"
	lid=$(netloc export xml -i "$SNAPSHOT" | sed -n '/name="gpu07" adapter="mlx5_0"/,/<\/device/s/.*<port num="3".* lid="\([0-9]*\)".*/\1/p')
	netloc export xml -i "$SNAPSHOT" | sed "/name=\"leaf1-U3\" naming/,/<lft/s/\(<lft[^>]*>.\{$((2 * lid))\}\)../\1ff/" >broken.xml
	run -1 netloc check -i broken.xml
	has "leaf1 has no route to gpu07:mlx5_0 (LID $lid); in plane 3" "4 of 240 pairs unreachable"
}

@test "a host whose first plane is down is still reached" {
	generate.py --rate 1xHDR xdr --rails 1 | recable.py cut,leaf2/U1:3 >net
	lab up sim net
	lab route sim
	on sim netloc gather -o snapshot
	run -0 netloc route -i snapshot gpu01 gpu07
	has "(150 Gb/s)"
	equal "$(findings -i snapshot)" "missing-plane gpu07:mlx5_0 plane-1: gpu07"
}

@test "a cable's counters are those of all its planes" {
	netloc export xml -i "$SNAPSHOT" |
		sed '/name="gpu07" adapter="mlx5_0"/,/<\/device/s/<counters .*/<counters xmit_data="7" symbol_errors="3" link_downs="2"\/>/' >counted.xml
	equal "$(ask '.[] | select(.name == "gpu07:mlx5_0") | [.xmit_data, .symbol_errors, .link_downs]' counters -i counted.xml)" "[28,12,2]"
}

@test "lstopo shows one link of 4xXDR" {
	mkdir hosts
	cp "$DATA/cases/xdr-smi-device.hwloc.xml" hosts/gpu1.xml
	netloc import "$XDR" --hwloc-dir hosts -o snapshot
	run -0 stock lstopo-netloc --netloc=snapshot -i hosts/gpu1.xml --of console
	has "leaf1:1 4xXDR"
	lacks leaf1-U
	equal "$(grep -c 'hwloc="full"' snapshot/*.xml)" 1
}
