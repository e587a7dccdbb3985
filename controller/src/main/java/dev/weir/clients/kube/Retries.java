package dev.weir.clients.kube;

import dev.weir.values.fault.WeirException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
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
  private static final int ATTEMPTS_ON_BROKEN_CONNECTIONS = 4;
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
    return passes ? Optional.of(USUAL) : Optional.empty();
  }

  /**
   * The same for no answer. A connection that broke is tried again, as another API server may be
   * behind the address. A server that is not there, not trusted or out of time is not.
   */
  static Optional<Duration> afterSilence(int attempt, IOException fault) {
    boolean lasts =
        fault instanceof InterruptedIOException
            || fault instanceof ConnectException
            || fault instanceof NoRouteToHostException
            || fault instanceof UnknownHostException
            || fault instanceof SSLHandshakeException
            || fault instanceof SSLPeerUnverifiedException;
    return lasts || attempt >= ATTEMPTS_ON_BROKEN_CONNECTIONS
        ? Optional.empty()
        : Optional.of(USUAL.dividedBy(4).multipliedBy(1L << (attempt - 1)));
  }
}
