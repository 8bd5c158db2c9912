#!/usr/bin/env bats
# netloc env and netloc exec, `where --by gpu`, and the library's port for a rank.
# shellcheck disable=SC2016 # The ranks' shells expand the variables.
load common

ALL=$(printf 'mlx5_%d:1,' {0..7} | sed 's/,$//')

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export POD=$PWD/pod SNAPSHOT=$PWD/snapshot RANK_PORT=$PWD/rank-port
	start_lab "$POD" gpu-pod --rails 8
	lab hosts "$POD"
	on "$POD" netloc gather -o snapshot --hwloc-dir "$POD/hosts"
	lab down "$POD"
	build_against_library cc "$RANK_PORT" "$TOP/tests/library/rank-port.c"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	unset "${!UCX_@}" "${!NCCL_@}" "${!FI_@}" {CUDA,ROCR,HIP}_VISIBLE_DEVICES LOCAL_RANK
	export NETLOC_SOURCE=$SNAPSHOT HWLOC_XMLFILE=$POD/hosts/gpu02.xml
}

# devices RANKS [FLAG]...: what each local rank gets, less "mlx5_".
devices() {
	for ((rank = 0; rank < $1; rank++)); do
		LOCAL_RANK=$rank netloc exec "${@:2}" -- sh -c 'echo "${UCX_NET_DEVICES:-none}"'
	done | sed 's/mlx5_//g; s/:1//g' | xargs
}

# edit_host PYTHON: this machine becomes gpu02, changed. `device(NAME)` finds an OS device.
edit_host() {
	python3 - "$POD/hosts/gpu02.xml" "$1" >host.xml <<-'END'
		import sys
		from xml.etree import ElementTree
		root = ElementTree.parse(sys.argv[1]).getroot()
		def device(name, up=""):
		    return root.find(f".//object[@name='{name}']{up}")
		def set_info(name, key, value):
		    device(name).find(f"info[@name='{key}']").set("value", value)
		exec(sys.argv[2])
		print('<?xml version="1.0"?>\n<!DOCTYPE topology SYSTEM "hwloc2.dtd">')
		print(ElementTree.tostring(root, encoding="unicode"))
	END
	HWLOC_XMLFILE=$PWD/host.xml
}

@test "under real mpirun and srun, eight ranks get the adapters of their eight GPUs" {
	need_isolation
	for rank in {0..7}; do echo "$rank mlx5_$rank:1 mlx5_$rank =$ALL"; done >expected
	# The launchers would take the made-up machine for their own.
	rank=(env HWLOC_XMLFILE="$HWLOC_XMLFILE" netloc exec -- sh -c
		'echo ${OMPI_COMM_WORLD_RANK:-$SLURM_PROCID} $UCX_NET_DEVICES $FI_VERBS_DEVICE_NAME $NCCL_IB_HCA')
	unset HWLOC_XMLFILE
	launch -np 8 "${rank[@]}" | sort | diff - expected
	echo 'SwitchName=leaf Nodes=gpu02' >topology.conf
	SLURMD=yes with-slurm topology.conf gpu02 srun -n 8 "${rank[@]}" | sort | diff - expected
	# A lone task, and a batch script, may yet start the ranks.
	SLURMD=yes with-slurm topology.conf gpu02 bash -ec 'srun -n 1 "$@"
		sbatch -Q -n 8 -o script.out --wrap "${*@Q}"
		until [[ -s script.out ]]; do sleep 0.1; done
		cat script.out' - "${rank[@]}" >alone
	equal "$(uniq -c alone | xargs)" "2 0 $ALL =$ALL"
}

@test "the innermost launcher's local rank counts, and Slurm's last" {
	export SLURM_LOCALID=1
	for variable in SLURM_LOCALID=1 MPI_LOCALRANKID=2 OMPI_COMM_WORLD_LOCAL_RANK=3 LOCAL_RANK=4; do
		export "${variable?}"
		equal "$(ask .device env)" "mlx5_${variable#*=}"
	done
	equal "$(LOCAL_RANK=x ask .device env)" mlx5_3
}

@test "env prints what exec sets, and both keep what the user has set" {
	export LOCAL_RANK=5
	equal "$(eval "$(netloc env)" && printenv UCX_NET_DEVICES NCCL_IB_HCA FI_VERBS_DEVICE_NAME | xargs)" "mlx5_5:1 =$ALL mlx5_5"
	equal "$(ask '[.gpu_pci, .port, .rail]' env)" '["0000:0d:00.0",1,5]'
	equal "$(UCX_NET_DEVICES=eth0 NCCL_IB_HCA='' netloc exec printenv UCX_NET_DEVICES NCCL_IB_HCA FI_VERBS_DEVICE_NAME | xargs)" "eth0 mlx5_5"
	equal "$(UCX_TLS=tcp,self FI_VERBS_IFACE=ib0 ask '.variables | keys' env)" '["NCCL_IB_HCA"]'
	equal "$(UCX_TLS=^rc,ud,dc ask '.variables.UCX_NET_DEVICES' env) $(UCX_TLS=sm,rc_x ask '.variables.UCX_NET_DEVICES' env)" "null mlx5_5:1"
}

