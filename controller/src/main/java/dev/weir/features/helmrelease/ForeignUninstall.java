package dev.weir.features.helmrelease;

import dev.weir.engines.chart.Hook;
import dev.weir.services.release.Release;
import dev.weir.services.release.StoredHook;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A {@code helm uninstall} that somebody else began. Helm holds no lock, so the storage does not
 * tell whether the command was killed or is still at work.
 *
 * <p>The command is left alone while it shows signs of life. If it outlives that, it deletes the
 * objects that Weir has just written, and leaves Weir's revision standing as deployed. So the
 * revision that it was removing is looked at for a while, and another upgrade follows its end.
 */
record ForeignUninstall(StateMachine state, ReconcileContext run) {
  /** Helm deletes a release's objects within this. */
  private static final Duration QUIET = Duration.ofSeconds(20);

  private static final Duration POLL = Duration.ofSeconds(5);

  /** The revision whose uninstall was taken for dead, and how long that stays in doubt. */
  private static final class Overtaken {
    private int version;

    /** The revision whose objects the command has deleted; 0 for none. */
    private int emptied;

    private Instant until = Instant.EPOCH;
  }

  /** Ends the run while the command may be at work, unless somebody has asked for a change. */
  void awaitEnd(Release release) {
    Instant end = lastSignOfLife(release).plus(isInPreDeleteHook(release) ? timeout() : QUIET);
    Duration left = Duration.between(Instant.now(), end);
    if (!left.isPositive()
        || run.isRequested()
        || state.history().newest().flatMap(state::differenceFrom).isPresent()) {
      return;
    }
    state.storage().wakeOnChange(release.version());
    run.waker().wakeWithin(left);
    throw Failure.waiting(
        "PendingRelease",
        "somebody else is uninstalling release %s; it is restored when that ends, or at %s. If the helm command was killed, run flux reconcile to restore it now"
            .formatted(release, end.truncatedTo(ChronoUnit.SECONDS)));
  }

  /** Notes that Weir goes on as if the command were dead. */
  void overtake(Release release) {
    Overtaken overtaken = run.memory(Overtaken.class, Overtaken::new);
    overtaken.version = release.version();
    // Helm grants its timeout to the hooks before, to the deletion and to the hooks after.
    overtaken.until = Instant.now().plus(timeout().multipliedBy(3));
    run.waker().wakeWithin(POLL);
  }

  /**
   * Whether a command that was taken for dead has gone on, and no revision has been stored since.
   */
  boolean hasGoneOn() {
    Overtaken overtaken = run.memory(Overtaken.class, Overtaken::new);
    int latest = state.history().newest().orElseThrow().version();
    if (overtaken.version == 0) {
      return overtaken.emptied == latest;
    }
    Optional<Release> release = state.storage().read(overtaken.version);
    boolean hasEnded = release.stream().allMatch(Release::wasUninstalledToTheEnd);
    if (!hasEnded && Instant.now().isBefore(overtaken.until)) {
      run.waker().wakeWithin(POLL);
      return false;
    }
    overtaken.version = 0;
    boolean hasGoneOn = hasEnded || release.orElseThrow().status().equals(Release.UNINSTALLING);
    overtaken.emptied = hasGoneOn ? latest : 0;
    return hasGoneOn;
  }

  /** The application still runs then, so a long wait costs nothing. */
  private static boolean isInPreDeleteHook(Release release) {
    return release.hooksAt(Hook.Event.PRE_DELETE).stream()
        .anyMatch(hook -> hook.phase().equals(StoredHook.RUNNING));
  }

  private static Instant lastSignOfLife(Release release) {
    return Stream.concat(
            release.time("deleted").stream(),
            release.hooksAt(Hook.Event.PRE_DELETE).stream()
                .flatMap(hook -> Stream.of("started_at", "completed_at").map(hook::time))
                .flatMap(Optional::stream))
        .max(Instant::compareTo)
        .orElse(Instant.EPOCH);
  }

  private Duration timeout() {
    return state.policies().uninstall().timeout();
  }
}
