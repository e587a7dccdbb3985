package dev.weir.services.approval;

import dev.weir.api.hold.HoldSpec;
import dev.weir.api.meta.ApiJson;
import dev.weir.values.yaml.Yaml;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds of the Kustomization x/app, which goes to the revision 1.2. */
final class Plans {
  private Plans() {}

  /** Takes the reasons for which it waits, with spaces between. */
  static WaitingChange waitingFor(String reasons, String token) {
    String waits =
        Stream.of(reasons.split(" "))
            .filter(reason -> !reason.isEmpty())
            .map(reason -> "{reason: %1$s, message: %1$s}".formatted(reason))
            .collect(Collectors.joining(", "));
    String yaml =
        """
        owner: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, namespace: x, name: app}
        token: %s
        change: {revision: "1.2", waits: [%s]}
        """
            .formatted(token, waits);
    return WaitingChange.of(ApiJson.decode(Yaml.KUBECTL.first(yaml, "hold"), HoldSpec.class))
        .orElseThrow();
  }
}
