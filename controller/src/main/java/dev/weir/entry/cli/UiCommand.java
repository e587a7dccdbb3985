package dev.weir.entry.cli;

import com.sun.net.httpserver.HttpServer;
import dev.weir.clients.kube.Connection;
import dev.weir.clients.kube.KubeClient;
import dev.weir.entry.app.ClusterOptions;
import dev.weir.entry.app.Listeners;
import dev.weir.features.console.Backend;
import dev.weir.features.console.Console;
import dev.weir.features.console.LinkSignIn;
import dev.weir.features.preview.report.Escapes;
import dev.weir.services.query.Kinds;
import dev.weir.services.query.Overviews;
import dev.weir.services.query.RecentReads;
import dev.weir.services.query.RevisionDiffs;
import dev.weir.services.query.Viewer;
import dev.weir.services.runtime.Log;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "ui",
    description = "Serves the console on loopback, with your kubeconfig, and prints a link to it.",
    footer = {"%nExamples:", "  weir ui", "  weir ui --context production --port 8443"})
final class UiCommand implements Callable<Integer> {

  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  CommandSpec spec;

  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin RemoteOptions remote = new RemoteOptions();

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "Your namespace, if you may not list the whole cluster.")
  String namespace = "";

  @Option(names = "--port", paramLabel = "PORT", description = "The port (default: any free one).")
  int port;

  @Mixin ArtifactOptions artifacts = new ArtifactOptions();

  @Override
  public Integer call() throws InterruptedException {
    if (port < 0 || port > 65535) {
      throw new WeirException("--port must be from 0 to 65535");
    }
    String own = namespace.isEmpty() ? cluster.defaultNamespace() : namespace;
    try (Connection connection = cluster.connect(Connection.Settings.DEFAULT);
        Overviews overviews = new Overviews(connection.client(), own);
        Listeners listeners = new Listeners(() -> true, true)) {
      KubeClient kube = connection.client();
      String name = cluster.contextName().orElseGet(kube::server);
      if (!new Kinds(kube.discovery()).hasFlux()) {
        throw new WeirException(
            "neither Weir nor Flux is installed in " + name + "; choose another --context");
      }
      Backend backend =
          new Backend(
              name,
              overviews,
              QueryOptions.checkout(),
              viewer -> artifacts.download(viewer.kube(), remote.network),
              new RecentReads(),
              new RevisionDiffs(() -> remote.network.http(Limits.DEFAULT), !remote.refused));
      HttpServer server = listeners.bind("--port", "127.0.0.1:" + port);
      LinkSignIn signIn =
          new LinkSignIn(
              new Viewer(kube.username(), kube),
              path -> print("http://127.0.0.1:" + server.getAddress().getPort() + path));
      server.createContext("/", new Console(backend, signIn, new Log(System.err, Log.Level.INFO)));
      server.start();
      spec.commandLine()
          .getErr()
          .printf(
              "The link below opens the console of %s with your rights; it works once, and then a new one follows.%n",
              Escapes.line(name));
      signIn.newLink();
      new CountDownLatch(1).await();
    }
    return Weir.OK;
  }

  private void print(String link) {
    PrintWriter out = spec.commandLine().getOut();
    out.println(link);
    out.flush();
  }
}
