#!/usr/bin/env bats
# The plugin in programs that it must not disturb.
load common

setup_file() {
	start_pod
	lab down "$POD"
	cp "$SNAPSHOT/$DEFAULT-nodes.xml" unindexed.xml
	export UNINDEXED=$PWD/unindexed.xml
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	OWN_PLUGINS=$(HWLOC_PLUGINS_VERBOSE=1 hwloc-info -i pu:1 2>&1 | sed -n 's/.*dlforeach in //p')
	export HWLOC_PLUGINS_PATH=$PLUGINS NETLOC_SOURCE=$SNAPSHOT NETLOC_SCOPE=fabric
	export HWLOC_XMLFILE=$POD/hosts/gpu06.xml HWLOC_ANNOTATE_GLOBAL_COMPONENTS=1
}

@test "it works where libhwloc was loaded with RTLD_LOCAL" {
	need_plugins
	run -0 stock python3 - "$(pkg-config --variable=libdir hwloc)/libhwloc.so" <<-'END'
		import ctypes, sys
		hwloc = ctypes.CDLL(sys.argv[1], ctypes.RTLD_LOCAL)
		topology = ctypes.c_void_p()
		hwloc.hwloc_topology_init(ctypes.byref(topology))
		hwloc.hwloc_topology_load(topology)
		hwloc.hwloc_topology_export_xml(topology, b"-", 0)
	END
	has 'name="NetlocSwitch" value="leaf5"'
}

@test "it works in mpirun and in its ranks" {
	need_plugins
	need_isolation
	unset HWLOC_XMLFILE
	NETLOC_HOST=gpu01 run -0 stock launch -np 2 hwloc-client : -np 1 env NETLOC_HOST=gpu06 hwloc-client
	equal "$(grep -o 'NetlocSwitch=.*' <<<"$output" | sort | xargs)" \
		"NetlocSwitch=leaf1 NetlocSwitch=leaf1 NetlocSwitch=leaf5"
	NETLOC_SOURCE=live run -0 launch -np 2 env HWLOC_PLUGINS_PATH="$PLUGINS" hwloc-client
	has "several ranks"
}

@test "many threads load many topologies, from an index and through the command" {
	need_plugins
	hwloc-host threads
	NETLOC_SOURCE=$UNINDEXED hwloc-host threads
}

@test "the program may ignore or handle SIGCHLD, and is left no child" {
	need_plugins
	NETLOC_SOURCE=$UNINDEXED hwloc-host ignore-sigchld
	NETLOC_SOURCE=$UNINDEXED hwloc-host handle-sigchld
}

@test "it leaks no memory, descriptor or mapping" {
	need_plugins
	export GLIBC_TUNABLES=glibc.malloc.tcache_count=0
	hwloc-host leaks
	NETLOC_SOURCE=$UNINDEXED hwloc-host leaks
}

@test "what it attaches survives check, dup, restrict, shared memory and both XML back ends" {
	need_plugins
	export HWLOC_PLUGINS_PATH=$PLUGINS:$OWN_PLUGINS
	HWLOC_LIBXML=0 hwloc-host transform
	HWLOC_LIBXML=1 HWLOC_PLUGINS_VERBOSE=1 run -0 hwloc-host transform
	has hwloc_xml_libxml
}

@test "it never changes the CPU, memory or I/O tree" {
	tree() {
		stock lstopo --whole-io --of xml | lstopo -i - --if xml --whole-io --filter misc:none --of xml |
			sed '/<distances2.*NetlocHops/,/<\/distances2/d' | grep -vE '"(Netloc|Port[0-9]+(Peer|Ra|Fabric))'
	}
	NETLOC_SCOPE=off tree >without
	tree | diff - without
	unset HWLOC_XMLFILE
	NETLOC_SCOPE=off tree >without
	NETLOC_HOST=gpu01 tree | diff - without
}

@test "another machine's XML never gets this machine's place" {
	need_plugins
	sed "s/gpu01/$(uname -n)/" "$POD.net" >here.net
	sed -e 's/gpu06/stranger/' -e 's/0200:0000:0100/0200:0000:0900/' "$HWLOC_XMLFILE" >stranger.xml
	export NETLOC_SOURCE=here.net
	HWLOC_XMLFILE=stranger.xml run -0 hwloc-client keep-all
	lacks NetlocHost
	unset HWLOC_XMLFILE
	HWLOC_SYNTHETIC=pu:2 run -0 hwloc-client
	lacks NetlocHost
	[[ $(ask '.[] | select(.coords == "0.0").named' list hosts) == true ]] || skip "this machine has no name"
	run -0 hwloc-client
	has NetlocSwitch=leaf1
}

@test "with a missing, cut, replaced or bit-flipped index, hwloc still loads" {
	need_plugins
	install_privately
	mkdir -p prefix/var/lib
	cp -r "$SNAPSHOT" prefix/var/lib/netloc
	export HWLOC_PLUGINS_PATH=$PWD/prefix/lib/hwloc NETLOC_SOURCE=''
	index=prefix/var/lib/netloc/$DEFAULT-nodes.idx
	cp "$index" good
	run -0 hwloc-client keep-all
	has NetlocHost
	netloc import "$DATA/zoo.net" -o zoo
	for damage in "rm $index" "cp zoo/*.idx $index" "truncate -s "{0,10,100,5000,-1}" $index" \
		"rm $index && mkfifo $index" "rm $index && mkdir $index"; do
		rm -rf "$index" && cp good "$index" && eval "$damage"
		run -0 timeout 60 hwloc-client keep-all
		equal "$output" $'HostName=gpu06\nMisc=0'
	done
	rmdir "$index"
	python3 - "$index" <<-'END'
		import random, subprocess, sys
		random.seed(1)
		for _ in range(100):
		    image = bytearray(open("good", "rb").read())
		    for _ in range(random.choice([1, 20, 400])):
		        image[random.randrange(400, len(image))] ^= 1 << random.randrange(8)
		    open(sys.argv[1], "wb").write(image)
		    subprocess.run(["hwloc-client", "keep-all"], check=True, capture_output=True, timeout=60)
	END
}
