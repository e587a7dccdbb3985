package dev.weir.services.gate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.hold.HoldSpec;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.api.policy.Approval;
import dev.weir.api.policy.ApprovalSpec;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ResourceType;
import dev.weir.services.deploy.Deleter;
import dev.weir.services.deploy.Holds;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The Approvals of one owner's plans. */
final class Approvals {
  private static final ResourceType TYPE = ResourceType.of(Approval.KIND);

  private final ReconcileContext run;
  private final HoldSpec.OwnerName owner;
  private final String namespace;

  /** An owner without a namespace is no tenant's, so it is approved in Weir's. */
  Approvals(ReconcileContext run, String weirNamespace) {
    this.run = run;
    this.owner = Holds.ownerNameOf(run);
    this.namespace = owner.namespace().isEmpty() ? weirNamespace : owner.namespace();
  }

  String namespace() {
    return namespace;
  }

  /** The approval of a plan; an override if there is one. A run follows when one comes or goes. */
  Optional<ApprovalSpec> of(String token) {
    return Stream.of(true, false)
        .map(override ->
            run.observe(
                Approval.KIND,
                new Key(namespace, Approval.nameFor(token, override)),
                Approval::spec))
        .flatMap(Optional::stream)
        .map(Approval::spec)
        .filter(spec -> isOurs(spec) && spec.token().equals(token))
        .findFirst();
  }

  /**
   * Whether the API server checks who an Approval says it is from. The admission policy that does
   * so is an object of its own, and may be missing, so we try it.
   */
  boolean areChecked() {
    ObjectNode forged =
        KubeJson.object().put("apiVersion", TYPE.apiVersion()).put("kind", TYPE.kind());
    forged.putObject("metadata").put("generateName", "check-");
    forged.set("spec", ApiJson.encode(new ApprovalSpec("somebody else", false, owner, "", "none")));
    try {
      run.kube().dryRun().create(TYPE, namespace, forged, "weir");
      return false;
    } catch (KubeException refusal) {
      if (WeirException.messageOf(refusal).contains("spec.approver")) {
        return true;
      }
      throw refusal;
    }
  }

  /** Deletes the owner's Approvals that have served, or that are for a plan which is no more. */
  void deleteAllBut(List<String> tokens) {
    for (Approval approval : run.store(Approval.KIND).allShared()) {
      ObjectMeta metadata = approval.metadata();
      if (metadata.namespace().equals(namespace)
          && isOurs(approval.spec())
          && !tokens.contains(approval.spec().token())) {
        Deleter.deleteRecord(
            run.kube(),
            TYPE.ref(namespace, metadata.name()),
            Optional.empty(),
            live -> KubeJson.uidOf(live).equals(metadata.uid()));
      }
    }
  }

  private boolean isOurs(ApprovalSpec spec) {
    return spec.owner().equals(owner);
  }
}
