#!/usr/bin/env bats
# The plugin in a program that knows only hwloc.
load common

setup_file() {
	start_pod
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HWLOC_PLUGINS_PATH=$PLUGINS NETLOC_SOURCE=$SNAPSHOT
}

as_host() {
	export HWLOC_XMLFILE=$POD/hosts/$1.xml HWLOC_ANNOTATE_GLOBAL_COMPONENTS=1
}

# A machine with one CPU, whose sysfs has an adapter with this GUID.
make_sysroot() {
	mkdir -p root/proc root/sys/class/infiniband/mlx5_0/ports/1/gids \
		root/sys/devices/system/cpu/cpu0/topology
	echo 0 >root/sys/devices/system/cpu/online
	echo 1 | tee root/sys/devices/system/cpu/cpu0/topology/{core,package}_cpus >/dev/null
	echo "$1" >root/sys/class/infiniband/mlx5_0/node_guid
	echo "HostName: $2" >root/proc/hwloc-nofile-info
	export HWLOC_FSROOT=$PWD/root
}

@test "a program with default filters reads its leaf from the root's infos" {
	need_plugins
	make_sysroot 0200:0000:0100:0150 elsewhere
	run -0 hwloc-client
	has NetlocHost=gpu06 "NetlocFabric=$DEFAULT" NetlocSwitch=leaf5 NetlocCoords=1.1 \
		NetlocSwitches=leaf5,leaf6,leaf7,leaf8 NetlocTime=20 Misc=0
}

@test "a port GUID finds the host too, and failing that its name does" {
	need_plugins
	make_sysroot 0000:0000:0000:0001 gpu02.example.org
	run -0 hwloc-client
	has NetlocHost=gpu02
	echo fe80:0000:0000:0000:0200:0000:0100:0151 >root/sys/class/infiniband/mlx5_0/ports/1/gids/0
	run -0 hwloc-client
	has NetlocHost=gpu06
}

