# Written by `make config` from charts/weir.
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: weir
  namespace: flux-system
  labels:
    app.kubernetes.io/name: weir
    app.kubernetes.io/part-of: flux
    app.kubernetes.io/version: 0.1.0
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: weir
  podMetricsEndpoints:
    - port: http-prom
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: weir
  namespace: flux-system
  labels:
    app.kubernetes.io/name: weir
    app.kubernetes.io/part-of: flux
    app.kubernetes.io/version: 0.1.0
spec:
  groups:
    - name: weir
      rules:
        # The second part notices one shard's absence, for an hour after it was last seen.
        - alert: WeirDown
          expr: |
            absent(weir_leader)
            or (
              group by (namespace, lease) (max_over_time(weir_leader[1h]))
              unless group by (namespace, lease) (weir_leader)
              and on () count(weir_leader)
            )
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: Weir, or one of its shards, cannot be scraped.
            runbook: docs/runbook.md#weirdown
  
        - alert: WeirNoLeader
          expr: max by (namespace, lease) (weir_leader) == 0
          for: 3m
          labels:
            severity: critical
          annotations:
            summary: No replica holds the lease {{ $labels.lease }}, so nothing is reconciled.
            runbook: docs/runbook.md#weirnoleader
  
        - alert: WeirSourceStale
          expr: |
            time() - max by (kind, exported_namespace, name) (weir_source_last_success_timestamp_seconds)
            > 3 * max by (kind, exported_namespace, name) (weir_source_interval_seconds)
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.exported_namespace }}/{{ $labels.name }} has not been fetched for three intervals."
            runbook: docs/runbook.md#weirsourcestale
  
        # Unknown counts, since a failing object passes through it at every retry.
        # A first install that waits at a gate is not Ready either, and is no failure.
        - alert: WeirObjectNotReady
          expr: |
            group by (kind, exported_namespace, name) (
              label_replace(gotk_resource_info{ready=~"False|Unknown", suspended!="true"}, "kind", "$1", "customresource_kind", "(.*)")
            )
            unless on (kind, exported_namespace, name) weir_stalled == 1
            unless on (kind, exported_namespace, name) weir_unready_while_held
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.exported_namespace }}/{{ $labels.name }} is not ready."
            runbook: docs/runbook.md#weirobjectnotready
  
        - alert: WeirObjectStalled
          expr: |
            max by (kind, exported_namespace, name) (weir_stalled) == 1
            unless on (kind, exported_namespace, name) weir_unready_while_held
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.exported_namespace }}/{{ $labels.name }} failed and will not be retried."
            runbook: docs/runbook.md#weirobjectstalled
  
        # Other controllers export the same metric.
        - alert: WeirReconcileStuck
          expr: |
            max by (namespace, name) (
              workqueue_longest_running_processor_seconds and on (job, instance) weir_leader
            ) > 1800
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: A run of a {{ $labels.name }} has lasted over half an hour.
            runbook: docs/runbook.md#weirreconcilestuck
  
        - alert: WeirDriftFight
          expr: sum by (kind, exported_namespace, name) (increase(weir_drift_fights_total[15m])) > 0
          for: 20m
          labels:
            severity: warning
          annotations:
            summary: Something keeps changing what {{ $labels.kind }} {{ $labels.exported_namespace }}/{{ $labels.name }} applies.
            runbook: docs/runbook.md#weirdriftfight
  
        - alert: WeirPruneHeld
          expr: max by (kind, exported_namespace, name) (weir_prune_held) == 1
          for: 1m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.exported_namespace }}/{{ $labels.name }} holds back a deletion until it is approved."
            runbook: docs/runbook.md#weirpruneheld
  
        # A window or a soak ends by itself, and has no alert. This one pages nobody either, since
        # a change may await its approval all through a freeze.
        - alert: WeirApprovalAwaited
          expr: max by (kind, exported_namespace, name) (max_over_time(weir_change_held{reason="AwaitingApproval"}[5m])) == 1
          for: 4h
          labels:
            severity: info
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.exported_namespace }}/{{ $labels.name }} has a change that nobody has approved for four hours."
            runbook: docs/runbook.md#weirapprovalawaited
  
        - alert: WeirPolicyInvalid
          expr: max by (kind, exported_namespace, name) (weir_change_held{reason="PolicyInvalid"}) == 1
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.exported_namespace }}/{{ $labels.name }} has a change that cannot go until its DeployPolicy is mended."
            runbook: docs/runbook.md#weirpolicyinvalid
  
        # After `weir rollback` the owner is Ready, and somebody knows.
        - alert: WeirRolledBack
          expr: |
            max by (kind, exported_namespace, name) (weir_change_held{reason="RolledBack"}) == 1
            and on (kind, exported_namespace, name) weir_unready_while_held
          for: 1m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.exported_namespace }}/{{ $labels.name }} has had a change rolled back, and waits for a fix."
            runbook: docs/runbook.md#weirrolledback
  
        - alert: WeirNotHealed
          expr: max by (kind, exported_namespace, name) (weir_not_healed) == 1
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.exported_namespace }}/{{ $labels.name }} cannot rebuild its applied revision, so drift is not healed."
            runbook: docs/runbook.md#weirnothealed
  
        # The window bridges a change of leader, which would start the day anew.
        - alert: WeirLongSuspension
          expr: |
            group by (kind, exported_namespace, name) (
              label_replace(max_over_time(gotk_resource_info{suspended="true"}[5m]), "kind", "$1", "customresource_kind", "(.*)")
            )
          for: 24h
          labels:
            severity: info
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.exported_namespace }}/{{ $labels.name }} has been suspended for a day."
            runbook: docs/runbook.md#weirlongsuspension
