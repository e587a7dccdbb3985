package dev.weir.values.memory;

import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The memory that one build or render takes, by estimate. Code that makes something in proportion
 * to a user's input tells the {@link #current} meter first. Outside {@link #measure}, as in the
 * offline commands, nothing is counted.
 *
 * <p>One thread uses a meter at a time.
 */
public final class MemoryMeter {
  private static final ScopedValue<MemoryMeter> CURRENT = ScopedValue.newInstance();
  private static final long YIELD_EVERY = 256 << 10;
  private static final MemoryMeter OFF = new MemoryMeter(0, null);

  /**
   * Ends work that cannot have the memory it asks for. It is an Error so that no handler on the way
   * takes it for a fault of the input, and remembers that.
   */
  public static final class ExhaustedError extends Error {
    private final long needed;
    private final String file;

    private ExhaustedError(long needed, String file) {
      super("out of the memory that was granted", null, false, false);
      this.needed = needed;
      this.file = file;
    }

    /** The bytes that the work had come to need. It may need more to finish. */
    public long needed() {
      return needed;
    }

    /** The largest file that it had read; empty if there was none. */
    public String file() {
      return file;
    }
  }

  private final @Nullable LongUnaryOperator raise;
  private long granted;
  private long taken;
  private long sinceYield;
  private String largestFile = "";
  private long largestSize;

  /**
   * Starts with some bytes granted.
   *
   * @param raise takes the bytes that are needed in all, and gives those that are granted now
   */
  public MemoryMeter(long granted, @Nullable LongUnaryOperator raise) {
    this.granted = granted;
    this.raise = raise;
  }

  public static MemoryMeter current() {
    return CURRENT.orElse(OFF);
  }

  /** Runs work that several builds share and that is bounded by itself, such as a download. */
  public static <T> T uncounted(Supplier<T> work) {
    return OFF.measure(work);
  }

  /** False if nothing is counted, so that a costly estimate can be left out. */
  public boolean isOn() {
    return raise != null;
  }

  /** Runs work on this thread with this as the current meter. */
  public <T> T measure(Supplier<T> work) {
    return ScopedValue.where(CURRENT, this).call(work::get);
  }

  /** Runs work that leaves nothing behind but its result, which the caller counts. */
  public <T> T scratch(Supplier<T> work) {
    long before = taken;
    try {
      return work.get();
    } finally {
      giveBack(taken - before);
    }
  }

  /** Counts bytes that are about to be kept. */
  @SuppressWarnings("ThreadPriorityCheck") // Only fairness depends on the yield.
  public void take(long bytes) {
    if (isOn()) {
      needRoom(bytes);
      taken += bytes;
      sinceYield += bytes;
      if (sinceYield > YIELD_EVERY) {
        // Virtual threads are not preempted, so two large builds would keep a small one off two
        // cores.
        sinceYield = 0;
        Thread.yield();
      }
    }
  }

  public void giveBack(long bytes) {
    if (isOn()) {
      taken -= bytes;
    }
  }

  /** Makes sure of bytes that are needed only for a moment, such as a buffer. */
  public void needRoom(long bytes) {
    long needed = taken + bytes;
    if (needed > granted && raise != null) {
      granted = raise.applyAsLong(needed);
      if (needed > granted) {
        throw new ExhaustedError(needed, largestFile);
      }
    }
  }

  /** Notes a file that is about to be read, so that a refusal can name the largest. */
  public void reading(String file, long size) {
    if (isOn() && size > largestSize) {
      largestFile = file;
      largestSize = size;
    }
  }

  public long taken() {
    return taken;
  }
}
