#!/usr/bin/env bats
# Schedulers' files hold still while hosts and switches come and go.
# shellcheck disable=SC2154 # bats sets $stderr.
load common

# files ARGUMENT...: every scheduler's file of ./snapshot, without comments.
files() {
	for format in slurm slurm-block slurm-yaml kubernetes kueue volcano; do
		netloc export $format -i snapshot "$@" || echo "$format failed"
	done | sed -e 's/ *#.*//' -e '/^$/d'
}

@test "with one host off and another's first rail down, two gathers later, only comments differ" {
	start_lab pod gpu-pod --groups 4 --hosts 16 --rails 2
	on pod netloc gather -o snapshot
	files --hosts 'gpu[01-64]' >before
	grep -x BlockSizes=16,64 before
	for adapter in "gpu06 mlx5_"{0,1} "gpu17 mlx5_0"; do in_pod Unlink "$adapter"; done
	lab route pod
	on pod netloc gather -o snapshot
	on pod netloc gather -o snapshot
	equal "$(counts -i snapshot)" "10 125 0 141 10"
	files --hosts 'gpu[01-64]' | diff before -
	files | diff before -
	run -0 netloc export slurm -i snapshot
	has "# Not in the last scan, and kept where they were: gpu06"
	for host in gpu06 gpu17; do
		equal "$(ask '[.events[].hostlist] | unique' history -i snapshot --hosts $host)" "[\"$host\"]"
	done
	equal "$(ask '.events' history -i snapshot --hosts gpu07)" "[]"
}

@test "so it is for every shape, with hosts, leaves and spines gone" {
	while read -r SHAPE changes; do
		SHAPE=${SHAPE//_/ }
		echo "$SHAPE: $changes"
		rm -rf snapshot
		seen
		files >before 2>/dev/null
		eval "seen $changes; seen $changes"
		files 2>/dev/null | diff before -
	done <<-'END'
		gpu-pod remove,leaf1 remove,spine1
		gpu-pod remove,leaf{5..8}
		fat-tree_4 remove,leaf1 remove,spine3
		fat-tree_4 remove,spine{3,4} remove,leaf{3,4}
		xdr remove,gpu01:mlx5_{0..3} remove,gpu02:mlx5_0
		torus_3_3 remove,node01:mlx5_0
	END
}

@test "a slow link does not move a host to another fabric" {
	seen
	generate.py --first-guid 1000 gpu-pod | sed 's/leaf/edge/g; s/mlx5_/mlx5_1/g' | netloc import - -o snapshot --name second
	files >before
	seen rate,gpu02:mlx5_0,1xHDR
	files | diff before -
}

@test "and for real fabrics, with a host off" {
	need_real_fabrics
	for dump in "$REAL_FABRICS"/fabrics/{selene-compute-2021,ndr-dgx-2025}.ibnd; do
		rm -rf snapshot
		netloc export ibnetdiscover -i "$dump" >whole
		netloc import whole -o snapshot
		files >before 2>/dev/null
		host=$(ask 'max_by(.adapters).name' list hosts -i snapshot)
		ask ".[] | select(.host == \"$host\") | \"H-\" + .guid[2:]" list adapters -i snapshot >ids
		awk -v RS= -v ORS='\n\n' "!/Ca\t[0-9]+ \"($(paste -sd'|' ids))/" whole | grep -vFf ids | netloc import - -o snapshot
		netloc export slurm -i snapshot | grep -x "# Not in the last scan.*: $host"
		files 2>/dev/null | diff before -
	done
}

@test "a group keeps its name when its first switch is forgotten or replaced, also in hwloc" {
	need_plugins
	seen
	files >before
	seen remove,leaf1 remove,spine1
	netloc forget leaf1 spine1 -i snapshot
	seen remove,leaf1 remove,spine1
	files | diff before -
	HWLOC_PLUGINS_PATH=$PLUGINS NETLOC_SOURCE=snapshot NETLOC_HOST=gpu02 run -0 hwloc-client
	has NetlocGroups=leaf1,spine1
	seen replace,leaf1
	files | diff before -
}

@test "a host that is forgotten leaves the files, and one that has moved is in its new place" {
	seen
	moved=()
	for rail in {0..3}; do moved+=("swap,gpu01:mlx5_$rail,gpu08:mlx5_$rail"); done
	seen "${moved[@]}" remove,gpu02:mlx5_{0..3}
	netloc forget gpu02 -i snapshot
	run -0 netloc export slurm -i snapshot
	has "leaf1 Nodes=gpu[03-04,08] " "leaf5 Nodes=gpu[01,05-07] "
}

@test "a host that was never seen is reported, and the rest is written" {
	seen
	run -1 --separate-stderr netloc export slurm -i snapshot --hosts 'gpu[01-10]' -o topology.conf
	[[ $stderr == *"left out, since no scan has seen them: gpu[09-10]" ]]
	grep -F 'Nodes=gpu[05-08]' topology.conf
	run -1 netloc export kubernetes -i snapshot --hosts gpu01,login1
	has $'name: "login1"\n  labels: {}'
	cp topology.conf before
	run -2 netloc export slurm -i snapshot --hosts login1 -o topology.conf
	cmp before topology.conf
}

@test "--block-sizes sets the sizes, and takes only what Slurm does" {
	seen
	netloc export slurm-block -i snapshot --block-sizes 2,8 | grep -x BlockSizes=2,8
	netloc export slurm-yaml -i snapshot --block-sizes 2,8 | grep -F 'block_sizes: [2, 8]'
	run -0 netloc export slurm-block -i snapshot --block-sizes 8
	has "the block leaf1 has 4 hosts"
	for sizes in 0 4,12 8,4 '4,' x; do
		run -2 netloc export slurm-block -i snapshot --block-sizes "$sizes"
		has "--block-sizes takes"
	done
	run -2 netloc export slurm -i snapshot --block-sizes 4
}

@test "Kueue's levels are the labels' keys from the widest, and --labels sets both" {
	SHAPE="fat-tree 4" seen
	equal "$(netloc export kueue -i snapshot | sed -n 's|.*nodeLabel: ".*/\(.*\)"|\1|p' | xargs)" "tier-2 tier-1 tier-0 hostname"
	equal "$(netloc export kueue -i snapshot --labels a.b/leaf,spine | sed -n 's/.*nodeLabel: //p' | xargs)" \
		"spine a.b/leaf kubernetes.io/hostname"
	equal "$(netloc export kubernetes -i snapshot --hosts node05 --labels a.b/leaf,spine | tail -n 2 | xargs)" \
		"a.b/leaf: leaf3 spine: spine3"
	for keys in 'a b' a,a A.b/c kubernetes.io/hostname 'x"' ''; do
		run -2 netloc export kubernetes -i snapshot --labels "$keys"
		has --labels
	done
}

@test "Volcano's HyperNodes are Slurm's switches, each member with one parent" {
	SHAPE="fat-tree 4" seen
	netloc export volcano -i snapshot >objects
	equal "$(sed -n 's/^  name: "\(.*\)"/\1/p' objects | sort | xargs)" \
		"$(netloc export slurm -i snapshot | sed -n 's/^SwitchName=\([^ ]*\).*/\1/p' | sort | xargs)"
	equal "$(sed -n 's/^  tier: //p' objects | sort | uniq -c | xargs)" "8 1 4 2 1 3"
	equal "$(grep '^        name:' objects | sort -u | wc -l) $(grep -c '^        name:' objects)" "28 28"
}
