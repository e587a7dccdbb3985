package dev.weir.engines.template;

import dev.weir.engines.template.value.GoError;
import dev.weir.values.memory.MemoryMeter;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Carries deep recursion on to a thread with a large stack. An ordinary stack ends after some
 * hundred includes, sooner or later as the JIT has it, and then the stated limit would not be true.
 */
final class DeepStack {
  static final int NEEDED_FROM_DEPTH = 64;

  /** Only reserved: pages are used as the recursion reaches them. */
  private static final long STACK_BYTES = 64L << 20;

  private DeepStack() {}

  static void run(Runnable work) {
    MemoryMeter meter = MemoryMeter.current();
    FutureTask<Boolean> task =
        new FutureTask<>(() ->
            meter.measure(() -> {
              work.run();
              return true;
            }));
    Thread.ofPlatform().name("deep-template").daemon().stackSize(STACK_BYTES).start(task);
    try {
      task.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e);
    } catch (InterruptedException _) {
      task.cancel(true);
      Thread.currentThread().interrupt();
      throw new GoError("the render was interrupted");
    }
  }
}
