package dev.weir.features.helmrelease;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.engines.gate.DeployRecord;
import dev.weir.engines.gate.Version;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.release.Marks;
import dev.weir.engines.release.ReleaseValues;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.gate.Deployable;
import dev.weir.services.gate.Gates;
import dev.weir.services.gate.Passage;
import dev.weir.services.gate.VersionSnapshot;
import dev.weir.services.release.Release;
import dev.weir.services.release.ReleaseContent;
import dev.weir.services.release.Storage;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the gates of the revisions in Helm's storage. A revision is the version on record whose
 * snapshot names its content. Any other, such as one from before the first policy, is a version of
 * its own, which is described by its stored manifest.
 */
final class ReleaseVersions implements Deployable {
  /** Starts the digest of a version that only Helm's storage knows. */
  private static final String STORED = "stored:";

  /** Stands for post-renderers that nothing tells, and so differs from any that a spec has. */
  private static final String UNKNOWN = "unknown";

  private final ReleaseAccess access;
  private final ReconcileContext run;
  private final Passage passage;
  private @Nullable ReleaseValues values;
  private @Nullable Supplier<VersionSnapshot> deployed;

  ReleaseVersions(ReleaseAccess access, Gates gates) {
    this.access = access;
    this.run = access.run();
    this.passage = gates.open(run, this);
  }

  Passage passage() {
    return passage;
  }

  ReleaseAccess access() {
    return access;
  }

  /** Learns which values are no secret now, and so were none in an earlier revision. */
  void learn(ReleaseValues present) {
    values = present;
  }

  /** Learns that the deployed revision is what the spec renders, before that is on record. */
  void learnDeployed(Supplier<VersionSnapshot> snapshot) {
    deployed = snapshot;
  }

  @Override
  public Owner owner() {
    return access.owner();
  }

  @Override
  public boolean appliesSnapshots() {
    return false;
  }

  /** Hooks and the CRDs of {@code crds/} carry no release's marks, and an upgrade leaves them. */
  @Override
  public BiPredicate<ObjectId, JsonNode> stays() {
    return (id, object) ->
        object.isMissingNode()
            ? id.isCrd()
            : Marks.on(object).isEmpty() || OwnerKind.HELM_RELEASE.mustKeep(object);
  }

  @Override
  public Optional<Version> applied() {
    return access
        .recordedStorage()
        .flatMap(Storage::latest)
        .filter(latest -> latest.status().equals(Release.DEPLOYED) && isNewestInHistory(latest))
        .map(this::versionOf);
  }

  @Override
  public List<Version> healthy() {
    return revisions().filter(Release::hasWorked).limit(1).map(this::versionOf).toList();
  }

  @Override
  public Version rollbackTarget(String to, DeployRecord record) {
    List<Release> revisions = revisions().toList();
    int chosen =
        RollbackChoice.choose(to, revisions.stream().map(RollbackChoice.Revision::of).toList());
    Version version =
        versionOf(
            revisions.stream().filter(one -> one.version() == chosen).findFirst().orElseThrow());
    // Revisions that differ only in their values have the same chart version.
    return new Version(version.digest(), "%s (revision %d)".formatted(version.revision(), chosen));
  }

  @Override
  public VersionSnapshot rebuild(Version version) {
    if (!version.digest().startsWith(STORED)) {
      return Optional.ofNullable(deployed)
          .map(Supplier::get)
          .filter(snapshot -> snapshot.version().isSameAs(version))
          .orElseThrow(() -> new WeirException("its spec is not on record"));
    }
    Release release =
        revisionWith(version.digest().substring(STORED.length()))
            .orElseThrow(() -> new WeirException("it has left Helm's storage"));
    HelmRelease form = appliedForm().orElse(access.object());
    List<DesiredObject> present =
        passage
            .record()
            .flatMap(DeployRecord::newest)
            .flatMap(passage::stored)
            .or(() -> Optional.ofNullable(deployed).map(Supplier::get))
            .map(VersionSnapshot::objects)
            .orElse(List.of());
    boolean isObserved = isNewestInHistory(release);
    return new ReleaseDetails(
            ReleaseDetails.specOf(form),
            "",
            "",
            release.contentDigest(),
            isObserved ? run.status().get("observedPostRenderersDigest").textValue() : UNKNOWN,
            isObserved ? run.status().get("observedCommonMetadataDigest").textValue() : UNKNOWN)
        .snapshotOf(
            version,
            ReleaseDetails.settingsOf(
                form, access.recordedId().orElseThrow(), release.chart("name")),
            contentOf(release).withCrdsOf(present),
            run.scrubber());
  }

  ReleaseContent contentOf(Release release) {
    return run.memoryBudget()
        .admit(
            "the objects of release " + release,
            () ->
                ReleaseContent.ofStored(
                    release, access.target(), Optional.ofNullable(values), access.limits()),
            content -> DesiredObject.heapSizeOf(content.objects()));
  }

  /** The newest revision with a content. */
  Optional<Release> revisionWith(String content) {
    return revisions().filter(release -> release.contentDigest().equals(content)).findFirst();
  }

  Optional<ReleaseDetails> detailsOf(Version version) {
    return passage.stored(version).map(ReleaseDetails::of);
  }

  /** The HelmRelease as it was when its last change passed, if that is on record. */
  Optional<HelmRelease> appliedForm() {
    return passage
        .record()
        .flatMap(DeployRecord::newest)
        .flatMap(this::detailsOf)
        .map(details -> details.formOf(access.object()));
  }

  /** A cluster that only a change that waits names has no release to uninstall. */
  HelmRelease objectToDelete() {
    HelmRelease object = access.object();
    return appliedForm()
        .filter(form -> !Objects.equals(form.spec().kubeConfig(), object.spec().kubeConfig()))
        .orElse(object);
  }

  private Version versionOf(Release release) {
    String content = release.contentDigest();
    Optional<Version> recorded =
        passage.record().stream()
            .flatMap(DeployRecord::needed)
            .filter(version ->
                detailsOf(version).filter(details -> details.stored().equals(content)).isPresent())
            .findFirst()
            .or(() ->
                Optional.ofNullable(deployed)
                    .map(Supplier::get)
                    .filter(snapshot -> ReleaseDetails.of(snapshot).stored().equals(content))
                    .map(VersionSnapshot::version));
    return new Version(
        recorded.map(Version::digest).orElse(STORED + content), release.chart("version"));
  }

  private boolean isNewestInHistory(Release release) {
    return access.history().newest().filter(entry -> History.describes(entry, release)).isPresent();
  }

  private Stream<Release> revisions() {
    return access.recordedStorage().stream().flatMap(Storage::revisions);
  }
}
