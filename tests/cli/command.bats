#!/usr/bin/env bats
# info, list, index and config.
load common

setup_file() {
	start_pod
	lab down "$POD"
}

@test "info has the fixed keys" {
	equal "$(ask '[.hosts, (.fabrics[0] | .name, .complete, .switches, .adapters,
		.aggregation_nodes, .routers, .cables, .tables)]' info -i "$SNAPSHOT")" \
		"[8,\"$DEFAULT\",true,10,32,0,0,48,10]"
}

@test "list links has each cable once, with the fixed keys" {
	equal "$(ask length list links -i "$SNAPSHOT")" 48
	equal "$(ask '.[0] | del(.fabric)' list links -i "$SNAPSHOT")" "$(jq -c . <<-'END'
		{"a": {"guid": "0x0200000001000000", "name": "gpu01:mlx5_0", "port": 1},
		 "b": {"guid": "0x0200000002000000", "name": "leaf1", "port": 1},
		 "width": "4x", "speed": "HDR", "gbps": 200, "planes": 1}
	END
	)"
}

@test "--columns chooses columns and keys, and a wrong one lists the right ones" {
	run -0 netloc list hosts -i "$SNAPSHOT" --columns COORDS,name
	equal "${lines[0]} / ${lines[6]}" "COORDS  NAME / 1.1     gpu06"
	equal "$(ask '.[0]' list hosts -i "$SNAPSHOT" --columns name,adapters)" '{"name":"gpu01","adapters":4}'
	run -2 netloc list hosts -i "$SNAPSHOT" --columns nmae
	has "no column 'nmae'" name,adapters
}

@test "every key of every list is a column, and every column a key" {
	for list in hosts adapters switches links ports; do
		equal "$(netloc list "$list" -i "$SNAPSHOT" --columns all | head -n 1 | xargs -n 1 | sort)" \
			"$(ask 'map(paths | select(all(type == "string")) | join(".")) | unique |
				. - ["a", "b", "peer"] | .[] | ascii_upcase' list "$list" -i "$SNAPSHOT" | sort)"
	done
}

@test "--csv is read back whole by a CSV reader, and holds no formula" {
	generate.py gpu-pod | sed -e 's/"gpu01 mlx5_0"/"=1+1"/; s/"gpu01 mlx5_1"/"@a, b;c"/' \
		-e 's/"gpu01 mlx5_2"/"-2"/; s/"gpu01 mlx5_3"/"+x"/; s/"gpu02 mlx5_0"/"say "hi", é"/' >net
	netloc list adapters -i net --csv --columns guid,description,ports,firmware >table.csv
	equal "$(python3 -c 'import csv
rows = sorted(csv.DictReader(open("table.csv", newline=""), strict=True), key=lambda row: row["guid"])
print(len(rows), *(row["description"] for row in rows[:5]), *list(rows[0].values())[2:], sep="|")')" \
		"32|'=1+1|'@a, b;c|'-2|'+x|say \"hi\", é|1|"
	equal "$(netloc list hosts -i "$SNAPSHOT" --csv --no-header --columns name,switches | head -n 1)" \
		'gpu01,"leaf1,leaf2,leaf3,leaf4"'
	equal "$(netloc list hosts -i "$SNAPSHOT" --no-header --columns name | xargs)" "$(echo gpu0{1..8})"
	run -2 netloc list hosts -i "$SNAPSHOT" --csv --json
	has "not both"
}

@test "a missing, stale or damaged index is passed over, and index rebuilds it" {
	cp -r "$SNAPSHOT" copy
	sed -i 's/name="gpu08"/name="new08"/' "copy/$DEFAULT-nodes.xml"
	equal "$(ask '.[-1].name' list hosts -i copy)" new08
	netloc index copy
	cp "copy/$DEFAULT-nodes.idx" good.idx
	printf XXXX | dd of="copy/$DEFAULT-nodes.idx" bs=1 seek=2000 conv=notrunc status=none
	run -0 netloc list hosts -i copy --log-level info
	has new08 "it is damaged"
	rm "copy/$DEFAULT-nodes.idx"
	equal "$(counts -i copy)" "10 32 0 48 10"
	netloc index copy
	cmp good.idx "copy/$DEFAULT-nodes.idx"
}

@test "a flag beats the environment, which beats the file, which beats the default" {
	install_privately
	mkdir prefix/etc
	printf '\xef\xbb\xbf# site\r\nwindow = 8\r\nscope = "near" # why\r\nlog_level=info' >prefix/etc/netloc.conf
	export NETLOC_WINDOW=2 NETLOC_LOG_LEVEL=debug
	equal "$(ask 'map({(.name): "\(.value) \(.origin)"}) | add | [.tables, .scope, .window, .log_level]' \
		config --log-level error)" '["auto default","near file","2 environment","error flag"]'
}

@test "a bad option names its origin and what it takes" {
	NETLOC_SCOPE=all run -2 netloc config
	has NETLOC_SCOPE "off, local, near, fabric or summary"
	run -2 netloc gather --window 1000 -o out
	has "1 to 64"
}

