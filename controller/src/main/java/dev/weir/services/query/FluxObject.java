package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.policy.DeployPolicy;
import dev.weir.api.stack.Stack;
import dev.weir.engines.dependency.DependsOn;
import dev.weir.engines.dependency.SourceProgress;
import dev.weir.engines.plan.PauseMarks;
import dev.weir.services.runtime.Status;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An object of one of Flux's kinds, a Stack or a Stack's instance. It is read leniently, since any
 * version of Flux may have written it.
 *
 * <p>A watch judges the same object again at each change in the cluster, so it keeps what is costly
 * to read, and its JSON must not change. Threads that race to fill such a field get equal values.
 */
public final class FluxObject {
  /** By name, so that the same cluster gives the same report. */
  static final Comparator<FluxObject> IN_ORDER =
      Comparator.comparing(object -> object.summary().sortKey());

  public record Condition(String status, String reason, String message, JsonNode changed) {
    public boolean isTrue() {
      return status.equals("True");
    }

    Optional<Instant> since() {
      return timeOf(changed);
    }
  }

  /** What every verdict asks for, several times. */
  private record Summary(
      String sortKey,
      boolean isInstance,
      Map<String, Condition> conditions,
      List<ObjectId> sources,
      PauseMarks pauses,
      String revision) {}

  private final ObjectId id;
  private final JsonNode json;
  private volatile @Nullable Summary summary;
  private volatile @Nullable List<InventoryEntry> inventory;

  public FluxObject(ObjectId id, JsonNode json) {
    this.id = id;
    this.json = json;
  }

  public static FluxObject of(JsonNode json) {
    return new FluxObject(ObjectId.of(json), json);
  }

  static boolean isFluxGroup(String group) {
    return SourceProgress.isFluxGroup(group);
  }

  static boolean isOne(JsonNode json) {
    FluxObject object = of(json);
    return isFluxGroup(object.id.group())
        || object.id.is(Stack.KIND.group(), Stack.KIND.kind())
        || object.id.is(DeployPolicy.KIND.group(), DeployPolicy.KIND.kind())
        || object.isInstance();
  }

