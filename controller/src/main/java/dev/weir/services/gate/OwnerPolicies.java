package dev.weir.services.gate;

import dev.weir.engines.gate.DeployRecord;
import dev.weir.engines.gate.Policy;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The policies that an owner is under.
 *
 * <p>A commit can change an owner's labels, so losing one must be no way around a policy. A policy
 * that selects the labels on record still counts, and leaving it is a change like any other.
 *
 * @param leaving those that select only the labels on record
 */
record OwnerPolicies(List<Policy> policies, List<Key> leaving) {
  static OwnerPolicies of(
      Policies all, ReconcileContext run, Deployable owner, Optional<DeployRecord> record) {
    ObjectId id = owner.owner().id();
    Map<String, String> labels = run.metadata().labels();
    Map<String, String> earlier = record.map(DeployRecord::labels).orElse(labels);
    List<Deployable.Selected> others = owner.selectedWith();
    Predicate<Policy> selectsNow =
        policy ->
            policy.selects(id, labels)
                || others.stream().anyMatch(with -> policy.selects(with.id(), with.labels()));
    Predicate<Policy> selects = selectsNow.or(policy -> policy.selects(id, earlier));
    all.follow(run, id, selects);
    List<Policy> policies = all.list(record.isPresent()).stream().filter(selects).toList();
    return new OwnerPolicies(
        policies, policies.stream().filter(selectsNow.negate()).map(Policy::key).toList());
  }

  boolean isEmpty() {
    return policies.isEmpty();
  }

  /** The first policy that rolls back what fails. */
  Optional<Policy> rollingBack() {
    return policies.stream().filter(Policy::rollsBack).findFirst();
  }

  @Override
  public String toString() {
    return policies.isEmpty()
        ? "No DeployPolicy selects it, but a rollback or a dependency decides what is applied"
        : policies.stream()
            .map(policy -> policy.key().toString())
            .collect(Collectors.joining(", ", "Selected by DeployPolicy ", ""));
  }
}
