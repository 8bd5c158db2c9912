#!/usr/bin/env bats
load common

# shape ARGUMENT...: hosts, switches, cables and tiers of a generated fabric.
shape() {
	start_lab sim "$@"
	on sim netloc gather -o out >/dev/null
	ask '.fabrics[0] | [.hosts, .switches, .cables, .tiers]' info -i out
}

@test "a three-tier fat tree" {
	equal "$(shape fat-tree 4)" "[16,20,48,3]"
	equal "$(ask '.[13].coords' list hosts -i out)" 3.0.1
}

@test "a two-tier fat tree" {
	equal "$(shape fat-tree 6 --tiers 2)" "[18,9,36,2]"
}

@test "a torus has no tiers, and info says so" {
	equal "$(shape torus 4 4 2)" "[64,32,144,null]"
	equal "$(ask 'map(.coords) | unique' list hosts -i out)" "[null]"
	run -0 netloc info -i out
	has "torus, 4x4x2"
	lacks tiers
}

@test "a dragonfly has no tiers" {
	equal "$(shape dragonfly)" "[40,20,80,null]"
}

@test "opensm is not started unless the simulator's device is the only one" {
	generate.py fat-tree 2 >net
	lab up sim net
	mkdir bin
	printf '#!/bin/sh\necho ibsim0; echo mlx5_0\n' >bin/ibstat
	chmod +x bin/ibstat
	PATH=$PWD/bin:$PATH run -2 lab route sim
	has "not starting opensm"
	[[ ! -e sim/opensm/log ]]
	PATH=$PWD/bin:$PATH run -2 lab start-sm sim node01
	has "not starting opensm"
}

@test "down stops the simulator and its opensm, and nothing runs without it" {
	generate.py fat-tree 2 >net
	lab up sim net
	pid=$(cat sim/pid)
	manager=$(lab start-sm sim node01)
	grep -q opensm "/proc/$manager/cmdline"
	lab down sim
	run ! grep -qs opensm "/proc/$manager/cmdline"
	run ! grep -qs ibsim "/proc/$pid/cmdline"
	run -2 lab run sim true
	has "no simulator"
}
