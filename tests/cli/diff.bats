#!/usr/bin/env bats
# netloc diff.
load common

setup_file() {
	start_pod
}

# changes CHANGE...: what diff says of the pod, recabled so.
changes() {
	recable.py "$@" <"$POD.net" >new.net
	ask '.changes[] | "\(.kind): \(.message)"' diff "$POD.net" new.net
}

@test "the same fabric from sources that record different things is no change" {
	on "$POD" ibnetdiscover >topology
	on "$POD" ibnetdiscover -p >ports
	on "$POD" dump_fts >tables
	sed '/<ibfabric/,/<\/ibfabric>/d' "$SNAPSHOT/$DEFAULT-nodes.xml" >netloc-part.xml
	echo '0x0200000002000000 "first-leaf"' >map
	netloc import topology --name-map map -o mapped
	for other in "$POD.net" topology ports netloc-part.xml mapped tables; do
		equal "$(ask .changes diff "$SNAPSHOT" "$other") $(ask .changes diff "$other" "$SNAPSHOT")" "[] []"
	done
	run -0 on "$POD" netloc diff "$SNAPSHOT" live
	equal "$output" ""
}

@test "renumbered LIDs alone are no change" {
	python3 - "$SNAPSHOT/$DEFAULT-nodes.xml" >renumbered.xml <<-'END'
		import re, sys
		text = open(sys.argv[1]).read()
		text = re.sub(r' lid="(\d+)"', lambda found: f' lid="{int(found[1]) + 3}"', text)
		text = re.sub(r'(<lft[^>]*?)(\d+)(">)', lambda found: f"{found[1]}{int(found[2]) + 3}{found[3]}ffffff", text)
		print(text)
	END
	[[ $(ask '.[0].lid' list adapters -i renumbered.xml) != $(ask '.[0].lid' list adapters -i "$SNAPSHOT") ]]
	run -0 netloc check -i renumbered.xml
	run -0 netloc diff "$SNAPSHOT" renumbered.xml
}

@test "a switch that vanishes or appears is one change" {
	equal "$(changes remove,leaf2)" "node-removed: switch leaf2 is gone, with 6 cables and 4 adapters of gpu[01-04]"
	equal "$(ask '.changes | map([.kind, .count, .new.name])' diff new.net "$POD.net")" '[["node-added",5,"leaf2"]]'
	equal "$(changes remove,spine1)" "node-removed: switch spine1 is gone, with 8 cables"
}

@test "so is a host, and so is one adapter" {
	equal "$(changes remove,gpu03:mlx5_{0..3})" "node-removed: host gpu03 is gone, with 4 adapters"
	equal "$(changes remove,gpu03:mlx5_1)" "node-removed: adapter gpu03:mlx5_1 is gone, at leaf2:3"
}

@test "a new GUID in the same place is a replacement" {
	equal "$(changes replace,leaf2)" "node-replaced: leaf2 (0x0200000002000010) was replaced by leaf2 (0x0600000002000010)"
	equal "$(changes replace,leaf1 replace,gpu01:mlx5_0 replace,spine1 | cut -d' ' -f1,2 | xargs)" \
		"node-replaced: gpu01:mlx5_0 node-replaced: leaf1 node-replaced: spine1"
}

@test "a renamed host or switch is one change" {
	sed -e s/gpu03/new03/ -e s/leaf2:/edge2:/ "$POD.net" >new.net
	run -1 netloc diff "$POD.net" new.net
	equal "$output" $'node-renamed   host gpu03 is now called new03\nnode-renamed   leaf2 is now called edge2'
}

