package dev.weir.e2e.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.GitServer;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.WeirProcess;
import dev.weir.e2e.sharing.RandomManifests;
import dev.weir.e2e.sharing.SyncedManifests;
import dev.weir.e2e.sharing.SyncedManifests.Outcome;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** A release that applied empty fields as written owns them. Leaving them out must harm nothing. */
class EmptyFieldsUpgradeTest {
  @ParameterizedTest
  @FieldSource("dev.weir.e2e.upgrade.UpgradeTest#RELEASES")
  void randomManifestsThatAReleaseAppliedAreNeitherWrittenNorRefused(String commit) {
    ReleasedWeir released = ReleasedWeir.of(commit);
    try (GitServer git = new GitServer();
        ControlPlane plane = new ControlPlane(released.checkout())) {
      RandomManifests.prepare(plane.kube());
      Map<String, ObjectNode> manifests = new RandomManifests(plane.kube()).next("first");
      SyncedManifests cluster = new SyncedManifests(plane.kube(), git.newRepo("repo"));
      WeirProcess old = released.start(plane);
      Map<String, Outcome> before = cluster.sync(manifests);
      old.stop();
      manifests.keySet().removeIf(name -> before.get(name).live().isMissingNode());
      assertThat(manifests).hasSizeGreaterThan(before.size() / 2);

      plane.kube().installCrds(Host.ROOT);
      WeirProcess.start(plane);

      assertThat(cluster.sync(manifests))
          .as("-Dweir.seed=%d", RandomManifests.SEED)
          .allSatisfy((name, after) -> {
            assertThat(after.refusal()).as("%s", after.manifest()).isEmpty();
            assertThat(after.live()).as("%s", after.manifest()).isEqualTo(before.get(name).live());
          });
    }
  }
}
