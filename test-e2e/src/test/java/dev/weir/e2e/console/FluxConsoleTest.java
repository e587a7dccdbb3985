package dev.weir.e2e.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.weir.e2e.approving.Team;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.FluxControllers;
import dev.weir.e2e.harness.GitRepo;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.WeirUi;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** The console on a cluster that only Flux's own controllers run. */
@ResourceLock("browser")
class FluxConsoleTest {
  private static final String RELEASE =
      """
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: shop}
      spec:
        interval: 1h
        chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}}
        values: {colour: %s}
      """;

  @Test
  void showsEachScreenAndOffersOnlyWhatFluxHonours() {
    FluxControllers.assumeAvailable();
    try (ControlPlane plane = new ControlPlane()) {
      new FluxControllers(plane, _ -> List.of(FluxControllers.ELECTION));
      Sandbox sandbox = new Sandbox(plane);
      deployShop(sandbox);
      String app =
          "/object/Kustomization.kustomize.toolkit.fluxcd.io/%s/app".formatted(sandbox.namespace());

      // As after a hand-back, Weir's kinds are there, and only Flux's Lease tells who runs it.
      try (WeirUi ui = new WeirUi(plane.kubeconfig());
          Tab tab = BrowserTest.signIn(ui)) {
        assertOffers(tab.open(app), "Reconcile", "Suspend");
      }

      plane
          .run(
              List.of(
                  "sh", "-c", "kubectl get crd -o name | grep 'weir.dev$' | xargs kubectl delete"))
          .ok();
      try (WeirUi ui = new WeirUi(plane.kubeconfig());
          Tab tab = BrowserTest.signIn(ui)) {
        tab.shows("Nothing needs a person", "/app", "/shop").checkAccessibility("flux-overview");
        tab.link("Graph").click();
        assertThat(tab.page.locator(".graph-node[data-state=ready]")).hasCount(3);

        tab.open(app).shows("app/a.yaml:1", "app/release.yaml:1");
        sandbox
            .repo()
            .commit(
                Map.of(
                    "app/a.yaml",
                    Team.configMap("a", "second"),
                    "app/release.yaml",
                    RELEASE.formatted("blue")));
        tab.button("Reconcile").click();
        tab.page.getByLabel("Fetch its source first").check();
        confirm(tab, "Reconcile");
        sandbox.object("ConfigMap", "shop").awaitText("/data/colour", "blue");
        for (String action : List.of("Suspend", "Unsuspend")) {
          tab.button(action).click();
          confirm(tab, action);
        }
        assertOffers(tab, "Reconcile", "Suspend");

        tab.link("Changes").last().click();
        compare(tab, "data.value", "first", "second");
        tab.checkAccessibility("flux-changes");

        tab.link("Objects").click();
        tab.link("HelmRelease shop").click();
        tab.shows("shop/templates/shop.yaml").link("Values").click();
        tab.shows("\"blue\" spec.values app/release.yaml:7", "overrides \"grey\" chart default");
        tab.link("Changes").last().click();
        tab.shows("Revision 2");
        compare(tab, "data.colour", "green", "blue");
        tab.open("/changes")
            .shows("Revision 1", "Open the shop")
            .checkAccessibility("flux-timeline");
      }
    }
  }

  private static void deployShop(Sandbox sandbox) {
    GitRepo repo = sandbox.repo();
    repo.describeAs("Open the shop");
    repo.commit(
        Map.of(
            "chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}",
            "chart/values.yaml", "colour: grey",
            "chart/templates/shop.yaml",
                "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop}\ndata:\n  colour: {{ .Values.colour }}",
            "app/a.yaml", Team.configMap("a", "first"),
            "app/release.yaml", RELEASE.formatted("green")));
    sandbox
        .kube()
        .apply(
            sandbox.namespace(),
            """
            apiVersion: source.toolkit.fluxcd.io/v1
            kind: GitRepository
            metadata: {name: repo}
            spec: {interval: 1h, url: "%s", ref: {branch: main}}
            """
                .formatted(repo.url()));
    sandbox.object("GitRepository", "repo").awaitReady();
    sandbox
        .kube()
        .apply(
            sandbox.namespace(),
            """
            apiVersion: kustomize.toolkit.fluxcd.io/v1
            kind: Kustomization
            metadata: {name: app}
            spec: {interval: 1h, prune: true, path: ./app, targetNamespace: %s, sourceRef: {kind: GitRepository, name: repo}}
            """
                .formatted(sandbox.namespace()));
    sandbox.object("HelmRelease", "shop").awaitReady();
  }

  private static void assertOffers(Tab tab, String... actions) {
    assertThat(tab.find(AriaRole.GROUP, "Actions").getByRole(AriaRole.BUTTON)).hasText(actions);
  }

  private static void confirm(Tab tab, String action) {
    Locator dialog = tab.page.getByRole(AriaRole.DIALOG);
    dialog.locator(tab.button(action)).click();
    assertThat(dialog).isHidden();
  }

  private static void compare(Tab tab, String... texts) {
    tab.button("Compare").click();
    for (String text : texts) {
      assertThat(tab.find(AriaRole.REGION, "Compare revisions").locator(".diff"))
          .containsText(text);
    }
  }
}
