package dev.weir.services.ownership;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engines.plan.DesiredState;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PatienceTest {
  private static final Owner OWNER = new Owner(OwnerKind.HELM_RELEASE, new Key("near", "shop"));
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  private Instant now = START;
  private final Patience patience = new Patience(() -> now);

  /** The namespaces whose objects stay, of "near", "far" and none. */
  private String kept(Outlook.Waiting waiting) {
    return patience.stateOf(OWNER, waiting, Set.of("near")).stream()
        .flatMap(state ->
            Stream.of("near", "far", "")
                .filter(namespace ->
                    ((DesiredState.Pending) state)
                        .mayWant()
                        .test(new ObjectId("", "Any", namespace, "a"))))
        .map(namespace -> namespace.isEmpty() ? "cluster" : namespace)
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource({
    "NEARBY, 4, near far cluster",
    "NEARBY, 5, near cluster",
    "NEARBY, 300, ''",
    "EVERYWHERE, 299, near far cluster",
    "EVERYWHERE, 300, ''",
    "INDEFINITE, 9999, near far cluster"
  })
  void aWaitNarrowsAndThenEnds(Outlook.Scope scope, int seconds, String expected) {
    Outlook.Waiting waiting = new Outlook.Waiting("waits", 1, scope, Optional.empty());
    kept(waiting);
    now = START.plusSeconds(seconds);

    assertThat(kept(waiting)).isEqualTo(expected);
    assertThat(kept(new Outlook.Waiting("waits", 2, scope, Optional.empty())))
        .as("a new occasion")
        .isEqualTo("near far cluster");
  }

  @Test
  void nobodyWaitsForWhatHasLongBeenFailing() {
    assertThat(
            kept(
                new Outlook.Waiting(
                    "waits", 1, Outlook.Scope.NEARBY, Optional.of(START.minusSeconds(600)))))
        .isEmpty();
  }
}