@test "the LOCAL_RANK that enroot copies from Slurm hides neither mpirun's nor a lone task" {
	export SLURM_JOB_ID=1 SLURM_STEP_ID=0 SLURM_LOCALID=0 SLURM_STEP_TASKS_PER_NODE='1(x4)' LOCAL_RANK=0
	equal "$(ask .device env) $(OMPI_COMM_WORLD_LOCAL_RANK=3 ask .device env) $(LOCAL_WORLD_SIZE=8 ask .device env)" "null mlx5_3 mlx5_0"
}

@test "libfabric gets the interface of the partition that has the address" {
	need_isolation
	edit_host 'card = device("mlx5_1", "/..")
ElementTree.SubElement(card, "object", type="OSDev", name="mlx5_10", osdev_type="3")
ElementTree.SubElement(ElementTree.SubElement(card, "object", type="OSDev", name="ib1", osdev_type="2"), "info", name="Address", value="00")'
	HWLOC_THISSYSTEM=1 LOCAL_RANK=1 run -0 isolated bash -ec 'ip link add ib1 type veth peer ib1.8001
		ip address add 10.1.0.1/24 dev ib1.8001
		netloc env && echo up && ip link set ib1.8001 up && netloc env'
	[[ ${output%up*} != *FI_VERBS* && $output == *"FI_VERBS_IFACE='ib1.8001'"* ]]
}

@test "a rank's GPU is the one that its runtime will count to" {
	equal "$(CUDA_VISIBLE_DEVICES=6,2,7 devices 4)" "6 2 7 6"
	equal "$(CUDA_VISIBLE_DEVICES=5 devices 2)" "5 5"
	equal "$(CUDA_VISIBLE_DEVICES=4,9,1 devices 2)" "4 4"
	equal "$(CUDA_VISIBLE_DEVICES=6 ask .device env)" mlx5_6
	equal "$(CUDA_VISIBLE_DEVICES=MIG-1234 LOCAL_RANK=1 ask .gpu_pci env)" null
	# As in a container that was given two GPUs, one of whose files a cgroup then withholds.
	mkdir -p root/dev root/sys
	for gpu in 07:4 0d:2 11:0; do
		directory=root/proc/driver/nvidia/gpus/0000:${gpu%:*}:00.0
		mkdir -p "$directory"
		printf 'GPU UUID: \t GPU-%s-abc\nDevice Minor: \t %s\n' "${gpu%:*}" "${gpu#*:}" >"$directory/information"
	done
	touch root/dev/nvidia{0,2}
	export HWLOC_FSROOT=$PWD/root HWLOC_COMPONENTS=xml,stop
	equal "$(devices 2) $(CUDA_VISIBLE_DEVICES=0 devices 1) $(CUDA_VISIBLE_DEVICES=GPU-11,GPU-0d-abc devices 2)" "5 7 5 7 5"
}

@test "AMD's GPUs follow ROCR_VISIBLE_DEVICES, which Slurm repeats in CUDA's variable" {
	sed 's/\[10de:/[1002:/' "$HWLOC_XMLFILE" >host.xml
	export HWLOC_XMLFILE=host.xml
	equal "$(ROCR_VISIBLE_DEVICES=2,3 CUDA_VISIBLE_DEVICES=2,3 devices 2)" "2 3"
	equal "$(ROCR_VISIBLE_DEVICES=2,3,6 HIP_VISIBLE_DEVICES=2,0 devices 2)" "6 2"
}

@test "with one adapter down or unplugged, its rank shares the next nearest, and no other moves" {
	flatten='for p in root.iterfind(".//object[@type=\"Package\"]"):
		cards = p.findall(".//object[@type=\"PCIDev\"]")
		for bridge in p.findall("object[@type=\"Bridge\"]"): p.remove(bridge)
		p.extend(cards)'
	recable.py remove,gpu02:mlx5_5 <"$POD.net" >down.net
	for layout in '' "$flatten"; do
		edit_host "$layout"$'\nset_info("mlx5_5", "Port1State", "1")'
		equal "$(devices 8)" "0 1 2 3 4 4 6 7"
		equal "$(ask .variables.NCCL_IB_HCA env)" "=${ALL/mlx5_5:1,/}"
		edit_host "$layout"
		equal "$(devices 8) / $(devices 8 -i down.net)" "0 1 2 3 4 5 6 7 / 0 1 2 3 4 4 6 7"
	done
	# Two ranks without an adapter do not both take the same.
	edit_host 'set_info("mlx5_1", "Port1State", "2"); set_info("mlx5_2", "Port1LID", "0x0")'
	equal "$(devices 4)" "0 0 3 3"
}

