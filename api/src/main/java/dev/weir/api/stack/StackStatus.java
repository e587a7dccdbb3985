package dev.weir.api.stack;

import dev.weir.api.meta.Condition;
import dev.weir.api.meta.Inventory;
import dev.weir.api.schema.Doc;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which kind a Stack offers, and at which revision. */
public record StackStatus(
    @Doc("The object's state; Ready sums it up.") List<Condition> conditions,
    @Doc("The kind that is offered, as Kind.group.") @Nullable String instanceKind,
    @Doc("The CustomResourceDefinition that was applied.") @Nullable Inventory inventory,
    @Doc("Stands for the objects that were last applied to their end.")
        @Nullable String lastAppliedDigest,
    @Doc("The last source revision that was handed to the instances.")
        @Nullable String lastAppliedRevision,
    @Doc("The last value of the requestedAt annotation that was acted on.")
        @Nullable String lastHandledReconcileAt,
    @Doc("The last generation that was reconciled to its end.") long observedGeneration) {}
