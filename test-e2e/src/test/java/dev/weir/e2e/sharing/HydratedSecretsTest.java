package dev.weir.e2e.sharing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code weir hydrate} with generated passwords, and with files that the real sops encrypted. */
class HydratedSecretsTest {
  private static final String TEMPLATES = "packages/greeter/charts/greeter/templates/";
  private static final String GENERATED = "rendered/greeter/secret_login.yaml";
  private static final String SOURCE = "packages/web/secret.yaml";
  private static final String RENDERED = "rendered/web/secret.yaml";
  private static final String LOCK = "rendered/web/weir.lock";
  private static final String MANIFEST = "manifests/edge/kpt-01-web.yaml";
  private static final String SECRET =
      "apiVersion: v1\nkind: Secret\nmetadata:\n  name: %s\nstringData:\n  password: %s\n";
  private static final String ONLY_DATA = "^(data|stringData)$";

  @TempDir private Path folder;
  private Path fleet;

  @BeforeEach
  void copyTheSample() {
    fleet = folder.resolve("fleet");
    Command.run("cp", "-r", Host.ROOT + "/config/samples/fleet", fleet.toString()).ok();
    Command.run("age-keygen", "-o", folder.resolve("key").toString()).ok();
    Host.write(fleet.resolve(SOURCE), SECRET.formatted("token", "hunter2"));
  }

  @Test
  void aGeneratedPasswordOutlivesACloneAChangeAndEncryption() throws IOException {
    Host.write(
        fleet.resolve(TEMPLATES + "secret.yaml"),
        SECRET.formatted("login", "p{{ randAlphaNum 24 }}"));
    hydrate().ok();
    String password = Json.yaml(read(GENERATED)).at("/stringData/password").asText();
    git("init", "-q");
    git("add", "-A");
    git("-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qm", "Hydrate");
    git("clone", "-q", ".", "../clone");
    fleet = folder.resolve("clone");
    assertThat(hydrate().ok()).isEmpty();

    encrypt(GENERATED, ONLY_DATA);
    String ciphertext = read(GENERATED);
    edit("packages/greeter/Kptfile", "audience: fleet", "audience: all");
    hydrate().ok();
    hydrate("--check").ok();
    assertThat(read(GENERATED)).isEqualTo(ciphertext);
    assertThat(read("manifests/edge/kpt-00-greeter.yaml")).contains("Hello, all", "ENC[");
    assertThat(Command.run("grep", "-r", "--exclude-dir=.git", password, fleet.toString()).out())
        .isEmpty();

    edit(TEMPLATES + "secret.yaml", "stringData:", "stringData:\n  user: admin");
    assertRefused(GENERATED, "sops decrypt -i");
    sops("decrypt", "-i", fleet.resolve(GENERATED).toString());
    assertRefused("manifests/edge/kpt-00-greeter.yaml", "plain text");
    hydrate("--clean", "manifests").ok();
    hydrate().ok();
    assertThat(read(GENERATED)).contains("user: admin", password);
  }

  @ParameterizedTest
  @ValueSource(strings = {ONLY_DATA, ".*"})
  void aFileThatWasEncryptedInRenderedIsKeptOrTheRunFails(String fields) throws IOException {
    hydrate().ok();
    encrypt(RENDERED, fields);
    String ciphertext = read(RENDERED);

    edit("packages/web/setters.yaml", "1.29", "1.30");
    hydrate().ok();
    assertThat(hydrate("--clean", "rendered").err()).contains("rendered/web: is kept");
    assertThat(read(RENDERED)).isEqualTo(ciphertext);
    assertThat(read(MANIFEST)).contains("nginx:1.30", "ENC[").doesNotContain("hunter2");

    edit(SOURCE, "hunter2", "hunter3");
    assertRefused(RENDERED, "would become plain text");
    Files.move(fleet.resolve(SOURCE), fleet.resolve("packages/web/renamed.yaml"));
    assertRefused(RENDERED, "no package writes it any more");
  }

