package dev.weir.services.runtime;

import dev.weir.clients.kube.KubeException;
import dev.weir.engines.plan.SyncPause;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ends a run with Ready=False, and says how to go on. */
public final class Failure extends WeirException {
  enum Kind {
    RETRY,
    WAIT,
    ALERT,
    STALL,
    DENY
  }

  private final Kind kind;
  private final String reason;
  private final Optional<Duration> delay;
  private final boolean quiet;

  private Failure(
      Kind kind,
      String reason,
      String message,
      Optional<Duration> delay,
      @Nullable Throwable cause) {
    this(kind, reason, message, delay, cause, false);
  }

  private Failure(
      Kind kind,
      String reason,
      String message,
      Optional<Duration> delay,
      @Nullable Throwable cause,
      boolean quiet) {
    super(message, cause);
    this.kind = kind;
    this.reason = reason;
    this.delay = delay;
    this.quiet = quiet;
  }

  /** A Warning, and another try with backoff. */
  public static Failure retry(String reason, String message) {
    return new Failure(Kind.RETRY, reason, message, Optional.empty(), null);
  }

  /** A Normal event. The run must have observed what it waits for; a timer is only the fallback. */
  public static Failure waiting(String reason, String message) {
    return new Failure(Kind.WAIT, reason, message, Optional.empty(), null);
  }

  /** As {@link #waiting}, for a wait that somebody must end, so its event is a Warning. */
  public static Failure waitingLoudly(String reason, String message) {
    return new Failure(Kind.ALERT, reason, message, Optional.empty(), null);
  }

  /** A pause has begun during the run. It ends like a kill, and the next run tells of the pause. */
  public static Failure paused(SyncPause pause) {
    return waiting(Status.PAUSED, pause.toString());
  }

  /** Stalled: the generation is observed, and nothing runs until the next trigger. */
  public static Failure stall(String reason, String message) {
    return new Failure(Kind.STALL, reason, message, Optional.empty(), null);
  }

  /** Stalled with {@code AccessDenied}; as in Flux, the generation stays unobserved. */
  public static Failure denied(String message) {
    return new Failure(Kind.DENY, "AccessDenied", message, Optional.empty(), null);
  }

  /** Stalled on a CEL expression that does not compile. */
  public static Failure invalidCel(WeirException cause) {
    return stall(
        "InvalidCELExpression",
        "Reconciliation failed terminally due to configuration error: " + cause.getMessage());
  }

  /** Runs a step, and gives any {@link WeirException} that is not yet a failure this reason. */
  public static <T> T during(String reason, Supplier<T> step) {
    try {
      return step.get();
    } catch (Failure failure) {
      throw failure;
    } catch (WeirException e) {
      throw new Failure(Kind.RETRY, reason, messageOf(e), Optional.empty(), e);
    }
  }

  /** The same for a step without a result. */
  public static void during(String reason, Runnable step) {
    Supplier<Boolean> withResult =
        () -> {
          step.run();
          return true;
        };
    during(reason, withResult);
  }

  /** Retries at a fixed delay instead of with backoff; sooner if the fault is one that passes. */
  public Failure after(Duration fixedDelay) {
    return new Failure(kind, reason, messageOf(this), Optional.of(fixedDelay), getCause(), quiet);
  }

  /** The same failure under the name that another kind has for it. */
  public Failure withReason(String other) {
    return new Failure(kind, other, messageOf(this), delay, getCause(), quiet);
  }

  /**
   * The same failure for a case in which Flux sends no event: it is stored as a Normal one, and
   * reaches no Alert.
   */
  public Failure quietly() {
    return new Failure(kind, reason, messageOf(this), delay, getCause(), true);
  }

  public String reason() {
    return reason;
  }

  public boolean isStalled() {
    return kind == Kind.STALL || kind == Kind.DENY;
  }

  public boolean isWaiting() {
    return kind == Kind.WAIT;
  }

  boolean isPause() {
    return isWaiting() && reason.equals(Status.PAUSED);
  }

  boolean isQuiet() {
    return quiet;
  }

  Kind kind() {
    return kind;
  }

  Optional<Duration> delay() {
    return delay;
  }

  boolean isTransient() {
    return KubeException.behind(this).filter(KubeException::isTransient).isPresent();
  }
}
