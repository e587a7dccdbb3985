package dev.weir.engines.health;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A verdict on one object.
 *
 * @param changesAt when the verdict changes although the object does not; almost always null
 */
public record Health(Status status, String message, @Nullable Instant changesAt) {

  /** Prints as kstatus spells it, which is how Flux's messages show it. */
  public enum Status {
    CURRENT("Current"),
    IN_PROGRESS("InProgress"),
    /** Healthy, but not yet for long enough. */
    SETTLING("InProgress"),
    FAILED("Failed"),
    TERMINATING("Terminating"),
    NOT_FOUND("NotFound");

    private final String label;

    Status(String label) {
      this.label = label;
    }

    @Override
    public String toString() {
      return label;
    }
  }

  public boolean isCurrent() {
    return status == Status.CURRENT;
  }

  public boolean isFailed() {
    return status == Status.FAILED;
  }

  static Health current(String message) {
    return new Health(Status.CURRENT, message, null);
  }

  static Health inProgress(String message) {
    return new Health(Status.IN_PROGRESS, message, null);
  }

  static Health failed(String message) {
    return new Health(Status.FAILED, message, null);
  }
}
