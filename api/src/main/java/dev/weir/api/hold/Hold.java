package dev.weir.api.hold;

import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.api.meta.Resource;
import dev.weir.api.schema.Column;
import dev.weir.api.schema.Crd;
import dev.weir.api.schema.Doc;
import dev.weir.api.schema.Required;

/**
 * The deletes or the change of one owner that wait. Weir writes it, and removes it when they end.
 */
@Crd(
    doc =
        "The deletes or the change of one owner that wait. Weir writes it; weir approve releases it.",
    category = "weir",
    columns = {
      @Column(name = "Kind", path = ".spec.owner.kind"),
      @Column(name = "Owner", path = ".spec.owner.name"),
      @Column(name = "Reason", path = ".spec.reason"),
      @Column(name = "Objects", path = ".spec.count", type = "integer"),
      @Column(name = "Age", path = Column.CREATED, type = "date"),
      @Column(name = "Summary", path = ".spec.summary")
    })
public record Hold(ObjectMeta metadata, @Doc("What is held, and why.") @Required HoldSpec spec)
    implements Resource {
  public static final ApiKind<Hold> KIND =
      new ApiKind<>("weir.dev", "v1alpha1", "Hold", "holds", Hold.class);

  /**
   * The namespace of an owner's Hold. As with events, that of an owner without one is "default".
   */
  public static String namespaceFor(String ownerNamespace) {
    return ownerNamespace.isEmpty() ? "default" : ownerNamespace;
  }
}
