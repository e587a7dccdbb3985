package dev.weir.entry.cli;

import dev.weir.entry.app.UiServer;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "ui-server",
    description = "Serves the console to people who sign in by OIDC, as the chart runs it.",
    footer = {
      "%nExample:",
      "  weir ui-server --url https://weir.example.com \\",
      "    --oidc-issuer-url https://id.example.com --oidc-client-id weir \\",
      "    --oidc-client-secret-file client-secret"
    })
final class UiServerCommand implements Callable<Integer> {
  @Mixin UiServer server = new UiServer();

  @Override
  public Integer call() throws InterruptedException {
    server.run();
    return Weir.OK;
  }
}
