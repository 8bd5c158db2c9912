#!/usr/bin/env bats
# netloc history, and the log that each gather adds to.
# shellcheck disable=SC2154 # bats sets $stderr.
load common

export TZ=UTC

# at TIME CHANGE...: store the pod with these changes, as if gathered on 2026-03-01 at that time.
# $DOWNS is then the LinkDownedCounter of leaf1:5.
at() {
	generate.py gpu-pod | recable.py "${@:2}" | netloc export xml -i - |
		sed -e "s|<provenance[^>]*>|<provenance time=\"2026-03-01T$1:00Z\"/>|; /<note/d; /<\/provenance/d" \
			-e "/name=\"leaf1\" naming/,/<\/device/s|\(<port num=\"5\".*\)/>|\1><counters link_downs=\"${DOWNS:-0}\"/></port>|" |
		netloc import - -o snapshot ${NAME:+--name "$NAME"} >/dev/null
}

events() {
	ask '[.events[] | "\(.time[11:16]) \(.event) \(.kind)"] | join(", ")' history -i snapshot "$@"
}

flapping() {
	ask '[.flapping[] | "\(.down_count) \(.message)"] | join(", ")' history -i snapshot "$@"
}

@test "changes, and findings that come and go, have the time of the gather that found them" {
	at 01:00
	at 02:00 rate,gpu02:mlx5_0,1xHDR
	at 03:00 rate,gpu02:mlx5_0,1xHDR
	at 04:00
	equal "$(events)" "02:00 changed link-rate, 02:00 came slow-link, 04:00 changed link-rate, 04:00 went slow-link"
	run -0 netloc history -i snapshot
	has "2026-03-01T02:00:00Z  came     slow-link       gpu02:mlx5_0 to leaf1:2 runs at 1xHDR" "4 events in 4 gathers"
}

@test "a fault that has only changed does not end in 'went'" {
	at 01:00
	at 02:00 rate,gpu02:mlx5_0,2xHDR
	at 03:00 rate,gpu02:mlx5_0,1xHDR
	equal "$(events --since 2026-03-01T02:30)" "03:00 changed link-rate, 03:00 went slow-link, 03:00 came slow-link"

	rm -r snapshot
	start_lab sim gpu-pod
	on sim netloc gather -o snapshot
	lab console sim "Unlink \"$(lab id sim spine2)\""
	on sim netloc gather -o snapshot
	lab route sim
	on sim netloc gather -o snapshot
	equal "$(ask '[.events[] | select(.kind == "missing-switch") | "\(.event) \(.severity)"]' history -i snapshot)" \
		'["came error","came warning"]'
}

@test "an event is shown if it may have happened in the time asked for, which is local" {
	at 01:00
	at 02:00 cut,leaf3:6
	at 03:00 cut,leaf3:6
	at 04:00 cut,leaf3:6
	lost="02:00 changed link-removed, 02:00 came missing-cable"
	equal "$(events --since 2026-03-01T01:10 --until '2026-03-01 01:20')" "$lost"
	equal "$(events --since 2026-03-01T02:10)" ""
	equal "$(TZ=Etc/GMT-1 events --since 2026-03-01T02:10:00)" "$lost"
	equal "$(TZ=Etc/GMT-1 events --since 2026-03-01T02:10Z)" ""
	equal "$(events --since "$(date -d 2026-03-01T01:30 +%s)")" "$lost"
	for time in soon 20260301 2026-02-30 2026-03-01T25:00; do
		run -2 netloc history -i snapshot --since "$time"
		has "--since takes a time"
	done
	run -2 netloc history -i snapshot --since 1h --until 2h
}

