package dev.weir.api.policy;

import dev.weir.api.schema.Doc;
import dev.weir.api.schema.OneOf;
import dev.weir.api.schema.Required;
import dev.weir.api.schema.Rule;
import dev.weir.api.schema.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whom a DeployPolicy selects, and its gates. */
@Rule(
    cel = "has(self.after) || has(self.approval) || has(self.onFailure) || has(self.windows)",
    message = "set at least one of windows, approval, after and onFailure")
public record DeployPolicySpec(
    @Doc("Owners that must have been healthy at the same revision first.") @Size(max = 50)
        List<Predecessor> after,
    @Doc("Whether each change waits until somebody approves it.") boolean approval,
    @Doc("Rollback undoes a change that fails its health check.")
        @OneOf({DeployPolicySpec.ROLLBACK})
        @Nullable String onFailure,
    @Doc("The owners that it selects: those that match any entry.")
        @Required
        @Size(min = 1, max = 200)
        List<OwnerSelector> owners,
    @Doc("When changes may go, and when not.") @Size(max = 200) List<Window> windows) {
  public static final String ROLLBACK = "Rollback";
}
