package dev.weir.features.kustomization;

import dev.weir.values.manifest.Key;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.helm.HelmReleaseSpec;
import dev.weir.api.meta.ApiJson;
import dev.weir.services.apply.InventoryEntry;
import dev.weir.services.cluster.Owner;
import dev.weir.services.prune.Pruner;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The HelmReleases that take over, or may take over, what one run would prune. What a chart holds
 * is known only once its release has begun, so a commit that replaces manifests by a HelmRelease
 * must wait for that.
 */
final class Suitors {
  /** A release that cannot begin must not stop the prunes of its namespace for good. */
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  /** Since when each manifest of a HelmRelease, by its digest, has been waited for. */
  private static final class Waits {
    private final Map<String, Instant> since = new HashMap<>();
  }

  /** A HelmRelease as a build has it. */
  record Declared(Key key, String digest, HelmReleaseSpec spec) {
    String namespace() {
      return Objects.requireNonNullElse(spec.targetNamespace(), key.namespace());
    }
  }

  private record Live(HelmRelease release, Set<ObjectId> inventory) {
    /** Empty for one that is being deleted. */
    static Optional<Live> of(HelmRelease release) {
      Set<ObjectId> inventory =
          InventoryEntry.listOf(release.status().inventory()).stream()
              .map(InventoryEntry::id)
              .collect(Collectors.toSet());
      return Optional.of(new Live(release, inventory))
          .filter(_ -> release.metadata().deletionTimestamp() == null);
    }
  }

  private final ReconcileContext run;
  private final String cluster;
  private final Supplier<List<Declared>> manifests;
  private final Map<Key, Optional<Live>> releases = new HashMap<>();
  private final Map<String, Boolean> awaited = new HashMap<>();
  private @Nullable List<Declared> declared;

  Suitors(ReconcileContext run, String cluster, Supplier<List<Declared>> manifests) {
    this.run = run;
    this.cluster = cluster;
    this.manifests = manifests;
  }

  /** A no leads to a delete, so it comes from the server: the cache may be behind the object. */
  Optional<Owner> adopterOf(JsonNode live) {
    ObjectId id = ObjectId.of(live);
    return Owner.Type.HELM_RELEASE
        .holderOf(live)
        .filter(release ->
            inventoryOf(release.key()).contains(id)
                || run.store(HelmRelease.KIND)
                    .read(release.key())
                    .flatMap(Live::of)
                    .filter(now -> now.inventory().contains(id))
                    .isPresent());
  }

  Optional<Owner> suitorOf(JsonNode live) {
    ObjectId id = ObjectId.of(live);
    if (!Pruner.waitsForReleases(live)) {
      return Optional.empty();
    }
    return declared().stream()
        .filter(release -> id.namespace().isEmpty() || id.namespace().equals(release.namespace()))
        .filter(release ->
            inventoryOf(release.key()).contains(id)
                || awaited.computeIfAbsent(release.digest(), _ -> isAwaited(release)))
        .findFirst()
        .map(release -> new Owner(Owner.Type.HELM_RELEASE, release.key()));
  }

  /** A release stores its inventory when it begins, before it writes any object. */
  private Set<ObjectId> inventoryOf(Key release) {
    return live(release).map(Live::inventory).orElse(Set.of());
  }

  private boolean isAwaited(Declared declaration) {
    HelmReleaseSpec spec = declaration.spec();
    boolean begun =
        live(declaration.key())
            .map(Live::release)
            .filter(live ->
                live.spec().suspend()
                    || (live.status().lastAttemptedGeneration() == live.metadata().generation()
                        && !live.status().history().isEmpty()
                        && isWithin(ApiJson.encode(spec), ApiJson.encode(live.spec()))))
            .isPresent();
    if (begun || spec.suspend()) {
      return false;
    }
    Instant since = waits().computeIfAbsent(declaration.digest(), _ -> Instant.now());
    Duration left = Duration.between(Instant.now(), since.plus(PATIENCE));
    if (left.isPositive()) {
      run.waker().wakeWithin(left.plusSeconds(1));
    }
    return left.isPositive();
  }

  /** Whether a stored value is the written one, with the server's defaults added. */
  private static boolean isWithin(JsonNode written, JsonNode stored) {
    return written.isContainerNode()
        ? written.isArray()
            ? written.size() == stored.size()
                && IntStream.range(0, written.size())
                    .allMatch(i -> isWithin(written.path(i), stored.path(i)))
            : written
                .propertyStream()
                .allMatch(field -> isWithin(field.getValue(), stored.path(field.getKey())))
        : written.asText().equals(stored.asText());
  }

  /** Read once a run, so that all that is concluded of a release is of one moment. */
  private Optional<Live> live(Key key) {
    return releases.computeIfAbsent(
        key,
        _ ->
            run.observe(
                    HelmRelease.KIND,
                    key,
                    release ->
                        Arrays.asList(
                            release.metadata().generation(),
                            release.status().lastAttemptedGeneration(),
                            release.status().inventory()))
                .flatMap(Live::of));
  }

  private List<Declared> declared() {
    if (declared == null) {
      declared =
          manifests.get().stream()
              .filter(release ->
                  Specs.clusterOf(release.key().namespace(), release.spec().kubeConfig())
                      .equals(cluster))
              .toList();
      waits()
          .keySet()
          .retainAll(declared.stream().map(Declared::digest).collect(Collectors.toSet()));
    }
    return declared;
  }

  private Map<String, Instant> waits() {
    return run.memory(Waits.class, Waits::new).since;
  }
}
