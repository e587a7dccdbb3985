package dev.weir.services.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.values.yaml.Yaml;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DependencyStateTest {
  @ParameterizedTest
  @CsvSource({
    "ChangeHeld, True, AwaitingApproval, 2, true",
    "ChangeHeld, True, AwaitingApproval, 1, false",
    "ChangeHeld, False, DependencyHeld, 2, true",
    "ChangeHeld, False, DependencyHeld, 1, false",
    "ChangeHeld, False, AwaitingApproval, 2, false",
    "PruneHeld, True, MassRemoval, 2, false",
  })
  void onlyAHoldOfThePresentSpecHoldsDependants(
      String type, String status, String reason, int observed, boolean holds) {
    String owner =
        "{metadata: {generation: 2}, status: {conditions: [{type: %s, status: '%s', reason: %s, observedGeneration: %d}]}}"
            .formatted(type, status, reason, observed);

    assertThat(DependencyState.holdOf(Yaml.KUBECTL.first(owner, "test")).isPresent())
        .isEqualTo(holds);
  }
}
