package dev.weir.features.kustomization;

import dev.weir.api.kustomize.HistoryEntry;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.SyncDigest;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a run found, kept in the newest entry of {@code status.history} so that a restart need not
 * find it again. One that is outdated, or that cannot be read, only costs those requests.
 *
 * @param auditDue when every object is to be dry-run anyway
 * @param applied a {@link SyncDigest}
 * @param healthy a {@link Readiness#digest}; empty if there is none
 */
record Checkpoint(Instant auditDue, String applied, String healthy) {
  static final String KEY = "weir.dev/checkpoint";

  private static final Pattern FORM = Pattern.compile("(\\d{1,11})/(\\w+)/(\\w*)");

  /**
   * In an owner's first run of a process: its checkpoint, if that still holds and is taken over.
   */
  static Optional<Checkpoint> resume(Target target, SyncDigest sync, List<HistoryEntry> history) {
    ReconcileContext run = target.run();
    Optional<Checkpoint> resumed =
        of(history, Instant.now(), run.settings().auditInterval())
            .filter(
                stored -> target.isAudit() && !run.isRequested() && sync.resume(stored.applied));
    resumed.map(Checkpoint::auditDue).ifPresent(target::postponeAudit);
    return resumed;
  }

  /** Puts what a successful run has found into its status. */
  static void store(Target target, SyncDigest sync, String healthy) {
    Status status = target.run().status();
    Optional<Checkpoint> found =
        sync.current().map(applied -> new Checkpoint(target.auditDue(), applied, healthy));
    status.set("history", History.with(status.get("history"), found));
  }

  /** The stored one, if its audit is yet to come, and no later than the interval allows. */
  static Optional<Checkpoint> of(List<HistoryEntry> history, Instant now, Duration auditInterval) {
    return history.stream()
        .findFirst()
        .map(entry -> FORM.matcher(entry.metadata().getOrDefault(KEY, "")))
        .filter(Matcher::matches)
        .map(parts ->
            new Checkpoint(
                Instant.ofEpochSecond(Long.parseLong(parts.group(1))),
                parts.group(2),
                parts.group(3)))
        .filter(found ->
            found.auditDue.isAfter(now) && !found.auditDue.isAfter(now.plus(auditInterval)));
  }

  String text() {
    return auditDue.getEpochSecond() + "/" + applied + "/" + healthy;
  }
}
