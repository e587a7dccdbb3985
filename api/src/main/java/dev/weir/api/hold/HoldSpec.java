package dev.weir.api.hold;

import dev.weir.api.schema.Doc;
import dev.weir.api.schema.Required;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is held, and why. */
public record HoldSpec(
    @Doc("Set if a whole change waits, and not only a prune.") @Nullable HeldChange change,
    @Doc("How many objects are held.") int count,
    @Doc("The held objects; the first 2,000 of a larger hold.") List<HeldObject> objects,
    @Doc(
            "The Kustomization, HelmRelease, Stack, instance or ArtifactGenerator whose objects they are.")
        @Required
        OwnerName owner,
    @Doc(
            "For a prune EmptyInventory, MassRemoval or DataLoss. For a change PolicyInvalid, RolledBack, AwaitingApproval, OutsideWindow, AwaitingPromotion or DependencyHeld. For the plan of a rollback RollbackRequested.")
        @Required
        String reason,
    @Doc("Why the objects are held, in a clause.") String summary,
    @Doc(
            "Stands for exactly what is held. It releases a prune as the owner's annotation weir.dev/prune-approved, and a change in an Approval.")
        @Required
        String token) {

  /** An object that would be written or deleted. */
  public record HeldObject(
      @Doc("In a change: created, changed, pruned or orphaned.") String action,
      @Doc("What would be lost with it, or what else there is to know.") String detail,
      @Doc("In a change: the fields that differ.") List<ChangedField> fields,
      @Doc("The object, as Kind/namespace/name.") @Required String object) {
    @Override
    public String toString() {
      return detail.isEmpty() ? object : object + " " + detail;
    }
  }

  /** One field of a change. What stems from a Secret is masked. */
  public record ChangedField(
      @Doc("The new value; absent if the field goes.") @Nullable String after,
      @Doc("The old value; absent if the field is new.") @Nullable String before,
      @Doc("Such as spec.containers[name=web].image; empty for the whole object.") String path) {}

  /** Names an owner of any kind. */
  public record OwnerName(
      @Doc("Its API group and version.") @Required String apiVersion,
      @Doc("Its kind.") @Required String kind,
      @Doc("Its name.") @Required String name,
      @Doc("Its namespace; absent if it has none.") String namespace) {}
}
