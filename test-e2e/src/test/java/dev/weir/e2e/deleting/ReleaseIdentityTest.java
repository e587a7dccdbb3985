package dev.weir.e2e.deleting;

import static dev.weir.e2e.deleting.Manifests.claim;
import static dev.weir.e2e.deleting.Manifests.configMap;
import static dev.weir.e2e.deleting.Manifests.secret;
import static dev.weir.e2e.deleting.Manifests.workload;
import static dev.weir.e2e.deleting.Owner.Kind.HELM_RELEASE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.deleting.Fixture.Tracked;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A release that gets another name is uninstalled and installed again, around its data. */
class ReleaseIdentityTest {
  private static final String OBJECTS =
      claim("data") + secret("login") + configMap("settings") + workload("Deployment", "web", "");

  @AutoClose private final Fixture fixture = new Fixture();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anotherReleaseNameKeepsDataAndRecreatesWorkloads(boolean disableTakeOwnership) {
    Owner app = deploy(disableTakeOwnership);
    List<Tracked> data = trackData();
    Tracked web = fixture.track("Deployment", "web");

    app.live().patch("spec: {releaseName: other}");

    app.awaitReleased("name", "other");
    assertTakenOver(app, data, "other");
    assertThat(fixture.track("Deployment", "web").uid()).isNotEqualTo(web.uid());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anotherChartNameKeepsData(boolean disableTakeOwnership) {
    Owner app = deploy(disableTakeOwnership);
    List<Tracked> data = trackData();

    app.renameChart("renamed");
    app.change(OBJECTS);

    assertTakenOver(app, data, "app");
  }

  @Test
  void spellingOutTheTargetNamespaceKeepsData() {
    Owner app = deploy(false);
    List<Tracked> data = trackData();

    app.live().patch(fixture.fill("spec: {targetNamespace: NAMESPACE}"));

    // The default name of a release starts with its target namespace, if that is written out.
    String releaseName = fixture.fill("NAMESPACE-app");
    app.awaitReleased("name", releaseName);
    assertTakenOver(app, data, releaseName);
  }

  @Test
  void aClaimThatIsNamedAfterTheFormerReleaseIsHeld() {
    Owner app = fixture.deploy(HELM_RELEASE, "app", claim("{{ .Release.Name }}-data"));
    Tracked former = fixture.trackClaim("app-data");

    app.live().patch("spec: {releaseName: other}");

    app.awaitReleased("name", "other");
    Tracked current = fixture.trackClaim("other-data");
    app.awaitHolding(former, "DataLoss");
    app.approve();
    former.awaitDeleted();
    current.assertKept();
  }

  private Owner deploy(boolean disableTakeOwnership) {
    String spec = "install: {disableTakeOwnership: %s}".formatted(disableTakeOwnership);
    return fixture.owner(HELM_RELEASE, "app", spec).deploy(OBJECTS);
  }

  private List<Tracked> trackData() {
    return List.of(
        fixture.trackClaim("data"),
        fixture.track("Secret", "login"),
        fixture.track("ConfigMap", "settings"));
  }

  private static void assertTakenOver(Owner app, List<Tracked> data, String releaseName) {
    app.awaitNothingHeld();
    for (Tracked object : data) {
      object.assertKept();
      assertThat(object.live().text("/metadata/annotations/meta.helm.sh~1release-name"))
          .isEqualTo(releaseName);
    }
  }
}
