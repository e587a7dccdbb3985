package dev.weir.e2e.harness;

import static dev.weir.e2e.harness.Host.io;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A new key pair of the real cosign, which signs with no outside service. */
public final class Cosign {
  private final Path folder = Host.folder("cosign");

  public Cosign() {
    run("generate-key-pair", "--output-key-prefix=" + folder.resolve("cosign"));
  }

  public String publicKey() {
    return io(() -> Files.readString(folder.resolve("cosign.pub")));
  }

  public void sign(Registry registry, String reference, boolean asBundle) {
    run(
        "sign",
        "--yes",
        "--key=" + folder.resolve("cosign.key"),
        "--tlog-upload=false",
        "--use-signing-config=false",
        "--new-bundle-format=" + asBundle,
        registry.host() + "/" + reference);
  }

  /** A request for any other host than loopback would end at the proxy. */
  private void run(String... arguments) {
    try (Site proxy = new Site(exchange -> Site.answer(exchange, 403, ""))) {
      List<String> line = Stream.concat(Stream.of("cosign"), Stream.of(arguments)).toList();
      Map<String, String> environment =
          Map.of(
              "COSIGN_PASSWORD",
              "",
              "HOME",
              folder.toString(),
              "HTTPS_PROXY",
              proxy.url(),
              "HTTP_PROXY",
              proxy.url(),
              "NO_PROXY",
              "localhost");
      Command.run(line, environment, new byte[0]).ok();
    }
  }
}
