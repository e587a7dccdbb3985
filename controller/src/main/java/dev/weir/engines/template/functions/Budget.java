package dev.weir.engines.template.functions;

import dev.weir.engines.template.value.Args;
import dev.weir.engines.template.value.Deferred;
import dev.weir.engines.template.value.GoError;
import dev.weir.engines.template.value.GoList;
import dev.weir.engines.template.value.GoMap;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.memory.MemoryMeter;
import java.util.Collection;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The limits of one render. A check that fails throws a {@link GoError} that names the flag. */
public final class Budget {
  /** Deeper than any YAML file may be, so only a value that holds itself gets here. */
  private static final int DEEPEST_VALUE = 500;

  private static final int TICKS_PER_CLOCK_READING = 16;

  /** Rough costs: a place in a list or map, and a place together with a new value in it. */
  private static final int BYTES_PER_PLACE = 4;

  private static final int BYTES_PER_ITEM = 32;

  /** A key or certificate counts when it is asked for, since an unread one takes no time. */
  private static final int BYTES_PER_KEY = 4096;

  private final MemoryMeter meter = MemoryMeter.current();
  private final Limits limits;
  private final long maxDepth;
  private final long maxText;
  private final long maxItems;
  private final long maxMade;
  private final long maxNanos;
  private final long started = System.nanoTime();
  private int ticks;
  private long made;
  private long itemsSeen;
  private long textSeen;

  public Budget(Limits limits) {
    this.limits = limits;
    this.maxDepth = limits.get(Limit.TEMPLATE_DEPTH);
    this.maxText = limits.get(Limit.TEMPLATE_OUTPUT);
    this.maxItems = limits.get(Limit.TEMPLATE_ITEMS);
    this.maxMade = limits.get(Limit.TEMPLATE_MEMORY_BYTES);
    this.maxNanos = TimeUnit.SECONDS.toNanos(limits.get(Limit.TEMPLATE_SECONDS));
  }

  Limits limits() {
    return limits;
  }

  /** Counts one small step of work. */
  public void tick() {
    if (++ticks % TICKS_PER_CLOCK_READING == 0) {
      checkTime();
    }
  }

  public void checkTime() {
    if (System.nanoTime() - started > maxNanos) {
      throw exceeded(Limit.TEMPLATE_SECONDS, "too slow");
    }
    if (Thread.currentThread().isInterrupted()) {
      throw new GoError("the render was interrupted");
    }
  }

  public void checkDepth(int depth) {
    tick();
    if (depth > maxDepth) {
      throw exceeded(Limit.TEMPLATE_DEPTH, "endless recursion?");
    }
  }

  /** Takes a double, so that a product of two lengths cannot wrap round. */
  public void checkText(double length) {
    if (length > (double) maxText) {
      throw exceeded(Limit.TEMPLATE_OUTPUT, "too much text");
    }
    meter.needRoom(2 * (long) length);
  }

  /** Counts text that is added to an output, in a buffer that doubles. */
  public void checkWritten(int before, int added) {
    checkText((double) before + added);
    meter.take(2L * added);
  }

  void checkItems(double count) {
    if (count > (double) maxItems) {
      throw exceeded(Limit.TEMPLATE_ITEMS, "too many items");
    }
    meter.needRoom((long) (count * BYTES_PER_ITEM));
  }

  /** Looks at what a function returned, but not inside it. */
  public void checkResult(@Nullable Object value, Args args) {
    tick();
    long bytes = 0;
    if (value instanceof String text) {
      checkText(text.length());
      bytes = text.length();
    } else if (value instanceof GoList list) {
      checkItems(list.size());
      bytes = (long) list.size() * BYTES_PER_PLACE;
    } else if (value instanceof GoMap map) {
      checkItems(map.size());
      bytes = (long) map.size() * BYTES_PER_PLACE;
    } else if (value instanceof Deferred || value instanceof CertificatePair) {
      bytes = BYTES_PER_KEY;
    }
    if (!args.holds(value)) {
      charge(bytes);
    }
  }

  /** Counts a list or map whose contents are new as well, such as a copy or a parsed document. */
  void chargeWhole(Object value) {
    checkWhole(value);
    charge(itemsSeen * BYTES_PER_ITEM + textSeen);
  }

  /** What is still held cannot be told from garbage, so all that was ever made counts. */
  private void charge(long bytes) {
    made += bytes;
    if (made > maxMade) {
      throw exceeded(Limit.TEMPLATE_MEMORY_BYTES, "too much memory");
    }
    meter.take(bytes);
  }

  /**
   * Checks a value before it is printed, copied or compared. Lists and maps share their parts, so
   * one that is small in memory can be vast, or endless, when it is walked.
   */
  public void checkWhole(@Nullable Object value) {
    itemsSeen = 0;
    textSeen = 0;
    walk(value, 0);
  }

  void checkWhole(Args args) {
    itemsSeen = 0;
    textSeen = 0;
    for (int i = 0; i < args.size(); i++) {
      walk(args.get(i), 0);
    }
  }

  private void walk(@Nullable Object value, int depth) {
    if (value instanceof String text) {
      textSeen += text.length();
      checkText((double) textSeen);
    } else if (value instanceof GoList list) {
      walkAll(list.items(), depth);
    } else if (value instanceof GoMap map) {
      walkAll(map.entries().values(), depth);
      map.entries().keySet().forEach(key -> walk(key, depth));
    }
  }

  private void walkAll(Collection<@Nullable Object> values, int depth) {
    if (depth == DEEPEST_VALUE) {
      throw new GoError("a value holds itself, or is over " + DEEPEST_VALUE + " levels deep");
    }
    itemsSeen += values.size();
    checkItems((double) itemsSeen);
    for (Object value : values) {
      walk(value, depth + 1);
    }
  }

  private GoError exceeded(Limit limit, String subject) {
    return new GoError(WeirException.messageOf(limits.exceeded(limit, subject)));
  }
}
