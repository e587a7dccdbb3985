package dev.weir.e2e.deleting;

import static dev.weir.e2e.deleting.Manifests.crd;
import static dev.weir.e2e.deleting.Manifests.object;
import static dev.weir.e2e.deleting.Manifests.workload;
import static dev.weir.e2e.deleting.Owner.Kind.HELM_RELEASE;
import static dev.weir.e2e.deleting.Owner.Kind.KUSTOMIZATION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.deleting.Fixture.Tracked;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code weir diff} and the controller decide by the same rules. */
class PreviewAgreementTest {
  @AutoClose private final Fixture fixture = new Fixture();
  private final Path checkout = Host.folder("checkout");
  private final Owner root = fixture.owner(KUSTOMIZATION, "root", "{}");

  @Test
  void aJobThatIsInSyncIsNoChange() {
    String pod = "{restartPolicy: Never, containers: [{name: main, image: migrate}]}";
    deploy(object("batch/v1", "Job", "migrate", "spec: {template: {spec: %s}}".formatted(pod)));

    assertThat(diff("--live").ok()).isEqualTo("No changes\n");
  }

  @Test
  void forceIsNotShownToRecreateAStatefulSetThatDeletesItsClaims() {
    Owner db = fixture.owner(KUSTOMIZATION, "db", "force: true").stage(statefulSet("1Gi"));
    deploy(db.manifest());
    db.awaitApplied();
    Tracked servers = fixture.track("StatefulSet", "db");
    db.stage(statefulSet("2Gi"));
    commitAndPull();

    Command live = diff("--live", "-o", "json");
    fixture.sandbox.object("GitRepository", "repo").requestReconcile();

    assertThat(db.live().awaitFailure("ReconciliationFailed")).contains("could destroy data");
    servers.assertKept();
    assertThat(actions(live, "ConfigMap")).contains("changed");
    assertThat(actions(live, "StatefulSet")).doesNotContain("pruned", "created");
  }

  @Test
  void aChangeUnderCrdsIsShownOnlyIfTheUpgradeMakesIt() {
    Owner operator = fixture.owner(HELM_RELEASE, "operator", "{}").stage("");
    String file = operator.folder() + "/crds/thing.yaml";
    fixture.stage(file, crd("Thing", "description: old"));
    deploy(operator.manifest());
    operator.awaitApplied();
    operator.stage("");
    fixture.stage(file, crd("Thing", "description: new"));
    commitAndPull();

    List<Command> previews =
        List.of(diff("--live", "-o", "json"), diff("--from=HEAD~1", "-o", "json"));
    fixture.sandbox.object("GitRepository", "repo").requestReconcile();

    operator.awaitApplied();
    LiveObject definition = fixture.trackCrd("Thing").live();
    boolean updated =
        definition.text("/spec/versions/0/schema/openAPIV3Schema/description").equals("new");
    for (Command preview : previews) {
      assertThat(actions(preview, "ConfigMap")).as("%s", preview).contains("changed");
      assertThat(actions(preview, "CustomResourceDefinition").contains("changed"))
          .as("%s", preview)
          .isEqualTo(updated);
    }
  }

  private static String statefulSet(String size) {
    return workload(
        "StatefulSet",
        "db",
        """
        persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete},
          volumeClaimTemplates: [{metadata: {name: data},
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: %s}}}}]
        """
            .formatted(size)
            .strip());
  }

  /** The root Kustomization declares itself, so that the preview finds it in the checkout. */
  private void deploy(String objects) {
    root.deploy(root.manifest() + objects);
    String origin = fixture.sandbox.repo().folder().toString();
    Command.run("git", "clone", "--quiet", origin, checkout.toString()).ok();
  }

  private void commitAndPull() {
    fixture.commit();
    Command.run("git", "-C", checkout.toString(), "pull", "--quiet", "--ff-only").ok();
  }

  private Command diff(String... flags) {
    Stream<String> command =
        Stream.of(
            "diff",
            checkout.resolve(root.folder()).toString(),
            "--cache-dir=" + Host.folder("cache"));
    return fixture.weir(Stream.concat(command, Stream.of(flags)).toArray(String[]::new));
  }

  private static List<String> actions(Command preview, String kind) {
    return Json.parse(preview.out())
        .path("owners")
        .valueStream()
        .flatMap(owner -> owner.path("objects").valueStream())
        .filter(change -> change.path("object").asText().startsWith(kind + "/"))
        .map(change -> change.path("action").asText())
        .toList();
  }
}
