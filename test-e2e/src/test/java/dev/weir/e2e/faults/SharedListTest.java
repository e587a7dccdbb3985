package dev.weir.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The releases of one namespace share their lists of Helm's Secrets. */
class SharedListTest {
  @AutoClose private final Sandbox sandbox = new Sandbox();
  @AutoClose private final Gateway gateway = new Gateway(sandbox.plane());

  @Test
  void aReleaseThatWaitsBehindAnothersSlowListGivesItsWorkerUp() {
    String slow = sandbox.namespace() + "-slow";
    sandbox.kube().createNamespace(slow);
    sandbox.startOwnWeir(gateway.environment(), "--concurrent=1");
    sandbox.push(Map.of("app/Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}"));
    sandbox
        .apply(
            """
            apiVersion: source.toolkit.fluxcd.io/v1
            kind: HelmChart
            metadata: {name: app}
            spec: {interval: 1h, chart: ./app, sourceRef: {kind: GitRepository, name: repo}}
            """)
        .awaitReady();
    AtomicInteger held = new AtomicInteger();
    CompletableFuture<Integer> freed = new CompletableFuture<>();
    gateway.refuse(request -> {
      if (!request.isFor(slow + "/secrets?") || request.isWatch()) {
        return 0;
      }
      held.incrementAndGet();
      return freed.join();
    });

    LiveObject second;
    try {
      release("first", slow);
      Wait.until("a list to be held", () -> held.get() > 0);
      second = release("second", slow);
      second.await("be at work", state -> !state.at("/metadata/finalizers").isEmpty());

      release("elsewhere", sandbox.namespace()).awaitReady();

      assertThat(held).as("the first list has not timed out meanwhile").hasValue(1);
    } finally {
      freed.complete(0);
    }
    second.awaitReady();
  }

  private LiveObject release(String name, String storageNamespace) {
    return sandbox.apply(
        """
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: %s}
        spec: {interval: 1h, storageNamespace: %s, chartRef: {kind: HelmChart, name: app}}
        """
            .formatted(name, storageNamespace));
  }
}
