#!/usr/bin/env bats
# Devices that the fabric does not show: SMI devices, virtual functions, and Socket Direct.
load common

CARD=0xec0d9a0300cc9f1a
VF=0x00155dfffe33ff0d

setup_file() {
	export NEAR=$BATS_FILE_TMPDIR/near
	build_against_library cc "$NEAR" "$TOP/tests/library/near.c"
}

# host NAME DEVICE...: its XML in hosts/. It has two packages of one core.
# A device is NAME,PACKAGE,PCI ADDRESS,PCI CLASS,PCI DEVICE ID,GUID,STATE,LID, and is of the card.
host() {
	mkdir -p hosts
	python3 - "$TOP/contrib/lab" "$CARD" "$@" >"hosts/$1.xml" <<-'END'
		import sys
		from xml.etree import ElementTree
		sys.dont_write_bytecode = True
		sys.path.insert(0, sys.argv[1])
		import hosts
		hosts.CORES_EACH = 1
		root = hosts.topology(sys.argv[3], [])
		for device in sys.argv[4:]:
		    name, package, address, kind, model, guid, state, lid = device.split(",")
		    card = hosts.add(root.findall(".//object[@type='Package']")[int(package)], "PCIDev",
		                     pci_busid=f"0000:{address}", pci_type=f"{kind} [15b3:{model}] [0000:0000] 00")
		    hosts.add_infos(hosts.add(card, "OSDev", name=name, osdev_type="3"), {
		        "NodeGUID": hosts.colons(int(guid, 0)), "SysImageGUID": hosts.colons(int(sys.argv[2], 0)),
		        "Port1State": state, "Port1LID": hex(int(lid)),
		        "Port1GID0": "fe80:0000:0000:0000:" + hosts.colons(int(guid, 0))})
		print(hosts.PROLOGUE + ElementTree.tostring(root, encoding="unicode"))
	END
}

# guid N: the card's Nth.
guid() {
	printf '0x%x' $((CARD + $1))
}

# The card with both its ports cabled in ./two, and with the first alone in ./one.
setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp "$DATA/cases/socket-direct.ibnd" two
	awk -v RS= -v ORS='\n\n' '!/caguid=0xec0d9a0300cc9f1b/' two | grep -v 9f1b >one
	PORT1="mlx5_0,0,01:00.0,0207,1019,$CARD,4,12711"
	PORT2="mlx5_1,0,01:00.1,0207,1019,$(guid 1),4,12715"
	TWIN1="mlx5_2,1,81:00.0,0207,1019,$(guid 2),4,16054"
	TWIN2="mlx5_3,1,81:00.1,0207,1019,$(guid 3),4,16636"
}

# cables SOURCE HOST EXPECTED: `where`, the plugin and the library give each device this switch port.
cables() {
	equal "$(ask '.[] | select(.switch) | "\(.device)=\(.switch_port)"' where "$2" -i "$1" --hwloc-dir hosts | sort | xargs)" "$3"
	HWLOC_PLUGINS_PATH=$PLUGINS NETLOC_SOURCE=$1 HWLOC_ANNOTATE_GLOBAL_COMPONENTS=1 \
		stock lstopo-no-graphics -i "hosts/$2.xml" --whole-io --of console | as_hwloc_2 >seen
	equal "$(awk -F '[":]' '/OpenFabrics/ { name = $2 } /IBLink/ { print name "=" $2 + 0 }' seen | sort | xargs)" "$3"
	equal "$(near "$1" "$2" | sed -n 's/^device //p' | sort | xargs)" "$3"
}

near() {
	NETLOC_HWLOC_DIR=hosts "$NEAR" "$@"
}

