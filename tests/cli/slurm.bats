#!/usr/bin/env bats
# Slurm's topology files, and what the real controller makes of them.
load common

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export PAIRS=$PWD/pairs.net
	generate.py gpu-pod --rails 2 --hosts 8 --alternate >"$PAIRS"
}

# tree ARGUMENT...: the export without its comments.
tree() {
	netloc export "${FORMAT:-slurm}" "$@" | sed -e 's/ *#.*//' -e '/^$/d'
}

# schedule SOURCE PATTERN SIZE...: load the tree of these hosts, and leave in $lines each job's nodes.
schedule() {
	local nodes

	need_isolation
	nodes=$(ask ".[].name | select(test(\"$2\"))" list hosts -i "$1")
	netloc export slurm -i "$1" --hosts "$nodes" -o topology.conf
	# shellcheck disable=SC2016 # For the inner shell.
	run -0 with-slurm topology.conf "$nodes" bash -ec 'for size; do
		said=$(sbatch --test-only -N"$size" --wrap true 2>&1)
		said=${said#* on nodes }
		scontrol show hostnames "${said%% *}" | xargs
	done' sizes "${@:3}"
	equal "$(printf '%s\n' "${lines[@]}" | awk '{ print NF }' | xargs)" "${*:3}"
}

# leaves_of SOURCE HOST...: how many leaves their first rails are on.
leaves_of() {
	netloc list hosts -i "$1" --json | jq --arg names " ${*:2} " \
		'map(select(" \(.name) " | inside($names)).switches[0]) | unique | length'
}

@test "each host is listed once, with rail leaves and spines merged, in fabric order" {
	equal "$(tree -i "$PAIRS")" "$(
		cat <<-'END'
			SwitchName=spine1 Switches=leaf[1,3]
			SwitchName=leaf1 Nodes=gpu[01,03,05,07,09,11,13,15]
			SwitchName=leaf3 Nodes=gpu[02,04,06,08,10,12,14,16]
		END
	)"
}

@test "a rail that is down or unnamed changes nothing, and the unnamed adapters are told" {
	recable.py remove,gpu0{1,4}:mlx5_0 <"$PAIRS" | sed 's/gpu0[35] mlx5_0/MT4123 ConnectX6 Mellanox Technologies/' >net
	equal "$(tree -i net)" "$(tree -i "$PAIRS")"
	run -0 netloc export slurm -i net
	has "warning: 2 adapters left out for lack of a name" "# Left out for lack of a name: adapter 0x0200000001000040 at leaf1:2"
}

@test "names are the same whichever hosts are chosen, and in whichever order the source is" {
	equal "$(tree -i "$PAIRS" --hosts gpu16,gpu02 | xargs)" "SwitchName=spine1 Switches=leaf3 SwitchName=leaf3 Nodes=gpu[02,16]"
	awk -v RS= '{ records[NR] = $0 } END { for (i = NR; i; i--) print records[i] "\n" }' "$PAIRS" >reversed.net
	cmp <(netloc export slurm-yaml -i reversed.net) <(netloc export slurm-yaml -i "$PAIRS")
}

@test "fabrics stay apart, a host is where hosts have most bandwidth, and flags leave out the rest" {
	generate.py --first-guid 1000 gpu-pod --rails 1 --groups 1 --hosts 18 --spines 1 >storage.net
	run -0 netloc export slurm -i storage.net -i "$PAIRS"
	has "no cables join the 2 parts" "leaf1-0200000002000000 Nodes=gpu[01,03" "Nodes=gpu[17-18]"
	equal "$(tree -i storage.net -i "$PAIRS" --hosts 'gpu[01-16]' | grep -c Nodes=)" 2
	equal "$(tree -i storage.net -i "$PAIRS" --fabric "$DEFAULT" | grep Nodes=)" "SwitchName=leaf1 Nodes=gpu[01-18]"
	equal "$(tree -i "$PAIRS" --device '*_1' | grep -o 'Name=leaf.' | xargs)" "Name=leaf2 Name=leaf4"
	run -2 netloc export slurm -i "$PAIRS" --device 'qib*'
	has "no device matches 'qib*'"
}

