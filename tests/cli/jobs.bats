#!/usr/bin/env bats
# netloc score and netloc place.
load common

# 16 hosts with two rails, whose names alternate between two pairs of leaves.
setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export POD=$PWD/pod SNAPSHOT=$PWD/snapshot ALL='gpu[01-16]'
	start_lab "$POD" gpu-pod --rails 2 --hosts 8 --spines 4 --alternate
	lab hosts "$POD"
	on "$POD" netloc gather -o snapshot --hwloc-dir "$POD/hosts"
	lab down "$POD"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export NETLOC_SOURCE=$SNAPSHOT
}

@test "a ring's flows over the spines drop from 32 to 4, and score agrees on the result" {
	run -0 netloc place --hosts "$ALL" --pattern ring -o hostfile
	[[ $output =~ leave\ a\ leaf\ +32\ +4$'\n' ]]
	equal "$(ask '[.flows, .flows_leaving_leaf, .share]' score --hostfile hostfile --pattern ring)" "[32,4,1]"
	equal "$(cut -d' ' -f1 hostfile | sort | xargs)" "$(echo gpu{01..16})"
}

@test "the load on the cables is that of the routes, pair by pair" {
	for pattern in ring bisection all-to-all; do
		for ((i = 0; i < 6; i++)); do
			for ((j = 0; j < 6; j++)); do
				case $pattern in
				ring) ((j == (i + 1) % 6)) ;;
				bisection) ((j == (i + 3) % 6)) ;;
				*) ((i != j)) ;;
				esac || continue
				netloc route "gpu0$((i + 1))" "gpu0$((j + 1))" --json
			done
		done | jq -sc '[.[].routes[]] | [length, (map(select(.hops[1])) | length), (map(.hops | length) | add),
			(map(.cables[].from) | group_by(.) | map(length) | max)]' >expected
		equal "$(ask '[.flows, .flows_leaving_leaf, (.mean_hops * .flows | round), .busiest_cable.flows]' \
			score --hosts 'gpu[01-06]' --pattern "$pattern")" "$(cat expected)"
	done
}

@test "eight hosts over four uplinks get about half of their bandwidth, with tables and without" {
	equal "$(ask '[.share, .estimated_flows]' score --hosts "$ALL" --pattern ring)" "[0.5,0]"
	equal "$(ask '[.share, .estimated_flows]' score --hosts "$ALL" --pattern ring -i "$POD.net")" "[0.5,32]"
	equal "$(ask '.share * 16' score --hosts "$ALL" --pattern all-to-all -i "$POD.net")" 15
}

@test "a slow cable, a rail that is down and a broken route lower the share" {
	recable.py rate,gpu03:mlx5_1,1xHDR <"$POD.net" >slow.net
	run -0 netloc score -i slow.net --hosts gpu01,gpu03,gpu05 --pattern ring
	has "Slow: gpu03:mlx5_1 to leaf2:2 at 1xHDR" 25%
	recable.py remove,gpu03:mlx5_1 <"$POD.net" >down.net
	equal "$(ask '[.flows, .share]' score -i down.net --hosts gpu01,gpu03,gpu05 --pattern ring)" "[4,0.5]"
	tamper.py "$NETLOC_SOURCE" leaf1,gpu02:mlx5_0,255 >broken.xml
	run -1 netloc score -i broken.xml --hosts gpu01,gpu02
	has "Broken: 1 flows" " 0%"
}