@test "a storage port is never chosen, even when the host has lost the compute fabric" {
	generate.py --first-guid 1000 gpu-pod --rails 1 | sed 's/mlx5_0/mlx5_10/' >storage.net
	edit_host 'import copy
card = copy.deepcopy(device("mlx5_1", "/.."))
card.set("pci_busid", "0000:05:02.0")
card[0].set("name", "mlx5_10")
card[0].find("info[@name=\"NodeGUID\"]").set("value", "0200:0000:0100:3e90")
card[0].remove(card[0].find("info[@name=\"Port1GID0\"]"))
device("mlx5_1", "/../..").insert(0, card)
ib = ElementTree.SubElement(device("mlx5_1", "/.."), "object", type="OSDev", name="ibp5s0", osdev_type="2")
ElementTree.SubElement(ib, "info", name="Address", value="00")'
	equal "$(devices 8 -i storage.net -i "$POD.net")" "0 1 2 3 4 5 6 7"
	equal "$(LOCAL_RANK=1 ask '.variables | [.NCCL_IB_HCA, .FI_VERBS_IFACE]' env -i storage.net -i "$POD.net")" "[\"=$ALL\",\"ibp5s0\"]"
	recable.py remove,gpu02:mlx5_{0..7} <"$POD.net" >lost.net
	run -2 netloc env -i storage.net -i lost.net
	has "may be for storage"
	run -2 netloc env -i storage.net
	has "lacks most of this host's active ports"
	equal "$(devices 1 -i storage.net) $(devices 1 -i storage.net --fabric "$DEFAULT")" "none 10"
	equal "$(devices 4 --device 'mlx5_[02]')" "0 0 2 2"
}

@test "of two equal fabrics neither is guessed" {
	generate.py gpu-pod --rails 8 --spines 1 | recable.py remove,spine1 >islands.net
	awk -v RS= -v ORS='\n\n' '/mlx5_0/' islands.net >first.net
	awk -v RS= -v ORS='\n\n' '/mlx5_1/' islands.net >second.net
	run -2 netloc env -i first.net -i second.net
	has "equally fast" NETLOC_FABRIC
}

@test "without GPUs, ranks take the adapters near their binding in turn" {
	export CUDA_VISIBLE_DEVICES=''
	equal "$(devices 8)" "0 1 2 3 4 5 6 7"
	taskset -c 1 true || skip "this machine has no CPU 1"
	edit_host 'for item in root.iter("object"):
		for key in "cpuset", "complete_cpuset":
			if key in item.attrib:
				bits = int(item.get(key), 16)
				item.set(key, hex(bits & 9 | (bits & 2) << 1 | (bits & 4) >> 1))
		if item.get("type") == "PU": item.set("os_index", str(int(item.get("cpuset"), 16).bit_length() - 1))'
	# CPU 1 is now on the second socket. A launcher fills a socket, or deals the ranks out.
	for ranks in '4 5 6 7' '1 3 5 7'; do
		equal "$(for rank in $ranks; do
			LOCAL_RANK=$rank HWLOC_THISSYSTEM=1 taskset -c 1 netloc exec printenv FI_VERBS_DEVICE_NAME
		done | sort | xargs)" "$(echo mlx5_{4..7})"
	done
}

