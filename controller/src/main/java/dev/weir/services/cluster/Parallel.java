package dev.weir.services.cluster;

import dev.weir.values.fault.WeirException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Runs blocking steps side by side, on virtual threads. */
public final class Parallel {
  /** Requests are bounded by the connection; this bounds the objects held as trees. */
  private static final int WIDTH = 16;

  private Parallel() {}

  /** The results of the steps that worked, in order, and the failures of the rest. */
  public record Results<R>(List<R> values, List<WeirException> failures) {
    /** The values, or all the failures as one, a line each. */
    public List<R> orThrow() {
      if (!failures.isEmpty()) {
        throw new WeirException(
            failures.stream().map(WeirException::messageOf).collect(Collectors.joining("\n")),
            failures.getFirst());
      }
      return values;
    }
  }

  /** Waits for every step, whether or not another has failed. */
  public static <T, R> Results<R> map(List<T> items, Function<T, R> step) {
    List<FutureTask<R>> tasks =
        items.stream().map(item -> new FutureTask<>(() -> step.apply(item))).toList();
    AtomicInteger next = new AtomicInteger();
    Runnable worker =
        () -> {
          for (int i = next.getAndIncrement(); i < tasks.size(); i = next.getAndIncrement()) {
            tasks.get(i).run();
          }
        };
    try (ExecutorService helpers = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 1; i < Math.min(WIDTH, tasks.size()); i++) {
        helpers.execute(worker);
      }
      worker.run();
    }
    List<R> values = new ArrayList<>();
    List<WeirException> failures = new ArrayList<>();
    for (FutureTask<R> task : tasks) {
      if (task.state() == Future.State.SUCCESS) {
        values.add(task.resultNow());
      } else if (task.exceptionNow() instanceof WeirException failure) {
        failures.add(failure);
      } else {
        throw new IllegalStateException(task.exceptionNow());
      }
    }
    return new Results<>(values, failures);
  }
}
