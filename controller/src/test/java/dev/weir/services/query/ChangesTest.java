package dev.weir.services.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.values.yaml.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangesTest {
  private static List<String> changesOf(String yaml) {
    return Changes.of(FluxObject.of(Yaml.KUBECTL.first(yaml, "test"))).stream()
        .map(change ->
            "%s %s%s %s"
                .formatted(
                    change.time().toString().substring(11, 16),
                    change.revision(),
                    change.exact() ? "" : "*",
                    change.outcome()))
        .toList();
  }

  @Test
  void readsWhatFluxRecordsOfARevertAndOfAFailedBuild() {
    String status =
        """
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        status:
          lastAttemptedRevision: v4
          conditions:
            - {type: Ready, status: "False", reason: BuildFailed, lastTransitionTime: "2026-10-01T12:00:00Z"}
          history:
            - firstReconciled: "2026-10-01T08:00:00Z"
              lastReconciled: "2026-10-01T11:30:00Z"
              lastReconciledStatus: ReconciliationSucceeded
              totalReconciliations: 40
              metadata: {revision: v3}
            - firstReconciled: "2026-10-01T10:00:00Z"
              lastReconciled: "2026-10-01T10:00:00Z"
              lastReconciledStatus: HealthCheckFailed
              lastReconciledDuration: 5m0s
              totalReconciliations: 1
              metadata: {revision: "latest@sha256:1", originRevision: v2}
        """;

    assertThat(changesOf(status))
        .containsExactly(
            "12:00 v4 BuildFailed", "10:00 v3* Succeeded", "09:55 v2 HealthCheckFailed");
  }

  @Test
  void tellsAReleasesRollbackAndFailedTest() {
    String status =
        """
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        status:
          history:
            - {chartName: a, chartVersion: "1", status: deployed, action: rollback, lastDeployed: "2026-10-01T12:00:00Z"}
            - {chartName: a, chartVersion: "3", status: failed, lastDeployed: "2026-10-01T11:00:00Z"}
            - {chartName: a, chartVersion: "2", status: superseded, lastDeployed: "2026-10-01T10:00:00Z", testHooks: {t: {phase: Failed}}}
            - {chartName: a, chartVersion: "1", status: superseded, lastDeployed: "2026-10-01T09:00:00Z"}
        """;

    assertThat(changesOf(status))
        .containsExactly(
            "12:00 a@1 RolledBack",
            "11:00 a@3 Failed",
            "10:00 a@2 TestFailed",
            "09:00 a@1 Succeeded");
  }

  @ParameterizedTest
  @CsvSource({"deployed, 12:00 2 UpgradeFailed", "failed, 09:00 a@1 Failed"})
  void tellsOnceOfAFailedUpgradeWhetherOrNotHelmHasStoredIt(String stored, String newest) {
    String status =
        """
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        status:
          lastAttemptedRevision: "2"
          conditions:
            - {type: Ready, status: "False", reason: UpgradeFailed, lastTransitionTime: "2026-10-01T12:00:00Z"}
          history:
            - {chartName: a, chartVersion: "1", status: %s, lastDeployed: "2026-10-01T09:00:00Z"}
        """
            .formatted(stored);

    assertThat(changesOf(status)).first().isEqualTo(newest);
  }
}