@test "cables go, come, move and slow down" {
	equal "$(changes cut,leaf1:5)" "link-removed: the cable from leaf1:5 to spine1:1 is gone"
	equal "$(changes join,leaf1:7,spine1:9)" "link-added: the cable from leaf1:7 to spine1:9 is new"
	equal "$(changes rate,leaf1:5,1xHDR)" "link-rate: leaf1:5 to spine1:1 went from 4xHDR to 1xHDR"
	equal "$(changes cut,leaf1:1 join,gpu01:mlx5_0,leaf5:7)" "link-moved: the cable of gpu01:mlx5_0 moved from leaf1:1 to leaf5:7"
	equal "$(changes cut,leaf1:5 join,leaf1:7,spine1:1)" "link-moved: the cable of spine1:1 moved from leaf1:5 to leaf1:7"
	equal "$(changes cut,leaf1:5 join,leaf1:7,spine1:9)" "link-moved: the cable from leaf1:5 to spine1:1 now runs from leaf1:7 to spine1:9"
	equal "$(changes swap,gpu01:mlx5_0,gpu01:mlx5_1 | cut -d: -f1 | xargs)" "link-moved link-moved"
}

@test "rerouting is one change, with its count and its switches" {
	tamper.py "$SNAPSHOT" leaf1,gpu0{7,8}:mlx5_0,7 spine2,gpu01:mlx5_0,255 >new.xml
	equal "$(ask '.changes | map([.kind, .count, .switches])' diff "$SNAPSHOT" new.xml)" '[["rerouted",3,["leaf1","spine2"]]]'
}

@test "by default it compares previous/ with the snapshot" {
	start_lab sim gpu-pod
	on sim netloc gather -o snapshot
	run -2 netloc diff -i snapshot
	has "has no previous/"
	on sim netloc gather -o snapshot
	run -0 netloc diff -i snapshot
	lab console sim "Unlink \"$(lab id sim leaf1)\"[5]"
	lab route sim
	on sim netloc gather -o snapshot
	equal "$(NETLOC_SOURCE=snapshot ask '.changes | map(.kind)' diff)" '["link-removed","rerouted"]'
}

@test "what lies behind a gap has not vanished" {
	start_lab sim gpu-pod
	lab console sim "Error \"$(lab id sim leaf8)\" 100"
	run -1 on sim netloc gather -o snapshot
	equal "$(ask .changes diff "$POD.net" snapshot) $(ask .changes diff snapshot "$POD.net")" "[] []"
}

@test "fabrics are paired by their GUIDs, and one that is new is one change" {
	generate.py --first-guid 1000 gpu-pod --rails 1 >storage.net
	netloc import storage.net "$POD.net" -o both
	equal "$(ask '.changes | map([.kind, .count])' diff "$SNAPSHOT" both)" '[["node-added",12]]'
	equal "$(ask '.changes | map(.kind)' diff both storage.net)" '["node-removed"]'
}

@test "a cable that moved and got slower is both" {
	changes swap,gpu01:mlx5_0,gpu05:mlx5_0 rate,gpu01:mlx5_0,1xSDR >told
	equal "$(cut -d: -f1 told | uniq -c | xargs)" "2 link-moved 1 link-rate"
}

@test "diff and import agree on whether two records are of the same fabric" {
	generate.py gpu-pod >old.net
	sed 's/2000000020/2000000030/g' old.net >new-switches.net
	generate.py --first-guid 1000 gpu-pod | sed 's/200000001003e80/200000001000000/g' >one-moved-adapter.net
	for case in new-switches=1 one-moved-adapter=2; do
		rm -rf snapshot
		netloc import old.net -o snapshot
		netloc import "${case%=*}.net" -o snapshot
		equal "$(ask '.fabrics | length' info -i snapshot)" "${case#*=}"
		equal "$(ask '[.changes[] | select(.message | test("^the fabric"))] | length / 2 + 1' \
			diff old.net "${case%=*}.net")" "${case#*=}"
	done
}

@test "an adapter without ports lends its firmware to no other node" {
	sed '/^START_PORTS/,/^END_PORTS/ { /^0x0200000001/d }; /^START_LINKS/,/^END_LINKS/ { /0x0200000001/d }
		/^START_\(SM_INFO\|PKEY\|PM_\)/,/^END_/d' "$DATA/formats/db_csv" >portless
	run netloc diff portless portless
	((status < 2))
	lacks node-changed
}
