package dev.weir.features.helmrelease;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.helm.ReleaseSnapshot;
import dev.weir.api.meta.ApiJson;
import dev.weir.engines.gate.DeployRecord;
import dev.weir.engines.gate.Pin;
import dev.weir.engines.gate.Version;
import dev.weir.engines.release.Digest;
import dev.weir.services.cluster.Target;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.gate.Candidate;
import dev.weir.services.gate.Passage;
import dev.weir.services.gate.VersionSnapshot;
import dev.weir.services.memory.Kept;
import dev.weir.services.memory.OutOfRoomException;
import dev.weir.services.release.Action;
import dev.weir.services.release.Drafts;
import dev.weir.services.release.Release;
import dev.weir.services.release.ReleaseContent;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Digests;
import dev.weir.values.yaml.JsonWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says which version a HelmRelease wants, and which one it has when it is in sync.
 *
 * <p>A new version's digest is {@code <inputs>.<rendered>}. The same inputs may render otherwise
 * later: an install is followed by upgrades, and {@code lookup} finds what the release has made.
 * So:
 *
 * <ul>
 *   <li>A version that waits, is under way or was rolled back keeps its digest while its inputs
 *       stay. Otherwise a retry would need a new approval, and a restart could end a pin.
 *   <li>A deployed version is rendered once more, as the next upgrade would see it. Only inputs
 *       that render just that count as the applied version, and go without an approval.
 * </ul>
 */
final class ReleaseCandidates {
  private static final class Remembered {
    /** So that a change which waits is rendered once. */
    private final Kept<ReleaseContent> content = new Kept<>();

    private List<?> contentOf = List.of();

    /** What was in sync when the record was last brought up to date. */
    private List<?> described = List.of();
  }

  private final ReleaseVersions versions;
  private final Passage passage;
  private final StateMachine state;
  private final DesiredRelease goal;
  private final Target target;
  private final ReconcileContext run;
  private final Drafts drafts;
  private final Remembered remembered;
  private final JsonNode settings;
  private final String inputs;
  private @Nullable VersionSnapshot deployed;

  ReleaseCandidates(ReleaseVersions versions, StateMachine state, Target target, Drafts drafts) {
    this.versions = versions;
    this.passage = versions.passage();
    this.state = state;
    this.goal = state.goal();
    this.target = target;
    this.run = target.run();
    this.drafts = drafts;
    this.remembered = run.memory(Remembered.class, Remembered::new);
    this.settings = ReleaseDetails.settingsOf(goal.object(), goal.id(), goal.chart().name());
    this.inputs = inputsOf(goal, settings);
  }

  private static String inputsOf(DesiredRelease goal, JsonNode settings) {
    ObjectNode spec = ApiJson.encode(goal.object().spec());
    Stream<Object> fields =
        Stream.of(
                "/postRenderers",
                "/commonMetadata",
                "/postRenderStrategy",
                "/install/crds",
                "/install/skipCRDs",
                "/upgrade/crds",
                "/upgrade/preserveValues")
            .map(pointer ->
                spec.at(pointer).isMissingNode() ? "" : JsonWriter.COMPACT.write(spec.at(pointer)));
    return Digests.sha256(
        Stream.concat(
                fields,
                Stream.of(
                    goal.chart().digest(),
                    goal.chart().version().version(),
                    goal.valuesDigest(),
                    JsonWriter.COMPACT.write(settings)))
            .toList()
            .toString());
  }

  /** What an install or an upgrade would make of the release. */
  Candidate wanted(Action action) {
    Supplier<Version> version = () -> versionWith(digestOf(action));
    return new Candidate(version, () -> snapshotOf(version.get(), action), revision(), false);
  }

  private String digestOf(Action action) {
    DeployRecord record = passage.record().orElse(null);
    List<String> open = record == null ? List.of() : openDigestsOf(record);
    Optional<String> same = open.stream().filter(digest -> hasInputs(digest, inputs)).findFirst();
    if (same.isPresent()) {
      return same.get();
    }
    String rendered = renderedDigestOf(render(action));
    return Stream.concat(
            Optional.ofNullable(record).map(DeployRecord::applied).map(Version::digest).stream()
                .filter(digest ->
                    detailsOf(digest)
                        .filter(details -> details.rendered().equals(rendered))
                        .isPresent()),
            open.stream()
                .filter(digest ->
                    digest.endsWith("." + rendered)
                        || detailsOf(digest)
                            .filter(details -> details.rendered().equals(rendered))
                            .isPresent()))
        .findFirst()
        .orElse(inputs + "." + rendered);
  }

  /** Those of the versions that were rolled back, are under way or wait. */
  private static List<String> openDigestsOf(DeployRecord record) {
    return Stream.concat(
            Optional.ofNullable(record.pin()).map(Pin::left).stream().flatMap(List::stream),
            Stream.concat(
                    record.begun().stream().map(Version::digest),
                    Optional.ofNullable(record.seen()).map(DeployRecord.Seen::digest).stream())
                .filter(digest ->
                    record.applied() == null || !digest.equals(record.applied().digest())))
        .toList();
  }

  private boolean hasInputs(String digest, String wanted) {
    return digest.startsWith(wanted + ".")
        || detailsOf(digest).filter(details -> details.inputs().equals(wanted)).isPresent();
  }

  /** A version that was deployed before must stay one that a rollback can find. */
  private VersionSnapshot snapshotOf(Version version, Action action) {
    ReleaseContent content = render(action);
    String stored = detailsOf(version.digest()).map(ReleaseDetails::stored).orElse("");
    return detailsWith(renderedDigestOf(content), stored)
        .snapshotOf(version, settings, content, run.scrubber());
  }