@test "a time that no gather covers is not passed off as quiet" {
	at 01:00
	at 02:00
	run -1 netloc history -i snapshot --since 2026-03-02
	has "covers only 2026-03-01T01:00:00Z to 2026-03-01T02:00:00Z"
	lacks "0 events"
	run -0 netloc history -i snapshot --since 2026-03-01T01:30 --until 2026-03-02
	has "covers only"
	run -0 netloc history -i snapshot --since 2026-03-01T01:30
	has "covers only"
	run -2 netloc history -i snapshot --hosts gpu1
	has "no host is called 'gpu1'"
	rm -r snapshot/history
	run -2 netloc history -i snapshot
	has "no history yet"
}

@test "nor is a fabric that was not gathered then, because another was" {
	at 01:00
	generate.py --first-guid 1000 fat-tree 4 | netloc import - -o snapshot --name storage
	run -1 netloc history -i snapshot --since 1h
	has "the history of $DEFAULT covers only"
	run -1 netloc history -i snapshot --since 1h --hosts gpu01
	run -0 netloc history -i snapshot --since 1h --hosts node01
}

@test "a fabric keeps its history and its findings when it is renamed" {
	at 01:00
	at 02:00 cut,leaf3:6
	NAME=compute at 03:00 cut,leaf3:6
	NAME=gpus at 04:00
	equal "$(events --fabric gpus)" "02:00 changed link-removed, 02:00 came missing-cable, 04:00 changed link-added, 04:00 went missing-cable"
	equal "$(ask '[.gathers, ([.events[].fabric] | unique)]' history -i snapshot)" '[4,["gpus"]]'
}

@test "an older dump tells of no repair" {
	at 02:00
	at 03:00 cut,leaf3:6
	run -0 at 01:00
	has "older than its last, of 2026-03-01T03:00:00Z"
	equal "$(events)" "03:00 changed link-removed, 03:00 came missing-cable"
}

@test "an adapter that has lost its description still touches its host" {
	seen
	for change in "" rate,gpu02:mlx5_0,1xHDR; do
		generate.py gpu-pod | recable.py $change | sed 's/gpu02 mlx5_./MT4123 ConnectX6 Mellanox Technologies/' |
			netloc import - -o snapshot
	done
	[[ $(events --hosts gpu02) == *"changed link-rate, "*"came slow-link"* ]]
}

@test "a plane that flaps is seen beside one that has flapped more before" {
	start_lab pod xdr
	set_counter 'MF0;leaf1:Q3400_RA/U1' 1 PortCounters.LinkDownedCounter=9
	on pod netloc gather --counters -o snapshot
	set_counter 'MF0;leaf1:Q3400_RA/U2' 1 PortCounters.LinkDownedCounter=3
	on pod netloc gather --counters -o snapshot
	equal "$(flapping)" "3 gpu01:mlx5_0 to leaf1:1"
}

@test "--hosts keeps what touches them or their way up" {
	at 01:00
	at 02:00 cut,leaf3:6
	at 03:00 cut,leaf3:6 cut,gpu07:mlx5_0
	at 04:00 cut,leaf3:6 cut,gpu07:mlx5_0 remove,spine1
	equal "$(events --hosts GPU02.example.org --until 2026-03-01T02:30)" "02:00 changed link-removed, 02:00 came missing-cable"
	equal "$(events --hosts gpu07 --until 2026-03-01T02:30)" "03:00 changed node-removed, 03:00 came missing-rail"
	equal "$(events --hosts 'gpu[05-06,08]' --until 2026-03-01T02:30)" ""
	[[ $(events --hosts gpu08) == *"04:00 came missing-switch"* ]]
}

@test "cables are ranked by how often they went down, also between gathers, and a reboot is no flap" {
	off=('remove,gpu03:mlx5_'{0..3})
	at 01:00
	DOWNS=4 at 02:00 cut,gpu07:mlx5_2 cut,leaf8:6 "${off[@]}"
	DOWNS=4 at 03:00
	DOWNS=5 at 04:00 cut,gpu07:mlx5_2 "${off[@]}"
	equal "$(flapping)" "5 leaf1:5 to spine1:1, 2 gpu07:mlx5_2 to leaf7:3"
	equal "$(ask '.flapping[0] | [.a.name, .a.port, .b.name]' history -i snapshot)" '["leaf1",5,"spine1"]'
	equal "$(flapping --hosts gpu07)" "2 gpu07:mlx5_2 to leaf7:3"
	run -0 netloc history -i snapshot
	has "leaf1:5 to spine1:1 went down 4 times, and is up again" "5 times  leaf1:5 to spine1:1"
}

