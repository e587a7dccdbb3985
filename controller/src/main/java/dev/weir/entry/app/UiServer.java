package dev.weir.entry.app;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.weir.clients.http.Http;
import dev.weir.clients.kube.Connection;
import dev.weir.clients.oidc.OidcClient;
import dev.weir.features.console.Backend;
import dev.weir.features.console.Console;
import dev.weir.features.console.OidcSignIn;
import dev.weir.features.console.PublicUrl;
import dev.weir.services.query.ArtifactServers;
import dev.weir.services.query.Overviews;
import dev.weir.services.query.RecentReads;
import dev.weir.services.query.RevisionDiffs;
import dev.weir.services.runtime.Log;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags and the wiring of the console that many people share. */
public final class UiServer {
  @Option(
      names = "--url",
      required = true,
      paramLabel = "URL",
      description = "Where people open the console: https, or http on loopback.")
  String url = "";

  @Mixin OidcOptions oidc = new OidcOptions();
  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin NetworkOptions network = new NetworkOptions();

  @Option(
      names = "--session-life",
      paramLabel = "DURATION",
      converter = DurationOption.class,
      description = "How long a sign-in lasts, from 1m to 168h (default: 8h).")
  Duration sessionLife = Duration.ofHours(8);

  @Option(
      names = "--cluster-name",
      paramLabel = "NAME",
      description = "What the pages call the cluster (default: the host of --url).")
  String clusterName = "";

  @Option(
      names = "--artifact-server",
      paramLabel = "URL",
      description = "A server from which sources' files may be read. Repeatable.")
  List<String> artifactServers = new ArrayList<>();

  @Option(
      names = "--addr",
      paramLabel = "ADDRESS",
      description = "Where the console listens, in plain HTTP (default: :8080).")
  String address = ":8080";

  @Option(
      names = "--health-addr",
      paramLabel = "ADDRESS",
      description = "Where /healthz and /readyz are; 0 for nowhere (default: :9440).")
  String healthAddress = ":9440";

  @Option(names = "--no-remote-bases", description = "Refuse resources that are named by a URL.")
  boolean noRemoteBases;

  /** Serves until the process ends. */
  public void run() throws InterruptedException {
    Log log = new Log(System.err, Log.Level.INFO);
    Http http = network.http(Limits.DEFAULT);
    OidcSignIn.Settings settings = settings();
    OidcClient provider = new OidcClient(oidc.client(), http, InstantSource.system());
    ArtifactServers artifacts = new ArtifactServers(artifactServers, http);
    LibraryLogs.sendTo(log);
    try (Connection connection = cluster.connect(Connection.Settings.DEFAULT);
        Overviews overviews = new Overviews(connection.client(), "");
        Listeners listeners = new Listeners(() -> true, true)) {
      Backend backend =
          new Backend(
              clusterName.isEmpty() ? settings.url().authority() : clusterName,
              overviews,
              Optional.empty(),
              viewer -> artifacts.downloadFor(viewer.kube()),
              new RecentReads(),
              new RevisionDiffs(() -> http, !noRemoteBases));
      OidcSignIn signIn =
          new OidcSignIn(settings, provider, connection.client(), InstantSource.system(), log);
      HttpServer server = listeners.bind("--addr", address);
      server.createContext("/", new Console(backend, signIn, log));
      server.start();
      // Ready even while the provider or the cluster is down, since the pages then say why.
      HttpHandler healthy = exchange -> Listeners.answer(exchange, 200, "text/plain", "ok\n");
      listeners.listenAlways(
          "--health-addr", healthAddress, Map.of("/healthz", healthy, "/readyz", healthy));
      log.info("serving the console at " + url);
      checkProvider(provider, log);
      new CountDownLatch(1).await();
    }
  }

  private OidcSignIn.Settings settings() {
    if (sessionLife.toMinutes() < 1 || sessionLife.compareTo(Duration.ofDays(7)) > 0) {
      throw new WeirException("--session-life must be from 1m to 168h");
    }
    return new OidcSignIn.Settings(PublicUrl.parse(url), oidc.claims(), sessionLife);
  }

  private static void checkProvider(OidcClient provider, Log log) {
    try {
      provider.requireProvider();
    } catch (WeirException e) {
      log.error("nobody can sign in yet; each attempt asks again", WeirException.messageOf(e));
    }
  }
}
