package dev.weir.api.policy;

import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.api.meta.Resource;
import dev.weir.api.schema.Column;
import dev.weir.api.schema.Crd;
import dev.weir.api.schema.Doc;
import dev.weir.api.schema.Required;
import dev.weir.api.schema.Rule;

/** One person's consent to one plan. The right to create it is the right to approve. */
@Crd(
    doc =
        "One person's consent to the change in a Hold. weir approve creates it, and Weir removes it.",
    category = "weir",
    columns = {
      @Column(name = "Kind", path = ".spec.owner.kind"),
      @Column(name = "Owner", path = ".spec.owner.name"),
      @Column(name = "Approver", path = ".spec.approver"),
      @Column(name = "Override", path = ".spec.override", type = "boolean"),
      @Column(name = "Age", path = Column.CREATED, type = "date")
    })
public record Approval(
    ObjectMeta metadata,
    @Doc("Who approves what.")
        @Required
        @Rule(cel = "self == oldSelf", message = "an approval cannot be changed")
        ApprovalSpec spec)
    implements Resource {
  public static final ApiKind<Approval> KIND =
      new ApiKind<>("weir.dev", "v1alpha1", "Approval", "approvals", Approval.class);

  /** The name under which Weir looks for the approval of a plan. */
  public static String nameFor(String token, boolean override) {
    return (override ? "override-" : "plan-") + token;
  }
}
