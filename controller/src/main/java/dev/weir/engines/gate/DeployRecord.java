package dev.weir.engines.gate;

import static java.util.function.Predicate.not;

import dev.weir.values.tree.Digests;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the gates remember of one owner. It is stored before each step that it describes, so a kill
 * leaves it ahead of the cluster and never behind.
 *
 * @param uid of the owner; the record of an earlier one of its name counts for nothing
 * @param salt goes into each token, and is drawn anew with each change. So no approval serves
 *     twice, and a token tells nothing of a Secret
 * @param labels the owner's, when it last passed. A policy that selects these must let it leave
 * @param applied the last version that was written to its end, if that is known
 * @param begun the versions admitted since then, of which any part may be written; newest first
 * @param healthy the last versions that passed their health checks; newest first
 * @param seen the change that is at the gates
 * @param changedAt when the owner left its last healthy version, in seconds of the epoch
 */
public record DeployRecord(
    String uid,
    String salt,
    Map<String, String> labels,
    @Nullable Version applied,
    List<Version> begun,
    List<Version> healthy,
    @Nullable Pin pin,
    @Nullable Seen seen,
    long changedAt) {
  /** The present one, and the one to roll back to. */
  private static final int HEALTHY_KEPT = 2;

  /** Each is stored whole. Beyond so many failed attempts in a row, nothing is healed anyway. */
  private static final int BEGUN_KEPT = 3;

  private static final int TOKEN_LENGTH = 24;

  /** When a version was first at the gates, in seconds of the epoch. */
  public record Seen(String digest, long since) {}

  /** Whether the cluster has exactly this version. */
  public boolean isAt(Version version) {
    return begun.isEmpty() && applied != null && applied.isSameAs(version);
  }

  /** What the cluster is closest to, against which a plan is shown. */
  public Optional<Version> newest() {
    return begun.stream().findFirst().or(() -> Optional.ofNullable(applied));
  }

  /** Stands for one plan: these facts, from the version that is applied now. */
  public String tokenFor(List<?> facts) {
    return tokenOf(List.of(uid, salt, facts));
  }

  public static String tokenOf(List<?> facts) {
    return Digests.sha256(facts.toString()).substring(0, TOKEN_LENGTH);
  }

  /** Where a policy returns to after a failed health check, unless that check was of no change. */
  public Optional<Version> fallback() {
    return healthy.stream()
        .findFirst()
        .filter(last -> pin == null && newest().filter(not(last::isSameAs)).isPresent());
  }

  /** The versions whose objects must stay stored. */
  public Stream<Version> needed() {
    return Stream.of(
            Stream.ofNullable(applied),
            begun.stream(),
            healthy.stream(),
            Stream.ofNullable(pin).map(Pin::target))
        .flatMap(versions -> versions);
  }

  public DeployRecord withLabels(Map<String, String> others) {
    return new DeployRecord(uid, salt, others, applied, begun, healthy, pin, seen, changedAt);
  }

  public DeployRecord withPin(@Nullable Pin other) {
    return new DeployRecord(uid, salt, labels, applied, begun, healthy, other, seen, changedAt);
  }

  public DeployRecord seeing(Version coming, Instant now) {
    return seen != null && seen.digest.equals(coming.digest())
        ? this
        : new DeployRecord(
            uid,
            salt,
            labels,
            applied,
            begun,
            healthy,
            pin,
            new Seen(coming.digest(), now.getEpochSecond()),
            changedAt);
  }

  /** Before a change begins. Only the first since the last healthy version counts. */
  public DeployRecord changing(Instant now) {
    return healthy.stream().limit(1).anyMatch(this::isAt)
        ? new DeployRecord(
            uid, salt, labels, applied, begun, healthy, pin, seen, now.getEpochSecond())
        : this;
  }

  /** Before the first write of a version. */
  public DeployRecord beginning(Version version) {
    List<Version> all = before(version, begun, BEGUN_KEPT + 1);
    // With one of them forgotten, it is no longer known which objects are still as they were.
    return all.size() > BEGUN_KEPT
        ? new DeployRecord(uid, salt, labels, null, List.of(version), healthy, pin, seen, changedAt)
        : new DeployRecord(uid, salt, labels, applied, all, healthy, pin, seen, changedAt);
  }

  /** After the last write of the version that was begun last. */
  public DeployRecord completing(String newSalt) {
    return begun.isEmpty()
        ? this
        : new DeployRecord(
            uid, newSalt, labels, begun.getFirst(), List.of(), healthy, pin, null, changedAt);
  }

  /** After the owner has itself undone what was begun. The salt stays, so that it may try again. */
  public DeployRecord undoing() {
    return new DeployRecord(uid, salt, labels, applied, List.of(), healthy, pin, seen, changedAt);
  }

  /** After the applied version has passed its health checks. */
  public DeployRecord passing() {
    return applied == null
            || !begun.isEmpty()
            || healthy.stream().limit(1).anyMatch(applied::isSameAs)
        ? this
        : new DeployRecord(
            uid,
            salt,
            labels,
            applied,
            begun,
            before(applied, healthy, HEALTHY_KEPT),
            pin,
            seen,
            changedAt);
  }

  /** The digests that a rollback now would turn its back on. */
  public List<String> leftFor(Version target, Optional<Version> coming) {
    return Stream.concat(
            Stream.of(Stream.ofNullable(applied), begun.stream(), coming.stream())
                .flatMap(versions -> versions)
                .map(Version::digest),
            Stream.ofNullable(pin).flatMap(earlier -> earlier.left().stream()))
        .filter(not(target.digest()::equals))
        .distinct()
        .toList();
  }

  private static List<Version> before(Version first, List<Version> rest, int most) {
    return Stream.concat(Stream.of(first), rest.stream().filter(not(first::isSameAs)))
        .limit(most)
        .toList();
  }
}
