package dev.weir.services.artifact;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.LocalServer;
import dev.weir.api.source.Artifact;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.Mirrors;
import dev.weir.clients.http.ProxySettings;
import dev.weir.clients.http.Request;
import dev.weir.clients.http.Response;
import dev.weir.services.memory.MemoryBudget;
import dev.weir.values.fault.Limits;
import dev.weir.values.tree.MemoryTree;
import dev.weir.values.tree.Tarballs;
import dev.weir.values.tree.Tree;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArtifactsTest {
  private static final ArtifactDirectory SHELF =
      new ArtifactDirectory("GitRepository", "team", "app");
  private static final Tree TREE = MemoryTree.ofText(Map.of("a.yaml", "a"));
  private static final Http HTTP = new Http(ProxySettings.NONE, Mirrors.NONE, Limits.DEFAULT);

  @TempDir Path folder;
  final AtomicInteger downloads = new AtomicInteger();
  ArtifactStore store;
  Artifact artifact;

  @AutoClose
  final LocalServer server =
      new LocalServer(exchange -> {
        downloads.incrementAndGet();
        new ArtifactServer(store).handle(exchange);
      });

  @BeforeEach
  void produce() {
    store = storeAt("own", server.address());
    artifact = store.putTree(SHELF, "sha256:1.tar.gz", "main@sha1:1", Map.of(), TREE);
  }

  private ArtifactStore storeAt(String name, String address) {
    return new ArtifactStore(
        folder.resolve(name), address, new ArtifactStore.Retention(Duration.ofMinutes(1), 2));
  }

  private static Artifacts opener(ArtifactStore store) {
    return new Artifacts(store, HTTP, 1 << 20, Artifacts.Route.DIRECT, MemoryBudget.ofHeap());
  }

  private Path fileOf(Artifact stored) {
    return folder.resolve("own").resolve(stored.path());
  }

  @Test
  void theProducerGetsItsOwnTreeBackAndAfterARestartReadsTheDisk() {
    assertThat(opener(store).open(artifact)).isSameAs(TREE);
    assertThat(opener(storeAt("own", "moved")).open(artifact).filesUnder(""))
        .containsOnlyKeys("a.yaml");
    assertThat(downloads).hasValue(0);
  }

  @Test
  void anotherShardDownloadsOnce() {
    Artifacts shard = opener(storeAt("other", "other"));
    assertThat(shard.open(artifact)).isSameAs(shard.open(artifact));
    assertThat(downloads).hasValue(1);
    byte[] stored = shard.read(artifact, InputStream::readAllBytes);
    assertThat(stored).isEqualTo(Tarballs.write(TREE));
  }

  @Test
  void aDownloadWithAnotherDigestIsRefusedAndNotRemembered() throws IOException {
    Artifacts shard = opener(storeAt("other", "other"));
    Files.write(fileOf(artifact), Tarballs.write(MemoryTree.ofText(Map.of())));
    assertThatThrownBy(() -> shard.open(artifact)).hasMessageContaining("digest mismatch");
    Files.write(fileOf(artifact), Tarballs.write(TREE));
    assertThat(shard.open(artifact).file("a.yaml")).isPresent();
  }

  @Test
  void aLostArtifactIsUnavailableAndItsSourceIsTold() throws IOException {
    AtomicInteger rebuilds = new AtomicInteger();
    store.whenLost(SHELF, rebuilds::incrementAndGet);
    Files.delete(fileOf(artifact));
    for (ArtifactStore consumer : List.of(store, storeAt("other", "other"))) {
      assertThatThrownBy(() -> opener(consumer).open(artifact))
          .isInstanceOf(ArtifactUnavailableException.class);
    }
    assertThat(rebuilds).hasValue(1);
  }

  @Test
  void aFailedWriteLeavesTheOldFile() {
    ArtifactStore.Content broken =
        out -> {
          out.write(1);
          throw new IOException("No space left on device");
        };
    assertThatThrownBy(() -> store.put(SHELF, "sha256:1.tar.gz", "r", Map.of(), broken))
        .hasMessageContainingAll("--storage-path", "No space");
    assertThat(store.holds(artifact)).isTrue();
    assertThat(fileOf(artifact).getParent().toFile().list()).hasSize(1);
  }

  @Test
  void ageRemovesASupersededFileButNeverTheCurrentOne() throws IOException {
    Artifact next = store.putTree(SHELF, "2.tar.gz", "main@sha1:2", Map.of(), TREE);
    store.collect(next);
    assertThat(fileOf(artifact)).exists();
    Files.setLastModifiedTime(fileOf(artifact), FileTime.fromMillis(0));
    Files.setLastModifiedTime(fileOf(next), FileTime.fromMillis(0));
    store.collect(next);
    assertThat(fileOf(artifact)).doesNotExist();
    assertThat(fileOf(next)).exists();
  }

  @Test
  void servesNothingButArtifacts() throws IOException {
    Files.writeString(folder.resolve("outside"), "");
    Files.writeString(store.scratch(SHELF), "");
    for (String path :
        List.of(
            "",
            "gitrepository/team/app",
            "gitrepository/team/app/.download",
            "gitrepository%2F..%2F..%2Foutside")) {
      try (Response response =
          HTTP.send(
              Request.get(server.url() + "/" + path), Deadline.after(Duration.ofMinutes(1)))) {
        assertThat(response.status()).as(path).isEqualTo(404);
      }
    }
  }
}
