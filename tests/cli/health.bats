#!/usr/bin/env bats
# netloc health on a made-up sysfs; and node_exporter, Slurm and NHC's conventions beside it.
# shellcheck disable=SC2016,SC2154 # Inner shells expand variables, and bats sets $stderr.
load common
load sysfs

EXAMPLES=$INSTALLED/share/hwloc-netloc/health

setup_file() {
	start_pod
	lab down "$POD"
}

# This machine is gpu02, whatever it is called.
setup() {
	cd "$BATS_TEST_TMPDIR" || return
	make_sysfs gpu02 "$SNAPSHOT"
	cp -a sys healthy
	export NETLOC_SOURCE=$SNAPSHOT
}

mend() {
	rm -r sys && cp -a healthy sys
}

health() {
	netloc health --sysfs sys "$@"
}

# gives STATUS TEXT FILE VALUE...: with these files changed, it says only this. Status 1 is a fault.
gives() {
	put "${@:3}"
	run "-$1" --separate-stderr health
	if (($1)); then equal "$output|$stderr" "$2|"; else equal "$output|${stderr#netloc: warning: }" "|$2"; fi
	mend
}

@test "a healthy host says nothing, and unused, Ethernet and unknown ports are no fault" {
	add_hca mlx5_4 0x11 0 && add_hca mlx5_5 0x12 0 && add_hca irdma0 0x13 0
	put mlx5_4/ports/1/state '1: DOWN' mlx5_4/ports/1/phys_state '2: Polling' mlx5_5/ports/1/link_layer Ethernet \
		mlx5_0/ports/2/state '1: DOWN' irdma0/ports/1/link_layer Unknown
	rm -r "$HCAS"/irdma0/{board_id,ports/1/{rate,counters}}
	run -0 health
	equal "$output" ""
	equal "$(ask '[.host, (.ports | length), .faults, .notes]' health --sysfs sys)" '["gpu02",4,[],[]]'
}

@test "each fault is one line that begins with its port" {
	port=mlx5_1/ports/1
	gives 1 "mlx5_1:1 is Down, Polling; its cable goes to leaf2:2" $port/state '1: DOWN' $port/phys_state '2: Polling' \
		$port/rate '10 Gb/sec (4X SDR)' $port/lid 0xffff $port/sm_lid 0x0
	gives 1 "mlx5_1:1 is Down, Disabled; its cable goes to leaf2:2" $port/state '1: DOWN' $port/phys_state '3: Disabled'
	gives 1 "mlx5_1:1 is Init: no subnet manager has activated it" $port/state '2: INIT' $port/lid 0x0 $port/sm_lid 0x0
	gives 1 "mlx5_1:1 is Armed: no subnet manager has activated it" $port/state '3: ARMED'
	gives 1 "mlx5_1:1 is not set to InfiniBand" $port/link_layer Ethernet
	gives 1 "mlx5_1:1 has no LID" $port/lid 0x0
	gives 1 "mlx5_1:1 has no subnet manager" $port/sm_lid 0x0
	gives 1 "mlx5_1:1 runs at 2xHDR, not 4xHDR; its cable goes to leaf2:2" $port/rate '100 Gb/sec (2X HDR)'
	gives 1 "mlx5_1:1 PCIe runs x8 at 16 GT/s, not x16 at 16 GT/s" mlx5_1/device/current_link_width 8
	gives 1 "mlx5_1:1 PCIe runs x16 at 8 GT/s, not x16 at 16 GT/s" mlx5_1/device/current_link_speed '8 GT/s'
	gives 0 "mlx5_1:1 has LID 99, and had $(awk 'NR == 2 { print $3 }' hcas) at the last gather" $port/lid 0x63
}

