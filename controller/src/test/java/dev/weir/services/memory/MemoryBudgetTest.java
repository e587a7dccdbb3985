package dev.weir.services.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.values.memory.MemoryMeter;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class MemoryBudgetTest {
  private static final long MIB = 1 << 20;
  private static final long CAPACITY = 320 * MIB;

  private final MemoryBudget budget = new MemoryBudget(CAPACITY, InstantSource.system());
  private final AtomicLong inUse = new AtomicLong();
  private final AtomicLong peak = new AtomicLong();

  @Test
  void refusesByNameWhatCanNeverFit() {
    OutOfRoomException refusal =
        catchThrowableOfType(
            OutOfRoomException.class,
            () ->
                budget.admit(
                    "the build of Kustomization/apps/web",
                    () -> {
                      MemoryMeter.current().reading("small.yaml", 1);
                      MemoryMeter.current().reading("export.yaml", 2);
                      return build(271);
                    }));

    assertThat(refusal.getMessage())
        .isEqualTo(
            "the build of Kustomization/apps/web needs more than 270 MiB of memory, which is all that it can get"
                + " (its largest file is export.yaml); split it, or raise the controller's memory limit (resources.limits.memory in the chart)");
    assertThat(refusal.isLasting()).isTrue();
    assertThat(budget.bytesInUse()).isEqualTo(0);
  }

  @Test
  void doesNotBlameAnotherOwnersBuildForWhatTheAskingRunHolds() {
    OutOfRoomException refusal =
        catchThrowableOfType(
            OutOfRoomException.class,
            () ->
                run(() -> {
                  budget.hold("its own objects", 100 * MIB);
                  return budget.admit("another's build", () -> build(200));
                }));

    assertThat(refusal.isLasting()).isFalse();
  }

  @Test
  void holdsOnlyTheResultOnceTheWorkIsDone() {
    long held =
        run(() -> {
          budget.admit("a build", () -> build(200), _ -> 7 * MIB);
          return budget.bytesInUse();
        });

    assertThat(held).isEqualTo(7 * MIB);
    assertThat(budget.bytesInUse()).isEqualTo(0);
  }

  @Test
  void countsASharedChartOnce() {
    Object chart = new Object();
    Runnable load = () -> budget.admitShared("a chart", () -> chart, _ -> 50 * MIB);
    List<Long> seen = new ArrayList<>();

    run(() -> {
      run(() -> {
        load.run();
        return run(() -> {
          load.run();
          return seen.add(budget.bytesInUse());
        });
      });
      load.run();
      return seen.add(budget.bytesInUse());
    });

    assertThat(seen).containsExactly(50 * MIB, 50 * MIB);
    assertThat(budget.bytesInUse()).isZero();
  }

  /** Each run builds, holds its objects, and then builds another owner, as a prune does. */
  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void finishesEveryRunAndNeverPassesItsCapacity() throws InterruptedException, ExecutionException {
    Random random = new Random(19);
    List<Future<?>> runs = new ArrayList<>();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < 200; i++) {
        int own = 1 + random.nextInt(random.nextBoolean() ? 5 : 260);
        int others = 1 + random.nextInt(140);
        runs.add(threads.submit(() -> buildAndPrune(own, others)));
      }
    }

    for (Future<?> run : runs) {
      run.get();
    }
    assertThat(peak.get()).isLessThanOrEqualTo(CAPACITY);
    assertThat(budget.bytesInUse()).isEqualTo(0);
    assertThat(budget.waiting()).isEqualTo(0);
  }

  private void buildAndPrune(int own, int others) {
    long kept = own / 2 * MIB;
    while (true) {
      try {
        run(() -> {
          budget.admit("own", () -> build(own), _ -> kept);
          use(kept);
          try {
            return budget.admit("other", () -> build(others), _ -> 0);
          } finally {
            use(-kept);
          }
        });
        return;
      } catch (OutOfRoomException e) {
        assertThat(e).hasMessageContaining("it is tried again");
      }
    }
  }

  private int build(int mebibytes) {
    int taken = 0;
    try {
      for (; taken < mebibytes; taken++) {
        MemoryMeter.current().take(MIB);
        use(MIB);
      }
      return taken;
    } finally {
      use(-taken * MIB);
    }
  }

  private void use(long bytes) {
    peak.accumulateAndGet(inUse.addAndGet(bytes), Math::max);
  }

  private <T> T run(Supplier<T> work) {
    Thread thread = Thread.currentThread();
    return budget.during(
        new MemoryBudget.Waiter() {
          @Override
          public void pause(Duration longest) {
            LockSupport.parkNanos(longest.toNanos());
          }

          @Override
          public void nudge() {
            LockSupport.unpark(thread);
          }

          @Override
          public void retry() {}
        },
        work);
  }
}
