package dev.weir.engines.template.value;

import java.util.Random;

/**
 * A predictable source for renders whose digests users have stored. A function must draw the same
 * result from it in every version of Weir, even when a faster way has been found.
 */
public final class PinnedRandom extends Random {
  private static final long serialVersionUID = 1;

  public PinnedRandom(long seed) {
    super(seed);
  }
}
