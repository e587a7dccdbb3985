package dev.weir.e2e.faults;

import static dev.weir.e2e.kustomization.Apps.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.ApiRequest;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirProcess;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FrozenLeaderTest {
  private static final Duration LEASE = Duration.ofSeconds(20);

  @AutoClose private final Sandbox sandbox = new Sandbox();
  @AutoClose private final Gateway gateway = new Gateway(sandbox.plane());

  @Test
  void writesNothingWhenItThawsPastItsLease() {
    Map<String, String> environment = new HashMap<>(gateway.environment());
    environment.put("RUNTIME_NAMESPACE", sandbox.namespace());
    WeirProcess weir =
        sandbox.startOwnWeir(
            environment,
            "--enable-leader-election",
            "--leader-election-lease-duration=" + LEASE.toSeconds() + "s",
            "--leader-election-renew-deadline=15s");
    sandbox.push(Map.of("a.yaml", configMap("a", "old")));
    sandbox.kustomization("app", "").awaitReady();
    LiveObject lease =
        sandbox.object("Lease", sandbox.list("Lease").getFirst().at("/metadata/name").asText());
    LiveObject settings = sandbox.object("ConfigMap", "a");

    weir.process().freeze();
    Instant lapsed = Instant.now().plus(LEASE);
    Wait.until("the Lease to lapse", () -> Instant.now().isAfter(lapsed));
    settings.patch("data: {key: new}");
    // The election learns nothing, so only the fence stands between the watch's news and a write.
    gateway.refuse(request -> request.isFor("/leases/") ? 503 : 0);
    lease.patch("spec: {holderIdentity: another}");
    int mark = weir.requests().size();
    weir.process().thaw();

    Wait.until("the old leader to exit", () -> !weir.process().isAlive());
    assertThat(weir.requests().stream().skip(mark)).noneMatch(ApiRequest::isWrite);
    assertThat(settings.text("/data/key")).isEqualTo("new");
  }
}
