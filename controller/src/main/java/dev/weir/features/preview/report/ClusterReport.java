package dev.weir.features.preview.report;

import dev.weir.features.preview.Finding;
import dev.weir.features.preview.diff.ClusterDiff;
import dev.weir.features.preview.diff.ClusterDiff.Difference;
import dev.weir.features.preview.diff.ClusterDiff.Entry;
import dev.weir.features.preview.diff.ImageChange;
import dev.weir.features.preview.report.Page.Topic;
import dev.weir.features.preview.report.Summary.ImageUse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The forms of a diff between two clusters. A line with - is of the first, one with + of the
 * second.
 */
public final class ClusterReport {
  private ClusterReport() {}

  /** Without the findings, which belong on standard error. */
  public static String text(ClusterDiff diff, boolean colour) {
    return pageOf(diff).text(colour);
  }

  public static String markdown(ClusterDiff diff) {
    List<Finding> findings = findingsOf(diff);
    List<Finding> faults =
        findings.stream().filter(one -> one.severity() == Finding.Severity.FAULT).toList();
    List<Finding> others =
        findings.stream().filter(one -> one.severity() != Finding.Severity.FAULT).toList();
    return pageOf(diff)
        .markdown(
            Page.block(FindingLines.brief(faults)),
            Page.folded(
                "Findings: " + String.join(", ", FindingLines.counts(others)),
                FindingLines.brief(others)));
  }

  public static String json(ClusterDiff diff) {
    return DiffJson.of(diff);
  }

  /** Those of both clusters, each with its cluster after the owner. */
  public static List<Finding> findingsOf(ClusterDiff diff) {
    return Stream.of(diff.first(), diff.second())
        .flatMap(side ->
            side.findings().stream()
                .map(one ->
                    new Finding(one.severity(), one.owner() + " of " + side.name(), one.message())))
        .sorted(Comparator.comparing(Finding::severity))
        .toList();
  }

  private static Page pageOf(ClusterDiff diff) {
    return new Page(
        heading(diff),
        List.of(
            new Topic("Images", images(diff)),
            new Topic("Not compared", Summary.unseen(diff.unseen(), "Differs"))),
        Summary.grouped(diff.objects().stream(), Entry::owner)
            .map(group ->
                new Page.Section(
                    group.getFirst().owner(),
                    group.stream().flatMap(entry -> linesOf(entry, diff).stream()).toList()))
            .toList());
  }

  private static Phrase heading(ClusterDiff diff) {
    List<String> counts = new ArrayList<>();
    for (Difference difference : Difference.values()) {
      int count = diff.objects(difference).size();
      String words =
          switch (difference) {
            case ONLY_IN_FIRST -> " only in the first";
            case ONLY_IN_SECOND -> " only in the second";
            case DIFFERS -> count == 1 ? " differs" : " differ";
          };
      if (count > 0) {
        counts.add(count + words);
      }
    }
    if (!diff.unseen().isEmpty()) {
      counts.add(diff.unseen().size() + " not compared");
    }
    return new Phrase()
        .quote(diff.first().name())
        .words(" (-) and ")
        .quote(diff.second().name())
        .words(" (+): " + (diff.isEmpty() ? "no differences" : String.join(", ", counts)));
  }

  static List<ImageUse> imagesOf(ClusterDiff diff) {
    return diff.objects().stream()
        .flatMap(entry -> entry.images().stream().map(one -> new ImageUse(one, entry.object())))
        .toList();
  }

  private static List<Phrase> images(ClusterDiff diff) {
    return Summary.grouped(imagesOf(diff).stream(), ImageUse::image)
        .map(group -> {
          ImageChange image = group.getFirst().image();
          Phrase phrase = new Phrase().quote(group.stream().map(ImageUse::object).toList());
          if (image.before().isEmpty()) {
            phrase.words(": none");
          } else {
            phrase.words(": ").quote(Summary.shortened(image.before()));
          }
          return phrase
              .words(" in the first, ")
              .quote(Summary.shortened(image.after()))
              .words(" in the second");
        })
        .toList();
  }

  private static List<Line> linesOf(Entry entry, ClusterDiff diff) {
    String object = DiffLines.described(entry.object(), entry.detail());
    List<Line> lines = new ArrayList<>();
    lines.add(
        switch (entry.difference()) {
          case ONLY_IN_FIRST -> new Line('-', "only in " + diff.first().name() + ": " + object);
          case ONLY_IN_SECOND -> new Line('+', "only in " + diff.second().name() + ": " + object);
          case DIFFERS -> new Line('~', "differs: " + object);
        });
    lines.addAll(DiffLines.of(entry.fields(), diff.first().name(), diff.second().name()));
    return lines;
  }
}
