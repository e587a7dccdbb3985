package dev.weir.e2e.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.ApiRequest;
import dev.weir.e2e.harness.Charts;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.Kube;
import dev.weir.e2e.harness.WeirProcess;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class DemoTest {
  @Test
  void showsASyncACommitARepairAndReleasesThatEqualHelms() {
    ByteArrayOutputStream shown = new ByteArrayOutputStream();

    Demo.run(
        new PrintStream(shown, true, UTF_8),
        demo -> {
          assertReleases(demo.plane, demo.weir);
          assertIncident(demo);
        });

    assertThat(shown.toString(UTF_8))
        .contains("Applied revision: main@sha1:", "Deployment/production/web")
        .containsPattern("staging +web +nginx:1.29.0")
        .containsPattern("production +web +nginx:1.28.0")
        .contains("Service/production/web was back")
        .contains("HelmRelease/flux-system/platform-scheduler", "workers: 8")
        .contains("a pod cannot be created: no PriorityClass with name urgnet was found")
        .doesNotContain("dashboard");
  }

  private static void assertIncident(Demo demo) {
    demo.stageIncident();
    Kube kube = demo.plane.kube();
    assertThat(kube.object("Kustomization", "shop", "payments").awaitFailure("HealthCheckFailed"))
        .contains("payments:4.2.O");
    assertThat(kube.list("Hold", "flux-system").toString())
        .contains("AwaitingApproval", "nginx:1.29.0", "banner");
  }

  private static void assertReleases(ControlPlane plane, WeirProcess weir) {
    assertThat(weir.requests())
        .filteredOn(request -> request.isWrite() && request.uri().contains("/namespaces/batch"))
        .map(ApiRequest::name)
        .as("installed in the order of their dependencies, and then one upgraded")
        .containsExactly("batch", "storage", "scheduler", "scheduler");
    assertEqualsHelms(
        plane,
        "platform",
        "platform",
        "components.scheduler.settings.workers=8,components.dashboard=null");
    assertEqualsHelms(plane, "scheduler", "component", "settings.workers=8,settings.queue=main");
  }

  private static void assertEqualsHelms(
      ControlPlane plane, String release, String chart, String values) {
    List<ObjectNode> stored =
        Json.documents(plane.run(List.of("helm", "get", "manifest", release)).ok());
    // The charts set no labels, so these are just the two that name the HelmRelease.
    stored.forEach(
        object -> assertThat(object.withObject("/metadata").remove("labels")).hasSize(2));
    String folder = Demo.SAMPLES.resolve("platform/charts").resolve(chart).toString();
    assertThat(stored)
        .isNotEmpty()
        .isEqualTo(
            Json.documents(Charts.helm("template", release, folder, "--set=" + values).ok()));
  }
}
