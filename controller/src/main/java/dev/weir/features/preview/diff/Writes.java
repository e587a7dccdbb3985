package dev.weir.features.preview.diff;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.diff.FieldChange;
import dev.weir.engines.plan.ChartCrdRule;
import dev.weir.engines.plan.ControlRule;
import dev.weir.engines.plan.ExclusiveValues;
import dev.weir.engines.plan.GeneratorRule;
import dev.weir.engines.plan.MassRemovalRule;
import dev.weir.engines.plan.ObjectReader;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnershipIndex;
import dev.weir.engines.plan.PauseMarks;
import dev.weir.engines.plan.PrerequisiteRule;
import dev.weir.engines.plan.Step;
import dev.weir.engines.plan.WritePlanner;
import dev.weir.features.preview.Address;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.RenderedObject;
import dev.weir.features.preview.diff.ObjectChange.Action;
import dev.weir.services.deploy.Refusals;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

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
  private final List<String> overrides = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();

  /** The prunes of all owners must be known by now. */
  Writes(Baseline before, Map<Address, List<OwnerNode>> claims, Prunes prunes, OwnerNode unit) {
    this.before = before;
    this.claims = claims;
    this.prunes = prunes;
    this.unit = unit;
    this.had = new HashSet<>(before.inventoryOf(unit.address()));
    had.stream()
        .filter(id -> !claims.containsKey(new Address(unit.target(), id)))
        .forEach(id -> MassRemovalRule.stemOf(id).ifPresent(stem -> generated.put(stem, id)));
  }

  List<ObjectChange> of(RenderedObject item) {
    if (item.role() == RenderedObject.Role.SKIPPED
        || (item.role() == RenderedObject.Role.CRD && crdPolicy().equals("Skip"))) {
      return List.of();
    }
    if (item.role() == RenderedObject.Role.HOOK) {
      return before
          .hookBefore(unit, item)
          .map(old -> changed(item, FieldChange.between(old, item.shown())))
          .orElseGet(() -> List.of(created(item)));
    }
    if (prunes.deletes(unit.addressOf(item))) {
      return List.of(anew(item));
    }
    ObjectReader cluster = before.objects(unit.target());
    ObjectNode live = cluster.get(item.id()).orElse(null);
    try {
      if (live == null) {
        before.tryCreate(unit, item);
        return List.of(created(item));
      }
      notePause(live);
      if (unit.isGenerator()) {
        return ofGenerator(item, live);
      }
      return unit.isRelease() ? ofRelease(item, live) : ofKustomization(item, live, cluster);
    } catch (WeirException e) {
      Optional<RefusedChangeException> foreseen =
          WeirException.behind(e, RefusedChangeException.class);
      if (foreseen.isPresent()) {
        faults.add(WeirException.messageOf(e));
        return changed(item, foreseen.get().fields());
      }
      String after = "after " + awaitedBy(item, e).orElseThrow(() -> e);
      return List.of(
          live == null
              ? new ObjectChange(Action.CREATED, item.label(), after, whole(item))
              : ObjectChange.of(Action.CHANGED, item.label(), after));
    }
  }

  /** {@link Notes} tells of the pauses that the owner has a copy of. */
  private void notePause(ObjectNode live) {
    Instant now = Instant.now();
    PauseMarks.of(live)
        .own(now)
        .filter(pause ->
            Notes.pausesOf(before, unit)
                .flatMap(marks -> marks.copyFor(pause.object(), now))
                .isEmpty())
        .ifPresent(pause -> overrides.add(Notes.on(pause, unit)));
  }

  /** The write or the prune of this change that ends a refusal, and that the owner does first. */
  private Optional<String> awaitedBy(RenderedObject item, WeirException failure) {
    String refusal = KubeException.behind(failure).map(Refusals::textOf).orElse("");
    ObjectReader cluster = before.objects(unit.target());
    if (!ExclusiveValues.isTaken(refusal)) {
      return unit.output().items().stream()
          .filter(other -> PrerequisiteRule.needs(item.body(), refusal, other.body()))
          .filter(other ->
              cluster.get(other.id()).isEmpty()
                  || !before.tryUpdate(unit, other).fields().isEmpty())
          .map(RenderedObject::label)
          .findFirst();
    }
    List<ObjectId> holders =
        had.stream()
            .filter(id -> id.is(item.id().group(), item.id().kind()) && !id.equals(item.id()))
            .filter(id ->
                cluster
                    .get(id)
                    .filter(live -> ExclusiveValues.blocks(live, item.body(), refusal))
                    .isPresent())
            .toList();
    return holders.stream()
        .findFirst()
        .filter(_ -> holders.stream().allMatch(holder -> makesWay(holder, item)))
        .map(holder -> before.labelOf(new Address(unit.target(), holder)) + " has made way");
  }

  /** Whether it is pruned, or changed to ask for other values. Two that swap values both fail. */
  private boolean makesWay(ObjectId holder, RenderedObject item) {
    Optional<ObjectNode> live = before.objects(unit.target()).get(item.id());
    return prunes.deletes(new Address(unit.target(), holder))
        || unit.output().items().stream()
            .filter(other -> other.id().equals(holder))
            .anyMatch(other ->
                !ExclusiveValues.overlap(other.body(), item.body())
                    && live.filter(found -> ExclusiveValues.overlap(other.body(), found))
                        .isEmpty());
  }

  private List<ObjectChange> ofKustomization(
      RenderedObject item, ObjectNode live, ObjectReader cluster) {
    List<FieldChange> fields = new ArrayList<>();
    Supplier<WritePlanner.Trial> trial =
        () -> {
          Baseline.Trial tried = tryUpdate(item);
          fields.addAll(tried.fields());
          return tried.outcome();
        };
    // Nothing says which Kustomization a plain folder is, so its objects' labels name no rival.
    OwnershipIndex index =
        unit.isFolder() || Owner.namedBy(live).equals(List.of(unit.owner()))
            ? OwnershipIndex.EMPTY
            : prunes.indexOf(unit.target());
    Step step =
        new WritePlanner(unit.owner(), unit.spec().path("force").asBoolean(), cluster)
            .plan(
                new WritePlanner.Write(item.id(), item.body(), item.digest(), item.origin()),
                Optional.of(live),
                index,
                trial);
    if (step instanceof Step.Keep keep && keep.why() == Step.Why.SKIPPED) {
      note(item, ControlRule.exemptionsOf(unit.owner(), live));
    }
    // A render cannot tell which of two old rivals holds the object, so the edits of both show.
    if (step instanceof Step.Keep keep
        && keep.why() == Step.Why.CONTESTED
        && before.hierarchy().isPresent()
        && had.contains(item.id())) {
      fields.addAll(tryUpdate(item).fields());
    }
    return step instanceof Step.Recreate ? recreated(item, step) : changed(item, fields);
  }

  /** Only the controller knows the labels that name the generator, so they are not compared. */
  private List<ObjectChange> ofGenerator(RenderedObject item, ObjectNode live) {
    if (GeneratorRule.manifestFor(unit.owner(), "", item.body(), Optional.of(live)).isEmpty()) {
      return List.of();
    }
    List<String> marks =
        Stream.concat(unit.owner().labels().keySet().stream(), Stream.of(GeneratorRule.UID_LABEL))
            .toList();
    return changed(
        item,
        tryUpdate(item).fields().stream()
            .filter(field -> marks.stream().noneMatch(field.path()::contains))
            .toList());
  }

  private Baseline.Trial tryUpdate(RenderedObject item) {
    Baseline.Trial tried = before.tryUpdate(unit, item);
    note(item, tried.notes());
    return tried;
  }

  private void note(RenderedObject item, List<String> sentences) {
    sentences.forEach(sentence -> overrides.add("finds that " + item.label() + " " + sentence));
  }

  /** A release writes every object of its templates, whoever has it, and knows no force. */
  private List<ObjectChange> ofRelease(RenderedObject item, ObjectNode live) {
    if (item.role() == RenderedObject.Role.CRD
        && !crdPolicy().equals("CreateReplace")
        && !ChartCrdRule.mayOverwrite(unit.owner(), isServerSide(live), live)) {
      if (!live.at("/spec/versions")
          .equals(KubeJson.read(KubeJson.write(item.body())).at("/spec/versions"))) {
        staleCrds.add(item.label());
      }
      return List.of();
    }
    note(
        item,
        ControlRule.exemptionsOf(unit.owner(), live).stream()
            .filter(_ -> !unit.owner().kind().isExempt(item.body()))
            .toList());
    Baseline.Trial tried = tryUpdate(item);
    if (tried.outcome() instanceof WritePlanner.Trial.Immutable(WeirException refusal)) {
      boolean isInherited =
          had.contains(item.id())
              ? Notes.isReinstalled(before, unit)
              : prunes.indexOf(unit.target()).isGivenUp(live);
      WritePlanner planner = new WritePlanner(unit.owner(), false, before.objects(unit.target()));
      return recreated(
          item, planner.planInherited(live).filter(_ -> isInherited).orElseThrow(() -> refusal));
    }
    return changed(item, tried.fields());
  }

  /** Under "auto" an upgrade keeps the method, which a live CRD's field manager tells. */
  private boolean isServerSide(JsonNode crd) {
    JsonNode managers = crd.at("/metadata/managedFields");
    return switch (unit.spec().at("/upgrade/serverSideApply").asText()) {
      case "enabled" -> true;
      case "disabled" -> false;
      default ->
          managers.isEmpty()
              ? unit.spec().at("/install/serverSideApply").asBoolean(true)
              : managers.findValuesAsText("operation").contains("Apply");
    };
  }

  private List<ObjectChange> changed(RenderedObject item, List<FieldChange> fields) {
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

  /** Why changes that are listed would be refused. */
  List<String> faults() {
    return faults;
  }

  /** What there is to tell of the objects so far. */
  Stream<String> notes() {
    return Stream.concat(overrides.stream(), noteOnCrds().stream());
  }

  private Optional<String> noteOnCrds() {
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
        before.objects(unit.address().cluster()).get(unit.address().id()).isPresent()
            && !Notes.isReinstalled(before, unit);
    JsonNode action = unit.spec().path(upgraded ? "upgrade" : "install");
    return action.path("crds").asText(action.path("skipCRDs").asBoolean() ? "Skip" : "Create");
  }

  private static List<ObjectChange> recreated(RenderedObject item, Step step) {
    return List.of(ObjectChange.of(Action.PRUNED, item.label(), step.reason()), anew(item));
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
        claims.getOrDefault(unit.addressOf(item), List.of()).stream()
            .map(OwnerNode::owner)
            .toList();
    return before
        .objects(unit.target())
        .get(item.id())
        .flatMap(object -> Owner.namedBy(object).stream().findFirst())
        .filter(holder -> !wanting.contains(holder) && !unit.isFolder());
  }

  /** A generated ConfigMap or Secret is compared with the one whose hash it replaces. */
  private ObjectChange created(RenderedObject item) {
    Optional<ObjectId> replaced = MassRemovalRule.stemOf(item.id()).map(generated::get);
    Address address = new Address(unit.target(), replaced.orElseGet(item::id));
    return replaced
        .flatMap(_ -> before.shown(address, unit))
        .map(old ->
            new ObjectChange(
                Action.CREATED,
                item.label(),
                ObjectChange.REPLACES + before.labelOf(address),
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
