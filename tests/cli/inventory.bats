#!/usr/bin/env bats
# What a scan reads besides cables and tables: subnet managers, adaptive routing, firmware, P_Keys.
load common

# The SM_Key, in hex.
KEY=5ec2e7a1b3d4f698
SWITCHES='MF0*=27.2010.6102,MT_0000000063'
ADAPTERS='*=20.39.1002,MT_0000000223'

setup_file() {
	start_pod
}

# A pod of the test's own, in ./sim.
start_sim() {
	generate.py gpu-pod >sim.net
	lab up sim sim.net
}

start_two_managers() {
	start_sim
	lab start-sm sim gpu02 --priority 10 --smkey "0x$KEY" >master
	lab start-sm sim gpu07 --priority 3 --smkey "0x$KEY" >standby
}

managers() {
	ask 'map("\(.name) \(.sm_state) \(.sm_priority)") | join(", ")' list managers -i "$1"
}

# vendors RULES COMMAND...: on the pod, with the stand-in for Mellanox's attributes.
vendors() {
	SHIM_VENDOR=$1 SHIM_LOG=$PWD/log LAB_PRELOAD=$SHIM on "$POD" netloc "${@:2}"
}

sent() {
	awk -v attribute="$1" '$3 == attribute { count++ } END { print count + 0 }' log
}

changes() {
	ask '.changes[] | select(.kind != "rerouted") | "\(.kind): \(.message)"' diff "$@"
}

holds_key() {
	KEY=$KEY python3 - "$@" <<-'END'
		import os, sys
		key = bytes.fromhex(os.environ["KEY"])
		orders = [key, key[::-1]]
		texts = [order.hex() for order in orders] + [key.hex(":", 2)]
		texts += [str(int.from_bytes(order, "big")) for order in orders]
		forms = orders + [form.encode() for text in texts for form in (text, text.upper())]
		sys.exit(not any(form in open(path, "rb").read() for path in sys.argv[1:] for form in forms))
	END
}

@test "two resident opensm are master and standby, and diff sees the master move" {
	start_two_managers
	run -0 on sim netloc gather -o out
	equal "$(managers out)" "gpu02:mlx5_0 master 10, gpu07:mlx5_0 standby 3"
	equal "$(ask '.fabrics[0].managers' info -i out)" 2
	equal "$(ask '.[0] | "\(.lid) \(.port_guid)"' list managers -i out)" \
		"$(on sim sminfo | sed -E 's/.*lid ([0-9]+) sm guid 0x(\w+),.*/\1 0x0\2/')"
	validate "out/$DEFAULT-nodes.xml"
	run -0 netloc check -i out --all
	lacks subnet-manager
	lab stop-sm sim gpu07
	on sim netloc gather -o out
	equal "$(changes -i out)" "subnet-manager: the manager on gpu07:mlx5_0 (standby) is gone"
	lab stop-sm sim gpu02
	lab start-sm sim leaf3 --priority 1
	on sim netloc gather -o out
	equal "$(managers out)" "leaf3 master 1"
	equal "$(changes -i out)" "subnet-manager: the manager on gpu02:mlx5_0 (master) is gone
subnet-manager: the master moved from gpu02:mlx5_0 to leaf3"
	equal "$(changes sim.net out)" ""
}

