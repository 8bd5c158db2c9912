#!/usr/bin/env bats
# The page in real Chromium. Each scenario of tests/browser also fails on any console message or request.
load common

setup_file() {
	start_pod
}

# browse SCENARIO DRAW_ARGUMENT...
browse() {
	if ! command -v chromium >/dev/null || [[ ! -d $TOP/node_modules/playwright-core ]]; then
		skip "'contrib/packages browser' installs what this needs"
	fi
	netloc draw -o page.html "${@:2}"
	timeout -k 5 300 node "$TOP/tests/browser/run.js" "$1" page.html
}

@test "search finds hosts, switches, GUIDs, LIDs and host lists" {
	netloc list ports -i "$SNAPSHOT" --json >ports.json
	browse search -i "$SNAPSHOT"
}

@test "hosts unfold on a click and on zooming, and dragging pans" {
	browse unfold -i "$SNAPSHOT"
}

@test "a director is one box that opens" {
	generate.py directors >net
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
	browse appearance -i "$SNAPSHOT"
}

@test "--diff shows what changed, and where" {
	recable.py cut,leaf1:5 rate,leaf6:6,4xEDR remove,gpu03:mlx5_{0..3} <"$POD.net" >net
	browse changes -i net --diff "$POD.net"
}

@test "--hosts shows score's load" {
	netloc score -i "$SNAPSHOT" --hosts 'gpu[03-06]' --pattern bisection --json >score.json
	browse load -i "$SNAPSHOT" --hosts 'gpu[03-06]' --pattern bisection
}

@test "stored counters are overlays, and in the panel" {
	start_lab sim gpu-pod
	lab console sim "PerformanceSet \"$(lab id sim leaf7)\"[5] PortCounters.SymbolErrorCounter=4321"
	on sim netloc gather --counters -o counted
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
	generate.py directors | sed '/"\[1\].*dir1.*S01/s/4xHDR/1xHDR/' >net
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
