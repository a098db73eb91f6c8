# promtool test rules alerts-test.yaml
# Each case lists every alert that fires, beside a pool or gateway that is well and must raise none.
rule_files: [alerts.yaml]
tests:
  - name: a service that answers only 500s
    interval: 1m
    input_series:
      - {series: 'headgate_requests_total{pool="bad", code="5xx"}', values: 0+600x20}
      - {series: 'headgate_server_errors_total{pool="bad"}', values: 0+600x20}
      - {series: 'headgate_requests_total{pool="well", code="2xx"}', values: 0+600x20}
      - {series: 'headgate_server_errors_total{pool="well"}', values: 0+6x20}
    promql_expr_test:
      - expr: count by (alertname, pool) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: []
      - expr: count by (alertname, pool) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="HeadgateServerErrors", pool="bad"}', value: 1}

  - name: shedding is not taken for errors of the service
    interval: 1m
    input_series:
      - {series: 'headgate_requests_total{pool="busy", code="2xx"}', values: 0+300x20}
      - {series: 'headgate_requests_total{pool="busy", code="5xx"}', values: 0+300x20}
      - {series: 'headgate_server_errors_total{pool="busy"}', values: 0x20}
      - {series: 'headgate_refusals_total{pool="busy", reason="queue-timeout"}', values: 0+300x20}
      - {series: 'headgate_requests_total{pool="well", code="4xx"}', values: 0+600x20}
      - {series: 'headgate_refusals_total{pool="well", reason="rate-limited"}', values: 0+600x20}
    promql_expr_test:
      - expr: count by (alertname, pool) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="HeadgateShedding", pool="busy"}', value: 1}

  - name: a service that hangs, or that cannot be reached
    interval: 1m
    input_series:
      - {series: 'headgate_requests_total{pool="hung", code="none"}', values: 0+600x20}
      - {series: 'headgate_requests_total{pool="gone", code="5xx"}', values: 0+600x20}
      - {series: 'headgate_refusals_total{pool="gone", reason="connect-failed"}', values: 0+600x20}
      - {series: 'headgate_server_healthy{pool="gone", server="a"}', values: 0x20}
      - {series: 'headgate_server_healthy{pool="well", server="a"}', values: 0x20}
      - {series: 'headgate_server_healthy{pool="well", server="b"}', values: 1x20}
    promql_expr_test:
      - expr: count by (alertname, pool) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="HeadgateClientsGivingUp", pool="hung"}', value: 1}
          - {labels: '{alertname="HeadgateServiceNotAnswering", pool="gone"}', value: 1}
          - {labels: '{alertname="HeadgateNoHealthyServer", pool="gone"}', value: 1}

  - name: overload in observe mode
    interval: 1m
    input_series:
      - {series: 'headgate_limit_admitted_total{pool="busy"}', values: 0+600x20}
      - {series: 'headgate_limit_would_refuse_total{pool="busy"}', values: 0+200x20}
      - {series: 'headgate_limit_admitted_total{pool="well"}', values: 0+600x20}
      - {series: 'headgate_limit_would_refuse_total{pool="well"}', values: 0+1x20}
    promql_expr_test:
      - expr: count by (alertname, pool) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="HeadgateOverloadObserved", pool="busy"}', value: 1}

  - name: a gateway that stops, never starts, or is gone with its whole job
    interval: 1m
    input_series:
      - {series: 'up{job="edge", instance="a"}', values: 1x4 0x15}
      - {series: 'headgate_engine{job="edge", instance="a"}', values: 1x4 stale}
      - {series: 'up{job="headgate", instance="b"}', values: 0x20}
      - {series: 'up{job="pods", instance="c"}', values: 1x4 stale}
      - {series: 'headgate_engine{job="pods", instance="c"}', values: 1x4 stale}
      - {series: 'up{job="rolled", instance="old"}', values: 1x4 stale}
      - {series: 'headgate_engine{job="rolled", instance="old"}', values: 1x4 stale}
      - {series: 'up{job="rolled", instance="new"}', values: _x4 1x15}
      - {series: 'up{job="database", instance="d"}', values: 0x20}
    promql_expr_test:
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="HeadgateDown", job="edge"}', value: 1}
          - {labels: '{alertname="HeadgateDown", job="headgate"}', value: 1}
          - {labels: '{alertname="HeadgateAbsent", job="pods"}', value: 1}

  - name: a certificate near its end, past it, or renewed
    interval: 1m
    input_series:
      - {series: 'headgate_tls_expiry_seconds{cert="soon"}', values: 864000x30}
      - {series: 'headgate_tls_expiry_seconds{cert="past"}', values: 60x30}
      - {series: 'headgate_tls_expiry_seconds{cert="renewed"}', values: 864000x20 7776000x9}
    promql_expr_test:
      - expr: count by (alertname, cert) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="HeadgateCertificateExpiring", cert="soon"}', value: 1}
          - {labels: '{alertname="HeadgateCertificateExpiring", cert="past"}', value: 1}

  - name: a gateway that lacks memory or connections, for long or for a moment
    interval: 1m
    input_series:
      - {series: 'headgate_requests_total{instance="memory"}', values: 0+600x20}
      - {series: 'headgate_refusals_total{instance="memory", reason="memory-exhausted"}', values: 0+30x20}
      - {series: 'headgate_requests_total{instance="sockets"}', values: 0+600x20}
      - {series: 'headgate_refusals_total{instance="sockets", reason="too-many-connections"}', values: 0+30x20}
      - {series: 'headgate_requests_total{instance="well"}', values: 0+600x20}
      - {series: 'headgate_refusals_total{instance="well", reason="memory-exhausted"}', values: 0x11 300x8}
      - {series: 'headgate_refusals_total{instance="well", reason="forbidden"}', values: 0+300x20}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="HeadgateOutOfRoom", instance="memory"}', value: 1}
          - {labels: '{alertname="HeadgateOutOfRoom", instance="sockets"}', value: 1}

  - name: the gateway's own troubles
    interval: 1m
    input_series:
      - {series: 'headgate_limit_at_ceiling{instance="a"}', values: 1x20}
      - {series: 'headgate_config_valid{instance="a"}', values: 0x20}
      - {series: 'headgate_fleet_store_up{instance="a"}', values: 0x20}
      - {series: 'headgate_rate_limit_store_up{instance="a"}', values: 0x20}
      - {series: 'headgate_process_open_fds{instance="a"}', values: 900x20}
      - {series: 'headgate_process_max_fds{instance="a"}', values: 1000x20}
      - {series: 'headgate_access_log_dropped_total{instance="a"}', values: 0+5x20}
      - {series: 'headgate_limit_at_ceiling{instance="well"}', values: 0x20}
      - {series: 'headgate_config_valid{instance="well"}', values: 1x20}
      - {series: 'headgate_fleet_store_up{instance="well"}', values: 1x20}
      - {series: 'headgate_rate_limit_store_up{instance="well"}', values: 1x20}
      - {series: 'headgate_process_open_fds{instance="well"}', values: 100x20}
      - {series: 'headgate_process_max_fds{instance="well"}', values: 1000x20}
      - {series: 'headgate_access_log_dropped_total{instance="well"}', values: 7x20}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="HeadgateLimitAtCeiling", instance="a"}', value: 1}
          - {labels: '{alertname="HeadgateReloadRejected", instance="a"}', value: 1}
          - {labels: '{alertname="HeadgateFleetStoreDown", instance="a"}', value: 1}
          - {labels: '{alertname="HeadgateRateLimitStoreDown", instance="a"}', value: 1}
          - {labels: '{alertname="HeadgateOpenFilesHigh", instance="a"}', value: 1}
          - {labels: '{alertname="HeadgateAccessLogDropping", instance="a"}', value: 1}
