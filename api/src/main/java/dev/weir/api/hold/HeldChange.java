package dev.weir.api.hold;

import dev.weir.api.schema.Doc;
import dev.weir.api.schema.Required;
import dev.weir.api.schema.Timestamp;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a Hold says of a change that waits, beside its objects. */
public record HeldChange(
    @Doc("The revision that is applied meanwhile.") String appliedRevision,
    @Doc("The namespace in which an Approval of it counts.") String approveIn,
    @Doc("When the change goes by itself; absent if that takes a person or is not known.")
        @Timestamp
        @Nullable String goesAt,
    @Doc("Why there is no plan for the rollback that was asked for.") String problem,
    @Doc("The id of the request, if the change is a rollback that has yet to be confirmed.")
        String request,
    @Doc("The revision that would be applied.") String revision,
    @Doc("All that the change waits for.") List<Cause> waits) {

  /** One thing that a change waits for. */
  public record Cause(
      @Doc("The cause, in a clause.") String message,
      @Doc("The DeployPolicy that asks for it, as namespace/name.") String policy,
      @Doc("The kind of cause, as in the Hold's reason.") @Required String reason,
      @Doc("When it ends by itself.") @Timestamp @Nullable String until) {}
}
