package dev.weir.features.policy;

import dev.weir.api.helm.HelmRelease;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.Resource;
import dev.weir.api.policy.DeployPolicy;
import dev.weir.api.stack.Stack;
import dev.weir.engines.gate.Policy;
import dev.weir.engines.gate.PolicySummary;
import dev.weir.engines.gate.WaitReason;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Reconciler;
import dev.weir.services.runtime.Status;
import dev.weir.values.fault.Hints;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Only writes the status. The gates read policies themselves, so none waits for this. */
public record DeployPolicyReconciler(String weirNamespace, InstantSource clock)
    implements Reconciler<DeployPolicy> {
  private static final Duration INTERVAL = Duration.ofHours(1);

  /** A Stack may yet come to offer a kind. */
  private static final Duration WHILE_SUSPECT = Duration.ofMinutes(1);

  @Override
  public ApiKind<DeployPolicy> kind() {
    return DeployPolicy.KIND;
  }

  @Override
  public String controllerName() {
    return "policy-controller";
  }

  /** Deleting a policy is the way out of a freeze, so it must work while Weir is down. */
  @Override
  public String finalizer() {
    return "";
  }

  @Override
  public Outcome reconcile(DeployPolicy object, ReconcileContext run) {
    Policy policy =
        Policy.of(
            run.store(kind()).json(run.key()).orElseGet(() -> ApiJson.encode(object)),
            weirNamespace);
    if (policy.problem().isPresent()) {
      run.status().remove(Status.SUSPECT);
      throw Failure.stall(
          WaitReason.POLICY_INVALID.toString(),
          policy.problem().get()
              + ". Until then it holds every change of the owners that it selects");
    }
    Instant now = clock.instant();
    PolicySummary summary = PolicySummary.of(policy, now);
    run.status().ready("Succeeded", summary.message());
    summary
        .until()
        .map(until -> Duration.between(now, until).plusMillis(5))
        .filter(left -> left.compareTo(INTERVAL.multipliedBy(2)) < 0)
        .ifPresent(run.waker()::wakeWithin);
    List<String> doubts = doubtsOn(policy, run);
    run.flag(Status.SUSPECT, "NoSuchOwner", String.join("\n", doubts));
    return new Outcome.Done(doubts.isEmpty() ? INTERVAL : WHILE_SUSPECT);
  }

  /** What can be read, but can hardly be meant. */
  private static List<String> doubtsOn(Policy policy, ReconcileContext run) {
    List<String> kinds =
        Stream.concat(
                Policy.OWNER_KINDS.stream(),
                run.store(Stack.KIND).allShared().stream()
                    .map(stack -> Objects.toString(stack.status().instanceKind(), ""))
                    .map(kind -> kind.replaceFirst("\\..*", "")))
            .toList();
    List<String> doubts = new ArrayList<>();
    for (String kind : policy.selectedKinds()) {
      if (kinds.stream().noneMatch(kind::equalsIgnoreCase)) {
        doubts.add(
            "spec.owners names the kind \"%s\"%s, which selects nothing; write Kustomization, HelmRelease, ArtifactGenerator, Stack or a Stack's kind"
                .formatted(kind, Hints.didYouMean(kind, kinds)));
      }
    }
    policy.mistypedNames(ownersOf(run)).forEach(doubt -> doubts.add("spec.owners " + doubt));
    String home = policy.key().namespace();
    policy.after().stream()
        .filter(each -> each.kubeConfig() == null && !policy.isClusterWide())
        .filter(each ->
            !run.settings()
                .mayRefer(home, policy.key().resolve(each.namespace(), each.name()).namespace()))
        .forEach(each ->
            doubts.add(
                "spec.after names %s, and cross-namespace references have been blocked; no change will pass"
                    .formatted(policy.nameOf(each))));
    return doubts;
  }

  private static List<ObjectId> ownersOf(ReconcileContext run) {
    return Stream.of(Kustomization.KIND, HelmRelease.KIND, Stack.KIND)
        .flatMap(kind ->
            run.store(kind).allShared().stream()
                .map(Resource::metadata)
                .map(owner ->
                    new ObjectId(kind.group(), kind.kind(), owner.namespace(), owner.name())))
        .toList();
  }
}
