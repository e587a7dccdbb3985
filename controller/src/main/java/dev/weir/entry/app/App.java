package dev.weir.entry.app;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.weir.clients.github.GitHubTokens;
import dev.weir.clients.kube.Connection;
import dev.weir.clients.kube.KubeClient;
import dev.weir.engines.build.Builder;
import dev.weir.engines.chart.RemoteSchemas;
import dev.weir.engines.kustomize.Remotes;
import dev.weir.engines.release.ReleaseRenderer;
import dev.weir.features.helmrelease.HelmReleaseReconciler;
import dev.weir.features.kustomization.KustomizationReconciler;
import dev.weir.features.notification.Notifications;
import dev.weir.features.policy.DeployPolicyReconciler;
import dev.weir.features.source.Sources;
import dev.weir.features.stack.Deployer;
import dev.weir.features.stack.StackReconciler;
import dev.weir.services.artifact.ArtifactServer;
import dev.weir.services.cluster.Clusters;
import dev.weir.services.deploy.Applier;
import dev.weir.services.deploy.Pruner;
import dev.weir.services.desired.Builds;
import dev.weir.services.desired.LoadedCharts;
import dev.weir.services.desired.Renderers;
import dev.weir.services.gate.Gates;
import dev.weir.services.ownership.Owners;
import dev.weir.services.release.Drafts;
import dev.weir.services.remote.RemoteResources;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.Dependencies;
import dev.weir.services.runtime.Election;
import dev.weir.services.runtime.Log;
import dev.weir.services.runtime.Metrics;
import dev.weir.services.runtime.Settings;
import dev.weir.services.runtime.WriteFence;
import dev.weir.services.source.PastFiles;
import dev.weir.services.source.SourceArtifacts;
import dev.weir.services.takeover.FluxLeases;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import io.prometheus.client.exporter.common.TextFormat;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Wires the controller process together. */
public final class App implements AutoCloseable {
  private static final int START_AFRESH = 2;
  private static final Duration DRAIN = Duration.ofSeconds(10);

  private final AppOptions options;
  private final Limits limits;
  private final Log log;
  private final Metrics metrics = new Metrics();
  private final Listeners listeners;
  private final Controllers controllers;
  private final Optional<Election> election;
  private final Connection.Settings connections;
  private final FluxLeases flux;

  public App(AppOptions options, Limits limits) {
    this(options, limits, false);
  }

  /** For a dry run it writes nothing and listens nowhere. */
  App(AppOptions options, Limits limits, boolean dryRun) {
    this.options = options;
    this.limits = limits;
    this.log = new Log(System.err, options.logLevel);
    LibraryLogs.sendTo(log);
    Settings settings = options.runtime.settings(options.namespace);
    WriteFence fence =
        new WriteFence(options.election.renewDeadline, System::nanoTime, InstantSource.system());
    this.connections =
        connectionSettings(options.election.enabled && !dryRun ? fence::awaitOpen : () -> {});
    Connection connection = options.cluster.connect(connections);
    KubeClient kube = dryRun ? connection.client().dryRun() : connection.client();
    this.controllers = new Controllers(kube, settings, log, metrics);
    this.listeners = new Listeners(controllers::isStarted, !dryRun);
    this.flux = options.takeover.leases(controllers, options.runtime.watchLabelSelector);
    String lease = ElectionOptions.leaseName(options.runtime.watchLabelSelector);
    metrics.showLeadership(lease, controllers::isStarted);
    this.election =
        options
            .election
            .terms(new Key(options.namespace, lease))
            .map(terms -> new Election(connection, terms, fence, log));
  }

  public void start() {
    HeapBound.start();
    options.runtime.logGatesWithoutEffect(log);
    addFeatures();
    serveProbesAndMetrics();
    Runnable halt = () -> Runtime.getRuntime().halt(START_AFRESH);
    controllers.whenRestored(halt);
    flux.follow(
        () ->
            election.ifPresentOrElse(
                each -> each.enter(controllers::start, halt), controllers::start),
        halt);
    log.info("started against " + controllers.kube().server());
  }

  Controllers controllers() {
    return controllers;
  }

