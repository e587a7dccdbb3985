package dev.weir.services.cluster;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Lets runs share a read of the API server. For each key one read is in flight, and all who ask
 * meanwhile are answered together by the next one.
 *
 * <p>Unlike a cache it is never stale: a caller only gets the answer to a request that was sent
 * after it asked. A caller that is alone waits for nobody. Read through {@code
 * KubeClient.awaitShared}, so that a run which waits for a slow read gives its worker up.
 *
 * @param <K> those with equal keys may send each other's requests and see the answers
 * @param <Q> what one caller wants to know
 * @param <A> the answer to a set of questions, which the callers must not change
 */
public final class BatchedReads<K, Q, A> {
  /** Keeps a request that names every question short. */
  private static final int MOST_QUESTIONS = 50;

  private final class Batch {
    private final Set<Q> questions = new LinkedHashSet<>();

    /** Empty if the read failed. */
    private final CompletableFuture<Optional<A>> answer = new CompletableFuture<>();
  }

  /** The batches that still take questions. */
  private final Map<K, Batch> open = new HashMap<>();

  private final LoadingCache<K, Object> turns =
      Caffeine.newBuilder().weakValues().build(_ -> new Object());

  /** If a shared read fails, each caller sends its own, so that none fails for another's fault. */
  public A read(K key, Q question, Function<Set<Q>, A> request) {
    Batch batch;
    boolean sends;
    synchronized (this) {
      Batch waiting = open.get(key);
      sends = waiting == null || waiting.questions.size() == MOST_QUESTIONS;
      batch = waiting == null || sends ? new Batch() : waiting;
      open.put(key, batch);
      batch.questions.add(question);
    }
    if (sends) {
      try {
        send(key, batch, request);
      } catch (RuntimeException e) {
        if (batch.questions.size() == 1) {
          throw e;
        }
      } finally {
        batch.answer.complete(Optional.empty());
      }
    }
    return batch.answer.join().orElseGet(() -> request.apply(Set.of(question)));
  }

  private void send(K key, Batch batch, Function<Set<Q>, A> request) {
    synchronized (turns.get(key)) {
      synchronized (this) {
        open.remove(key, batch);
      }
      batch.answer.complete(Optional.of(request.apply(batch.questions)));
    }
  }
}
