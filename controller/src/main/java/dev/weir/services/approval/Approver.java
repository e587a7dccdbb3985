package dev.weir.services.approval;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.hold.Hold;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.policy.Approval;
import dev.weir.api.policy.ApprovalSpec;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ResourceType;
import dev.weir.services.deploy.Holds;
import dev.weir.values.fault.WeirException;

/** Creates Approvals in the caller's name, which the API server checks. */
public final class Approver {
  private static final ResourceType TYPE = ResourceType.of(Approval.KIND);
  private static final String MANAGER = "weir-approve";

  private final KubeClient kube;
  private final String user;

  public Approver(KubeClient kube) {
    this.kube = kube;
    this.user = kube.username();
  }

  public String user() {
    return user;
  }

  /** Fails as {@link #approve} would, so that nobody is asked who may not answer. */
  public void check(WaitingChange waiting, Consent consent) {
    create(kube.dryRun(), waiting, consent);
  }

  /**
   * Approves the plan that was shown, unless the owner has moved on to another.
   *
   * @return false if that plan had such an Approval already
   */
  public boolean approve(WaitingChange waiting, Consent consent) {
    boolean isCurrent =
        Holds.list(kube, Hold.namespaceFor(waiting.owner().namespace())).stream()
            .anyMatch(hold -> hold.token().equals(waiting.hold().token()));
    if (!isCurrent) {
      throw new OutOfDateException(
          "nothing was approved: the plan has changed or gone since it was shown; ask for it again");
    }
    return create(kube, waiting, consent);
  }

  private boolean create(KubeClient client, WaitingChange waiting, Consent consent) {
    String token = waiting.hold().token();
    String namespace = waiting.change().approveIn();
    ObjectNode approval =
        KubeJson.object().put("apiVersion", TYPE.apiVersion()).put("kind", TYPE.kind());
    approval.putObject("metadata").put("name", Approval.nameFor(token, consent.override()));
    approval.set(
        "spec",
        ApiJson.encode(
            new ApprovalSpec(
                user, consent.override(), waiting.hold().owner(), consent.reason(), token)));
    try {
      client.create(TYPE, namespace, approval, MANAGER);
      return true;
    } catch (KubeException refusal) {
      if (refusal.reason().equals("AlreadyExists")) {
        return false;
      }
      // An admission policy or a quota answers with 403 too, and says why in its own words.
      if (refusal.isForbidden()
          && WeirException.messageOf(refusal).contains("cannot create resource")) {
        throw new WeirException(
            "%s may not approve this change: that takes the right to create approvals.weir.dev in the namespace %s, which editors lack. Ask an approver, or have Weir's approve role bound to you there"
                .formatted(user, namespace),
            refusal);
      }
      throw refusal;
    }
  }
}
