package dev.weir.features.console;

import dev.weir.services.query.Explanation;
import dev.weir.services.query.Subject;
import dev.weir.services.query.WhyQuery;
import java.util.List;

/** What the page of one object reads. */
final class OwnerRoutes {

  static final List<Route> ALL =
      List.of(
          Route.get(
              "why",
              Explanation.class,
              call ->
                  new WhyQuery(
                          call.kube(), call.kinds(), call.backend().checkout(), call.download())
                      .explain(Subject.of(call.object()), 20)));

  private OwnerRoutes() {}
}
