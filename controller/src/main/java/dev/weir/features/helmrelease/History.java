package dev.weir.features.helmrelease;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.helm.HelmRelease;
import dev.weir.api.helm.ReleaseSnapshot;
import dev.weir.api.helm.TestHookStatus;
import dev.weir.engines.chart.Hook;
import dev.weir.engines.release.Digest;
import dev.weir.services.release.Action;
import dev.weir.services.release.Release;
import dev.weir.services.release.Storage;
import dev.weir.services.release.StoredHook;
import dev.weir.services.runtime.ReconcileContext;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** {@code status.history}: the revisions that this HelmRelease made, newest first. */
final class History {
  static final String UNINSTALL = "uninstall";
  static final String REMEDIATION = "uninstall-remediation";
  private static final String VERIFIABLE = "v2";
  private static final int WITHOUT_TARGET = 5;

  /** The digest of the snapshot that was last seen to agree with the storage. */
  private static final class Verified {
    private String digest = "";
  }

  private final ReconcileContext run;
  private final Verified verified;
  private final List<ReleaseSnapshot> entries;

  History(HelmRelease object, ReconcileContext run) {
    this.run = run;
    this.verified = run.memory(Verified.class, Verified::new);
    this.entries = new ArrayList<>(object.status().history());
    entries.sort(Comparator.comparingInt(ReleaseSnapshot::version).reversed());
  }

  Optional<ReleaseSnapshot> newest() {
    return entries.stream().findFirst();
  }

  /** What an entry with this chart version has recorded of its OCI artifact; empty if none has. */
  String ociDigestAt(String chartVersion) {
    return entries.stream()
        .filter(entry -> entry.chartVersion().equals(chartVersion))
        .findFirst()
        .map(History::ociDigestOf)
        .orElse("");
  }

  /** Whether the newest entry is known to be the latest revision, with no request. */
  boolean isKnownToMatch(Storage storage) {
    return newest()
        .filter(
            entry -> entry.digest().equals(verified.digest) && storage.isUntouched(entry.version()))
        .isPresent();
  }

  /** Whether the newest entry describes this revision, which must be the latest. */
  boolean verify(Release latest) {
    Optional<ReleaseSnapshot> match = newest().filter(entry -> describes(entry, latest));
    verified.digest = match.map(ReleaseSnapshot::digest).orElse("");
    return match.isPresent();
  }

  /** As in Flux, an entry without an API version is trusted. */
  static boolean describes(ReleaseSnapshot entry, Release release) {
    return entry.version() == release.version()
        && (!VERIFIABLE.equals(entry.apiVersion())
            || release.digest(ociDigestOf(entry)).matches(entry.digest()));
  }

  static String ociDigestOf(ReleaseSnapshot entry) {
    return requireNonNullElse(entry.ociDigest(), "");
  }

  /** The action as which a revision's chart was rendered. */
  static Action renderedAs(ReleaseSnapshot entry) {
    return entry.version() == 1 || Action.INSTALL.toString().equals(entry.action())
        ? Action.INSTALL
        : Action.UPGRADE;
  }

  static boolean hasFailedTest(ReleaseSnapshot entry) {
    return TestResults.hasFailure(entry.testHooks());
  }

  /**
   * Whether the newest entry says that an action is under way which this revision shows to have
   * ended: Weir was killed between writing the two.
   */
  boolean lagsBehind(Release latest) {
    return List.of(Release.DEPLOYED, Release.FAILED).contains(latest.status())
        && newest()
            .filter(entry -> entry.status().startsWith("pending-") && isEntryOf(entry, latest))
            .filter(entry -> Digest.ofValues(latest.config()).matches(entry.configDigest()))
            .isPresent();
  }

  /** Recomputes every entry from the storage. */
  void catchUp(Storage storage) {
    List.copyOf(entries).forEach(entry -> storage.read(entry.version()).ifPresent(this::update));
  }

  /** Whether the revision that is deployed is one of these, as it was recorded. */
  boolean hasDeployed(Storage storage) {
    return entries.stream()
        .filter(entry -> entry.status().equals(Release.DEPLOYED))
        .anyMatch(entry ->
            storage.read(entry.version()).filter(stored -> describes(entry, stored)).isPresent());
  }

