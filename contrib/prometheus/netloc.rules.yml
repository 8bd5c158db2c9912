# Alerts on what `netloc metrics` writes. monitoring.md in netloc's manual describes them.
groups:
  - name: netloc
    rules:
      - alert: NetlocErrors
        expr: netloc_findings{severity="error"} > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} {{ $labels.kind }} on {{ $labels.fabric }}; run 'netloc check'"

      - alert: NetlocWarnings
        expr: netloc_findings{severity="warning"} > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} {{ $labels.kind }} on {{ $labels.fabric }}; run 'netloc check'"

      - alert: NetlocSwitchSilent
        expr: |
          count by (instance, fabric, guid, name) (
            netloc_port_info{kind="switch"}
            and on (instance, guid, port) netloc_port_poll_failed{reason="no-answer"}
          )
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The switch {{ $labels.name }} does not answer"

      - alert: NetlocCableDown
        expr: |
          netloc_port_info{kind="switch", peer_kind="switch"}
          and on (instance, guid, port) netloc_port_state != 4
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.name }}:{{ $labels.port }} to {{ $labels.peer_name }}:{{ $labels.peer_port }} is not Active"

      # Sites power hosts down, so this needs another port of the host to be up.
      - alert: NetlocRailDown
        expr: |
          (netloc_port_info{kind="switch", peer_host!=""} and on (instance, guid, port) netloc_port_state != 4)
          and on (peer_host)
          (netloc_port_info{kind="switch"} and on (instance, guid, port) netloc_port_state == 4)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.peer_name }} at {{ $labels.name }}:{{ $labels.port }} is not Active, though its host is up"

      # An HCA may run slower while its host boots. After a gather, slow-link is a finding too.
      - alert: NetlocRateDropped
        expr: |
          netloc_port_info{kind="switch"} and on (instance, guid, port)
          (netloc_port_rate_bytes_per_second > 0) < max_over_time(netloc_port_rate_bytes_per_second[3h])
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.name }}:{{ $labels.port }} to {{ $labels.peer_name }} runs slower than it did"

      # One reboot of a host takes its links down more than once.
      - alert: NetlocCableFlapping
        expr: |
          netloc_port_info{kind="switch"}
          and on (instance, guid, port) increase(netloc_port_link_downs_total[1h]) >= 5
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.name }}:{{ $labels.port }} to {{ $labels.peer_name }} went down 5 times or more in an hour"

      - alert: NetlocCableErrors
        expr: |
          netloc_port_info and on (instance, guid, port) (
            increase(netloc_port_symbol_errors_total[1h]) >= 10
            or increase(netloc_port_receive_errors_total[1h]) >= 10
            or increase(netloc_port_link_recoveries_total[1h]) >= 10
          )
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.name }}:{{ $labels.port }} from {{ $labels.peer_name }} had 10 errors or more in an hour"

      # The two alerts above cannot fire on a counter that has stopped.
      - alert: NetlocCounterSaturated
        expr: |
          netloc_port_saturated{counter=~"symbol_errors|receive_errors|link_recoveries|link_downs"}
          * on (instance, guid, port) group_left (fabric, name) netloc_port_info
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.counter }} of {{ $labels.name }}:{{ $labels.port }} has stopped; reset it with perfquery -R"

      # A gather mends changed LIDs, so this waits for the next.
      - alert: NetlocPortsUnread
        expr: sum by (instance, fabric) (netloc_poll_failures) > 0
        for: 90m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} ports of {{ $labels.fabric }} cannot be read; netloc_port_poll_failed has the reasons"

      - alert: NetlocPollFailed
        expr: netloc_poll_success == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.fabric }} cannot be polled; see the journal of netloc-metrics.service"

      # node_exporter goes on serving a file that nothing writes any more.
      - alert: NetlocPollStale
        expr: time() - netloc_poll_timestamp_seconds > 600
        labels: {severity: critical}
        annotations:
          summary: "The fabric's metrics are over 10 minutes old; see netloc-metrics.timer"

      - alert: NetlocMetricsAbsent
        expr: absent(netloc_poll_timestamp_seconds)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "No node_exporter serves the file of 'netloc metrics'"

      - alert: NetlocSnapshotStale
        expr: time() - netloc_snapshot_timestamp_seconds > 3 * 3600
        labels: {severity: warning}
        annotations:
          summary: "The findings of {{ $labels.fabric }} are over 3 hours old; see netloc-gather.timer"
