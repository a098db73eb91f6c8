# Example alerts for Headgate. docs/observability.md says what to do about each.
groups:
  - name: headgate
    rules:
      # A target counts as a gateway by its job's name, or because it was one within the last day.
      - alert: HeadgateDown
        expr: |
          up{job=~".*headgate.*"} == 0
            or (up == 0 and on (job, instance) max_over_time(headgate_engine[1d]))
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer scrapes."

      # Service discovery drops a pod that is gone, so that there is no `up` left to be 0.
      - alert: HeadgateAbsent
        expr: max by (job) (max_over_time(headgate_engine[1d])) unless on (job) up
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Job {{ $labels.job }} has no gateway left."

      - alert: HeadgateServerErrors
        expr: |
          sum by (job, pool) (rate(headgate_server_errors_total[5m]))
            / sum by (job, pool) (rate(headgate_requests_total[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Pool {{ $labels.pool }} answers {{ $value | humanizePercentage }} of its requests with a 5xx."

      - alert: HeadgateClientsGivingUp
        expr: |
          sum by (job, pool) (rate(headgate_requests_total{code="none"}[5m]))
            / sum by (job, pool) (rate(headgate_requests_total[5m])) > 0.2
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the clients of pool {{ $labels.pool }} leave before any answer."

      - alert: HeadgateOverloadObserved
        expr: |
          sum by (job, pool, route) (rate(headgate_limit_would_refuse_total[5m]))
            / sum by (job, pool, route) (rate(headgate_limit_admitted_total[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "A limit of pool {{ $labels.pool }} only observes, and would refuse {{ $value | humanizePercentage }}."

      - alert: HeadgateCertificateExpiring
        expr: headgate_tls_expiry_seconds - time() < 14 * 86400
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.cert }} on {{ $labels.instance }} expires within 14 days, or has expired."

      - alert: HeadgateShedding
        expr: |
          sum by (job, pool) (rate(headgate_refusals_total{reason=~"limit-reached|queue-full|queue-timeout|displaced"}[5m]))
            / sum by (job, pool) (rate(headgate_requests_total[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Pool {{ $labels.pool }} sheds {{ $value | humanizePercentage }} of its requests."

      - alert: HeadgateServiceNotAnswering
        expr: |
          sum by (job, pool) (rate(headgate_refusals_total{reason=~"connect-failed|connect-timeout|bad-response|server-closed|response-timeout|wrong-protocol|stream-refused"}[5m]))
            / sum by (job, pool) (rate(headgate_requests_total[5m])) > 0.02
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the requests for pool {{ $labels.pool }} get no answer from it."

      - alert: HeadgateOutOfRoom
        expr: |
          sum by (job, instance) (rate(headgate_refusals_total{reason=~"memory-exhausted|too-many-connections"}[5m]))
            / sum by (job, instance) (rate(headgate_requests_total[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} lacks the memory or connections for {{ $value | humanizePercentage }} of its requests."

      - alert: HeadgateNoHealthyServer
        expr: max by (job, instance, pool) (headgate_server_healthy) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} sees no healthy server in pool {{ $labels.pool }}."

      - alert: HeadgateLimitAtCeiling
        expr: avg_over_time(headgate_limit_at_ceiling[10m]) > 0.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A gradient of pool {{ $labels.pool }} refuses requests at its max-concurrent."

      - alert: HeadgateReloadRejected
        expr: headgate_config_valid == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} rejected its file and runs on the one before. /status has the error."

      - alert: HeadgateFleetStoreDown
        expr: headgate_fleet_store_up == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} limits pool {{ $labels.pool }} by fallback-concurrent."

      - alert: HeadgateRateLimitStoreDown
        expr: headgate_rate_limit_store_up == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} allows route {{ $labels.route }} the whole fleet's rate by itself."

      - alert: HeadgateOpenFilesHigh
        expr: headgate_process_open_fds / headgate_process_max_fds > 0.8
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} uses {{ $value | humanizePercentage }} of its file descriptors."

      - alert: HeadgateAccessLogDropping
        expr: rate(headgate_access_log_dropped_total[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} loses access log lines."