  static Optional<Instant> timeOf(JsonNode text) {
    try {
      return text.isTextual() ? Optional.of(Instant.parse(text.asText())) : Optional.empty();
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }

  public ObjectId id() {
    return id;
  }

  public JsonNode json() {
    return json;
  }

  private Summary summary() {
    Summary known = summary;
    if (known == null) {
      known =
          new Summary(
              id + " " + id.group(),
              SourceProgress.isInstance(json),
              readConditions(),
              SourceProgress.sourcesOf(json),
              PauseMarks.of(json),
              readRevision());
      summary = known;
    }
    return known;
  }

  public boolean is(String kind) {
    return id.kind().equals(kind) && !isInstance();
  }

  public boolean isInstance() {
    return summary().isInstance();
  }

  public String status(String field) {
    return json.path("status").path(field).asText("");
  }

  public Optional<Condition> condition(String type) {
    return Optional.ofNullable(summary().conditions().get(type));
  }

  private Map<String, Condition> readConditions() {
    Map<String, Condition> conditions = new HashMap<>();
    for (JsonNode each : json.path("status").path("conditions")) {
      conditions.putIfAbsent(
          each.path("type").asText(),
          new Condition(
              each.path("status").asText(),
              each.path("reason").asText(),
              each.path("message").asText(),
              each.path("lastTransitionTime")));
    }
    return conditions;
  }

  public Optional<Condition> ready() {
    return condition(Status.READY);
  }

  /** Ready, or the failure that it hides. */
  Optional<Condition> outcome() {
    return ready().map(ready -> HiddenFailure.behind(ready, this).orElse(ready));
  }

  public boolean isFailed() {
    return outcome().filter(outcome -> outcome.status().equals("False")).isPresent();
  }

  boolean isReady() {
    return isStatic() || ready().filter(Condition::isTrue).isPresent();
  }

  /** Whether no controller gives it a status. */
  public boolean isStatic() {
    return is("Alert")
        || is("Provider")
        || (is("HelmRepository") && json.path("spec").path("type").asText().equals("oci"));
  }

  Gating gating() {
    return new Gating(this);
  }

  public PauseMarks pauses() {
    return summary().pauses();
  }

  public boolean isSuspended() {
    return !isInstance() && json.path("spec").path("suspend").asBoolean();
  }

  /** Whether its controller has begun to work on its present spec. */
  boolean isObserved() {
    long generation = json.path("metadata").path("generation").asLong();
    JsonNode status = json.path("status");
    return isStatic()
        || status.path("observedGeneration").asLong() == generation
        // Other people's controllers need not say which generation they have read.
        || (ready().isPresent() && status.findValue("observedGeneration") == null)
        || status
            .path("conditions")
            .valueStream()
            .anyMatch(each -> each.path("observedGeneration").asLong() == generation);
  }

  public Optional<Instant> deletedAt() {
    return timeOf(json.path("metadata").path("deletionTimestamp"));
  }

  /** When anything but its status was last written. */
  Optional<Instant> editedAt() {
    JsonNode metadata = json.path("metadata");
    return Stream.concat(
            Stream.of(metadata.path("creationTimestamp")),
            metadata
                .path("managedFields")
                .valueStream()
                .filter(entry -> !entry.has("subresource"))
                .map(entry -> entry.path("time")))
        .flatMap(time -> timeOf(time).stream())
        .max(Comparator.naturalOrder());
  }

  JsonNode artifact() {
    return json.path("status").path("artifact");
  }

  /** What it has applied, or as a source offers. */
  public String revision() {
    return summary().revision();
  }

  private String readRevision() {
    return Stream.of(
            artifact().path("revision").asText(""),
            status("lastAppliedRevision"),
            json.at("/status/history/0/chartVersion").asText(""))
        .filter(revision -> !revision.isEmpty())
        .findFirst()
        .orElse("");
  }

  /** Whether it has yet to act on what one of its sources offers. */
  boolean lags(FluxObject source) {
    return SourceProgress.lags(json, source.json);
  }

  /** What it is made from: its sources, the Stack of an instance, the generator of an artifact. */
  public List<ObjectId> sources() {
    return summary().sources();
  }

  /** What it depends on in its own cluster, by its spec and its annotation. */
  List<ObjectId> dependencies(Facts facts) {
    return DependsOn.besideOwner(json, facts::kinds);
  }

  /** The objects whose health it may be waiting for. */
  List<ObjectId> awaited() {
    JsonNode spec = json.path("spec");
    if (is("Kustomization") && !spec.path("wait").asBoolean()) {
      return spec.path("healthChecks")
          .valueStream()
          .map(check ->
              resolve(
                  ObjectId.groupOf(check.path("apiVersion").asText("apps/v1")),
                  check.path("kind").asText(),
                  check))
          .toList();
    }
    return inventory().stream().map(InventoryEntry::id).toList();
  }

  public List<InventoryEntry> inventory() {
    List<InventoryEntry> known = inventory;
    if (known == null) {
      known = readInventory();
      inventory = known;
    }
    return known;
  }

  private List<InventoryEntry> readInventory() {
    try {
      JsonNode entries = json.path("status").path("inventory");
      return entries.isContainerNode() ? InventoryEntry.parseAll(entries) : List.of();
    } catch (WeirException | IllegalArgumentException _) {
      // Its controller says so in its Ready condition.
      return List.of();
    }
  }

  /** Whether it lies in a namespace or applies objects to it, as most owners in flux-system do. */
  boolean concerns(String namespace) {
    if (id.namespace().equals(namespace)) {
      return true;
    }
    return !isRemote()
        && (json.at("/spec/targetNamespace").asText().equals(namespace)
            || inventory().stream().anyMatch(entry -> entry.id().namespace().equals(namespace)));
  }

  /** Whether it applies its objects to another cluster. */
  boolean isRemote() {
    return !isInstance() && json.path("spec").has("kubeConfig");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FluxObject object && id.equals(object.id) && json.equals(object.json);
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }

  private ObjectId resolve(String group, String kind, JsonNode reference) {
    String namespace = reference.path("namespace").asText("");
    return new ObjectId(
        group,
        kind,
        namespace.isEmpty() ? id.namespace() : namespace,
        reference.path("name").asText());
  }
}
