package dev.weir.services.runtime;

import dev.weir.api.meta.Resource;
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
 * Where a shard's {@link Store} finds the objects that it does not hold: in further stores, each
 * opened at the first question and closed once nobody asks or observes. One holds a single object,
 * such as a shared source or a dependency. Another holds the whole kind, for a prune, or when too
 * many single objects are needed.
 *
 * <p>They select by no label, so an object that moves between shards is never missing from them.
 * And a store answers only once it has listed, so one that cannot fails the run that asks.
 */
final class OtherShards<R extends Resource> {
  private static final int MOST_SINGLES = 32;

  /** Longer than most intervals, so that a dependency is not listed anew for each run. */
  private static final Duration KEY_MEMORY = Duration.ofMinutes(75);

  private static final Duration WHOLE_MEMORY = Duration.ofMinutes(1);
  private static final Pattern VALID_KEY = Pattern.compile("[-a-z0-9]+/[-.a-z0-9]+");

  private final Query all;
  private final Function<Query, Store<R>> open;
  private final Predicate<Key> isOwn;
  private final InstantSource clock;
  private final Map<Key, Store<R>> singles = new HashMap<>();
  private final Map<Key, Instant> asked = new HashMap<>();
  private Instant wholeAsked = Instant.MIN;
  private volatile @Nullable Store<R> whole;

  OtherShards(
      Query all, Function<Query, Store<R>> open, Predicate<Key> isOwn, InstantSource clock) {
    this.all = all;
    this.open = open;
    this.isOwn = isOwn;
    this.clock = clock;
  }

  /** The store that has an object if it exists. None if no such object can be watched. */
  synchronized Optional<Store<R>> storeFor(Key key) {
    if (!VALID_KEY.matcher(key.namespace() + "/" + key.name()).matches()
        || !(all.namespace().isEmpty() || all.namespace().equals(key.namespace()))) {
      return Optional.empty();
    }
    asked.put(key, clock.instant());
    if (whole == null && !singles.containsKey(key) && singles.size() >= MOST_SINGLES) {
      closeUnused();
      if (singles.size() >= MOST_SINGLES) {
        whole = open.apply(all);
      }
    }
    return wholeIfOpen()
        .or(() ->
            Optional.of(
                singles.computeIfAbsent(
                    key,
                    _ -> open.apply(Query.all(all.type(), key.namespace()).named(key.name())))));
  }

  synchronized Store<R> whole() {
    wholeAsked = clock.instant();
    Store<R> store = wholeIfOpen().orElseGet(() -> open.apply(all));
    whole = store;
    return store;
  }

  Optional<Store<R>> wholeIfOpen() {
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
    Store<R> store = whole;
    if (store != null
        && wholeAsked.isBefore(now.minus(WHOLE_MEMORY))
        && asked.size() <= MOST_SINGLES
        && store.closeIfIdle()) {
      whole = null;
    }
  }

  synchronized void close() {
    singles.values().forEach(Store::close);
    wholeIfOpen().ifPresent(Store::close);
  }
}
