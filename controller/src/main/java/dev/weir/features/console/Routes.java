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
   * @param groups those that the provider has given; empty with {@code weir ui}
   * @param canSignOut false with {@code weir ui}
   */
  record Session(String user, List<String> groups, String cluster, boolean canSignOut) {
    static Session of(Call call) {
      return new Session(
          call.viewer().name(),
          call.kube().identity().groups(),
          call.backend().clusterName(),
          call.viewer().isImpersonated());
    }
  }

  static final Route OVERVIEW =
      Route.get(
          "overview",
          Overview.class,
          call -> call.backend().overviews().read(call.viewer(), call.text("after")));

  static final List<Route> ALL =
      Stream.of(
              List.of(Route.get("session", Session.class, Session::of), OVERVIEW),
              OwnerRoutes.ALL,
              ChangeRoutes.ALL,
              ActionRoutes.ALL)
          .flatMap(List::stream)
          .toList();

  private Routes() {}
}
