package dev.weir.services.query;

import java.util.Locale;

/** How an object stands, the most urgent first. */
public enum State {
  FAILING,
  /** It has deletes that wait for approval. */
  HELD,
  /** It was applied, and one of its objects is unhealthy now. */
  DEGRADED,
  /** Somebody keeps one of its manifests from taking effect. */
  OVERRIDDEN,
  SUSPENDED,
  /** It has had the time to act on its source or its spec, and has not. */
  BEHIND,
  PROGRESSING,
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
