package dev.weir.services.runtime;

import dev.weir.clients.kube.Query;
import dev.weir.values.manifest.Key;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a shard's {@link Store} finds the objects that it does not hold: in further watches, each
 * opened at the first question and closed once nobody asks or observes. One holds a single object,
 * such as a shared source or a dependency. Another holds the whole kind, for a prune, or when too
 * many single objects are needed.
 *
 * <p>They select by no label, so an object that moves between shards is never missing from them.
 * And a watch answers only once it has listed, so one that cannot fails the run that asks.
 */
final class OtherShards<W extends OtherShards.Watch> {
  /** The objects of one query. */
  interface Watch {
    /** Closes it unless one of its objects is observed, and tells whether it is closed. */
    boolean closeIfIdle();

    void close();
  }

  private static final int MOST_SINGLES = 32;

  /** Longer than most intervals, so that a dependency is not listed anew for each run. */
  private static final Duration KEY_MEMORY = Duration.ofMinutes(75);

  private static final Duration WHOLE_MEMORY = Duration.ofMinutes(1);
  private static final Pattern VALID_KEY = Pattern.compile("[-a-z0-9]+/[-.a-z0-9]+");

  private final Query all;
  private final Function<Query, W> open;
  private final Predicate<Key> isOwn;
  private final InstantSource clock;
  private final Map<Key, W> singles = new HashMap<>();
  private final Map<Key, Instant> asked = new HashMap<>();
  private Instant wholeAsked = Instant.MIN;
  private volatile @Nullable W whole;

  OtherShards(Query all, Function<Query, W> open, Predicate<Key> isOwn, InstantSource clock) {
    this.all = all;
    this.open = open;
    this.isOwn = isOwn;
    this.clock = clock;
  }

  /**
   * The watch that has an object if it exists. None if no such object can be watched. The whole
   * kind is given out only while it is needed anyway, or those who observe it would keep it open
   * for ever.
   */
  synchronized Optional<W> watchFor(Key key) {
    if (!VALID_KEY.matcher(key.namespace() + "/" + key.name()).matches()
        || !(all.namespace().isEmpty() || all.namespace().equals(key.namespace()))) {
      return Optional.empty();
    }
    asked.put(key, clock.instant());
    if (singles.containsKey(key)) {
      return Optional.of(singles.get(key));
    }
    if (whole == null && singles.size() >= MOST_SINGLES) {
      closeUnused();
    }
    if (singles.size() >= MOST_SINGLES || isWholeWanted()) {
      return Optional.of(openWhole());
    }
    W single = open.apply(Query.all(all.type(), key.namespace()).named(key.name()));
    singles.put(key, single);
    return Optional.of(single);
  }

  private boolean isWholeWanted() {
    return !wholeAsked.isBefore(clock.instant().minus(WHOLE_MEMORY));
  }

  synchronized W whole() {
    wholeAsked = clock.instant();
    return openWhole();
  }

  private W openWhole() {
    W watch = wholeIfOpen().orElseGet(() -> open.apply(all));
    whole = watch;
    return watch;
  }

  Optional<W> wholeIfOpen() {
    return Optional.ofNullable(whole);
  }

  /** An object that was asked for before it existed may have turned out to be this shard's. */
  synchronized void closeUnused() {
    Instant now = clock.instant();
    asked
        .entrySet()
        .removeIf(
            last -> isOwn.test(last.getKey()) || last.getValue().isBefore(now.minus(KEY_MEMORY)));
    singles
        .entrySet()
        .removeIf(single -> !asked.containsKey(single.getKey()) && single.getValue().closeIfIdle());
    W watch = whole;
    if (watch != null
        && !isWholeWanted()
        && (singles.size() < MOST_SINGLES || singles.keySet().containsAll(asked.keySet()))
        && watch.closeIfIdle()) {
      whole = null;
    }
  }

  synchronized void close() {
    singles.values().forEach(Watch::close);
    wholeIfOpen().ifPresent(Watch::close);
  }
}
