package dev.weir.services.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.http.Pause;
import dev.weir.clients.kube.Informer;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.clients.kube.ResourceVersion;
import dev.weir.services.runtime.Log;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Digests;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Watches a cluster's {@link Mutator}s, and tells which kinds a change of one reaches. Objects of
 * those kinds need a new look, although neither they nor their manifests have changed.
 */
final class MutatorWatch implements AutoCloseable {
  private static final String GROUP = "admissionregistration.k8s.io";
  private static final ResourceType WEBHOOKS =
      new ResourceType(
          GROUP, "v1", "MutatingWebhookConfiguration", "mutatingwebhookconfigurations", false);

  /** The API servers learn of a change by watches of their own, which may be behind ours. */
  private static final Duration SERVER_LAG = Duration.ofSeconds(3);

  /** So that a webhook that two controllers fight over does not keep all owners at work. */
  private static final Duration REST = Duration.ofSeconds(15);

  private static final Duration LONGEST_START = Duration.ofSeconds(10);

  private Instant started = Instant.now();
  private final KubeClient kube;
  private final Log log;
  private final Consumer<Predicate<ResourceType>> onChange;
  private final Map<ResourceType, Informer<Mutator>> informers = new HashMap<>();
  private final Set<String> untold = new HashSet<>();
  private final Map<ResourceType, Changes> changes = new HashMap<>();

  /** By kind, a digest of the mutators that reach it. */
  private final Map<ResourceType, String> digests = new HashMap<>();

  private Set<String> beingTold = Set.of();
  private boolean knowsPolicyKinds;
  private boolean hasCustomKind;
  private boolean isTelling;
  private boolean closed;

  MutatorWatch(KubeClient kube, Log log, Consumer<Predicate<ResourceType>> onChange) {
    this.kube = kube;
    this.log = log;
    this.onChange = onChange;
    watch(Query.all(WEBHOOKS, ""), Mutator::ofWebhooks);
    Thread.startVirtualThread(() -> {
      watchPolicies();
      synchronized (this) {
        knowsPolicyKinds = true;
      }
    });
  }

  /**
   * A digest of the mutators that reach some kinds. It is empty until all are listed, and while
   * owners have yet to hear of a change that reaches those kinds.
   */
  synchronized Optional<String> digestOf(Set<ResourceType> kinds) {
    if (!isListed()
        || kinds.stream()
            .anyMatch(kind -> Mutator.reaches(untold, kind) || Mutator.reaches(beingTold, kind))) {
      return Optional.empty();
    }
    return Optional.of(
        kinds.stream()
            .map(kind -> digests.computeIfAbsent(kind, this::digestOf))
            .sorted()
            .collect(Collectors.joining()));
  }

  /** Whether the first lists are still worth waiting for. */
  synchronized boolean isStarting() {
    return !closed && !isListed() && Instant.now().isBefore(started.plus(LONGEST_START));
  }

  private boolean isListed() {
    return !closed && knowsPolicyKinds && changes.values().stream().allMatch(each -> each.isListed);
  }

  private String digestOf(ResourceType kind) {
    return Digests.sha256(
        changes.values().stream()
            .flatMap(each -> each.known.values().stream())
            .filter(mutator -> Mutator.reaches(mutator.reach(), kind))
            .map(mutator -> mutator.name() + " " + mutator.digest())
            .sorted()
            .collect(Collectors.joining("\n")));
  }

  /** A CRD acts on its own kind alone, so CRDs matter only once a custom kind is watched. */
  synchronized void include(ResourceType type) {
    if (!hasCustomKind && !ObjectId.isBuiltIn(type.group())) {
      hasCustomKind = true;
      started = Instant.now();
      watch(Query.all(ResourceType.CRD, "").onlyMetadata(), Mutator::ofCrd);
    }
  }

  /** Their version depends on the cluster's, and older clusters have none. */
  private void watchPolicies() {
    while (!isClosed()) {
      try {
        // Where there are no policies, a binding has no effect.
        for (String kind : List.of("MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding")) {
          Optional<ResourceType> served = kube.discovery().findAnyVersion(GROUP, kind);
          if (served.isEmpty()) {
            break;
          }
          watch(Query.all(served.get(), ""), Mutator::ofPolicy);
        }
        return;
      } catch (KubeException e) {
        if (e.isForbidden()) {
          logUnwatched("mutating admission policies", e);
          return;
        }
        Pause.take(REST);
      }
    }
  }

  private synchronized boolean isClosed() {
    return closed;
  }

  private synchronized void watch(Query query, Function<ObjectNode, Mutator> extract) {
    if (!closed && !informers.containsKey(query.type())) {
      Changes listener = new Changes(query.type());
      changes.put(query.type(), listener);
      informers.put(query.type(), new Informer<>(kube, query, extract, listener));
    }
  }

  private void logUnwatched(String what, WeirException failure) {
    log.info(
        "cannot watch %s at %s, so the effect of their changes waits for the audit: %s"
            .formatted(what, kube.server(), failure.getMessage()));
  }

  private synchronized void changed(Mutator mutator) {
    untold.addAll(mutator.reach());
    if (!isTelling) {
      isTelling = true;
      Thread.startVirtualThread(this::tell);
    }
  }

  private void tell() {
    for (Set<String> reach = takeUntold(); !reach.isEmpty(); reach = takeUntold()) {
      Set<String> told = reach;
      Pause.take(SERVER_LAG);
      onChange.accept(type -> Mutator.reaches(told, type));
      synchronized (this) {
        beingTold = Set.of();
      }
      Pause.take(REST);
    }
  }

  private synchronized Set<String> takeUntold() {
    Set<String> reach = Set.copyOf(untold);
    untold.clear();
    beingTold = reach;
    isTelling = !reach.isEmpty();
    return reach;
  }

  @Override
  public synchronized void close() {
    closed = true;
    informers.values().forEach(Informer::close);
  }

  private synchronized void giveUp(ResourceType type) {
    Objects.requireNonNull(informers.remove(type)).close();
    changes.remove(type);
    digests.clear();
  }

  private final class Changes implements Informer.Listener<Mutator> {
    private final ResourceType type;
    private final Map<String, Mutator> known = new HashMap<>();
    private volatile boolean isListed;

    Changes(ResourceType type) {
      this.type = type;
    }

    /** A new CRD has no objects from before it. */
    @Override
    public void updated(Mutator now) {
      synchronized (MutatorWatch.this) {
        Mutator before = known.put(now.name(), now);
        digests.clear();
        if (before != null && !before.equals(now)) {
          changed(before);
          changed(now);
        } else if (before == null && isListed && !type.equals(ResourceType.CRD)) {
          changed(now);
        }
      }
    }

    @Override
    public void removed(Mutator last) {
      synchronized (MutatorWatch.this) {
        known.remove(last.name());
        digests.clear();
        changed(last);
      }
    }

    @Override
    public void listed(List<Mutator> all, ResourceVersion version) {
      isListed = true;
    }

    /** Credentials for one namespace may not watch these, and asking again would not help. */
    @Override
    public void failed(WeirException failure) {
      if (failure instanceof KubeException refusal && refusal.isForbidden() && !isListed) {
        logUnwatched(type.plural(), failure);
        giveUp(type);
      } else if (failure instanceof KubeException refusal
          && refusal.isNotFound()
          && !type.version().equals("v1")) {
        // An upgrade of the cluster has replaced an alpha or beta version.
        giveUp(type);
        Thread.startVirtualThread(() -> {
          Pause.take(REST);
          watchPolicies();
        });
      }
    }
  }
}
