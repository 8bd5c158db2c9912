#!/usr/bin/env bats
# Old netloc's -nodes.txt and -draw.json, and the two commands that convert.
load common

SUBNET=fe80:0000:0000:0000

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export TREE=$PWD/tree
	start_lab sim fat-tree 4 --tiers 2
	on sim netloc_ib_gather_raw tree
}

# A copy of the gathered tree in ./old, with each sed script applied to its cables.
edit_tree() {
	cp -r "$TREE" old
	mkdir old/netloc
	for script; do
		sed -i "$script" old/ib-raw/*.txt
	done
}

# Convert ./old all the way, check every file, and leave the text's facts in ./facts.
convert() {
	run -0 timeout 60 netloc_ib_extract_dats old/ib-raw old/netloc
	old_files.py old/netloc/*.txt >facts
	validate old/netloc/*.xml
	netloc_draw_to_json old/netloc
	old_files.py old/netloc/*.json
}

# reroute SWITCH HOST PORT: change one row of a table in ./old.
reroute() {
	sed -i -E "/'$2 /s/ [0-9]{3} :/ $3 :/" "$(grep -l "^Unicast.*;$1:" old/ib-raw/*/*)"
}

@test "avakas has upstream's nodes, links, partitions and paths" {
	need_real_fabrics
	tar xf "$REAL_FABRICS/netloc/avakas.txz"
	mkdir avakas/ours
	netloc_ib_extract_dats avakas/ib-raw avakas/ours --hwloc-dir ../hwloc
	old_files.py avakas/ours/*.txt >ours
	old_files.py avakas/netloc/*.txt | diff - ours
	equal "$(grep -c ^path ours)" 78680

	netloc_draw_to_json avakas/ours
	equal "$(old_files.py avakas/ours/*.json)" "tree of 298"
	# shellcheck disable=SC2016
	topologies='.hwloctopos as $all | .nodes[] | select(.topo >= 0) | .id + $all[.topo]'
	# Five hosts' files are not in the archive.
	equal "$(jq "$topologies" avakas/{ours,netloc}/*.json | sort | uniq -d | wc -l)" 276
}

@test "upstream's text is a source, with its routes and its hosts' topologies" {
	need_real_fabrics
	need_hwloc_1_xml
	tar xf "$REAL_FABRICS/netloc/avakas.txz"
	run -0 netloc diff avakas avakas/netloc
	equal "$(ask '[.pairs, .unreachable, .unknown]' check -i avakas/netloc/*.txt)" '[78680,0,0]'
	equal "$(ask '.routes[].hops' route -i avakas/netloc node008 visu01)" \
		"$(ask '.routes[].hops' route -i avakas node008 visu01)"
	netloc export scotch --cores --hosts 'node[001-002]' -i avakas/netloc/*.txt | grep -qx '3 2 30 2 3 6 1'
}

@test "what we write comes back the same, and has true rates" {
	edit_tree
	convert
	equal "$(grep -c ^path facts)" 56
	grep -q ',4x,HDR,200.000000,' old/netloc/*.txt
	equal "$(netloc export netloc-txt -i old/netloc/*.txt)" "$(cat old/netloc/*.txt)"
	run -0 netloc diff old old/netloc/*.txt
	equal "$(ask '[.pairs, .unreachable, .unknown]' check -i old/netloc/*.txt)" '[56,0,0]'
	equal "$(netloc export netloc-txt --no-paths -i old/ib-raw)" "$(head -n -56 old/netloc/*.txt)"
	run -2 netloc export xml --no-paths -i old
}

@test "names from hwloc XML survive in the text, and the files name their directory" {
	start_lab pod gpu-pod --rails 1
	on pod netloc_ib_gather_raw old
	sed -i "s/'gpu03 mlx5_0'/'MT4123 ConnectX6 Mellanox Technologies'/" old/ib-raw/*.txt
	mkdir old/netloc
	lab hosts pod
	cp pod/hosts/* old/hwloc
	netloc_ib_extract_dats old/ib-raw old/netloc --hwloc-dir ../hwloc
	equal "$(sed -n 3p old/netloc/*.txt)" ../hwloc
	grep -q '<hwloc_path>../hwloc<' old/netloc/*.xml
	grep -q 'name="gpu03" hwloc_file="gpu03.xml"' old/netloc/*.xml
	for file in old/netloc/*; do
		equal "$(ask '.[0].gpus[0]' where gpu03 -i "$file")" nvml0
	done
	netloc_ib_extract_dats old/ib-raw old/hwloc --hwloc-dir .
	netloc_draw_to_json old/hwloc
	equal "$(jq '.hwloctopos | length' old/hwloc/*.json)" 8
}

@test "text as people save it reads the same" {
	netloc export netloc-txt -i "$TREE/ib-raw" >clean
	{ printf '\xef\xbb\xbf' && sed 's/$/ \r/' clean && printf '\r\n'; } >windows
	head -c -1 clean >unended
	# Upstream writes a space after each description, and leaves its commas in.
	sed "s/',/' ,/g; s/MQM8700/MQM,8700/g" clean >upstream
	for file in windows unended upstream; do
		equal "$(netloc export netloc-txt -i $file | sed s/MQM_8700/MQM8700/g)" "$(cat clean)"
	done
}

@test "damaged text says where, and keeps what is sound" {
	netloc export netloc-txt -i "$TREE/ib-raw" >clean
	sed 1s/1/2/ clean >bad
	run -2 netloc info -i bad
	has "version 2 of netloc's text format"
	sed 4s/.*/999999999/ clean >bad
	run -2 netloc info -i bad
	has "bad:4: a count of up to"
	head -n 20 clean >bad
	run -1 netloc info -i bad
	has "bad:20: the file ends early"
	sed '20s/,4x,.*//' clean >bad
	run -1 netloc info -i bad
	has "bad:20: this line is damaged" "6 switches"
	sed '40,$s/,[0-9]*$//' clean >bad
	run -1 netloc info -i bad
	has "bad:40: this path does not lead" "16 cables"
}

