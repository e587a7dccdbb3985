package dev.weir.features.console;

import dev.weir.services.query.Explanation;
import dev.weir.services.query.ObjectEvents;
import dev.weir.services.query.ObjectTree;
import dev.weir.services.query.PodLogs;
import dev.weir.services.query.Subject;
import dev.weir.services.query.TracedValues;
import dev.weir.services.query.TreeQuery;
import dev.weir.services.query.ValuesQuery;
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
                  new WhyQuery(call.kube(), call.kinds(), call.sources())
                      .explain(Subject.of(call.object()), WhyQuery.LOG_LINES)),
          Route.get(
              "tree",
              ObjectTree.class,
              call ->
                  TreeQuery.read(
                      call.kube(),
                      call.kinds(),
                      call.sources(),
                      call.backend().overviews().read(call.viewer(), ""),
                      call.object())),
          Route.get(
              "events",
              ObjectEvents.class,
              call -> ObjectEvents.of(call.kube(), call.kinds(), call.object())),
          Route.get(
              "log",
              PodLogs.Tail.class,
              call ->
                  new PodLogs(call.kube(), call.kinds())
                      .tail(
                          call.object(),
                          call.text("container"),
                          call.isSet("previous"),
                          call.number("lines", 200, PodLogs.MOST_LINES))),
          Route.get(
              "values",
              TracedValues.class,
              call ->
                  ValuesQuery.read(
                      call.kube(),
                      call.kinds(),
                      call.sources(),
                      call.object(),
                      call.isSet("defaults"))));

  private OwnerRoutes() {}
}
