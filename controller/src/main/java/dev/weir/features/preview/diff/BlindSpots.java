package dev.weir.features.preview.diff;

import dev.weir.features.preview.Finding;
import dev.weir.features.preview.Hierarchy;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.RenderedObject;
import dev.weir.features.preview.Trace;
import dev.weir.features.preview.diff.Unseen.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds where two walks may differ in what they could not render.
 *
 * <p>A render is a function of the owner's spec, the objects that it looks up and its files. If all
 * of these are the same on both sides, so is the result, known or not, and there is nothing to
 * tell. That is why an old fault does not fail a change that cannot reach it.
 */
final class BlindSpots {
  private final Hierarchy before;
  private final Hierarchy after;
  private final Predicate<OwnerNode> showsChanges;
  private final List<RenderedObject> changed;

  BlindSpots(Hierarchy before, Hierarchy after, Predicate<OwnerNode> showsChanges) {
    this.before = before;
    this.after = after;
    this.showsChanges = showsChanges;
    this.changed = Inputs.objects(before.objects(), after.objects());
  }

  List<Unseen> find() {
    List<Unseen> unseen = new ArrayList<>();
    for (OwnerNode unit : after.units().values()) {
      before
          .counterpartOf(unit)
          .map(old -> ofKept(old, unit))
          .orElseGet(() -> ofOneSided(unit, after))
          .ifPresent(unseen::add);
    }
    before.units().values().stream()
        .filter(old -> after.counterpartOf(old).isEmpty() && !isHidden(old, before, after))
        .flatMap(old -> ofOneSided(old, before).stream())
        .map(one -> new Unseen(one.subject(), Reason.REMOVED, List.of(), one.causes(), false))
        .forEach(unseen::add);
    unseen.addAll(new Unexpanded(before, after, changed).find());
    return unseen;
  }

  /** Whether the other walk may have this owner's objects below an owner that it did not render. */
  static boolean isHidden(OwnerNode unit, Hierarchy own, Hierarchy other) {
    return other
        .counterpartOf(unit)
        .map(twin -> !twin.output().rendered())
        .orElseGet(() ->
            unit.parent()
                .map(own.units()::get)
                .filter(parent -> isHidden(parent, own, other))
                .isPresent());
  }

  private static Optional<Unseen> ofOneSided(OwnerNode unit, Hierarchy hierarchy) {
    if (unit.output().rendered() && !hasGaps(unit)) {
      return Optional.empty();
    }
    Reason reason = unit.output().rendered() ? Reason.PARTLY_RENDERED : Reason.NOT_RENDERED;
    return Optional.of(
        new Unseen(unit.label(), reason, List.of(), causesOf(unit, hierarchy), false));
  }

  private Optional<Unseen> ofKept(OwnerNode old, OwnerNode unit) {
    if (!unit.output().rendered()) {
      return ofUnrendered(old, unit);
    }
    if (!old.output().rendered() || (hasGaps(old) && !hasGaps(unit))) {
      return Optional.of(
          new Unseen(
              unit.label(), Reason.NOT_RENDERED_BEFORE, List.of(), causesOf(old, before), false));
    }
    return (hasGaps(unit) ? ofGaps(old, unit) : Optional.<Unseen>empty())
        .or(() -> ofPlaceholders(old, unit));
  }

  private Optional<Unseen> ofUnrendered(OwnerNode old, OwnerNode unit) {
    Reach was = Inputs.filesOf(old, before, true);
    Reach now = Inputs.filesOf(unit, after, true);
    List<String> files = now.differencesFrom(was);
    // Where one side has no files, they have not changed: their source has.
    boolean comparable =
        old.output().trace().files().isPresent() == unit.output().trace().files().isPresent();
    List<String> differences =
        joined(inputsOf(old, unit), namedIn(now), comparable ? files : List.of());
    List<Finding> causes = causesOf(unit, after);
    boolean fails =
        (comparable && !files.isEmpty())
            || causes.stream().anyMatch(cause -> cause.severity() == Finding.Severity.FAULT);
    return Optional.of(new Unseen(unit.label(), Reason.NOT_RENDERED, differences, causes, fails))
        .filter(_ -> !differences.isEmpty() || old.output().rendered() || !comparable);
  }