@test "hosts come from the Slurm job or from any kind of hostfile, with their slots" {
	shape() {
		ask '[.rank_count, .host_count, .local_pairs, .flows]' score --pattern ring "$@"
	}
	SLURM_JOB_NODELIST='gpu[01-03]' SLURM_TASKS_PER_NODE='2(x2),1' run -0 shape
	equal "$output" "[3,3,0,6]"
	SLURM_JOB_NODELIST='gpu[01-03]' SLURM_TASKS_PER_NODE='2(x2),1' SLURM_NTASKS=5 run -0 shape
	equal "$output" "[5,3,2,6]"
	for text in 'gpu01 slots=2\ngpu02 slots = 2 max_slots=4\n\n# spare\ngpu03\n' '\xef\xbb\xbfgpu01:2\r\ngpu02:2 \r\nGPU03.example.org' \
		'gpu01\ngpu01\ngpu02,gpu02\ngpu03\n' 'rank 0=gpu01 slot=0\nrank 1=gpu01 slot=1\nrank 2=gpu02 slot=0:0\nrank 3=gpu02 slot=1\nrank 4=gpu03 slot=0'; do
		printf %b "$text" >hostfile
		equal "$(shape --hostfile hostfile)" "[5,3,2,6]"
	done
	equal "$(shape --hosts 'gpu[01-03]' --ranks 8)" "[8,3,5,6]"
	run -2 netloc score
	has "outside a Slurm job"
}

@test "a matrix may have any separators and line ends" {
	printf '0 4 0\n0 0 1.5\n2e0 0 9\n' >plain
	ask . score --hosts 'gpu[01-03]' --matrix plain >expected
	equal "$(jq -c '[.flows, .busiest_cable.volume]' expected)" "[6,2]"
	for text in '0,4,0,\r\n0,0,1.5,\r\n2,0,9' '\xef\xbb\xbf"0"\t"4"\t"0"\r0\t0\t1.5\r2\t0\t9\r\r' '# bytes\n 0; 4; 0\n\n0, 0, 1.5\n2  0  9 # own\n'; do
		printf %b "$text" | ask . score --hosts 'gpu[01-03]' --matrix - | diff - expected
	done
}

@test "and a title, headings, blank cells and decimal commas, as a spreadsheet or a data frame saves it" {
	printf '0 4 0 1\n0 0 1.5 0\n2 0 0 0\n0 0 7 0\n' >plain
	ask . score --hosts 'gpu[01-04]' --matrix plain >expected
	while read -r text; do
		echo "$text"
		printf %b "$text" | ask . score --hosts 'gpu[01-04]' --matrix - | diff - expected
	done <<-'END'
		0;4;0;1\r\n0;0;1,5;0\r\n2;0;0;0\r\n0;0;7,00E+00;0\r\n
		Traffic of job 4711;;;\n;;;\n;4;;1\n;;1,5;\n2;;;\n;;7;\n
		Job 4711\n\nfrom \\\\ to,rank 0,rank 1,rank 2,rank 3\nrank 0,0,4,0,1\nrank 1,0,0,"1,5",0\nrank 2,2,0,0,0\nrank 3,0,0,7,0
		,0,1,2,3\n0,0,4,0,1\n1,0,0,1.5,0\n2,2,0,0,0\n3,0,0,7,0
		rank\t1\t2\t3\t4\n1\t\t4\t\t1\n2\t\t\t1,5\t\n3\t2\t\t\t\n4\t\t\t7\t
		"","V1","V2","V3","V4"\n"1",0,4,0,1\n"2",0,0,1.5,0\n"3",2,0,0,0\n"4",0,0,7,0
		0 1 2 3\n0 4 0 1\n0 0 1.5 0\n2 0 0 0\n0 0 7 0
		;0;4;0;1\n;0;0;1,5;0\n;2;0;0;0\n;0;0;7;0
		bytes,dst,src\n4,1,0\n1,3,0\n1.5,2,1\n2,0,2\n7,2,3
		sep=;\nBytes sent\nfrom;to;bytes\n0;1;4\n0;3;1\n1;2;1,5\n2;0;2\n3;2;7
		,from,to,bytes\n0,0,1,4\n1,0,3,1\n2,1,2,1.5\n3,2,0,2\n4,3,2,7
		0\t\t1\t4\n0\t3\t\t1\n1\t2 1.5\n2\t0\t2\n3\t2\t7
	END
	while IFS='|' read -r text cause; do
		run -2 netloc score --hosts 'gpu[01-04]' --matrix <(printf %b "$text")
		has "$cause"
	done <<-'END'
		0,"1,500"\n1,0|row 1, column 2: '1,500' may have a decimal comma or thousands
		0;1\n1.234,5;0|row 2, column 1: '1.234,5' is no number
		O 1 4\n0 3 1\n1 2 1\n2 0 2|row 1, column 1: 'O' is no number
		from,to,bytes\n0,1,4\n1,,5|not every row is 'from to bytes'
		,a,b,All\na,0,1,1\nb,3,0,3\nAll,3,1,4|leave out the sums
		,a,b\na,0,n/a\nb,1,0|row 2, column 3: 'n/a' is no number
		gpu01 gpu02 100|it has no number
		,5,6,7,8\n,,5,6,7\n,,,5,6\n,,,,5\n,,,,|its first or last column is blank
		,r1,r10,r2,r3\nr1,0,1,0,0\nr10,0,0,1,0\nr2,0,0,0,1\nr3,1,0,0,0|not in the order of the ranks
		,0,1,2\n2,0,1,0\n1,0,0,1\n0,1,0,0|not in the order of the ranks
		src,dst,bytes,count\n0,1,4,1\n1,2,4,1\n2,3,4,1\n3,0,4,1|not every row is 'from to bytes'
		%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 4|Matrix Market
	END
	equal "$(printf '"","V1","V2","V3"\n"1",0,4,0\n"2",0,0,1\n"3",2,0,0\n' | ask .rank_count score --hosts 'gpu[01-04]' --matrix -)" 3
	equal "$(printf ',a,b,c,d\na,,,,\nb,9,,,\nc,,9,,\nd,,,9,\n' | ask .rank_count score --hosts 'gpu[01-04]' --matrix -)" 4
	run -0 netloc score --hosts 'gpu[01-04]' --matrix <(printf '1 2 5\n2 3 5\n')
	has "has no rank 0"
}

