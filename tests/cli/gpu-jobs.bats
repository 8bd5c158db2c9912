#!/usr/bin/env bats
# score and place for GPU jobs: pinned rails, --parallel, both routings, and swaps.
load common

# snapshot NAME SHAPE...
snapshot() {
	start_lab "$PWD/$1-lab" "${@:2}"
	lab hosts "$1-lab"
	on "$1-lab" netloc gather -o "$1" --hwloc-dir "$1-lab/hosts"
	lab down "$1-lab"
}

# POD has 32 hosts of 8 rails, and is not oversubscribed. THIN is, 4:1.
setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export POD=$PWD/pod THIN=$PWD/thin TREE=$PWD/tree
	snapshot pod gpu-pod --groups 4 --hosts 8 --rails 8 --spines 8
	snapshot thin gpu-pod --groups 2 --hosts 8 --rails 2 --spines 2 --alternate
	snapshot tree fat-tree 4 --hosts 3
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export NETLOC_SOURCE=$POD
	printf '%s\n' gpu{01..32} | shuf --random-source=<(yes 7) >shuffled
	for ((rank = 0; rank < 256; rank++)); do echo "$rank $(((rank + 8) % 256)) 1"; done >rings
}

@test "eight rings on a shuffled pod reach a full share, which their routes bear out" {
	netloc place --hostfile shuffled --matrix rings --rails pinned --json >placed
	equal "$(jq -c '[.rails, .before.share < 1, .after.share]' placed)" '["pinned",true,1]'
	jq -e 'all(.ranks[]; .device == "mlx5_\(.rank % 8)" and .rail == .rank % 8 and .local_rank == .rail)' placed
	mapfile -t hosts < <(jq -r '.ranks[].host' placed | uniq)
	for i in "${!hosts[@]}"; do
		netloc route "${hosts[i]}" "${hosts[(i + 1) % 32]}" --json
	done | jq -sc '[.[].routes[]] | [length, (map(.cables[].from) | group_by(.) | map(length) | max)]' >walked
	equal "$(cat walked)" "[256,1]"
}

@test "for seeded jobs, each share is that of the printed assignment, and no swap raises it" {
	run -0 job_oracle.py shares "$POD" 4
	for source in "$THIN" "$TREE"; do
		run -0 job_oracle.py swaps "$source" 10
		[[ ${lines[-1]} == [1-9]*" of 10 are below a full share" ]]
	done
}

@test "no swap raises the share of striped traffic either, by the tables, adaptively, or without tables" {
	hosts=(node{01,04,07,10,02,05,08,03,06,09})
	python3 -c 'for i in range(10): print(*(5 + (i * 7 + j * j) % 5 for j in range(10)))' >matrix
	recable.py cut,leaf{1,3}:4 <"$TREE-lab.net" >uneven.net
	for way in "-i $TREE --routing tables" "-i uneven.net --routing adaptive" "-i uneven.net"; do
		read -ra job <<<"$way --matrix matrix"
		mapfile -t placed < <(netloc place "${job[@]}" --hosts "${hosts[*]}" --format slurm 2>/dev/null)
		netloc score "${job[@]}" --hosts "${placed[*]}" --json >scores
		for ((i = 0; i < 10; i++)); do
			for ((j = 0; j < i; j++)); do
				order=("${placed[@]}")
				order[i]=${placed[j]} order[j]=${placed[i]}
				netloc score "${job[@]}" --hosts "${order[*]}" --json
			done
		done >>scores
		equal "$(jq -sc 'map(.share) | [length, .[0] < 1, max <= .[0] + 1e-9]' scores)" "[46,true,true]"
	done
}

@test "a search that is too large says that it ran out of time" {
	generate.py fat-tree 12 --hosts 12 >large.net
	python3 -c 'import random
dice = random.Random(1)
for rank in range(864 * 30): print(rank % 864, dice.randrange(864), dice.randint(1, 99))' >matrix
	run -0 netloc place -i large.net --hosts 'node[001-864]' --matrix matrix -o hostfile
	has "ran out of time"
	run -0 netloc place --hostfile shuffled -o hostfile
	lacks "ran out"
}

