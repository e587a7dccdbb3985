package dev.weir.api.policy;

import dev.weir.api.meta.Condition;
import dev.weir.api.schema.Doc;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether a DeployPolicy can be read. */
public record DeployPolicyStatus(
    @Doc("The object's state; Ready sums it up.") List<Condition> conditions,
    @Doc("The last value of the requestedAt annotation that was acted on.")
        @Nullable String lastHandledReconcileAt,
    @Doc("The last generation that was reconciled to its end.") long observedGeneration) {}