@test "a finding does not go just because a gather lacks the counters" {
	start_lab pod gpu-pod
	set_counter leaf2 1 PortCounters.SymbolErrorCounter=65535
	on pod netloc gather --counters -o snapshot
	on pod netloc gather -o snapshot
	equal "$(ask '[.events[] | select(.kind == "port-errors").event]' history -i snapshot)" '["came"]'
}

@test "nor does unbalanced, while a missing cable keeps it from being judged" {
	start_lab pod fat-tree 8
	on pod netloc gather -o snapshot
	in_pod Unlink leaf7 '[5]'
	lab route pod
	on pod netloc gather -o snapshot
	equal "$(ask '[.events[] | select(.kind == "unbalanced").event] | unique' history -i snapshot)" '["came"]'
}

@test "a quiet gather adds one short line, however many findings stand" {
	at 01:00 rate,gpu0{1..4}:mlx5_0,1xHDR
	before=$(wc -c <snapshot/history/log)
	at 02:00 rate,gpu0{1..4}:mlx5_0,1xHDR
	equal "$(wc -l <snapshot/history/log)" 2
	(($(wc -c <snapshot/history/log) - before <= 120))
}

@test "a log that is cut anywhere in its last record loses only that, and goes on" {
	at 01:00
	at 02:00 cut,leaf3:6
	at 03:00 cut,leaf3:6 cut,leaf4:6
	cp snapshot/history/log whole
	for lost in 2 50 $(($(tail -n 1 whole | wc -c) - 1)); do
		head -c "-$lost" whole >snapshot/history/log
		equal "$(events)" "02:00 changed link-removed, 02:00 came missing-cable"
	done
	# A crash can also leave the end of a file as zeros.
	head -c 5000 /dev/zero >>snapshot/history/log
	at 04:00 cut,leaf3:6
	run -0 netloc history -i snapshot
	has "02:00:00Z  came" "04:00:00Z  went"
	sed -i '1s/^./x/' snapshot/history/log
	run -1 netloc history -i snapshot
	has "1 line of the history cannot be read" "04:00:00Z  went"
}

@test "the log has two files of at most 16 MiB, and the oldest records go" {
	fill() {
		local room=$(((16 << 20) - $(wc -c <snapshot/history/log) - 20))
		printf '{"pad":"%*s"}\n' "$room" '' >>snapshot/history/log
	}
	at 01:00
	at 02:00 cut,leaf3:6
	fill
	at 03:00
	equal "$(events | tr , '\n' | awk '{ print $1 }' | uniq | xargs)" "02:00 03:00"
	fill
	at 04:00 cut,leaf3:6
	equal "$(events | tr , '\n' | awk '{ print $1 }' | uniq | xargs)" "03:00 04:00"
	equal "$(find snapshot/history -type f -size -$(((16 << 20) + 1))c -printf '%f\n' | sort | xargs)" "log log.1 state"
}

@test "a history that cannot be written is told, and the gather stands" {
	seen
	rm snapshot/history/log
	mkdir snapshot/history/log
	generate.py gpu-pod | recable.py cut,leaf3:6 >net
	run -0 netloc import net -o snapshot
	has "the history lacks this gather"
	equal "$(counts -i snapshot)" "10 32 0 47 0"
}

@test "text from the log cannot move a terminal's cursor" {
	at 01:00
	at 02:00 cut,leaf3:6
	sed -i 's/is gone/\\u001b[2J\\n/' snapshot/history/log
	run -0 netloc history -i snapshot
	lacks $'\e'
	equal "${#lines[@]}" 3
}
