#!/usr/bin/env bats
# Which local ports a gather uses, through a stand-in for libibumad's list of them.
load common

# Two fabrics with one prefix: a pod with eight rails, and a small tree.
setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export LAB=$PWD/lab
	generate.py gpu-pod --rails 8 >both.net
	generate.py --first-guid 1000 fat-tree 2 >>both.net
	lab up "$LAB" both.net
	lab route "$LAB"
	SIM_HOST=$(lab id "$LAB" node01) lab route "$LAB"
}

# port DEVICE DESCRIPTION [ERRNO]: an active port that is this simulated adapter's.
port() {
	local id
	id=$(lab id "$LAB" "$2")
	echo "$1,InfiniBand,4,0,${3:-0},$((0x${id#H-} + 1)),$id"
}

gather_with() {
	FAKE_PORTS=$1 LAB_PRELOAD=$BUILD/tests/helpers/.libs/fake-ports.so:$SHIM \
		on "$LAB" netloc gather -o out "${@:2}"
}

# The failure is one line, and the snapshot is as it was.
refuses() {
	local before
	gather_with "$(port mlx5_0 gpu01)"
	before=$(fingerprint out)
	run -2 gather_with "$@"
	equal "${#lines[@]}" 1
	equal "$(fingerprint out)" "$before"
}

ETHERNET=roce0,Ethernet,4,0,0,1,none

@test "eight rails, an Ethernet port and a second fabric with the same prefix give two scans" {
	ports=$ETHERNET
	for rail in {0..7}; do
		ports+=" $(port "mlx5_$rail" "gpu01 mlx5_$rail")"
	done
	run -0 gather_with "$ports $(port mlx5_10 node01)" --log-level debug
	equal "$(grep -o 'scanning from .*' <<<"$output" | xargs)" \
		"scanning from mlx5_0:1 scanning from mlx5_10:1"
	equal "$(ask '.fabrics | map([.name, .switches]) | sort' info -i out)" \
		"[[\"$DEFAULT\",18],[\"$DEFAULT-0200000002003e80\",5]]"
}

@test "two fabrics keep their files, in whichever order their ports come" {
	gather_with "$(port mlx5_0 gpu01) $(port mlx5_1 node01)"
	gather_with "$(port mlx5_0 node01) $(port mlx5_1 gpu01)"
	equal "$(counts -i "out/$DEFAULT-nodes.xml")" "18 64 0 96 18"
	equal "$(counts -i out | wc -l)" 2
}

@test "--port chooses, and --name needs one fabric" {
	ports="$(port mlx5_0 gpu01) $(port mlx5_1 node01)"
	run -2 gather_with "$ports" --name storage
	has "there are 2" --port
	gather_with "$ports" --port mlx5_1:1 --name storage
	equal "$(ask '.fabrics[] | [.name, .switches]' info -i out)" '["storage",5]'
	run -2 gather_with "$ports" --port mlx5_7:1
	has "no port mlx5_7:1" "mlx5_0:1, mlx5_1:1"
}

@test "a port that cannot be opened is a finding when another can" {
	run -1 gather_with "$(port mlx5_0 gpu01 13) $(port mlx5_1 node01)"
	has "mlx5_0:1: Permission denied" "5 switches"
}

@test "a multi-plane adapter is scanned from one device, and its counters read from the other" {
	verbs=$(port mlx5_0 gpu01 | sed s/,4,0,/,4,0x400,/)
	run -0 gather_with "$verbs $(port smi0 gpu01)" --counters
	lacks plane
	equal "$(ask 'map(.unanswered) | unique' counters -i out)" "[0]"
	run -2 gather_with "$(port smi0 gpu01)" --counters
	has "smi0:1 cannot send performance management packets: Protocol not supported"
}

