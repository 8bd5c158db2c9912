#!/usr/bin/env bats
# The page in real Chromium, or with TEST_BROWSER=firefox in that. Each scenario of tests/browser also fails on any console message or request.
load common

setup_file() {
	start_pod
}

# browse SCENARIO DRAW_ARGUMENT...
browse() {
	if ! command -v chromium >/dev/null || [[ ! -d $TOP/node_modules/playwright-core ]]; then
		skip "'contrib/packages browser' installs what this needs"
	fi
	netloc draw -o "page.${FORMAT:-html}" "${@:2}"
	# Firefox has no flag that keeps it off the network.
	[[ ${TEST_BROWSER:-} != firefox ]] || local offline=isolated
	${offline:-} timeout -k 5 300 node "$TOP/tests/browser/run.js" "$1" "page.${FORMAT:-html}"
}

@test "search finds hosts, switches, GUIDs, LIDs and host lists" {
	netloc list ports -i "$SNAPSHOT" --json >ports.json
	browse search -i "$SNAPSHOT"
}

@test "hosts unfold on a click and on zooming, and dragging pans" {
	browse unfold -i "$SNAPSHOT"
}

@test "a director is one box that opens" {
	generate.py directors --edges 12 >net
	browse director -i net
}

@test "the panel has a switch's ports and routes, and a host's GPUs" {
	browse panels -i "$SNAPSHOT" --hwloc-dir "$POD/hosts"
}

@test "routes equal netloc route's, both ways and on each rail" {
	SOURCE=$SNAPSHOT ENDS="gpu01 gpu07 gpu01 gpu02 gpu03:mlx5_1 gpu08:mlx5_2 leaf1 gpu05 spine1 spine2 lid:9 gpu04 gpu01 gpu01" \
		browse routes -i "$SNAPSHOT"
}

@test "so do broken routes, and those to a later LID of a range" {
	generate.py gpu-pod | recable.py rate,leaf2:1,1xHDR >net
	lab up sim net
	lab route sim --lmc 1
	on sim netloc gather -o whole
	tamper.py whole leaf1,gpu07:mlx5_0,255 leaf2,gpu07:mlx5_1,2 leaf3,gpu07:mlx5_2,8 \
		spine{1,2},gpu07:mlx5_3,4 >broken.xml
	lid=$(ask '.[] | select(.name == "gpu07:mlx5_0").lid' list adapters -i whole)
	run -1 netloc route -i broken.xml gpu01 gpu07
	has "has no route" "does not belong" "no active link" loops slowest
	SOURCE=broken.xml ENDS="gpu01 gpu07 gpu01 lid:$((lid + 1))" browse routes -i broken.xml
}

@test "so do routes by high port numbers, and those of a real fabric" {
	start_lab sim fat-tree 2 --tiers 2 --hosts 130
	on sim netloc gather -o wide
	SOURCE=wide ENDS="node031 node260 node067 node197" browse routes -i wide
	need_real_fabrics
	tar xf "$REAL_FABRICS/netloc/avakas.txz"
	SOURCE=avakas ENDS="node008 node200 visu01 bigmem02 node101 node102" browse routes -i avakas
}

@test "adaptive paths equal netloc route's, by the model and by the groups" {
	generate.py fat-tree 6 | recable.py cut,leaf1:4 cut,spine2:5 >net
	SOURCE=net BASIS="up-down paths, as a model" ENDS="node01 node54 node01 node04 leaf2 core3 core2 core9 node01 node02" \
		browse adaptive -i net --routing adaptive
	adaptive.py groups "$SNAPSHOT" leaf1,gpu07:mlx5_0,5 spine2,gpu07:mlx5_1,2+6 >groups.xml
	SOURCE=groups.xml BASIS="the switches' groups" ENDS="gpu01 gpu07 gpu01 gpu02" browse adaptive -i groups.xml
}

@test "the chips of an XDR switch are one box" {
	browse planes -i "$DATA/cases/xdr-two-tiers.ibnd"
}

