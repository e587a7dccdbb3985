package dev.weir.values.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Programs;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TarballsTest {
  private static final String LONG = "d/" + "é".repeat(90) + ".yaml";
  private static final Tree TREE =
      new MemoryTree(
          Map.of(
              "a.txt",
              Blob.of("text".getBytes(UTF_8)),
              "a/run.sh",
              Blob.of("true".getBytes(UTF_8), true),
              LONG,
              Blob.of(new byte[0])));

  @TempDir Path folder;

  @Test
  void tarReadsWhatIsWrittenDepthFirstWithPlainModes() throws IOException {
    Files.write(folder.resolve("t.tgz"), Tarballs.write(TREE));
    String listing =
        Programs.run(folder, "tar", "--utc", "--quoting-style=literal", "-tvzf", "t.tgz").ok();
    assertThat(listing.replaceAll(" +", " ").lines())
        .containsExactly(
            "drwxr-x--- 0/0 0 1970-01-01 00:00 .",
            "drwxr-x--- 0/0 0 1970-01-01 00:00 a",
            "-rwx------ 0/0 4 1970-01-01 00:00 a/run.sh",
            "-rw------- 0/0 4 1970-01-01 00:00 a.txt",
            "drwxr-x--- 0/0 0 1970-01-01 00:00 d",
            "-rw------- 0/0 0 1970-01-01 00:00 " + LONG);
  }

  @Test
  void aTreeThatWasReadBackGivesTheSameBytes() {
    byte[] archive = Tarballs.write(TREE);
    assertThat(Tarballs.write(read(archive, Limits.DEFAULT))).isEqualTo(archive);
  }

  @Test
  void readsWhatTarWroteAndFollowsSymbolicLinks() throws IOException {
    Programs.write(folder, Map.of("in/a/b.yaml", "b"));
    Files.createSymbolicLink(folder.resolve("in/link"), Path.of("a/b.yaml"));
    Programs.run(folder, "tar", "-C", "in", "-czf", "t.tgz", ".").ok();
    assertThat(read(Files.readAllBytes(folder.resolve("t.tgz")), Limits.DEFAULT).filesUnder(""))
        .containsOnlyKeys("a/b.yaml", "link");
  }

  @Test
  void refusesEntriesThatPointElsewhere() throws IOException {
    for (String name : new String[] {"../x", "a/../../x", "/x", "a\\b"}) {
      assertRefused(archive(TarConstants.LF_NORMAL, name), Limits.DEFAULT, "not a plain relative");
    }
    assertRefused(archive(TarConstants.LF_LINK, "x"), Limits.DEFAULT, "hard link");
    assertRefused(archive(TarConstants.LF_NORMAL, "a", "a/b"), Limits.DEFAULT, "both a file");
  }

  @Test
  void refusesArchivesPastALimit() throws IOException {
    byte[] archive = Tarballs.write(TREE);
    assertRefused(archive, Limits.DEFAULT.with(Limit.ENTRIES, 2), "--max-entries");
    assertRefused(archive, Limits.DEFAULT.with(Limit.UNPACKED_BYTES, 7), "--max-unpacked-bytes");
    assertRefused(archive(TarConstants.LF_NORMAL, "n".repeat(4097)), Limits.DEFAULT, "is too long");
  }

  @Test
  void refusesAHugeHeaderBeforeHoldingIt() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes))) {
      TarArchiveEntry entry = new TarArchiveEntry("a");
      entry.addPaxHeader("comment", "x".repeat(100_000));
      tar.putArchiveEntry(entry);
      tar.closeArchiveEntry();
    }
    assertRefused(bytes.toByteArray(), Limits.DEFAULT, "header of an entry is too long");
  }

  @Test
  void aLargeFileFailsOnlyWhoeverReadsIt() {
    Tree tree = read(Tarballs.write(TREE), Limits.DEFAULT.with(Limit.FILE_BYTES, 3));
    assertThat(tree.file(LONG).orElseThrow().bytes()).isEmpty();
    assertThatThrownBy(tree.file("a.txt").orElseThrow()::bytes)
        .hasMessageContainingAll("a.txt", "--max-file-bytes");
  }

  @Test
  void aDamagedArchiveIsReadOrRefusedButNeverCrashes() {
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 300; i++) {
      byte[] archive = Tarballs.write(TREE);
      archive[random.nextInt(archive.length)] = (byte) random.nextInt();
      try {
        read(archive, Limits.DEFAULT);
      } catch (WeirException _) {
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  private static Tree read(byte[] archive, Limits limits) {
    return Tarballs.read(archive, limits, "t.tgz");
  }

  private static void assertRefused(byte[] archive, Limits limits, String message) {
    assertThatThrownBy(() -> read(archive, limits))
        .isInstanceOf(WeirException.class)
        .hasMessageContainingAll("t.tgz", message);
  }

  private static byte[] archive(byte type, String... names) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes))) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
      for (String name : names) {
        tar.putArchiveEntry(new TarArchiveEntry(name, type, true));
        tar.closeArchiveEntry();
      }
    }
    return bytes.toByteArray();
  }
}
