package dev.weir.engines.gate;

import static dev.weir.engines.gate.OwnerState.latest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.plan.Owner;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Whether a predecessor has proved one change of an owner.
 *
 * <p>A change has up to two origins, and the predecessor must be at both: the owner's own revision,
 * and the commit of the parent Kustomization that wrote its spec, where a HelmRelease has its
 * image.
 *
 * <p>Parents are read before their children. A parent writes a child before its status says so, so
 * a child that is read afterwards has the spec of that commit or a later one.
 *
 * @param owner the one whose change waits
 * @param revision that it is about to apply; for a HelmRelease the chart's version
 * @param firstSeen when this very change was first seen
 */
public record Promotion(JsonNode owner, String revision, Instant firstSeen) {
  static final String MISSING = "does not exist";
  private static final String ORIGIN = "org.opencontainers.image.revision";
  private static final int MOST_ANCESTORS = 20;

  public sealed interface Verdict {}

  public record Passed() implements Verdict {}

  public record Soaking(Instant until) implements Verdict {}

  /** What stands in the way, as an object and what is to be said of it, such as "is not ready". */
  public record Blocked(Stage stage, ObjectId subject, String predicate) implements Verdict {}

  /** Of a stage that {@link Stage#isCached is cached}, only {@link Blocked} is the last word. */
  public Verdict judge(Stage here, Stage there, ObjectId predecessor, Duration soak, Instant now) {
    try {
      OwnerState self = new OwnerState(owner);
      List<OwnerState> ancestors = ancestorsOf(here, self);
      if (there.isLocal()
          && Stream.concat(Stream.of(self), ancestors.stream())
              .anyMatch(each -> each.id().equals(predecessor))) {
        // It is part of its predecessor, which cannot be ready before it.
        return new Passed();
      }
      Instant since = provedSince(here, ancestors, there, predecessor, soak.isPositive(), now);
      Instant end = since.plus(soak);
      // With no soak time, another cluster's clock must not matter.
      return soak.isPositive() && now.isBefore(end) ? new Soaking(end) : new Passed();
    } catch (Unmet unmet) {
      return unmet.verdict();
    }
  }

  private Instant provedSince(
      Stage here,
      List<OwnerState> ancestors,
      Stage there,
      ObjectId id,
      boolean soaks,
      Instant now) {
    OwnerState self = new OwnerState(owner);
    OwnerState first = require(there, id);
    // Of the two sides' parents, the owner's is compared with this one.
    Optional<OwnerState> anchor =
        OwnerState.isKustomization(id) && !OwnerState.readsSource(self.id())
            ? Optional.of(first)
            : applierAmong(ancestorsOf(there, first));
    boolean hasCommit =
        anchor.isPresent() && requireParentsCommit(here, ancestors, there, anchor.get());
    boolean isAlike =
        self.id().kind().equals(id.kind())
            || (OwnerState.readsSource(self.id()) && OwnerState.readsSource(id));
    boolean byAnchor = !isAlike && OwnerState.readsSource(self.id()) && anchor.isPresent();
    if (byAnchor) {
      requireApplied(there, anchor.get(), revision);
    }
    OwnerState predecessor = require(there, id);
    if (isAlike) {
      requireApplied(there, predecessor, revision);
    }
    OwnerTree tree = new OwnerTree(there, predecessor);
    if (!isAlike && !byAnchor && !requireCounterpart(there, id, tree) && !hasCommit) {
      throw new Unmet(
          there,
          id,
          "has no revision that compares with that of a %s; name a %s in after, or a Kustomization that applies one"
              .formatted(self.id().kind(), self.id().kind()));
    }
    Instant atRevision =
        latest(
            Stream.concat(
                    Stream.of(predecessor), anchor.filter(_ -> hasCommit || byAnchor).stream())
                .map(OwnerState::readySince));
    // Later commits that change neither owner move atRevision, but neither of the other two.
    return latest(
        Stream.of(
            there.isCached() ? Instant.EPOCH : tree.healthySince(now, soaks),
            atRevision.isBefore(firstSeen) ? atRevision : firstSeen));
  }

