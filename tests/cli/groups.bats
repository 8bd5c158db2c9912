#!/usr/bin/env bats
# What a program learns of its host's place: its groups, its HCAs' distances, and what it filtered out.
load common

setup_file() {
	start_pod
	lab down "$POD"
	export GROUPS_OF=$PWD/groups
	build_against_library cc "$GROUPS_OF" "$TOP/tests/library/groups.c"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HWLOC_PLUGINS_PATH=$PLUGINS HWLOC_ANNOTATE_GLOBAL_COMPONENTS=1
}

# Each host of the Slurm tree of a source, with the switches above it from the lowest.
slurm_groups() {
	netloc export slurm -i "$1" 2>/dev/null | python3 -c '
import re, sys
parents, hosts = {}, []
for name, kind, members in re.findall(r"(?m)^SwitchName=(\S+) (\w+)=(\S+)", sys.stdin.read()):
    for stem, ranges in re.findall(r"([^,\[]+)(?:\[(.*?)\])?", members):
        ends = [part.split("-") for part in ranges.split(",") if part]
        numbers = [f"{n:0{len(e[0])}}" for e in ends for n in range(int(e[0]), int(e[-1]) + 1)]
        for member in [stem + number for number in numbers or [""]]:
            parents[kind, member] = name
            hosts += [member] * (kind == "Nodes")
for host in hosts:
    path = [parents["Nodes", host]]
    while ("Switches", path[-1]) in parents:
        path.append(parents["Switches", path[-1]])
    print(host, ",".join(path))' | sort
}

# The library's names are Slurm's, and its numbers go with them one to one.
agrees_with_slurm() {
	slurm_groups "$1" >expected
	[[ -s expected ]]
	cut -d' ' -f1 expected | xargs "$GROUPS_OF" "$1" >found
	cut -d' ' -f1,2 found | diff - expected
	for field in 2 3; do
		equal "$(cut -d' ' -f$field found | tr , '\n' | sort -u | wc -l)" "$(cut -d' ' -f2 expected | tr , '\n' | sort -u | wc -l)"
	done
}

@test "a host's groups are those of Slurm's tree, in a dump and in a snapshot" {
	for shape in "fat-tree 4" "gpu-pod --groups 3" directors xdr "torus 3 3" dragonfly; do
		# shellcheck disable=SC2086 # The shape is several arguments.
		generate.py $shape >net
		agrees_with_slurm net
		rm -rf snapshot
		netloc import net -o snapshot
		agrees_with_slurm snapshot
	done
}

@test "so they are on real fabrics" {
	need_real_fabrics
	for name in selene-compute-2021 ndr-dgx-2025; do
		agrees_with_slurm "$REAL_FABRICS/fabrics/$name.ibnd"
	done
}

@test "and after a second fabric with the same names is stored, and a host is left with only that" {
	generate.py gpu-pod --rails 1 >first
	generate.py --first-guid 4096 gpu-pod --rails 1 | sed 's/mlx5_0/mlx5_1/' >second
	netloc import first -o snapshot --name a
	netloc import second -o snapshot --name b
	agrees_with_slurm snapshot
	grep '^gpu02 leaf1-0200' found
	cp found before
	recable.py remove,gpu02:mlx5_0 <first | netloc import - -o snapshot
	agrees_with_slurm snapshot
	diff found before
	netloc index snapshot
	agrees_with_slurm snapshot
}

@test "NetlocGroup holds while any rail is up, where NetlocSwitch does not" {
	need_plugins
	export NETLOC_HOST=gpu02 HWLOC_SYNTHETIC=pu:1 NETLOC_SOURCE=$SNAPSHOT
	run -0 hwloc-client
	has $'NetlocSwitch=leaf1\n' $'NetlocGroup=leaf1\n' NetlocGroups=leaf1,spine1
	recable.py cut,gpu02:mlx5_{0..2} <"$POD.net" >net
	NETLOC_SOURCE=net run -0 hwloc-client
	has $'NetlocSwitch=leaf4\n' $'NetlocGroup=leaf1\n' NetlocGroups=leaf1,spine1
}

# The matrix of gpu06 in a source, through hwloc_distances_get_by_name().
hops() {
	NETLOC_SOURCE=$1 HWLOC_XMLFILE=${2:-$POD/hosts/gpu06.xml} hwloc-client keep-all | sed -n 's/^NetlocHops //p' | xargs
}

@test "a matrix tells the switches between this host's HCAs" {
	need_plugins
	equal "$(hops "$SNAPSHOT")" "mlx5_0 0 3 3 3 mlx5_1 3 0 3 3 mlx5_2 3 3 0 3 mlx5_3 3 3 3 0"
	recable.py cut,gpu06:mlx5_{1,2} join,gpu06:mlx5_1,leaf5:7 cut,leaf8:{5,6} <"$POD.net" >net
	equal "$(hops net)" "mlx5_0 0 1 255 mlx5_1 1 0 255 mlx5_3 255 255 0"
	recable.py cut,gpu06:mlx5_{1..3} <"$POD.net" >net
	equal "$(hops net)" ""
	netloc annotate -i "$SNAPSHOT" "$POD/hosts/gpu06.xml" -o once.xml
	equal "$(hops "$SNAPSHOT" once.xml)" "$(hops "$SNAPSHOT")"
}

@test "this host's IBAdapter objects name their OS devices, and what is near them" {
	netloc annotate -i "$SNAPSHOT" "$POD/hosts/gpu06.xml" --scope near -o near.xml
	run -0 hwloc-info -i near.xml misc=gpu06:mlx5_2
	has "OSDevice = mlx5_2" "PCIBusID = 0000:07:01.0" "CPUs = 2-3" "NUMANodes = 1"
	equal "$(grep -c OSDevice near.xml)" 4
}

@test "a program that filters out Misc objects is told that its scope needs them" {
	need_plugins
	export NETLOC_SOURCE=$SNAPSHOT HWLOC_XMLFILE=$POD/hosts/gpu06.xml
	for scope in near fabric summary; do
		NETLOC_SCOPE=$scope run -0 hwloc-client
		has "NetlocWarning=scope $scope needs Misc objects" Misc=0
		lacks "warning:"
	done
	NETLOC_SCOPE=near NETLOC_LOG_LEVEL=warning run -0 hwloc-client
	has "warning: scope near needs Misc objects"
	NETLOC_SCOPE=near run -0 hwloc-client keep-all
	lacks NetlocWarning
	run -0 hwloc-client
	lacks NetlocWarning
}
