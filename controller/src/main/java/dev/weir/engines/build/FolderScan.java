package dev.weir.engines.build;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.kustomize.Kustomize;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.memory.MemoryMeter;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.BrokenLink;
import dev.weir.values.tree.LinkedFile;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.Dialect;
import dev.weir.values.yaml.Yaml;
import dev.weir.values.yaml.YamlException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The resources of a folder that has no kustomization file. */
final class FolderScan {
  private static final String NO_KIND = ": not a Kubernetes object, as it has no kind";

  /**
   * A file, or a folder with a kustomization.
   *
   * @param identity the same for a link and for what it leads to
   */
  private record Found(String relative, String identity, boolean linked) {}

  private final Workspace files;
  private final String root;
  private final List<Found> found = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final List<String> skipped = new ArrayList<>();
  private int entries;

  private FolderScan(Workspace files, String root) {
    this.files = files;
    this.root = root;
  }

  static FolderScan of(Workspace files, String directory) {
    FolderScan scan = new FolderScan(files, directory);
    scan.walk("");
    return scan;
  }

  /** Relative to the folder. What a link leads to is listed once, by its own name if it can be. */
  List<String> resources() {
    Set<String> listed = new HashSet<>();
    found.stream().filter(each -> !each.linked).forEach(each -> listed.add(each.identity));
    List<String> resources = new ArrayList<>();
    for (Found each : found) {
      if (!each.linked || listed.add(each.identity)) {
        resources.add("./" + each.relative);
      }
    }
    return resources;
  }

  /** Links out of the source, such as a build tool's {@code result}. */
  List<String> warnings() {
    return warnings;
  }

  /** By their paths in the source. */
  List<String> skipped() {
    return skipped;
  }

  private void walk(String folder) {
    for (Tree.Entry entry : files.tree().list(TreePath.join(root, folder)).orElse(List.of())) {
      files.limits().check(Limit.ENTRIES, ++entries, files.show(root));
      String relative = TreePath.join(folder, entry.name());
      String path = TreePath.join(root, relative);
      if (entry.directory() && files.kustomizationsIn(path).isEmpty()) {
        walk(relative);
      } else if (entry.directory()) {
        String real = Kustomize.realDirectory(files.tree(), path);
        found.add(new Found(relative, "/" + real, !real.equals(path)));
      } else if (path.endsWith(".yaml") || path.endsWith(".yml")) {
        requireObjects(path);
        Optional<Blob> file = files.tree().file(path);
        found.add(
            new Found(
                relative,
                file.map(Blob::id).orElse(path),
                file.orElse(null) instanceof LinkedFile));
      } else {
        if (entry.brokenLink()) {
          passOver(path);
        }
        skipped.add(files.show(path));
      }
    }
  }

  private void passOver(String link) {
    BrokenLink.refuseInPlaceOfFolder(files.tree(), link);
    if (files.tree().file(link).orElse(null) instanceof BrokenLink external) {
      warnings.add(external.problem());
    }
  }

  private void requireObjects(String path) {
    Optional<Location> list =
        files
            .tree()
            .file(path)
            .flatMap(blob -> files.parses().leadingListOfLargeFile(blob, files.show(path)));
    if (list.isPresent()) {
      throw stray(list.get() + NO_KIND);
    }
    try {
      for (JsonNode document :
          MemoryMeter.current().scratch(() -> files.documents(path, Dialect.KUSTOMIZE))) {
        if (!(document.isContainerNode() && document.isEmpty()) && !document.hasNonNull("kind")) {
          throw stray(Yaml.location(files.show(path), document) + NO_KIND);
        }
      }
    } catch (YamlException e) {
      throw stray(WeirException.messageOf(e));
    }
  }

  private WeirException stray(String fault) {
    return new WeirException("failed to decode Kubernetes YAML from " + fault)
        .withContext(
            "\"%s\" has no kustomization.yaml, so every .yaml file below it is applied; if this one"
                    .formatted(files.show(root))
                + " is not meant to be, list it in .sourceignore or add a kustomization.yaml");
  }
}
