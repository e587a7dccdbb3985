package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.kube.KubeClient;
import dev.weir.engines.kustomize.Remotes;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * Compares two revisions of an owner, with the rights of whoever asks. One instance serves all, and
 * bounds how many diffs are made at once, and the time of each.
 */
public final class RevisionDiffs {
  private static final int AT_ONCE = 2;
  private static final Duration LONGEST_QUEUE = Duration.ofSeconds(10);
  private static final Duration LONGEST = Duration.ofSeconds(45);

  /** Less, so that the answer names the source that did not answer. */
  private static final Duration LONGEST_FETCH = LONGEST.minusSeconds(5);

  /** About what the texts of a diff take at most. */
  private static final long RESULT_BYTES = 1 << 20;

  private final Supplier<Http> http;
  private final boolean fetchesRemoteBases;
  private final Semaphore turns = new Semaphore(AT_ONCE, true);

  public RevisionDiffs(Supplier<Http> http, boolean fetchesRemoteBases) {
    this.http = http;
    this.fetchesRemoteBases = fetchesRemoteBases;
  }

  /** Takes two of {@link Timeline.Change#version}, or any whole commit hashes or digests. */
  public RevisionDiff between(
      KubeClient kube, Kinds kinds, SourceAccess sources, ObjectId id, String from, String to)
      throws InterruptedException {
    if (from.isEmpty() || to.isEmpty()) {
      throw new WeirException("name the two revisions to compare, as from and to");
    }
    FluxObject owner = FluxObject.of(Subject.of(id).require(kube, kinds));
    if (!owner.is("Kustomization") && !owner.is("HelmRelease")) {
      throw new WeirException(
          id
              + " keeps no earlier revisions; compare those of a Kustomization or a HelmRelease that it creates, or that applies it");
    }
    JsonNode metadata = owner.json().path("metadata");
    List<Object> subject =
        List.of("diff", metadata.path("uid"), metadata.path("generation"), from, to);
    Supplier<RevisionDiff> diff = () -> of(kube, kinds, sources, owner, from, to);
    return bounded(() -> sources.recent().get(kube.identity(), subject, diff, _ -> RESULT_BYTES));
  }

  private RevisionDiff of(
      KubeClient kube,
      Kinds kinds,
      SourceAccess sources,
      FluxObject owner,
      String from,
      String to) {
    ObjectCache cache = new ObjectCache(kube, kinds);
    LiveFacts facts = new LiveFacts(new Inspector(kube, cache, Instant.now()), kinds);
    SecretFlow flow =
        new SecretFlow(cache, facts, new Definitions(kube, facts, sources, cache::note));
    if (owner.is("HelmRelease")) {
      return new ReleaseDiff(kube, cache, flow, owner).between(from, to);
    }
    try (PastSources past =
        new PastSources(kube, kinds, sources, http, Deadline.after(LONGEST_FETCH))) {
      Remotes remotes = fetchesRemoteBases ? past : Remotes.REFUSED;
      return new BuildDiff(owner, past, remotes, flow.into(owner.json()).isPresent())
          .between(from, to);
    }
  }

  /** Work that is late goes on and keeps its turn, and its result serves the next request. */
  private RevisionDiff bounded(Supplier<RevisionDiff> work) throws InterruptedException {
    if (!turns.tryAcquire(LONGEST_QUEUE.toSeconds(), TimeUnit.SECONDS)) {
      throw new WeirException("other diffs are being made; try again in a moment");
    }
    FutureTask<RevisionDiff> task =
        new FutureTask<>(() -> {
          try {
            return work.get();
          } finally {
            turns.release();
          }
        });
    Thread.startVirtualThread(task);
    try {
      return task.get(LONGEST.toSeconds(), TimeUnit.SECONDS);
    } catch (TimeoutException _) {
      throw new WeirException(
          "the diff is not done after %d s; try again, or run weir ui in a clone of the source"
              .formatted(LONGEST.toSeconds()));
    } catch (ExecutionException e) {
      throw e.getCause() instanceof WeirException failure ? failure : new IllegalStateException(e);
    }
  }
}
