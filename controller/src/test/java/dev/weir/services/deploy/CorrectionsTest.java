package dev.weir.services.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CorrectionsTest {
  private final Corrections corrections = new Corrections();

  @Test
  void pausesLongerAndLongerInAFightAndNotAtAllAfterIt() {
    Instant now = Instant.EPOCH;
    List<Long> pauses = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      corrections.add(now);
      Duration pause = corrections.pause(now);
      pauses.add(pause.toSeconds());
      now = now.plus(pause).plusSeconds(1);
    }

    assertThat(pauses).containsExactly(0L, 0L, 0L, 0L, 5L, 10L, 20L, 40L, 80L, 160L);
    assertThat(corrections.pause(now.plusSeconds(60))).isZero();
    assertThat(corrections.add(now.plusSeconds(60))).isFalse();
  }
}
