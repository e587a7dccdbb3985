package dev.weir.services.query;

import dev.weir.clients.kube.Informer;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceVersion;
import dev.weir.services.query.Snapshot.Entry;
import dev.weir.services.query.Snapshot.Listing;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The objects of one kind, which one list and one watch keep current. */
final class KindWatch implements Informer.Listener<Entry>, AutoCloseable {
  /** Longer than a request may take. */
  private static final int LONGEST_LIST_SECONDS = 90;

  private final Query query;
  private final Runnable onChange;
  private final CompletableFuture<Optional<WeirException>> firstList = new CompletableFuture<>();

  /** In the server's order, which makes them cheap to sort. */
  private final Map<ObjectId, Entry> entries = new LinkedHashMap<>();

  private final Informer<Entry> informer;
  private String failure = "";
  private boolean hasJustListed;
  private boolean mayNotWatch;
  private boolean isGone;
  private boolean mayNotList;

  private KindWatch(KubeClient kube, Query query, Runnable onChange) {
    this.query = query;
    this.onChange = onChange;
    this.informer = Informer.fromCache(kube, query, Snapshot.UNNEEDED, Entry::of, this);
  }

  /** Follows the first of some queries that the server allows, and waits for its objects. */
  static Optional<KindWatch> open(KubeClient kube, List<Query> queries, Runnable onChange) {
    for (Query query : queries) {
      KindWatch watch = new KindWatch(kube, query, onChange);
      Optional<WeirException> refusal =
          watch
              .firstList
              .completeOnTimeout(
                  Optional.of(new WeirException("cannot list " + query.type().plural())),
                  LONGEST_LIST_SECONDS,
                  TimeUnit.SECONDS)
              .join();
      if (refusal.isEmpty()) {
        return Optional.of(watch);
      }
      watch.close();
      if (!isForbidden(refusal.get())) {
        throw refusal.get();
      }
    }
    return Optional.empty();
  }

  private static boolean isForbidden(WeirException cause) {
    return cause instanceof KubeException refusal && refusal.isForbidden();
  }

  @Override
  public synchronized void updated(Entry entry) {
    if (!entry.equals(entries.put(entry.id(), entry)) && firstList.isDone()) {
      onChange.run();
    }
  }

  @Override
  public synchronized void removed(Entry entry) {
    entries.remove(entry.id());
    onChange.run();
  }

  @Override
  public synchronized void listed(List<Entry> all, ResourceVersion version) {
    hasJustListed = true;
    isGone = false;
    mayNotList = false;
    // Without the right to watch, the informer lists again and again, and the note must not
    // flicker.
    if (!mayNotWatch) {
      failure = "";
    }
    firstList.complete(Optional.empty());
    onChange.run();
  }

  @Override
  public synchronized void failed(WeirException cause) {
    isGone = cause instanceof KubeException refusal && refusal.isNotFound();
    mayNotWatch = isForbidden(cause) && hasJustListed;
    mayNotList = isForbidden(cause) && !hasJustListed;
    hasJustListed = false;
    failure = isLost() ? "" : WeirException.messageOf(cause);
    // A kind whose CRD has just been deleted has no objects.
    firstList.complete(isGone ? Optional.empty() : Optional.of(cause));
    onChange.run();
  }

  Query query() {
    return query;
  }

  /** Whether its kind, or the right to list that, has gone. */
  synchronized boolean isLost() {
    return isGone || mayNotList;
  }

  /** Why its objects may be out of date. */
  synchronized Optional<String> failure() {
    return Optional.of(failure).filter(text -> !text.isEmpty() && !informer.isLive());
  }

  synchronized Listing listing() {
    return new Listing(
        query.type(),
        mayNotList ? Optional.empty() : Optional.of(query),
        isLost() ? List.of() : List.copyOf(entries.values()));
  }

  @Override
  public void close() {
    informer.close();
  }
}
