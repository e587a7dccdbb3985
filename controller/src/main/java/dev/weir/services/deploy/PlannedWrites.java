package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.plan.DataKinds;
import dev.weir.engines.plan.Step;
import dev.weir.services.cluster.Target;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.runtime.PlannedChange;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** For a run that is a dry run: tells of each stage's writes, without a single one. */
final class PlannedWrites {
  private final Target target;
  private final Obstacles obstacles;

  /** The namespaces and CRDs that would be created. */
  private final List<ObjectId> definitions = new ArrayList<>();

  /** What this stage and earlier ones would write. */
  private final List<DesiredObject> unwritten = new ArrayList<>();

  PlannedWrites(Target target, Obstacles obstacles) {
    this.target = target;
    this.obstacles = obstacles;
  }

  /** The objects that can be dry-run. It tells of the others. */
  List<DesiredObject> checkableOf(List<DesiredObject> objects) {
    List<DesiredObject> checkable = new ArrayList<>();
    for (DesiredObject object : objects) {
      if (definitions.stream().anyMatch(definition -> defines(definition, object.id()))) {
        // The server cannot judge it before its namespace or its kind exists.
        tell(object.id(), "would be created");
      } else {
        checkable.add(object);
      }
    }
    return checkable;
  }

  /** Fails with the refusals that no order of the writes would end. */
  List<Change> report(List<ApplyTask> tasks, List<Obstacles.Refused> refused) {
    tasks.stream().filter(ApplyTask::isWrite).map(ApplyTask::desired).forEach(unwritten::add);
    if (!refused.isEmpty()) {
      obstacles.check(refused, unwritten.stream().map(DesiredObject::body).toList());
    }
    List<Change> changes = new ArrayList<>(tasks.stream().map(this::foresee).toList());
    refused.stream().map(one -> foresee(one.manifest())).forEach(changes::add);
    return changes;
  }

  /** Whether an object needs another to exist: its namespace, or a CRD of its group. */
  private static boolean defines(ObjectId definition, ObjectId other) {
    return definition.isCrd()
        ? definition.name().substring(definition.name().indexOf('.') + 1).equals(other.group())
        : definition.name().equals(other.namespace());
  }

  private Change foresee(ApplyTask task) {
    ObjectId id = task.step().id();
    if (task.step() instanceof Step.Keep keep) {
      return task.kept(keep);
    }
    if (task.step() instanceof Step.Create && (id.isCrd() || DataKinds.isNamespace(id))) {
      definitions.add(id);
    }
    tell(
        id,
        switch (task.step()) {
          case Step.Create _ -> "would be created";
          case Step.Recreate _ -> "would be deleted and created again";
          default -> "would change in " + task.step().reason();
        });
    return task.changeOf(Change.Action.UNCHANGED, "", task.plan().live());
  }

  private Change foresee(ObjectNode refused) {
    ObjectId id = ObjectId.of(refused);
    tell(id, "would be written after what it waits for");
    return new Change(
        target
            .kube()
            .discovery()
            .require(refused.path("apiVersion").asText(), id.kind())
            .ref(id.namespace(), id.name()),
        Change.Action.UNCHANGED,
        "",
        "",
        Optional.empty());
  }

  private void tell(ObjectId id, String write) {
    target.run().reportPlanned(PlannedChange.Type.CHANGE, id + " " + write);
  }
}
