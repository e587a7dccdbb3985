package dev.weir.services.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.RefusedWrite;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.RefusalWording;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Tells whether an object that the API server has refused used a Secret. If so, the run's scrubber
 * learns the {@link RefusalWording} for that answer. The exception keeps the server's text, so code
 * can still look in it for a way out.
 *
 * <p>A Secret reaches an object through its owner, or through whatever wrote that owner's spec or
 * ConfigMaps, so the question is asked up the chain of owners. Nothing is read until a write has
 * been refused, and where the answer is not known it is yes.
 */
public final class SecretUse {
  /** What this process has seen of an owner. It lives as long as the owner's memory. */
  private static final class Seen {
    /**
     * Of all its builds, since an object keeps the values of an earlier one until it is applied.
     */
    private final Scrubber builds = new Scrubber();

    private volatile boolean releaseUsedSecret;
    private volatile Predicate<ClusterReader> isGivenSecret = _ -> true;
    private volatile Function<ClusterReader, Predicate<String>> givenTexts = _ -> _ -> true;
    private volatile Predicate<JsonNode> wentInto = _ -> true;
  }

  private final Cache<Owner, Seen> owners = Caffeine.newBuilder().weakValues().build();

  SecretUse() {}

  /** Says whether the revision whose objects a HelmRelease now writes was made from a Secret. */
  public static void ofRelease(ReconcileContext run, boolean usedSecret) {
    run.memory(Seen.class, Seen::new).releaseUsedSecret = usedSecret;
  }

  /** Whether a parent has put a Secret's value into an owner's spec or into its ConfigMaps. */
  public static boolean isGivenByParent(ReconcileContext run) {
    try {
      return run.memory(Seen.class, Seen::new).isGivenSecret.test(new ClusterReader(run.kube()));
    } catch (WeirException _) {
      return true;
    }
  }

  /**
   * Tells which texts of an owner's spec and ConfigMaps may hold what a parent took from a Secret.
   * Unless this process has seen the parent put it there unchanged, all of them may.
   */
  public static Predicate<String> textsGivenByParent(ReconcileContext run) {
    try {
      return run.memory(Seen.class, Seen::new).givenTexts.apply(new ClusterReader(run.kube()));
    } catch (WeirException _) {
      return _ -> true;
    }
  }

  /** Whether one of an owner's objects may hold a Secret's value, in whatever form. */
  public static boolean mayBeIn(Target target, JsonNode object) {
    ReconcileContext run = target.run();
    Seen seen = run.memory(Seen.class, Seen::new);
    try {
      return run.scrubber().wentIntoAll() || seen.releaseUsedSecret || seen.wentInto.test(object);
    } catch (WeirException _) {
      return true;
    }
  }

  /** Whether an owner's spec has it read Secrets for its objects. */
  public static boolean readsSecrets(JsonNode owner) {
    return owner.path("spec").has("decryption") || inputsOf(owner, "Secret").findAny().isPresent();
  }

  /** Gives the listener for a run's writes. A Kustomization calls it after its build. */
  Consumer<RefusedWrite> listenerFor(ReconcileContext run, Owner owner) {
    if (run.metadata().deletionTimestamp() == null) {
      Seen seen = run.memory(Seen.class, Seen::new);
      if (owner.kind().equals(OwnerKind.KUSTOMIZATION)) {
        seen.builds.include(run.scrubber());
      }
      seen.isGivenSecret =
          cluster ->
              cluster.get(owner.id()).stream()
                  .allMatch(live -> comesFromParent(live, cluster, new HashSet<>(Set.of(owner))));
      seen.givenTexts =
          cluster ->
              cluster
                  .get(owner.id())
                  .map(live -> textsFromParents(live, cluster))
                  .orElse(_ -> true);
      KubeClient kube = run.kube();
      seen.wentInto =
          object -> putsSecretInto(owner, object, new ClusterReader(kube), new HashSet<>());
      owners.put(owner, seen);
    }
    Owner.namedBy(run.metadata()).stream()
        .flatMap(parent -> Stream.ofNullable(owners.getIfPresent(parent)))
        .forEach(parent ->
            run.scrubber()
                .inherit(
                    parent.builds, run.kind().kind(), run.key().namespace(), run.key().name()));
    ClusterReader cluster = new ClusterReader(run.kube());
    return write -> {
      KubeException refusal = write.refusal();
      String message = WeirException.messageOf(refusal);
      if (!RefusalWording.isHarmless(message) && usedSecret(write, run, owner, cluster)) {
        Scrubber scrubber = run.scrubber();
        scrubber.reword(
            new RefusalWording(scrubber::overlapsSecret).replacements(message, refusal.causes()));
      }
    };
  }