# start_planes [SED SCRIPT]: the two-tier XDR fabric as the lab, and gpu1's two devices in $ports.
start_planes() {
	LAB=$PWD/planes
	sed -E "${1:-}" "$DATA/cases/xdr-two-tiers.net" >planes.net
	lab up "$LAB" planes.net
	lab route "$LAB"
	ports="mlx5_0,InfiniBand,4,0x400,0,0x5000e60300000101,gpu1 smi0,InfiniBand,4,0,0,0x5000e60300000101,gpu1"
}

NO_RING='/^\[14[56]\]/d'

@test "without a management ring, each plane is scanned from its port of the SMI device" {
	start_planes "$NO_RING"
	for chip in 2 3 4; do
		SIM_HOST=leaf1u$chip lab route "$LAB"
	done
	SHIM_PLANES=1 SHIM_LOG=$PWD/log run gather_with "$ports" --port mlx5_0 --log-level info
	equal "$(grep -o 'scanning from .*' <<<"$output")" "scanning from smi0:1"
	equal "$(ask '.fabrics[0] | [.switches, .adapters, .tables, .planes]' info -i out)" "[12,4,12,4]"
	# Each opensm has numbered its plane from LID 1.
	equal "$(ask '.fabrics[0].gaps | map(select(.message | test("duplicate LID") | not))' info -i out)" "[]"
	equal "$(cut -d' ' -f8 log | cut -s -d, -f2 | sort -u | xargs)" "1 2 3 4"
}

@test "with the ring, one port of the SMI device does" {
	start_planes
	SHIM_PLANES=1 SHIM_LOG=$PWD/log run -0 gather_with "$ports"
	equal "$(ask '.fabrics[0] | [.switches, .adapters, .complete]' info -i out)" "[12,4,true]"
	equal "$(cut -d' ' -f8 log | cut -s -d, -f2 | sort -u | xargs)" 1
}

@test "a host whose first plane is down is scanned from its second" {
	start_planes
	lab console "$LAB" 'Clear "gpu1"[1]'
	run -0 gather_with "$ports"
	equal "$(ask '.fabrics[0] | [.switches, .adapters, .tables]' info -i out)" "[12,4,12]"
	run -1 netloc check -i out
	has missing-plane gpu1
}

@test "planes that neither a ring nor a local port leads to are a gap" {
	start_planes "$NO_RING"
	run -1 on "$LAB" netloc gather -o out
	has "did not reach planes 2, 3, 4 of 4"
	rm -r out
	lab console "$LAB" 'Unlink "gpu1"[3]'
	run -1 gather_with "$ports"
	equal "$(ask '.fabrics[0].gaps[].message | select(test("plane"))' info -i out | cut -d: -f1)" \
		"the scan did not reach plane 3 of 4"
}

@test "counters are read in the default partition, wherever its key is in the table" {
	SHIM_LOG=$PWD/log gather_with "$(port mlx5_0 gpu01)" --counters
	equal "$(cut -d' ' -f1,9 log | sort -u | xargs)" "0x4 1 0x81 0"
}

@test "a device that udev has named after its GUID is found" {
	run -0 gather_with "$ETHERNET $(port ibx0002c90300000100 gpu01)" --dry-run
	has "would scan from ibx0002c90300000100:1"
}

@test "no adapter" {
	refuses ""
	has "no InfiniBand adapter"
}

@test "no permission" {
	refuses "$ETHERNET $(port mlx5_0 gpu01 13)"
	has "umad device of mlx5_0:1: Permission denied" "run as root"
}

@test "no active port" {
	refuses "$ETHERNET mlx5_0,InfiniBand,1,0,0,1,none"
	has "no active port: mlx5_0:1 is down" cable
}

@test "only Ethernet" {
	refuses "$ETHERNET"
	has "roce0:1 is not an InfiniBand port"
}

@test "only Omni-Path, by either of its names" {
	for device in hfi1_0 opap59s0; do
		run -2 gather_with "$(port $device gpu01)"
		has "$device:1 is not an InfiniBand port"
	done
}

@test "only a virtual function" {
	refuses "mlx5_0,InfiniBand,4,0x400,0,1,none"
	has "cannot send management packets" "virtual function" "SMI device"
}
