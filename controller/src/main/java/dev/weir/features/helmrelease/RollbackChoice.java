package dev.weir.features.helmrelease;

import dev.weir.services.release.Release;
import dev.weir.values.fault.WeirException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/** Chooses the revision in Helm's storage that {@code weir rollback} returns to. */
final class RollbackChoice {
  /**
   * What the choice needs of a revision.
   *
   * @param restored the revision that it is a rollback to
   */
  record Revision(
      int number, String chartVersion, String content, boolean hasWorked, OptionalInt restored) {
    static Revision of(Release release) {
      return new Revision(
          release.version(),
          release.chart("version"),
          release.contentDigest(),
          release.hasWorked(),
          release.restored());
    }
  }

  private RollbackChoice() {}

  /**
   * Gives the revision's number.
   *
   * @param to a revision's number or a chart version; empty for the last that has worked
   * @param revisions newest first
   */
  static int choose(String to, List<Revision> revisions) {
    List<Revision> worked = revisions.stream().filter(Revision::hasWorked).toList();
    if (worked.isEmpty()) {
      throw new WeirException("no revision that has worked is in Helm's storage");
    }
    Revision latest = revisions.getFirst();
    List<Revision> others =
        worked.stream()
            .filter(one -> !latest.hasWorked || !one.content.equals(latest.content))
            .toList();
    if (to.isEmpty()) {
      // A second rollback goes further back, and not forth to what the first has left.
      int limit = originOf(latest, revisions);
      return others.stream()
          .filter(one -> one.number < limit)
          .findFirst()
          .orElseThrow(() ->
              new WeirException(
                  "no earlier revision that has worked is in Helm's storage, which has "
                      + listOf(worked)))
          .number;
    }
    return worked.stream()
        .filter(one -> to.equals(Integer.toString(one.number)))
        .findFirst()
        .or(() -> withChart(to, others))
        .or(() -> withChart(to, worked))
        .orElseThrow(() ->
            new WeirException(
                "\"%s\" is none of the revisions that have worked: %s; name one by its number or its chart version"
                    .formatted(to, listOf(worked))))
        .number;
  }

  private static int originOf(Revision latest, List<Revision> revisions) {
    int origin = latest.number;
    for (Revision revision : revisions) {
      if (revision.number == origin) {
        origin = Math.min(origin, revision.restored.orElse(origin));
      }
    }
    return origin;
  }

  /** The digest that an OCI chart's version ends in may be left out. */
  private static Optional<Revision> withChart(String version, List<Revision> revisions) {
    return revisions.stream()
        .filter(
            one -> one.chartVersion.equals(version) || one.chartVersion.startsWith(version + "+"))
        .findFirst();
  }

  private static String listOf(List<Revision> revisions) {
    return revisions.stream()
        .map(one -> "%d (chart %s)".formatted(one.number, one.chartVersion))
        .collect(Collectors.joining(", "));
  }
}
