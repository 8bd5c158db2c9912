#!/usr/bin/env bats
load common

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	start_lab pod gpu-pod
}

counters() {
	on pod netloc counters --json "${@:2}" | jq -cr "$1"
}

@test "every error counter equals perfquery's, and reading resets none" {
	pairs=(symbol_errors:SymbolErrorCounter link_recoveries:LinkErrorRecoveryCounter
		link_downs:LinkDownedCounter rcv_errors:PortRcvErrors
		rcv_remote_physical_errors:PortRcvRemotePhysicalErrors
		rcv_switch_relay_errors:PortRcvSwitchRelayErrors xmit_discards:PortXmitDiscards
		xmit_constraint_errors:PortXmitConstraintErrors rcv_constraint_errors:PortRcvConstraintErrors
		link_integrity_errors:LocalLinkIntegrityErrors buffer_overruns:ExcessiveBufferOverrunErrors
		vl15_dropped:VL15Dropped xmit_wait:PortXmitWait)
	for i in "${!pairs[@]}"; do
		set_counter leaf7 3 "PortCounters.${pairs[i]#*:}=$((i + 1))"
	done
	counters '.[] | select(.name == "leaf7" and .port == 3)' >ours
	on pod perfquery "$(on pod netloc list switches -i live --columns name,lid | awk '$1 == "leaf7" { print $2 }')" 3 >theirs
	for i in "${!pairs[@]}"; do
		equal "$(jq ".${pairs[i]%:*}" ours) $(sed -n "s/^${pairs[i]#*:}:\.*//p" theirs)" "$((i + 1)) $((i + 1))"
	done
}

@test "traffic comes from the 64-bit counters" {
	set_counter gpu08 1 PortCountersExtended.PortXmitData=5000000000000
	ours=$(counters '.[] | select(.name == "gpu08:mlx5_0") | "\(.xmit_data) \(.xmit_bytes)"')
	lid=$(on pod netloc list adapters -i live --columns name,lid | awk '$1 == "gpu08:mlx5_0" { print $2 }')
	theirs=$(on pod perfquery -x "$lid" 1 | sed -n 's/^PortXmitData:\.*//p')
	# The queries are traffic too.
	((5000000000000 <= ${ours% *} && ${ours% *} <= theirs && theirs < 5000000010000))
	equal "${ours#* }" $((4 * ${ours% *}))
}

@test "a saturated counter is shown as that, in sums and when stored too" {
	set_counter leaf2 1 PortCounters.SymbolErrorCounter=65535
	equal "$(counters 'map(select(.saturated != []) | [.name, .port, .symbol_errors, .saturated])')" \
		'[["leaf2",1,65535,["symbol_errors"]]]'
	on pod netloc gather -o out --counters
	validate out/*.xml
	rm out/*.idx
	run -0 netloc counters -i out --by tier --columns name,symbol_errors
	equal "$(xargs <<<"$output")" "NAME SYMBOL_ERRORS tier0 saturated tier1 0 adapters 0"
}

@test "a port that does not answer is shown as that, not as zero" {
	lab console pod "Error \"$(lab id pod gpu03)\" 100 1"
	run -1 on pod netloc counters
	[[ $output =~ gpu03:mlx5_0\ +1\ +leaf1\ +no-answer ]]
	has "1 port did not answer"
	equal "$(counters '.[] | select(.unanswered > 0) | [.name, .symbol_errors, .xmit_data]')" '["gpu03:mlx5_0",null,null]'
	equal "$(counters '.[2] | [.name, .ports, .unanswered]' --by host)" '["gpu03",4,1]'
}

@test "a port that answers only in part is not summed as if it had" {
	lab console pod "Error \"$(lab id pod leaf8)\" 100 29"
	equal "$(counters '.[0] | [.name, .ports, .unanswered]' --by tier)" '["tier0",48,6]'
}

@test "an agent that redirects is followed, but not in circles" {
	set_counter leaf1 1 PortCounters.PortRcvErrors=7
	export LAB_PRELOAD=$SHIM
	equal "$(SHIM_REDIRECT=5 counters '.[0] | [.unanswered, .rcv_errors]' --by tier --retries 0)" "[0,7]"
	equal "$(SHIM_REDIRECT=1 counters '.[0] | [.unanswered, .rcv_errors]' --by tier)" "[48,null]"
}

@test "--by sums up the tree" {
	set_counter leaf1 1 PortCounters.PortRcvErrors=1
	set_counter leaf1 5 PortCounters.PortRcvErrors=2
	set_counter leaf8 2 PortCounters.PortRcvErrors=4
	set_counter "gpu02 mlx5_1" 1 PortCounters.PortRcvErrors=8
	set_counter "gpu02 mlx5_3" 1 PortCounters.PortRcvErrors=16
	sums='map(select(.rcv_errors > 0) | "\(.name)=\(.rcv_errors)") | join(" ")'
	equal "$(counters "$sums" --by switch)" "leaf1=3 leaf8=4"
	equal "$(counters "$sums" --by host)" "gpu02=24"
	equal "$(counters "$sums" --by tier)" "tier0=7 adapters=24"
}

@test "--interval gives what was added per second, and nothing for a counter that was reset" {
	set_counter leaf1 2 PortCounters.PortRcvErrors=1000
	set_counter leaf1 2 PortCounters.SymbolErrorCounter=9
	SHIM_LOG=$PWD/log LAB_PRELOAD=$SHIM counters . >/dev/null
	change="lab console '$PWD/pod' 'PerformanceSet \"$(lab id pod leaf1)\"[2] PortCounters."
	SHIM_AT=$(($(wc -l <log) + 1)) LAB_PRELOAD=$SHIM \
		SHIM_CMD="${change}PortRcvErrors=1200'; ${change}SymbolErrorCounter=0'" \
		counters '.[] | select(.name == "leaf1" and .port == 2)' --interval 2 >row
	jq -e '.rcv_errors > 20 and .rcv_errors < 150 and .symbol_errors == null and .link_downs == 0' row
}

@test "a source without counters, or an interval on a stored one, says what to do" {
	on pod netloc gather -o out
	run -2 netloc counters -i out
	has "gather --counters"
	run -2 netloc counters -i out --interval 1
	has "needs the live fabric"
}
