package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.chart.Document;
import dev.weir.engines.chart.Hook;
import dev.weir.engines.release.Documents;
import dev.weir.values.fault.Limits;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A hook of a {@link Release}, and how its last run went. */
public final class StoredHook {
  public static final String FAILED = "Failed";
  public static final String SUCCEEDED = "Succeeded";
  public static final String RUNNING = "Running";
  static final String ON_SUCCESS = "hook-succeeded";
  static final String BEFORE_CREATION = "before-hook-creation";

  private final ObjectNode json;

  StoredHook(ObjectNode json) {
    this.json = json;
  }

  static ObjectNode jsonOf(Hook hook) {
    Document document = hook.document();
    ObjectNode json = KubeJson.object().put("name", document.name()).put("kind", document.kind());
    json.put("path", document.source()).put("manifest", document.text());
    hook.events().forEach(event -> json.withArrayProperty("events").add(event.text()));
    json.putObject("last_run").put("phase", "");
    if (hook.weight() != 0) {
      json.put("weight", hook.weight());
    }
    hook.deletePolicies().forEach(policy -> json.withArrayProperty("delete_policies").add(policy));
    hook.outputLogPolicies()
        .forEach(policy -> json.withArrayProperty("output_log_policies").add(policy));
    return json;
  }

  /** Whether a hook of this kind is waited for. */
  static boolean isTask(ObjectId id) {
    return id.is("batch", "Job") || id.is("", "Pod");
  }

  public String name() {
    return json.path("name").asText("");
  }

  public boolean runsAt(Hook.Event event) {
    return lists("events", event.text());
  }

  /** Empty if it has not run. */
  public String phase() {
    return json.at("/last_run/phase").asText("");
  }

  /** {@code started_at} or {@code completed_at}. */
  public Optional<Instant> time(String field) {
    return Release.timeOf(json.path("last_run").path(field));
  }

  long weight() {
    return json.path("weight").asLong();
  }

  String path() {
    return json.path("path").asText("");
  }

  String manifest() {
    return json.path("manifest").asText("");
  }

  Document document(Limits limits) {
    List<Manifest> objects = Documents.objectsOf(manifest(), path(), limits);
    JsonNode content = objects.isEmpty() ? json.nullNode() : objects.getFirst().body();
    return new Document(path(), manifest(), json.path("kind").asText(""), name(), content);
  }

  /** Whether both stand for one entry of one revision. */
  @SuppressWarnings("ReferenceEquality")
  boolean isSameAs(StoredHook other) {
    return json == other.json;
  }

  boolean isDeleted(String policy) {
    return json.path("delete_policies").isEmpty()
        ? policy.equals(BEFORE_CREATION)
        : lists("delete_policies", policy);
  }

  void reset() {
    json.putObject("last_run").put("phase", "");
  }

  void start() {
    json.putObject("last_run")
        .put("started_at", Release.textOf(Instant.now()))
        .put("phase", RUNNING);
  }

  void finish(String phase) {
    json.withObjectProperty("last_run")
        .put("completed_at", Release.textOf(Instant.now()))
        .put("phase", phase);
  }

  private boolean lists(String field, String word) {
    return json.path(field).valueStream().anyMatch(item -> item.asText().equals(word));
  }
}
