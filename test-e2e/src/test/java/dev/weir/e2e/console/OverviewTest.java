package dev.weir.e2e.console;

import org.junit.jupiter.api.Test;

class OverviewTest extends BrowserTest {

  @Test
  void opens() {
    admin().open("/").shows("Overview").checkAccessibility("overview");
  }
}
