# Unit tests for `promtool test rules`.
rule_files: [../../../examples/monitoring/rules.yml]
tests:
  - name: two nodes that show the same dead letters raise one alert, and do not double its count
    interval: 1m
    input_series:
      - { series: 'onceflow_dead_letters{instance="a",route="erp",reason="outcome-unknown"}', values: 0 2 }
      - { series: 'onceflow_dead_letters{instance="b",route="erp",reason="outcome-unknown"}', values: 0 2 }
    alert_rule_test:
      - { eval_time: 0m, alertname: OnceflowOutcomeUnknown }
      - eval_time: 1m
        alertname: OnceflowOutcomeUnknown
        exp_alerts:
          - exp_labels: { route: erp, severity: warning }
            exp_annotations: { summary: "2 calls of erp may have taken effect. Look in the target, then decide." }

  - name: a lasting share of failures fires, and one failure on a quiet route does not
    interval: 1m
    input_series:
      - { series: 'onceflow_attempts_total{route="erp",outcome="done"}', values: 0+5x30 }
      - { series: 'onceflow_attempts_total{route="erp",outcome="transient"}', values: 0+5x30 }
      - { series: 'onceflow_attempts_total{route="quiet",outcome="transient"}', values: 0+0x10 1+0x20 }
    alert_rule_test:
      - eval_time: 20m
        alertname: OnceflowFailureShareHigh
        exp_alerts:
          - exp_labels: { route: erp, severity: warning }
            exp_annotations: { summary: 50% of the attempts of erp fail. }

  - name: a backlog fires only if it does not shrink
    interval: 1m
    input_series:
      - { series: 'onceflow_jobs{route="erp",state="queued"}', values: 2000+0x30 }
      - { series: 'onceflow_jobs{route="draining",state="queued"}', values: 9000-100x30 }
    alert_rule_test:
      - eval_time: 30m
        alertname: OnceflowBacklogGrowing
        exp_alerts:
          - exp_labels: { route: erp, severity: warning }
            exp_annotations: { summary: "erp has 2k jobs queued, and is not catching up." }

  - name: files that lack their marker fire, and a steady flow of settling ones does not
    interval: 1m
    input_series:
      - { series: 'onceflow_files_waiting{source="inbox",reason="marker"}', values: 2+0x40 }
      - { series: 'onceflow_files_waiting{source="inbox",reason="settling"}', values: 9+0x40 }
    alert_rule_test:
      - eval_time: 35m
        alertname: OnceflowFilesStuck
        exp_alerts:
          - exp_labels: { source: inbox, reason: marker, severity: warning }
            exp_annotations: { summary: "2 files of inbox are waiting: marker." }
