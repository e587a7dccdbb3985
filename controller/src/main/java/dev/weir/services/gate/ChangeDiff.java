package dev.weir.services.gate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.hold.HoldSpec.HeldObject;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.diff.FieldChange;
import dev.weir.engines.diff.Masked;
import dev.weir.engines.diff.Masking;
import dev.weir.engines.diff.SecretPointers;
import dev.weir.engines.plan.MassRemovalRule;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.release.DecoyValues;
import dev.weir.services.desired.DesiredObject;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;

/** The difference between two versions of an owner, as a Hold shows it: masked, and bounded. */
public final class ChangeDiff {
  /** The key of a snapshot's {@code secretFields} for the pointers into its settings. */
  public static final ObjectId SETTINGS = new ObjectId("", "spec", "", "");

  /** The gravest first. */
  enum Action {
    PRUNED,
    ORPHANED,
    CREATED,
    CHANGED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** What happens to one object. Its texts and values are masked. */
  record Entry(Action action, String object, String detail, List<FieldChange> fields) {}

  /** An object in one of the two versions. */
  private record Side(DesiredObject object, List<String> secretFields) {
    JsonNode shown() {
      JsonNode masked = SecretPointers.mask(KubeJson.read(object.json()), secretFields);
      if (!object.id().kind().equals("Secret")) {
        return masked;
      }
      // The kind may itself be masked, by a Secret that holds the word.
      return Masking.ofSecret(((ObjectNode) masked).put("kind", "Secret"));
    }

    String detail() {
      return KubeJson.read(object.json()).at("/metadata/annotations").has("helm.sh/hook")
          ? "a hook"
          : "";
    }

    String label() {
      ObjectId id = object.id();
      return secretFields.isEmpty() ? id.toString() : labelOf(id, shown());
    }
  }

  private final Map<ObjectId, Side> before;
  private final Map<ObjectId, Side> after;
  private final Set<ObjectId> inventory;

  /** The generated objects that go, by their names without the hash. */
  private final Map<ObjectId, Side> replaced = new HashMap<>();

  private ChangeDiff(
      Optional<VersionSnapshot> before, VersionSnapshot after, Set<ObjectId> inventory) {
    this.inventory = inventory;
    this.before = before.map(this::sidesOf).orElse(Map.of());
    this.after = sidesOf(after);
    this.before.forEach((id, side) -> {
      if (!this.after.containsKey(id)) {
        MassRemovalRule.stemOf(id).ifPresent(stem -> replaced.put(stem, side));
      }
    });
  }

  /** For an owner whose objects ask to stay as a Kustomization's or a Stack's do. */
  public static List<HeldObject> between(
      Optional<VersionSnapshot> before,
      VersionSnapshot after,
      Set<ObjectId> inventory,
      boolean prunes) {
    return between(before, after, inventory, staysUnless(prunes));
  }

  static BiPredicate<ObjectId, JsonNode> staysUnless(boolean prunes) {
    return (_, object) ->
        !prunes
            || OwnerKind.KUSTOMIZATION.mustKeep(object)
            || OwnerKind.ofStack("", "").mustKeep(object);
  }

  /**
   * One entry for each object that differs, the gravest first, after one named {@code spec} if the
   * settings differ.
   *
   * @param before empty if the applied version is not known
   * @param stays whether an object that is no longer wanted is left in the cluster. It is given a
   *     missing node for one that only the inventory knows.
   */
  public static List<HeldObject> between(
      Optional<VersionSnapshot> before,
      VersionSnapshot after,
      Set<ObjectId> inventory,
      BiPredicate<ObjectId, JsonNode> stays) {
    ChangeDiff diff = new ChangeDiff(before, after, inventory);
    List<Entry> entries = new ArrayList<>(diff.removals(stays));
    diff.after.forEach((id, side) -> diff.write(id, side).ifPresent(entries::add));
    entries.sort(Comparator.comparing(Entry::action).thenComparing(Entry::object));
    before
        .map(old -> fieldsBetween(settingsOf(old), settingsOf(after)))
        .filter(fields -> !fields.isEmpty())
        .ifPresent(fields -> entries.addFirst(new Entry(Action.CHANGED, "spec", "", fields)));
    return DiffText.of(entries);
  }

