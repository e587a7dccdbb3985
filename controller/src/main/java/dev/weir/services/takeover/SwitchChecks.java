package dev.weir.services.takeover;

import dev.weir.api.helm.HelmRelease;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.notification.Alert;
import dev.weir.engines.installation.Arguments;
import dev.weir.engines.installation.ControllerDeployment;
import dev.weir.engines.installation.Translation;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Set;

/** The reasons to refuse a switch. They are checked before anything is written. */
record SwitchChecks(SharedNamespace shared) {
  /** Flux would prune or overwrite what these keep, or forget it. */
  private static final Set<String> UNSETTLED =
      Set.of("Gated", "PruneHeld", "PrunePending", "Paused", "OwnershipConflict");

  /** Without Flux's lockdown, say, Weir would give every tenant an administrator's rights. */
  void requireFluxsSettings() {
    List<Arguments.Setting> wanted =
        shared
            .installed()
            .translate(List.of(shared.namespace()), Limits.DEFAULT)
            .map(Translation::flags)
            .orElse(Arguments.NONE)
            .settings();
    for (ControllerDeployment successor : shared.weir()) {
      List<String> lacking =
          wanted.stream()
              .filter(setting -> !successor.arguments().has(setting))
              .map(Object::toString)
              .toList();
      if (!lacking.isEmpty()) {
        throw new WeirException(
            "%s lacks %s, which it needs to act as this Flux does; upgrade the chart with the values of weir preflight --values, or pass --force"
                .formatted(successor.id(), String.join(" ", lacking)));
      }
    }
  }

  void requireOwnServices() {
    for (ControllerDeployment successor : shared.weir()) {
      if (successor
          .arguments()
          .value("--storage-adv-addr")
          .orElse("")
          .startsWith("source-controller.")) {
        throw new WeirException(
            "the chart holds the names of Flux's Services; upgrade it with other names under services, and apply Flux's Services again");
      }
    }
  }

  void requireSettled() {
    List<String> unsettled =
        shared
            .owners(List.of(Kustomization.KIND, HelmRelease.KIND))
            .flatMap(owner ->
                UNSETTLED.stream()
                    .sorted()
                    .filter(type -> SharedNamespace.has(owner, type, "True"))
                    .map(type -> ObjectId.of(owner) + " has " + type))
            .toList();
    if (!unsettled.isEmpty()) {
      throw new WeirException(
          "Flux would prune, forget or apply what Weir holds; settle these first, or pass --force: "
              + Switchover.some(unsettled));
    }
  }

  /** Alert v1 marks the CRDs of Flux 2.10, which lack defaults that older controllers rely on. */
  void requireCrdsThatFluxCanUse() {
    boolean upgraded =
        shared.kube().discovery().find(Alert.KIND.group() + "/v1", Alert.KIND.kind()).isPresent();
    for (ControllerDeployment controller : shared.flux()) {
      if (upgraded && controller.isOlderThan(10)) {
        throw new WeirException(
            "the cluster has the CRDs of Flux 2.10, and %s is older; apply the manifests of Flux 2.10 first, or pass --force"
                .formatted(controller.id()));
      }
    }
  }
}
