package dev.weir.services.gate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.GoDuration;
import dev.weir.api.meta.KubeConfigReference;
import dev.weir.api.policy.Predecessor;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.gate.Policy;
import dev.weir.engines.gate.Promotion;
import dev.weir.engines.gate.Stage;
import dev.weir.engines.gate.Wait;
import dev.weir.engines.gate.WaitReason;
import dev.weir.services.cluster.Clusters;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Holds a change until the owners in a policy's {@code after} have been healthy with it. {@link
 * Promotion} has the rules.
 *
 * <p>In this cluster the caches are asked first, which costs no request and has each owner that was
 * read wake the run. A change goes only on the word of the API server. Workloads and other clusters
 * are not watched but polled, the less often the longer the change has waited.
 */
public final class Promotions {
  private static final Duration SHORTEST_POLL = Duration.ofSeconds(3);
  private static final Duration LONGEST_POLL = Duration.ofMinutes(1);

  private final Clusters clusters;
  private final Controllers controllers;
  private final InstantSource clock;
  private final Limits limits;

  public Promotions(
      Clusters clusters, Controllers controllers, InstantSource clock, Limits limits) {
    this.limits = limits;
    this.clusters = clusters;
    this.controllers = controllers;
    this.clock = clock;
  }

  /**
   * What a change of the run's owner still waits for. It arranges the next run.
   *
   * @param revision the coming one: an OCI artifact's origin if it has one, or a chart's version
   * @param firstSeen when this very change was first seen
   */
  public List<Wait> waits(ReconcileContext run, Policy policy, String revision, Instant firstSeen) {
    if (policy.after().isEmpty()) {
      return List.of();
    }
    JsonNode owner = run.store(run.kind()).json(run.key()).orElseGet(KubeJson::object);
    return new Look(run, policy, new Promotion(owner, revision, firstSeen)).waits();
  }

  /** One run's look at one policy's predecessors. */
  private final class Look {
    private final ReconcileContext run;
    private final Policy policy;
    private final Promotion promotion;
    private final String home;
    private final ClusterStage live;
    private final CachedStage cached;

    Look(ReconcileContext run, Policy policy, Promotion promotion) {
      this.run = run;
      this.policy = policy;
      this.promotion = promotion;
      this.home = policy.key().namespace();
      this.live = new ClusterStage(run.kube(), true, this::targetOf, limits);
      this.cached = new CachedStage(run, controllers, live);
    }

    List<Wait> waits() {
      List<Wait> waits = new ArrayList<>();
      boolean isNamed = false;
      for (Predecessor predecessor : policy.after()) {
        Key key = policy.key().resolve(predecessor.namespace(), predecessor.name());
        try {
          if (predecessor.kubeConfig() == null && !mayName(key.namespace())) {
            waits.add(
                waitFor(
                    predecessor, "cannot be read: cross-namespace references have been blocked"));
          } else if (predecessor.kubeConfig() != null) {
            judgeRemote(predecessor, key, predecessor.kubeConfig()).ifPresent(waits::add);
          } else {
            ObjectId id = idOf(live, predecessor.kind(), key);
            isNamed |= policy.names(predecessor, ObjectId.of(promotion.owner()));
            // Two that are both selected and both named would wait for each other, so order
            // decides.
            if (!isNamed || !isSelected(id)) {
              judgeLocal(predecessor, id).ifPresent(waits::add);
            }
          }
        } catch (WeirException | IllegalArgumentException e) {
          poll();
          String cause = "cannot be read: " + WeirException.messageOf(e);
          waits.add(waitFor(predecessor, mayTell(home) ? cause : hidden(cause)));
        }
      }
      if (waits.isEmpty() && hasNewSpec()) {
        run.waker().wake();
        return List.of(
            waitFor(policy.after().getFirst(), "has yet to be compared with the latest spec"));
      }
      return List.copyOf(waits);
    }

    private Optional<Wait> judgeLocal(Predecessor predecessor, ObjectId id) {
      Promotion.Verdict verdict = judge(cached, cached, predecessor, id);
      if (!(verdict instanceof Promotion.Blocked)) {
        verdict = judge(live, live, predecessor, id);
      }
      if (verdict instanceof Promotion.Blocked blocked
          && !(blocked.stage().isCached() && cached.observes(blocked.subject()))) {
        poll();
      }
      return waitOf(verdict, predecessor, id);
    }

