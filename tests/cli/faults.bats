#!/usr/bin/env bats
# Gathering a sick fabric: a fat tree of 128 hosts, scanned from node001 on leaf1.
load common

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	start_lab sim fat-tree 8
	on sim netloc gather -o good
	lab down sim
	content good >good.xml
}

# Each test harms a simulator of its own. opensm gives the same cables the same LIDs and tables.
setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp -r "$BATS_FILE_TMPDIR"/{sim.net,good,good.xml} .
	cp -r good out
	lab up sim sim.net
	lab route sim
}

id_of() {
	lab id sim "$1"
}

guid_of() {
	echo "0x$(id_of "$1" | cut -c3-)"
}

# fault VERB NAME REST: one line for the simulator's console.
fault() {
	lab console sim "$1 \"$(id_of "$2")\"$3"
}

gather() {
	on sim netloc gather -o out "$@"
}

# gather_with_at N COMMAND ARGUMENT...: COMMAND runs before the scanner's Nth MAD.
gather_with_at() {
	SHIM_AT=$1 SHIM_CMD=$2 LAB_PRELOAD=$SHIM gather "${@:3}"
}

# The stored fabric is as it was, and the scan is in partial/, marked incomplete.
was_set_aside() {
	has "set aside as out/partial/"
	cmp good/*.xml out/*.xml
	equal "$(ask '.fabrics | map(.complete)' info -i out/partial)" "[false]"
}

# Nothing but the simulator is left with this lab's socket in its environment.
no_process_left() {
	local socket tries=0
	socket=IBSIM_SOCKNAME=netloc-lab-$(printf %s "$(realpath sim)" | cksum | cut -d' ' -f1)
	while grep -lzxF "$socket" /proc/[0-9]*/environ 2>/dev/null | grep -v "/$(cat sim/pid)/"; do
		((++tries < 50)) || return 1
		sleep 0.1
	done
}

# A walk takes about 1,860 MADs, and the tables 320 more.
IN_WALK=900
IN_TABLES=2020