  @ParameterizedTest
  @ValueSource(strings = {ONLY_DATA, ".*"})
  void anEncryptedManifestIsNotReplacedUnderAnyNumber(String fields) throws IOException {
    hydrate().ok();
    encrypt(MANIFEST, fields);

    assertRefused(MANIFEST, "plain text");
    Host.write(fleet.resolve("overlays/edge/kustomization.yaml"), "resources: [web]");
    assertRefused(MANIFEST, "kpt-00-web.yaml would hold as plain text");
    hydrate("--clean").ok();
    assertThat(read(MANIFEST)).contains("ENC[");
  }

  @Test
  void theCopyOfAFileThatThePackageHoldsEncryptedFollowsIt() throws IOException {
    encrypt(SOURCE, ONLY_DATA);
    hydrate().ok();
    assertThat(read(RENDERED)).contains("password: ENC[");

    Files.delete(fleet.resolve(SOURCE));

    assertThat(hydrate().ok()).contains("removed " + RENDERED);
  }

  @Test
  void aChangeRightAfterEncryptionIsNotMissed() throws IOException {
    hydrate().ok();
    assertThat(fleet.resolve(LOCK)).doesNotExist();
    encrypt(RENDERED, ONLY_DATA);

    edit(SOURCE, "hunter2", "hunter3");
    assertRefused(RENDERED, "its package has changed");

    hydrate("--clean", "manifests").ok();
    edit(SOURCE, "password: hunter3", "other: hunter2");
    assertRefused(RENDERED, "its package has changed");
    edit(SOURCE, "other:", "password:");
    assertThat(hydrate().err()).contains(RENDERED, "is taken to hold");
  }

  @Test
  void theLockHasNoDigestOfASecretThatAnotherLockShares() throws IOException {
    hydrate().ok();
    encrypt(RENDERED, ONLY_DATA);
    hydrate().ok();
    String digest = Json.yaml(read(LOCK)).at("/digests/secret.yaml").asText();

    Files.delete(fleet.resolve(LOCK));
    hydrate().ok();

    assertThat(read(LOCK)).contains("secret.yaml").doesNotContain(digest);
  }

  @Test
  void outputWithOnlyCopiedCiphertextIsNotStaleWithoutALock() throws IOException {
    encrypt(SOURCE, ONLY_DATA);
    hydrate().ok();
    Files.delete(fleet.resolve(LOCK));

    hydrate("--check").ok();
  }

  @Test
  void anEncryptedPasswordWithoutALockIsNotKept() throws IOException {
    Host.write(
        fleet.resolve(TEMPLATES + "secret.yaml"),
        SECRET.formatted("login", "p{{ randAlphaNum 24 }}"));
    hydrate().ok();
    encrypt(GENERATED, ONLY_DATA);
    Files.delete(fleet.resolve("rendered/greeter/weir.lock"));

    assertRefused(GENERATED, "needs a new value");
  }

  private void assertRefused(String file, String cause) throws IOException {
    String before = read(file);
    Command result = hydrate();
    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.err()).contains(file, cause);
    assertThat(read(file)).isEqualTo(before);
  }

  private void encrypt(String file, String fields) {
    String recipient = Command.run("age-keygen", "-y", folder + "/key").ok().strip();
    sops("encrypt", "-i", "--age", recipient, "--encrypted-regex", fields, fleet + "/" + file);
  }

  private void sops(String... arguments) {
    run(List.of("sops"), arguments).ok();
  }

  private void git(String... arguments) {
    run(List.of("git", "-C", fleet.toString()), arguments).ok();
  }

  private Command hydrate(String... arguments) {
    return run(List.of(Host.ROOT + "/bin/weir", "hydrate", "-C", fleet.toString()), arguments);
  }

  private Command run(List<String> command, String... arguments) {
    List<String> line = new ArrayList<>(command);
    line.addAll(List.of(arguments));
    return Command.run(line, Map.of("SOPS_AGE_KEY_FILE", folder + "/key"), new byte[0]);
  }

  private String read(String file) throws IOException {
    return Files.readString(fleet.resolve(file));
  }

  private void edit(String file, String old, String text) throws IOException {
    Host.write(fleet.resolve(file), read(file).replace(old, text));
  }
}
