#!/usr/bin/env bats
load common

setup_file() {
	start_pod
}

@test "gather saves the fabric, its index and this host's topology, and sums up" {
	run -0 on "$POD" --as gpu03 netloc gather -o out
	has "10 switches, 32 adapters in 8 hosts, 48 cables, 10 tables"
	equal "$(cd out && find . -type f | sort | xargs)" \
		"./$DEFAULT-nodes.idx ./$DEFAULT-nodes.xml ./baseline/$DEFAULT.cables ./history/log ./history/state ./hwloc/gpu03.xml"
	grep -q 'name="gpu03" hwloc_file="hwloc/gpu03.xml"' "out/$DEFAULT-nodes.xml"
	hwloc-info -i out/hwloc/gpu03.xml os=mlx5_3
}

@test "tables and routes equal the stock tools', with an LMC too" {
	generate.py fat-tree 4 >tree.net
	lab up tree tree.net
	lab route tree --lmc 2
	on tree netloc gather -o out
	equal "$(ask 'map(select(.kind == "adapter").lmc) | unique' list ports -i out)" "[2]"
	on tree oracles.py tables out
	on tree oracles.py routes out 30
}

@test "the provenance says when, where, by whom and how" {
	TZ=UTC-2 on "$POD" netloc gather -o out --meta 'ticket=a <b> & "c"=d' --name compute
	netloc info --json -i out | jq '.fabrics[0]' >fabric.json
	equal "$(jq -r '.name, .meta.ticket' fabric.json)" $'compute\na <b> & "c"=d'
	equal "$(jq -r '.provenance | .host, .user, .port, .retries' fabric.json | xargs)" \
		"$(uname -n) $(id -un) ibsim0:1 0"
	jq -e --arg os "$(uname -srm)" '(now - (.time | fromdate) < 600) and (.provenance |
		.os == $os and (.local_time | endswith("+0200")) and (.mads | tonumber > 200) and
		(.version | startswith("hwloc-netloc ")) and (.command | contains("gather -o out")))' fabric.json
	[[ -f out/compute-nodes.xml ]]
}

@test "the zoo's widths, speeds, router, loopback and down ports are all kept" {
	lab up zoo "$DATA/zoo.net"
	lab route zoo
	on zoo netloc gather -o out
	equal "$(ask 'map("\(.width)\(.speed)=\(.gbps)") | unique | join(" ")' list links -i out)" \
		"12xEDR=300 1xFDR=13.636 2xHDR=100 4xEDR=100 4xFDR10=40 4xQDR=32 4xSDR=8 8xDDR=32"
	equal "$(ask '.fabrics[0] | [.switches, .adapters, .routers, .cables]' info -i out)" "[2,7,1,12]"
	equal "$(ask 'map(select(.a.guid == .b.guid)) | length' list links -i out)" 1
	equal "$(ask 'map(select(.state == "Down")) | length' list ports -i out)" 251
	equal "$(ask '.[] | select(.host == "node0") | [.guid, .system_guid]' list adapters -i out)" \
		'["0x0002c90300000100","0x0002c903000001ff"]'
	equal "$(ask '.[] | select(.name == "node0:mlx4_0").port_guid' list ports -i out)" 0x0002c90300000101
	run -0 netloc list adapters -i out --columns description
	has "it's (odd) <&> é"
	validate "out/$DEFAULT-nodes.xml"
	netloc export xml -i - <"out/$DEFAULT-nodes.xml" | cmp - "out/$DEFAULT-nodes.xml"
}

@test "a scan covers all planes, by either walk, though they share LIDs and port GUIDs" {
	start_lab sim xdr --rails 1
	on sim netloc gather -o apart
	equal "$(ask '.fabrics[0] | [.switches, .adapters, .complete]' info -i apart)" "[16,8,true]"
	on sim ibnetdiscover -p | awk '$1 == "CA" && $3 == 1 { print substr($4, 3), $2 }' >lids
	while read -r guid lid; do
		for plane in 2 3 4; do
			lab console sim "Baselid \"H-$(printf %016x $((0x$guid - 1)))\"[$plane] $lid"
		done
	done <lids
	equal "$(on sim ibnetdiscover -p | awk '$1 == "CA" { print $2 }' | sort -u | wc -l)" 8
	export SHIM_PLANES=1 LAB_PRELOAD=$SHIM
	run -0 on sim netloc gather -o library
	run -0 on sim netloc gather -o own --rate 1000000
	cmp <(content library) <(content own)
	equal "$(counts -i own)" "$(counts -i apart)"
	run -0 on sim netloc gather -o own --counters
	equal "$(ask 'map(select(.name | startswith("gpu")))' counters -i own)" "[]"
}

@test "a gather replaces its own fabric, keeps the old one in previous/, and leaves others" {
	start_lab other --first-guid 1000 fat-tree 2
	on "$POD" netloc gather -o out
	cp "out/$DEFAULT-nodes.xml" first.xml
	on other netloc gather -o out
	[[ -f out/$DEFAULT-0200000002003e80-nodes.xml ]]
	cmp first.xml "out/$DEFAULT-nodes.xml"
	on "$POD" netloc gather -o out --meta run=2
	cmp first.xml "out/previous/$DEFAULT-nodes.xml"
	equal "$(ask '.fabrics | map(.switches) | sort' info -i out)" "[5,10]"
}

@test "--name renames a stored fabric but not its file, and the name lasts" {
	on "$POD" netloc gather -o out
	on "$POD" netloc gather -o out --name compute
	on "$POD" netloc gather -o out
	equal "$(ask '.fabrics[].name' info -i out)" compute
	equal "$(echo out/*.xml)" "out/$DEFAULT-nodes.xml"
}

@test "a name that is no file name, or another fabric's, is refused" {
	start_lab other --first-guid 1000 fat-tree 2
	run -2 on "$POD" netloc gather -o out --name ../escape
	has "cannot name a fabric"
	on "$POD" netloc gather -o out --name compute
	before=$(fingerprint out)
	run -2 on other netloc gather -o out --name compute --hwloc-dir "$POD/hosts"
	equal "$(fingerprint out)" "$before"
	has "another fabric called compute"
	equal "$(counts -i out)" "10 32 0 48 10"
}

@test "without -o, gather writes the system snapshot, which is the default source" {
	install_privately
	run -2 netloc info
	has "no snapshot in $PWD/prefix/var/lib/netloc" "netloc gather"
	on "$POD" netloc gather
	equal "$(counts)" "10 32 0 48 10"
}

@test "an output that cannot be written is refused before the scan" {
	touch file
	run -2 on "$POD" netloc gather -o file/out
	has "cannot write in file/out"
}

@test "a terminal gets a progress line, and a pipe does not" {
	run -0 on "$POD" python3 -c 'import pty; pty.spawn(["netloc", "gather", "-o", "out"])' </dev/null
	has "ibsim0:1: walking the fabric"
	run -0 on "$POD" netloc gather -o out
	lacks walking
}

@test "any command can read the live fabric" {
	run -0 on "$POD" netloc route -i live gpu01:mlx5_0 gpu02:mlx5_0
	equal "${lines[1]}" "  rail 0: gpu01:mlx5_0 -4xHDR-> [1]leaf1[2] -4xHDR-> gpu02:mlx5_0 (200 Gb/s)"
}
