package dev.weir.features.kustomization;

import dev.weir.values.manifest.Key;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.kustomize.HistoryEntry;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.clients.kube.KubeClient;
import dev.weir.services.apply.ApplyOrder;
import dev.weir.services.apply.Claims;
import dev.weir.services.apply.InventoryEntry;
import dev.weir.services.cluster.Clusters;
import dev.weir.services.cluster.Owner;
import dev.weir.services.prune.Hold;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Store;
import dev.weir.services.source.GeneratedSources;
import dev.weir.services.source.SourceId;
import dev.weir.values.manifest.ClusterScoped;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The claims of other owners, as one run meets them. */
final class Rivals implements Claims {
  /**
   * Whose run it is.
   *
   * @param cluster see {@link Specs#clusterOf}
   * @param source empty for a HelmRelease
   */
  record Self(Owner owner, String cluster, Optional<SourceId> source) {
    static Self of(Kustomization kustomization) {
      return new Self(
          Specs.ownerOf(kustomization),
          Specs.clusterOf(kustomization),
          Optional.of(Specs.sourceOf(kustomization)));
    }
  }

  private final Self self;
  private final Suitors suitors;
  private final ReconcileContext run;
  private final Wishes wishes;
  private final Clusters clusters;
  private final BuildInputs.Reader configs;
  private final Map<Key, Optional<Wish>> holders = new ConcurrentHashMap<>();
  private final Map<Key, Boolean> unheardOf = new ConcurrentHashMap<>();
  private final Set<Key> observed = ConcurrentHashMap.newKeySet();
  private Wishes.@Nullable Survey survey;
  private @Nullable Boolean keepsAll;

  Rivals(Self self, ReconcileContext run, Wishes wishes, Clusters clusters, KubeClient local) {
    this.suitors = new Suitors(run, self.cluster(), this::declaredReleases);
    this.self = self;
    this.run = run;
    this.wishes = wishes;
    this.clusters = clusters;
    this.configs = new ConfigSnapshot(local);
  }

  @Override
  public Optional<Claim> of(Owner holder, ObjectId id) {
    if (holder.type().equals(Owner.Type.HELM_RELEASE)) {
      return ofRelease(holder, id);
    }
    if (isUnheardOf(holder.key())) {
      return Optional.of(new Claim(holder, id, ""));
    }
    return holders
        .computeIfAbsent(
            holder.key(),
            key ->
                run.store(Kustomization.KIND)
                    .get(key)
                    .filter(other -> wishes.isAlive(key) && isInSameCluster(other))
                    .map(other -> wishes.of(other, configs)))
        .flatMap(wish -> wish.claimOn(id));
  }

  /** Whether a Kustomization is so new that the cache lacks it. A run follows once it is there. */
  private boolean isUnheardOf(Key other) {
    observe(other);
    Store<Kustomization> store = run.store(Kustomization.KIND);
    return unheardOf.computeIfAbsent(
        other,
        _ ->
            store.json(other).isEmpty()
                && store.read(other).filter(this::isInSameCluster).isPresent());
  }

  /**
   * CRDs are left out: a chart only seeds them, and a Kustomization is the usual way to keep them.
   */
  private Optional<Claim> ofRelease(Owner holder, ObjectId id) {
    if (id.isCrd()) {
      return Optional.empty();
    }
    run.observe(
        HelmRelease.KIND,
        holder.key(),
        release -> Arrays.asList(release.metadata().generation(), release.status().inventory()));
    return run.store(HelmRelease.KIND)
        .confirm(holder.key(), release -> InventoryEntry.lists(release.status().inventory(), id))
        .map(_ -> new Claim(holder, id, ""));
  }

  @Override
  public List<Claim> on(ObjectId id) {
    List<Claim> claims = new ArrayList<>();
    for (Wishes.Rooted other :
        standing(survey().byName().getOrDefault(id.inNamespace(""), List.of()))) {
      other.wish().claimOn(id).filter(_ -> mayHave(other, id)).ifPresent(claims::add);
    }
    for (Wishes.Rooted other : standing(survey().unbuilt())) {
      if (claims.isEmpty()
          && sharesSource(other.wish())
          && other.wish().mentions().filter(mentions -> mentions.test(id)).isPresent()
          && mayHave(other, id)) {
        claims.add(new Claim(other.wish().owner(), id, ""));
      }
    }
    if (claims.isEmpty() && keepsAll()) {
      claims.add(new Claim(self.owner(), id, ""));
    }
    return claims;
  }

  /**
   * Whether what a parent declares for this one is a reason to delete nothing: its prune is about
   * to be turned off, or it is about to be re-created and cannot tell what it will want then.
   */
  synchronized boolean keepsAll() {
    if (keepsAll == null) {
      List<Wishes.Rooted> declared =
          survey().all().stream()
              .filter(other -> other.wish().owner().equals(self.owner()))
              .toList();
      keepsAll =
          standing(declared).stream()
              .anyMatch(other -> isReasonToKeep(other.wish()) && mayHave(other, self.owner().id()));
    }
    return keepsAll;
  }

