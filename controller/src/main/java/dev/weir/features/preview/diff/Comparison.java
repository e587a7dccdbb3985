package dev.weir.features.preview.diff;

import dev.weir.engines.plan.PruneGuard;
import dev.weir.features.preview.Address;
import dev.weir.features.preview.DependencyGraph;
import dev.weir.features.preview.Finding;
import dev.weir.features.preview.Hierarchy;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.RenderedObject;
import dev.weir.values.fault.WeirException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares a hierarchy with a baseline, owner by owner. */
public final class Comparison {
  private final Baseline before;
  private final Hierarchy after;
  private final Map<Address, List<OwnerNode>> claims;
  private final Prunes prunes;
  private final List<Finding> findings;

  private Comparison(Baseline before, Hierarchy after, PruneGuard guard) {
    this.before = before;
    this.after = after;
    this.claims = after.claims();
    this.prunes = new Prunes(before, after, claims, guard);
    this.findings = new ArrayList<>(after.findings());
  }

  /** The guard is the controller's, before an owner's annotations tune it. */
  public static Diff of(
      Baseline before, Hierarchy after, PruneGuard guard, Consumer<String> progress) {
    return new Comparison(before, after, guard).run(progress);
  }

  private Diff run(Consumer<String> progress) {
    List<OwnerChanges> owners = new ArrayList<>();
    // Prunes come first: what one owner deletes, another may have to create anew.
    List<OwnerNode> units = List.copyOf(after.units().values());
    List<Losses> losses = units.stream().map(this::lossesOf).toList();
    for (int i = 0; i < units.size(); i++) {
      OwnerNode unit = units.get(i);
      progress.accept("comparing " + unit.label());
      unit.output().missing().stream()
          .filter(address -> address.id().group().isEmpty() && before.reaches(address.cluster()))
          .filter(address -> before.objects(address.cluster()).get(address.id()).isPresent())
          .forEach(address ->
              findings.add(
                  new Finding(
                      Finding.Severity.FAULT,
                      unit.label(),
                      "needs " + before.labelOf(address) + ", which this change removes")));
      if (!before.reaches(unit.target())) {
        findings.add(
            new Finding(
                Finding.Severity.UNRESOLVED,
                unit.label(),
                "deploys to another cluster, which is not compared"));
      } else if (unit.output().rendered()) {
        owners.addAll(changesOf(unit, losses.get(i)));
      } else {
        owners.add(new OwnerChanges(unit.label(), unrenderedNotes(unit), List.of()));
      }
    }
    before
        .hierarchy()
        .ifPresent(was -> findings.addAll(DependencyGraph.removedBetween(was, after)));
    owners.removeIf(owner -> owner.objects().isEmpty() && owner.notes().isEmpty());
    findings.sort(Comparator.comparing(Finding::severity));
    Set<Finding> standing = standing();
    return new Diff(owners, unseen(owners, standing), findings, standing, List.of());
  }

  /** A fault is not new because a line above it was added, but a second one like it is. */
  private Set<Finding> standing() {
    Map<Finding, Integer> earlier = new HashMap<>();
    before.hierarchy().stream()
        .flatMap(hierarchy -> hierarchy.findings().stream())
        .forEach(finding -> earlier.merge(finding.withoutLines(), 1, Integer::sum));
    Set<Finding> standing = new HashSet<>();
    for (Finding finding : findings) {
      if (earlier.merge(finding.withoutLines(), -1, Integer::sum) >= 0) {
        standing.add(finding);
      }
    }
    return standing;
  }

  private List<Unseen> unseen(List<OwnerChanges> owners, Set<Finding> standing) {
    Set<String> changed =
        owners.stream()
            .filter(owner -> !owner.objects().isEmpty())
            .map(OwnerChanges::owner)
            .collect(Collectors.toSet());
    List<Unseen> unseen = new ArrayList<>();
    Set<String> walked = new HashSet<>();
    before
        .hierarchy()
        .ifPresent(old -> {
          unseen.addAll(new BlindSpots(old, after, unit -> changed.contains(unit.label())).find());
          after.units().values().forEach(unit -> walked.add(unit.label()));
        });
    // BlindSpots has judged what the walk found in owners. Whatever else is newly unresolved may
    // differ, which against a cluster is all of it.
    Set<String> listed =
        unseen.stream().map(Unseen::subject).collect(Collectors.toCollection(HashSet::new));
    findings.stream()
        .filter(finding ->
            finding.severity() == Finding.Severity.UNRESOLVED && !standing.contains(finding))
        .filter(finding -> !walked.contains(finding.owner()) || !after.findings().contains(finding))
        .filter(finding -> listed.add(finding.owner()))
        .map(finding ->
            new Unseen(
                finding.owner(), Unseen.Reason.NOT_COMPARED, List.of(), List.of(finding), false))
        .forEach(unseen::add);
    return unseen;
  }

  private List<String> unrenderedNotes(OwnerNode unit) {
    boolean same =
        before
            .unit(unit.address())
            .filter(old ->
                !old.output().rendered() && old.manifest().body().equals(unit.manifest().body()))
            .isPresent();
    return same ? List.of() : List.of("cannot be rendered, so its objects are not compared");
  }

  /** What an owner no longer wants, and what the owners among that take along. */
  private record Losses(List<ObjectChange> own, List<OwnerChanges> removedOwners) {}

  private Losses lossesOf(OwnerNode unit) {
    Losses losses = new Losses(new ArrayList<>(), new ArrayList<>());
    if (unit.output().rendered() && before.reaches(unit.target())) {
      noting(unit, () -> losses.own().addAll(prunes.of(unit, losses.removedOwners())));
    }
    return losses;
  }

  private List<OwnerChanges> changesOf(OwnerNode unit, Losses losses) {
    Writes writes = new Writes(before, claims, prunes, unit);
    Highlights highlights = new Highlights(before, after);
    List<ObjectChange> changes = new ArrayList<>(losses.own());
    for (RenderedObject item : unit.output().items()) {
      noting(
          unit,
          () -> writes.of(item).forEach(change -> changes.add(highlights.on(change, unit, item))));
    }
    writes
        .faults()
        .forEach(fault -> findings.add(new Finding(Finding.Severity.FAULT, unit.label(), fault)));
    changes.sort(Comparator.comparing(ObjectChange::action).thenComparing(ObjectChange::object));
    List<String> notes =
        Stream.concat(Notes.on(before, unit, !changes.isEmpty()).stream(), writes.notes()).toList();
    return Stream.concat(
            Stream.of(
                new OwnerChanges(
                    unit.label(), notes, changes, !changes.isEmpty() && Notes.waits(before, unit))),
            losses.removedOwners().stream())
        .toList();
  }

  private void noting(OwnerNode unit, Runnable step) {
    try {
      step.run();
    } catch (WeirException e) {
      boolean guessing =
          after.findings().stream()
              .anyMatch(finding ->
                  finding.owner().equals(unit.label())
                      && finding.severity() == Finding.Severity.UNRESOLVED);
      findings.add(
          new Finding(
              guessing ? Finding.Severity.UNRESOLVED : Finding.Severity.FAULT,
              unit.label(),
              WeirException.messageOf(e)));
    }
  }
}