  /**
   * Returns whether there is such a commit: the parent reads the repository that the anchor does.
   */
  private boolean requireParentsCommit(
      Stage here, List<OwnerState> ancestors, Stage there, OwnerState anchor) {
    OwnerState self = new OwnerState(owner);
    OwnerState parent = applierAmong(ancestors).orElse(null);
    if (parent == null) {
      return false;
    }
    JsonNode source = require(here, parent.sourceId()).json();
    Set<String> repositories = here.repositoriesOf(source);
    if (!reads(there, anchor, repositories)
        // Its own revision is of that repository then, and may well be of another branch.
        || (OwnerState.readsSource(self.id()) && reads(here, self, repositories))) {
      return false;
    }
    // The parent's status is written after its children, so it may be a commit behind their specs.
    JsonNode artifact = source.at("/status/artifact");
    String offered = artifact.path("revision").asText("");
    if (parent.isSuspended()) {
      String applied = parent.appliedRevision();
      requireApplied(
          there, anchor, parent.json().at("/status/lastAppliedOriginRevision").asText(applied));
      return true;
    } else if (offered.isEmpty() || !parent.hasWritten(offered)) {
      throw new Unmet(here, parent.id(), "has yet to apply its source's revision");
    }
    for (OwnerState between : ancestors.subList(0, ancestors.indexOf(parent))) {
      OwnerState fresh = require(here, between.id());
      if (!fresh.isObserved() || fresh.isHeld()) {
        throw new Unmet(here, between.id(), "has yet to apply its spec");
      }
    }
    // A parent of both may be waiting for the owner's health, and has written both by now.
    if (!(there.isLocal() && anchor.id().equals(parent.id()))) {
      requireApplied(there, anchor, artifact.path("metadata").path(ORIGIN).asText(offered));
    }
    return true;
  }

  /**
   * A chart or a package may change with no commit. So if the predecessor applies releases of the
   * same chart, or instances of the same kind, one must have the revision. Returns whether it does.
   */
  private boolean requireCounterpart(Stage there, ObjectId predecessor, OwnerTree tree) {
    OwnerState self = new OwnerState(owner);
    List<OwnerState> alike =
        tree.owners().stream()
            .filter(other -> other.id().is(self.id().group(), self.id().kind()))
            .filter(other -> other.chartName().equals(self.chartName()))
            .toList();
    if (!alike.isEmpty() && alike.stream().noneMatch(other -> other.hasApplied(revision))) {
      throw new Unmet(
          there, predecessor, "has no %s at %s yet".formatted(self.id().kind(), shorten(revision)));
    }
    return !alike.isEmpty();
  }

  /** A fault says more than that a revision is missing, of which it is usually the cause. */
  private static void requireApplied(Stage stage, OwnerState owner, String revision) {
    if (owner.isHeld() || !owner.hasApplied(revision)) {
      throw new Unmet(stage, owner.id(), owner.fault().orElse(yetToApply(revision)));
    }
  }

  private static boolean reads(Stage stage, OwnerState owner, Set<String> repositories) {
    JsonNode source = require(stage, owner.sourceId()).json();
    return !Collections.disjoint(stage.repositoriesOf(source), repositories);
  }

  /** The Kustomization that writes an owner's spec, be it through instances of Stacks. */
  private static Optional<OwnerState> applierAmong(List<OwnerState> ancestors) {
    return ancestors.stream()
        .filter(ancestor -> !OwnerState.isInstance(ancestor.id()))
        .findFirst()
        .filter(ancestor -> OwnerState.isKustomization(ancestor.id()));
  }

  /** The nearest first. Anybody may write a label, so the parent's inventory must bear it out. */
  private static List<OwnerState> ancestorsOf(Stage stage, OwnerState owner) {
    List<OwnerState> line = new ArrayList<>(List.of(owner));
    for (int i = 0; i < line.size() && i < MOST_ANCESTORS; i++) {
      OwnerState child = line.get(i);
      Owner.namedBy(child.json()).stream()
          .filter(parent -> !parent.isGenerator())
          .map(Owner::id)
          .filter(id -> line.stream().noneMatch(known -> known.id().equals(id)))
          .flatMap(id -> stage.get(id).stream())
          .map(OwnerState::new)
          .filter(parent -> !parent.appliesElsewhere() && parent.inventory().contains(child.id()))
          .findFirst()
          .ifPresent(line::add);
    }
    return line.subList(1, line.size());
  }

  private static OwnerState require(Stage stage, ObjectId id) {
    return new OwnerState(stage.get(id).orElseThrow(() -> new Unmet(stage, id, MISSING)));
  }

  static String yetToApply(String revision) {
    return "has yet to apply " + shorten(revision);
  }

  private static String shorten(String revision) {
    String hash = OwnerState.hashOf(revision);
    return hash.matches("[0-9a-f]{40,}") ? hash.substring(0, 8) : revision;
  }
}
