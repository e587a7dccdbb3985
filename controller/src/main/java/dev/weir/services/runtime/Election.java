package dev.weir.services.runtime;

import dev.weir.clients.kube.Connection;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import io.kubernetes.client.extended.leaderelection.LeaderElectionConfig;
import io.kubernetes.client.extended.leaderelection.LeaderElector;
import io.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import io.kubernetes.client.openapi.ApiException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Competes for a Lease, so that one of several processes reconciles. */
public final class Election implements AutoCloseable {
  /**
   * The flags of an election.
   *
   * @param pod the pod that this process runs in; may be empty
   */
  public record Terms(
      Key lease,
      String pod,
      Duration leaseDuration,
      Duration renewDeadline,
      Duration retryPeriod) {}

  private final Terms terms;
  private final Log log;
  private final String identity;
  private final LeaderElector elector;
  private final LeaderLabel label;
  private volatile boolean leading;
  private volatile boolean closing;
  private volatile String lastFailure = "";

  public Election(Connection connection, Terms terms, WriteFence fence, Log log) {
    this.terms = terms;
    this.log = log;
    this.label = new LeaderLabel(connection.client(), terms, log);
    // A pod runs one container at a time, so one that restarts may take its lease straight back.
    this.identity = terms.pod().isEmpty() ? "weir_" + UUID.randomUUID() : terms.pod();
    LeaseLock lock =
        new LeaseLock(
            terms.lease().namespace(), terms.lease().name(), identity, connection.apiClient());
    elector =
        new LeaderElector(
            new LeaderElectionConfig(
                new FencedLock(lock, fence),
                terms.leaseDuration(),
                terms.renewDeadline(),
                terms.retryPeriod()),
            this::report);
  }

  /**
   * Returns at once. {@code lost} must end the process, since runs in progress cannot be stopped.
   */
  public void enter(Runnable won, Runnable lost) {
    Runnable campaign =
        () -> {
          try {
            elector.run(() -> lead(won), () -> {}, holder -> noticeHolder(holder, lost));
          } catch (RuntimeException e) {
            report(e);
          } finally {
            lose("it could not be renewed", lost);
          }
        };
    log.info("standing by for the lease " + terms.lease());
    Thread.ofPlatform().name("election").daemon().start(campaign);
  }

  /** Hands the lease on. Call it last: the next leader may begin at once. */
  @Override
  public void close() {
    closing = true;
    elector.close();
  }

  private void lead(Runnable won) {
    leading = true;
    log.info("became the leader, with lease " + terms.lease());
    won.run();
    Thread.startVirtualThread(label::take);
  }

  /** The elector alone would go on until its deadline, beside the new leader. */
  private void noticeHolder(@Nullable String holder, Runnable lost) {
    if (leading && !identity.equals(holder)) {
      lose("its holder is now " + holder, lost);
    }
  }

  private void lose(String why, Runnable lost) {
    if (!closing) {
      log.error("lost the lease " + terms.lease() + "; stopping", why);
      lost.run();
    }
  }

  private void report(Throwable fault) {
    if (fault instanceof TimeoutException) {
      // Usual for the first attempt of a process that is still loading its classes.
      log.info("no answer about the lease " + terms.lease() + " in time");
      return;
    }
    String message =
        fault instanceof ApiException refusal && refusal.getCode() != 0
            ? "the API server answered " + refusal.getCode() + ": " + refusal.getResponseBody()
            : WeirException.messageOf(fault).lines().findFirst().orElse("");
    if (!closing && !message.equals(lastFailure)) {
      log.error("cannot read or write the lease " + terms.lease(), message);
    }
    lastFailure = message;
  }
}
