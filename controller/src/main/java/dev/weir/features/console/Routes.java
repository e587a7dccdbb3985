package dev.weir.features.console;

import dev.weir.services.query.Overview;
import java.util.List;
import java.util.stream.Stream;

/** The whole API. */
final class Routes {

  /**
   * Who has signed in, and where.
   *
   * @param cluster what to call the cluster
   */
  record Session(String user, String cluster) {}

  static final List<Route> ALL =
      Stream.of(
              List.of(
                  Route.get(
                      "session",
                      Session.class,
                      call -> new Session(call.viewer().name(), call.backend().clusterName())),
                  Route.get(
                      "overview",
                      Overview.class,
                      call -> call.backend().overviews().read(call.viewer(), call.text("after")))),
              OwnerRoutes.ALL,
              ChangeRoutes.ALL,
              ActionRoutes.ALL)
          .flatMap(List::stream)
          .toList();

  private Routes() {}
}
