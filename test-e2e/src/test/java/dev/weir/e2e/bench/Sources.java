package dev.weir.e2e.bench;

import static dev.weir.e2e.harness.Host.io;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Cosign;
import dev.weir.e2e.harness.GitRepo;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.ObjectStore;
import dev.weir.e2e.harness.Registry;
import dev.weir.e2e.harness.SshServer;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Large sources of each kind, with nothing that applies them. */
final class Sources {
  private static final int MEGABYTES = 20;
  private static final int TAGS = 5000;
  private static final int SIGNED = 100;

  private final Arena arena;

  private Sources(Arena arena) {
    this.arena = arena;
  }

  static void run(Arena arena) {
    Sources sources = new Sources(arena);
    sources.git();
    sources.oci();
    sources.signed();
    sources.bucket();
  }

  private void git() {
    GitRepo repo = arena.repo();
    Map<String, byte[]> files = Ballast.texts(MEGABYTES);
    Ballast.commit(repo, files);
    SshServer ssh = SshServer.shared();
    secret(
        "ssh",
        Map.of("identity", ssh.newIdentity("ed25519", ""), "known_hosts", ssh.knownHost("ecdsa")));
    String step = "Git over SSH, %d files".formatted(files.size());
    LiveObject source =
        fetch(
            step,
            "GitRepository",
            "ssh",
            "url: '%s', ref: {branch: main}, secretRef: {name: ssh}".formatted(ssh.urlOf(repo)));
    refetch(step + ", unchanged", source);
    repo.commit("new", "new");
    refetch(step + ", one more", source);
    verifyArtifact(source, files.size() + 1);

    StringBuilder tags = new StringBuilder();
    for (int i = 0; i < TAGS; i++) {
      tags.append("%s refs/tags/v1.%d.0\n".formatted(repo.sha(), i));
    }
    Host.write(repo.folder().resolve("packed-refs"), tags.toString());
    LiveObject highest =
        fetch(
            "Git over HTTP, the highest of %d tags".formatted(TAGS),
            "GitRepository",
            "semver",
            "url: '%s', ref: {semver: 1.x}".formatted(repo.url()));
    assertThat(highest.text("/status/artifact/revision"))
        .startsWith("v1.%d.0@".formatted(TAGS - 1));
  }

  private void oci() {
    Registry registry = Registry.shared();
    Map<String, String> files = texts(MEGABYTES);
    registry.pushArtifact("bench/large:latest", files);
    LiveObject source =
        fetch(
            "OCI, %d files".formatted(files.size()),
            "OCIRepository",
            "large",
            "insecure: true, url: '%s'".formatted(registry.url("bench/large")));
    verifyArtifact(source, files.size());
  }

  private void signed() {
    Registry registry = Registry.shared();
    Cosign cosign = new Cosign();
    String digest = registry.pushArtifact("bench/signed:latest", Map.of("f", cosign.publicKey()));
    cosign.sign(registry, "bench/signed@" + digest, true);
    secret("cosign", Map.of("cosign.pub", cosign.publicKey()));
    String spec =
        "insecure: true, url: '%s', verify: {provider: cosign, secretRef: {name: cosign}}"
            .formatted(registry.url("bench/signed"));
    fetch("OCI, with a cosign signature", "OCIRepository", "signed", spec)
        .awaitCondition("SourceVerified", "True");

    List<String> names = IntStream.range(0, SIGNED).mapToObj(i -> "signed-" + i).toList();
    List<ObjectNode> sources =
        names.stream()
            .map(name -> Json.documents(declaration("OCIRepository", name, spec)).getFirst())
            .toList();
    arena.record(
        "%d more sources that verify it".formatted(SIGNED),
        arena.measure(() -> {
          Bulk.apply(arena.kube(), sources);
          Bulk.await(
              arena.kube(),
              "OCIRepository",
              names,
              state -> isReady(state) && LiveObject.has(state, "SourceVerified", "True"));
        }));
  }

  private void bucket() {
    try (ObjectStore store = new ObjectStore()) {
      Map<String, String> files = texts(MEGABYTES / 5);
      files.forEach((key, text) -> store.put("fleet", key, text));
      secret(
          "s3", Map.of("accesskey", ObjectStore.ACCESS_KEY, "secretkey", ObjectStore.SECRET_KEY));
      String step = "A bucket, %d objects".formatted(files.size());
      LiveObject source =
          fetch(
              step,
              "Bucket",
              "fleet",
              "insecure: true, endpoint: '%s', bucketName: fleet, secretRef: {name: s3}"
                  .formatted(store.endpoint()));
      store.put("fleet", "new", "new");
      refetch(step + ", one more", source);
      verifyArtifact(source, files.size() + 1);
    }
  }

  /** Fails unless the artifact has its status's digest and size, and tar finds so many files. */
  static void verifyArtifact(LiveObject source, int files) {
    JsonNode artifact = source.get().at("/status/artifact");
    byte[] bytes =
        io(() -> {
          try (InputStream in = URI.create(artifact.path("url").asText()).toURL().openStream()) {
            return in.readAllBytes();
          }
        });
    byte[] hash = io(() -> MessageDigest.getInstance("SHA-256").digest(bytes));
    assertThat(artifact.path("digest").asText())
        .isEqualTo("sha256:" + HexFormat.of().formatHex(hash));
    assertThat(artifact.path("size").asLong()).isEqualTo(bytes.length);
    Path file = io(() -> Files.write(Host.folder("download").resolve("artifact.tgz"), bytes));
    String listing = Command.run("tar", "-tvzf", file.toString()).ok();
    file.toFile().delete();
    assertThat(listing.lines().filter(line -> line.startsWith("-")).count()).isEqualTo(files);
  }

  private static Map<String, String> texts(int megabytes) {
    Map<String, String> files = new HashMap<>();
    Ballast.texts(megabytes).forEach((path, bytes) -> files.put(path, new String(bytes, UTF_8)));
    return files;
  }

  private LiveObject fetch(String step, String kind, String name, String spec) {
    LiveObject source = arena.kube().object(kind, Fleet.NAMESPACE, name);
    String yaml = declaration(kind, name, spec);
    time(step, source, () -> arena.kube().apply(Fleet.NAMESPACE, yaml), _ -> true);
    return source;
  }

  private static String declaration(String kind, String name, String spec) {
    return """
    apiVersion: source.toolkit.fluxcd.io/v1
    kind: %s
    metadata: {name: %s}
    spec: {interval: 1h, %s}
    """
        .formatted(kind, name, spec);
  }

  private void refetch(String step, LiveObject source) {
    String handled = "/status/lastHandledReconcileAt";
    String before = source.text(handled);
    time(
        step,
        source,
        source::requestReconcile,
        state -> !state.at(handled).asText().equals(before));
  }

  private void time(String step, LiveObject source, Runnable act, Predicate<JsonNode> isNew) {
    arena.record(
        step, arena.measure(() -> Bulk.millisUntil(source, act, isNew.and(Sources::isReady))));
  }

  private static boolean isReady(JsonNode state) {
    if (LiveObject.has(state, "Ready", "False")) {
      throw new AssertionError("the source failed: " + state.path("status"));
    }
    return LiveObject.has(state, "Ready", "True");
  }

  private void secret(String name, Map<String, String> data) {
    ObjectNode secret =
        Json.documents("{apiVersion: v1, kind: Secret, metadata: {name: %s}}".formatted(name))
            .getFirst();
    data.forEach(secret.putObject("stringData")::put);
    arena.kube().apply(Fleet.NAMESPACE, secret);
  }
}
