package dev.weir.features.stack;

import dev.weir.values.manifest.Key;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.meta.ApiKind;
import dev.weir.engines.stack.Parentage;
import dev.weir.services.apply.Applier;
import dev.weir.services.apply.ApplyOptions;
import dev.weir.services.apply.ChangeSet;
import dev.weir.services.apply.Claims;
import dev.weir.services.apply.DesiredObject;
import dev.weir.services.apply.DriftMode;
import dev.weir.services.apply.OwnerInventory;
import dev.weir.services.cluster.Clusters;
import dev.weir.services.cluster.Owner;
import dev.weir.services.cluster.Target;
import dev.weir.services.prune.Pruner;
import dev.weir.services.runtime.Failure;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** The services that Stacks share with Kustomizations and HelmReleases. */
public record Deployer(Clusters clusters, Applier applier, Pruner pruner) {
  static final String CONTROLLER = "stack-controller";
  static final String BUILD_FAILED = "BuildFailed";
  static final String APPLY_FAILED = "ReconciliationFailed";
  static final String PRUNE_FAILED = "PruneFailed";
  static final String SUCCEEDED = "ReconciliationSucceeded";

  /** Much that fails here is mended elsewhere, by a right or a CRD, and nothing tells of that. */
  static final Duration RETRY = Duration.ofMinutes(1);

  static Owner ownerOf(ApiKind<?> kind, Key key) {
    return new Owner(new Owner.Type(kind.kind(), kind.group(), Parentage.MARKS, CONTROLLER), key);
  }

  /** Applies objects, and refuses each that exists and fails the test of being the owner's. */
  ChangeSet apply(
      Target target,
      List<DesiredObject> objects,
      OwnerInventory inventory,
      boolean appliedBefore,
      Predicate<JsonNode> isOwn) {
    ApplyOptions options =
        new ApplyOptions(
            false,
            _ -> List.of(),
            DriftMode.HEAL,
            appliedBefore,
            new NoSeizure(target.owner(), isOwn));
    return Failure.during(APPLY_FAILED, () -> applier.apply(target, objects, options, inventory));
  }

  /** Whoever names an instance names its children, and must not reach others' objects that way. */
  private record NoSeizure(Owner owner, Predicate<JsonNode> isOwn) implements Claims {
    @Override
    public void requireTakeable(JsonNode live) {
      if (!isOwn.test(live)) {
        JsonNode labels = live.path("metadata").path("labels");
        Function<String, String> label = name -> labels.path(Parentage.MARKS + "/" + name).asText();
        ObjectId holder =
            new ObjectId(
                label.apply("group"),
                label.apply("kind"),
                label.apply("namespace"),
                label.apply("name"));
        throw new WeirException(
            "it exists and %s, so it is left alone; choose another name, or delete it"
                .formatted(
                    holder.name().isEmpty() ? "was not made by " + owner : "belongs to " + holder));
      }
    }
  }
}
