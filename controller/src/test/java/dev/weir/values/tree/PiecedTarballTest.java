package dev.weir.values.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.values.fault.Limits;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PiecedTarballTest {
  private static final String CHANGED = "apps/7/file-507.yaml";
  private static final Blob CONTENT = Blob.of(new byte[] {'a'});

  @TempDir Path folder;
  private final Map<String, Blob> files = new HashMap<>();
  private final List<String> read = new ArrayList<>();

  private record Watched(String id, long size, boolean executable, Blob content, Runnable onRead)
      implements Blob {
    @Override
    public byte[] bytes() {
      onRead.run();
      return content.bytes();
    }
  }

  @BeforeEach
  void fill() {
    for (int i = 0; i < 1000; i++) {
      add(
          "apps/%d/file-%d.yaml".formatted(i % 20, i),
          ("line " + i + "\n").repeat(300).getBytes(UTF_8));
    }
    byte[] noise = new byte[700_000];
    new Random(1).nextBytes(noise);
    add("apps/7/file-507.zst", noise);
    add("empty", new byte[0]);
    add("long/" + "n".repeat(200), new byte[512]);
  }

  private void add(String path, byte[] bytes) {
    Blob blob = Blob.of(bytes);
    files.put(path, new Watched(blob.id(), blob.size(), false, blob, () -> read.add(path)));
  }

  static Stream<Arguments> changes() {
    return Stream.of(
        Arguments.of(CONTENT, Blob.of(new byte[] {'b'})),
        Arguments.of(CONTENT, Blob.of(new byte[300_000])),
        Arguments.of(CONTENT, Blob.of(CONTENT.bytes(), true)),
        Arguments.of(CONTENT, new LinkedFile(CONTENT, ".")),
        Arguments.of(new LinkedFile(CONTENT, "."), new LinkedFile(CONTENT, "..")),
        Arguments.of(new BrokenLink("a", false), new BrokenLink("a", true)),
        Arguments.of(new BrokenLink("a", false), new BrokenLink("b", false)));
  }

  @ParameterizedTest
  @MethodSource("changes")
  void givesTheSameBytesWhateverCameBefore(Blob before, Blob after) throws IOException {
    files.put(CHANGED, before);
    PiecedTarball first = writeFile();
    files.put(CHANGED, after);

    assertThat(next(first)).isEqualTo(fresh()).isNotEqualTo(Files.readAllBytes(file()));
  }

  @Test
  void followsFilesThatComeGoAndMove() throws IOException {
    PiecedTarball last = writeFile();
    Random random = new Random(2);
    for (int round = 0; round < 5; round++) {
      List<String> paths = files.keySet().stream().sorted().toList();
      files.remove(paths.get(random.nextInt(paths.size())));
      String moved = paths.get(random.nextInt(paths.size()));
      files.put(moved + ".old", files.getOrDefault(moved, CONTENT));
      files.remove(moved);
      files.put("new-" + round + "/file", CONTENT);
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      last = last.writeNext(new MemoryTree(files), out, file());
      Files.write(file(), out.toByteArray());

      assertThat(out.toByteArray()).isEqualTo(fresh());
    }
  }

  @Test
  void readsOnlyTheNeighboursOfAChange() throws IOException {
    PiecedTarball first = writeFile();
    read.clear();
    add(CHANGED, new byte[5000]);

    next(first);

    assertThat(read).contains(CHANGED).doesNotContain("apps/7/file-507.zst").hasSizeLessThan(250);
  }

  @Test
  void isOneGzipMemberAroundTheUsualTar() throws IOException {
    byte[] pieced = next(writeFile());
    byte[] whole = Tarballs.write(new MemoryTree(files));

    assertThat(firstMemberOf(pieced)).isEqualTo(firstMemberOf(whole));
    assertThat(pieced.length).isLessThan(whole.length * 11 / 10);
    assertThat(Tarballs.read(pieced, Limits.DEFAULT, "pieced").filesUnder("").keySet())
        .containsExactlyInAnyOrderElementsOf(files.keySet());
  }

  @Test
  void leavesTheDigestOfASmallTreeAsItWas() throws IOException {
    files.keySet().removeIf(path -> !path.startsWith("apps/3/"));

    assertThat(fresh()).isEqualTo(Tarballs.write(new MemoryTree(files)));
  }

  /** This reader checks the length and the CRC, and stops after one member. */
  private static byte[] firstMemberOf(byte[] gzip) throws IOException {
    try (InputStream in = new GzipCompressorInputStream(new ByteArrayInputStream(gzip))) {
      return in.readAllBytes();
    }
  }

  private Path file() {
    return folder.resolve("last.tar.gz");
  }

  private PiecedTarball writeFile() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    PiecedTarball layout = PiecedTarball.write(new MemoryTree(files), out);
    Files.write(file(), out.toByteArray());
    return layout;
  }

  private byte[] next(PiecedTarball last) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    last.writeNext(new MemoryTree(files), out, file());
    return out.toByteArray();
  }

  private byte[] fresh() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    PiecedTarball.write(new MemoryTree(files), out);
    return out.toByteArray();
  }
}
