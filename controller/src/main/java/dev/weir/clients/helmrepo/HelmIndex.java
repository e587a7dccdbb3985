package dev.weir.clients.helmrepo;

import dev.weir.values.fault.Hints;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.semver.Version;
import dev.weir.values.semver.VersionRange;
import java.io.InputStream;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;

/** What it takes to choose and find a chart: a small part of a repository's index. */
public final class HelmIndex {
  /** One version of a chart. The URL may be relative to the repository's. */
  public record Entry(String version, String url, Instant created) {}

  /** A line of text for each version. Objects for them would take several times the memory. */
  private final Map<String, String> charts;

  private final long bytes;

  HelmIndex(Map<String, String> charts, long bytes) {
    this.charts = charts;
    this.bytes = bytes;
  }

  /** Streams an index in YAML or JSON, dropping entries that have no valid version or no URL. */
  public static HelmIndex read(InputStream in, Limits limits) {
    return IndexReader.read(in, limits);
  }

  static String lineOf(String version, String url, String created) {
    return version + "\t" + onOneLine(url) + "\t" + onOneLine(created) + "\n";
  }

  /** A URL means the same without its tabs and line breaks. */
  private static String onOneLine(String text) {
    return text.replace("\t", "").replace("\n", "").replace("\r", "");
  }

  private static Entry entryOf(String line) {
    String[] fields = line.split("\t", 3);
    return new Entry(fields[0], fields[1], timeOf(fields[2]));
  }

  private static Instant timeOf(String text) {
    try {
      return text.isEmpty()
          ? Instant.EPOCH
          : OffsetDateTime.parse(text.replace(' ', 'T')).toInstant();
    } catch (DateTimeParseException _) {
      return Instant.EPOCH;
    }
  }

  /** The entry with exactly this version, else the highest in the range. Empty means any stable. */
  public Entry find(String chart, String versionOrRange) {
    String lines = charts.get(chart);
    if (lines == null) {
      throw new WeirException(
          "no chart name found: '%s'%s".formatted(chart, Hints.didYouMean(chart, charts.keySet())));
    }
    Optional<String> exact =
        lines.lines().filter(line -> line.startsWith(versionOrRange + "\t")).findFirst();
    if (exact.isPresent()) {
      return entryOf(exact.get());
    }
    VersionRange range = VersionRange.parse(versionOrRange.isEmpty() ? "*" : versionOrRange);
    return lines
        .lines()
        .map(HelmIndex::entryOf)
        .filter(entry -> Version.ofTag(entry.version()).filter(range::contains).isPresent())
        .max(
            Comparator.comparing((Entry entry) -> Version.parse(entry.version()))
                .thenComparing(Entry::created))
        .orElseThrow(() ->
            new WeirException(
                "no '%s' chart with version matching '%s' found".formatted(chart, versionOrRange)));
  }

  /** Roughly the memory that it takes. */
  public long bytes() {
    return bytes;
  }
}
