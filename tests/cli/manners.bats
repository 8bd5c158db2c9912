#!/usr/bin/env bats
# What a gather sends, as the shim logs it: class, method, attribute, modifier, M_Key, MADs in
# flight, time, route and P_Key index.
load common

setup_file() {
	start_pod
}

logged() {
	rm -f log
	SHIM_LOG=$PWD/log LAB_PRELOAD=$SHIM on "${LAB:-$POD}" netloc "$@"
}

column() {
	cut -d' ' -f"$1" log | sort -u | xargs
}

@test "no MAD but Get is ever sent, by either walk, for tables or for counters" {
	for command in "gather -o out --counters" "gather -o out --rate 100000" "counters --interval 0.1"; do
		# shellcheck disable=SC2086
		logged $command >/dev/null
		equal "$(column 2)" 1
		(($(wc -l <log) > 200))
	done
	SHIM_LOG=$PWD/log LAB_PRELOAD=$SHIM on "$POD" perfquery --Reset_only 2 1
	equal "$(column 2)" "1 2"
}

@test "four MADs are in flight by default, and table reads go to different switches" {
	logged gather -o out
	equal "$(column 6)" "1 2 3 4"
	equal "$(awk '$3 == "0x19" { repeats += $8 == last; last = $8 } END { print repeats }' log)" 0
	logged gather -o out --window 2
	equal "$(column 6)" "1 2"
}

@test "--rate spaces out every MAD, and finds the same fabric" {
	logged gather -o out --rate 500
	awk 'NR == 1 { first = $7 } END { exit !($7 - first >= (NR - 1) * 2000 * 0.95) }' log
	on "$POD" netloc gather -o plain
	cmp <(content out) <(content plain)
}

@test "our own walk sees the zoo as libibnetdisc does" {
	lab up zoo "$DATA/zoo.net"
	lab route zoo
	on zoo netloc gather -o library
	on zoo netloc gather -o own --rate 100000
	cmp <(content library) <(content own)
}

@test "an answer that comes after its time-out, or after a busy one, still counts" {
	SHIM_LATE=25 logged gather -o late
	SHIM_BUSY=23 logged gather -o busy
	on "$POD" netloc gather -o plain
	cmp <(content late) <(content plain)
	cmp <(content busy) <(content plain)
	equal "$(ask '.fabrics[0].provenance.retries' info -i late)" 20
}

@test "a busy node gets a pause before it is asked again" {
	SHIM_BUSY=7 logged gather -o busy --rate 100000 --window 1
	# The time from each query for a port's state to its next try.
	awk '$3 == "0x15" { key = $4 " " $8; if (key in last) print $7 - last[key]; last[key] = $7 }' log | sort -n >pauses
	(($(wc -l <pauses) > 5 && $(head -n 1 pauses) >= 45000))
}

@test "--dry-run sends and writes nothing, and --no-tables reads no table" {
	run -0 logged gather -o out --dry-run
	has "would scan from ibsim0:1"
	[[ ! -e log && ! -e out ]]
	logged gather -o out --no-tables
	[[ " $(column 3) " != *" 0x19 "* ]]
	equal "$(counts -i out)" "10 32 0 48 0"
}

@test "only blocks with an assigned LID are read, a top LID of 640 and an LMC range included" {
	generate.py fat-tree 2 >net
	lab up sim net
	mkdir sim/opensm
	printf '0x0200000001000001 0x0004 0x0007\n\n0x0200000001000011 0x0280 0x0283\n' >lids
	cp lids sim/opensm/guid2lid
	lab route sim --lmc 2
	LAB=sim logged gather -o out
	equal "$(awk '$3 == "0x19" { print $4 }' log | sort -un | xargs)" "0 10"
	netloc route -i out node01 lid:643
	lab down sim
	lab up sim net
	mkdir sim/opensm
	echo '0x0200000001000011 0x0280 0x0280' >sim/opensm/guid2lid
	lab route sim
	on sim netloc gather -o out
	equal "$(grep -c '<lft first="0" count="641">' out/*.xml)" 5
	netloc route -i out node01 lid:640
	on sim oracles.py tables out
}