@test "on two planes, a host whose first is down stays with its neighbours" {
	generate.py gpu-pod --rails 1 | recable.py remove,gpu06:mlx5_0 >first.net
	generate.py --first-guid 1000 gpu-pod --rails 1 | sed -e s/mlx5_0/mlx5_1/ -e s/leaf/edge/ -e s/spine/top/ >second.net
	equal "$(tree -i first.net -i second.net | grep -o 'Nodes=.*' | xargs)" "Nodes=gpu[01-04] Nodes=gpu[05-08]"
}

@test "a host on a spine gets a leaf of its own, and text from the fabric adds no line or key" {
	generate.py fat-tree 6 --tiers 2 | recable.py cut,node01:mlx5_0 join,node01:mlx5_0,spine1:7 |
		sed -e 's/MF0;leaf2:[^"]*/x Nodes=evil\\nSwitchName=y #[1-9]/' -e "s/MF0;leaf[34]:/MF0;$(printf 'a.b%.0s' {1..18}):/" \
			-e 's/node18 mlx5_0/evil,Switches=x y/' >net
	netloc export slurm -i net -o topology.conf
	run -1 grep -vE '^#|^SwitchName=[A-Za-z0-9_-]{1,63} (Nodes|Switches)=[][A-Za-z0-9_,-]+( # [^ ]+)?$' topology.conf
	grep -qx 'SwitchName=spine1-hosts Nodes=node01' topology.conf
	schedule net '^node' 1 3 17
}

@test "Slurm schedules a two-rail pod, and keeps a job that fits a leaf within it" {
	schedule "$PAIRS" . {1..16}
	for size in {1..8}; do
		equal "$(leaves_of "$PAIRS" "${lines[size - 1]}")" 1
	done
}

@test "Slurm schedules a three-level tree" {
	generate.py fat-tree 6 | sed -E 's/node([0-9])([0-9])/node\2\1/g' >net
	schedule net . {1..54}
	equal "$(leaves_of net "${lines[2]}") $(leaves_of net "${lines[8]}")" "1 3"
}

@test "Slurm schedules Selene, whose 458 hosts are in 25 groups" {
	need_real_fabrics
	selene=$REAL_FABRICS/fabrics/selene-compute-2021.ibnd
	schedule "$selene" ^luna 1 2 12 20 21 64 140 141 300 457 458
	equal "$(grep -c Nodes= topology.conf) $(leaves_of "$selene" "${lines[3]}")" "25 1"
	cmp <(grep -o 'Nodes=[^ ]*' topology.conf) \
		<(tree -i "$selene" -i "${selene/compute/storage}" | grep -o 'Nodes=luna[^ ]*')
}

@test "a fabric that is no tree is approximated, labelled so, and scheduled" {
	generate.py dragonfly >net
	run -0 netloc export slurm -i net
	has "is no tree, so this is an approximation" "SwitchName=g2s1-group Switches=g2s[1-4]"
	schedule net . 2 8 40
	equal "$(leaves_of net "${lines[0]}") $(leaves_of net "${lines[1]}")" "1 4"
	generate.py torus 3 4 >net
	schedule net . 2 24
}

@test "blocks are the leaves, with the larger sizes only where Slurm's pairing matches the tree" {
	equal "$(FORMAT=slurm-block tree -i "$PAIRS" --hosts 'gpu[01-07]' | xargs)" \
		"BlockName=leaf1 Nodes=gpu[01,03,05,07] BlockName=leaf3 Nodes=gpu[02,04,06] BlockSizes=3,6"
	equal "$(generate.py fat-tree 8 | FORMAT=slurm-block tree -i - | tail -n 1)" BlockSizes=4,16,128
	equal "$(generate.py fat-tree 6 | FORMAT=slurm-block tree -i - | tail -n 1)" BlockSizes=3
	FORMAT=slurm-yaml run -0 tree -i "$PAIRS"
	has $'- switch: "spine1"\n        children: "leaf[1,3]"' $'block_sizes: [8, 16]\n    blocks:\n      - block: "leaf1"'
}