@test "the SM_Key reaches no file, no log and no pipe" {
	start_two_managers
	# The simulated wire does carry it.
	on sim smpdump "$(on sim sminfo | cut -d' ' -f4)" 0x20 | tr -d ' \n' >wire
	holds_key wire
	install_privately
	scanner=$PWD/prefix/libexec/hwloc-netloc/netloc-scanner
	mv "$scanner" "$scanner.real"
	# shellcheck disable=SC2016 # This is a script.
	printf '#!/bin/bash\n"$0.real" 2>>stderr | tee -a pipe\n' >"$scanner"
	chmod +x "$scanner"
	on sim netloc gather -o out --inventory --counters --json --log-level debug >stdout 2>log
	equal "$(managers out)" "gpu02:mlx5_0 master 10, gpu07:mlx5_0 standby 3"
	grep -q "gpu07 mlx5_0" pipe
	netloc export json -i out >json
	run -1 holds_key out/*.xml out/*.idx stdout stderr log pipe json
}

@test "a manager whose answer is lost, or that hangs, is no-answer and no gap" {
	start_two_managers
	SHIM_LATE=0x20 LAB_PRELOAD=$SHIM run -0 on sim netloc gather -o out --retries 0
	equal "$(managers out)" "gpu02:mlx5_0 no-answer null, gpu07:mlx5_0 no-answer null"
	kill -STOP "$(<master)"
	run -0 on sim netloc gather -o out --timeout 200
	equal "$(managers out)" "gpu07:mlx5_0 standby 3, gpu02:mlx5_0 no-answer null"
	equal "$(changes -i out)" "subnet-manager: the manager on gpu07:mlx5_0 went from no-answer to standby"
	run -1 netloc check -i out
	has subnet-manager "gpu02:mlx5_0 does not answer"
}

@test "no manager is told apart from a source that does not tell" {
	run -0 netloc list managers -i "$SNAPSHOT"
	has "no subnet manager runs on $DEFAULT"
	equal "$(managers "$SNAPSHOT")" ""
	run -2 netloc list managers -i "$POD.net"
	has "does not tell of subnet managers"
	run -2 netloc list partitions -i "$SNAPSHOT"
	has "does not tell of P_Keys" "gather --inventory"
	start_lab sim gpu-pod
	lab console sim "Error \"$(lab id sim leaf8)\" 100"
	run -1 on sim netloc gather -o out
	run -2 netloc list managers -i out
}

# port_guids HOSTS MEMBERSHIP: their adapters, for opensm's partitions.conf.
port_guids() {
	ask "map(select(.name | test(\"^($1):\")).port_guid + \"=$2\") | join(\", \")" list ports -i "$SNAPSHOT"
}

@test "opensm's partitions are listed with their members, and diff tells who joined" {
	start_sim
	cat >partitions <<-END
		Default=0x7fff: ALL=limited, SELF=full;
		red=0x0011: $(port_guids 'gpu0[1-3]' full), $(port_guids gpu08 limited);
	END
	lab route sim --Pconfig "$PWD/partitions"
	run -0 on sim netloc gather -o out --inventory
	equal "$(netloc list partitions -i out --no-header | xargs -L 1)" \
		$'0x0011 12 4 0 gpu[01-03] gpu08\n0x7fff 1 41 10 gpu01 gpu[01-08]'
	equal "$(ask '.[0].members | [length, .[-1].name, .[-1].membership]' list partitions -i out)" \
		'[16,"gpu08:mlx5_3","limited"]'
	equal "$(on sim netloc list partitions -i live)" "$(netloc list partitions -i out)"
	validate "out/$DEFAULT-nodes.xml"
	sed -i "s/^red=0x0011: /&$(port_guids 'gpu0[56]' full), /" partitions
	lab route sim --Pconfig "$PWD/partitions"
	on sim netloc gather -o out --inventory
	equal "$(changes -i out)" "pkeys-changed: 8 adapters of gpu[05-06] gained 0x8011"
	equal "$(changes out out/previous)" "pkeys-changed: 8 adapters of gpu[05-06] lost 0x8011"
	equal "$(changes out "$SNAPSHOT")" ""
	lab console sim "Error \"$(lab id sim gpu02)\" 100 22"
	run -0 on sim netloc gather -o out --inventory
	has "the P_Keys are unknown for 1 port, gpu02:mlx5_0"
	run -0 netloc list partitions -i out
	has "the P_Keys are unknown for 1 port, gpu02:mlx5_0"
}

@test "devices that answer give their firmware and PSID, and only with --inventory" {
	run -0 vendors "$SWITCHES,1;$ADAPTERS" gather -o out
	equal "$(sent 0xff20) $(sent 0xff17) $(sent 0x16)" "10 0 0"
	equal "$(ask '.fabrics[0].adaptive_routing' info -i out)" true
	run -0 vendors "$SWITCHES,0;gpu03*=20.31.14,MT_0000000223XYZ;$ADAPTERS" gather -o out --inventory
	lacks unknown
	equal "$(cut -d' ' -f2 log | sort -u)" 1
	equal "$(ask 'map([.chip_model, .firmware, .psid, .adaptive_routing]) | unique' list switches -i out)" \
		'[["Quantum","27.2010.6102","MT_0000000063",false]]'
	run -0 netloc list adapters -i out
	has CHIP FIRMWARE PSID "ConnectX-6  20.39.1002  MT_0000000223" "20.31.0014  MT_0000000223XYZ"
	run -0 netloc list adapters -i "$SNAPSHOT"
	has ConnectX-6
	lacks FIRMWARE
}

@test "devices that refuse are unknown, and hide no others" {
	run -0 vendors "gpu08*=20.39.1002,MT_0000000223;*=refuse" gather -o out --inventory
	has "the firmware is unknown for 38 devices"
	equal "$(sent 0xff20) $(sent 0xff17)" "10 42"
	equal "$(ask 'map(select(.firmware).host) | unique' list adapters -i out)" '["gpu08"]'
	equal "$(ask '.fabrics[0] | [.complete, .adaptive_routing]' info -i out)" "[true,null]"
}

@test "devices that are silent are given up quickly, and are no gap" {
	start_lab sim fat-tree 8
	POD=sim run -0 vendors '*=silent' gather -o out --inventory --timeout 200
	equal "$(ask '.fabrics[0] | [.complete, .adaptive_routing]' info -i out)" "[true,null]"
	has "the firmware is unknown for 208 devices"
	# Of 80 switches and 128 adapters, with two tries each.
	(($(sent 0xff20) <= 16 && $(sent 0xff17) <= 80))
}

@test "another vendor's devices get none of Mellanox's SMPs" {
	generate.py gpu-pod | sed 's/^vendid=.*/vendid=0x1175/; s/^devid=.*/devid=0x7322/' >sim.net
	lab up sim sim.net
	lab route sim
	POD=sim run -0 vendors "$ADAPTERS" gather -o out --inventory
	equal "$(sent 0xff20) $(sent 0xff17) $(sent 0x16)" "0 0 74"
}

