#!/usr/bin/env bats
# Hosts from the inside: `where` and `export hwloc`.
load common

setup_file() {
	start_pod
	on "$POD" netloc gather -o "$SNAPSHOT" --hwloc-dir "$POD/hosts"
}

@test "where has a row per adapter, for a named host and for this one" {
	run -0 netloc where -i "$SNAPSHOT" gpu06
	equal "${#lines[@]} $(xargs <<<"${lines[3]}")" "5 gpu06 mlx5_2 1 1 nvml2 pci-switch leaf7 2 4xHDR 2"
	on "$POD" --as gpu06 netloc where -i "$SNAPSHOT" | diff - <(echo "$output")
	equal "$(netloc where -i "$SNAPSHOT" gpu06 --columns all | head -n 1 | xargs)" \
		"$(ask '.[0] | keys_unsorted | join(" ") | ascii_upcase' where -i "$SNAPSHOT" gpu06)"
}

@test "without the host's hwloc XML, where says so and shows the cables" {
	run -0 netloc where -i "$POD.net" GPU06.example.org
	has "no hwloc XML for gpu06" leaf7
	equal "$(ask '.[1] | [.device, .numa, .gpus, .switch]' where -i "$POD.net" gpu06)" '["mlx5_1",null,null,"leaf6"]'
}

@test "a host that is not in the snapshot gets no position" {
	run -2 netloc where -i "$SNAPSHOT" gpu1
	has "nothing is called 'gpu1'"
	run -2 netloc where -i "$SNAPSHOT"
	has "this machine is not on"
}

@test "Summit's GPUs pair with the adapters on their own sockets, and lstopo shows the ports" {
	need_real_fabrics
	host=$REAL_FABRICS/hosts/summit-h17n08.hwloc.xml
	cable_up "$host" >summit.ibnd
	equal "$(ask 'map("\(.device) \(.numa[0]) \(.gpus | join(",")) \(.switch_port)") | join(" / ")' \
		where -i summit.ibnd --hwloc-dir "$host" h17n08)" \
		"mlx5_0 0 nvml0,nvml1,nvml2 1 / mlx5_1 0 nvml0,nvml1,nvml2 2 / mlx5_2 8 nvml3,nvml4,nvml5 3 / mlx5_3 8 nvml3,nvml4,nvml5 4"
	run -0 stock lstopo-netloc --netloc=summit.ibnd -i "$host" --of console
	[[ $output == *"Package L#0"*"leaf1:2 4xEDR"*nvml2*"Package L#1"*"leaf1:3 4xEDR"*nvml3* ]]
	build_against_library cc nearest "$TOP/contrib/examples/nearest-port.c"
	for gpu in nvml{0..5}; do
		NETLOC_SOURCE=summit.ibnd NETLOC_HWLOC_DIR=$host HWLOC_XMLFILE=$host ./nearest "$gpu" h17n08
	done >answers
	equal "$(grep -o 'mlx5_.' answers | xargs)" "mlx5_0 mlx5_1 mlx5_0 mlx5_2 mlx5_3 mlx5_2"
}

@test "adapters that are on no fabric are listed too" {
	need_real_fabrics
	cable_up "$REAL_FABRICS/hosts/lenovo-h200.hwloc.xml" >lenovo.ibnd
	equal "$(HWLOC_XMLFILE=$REAL_FABRICS/hosts/lenovo-h200.hwloc.xml \
		ask '[length, (map(select(.switch)) | length), (.[] | select(.device == "mlx5_0").gpus)]' \
		where -i lenovo.ibnd)" '[6,2,["nvml0"]]'
}

@test "stock lstopo, hwloc-calc and hwloc-distrib work on exported hosts" {
	netloc export hwloc -i "$SNAPSHOT" --hosts 'gpu[05,01-02]' -o cluster.xml
	for parser in 0 1; do
		HWLOC_LIBXML=$parser HWLOC_DEBUG_CHECK=1 run -0 lstopo -i cluster.xml --of console
		[[ $output == *"leaf[1-4]"*gpu01*gpu02*"leaf4:2 4xHDR"*"leaf[5-8]"*gpu05*"spine[1-2]" ]]
		lacks gpu03
	done
	equal "$(hwloc-calc -i cluster.xml group1:2.core:1 --po -I pu)" 9
	equal "$(hwloc-calc -i cluster.xml group0:0 -N numa)" 4
	equal "$(hwloc-distrib -i cluster.xml 3 | xargs)" "0x0000000f 0x000000f0 0x00000f00"
}

@test "a host without hwloc XML is a marked placeholder, on any shape of fabric" {
	generate.py torus 3 4 >torus.net
	run -0 netloc export hwloc -i torus.net -o cluster.xml
	has "24 hosts without hwloc XML"
	HWLOC_DEBUG_CHECK=1 lstopo -i cluster.xml again.xml
	equal "$(grep -c '"Placeholder"' again.xml) $(grep -c 'subtype="Host"' again.xml)" "24 24"
}

