package dev.weir.entry.app;

import dev.weir.clients.git.GitClient;
import dev.weir.clients.http.Http;
import dev.weir.features.source.Sources;
import dev.weir.services.artifact.ArtifactStore;
import dev.weir.services.artifact.Artifacts;
import dev.weir.services.memory.MemoryBudget;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of sources and their artifacts. */
final class SourceOptions {
  @Mixin NetworkOptions network = new NetworkOptions();

  @Option(
      names = "--storage-addr",
      paramLabel = "ADDR",
      description = "Where artifacts are served (default: ${DEFAULT-VALUE}).")
  String storageAddr = ":9090";

  @Option(
      names = "--storage-adv-addr",
      paramLabel = "HOST[:PORT]",
      description = "The address in the URLs of artifacts (default: that of --storage-addr).")
  String storageAdvAddr = "";

  @Option(
      names = "--storage-path",
      paramLabel = "DIR",
      description = "The folder for artifacts and Git repositories. Nothing in it needs to last.")
  Path storagePath = Path.of(System.getProperty("java.io.tmpdir"), "weir");

  @Option(
      names = "--artifact-retention-ttl",
      paramLabel = "DURATION",
      converter = DurationOption.class,
      description = "How long a superseded artifact is kept (default: 1m).")
  Duration retentionTtl = Duration.ofMinutes(1);

  @Option(
      names = "--artifact-retention-records",
      paramLabel = "N",
      description = "How many artifacts of one source are kept (default: ${DEFAULT-VALUE}).")
  int retentionRecords = 2;

  Artifacts.Route route = Artifacts.Route.DIRECT;

  Sources sources(Limits limits, MemoryBudget memory) {
    try {
      Files.createDirectories(storagePath);
    } catch (IOException e) {
      throw new WeirException("--storage-path: cannot create " + storagePath + ": " + e, e);
    }
    Http http = network.http(limits);
    ArtifactStore store =
        new ArtifactStore(
            storagePath, advertised(), new ArtifactStore.Retention(retentionTtl, retentionRecords));
    Artifacts artifacts =
        new Artifacts(store, http, Runtime.getRuntime().maxMemory() / 8, route, memory);
    return new Sources(http, new GitClient(storagePath, http), store, artifacts);
  }

  private String advertised() {
    if (!storageAdvAddr.isEmpty()) {
      return storageAdvAddr;
    }
    if (!storageAddr.matches("(0\\.0\\.0\\.0|\\[::])?:\\d+")) {
      return storageAddr;
    }
    try {
      return InetAddress.getLocalHost().getHostName() + storageAddr.replaceFirst(".*:", ":");
    } catch (UnknownHostException _) {
      return "localhost" + storageAddr.replaceFirst(".*:", ":");
    }
  }
}
