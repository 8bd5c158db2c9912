#!/usr/bin/env bats
# Scope summary, which is lstopo's picture; and which host that shows.
# shellcheck disable=SC2154 # bats sets $stderr.
load common

setup_file() {
	start_pod
	on "$POD" netloc gather -o "$SNAPSHOT" --hwloc-dir "$POD/hosts"
	lab down "$POD"
}

# changed CHANGE...: the pod's snapshot in ./snapshot, after these changes.
changed() {
	[[ -d snapshot ]] || cp -r "$SNAPSHOT" snapshot
	recable.py "$@" <"$POD.net" >net
	netloc import net -o snapshot >/dev/null
}

# boxes SOURCE ARGUMENT...: the texts of the picture, a line each.
boxes() {
	stock lstopo-netloc --netloc="$1" "${@:2}" --of nativesvg >picture.svg
	xmllint --xpath '//*[local-name() = "text"]/text()' picture.svg | as_hwloc_2
}

# fits SOURCE ARGUMENT...: the PNG is at most 2000x1400.
fits() {
	local width height
	lstopo_draws_png || skip "this lstopo cannot draw a PNG"
	stock lstopo-netloc --netloc="$1" "${@:2}" --force picture.png
	read -r width height < <(od -An -j16 -N8 -tu4 --endian=big picture.png)
	echo "$1: ${width}x$height"
	((width <= 2000 && height <= 1400))
}

@test "a picture has the host's rails, leaves, uplinks and neighbours, and folds the rest" {
	run -0 boxes "$SNAPSHOT" --host gpu06
	has $'OpenFabrics mlx5_1\nrail 1: leaf6:2 4xHDR' "2 spines: spine[1-2] - 8 hosts below" \
		$'rail 1: leaf6, 2 uplinks at 4xHDR\n4 hosts: gpu[05-08]' "4 leaves: leaf[1-4] - 4 hosts: gpu[01-04]"
	is_hwloc_3 || has "Host: gpu06"
	lacks gpu05:mlx5
	lacks DOWN
	NETLOC_SCOPE=summary stock lstopo-netloc --netloc="$SNAPSHOT" --host gpu06 out.xml
	xmllint --xpath '//object[starts-with(@name, "rail ")]/info[@name="lstopoStyle"]/@value' out.xml >colours
	equal "$(head -4 colours)" "$(tail -4 colours)"
	equal "$(sort -u colours | wc -l)" 4
}

@test "pictures are summaries, while text and XML stay whole, and NETLOC_SCOPE has the last word" {
	export NETLOC_SOURCE=$SNAPSHOT
	host=$POD/hosts/gpu06.xml
	for arguments in -.tex -.ascii "--of fig" "--of ascii -.xml"; do
		# shellcheck disable=SC2086 # These are arguments.
		run -0 stock lstopo-netloc -i "$host" $arguments
		has "2 uplinks"
	done
	for arguments in "" - -.xml -v "--of console" "--of xml"; do
		# shellcheck disable=SC2086
		run -0 stock lstopo-netloc -i "$host" $arguments
		has gpu01:mlx5_3 "leaf6:2 4xHDR"
		lacks "rail 1:"
	done
	NETLOC_SCOPE=fabric run -0 boxes "$SNAPSHOT" -i "$host"
	has gpu01:mlx5_3
}

@test "so is a window, if this lstopo would open one" {
	need_plugins
	for case in "graphical window (X11)=summary" console=fabric; do
		stand_in lstopo "echo 'Default output is ${case%=*}.' \$NETLOC_SCOPE; HWLOC_PLUGINS_VERBOSE=1 $(command -v lstopo) -i pu:1 --of console >/dev/null"
		PATH=$PWD/bin:$PATH DISPLAY=:0 run -0 stock lstopo-netloc --netloc="$SNAPSHOT" </dev/null
		has ". ${case#*=}"
		PATH=$PWD/bin:$PATH DISPLAY=:0 run -0 stock lstopo-netloc --netloc="$SNAPSHOT" -v </dev/null
		has ". fabric"
	done
}

@test "a cable that is down, slow or miscabled is marked in words, at its HCA and at its leaf" {
	changed cut,gpu06:mlx5_0 rate,gpu06:mlx5_1,1xHDR cut,leaf7:5 swap,gpu07:mlx5_2,gpu07:mlx5_3
	run -0 boxes snapshot --host gpu06
	has $'OpenFabrics mlx5_0\nrail 0: leaf5:2\nDOWN\n' "DOWN: gpu06:mlx5_0 to leaf5:2" \
		$'rail 1: leaf6:2 1xHDR\nSLOW: runs at 1xHDR' "leaf7, 1 uplink at 4xHDR" "DOWN: leaf7:5 to spine1:7"
	grep -q 'fill=.rgb(198,40,40)' picture.svg
	run -0 boxes snapshot --host gpu07
	has $'rail 2: leaf8:3 4xHDR\nMISCABLED: should go to leaf7'
	run -0 boxes snapshot --host gpu01
	has "gpu[05-08] - 4 faults"
	lacks DOWN
}

