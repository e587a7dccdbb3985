package dev.weir.entry.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.services.query.ClusterStatus;
import dev.weir.services.query.Problem;
import dev.weir.services.query.State;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StatusReportTest {
  private static String reportOf(String reason, String message) {
    ObjectId release = new ObjectId("helm.toolkit.fluxcd.io", "HelmRelease", "x", "shop");
    Problem problem = new Problem(release, State.FAILING, reason, message, Optional.empty());
    ClusterStatus.Row row = new ClusterStatus.Row(problem, List.of(), List.of());
    return StatusReport.of(
        new ClusterStatus(List.of(row), List.of(), List.of()), false, Instant.EPOCH);
  }

  @Test
  void showsACauseThatFluxPutsOnALaterLine() {
    assertThat(
            reportOf(
                "UpgradeFailed",
                "values don't meet the schema of:\nshop:\n- port: not a number\n- more"))
        .contains("schema of: shop: - port: not a number\n");
  }

  @Test
  void takesAnyReasonAndKeepsAMessageText() {
    assertThat(reportOf("Missing", "a \u001b[2J"))
        .contains("a \\u001b[2J", "Next: weir why HelmRelease/x/shop");
  }
}
