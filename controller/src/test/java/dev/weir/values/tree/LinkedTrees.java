package dev.weir.values.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.values.fault.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Sources with symbolic links, for tests. A file whose text is {@code -> target} is a link. */
public final class LinkedTrees {
  private LinkedTrees() {}

  public static Tree of(Map<String, String> files) {
    return of(files, Limits.DEFAULT);
  }

  public static Tree of(Map<String, String> files, Limits limits) {
    Map<String, Blob> blobs = new HashMap<>();
    files.forEach((path, text) ->
        blobs.put(
            path,
            text.startsWith("-> ")
                ? new SymbolicLink(text.substring(3))
                : Blob.of(text.getBytes(UTF_8))));
    return Links.follow(blobs, limits);
  }

  /** Writes the same on disk. */
  public static Path write(Path folder, Map<String, String> files) throws IOException {
    for (Map.Entry<String, String> file : files.entrySet()) {
      Path path = folder.resolve(file.getKey());
      Files.createDirectories(path.getParent());
      if (file.getValue().startsWith("-> ")) {
        Files.createSymbolicLink(path, Path.of(file.getValue().substring(3)));
      } else {
        Files.writeString(path, file.getValue());
      }
    }
    return folder;
  }

  public static String text(Tree tree, String path) {
    return new String(tree.file(path).orElseThrow().bytes(), UTF_8);
  }
}