  void addFeatures() {
    Sources sources = options.source.sources(limits, controllers.memory());
    GitHubTokens gitHubTokens = new GitHubTokens(sources.http(), InstantSource.system());
    addNotifications(options.notification.notifications(sources.http(), gitHubTokens));
    listeners.listen(
        "--storage-addr",
        options.source.storageAddr,
        Map.of("/", new ArtifactServer(sources.store())));
    SourceArtifacts artifacts = new SourceArtifacts(sources.artifacts());
    Clusters clusters = options.deploy.clusters(controllers, connections);

    Remotes remotes = new RemoteResources(sources.http(), sources.git());
    Builder builder = options.kustomization.builder(controllers.settings(), remotes, limits);
    Builds builds = options.kustomization.builds(builder, options.namespace, controllers);
    LoadedCharts charts = new LoadedCharts(sources.artifacts(), limits, controllers.memory());
    ReleaseRenderer offline =
        options.helm.renderer(controllers.settings(), RemoteSchemas.FORBIDDEN, limits);
    Renderers renderers =
        new Renderers(builds, charts, offline, builder.parses(), controllers.kube());
    Owners owners = new Owners(controllers, artifacts, renderers, clusters);
    Applier applier = options.deploy.applier(owners);
    Pruner pruner = options.deploy.pruner(owners);
    Dependencies dependencies = new Dependencies(limits, owners);
    Gates gates =
        new Gates(controllers, clusters, options.namespace, InstantSource.system(), limits);
    controllers.add(new DeployPolicyReconciler(options.namespace, InstantSource.system()));
    PastFiles past =
        sources.addTo(controllers, gitHubTokens, clusters, pruner, dependencies, gates);
    controllers.add(
        new KustomizationReconciler(
            artifacts, builds, clusters, dependencies, applier, pruner, gates, past, limits));
    controllers.add(
        new StackReconciler(
            controllers,
            artifacts,
            options.kustomization.stackPackages(remotes, limits),
            new Deployer(clusters, applier, pruner, dependencies, gates)));
    Drafts drafts = options.helm.drafts(controllers.settings(), sources.http(), limits);
    controllers.add(
        new HelmReleaseReconciler(
            controllers.kube(),
            charts,
            clusters,
            dependencies,
            drafts,
            applier,
            pruner,
            gates,
            limits));
  }

  private void addNotifications(Notifications notifications) {
    Notifications.Servers servers = notifications.addTo(controllers);
    listeners.listen(
        "--events-addr", options.notification.eventsAddr, Map.of("/", servers.events()));
    listeners.listen(
        "--receiver-addr", options.notification.receiverAddr, Map.of("/", servers.webhooks()));
  }

  private Connection.Settings connectionSettings(Runnable beforeWrite) {
    if (options.concurrentRequests < 1) {
      throw new WeirException("--concurrent-requests must be at least 1");
    }
    return new Connection.Settings(options.concurrentRequests, metrics::countRequest, beforeWrite);
  }

  private void serveProbesAndMetrics() {
    listeners.listenAlways(
        "--health-addr",
        options.healthAddr,
        Map.of("/healthz", probe(() -> true), "/readyz", probe(this::isReady)));
    listeners.listenAlways(
        "--metrics-addr", options.metricsAddr, Map.of("/metrics", this::serveMetrics));
  }

  /** A standby is ready once its caches are warm. */
  private boolean isReady() {
    return controllers.isSynced()
        && (election.isPresent() || controllers.isStarted() || flux.isWaiting());
  }

  private static HttpHandler probe(BooleanSupplier passes) {
    return exchange -> {
      boolean ok = passes.getAsBoolean();
      Listeners.answer(exchange, ok ? 200 : 503, "text/plain", ok ? "ok\n" : "not ready\n");
    };
  }

  private void serveMetrics(HttpExchange exchange) throws IOException {
    StringWriter text = new StringWriter();
    // As in Prometheus' own exporters, name[] selects series.
    Set<String> names =
        Stream.of(Objects.toString(exchange.getRequestURI().getQuery(), "").split("&", -1))
            .filter(pair -> pair.startsWith("name[]="))
            .map(pair -> pair.substring("name[]=".length()))
            .collect(Collectors.toSet());
    metrics.write(text, names);
    Listeners.answer(exchange, 200, TextFormat.CONTENT_TYPE_004, text.toString());
  }

  @Override
  public void close() {
    election.ifPresent(_ -> controllers.drain(DRAIN));
    controllers.close();
    listeners.close();
    flux.close();
    log.info("stopped");
    election.ifPresent(Election::close);
  }
}