@test "so is a dead switch, until it is back or forgotten; the index keeps that" {
	changed remove,leaf6 remove,spine2
	run -0 boxes snapshot --host gpu06
	has "SWITCH MISSING: leaf6" "SWITCH MISSING: spine2" $'rail 1: leaf6:2\nDOWN: leaf6 is missing' "DOWN: leaf5:6 to spine2:5, spine2 is missing"
	before=$(cksum snapshot/*.idx)
	rm snapshot/*.idx
	run -0 boxes snapshot --host gpu06
	has "SWITCH MISSING: spine2"
	netloc index snapshot
	equal "$(cksum snapshot/*.idx)" "$before"
	netloc forget -i snapshot spine2
	run -0 boxes snapshot --host gpu06
	lacks spine2
	changed
	run -0 boxes snapshot --host gpu06
	lacks MISSING
	sed -i '$d' snapshot/baseline/*
	changed
	run -0 boxes snapshot --host gpu06
	has "UNKNOWN: what is missing, since the baseline cannot be read"
}

@test "a host that has lost all its cables sees them down, and its neighbours see no fault" {
	changed cut,gpu06:mlx5_{0..3}
	for arguments in "--host gpu06" "-i $POD/hosts/gpu06.xml"; do
		# shellcheck disable=SC2086 # These are arguments.
		run -0 boxes snapshot $arguments
		has $'OpenFabrics mlx5_1\nleaf6:2\nDOWN' $'leaf6, 2 uplinks at 4xHDR\n3 hosts: gpu[05,07-08]\nDOWN: gpu06:mlx5_1 to leaf6:2'
		lacks "choose a host"
	done
	for host in gpu01 gpu05; do
		run -0 boxes snapshot --host $host
		lacks DOWN
		lacks fault
	done
}

@test "so it does its only cable to a second fabric, and that of an HCA without a name" {
	generate.py --first-guid 4096 gpu-pod --rails 1 | sed 's/mlx5_0/mlx5_9/; s/leaf/store/' >storage
	changed
	netloc import storage -o snapshot --name storage
	recable.py cut,gpu02:mlx5_9 <storage | netloc import - -o snapshot
	run -0 boxes snapshot --host gpu02
	has $'mlx5_9, storage: store1:2\nDOWN'
	lacks "not this host's"
	for change in "" cut,gpu02:mlx5_0; do
		# shellcheck disable=SC2086
		recable.py $change <"$POD.net" | sed 's/"gpu.. mlx5_."/"MT4123 ConnectX6 Mellanox Technologies"/' | netloc import - -o unnamed
	done
	run -0 boxes unnamed -i "$POD/hosts/gpu02.xml"
	has $'OpenFabrics mlx5_0\nleaf1:2\nDOWN' $'OpenFabrics mlx5_3\nleaf4:2 4xHDR'
}

@test "a dump shows a second rail that a host has lost beside a dead leaf" {
	recable.py remove,leaf2 cut,gpu02:mlx5_2 <"$POD.net" >net
	run -0 boxes net --host gpu02
	has $'mlx5_1, rail 1: no link\nDOWN' $'mlx5_2, rail 2: leaf3:2\nDOWN' "mlx5_3, rail 3: leaf4:2"
}

@test "--host draws today's cabling, though the stored XML has an older one" {
	mkdir hosts
	netloc annotate -i "$SNAPSHOT" "$POD/hosts/gpu02.xml" --scope fabric -o hosts/gpu02.xml
	recable.py rate,gpu02:mlx5_0,1xHDR swap,gpu02:mlx5_1,gpu02:mlx5_2 <"$POD.net" | netloc import - -o snapshot --hwloc-dir hosts
	grep -q NetlocHost snapshot/hwloc/gpu02.xml
	run -0 boxes snapshot --host gpu02
	has $'rail 0: leaf1:2 1xHDR\nSLOW' $'OpenFabrics mlx5_1\nrail 1: leaf3:2 4xHDR\nMISCABLED'
	lacks warning
	run -0 stock lstopo-netloc --netloc=snapshot --host gpu02 --distances
	equal "$(grep -c NetlocHops <<<"$output")" 1
}

@test "what this machine's driver says of a port counts before the snapshot" {
	need_plugins
	device=root/sys/devices/fake/infiniband/mlx5_0
	mkdir -p root/proc root/sys/class/infiniband $device/ports/1/gids root/sys/devices/system/cpu/cpu0/topology
	ln -s ../../devices/fake/infiniband/mlx5_0 root/sys/class/infiniband/
	echo 0 >root/sys/devices/system/cpu/online
	echo 1 | tee root/sys/devices/system/cpu/cpu0/topology/{core,package}_cpus
	echo 0200:0000:0100:0000 >$device/node_guid
	echo fe80:0000:0000:0000:0200:0000:0100:0001 >$device/ports/1/gids/0
	echo "1: DOWN" >$device/ports/1/state
	run -0 boxes "$SNAPSHOT" -i root
	has $'rail 0: leaf1:1 4xHDR\nDOWN now'
}

@test "a director is one box, and there is none for an aggregation node" {
	generate.py directors >net
	run -0 boxes net --host node01
	has "2 directors: dir[1-2] - 32 hosts below" "edge2 - 4 hosts: node[05-08]"
	lacks dir1-
	sed -E '/^sysimgguid/d; s/MF0;dir(.):MCS8500\/(.)(..)\/U1/QLogic 12800 GUID=0x00066a00e800131\1 \21\3/' net >qlogic
	run -0 boxes qlogic --host node01
	has "2 directors: QLogic-12800-GUID-0x00066a00e"
	run -0 boxes "$DATA/zoo.net"
	lacks ggregation
}

@test "--host takes a host's stored topology, or draws what the fabric knows" {
	[[ -e $SNAPSHOT/hwloc/gpu07.diff.xml ]]
	run -0 boxes "$SNAPSHOT" --host=GPU07.lab
	has "GPU nvml3" "rail 3: leaf8:3 4xHDR"
	is_hwloc_3 || has "Host: gpu07"
	run -0 boxes "$POD.net" --host gpu07
	has "HCAs of gpu07" "mlx5_3, rail 3: leaf8:3 4xHDR"
	is_hwloc_3 || has "Host: gpu07"
	lacks "MB"
	run -2 stock lstopo-netloc --netloc="$SNAPSHOT" --host gpu99 out.png
	has "no host is called 'gpu99'"
	run -2 stock lstopo-netloc --netloc="$SNAPSHOT" out.png --host
	has "needs the name of a host"
	[[ ! -e out.png ]]
}

@test "a machine that is not in the snapshot gets the fabric, and is told how to choose a host" {
	run -0 --separate-stderr boxes "$POD.net"
	has "choose a host, as with --host gpu01" "4 leaves: leaf[1-4]" "4 leaves: leaf[5-8]"
	run -0 --separate-stderr stock lstopo-netloc --netloc="$POD.net" --of console
	has "Misc(IBSwitch) leaf8"
	[[ $stderr == *"--host gpu01"* ]]
	is_hwloc_3 || [[ $stderr == *"--host gpu01" ]]
	run -0 --separate-stderr boxes "$POD.net" -i "$POD/hosts/gpu06.xml"
	[[ $stderr != *netloc* ]]
	is_hwloc_3 || equal "$stderr" ""
}

@test "a scan that was set aside is warned of" {
	changed
	mkdir snapshot/partial
	cp snapshot/*.xml snapshot/partial/
	run -0 boxes snapshot --host gpu01
	has "warning: the last scan failed"
}

@test "lstopo-no-graphics and hwloc-ls take --netloc too" {
	PATH=$INSTALLED/libexec/hwloc-netloc/bin:$PATH
	export NETLOC_SOURCE=$SNAPSHOT
	for program in lstopo-no-graphics hwloc-ls; do
		run -0 stock "$program" --netloc --host gpu06 </dev/null
		has "Misc(IBLink) leaf6:2 4xHDR"
		run -0 stock "$program" --netloc --host gpu06 --of ascii
		has "rail 1: leaf6, 2 uplinks"
		run -0 "$program" -i pu:1 -
		lacks Misc
	done
	run -0 lstopo-no-graphics --version
	has lstopo-no-graphics
}

@test "the picture fits a screen, however large or sick the fabric" {
	generate.py gpu-pod --rails 8 --groups 14 --hosts 20 --spines 3 --alternate >whole
	netloc import whole -o snapshot
	recable.py remove,spine3 cut,leaf{1..30}:21 rate,gpu01:mlx5_{0..3},1xHDR <whole | netloc import - -o snapshot
	fits snapshot --host gpu01 -i "$POD/hosts/gpu01.xml"
	fits snapshot
	generate.py fat-tree 24 >tree
	fits tree --host node0001 -i "$POD/hosts/gpu01.xml"
	run -0 boxes tree --host node0001
	has "23 more groups of 12 switches - 3312 hosts, from node0145 to node3456"
}

@test "so it does on real fabrics, and shows their faults" {
	need_real_fabrics
	fabrics=$REAL_FABRICS/fabrics host=$REAL_FABRICS/hosts/lenovo-h200.hwloc.xml
	netloc import "$fabrics"/selene-{compute,storage}-2021.ibnd -o selene
	fits selene --host luna-0001 -i "$host"
	fits "$fabrics/ndr-dgx-2025.ibnd" --host a05-p1-dgx-01-c01 -i "$host"
	run -0 boxes "$fabrics/ndr-dgx-2025.ibnd" --host a05-p1-dgx-01-c01
	has $'HCA-5, rail 2: no link\nDOWN' "HCA-6, rail 3"
	tar -xf "$REAL_FABRICS/netloc/avakas.txz"
	fits avakas --host node008
	run -0 boxes avakas --host node008
	has "director QLogic-12800-180" "SLOW: runs at 4xDDR" "18 hosts: node[001-018]" "15 more line cards"
}
