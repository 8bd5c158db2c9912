# For `promtool test rules`. A sample is a minute.
rule_files: [netloc.rules.yml]
tests:
  - name: findings
    interval: 1m
    input_series:
      - {series: 'netloc_findings{fabric="a",kind="missing-switch",severity="error"}', values: 0 2}
      - {series: 'netloc_findings{fabric="a",kind="slow-link",severity="warning"}', values: 0 1}
      - {series: 'netloc_findings{fabric="a",kind="missing-host",severity="info"}', values: 9 9}
    alert_rule_test:
      - {eval_time: 0m, alertname: NetlocErrors, exp_alerts: []}
      - {eval_time: 0m, alertname: NetlocWarnings, exp_alerts: []}
      - eval_time: 1m
        alertname: NetlocErrors
        exp_alerts:
          - exp_labels: {severity: "critical", fabric: "a", kind: "missing-switch"}
            exp_annotations: {summary: "2 missing-switch on a; run 'netloc check'"}
      - eval_time: 1m
        alertname: NetlocWarnings
        exp_alerts:
          - exp_labels: {severity: "warning", fabric: "a", kind: "slow-link"}
            exp_annotations: {summary: "1 slow-link on a; run 'netloc check'"}
  - name: a silent switch is one alert, and a silent HCA none
    interval: 1m
    input_series:
      - {series: 'netloc_port_info{guid="1",port="1",name="leaf1",kind="switch"}', values: 1x10}
      - {series: 'netloc_port_info{guid="1",port="2",name="leaf1",kind="switch"}', values: 1x10}
      - {series: 'netloc_port_info{guid="2",port="1",kind="adapter"}', values: 1x10}
      - {series: 'netloc_port_poll_failed{guid="1",port="1",reason="no-answer"}', values: 1x10}
      - {series: 'netloc_port_poll_failed{guid="1",port="2",reason="no-answer"}', values: 1x10}
      - {series: 'netloc_port_poll_failed{guid="2",port="1",reason="no-answer"}', values: 1x10}
    alert_rule_test:
      - eval_time: 6m
        alertname: NetlocSwitchSilent
        exp_alerts:
          - exp_labels: {severity: "critical", guid: "1", name: "leaf1"}
            exp_annotations: {summary: "The switch leaf1 does not answer"}
  - name: an uplink and a rail are down, and a host is off
    interval: 1m
    input_series:
      - {series: 'netloc_port_info{guid="1",port="5",name="leaf1",kind="switch",peer_name="spine1",peer_port="1",peer_kind="switch"}', values: 1x30}
      - {series: 'netloc_port_state{guid="1",port="5"}', values: 4 1x30}
      - {series: 'netloc_port_info{guid="1",port="1",name="leaf1",kind="switch",peer_name="gpu01:mlx5_0",peer_host="gpu01"}', values: 1x30}
      - {series: 'netloc_port_state{guid="1",port="1"}', values: 1x30}
      - {series: 'netloc_port_info{guid="2",port="1",name="leaf2",kind="switch",peer_name="gpu01:mlx5_1",peer_host="gpu01"}', values: 1x30}
      - {series: 'netloc_port_state{guid="2",port="1"}', values: 4x30}
      - {series: 'netloc_port_info{guid="1",port="2",name="leaf1",kind="switch",peer_name="gpu02:mlx5_0",peer_host="gpu02"}', values: 1x30}
      - {series: 'netloc_port_state{guid="1",port="2"}', values: 1x30}
    alert_rule_test:
      - {eval_time: 2m, alertname: NetlocCableDown, exp_alerts: []}
      - eval_time: 20m
        alertname: NetlocCableDown
        exp_alerts:
          - exp_labels: {severity: "warning", guid: "1", port: "5", name: "leaf1", kind: "switch", peer_name: "spine1", peer_port: "1", peer_kind: "switch"}
            exp_annotations: {summary: "leaf1:5 to spine1:1 is not Active"}
      - eval_time: 20m
        alertname: NetlocRailDown
        exp_alerts:
          - exp_labels: {severity: "warning", guid: "1", port: "1", name: "leaf1", kind: "switch", peer_name: "gpu01:mlx5_0", peer_host: "gpu01"}
            exp_annotations: {summary: "gpu01:mlx5_0 at leaf1:1 is not Active, though its host is up"}
  - name: a cable goes bad
    interval: 1m
    input_series:
      - {series: 'netloc_port_info{guid="1",port="5",name="leaf1",kind="switch",peer_name="spine1"}', values: 1x90}
      - {series: 'netloc_port_rate_bytes_per_second{guid="1",port="5"}', values: 25e9x60 6.25e9x30}
      - {series: 'netloc_port_link_downs_total{guid="1",port="5"}', values: 40x60 40+1x30}
      - {series: 'netloc_port_symbol_errors_total{guid="1",port="5"}', values: 900x60 900+1x30}
      - {series: 'netloc_port_saturated{guid="1",port="5",counter="receive_errors"}', values: _x61 1x30}
      - {series: 'netloc_port_saturated{guid="1",port="5",counter="transmit_wait"}', values: 1x90}
    alert_rule_test:
      - {eval_time: 60m, alertname: NetlocRateDropped, exp_alerts: []}
      - {eval_time: 60m, alertname: NetlocCableFlapping, exp_alerts: []}
      - {eval_time: 60m, alertname: NetlocCableErrors, exp_alerts: []}
      - {eval_time: 60m, alertname: NetlocCounterSaturated, exp_alerts: []}
      - eval_time: 80m
        alertname: NetlocRateDropped
        exp_alerts:
          - exp_labels: {severity: "warning", guid: "1", port: "5", name: "leaf1", kind: "switch", peer_name: "spine1"}
            exp_annotations: {summary: "leaf1:5 to spine1 runs slower than it did"}
      - eval_time: 80m
        alertname: NetlocCableFlapping
        exp_alerts:
          - exp_labels: {severity: "warning", guid: "1", port: "5", name: "leaf1", kind: "switch", peer_name: "spine1"}
            exp_annotations: {summary: "leaf1:5 to spine1 went down 5 times or more in an hour"}
      - eval_time: 80m
        alertname: NetlocCableErrors
        exp_alerts:
          - exp_labels: {severity: "warning", guid: "1", port: "5", name: "leaf1", kind: "switch", peer_name: "spine1"}
            exp_annotations: {summary: "leaf1:5 from spine1 had 10 errors or more in an hour"}
      - eval_time: 80m
        alertname: NetlocCounterSaturated
        exp_alerts:
          - exp_labels: {severity: "warning", guid: "1", port: "5", name: "leaf1", counter: "receive_errors"}
            exp_annotations: {summary: "receive_errors of leaf1:5 has stopped; reset it with perfquery -R"}
  - name: the timers stop
    interval: 1m
    input_series:
      - {series: 'netloc_poll_timestamp_seconds', values: 0x200}
      - {series: 'netloc_snapshot_timestamp_seconds{fabric="a"}', values: 0x200}
      - {series: 'netloc_poll_success{fabric="a"}', values: 1 0x200}
      - {series: 'netloc_poll_failures{fabric="a",reason="lid-changed"}', values: 2x200}
    alert_rule_test:
      - {eval_time: 3m, alertname: NetlocPollStale, exp_alerts: []}
      - {eval_time: 3m, alertname: NetlocSnapshotStale, exp_alerts: []}
      - {eval_time: 3m, alertname: NetlocPollFailed, exp_alerts: []}
      - {eval_time: 3m, alertname: NetlocPortsUnread, exp_alerts: []}
      - {eval_time: 190m, alertname: NetlocMetricsAbsent, exp_alerts: []}
      - eval_time: 11m
        alertname: NetlocPollStale
        exp_alerts:
          - exp_labels: {severity: "critical"}
            exp_annotations: {summary: "The fabric's metrics are over 10 minutes old; see netloc-metrics.timer"}
      - eval_time: 11m
        alertname: NetlocPollFailed
        exp_alerts:
          - exp_labels: {severity: "critical", fabric: "a"}
            exp_annotations: {summary: "a cannot be polled; see the journal of netloc-metrics.service"}
      - eval_time: 190m
        alertname: NetlocPortsUnread
        exp_alerts:
          - exp_labels: {severity: "warning", fabric: "a"}
            exp_annotations: {summary: "2 ports of a cannot be read; netloc_port_poll_failed has the reasons"}
      - eval_time: 190m
        alertname: NetlocSnapshotStale
        exp_alerts:
          - exp_labels: {severity: "warning", fabric: "a"}
            exp_annotations: {summary: "The findings of a are over 3 hours old; see netloc-gather.timer"}
      - eval_time: 220m
        alertname: NetlocMetricsAbsent
        exp_alerts:
          - exp_labels: {severity: "critical"}
            exp_annotations: {summary: "No node_exporter serves the file of 'netloc metrics'"}
