package dev.weir.values.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;

/**
 * Keeps in a tarball what is known of links, for a Weir that downloads it. It is written as PAX
 * comments, which other programs pass over: they see a linked file as a plain one, and never a link
 * that they might follow on their own disk.
 */
final class LinkNotes {
  private static final String COMMENT = "comment";
  private static final String LINKED = "weir.dev/linked-folder ";
  private static final String BROKEN = "weir.dev/broken-link ";
  private static final String EXTERNAL = "external";

  private LinkNotes() {}

  /** Notes a linked file on its own entry. */
  static void add(TarArchiveEntry file, LinkedFile linked) {
    file.addPaxHeader(COMMENT, LINKED + linked.folder());
  }

  /** Notes a link on a further entry for its directory. */
  static void add(TarArchiveEntry directory, String name, BrokenLink link) {
    directory.addPaxHeader(
        COMMENT,
        Stream.of(name, link.external() ? EXTERNAL : "", link.problem())
            .map(part -> Base64.getEncoder().encodeToString(part.getBytes(UTF_8)))
            .collect(Collectors.joining(" ", BROKEN, "")));
  }

  /** The text of an entry that is kept in memory, and so counts towards the archive's size. */
  static int sizeOf(TarArchiveEntry entry) {
    return entry.getLinkName().length() + noteOf(entry, "weir.dev/").orElse("").length();
  }

  static Blob fileOf(TarArchiveEntry file, Blob content) {
    return noteOf(file, LINKED)
        .<Blob>map(folder -> new LinkedFile(content, folder))
        .orElse(content);
  }

  /** The link that a directory's entry tells of, by its name. */
  static Optional<Map.Entry<String, BrokenLink>> linkIn(TarArchiveEntry directory) {
    return noteOf(directory, BROKEN)
        .map(note ->
            Stream.of(note.split(" ", -1))
                .map(part -> new String(Base64.getDecoder().decode(part), UTF_8))
                .toList())
        .filter(parts -> parts.size() == 3 && !parts.getFirst().matches("(?s)\\.{0,2}|.*/.*"))
        .map(parts ->
            Map.entry(parts.get(0), new BrokenLink(parts.get(2), parts.get(1).equals(EXTERNAL))));
  }

  private static Optional<String> noteOf(TarArchiveEntry entry, String prefix) {
    return Optional.ofNullable(entry.getExtraPaxHeader(COMMENT))
        .filter(note -> note.startsWith(prefix) && note.length() <= 6 * TreePath.LONGEST)
        .map(note -> note.substring(prefix.length()));
  }
}