@test "the plugin and the commands agree on the host that a name means" {
	need_plugins
	netloc export ibnetdiscover -i "$SNAPSHOT" | sed 's/"gpu02 /"GPU02.lab /; s/"gpu03 /"twin.a /; s/"gpu04 /"twin.b /' |
		netloc import - -o spelled
	export NETLOC_SOURCE=spelled
	for case in gpu01=gpu01 GPU01=gpu01 gpu01.lab=gpu01 gpu02=GPU02.lab gpu02.LAB=GPU02.lab TWIN.b=twin.b \
		gpu02.other= twin=; do
		name=${case%=*} host=${case#*=}
		equal "$name $(ask '.[0].host' where "$name" 2>/dev/null)" "$name $host"
		equal "$name $(NETLOC_HOST=$name hwloc-client | sed -n 's/^NetlocHost=//p')" "$name $host"
		make_sysroot 0000:0000:0000:0001 "$name"
		equal "$name $(hwloc-client | sed -n 's/^NetlocHost=//p')" "$name $host"
	done
}

@test "a host with rails down has the same main fabric for the plugin and every command" {
	need_plugins
	generate.py gpu-pod >compute.net
	netloc export ibnetdiscover -i compute.net | awk -v RS= -v ORS='\n\n' '!/# "gpu01 mlx5_[123]"\n/' |
		grep -v '"gpu01 mlx5_[123]"' | netloc import - --name compute -o both
	generate.py --first-guid 1000 gpu-pod --rails 2 | sed 's/leaf/store/' | netloc import - --name storage -o both
	export NETLOC_SOURCE=both
	equal "$(ask 'group_by(.fabric) | map(length)' where gpu01)" "[1,2]"
	NETLOC_HOST=gpu01 run -0 hwloc-client
	has NetlocFabric=compute
	equal "$(ask '.[0].switches' list hosts)" '["leaf1"]'
	equal "$(ask '.routes[0].fabric' route gpu01 gpu02 --shortest)" compute
	equal "$(ask .fabric score --hosts 'gpu0[1-2]')" compute
	run -0 netloc export slurm
	lacks store
}

@test "NETLOC_HOST sees the fabric as that host" {
	need_plugins
	NETLOC_HOST=gpu04 run -0 hwloc-client
	has NetlocHost=gpu04 NetlocCoords=0.3
}

@test "a machine that is not in the snapshot gets no position" {
	make_sysroot 0000:0000:0000:0001 stranger
	run -0 hwloc-client
	lacks Netloc
}

@test "another machine's topology does not get the place that sysfs has" {
	need_plugins
	make_sysroot 0200:0000:0100:0150 elsewhere
	HWLOC_ANNOTATE_GLOBAL_COMPONENTS=1 NETLOC_SCOPE=fabric run -0 stock lstopo -i pu:1 --of xml
	has IBSwitch
	lacks NetlocHost
}

@test "each scope adds its objects, and none against the program's filters" {
	need_plugins
	as_host gpu01
	for expected in off:0 local:4 near:29 fabric:49; do
		NETLOC_SCOPE=${expected%:*} run -0 hwloc-client keep-all
		equal "${lines[-1]}" "Misc=${expected#*:}"
		NETLOC_SCOPE=${expected%:*} run -0 hwloc-client
		has Misc=0
	done
}

@test "an OS device gets its switch, port, rate and rail" {
	need_plugins
	as_host gpu06
	run -0 stock hwloc-info os=mlx5_2
	has "Port1PeerSwitch = leaf7" "Port1PeerPort = 2" "Port1Rate = 4xHDR" "Port1Rail = 2"
}

@test "tables come with near and fabric, unless NETLOC_TABLES says otherwise" {
	need_plugins
	as_host gpu01
	for expected in local,auto,0 local,yes,4 near,auto,6 fabric,auto,10 fabric,no,0; do
		IFS=, read -r scope tables count <<<"$expected"
		NETLOC_SCOPE=$scope NETLOC_TABLES=$tables stock lstopo -f out.xml
		equal "$(grep -c 'name="LFT" value="ff' out.xml)" "$count"
	done
}

@test "of two fabrics the one with most bandwidth counts, unless NETLOC_FABRIC chooses" {
	need_plugins
	start_lab storage --first-guid 1000 gpu-pod --rails 1
	cp -r "$SNAPSHOT" both
	on storage netloc gather -o both --name A-storage
	export NETLOC_SOURCE=both NETLOC_HOST=gpu05
	run -0 hwloc-client
	has "NetlocFabric=$DEFAULT" NetlocSwitch=leaf5
	NETLOC_FABRIC=A-storage run -0 hwloc-client
	has NetlocFabric=A-storage NetlocSwitch=leaf2
	equal "$(ask '.routes | length' route gpu01 gpu05) $(ask '.[0].adapters' list hosts)" "4 5"
	equal "$(ask '.routes | length' route gpu01 gpu05 --fabric A-storage)" 1
}

@test "a live source is scanned, and NETLOC_EXPORT saves what gather would" {
	need_plugins
	NETLOC_SOURCE=live NETLOC_EXPORT=exported run -0 on "$POD" --as gpu01 hwloc-client
	has NetlocSwitch=leaf1
	cmp <(content exported) <(content "$SNAPSHOT")
	cmp exported/hwloc/gpu01.xml "$SNAPSHOT/hwloc/gpu01.xml"
}

@test "a job of several ranks neither scans nor exports" {
	need_plugins
	export OMPI_COMM_WORLD_SIZE=2 NETLOC_EXPORT=exported NETLOC_HOST=gpu01
	NETLOC_SOURCE=live run -0 on "$POD" hwloc-client
	has "several ranks"
	lacks NetlocHost
	run -0 hwloc-client
	has NetlocHost=gpu01
	[[ ! -e exported ]]
}

@test "a named source without an index is read by the command" {
	need_plugins
	cp "$SNAPSHOT/$DEFAULT-nodes.xml" fabric.xml
	NETLOC_SOURCE=fabric.xml NETLOC_HOST=gpu01 run -0 hwloc-client
	has NetlocSwitch=leaf1
}

@test "it is silent without a snapshot, and says one line about a named source that fails" {
	need_plugins
	install_privately
	HWLOC_PLUGINS_PATH=$PWD/prefix/lib/hwloc NETLOC_SOURCE='' hwloc-client 2>said
	[[ ! -s said ]]
	NETLOC_SOURCE=nowhere hwloc-client 2>said
	equal "$(cat said)" "netloc: error: cannot use NETLOC_SOURCE: cannot open nowhere: No such file or directory"
	NETLOC_SOURCE=nowhere NETLOC_LOG_FILE=log.%h hwloc-client 2>said
	[[ ! -s said && -s log.$(uname -n) ]]
}

@test "it finds the system snapshot, which root uses only if no one else can write it" {
	need_plugins
	install_privately
	mkdir -p prefix/var/lib
	cp -r "$SNAPSHOT" prefix/var/lib/netloc
	export HWLOC_PLUGINS_PATH=$PWD/prefix/lib/hwloc NETLOC_SOURCE='' NETLOC_HOST=gpu01
	run -0 hwloc-client
	has NetlocHost=gpu01
	chmod o+w prefix/var/lib/netloc
	run -0 hwloc-client
	if ((EUID == 0)); then lacks NetlocHost; else has NetlocHost; fi
}

@test "the configuration file cannot ask for a scan or an export" {
	install_privately
	mkdir prefix/etc
	printf 'source = live\nexport = %s\n' "$PWD/exported" >prefix/etc/netloc.conf
	export HWLOC_PLUGINS_PATH=$PWD/prefix/lib/hwloc NETLOC_HOST=gpu01
	NETLOC_SOURCE='' run -0 on "$POD" hwloc-client
	lacks NetlocHost
	hwloc-client
	[[ ! -e exported ]]
}

@test "it links only hwloc and libc, exports one symbol, and cannot exit" {
	[[ ! $SANITIZER_RUNTIME ]] || skip "the sanitizers add their own"
	plugin=$PLUGINS/hwloc_netloc.so
	equal "$(readelf -d "$plugin" | grep -o 'library: \[lib[a-z]*' | cut -d[ -f2 | sort | xargs)" "libc libhwloc"
	equal "$(nm -D --defined-only "$plugin" | cut -d' ' -f3)" hwloc_netloc_component
	run -1 grep -wE '_?exit|abort|__assert_fail|signal|sigaction|pthread_create|getenv|malloc_usable_size' <(nm -Du "$plugin")
}
