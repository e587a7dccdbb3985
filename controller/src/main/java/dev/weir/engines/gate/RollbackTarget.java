package dev.weir.engines.gate;

import dev.weir.values.fault.WeirException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Chooses the version that {@code weir rollback} returns to. */
public final class RollbackTarget {
  private static final int SHORTEST_HASH = 6;

  private RollbackTarget() {}

  /**
   * The version for a request. One that the owner never had has no digest.
   *
   * @param to a revision, its tag, or the start of its hash; empty for the last healthy one
   * @param healthy newest first
   */
  public static Version choose(String to, List<Version> healthy, DeployRecord record) {
    if (to.isEmpty()) {
      Pin pin = record.pin();
      return healthy.stream()
          .filter(version -> !record.isAt(version))
          .filter(version -> pin == null || !pin.left().contains(version.digest()))
          .findFirst()
          .orElseThrow(() ->
              new WeirException(
                  "no earlier healthy revision is on record; name a commit by its whole hash with --to"));
    }
    return healthy.stream()
        .filter(version -> names(to, version.revision()))
        .findFirst()
        .or(() ->
            Optional.of(new Version("", to))
                .filter(_ -> to.matches("(.*[:@])?([0-9a-f]{40}|[0-9a-f]{64})")))
        .orElseThrow(() ->
            new WeirException(
                "\"%s\" is none of the healthy revisions on record (%s); name one of them, or a commit by its whole hash"
                    .formatted(
                        to,
                        healthy.stream()
                            .map(Version::revision)
                            .distinct()
                            .collect(Collectors.joining(", ")))));
  }

  private static boolean names(String text, String revision) {
    String hash = revision.substring(revision.lastIndexOf(':') + 1);
    String start = text.substring(text.lastIndexOf(':') + 1);
    return revision.equals(text)
        || revision.startsWith(text + "@sha256:")
        || (revision.contains(":") && start.length() >= SHORTEST_HASH && hash.startsWith(start));
  }
}