@test "a rank sends by its own adapter, so one busy rank cannot borrow the others'" {
	echo '0 8 100' >one
	job=(--hosts 'gpu01,gpu09' --slots 8 --matrix one)
	equal "$(ask '[.flows, .busiest_cable.volume]' score "${job[@]}")" "[8,12.5]"
	equal "$(ask '[.flows, .busiest_cable.volume, .share]' score "${job[@]}" --rails pinned)" "[1,100,1]"
	echo '0 9 100' >one
	equal "$(ask .max_hops score --hosts gpu01,gpu02 --slots 8 --matrix one --rails pinned)" 3
	python3 -c 'for i in range(20): print(*[1] * 20)' >all
	for traffic in '--matrix all' '--pattern all-to-all'; do
		# shellcheck disable=SC2086 # A flag and its value.
		ask '[.flows, .flows_leaving_leaf, .busiest_cable.volume, .share]' \
			score --hostfile <(printf 'gpu01:11\ngpu02:3\ngpu09:6\n') --rails pinned $traffic
	done | uniq -c | grep -E '^ *2 '
}

@test "a rail that is down or slow lowers a pinned share, and moves no other rank" {
	job=(--hosts 'gpu[01-04]' --parallel 'tp=8,dp=4')
	recable.py remove,gpu02:mlx5_3 <"$POD-lab.net" >down.net
	recable.py rate,gpu02:mlx5_3,1xHDR <"$POD-lab.net" >slow.net
	devices='[.after.share, (.ranks | map(select(.host == "gpu02").rail) | join(""))]'
	equal "$(ask "$devices" place -i down.net "${job[@]}")" '[0.5,"01244567"]'
	equal "$(ask "$devices" place -i slow.net "${job[@]}")" '[0.25,"01234567"]'
	equal "$(ask "$devices" place -i down.net --hwloc-dir "$POD-lab/hosts" "${job[@]}")" '[0.5,"01204567"]'
}

@test "a pinned share is low also if every host has lost a rail, and --choose claims what score finds" {
	recable.py remove,gpu02:mlx5_3 remove,gpu03:mlx5_7 <"$POD-lab.net" >down.net
	for hosts in gpu02,gpu03 gpu01,gpu02,gpu03; do
		equal "$(ask .share score -i down.net --hosts "$hosts" --parallel tp=8)" 0.5
		equal "$(ask .share score -i down.net --hwloc-dir "$POD-lab/hosts" --hosts "$hosts" --parallel tp=8)" 0.5
	done
	job=(-i down.net --pattern bisection --rails pinned)
	claimed=$(ask .after.share place "${job[@]}" --hosts 'gpu[01-03,09,17]' --slots 8 --choose 3)
	netloc place "${job[@]}" --hosts 'gpu[01-03,09,17]' --slots 8 --choose 3 -o hostfile
	equal "$(ask .share score "${job[@]}" --hostfile hostfile)" "$claimed"
}

@test "--parallel shows each phase under both routings, and takes dp from the GPUs" {
	run -0 netloc score -i "$THIN" --hosts 'gpu[01-16]' --parallel tp=2,pp=2
	has "parallel tp=2,dp=8,pp=2 of 32 ranks, pinned to rails" "share with adaptive routing" "does not tell whether"
	[[ $output =~ tp\ +in\ hosts ]]
	equal "$(ask '[.pattern, .parallel.dp, (.phases[] | [.name, .flows, .shares.adaptive])]' \
		score -i "$THIN" --hosts 'gpu[01-16]' --parallel tp=2,pp=2)" \
		'["parallel",8,["tp",0,1],["dp",32,0.25],["pp",32,1]]'
	SLURM_JOB_NODELIST='gpu[01-04]' SLURM_TASKS_PER_NODE='1(x4)' SLURM_NTASKS=4 \
		run -0 ask '[.rank_count, .host_count]' score --parallel tp=8
	equal "$output" "[32,4]"
	run -0 netloc score --hosts 'gpu[01-04]' --slots 64 --parallel tp=8,dp=4
	has "gpu01 has 64 slots for 8 GPUs"
	equal "$(ask '[.after.host_count, .after.max_hops, (.ranks | map(.local_rank == .rank % 8) | all)]' \
		place --hostfile shuffled --parallel tp=4,dp=11)" "[6,1,true]"
}

