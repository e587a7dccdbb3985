package dev.weir.clients.kube;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RequestSlotsTest {
  private final AtomicLong nanos = new AtomicLong();
  private final RequestSlots slots = new RequestSlots(4, nanos::get);
  private final Caller busy = new Caller();
  private final Caller other = new Caller();

  @Test
  void aFreeSlotGoesToTheCallerThatHoldsTheFewest() {
    var first = ask(busy, 10);
    var second = ask(other, 10);
    assertThat(granted(first)).isEqualTo(4);
    assertThat(granted(second)).isZero();

    first.subList(0, 3).forEach(slot -> slot.join().close());

    assertThat(busy.inFlight).hasSize(2);
    assertThat(other.inFlight).hasSize(2);
  }

  @Test
  void slowRequestsDoNotKeepAnotherCallerFromItsShare() {
    var first = ask(busy, 10);
    assertThat(busy.isHeldUp()).isFalse();

    nanos.addAndGet(RequestSlots.SLOW.toNanos());
    var second = ask(other, 10);

    assertThat(granted(first)).isEqualTo(4);
    assertThat(granted(second)).isEqualTo(2);
    assertThat(busy.isHeldUp()).isTrue();
    assertThat(other.isHeldUp()).isFalse();
  }

  @Test
  void aCallerThatWaitsAlreadyGetsItsSlotWhenTheOthersBecomeSlow() {
    ask(busy, 4);
    var waiting = slots.request(other);
    assertThat(waiting).isNotDone();

    nanos.addAndGet(RequestSlots.SLOW.toNanos());

    assertThat(waiting).succeedsWithin(Duration.ofMinutes(1));
  }

  private List<CompletableFuture<RequestSlots.Slot>> ask(Caller caller, int count) {
    return Stream.generate(() -> slots.request(caller)).limit(count).toList();
  }

  private static long granted(List<CompletableFuture<RequestSlots.Slot>> asked) {
    return asked.stream().filter(CompletableFuture::isDone).count();
  }
}
