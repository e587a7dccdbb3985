package dev.weir.features.kustomization;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.kustomize.HistoryEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckpointTest {
  private static final Instant NOW = Instant.ofEpochSecond(1000);
  private static final Duration AUDIT = Duration.ofSeconds(500);

  @ParameterizedTest
  @CsvSource({
    "1200/ab/cd, true",
    "1200/ab/, true",
    "1500/ab/cd, true",
    "1000/ab/cd, false",
    "1501/ab/cd, false",
    "1200//cd, false",
    "99999999999999999999/ab/cd, false",
    "soon, false",
    "'', false"
  })
  void holdsOnlyIfItCanBeReadAndItsAuditIsToCome(String text, boolean holds) {
    assertThat(Checkpoint.of(List.of(entryWith(text)), NOW, AUDIT).map(Checkpoint::text).stream())
        .isEqualTo(holds ? List.of(text) : List.of());
  }

  @Test
  void oneFromBeforeTheLastOutcomeDoesNotCount() {
    assertThat(Checkpoint.of(List.of(entryWith(""), entryWith("1200/ab/cd")), NOW, AUDIT))
        .isEmpty();
  }

  private static HistoryEntry entryWith(String checkpoint) {
    return new HistoryEntry("", "", "", "", "", Map.of(Checkpoint.KEY, checkpoint), 1);
  }
}