  private boolean isReasonToKeep(Wish declared) {
    return run.metadata().deletionTimestamp() == null
        ? !declared.kustomization().spec().prune()
        : declared.mentions().isPresent()
            || declared.lacksArtifact()
            || run.status().condition(Hold.CONDITION).isPresent();
  }

  @Override
  public List<Claim> certainOn(ObjectId id) {
    return on(id).stream().filter(claim -> !claim.digest().isEmpty()).toList();
  }

  @Override
  public Optional<Owner> adopterOf(JsonNode live) {
    return suitors.adopterOf(live);
  }

  @Override
  public Optional<Owner> suitorOf(JsonNode live) {
    return suitors.suitorOf(live);
  }

  /** The HelmReleases that come from this source, and so may change in the same commit. */
  private List<Suitors.Declared> declaredReleases() {
    return survey().all().stream()
        .filter(other -> wishes.isAlive(other.root()) && sharesSource(other.wish()))
        .filter(other -> wishes.isAlive(run.key()) || !other.wish().owner().equals(self.owner()))
        .flatMap(other -> other.wish().releases().stream())
        .toList();
  }

  /** One that a parent is about to re-create under the same name cannot be waited for. */
  @Override
  public boolean canInherit(Claim claim) {
    Key heir = claim.owner().key();
    observe(heir);
    return heir.equals(run.key())
        || run.store(Kustomization.KIND)
            .get(heir)
            .filter(found -> InventoryEntry.lists(found.status().inventory(), claim.id()))
            .isPresent();
  }

  @Override
  public List<Claim> within(String namespace) {
    return standing(survey().all()).stream()
        .flatMap(other ->
            other.wish().digests().keySet().stream()
                .filter(id ->
                    id.namespace().equals(namespace)
                        && !ClusterScoped.isBuiltIn(id.group(), id.kind()))
                .min(ApplyOrder.BY_KIND)
                .filter(id -> mayHave(other, id))
                .map(id -> new Claim(other.wish().owner(), id, ""))
                .stream())
        .toList();
  }

  /**
   * A Kustomization of the same source that cannot be built for want of the artifact, as just after
   * a restart. It may be this one under a new name, or have been given some of its objects.
   */
  Optional<Owner> undecided() {
    return standing(survey().unbuilt()).stream()
        .map(Wishes.Rooted::wish)
        .filter(wish -> !wish.owner().key().equals(run.key()))
        .filter(wish -> wish.lacksArtifact() && sharesSource(wish))
        .map(Wish::owner)
        .findFirst();
  }

  /**
   * A Kustomization can be its own rival: a newer revision or spec may want again what this run
   * would prune, and a parent re-creates a deleted one that Git still declares, unless suspended.
   */
  private List<Wishes.Rooted> standing(List<Wishes.Rooted> candidates) {
    return candidates.stream()
        .filter(
            other -> wishes.isAlive(other.root()) && isInSameCluster(other.wish().kustomization()))
        .filter(other ->
            !other.wish().owner().equals(self.owner())
                || other.root().equals(run.key())
                || !isSuspended(other.root()))
        .toList();
  }

  private boolean isSuspended(Key key) {
    return run.store(Kustomization.KIND)
        .get(key)
        .filter(found -> found.spec().suspend())
        .isPresent();
  }

  /** A tenant must not keep an object alive, such as its own RoleBinding, merely by listing it. */
  private boolean mayHave(Wishes.Rooted other, ObjectId id) {
    observe(other.root());
    Kustomization root = run.store(Kustomization.KIND).get(other.root()).orElse(null);
    return root != null
        && (other.root().namespace().equals(run.key().namespace())
            || !self.cluster().isEmpty()
            || clusters.mayWrite(other.root(), root.spec().serviceAccountName(), id));
  }

  private void observe(Key other) {
    if (observed.add(other)) {
      run.observe(
          Kustomization.KIND,
          other,
          found ->
              Arrays.asList(
                  found.metadata().generation(),
                  found.status().lastAttemptedRevision(),
                  // A variable can change what it wants, with no new revision.
                  found.status().history().stream().findFirst().map(HistoryEntry::digest),
                  found.status().inventory()));
    }
  }

  private boolean sharesSource(Wish other) {
    return self.source().equals(Optional.of(Specs.sourceOf(other.kustomization())));
  }

  private boolean isInSameCluster(Kustomization other) {
    return Specs.clusterOf(other).equals(self.cluster());
  }

  private synchronized Wishes.Survey survey() {
    if (survey == null) {
      self.source().ifPresent(source -> GeneratedSources.awaitSiblings(run, source));
      survey = wishes.survey();
    }
    return survey;
  }
}
