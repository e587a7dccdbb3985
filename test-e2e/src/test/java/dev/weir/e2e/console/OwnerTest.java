package dev.weir.e2e.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import org.junit.jupiter.api.Test;

/** The page of one object. */
class OwnerTest extends BrowserTest {
  private final Shop shop = new Shop(sandbox);

  private static void assertHas(Locator part, String... texts) {
    for (String text : texts) {
      PlaywrightAssertions.assertThat(part).containsText(text);
    }
  }

  @Test
  void leadsFromAnOwnerToTheEventsAndLogOfItsCrashingPod() {
    closing(shop.crashingWeb());
    Tab tab = admin().open(pageOf("Kustomization", "app"));

    assertHas(
        tab.find(AriaRole.REGION, "Cause"),
        "has Pod " + namespace + "/web-1-a",
        "app/web.yaml:2",
        "Add " + Shop.MARKUP,
        "login with *** failed");
    Locator objects = tab.find(AriaRole.REGION, "Objects");
    PlaywrightAssertions.assertThat(objects.getByRole(AriaRole.LINK))
        .hasText(new String[] {"Deployment web", "ReplicaSet web-1", "Pod web-1-a", "ConfigMap a"});
    assertHas(objects, "app/a.yaml:1");

    tab.link("Pod web-1-a").press("Enter");
    assertHas(tab.find(AriaRole.LIST, "Events"), "Probe said " + Shop.MARKUP + " to ***", "×7");
    assertHas(
        tab.find(AriaRole.REGION, "Log of web"), "present run of web", Shop.MARKUP + " \\u202egnp");
    assertThat(tab.main().locator("img").count()).isZero();
    tab.checkAccessibility("owner-objects");

    tab.find(AriaRole.COMBOBOX, "Container").selectOption("proxy");
    tab.find(AriaRole.CHECKBOX, "Previous run").check();
    tab.find(AriaRole.SEARCHBOX, "Search the objects").fill("pod/");
    tab.page.reload();
    assertHas(tab.find(AriaRole.REGION, "Log of proxy"), "earlier run of proxy");
    PlaywrightAssertions.assertThat(tab.link("ConfigMap a")).hasCount(0);

    tab.link("Open its page").click();
    tab.shows("Pod in " + namespace, "ReplicaSet " + namespace + "/web-1", "present run of web");
    tab.open(pageOf("Kustomization", "apq")).shows("Not found", "did you mean \"app\"?");
  }

  @Test
  void showsWhereAReleasesValuesComeFromAndATenantOnlyWhatTheyMayRead() {
    shop.release();
    Tab tab = admin().open("/object/ks/" + namespace + "/app");

    tab.link("HelmRelease shop").click();
    tab.shows("Secret login", "shop/templates/login.yaml", "app/release.yaml:1");
    tab.link("Values").click();
    Locator values = tab.find(AriaRole.LIST, "Values").getByRole(AriaRole.LISTITEM);
    tab.shows("masked Secret private, key key, targetPath api.key");
    tab.find(AriaRole.CHECKBOX, "Chart defaults").check();
    tab.shows("\"small\" chart default").checkAccessibility("owner-values");
    Shop.assertHasNoSecret(tab.page.content());
    tab.find(AriaRole.SEARCHBOX, "Search the values").fill("replicas");
    PlaywrightAssertions.assertThat(values).hasCount(1);
    assertHas(
        values,
        "3 spec.values app/release.yaml:13",
        "overrides 2 ConfigMap base, key values.yaml app/release.yaml:24",
        "overrides 1 chart default values.yaml:1");

    Tab tenant = tenant(team.person("ann", "view").kubeconfig());
    tenant
        .open(pageOf("HelmRelease", "shop"))
        .shows("Secret login", "unknown", "you may not read Helm's record");
    tenant.link("Values").click();
    tenant.shows("3 spec.values", "You may not read Secret/" + namespace + "/private");
    tenant.link("Events").click();
    tenant.shows("Forbidden");
    tenant
        .open("/object/Kustomization.kustomize.toolkit.fluxcd.io/default/app")
        .shows("Forbidden", "Ask whoever runs the cluster")
        .checkAccessibility("owner-forbidden");
  }
}
