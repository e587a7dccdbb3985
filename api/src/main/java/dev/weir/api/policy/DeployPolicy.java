package dev.weir.api.policy;

import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.api.meta.Resource;
import dev.weir.api.schema.Column;
import dev.weir.api.schema.Crd;
import dev.weir.api.schema.Default;
import dev.weir.api.schema.Doc;
import dev.weir.api.schema.Required;

/** Says when the changes of some owners may go, and what follows one that fails. */
@Crd(
    doc = "Says when the changes of some owners may go, and what follows one that fails.",
    category = "weir",
    columns = {
      @Column(name = "Age", path = Column.CREATED, type = "date"),
      @Column(name = "Ready", path = Column.READY),
      @Column(name = "Status", path = Column.MESSAGE)
    })
public record DeployPolicy(
    ObjectMeta metadata,
    @Doc("What is wanted.") @Required DeployPolicySpec spec,
    @Doc("What was last observed.") @Default("{\"observedGeneration\": -1}")
        DeployPolicyStatus status)
    implements Resource {
  public static final ApiKind<DeployPolicy> KIND =
      new ApiKind<>("weir.dev", "v1alpha1", "DeployPolicy", "deploypolicies", DeployPolicy.class);
}