  /** Whether a remote resource, a subchart or a broken file is missing from its objects. */
  private static boolean hasGaps(OwnerNode unit) {
    return unit.output().findings().stream().anyMatch(Finding::isFailedDownload)
        || unit.output().trace().omitted().stream().anyMatch(Trace.Omission.File.class::isInstance);
  }

  /** A file that holds rendered objects cannot change the missing ones, but a patch can. */
  private Optional<Unseen> ofGaps(OwnerNode old, OwnerNode unit) {
    Set<Trace.Omission> omitted = new HashSet<>(old.output().trace().omitted());
    omitted.addAll(unit.output().trace().omitted());
    Reach behind = Inputs.filesBehind(omitted, unit);
    List<String> hidden = behind.differencesFrom(Inputs.filesBehind(omitted, old));
    Set<String> manifests =
        Stream.of(old, unit)
            .flatMap(side -> side.output().items().stream())
            .map(item -> item.origin().file())
            .collect(Collectors.toSet());
    List<String> files =
        Inputs.filesOf(unit, after, false)
            .differencesFrom(Inputs.filesOf(old, before, false))
            .stream()
            .filter(file -> !manifests.contains(file))
            .toList();
    List<String> differences = joined(inputsOf(old, unit), namedIn(behind), joined(hidden, files));
    boolean fails = !hidden.isEmpty() || (!files.isEmpty() && !showsChanges.test(unit));
    return Optional.of(
            new Unseen(
                unit.label(), Reason.PARTLY_RENDERED, differences, causesOf(unit, after), fails))
        .filter(_ -> !differences.isEmpty() || !hasGaps(old));
  }

  /** Placeholders are the same on both sides, also where the values behind them are not. */
  private Optional<Unseen> ofPlaceholders(OwnerNode old, OwnerNode unit) {
    if (unit.output().findings().stream().anyMatch(Finding::isGrave)) {
      List<String> encrypted =
          joined(
              labels(lookedUp(old, unit).stream().filter(RenderedObject::isSealed)),
              unit.manifest().isSealed()
                  ? Inputs.fields(old.manifest(), unit.manifest())
                  : List.of());
      if (!encrypted.isEmpty()) {
        return Optional.of(new Unseen(unit.label(), Reason.ENCRYPTED, encrypted, List.of(), false));
      }
    }
    return Set.copyOf(old.output().missing()).equals(Set.copyOf(unit.output().missing()))
        ? Optional.empty()
        : Optional.of(
            new Unseen(
                unit.label(),
                Reason.MISSING_INPUT,
                inputsOf(old, unit),
                unit.output().missing().isEmpty() ? causesOf(old, before) : causesOf(unit, after),
                false));
  }

  private static List<String> inputsOf(OwnerNode old, OwnerNode unit) {
    return joined(
        Inputs.fields(old.manifest(), unit.manifest()), labels(lookedUp(old, unit).stream()));
  }

  private static List<RenderedObject> lookedUp(OwnerNode old, OwnerNode unit) {
    return Inputs.objects(old.output().trace().objects(), unit.output().trace().objects());
  }

  /** The changed objects that owners which the walk never met may read. */
  private List<String> namedIn(Reach reach) {
    return labels(changed.stream().filter(item -> Inputs.isNamed(item, reach)));
  }

  /** The findings that kept an owner from being rendered in full, the gravest first. */
  private static List<Finding> causesOf(OwnerNode unit, Hierarchy hierarchy) {
    String needs = unit.manifest().origin() + ": needs ";
    return hierarchy.findings().stream()
        .filter(finding -> finding.isGrave() && finding.owner().equals(unit.label()))
        .filter(finding ->
            unit.output().findings().contains(finding) || finding.message().startsWith(needs))
        .sorted(
            Comparator.comparing(Finding::severity)
                .thenComparing(finding -> !finding.isFailedDownload()))
        .toList();
  }

  private static List<String> labels(Stream<RenderedObject> objects) {
    return objects.map(RenderedObject::label).sorted().toList();
  }

  @SafeVarargs
  private static List<String> joined(List<String>... lists) {
    Set<String> all = new LinkedHashSet<>();
    for (List<String> list : lists) {
      all.addAll(list);
    }
    return List.copyOf(all);
  }
}
