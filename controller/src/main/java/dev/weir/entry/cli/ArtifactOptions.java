package dev.weir.entry.cli;

import dev.weir.clients.kube.KubeClient;
import dev.weir.entry.app.NetworkOptions;
import dev.weir.services.artifact.Artifacts;
import dev.weir.services.takeover.ArtifactDetour;
import dev.weir.values.fault.Limits;
import picocli.CommandLine.Option;

/** The flag that says how a command outside a cluster reaches its artifacts. */
final class ArtifactOptions {

  @Option(
      names = "--artifacts-url",
      paramLabel = "URL",
      description =
          "A port forward to the Service source-controller (default: the API server's service proxy).")
  String url = "";

  Artifacts.Download download(KubeClient kube, NetworkOptions network) {
    ArtifactDetour route = new ArtifactDetour(kube, url, Limits.DEFAULT);
    return artifact ->
        route.open(artifact, direct -> Artifacts.download(network.http(Limits.DEFAULT), direct));
  }
}
