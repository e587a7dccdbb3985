package dev.weir.services.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.DependencyReference;
import dev.weir.api.meta.Resource;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.cel.Expression;
import dev.weir.engines.gate.WaitReason;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** {@code dependsOn}, for any kind. A dependant is woken by the change that it waits for. */
public final class Dependencies {
  private static final String NOT_READY = "DependencyNotReady";

  private final Limits limits;

  public Dependencies(Limits limits) {
    this.limits = limits;
  }

  /**
   * Ends the run unless every dependency is ready or has its change held.
   *
   * @param isBehind whether a dependency that is Ready has yet to apply what the dependant is about
   *     to
   * @return the dependencies whose change is held. The caller must hold its own change too, and
   *     runs again when one of those holds ends or changes its reason
   */
  public <R extends Resource> List<ObjectId> requireReady(
      ReconcileContext run,
      ApiKind<R> kind,
      List<DependencyReference> references,
      Predicate<R> isBehind) {
    if (references.isEmpty()) {
      return List.of();
    }
    references.forEach(
        reference -> compile(reference).ifPresent(_ -> requireAccess(run, reference)));
    Store<R> store = run.store(kind);
    List<ObjectId> held = new ArrayList<>();
    for (DependencyReference reference : references) {
      Key key = run.key().resolve(reference.namespace(), reference.name());
      if (store.json(key).flatMap(Dependencies::holdOf).isPresent()) {
        run.observe(kind, key, dependency -> holdOf(ApiJson.encode(dependency)));
        if (store.json(key).flatMap(Dependencies::holdOf).isPresent()) {
          held.add(new ObjectId(kind.group(), kind.kind(), key.namespace(), key.name()));
          continue;
        }
      }
      if (fault(run, store, key, reference, isBehind).isEmpty()) {
        continue;
      }
      // Only one who waits observes, or each run of a dependency would set off all its dependants.
      run.observe(kind, key, dependency -> dependency.metadata().resourceVersion());
      Optional<String> fault = fault(run, store, key, reference, isBehind);
      if (store.json(key).flatMap(Dependencies::holdOf).isPresent()) {
        held.add(new ObjectId(kind.group(), kind.kind(), key.namespace(), key.name()));
      } else if (fault.isPresent()) {
        run.hurry(key);
        throw Failure.waiting(
            NOT_READY, "dependency '" + key + "' " + fault.get() + cycleFrom(store, run.key()));
      }
    }
    return List.copyOf(held);
  }

  /** The status and reason of a ChangeHeld condition that dependants must wait behind. */
  private static Optional<String> holdOf(JsonNode owner) {
    return owner
        .at("/status/conditions")
        .valueStream()
        .filter(condition ->
            condition.path("type").asText().equals(Status.CHANGE_HELD)
                && condition.path("observedGeneration").asLong(-1)
                    == owner.at("/metadata/generation").asLong()
                && (condition.path("status").asText().equals("True")
                    || WaitReason.DEPENDENCY_HELD.is(condition.path("reason").asText())))
        .map(condition -> condition.path("status").asText() + condition.path("reason").asText())
        .findFirst();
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

  private <R extends Resource> Optional<String> fault(
      ReconcileContext run,
      Store<R> store,
      Key key,
      DependencyReference reference,
      Predicate<R> isBehind) {
    ObjectNode dependency = store.json(key).orElse(null);
    if (dependency == null) {
      return Optional.of("not found" + store.hintFor(key));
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
        return Optional.of("is not ready according to readyExpr eval");
      }
    } catch (WeirException e) {
      return Optional.of("readyExpr failed: " + e.getMessage());
    }
    if (readyExpr.isPresent() && !run.settings().isOn(Gate.ADDITIVE_CEL_DEPENDENCY_CHECK)) {
      return Optional.empty();
    }
    if (!isReady(dependency)) {
      return Optional.of("is not ready");
    }
    return isBehind.test(store.decode(dependency))
        ? Optional.of("revision is not up to date")
        : Optional.empty();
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

  private static boolean isReady(JsonNode object) {
    return object.at("/metadata/generation").asLong()
            == object.at("/status/observedGeneration").asLong(-1)
        && object
            .at("/status/conditions")
            .valueStream()
            .anyMatch(condition ->
                condition.path("type").asText().equals(Status.READY)
                    && condition.path("status").asText().equals("True"));
  }

  /** Names a cycle that the object is in or waits for, if there is one. */
  private static String cycleFrom(Store<?> store, Key start) {
    List<Key> path = new ArrayList<>();
    return leadsToCycle(store, start, path, new HashSet<>())
        ? path.subList(path.indexOf(path.getLast()), path.size()).stream()
            .map(Key::toString)
            .collect(
                Collectors.joining(
                    " -> ", ": dependency cycle ", "; remove one of these dependsOn entries"))
        : "";
  }

  private static boolean leadsToCycle(Store<?> store, Key key, List<Key> path, Set<Key> seen) {
    boolean closes = path.contains(key);
    path.add(key);
    if (closes) {
      return true;
    }
    if (seen.add(key)) {
      for (JsonNode reference : store.json(key).orElseGet(KubeJson::object).at("/spec/dependsOn")) {
        if (leadsToCycle(
            store,
            key.resolve(reference.path("namespace").textValue(), reference.path("name").asText()),
            path,
            seen)) {
          return true;
        }
      }
    }
    path.removeLast();
    return false;
  }
}