@test "without tables, a route is a shortest path and says so" {
	browse shortest -i "$POD.net"
}

@test "a finding jumps to its cable, and rates have a legend" {
	generate.py fat-tree 12 | recable.py rate,leaf40:2,1xHDR >net
	browse finding -i net
}

@test "the view survives a reload, and a senseless fragment does no harm" {
	browse fragment -i "$SNAPSHOT"
}

@test "all of it works from the keyboard" {
	generate.py gpu-pod | recable.py rate,leaf2:5,1xHDR >net
	browse keyboard -i net
}

@test "it follows the system's theme, and saves a PNG" {
	[[ ${TEST_BROWSER:-} != firefox ]] || skip "Firefox's driver cannot set the system's theme"
	browse appearance -i "$SNAPSHOT"
}

@test "an unplugged uplink is drawn with both its ports, and the healthy ones stay dark" {
	start_lab pod gpu-pod
	on pod netloc gather -o snapshot
	in_pod Unlink leaf3 '[6]'
	lab route pod
	on pod netloc gather -o snapshot
	browse missingCable -i snapshot
}

@test "a switch and a host that are gone keep their places, by the baseline, a plan or --diff" {
	seen
	netloc export plan -i snapshot >plan.csv
	seen remove,leaf2 remove,gpu07:mlx5_{0..3}
	browse missingNodes -i snapshot
	browse missingNodes -i net --plan plan.csv
	browse missingNodes -i net --diff "$POD.net"
}

@test "a miscabled cable shows where it goes and where it should" {
	recable.py swap,leaf1:5,leaf8:6 <"$POD.net" >net
	browse miscabled -i net --plan "$POD.net"
}

@test "600 findings are two groups, with counts and a filter" {
	export SHAPE="gpu-pod --groups 20 --hosts 20"
	seen
	seen rate,gpu{{01..99},{100..400}}:mlx5_0,1xHDR cut,gpu{{01..99..2},{101..399..2}}:mlx5_3
	browse many -i snapshot
}

@test "a marked switch tells why, and a line of several cables which of them is marked" {
	generate.py directors --edges 12 | recable.py rate,edge1:6,1xHDR >net
	browse reasons -i net
}

@test "what is chosen stays in view, also low in a list and on a phone" {
	generate.py fat-tree 8 >old
	recable.py cut,leaf{1..32}:5 <old >net
	browse lowInList -i net --diff old
}

@test "the slowest cables are listed, and a pinned job's busiest" {
	recable.py rate,leaf6:6,1xHDR rate,gpu02:mlx5_0,4xEDR <"$POD.net" >net
	browse slowest -i net
	job=(-i "$SNAPSHOT" --hosts 'gpu[01-08]' --slots 2 --rails pinned --pattern bisection)
	netloc score "${job[@]}" --json >score.json
	browse pinned "${job[@]}"
}

@test "the legend has the inks that are drawn, and no others" {
	start_lab pod gpu-pod
	on pod netloc gather -o snapshot
	in_pod Unlink leaf3 '[6]'
	in_pod Unlink "gpu06 mlx5_1"
	lab route pod
	set_counter leaf7 5 PortCounters.SymbolErrorCounter=4321
	on pod netloc gather --counters -o snapshot
	browse legend -i snapshot --diff snapshot/previous --hosts 'gpu[01-08]'
}

@test "a route keeps its colours under an overlay" {
	recable.py rate,gpu02:mlx5_0,1xHDR <"$POD.net" >net
	browse routeOverOverlay -i net
}

@test "a route that is only unknown is no failure" {
	netloc export xml -i "$SNAPSHOT" | sed '/<digest>/d; /name="leaf5" naming/,/<\/device/{/<lft/d}' >partial.xml
	browse unknownRoute -i partial.xml
}