@test "bad sizes are named" {
	refused() {
		run -2 netloc place --hosts 'gpu[01-04]' "${@:2}"
		has "$1"
	}
	refused "not 'xp'" --parallel tp=8,xp=2
	refused "tp takes 1 to" --parallel tp=0
	refused "has tp twice" --parallel tp=2,tp=4
	refused "at most 1000000 ranks" --parallel tp=1000000,cp=1000000,dp=1000000,pp=1000000
	refused "ep=3 must divide cp x dp, which is 4" --parallel tp=8,ep=3
	refused "32 ranks cannot be divided" --parallel tp=3
	refused "more ranks than GPUs: 64 for 32" --parallel tp=8,dp=8
	refused "gives 32 ranks, not 16" --parallel tp=8,dp=4 --ranks 16
	refused "leave out --pattern" --parallel tp=8 --pattern ring
	refused "striped or pinned, not 'both'" --rails both
	refused "equally many ranks" --parallel tp=4,dp=3 --format torchrun
	run -2 netloc place --hosts gpu01,gpu02,gpu01,gpu02 --rails pinned
	has "choose --format rankfile or slurm"
}

@test "the order is said not to matter only where shuffled ones score the same" {
	run -0 netloc place --hostfile shuffled --parallel tp=8,pp=2 -o hostfile
	has "With adaptive routing the order does not matter here"
	run -0 netloc place --hostfile shuffled --parallel tp=8,pp=2 --routing adaptive -o hostfile
	has "The order does not matter here"
	lacks "share by the static tables"
	# The given order is the best here, but others are worse.
	run -0 netloc place -i "$THIN" --hosts 'gpu[01,03,05,07,09,11,13,15,02,04,06,08,10,12,14,16]' -o hostfile
	[[ $output =~ bandwidth\ +100%\ +100% ]]
	lacks "does not matter"
	run -0 netloc place --hostfile <(printf 'gpu%s\n' 04:2 07:2 15:4 32:4 20:4) --parallel pp=2 -o hostfile
	lacks "does not matter"
}

@test "where the routing is unknown, the result is below the given order by neither" {
	for seed in {1..12}; do
		for source in "$THIN" "$TREE"; do
			python3 -c 'import random, sys
dice = random.Random(sys.argv[1])
for _ in range(24): print(dice.randrange(14), dice.randrange(14), dice.randint(1, 9))' "$seed" >matrix
			ask '.[].name' list hosts -i "$source" | shuf -n 14 --random-source=<(yes "$seed") >hosts
			netloc place -i "$source" --hostfile hosts --matrix matrix --ranks 14 --json
		done
	done | jq -es 'all(.[]; .after.shares.tables >= .before.shares.tables - 1e-9 and
		.after.shares.adaptive >= .before.shares.adaptive - 1e-9)'
}

@test "a list of 'from to bytes' is the matrix that it stands for, however it is saved" {
	printf '0 4 0 0\n0 0 3 0\n2 0 0 0\n7 0 0 0\n' >square
	job=(score --hosts 'gpu[01,02,09,10]' --rails pinned --matrix)
	ask . "${job[@]}" square >expected
	for text in '0 1 4\n1 2 3\n2 0 2\n3 0 7\n' '3 0 7\n0 1 1\n# again\n0 1 3\n1 2 3\n2 2 9\n2 0 2' \
		'\xef\xbb\xbf"From";"To";"Bytes"\r\n0;1;4\r\n1;2;3\r\n2;0;2\r\n3;0;7e0\r\n'; do
		printf %b "$text" | ask . "${job[@]}" - | diff - expected
	done
	printf '0 1 5\n1 3 5\n3 0 5\n' >three
	run -0 netloc "${job[@]}" three
	has "taken as a square matrix" "of 3 ranks"
	equal "$(sed '1i src dst size' three | ask .rank_count "${job[@]}" -)" 4
	equal "$(echo 0 1 5 | ask .rank_count "${job[@]}" - --ranks 4)" 4
	for bad in '0 1.5 4\n:ranks are whole' '0 1 4\n1 2\n:row 2 has 2 numbers' 'from to bytes\n0 1\n:not every row is' \
		'from to\n0 1\n:not every row is' '0 1000000 4\n:below 1000000' 'from to bytes\n:no number'; do
		run -2 netloc "${job[@]}" <(printf %b "${bad%:*}")
		has "${bad#*:}"
	done
}