@test "odd rates, and PCIe links that cannot be better or are not told" {
	rate=mlx5_1/ports/1/rate
	gives 0 "" $rate '200 Gb/sec (4X)'
	gives 0 "" $rate '400 Gb/sec (4X NDR)'
	for odd in '2.5 Gb/sec (1X)=1xSDR' '10 Gb/sec (4X SDR)=4xSDR' '56 Gb/sec (4X FDR)=4xFDR' '40 Gb/sec (4X)=4xQDR'; do
		gives 1 "mlx5_1:1 runs at ${odd#*=}, not 4xHDR; its cable goes to leaf2:2" $rate "${odd%=*}"
	done
	gives 0 "mlx5_1:1 has a rate that sysfs does not tell" $rate '1600 Gb/sec (4X GDR)'
	gives 0 "" mlx5_1/device/current_link_speed '8.0 GT/s PCIe' mlx5_1/device/../max_link_speed '8.0 GT/s PCIe'
	gives 0 "mlx5_1:1 does not tell its PCIe link" mlx5_1/device/current_link_speed 'Unknown speed'
	gives 1 "mlx5_1:1 PCIe runs x4 at 16 GT/s, not x16 at 16 GT/s" mlx5_1/device/current_link_width 4 mlx5_1/device/../max_link_speed Unknown
}

@test "SDR on every port of an NDR host may be a kernel that does not know NDR" {
	generate.py --rate 4xNDR gpu-pod | netloc import - -o ndr
	NETLOC_SOURCE=ndr
	for device in mlx5_{0..3}; do put "$device/ports/1/rate" '10 Gb/sec (4X SDR)'; done
	run -0 health
	has "mlx5_3:1 reads 4xSDR, which a kernel that does not know NDR does too"
	put mlx5_0/ports/1/rate '400 Gb/sec (4X NDR)'
	run -1 health
	equal "${#lines[@]}" 3
}

