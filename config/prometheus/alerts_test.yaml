# Run with: promtool test rules alerts_test.yaml
rule_files: [alerts.yaml]
evaluation_interval: 1m
tests:
  - name: one alert when all is gone, however many shards there were
    interval: 1m
    input_series:
      - series: 'weir_leader{lease="a"}'
        values: 1x9 stale
      - series: 'weir_leader{lease="b"}'
        values: 1x9 stale
    alert_rule_test:
      - {eval_time: 14m, alertname: WeirDown, exp_alerts: []}
      - eval_time: 16m
        alertname: WeirDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Weir, or one of its shards, cannot be scraped.
              runbook: docs/runbook.md#weirdown

  - name: a shard that is gone, but not a replica that was replaced
    interval: 1m
    input_series:
      - series: 'weir_leader{lease="a", pod="old"}'
        values: 1x9 stale
      - series: 'weir_leader{lease="a", pod="new"}'
        values: _x9 1x20
      - series: 'weir_leader{lease="b"}'
        values: 1x9 stale
    alert_rule_test:
      - {eval_time: 14m, alertname: WeirDown, exp_alerts: []}
      - eval_time: 16m
        alertname: WeirDown
        exp_alerts:
          - exp_labels: {severity: critical, lease: b}
            exp_annotations:
              summary: Weir, or one of its shards, cannot be scraped.
              runbook: docs/runbook.md#weirdown

  - name: no leader, but not a standby beside one
    interval: 1m
    input_series:
      - series: 'weir_leader{lease="a", pod="1"}'
        values: 1x4 0x10
      - series: 'weir_leader{lease="a", pod="2"}'
        values: 0x15
    alert_rule_test:
      - {eval_time: 4m, alertname: WeirNoLeader, exp_alerts: []}
      - {eval_time: 7m, alertname: WeirNoLeader, exp_alerts: []}
      - eval_time: 9m
        alertname: WeirNoLeader
        exp_alerts:
          - exp_labels: {severity: critical, lease: a}
            exp_annotations:
              summary: No replica holds the lease a, so nothing is reconciled.
              runbook: docs/runbook.md#weirnoleader

  - name: a stale source, but not a fresh, slow or suspended one
    interval: 1m
    input_series:
      - series: 'weir_source_last_success_timestamp_seconds{kind="GitRepository", exported_namespace="apps", name="stale"}'
        values: 0x30
      - series: 'weir_source_interval_seconds{kind="GitRepository", exported_namespace="apps", name="stale"}'
        values: 60x30
      - series: 'weir_source_last_success_timestamp_seconds{kind="GitRepository", exported_namespace="apps", name="fresh"}'
        values: 0+60x30
      - series: 'weir_source_interval_seconds{kind="GitRepository", exported_namespace="apps", name="fresh"}'
        values: 60x30
      - series: 'weir_source_last_success_timestamp_seconds{kind="GitRepository", exported_namespace="apps", name="slow"}'
        values: 0x30
      - series: 'weir_source_interval_seconds{kind="GitRepository", exported_namespace="apps", name="slow"}'
        values: 3600x30
      - series: 'weir_source_last_success_timestamp_seconds{kind="GitRepository", exported_namespace="apps", name="suspended"}'
        values: 0x30
    alert_rule_test:
      - {eval_time: 12m, alertname: WeirSourceStale, exp_alerts: []}
      - eval_time: 15m
        alertname: WeirSourceStale
        exp_alerts:
          - exp_labels: {severity: warning, kind: GitRepository, exported_namespace: apps, name: stale}
            exp_annotations:
              summary: GitRepository apps/stale has not been fetched for three intervals.
              runbook: docs/runbook.md#weirsourcestale

  - name: a failure through its retries until it is fixed, but not a suspended or stalled one
    interval: 1m
    input_series:
      - series: 'gotk_resource_info{customresource_kind="Kustomization", exported_namespace="apps", name="web", ready="False"}'
        values: 1x7 stale 1x10 stale
      - series: 'gotk_resource_info{customresource_kind="Kustomization", exported_namespace="apps", name="web", ready="Unknown"}'
        values: _x8 1 stale
      - series: 'gotk_resource_info{customresource_kind="Kustomization", exported_namespace="apps", name="web", ready="True"}'
        values: _x20 1x5
      - series: 'gotk_resource_info{customresource_kind="Kustomization", exported_namespace="apps", name="off", ready="False", suspended="true"}'
        values: 1x25
      - series: 'gotk_resource_info{customresource_kind="Kustomization", exported_namespace="apps", name="stalled", ready="False"}'
        values: 1x25
      - series: 'weir_stalled{kind="Kustomization", exported_namespace="apps", name="stalled"}'
        values: 1x25
      - series: 'weir_stalled{kind="Kustomization", exported_namespace="apps", name="web"}'
        values: 0x25
    alert_rule_test:
      - {eval_time: 14m, alertname: WeirObjectNotReady, exp_alerts: []}
      - eval_time: 16m
        alertname: WeirObjectNotReady
        exp_alerts:
          - exp_labels: {severity: warning, kind: Kustomization, exported_namespace: apps, name: web}
            exp_annotations:
              summary: Kustomization apps/web is not ready.
              runbook: docs/runbook.md#weirobjectnotready
      - {eval_time: 21m, alertname: WeirObjectNotReady, exp_alerts: []}

  - name: a stalled object
    interval: 1m
    input_series:
      - series: 'weir_stalled{kind="Kustomization", exported_namespace="apps", name="web"}'
        values: 1x10
      - series: 'weir_stalled{kind="Kustomization", exported_namespace="apps", name="fine"}'
        values: 0x10
    alert_rule_test:
      - {eval_time: 4m, alertname: WeirObjectStalled, exp_alerts: []}
      - eval_time: 6m
        alertname: WeirObjectStalled
        exp_alerts:
          - exp_labels: {severity: warning, kind: Kustomization, exported_namespace: apps, name: web}
            exp_annotations:
              summary: Kustomization apps/web failed and will not be retried.
              runbook: docs/runbook.md#weirobjectstalled

  - name: a long run of Weir's, but not of another controller's
    interval: 1m
    input_series:
      - series: 'workqueue_longest_running_processor_seconds{instance="weir", name="helmrelease"}'
        values: 0+60x40
      - series: 'workqueue_longest_running_processor_seconds{instance="other", name="certificate"}'
        values: 0+60x40
      - series: 'weir_leader{instance="weir"}'
        values: 1x40
    alert_rule_test:
      - {eval_time: 34m, alertname: WeirReconcileStuck, exp_alerts: []}
      - eval_time: 37m
        alertname: WeirReconcileStuck
        exp_alerts:
          - exp_labels: {severity: warning, name: helmrelease}
            exp_annotations:
              summary: A run of a helmrelease has lasted over half an hour.
              runbook: docs/runbook.md#weirreconcilestuck

  - name: a fight that goes on, but not a short one
    interval: 1m
    input_series:
      - series: 'weir_drift_fights_total{kind="Kustomization", exported_namespace="apps", name="web"}'
        values: 0+1x30
      - series: 'weir_drift_fights_total{kind="Kustomization", exported_namespace="apps", name="short"}'
        values: 0 1 2x28
    alert_rule_test:
      - {eval_time: 19m, alertname: WeirDriftFight, exp_alerts: []}
      - eval_time: 23m
        alertname: WeirDriftFight
        exp_alerts:
          - exp_labels: {severity: warning, kind: Kustomization, exported_namespace: apps, name: web}
            exp_annotations:
              summary: Something keeps changing what Kustomization apps/web applies.
              runbook: docs/runbook.md#weirdriftfight

  - name: a held prune until it is approved
    interval: 1m
    input_series:
      - series: 'weir_prune_held{kind="Kustomization", exported_namespace="apps", name="web"}'
        values: 0 1x3 0
    alert_rule_test:
      - {eval_time: 1m, alertname: WeirPruneHeld, exp_alerts: []}
      - eval_time: 3m
        alertname: WeirPruneHeld
        exp_alerts:
          - exp_labels: {severity: warning, kind: Kustomization, exported_namespace: apps, name: web}
            exp_annotations:
              summary: Kustomization apps/web holds back a deletion until it is approved.
              runbook: docs/runbook.md#weirpruneheld
      - {eval_time: 5m, alertname: WeirPruneHeld, exp_alerts: []}

  - name: a suspension of a day, across a change of leader
    interval: 1m
    input_series:
      - series: 'gotk_resource_info{customresource_kind="Kustomization", exported_namespace="apps", name="web", suspended="true", pod="1"}'
        values: 1x600 stale
      - series: 'gotk_resource_info{customresource_kind="Kustomization", exported_namespace="apps", name="web", suspended="true", pod="2"}'
        values: _x603 1x900
      - series: 'gotk_resource_info{customresource_kind="Kustomization", exported_namespace="apps", name="on", ready="True"}'
        values: 1x1500
    alert_rule_test:
      - {eval_time: 23h, alertname: WeirLongSuspension, exp_alerts: []}
      - eval_time: 24h5m
        alertname: WeirLongSuspension
        exp_alerts:
          - exp_labels: {severity: info, kind: Kustomization, exported_namespace: apps, name: web}
            exp_annotations:
              summary: Kustomization apps/web has been suspended for a day.
              runbook: docs/runbook.md#weirlongsuspension

  - name: a freeze, a soak and their dependant, though none is installed yet; a failure beside them is told
    interval: 1m
    input_series:
      - series: 'weir_change_held{kind="Kustomization", exported_namespace="apps", name="frozen", reason="OutsideWindow"}'
        values: 1x360
      - series: 'weir_unready_while_held{kind="Kustomization", exported_namespace="apps", name="frozen"}'
        values: 1x360
      - series: 'gotk_resource_info{customresource_kind="Kustomization", exported_namespace="apps", name="frozen", ready="False"}'
        values: 1x360
      - series: 'weir_change_held{kind="Kustomization", exported_namespace="apps", name="soaking", reason="AwaitingPromotion"}'
        values: 1x360
      - series: 'weir_change_held{kind="Kustomization", exported_namespace="apps", name="behind", reason="DependencyHeld"}'
        values: 1x360
      - series: 'weir_unready_while_held{kind="Kustomization", exported_namespace="apps", name="behind"}'
        values: 1x360
      - series: 'gotk_resource_info{customresource_kind="Kustomization", exported_namespace="apps", name="behind", ready="False"}'
        values: 1x360
      - series: 'weir_change_held{kind="Kustomization", exported_namespace="apps", name="web", reason="OutsideWindow"}'
        values: 1x360
      - series: 'gotk_resource_info{customresource_kind="Kustomization", exported_namespace="apps", name="web", ready="False"}'
        values: 1x360
    alert_rule_test:
      - {eval_time: 6h, alertname: WeirApprovalAwaited, exp_alerts: []}
      - {eval_time: 6h, alertname: WeirPolicyInvalid, exp_alerts: []}
      - {eval_time: 6h, alertname: WeirRolledBack, exp_alerts: []}
      - {eval_time: 6h, alertname: WeirNotHealed, exp_alerts: []}
      - eval_time: 6h
        alertname: WeirObjectNotReady
        exp_alerts:
          - exp_labels: {severity: warning, kind: Kustomization, exported_namespace: apps, name: web}
            exp_annotations:
              summary: Kustomization apps/web is not ready.
              runbook: docs/runbook.md#weirobjectnotready

  - name: an approval that nobody gives, across a change of leader
    interval: 1m
    input_series:
      - series: 'weir_change_held{kind="Kustomization", exported_namespace="apps", name="web", reason="AwaitingApproval", pod="1"}'
        values: 1x100 stale
      - series: 'weir_change_held{kind="Kustomization", exported_namespace="apps", name="web", reason="AwaitingApproval", pod="2"}'
        values: _x103 1x150 stale
    alert_rule_test:
      - {eval_time: 3h, alertname: WeirApprovalAwaited, exp_alerts: []}
      - eval_time: 4h5m
        alertname: WeirApprovalAwaited
        exp_alerts:
          - exp_labels: {severity: info, kind: Kustomization, exported_namespace: apps, name: web}
            exp_annotations:
              summary: Kustomization apps/web has a change that nobody has approved for four hours.
              runbook: docs/runbook.md#weirapprovalawaited
      - {eval_time: 4h30m, alertname: WeirApprovalAwaited, exp_alerts: []}

  - name: a policy that cannot be read
    interval: 1m
    input_series:
      - series: 'weir_change_held{kind="Kustomization", exported_namespace="apps", name="web", reason="PolicyInvalid"}'
        values: 1x10
    alert_rule_test:
      - {eval_time: 3m, alertname: WeirPolicyInvalid, exp_alerts: []}
      - eval_time: 6m
        alertname: WeirPolicyInvalid
        exp_alerts:
          - exp_labels: {severity: warning, kind: Kustomization, exported_namespace: apps, name: web}
            exp_annotations:
              summary: Kustomization apps/web has a change that cannot go until its DeployPolicy is mended.
              runbook: docs/runbook.md#weirpolicyinvalid

  - name: an automatic rollback is told once, and one by hand not at all
    interval: 1m
    input_series:
      - series: 'weir_change_held{kind="Kustomization", exported_namespace="apps", name="web", reason="RolledBack"}'
        values: 1x30
      - series: 'weir_unready_while_held{kind="Kustomization", exported_namespace="apps", name="web"}'
        values: 1x30
      - series: 'gotk_resource_info{customresource_kind="Kustomization", exported_namespace="apps", name="web", ready="False"}'
        values: 1x30
      - series: 'weir_stalled{kind="Kustomization", exported_namespace="apps", name="web"}'
        values: 1x30
      - series: 'weir_change_held{kind="Kustomization", exported_namespace="apps", name="by-hand", reason="RolledBack"}'
        values: 1x30
    alert_rule_test:
      - eval_time: 20m
        alertname: WeirRolledBack
        exp_alerts:
          - exp_labels: {severity: warning, kind: Kustomization, exported_namespace: apps, name: web}
            exp_annotations:
              summary: Kustomization apps/web has had a change rolled back, and waits for a fix.
              runbook: docs/runbook.md#weirrolledback
      - {eval_time: 20m, alertname: WeirObjectStalled, exp_alerts: []}
      - {eval_time: 20m, alertname: WeirObjectNotReady, exp_alerts: []}

  - name: an applied revision that cannot be rebuilt
    interval: 1m
    input_series:
      - series: 'weir_not_healed{kind="Kustomization", exported_namespace="apps", name="web"}'
        values: 1x20
    alert_rule_test:
      - {eval_time: 10m, alertname: WeirNotHealed, exp_alerts: []}
      - eval_time: 16m
        alertname: WeirNotHealed
        exp_alerts:
          - exp_labels: {severity: warning, kind: Kustomization, exported_namespace: apps, name: web}
            exp_annotations:
              summary: Kustomization apps/web cannot rebuild its applied revision, so drift is not healed.
              runbook: docs/runbook.md#weirnothealed
