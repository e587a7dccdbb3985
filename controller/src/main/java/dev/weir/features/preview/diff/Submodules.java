package dev.weir.features.preview.diff;

import dev.weir.api.source.GitRepository;
import dev.weir.features.preview.Hierarchy;
import dev.weir.features.preview.RenderedObject;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A preview reads no submodule, so a change that moves one is a change that it cannot see. */
public final class Submodules {
  private Submodules() {}

  /** The diff with the submodules that differ. Each map has a commit for each path. */
  public static Diff addTo(
      Diff diff, Hierarchy hierarchy, Map<String, String> before, Map<String, String> after) {
    List<String> moved =
        Stream.concat(before.keySet().stream(), after.keySet().stream())
            .distinct()
            .filter(path -> !Objects.equals(before.get(path), after.get(path)))
            .sorted()
            .toList();
    if (moved.isEmpty()) {
      return diff;
    }
    List<RenderedObject> sources =
        hierarchy.objects().values().stream()
            .filter(item -> item.id().is(GitRepository.KIND.group(), GitRepository.KIND.kind()))
            .toList();
    boolean areFetched =
        sources.stream().anyMatch(item -> item.body().at("/spec/recurseSubmodules").asBoolean());
    // If the repository does not hold its own GitRepository, that may fetch them too.
    if (!areFetched && !sources.isEmpty()) {
      return diff;
    }
    Unseen unseen =
        new Unseen("Git submodules", Unseen.Reason.NOT_RENDERED, moved, List.of(), areFetched);
    return new Diff(
        diff.owners(),
        Stream.concat(diff.unseen().stream(), Stream.of(unseen)).toList(),
        diff.findings(),
        diff.standing(),
        diff.gates());
  }
}
