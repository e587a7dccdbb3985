package dev.weir.e2e.console;

import com.microsoft.playwright.Browser;
import dev.weir.e2e.approving.Team;
import dev.weir.e2e.harness.Chromium;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.WeirUi;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.parallel.ResourceLock;

/** A test in the one browser that all share, so they run in turn. */
@ResourceLock("browser")
abstract class BrowserTest {
  private static @Nullable Chromium chromium;
  private static @Nullable WeirUi adminUi;
  private static String adminStorage = "";

  final Team team = new Team();
  final Sandbox sandbox = team.sandbox;
  final String namespace = sandbox.namespace();
  private final List<AutoCloseable> opened = new ArrayList<>(List.of(team));

  static Chromium chromium() {
    if (chromium == null) {
      chromium = new Chromium();
    }
    return chromium;
  }

  /** One {@code weir ui} serves all administrators, and they see the objects of every test. */
  WeirUi adminUi() {
    if (adminUi == null) {
      WeirUi ui = new WeirUi(sandbox.plane().kubeconfig());
      try (Tab tab = signIn(ui)) {
        adminStorage = tab.page.context().storageState();
      }
      adminUi = ui;
    }
    return adminUi;
  }

  /** An administrator, who has signed in and has no page open. */
  Tab admin() {
    String url = adminUi().url();
    return closing(
        new Tab(
            chromium().newContext(new Browser.NewContextOptions().setStorageState(adminStorage)),
            url));
  }

  /** Somebody at the overview of a {@code weir ui} of their own, in the sandbox's namespace. */
  Tab tenant(Path kubeconfig) {
    return closing(signIn(closing(new WeirUi(kubeconfig, "-n", namespace))));
  }

  static Tab signIn(WeirUi ui) {
    Tab tab = new Tab(chromium().newContext(), ui.url());
    tab.page.navigate(ui.link());
    tab.main().waitFor();
    return tab;
  }

  /** The path of the page of one of Flux's objects in the sandbox. */
  String pageOf(String kind, String name) {
    return "/object/" + idOf(kind, name);
  }

  String idOf(String kind, String name) {
    String group =
        switch (kind) {
          case "Kustomization" -> "kustomize";
          case "HelmRelease" -> "helm";
          default -> "source";
        };
    return "%s.%s.toolkit.fluxcd.io/%s/%s".formatted(kind, group, namespace, name);
  }

  <T extends AutoCloseable> T closing(T resource) {
    opened.add(resource);
    return resource;
  }

  @AfterEach
  void closeAll() {
    Assertions.assertAll(opened.reversed().stream().map(resource -> resource::close));
  }
}