@test "the page and where take an address as logs spell it, and the page offers both of two" {
	lids=(918 18 12 4114 1012)
	for i in {1..5}; do
		printf 'sysimgguid=0xabc00%d\nswitchguid=0x2c9030000%d00\nSwitch 2 "S-0002c90300000%d00" # "MF0;sw%d:MQM8700/U1" lid %d lmc 0\n' \
			"$i" "$i" "$i" "$i" "${lids[i - 1]}"
		((i == 1)) || printf '[1] "S-0002c90300000%d00"[2] # "" lid 0 4xHDR\n' $((i - 1))
		((i == 5)) || printf '[2] "S-0002c90300000%d00"[1] # "" lid 0 4xHDR\n' $((i + 1))
		((i > 1)) || printf '[1] "H-0002c90300000a00"[1](2c90300000a01) # "" lid 40 4xHDR\n'
		echo
	done | sed 's/0x2c9030000/&0/' >net
	printf 'caguid=0x2c90300000a00\nCa 1 "H-0002c90300000a00" # "io1.lab mlx5_0"\n[1](2c90300000a01) "S-0002c90300000100"[1] # lid 40 lmc 1 "" lid 918 4xHDR\n\n' >>net
	host=$(ask '.[0].name' list hosts -i net)
	printf '%s\t%s\n' 0x0396 sw1 lid=918 sw1 'LID 918' sw1 lid:0x396 sw1 LID:0396 sw1 LID:0012 sw2 lid:0012 sw3 \
		LID:1012 'sw4 sw5' lid:41 "$host" 2c90300000a01 "$host" 0x2C90300000A01 "$host" 0002:c903:0000:0a00 "$host" \
		H-0002c90300000a00 "$host" S-0002c90300000300 sw3 fe80::2:c903:0:a01 "$host" \
		fe80:0000:0000:0000:0002:c903:0000:0a01 "$host" 0xabc004 sw4 SW2:2 sw2 S-0002c90300000300:1 sw3 IO1 "$host" \
		io1.lab "$host" lid:42 '' 0x2c90300000fff '' >spellings
	SOURCE=net browse addresses -i net
}

@test "so they take a director's system image GUID, and the GUID of any plane's chip" {
	generate.py directors >net
	printf '%s\t%s\n' dir2-L01 dir2-L01 "$(ask '.[] | select(.name == "dir2-S01").guid' list switches -i net)" dir2-S01 >spellings
	sed -i "s/^sysimgguid=$(ask '.[] | select(.name == "dir2-S01").system_guid' list switches -i net | sed 's/x0/x/')$/sysimgguid=0xd12/" net
	printf '0xd12\tdir2\n' >>spellings
	SOURCE=net browse addresses -i net
	generate.py xdr >net
	sed -n 's/^Switch.*"\(S-[0-9a-f]*\)".*;\(leaf2\):.*/\1\t\2/p' net >spellings
	SOURCE=net browse addresses -i net
}

@test "a peer that is a chip has its director's name, and a fabric of directors opens on their boards" {
	generate.py directors --edges 2 | recable.py rate,edge1:6,1xHDR >net
	browse fewDirectors -i net
	generate.py directors >net
	browse chipPeer -i net
}

@test "an HCA that --device leaves out keeps its name" {
	browse leftOut -i "$SNAPSHOT" --device mlx5_0
}

@test "the panel has firmware, subnet managers and planes" {
	start_lab pod gpu-pod
	lab start-sm pod gpu02
	SHIM_VENDOR='gpu*=20.39.1002,MT_0000000223,0;*=27.2012.1010,MT_0000000063,0' LAB_PRELOAD=$SHIM \
		on pod netloc gather --inventory -o snapshot
	browse inventory -i snapshot
	generate.py xdr | recable.py cut,leaf1/U3:1 >net
	browse lostPlane -i net
}

@test "Back returns to the last choice, and a link to what is not there says so" {
	browse back -i "$SNAPSHOT"
	browse staleLink -i "$SNAPSHOT"
}

@test "a double click opens a box once, and the Fold button follows it" {
	[[ ${TEST_BROWSER:-} != firefox ]] || skip "Firefox's driver makes two single clicks of a double one"
	browse folding -i "$SNAPSHOT"
}

