package dev.weir.services.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.DependencyReference;
import dev.weir.api.meta.Resource;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.cel.Expression;
import dev.weir.engines.dependency.Dependency;
import dev.weir.engines.dependency.DependsOn;
import dev.weir.engines.gate.WaitReason;
import dev.weir.services.runtime.DependencyState.Unmet;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * {@code dependsOn} and the annotation {@value DependsOn#ANNOTATION}, for any kind of owner. A
 * dependant is woken by the change that it waits for.
 *
 * <p>Each dependency is judged once without observing it. Only if it is not ready is it observed
 * and judged again, in that order, so that no change falls between the look and the watch.
 */
public final class Dependencies {
  static final String NOT_READY = "DependencyNotReady";

  private final Limits limits;
  private final DependantAccess access;

  public Dependencies(Limits limits, DependantAccess access) {
    this.limits = limits;
    this.access = access;
  }

  /**
   * Ends the run unless every dependency, of the spec and of the annotation, is ready or has its
   * change held.
   *
   * @param isBehind whether a dependency of the spec that is Ready has yet to apply what the
   *     dependant is about to
   * @return the dependencies whose change is held. The caller must hold its own change too, and
   *     runs again when one of those holds ends or changes
   */
  public <R extends Resource> List<ObjectId> requireReady(
      ReconcileContext run,
      ApiKind<R> kind,
      List<DependencyReference> references,
      Predicate<R> isBehind) {
    String annotation = run.metadata().annotations().getOrDefault(DependsOn.ANNOTATION, "");
    if (references.isEmpty() && annotation.isEmpty()) {
      return List.of();
    }
    List<Dependency> entries = parse(annotation);
    references.forEach(
        reference -> compile(reference).ifPresent(_ -> requireAccess(run, reference)));
    Set<ObjectId> held = new LinkedHashSet<>();
    for (DependencyReference reference : references) {
      Key key = run.key().resolve(reference.namespace(), reference.name());
      ObjectId id = new ObjectId(kind.group(), kind.kind(), key.namespace(), key.name());
      switch (judge(run, owners -> stateOf(owners, run.store(kind), id, reference, isBehind))) {
        case DependencyState.Ready _ -> {}
        case DependencyState.Held _ -> held.add(id);
        case Unmet unmet -> {
          run.shared().hurry(id);
          throw Failure.waiting(
              NOT_READY, "dependency '" + key + "' " + unmet.why() + cycleFrom(run));
        }
      }
    }
    if (!entries.isEmpty()) {
      AnnotatedDependencies annotated = new AnnotatedDependencies(run, access, limits);
      for (Dependency entry : entries) {
        switch (judge(run, owners -> annotated.stateOf(entry, owners))) {
          case DependencyState.Ready _ -> {}
          case DependencyState.Held(ObjectId owner) -> held.add(owner);
          case Unmet unmet -> throw waitFor(entry, unmet, annotated, run);
        }
      }
    }
    return List.copyOf(held);
  }

  /**
   * As {@link #requireReady}, for a kind that has no gates to hold its change, so it keeps the
   * condition ChangeHeld itself.
   *
   * @param isChanged whether the run would do anything but what the last one that succeeded did
   * @return whether the run must leave its change undone
   */
  public boolean holdsChange(ReconcileContext run, boolean isChanged) {
    List<ObjectId> held = requireReady(run, run.kind(), List.of(), _ -> false);
    Status status = run.status();
    String reason = WaitReason.DEPENDENCY_HELD.toString();
    if (held.isEmpty()) {
      if (status
          .condition(Status.CHANGE_HELD)
          .filter(own -> own.reason().equals(reason))
          .isPresent()) {
        status.remove(Status.CHANGE_HELD);
      }
      return false;
    }
    String message = "a change of " + held.getFirst() + " has to go first";
    // A run that holds a new spec marks it as observed, so only the condition remembers it.
    if (!isChanged && status.isTrue(Status.READY) && !status.isTrue(Status.CHANGE_HELD)) {
      status.markFalse(Status.CHANGE_HELD, reason, message);
      return false;
    }
    run.inform(Status.CHANGE_HELD, reason, message);
    if (!status.isTrue(Status.READY)) {
      throw Failure.waiting(NOT_READY, message);
    }
    return true;
  }

  private static List<Dependency> parse(String annotation) {
    try {
      return DependsOn.parse(annotation);
    } catch (WeirException e) {
      throw Failure.stall(AnnotatedDependencies.INVALID, WeirException.messageOf(e));
    }
  }

  private static DependencyState judge(
      ReconcileContext run, Function<OwnerLookup, DependencyState> look) {
    DependencyState first =
        Failure.during(NOT_READY, () -> look.apply(new OwnerLookup(run, false)));
    return first.equals(DependencyState.READY)
        ? first
        : Failure.during(NOT_READY, () -> look.apply(new OwnerLookup(run, true)));
  }

  private Failure waitFor(
      Dependency entry, Unmet unmet, AnnotatedDependencies annotated, ReconcileContext run) {
    ObjectId id = unmet.id().orElse(null);
    String message = "dependency '" + (id == null ? entry : id) + "' " + unmet.why();
    if (id == null) {
      return unmet.isMistake()
          ? Failure.waitingLoudly(AnnotatedDependencies.INVALID, message)
          : Failure.waiting(NOT_READY, message);
    }
    run.shared().hurry(id);
    if (annotated.isOwn(id)) {
      return Failure.waitingLoudly(
          AnnotatedDependencies.INVALID,
          "%s, and this %s applies it itself; remove it from %s, or move it to another owner"
              .formatted(message, run.kind().kind(), DependsOn.ANNOTATION));
    }
    DependencyCycles cycles = new DependencyCycles(run);
    return Failure.waiting(
        NOT_READY,
        message
            + cycles
                .find()
                .or(() -> unmet.isMissing() ? cycles.through(id, access) : Optional.empty())
                .map(cycle -> cycles.describe(cycle, annotated::mayRead))
                .orElse(""));
  }

  private String cycleFrom(ReconcileContext run) {
    DependencyCycles cycles = new DependencyCycles(run);
    return cycles
        .find()
        .map(cycle ->
            cycles.describe(cycle, new AnnotatedDependencies(run, access, limits)::mayRead))
        .orElse("");
  }

  /** An expression can read all of the dependency, its values and variables too. */
  private static void requireAccess(ReconcileContext run, DependencyReference reference) {
    Key key = run.key().resolve(reference.namespace(), reference.name());
    if (!run.settings().mayRefer(run.key().namespace(), key.namespace())) {
      throw Failure.denied(
          "can't evaluate readyExpr on '%s', cross-namespace references have been blocked; depend on it without readyExpr"
              .formatted(key));
    }
  }

  private <R extends Resource> DependencyState stateOf(
      OwnerLookup owners,
      Store<R> store,
      ObjectId id,
      DependencyReference reference,
      Predicate<R> isBehind) {
    ReconcileContext run = owners.run();
    JsonNode dependency = owners.findDependency(id).orElse(null);
    if (dependency == null) {
      return new Unmet(Unmet.MISSING + store.hintFor(OwnerLookup.keyOf(id)), id);
    }
    if (owners.isHeld(dependency)) {
      return new DependencyState.Held(id);
    }
    Optional<Expression> readyExpr = compile(reference);
    try {
      if (readyExpr.isPresent()
          && !readyExpr
              .get()
              .test(
                  Map.of(
                      "self",
                      store.json(run.key()).orElseGet(KubeJson::object),
                      "dep",
                      dependency))) {
        return new Unmet("is not ready according to readyExpr eval", id);
      }
    } catch (WeirException e) {
      return new Unmet("readyExpr failed: " + e.getMessage(), id);
    }
    if (readyExpr.isPresent() && !run.settings().isOn(Gate.ADDITIVE_CEL_DEPENDENCY_CHECK)) {
      return DependencyState.READY;
    }
    return DependencyState.ofOwner(
        dependency, () -> isBehind.test(store.decode((ObjectNode) dependency)));
  }

  private Optional<Expression> compile(DependencyReference reference) {
    try {
      return Optional.ofNullable(reference.readyExpr())
          .filter(text -> !text.isEmpty())
          .map(text -> Expression.predicate(text, List.of("self", "dep"), limits));
    } catch (WeirException e) {
      throw Failure.invalidCel(
          new WeirException(
              "readyExpr of dependency '" + reference.name() + "': " + e.getMessage(), e));
    }
  }
}
