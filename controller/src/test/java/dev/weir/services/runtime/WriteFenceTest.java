package dev.weir.services.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriteFenceTest {
  private final AtomicLong steadySeconds = new AtomicLong();
  private final AtomicLong wallSeconds = new AtomicLong();
  private final WriteFence fence =
      new WriteFence(
          Duration.ofSeconds(30),
          () -> Duration.ofSeconds(steadySeconds.get()).toNanos(),
          () -> Instant.ofEpochSecond(wallSeconds.get()));

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "within the term,            29, 29,    true",
    "a frozen process,           30, 30,    false",
    "a suspended machine,        0,  30,    false",
    "a clock that was set back,  30, -3600, false"
  })
  void theTermCountsFromWhenTheRenewalWasSent(String name, int steady, int wall, boolean isOpen) {
    WriteFence.Moment sent = fence.now();
    steadySeconds.set(steady);
    wallSeconds.set(wall);

    fence.renewed(sent);

    assertThat(fence.isOpen()).as(name).isEqualTo(isOpen);
  }

  @Test
  void itIsClosedBeforeTheLeaseIsWonAndAfterItIsGivenUp() {
    assertThat(fence.isOpen()).isFalse();
    fence.renewed(fence.now());

    fence.giveUp();

    assertThat(fence.isOpen()).isFalse();
  }
}
