#!/usr/bin/env bats
# netloc metrics, under the real Prometheus and node_exporter, and the alert rules.
# shellcheck disable=SC2016,SC2154 # Inner shells expand variables, and bats sets $stderr.
load common

PATH=$UNPACKED/prometheus/usr/bin:$PATH
RULES=$INSTALLED/share/hwloc-netloc/prometheus/netloc.rules.yml

# A lab in ./pod, and its snapshot as the system's.
start_site() {
	start_lab pod gpu-pod
	on pod netloc gather -o snapshot
	export NETLOC_SOURCE=$PWD/snapshot
}

poll() {
	on pod netloc metrics -o netloc.prom
}

# samples METRIC NAME PORT: what ./netloc.prom has after the labels that name that port.
samples() {
	local port
	port=$(sed -n "s/^netloc_port_info\({guid=\"[0-9a-fx]*\",port=\"$3\"\).*,name=\"$2\".*/\1/p" netloc.prom)
	[[ $port ]] || { echo "no info series for $2" && return; }
	sed -n "s/^netloc_port_$1$port\(} \)\?//p" netloc.prom
}

failures() {
	sed -n 's/^netloc_poll_failures.*reason="\(.*\)"} \([1-9].*\)/\1=\2/p' netloc.prom | xargs
}

lid_of() {
	ask ".[] | select(.name == \"$2\").lid" list "$1" -i snapshot
}

@test "a real Prometheus gets the planted counter through a real node_exporter, and loses no series" {
	need_isolation
	hostile_pod >pod.net
	lab up pod pod.net
	lab route pod
	on pod netloc gather -o snapshot
	set_counter leaf7 3 PortCounters.PortRcvErrors=4711
	set_counter leaf7 3 PortCounters.SymbolErrorCounter=65535
	mkdir text
	NETLOC_SOURCE=snapshot on pod netloc metrics -o text/netloc.prom
	promtool check metrics <text/netloc.prom
	equal "$(stat -c '%n %a' text/*)" "text/netloc.prom 644"
	run -0 with-prometheus "$RULES" "--collector.textfile --collector.textfile.directory text" bash -ec '
		ask() { promtool query instant -o json "$PROMETHEUS" "$1" | jq -r ".[] | $2"; }
		ask "netloc_port_receive_errors_total * on (guid, port) group_left (name, peer_name) netloc_port_info > 0" \
			"[.metric.name, .metric.port, .metric.peer_name, .value[1]] | join(\" \")"
		ask "count({__name__=~\"netloc_.*\"})" ".value[1]"
		ask node_textfile_scrape_error ".value[1]"
		ask "netloc_port_info{host=\"gpu01\", description=~\".*img.*\"}" .metric.description
		until ask "ALERTS{alertstate=\"firing\"}" .metric.alertname | grep .; do sleep 0.5; done'
	equal "${lines[0]}" "leaf7 3 gpu07:mlx5_2 4711"
	equal "${lines[1]} ${lines[2]}" "$(grep -vc '^#' text/netloc.prom) 0"
	equal "${lines[3]}" "$(ask '.[].description | select(test("img"))' list adapters -i snapshot)"
	equal "${lines[*]:4}" NetlocCounterSaturated
}

@test "each alert fires for its fault, and uses only names that are written" {
	cp "$RULES" "$DATA/alerts.yml" .
	promtool test rules alerts.yml
	diff <(sed -n 's/.*- alert: //p' "$RULES" | sort) \
		<(grep -B1 'exp_alerts:$' alerts.yml | sed -n 's/.*alertname: //p' | sort -u)
	start_site
	poll
	equal "$(comm -23 <(grep -oE '\bnetloc_[a-z_]+' "$RULES" | sort -u) <(awk '$2 == "TYPE" { print $3 }' netloc.prom | sort))" ""
}

@test "traffic is in bytes, and links are as they are now, with no new gather" {
	start_site
	set_counter gpu08 1 PortCountersExtended.PortXmitData=5000000000000
	in_pod Unlink "gpu06 mlx5_1"
	SHIM_LOG=$PWD/log LAB_PRELOAD=$SHIM poll
	[[ $(samples transmit_bytes_total gpu08:mlx5_0 1) == 200000000????? ]]
	equal "$(samples state leaf6 1) $(samples rate_bytes_per_second leaf6 1)" "4 25000000000"
	equal "$(samples state leaf6 2) $(samples rate_bytes_per_second leaf6 2) $(samples state gpu06:mlx5_1 1)" "1 0 1"
	equal "$(samples link_downs_total gpu06:mlx5_1 1)$(failures)" ""
	# Only Get, and no directed route that leaves this host.
	equal "$(awk '{ print $2 }' log | sort -u)" 1
	equal "$(awk '$1 == "0x81" && $8 ~ /,/' log)" ""
}