@test "a mistyped variable, command or flag gets a suggestion" {
	NETLOC_SORCE=x run -0 netloc config
	has "NETLOC_SORCE is not an option; did you mean NETLOC_SOURCE?"
	run -2 netloc rout
	has "did you mean 'route'?"
	run -2 netloc check --expcet 4xHDR
	has "did you mean --expect?"
	# A later flag could make an abbreviation ambiguous.
	run -2 netloc check --exp 4xHDR
	has "write --exp in full, as --expect"
}

@test "a wrong choice lists the right ones" {
	run -2 netloc list cables
	has "there is no list 'cables'; choose from hosts, adapters, switches, links, ports"
	run -2 netloc export pdf
	has "there is no format 'pdf'; choose from xml, json, "
}

@test "a source that is missing or empty is named" {
	run -2 netloc info -i nowhere
	has nowhere "No such file"
	run -2 netloc index nowhere
	has "cannot open nowhere: No such file"
	mkdir empty
	run -2 netloc info -i empty
	has "no snapshot in empty"
}

@test "output that cannot be written is a failure" {
	run -2 netloc export xml -i "$SNAPSHOT" -o /dev/full
	has "No space left"
	run -2 sh -c "netloc info -i '$SNAPSHOT' >/dev/full"
}

# on_terminal COMMAND: a line of shell, with a terminal for its output.
on_terminal() {
	timeout 60 script --quiet --command "$1" /dev/null </dev/null | tr -d '\r'
}

@test "-o keeps the mode and the owner of the file that it replaces" {
	umask 077
	for mode in 644 640 444; do
		rm -f topology.conf
		install -m "$mode" /dev/null topology.conf
		((EUID != 0)) || chown 12:34 topology.conf
		before=$(stat -c '%a %u %g' topology.conf)
		netloc export slurm -i "$SNAPSHOT" -o topology.conf
		grep -q SwitchName topology.conf
		equal "$(stat -c '%a %u %g' topology.conf)" "$before"
	done
	netloc export slurm -i "$SNAPSHOT" -o new.conf
	equal "$(stat -c %a new.conf)" 600
}

@test "-o keeps the ACL of the file that it replaces" {
	touch topology.conf
	setfacl -m u:12:rw,g::- topology.conf || skip "this file system has no ACLs"
	before=$(getfacl -n topology.conf)
	netloc export slurm -i "$SNAPSHOT" -o topology.conf
	equal "$(getfacl -n topology.conf)" "$before"
}

@test "a directory is synced after the last rename in it" {
	mkdir out
	export LOG_STEPS=1
	for command in "export slurm -o out/topology.conf" "import -o out" "import -o out"; do
		read -ra words <<<"$command"
		LD_PRELOAD=$BUILD/tests/helpers/.libs/kill-at.so netloc "${words[@]}" -i "$SNAPSHOT" 2>steps
		grep -q ^rename steps
		equal "$(grep -v out/history steps | tail -n 1)" "fsync $(realpath out)"
	done
	equal "$(tail -n 1 steps)" "fsync $(realpath out/history)"
	grep -qx "fsync $(realpath out/previous)" steps
}

@test "JSON keeps a path that is not UTF-8" {
	equal "$(ask '.fabrics[0].file' import "$SNAPSHOT" -o $'caf\xe9')" "caf"$'\xef\xbf\xbd'"/$DEFAULT-nodes.xml"
	equal "$(ask '.fabrics[0].file' import "$SNAPSHOT" -o $'a\tb')" $'a\tb'"/$DEFAULT-nodes.xml"
}

@test "whichever allocation fails, a report is whole or the command fails" {
	[[ ! $SANITIZER_RUNTIME ]] || skip "the sanitizers have their own malloc"
	sources=(-i "$DATA/formats/topology" -i "$DATA/formats/lfts")
	for command in "info --json" "list hosts --json" "list switches --json" "check --expect 4xNDR --json" \
		"route leaf1 leaf2 --json" "route --through spine1 --json" "score --hosts gpu01,gpu02 --json"; do
		read -ra words <<<"$command"
		each-allocation.py "$BUILD/tests/helpers/.libs/fail-malloc.so" netloc "${words[@]}" "${sources[@]}"
	done
}

@test "reports have colour on a terminal, unless NO_COLOR or the terminal forbids it" {
	netloc export xml -i "$SNAPSHOT" | sed '0,/width="4x"\(.* peer=\)/s//width="1x"\1/' >slow.xml
	export TERM=xterm NO_COLOR=
	for command in check "diff $SNAPSHOT" "route gpu01 gpu07"; do
		plain=$(bash -c "netloc $command -i slow.xml" || true)
		[[ $plain == *1xHDR* && $plain != *$'\e'* ]]
		output=$(on_terminal "netloc $command -i slow.xml")
		has $'\e[33m'
		equal "$(sed -E $'s/\e\\[[0-9;]*m//g' <<<"$output")" "$plain"
		equal "$(NO_COLOR=1 on_terminal "netloc $command -i slow.xml")" "$plain"
		equal "$(TERM=dumb on_terminal "netloc $command -i slow.xml")" "$plain"
	done
}

@test "a table of many thousand rows is aligned throughout" {
	generate.py fat-tree 18 >net
	run -0 netloc list ports -i net
	((${#lines[@]} > 9000))
	equal "$(awk '{ print length }' <<<"$output" | sort -u | wc -l)" 1
}