  /** By the ids that the inventory has: the server drops a cluster-scoped object's namespace. */
  private Map<ObjectId, Side> sidesOf(VersionSnapshot snapshot) {
    Map<ObjectId, Side> sides = new LinkedHashMap<>();
    for (DesiredObject object : snapshot.objects()) {
      ObjectId id = object.id();
      sides.put(
          inventory.contains(id.inNamespace("")) ? id.inNamespace("") : id,
          new Side(object, snapshot.secretFields().getOrDefault(id, List.of())));
    }
    return sides;
  }

  private List<Entry> removals(BiPredicate<ObjectId, JsonNode> stays) {
    List<Entry> entries = new ArrayList<>();
    before.forEach((id, side) -> {
      if (!after.containsKey(id)) {
        entries.add(
            removal(
                side.label(), side.detail(), stays.test(id, KubeJson.read(side.object.json()))));
      }
    });
    inventory.stream()
        .filter(id -> !before.containsKey(id) && !after.containsKey(id))
        .forEach(id ->
            entries.add(removal(id.toString(), "", stays.test(id, MissingNode.getInstance()))));
    return entries;
  }

  private static Entry removal(String label, String detail, boolean stays) {
    return new Entry(stays ? Action.ORPHANED : Action.PRUNED, label, detail, List.of());
  }

  private Optional<Entry> write(ObjectId id, Side now) {
    Side old = before.get(id);
    if (old == null) {
      return Optional.of(
          inventory.contains(id)
              ? whole(Action.CHANGED, now, "what it was before is not known")
              : created(id, now));
    }
    if (old.object.digest().equals(now.object.digest())) {
      return Optional.empty();
    }
    JsonNode was = old.shown();
    JsonNode is = now.shown();
    return Optional.of(fieldsBetween(was, is))
        .filter(fields -> !fields.isEmpty())
        .map(fields ->
            new Entry(Action.CHANGED, labelOf(id, Masking.both(is, was)), now.detail(), fields));
  }

  /** A generated ConfigMap or Secret is compared with the one whose hash it replaces. */
  private Entry created(ObjectId id, Side now) {
    return MassRemovalRule.stemOf(id)
        .map(replaced::get)
        .map(old ->
            new Entry(
                Action.CREATED,
                now.label(),
                "replaces " + old.label(),
                fieldsBetween(old.shown(), now.shown()).stream()
                    .filter(field -> !field.path().equals("metadata.name"))
                    .toList()))
        .orElseGet(() -> whole(Action.CREATED, now, now.detail()));
  }

  private static Entry whole(Action action, Side side, String detail) {
    FieldChange all =
        new FieldChange("", MissingNode.getInstance(), FieldChange.comparable(side.shown()));
    return new Entry(action, side.label(), detail, List.of(all));
  }

  private static JsonNode settingsOf(VersionSnapshot snapshot) {
    return SecretPointers.mask(
        snapshot.settings().isObject() ? snapshot.settings() : KubeJson.object(),
        snapshot.secretFields().getOrDefault(SETTINGS, List.of()));
  }

  /** What is secret on one side is masked on the other too, since the two may be alike. */
  private static List<FieldChange> fieldsBetween(JsonNode before, JsonNode after) {
    return FieldChange.between(before, after).stream()
        .filter(field -> !plain(field.before()).equals(plain(field.after())))
        .map(field ->
            new FieldChange(
                field.path(),
                maskedLike(field.before(), field.after()),
                maskedLike(field.after(), field.before())))
        .toList();
  }

  private static JsonNode plain(JsonNode shown) {
    return DecoyValues.mapLeaves(shown, Masked::unmasked);
  }

  private static JsonNode maskedLike(JsonNode value, JsonNode other) {
    if (value.isMissingNode()) {
      return value;
    }
    return other instanceof Masked ? Masked.of(value) : Masking.both(value, other);
  }

  private static String labelOf(ObjectId id, JsonNode shown) {
    JsonNode metadata = shown.path("metadata");
    return new ObjectId(
            id.group(),
            shown.path("kind").asText(Scrubber.MASK),
            id.namespace().isEmpty() ? "" : metadata.path("namespace").asText(Scrubber.MASK),
            metadata.path("name").asText(Scrubber.MASK))
        .toString();
  }
}
