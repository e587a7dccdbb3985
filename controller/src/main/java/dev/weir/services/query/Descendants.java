package dev.weir.services.query;

import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Searches below an owner, a level at a time. A Kustomization and the HelmRelease that it applies
 * may both be Ready while the release's pods crash.
 */
record Descendants(LiveFacts facts, Triage triage, Consumer<String> notes) {
  /** Each costs a request for each of its workloads and custom resources. */
  private static final int MOST_READY = 100;

  /**
   * A Flux object that needs a person, or waits for one that does.
   *
   * @param through the owners between the first one and this object
   */
  record Troubled(List<FluxObject> through, FluxObject object, Problem root) {}

  private record Child(List<FluxObject> through, FluxObject object) {}

  /** The most urgent first. */
  List<Troubled> troubledBelow(FluxObject owner) {
    List<Troubled> troubled = new ArrayList<>();
    Set<ObjectId> seen = new HashSet<>(Set.of(owner.id()));
    List<Child> level = childrenOf(owner, List.of());
    int ready = 0;
    while (!level.isEmpty()) {
      List<Child> chosen = new ArrayList<>();
      for (Child child : level) {
        FluxObject object = child.object();
        if (seen.add(object.id())
            && (!object.isReady() || object.isSuspended() || ready++ < MOST_READY)) {
          chosen.add(child);
        }
      }
      facts.inspectAhead(chosen.stream().map(Child::object).toList());
      level = new ArrayList<>();
      for (Child child : chosen) {
        Optional<Problem> root = rootOf(child.object());
        if (root.isPresent()) {
          troubled.add(new Troubled(child.through(), child.object(), root.get()));
        } else {
          level.addAll(
              childrenOf(
                  child.object(),
                  Stream.concat(child.through().stream(), Stream.of(child.object())).toList()));
        }
      }
    }
    if (ready > MOST_READY) {
      notes.accept(
          "Of the Ready objects below %s, %d were looked into. `weir status` looks at all."
              .formatted(owner.id(), MOST_READY));
    }
    troubled.sort(Comparator.comparing(each -> each.root().state()));
    return troubled;
  }

  private List<Child> childrenOf(FluxObject owner, List<FluxObject> through) {
    return facts.childrenOf(owner).stream().map(child -> new Child(through, child)).toList();
  }

  private Optional<Problem> rootOf(FluxObject object) {
    Triage.Verdict verdict = triage.of(object);
    return Stream.concat(verdict.problems().stream(), verdict.root().stream())
        .findFirst()
        .filter(root -> root.state().needsPerson());
  }
}
