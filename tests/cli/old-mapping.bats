#!/usr/bin/env bats
# Old netloc's mapping commands.
load common

# Eight hosts on four leaves, each with 2 packages of 2 cores of 2 threads. The OS numbers the
# packages in turn, and the second threads last.
setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	mkdir hwloc netloc
	for host in node0{1..7} login8; do
		lstopo-no-graphics -i 'pack:2 core:2 pu:2(indexes=0,4,2,6,1,5,3,7)' "hwloc/$host.xml"
	done
	generate.py fat-tree 4 --tiers 2 | sed s/node08/login8/ |
		netloc export netloc-txt --no-paths -i - | sed '3s|.*|../hwloc|' >netloc/IB-nodes.txt
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export NETLOC_TOPOFILE=$BATS_FILE_TMPDIR/netloc/IB-nodes.txt NETLOC_PARTITION=node
	export NETLOC_CURRENTSLOTS=slots
}

@test "upstream's example gives upstream's architecture, and logical cores" {
	need_real_fabrics
	need_hwloc_1_xml
	example=$REAL_FABRICS/netloc
	tar xf "$example/plafrim2.txz"
	mkdir plafrim2/ours
	run -0 netloc_ib_extract_dats plafrim2/ib-raw plafrim2/ours --hwloc-dir ../hwloc
	has "is damaged"
	export NETLOC_PARTITION=miriel NETLOC_CURRENTSLOTS=$example/resources.txt
	for NETLOC_TOPOFILE in plafrim2/{netloc,ours}/"$DEFAULT"-nodes.*; do
		netlocscotch_get_arch arch subarch
		cmp arch "$example/arch.scotch"
		equal "$(sed '2s/ .*//' subarch)" "$(sed '2s/ .*//' "$example/subarch.scotch")"
		netloc_mpi_rank_file "$example/app.mat" ranks
		equal "$(cut -d= -f1 ranks)" "$(seq -f 'rank %g' 0 63)"
		equal "$(cut -d= -f2- ranks | sort -u | wc -l)" 64
		# It has PUs 0 to 15, which alternate between two packages of 12 cores.
		equal "$(sed -n 's/.*miriel065 slot=//p' ranks | sort -n | xargs)" "$(echo {0..7} {12..19})"
	done
}

@test "the architecture is the partition's, and its part has the PUs that the slots name" {
	echo 2 node03 node01 2 2 2 0 3 1 0 2 4 3 >slots
	netloc_scotch_export_arch arch subarch
	equal "$(cat arch)" $'tleaf\n5 4 180 2 90 2 9 2 3 2 1'
	# The leaf of login8 comes first.
	equal "$(cat subarch)" $'sub\n4 16 17 34 38\n'"$(cat arch)"
	atst subarch
	equal "$(netloc_rank_order | xargs)" "node01 0 node01 4 node03 2 node03 3"
	NETLOC_PARTITION=login netlocscotch_get_arch arch
	equal "$(tail -1 arch)" "3 2 9 2 3 2 1"
}