@test "a counter is saturated at its own width, and one that cannot be read is not zero" {
	counters=mlx5_1/ports/1/counters
	for full in symbol_error=65535 port_rcv_errors=65535 port_xmit_discards=65535 link_downed=255 \
		link_error_recovery=255 local_link_integrity_errors=15 excessive_buffer_overrun_errors=15; do
		gives 1 "mlx5_1:1 ${full%=*} is saturated at ${full#*=}" "$counters/${full%=*}" "${full#*=}"
	done
	gives 0 "" $counters/symbol_error 255 $counters/link_downed 15 $counters/port_rcv_errors 70000 mlx5_1/ports/1/hw_counters/lifespan 15
	for file in "$HCAS/$counters"/*; do echo 'N/A (no PMA)' >"$file"; done
	# Reading a directory fails, as reading some counters does.
	rm "$HCAS/$counters"/link_downed && mkdir "$HCAS/$counters"/link_downed
	gives 0 "mlx5_1:1 has no error counters that can be read"
	put $counters/link_downed 255
	run -0 health --ignore counters,pcie
	run -2 health --ignore cables
}

@test "an HCA that has left the bus is missing, though the next has taken its name" {
	rm -r "$HCAS"/mlx5_2
	mv "$HCAS"/mlx5_3 "$HCAS"/mlx5_2
	gives 1 "mlx5_2:1 is missing (GUID $(awk 'NR == 3 { print $2 }' hcas)); its cable goes to leaf3:2"
	rm -r "$HCAS"
	NETLOC_HOST=gpu02 run -1 health
	equal "${#lines[@]}" 4
	mend
	gives 0 "mlx5_1:1 has another GUID than at the last gather" mlx5_1/node_guid 0000:0000:0000:0077 \
		mlx5_1/ports/1/gids/0 fe80:0000:0000:0000:0000:0000:0000:0078
}

@test "a fault is still one after gathers have seen it" {
	NETLOC_SOURCE=snapshot
	seen
	for _ in 1 2; do seen cut,gpu02:mlx5_1 rate,gpu02:mlx5_2,1xHDR; done
	gives 1 $'mlx5_2:1 runs at 1xHDR, not 4xHDR; its cable goes to leaf3:2\nmlx5_1:1 is Down, Polling; its cable goes to leaf2:2' \
		mlx5_1/ports/1/state '1: DOWN' mlx5_1/ports/1/phys_state '2: Polling' mlx5_2/ports/1/rate '50 Gb/sec (1X HDR)'
	run -0 health
	for _ in 1 2; do seen remove,gpu02:mlx5_{0..3}; done
	put mlx5_1/ports/1/state '1: DOWN'
	run -1 health
}

@test "a port must come back at the best rate that it has had" {
	NETLOC_SOURCE=snapshot
	seen
	for _ in 1 2; do seen cut,gpu02:mlx5_1 rate,gpu02:mlx5_2,1xHDR; done
	gives 1 "mlx5_1:1 runs at 4xSDR, not 4xHDR; its cable goes to leaf2:2" mlx5_1/ports/1/rate '10 Gb/sec (4X SDR)'
	gives 1 "mlx5_2:1 runs at 2xHDR, not 4xHDR; its cable goes to leaf3:2" mlx5_2/ports/1/rate '100 Gb/sec (2X HDR)'
}

@test "a port that has always been slower drains its host only if it could be faster" {
	NETLOC_SOURCE=snapshot
	seen rate,gpu02:mlx5_2,4xEDR
	said="mlx5_2:1 runs at 4xEDR, as it always has, but slower than others; its cable goes to leaf3:2"
	gives 1 "$said" mlx5_2/ports/1/rate '100 Gb/sec (4X EDR)'
	gives 0 "$said" mlx5_2/ports/1/rate '100 Gb/sec (4X EDR)' mlx5_2/board_id MT_0000000010
}

@test "a card from another host, or a new one where descriptions say HCA-2, has replaced the old one" {
	other=$(ask '.[] | select(.host == "gpu05" and .device == "mlx5_1").guid' list adapters)
	rm -r "$HCAS"/mlx5_1 sys/devices/slot-mlx5_1
	add_hca mlx5_1 "$other" 99
	gives 0 "mlx5_1:1 has another GUID than at the last gather"
	generate.py gpu-pod | perl -pe 's/mlx5_(\d)/"HCA-" . ($1 + 1)/ge' | netloc import - -o numbered
	NETLOC_SOURCE=numbered
	gives 0 "mlx5_1:1 has another GUID than at the last gather" mlx5_1/node_guid 0000:0000:0000:0077 \
		mlx5_1/ports/1/gids/0 fe80:0000:0000:0000:0000:0000:0000:0078
}

@test "adapters that have lost their descriptions are still this host's" {
	NETLOC_SOURCE=snapshot
	seen
	sed 's/gpu02 mlx5_./MT4123 ConnectX6 Mellanox Technologies/' net | netloc import - -o snapshot
	rm -r "$HCAS"/mlx5_3
	gives 1 "mlx5_3:1 is missing (GUID $(awk 'NR == 4 { print $2 }' hcas)); its cable goes to leaf4:2"
	equal "$(ask .host health --sysfs sys)" gpu02
}

@test "with a damaged baseline, it does not say that all is well" {
	NETLOC_SOURCE=snapshot
	seen
	echo damaged | tee snapshot/baseline/* >/dev/null
	seen cut,gpu02:mlx5_1
	run -3 health --nagios
	has "UNKNOWN - could not compare with earlier gathers"
}

@test "with no snapshot it checks the ports that have a link, and says what it could not compare" {
	NETLOC_SOURCE=nowhere
	add_hca efa_0 0x13 0
	put mlx5_0/ports/1/state '1: DOWN' efa_0/ports/1/link_layer Unknown
	run -0 --separate-stderr health
	[[ $stderr == *"could not compare which ports should be there, nor their rates: "*nowhere* ]]
	run -3 health --nagios
	has "INFINIBAND UNKNOWN - could not compare"
	put mlx5_1/ports/1/state '2: INIT'
	run -1 health
	rm -r "$HCAS"
	run -2 health
	has "no InfiniBand port has a link"
	run -2 netloc health --sysfs mistyped
	has "mistyped/class"
}

@test "--nagios has Nagios's statuses and first line" {
	run -0 health --nagios
	equal "$output" "INFINIBAND OK - 4 ports as expected | ports=4 faults=0;;0"
	put mlx5_1/ports/1/lid 0x0 mlx5_2/ports/1/sm_lid 0x0
	run -2 health --nagios
	equal "$output" "INFINIBAND CRITICAL - mlx5_1:1 has no LID. mlx5_2:1 has no subnet manager | ports=4 faults=2;;0"
	run -3 health --nagios --no-such-flag
	run -3 health --no-such-flag --nagios
	run -3 health --nagios --ignore cables
}

@test "it sends nothing, even where the source is the live fabric" {
	start_lab pod gpu-pod
	NETLOC_SOURCE=live SHIM_LOG=$PWD/log LAB_PRELOAD=$SHIM run -0 on pod netloc health --sysfs sys
	has "could not compare"
	[[ ! -s log ]]
}

@test "states, rates and full counters are what node_exporter reads" {
	need_isolation
	put mlx5_0/ports/1/state '1: DOWN' mlx5_0/ports/1/phys_state '2: Polling' mlx5_0/ports/1/rate '2.5 Gb/sec (1X SDR)' \
		mlx5_1/ports/1/state '2: INIT' mlx5_2/ports/1/rate '100 Gb/sec (4X EDR)' mlx5_3/ports/1/counters/link_downed 255
	run -1 health --json
	jq -r '(.ports[] | .device + " " + ("physical_state_id \({Polling: 2, LinkUp: 5}[.physical])",
		"state_id \({Down: 1, Init: 2, Active: 4}[.state])", "rate_bytes_per_second \({"1xSDR": 2.5}[.rate] // .gbps | . * 1.25e8)")),
		(.faults[] | select(.kind == "counters") | "\(.device) \(.message | split(" ") | "\(.[1])_total \(.[-1])")")' <<<"$output" | sort >ours
	with-prometheus /dev/null "--collector.infiniband --path.sysfs sys" bash -c \
		'promtool query instant -o json "$PROMETHEUS" "{__name__=~\"node_infiniband_.*(_id|_second|_total)\"} > 0"' |
		jq -r '.[] | "\(.metric.device) \(.metric.__name__[16:]) \(.value[1])"' | sort | diff ours -
	equal "$(wc -l <ours)" 13
}

# The examples name the command by its installed path.
stage_example() {
	sed "s|([^ (]*/bin/netloc |($INSTALLED/bin/netloc |" "$EXAMPLES/$1" >"$1"
	chmod +x "$1"
}

@test "the Slurm example drains and resumes a node, and leaves an admin's reason and a doubt alone" {
	need_isolation
	stage_example slurm-health-check
	echo 'SwitchName=leaf Nodes=gpu02' >topology.conf
	SLURMD_NODENAME=gpu02 run -0 --separate-stderr with-slurm topology.conf gpu02 bash -ec '
		lid=$0/mlx5_1/ports/1/lid good=$(cat "$0/mlx5_1/ports/1/lid")
		check() { ./slurm-health-check --sysfs sys "$@" || true; sinfo -ho "%t %E" | tr -d "*"; }
		check
		echo 0x0 >"$lid"; check
		echo "$good" >"$lid"; check -i nowhere
		check
		scontrol update NodeName=gpu02 State=DRAIN Reason=fans; check
		echo 0x0 >"$lid"; check' "$HCAS"
	drained="drain netloc: mlx5_1:1 has no LID"
	equal "$(IFS=, && echo "${lines[*]}")" "idle none,$drained,$drained,idle none,drain fans,drain fans"
}

@test "the NHC function dies with all faults on one line, and without a quote" {
	stage_example netloc.nhc
	nhc() {
		bash -c 'die() { echo "$1: $2"; } && . ./netloc.nhc && check_netloc_health --sysfs sys "$@"' nhc "$@"
	}
	run -0 nhc
	equal "$output" ""
	put mlx5_1/ports/1/lid 0x0 mlx5_2/ports/1/sm_lid 0x0
	run -1 nhc
	equal "$output" "1: mlx5_1:1 has no LID. mlx5_2:1 has no subnet manager"
	run -1 --separate-stderr nhc --ignore "it's"
	equal "$output" "1: netloc health could not run; NHC log has the cause"
}
