package dev.weir.services.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.gate.WaitReason;
import dev.weir.values.fault.Scrubber;
import java.util.HashMap;
import java.util.Map;

/**
 * What the metrics say of an object, taken when it changes so that a scrape parses nothing.
 *
 * @param ready the status of Ready; empty if there is no such condition
 * @param details the labels that Flux's {@code gotk_resource_info} has for the kind
 * @param source the {@code Kind/namespace/name} that the object is made from; may be empty
 */
record Summary(
    String ready,
    boolean stalled,
    boolean pruneHeld,
    Gating gating,
    String interval,
    String source,
    Map<String, String> details) {
  /**
   * How release control bears on it.
   *
   * @param heldFor the reason for which its change is held; empty if none is
   * @param isUnready whether that is all that keeps it from being Ready
   */
  record Gating(String heldFor, boolean isUnready, boolean isNotHealed) {
    private static final Gating NONE = new Gating("", false, false);

    static Gating of(JsonNode object) {
      return condition(object, Status.CHANGE_HELD).equals("True")
          ? new Gating(
              field(object, Status.CHANGE_HELD, "reason"),
              WaitReason.isOne(field(object, Status.READY, "reason")),
              condition(object, Status.NOT_HEALED).equals("True"))
          : NONE;
    }
  }

  private static final String REVISION = "revision";
  private static final String ARTIFACT = "/status/artifact/revision";

  static Summary of(JsonNode object) {
    Map<String, String> details = new HashMap<>();
    pointers(object.path("kind").asText())
        .forEach((label, pointer) -> details.put(label, object.at(pointer).asText()));
    details.values().removeIf(String::isEmpty);
    // A URL may hold a password, and metrics are open to more readers than the object is.
    details.computeIfPresent("url", (_, url) -> new Scrubber().scrub(url));
    return new Summary(
        condition(object, Status.READY),
        condition(object, Status.STALLED).equals("True"),
        condition(object, Status.PRUNE_HELD).equals("True"),
        Gating.of(object),
        object.at("/spec/interval").asText(),
        sourceOf(object),
        Map.copyOf(details));
  }

  String revision() {
    return details.getOrDefault(REVISION, "");
  }

  private static Map<String, String> pointers(String kind) {
    return switch (kind) {
      case "Kustomization" ->
          Map.of(REVISION, "/status/lastAppliedRevision", "source_name", "/spec/sourceRef/name");
      case "HelmRelease" ->
          Map.of(
              REVISION,
              "/status/history/0/chartVersion",
              "chart_name",
              "/status/history/0/chartName",
              "chart_app_version",
              "/status/history/0/appVersion",
              "chart_ref_name",
              "/spec/chartRef/name",
              "chart_source_name",
              "/spec/chart/spec/sourceRef/name");
      case "GitRepository", "OCIRepository", "HelmRepository" ->
          Map.of(REVISION, ARTIFACT, "url", "/spec/url");
      case "HelmChart" ->
          Map.of(REVISION, ARTIFACT, "chart_name", "/spec/chart", "chart_version", "/spec/version");
      case "Bucket" ->
          Map.of(
              REVISION, ARTIFACT, "endpoint", "/spec/endpoint", "bucket_name", "/spec/bucketName");
      default -> Map.of(REVISION, ARTIFACT);
    };
  }

  private static String sourceOf(JsonNode object) {
    if (object.path("status").has("helmChart")) {
      return "HelmChart/" + object.at("/status/helmChart").asText();
    }
    JsonNode spec = object.path("spec");
    JsonNode ref = spec.has("chartRef") ? spec.path("chartRef") : spec.path("sourceRef");
    String namespace = ref.path("namespace").asText(object.at("/metadata/namespace").asText());
    return ref.isObject()
        ? String.join("/", ref.path("kind").asText(), namespace, ref.path("name").asText())
        : "";
  }

  private static String condition(JsonNode object, String type) {
    return field(object, type, "status");
  }

  private static String field(JsonNode object, String type, String name) {
    for (JsonNode condition : object.at("/status/conditions")) {
      if (condition.path("type").asText().equals(type)) {
        return condition.path(name).asText();
      }
    }
    return "";
  }
}
