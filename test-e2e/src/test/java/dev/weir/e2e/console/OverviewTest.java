package dev.weir.e2e.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.weir.e2e.approving.Team;
import dev.weir.e2e.harness.Sandbox;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OverviewTest extends BrowserTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";

  /** {@code web} waits for {@code db}, whose file names something that is not there. */
  private void deployShop() {
    sandbox.push(
        Map.of(
            "docs/a.yaml", Team.configMap("docs", "1"),
            "web/a.yaml", Team.configMap("web", "1"),
            "db/kustomization.yaml", "resources: ['" + MARKUP + "']"));
    sandbox.kustomization("db", "path: ./db");
    sandbox.kustomization("web", "{path: ./web, dependsOn: [{name: db}]}");
    sandbox.kustomization("docs", "path: ./docs");
  }

  private static Locator rows(Tab tab) {
    return tab.find(AriaRole.TABLE, "Objects").locator("tbody tr");
  }

  private static void awaitRows(Tab tab, String... patterns) {
    assertThat(rows(tab))
        .hasText(Stream.of(patterns).map(Pattern::compile).toArray(Pattern[]::new));
  }

  @Test
  void groupsByCauseFiltersByTheAddressAndFollowsTheCluster() {
    deployShop();
    Tab tab = admin().open("/?namespace=" + namespace);

    awaitRows(tab, "^failing.*/db", "^waiting.*/web.*waits for.*/db", "^ready.*/docs");
    Locator causes = tab.find(AriaRole.LIST, "Causes").getByRole(AriaRole.LISTITEM);
    Locator cause = causes.filter(new Locator.FilterOptions().setHasText(namespace));
    assertThat(cause).containsText(MARKUP);
    assertThat(cause).containsText("BlocksKustomization " + namespace + "/web");
    assertThat(tab.main().locator("img")).hasCount(0);
    tab.checkAccessibility("overview");

    tab.page.keyboard().press("/");
    tab.page.keyboard().type("DOCS");
    awaitRows(tab, "^ready.*/docs");
    assertThat(cause).hasCount(0);
    tab.find(AriaRole.SEARCHBOX, "Search").fill("gitrepository");
    tab.link("Look among all kinds").click();
    awaitRows(tab, "^ready.*/repo");

    tab.open("/?namespace=" + namespace).button("1 waiting").press("Enter");
    assertThat(tab.page).hasURL(Pattern.compile("state=waiting"));
    tab.page.reload();
    awaitRows(tab, "^waiting.*/web");
    tab.button("1 waiting").click();

    tab.page.setViewportSize(390, 300);
    tab.page.context().setOffline(true);
    rows(tab).last().scrollIntoViewIfNeeded();
    assertThat(tab.page.getByText("Reconnecting")).isInViewport();
    assertThat(rows(tab)).hasCount(3);
    sandbox.push(Map.of("db/a.yaml", Team.configMap("db", "1")), "db/kustomization.yaml");
    sandbox.object("Kustomization", "docs").delete();
    tab.page.context().setOffline(false);
    awaitRows(tab, "^ready.*/db", "^ready.*/web");
    assertThat(tab.page.locator("body")).not().containsText("Reconnecting");

    sandbox.object("Kustomization", "db").delete();
    awaitRows(tab, "/web");
    Locator web = rows(tab).getByRole(AriaRole.LINK).first();
    web.press("Enter");
    assertThat(tab.page).hasURL(Pattern.compile(pageOf("Kustomization", "web")));
    tab.shows("Depends on").page.goBack();
    awaitRows(tab, "/web");
    assertThat(tab.find(AriaRole.SEARCHBOX, "Search")).not().isInViewport();
  }

  @Test
  void showsATenantOnlyTheirNamespace() {
    closing(new Sandbox()).kustomization("neighbour", "suspend: true");
    Tab tab = tenant(team.person("ana", "view").kubeconfig());
    tab.shows("There is nothing here that you may see", "only in " + namespace);
    tab.checkAccessibility("overview-empty");

    team.deploy("1");

    awaitRows(tab, "^ready" + namespace + "/app");
    tab.shows("Nothing needs a person");
    assertThat(tab.page.getByRole(AriaRole.BANNER)).containsText(namespace + ":ana");
  }
}
