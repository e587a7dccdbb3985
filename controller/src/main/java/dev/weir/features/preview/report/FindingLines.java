package dev.weir.features.preview.report;

import dev.weir.features.preview.Finding;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists findings so that one cause appears once, with the owners that it affects. */
public final class FindingLines {
  private static final Pattern PLACE = Pattern.compile("^([^\\s:]+:\\d+): ");
  private static final Pattern PATH_OF_URL = Pattern.compile("(\\w://[^/\\s]+)/\\S*[^\\s:,\")]");
  private static final Pattern CHART = Pattern.compile("\\bchart \\S+ .*?of (?=\\w+://)");

  /** In a comment. A terminal gets all. */
  private static final int MOST_OWNERS = 5;

  private FindingLines() {}

  /** Escaped for a terminal. */
  public static List<String> of(List<Finding> findings) {
    return of(findings, Integer.MAX_VALUE);
  }

  static List<String> brief(List<Finding> findings) {
    return of(findings, MOST_OWNERS);
  }

  private static List<String> of(List<Finding> findings, int mostOwners) {
    return findings.stream()
        .collect(
            Collectors.groupingBy(
                finding -> finding.severity() + causeOf(finding),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .map(group -> Escapes.message(lineOf(group, mostOwners)))
        .toList();
  }

  private static String lineOf(List<Finding> group, int mostOwners) {
    Finding first = group.getFirst();
    if (group.size() == 1) {
      return first.toString();
    }
    String owners =
        group.stream()
            .limit(mostOwners)
            .map(FindingLines::ownerOf)
            .collect(Collectors.joining(", "));
    return "%s: %d times: %s\nin %s%s"
        .formatted(
            first.severity(),
            group.size(),
            sharedBy(group),
            owners,
            group.size() > mostOwners ? " and " + (group.size() - mostOwners) + " more" : "");
  }

  private static String ownerOf(Finding finding) {
    return finding.owner()
        + PLACE
            .matcher(finding.message())
            .results()
            .map(place -> " (" + place.group(1) + ")")
            .findFirst()
            .orElse("");
  }

  /** What findings of one cause have in common. */
  static String sharedBy(List<Finding> group) {
    String first = withoutPlace(group.getFirst());
    return group.stream().map(FindingLines::withoutPlace).allMatch(first::equals)
        ? first
        : causeOf(group.getFirst());
  }

  /** The message without the place, and of a failed download with only the host. */
  static String causeOf(Finding finding) {
    String message = withoutPlace(finding);
    return finding.isFailedDownload()
        ? PATH_OF_URL.matcher(CHART.matcher(message).replaceAll("a chart of ")).replaceAll("$1/...")
        : message;
  }

  private static String withoutPlace(Finding finding) {
    return PLACE.matcher(finding.message()).replaceFirst("");
  }

  /** Such as "1 fault" and "79 unresolved". */
  static List<String> counts(List<Finding> findings) {
    return Stream.of(Finding.Severity.values())
        .flatMap(severity -> {
          long count = findings.stream().filter(one -> one.severity() == severity).count();
          boolean plural = count > 1 && severity != Finding.Severity.UNRESOLVED;
          return Stream.of(count + " " + severity + (plural ? "s" : "")).filter(_ -> count > 0);
        })
        .toList();
  }
}