@test "Escape clears, wherever the focus is" {
	recable.py rate,leaf{2,6}:5,1xHDR <"$POD.net" >net
	browse escape -i net
}

@test "tiers keep their names and the help is at hand, on any screen" {
	generate.py fat-tree 12 >net
	browse narrow -i net
}

@test "an SVG of some hundred hosts can be read, and its marked cables end at their own hosts" {
	export FORMAT=svg
	generate.py fat-tree 12 | recable.py rate,leaf40:5,1xHDR rate,leaf9:4,1xHDR rate,leaf46:8,1xHDR >net
	SHOWN="node052 node239 leaf9 leaf40 leaf46 spine44" browse legible -i net
	SHOWN="node052 node239" browse markedCables -i net
	SHOWN="node052 node239" browse markedCables -i net --all
	generate.py torus 6 6 6 | recable.py rate,node100:mlx5_0,1xHDR >net
	SHOWN="node100 sw1-2-1" browse legible -i net
}

@test "--hosts shows score's load" {
	netloc score -i "$SNAPSHOT" --hosts 'gpu[03-06]' --pattern bisection --json >score.json
	browse load -i "$SNAPSHOT" --hosts 'gpu[03-06]' --pattern bisection
}

@test "stored counters are overlays, and in the panel" {
	start_lab pod gpu-pod
	set_counter leaf7 5 PortCounters.SymbolErrorCounter=4321
	set_counter leaf7 6 PortCountersExtended.PortXmitData=5000000000000
	set_counter leaf2 5 PortCounters.PortXmitWait=1234567
	on pod netloc gather --counters -o counted
	browse counters -i counted
}

@test "several fabrics are tabs" {
	generate.py --first-guid 1000 gpu-pod --rails 1 | sed s/leaf/store/ >net
	browse tabs -i "$POD.net" -i net
}

@test "the page opens on the job's fabric, and leads to the one that has a route's ends" {
	generate.py --first-guid 1000 gpu-pod --rails 1 | sed 's/leaf/store/; s/gpu0/io0/' >net
	browse jobTab -i "$POD.net" -i net --hosts 'io[01-08]'
}

@test "a folded box tells of a slow cable inside it" {
	generate.py directors --edges 12 | sed '/"\[1\].*dir1.*S01/s/4xHDR/1xHDR/' >net
	browse hiddenCable -i net
}

@test "a node's description stays text" {
	hostile_pod >net
	browse hostile -i net
}

@test "a lone adapter, two hosts without a switch, and one of everything are drawn" {
	printf 'caguid=0x10\nCa 1 "H-0000000000000010" # "solo mlx5_0"\n\n' >lone
	SHOWN=solo browse small -i lone
	printf 'caguid=0x%s0\nCa 1 "H-00000000000000%s0" # "%s mlx5_0"\n[1] "H-00000000000000%s0"[1] # lid 0 lmc 0 "" lid 0 4xHDR\n\n' \
		1 1 left 2 2 2 right 1 >pair
	SHOWN="left right" browse small -i pair
	browse labels -i "$DATA/zoo.net"
}

@test "no labels collide, at any zoom" {
	for shape in 'fat-tree 16' 'torus 4 4 4' dragonfly directors; do
		# shellcheck disable=SC2086 # The shape has arguments.
		generate.py $shape >net
		browse labels -i net
	done
}

@test "nor on real fabrics" {
	need_real_fabrics
	tar xf "$REAL_FABRICS/netloc/avakas.txz"
	for source in avakas "$REAL_FABRICS"/fabrics/{selene-compute,ndr}*; do
		browse labels -i "$source"
	done
}

@test "past its limit a page leaves the tables out, and says so" {
	generate.py fat-tree 40 --hosts 16 >net
	"$BUILD/contrib/bench/fill-tables" net large
	browse large -i large 2>warnings
	grep -q "tables of $DEFAULT are left out" warnings
}