  private ReleaseContent render(Action action) {
    List<?> key =
        Arrays.asList(
            inputs,
            action,
            state.history().newest().map(ReleaseSnapshot::digest),
            run.metadata().generation(),
            run.metadata().annotations().get(DesiredRelease.FORCE_AT));
    Optional<ReleaseContent> kept =
        remembered.content.get().filter(_ -> key.equals(remembered.contentOf));
    if (kept.isPresent()) {
      return kept.get();
    }
    try {
      ReleaseContent content =
          drafts.contentOf(
              target, state.storage(), goal.orderFor(action, state.policies()), goal.given());
      remembered.content.set(content, DesiredObject.heapSizeOf(content.objects()));
      remembered.contentOf = key;
      return content;
    } catch (OutOfRoomException e) {
      throw e;
    } catch (WeirException e) {
      throw Failure.retry(action.title() + "Failed", goal.failureOf(action) + e.getMessage());
    }
  }

  /** What a release that is in sync has. It is put on record first, if there is a record. */
  Candidate inSync(boolean wasJustDeployed) {
    DeployRecord record = passage.record().orElse(null);
    List<?> key =
        List.of(
            state.history().newest().orElseThrow().digest(), run.metadata().generation(), inputs);
    Supplier<VersionSnapshot> snapshot = () -> deployed(wasJustDeployed);
    if (record == null) {
      versions.learnDeployed(snapshot);
      return new Candidate(() -> snapshot.get().version(), snapshot, revision(), true);
    }
    if (record.applied() == null
        || !record.begun().isEmpty()
        || !key.equals(remembered.described)) {
      VersionSnapshot now = snapshot.get();
      if (!record.isAt(now.version())
          || !detailsOf(now.version().digest()).equals(Optional.of(ReleaseDetails.of(now)))) {
        passage.found(now);
      }
      remembered.described = key;
      remembered.content.clear();
    }
    String digest = passage.record().flatMap(DeployRecord::newest).orElseThrow().digest();
    return new Candidate(() -> versionWith(digest), snapshot, revision(), true);
  }

  private VersionSnapshot deployed(boolean isTrusted) {
    if (deployed == null) {
      deployed = describe(state.storage().latest().orElseThrow(), isTrusted);
    }
    return deployed;
  }

  private VersionSnapshot describe(Release latest, boolean isTrusted) {
    String stored = latest.contentDigest();
    Optional<Version> known = passage.record().flatMap(record -> versionIn(record, stored));
    VersionSnapshot before =
        known
            .flatMap(passage::stored)
            .filter(snapshot -> ReleaseDetails.of(snapshot).stored().equals(stored))
            .filter(snapshot -> !ReleaseDetails.of(snapshot).inputs().isEmpty() && !isTrusted)
            .orElse(null);
    if (before != null) {
      return new VersionSnapshot(
          versionWith(before.version().digest()),
          ApiJson.encode(detailsWith(ReleaseDetails.of(before).rendered(), stored)),
          before.settings(),
          before.objects(),
          before.secretFields());
    }
    Optional<ReleaseContent> content = renderOf(latest, isTrusted);
    String rendered = content.map(this::renderedDigestOf).orElse("");
    String digest =
        known.map(Version::digest).orElse(inputs + "." + (rendered.isEmpty() ? stored : rendered));
    return detailsWith(rendered, stored)
        .snapshotOf(
            versionWith(digest),
            settings,
            content.orElseGet(() -> versions.contentOf(latest)),
            run.scrubber());
  }

  /** Whatever the release has in sync has passed the gates, so it is one of the record's. */
  private Optional<Version> versionIn(DeployRecord record, String stored) {
    return record.begun().stream()
        .limit(1)
        .filter(version -> hasInputs(version.digest(), inputs))
        .findFirst()
        .or(() ->
            record
                .needed()
                .filter(version ->
                    detailsOf(version.digest())
                        .filter(details -> details.stored().equals(stored))
                        .isPresent())
                .findFirst())
        .or(record::newest);
  }

  /** Empty unless it gives the revision: a chart may have new content under the same version. */
  private Optional<ReleaseContent> renderOf(Release latest, boolean isTrusted) {
    ReleaseSnapshot entry = state.history().newest().orElseThrow();
    try {
      Drafts.Order order = goal.orderFor(History.renderedAs(entry), state.policies());
      return isTrusted || drafts.renderAgain(target, order, latest).differences().isEmpty()
          ? Optional.of(render(Action.UPGRADE))
          : Optional.empty();
    } catch (OutOfRoomException e) {
      throw e;
    } catch (WeirException _) {
      // A chart that refuses an upgrade is still in sync.
      return Optional.empty();
    }
  }

  private ReleaseDetails detailsWith(String rendered, String stored) {
    return new ReleaseDetails(
        ReleaseDetails.specOf(goal.object()),
        inputs,
        rendered,
        stored,
        goal.postRenderersDigest().map(Digest::toString).orElse(null),
        goal.commonMetadataDigest().map(Digest::toString).orElse(null));
  }

  private String renderedDigestOf(ReleaseContent content) {
    return VersionSnapshot.versionOf(content.objects(), settings, "").digest();
  }

  private Optional<ReleaseDetails> detailsOf(String digest) {
    return versions.detailsOf(versionWith(digest));
  }

  private Version versionWith(String digest) {
    return new Version(digest, revision());
  }

  private String revision() {
    return goal.chart().version().version();
  }
}
