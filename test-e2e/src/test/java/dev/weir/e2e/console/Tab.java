package dev.weir.e2e.console;

import static dev.weir.e2e.harness.Host.io;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import dev.weir.e2e.harness.Host;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A person's browser with one tab. Closing it fails the test if a script has thrown, or the content
 * security policy has had to stop something.
 */
final class Tab implements AutoCloseable {
  private static final Path AXE =
      Host.ROOT.resolve("controller/console/node_modules/axe-core/axe.min.js");

  /** A folder for a picture of every page that is checked. */
  private static final String PICTURES = System.getProperty("weir.pictures", "");

  final Page page;
  private final String url;
  private final List<String> faults = new ArrayList<>();

  /** {@code url} is the console's, with no path. */
  Tab(BrowserContext context, String url) {
    this.url = url;
    page = context.newPage();
    page.onPageError(faults::add);
    page.onConsoleMessage(message -> {
      if (message.text().matches("(?s).*(Content Security Policy|Trusted).*")) {
        faults.add(message.text());
      }
    });
  }

  Tab open(String path) {
    page.navigate(url + path);
    return this;
  }

  Locator main() {
    return page.getByRole(AriaRole.MAIN);
  }

  /** The element with a role whose accessible name is exactly this. */
  Locator find(AriaRole role, String name) {
    return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
  }

  Locator button(String name) {
    return find(AriaRole.BUTTON, name);
  }

  Locator link(String name) {
    return find(AriaRole.LINK, name);
  }

  /** Waits until the screen has each of these texts. */
  Tab shows(String... texts) {
    for (String text : texts) {
      PlaywrightAssertions.assertThat(main()).containsText(text);
    }
    return this;
  }

  /**
   * Fails on what axe finds serious, in light on a laptop and in dark on a phone, and on a page
   * that is wider than the phone.
   */
  void checkAccessibility(String name) {
    page.evaluate(io(() -> Files.readString(AXE)) + ";undefined");
    check(name, 390, ColorScheme.DARK);
    check(name, 1366, ColorScheme.LIGHT);
  }

  private void check(String name, int width, ColorScheme colours) {
    page.setViewportSize(width, 800);
    page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(colours));
    if (!PICTURES.isEmpty()) {
      page.screenshot(
          new Page.ScreenshotOptions()
              .setPath(Path.of(PICTURES, name + "-" + width + ".png"))
              .setFullPage(true));
    }
    Object findings =
        page.evaluate(
            """
            async () => (await axe.run({resultTypes: ['violations'], preload: false})).violations
              .filter(each => ['serious', 'critical'].includes(each.impact))
              .flatMap(each => each.nodes.map(node => `${each.id}: ${node.html} ${node.failureSummary}`))
              .concat(document.documentElement.scrollWidth > innerWidth ? ['wider than the screen'] : [])
            """);
    assertThat((List<?>) findings).as("%s at %d pixels", name, width).isEmpty();
  }

  @Override
  public void close() {
    page.context().close();
    assertThat(faults).as("the browser's console").isEmpty();
  }
}