@test "a link that is down keeps its series after a gather, and is a finding" {
	start_site
	in_pod Unlink leaf3 '[6]'
	lab route pod
	on pod netloc gather -o snapshot
	poll
	equal "$(samples state leaf3 6) $(samples state spine2 3)" "1 1"
	[[ $(samples info leaf3 6) == *'peer_port="3",peer_name="spine2"'* ]]
	equal "$(sed -n 's/^netloc_findings.*\(kind=.*"warning"} [1-9]\)/\1/p' netloc.prom)" 'kind="missing-cable",severity="warning"} 1'
	# The snapshot has no counters, and a 0 would say that they are well.
	run -1 grep 'kind="port-errors"' netloc.prom
}

@test "ports that have traded LIDs never get each other's counters" {
	start_site
	set_counter gpu07 1 PortCounters.PortRcvErrors=7
	set_counter gpu08 1 PortCounters.PortRcvErrors=8
	seven=$(printf 0x%04x "$(lid_of adapters gpu07:mlx5_0)") eight=$(printf 0x%04x "$(lid_of adapters gpu08:mlx5_0)")
	sed -i -e "s/ $seven $seven$/ $eight $eight/; t" -e "s/ $eight $eight$/ $seven $seven/" pod/opensm/guid2lid
	lab route pod
	run -1 poll
	has "2 ports could not be read"
	equal "$(failures)" lid-changed=2
	equal "$(samples receive_errors_total gpu07:mlx5_0 1)$(samples poll_failed gpu07:mlx5_0 1)" ',reason="lid-changed"} 1'
	equal "$(samples state gpu07:mlx5_0 1)" 4
	on pod netloc gather -o snapshot
	poll
	equal "$(samples receive_errors_total gpu07:mlx5_0 1) $(samples receive_errors_total gpu08:mlx5_0 1)" "7 8"
}

@test "nor do they if the LID changes hands in the middle of a poll" {
	start_site
	SHIM_LOG=$PWD/log LAB_PRELOAD=$SHIM poll
	first_counter=$(awk '$1 == "0x4" && $3 != "0x1" { print NR; exit }' log)
	SHIM_AT=$first_counter SHIM_CMD="lab console '$PWD/pod' 'Guid \"$(lab id pod gpu07)\" 0x77'" \
		LAB_PRELOAD=$SHIM run -1 poll
	equal "$(failures) $(samples transmit_bytes_total gpu07:mlx5_0 1)" "lid-changed=1 "
}

@test "a silent node has no counters, not zeros, and the hosts behind a silent switch are not asked" {
	start_site
	in_pod Error gpu03 ' 100'
	in_pod Error leaf8 ' 100'
	run -1 poll
	equal "$(failures)" "no-answer=7 switch-silent=4"
	equal "$(samples symbol_errors_total gpu03:mlx5_0 1)$(samples state leaf8 1)" ""
	equal "$(samples symbol_errors_total gpu03:mlx5_1 1)" 0
	promtool check metrics <netloc.prom
}

@test "a poll that cannot run still replaces the file, and says so" {
	start_site
	poll
	run -2 on pod netloc metrics -o netloc.prom --port mlx5_9:1
	has "cannot poll $DEFAULT"
	grep -qx 'netloc_poll_success{.*} 0' netloc.prom
	run -1 grep '^netloc_port_\(state\|.*_total\){' netloc.prom
}

@test "with -i it prints what is stored, and sends nothing" {
	start_site
	set_counter leaf2 1 PortCounters.LinkDownedCounter=255
	on pod netloc gather --counters -o snapshot
	lab down pod
	netloc metrics -i snapshot >netloc.prom
	equal "$(samples link_downs_total leaf2 1) $(samples saturated leaf2 1)" '255 ,counter="link_downs"} 1'
	grep -q '^netloc_snapshot_age_seconds{.*} [0-9]' netloc.prom
	run -1 grep '^netloc_poll' netloc.prom
}

@test "no series is repeated for planes, nor for a port that two fabrics have" {
	generate.py xdr >planes.net
	generate.py gpu-pod >net
	netloc import net -o snapshot --name a
	generate.py gpu-pod | recable.py remove,{leaf{1..4},leaf{6..8},spine{1,2}} >moved
	sed 's/02000000020000/02000000030000/g; s/0x2000000020000/0x2000000030000/g' moved | netloc import - -o snapshot --name b
	equal "$(ask '.fabrics | length' info -i snapshot)" 2
	for source in planes.net snapshot; do
		netloc metrics -i $source >netloc.prom
		promtool check metrics <netloc.prom
		equal "$(sed -n 's/^\(netloc_port_state.*}\).*/\1/p' netloc.prom | sort | uniq -d)" ""
	done
}

@test "the service's command writes the file that node_exporter reads" {
	start_site
	install_privately
	unit=prefix/share/hwloc-netloc/systemd/netloc-metrics.service
	read -ra command < <(sed -n 's|/var/lib/prometheus/node-exporter/||; s|^ExecStart=.*/bin/|prefix/bin/|p' "$unit")
	on pod "${command[@]}"
	equal "$(samples state leaf1 1)" 4
	command -v systemd-analyze || skip "no systemd here to verify the units"
	sed -i "s|^ExecStart=.*/bin/|ExecStart=$PWD/prefix/bin/|" "$unit"
	run -0 systemd-analyze verify "$unit" "${unit%service}timer"
	lacks netloc-metrics
}
