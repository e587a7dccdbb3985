package dev.weir.services.query;

import java.util.Locale;

/** How an object stands, the most urgent first. */
public enum State {
  FAILING,
  /** It has deletes or a change that wait for a person, or is pinned by a rollback. */
  HELD,
  /** It was applied, and one of its objects is unhealthy now. */
  DEGRADED,
  /** Somebody keeps one of its manifests from taking effect. */
  OVERRIDDEN,
  SUSPENDED,
  /** Somebody has paused it, or one of its objects. */
  PAUSED,
  /** It has had the time to act on its source or its spec, and has not. */
  BEHIND,
  PROGRESSING,
  /** It has a change that goes by itself, after a window or a soak. */
  GATED,
  /** All that is wrong with it is another object. */
  WAITING,
  READY;

  public boolean needsPerson() {
    return compareTo(PROGRESSING) < 0;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
