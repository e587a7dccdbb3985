package dev.weir.clients.kube;

import dev.weir.values.fault.WeirException;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.auth.ApiKeyAuth;
import io.kubernetes.client.util.ClientBuilder;
import io.kubernetes.client.util.KubeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** An API server and the credentials for it. */
public final class Connection implements AutoCloseable {
  private static final Duration CREDENTIALS_DEADLINE = Duration.ofSeconds(60);
  private static final Duration EXEC_TOKEN_LIFE = Duration.ofMinutes(5);
  static final Duration PING = Duration.ofSeconds(30);

  /** Told of every request. */
  public interface Observer {
    /** The code is 0 if there was no answer. */
    void answered(String method, int code);
  }

  /**
   * What every connection of a process shares.
   *
   * @param beforeWrite runs as each request other than a GET is about to leave, and may hold it
   *     back
   */
  public record Settings(int concurrentRequests, Observer observer, Runnable beforeWrite) {
    public static final Settings DEFAULT = new Settings(32, (_, _) -> {}, () -> {});
  }

  private final ApiClient apiClient;
  private final Transport transport;
  private final KubeClient client;

  Connection(ApiClient apiClient, Supplier<String> authorization, Settings settings) {
    this.apiClient = apiClient;
    this.transport =
        new Transport(apiClient.getHttpClient(), apiClient.getBasePath(), authorization, settings);
    this.client = new KubeClient(transport);
  }

  /** The cluster of the pod that this process runs in. */
  public static Connection inCluster(Settings settings) {
    return open("the pod's service account", ClientBuilder::cluster, settings);
  }

  /**
   * The kubeconfigs of the person who runs Weir, so they are trusted to name files and run
   * programs. Those that exist are merged.
   *
   * @param context empty for the current one
   */
  public static Connection of(List<Path> kubeconfigs, String context, Settings settings) {
    String named = kubeconfigs.stream().map(Path::toString).collect(Collectors.joining(":"));
    List<Path> files = kubeconfigs.stream().filter(Files::isRegularFile).toList();
    if (files.isEmpty()) {
      throw new WeirException("no kubeconfig at " + named + ": set KUBECONFIG or --kubeconfig");
    }
    return open(
        "kubeconfig " + named,
        () -> ClientBuilder.kubeconfig(Kubeconfigs.merge(files, context), EXEC_TOKEN_LIFE),
        settings);
  }

  /** The namespace that a context names, as {@link #of} would choose it. */
  public static Optional<String> namespaceOf(List<Path> kubeconfigs, String context) {
    return Optional.ofNullable(merged(kubeconfigs, context).getNamespace())
        .filter(namespace -> !namespace.isEmpty());
  }

  /** The name of the context that {@link #of} would choose. */
  public static String contextOf(List<Path> kubeconfigs, String context) {
    return merged(kubeconfigs, context).getCurrentContext();
  }

  private static KubeConfig merged(List<Path> kubeconfigs, String context) {
    try {
      return Kubeconfigs.merge(kubeconfigs.stream().filter(Files::isRegularFile).toList(), context);
    } catch (IOException e) {
      throw new WeirException("cannot read the kubeconfig: " + WeirException.messageOf(e), e);
    }
  }

  /** An {@code exec} plugin can wait for a browser for ever, hence the deadline. */
  private static Connection open(String what, Callable<ClientBuilder> builder, Settings settings) {
    FutureTask<ApiClient> task =
        new FutureTask<>(() -> builder.call().setPingInterval(PING).build());
    Thread.startVirtualThread(task);
    try {
      ApiClient apiClient = task.get(CREDENTIALS_DEADLINE.toSeconds(), TimeUnit.SECONDS);
      return new Connection(apiClient, () -> authorizationOf(apiClient), settings);
    } catch (ExecutionException e) {
      throw new WeirException(
          "cannot use "
              + what
              + ": "
              + WeirException.messageOf(Objects.requireNonNullElse(e.getCause(), e)),
          e);
    } catch (TimeoutException | InterruptedException e) {
      task.cancel(true);
      throw new WeirException(
          "cannot use "
              + what
              + ": its exec plugin gave no credentials in "
              + CREDENTIALS_DEADLINE.toSeconds()
              + " s; log in with it first",
          e);
    }
  }

  /** client-java adds a kubeconfig's token in its generated calls only, not in its HTTP client. */
  static String authorizationOf(ApiClient apiClient) {
    return apiClient.getAuthentication("BearerToken") instanceof ApiKeyAuth key
            && key.getApiKey() != null
        ? key.getApiKeyPrefix() + " " + key.getApiKey()
        : "";
  }

  public KubeClient client() {
    return client;
  }

  /** For client-java's leader election. */
  public ApiClient apiClient() {
    return apiClient;
  }

  @Override
  public void close() {
    transport.close();
  }
}