@test "under random loss, a scan that claims to be complete is right, and at 1% nearly all are" {
	runs=${LOSS_RUNS:-20}
	for case in 1,0 1,1 10,0 10,1; do
		fault Error leaf1 " ${case%,*}"
		complete=0
		for ((run = 0; run < runs; run++)); do
			rm -rf out
			SHIM_RETRY=${case#*,} LAB_PRELOAD=$SHIM run gather
			((status == 0 || status == 1))
			if ((status == 0)); then
				content out | cmp - good.xml
				complete=$((complete + 1))
			else
				equal "$(ask '.fabrics[0].complete' info -i out)" false
			fi
		done
		echo "# loss ${case%,*}%, kernel-like retries ${case#*,}: $complete of $runs complete" >&3
		((${case%,*} > 1 || 100 * complete >= 95 * runs))
	done
	(($(ask '.fabrics[0].provenance.retries' info -i out) > 0))
}

@test "a leaf that answers nothing leaves a gap at each port towards it" {
	fault Error leaf9 " 100"
	run -1 gather
	was_set_aside
	equal "$(ask '.fabrics[0] | [.switches, (.gaps | map(.port) | unique), (.gaps | length)]' info -i out/partial)" "[79,[1],4]"
	has "leaf9 has links, but does not answer"
	run -0 netloc info -i out/partial
	has "port 1 of 'MF0;spine9:MQM8700/U1'" "nothing answers behind it"
	run -1 gather --ignore-errors
	equal "$(counts -i out)" "79 124 0 376 79"
	cmp good/*.xml out/previous/*.xml
}

@test "a hung adapter does not block updates, even with a switch retired" {
	fault Error node100 " 100"
	fault Unlink core16 ""
	run -1 gather
	has "saved as" "port 4 of 'MF0;leaf25"
	equal "$(counts -i out)" "79 127 0 375 79"
	run -0 netloc list hosts -i out
	has "is incomplete"
}

@test "a first switch that answers nothing is still taken for the stored fabric" {
	fault Error leaf1 " 100"
	run -1 gather
	was_set_aside
	equal "$(counts -i out/partial)" "0 1 0 0 0"
}

@test "a scan that got nowhere from a new adapter does not become a fabric" {
	fault Guid node001 " 0x7700"
	fault Error leaf1 " 100"
	run -1 gather
	was_set_aside
}

@test "a silent switch is not taken for retired because it was recabled" {
	for spine in 9 10 11 12; do
		fault Unlink "spine$spine" "[1]"
		fault Link "spine$spine" "[9] \"$(id_of leaf9)\"[$((spine - 4))]"
	done
	fault Error leaf9 " 100"
	run -1 gather
	was_set_aside
}

@test "a whole scan replaces one that got nowhere" {
	rm -r out
	fault Error leaf1 " 100"
	run -1 gather
	fault Error leaf1 " 0"
	gather
	equal "$(counts -i out)" "80 128 0 384 80"
}

@test "a local port that answers nothing is status 2" {
	fault Error node001 " 100"
	run -2 gather
	has "does not answer its own queries"
	equal "$(fingerprint out)" "$(fingerprint good)"
}

@test "each attribute that a switch withholds is a gap that names it" {
	while read -r attribute message; do
		fault Error leaf9 " 100 $attribute"
		rm -rf out
		run -1 gather
		run -0 netloc info -i out
		has "$(guid_of leaf9)" "$message"
	done <<-'END'
		16 did not send its description
		18 did not tell the size of its forwarding table
		21 did not report its state
		25 did not send its whole forwarding table
	END
}

@test "a lost table does not replace a stored one, and none of it is invented" {
	fault Error leaf9 " 100 25"
	run -1 gather
	was_set_aside
	equal "$(ask '.routes[0].status' route -i out/partial node033 node001)" no-table
}

@test "a table whose first way dies is read by another" {
	gather_with_at $IN_TABLES "lab console '$PWD/sim' 'Error \"$(id_of spine1)\"[1] 100'"
	content out | cmp - good.xml
	(($(ask '.fabrics[0].provenance.retries' info -i out) > 0))
}

@test "a cable that passes nothing is a gap at both ends, and hides nothing" {
	fault Error spine1 "[1] 100"
	run -1 gather
	has "port 1 of 'MF0;spine1:" "port 5 of 'MF0;leaf1:" "saved as"
	equal "$(counts -i out)" "80 128 0 383 80"
}

@test "a cable pulled while tables are read costs no table, and is reported" {
	run -1 gather_with_at $IN_TABLES "lab console '$PWD/sim' 'Unlink \"$(id_of leaf1)\"[5]'"
	has "port 5 of 'MF0;leaf1:" "lost its link during the scan"
	equal "$(counts -i out)" "80 128 0 383 80"
	diff <(grep '<lft' good/*.xml) <(grep '<lft' out/*.xml)
}

@test "a cable pulled during the walk costs no host" {
	for at in 60 300 $IN_WALK 1500; do
		run gather_with_at "$at" "lab console '$PWD/sim' 'Unlink \"$(id_of leaf1)\"[5]'"
		((status == 0 || status == 1))
		[[ $(counts -i out) == "80 128 0 38"[34]" 80" ]]
		fault ReLink leaf1 "[5]"
	done
}

@test "a subnet manager that reroutes in mid-scan is reported" {
	run -1 gather_with_at $IN_TABLES "lab route '$PWD/sim' --routing_engine dfsssp"
	has "the subnet manager rerouted during the scan"
	was_set_aside
}

@test "without a subnet manager, gather says so, and --port records the cables" {
	lab down sim
	lab up sim sim.net
	run -2 gather
	has "no subnet manager has configured it" "--port ibsim0:1"
	run -1 gather --port ibsim0:1
	has "no subnet manager has configured this fabric"
	was_set_aside
	equal "$(counts -i out/partial)" "80 128 0 384 0"
}

@test "two adapters with one GUID are reported as that" {
	fault Guid node100 " $(guid_of node050)"
	run -1 gather
	has "duplicate GUID" "$(guid_of node050)"
}

@test "two switches with one GUID are reported as that" {
	fault Guid leaf20 " $(guid_of leaf9)"
	run -1 gather
	has "duplicate GUID" "$(guid_of leaf9)"
}

@test "a switch with an adapter's GUID, which can crash libibnetdisc, is reported as that" {
	fault Guid core16 " $(guid_of node002)"
	run -1 gather
	has "duplicate GUID" "$(guid_of node002)"
	run -1 netloc check -i out
	has "duplicate GUID"
	lacks "but does not answer"
	no_process_left
	# The library's own overrun is what this provokes.
	rm -f "$BATS_FILE_TMPDIR"/sanitizer.*
}

@test "two ports with one LID are reported as that" {
	fault Baselid node100 "[1] 1"
	run -1 gather
	has "duplicate LID" node001 node100 "have LID 1"
}

@test "a chain longer than 63 hops is reported as that" {
	lab down sim
	generate.py torus 70 --hosts 1 >chain.net
	lab up sim chain.net
	fault Unlink sw69 "[3]"
	rm -r out
	run -1 gather --port ibsim0:1
	has "more than 63 hops away"
	equal "$(ask '.fabrics[0].switches' info -i out)" 63
}

@test "wrong tables are stored as they are" {
	lid=$(ask '.[] | select(.host == "node128").lid' list adapters -i good)
	on sim dump_fts | sed "/(MF0;leaf1:/,/dumped/ s/^\($(printf 0x%04x "$lid")\) 00./\1 002/" >tables
	lab route sim --routing_engine file --lfts_file "$PWD/tables"
	gather
	equal "$(ask '.routes[0].status' route -i out node001 node128)" wrong-destination
}

@test "a simulator that dies in mid-scan is a message, and harms nothing" {
	for at in $IN_WALK $IN_TABLES; do
		run -2 gather_with_at "$at" "lab down '$PWD/sim'" --deadline 4 --timeout 100
		has "cannot scan from ibsim0:1"
		equal "$(fingerprint out)" "$(fingerprint good)"
		lab up sim sim.net
		lab route sim
		no_process_left
	done
	# libibnetdisc frees the fabric twice when a send fails.
	rm -f "$BATS_FILE_TMPDIR"/sanitizer.*
}

silence_hosts() {
	local host
	for host; do fault Error "$host" " 100"; done
	export SHIM_RETRY=1 SHIM_WAIT=1 SHIM_LOG=$PWD/log LAB_PRELOAD=$SHIM
}

@test "silent adapters are waited for together, and hold up no others" {
	silence_hosts node0{41..60}
	run -1 gather --timeout 400
	equal "$(counts -i out)" "80 108 0 364 80"
	equal "$(ask '[.fabrics[0].gaps[] | select(.message | endswith("nothing answers behind it"))] | length' info -i out)" 20
	(($(cut -d' ' -f6 log | sort -n | tail -n 1) >= 20))
}

@test "but a switch that is silent never has more than a window to answer" {
	SHIM_WAIT=1 SHIM_LOG=$PWD/log run -1 gather_with_at "$IN_TABLES" \
		"lab console '$PWD/sim' 'Error \"$(id_of leaf20)\" 100'" --timeout 200 --window 1
	has "leaf20"
	# Of the last tries for its table, each waits for a time-out.
	route=$(awk '$3 == "0x19" { print $8 }' log | sort | uniq -c | sort -n | awk 'END { print $2 }')
	awk -v route="$route" '$3 == "0x19" && $8 == route { at[++n] = $7 }
		END { for (i = n - 5; i <= n; i++) if (at[i] - at[i - 1] < 150000) exit 1 }' log
}

@test "a scan that reaches its deadline keeps what it has, and accuses nothing that it did not ask" {
	run -1 gather --rate 100 --deadline 3
	has "reached its deadline" "table before the deadline"
	lacks "but does not answer"
	equal "$(content out)" "$(cat good.xml)"
	equal "$(ask '.fabrics[0] | [.complete, .switches > 1]' info -i out/partial)" "[false,true]"
	run -1 netloc check -i out
	has "scan-failed. Gather again with a longer --deadline"
	lacks "does not answer"
}

@test "so does one that is paced so slowly that a window outlasts the deadline" {
	run -1 gather --rate 4 --window 64 --deadline 4
	has "reached its deadline"
}

@test "so does one whose time libibnetdisc would use up" {
	rm -r out
	SHIM_RTT_US=20000 LAB_PRELOAD=$SHIM run -1 gather --deadline 6
	has "libibnetdisc used up half of the deadline" "reached its deadline"
	equal "$(ask '.fabrics[0] | [.complete, .switches > 1]' info -i out)" "[false,true]"
}

@test "a scanner that hangs is ended at the deadline, for the command and for the plugin" {
	need_plugins
	export SHIM_AT=$IN_WALK SHIM_CMD="kill -STOP \$PPID" LAB_PRELOAD=$SHIM NETLOC_DEADLINE=2
	run -2 gather
	has "the scanner did not finish within 2 s"
	no_process_left
	NETLOC_SOURCE=live HWLOC_PLUGINS_PATH=$PLUGINS run -0 on sim hwloc-client
	has "the scanner did not finish within 2 s" Misc=0
	no_process_left
}

@test "a scanner that crashes is a message, for the command and for the plugin" {
	need_plugins
	export SHIM_AT=$IN_WALK SHIM_CMD="kill -KILL \$PPID" LAB_PRELOAD=$SHIM
	run -2 gather
	has "the scanner crashed"
	NETLOC_SOURCE=live HWLOC_PLUGINS_PATH=$PLUGINS run -0 on sim hwloc-client
	has "the scanner crashed" Misc=0
	no_process_left
}

@test "the scanner ends with a parent that is killed, even through the plugin" {
	need_plugins
	export SHIM_RTT_US=100000 SHIM_LOG=$PWD/log LAB_PRELOAD=$SHIM
	for program in "netloc gather -o out" hwloc-client; do
		rm -f log
		# shellcheck disable=SC2086
		NETLOC_SOURCE=live HWLOC_PLUGINS_PATH=$PLUGINS lab run sim $program 3>&- &
		timeout 60 sh -c 'until [ -s log ]; do sleep 0.05; done'
		kill -KILL $!
		no_process_left
	done
}
