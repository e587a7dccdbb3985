package dev.weir.e2e.harness;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The machine's Chromium, headless. Only one thread at a time may use it and its pages. */
public final class Chromium implements AutoCloseable {
  private final Playwright playwright;
  private final Browser browser;

  public Chromium() {
    Optional<Path> program =
        Stream.of("chromium", "chromium-browser", "google-chrome")
            .flatMap(name -> onPath(name).stream())
            .findFirst();
    if (!"true".equals(System.getenv("CI"))) {
      assumeTrue(program.isPresent(), "needs chromium on PATH");
    }
    playwright =
        Playwright.create(
            new Playwright.CreateOptions()
                .setEnv(
                    Map.of(
                        "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD",
                        "1",
                        "PLAYWRIGHT_NODEJS_PATH",
                        onPath("node").orElseThrow().toString())));
    browser =
        playwright
            .chromium()
            .launch(
                new BrowserType.LaunchOptions()
                    .setExecutablePath(program.orElseThrow())
                    .setTimeout((double) Wait.DEADLINE.toMillis())
                    .setArgs(List.of("--disable-gpu", "--disable-quic")));
    PlaywrightAssertions.setDefaultAssertionTimeout((double) Wait.DEADLINE.toMillis());
  }

  /** A browser with no cookies and no storage, on a laptop's screen. */
  public BrowserContext newContext() {
    return newContext(new Browser.NewContextOptions());
  }

  public BrowserContext newContext(Browser.NewContextOptions options) {
    BrowserContext context = browser.newContext(options.setViewportSize(1366, 800));
    context.setDefaultTimeout((double) Wait.DEADLINE.toMillis());
    return context;
  }

  private static Optional<Path> onPath(String name) {
    return Stream.of(System.getenv("PATH").split(":"))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst();
  }

  @Override
  public void close() {
    playwright.close();
  }
}
