package dev.weir.e2e.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.Sandbox;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

/** The objects are in a shard that no controller serves, and the tests write their status. */
class GraphTest extends BrowserTest {
  /** Each line is a release and its dependencies: 30 releases in 8 levels. */
  private static final String RELEASES =
      """
      namespaces
      monitoring-crds
      certificates namespaces monitoring-crds
      storage-classes namespaces
      network-policies namespaces
      dashboards namespaces
      secret-store namespaces
      log-store namespaces
      volume-driver namespaces
      database-operator namespaces certificates
      ingress certificates
      metrics-store certificates monitoring-crds
      file-server volume-driver namespaces
      log-collector-for-nodes log-store secret-store
      backups certificates secret-store
      database database-operator storage-classes certificates
      alerts metrics-store
      registry ingress file-server
      accounts database namespaces
      queue database
      schema-migrations database database-operator
      scheduler accounts queue file-server
      portal accounts registry
      workers scheduler queue
      health-checks scheduler
      autoscaler scheduler metrics-store
      log-collector-for-jobs workers log-store
      benchmarks workers health-checks
      billing workers accounts
      exporter
      """;

  @Test
  void showsThirtyReleasesAtAGlanceAndFollowsAFailure() {
    createPlatform();
    Tab tab = admin().open("/graph?namespace=" + namespace);
    Locator nodes = tab.page.locator(".graph-node");

    assertThat(tab.page.locator(".graph-node[data-state=ready]")).hasCount(32);
    tab.shows("named platform-*, applied by HelmRelease " + namespace + "/platform");
    Assertions.assertThat(
            (List<?>)
                nodes.evaluateAll(
                    """
                    nodes => nodes.filter(node => {
                      const a = node.getBoundingClientRect();
                      const name = node.querySelector('b');
                      const covers = b => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
                      return a.right > innerWidth || a.bottom > innerHeight
                        || name.scrollHeight > name.clientHeight + 2 || name.offsetHeight > a.height
                        || [...nodes, document.querySelector('.graph-details')]
                          .some(other => other !== node && covers(other.getBoundingClientRect()));
                    }).map(node => node.dataset.object)
                    """))
        .as("nodes that are out of view, cut off or covered")
        .isEmpty();
    Assertions.assertThat(
            nodes.evaluateAll(
                "nodes => new Set(nodes.slice(2).map(node => node.parentNode.offsetLeft)).size"))
        .as("columns")
        .isEqualTo(8);

    Object places = placesOf(nodes);
    report("HelmRelease", "platform-workers", "InstallFailed", "no node has a <b>GPU</b>");
    report(
        "HelmRelease",
        "platform-billing",
        "DependencyNotReady",
        "dependency '%s/platform-workers' is not ready".formatted(namespace));
    Locator billing = release(tab, "billing", "waiting");
    assertThat(billing).isVisible();
    assertThat(release(tab, "workers", "failing")).hasCSS("border-color", "rgb(179, 38, 30)");
    Assertions.assertThat(placesOf(nodes)).isEqualTo(places);
    assertThat(billing)
        .hasAccessibleDescription(Pattern.compile("Waits for .*Depends on workers, accounts"));
    tab.checkAccessibility("graph");

    billing.hover();
    assertThat(tab.page.locator(".graph-details")).containsText("no node has a <b>GPU</b>");
    assertThat(release(tab, "database", "ready")).hasAttribute("data-lit", "true");
    assertThat(release(tab, "portal", "ready")).not().hasAttribute("data-lit", "true");
    tab.page.mouse().move(0, 0);

    billing.focus();
    tab.page.keyboard().press("ArrowLeft");
    assertThat(release(tab, "workers", "failing")).isFocused();
    tab.page.keyboard().press("f");
    tab.shows("needs, and what needs it");
    assertThat(release(tab, "portal", "ready")).hasCount(0);
    assertThat(release(tab, "workers", "failing")).isFocused();
    tab.page.keyboard().press("Enter");
    assertThat(tab.page).hasURL(Pattern.compile(pageOf("HelmRelease", "platform-workers") + "$"));
  }

