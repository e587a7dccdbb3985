package dev.weir.engines.kustomize;

import dev.weir.values.fault.Hints;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.BrokenLink;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The directory of a kustomization, from which the paths and URLs in it are followed. */
final class Folder {
  /**
   * The tree being built, or a remote one.
   *
   * @param name tells repositories apart; empty for the tree being built
   */
  private record Repository(Tree tree, String name, UnaryOperator<String> display) {}

  private final Build build;
  private final Repository repository;
  private final String path;
  private final Provenance provenance;
  private final @Nullable Folder includer;

  private Folder(
      Build build,
      Repository repository,
      String path,
      Provenance provenance,
      @Nullable Folder includer) {
    this.build = build;
    this.repository = repository;
    this.path = path;
    this.provenance = provenance;
    this.includer = includer;
  }

  static Folder root(Build build, Tree tree, String path, UnaryOperator<String> display) {
    return new Folder(build, new Repository(tree, "", display), path, Provenance.ROOT, null);
  }

  Build build() {
    return build;
  }

  Provenance provenance() {
    return provenance;
  }

  String name() {
    return TreePath.name(path);
  }

  /** How messages name an entry of this directory; the directory itself for the empty name. */
  String show(String name) {
    return repository.display.apply(TreePath.join(path, name));
  }

  boolean exists() {
    return repository.tree.isDirectory(path);
  }

  /** The names in this directory. Listing makes a build depend on them all: for errors only. */
  List<String> namesForHint() {
    return namesIn(path);
  }

  static boolean isHttp(String reference) {
    return reference.regionMatches(true, 0, "http://", 0, 7)
        || reference.regionMatches(true, 0, "https://", 0, 8);
  }

  Optional<Source> localFile(String reference) {
    return TreePath.resolve(path, reference)
        .flatMap(found ->
            repository
                .tree
                .file(found)
                .map(blob -> Source.file(blob, repository.display.apply(found), build)));
  }

  /** The file, local or remote, that an entry names. */
  Source file(Config entry, String reference) {
    if (isHttp(reference)) {
      Blob blob = fetch(entry, reference, () -> build.remotes().file(reference));
      return Source.file(blob, withoutSecrets(reference), build);
    }
    return localFile(reference)
        .orElseThrow(() ->
            isDirectory(reference)
                ? entry.error("\"" + reference + "\" is a directory, but a file is needed")
                : notFound(entry, "file", reference));
  }

  Source file(Config entry) {
    return file(entry, entry.text());
  }

  boolean isDirectory(String reference) {
    return TreePath.resolve(path, reference).filter(repository.tree::isDirectory).isPresent();
  }

  /** The directory, local or in another repository, that an entry names. */
  Folder directory(Config entry, String noun) {
    String reference = entry.text();
    if (reference.isEmpty()) {
      throw entry.error(entry.field() + " is empty");
    }
    Optional<GitBase> base = GitBase.parse(reference);
    if (base.isPresent() && (reference.contains(":") || !isDirectory(reference))) {
      return remote(entry, base.get());
    }
    if (!isDirectory(reference)) {
      refuseBrokenLink(reference);
      throw localFile(reference).isPresent()
          ? entry.error("%s \"%s\" is a file, but must be a directory".formatted(noun, reference))
          : notFound(entry, noun, reference);
    }
    if (reference.startsWith("/")) {
      throw entry.error("%s \"%s\" must be a relative path".formatted(noun, reference));
    }
    return enter(entry, repository, TreePath.resolve(path, reference).orElseThrow());
  }

  private Folder remote(Config entry, GitBase base) {
    String reference = entry.text();
    String directory =
        TreePath.resolve("", base.directory())
            .orElseThrow(() -> entry.error("the path in the URL leads out of its repository"));
    Tree tree = fetch(entry, reference, () -> build.remotes().repository(base));
    String url = withoutSecrets(base.repository());
    String ref = base.ref().isEmpty() ? "" : "?ref=" + base.ref();
    Repository other = new Repository(tree, url + ref, inside -> url + "//" + inside + ref);
    if (!tree.isDirectory(directory)) {
      throw new Folder(build, other, "", provenance, null)
          .notFound(entry, "in " + url + ref + ", the directory", directory);
    }
    return enter(entry, other, directory);
  }

