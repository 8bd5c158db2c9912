# A made-up sysfs in ./sys.
HCAS=sys/class/infiniband

# put FILE VALUE..., under $HCAS.
put() {
	while (($#)); do
		mkdir -p "$(dirname "$HCAS/$1")"
		echo "$2" >"$HCAS/$1"
		shift 2
	done
}

# add_hca NAME GUID LID: a healthy one, in a slot of its own.
add_hca() {
	local guid port=$1/ports/1 counter
	guid=$(printf %016x "$2" | sed 's/..../&:/g; s/:$//')
	mkdir -p "$HCAS/$1" "sys/devices/slot-$1/card"
	ln -s "../../../devices/slot-$1/card" "$HCAS/$1/device"
	put "$1/node_guid" "$guid" "$1/board_id" MT_0000000223 "$1/fw_ver" 20.39.1002 "$1/hca_type" MT4123 \
		"$port/state" '4: ACTIVE' "$port/phys_state" '5: LinkUp' "$port/rate" '200 Gb/sec (4X HDR)' \
		"$port/lid" "$(printf 0x%x "$3")" "$port/sm_lid" 0x1 "$port/link_layer" InfiniBand \
		"$port/gids/0" "fe80:0000:0000:0000:${guid%?}1"
	for link in current max ../max; do
		put "$1/device/${link}_link_speed" '16.0 GT/s PCIe' "$1/device/${link}_link_width" 16
	done
	for counter in symbol_error link_downed link_error_recovery port_rcv_errors local_link_integrity_errors; do
		put "$port/counters/$counter" 0
	done
}

# make_sysfs HOST SOURCE: that host's HCAs, which ./hcas lists too.
make_sysfs() {
	local device guid lid
	ask ".[] | select(.host == \"$1\") | \"\(.device) \(.guid) \(.lid)\"" list adapters -i "$2" >hcas
	while read -r device guid lid; do add_hca "$device" "$guid" "$lid"; done <hcas
}
