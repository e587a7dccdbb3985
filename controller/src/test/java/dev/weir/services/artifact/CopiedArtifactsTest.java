package dev.weir.services.artifact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.source.Artifact;
import dev.weir.values.tree.MemoryTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** No fault of a stored file may pass into an artifact that is made from it. */
class CopiedArtifactsTest {
  private static final ArtifactDirectory OURS = new ArtifactDirectory("Bucket", "team", "ours");
  private static final ArtifactDirectory OTHER = new ArtifactDirectory("Bucket", "team", "other");

  enum Fault {
    NONE,
    LOST,
    CUT_SHORT,
    ONE_BIT
  }

  @TempDir Path folder;
  private ArtifactStore store;
  private Artifact first;

  @BeforeEach
  void storeTheFirst() {
    store = new ArtifactStore(folder, "localhost", new ArtifactStore.Retention(Duration.ZERO, 2));
    first = put(OURS, "1");
  }

  @ParameterizedTest
  @EnumSource
  void theNextRevisionIsAsIfMadeFromNothing(Fault fault) throws IOException {
    suffer(fault);

    assertThat(put(OURS, "2").digest()).isEqualTo(put(OTHER, "2").digest());
  }

  @ParameterizedTest
  @EnumSource
  void anotherSourceCopiesOnlyAnIntactFile(Fault fault) throws IOException {
    EqualArtifacts equal = new EqualArtifacts(store);
    equal.offer("key", first);
    suffer(fault);

    assertThat(equal.copy("key", OTHER, "1").map(Artifact::digest).orElse("none"))
        .isEqualTo(fault == Fault.NONE ? first.digest() : "none");
  }

  private Artifact put(ArtifactDirectory directory, String revision) {
    return store.putTarball(
        directory,
        revision + ".tar.gz",
        revision,
        Map.of(),
        MemoryTree.ofText(Map.of("large", "text ".repeat(400_000), "small", revision)));
  }

  private void suffer(Fault fault) throws IOException {
    Path file = folder.resolve(first.path());
    FileTime written = Files.getLastModifiedTime(file);
    byte[] bytes = Files.readAllBytes(file);
    switch (fault) {
      case NONE -> {}
      case LOST -> Files.delete(file);
      case CUT_SHORT -> Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
      case ONE_BIT -> {
        bytes[bytes.length / 2] ^= 1;
        Files.setLastModifiedTime(Files.write(file, bytes), written);
      }
    }
  }
}
