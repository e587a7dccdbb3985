package dev.weir.api.stack;

import dev.weir.api.meta.Condition;
import dev.weir.api.meta.Inventory;
import dev.weir.api.schema.Doc;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an instance has become. */
public record InstanceStatus(
    @Doc("The object's state; Ready sums it up.") List<Condition> conditions,
    @Doc("The children.") @Nullable Inventory inventory,
    @Doc("Stands for the objects that were last applied to their end.")
        @Nullable String lastAppliedDigest,
    @Doc("The revision of the package that was last applied.") @Nullable String lastAppliedRevision,
    @Doc("The last value of the requestedAt annotation that was acted on.")
        @Nullable String lastHandledReconcileAt,
    @Doc("The last generation that was reconciled to its end.") long observedGeneration,
    @Doc("The reclaim policy in force.") @Nullable String reclaimPolicy,
    @Doc("The Stack that defines the kind, as namespace/name.") @Nullable String stack) {}