    private Optional<Wait> judgeRemote(
        Predecessor predecessor, Key key, KubeConfigReference reference) {
      ClusterStage there = remote(home, reference);
      ObjectId id = idOf(there, predecessor.kind(), key);
      Promotion.Verdict verdict = judge(live, there, predecessor, id);
      if (!(verdict instanceof Promotion.Passed)) {
        poll();
      }
      return waitOf(verdict, predecessor, id);
    }

    private Promotion.Verdict judge(Stage here, Stage there, Predecessor predecessor, ObjectId id) {
      return promotion.judge(
          here, there, id, GoDuration.parse(predecessor.soak()), clock.instant());
    }

    private Optional<Wait> waitOf(Promotion.Verdict verdict, Predecessor predecessor, ObjectId id) {
      return switch (verdict) {
        case Promotion.Passed _ -> Optional.empty();
        case Promotion.Soaking(Instant until) -> {
          run.waker().wakeWithin(Duration.between(clock.instant(), until).plusMillis(5));
          yield Optional.of(
              waitFor(
                  predecessor,
                  "has been healthy for less than " + predecessor.soak(),
                  Optional.of(until)));
        }
        case Promotion.Blocked(Stage stage, ObjectId subject, String predicate) -> {
          String cause =
              subject.equals(id)
                  ? predicate
                  : "has not proved the change, since " + subject + " " + predicate;
          boolean isShown = mayTell(stage.isLocal() ? subject.namespace() : home);
          yield Optional.of(waitFor(predecessor, isShown ? cause : hidden(cause)));
        }
      };
    }

    private ObjectId idOf(ClusterStage stage, String kind, Key key) {
      String group =
          ClusterStage.OWNER_KINDS.stream()
              .filter(known -> known.kind().equals(kind))
              .map(ApiKind::group)
              .findFirst()
              .or(() -> stage.groupOf(kind))
              .orElseThrow(() ->
                  new WeirException(
                      "no Stack offers the kind %s; write Kustomization, HelmRelease or a Stack's kind"
                          .formatted(kind)));
      return new ObjectId(group, kind, key.namespace(), key.name());
    }

    private boolean isSelected(ObjectId id) {
      return cached
          .get(id)
          .filter(other -> policy.selects(id, KubeJson.textsOf(other.at("/metadata/labels"))))
          .isPresent();
    }

    /** The parents were read just now, and may have written a spec that this run has not seen. */
    private boolean hasNewSpec() {
      return run.store(run.kind())
          .read(run.key())
          .filter(now -> now.metadata().generation() == run.metadata().generation())
          .isEmpty();
    }

    /** Another owner's kubeconfig is used only if the policy's author could have named it. */
    private Optional<Stage> targetOf(JsonNode owner) {
      String namespace = ObjectId.of(owner).namespace();
      return policy.isClusterWide() || namespace.equals(home)
          ? Optional.of(
              remote(
                  namespace,
                  ApiJson.decode(owner.at("/spec/kubeConfig"), KubeConfigReference.class)))
          : Optional.empty();
    }

    private ClusterStage remote(String namespace, KubeConfigReference reference) {
      return new ClusterStage(
          clusters.readerOf(run, namespace, reference), false, _ -> Optional.empty(), limits);
    }

    private boolean mayName(String namespace) {
      return policy.isClusterWide() || run.settings().mayRefer(home, namespace);
    }

    /** Whoever may read the owner reads the message, and need not be the policy's author. */
    private boolean mayTell(String namespace) {
      String own = run.key().namespace();
      return run.settings().mayRefer(own, namespace)
          || (policy.isClusterWide() && own.equals(home));
    }

    private String hidden(String cause) {
      run.log().debug("a predecessor of DeployPolicy " + policy.key() + " " + cause);
      return "has not proved the change yet";
    }

    private void poll() {
      long waited = Duration.between(promotion.firstSeen(), clock.instant()).toMillis();
      run.waker()
          .wakeWithin(
              Duration.ofMillis(
                  Math.clamp(waited / 10, SHORTEST_POLL.toMillis(), LONGEST_POLL.toMillis())));
    }

    private Wait waitFor(Predecessor predecessor, String predicate) {
      return waitFor(predecessor, predicate, Optional.empty());
    }

    private Wait waitFor(Predecessor predecessor, String predicate, Optional<Instant> until) {
      String message = policy.nameOf(predecessor) + " " + predicate;
      return new Wait(
          WaitReason.AWAITING_PROMOTION,
          policy.key().toString(),
          run.scrubber().scrub(message),
          until);
    }
  }
}
