package dev.weir.services.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.values.manifest.Key;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class WorkQueueTest {
  @AutoClose("shutdownNow")
  private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();

  private final BlockingQueue<String> started = new LinkedBlockingQueue<>();

  @Test
  void urgentWorkOvertakesRoutineWork() throws InterruptedException {
    WorkQueue queue = new WorkQueue(1, clock, turn -> started.add(turn.key().name()));
    queue.add(key("routine"), false);
    queue.add(key("promoted"), false);
    awaitDepth(queue, 2);
    queue.add(key("promoted"), true);
    queue.add(key("urgent"), true);
    awaitDepth(queue, 3);

    queue.open();

    assertThat(List.of(started.take(), started.take(), started.take()))
        .containsExactly("promoted", "urgent", "routine");
  }

  @Test
  void triggersDuringARunFoldIntoOneMore() throws InterruptedException {
    Semaphore finish = new Semaphore(0);
    WorkQueue queue =
        new WorkQueue(
            1,
            clock,
            turn -> {
              started.add(turn.key().name());
              finish.acquireUninterruptibly();
            });
    queue.open();
    queue.add(key("a"), true);
    started.take();
    IntStream.range(0, 5).forEach(_ -> queue.add(key("a"), true));
    finish.release();
    assertThat(started.take()).isEqualTo("a");

    finish.release(10);
    queue.add(key("last"), false);

    assertThat(started.take()).isEqualTo("last");
    assertThat(started).isEmpty();
  }

  @Test
  void deliversEveryTimerOfABurst() throws InterruptedException {
    CountDownLatch remaining = new CountDownLatch(5000);
    WorkQueue queue = new WorkQueue(4, clock, _ -> remaining.countDown());
    queue.open();

    IntStream.range(0, 5000).forEach(i -> queue.addAfter(key("k" + i), Duration.ofMillis(i % 3)));

    assertThat(remaining.await(50, TimeUnit.SECONDS)).isTrue();
  }

  private static void awaitDepth(WorkQueue queue, int depth) {
    while (queue.depth() < depth) {
      Thread.onSpinWait();
    }
  }

  private static Key key(String name) {
    return new Key("ns", name);
  }
}
