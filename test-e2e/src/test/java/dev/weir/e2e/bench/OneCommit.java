package dev.weir.e2e.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirProcess;
import java.util.concurrent.atomic.AtomicLong;

/** A commit to one app of a fleet that is in sync. */
final class OneCommit {

  private OneCommit() {}

  /**
   * Gives an app's image a tag that it does not have yet. The time is until that app has changed;
   * the rest is until every app reports the commit.
   */
  static void run(Arena arena, Fleet fleet, String step, String tag) {
    String app = fleet.names().get(fleet.size() / 2);
    Runnable webhook = webhookOf(arena);
    arena.repo().commit(Fleet.withImage(app, tag));
    AtomicLong applied = new AtomicLong();
    Measurement cost =
        arena.measure(() -> {
          applied.set(
              Bulk.millisUntil(
                  arena.kube().object("Deployment", Fleet.NAMESPACE, app),
                  webhook,
                  state -> state.at(Fleet.IMAGE).asText().endsWith(":" + tag)));
          arena.awaitApplied(fleet.names());
        });
    arena.record(step, cost.taking(applied.get()));
    fleet.verify(arena.kube(), each -> each.equals(app) ? tag : Fleet.TAG);
  }

  /**
   * Flux's notification-controller is not run, so it gets the annotation that its Receiver would
   * set.
   */
  static Runnable webhookOf(Arena arena) {
    if (arena.contender().weir().isEmpty()) {
      return arena.kube().object("GitRepository", Fleet.NAMESPACE, "apps")::requestReconcile;
    }
    JsonNode receiver =
        arena
            .kube()
            .apply(
                Fleet.NAMESPACE,
                """
                {apiVersion: v1, kind: Secret, metadata: {name: push}, stringData: {token: benchmark}}
                ---
                apiVersion: notification.toolkit.fluxcd.io/v1
                kind: Receiver
                metadata: {name: push}
                spec: {type: generic, secretRef: {name: push}, resources: [{kind: GitRepository, name: apps}]}
                """)
            .awaitReady();
    String path = receiver.at("/status/webhookPath").asText();
    return () ->
        Wait.until(
            "the webhook to be taken",
            () -> arena.weir().post(WeirProcess.Listener.RECEIVER, path, "{}").statusCode() == 200);
  }
}
