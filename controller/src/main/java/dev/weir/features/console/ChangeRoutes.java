package dev.weir.features.console;

import java.util.List;

/** What waits, and what was deployed. */
final class ChangeRoutes {

  static final List<Route> ALL = List.of();

  private ChangeRoutes() {}
}
