package dev.weir.e2e.bench;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.WaitUntilState;
import dev.weir.e2e.harness.ApiRequest;
import dev.weir.e2e.harness.Chromium;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirUi;
import java.util.ArrayList;
import java.util.List;

/** The console's overview in a real browser, with the chosen number of apps and ten times that. */
final class Browsing {
  private static final int BROWSERS = 10;
  private static final int LOADS = 3;
  private static final int CHANGES = 10;
  private static final String ROWS = "table[aria-label=Objects] tr[data-object]";

  /** Playwright's own waits look less and less often, which would count as the page's time. */
  private static final String AWAIT_COUNT =
      """
      async ([selector, count, deadline]) => {
        const end = performance.now() + deadline;
        while (document.querySelectorAll(selector).length !== count) {
          if (performance.now() > end) throw new Error(`no ${count} of ${selector} in: ${document.body.innerText.slice(0, 2000)}`);
          await new Promise(resolve => setTimeout(resolve, 10));
        }
        await new Promise(requestAnimationFrame);
      }
      """;

  private final Arena arena;
  private final Chromium chromium;
  private final SyncedFleet apps;
  private final Fleet fleet;
  private final String lastApp;
  private final ControlPlane.User person;
  private final List<Page> pages = new ArrayList<>();

  private Browsing(Arena arena, Chromium chromium, SyncedFleet apps, Fleet fleet) {
    this.arena = arena;
    this.chromium = chromium;
    this.apps = apps;
    this.fleet = fleet;
    this.lastApp = fleet.names().getLast();
    this.person = arena.plane().newUser();
  }

  static void run(Arena arena) {
    SyncedFleet apps = new SyncedFleet(arena.kube());
    try (Chromium chromium = new Chromium()) {
      for (Fleet fleet : List.of(arena.fleet(), arena.fleet().times(10))) {
        apps.growTo(fleet);
        new Browsing(arena, chromium, apps, fleet).measure();
      }
    }
  }

  private void measure() {
    Page first = newPage();
    long start = System.nanoTime();
    try (WeirUi ui = new WeirUi(person.kubeconfig())) {
      open(first, ui);
      record(
          "Usable after the start of `weir ui`",
          new Measurement(
              Measurement.millisSince(start),
              person.requests().size(),
              ui.daemon().cpuTime().toMillis(),
              0,
              Measurement.status(ui.daemon(), "VmHWM")));
      List<Measurement> loads = new ArrayList<>();
      for (int i = 0; i < LOADS; i++) {
        closePages();
        Page page = newPage();
        loads.add(costOf(ui, () -> open(page, ui)));
      }
      record("Usable after navigation", Measurement.median(loads));
      long watches = timeChanges(ui, "1 browser");
      while (pages.size() < BROWSERS) {
        open(newPage(), ui);
      }
      if (timeChanges(ui, BROWSERS + " browsers") != watches) {
        throw new AssertionError("more browsers have cost more watches: " + person.requests());
      }
    } finally {
      closePages();
    }
  }

  /** Until it shows the cause and the rows, and a search has found the last app. */
  private void open(Page page, WeirUi ui) {
    page.navigate(ui.link(), new Page.NavigateOptions().setWaitUntil(WaitUntilState.COMMIT));
    await(page, ROWS, Math.min(100, fleet.size()));
    await(page, "[aria-label=Causes] > li", 1);
    page.fill("input[type=search]", lastApp);
    await(page, ROWS, 1);
  }

  /** The last app fails and recovers in turn. Gives the watches that the process has started. */
  private long timeChanges(WeirUi ui, String browsers) {
    // With no search, each change has the page sort all owners.
    for (Page page : pages) {
      page.fill("input[type=search]", "");
      await(page, ROWS, Math.min(100, fleet.size()));
    }
    List<Long> times = new ArrayList<>();
    Measurement all =
        costOf(
            ui,
            () -> {
              for (int i = 0; i < CHANGES; i++) {
                times.add(timeChange(i % 2 == 0));
              }
            });
    System.err.println("  each change, in ms: " + times);
    long watches = person.requests().stream().filter(ApiRequest::isWatch).count();
    record(
        "The slowest of %d changes in %s; watches as requests".formatted(CHANGES, browsers),
        all.taking(times.stream().mapToLong(time -> time).max().orElseThrow()).sending(watches));
    return watches;
  }

  private long timeChange(boolean fails) {
    long start = System.nanoTime();
    if (fails) {
      apps.fail(lastApp);
    } else {
      apps.mend(lastApp);
    }
    String row = "%s[data-object$='/%s'][data-state=failing]".formatted(ROWS, lastApp);
    pages.forEach(page -> await(page, row, fails ? 1 : 0));
    return Measurement.millisSince(start);
  }

  private static void await(Page page, String selector, int count) {
    page.evaluate(AWAIT_COUNT, List.of(selector, count, (int) Wait.DEADLINE.toMillis()));
  }

  /** In a browser of its own, with nothing in its cache. */
  private Page newPage() {
    pages.add(chromium.newContext().newPage());
    return pages.getLast();
  }

  private void closePages() {
    pages.forEach(page -> page.context().close());
    pages.clear();
  }

  private Measurement costOf(WeirUi ui, Runnable work) {
    return Measurement.of(person, List.of(ui.daemon()), arena.plane().processes(), work);
  }

  private void record(String step, Measurement cost) {
    arena.record(fleet.size() + " owners: " + step, cost);
  }
}
