package dev.weir.e2e.helmrelease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.LiveObject;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A person's {@code helm uninstall} is in its pre-delete hook when Weir looks at the release. */
class RunningUninstallTest {
  @AutoClose private final Shop shop = new Shop();
  private final LiveObject release =
      shop.ready(
          "{interval: 2s, values: {objects: {a: %s}}}"
              .formatted(Shop.pod("bye", "helm.sh/hook: pre-delete")));
  private final String uid = shop.object("ConfigMap", "till").text("/metadata/uid");

  @Test
  void itIsLeftAloneUntilItEnds() {
    CompletableFuture<Command> helm = startUninstall();

    assertThat(release.awaitFailure("PendingRelease")).contains("somebody else is uninstalling");
    assertThat(shop.revisions()).containsExactly("1 uninstalling");

    finish(helm);
  }

  @Test
  void whatItDeletesAfterItWasTakenForDeadComesBack() {
    CompletableFuture<Command> helm = startUninstall();
    release.awaitFailure("PendingRelease");

    assertThat(Shop.historyOf(release.reconcile())).containsExactly("2 deployed upgrade");

    finish(helm);
  }

  private CompletableFuture<Command> startUninstall() {
    return CompletableFuture.supplyAsync(
        () -> shop.sandbox.helm("uninstall", "till"), Thread::startVirtualThread);
  }

  private void finish(CompletableFuture<Command> helm) {
    shop.finishPod("bye", "Succeeded");
    helm.join().ok();
    shop.object("ConfigMap", "till")
        .await("be made anew", state -> !state.at("/metadata/uid").asText(uid).equals(uid));
    release.awaitReady();
  }
}