@test "an unknown host, a bad matrix or more ranks than slots is named, and leaves no file" {
	refused() {
		run -2 netloc place -o out "${@:2}"
		has "$1"
		[[ ! -e out ]]
	}
	refused "no host is called 'gpu17'" --hosts 'gpu[15-17]'
	refused "ragged: row 2 has 1 number, and row 1 has 2" --hosts "$ALL" --matrix <(printf '0 1\n1\n')
	refused "not square" --hosts "$ALL" --matrix <(printf '0 1 1 1\n1 0 1 1\n')
	refused "row 1, column 2: '-1'" --hosts "$ALL" --matrix <(printf '0 -1\n1 0\n')
	refused "at most 16384 ranks" --hosts "$ALL" --matrix <(yes 0 | tr '\n' ' ')
	refused "more ranks than slots: 5 for 4" --hosts gpu01,gpu02 --slots 2 --ranks 5
	refused "more ranks than slots: 9 for 8" --hosts gpu01,gpu02 --ranks 9
	refused "more ranks than slots" --hosts gpu01,gpu02 --ranks 3 -i "$POD.net"
	refused "more ranks than cores" --hosts gpu01,gpu02 --slots 5 --format rankfile
	refused ":2: slots are a number" --hostfile <(printf 'gpu01\ngpu02 slots=x\n')
	refused "cannot choose 3 of 2" --hosts gpu01,gpu02 --choose 3
}

@test "no order or map scores worse than the given one, and each is the same on every run" {
	for seed in 1 2 3 4; do
		hosts=$(printf '%s\n' gpu{01..16} | shuf -n $((4 * seed)) --random-source=<(yes "$seed"))
		for pattern in ring bisection halo all-to-all; do
			job=(--pattern "$pattern" --hosts "$hosts" --slots $((seed % 3 + 1)))
			for format in hostfile slurm; do
				netloc place "${job[@]}" --format "$format" -o placed >/dev/null
				netloc place "${job[@]}" --format "$format" 2>/dev/null | cmp - placed
				{ netloc score "${job[@]}" --json && netloc score --pattern "$pattern" --hostfile placed --json; } |
					jq -es '.[1].share >= .[0].share and .[1].busiest_cable.volume <= .[0].busiest_cable.volume and
						.[1].rank_count == .[0].rank_count' >/dev/null
			done
		done
	done
}