@test "whatever is wrong, exec runs the command unchanged and in silence" {
	# Its standard input, descriptors, signals and variables.
	state=(bash -c 'cat; ls /proc/self/fd; grep ^Sig[BI] /proc/self/status; env | grep -v ^_= | sort; exit 42')
	unchanged() {
		run -42 env "$@" "${state[@]}" <<<input
		expected=$output
		run -42 env "$@" netloc exec "${state[@]}" <<<input
		equal "$output" "$expected"
	}
	export LOCAL_RANK=1
	cp -r "$SNAPSHOT" damaged
	truncate -s 500 damaged/*.xml
	for source in nowhere damaged live -; do
		unchanged NETLOC_SOURCE="$source"
	done
	unchanged NETLOC_FABRIC=other
	unchanged -u HWLOC_XMLFILE NETLOC_WINDOW=many NETLOC_TYPO=1
	sed 's/"Port1State" value="4"/"Port1State" value="1"/' "$HWLOC_XMLFILE" >down.xml
	unchanged HWLOC_XMLFILE=down.xml
	HWLOC_XMLFILE=down.xml run -2 netloc env
	has "no HCA of this host has a working port"
	run -127 netloc exec -- no-such-program
	run -126 netloc exec -- /dev/null
}

@test "a snapshot that hangs delays the command, but does not stop it" {
	mkfifo hangs
	run -0 timeout 60 netloc exec -i hangs -- sh -c 'echo "${UCX_NET_DEVICES:-none}"'
	equal "$output" none
}

@test "where --by gpu and the library show the same choice" {
	edit_host 'set_info("mlx5_5", "Port1State", "1")'
	equal "$(ask 'map("\(.gpu)=\(.rail)") | join(" ")' where --by gpu)" "0=0 1=1 2=2 3=3 4=4 5=4 6=6 7=7"
	equal "$(ask '.[5] | [.gpu_name, .affinity]' where --by gpu) $(ask '.[5].affinity' where gpu02 --by gpu)" '["nvml5","package"] pci-switch'
	equal "$(for rank in {0..7}; do LOCAL_RANK=$rank "$RANK_PORT" rank; done | xargs)" "$(echo mlx5_{0,1,2,3,4,4,6,7})"
	run -2 netloc where -i "$POD.net" gpu02 --by gpu
	has "the GPUs are unknown: " "no hwloc XML"
	equal "$(ask 'map(.device) | unique' where --by gpu --device 'mlx5_[02]')" '["mlx5_0","mlx5_2"]'
	run -2 netloc where --by socket
}

@test "the library gives the ranks of a socket different adapters, however they are bound" {
	equal "$(for rank in 0 2 4 6; do OMPI_COMM_WORLD_LOCAL_RANK=$rank "$RANK_PORT" cpus 0-1; done | sort | xargs)" "$(echo mlx5_{0..3})"
	PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$TOP/contrib/lab python3 -c 'import hosts, sys
hosts.CORES_EACH = 16
sys.argv = ["", "large"]
hosts.main()' < <(netloc export ibnetdiscover)
	export HWLOC_XMLFILE=large/gpu02.xml
	for bindings in '0 1 2 3' '0 4 8 12' '0-3 4-7 8-11 12-15' '0-2 3-5 6-8 9-11'; do
		equal "$(for cpus in $bindings; do "$RANK_PORT" cpus "$cpus"; done | sort | xargs)" "$(echo mlx5_{0..3})"
	done
}

@test "where does not call a port Active on the word of an old file" {
	recable.py remove,gpu02:mlx5_5 <"$POD.net" >down.net
	filter='.[] | select(.device == "mlx5_5") | [.state, .switch]'
	equal "$(ask "$filter" where -i down.net --hwloc-dir "$POD/hosts" gpu02) $(ask "$filter" where -i down.net)" "[null,null] [null,null]"
	edit_host 'set_info("mlx5_5", "Port1State", "1")'
	equal "$(HWLOC_THISSYSTEM=1 ask "$filter" where)" '["Down","leaf6"]'
}

# Summit: GPUs 0 to 2 and two ports are on socket 0, and the others on socket 1. The H200: mlx5_0,
# 3, 4 and 5 each share a PCI switch with GPU 0, 1, 2 and 3; only the last two are up, and
# mlx5_1 and 2 are Ethernet.
@test "Summit's and the H200's GPUs get what their PCI trees say" {
	need_real_fabrics
	export HWLOC_XMLFILE=$REAL_FABRICS/hosts/summit-h17n08.hwloc.xml
	cable_up "$HWLOC_XMLFILE" >summit.ibnd
	equal "$(devices 6 -i summit.ibnd)" "0 1 0 2 3 2"
	# In truth the second socket's devices share the two cables, which then serve three GPUs each.
	equal "$(devices 6 -i "$DATA/cases/socket-direct.ibnd")" "0 1 0 3 2 3"
	HWLOC_XMLFILE=$REAL_FABRICS/hosts/lenovo-h200.hwloc.xml
	cable_up "$HWLOC_XMLFILE" >h200.ibnd
	equal "$(devices 4 -i h200.ibnd)" "5 4 4 5"
	sed 's/"Port1State" value="1"/"Port1State" value="4"/; s/"Port1LID" value="0xffff"/"Port1LID" value="0x9"/' "$HWLOC_XMLFILE" >all.xml
	HWLOC_XMLFILE=all.xml
	cable_up all.xml >h200.ibnd
	equal "$(devices 4 -i h200.ibnd) $(ask .variables.NCCL_IB_HCA env -i h200.ibnd)" "0 3 4 5 =mlx5_0:1,mlx5_3:1,mlx5_4:1,mlx5_5:1"
}
