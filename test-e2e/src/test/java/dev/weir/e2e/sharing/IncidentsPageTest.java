package dev.weir.e2e.sharing;

import static dev.weir.e2e.kustomization.Apps.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.kustomization.Apps;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Runs every command of docs/incidents.md, in its order, and checks what the page promises. */
class IncidentsPageTest {
  private static final String IMAGE = "/spec/template/spec/containers/0/image";
  private static final Pattern SECTION = Pattern.compile("(?ms)^## (.+?)$.*?^```sh\n(.*?)^```");

  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final LiveObject web = sandbox.object("Deployment", "web");
  private final LiveObject settings = sandbox.object("ConfigMap", "settings");
  private final LiveObject apps = sandbox.object("Kustomization", "apps");

  private final String page =
      Host.io(() -> Files.readString(Host.ROOT.resolve("docs/incidents.md")));
  private final Queue<MatchResult> sections =
      new ArrayDeque<>(SECTION.matcher(page).results().toList());

  @Test
  void theCommandsDoWhatThePageSays() {
    assertThat(page.split("```sh", -1)).hasSize(sections.size() + 1);
    sandbox.push(Map.of("root/apps.yaml", Apps.child(sandbox, "apps", "./apps")));
    commit("1");
    LiveObject root = sandbox.kustomization("root", "path: root");
    apps.awaitReady();

    run("Restart a workload");
    apps.reconcile();
    assertThat(web.text("/metadata/generation")).isEqualTo("2");

    run("Hot-fix one object");
    Apps.awaitApplied(apps, commit("2"));
    assertThat(web.text(IMAGE)).endsWith(":hotfix");
    assertThat(settings.text("/data/key")).isEqualTo("2");

    run("Stop syncing");
    root.reconcile();
    String fixed = commit("3");
    Apps.awaitApplied(root, fixed);

    Command status = attempt("See what is paused");
    assertThat(status.out()).contains("/web", "checkout is down", "/apps", "database migration");
    assertThat(status.exit()).isOne();
    assertThat(settings.text("/data/key")).isEqualTo("2");

    run("Resume");
    JsonNode resumed = Apps.awaitApplied(apps, fixed);
    assertThat(web.text(IMAGE)).endsWith(":3");
    assertThat(LiveObject.condition(resumed, "Paused").isMissingNode()).isTrue();
    assertThat(sections).isEmpty();
  }

  private String commit(String version) {
    return sandbox.push(
        Map.of(
            "apps/web.yaml",
            Apps.deployment("web", "")
                .replace("name: main", "name: web")
                .replace("web:1", "web:" + version),
            "apps/settings.yaml",
            configMap("settings", version)));
  }

  private void run(String heading) {
    attempt(heading).ok();
  }

  private Command attempt(String heading) {
    MatchResult section = sections.remove();
    assertThat(section.group(1)).isEqualTo(heading);
    String script =
        section.group(2).replaceAll("-n (shop|flux-system)", "-n " + sandbox.namespace());
    return sandbox.plane().run(List.of("sh", "-ec", "PATH=$PWD/bin:$PATH\n" + script));
  }
}