@test "Socket Direct devices have the cables of the same functions on the other socket" {
	need_plugins
	host h17n08 "$PORT1" "$PORT2" "$TWIN1" "$TWIN2"
	cables two h17n08 "mlx5_0=1 mlx5_1=2 mlx5_2=1 mlx5_3=2"
	equal "$(ask '.[] | select(.device == "mlx5_3") | [.guid, .numa, .rail]' where h17n08 -i two --hwloc-dir hosts)" \
		"[\"$(guid 3)\",[1],1]"
	equal "$(near two h17n08 | grep ^path | xargs)" "path 0 mlx5_0 path 1 mlx5_2"
	host h17n08 "$TWIN1" "$TWIN2"
	cables two h17n08 "mlx5_2=1 mlx5_3=2"
}

@test "a port that is down, is Ethernet or is on another fabric has no cable here" {
	need_plugins
	host h17n08 "$PORT1" "${PORT2%,4,*},1,65535" "$TWIN1" "${TWIN2%,4,*},1,65535"
	cables one h17n08 "mlx5_0=1 mlx5_2=1"
	host h17n08 "$PORT1" "eth1,0,01:00.1,0200,1019,$(guid 1),4,0" "eth2,0,01:00.2,0200,101a,$VF,4,0"
	cables one h17n08 "mlx5_0=1"
	# Two subnets may well give the same LID.
	host h17n08 "$PORT1" "${PORT2%,*},12711" "$TWIN1" "$TWIN2" "vf,0,01:00.2,0207,101a,$VF,4,12711"
	cables one h17n08 "mlx5_0=1 mlx5_2=1"
	# A hypervisor shows each port as a function 0.
	host h17n08 "$PORT1" "mlx5_1,0,02:00.0,0207,1019,$(guid 1),4,7"
	cables one h17n08 "mlx5_0=1"
}

@test "a virtual function has the cable that its LID tells, or its card's only one" {
	need_plugins
	vfs=("same,0,01:00.2,0207,101a,$VF,4,12715" "own,0,01:00.3,0207,101a,$((VF + 1)),4,99"
		"idle,0,01:00.4,0207,101a,0,1,65535")
	host h17n08 "$PORT1" "$PORT2" "${vfs[@]}"
	cables two h17n08 "mlx5_0=1 mlx5_1=2 same=2"
	equal "$(ask '.[] | select(.device == "own") | [.state, .switch]' where h17n08 -i two --hwloc-dir hosts)" '[null,null]'
	cables one h17n08 "mlx5_0=1"
	host h17n08 "${vfs[@]:1}" "$PORT1" "${PORT2%,4,*},1,65535"
	cables one h17n08 "mlx5_0=1 own=1"
	equal "$(near one h17n08 | grep ^path | xargs)" "path 0 mlx5_0 path 1 mlx5_0"
}

@test "a virtual machine is where its card is, and names a card that nothing else does" {
	need_plugins
	host vm1 "mlx5_ib0,1,01:00.0,0207,101e,$VF,4,380" "mlx5_an0,0,02:00.0,0200,101a,$((VF + 1)),4,0"
	cables one vm1 "mlx5_ib0=1"
	run -0 netloc annotate -i one hosts/vm1.xml
	has '"NetlocSwitch" value="leaf1"'
	run -2 netloc where vm1 -i two --hwloc-dir hosts
	has "none of its devices is known to be on"
	sed 's/h17n08 mlx5_0/MT4129 ConnectX7 Mellanox Technologies/' one >nameless
	equal "$(ask '.[].name' list hosts -i nameless --hwloc-dir hosts)" vm1
	cables nameless vm1 "mlx5_ib0=1"
	host vm2 "mlx5_ib0,1,01:00.0,0207,101e,$((VF + 2)),4,381"
	equal "$(ask '.[].named' list hosts -i nameless --hwloc-dir hosts)" false
	cables nameless vm2 "mlx5_ib0=1"
	# The leaf has that LID, so this function is on another subnet.
	host vm2 "mlx5_ib0,1,01:00.0,0207,101e,$((VF + 2)),4,1"
	run -2 netloc where vm2 -i one --hwloc-dir hosts
}