@test "every rank has a device, also on a host with more slots than cores or without hwloc XML" {
	for source in "$POD" "$POD-lab.net"; do
		for rails in striped pinned; do
			netloc place -i "$source" --hosts gpu01,gpu09 --slots 16 --rails "$rails" --json 2>/dev/null >placed
			equal "$(jq -c '.ranks | group_by([.host, .device]) | [length, (map(length) | unique)]' placed)" "[16,[2]]"
		done
	done
}

@test "a pinned rank gets its part of the cores beside its GPU, or all where they are unknown" {
	equal "$(netloc place -i "$THIN" --hosts gpu01 --parallel tp=2 --format rankfile 2>/dev/null | xargs)" \
		"rank 0=gpu01 slot=0-1 rank 1=gpu01 slot=2-3"
	equal "$(ask '.ranks | map(.core)' place -i "$THIN" --hosts gpu01 --slots 4 --rails pinned)" "[0,2,1,3]"
	equal "$(netloc place -i "$THIN-lab.net" --hosts gpu01 --rails pinned --format rankfile 2>/dev/null)" "rank 0=gpu01 slot=*"
	need_real_fabrics
	cable_up "$REAL_FABRICS/hosts/summit-h17n08.hwloc.xml" >summit.ibnd
	equal "$(ask '.ranks | map("\(.device) \(.core)+\(.core_count)") | join(" ")' place -i summit.ibnd \
		--hwloc-dir "$REAL_FABRICS/hosts/summit-h17n08.hwloc.xml" --hosts h17n08 --parallel tp=6)" \
		"mlx5_0 0+7 mlx5_1 7+7 mlx5_0 14+7 mlx5_2 21+7 mlx5_3 28+7 mlx5_2 35+7"
}

@test "real mpirun and srun start each rank on the host that place gave it" {
	need_isolation
	job=(place -i "$THIN" --hosts 'gpu04,gpu01,gpu02,gpu03' --parallel 'tp=2,pp=2')
	ask '.ranks[] | "\(.rank) \(.host) \(.local_rank)"' "${job[@]}" >expected
	[[ $(cut -d' ' -f2 expected) != "$(cut -d' ' -f2 expected | sort)" ]]
	# shellcheck disable=SC2016 # For the ranks' shell.
	by_mpirun='echo $OMPI_COMM_WORLD_RANK $HOST $OMPI_COMM_WORLD_LOCAL_RANK' by_srun='echo $SLURM_PROCID $SLURMD_NODENAME $SLURM_LOCALID'
	netloc "${job[@]}" -o hostfile
	launch_anywhere --hostfile hostfile -np 8 sh -c "$by_mpirun" | sort -n | diff - expected
	netloc place -i "$THIN-lab.net" "${job[@]:3}" --format rankfile -o rankfile
	launch_anywhere --rankfile rankfile -np 8 sh -c "$by_mpirun" | sort -n |
		awk '{ print "rank " $1 "=" $2 " slot=*" }' | diff - rankfile
	netloc "${job[@]}" --format slurm -o tasks
	netloc export slurm -i "$THIN" --hosts 'gpu[01-04]' -o topology.conf
	SLURMD=yes SLURM_HOSTFILE=tasks with-slurm topology.conf "$(echo gpu0{1..4})" \
		srun -m arbitrary -n 8 sh -c "$by_srun" | sort -n | diff - expected
	equal "$(netloc "${job[@]}" --format torchrun 2>/dev/null)" "$(uniq tasks)"
}

@test "place warns where mpirun would move its own host to the front" {
	need_isolation
	ISOLATED_NAME=gpu02 run -0 isolated netloc place --hosts 'gpu[01-04]' -o hostfile
	has "start it on gpu01"
	ISOLATED_NAME=gpu01 run -0 isolated netloc place --hosts 'gpu[01-04]' -o hostfile
	lacks mpirun
}

@test "draw lays the load of the worst phase" {
	netloc draw -i "$THIN" --hosts 'gpu[01-16]' --parallel tp=2,pp=2 --routing adaptive -o job.svg
	run -0 xmllint --xpath 'normalize-space(/)' job.svg
	# In the last phase, pp, all cables that carry anything would be equally busy.
	has "25% of full bandwidth in its worst phase, dp" "0 to 25% of the busiest"
}