@test "the M_Key is in every SMP, and in no command line, message or file" {
	printf '0x5ec2e7c0ffee\r\n' >key
	SHIM_AT=5 SHIM_CMD="cat /proc/\$PPID/cmdline /proc/\$PPID/environ >'$PWD/process'" \
		run -0 logged gather -o out --m-key-file key --log-level debug
	equal "$(column 5)" 0x5ec2e7c0ffee
	lacks 5ec2e7
	[[ -s process ]]
	run -1 grep -rai -e 5ec2e7 -e $((0x5ec2e7c0ffee)) out process
	echo 'key 0x5ec2e7c0ffee' >key
	run -2 logged gather -o out --m-key-file key
	has "must hold the M_Key alone"
	lacks 5ec2e7
}

@test "an adapter whose driver rejects our queries leads to the M_Key" {
	export SHIM_M_KEY=0x5ec2e7
	run -2 logged gather -o out
	has "does not answer its own queries: Invalid argument" --m-key-file
	echo $SHIM_M_KEY >key
	logged gather -o out --m-key-file key
}

@test "--sudo elevates the scanner alone" {
	mkdir bin
	printf '#!/bin/sh\necho "$*" >>%s/elevated\nshift\nexec "$@"\n' "$PWD" >bin/sudo
	chmod +x bin/sudo
	PATH=$PWD/bin:$PATH on "$POD" netloc gather -o out --sudo
	equal "$(sort -u elevated)" "-- $INSTALLED/libexec/hwloc-netloc/netloc-scanner"
}

@test "the scanner cannot open a file, nor read the environment" {
	[[ ! $SANITIZER_RUNTIME ]] || skip "the sanitizers add their own"
	scanner=$INSTALLED/libexec/hwloc-netloc/netloc-scanner
	run -1 grep -wE '(open|openat|fopen|creat|mkdir|rename)(64)?|(secure_)?getenv|system|popen' <(nm -Du "$scanner")
	run -2 "$scanner" <<<"not a request"
}

@test "the scanner caps the window of a request itself" {
	SHIM_LOG=$PWD/log LAB_PRELOAD=$SHIM on "$POD" python3 - "$INSTALLED/libexec/hwloc-netloc/netloc-scanner" <<-'END'
		import struct, subprocess, sys
		scanner = subprocess.Popen(sys.argv[1], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
		scanner.stdin.write(struct.pack("=QQ64s10I", 0x4E4C5343414E0005, 0, b"ibsim0", 1, 1, 7, 9999, 1000, 3, 0, 0, 60, 0))
		scanner.stdin.flush()
		sys.exit(scanner.wait())
	END
	equal "$(cut -d' ' -f6 log | sort -n | tail -n 1)" 64
}

@test "gather says which fabrics are out of reach, and which hosts reach them" {
	cp -r "$POD/hosts" hosts
	for host in 1 2; do
		sed "s/\"gpu0$host\"/\"io$host\"/; s/fe80:0000:0000:0000:0200/fe80:0000:0000:0007:0300/
			s/value=\"0200:/value=\"0300:/" "hosts/gpu0$host.xml" >"hosts/io$host.xml"
	done
	sed 's/"io1"/"roce"/; s/0007:0300/0008:0400/; s/value="0300:/value="0400:/; s/LID" value="[^"]*/LID" value="0x0/' \
		hosts/io1.xml >hosts/roce.xml
	run -0 on "$POD" netloc gather -o out --hwloc-dir hosts
	has "prefix fe80:0000:0000:0007 is out of this host's reach" "io1:mlx5_0, io2:mlx5_0"
	equal "$(grep -c reach <<<"$output")" 1
}

@test "a local adapter that refuses a vendor's attribute does not end the scan" {
	SHIM_LOCAL_REFUSAL=0xff17 SHIM_VENDOR='*=20.39.1002,MT_0000000223,0' LAB_PRELOAD=$SHIM \
		run -0 on "$POD" --as gpu01 netloc gather --inventory -o out
	equal "$(ask 'map(select(.firmware == null).name)' list adapters -i out)" '["gpu01:mlx5_0"]'
}