@test "host lists agree with scontrol on random sets, both ways" {
	need_isolation
	python3 - >net <<-'END'
		import random
		random.seed(1)
		stems = ["n", "gpu-", "r1n", "r01n", "a.b", "", "x9-"]
		names = {f"{random.choice(stems)}{random.randrange(120):0{random.choice([1, 2, 3, 12])}}{random.choice([''] * 9 + ['-ib'])}"
		         for _ in range(250)} | {f"n{i}" for i in range(5, 15)} | {f"n{i:03}" for i in range(95, 105)}
		names = sorted(name for name in names if not name[0].isdigit())[:250]
		print('Switch 254 "S-0000000000000001" # "leaf"')
		for i in range(len(names)):
		    print(f'[{i + 1}] "H-{16 * i + 16:016x}"[1]')
		for i, name in enumerate(names):
		    print(f'\nCa 1 "H-{16 * i + 16:016x}" # "{name} mlx5_0"\n[1] "S-0000000000000001"[{i + 1}]')
	END
	ask '.[] | select(.named).name' list hosts -i net >names
	(($(wc -l <names) > 200))
	echo 'SwitchName=leaf Nodes=n1' >topology.conf
	# shellcheck disable=SC2016 # For the inner shell.
	with-slurm topology.conf n1 bash -eo pipefail -c 'for size in 3 20 60 120 180 250; do
		shuf -n "$size" --random-source=<(yes "$size") names | sort >set
		ours=$(netloc export slurm -i net --hostfile set | sed -n "s/.*Nodes=//p")
		scontrol show hostnames "$ours" | sort | diff - set
		theirs=$(scontrol show hostlist "$(paste -sd, set)")
		[[ $(netloc export slurm -i net --hosts "$theirs" | sed -n "s/.*Nodes=//p") == "$ours" ]]
	done'
}

@test "rails stay merged when most hosts lack one of them, and a server on two leaves merges none" {
	recable.py remove,gpu0{1,3,5}:mlx5_0 remove,gpu{07,09,11}:mlx5_1 <"$PAIRS" >net
	equal "$(tree -i net)" "$(tree -i "$PAIRS")"
	generate.py gpu-pod --rails 1 | sed 's/gpu05 mlx5_0/gpu01 mlx5_1/' >net
	equal "$(tree -i net | grep -c Nodes=)" 2
}

@test "a host that two fabrics spell differently is listed once, on the faster" {
	generate.py --first-guid 1000 gpu-pod --rails 1 --groups 1 --hosts 16 --spines 1 |
		sed -e 's/gpu01 /GPU01 /' -e 's/gpu02 /gpu02.storage /' -e s/leaf/edge/ -e s/spine/top/ >storage.net
	equal "$(tree -i storage.net -i "$PAIRS")" "$(tree -i "$PAIRS")"
}

@test "a block far smaller than the others is told" {
	run -0 netloc export slurm-block -i "$PAIRS" --hosts 'gpu[01-03,05,07,09,11]'
	has "the base size is 1 because of the block leaf3"
}

# hosts_on LEAF:HOST:DEVICE...: a fabric of these adapters, with its leaves under one spine.
hosts_on() {
	python3 - "$@" <<-'END'
		import sys
		cables = [word.split(":") for word in sys.argv[1:]]
		leaves = list(dict.fromkeys(leaf for leaf, _, _ in cables))
		print('Switch 64 "S-00000000000000ff" # "spine1"')
		for i, leaf in enumerate(leaves, 1):
		    print(f'[{i}] "S-{i:016x}"[64]')
		for i, leaf in enumerate(leaves, 1):
		    print(f'\nSwitch 64 "S-{i:016x}" # "{leaf}"\n[64] "S-00000000000000ff"[{i}]')
		    for j, cable in enumerate(cables, 1):
		        if cable[0] == leaf:
		            print(f'[{j}] "H-{256 * j:016x}"[1]')
		for j, (leaf, host, device) in enumerate(cables, 1):
		    print(f'\nCa 1 "H-{256 * j:016x}" # "{host} {device}"\n[1] "S-{leaves.index(leaf) + 1:016x}"[{j}]')
	END
}

