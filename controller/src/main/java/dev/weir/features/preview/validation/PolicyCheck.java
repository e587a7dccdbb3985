package dev.weir.features.preview.validation;

import dev.weir.engines.gate.Policy;
import dev.weir.engines.validate.Problem;
import dev.weir.features.preview.DeployPolicies;
import dev.weir.features.preview.Finding;
import dev.weir.features.preview.Finding.Severity;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.RenderedObject;
import dev.weir.values.fault.Hints;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the DeployPolicies that the API server takes, and that the controller then cannot read or
 * that miss their owners by a slip.
 */
final class PolicyCheck {
  private PolicyCheck() {}

  static Optional<Finding> findingOf(DeployPolicies policies, OwnerNode unit, RenderedObject item) {
    if (!DeployPolicies.isPolicy(item.id()) || DeployPolicies.isUnresolved(item.body())) {
      return Optional.empty();
    }
    DeployPolicies.Reading reading = policies.read(unit.target(), item.body());
    if (reading.isAssumed()) {
      String text =
          "selects in other namespaces, which works only if Weir runs in the policy's; give Weir's Deployment with --with or --cluster";
      return Optional.of(findingOf(Severity.WARNING, unit, item, "spec.owners", text));
    }
    return reading
        .policy()
        .problem()
        .map(problem -> {
          String[] parts = problem.split(": ", 2);
          // The cause quotes the field, which may have come from a Secret.
          String cause = item.shown().equals(item.body()) ? ": " + parts[1] : "";
          String text = "cannot be read, so the policy holds every change that it selects" + cause;
          return findingOf(Severity.FAULT, unit, item, parts[0], text);
        })
        .or(() ->
            slipsOf(reading.policy(), policies.ownersIn(unit.target()))
                .filter(_ -> item.shown().equals(item.body()))
                .findFirst()
                .map(text -> findingOf(Severity.WARNING, unit, item, "spec.owners", text)));
  }

  /** Only a near miss tells a mistyped kind from a Stack's, which a preview need not know. */
  private static Stream<String> slipsOf(Policy policy, List<ObjectId> owners) {
    return Stream.concat(
        policy.selectedKinds().stream()
            .filter(kind -> Policy.OWNER_KINDS.stream().noneMatch(kind::equalsIgnoreCase))
            .filter(kind -> Hints.closest(kind, Policy.OWNER_KINDS).isPresent())
            .map(kind ->
                "names the kind \"%s\"%s, which selects nothing"
                    .formatted(kind, Hints.didYouMean(kind, Policy.OWNER_KINDS))),
        policy.mistypedNames(owners).stream());
  }

  private static Finding findingOf(
      Severity severity, OwnerNode unit, RenderedObject item, String field, String text) {
    Problem problem =
        new Problem(Problem.Kind.SUSPECT, List.of(field.split("[.\\[\\]]+")), text, "");
    return new Finding(severity, unit.label(), Wording.of(unit, item, problem, ""));
  }
}
