package dev.weir.features.preview.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.features.preview.Hierarchy;
import dev.weir.features.preview.OwnerNode;
import dev.weir.values.fault.WeirException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Writes a file for each owner, straight into one folder. It replaces and deletes only files of its
 * own.
 */
public final class OwnerFiles {
  private static final String HEADER =
      "# Written by weir render, with Secret values masked. Not for applying.\n";

  private OwnerFiles() {}

  public static void write(Hierarchy hierarchy, Path folder) {
    Map<String, String> files = new TreeMap<>();
    for (OwnerNode unit : hierarchy.units().values()) {
      files.merge(HierarchyReport.fileName(unit), HierarchyReport.yaml(unit), String::concat);
    }
    try {
      List<Path> earlier = ownFilesIn(Files.createDirectories(folder));
      for (String name : files.keySet()) {
        Path file = folder.resolve(name);
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS) && !earlier.contains(file)) {
          throw new WeirException(
              file + " was not written by weir render; remove it, or choose another --output-dir");
        }
      }
      for (Path file : earlier) {
        Files.delete(file);
      }
      for (Map.Entry<String, String> file : files.entrySet()) {
        Files.writeString(
            folder.resolve(file.getKey()), HEADER + file.getValue(), StandardOpenOption.CREATE_NEW);
      }
    } catch (IOException e) {
      throw new WeirException(folder + ": cannot be written: " + e, e);
    }
  }

  private static List<Path> ownFilesIn(Path folder) throws IOException {
    List<Path> own = new ArrayList<>();
    try (Stream<Path> children = Files.list(folder)) {
      for (Path file :
          children
              .filter(child -> Files.isRegularFile(child, LinkOption.NOFOLLOW_LINKS))
              .toList()) {
        try (InputStream in = Files.newInputStream(file)) {
          if (new String(in.readNBytes(HEADER.length()), UTF_8).equals(HEADER)) {
            own.add(file);
          }
        }
      }
    }
    return own;
  }
}