@test "a halo is mapped in compact pieces, and each rank has a core and the adapter beside it" {
	netloc place --hosts "$ALL" --grid 8x8 --json >map
	equal "$(jq -c '[.before.flows, .after.flows, .after.flows_leaving_leaf]' map)" "[256,192,32]"
	equal "$(jq -c '.ranks | [(map([.host, .core]) | unique | length), (map([.core, .device]) | unique)]' map)" \
		'[64,[[0,"mlx5_0"],[1,"mlx5_0"],[2,"mlx5_1"],[3,"mlx5_1"]]]'
	equal "$(ask '.ranks | map(.core)' place --hosts gpu01 --ranks 2)" "[0,2]"
}

@test "--choose takes hosts under one leaf, and passes over a slow one" {
	equal "$(netloc place --hosts "$ALL" --choose 4 --format slurm | xargs)" "gpu01 gpu03 gpu05 gpu07"
	equal "$(netloc place --hosts 'gpu[01-10,12]' --choose 6 --format slurm | xargs)" "gpu02 gpu04 gpu06 gpu08 gpu10 gpu12"
	recable.py rate,gpu0{2,3}:mlx5_1,1xHDR <"$POD.net" >slow.net
	equal "$(netloc place -i slow.net --hosts 'gpu[01-09]' --choose 4 --format slurm | xargs)" "gpu01 gpu05 gpu07 gpu09"
}

where_ranks_run() {
	# shellcheck disable=SC2016 # For the ranks' shell.
	launch_anywhere "$@" \
		sh -c 'echo "rank $OMPI_COMM_WORLD_RANK=$HOST slot=$(hwloc-calc -I core "$(hwloc-bind --get)")"' | sort -V
}

