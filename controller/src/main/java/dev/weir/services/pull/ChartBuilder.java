package dev.weir.services.pull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.source.HelmChartSpec;
import dev.weir.engines.chart.ChartLoader;
import dev.weir.engines.chart.ChartMetadata;
import dev.weir.engines.chart.HelmValues;
import dev.weir.services.pull.ChartException.Reason;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.semver.Version;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.BrokenLink;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.BlankCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Plans the chart of one HelmChart. Its methods throw {@link ChartException}.
 *
 * <p>The version must be Flux's to the letter, or taking over a cluster would upgrade its releases.
 *
 * @param wanted the version or range to take from a repository
 */
public record ChartBuilder(HelmChartSpec spec, String wanted, long generation, Limits limits) {
  private static final int REVISION_DIGITS = 12;

  public ChartBuilder(HelmChartSpec spec, long generation, Limits limits) {
    this(spec, spec.version(), generation, limits);
  }

  /** Plans the chart that had this version, whatever the range and the generation are now. */
  public static ChartBuilder repeating(String version, HelmChartSpec spec, Limits limits) {
    String generation = version.replaceFirst(".*[+.]", "");
    if (valuesFilesOf(spec).isEmpty() || !generation.matches("\\d{1,18}")) {
      return new ChartBuilder(spec, version, 0, limits);
    }
    // The suffix has replaced any "v" and build metadata, which a range overlooks too.
    String range = "=" + version.replaceFirst("\\+.*", "");
    return new ChartBuilder(spec, range, Long.parseLong(generation), limits);
  }

  public ChartPlan from(ChartRepository repository) {
    ChartRepository.Published published =
        Reason.PULL.during(() -> repository.find(spec.chart(), wanted));
    String version = Reason.REFERENCE.during(() -> versionOf(published.version(), ""));
    return new ChartPlan(
        published.name(), version, () -> Reason.PULL.during(() -> pull(published, version)));
  }

  /**
   * The chart at {@code spec.chart} in a Git repository or bucket.
   *
   * @param revision the source's, such as {@code main@sha1:...}
   * @param repositories opens the repository of a dependency by its URL
   */
  public ChartPlan from(
      Tree source, String revision, Function<String, ChartRepository> repositories) {
    String path = TreePath.confine(spec.chart());
    ChartFiles files = Reason.REFERENCE.during(() -> ChartFiles.at(source, path, limits));
    ChartMetadata metadata = files.chart().metadata();
    String hash =
        revision.substring(Math.max(revision.lastIndexOf(':'), revision.lastIndexOf('/')) + 1);
    String suffix =
        spec.reconcileStrategy().equals("Revision")
            ? hash.substring(0, Math.min(REVISION_DIGITS, hash.length()))
            : "";
    String version = versionOf(metadata.version(), suffix);
    Optional<Blob> archive = source.file(path);
    return new ChartPlan(
        metadata.name(),
        version,
        () -> {
          if (archive.isEmpty()) {
            new Dependencies(
                    source,
                    source.realFolderOf(TreePath.join(path, "Chart.yaml")),
                    repositories,
                    limits)
                .addTo(files);
          } else if (suffix.isEmpty() && valuesFiles().isEmpty()) {
            return new ChartPlan.Result(archive.get().bytes(), false, List.of());
          }
          return pack(files, version, source);
        });
  }

  private ChartPlan.Result pull(ChartRepository.Published published, String version) {
    byte[] archive = published.archive().get();
    String name = published.name() + "-" + published.version() + ".tgz";
    if (valuesFiles().isEmpty()) {
      // A login page or a broken upload must not replace the chart in service.
      ChartLoader.fromArchive(archive, name, limits);
      return new ChartPlan.Result(archive, false, List.of());
    }
    ChartFiles files = ChartFiles.ofArchive(archive, name, limits);
    return pack(files, version, files.tree());
  }

  private ChartPlan.Result pack(ChartFiles files, String version, Tree valuesRoot) {
    List<String> merged = Reason.VALUES_FILES.during(() -> replaceValues(files, valuesRoot));
    if (!version.equals(files.chart().metadata().version())) {
      files.setVersion(version);
    }
    return new ChartPlan.Result(Reason.PACKAGE.during(() -> files.pack(limits)), true, merged);
  }

  /** Gives the files that it merged. With none, the chart keeps its own values. */
  private List<String> replaceValues(ChartFiles files, Tree root) {
    List<String> merged = new ArrayList<>();
    ObjectNode values = HelmValues.empty();
    for (String name : valuesFiles()) {
      BrokenLink.refuseOnTheWayTo(root, TreePath.confine(name));
      Optional<Blob> file = root.file(TreePath.confine(name));
      if (file.isPresent()) {
        boolean published = spec.sourceRef().kind().equals("HelmRepository");
        BlankCheck blanks =
            published
                ? BlankCheck.CHART_VALUES
                : HelmValues.checkFor(TreePath.confine(name), root::file);
        values =
            HelmValues.merge(values, HelmValues.read(file.get().bytes(), name, limits, blanks));
        merged.add(name);
      } else if (!spec.ignoreMissingValuesFiles()) {
        throw new WeirException(
            "no values file found at path '%s' (from the root of the %s)"
                .formatted(
                    name, spec.sourceRef().kind().equals("HelmRepository") ? "chart" : "source"));
      }
    }
    if (!values.isEmpty()) {
      files.put("values.yaml", HelmValues.write(values, limits));
    }
    return merged;
  }

  private List<String> valuesFiles() {
    return valuesFilesOf(spec);
  }

  private static List<String> valuesFilesOf(HelmChartSpec spec) {
    List<String> names = spec.valuesFiles();
    return names.size() == 1 && TreePath.confine(names.getFirst()).equals("values.yaml")
        ? List.of()
        : names;
  }

  /** A suffix replaces any build metadata, and normalises the version. */
  private String versionOf(String original, String revision) {
    List<String> suffix = new ArrayList<>();
    if (!revision.isEmpty()) {
      suffix.add(revision);
    }
    if (!valuesFiles().isEmpty()) {
      suffix.add(Long.toString(generation));
    }
    return suffix.isEmpty()
        ? original
        : Version.parse(original).toString().replaceFirst("\\+.*", "")
            + "+"
            + String.join(".", suffix);
  }
}
