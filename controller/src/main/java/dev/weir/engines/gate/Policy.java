package dev.weir.engines.gate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.KubeConfigReference;
import dev.weir.api.policy.DeployPolicySpec;
import dev.weir.api.policy.OwnerSelector;
import dev.weir.api.policy.Predecessor;
import dev.weir.values.fault.Hints;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A DeployPolicy, read and checked. One that has a {@link #problem} still {@link #selects}, so that
 * the caller can hold those owners, and it has no windows and no predecessors.
 */
public final class Policy {
  /** The kinds of owner that every cluster has. Stacks add those of their instances. */
  public static final List<String> OWNER_KINDS =
      List.of("Kustomization", "HelmRelease", "ArtifactGenerator", "Stack");

  private final Key key;
  private final Selection selection;
  private final @Nullable DeployPolicySpec spec;
  private final List<TimeWindow> windows;
  private final Optional<String> problem;

  private Policy(
      Key key,
      Selection selection,
      @Nullable DeployPolicySpec spec,
      List<TimeWindow> windows,
      Optional<String> problem) {
    this.key = key;
    this.selection = selection;
    this.spec = spec;
    this.windows = windows;
    this.problem = problem;
  }

  /**
   * Never throws. Reading a schedule takes time, so keep the result while the object is the same.
   */
  public static Policy of(JsonNode object, String weirNamespace) {
    ObjectId id = ObjectId.of(object);
    Key key = new Key(id.namespace(), id.name());
    Selection selection = Selection.of(object.path("spec").path("owners"), key, weirNamespace);
    DeployPolicySpec spec = null;
    try {
      spec = decode(object.path("spec"));
      selection.check();
      check(spec);
      List<TimeWindow> windows = new ArrayList<>();
      for (int i = 0; i < spec.windows().size(); i++) {
        windows.add(TimeWindow.of(spec.windows().get(i), "spec.windows[" + i + "]"));
      }
      return new Policy(key, selection, spec, List.copyOf(windows), Optional.empty());
    } catch (PolicyProblem e) {
      return new Policy(key, selection, spec, List.of(), Optional.of(WeirException.messageOf(e)));
    }
  }

  private static DeployPolicySpec decode(JsonNode spec) {
    if (!spec.isObject()) {
      throw new PolicyProblem("spec", "write a map with owners and at least one gate");
    }
    try {
      return ApiJson.decode(spec, DeployPolicySpec.class);
    } catch (IllegalArgumentException e) {
      throw new PolicyProblem("spec", WeirException.messageOf(e));
    }
  }

  /** The API server checks most of this too, but a preview has none. */
  private static void check(DeployPolicySpec spec) {
    if (spec.onFailure() != null && !spec.onFailure().equals(DeployPolicySpec.ROLLBACK)) {
      throw new PolicyProblem("spec.onFailure", "write Rollback, or leave the field out");
    }
    for (int i = 0; i < spec.after().size(); i++) {
      Predecessor predecessor = spec.after().get(i);
      String path = "spec.after[" + i + "]";
      KubeConfigReference cluster = predecessor.kubeConfig();
      if (predecessor.name().isEmpty() || predecessor.name().contains("*")) {
        throw new PolicyProblem(path + ".name", "write the whole name of one owner");
      } else if (TimeWindow.duration(predecessor.soak(), path + ".soak").isNegative()) {
        throw new PolicyProblem(path + ".soak", "is negative; write a duration such as 30m");
      } else if (cluster != null
          && (cluster.secretRef() == null) == (cluster.configMapRef() == null)) {
        throw new PolicyProblem(
            path + ".kubeConfig", "set exactly one of configMapRef and secretRef");
      }
    }
  }

  public Key key() {
    return key;
  }

  /** Why it cannot be read: the field's path, a colon, the cause and what to write. */
  public Optional<String> problem() {
    return problem;
  }

  public boolean selects(ObjectId owner, Map<String, String> labels) {
    return selection.selects(owner, labels);
  }

  /** The kinds that its selectors name. */
  public List<String> selectedKinds() {
    return selection.entries().stream()
        .map(OwnerSelector::kind)
        .filter(kind -> kind != null && !kind.isEmpty())
        .map(String::valueOf)
        .distinct()
        .toList();
  }

  /**
   * Its selectors' names that are near misses, each as the end of a sentence about {@code
   * spec.owners}. A policy may well name owners that only other clusters have, so they count only
   * if no name is found, when the policy guards nothing.
   */
  public List<String> mistypedNames(List<ObjectId> owners) {
    List<String> named =
        selection.entries().stream().map(entry -> Objects.toString(entry.name(), "")).toList();
    List<String> known =
        owners.stream()
            .filter(owner -> isClusterWide() || owner.namespace().equals(key.namespace()))
            .map(ObjectId::name)
            .toList();
    if (named.stream()
        .anyMatch(name -> name.isEmpty() || name.endsWith("*") || known.contains(name))) {
      return List.of();
    }
    return named.stream()
        .filter(name -> Hints.closest(name, known).isPresent())
        .map(name ->
            "has the name \"%s\"%s, which selects nothing"
                .formatted(name, Hints.didYouMean(name, known)))
        .toList();
  }

  /** Whether it lies in Weir's namespace, and so speaks for the cluster's administrators. */
  public boolean isClusterWide() {
    return selection.clusterWide();
  }

  public boolean needsApproval() {
    return spec != null && spec.approval();
  }

  public boolean rollsBack() {
    return spec != null && DeployPolicySpec.ROLLBACK.equals(spec.onFailure());
  }

  public List<Predecessor> after() {
    return spec == null || problem.isPresent() ? List.of() : spec.after();
  }

  /** Whether one of its predecessors is this owner of the policy's own cluster. */
  public boolean names(Predecessor predecessor, ObjectId owner) {
    Key named = key.resolve(predecessor.namespace(), predecessor.name());
    return predecessor.kubeConfig() == null
        && predecessor.kind().equals(owner.kind())
        && named.name().equals(owner.name())
        && (owner.namespace().isEmpty() || named.namespace().equals(owner.namespace()));
  }

  /** One of its predecessors, as messages name it. */
  public String nameOf(Predecessor predecessor) {
    KubeConfigReference cluster = predecessor.kubeConfig();
    String name =
        predecessor.kind() + "/" + key.resolve(predecessor.namespace(), predecessor.name());
    if (cluster != null && cluster.secretRef() != null) {
      return name + " in the cluster of Secret " + cluster.secretRef().name();
    }
    return cluster != null && cluster.configMapRef() != null
        ? name + " in the cluster of ConfigMap " + cluster.configMapRef().name()
        : name;
  }

  public boolean hasWindows() {
    return !windows.isEmpty();
  }

  List<TimeWindow> windows() {
    return windows;
  }
}
