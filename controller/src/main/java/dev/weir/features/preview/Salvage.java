package dev.weir.features.preview;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engines.kustomize.Kustomize;
import dev.weir.features.preview.Trace.Omission;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.BrokenLink;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Builds a Kustomization without the parts that fail, so that an old fault does not hide a change
 * beside it or below it. The faults are still reported.
 */
final class Salvage {
  private static final int MOST_OMISSIONS = 20;
  private static final Pattern PLACE =
      Pattern.compile(
          "(?:failed to decode Kubernetes YAML from )?([^:\\n]+)(?::\\d+)*: (?:\\w+ \"([^\"\\n]+)\" not found)?");

  private Salvage() {}

  static List<RenderedObject> build(
      Attempt attempt, Tree source, Function<Tree, List<RenderedObject>> build) {
    Tree files = source;
    for (int omitted = 0; ; omitted++) {
      try {
        return build.apply(files);
      } catch (WeirException fault) {
        Omission part = causeOf(WeirException.messageOf(fault), files).orElse(null);
        if (part == null || omitted == MOST_OMISSIONS || !attempt.omit(part, fault)) {
          throw fault;
        }
        files = without(part, files);
      }
    }
  }

  private static Optional<Omission> causeOf(String message, Tree files) {
    if (message.contains("variable not set")) {
      return Optional.of(new Omission.Variables());
    }
    Matcher place = PLACE.matcher(message);
    if (!place.lookingAt()) {
      return Optional.empty();
    }
    String path = TreePath.confine(place.group(1));
    if (files.file(path).filter(file -> !(file instanceof BrokenLink)).isEmpty()) {
      return Optional.empty();
    }
    return Kustomize.FILE_NAMES.contains(TreePath.name(path))
        ? Optional.ofNullable(place.group(2)).map(name -> new Omission.Resource(path, name))
        : Optional.of(new Omission.File(path));
  }

  private static Tree without(Omission part, Tree files) {
    return switch (part) {
      case Omission.Variables() -> files;
      case Omission.File(String path) -> new Edited(files, path, Blob.of(new byte[0]));
      case Omission.Resource(String path, String name) -> {
        String text = new String(files.file(path).orElseThrow().bytes(), UTF_8);
        // The line stays, so that the places in other messages do too.
        String item = "(?m)^[ \\t]*- +[\"']?" + Pattern.quote(name) + "[\"']?[ \\t]*(#.*)?$";
        yield new Edited(files, path, Blob.of(text.replaceAll(item, "").getBytes(UTF_8)));
      }
    };
  }

  /** A tree in which one file has another content. */
  private record Edited(Tree tree, String edited, Blob content) implements Tree {
    @Override
    public Optional<Blob> file(String path) {
      return path.equals(edited) ? Optional.of(content) : tree.file(path);
    }

    @Override
    public Optional<List<Tree.Entry>> list(String path) {
      return tree.list(path);
    }
  }
}