@test "names that upstream cut short are whole" {
	edit_tree s/node01/Node01/ s/node02/gpu_02/ s/node03/cn03.lab/
	convert
	equal "$(grep -cE '^node .* (Node01|gpu_02|cn03.lab)$' facts)" 3
	equal "$(grep ^partition facts | xargs)" "partition Node partition cn partition gpu partition node"
	sed -i 's/,gpu_02$/,gpu/; s/,Node01$/,/' old/netloc/*.txt
	netloc route -i old/netloc/*.txt Node01 gpu_02
}

@test "commas, quotes, markup and dashes in descriptions break no file" {
	edit_tree "s/node01 mlx5_0/node01 a,b \"c\" \\\\ \& <i>/" "s/MF0;leaf2:MQM8700.U1/rack 1 - leaf 2/"
	convert
	grep -qF "'node01 a_b _c_ _ & _i>' node01" facts
	grep -q "'node03 mlx5_0' node03" facts
	grep -q "'rack 1 - leaf 2'" facts
	equal "$(grep -c ^path facts)" 56
}

@test "a routing loop, a route to an uncabled port and a hole leave out their paths" {
	edit_tree
	reroute spine1 node08 001
	reroute spine2 node08 001
	reroute leaf1 node05 009
	reroute leaf2 node01 255
	convert
	has "leaving out the path of 10 pairs"
	equal "$(grep -c ^path facts)" 46
}

@test "without tables, switches are still in partitions" {
	edit_tree
	rm -r old/ib-raw/ibroutes-*
	convert
	has "no forwarding tables"
	equal "$(grep -c '^node .* 1 \[node\]' facts) $(grep -c ^path facts)" "6 0"
}

@test "a router, a loopback, a second port, two adapters in a host and two leaves without a spine" {
	mkdir -p old/ib-raw old/netloc
	while read -r a port b far; do
		IFS=, read -r kind lid name <<<"$a"
		IFS=, read -r far_kind far_lid far_name <<<"$b"
		printf "%s %d %d 0x%016x 4x SDR - %s %d %d 0x%016x ( '%s' - '%s' )\n" \
			"$kind" "$lid" "$port" $((lid << 8)) "$far_kind" "$far_lid" "$far" $((far_lid << 8)) "${name/+/ }" "${far_name/+/ }" \
			"$far_kind" "$far_lid" "$far" $((far_lid << 8)) "$kind" "$lid" "$port" $((lid << 8)) "${far_name/+/ }" "${name/+/ }"
	done >"old/ib-raw/ib-subnet-$SUBNET.txt" <<-EOF
		SW,1,left 1 SW,2,right 1
		CA,3,n1+mlx4_0 2 SW,1,left 2
		CA,4,n2+mlx4_0 1 SW,1,left 3
		CA,5,n2+mlx4_1 1 SW,2,right 2
		SW,2,right 4 SW,2,right 5
		RT,6,gateway 1 SW,2,right 3
	EOF
	convert
	has "no place for its 1 router" "leaving out 1 loopback cable"
	grep -q '^link 0000:0000:0000:0300 2 0000:0000:0000:0100 2 4xSDR' facts
	grep -q ',SDR,8.000000,' old/netloc/*.txt
	equal "$(ask '[.hosts, .fabrics[0].routers]' info -i old/netloc/*.xml)" '[2,1]'
	equal "$(ask '.[1].adapters' list hosts -i old/netloc/*.txt)" 2
}

@test "an adapter with a loopback plug keeps its node, without the cable" {
	generate.py fat-tree 4 --tiers 2 | recable.py cut,leaf1:1 join,node01:mlx5_0,node01:mlx5_0 >net
	run -0 netloc export netloc-txt -i net -o plugged.txt
	has "leaving out 1 loopback cable"
	old_files.py plugged.txt | grep -q '^node .* node01$'
}

@test "the JSON says tree only for one" {
	shape() {
		netloc export draw-json -i - -o drawn.json
		old_files.py drawn.json
	}
	tree() {
		generate.py fat-tree 6 --tiers 2 | recable.py "$@"
	}
	equal "$(tree | shape)" "tree of 25"
	equal "$(tree cut,leaf1:4 cut,leaf2:5 | shape)" "graph of 27"
	equal "$(generate.py fat-tree 4 | shape)" "graph of 34"
	equal "$(generate.py torus 3 3 | shape)" "graph of 27"
	equal "$(generate.py gpu-pod | shape)" "tree of 41"
	equal "$(generate.py random 1 --switches 1 --hosts 1 | shape)" "graph of 2"
	shape <"$DATA/zoo.net"
	hostile_pod | shape
	for seed in {1..12}; do
		generate.py random "$seed" --switches $((seed % 5 + 1)) --hosts 6 >net
		shape <net
		netloc export netloc-txt -i net -o drawn.txt
		old_files.py drawn.txt
	done
}

@test "netloc_draw_to_json reads either file, and goes on after a bad one" {
	edit_tree
	convert
	mv old/netloc/*.json from-xml.json
	rm old/netloc/*.xml
	echo nonsense >old/netloc/A-nodes.txt
	run -255 netloc_draw_to_json old/netloc
	has A-nodes.txt
	cmp from-xml.json "old/netloc/IB-$SUBNET-draw.json"
}

@test "both keep upstream's exit statuses, and say when they do nothing" {
	run -1 netloc_ib_extract_dats
	has "usage: netloc_ib_extract_dats"
	run -2 netloc_ib_extract_dats absent .
	run -2 netloc_ib_extract_dats "$TREE/ib-raw" absent
	run -2 netloc_ib_extract_dats "$TREE/ib-raw" . --hwloc-dir absent
	has "cannot open the directory ./absent"
	run -0 netloc_ib_extract_dats "$TREE" .
	has "nothing is written; name its ib-raw/"
	run -255 netloc_draw_to_json
	run -255 netloc_draw_to_json absent
	run -0 netloc_draw_to_json .
	has "nothing is written"
}
