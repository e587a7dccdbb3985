package dev.weir.e2e.console;

import dev.weir.e2e.harness.Daemon;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A running oidc-provider. {@code provider.ts} says what its settings are. */
final class OidcProvider implements AutoCloseable {
  private final Daemon daemon;

  /** The settings are in YAML. */
  OidcProvider(String settings) {
    Path file =
        Host.write(Host.folder("oidc").resolve("settings.json"), Json.yaml(settings).toString());
    Path script = Host.ROOT.resolve("controller/console/test/provider.ts");
    daemon = new Daemon(List.of("node", script.toString(), file.toString()), Map.of());
    daemon.awaitReady(() -> daemon.log().contains("the provider is listening"));
  }

  @Override
  public void close() {
    daemon.close();
  }
}
