package dev.weir.services.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.services.memory.Refusals;
import dev.weir.values.fault.WeirException;
import org.junit.jupiter.api.Test;

class FailedReleaseTest {
  @Test
  void doesNotBlameTheReleaseForMemoryThatOthersHold() {
    WeirException prune = new WeirException("cannot prune", Refusals.turnedAway());
    assertThat(new FailedRelease("failed", prune).wasInterrupted()).isTrue();
    assertThat(new FailedRelease("failed", Refusals.tooLarge(false)).wasInterrupted()).isFalse();
  }
}
