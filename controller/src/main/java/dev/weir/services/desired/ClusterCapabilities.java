package dev.weir.services.desired;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.clients.kube.Discovery;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.chart.Capabilities;
import dev.weir.engines.chart.KubeVersion;
import dev.weir.services.cluster.BatchedReads;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What charts see of a cluster as {@code .Capabilities}. One serves every thread. */
public final class ClusterCapabilities {
  /** By a cluster's discovery, of which there is one for each set of credentials. */
  private final Cache<Discovery, KubeVersion> versions =
      Caffeine.newBuilder().weakKeys().expireAfterWrite(Duration.ofMinutes(1)).build();

  /** Not a cache: a chart must see the CRD that a release just before it has installed. */
  private final BatchedReads<Discovery, String, List<String>> apiVersions = new BatchedReads<>();

  public Capabilities of(KubeClient kube) {
    List<String> served =
        kube.awaitShared(
            () -> apiVersions.read(kube.discovery(), "", _ -> servedBy(kube.discovery())));
    KubeVersion version = versions.getIfPresent(kube.discovery());
    if (version == null) {
      JsonNode answer = kube.read("version");
      version =
          KubeVersion.ofCluster(
              answer.path("gitVersion").asText(),
              answer.path("major").asText(),
              answer.path("minor").asText());
      versions.put(kube.discovery(), version);
    }
    return new Capabilities(version, served);
  }

  private static List<String> servedBy(Discovery discovery) {
    Set<String> served = new LinkedHashSet<>();
    for (ResourceType type : discovery.all()) {
      served.add(type.apiVersion());
      served.add(type.apiVersion() + "/" + type.kind());
    }
    return List.copyOf(served);
  }
}