@test "diff gives a firmware update in few lines, and only what both records know" {
	vendors "$SWITCHES,0;$ADAPTERS" gather -o old --inventory
	vendors "MF0?leaf1:*=refuse;$SWITCHES,1;gpu01 mlx5_2=20.39.1002,DEL01;gpu0[1-6]*=20.40.1000,MT_0000000223;$ADAPTERS" \
		gather -o new --inventory
	equal "$(changes old new)" "$(
		cat <<-'END'
			node-changed: adaptive_routing went from false to true on 9 switches named leaf[2-8],spine[1-2]
			node-changed: firmware went from 20.39.1002 to 20.40.1000 on 23 adapters of gpu[01-06]
			node-changed: psid went from MT_0000000223 to DEL01 on gpu01:mlx5_2
		END
	)"
	equal "$(ask '.changes[1] | [.attribute, .count, (.ports | length), .ports[0].name]' diff old new)" \
		'["firmware",23,23,"gpu01:mlx5_0"]'
	run -0 netloc diff old "$SNAPSHOT"
	run -0 netloc draw -i new --diff old -o page.html
	for serial in A B; do
		netloc export xml -i old | sed "0,/<text name=.psid/s,,<text name=\"serial\">$serial</text>&," >"$serial.xml"
	done
	equal "$(changes A.xml B.xml)" "node-changed: serial went from A to B on gpu01:mlx5_0"
}

@test "diff sees the firmware of each chip of a switch with planes, and names the switch once" {
	start_lab sim xdr --rails 1
	POD=sim vendors '*=35.2014.1000,A' gather -o old --inventory
	POD=sim vendors '*leaf1:*=35.2014.2000,A;*spine2:*U3=35.2014.2000,A;*=35.2014.1000,A' \
		gather -o new --inventory
	equal "$(changes old new)" \
		"node-changed: firmware went from 35.2014.1000 to 35.2014.2000 on 2 switches named leaf1,spine2"
	equal "$(ask '.changes[0].count' diff old new)" 2
	equal "$(netloc list partitions -i new --no-header | xargs)" "0x7fff 12 0 4 gpu[01-08] -"
}

@test "a manager on an adapter with planes is one manager" {
	generate.py xdr --rails 1 >sim.net
	lab up sim sim.net
	lab start-sm sim gpu02 --priority 5
	run -0 on sim netloc gather -o out
	equal "$(managers out) $(ask '.fabrics[0].managers' info -i out)" "gpu02:mlx5_0 master 5 1"
	run -0 netloc check -i out --all
	has "0 errors, 0 warnings, 0 notes"
}

@test "check notes that no manager runs, and finds firmware that differs within a PSID" {
	run -0 netloc check -i "$SNAPSHOT" --all
	has subnet-manager "no subnet manager was found"
	run -0 vendors "$SWITCHES;gpu03*=20.31.1014,OTHER;$ADAPTERS" check -i live --inventory --all
	lacks firmware-mismatch
	run vendors "$SWITCHES;gpu03*=20.31.1014,MT_0000000223;$ADAPTERS" check -i live --inventory --all
	has firmware-mismatch gpu03 20.31.1014
}

@test "--inventory says so where it can do nothing" {
	run -0 netloc list hosts -i "$SNAPSHOT" --inventory
	has "no effect without -i live"
}
