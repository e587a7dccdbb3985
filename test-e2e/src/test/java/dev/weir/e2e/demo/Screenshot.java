package dev.weir.e2e.demo;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.BoundingBox;
import dev.weir.e2e.harness.Chromium;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.WeirUi;
import java.nio.file.Path;
import java.util.List;

/** Writes the README's picture of the console: the overview of the demo. */
public final class Screenshot {
  private static final Path FILE = Host.ROOT.resolve("docs/console.png");

  /** Narrow, so that the text can still be read at the width of a README. */
  private static final int WIDTH = 1100;

  /** The picture ends after this many owners, since the rest are all ready. */
  private static final int ROWS = 7;

  private Screenshot() {}

  public static void main(String[] arguments) {
    // First, so that a missing Chromium shows before the demo has taken its minute.
    try (Chromium chromium = new Chromium()) {
      Demo.run(
          System.out,
          demo -> {
            demo.stageIncident();
            try (WeirUi ui = new WeirUi(demo.plane.kubeconfig())) {
              take(chromium, ui);
            }
          });
    }
    System.out.println("\nWrote " + Host.ROOT.relativize(FILE));
  }

  private static void take(Chromium chromium, WeirUi ui) {
    Page page =
        chromium.newContext(new Browser.NewContextOptions().setDeviceScaleFactor(1.5)).newPage();
    page.setViewportSize(WIDTH, 800);
    page.navigate(ui.link());
    Locator main = page.getByRole(AriaRole.MAIN);
    for (String text : List.of("cannot pull image", "asks for an approval", "being migrated")) {
      assertThat(main).containsText(text);
    }
    BoundingBox last = main.locator("tbody tr").nth(ROWS - 1).boundingBox();
    page.screenshot(
        new Page.ScreenshotOptions()
            .setPath(FILE)
            .setFullPage(true)
            .setClip(0, 0, WIDTH, Math.ceil(last.y + last.height)));
  }
}
