package dev.weir.api.policy;

import dev.weir.api.hold.HoldSpec;
import dev.weir.api.schema.Doc;
import dev.weir.api.schema.Required;
import dev.weir.api.schema.Rule;
import dev.weir.api.schema.Size;

/** Who approves what. */
@Rule(
    cel = "!has(self.override) || !self.override || (has(self.reason) && self.reason.trim() != '')",
    message = "an override needs a reason")
public record ApprovalSpec(
    @Doc("The user who creates it. The API server refuses any other name.")
        @Required
        @Size(max = 1000)
        String approver,
    @Doc("Whether the change may also go outside its windows.") boolean override,
    @Doc("The owner whose change it is.") @Required HoldSpec.OwnerName owner,
    @Doc("Why; an override needs it.") @Size(max = 500) String reason,
    @Doc("The Hold's spec.token, which stands for one plan.") @Required String token) {}
