#!/usr/bin/env bats
# A snapshot outlives whatever happens to those who write it.
load common

setup_file() {
	start_pod
	netloc export xml -i "$SNAPSHOT" | sed 's/name="leaf1"/name="renamed"/' >"$BATS_FILE_TMPDIR/new.xml"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp -r "$SNAPSHOT" out
	cp "$SNAPSHOT"/*.xml old.xml
	cp "$BATS_FILE_TMPDIR/new.xml" .
}

# This host's leaf as the plugin sees it through the index alone; it has no command to fall back on.
plugin_leaf() {
	[[ -d alone ]] || { mkdir -p alone/lib && cp -r "$PLUGINS" alone/lib/hwloc; }
	NETLOC_SOURCE=out NETLOC_HOST=gpu01 HWLOC_PLUGINS_PATH=$PWD/alone/lib/hwloc HWLOC_SYNTHETIC=pu:1 \
		HWLOC_ANNOTATE_GLOBAL_COMPONENTS=1 hwloc-client 2>&1 | grep -E '^NetlocSwitch=|error'
}

is_old_or_new() {
	[[ $(plugin_leaf) =~ ^NetlocSwitch=(leaf1|renamed)$ ]]
	equal "$(counts -i out)" "10 32 0 48 10"
}

@test "SIGKILL before any change to the directory leaves the old fabric or the new" {
	need_plugins
	for ((step = 1; ; step++)); do
		# No clean run in between: each writer starts from what the last one left.
		KILL_AT=$step LD_PRELOAD=$BUILD/tests/helpers/.libs/kill-at.so \
			run netloc import "$( ((step % 2)) && echo new || echo old).xml" -o out --hwloc-dir "$POD/hosts"
		is_old_or_new
		((status == 137)) || break
	done
	((status == 0 && step > 8))
	equal "$(find out -name '.*')" ""
	mkdir expanded
	hwloc-compress-dir -R out/hwloc expanded
	equal "$(find expanded -type f | wc -l)" 8
}

@test "SIGKILL at any step leaves the baseline whole, also while it is first written" {
	recable.py remove,leaf6 <"$POD.net" >less.net
	for first in true false; do
		for ((step = 1; ; step++)); do
			rm -r out
			cp -r "$SNAPSHOT" out
			! $first || rm -r out/baseline
			KILL_AT=$step LD_PRELOAD=$BUILD/tests/helpers/.libs/kill-at.so run netloc import less.net -o out
			killed=$((status == 137))
			[[ $(netloc check -i out --ids 2>&1 | grep -v manager) =~ ^(missing-switch leaf6)?$ ]]
			netloc import less.net -o out
			equal "$(netloc check -i out --ids)" "missing-switch leaf6"
			((killed)) || break
		done
		((step > 8))
	done
}

@test "a large index is replaced as safely, and none is left behind" {
	need_plugins
	rm -r out
	generate.py gpu-pod --groups 16 --hosts 32 | netloc export xml -i - >old.xml
	sed 's/name="leaf1"/name="renamed"/; s/gpu001/gpu01/' old.xml >new.xml
	sed -i 's/gpu001/gpu01/' old.xml
	netloc import old.xml -o out
	for ((step = 1; ; step++)); do
		KILL_AT=$step LD_PRELOAD=$BUILD/tests/helpers/.libs/kill-at.so \
			run netloc import "$( ((step % 2)) && echo new || echo old).xml" -o out
		[[ $(plugin_leaf) =~ ^NetlocSwitch=(leaf1|renamed)$ ]]
		((status == 137)) || break
	done
	((status == 0 && step > 8))
	equal "$(cd out && find index previous/index -type f -exec echo {} +)" "$(cat out/*.idx) previous/$(cat out/previous/*.idx)"
	rm -r out/index out/previous
	equal "$(counts -i out)" "66 2048 0 2176 0"
	netloc index out
	[[ $(plugin_leaf) == NetlocSwitch=* ]]
}

@test "a reader during updates sees the old fabric or the new" {
	need_plugins
	for _ in {1..60}; do
		netloc import new.xml -o out && netloc import old.xml -o out
	done >/dev/null 3>&- &
	while kill -0 $! 2>/dev/null; do
		is_old_or_new
	done
	wait $!
}

@test "gathers at once all succeed, and leave one fabric" {
	need_plugins
	rm -r out
	seq 6 | xargs -P 6 -I{} timeout 600 lab run "$POD" netloc gather -o out --meta run={}
	equal "$(cd out && echo ./*.xml)" "./$DEFAULT-nodes.xml"
	is_old_or_new
	equal "$(find out -name '.*')" ""
}

@test "a full disk is a message, and replaces nothing" {
	unshare -rm true || skip "no user namespaces here"
	mkdir disk
	run -0 unshare -rm bash -c 'mount -t tmpfs -o size=160k none disk && cp -r out disk/ &&
		{ netloc import new.xml -o disk/out; echo "status $?"; diff -r out disk/out; }'
	has "No space left on device" "status 2"
}

@test "so is a limit on the size of files" {
	before=$(fingerprint out)
	run -2 bash -c 'ulimit -f 16 && netloc import new.xml -o out'
	has "File too large"
	equal "$(fingerprint out)" "$before"
}

@test "whatever the umask, everyone can read what was written" {
	umask 077
	on "$POD" netloc gather -o new/deep --hwloc-dir "$POD/hosts"
	on "$POD" netloc gather -o new/deep
	equal "$(find new ! -perm -o+r -o -type d ! -perm -o+x -o -perm /go+w)" ""
}

@test "a damaged stored file goes to previous/ when its fabric is gathered again" {
	need_plugins
	truncate -s 2000 out/*.xml
	run -0 on "$POD" netloc gather -o out
	has "ends early"
	is_old_or_new
	equal "$(wc -c <"out/previous/$DEFAULT-nodes.xml")" 2000
}

@test "the service's command refreshes the system snapshot" {
	install_privately
	unit=prefix/share/hwloc-netloc/systemd/netloc-gather.service
	read -ra command < <(sed -n 's|^ExecStart=.*/bin/|prefix/bin/|p' "$unit")
	on "$POD" "${command[@]}"
	equal "$(counts)" "10 32 0 48 10"
	command -v systemd-analyze || skip "no systemd here to verify the units"
	sed -i "s|^ExecStart=.*/bin/|ExecStart=$PWD/prefix/bin/|" "$unit"
	run -0 systemd-analyze verify "$unit" "${unit%service}timer"
	lacks netloc-gather
}

@test "compute nodes read a snapshot on a shared file system" {
	need_plugins
	install_privately
	mkdir prefix/etc
	echo "source = $PWD/out" >prefix/etc/netloc.conf
	HWLOC_PLUGINS_PATH=$PWD/prefix/lib/hwloc NETLOC_HOST=gpu05 run -0 hwloc-client
	has NetlocSwitch=leaf5
}

@test "netloc-push copies every fabric to a compute node's system snapshot" {
	need_plugins
	install_privately
	generate.py --first-guid 1000 fat-tree 2 | netloc import - -o out --name storage
	prefix/share/hwloc-netloc/systemd/netloc-push out env
	diff <(netloc export json -i out) <(netloc export json)
	HWLOC_PLUGINS_PATH=$PWD/prefix/lib/hwloc NETLOC_HOST=gpu05 run -0 hwloc-client
	has NetlocSwitch=leaf5
	run -2 prefix/share/hwloc-netloc/systemd/netloc-push out false
}

@test "a snapshot copied without its times still has a usable index" {
	need_plugins
	touch -d 2001-01-01 out/*
	equal "$(plugin_leaf)" NetlocSwitch=leaf1
}
