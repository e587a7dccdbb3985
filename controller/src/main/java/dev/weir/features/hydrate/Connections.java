package dev.weir.features.hydrate;

import dev.weir.clients.http.Http;
import dev.weir.clients.oci.OciClient;
import dev.weir.engines.kpt.Outside;
import dev.weir.engines.kustomize.Remotes;
import dev.weir.services.pull.ChartRepositories;
import dev.weir.services.pull.HelmIndexes;
import dev.weir.values.fault.Limit;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A pipeline's ways out of its package. A package may be rendered several times, so downloads are
 * kept.
 */
public final class Connections implements Outside {
  private final FunctionRuntime runtime;
  private final Remotes remotes;
  private final Supplier<Http> http;
  private final Map<List<String>, byte[]> charts = new HashMap<>();
  private final Map<String, byte[]> files = new HashMap<>();

  /** {@code http} is called only when a chart must be pulled: most pipelines need no network. */
  public Connections(FunctionRuntime runtime, Remotes remotes, Supplier<Http> http) {
    this.runtime = runtime;
    this.remotes = remotes;
    this.http = http;
  }

  @Override
  public Exit runFunction(String image, String input) {
    return runtime.run(image, input);
  }

  @Override
  public byte[] chart(String repository, String name, String version) {
    return charts.computeIfAbsent(
        List.of(repository, name, version), _ -> pull(repository, name, version));
  }

  private byte[] pull(String repository, String name, String version) {
    Http client = http.get();
    return new ChartRepositories(client, new OciClient(client), new HelmIndexes(client))
        .anonymous(repository, Duration.ofSeconds(client.limits().get(Limit.REMOTE_SECONDS)))
        .find(name, version)
        .archive()
        .get();
  }

  @Override
  public byte[] file(String url) {
    return files.computeIfAbsent(url, _ -> remotes.file(url).bytes());
  }
}
