package dev.weir.entry.app;

import dev.weir.clients.kube.Connection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say which cluster to talk to. */
public final class ClusterOptions {
  private static final Path POD_NAMESPACE =
      Path.of("/var/run/secrets/kubernetes.io/serviceaccount/namespace");

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description =
          "The kubeconfig (default: $KUBECONFIG, the pod's service account, or ~/.kube/config).")
  @Nullable Path kubeconfig;

  @Option(
      names = "--context",
      paramLabel = "NAME",
      description = "The kubeconfig's context (default: its current one).")
  String context = "";

  /** Whether a flag names a cluster. */
  public boolean isNamed() {
    return kubeconfig != null || !context.isEmpty();
  }

  public Connection connect(Connection.Settings settings) {
    return kubeconfigs()
        .map(files -> Connection.of(files, context, settings))
        .orElseGet(() -> Connection.inCluster(settings));
  }

  /** The namespace that kubectl would take without {@code -n}. */
  public String defaultNamespace() {
    return kubeconfigs()
        .map(files -> Connection.namespaceOf(files, context).orElse("default"))
        .orElseGet(ClusterOptions::ownNamespace);
  }

  /** The name of the kubeconfig's context; empty in a pod that has none. */
  public Optional<String> contextName() {
    return kubeconfigs().map(files -> Connection.contextOf(files, context));
  }

  /** Empty for the pod's service account. */
  private Optional<List<Path>> kubeconfigs() {
    Optional<List<Path>> named =
        Optional.ofNullable(kubeconfig)
            .map(List::of)
            .or(() ->
                environment("KUBECONFIG")
                    .map(paths -> Stream.of(paths.split(":", -1)).map(Path::of).toList()));
    return named.isPresent() || environment("KUBERNETES_SERVICE_HOST").isPresent()
        ? named
        : Optional.of(List.of(Path.of(System.getProperty("user.home"), ".kube", "config")));
  }

  /** The namespace that Weir runs in. */
  static String ownNamespace() {
    return environment("RUNTIME_NAMESPACE")
        .orElseGet(() -> {
          try {
            return Files.readString(POD_NAMESPACE).strip();
          } catch (IOException _) {
            return "flux-system";
          }
        });
  }

  private static Optional<String> environment(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
  }
}
