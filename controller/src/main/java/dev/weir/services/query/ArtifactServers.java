package dev.weir.services.query;

import dev.weir.clients.http.Http;
import dev.weir.clients.http.Urls;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.ResourceType;
import dev.weir.services.artifact.Artifacts;
import dev.weir.values.fault.WeirException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Downloads artifacts inside the cluster, for viewers who may not reach their server themselves.
 *
 * <p>The server asks for no credentials, and whoever may write a source's status chooses its URL.
 * So a URL only picks one of the configured servers, and the viewer must have the right to get the
 * source whose folder the path names.
 */
public final class ArtifactServers {
  private static final String SOURCES = "source.toolkit.fluxcd.io";
  private static final String NAME = "([a-z0-9][a-z0-9.-]*)";
  private static final Pattern URL =
      Pattern.compile("(https?://[^/]+)/(([a-z]+)/%s/%s/\\w[\\w.+:@-]*)".formatted(NAME, NAME));

  /** A file in the folder of a source, whose kind is in lower case. */
  record Location(String url, String kind, String namespace, String name) {}

  private final List<String> servers;
  private final Http http;

  /** Each server is a URL with no path. */
  public ArtifactServers(List<String> servers, Http http) {
    for (String server : servers) {
      if (!Urls.isHttp(server) || !server.matches("https?://[^/?#@]+/?")) {
        throw new WeirException(
            "an artifact server must be a URL with no path, such as http://source-controller.flux-system.svc.cluster.local.");
      }
    }
    this.servers = servers.stream().map(server -> server.replaceFirst("/$", "")).toList();
    this.http = http;
  }

  public Artifacts.Download downloadFor(KubeClient viewer) {
    return url -> {
      Location location = locate(servers, url);
      ResourceType type =
          viewer.discovery().all().stream()
              .filter(each ->
                  each.group().equals(SOURCES) && each.kind().equalsIgnoreCase(location.kind()))
              .findFirst()
              .orElseThrow(ArtifactServers::notOfASource);
      if (!viewer.may("get", type, location.namespace(), location.name())) {
        throw new WeirException(
            "it is a file of %s/%s/%s, which you may not get"
                .formatted(type.kind(), location.namespace(), location.name()));
      }
      return Artifacts.download(http, location.url());
    };
  }

  static Location locate(List<String> servers, String url) {
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      throw notOfASource();
    }
    String server =
        servers.stream()
            .filter(each -> plain(each).equals(plain(parts.group(1))))
            .findFirst()
            .orElseThrow(() ->
                new WeirException(
                    "its server is not one that the console has as --artifact-server"));
    return new Location(
        server + "/" + parts.group(2), parts.group(3), parts.group(4), parts.group(5));
  }

  /** A Service's name is written with and without the final dot. */
  private static String plain(String server) {
    return server.toLowerCase(Locale.ROOT).replaceFirst("\\.?(:80)?$", "");
  }

  private static WeirException notOfASource() {
    return new WeirException("its URL names no file of a source");
  }
}
