package dev.weir.engines.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.ParseCache;
import java.util.List;
import java.util.function.UnaryOperator;

/** Builds kustomizations. It keeps nothing between builds, so threads may share one. */
public final class Kustomize {
  /** The names that a kustomization file may have. */
  public static final List<String> FILE_NAMES =
      List.of("kustomization.yaml", "kustomization.yml", "Kustomization");

  private final ParseCache files;
  private final Remotes remotes;
  private final UnaryOperator<String> display;

  /**
   * What a build gave.
   *
   * @param objects in the order of {@code kustomize build}; the caller may change them
   * @param usedRemotes whether the result depends on more than the tree
   */
  public record Result(List<Manifest> objects, List<String> warnings, boolean usedRemotes) {}

  /** The limits in force are those of {@code files}. */
  public Kustomize(ParseCache files, Remotes remotes) {
    this(files, remotes, path -> path.isEmpty() ? "." : path);
  }

  private Kustomize(ParseCache files, Remotes remotes, UnaryOperator<String> display) {
    this.files = files;
    this.remotes = remotes;
    this.display = display;
  }

  /** The same engine, with messages that show a path of the tree in another way. */
  public Kustomize showingPaths(UnaryOperator<String> display) {
    return new Kustomize(files, remotes, display);
  }

  /** Where the paths of a kustomization start: behind any symbolic link to its directory. */
  public static String realDirectory(Tree tree, String directory) {
    return FILE_NAMES.stream()
        .map(name -> TreePath.join(directory, name))
        .filter(file -> tree.file(file).isPresent())
        .findFirst()
        .map(tree::realFolderOf)
        .orElse(directory);
  }

  /** Builds the kustomization in a directory of the tree. */
  public Result build(Tree tree, String directory) {
    Build build = new Build(files, remotes);
    return run(
        build, Kustomization.in(Folder.root(build, tree, realDirectory(tree, directory), display)));
  }

  /**
   * Builds a directory as if it held {@code root}, which is left unchanged, in the file {@code
   * fileName}. Messages give the line of parts that were parsed from that file, and the field of
   * those that were added. As in Flux, unknown fields of {@code root} are no error.
   */
  public Result build(Tree tree, String directory, String fileName, JsonNode root) {
    Build build = new Build(files, remotes);
    Folder folder = Folder.root(build, tree, directory, display);
    return run(
        build,
        Kustomization.of(folder, fileName, Config.warning(root, folder.show(fileName), build)));
  }

  /**
   * Begins to build an overlay on the kustomization in {@code base}, as if {@code root} stood in
   * the file {@code file} and listed that directory first.
   */
  public Draft overlay(Tree tree, String base, String file, JsonNode root) {
    Build build = new Build(files, remotes);
    Folder folder = Folder.root(build, tree, TreePath.parent(file), display);
    return new Draft(
        build,
        Kustomization.in(Folder.root(build, tree, realDirectory(tree, base), display)),
        Kustomization.of(
            folder, TreePath.name(file), Config.warning(root, display.apply(file), build)));
  }

  private static Result run(Build build, Kustomization root) {
    BuildMetadata metadata = BuildMetadata.of(root.config());
    return finish(build, root, metadata, new Hierarchy(build, metadata).gather(root));
  }

  static Result finish(Build build, Kustomization root, BuildMetadata metadata, Layer layer) {
    Resources resources = layer.resources();
    NameHashes.append(resources);
    NameReferences.follow(resources, layer.fields());
    layer.vars().substitute(resources, layer.fields(), build);
    List<Manifest> objects = Output.of(resources, root.config(), metadata, build);
    return new Result(objects, build.warnings(), build.usedRemotes());
  }
}
