package dev.weir.entry.app;

import dev.weir.services.runtime.Election;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.tree.Digests;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The flags of leader election. */
final class ElectionOptions {
  @Option(
      names = "--enable-leader-election",
      arity = "0..1",
      fallbackValue = "true",
      description = "Reconcile only while holding a Lease, so that several replicas can run.")
  boolean enabled;

  @Option(
      names = "--leader-election-pod",
      paramLabel = "NAME",
      description = "This process's pod, which gets the label weir.dev/leader when it leads.")
  String pod = "";

  @Option(
      names = "--leader-election-lease-duration",
      converter = DurationOption.class,
      paramLabel = "DURATION",
      description = "How long a standby waits for a silent leader (default: 35s).")
  Duration leaseDuration = Duration.ofSeconds(35);

  @Option(
      names = "--leader-election-renew-deadline",
      converter = DurationOption.class,
      paramLabel = "DURATION",
      description = "How long the leader tries to renew before it exits (default: 30s).")
  Duration renewDeadline = Duration.ofSeconds(30);

  @Option(
      names = "--leader-election-retry-period",
      converter = DurationOption.class,
      paramLabel = "DURATION",
      description = "The pause between attempts at the Lease (default: 2s).")
  Duration retryPeriod = Duration.ofSeconds(2);

  /** Each shard has a lease of its own, named as Flux names them. The chart does the same sum. */
  static String leaseName(String selector) {
    String shard = selector.isEmpty() ? "" : "-" + Digests.sha256(selector).substring(0, 8);
    return "weir-leader-election" + shard;
  }

  Optional<Election.Terms> terms(Key lease) {
    if (!enabled) {
      return Optional.empty();
    }
    // A leader notices its loss up to a retry period and a deadline after it last renewed.
    if (!retryPeriod.isPositive()
        || renewDeadline.compareTo(retryPeriod.multipliedBy(2)) < 0
        || leaseDuration.compareTo(renewDeadline.plus(retryPeriod)) <= 0) {
      throw new WeirException(
          "--leader-election-renew-deadline must be at least twice --leader-election-retry-period,"
              + " and --leader-election-lease-duration longer than the two together");
    }
    return Optional.of(new Election.Terms(lease, pod, leaseDuration, renewDeadline, retryPeriod));
  }
}
