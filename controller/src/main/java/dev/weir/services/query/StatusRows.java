package dev.weir.services.query;

import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;

/** Folds the verdicts on many objects into a row for each cause. */
final class StatusRows {
  private record Cause(State state, String kind, String message) {}

  private record Group(SequencedSet<Problem> problems, List<ObjectId> waiting) {}

  private final Map<Cause, Group> groups = new LinkedHashMap<>();
  private final List<ClusterStatus.Item> items = new ArrayList<>();

  private StatusRows() {}

  /** With {@code states}, it keeps only the objects in one of them, and those that wait for one. */
  static ClusterStatus of(
      List<Problem> ofControllers,
      List<FluxObject> objects,
      Triage triage,
      Set<State> states,
      List<String> notes) {
    StatusRows rows = new StatusRows();
    ofControllers.stream()
        .filter(problem -> states.isEmpty() || states.contains(problem.state()))
        .forEach(rows::add);
    for (FluxObject object : objects) {
      Triage.Verdict verdict = triage.of(object);
      boolean isWanted = states.isEmpty() || states.contains(verdict.state());
      if (verdict.problems().isEmpty() && verdict.root().isEmpty()) {
        // Nearly all are like this, and a watch judges thousands at each change.
        if (isWanted) {
          rows.items.add(new ClusterStatus.Item(object.id(), verdict.state(), object.revision()));
        }
        continue;
      }
      List<Problem> own =
          verdict.problems().stream()
              .filter(problem -> states.isEmpty() || states.contains(problem.state()))
              .toList();
      own.forEach(rows::add);
      List<Problem> root =
          verdict.root().filter(each -> isWanted || states.contains(each.state())).stream()
              .toList();
      root.forEach(problem -> rows.add(problem).waiting().add(object.id()));
      if (isWanted || !own.isEmpty() || !root.isEmpty()) {
        rows.items.add(new ClusterStatus.Item(object.id(), verdict.state(), object.revision()));
      }
    }
    return new ClusterStatus(rows.sorted(), rows.items, notes);
  }

  private Group add(Problem problem) {
    // Two objects that are missing have the same words, and are two causes.
    String kind = problem.isMissing() ? problem.object().toString() : problem.object().kind();
    Group group =
        groups.computeIfAbsent(
            new Cause(problem.state(), kind, problem.message()),
            _ -> new Group(new LinkedHashSet<>(), new ArrayList<>()));
    group.problems().add(problem);
    return group;
  }

  private List<ClusterStatus.Row> sorted() {
    return groups.values().stream()
        .map(group ->
            new ClusterStatus.Row(
                group.problems().getFirst(),
                group.problems().stream().skip(1).map(Problem::object).toList(),
                group.waiting()))
        .sorted(
            Comparator.comparing((ClusterStatus.Row row) -> row.problem().state())
                // Only a controller has a row as a workload, and it may be the cause of all others.
                .thenComparing(row -> !row.problem().object().isBuiltIn())
                .thenComparingInt(row -> -row.alike().size() - row.waiting().size())
                .thenComparing(row -> row.problem().object().toString()))
        .toList();
  }
}