leaf_lines() {
	tree -i - | grep Nodes= | sed s/SwitchName=// | xargs
}

@test "groups are formed and named by the leaves that tell hosts apart, not by a storage leaf" {
	equal "$(leaf_lines <"$DATA/cases/storage-leaf.ibnd")" "switch1 Nodes=n[01-02] switch2 Nodes=n[03-04]"
	# It is the first rail, most hosts are on one leaf, and servers have it alone.
	equal "$(hosts_on a:n{1..6}:mlx5_0 x:n{1..5}:mlx5_1 y:n6:mlx5_1 a:oss{1,2}:mlx5_0 | leaf_lines)" \
		"x Nodes=n[1-5] y Nodes=n6 a Nodes=oss[1-2]"
	# There are two of them, and one compute rail.
	equal "$(hosts_on a:n{1..4}:mlx5_4 b:n{1..4}:mlx5_5 x:n{1,2}:mlx5_0 y:n{3,4}:mlx5_0 | leaf_lines)" \
		"x Nodes=n[1-2] y Nodes=n[3-4]"
	# Beside two rails.
	equal "$(hosts_on a:n{1..5}:mlx5_0 w:n{1..3}:mlx5_1 x:n{1..3}:mlx5_2 y:n{4,5}:mlx5_1 z:n{4,5}:mlx5_2 | leaf_lines)" \
		"w Nodes=n[1-3] y Nodes=n[4-5]"
	# One cable of four rails that has strayed to a spare leaf splits nothing.
	equal "$(hosts_on a:n{1..4}:mlx5_0 b:n{1..4}:mlx5_1 c:n{1..4}:mlx5_2 d:n{1..3}:mlx5_3 e:n4:mlx5_3 | leaf_lines)" \
		"a Nodes=n[1-4]"
}

@test "a gateway and a factory description are no nodes" {
	equal "$(leaf_lines <"$DATA/cases/not-hosts.ibnd")" "leaf1 Nodes=n01 leaf2 Nodes=n02"
}

@test "every name comes back unchanged from scontrol, whatever number ends it" {
	need_isolation
	huge=18446744073709551615
	hosts_on "l$huge:n"{1,2}:mlx5_0 l0:n18446744073709551613:mlx5_0 l0:n18446744073709551614:mlx5_0 l0:n0:mlx5_0 \
		"${huge}0:n4294967295:mlx5_0" "$(printf '9%.0s' {1..63}):n4294967296:mlx5_0" "l1:n$huge:mlx5_0" "l0:n${huge}7:mlx5_0" >net
	run -0 netloc export slurm -i net
	has "warning: n$huge is left out" "# n${huge}7 is left out"
	lacks "SwitchName=l1 "
	run -2 netloc export slurm-block -i net --hosts "n$huge"
	for source in net "$DATA/cases/long-number-switch.ibnd"; do
		for format in slurm slurm-block slurm-yaml; do
			FORMAT=$format tree -i "$source" | grep -oP '((Name|Nodes|Switches)=|: ")\K[^ "]+'
		done
	done | sort -u >lists
	(($(wc -l <lists) > 10))
	echo 'SwitchName=leaf Nodes=n1' >topology.conf
	# shellcheck disable=SC2016 # For the inner shell.
	with-slurm topology.conf n1 bash -ec 'while read -r list; do scontrol show hostnames "$list"; done <lists' >back
	equal "$(cat back)" "$(sed 's/n\[1-2\]/n1,n2/' lists | tr , '\n')"
	schedule "$DATA/cases/long-number-switch.ibnd" . 1 2
}

@test "a host called ALL is left out, since Slurm would take it for every node" {
	hosts_on l1:{n1,n2}:mlx5_0 l2:ALL:mlx5_0 l3:{all,n3}:mlx5_0 >net
	for format in slurm slurm-block slurm-yaml; do
		run -0 --separate-stderr netloc export $format -i net
		has "# ALL is left out, since Slurm takes that name for all its nodes" n3
		run -1 grep -iE '^[^#]*\ball\b' <<<"$output"
	done
}
