package dev.weir.clients.kube;

import dev.weir.values.fault.WeirException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** Which failures of a request pass by themselves, and how long to wait before the next attempt. */
final class Retries {
  static final int ATTEMPTS = 10;
  private static final int ATTEMPTS_ON_ABSENCE = 4;
  private static final int LONGEST_SECONDS = 10;
  private static final Duration USUAL = Duration.ofSeconds(1);

  /** What the API server passes on while etcd elects a leader or one of its members restarts. */
  private static final Pattern ETCD_ELECTION =
      Pattern.compile(
          "etcdserver: (leader changed|no leader|not leader|request timed out|too many requests|server stopped)"
              + "|raft proposal dropped|^rpc error: code = Unavailable");

  private Retries() {}

  /** The pause after the given attempt, counted from 1, was refused. Empty to give up. */
  static Optional<Duration> afterRefusal(
      int attempt, KubeException refusal, @Nullable String retryAfter) {
    if (attempt >= ATTEMPTS || (refusal.code() != 429 && refusal.code() < 500)) {
      return Optional.empty();
    }
    if (retryAfter != null && retryAfter.matches("\\d{1,9}")) {
      return Optional.of(
          Duration.ofSeconds(Math.min(Integer.parseInt(retryAfter), LONGEST_SECONDS)));
    }
    boolean passes =
        refusal.code() == 429
            || retryAfter != null
            || ETCD_ELECTION.matcher(WeirException.messageOf(refusal)).find();
    if (passes) {
      return Optional.of(USUAL);
    }
    return refusal.code() == 502 || refusal.code() == 503
        ? afterAbsence(attempt)
        : Optional.empty();
  }

  /**
   * The same for no answer. A server that is unknown, untrusted or out of time is not tried again.
   */
  static Optional<Duration> afterSilence(int attempt, IOException fault) {
    boolean lasts =
        fault instanceof InterruptedIOException
            || fault instanceof UnknownHostException
            || fault instanceof SSLPeerUnverifiedException
            || (fault instanceof SSLHandshakeException
                && !(fault.getCause() instanceof IOException));
    return lasts ? Optional.empty() : afterAbsence(attempt);
  }

  /** Another API server may be behind the address, but if none is, the run should soon say so. */
  private static Optional<Duration> afterAbsence(int attempt) {
    return attempt >= ATTEMPTS_ON_ABSENCE
        ? Optional.empty()
        : Optional.of(USUAL.dividedBy(4).multipliedBy(1L << (attempt - 1)));
  }
}
