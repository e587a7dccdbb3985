package dev.weir.services.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.clients.kube.KubeClient;
import dev.weir.values.fault.WeirException;
import dev.weir.values.memory.MemoryMeter;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RecentReadsTest {
  private final RecentReads recent = new RecentReads();
  private final AtomicInteger reads = new AtomicInteger();

  @SuppressWarnings("NullAway") // Only a connection makes a Discovery.
  private static KubeClient.Identity person(String name, String... groups) {
    return new KubeClient.Identity(null, name, List.of(groups));
  }

  private int read(KubeClient.Identity reader, String subject) {
    return recent.get(reader, List.of(subject), reads::incrementAndGet, _ -> 0);
  }

  @Test
  void keepsAResultOnlyForTheSameRightsAndSubject() {
    assertThat(read(person("ann", "ops"), "a")).isEqualTo(1);
    assertThat(read(person("ann", "ops"), "a")).isEqualTo(1);
    assertThat(read(person("ann", "ops"), "b")).isEqualTo(2);
    assertThat(read(person("ann"), "a")).isEqualTo(3);
    assertThat(read(person("bob", "ops"), "a")).isEqualTo(4);
  }

  @Test
  void refusesAReadThatWouldFillTheHeapAndGetsItsMemoryBack() {
    long third = Runtime.getRuntime().maxMemory() / 3;
    assertThatThrownBy(() -> take("large", third, third)).hasMessageContaining("more memory");
    assertThat(take("one", third)).isEqualTo(third);
    assertThat(take("another", third)).isEqualTo(third);
  }

  private long take(String subject, long... amounts) {
    Supplier<Long> read =
        () -> {
          LongStream.of(amounts).forEach(MemoryMeter.current()::take);
          return MemoryMeter.current().taken();
        };
    return recent.get(person("ann"), List.of(subject), read, _ -> 0);
  }

  @Test
  void doesNotRepeatAReadThatHasJustFailed() {
    Supplier<String> failing =
        () -> {
          throw new WeirException("failure " + reads.incrementAndGet());
        };
    for (int i = 0; i < 2; i++) {
      assertThatThrownBy(() -> recent.get(person("ann"), List.of("a"), failing, _ -> 0))
          .hasMessage("failure 1");
    }
  }
}
