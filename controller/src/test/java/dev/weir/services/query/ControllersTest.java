package dev.weir.services.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.yaml.Yaml;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ControllersTest {
  private static JsonNode deployment(String name, String partOf, int wanted, int available) {
    return Yaml.KUBECTL.first(
        """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: %s, labels: {app.kubernetes.io/part-of: %s}}
        spec: {replicas: %d}
        status: {availableReplicas: %d}
        """
            .formatted(name, partOf, wanted, available),
        "test");
  }

  @ParameterizedTest
  @CsvSource({"2, 2, ''", "2, 1, ''", "2, 0, weir", "0, 0, helm-controller weir"})
  void isDownWithNoPodUnlessAnotherHasTakenItsPlace(int wanted, int available, String down) {
    List<JsonNode> workloads =
        List.of(
            deployment("weir", "flux", wanted, available),
            deployment("helm-controller", "flux", 0, 0),
            deployment("web", "shop", 1, 0));

    List<Problem> problems =
        Controllers.problemsAmong(workloads, id -> Optional.of(Unhealthy.missing(id)));

    assertThat(String.join(" ", problems.stream().map(each -> each.object().name()).toList()))
        .isEqualTo(down);
  }
}
