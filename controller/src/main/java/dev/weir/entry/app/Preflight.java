package dev.weir.entry.app;

import dev.weir.clients.kube.KubeClient;
import dev.weir.features.notification.Notifications;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.DryRun;
import dev.weir.services.runtime.Log;
import dev.weir.services.runtime.PlannedChange;
import dev.weir.services.takeover.ArtifactDetour;
import dev.weir.services.takeover.FluxDeployments;
import dev.weir.values.fault.Limits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Wires the controller as {@code weir run} does, but to a dry-run client, and dry-runs it. */
public final class Preflight {
  /** The flags of Flux that change what is applied, or who may apply it. */
  private static final Set<String> WEIGHTY_FLAGS =
      Set.of(
          "--custom-apply-stage-kinds",
          "--default-service-account",
          "--feature-gates",
          "--insecure-kubeconfig-exec",
          "--insecure-kubeconfig-tls",
          "--no-cross-namespace-refs",
          "--no-remote-bases",
          "--override-manager",
          "--sops-age-secret");

  private Preflight() {}

  /**
   * Dry-runs with the given flags.
   *
   * @param artifactsUrl see {@link ArtifactDetour}
   * @param scratch an empty folder, so that no running Weir's storage is touched
   * @param isGiven whether the user passed a flag
   */
  public static DryRun.Report of(
      AppOptions options,
      Limits limits,
      String artifactsUrl,
      Path scratch,
      Predicate<String> isGiven) {
    options.logLevel = Log.Level.ERROR;
    options.source.storagePath = scratch;
    App app = new App(options, limits, true);
    try (Controllers controllers = app.controllers()) {
      KubeClient kube = controllers.kube();
      List<PlannedChange> plannedChanges = new ArrayList<>();
      for (String namespace : options.takeover.namespaces(controllers.settings())) {
        FluxDeployments.flagsIn(kube, namespace).stream()
            .filter(flag ->
                WEIGHTY_FLAGS.contains(flag.name())
                    && !flag.value().equals("false")
                    && !isGiven.test(flag.name()))
            .forEach(flag ->
                plannedChanges.add(
                    new PlannedChange(
                        flag.deployment(),
                        PlannedChange.Type.NOTE,
                        "Flux runs with %s=%s, and this check did not"
                            .formatted(flag.name(), flag.value()))));
      }
      options.source.route = new ArtifactDetour(kube, artifactsUrl, limits);
      app.addFeatures();
      DryRun.Report report = DryRun.of(controllers);
      plannedChanges.addAll(report.plannedChanges());
      plannedChanges.addAll(Notifications.plannedChanges(controllers));
      return new DryRun.Report(report.objects(), plannedChanges);
    }
  }
}