  @Test
  void showsATenantTheirCycleAndWhatIsMissingAndNothingOfOthers() {
    Sandbox neighbour = closing(new Sandbox());
    neighbour.apply(unserved(releaseOf("private", "")));
    create(releaseOf("hen", "{name: egg}"));
    create(releaseOf("egg", "{name: hen}"));
    create(
        releaseOf(
            "web",
            "{name: gone}, {name: private, namespace: %s}".formatted(neighbour.namespace())));
    create(repository());

    Tab tab = tenant(team.person("viewer", "view").kubeconfig());
    tab.link("Graph").click();

    assertThat(tab.page.locator(".graph-node")).hasCount(6);
    assertThat(tab.link("gone HelmRelease missing")).isVisible();
    assertThat(tab.link("private HelmRelease · " + neighbour.namespace() + " not visible"))
        .isVisible();
    assertThat(tab.page.getByText("in a cycle")).hasCount(2);
    tab.checkAccessibility("graph-tenant");

    tab.find(AriaRole.SEARCHBOX, "Search").fill("/web");
    assertThat(tab.page.locator(".graph-node")).hasCount(4);
    assertThat(tab.page).hasURL(Pattern.compile("/graph\\?q=%2Fweb$"));
    tab.open("/graph?q=nobody").shows("Nothing matches");
    tab.open("/graph?focus=HelmRelease.helm.toolkit.fluxcd.io/other/app")
        .shows("no source or owner that you may see");
  }

  private static Locator release(Tab tab, String name, String state) {
    return tab.page.getByRole(
        AriaRole.LINK,
        new Page.GetByRoleOptions()
            .setName(Pattern.compile("^(platform-)?%s (.* )?%s$".formatted(name, state))));
  }

  private static Object placesOf(Locator nodes) {
    return nodes.evaluateAll(
        "nodes => nodes.map(node => node.dataset.object + node.parentNode.style.cssText)");
  }

  private void createPlatform() {
    create(repository());
    create(releaseOf("platform", ""));
    RELEASES
        .lines()
        .map(line -> line.split(" ", -1))
        .forEach(words -> {
          String needs =
              Stream.of(words)
                  .skip(1)
                  .map("{name: platform-%s}"::formatted)
                  .collect(Collectors.joining(", "));
          ObjectNode release = releaseOf("platform-" + words[0], needs);
          release
              .withObject("/metadata/labels")
              .put("helm.toolkit.fluxcd.io/name", "platform")
              .put("helm.toolkit.fluxcd.io/namespace", namespace);
          create(release);
        });
  }

  private static ObjectNode repository() {
    return (ObjectNode)
        Json.yaml(
            """
            apiVersion: source.toolkit.fluxcd.io/v1
            kind: OCIRepository
            metadata: {name: chart}
            spec: {interval: 1h, url: "oci://registry.example.com/chart"}
            """);
  }

  private static ObjectNode releaseOf(String name, String dependsOn) {
    return (ObjectNode)
        Json.yaml(
            """
            apiVersion: helm.toolkit.fluxcd.io/v2
            kind: HelmRelease
            metadata: {name: %s}
            spec: {interval: 1h, chartRef: {kind: OCIRepository, name: chart}, dependsOn: [%s]}
            """
                .formatted(name, dependsOn));
  }

  private ObjectNode unserved(ObjectNode object) {
    object.withObject("/metadata/labels").put(Sandbox.SHARD_LABEL, namespace);
    return object;
  }

  private void create(ObjectNode object) {
    sandbox.apply(unserved(object));
    report(object.path("kind").asText(), object.at("/metadata/name").asText(), "Succeeded", "done");
  }

  private void report(String kind, String name, String reason, String message) {
    sandbox
        .object(kind, name)
        .patchStatus(
            """
            observedGeneration: 1
            conditions:
              - {type: Ready, status: "%s", reason: %s, message: "%s", observedGeneration: 1,
                 lastTransitionTime: "2026-01-01T00:00:00Z"}
            """
                .formatted(reason.equals("Succeeded") ? "True" : "False", reason, message));
  }
}