  private boolean usedSecret(
      RefusedWrite write, ReconcileContext run, Owner owner, ClusterReader cluster) {
    try {
      return write.isOfSecret()
          || run.scrubber().wentIntoAll()
          || run.memory(Seen.class, Seen::new).releaseUsedSecret
          || putsSecretInto(owner, write.manifest(), cluster, new HashSet<>());
    } catch (WeirException _) {
      return true;
    }
  }

  /** A missing node stands for any of the owner's objects. */
  private boolean putsSecretInto(
      Owner owner, JsonNode object, ClusterReader cluster, Set<Owner> asked) {
    JsonNode live = cluster.get(owner.id()).orElse(null);
    if (live == null) {
      return true;
    }
    Seen seen = owners.getIfPresent(owner);
    boolean directly;
    if (seen != null && owner.kind().equals(OwnerKind.KUSTOMIZATION) && !object.isMissingNode()) {
      directly =
          seen.builds.wentInto(object)
              || (live.path("spec").has("decryption") && seen.builds.isFoundIn(object));
    } else {
      directly = readsSecrets(live) || (seen != null && seen.releaseUsedSecret);
    }
    return directly || (asked.add(owner) && comesFromParent(live, cluster, asked));
  }

  private boolean comesFromParent(JsonNode owner, ClusterReader cluster, Set<Owner> asked) {
    return Stream.concat(Stream.of(owner), configsOf(owner, cluster))
        .anyMatch(input ->
            Owner.namedBy(input).stream()
                .anyMatch(parent -> putsSecretInto(parent, input, cluster, asked)));
  }

  private Predicate<String> textsFromParents(JsonNode owner, ClusterReader cluster) {
    return Stream.concat(Stream.of(owner), configsOf(owner, cluster))
        .flatMap(input ->
            Owner.namedBy(input).stream()
                .filter(parent -> putsSecretInto(parent, input, cluster, new HashSet<>()))
                .map(parent -> textsFrom(parent, input, cluster)))
        .reduce(_ -> false, Predicate::or);
  }

  private Predicate<String> textsFrom(Owner parent, JsonNode input, ClusterReader cluster) {
    Seen seen = owners.getIfPresent(parent);
    JsonNode live = cluster.get(parent.id()).orElse(null);
    if (seen == null
        || live == null
        || !parent.kind().equals(OwnerKind.KUSTOMIZATION)
        || comesFromParent(live, cluster, new HashSet<>(Set.of(parent)))) {
      return _ -> true;
    }
    Predicate<String> substituted = seen.builds.substitutedTextsOf(input);
    if (!live.path("spec").has("decryption")) {
      return substituted;
    }
    // A decrypted file in a ConfigMap is taken apart before its values reach an object.
    Predicate<String> decrypted =
        ObjectId.of(input).is("", "ConfigMap") && seen.builds.isFoundIn(input.path("data"))
            ? _ -> true
            : text -> seen.builds.isFoundIn(TextNode.valueOf(text));
    return substituted.or(decrypted);
  }

  private static Stream<JsonNode> configsOf(JsonNode owner, ClusterReader cluster) {
    return configsOf(owner).flatMap(id -> cluster.get(id).stream());
  }

  /** The ConfigMaps that an owner reads, and for an instance its Stack. */
  public static Stream<ObjectId> configsOf(JsonNode owner) {
    String[] stack = owner.at("/status/stack").asText().split("/", -1);
    Optional<ObjectId> stackId =
        stack.length == 2
            ? Optional.of(new ObjectId("weir.dev", "Stack", stack[0], stack[1]))
            : Optional.empty();
    return Stream.concat(inputsOf(owner, "ConfigMap"), stackId.stream());
  }

  /** The ConfigMaps or the Secrets that an owner takes variables or Helm values from. */
  public static Stream<ObjectId> inputsOf(JsonNode owner, String kind) {
    return Stream.of("/spec/valuesFrom", "/spec/postBuild/substituteFrom")
        .flatMap(list -> owner.at(list).valueStream())
        .filter(reference -> reference.path("kind").asText().equals(kind))
        .map(reference ->
            new ObjectId(
                "", kind, ObjectId.of(owner).namespace(), reference.path("name").asText()));
  }
}
