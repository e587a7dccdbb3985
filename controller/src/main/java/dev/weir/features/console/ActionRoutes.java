package dev.weir.features.console;

import java.util.List;

/** What a person may do, its effect, and doing it. */
final class ActionRoutes {

  static final List<Route> ALL = List.of();

  private ActionRoutes() {}
}
