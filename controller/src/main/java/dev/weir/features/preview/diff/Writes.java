package dev.weir.features.preview.diff;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.features.preview.Address;
import dev.weir.features.preview.RenderedObject;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.diff.ObjectChange.Action;
import dev.weir.services.cluster.Owner;
import dev.weir.services.prune.PruneGuard;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Foresees what one owner does to the objects that it wants. */
final class Writes {
  private final Baseline before;
  private final Map<Address, List<OwnerNode>> claims;
  private final Prunes prunes;
  private final OwnerNode unit;
  private final Set<ObjectId> had;

  /** The generated objects that nobody wants any more, by their names without the hash. */
  private final Map<ObjectId, ObjectId> generated = new HashMap<>();

  private final List<String> staleCrds = new ArrayList<>();

  /** The prunes of all owners must be known by now. */
  Writes(Baseline before, Map<Address, List<OwnerNode>> claims, Prunes prunes, OwnerNode unit) {
    this.before = before;
    this.claims = claims;
    this.prunes = prunes;
    this.unit = unit;
    this.had = new HashSet<>(before.inventoryOf(unit.address()));
    had.stream()
        .filter(id -> !claims.containsKey(new Address(unit.target(), id)))
        .forEach(id -> PruneGuard.stemOf(id).ifPresent(stem -> generated.put(stem, id)));
  }

  List<ObjectChange> of(RenderedObject item) {
    if (item.role() == RenderedObject.Role.SKIPPED
        || (item.role() == RenderedObject.Role.CRD && crdPolicy().equals("Skip"))) {
      return List.of();
    }
    if (prunes.deletes(unit.addressOf(item))) {
      return List.of(anew(item));
    }
    Baseline.Versions versions = before.versionsOf(unit, item);
    JsonNode old = versions.before().orElse(null);
    if (old == null) {
      return List.of(created(item, PruneGuard.stemOf(item.id()).map(generated::get)));
    }
    if (versions.forced()) {
      return List.of(
          ObjectChange.of(Action.PRUNED, item.label(), "by force, to change an immutable field"),
          anew(item));
    }
    List<FieldChange> fields =
        unit.owner().type().controls(item.body(), "ssa", "ifnotpresent")
            ? List.of()
            : FieldChange.between(old, versions.after());
    if (item.role() == RenderedObject.Role.CRD && !fields.isEmpty() && !crdPolicy().equals("CreateReplace")) {
      staleCrds.add(item.label());
      return List.of();
    }
    Optional<Owner> giver =
        had.contains(item.id()) || item.role() != RenderedObject.Role.OBJECT
            ? Optional.empty()
            : giverOf(item);
    if (giver.isPresent()) {
      String from = before.labelOf(new Address(unit.address().cluster(), giver.get().id()));
      return List.of(new ObjectChange(Action.MOVED, item.label(), "from " + from, fields));
    }
    return fields.isEmpty()
        ? List.of()
        : List.of(new ObjectChange(Action.CHANGED, item.label(), detailOf(item), fields));
  }

  /** What there is to tell of the objects so far. */
  Optional<String> note() {
    return staleCrds.stream()
        .findFirst()
        .map(first ->
            "leaves %s%s unchanged, though the chart's crds/ differ; the policy CreateReplace updates them"
                .formatted(
                    first,
                    staleCrds.size() == 1 ? "" : " and " + (staleCrds.size() - 1) + " more"));
  }

  private String crdPolicy() {
    boolean upgraded =
        before.holdings(unit.address().cluster()).get(unit.address().id()).isPresent()
            && !Notes.isReinstalled(before, unit);
    JsonNode action = unit.spec().path(upgraded ? "upgrade" : "install");
    return action.path("crds").asText(action.path("skipCRDs").asBoolean() ? "Skip" : "Create");
  }

  private static ObjectChange anew(RenderedObject item) {
    return new ObjectChange(Action.CREATED, item.label(), "anew", whole(item));
  }

  private static List<FieldChange> whole(RenderedObject item) {
    return List.of(
        new FieldChange("", MissingNode.getInstance(), FieldChange.comparable(item.shown())));
  }

  /** The owner that has the object now and no longer wants it. */
  private Optional<Owner> giverOf(RenderedObject item) {
    List<Owner> wanting =
        claims.getOrDefault(unit.addressOf(item), List.of()).stream().map(OwnerNode::owner).toList();
    return before
        .holdings(unit.target())
        .get(item.id())
        .flatMap(object ->
            Owner.Type.KUSTOMIZATION
                .holderOf(object)
                .or(() -> Owner.Type.HELM_RELEASE.holderOf(object)))
        .filter(holder -> !wanting.contains(holder) && !unit.isFolder());
  }

  /** A generated ConfigMap or Secret is compared with the one whose hash it replaces. */
  private ObjectChange created(RenderedObject item, Optional<ObjectId> replaced) {
    Address address = new Address(unit.target(), replaced.orElseGet(item::id));
    return replaced
        .flatMap(_ -> before.shown(address, unit))
        .map(old ->
            new ObjectChange(
                Action.CREATED,
                item.label(),
                "replaces " + before.labelOf(address),
                FieldChange.between(old, item.shown()).stream()
                    .filter(field -> !field.path().equals("metadata.name"))
                    .toList()))
        .orElseGet(
            () -> new ObjectChange(Action.CREATED, item.label(), detailOf(item), whole(item)));
  }

  private static String detailOf(RenderedObject item) {
    return item.role() == RenderedObject.Role.HOOK ? "a hook" : "";
  }
}