@test "in a virtual machine, a program with default filters reads its leaf" {
	need_plugins
	device=root/sys/class/infiniband/mlx5_ib0
	mkdir -p root/proc $device/ports/1 root/sys/devices/system/cpu/cpu0/topology
	echo 0 >root/sys/devices/system/cpu/online
	echo 1 | tee root/sys/devices/system/cpu/cpu0/topology/{core,package}_cpus >/dev/null
	echo "HostName: vm1" >root/proc/hwloc-nofile-info
	echo 0015:5dff:fe33:ff0d >$device/node_guid
	echo ec0d:9a03:00cc:9f1a >$device/sys_image_guid
	echo "4: ACTIVE" >$device/ports/1/state
	export HWLOC_FSROOT=$PWD/root HWLOC_PLUGINS_PATH=$PLUGINS NETLOC_SOURCE=one
	echo 0x17c >$device/ports/1/lid
	run -0 hwloc-client
	has NetlocSwitch=leaf1
	echo 0x0 >$device/ports/1/lid
	run -0 hwloc-client
	lacks NetlocSwitch
}

@test "an SMI device never has the link, whatever its name and place" {
	need_plugins
	fabric=$DATA/cases/xdr-two-tiers.ibnd
	mkdir hosts
	# As it is; with a name that sorts first; and after the data device.
	for edit in '' s/smi1/ibs1/ '/name="smi1"/ { N; h; d }; /name="mlx5_0"/ G'; do
		sed "$edit" "$DATA/cases/xdr-smi-device.hwloc.xml" >hosts/gpu1.xml
		cables "$fabric" gpu1 mlx5_0=1
		equal "$(ask 'map([.device, .port, .gbps])' where gpu1 -i "$fabric" --hwloc-dir hosts)" '[["mlx5_0",1,800]]'
		equal "$(near "$fabric" gpu1 | grep ^path)" "path 0 mlx5_0"
		equal "$(ask '.ranks[] | select(.host == "gpu1").device' place -i "$fabric" --hwloc-dir hosts --hosts gpu1,gpu2 --pattern ring)" mlx5_0
	done
}

@test "Summit's second socket and Azure's virtual function have their cards' cables" {
	need_plugins
	need_real_fabrics
	mkdir hosts
	cp "$REAL_FABRICS/hosts/summit-h17n08.hwloc.xml" hosts/h17n08.xml
	cables two h17n08 "mlx5_0=1 mlx5_1=2 mlx5_2=1 mlx5_3=2"
	equal "$(near two h17n08 | awk '/^path/ { print $3 }' | sed 's/[01]$/01/; s/[23]$/23/' | uniq | xargs)" "mlx5_01 mlx5_23"
	sed 's/"HostName" value="[^"]*"/"HostName" value="vm1"/' "$REAL_FABRICS/hosts/azure-hbv4-vf.hwloc.xml" >hosts/vm1.xml
	sed s/ec0d9a0300cc9f1a/946dae03008de7a6/g one >azure
	cables azure vm1 mlx5_ib0=1
}

@test "a rank on the second socket gets that socket's device" {
	host h17n08 "$PORT1" "$TWIN1"
	equal "$(ask '.ranks[] | "\(.core)=\(.device)"' place -i one --hwloc-dir hosts --hosts h17n08 --slots 2 --pattern ring | sort | xargs)" \
		"0=mlx5_0 1=mlx5_2"
}

@test "a subnet is out of reach for a card's other port, but not for devices that share a cable" {
	lab up sim one
	lab route sim
	host h17n08 "$PORT1" "$TWIN1" "vf,0,01:00.2,0207,101a,$VF,4,99"
	host vm1 "mlx5_ib0,1,01:00.0,0207,101e,$((VF + 1)),4,380"
	# The simulator gives the port another GUID than its node's.
	sed -i "s/\(fe80:[0:]*ec0d:9a03:00cc:9f1\)a/\1b/" hosts/h17n08.xml
	run -0 on sim netloc gather -o snapshot --hwloc-dir hosts
	lacks reach
	host other "mlx5_1,0,01:00.1,0207,1019,$(guid 5),4,7"
	run on sim netloc gather -o snapshot --hwloc-dir hosts
	has "out of this host's reach" "one of other:mlx5_1"
}
