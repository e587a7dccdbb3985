package dev.weir.e2e.stack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SuspendedStackTest {
  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final Platform platform = new Platform(sandbox);

  @Test
  void aPausedStackInstanceOrChildIsHealedOnceItIsResumed() {
    platform.push(
        Platform.lab(
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {key: git}}", ""));
    platform.stack("lab", "").awaitReady();
    LiveObject instance = platform.instance("a", "");
    String group = instance.awaitReady().path("apiVersion").asText().replaceFirst("/.*", "");
    LiveObject child = sandbox.object("ConfigMap", "a-settings");

    for (String subject : List.of("stack/lab", "lab." + group + "/a", "cm/a-settings")) {
      assertThat(weir("pause", subject, "--for=1h").err()).isEmpty();
      child.patch("data: {key: mine}");
      assertThat(weir("why", "cm/a-settings").out()).contains("it is paused by");
      assertThat(child.text("/data/key")).isEqualTo("mine");
      weir("resume", subject).ok();
      child.awaitText("/data/key", "git");
    }
  }

  private Command weir(String... arguments) {
    List<String> line = new ArrayList<>(List.of(Host.ROOT.resolve("bin/weir").toString()));
    line.addAll(List.of(arguments));
    line.add("--namespace=" + sandbox.namespace());
    return sandbox.plane().run(line);
  }

  @Test
  void itsInstancesRestAndADeletedOneSaysWhatItWaitsFor() {
    platform.push(
        Platform.lab("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}", ""));
    LiveObject stack = platform.stack("lab", "");
    stack.awaitReady();
    LiveObject deleted = platform.instance("a", "");
    LiveObject retained = platform.instance("b", "");
    deleted.awaitReady();
    retained.awaitReady();
    String weir = Host.ROOT.resolve("bin/weir").toString();
    assertThat(
            sandbox
                .plane()
                .run(List.of(weir, "why", "cm/a-settings", "-n", sandbox.namespace()))
                .ok())
        .contains("is defined in:\n  Lab/" + sandbox.namespace() + "/a at main@");
    stack.patch("spec: {suspend: true}");
    stack.reconcile();

    LiveObject added = platform.instance("c", "");
    deleted.delete();
    retained.delete();
    assertThat(deleted.awaitFailure("StackSuspended")).contains("resume it");
    retained.patch("spec: {stack: {reclaimPolicy: Retain}}");
    retained.awaitGone();
    assertThat(sandbox.list("ConfigMap"))
        .extracting(child -> child.at("/metadata/name").asText())
        .containsExactly("a-settings", "b-settings");

    stack.patch("spec: {suspend: false}");
    deleted.awaitGone();
    added.awaitReady();
    assertThat(sandbox.object("ConfigMap", "a-settings").exists()).isFalse();
  }
}