@test "real hosts of several kinds make one topology that passes hwloc's check" {
	need_real_fabrics
	mkdir -p mixed/hwloc
	cp "$SNAPSHOT"/*.xml mixed/
	cp "$REAL_FABRICS/hosts/summit-h17n08.hwloc.xml" mixed/hwloc/gpu01.xml
	cp "$REAL_FABRICS/hosts/lenovo-h200.hwloc.xml" mixed/hwloc/gpu02.xml
	cp "$REAL_FABRICS/hosts/azure-hbv4-vf.hwloc.xml" mixed/hwloc/gpu05.xml
	netloc export hwloc -i mixed --hosts 'gpu[01-02,05-06]' -o cluster.xml
	cores=0
	for host in mixed/hwloc/*; do
		((cores += $(hwloc-calc -i "$host" -N core all)))
	done
	equal "$(HWLOC_DEBUG_CHECK=1 hwloc-calc -i cluster.xml -N core all 2>&1 | grep -v 'pci localities')" "$cores"
}

@test "an unknown host or a bad list is named, and leaves no file" {
	run -2 netloc export hwloc -i "$SNAPSHOT" --hosts 'gpu[07-09]' -o cluster.xml
	has "no host is called 'gpu09'"
	run -2 netloc export hwloc -i "$SNAPSHOT" --hosts 'gpu[07-01]' -o cluster.xml
	has "is no host list"
	equal "$(ls -A)" ""
}

@test "stored hosts are whole, and are themselves, in a job that runs on annotated XML" {
	mkdir hosts
	for host in gpu01 gpu02; do
		lstopo -i 'core:1000 pu:1' --of xml |
			sed "0,/<info /s||<info name=\"HostName\" value=\"$host\"/><info name=\"LinuxCgroup\" value=\"/$host\"/>&|" >"hosts/$host.xml"
	done
	netloc import "$POD.net" --hwloc-dir hosts -o stored
	[[ -f stored/hwloc/gpu02.diff.xml ]]
	HWLOC_THISSYSTEM=1 HWLOC_THISSYSTEM_ALLOWED_RESOURCES=1 run -0 netloc export hwloc -i stored --hosts gpu01,gpu02 -o two.xml
	equal "$output $(hwloc-calc -i two.xml -N pu all)" " 2000"
}

@test "a port that was down when its host was collected counts by the snapshot" {
	cp -r "$POD/hosts" early
	sed -i 's/\(Port1State" value="\)4/\12/' early/gpu05.xml
	netloc import "$POD.net" --hwloc-dir early -o stored
	equal "$(ask '.ranks | map(.rail)' place -i stored --hosts gpu05 --slots 4)" "[0,1,2,3]"
}

@test "annotate renews the file that the environment names, and tells of a stale one that it is given" {
	netloc annotate -i "$SNAPSHOT" "$POD/hosts/gpu01.xml" -o old.xml
	recable.py swap,gpu01:mlx5_0,gpu05:mlx5_0 <"$POD.net" >moved.net
	HWLOC_XMLFILE=old.xml HWLOC_THISSYSTEM=1 run -0 netloc annotate -i moved.net --host gpu01
	has 'name="NetlocSwitch" value="leaf5"'
	run -0 netloc annotate -i moved.net old.xml
	has "warning: the topology has this fabric already"
	run -0 netloc annotate -i "$SNAPSHOT" old.xml
	lacks warning
}

@test "exporting hosts to a full disk is one message" {
	# shellcheck disable=SC2016 # The inner shell expands it.
	run -2 sh -c 'netloc export hwloc -i "$SNAPSHOT" >/dev/full'
	[[ $output == "netloc: "*"No space left on device" && ${#lines[@]} == 1 ]]
}

@test "a CPU that is offline stays out of those that a host may use" {
	lstopo -i pu:2 --of xml | sed '0,/complete_cpuset="0x00000003"/s//complete_cpuset="0x00000007"/' >offline.xml
	HWLOC_XMLFILE=offline.xml netloc collect -o hosts
	run -0 cat hosts/*.xml
	has 'complete_cpuset="0x00000007" allowed_cpuset="0x00000003"'
}

@test "a diff applies whether it has HostName on the root, as hwloc 2 does, or below the PUs, as 3 does" {
	mkdir hosts
	lstopo -i pu:1 --of xml | sed '0,/<info /s||<info name="HostName" value="gpu01"/>&|' >hosts/gpu01.xml
	for depth in 0 2; do
		cat >hosts/other.diff.xml <<-END
			<topologydiff refname="gpu01.xml">
			<diff type="0" obj_depth="$depth" obj_index="0" obj_attr_type="2" obj_attr_name="HostName" obj_attr_oldvalue="gpu01" obj_attr_newvalue="gpu02"/>
			</topologydiff>
		END
		run -0 netloc annotate -i "$SNAPSHOT" hosts/other.diff.xml
		has 'name="NetlocHost" value="gpu02"' '<topology version="2.0">'
	done
}
