package dev.weir.features.console;

import dev.weir.services.query.HistoryQuery;
import dev.weir.services.query.HoldQuery;
import dev.weir.services.query.RevisionDiff;
import dev.weir.services.query.Subject;
import dev.weir.services.query.Timeline;
import dev.weir.services.query.Waiting;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;

/** What waits, and what was deployed. */
final class ChangeRoutes {
  private static final int DEFAULT_LIMIT = 50;
  private static final int LARGEST_LIMIT = 1000;

  static final List<Route> ALL =
      List.of(
          Route.get("holds", Waiting.class, call -> holds(call).waiting(ownerOf(call))),
          Route.get("hold", HoldQuery.Content.class, call -> holds(call).content(call.object())),
          Route.get("history", Timeline.class, ChangeRoutes::history),
          Route.get(
              "diff",
              RevisionDiff.class,
              call ->
                  call.backend()
                      .diffs()
                      .between(
                          call.kube(),
                          call.kinds(),
                          call.sources(),
                          call.object(),
                          call.text("from"),
                          call.text("to"))));

  private ChangeRoutes() {}

  private static HoldQuery holds(Call call) {
    return new HoldQuery(
        call.backend().overviews(), call.viewer(), call.kinds(), call.backend().checkout());
  }

  private static Optional<ObjectId> ownerOf(Call call) {
    return call.text("object").isEmpty() ? Optional.empty() : Optional.of(call.object());
  }

  private static Timeline history(Call call) throws InterruptedException {
    HistoryQuery query =
        HistoryQuery.live(
            call.kube(),
            call.kinds(),
            call.sources(),
            call.number("limit", DEFAULT_LIMIT, LARGEST_LIMIT));
    if (ownerOf(call).isPresent()) {
      return query.of(Subject.of(call.object()));
    }
    String outcome = call.text("outcome");
    if (!List.of("", "failed").contains(outcome)) {
      throw new WeirException("outcome must be failed, or be left out");
    }
    return query.ofCluster(
        call.backend().overviews(),
        call.viewer(),
        call.text("namespace"),
        call.text("q"),
        !outcome.isEmpty());
  }
}