@test "partitions go by upstream's rules, in either of their spellings" {
	generate.py fat-tree 4 --tiers 2 | sed 's/node0\([12]\)/gpuA\1/; s/node0\([34]\)/gpuB\1/; s/node/io-x/' >net
	netloc export xml -i net -o IB-nodes.xml
	for choice in net,gpu net,io net,io-x IB-nodes.xml,{gpu,io,io-x}; do
		NETLOC_TOPOFILE=${choice%,*} NETLOC_PARTITION=${choice#*,} netlocscotch_get_arch arch
		equal "$(tail -1 arch)" "2 2 2 2 1"
	done
}

@test "a host's topology is the file of its name, even if that is a copy of another's" {
	generate.py fat-tree 4 --tiers 2 >net
	mkdir hosts
	sed '0,/<info /s||<info name="HostName" value="node01"/>&|' "$BATS_FILE_TMPDIR/hwloc/node01.xml" |
		tee hosts/node01.xml >hosts/node02.xml
	echo 1 node02 1 1 0 >slots
	echo 0 >matrix
	NETLOC_TOPOFILE=net NETLOC_HWLOC_DIR=hosts run -0 netloc_mpi_rank_file matrix -
	equal "$output" "rank 0=node02 slot=2"
}

@test "ranks that talk share a host, on the cores of their slots" {
	echo 2 node01 node05 2 3 1 0 3 1 2 2 1 3 0 4 >slots
	printf '0 1 9 0\n1 0 0 9\n9 0 0 0\n0 9 0 0\n' >matrix
	netloc_mpi_rank_file matrix ranks
	mapfile -t hosts < <(sed -E 's/.*=(node..) .*/\1/' ranks)
	equal "${#hosts[@]} ${hosts[0]} ${hosts[1]}" "4 ${hosts[2]} ${hosts[3]}"
	equal "$(grep -cE 'node01 slot=[23]|node05 slot=[012]' ranks)" 4
	equal "$(cut -d= -f2- ranks | sort -u | wc -l)" 4
}

@test "unbound ranks get a core each, and then a thread" {
	echo 1 node02 5 0 0 0 1 0 2 0 3 0 4 >slots
	equal "$(netloc_rank_order | cut -d' ' -f2 | xargs)" "0 4 2 1 3"
	echo 1 node02 9 "$(printf '0 %d ' {0..8})" >slots
	run -255 netloc_rank_order
	has "node02 has more slots than PUs"
}

@test "a fabric without topologies, or without a tree, still maps and says how" {
	generate.py torus 3 3 >net
	echo 2 node01 node09 2 1 0 0 5 1 0 2 >slots
	printf '0 0 5\n0 0 0\n5 0 0\n' >matrix
	export NETLOC_TOPOFILE=net
	run -0 netloc_mpi_rank_file matrix ranks
	has "no hwloc XML for node01 and 1 other"
	grep -q 'rank 1=node09 slot=0' ranks
	run -0 netlocscotch_get_arch arch subarch
	has "no tree"
	atst subarch
}

@test "what is wrong is named, and no file is written" {
	refuses() {
		echo "$1" >slots
		run -255 netlocscotch_get_arch arch subarch
		has "$2"
	}
	refuses '' "slots: it ends before the number of hosts"
	refuses '1 node01 2 0 0 1' "it ends before a slot's rank"
	refuses '1 node01 1 0 0 7' "'7' follows its last slot"
	refuses '1 node01 1 x 0' "a slot's PU is 0 to 65535, not 'x'"
	refuses '99999999999 node01' "the number of hosts is 1 to"
	refuses '1 node99 1 0 0' node99
	refuses '1 login8 1 0 0' "login8 has slots, but is not in partition node"
	refuses '1 node01 1 8 0' "PU 8 of node01"
	NETLOC_PARTITION='' refuses '1 node01 1 0 0' "set NETLOC_PARTITION to one of login, node"
	NETLOC_PARTITION=gpu refuses '1 node01 1 0 0' "there is no partition 'gpu'"
	NETLOC_CURRENTSLOTS='' refuses '' "set NETLOC_CURRENTSLOTS"
	NETLOC_TOPOFILE='' NETLOC_SOURCE=absent refuses '1 node01 1 0 0' "NETLOC_TOPOFILE is not set"
	printf '0 1\n1 0\n' >matrix
	run -255 netloc_mpi_rank_file matrix ranks
	has "more ranks than slots: 2 for 1"
	run -1 netloc_mpi_rank_file matrix
	run -0 netlocscotch_get_arch --help
	equal "$(echo ./*)" "./matrix ./slots"
}

@test "resources as people save them read the same" {
	echo 2 node03 node01 1 1 2 0 4 1 >slots
	expected=$(netloc_rank_order)
	printf '\xef\xbb\xbf2\r\nNODE03 node01.lab\r\n1\t1\r\n\r\n2 0\xc2\xa04 1' >slots
	equal "$(netloc_rank_order | sed 's/NODE/node/; s/.lab//')" "$expected"
}

@test "netloc_mpi_find_hosts writes slots whose rank file real mpirun launches" {
	command -v netloc_mpi_find_hosts >/dev/null || skip "it was built without MPI"
	(($(hwloc-calc -N core all) > 1)) || skip "this needs two cores"
	need_isolation
	mkdir hwloc
	sed '3s|.*|hwloc|' "$NETLOC_TOPOFILE" >own-nodes.txt
	export NETLOC_TOPOFILE=$PWD/own-nodes.txt ISOLATED_NAME=node01
	launch -n 2 --bind-to core netloc_mpi_find_hosts slots
	first_pu() {
		hwloc-calc --po --single -I pu "core:$1"
	}
	equal "$(cat slots)" "1 node01 2 $(first_pu 0) 0 $(first_pu 1) 1"
	lstopo-no-graphics -i hwloc/node01.xml
	printf '0 1\n1 0\n' >matrix
	netloc_mpi_rank_file matrix ranks
	equal "$(launch -n 2 --rankfile ranks hwloc-bind --get | sort -u | wc -l)" 2
	run -1 launch -n 2 netloc_explicit_find_hosts
	has Usage
}