  Optional<ReleaseSnapshot> rollbackTarget(boolean ignoreTests) {
    return entries.stream()
        .skip(1)
        .filter(entry ->
            entry.status().equals(Release.DEPLOYED) || entry.status().equals(Release.SUPERSEDED))
        .filter(entry -> ignoreTests || !hasFailedTest(entry))
        .findFirst();
  }

  void add(Release release, Action action, String ociDigest) {
    entries.removeIf(entry -> entry.version() >= release.version());
    entries.addFirst(
        snapshotOf(
            release,
            action.toString(),
            ociDigest,
            Digest.ofValues(release.config()).toString(),
            null));
    store(0);
  }

  /** Recomputes the entry of a revision that was rewritten, if it has one. */
  void update(Release release) {
    revise(release, ReleaseSnapshot::action, ReleaseSnapshot::testHooks);
  }

  void uninstalling(Release release, String action) {
    revise(release, _ -> action, ReleaseSnapshot::testHooks);
  }

  /** As in Flux, a test that the filters leave out has an entry with no phase. */
  void tested(Release release, Predicate<StoredHook> selected) {
    Map<String, TestHookStatus> results = new TreeMap<>();
    for (StoredHook test : release.hooksAt(Hook.Event.TEST)) {
      TestHookStatus result =
          selected.test(test) && !test.phase().isEmpty()
              ? new TestHookStatus(
                  textOf(test.time("completed_at")), textOf(test.time("started_at")), test.phase())
              : new TestHookStatus(null, null, null);
      results.merge(test.name(), result, TestResults::worseOf);
    }
    revise(release, ReleaseSnapshot::action, _ -> results);
  }

  /** Drops what no rollback will need. */
  void cut(Policies.OnFailure policy) {
    int keep =
        rollbackTarget(policy.ignoresTests())
            .filter(_ -> policy.retryInterval().isEmpty())
            .map(target -> entries.indexOf(target) + 1)
            .orElse(WITHOUT_TARGET);
    entries.subList(Math.min(keep, entries.size()), entries.size()).clear();
    run.status().set("history", entries);
  }

  void clear() {
    entries.clear();
    run.status().set("history", null);
  }

  private void revise(
      Release release,
      Function<ReleaseSnapshot, @Nullable String> action,
      Function<ReleaseSnapshot, @Nullable Map<String, TestHookStatus>> tests) {
    for (int i = 0; i < entries.size(); i++) {
      ReleaseSnapshot entry = entries.get(i);
      if (isEntryOf(entry, release)) {
        entries.set(
            i,
            snapshotOf(
                release,
                action.apply(entry),
                ociDigestOf(entry),
                entry.configDigest(),
                tests.apply(entry)));
        store(i);
      }
    }
  }

  /** Someone may have removed the release and made another with the same numbers. */
  private static boolean isEntryOf(ReleaseSnapshot entry, Release release) {
    return entry.version() == release.version()
        && entry.lastDeployed().equals(textOf(release.time("last_deployed")));
  }

  /** Takes the place of the entry that was just made from the storage. */
  private void store(int fresh) {
    run.status().set("history", entries);
    if (fresh == 0) {
      verified.digest = entries.getFirst().digest();
    }
  }

  private static ReleaseSnapshot snapshotOf(
      Release release,
      @Nullable String action,
      String ociDigest,
      String configDigest,
      @Nullable Map<String, TestHookStatus> tests) {
    String never = Instant.EPOCH.toString();
    return new ReleaseSnapshot(
        VERIFIABLE,
        release.name(),
        release.namespace(),
        action,
        release.chart("appVersion").isEmpty() ? null : release.chart("appVersion"),
        release.chart("name"),
        release.chart("version"),
        configDigest,
        textOf(release.time("deleted")),
        release.digest(ociDigest).toString(),
        requireNonNullElse(textOf(release.time("first_deployed")), never),
        requireNonNullElse(textOf(release.time("last_deployed")), never),
        ociDigest.isEmpty() ? null : ociDigest,
        release.status(),
        tests,
        release.version());
  }

  private static @Nullable String textOf(Optional<Instant> time) {
    return time.map(instant -> instant.truncatedTo(ChronoUnit.SECONDS).toString()).orElse(null);
  }
}