  private static <T> T fetch(Config entry, String url, Supplier<T> fetch) {
    try {
      return fetch.get();
    } catch (WeirException e) {
      String shown = withoutSecrets(url);
      String cause = WeirException.messageOf(e);
      throw entry.error("cannot fetch " + (cause.startsWith(shown) ? "" : shown + ": ") + cause);
    }
  }

  private static String withoutSecrets(String url) {
    return url.replaceFirst("(?<=://)(?!git@)[^/]*@", "")
        .replaceAll("(?<=[?&])(?!ref=|version=)([^=&]*)=[^&]*", "$1=***");
  }

  private Folder enter(Config entry, Repository other, String named) {
    String directory = Kustomize.realDirectory(other.tree, named);
    int depth = 1;
    for (Folder outer = this; outer != null; outer = outer.includer) {
      depth++;
      if (outer.repository.name.equals(other.name)
          && (directory.isEmpty() || (outer.path + "/").startsWith(directory + "/"))) {
        throw entry.error(
            outer.path.equals(directory)
                ? "cycle: \"%s\" is already being built".formatted(withoutSecrets(entry.text()))
                : "cycle: \"%s\" contains %s, and a kustomization may not include a directory above it"
                    .formatted(withoutSecrets(entry.text()), outer.show("")));
      }
    }
    build.limits().check(Limit.KUSTOMIZE_DEPTH, depth, entry.location());
    return new Folder(build, other, directory, provenance.follow(entry.text()), this);
  }

  private void refuseBrokenLink(String reference) {
    TreePath.resolve(path, reference)
        .ifPresent(found -> BrokenLink.refuseOnTheWayTo(repository.tree, found));
  }

  private WeirException notFound(Config entry, String noun, String reference) {
    refuseBrokenLink(reference);
    String problem =
        TreePath.resolve(path, reference).isEmpty()
            ? "leads out of the source"
            : "not found" + correction(reference);
    return entry.error("%s \"%s\" %s".formatted(noun, withoutSecrets(reference), problem));
  }

  /** Suggests a path that exists: with names spelled a little differently, or one level off. */
  private String correction(String reference) {
    String slashed = reference.replace('\\', '/');
    return respelled(slashed)
        .or(() -> Optional.of("../" + slashed).filter(this::leadsSomewhere))
        .or(() -> Optional.of(slashed.replaceFirst("^\\.\\./", "")).filter(this::leadsSomewhere))
        .map(found -> " (did you mean \"" + found + "\"?)")
        .orElse("");
  }

  private Optional<String> respelled(String reference) {
    String[] names = reference.split("/", -1);
    String directory = reference.startsWith("/") ? "" : path;
    for (int i = 0; i < names.length; i++) {
      List<String> siblings = namesIn(directory);
      if (!siblings.contains(names[i]) && !names[i].matches("\\.{0,2}")) {
        String withExtension = names[i] + ".yaml";
        names[i] =
            siblings.contains(withExtension)
                ? withExtension
                : Hints.closest(names[i], siblings).orElse(names[i]);
      }
      directory = TreePath.resolve(directory, names[i]).orElse("");
    }
    return Optional.of(String.join("/", names)).filter(this::leadsSomewhere);
  }

  private boolean leadsSomewhere(String reference) {
    return !reference.isEmpty() && (isDirectory(reference) || localFile(reference).isPresent());
  }

  private List<String> namesIn(String directory) {
    return repository.tree.list(directory).orElse(List.of()).stream()
        .map(Tree.Entry::name)
        .toList();
  }
}