@test "real mpirun launches the hostfile and the rankfile as meant" {
	need_isolation
	netloc place --hosts 'gpu[01-04]' --slots 2 -o hostfile
	equal "$(where_ranks_run --hostfile hostfile -np 8 | cut -d= -f2 | cut -d' ' -f1 | uniq -c | awk '{ print $2, "slots=" $1 }')" "$(cat hostfile)"
	(($(hwloc-calc -N core all) > 1)) || skip "this machine has one core"
	# Two cores whose OS indexes are not their logical ones.
	mkdir -p small/hwloc
	cp "$NETLOC_SOURCE"/*.xml small/
	for host in gpu0{1..4}; do
		lstopo -i 'core:2(indexes=7,3) pu:1(indexes=5,9)' "small/hwloc/$host.xml"
	done
	netloc place -i small --hosts 'gpu[01-04]' --grid 2x4 --format rankfile -o rankfile
	where_ranks_run --rankfile rankfile -np 8 | diff - rankfile
}

@test "--choose gets round a broken route and a crippled uplink where only the whole pod holds the job" {
	chosen() {
		netloc place --format slurm "$@" 2>/dev/null | sort | xargs
	}
	tamper.py "$NETLOC_SOURCE" leaf3,gpu01:mlx5_0,255 leaf3,gpu03:mlx5_0,255 >broken.xml
	run -0 chosen -i broken.xml --hosts "$ALL" --choose 14
	equal "$output" "gpu02 $(echo gpu{04..16})"
	generate.py gpu-pod --rails 1 --groups 3 | recable.py rate,leaf1:{5,6},1xSDR >slow.net
	equal "$(chosen -i slow.net --hosts 'gpu[01-12]' --choose 8)" "$(echo gpu{05..12})"
}

@test "a host that the fast fabric lacks is named, and --choose passes over it and over islands" {
	generate.py --first-guid 1000 gpu-pod --rails 1 --groups 1 --hosts 16 --spines 1 >storage.net
	recable.py remove,gpu03:mlx5_{0,1} <"$POD.net" >compute.net
	run -2 netloc score -i compute.net -i storage.net --hosts "$ALL"
	has "$DEFAULT lacks gpu03; for the slower fabric, give --fabric $DEFAULT-"
	run -0 netloc place -i compute.net -i storage.net --hosts 'gpu[01-05]' --choose 4
	has "passing over what is not on the others' fabric: gpu03" "ranks on $DEFAULT"$'\n'
	generate.py gpu-pod --rails 1 --groups 3 | recable.py cut,leaf1:{5,6} >islands.net
	run -0 netloc place -i islands.net --hosts 'gpu[01-12]' --choose 6
	has "fabric: gpu[01-04]"
}

@test "cables are slow by the fabric's measure, even if all of the job's are" {
	recable.py rate,gpu0{1,3}:mlx5_{0,1},1xHDR <"$POD.net" >slow.net
	equal "$(ask '[.slow_cable_count, .share]' score -i slow.net --hosts gpu01,gpu03)" "[4,0.25]"
}

@test "a hostfile is mapped though one host has fewer ranks, and is refused if it would score worse" {
	python3 -c 'for i in range(15): print(*(9 * (i // 2 % 2 == j // 2 % 2 and i != j) for j in range(15)))' >matrix
	netloc place --hosts 'gpu[01,03,05,07,02,04,06,08]' --slots 2 --matrix matrix -o hostfile
	equal "$(ask .flows_leaving_leaf score --hostfile hostfile --matrix matrix)" 0
	printf '0 0 1 0\n0 0 0 1\n1 0 0 0\n0 1 0 0\n' >matrix
	run -2 netloc place --hosts gpu01,gpu02,gpu01,gpu02 --matrix matrix
	has "scores worse than the given order; choose --format rankfile"
}

@test "on a torus, neighbours in a halo get hosts that the cables keep near" {
	generate.py torus 6 6 --hosts 1 | sed -E 's/node([0-9])([0-9])/node\2\1/g' >torus.net
	hosts=$(ask '.[].name' list hosts -i torus.net | shuf --random-source=<(yes 1))
	ask '[.before.mean_hops, .after.mean_hops]' place -i torus.net --hosts "$hosts" --grid 6x6 >hops
	jq -e '.[0] > 3.5 and .[1] < 2.5' hops
}

@test "a rankfile's lines may come in any order, and settings may follow several names" {
	printf 'rank 2=gpu01 slot=0\nrank 0=gpu05 slot=0\nrank 1=gpu03 slot=0\n' >ranks
	equal "$(netloc place --hostfile ranks --format slurm | xargs)" "gpu05 gpu03 gpu01"
	run -2 netloc score --hostfile <(printf 'rank 0=gpu01\nrank 0=gpu02\n')
	has "rank 0 does not fit: each from 0 to 1 must come once"
	equal "$(ask .host_count score --hostfile <(echo 'gpu01,gpu02 gpu03 max_slots = 4'))" 3
}

@test "the JSON keeps to --device, and a host with more ranks than cores is told" {
	equal "$(ask '.ranks | map(.device) | unique' place --hosts gpu01,gpu02 --slots 4 --device mlx5_1)" '["mlx5_1"]'
	run -0 netloc place --hosts gpu01 --slots 5 --json
	has "gpu01 has more ranks than cores"
}

@test "a failure leaves the file behind a link as it was, and a success leaves the link" {
	echo old >real
	ln -s real link
	run -2 netloc place --hosts gpu01 --slots 5 --format rankfile -o link
	equal "$(cat real)" old
	netloc place --hosts gpu01 -o link
	equal "$(readlink link) $(cat real)" "real gpu01 slots=1"
}

@test "JSON names the pattern as its flag does, and a halo's grid apart" {
	equal "$(ask '[.pattern, .grid]' score --hosts 'gpu[01-08]' --grid 4x2)" '["halo","4x2"]'
	equal "$(ask '[.pattern, .grid]' place --hosts 'gpu[01-08]')" '["ring",null]'
}
