package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.ChartFile;
import dev.weir.engines.chart.Hook;
import dev.weir.engines.release.Digest;
import dev.weir.engines.release.Documents;
import dev.weir.engines.release.Marks;
import dev.weir.engines.release.PlacedHook;
import dev.weir.engines.release.ReleaseId;
import dev.weir.engines.release.RenderedRelease;
import dev.weir.values.fault.Limits;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.tree.Digests;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * One revision of a release. It is the JSON that Helm stores, so what another version of Helm put
 * there survives. It belongs to one run, whose actions change it.
 */
public final class Release {
  public static final String DEPLOYED = "deployed";
  public static final String FAILED = "failed";
  public static final String SUPERSEDED = "superseded";
  public static final String UNINSTALLING = "uninstalling";
  public static final String UNINSTALLED = "uninstalled";

  /** Helm's description of a revision whose uninstall has ended. */
  static final String UNINSTALL_COMPLETE = "Uninstallation complete";

  static final String ROLLBACK_TO = "Rollback to ";

  private static final Pattern FAILURE = Pattern.compile("\\w+ \"[^\"]*\" failed|Release unlocked");
  private static final String INSTALL_PROGRESS = "weir_install_progress";
  private static final String RESUMED_INSTALL = "weir_resumed_install";
  private static final String USED_SECRET = "weir_used_secret";

  private final ObjectNode json;

  Release(ObjectNode json) {
    this.json = json;
  }

  static Release of(ReleaseId id, RenderedRelease rendered, ObjectNode values) {
    ObjectNode json = KubeJson.object().put("name", id.name());
    json.putObject("info");
    if (!rendered.notes().isEmpty()) {
      json.withObjectProperty("info").put("notes", rendered.notes());
    }
    json.set("chart", chartOf(rendered.chart()));
    if (!values.isEmpty()) {
      json.set("config", values);
    }
    json.put("manifest", rendered.manifest().text());
    rendered
        .manifest()
        .hooks()
        .forEach(hook -> json.withArrayProperty("hooks").add(StoredHook.jsonOf(hook)));
    return new Release(json.put("namespace", id.namespace()));
  }

  private static ObjectNode chartOf(Chart chart) {
    // The bytes are the chart's own, and become base64 only as they are stored.
    Function<ChartFile, ObjectNode> file =
        one -> KubeJson.object().put("name", one.name()).put("data", one.data());
    ObjectNode json = KubeJson.object();
    json.set("metadata", chart.metadata().toJson());
    json.putArray("templates").addAll(chart.templates().stream().map(file).toList());
    json.set("values", chart.values());
    json.put("schema", chart.schema().map(schema -> schema.data()).orElse(null));
    json.putArray("files").addAll(chart.files().stream().map(file).toList());
    return json;
  }

  public String name() {
    return json.path("name").asText();
  }

  public String namespace() {
    return json.path("namespace").asText();
  }

  public int version() {
    return json.path("version").asInt();
  }

  public String status() {
    return json.at("/info/status").asText();
  }

  /** A field of Chart.yaml, such as {@code version}; empty if it has none. */
  public String chart(String field) {
    return json.at("/chart/metadata").path(field).asText("");
  }

  /** {@code first_deployed}, {@code last_deployed} or {@code deleted}. */
  public Optional<Instant> time(String field) {
    return timeOf(json.path("info").path(field));
  }

  /** Helm's words on how the revision came about, such as {@code Rollback to 3}. */
  public String description() {
    return json.at("/info/description").asText("");
  }

  /** The revision whose content a rollback has copied into this one. */
  public OptionalInt restored() {
    return description().matches(ROLLBACK_TO + "\\d{1,9}")
        ? OptionalInt.of(Integer.parseInt(description().substring(ROLLBACK_TO.length())))
        : OptionalInt.empty();
  }

  /** Whether it was deployed and failed no test. A failed install may be superseded too. */
  public boolean hasWorked() {
    return (status().equals(DEPLOYED)
            || (status().equals(SUPERSEDED) && !FAILURE.matcher(description()).lookingAt()))
        && hooksAt(Hook.Event.TEST).stream()
            .noneMatch(test -> test.phase().equals(StoredHook.FAILED));
  }

  /** Equal for a revision and for a rollback to it. */
  public String contentDigest() {
    return Digests.sha256(
        List.of(
                chart("version"),
                Digest.ofValues(config()),
                json.path("manifest").asText(),
                hooks().stream().map(StoredHook::manifest).toList())
            .toString());
  }

  public boolean wasUninstalledToTheEnd() {
    return description().equals(UNINSTALL_COMPLETE);
  }

  /** The user's values, as a copy. */
  public ObjectNode config() {
    return valuesAt("/config");
  }

  ObjectNode chartDefaults() {
    return valuesAt("/chart/values");
  }

  public List<StoredHook> hooks() {
    return json.path("hooks")
        .valueStream()
        .filter(JsonNode::isObject)
        .map(hook -> new StoredHook((ObjectNode) hook))
        .toList();
  }

  /** In the order in which they run. */
  public List<StoredHook> hooksAt(Hook.Event event) {
    return hooksAt(List.of(event));
  }

  /** Those of any of the events, each once. */
  List<StoredHook> hooksAt(List<Hook.Event> events) {
    return hooks().stream()
        .filter(hook -> events.stream().anyMatch(hook::runsAt))
        .sorted(Comparator.comparingLong(StoredHook::weight).thenComparing(StoredHook::name))
        .toList();
  }

  /** In the order of {@link #hooks}. */
  List<PlacedHook> placedHooks(Limits limits) {
    return PlacedHook.allOf(hooks().stream().map(hook -> hook.document(limits)).toList());
  }

  /** Present while this revision is an attempt at a first install that has not been finished. */
  Optional<InstallProgress> installProgress() {
    return json.get(INSTALL_PROGRESS) instanceof ObjectNode progress
        ? Optional.of(new InstallProgress(progress))
        : Optional.empty();
  }

  /** Makes this an attempt at a first install, which goes on from earlier ones if there are any. */
  void attemptInstall(Optional<InstallProgress> earlier) {
    json.set(INSTALL_PROGRESS, earlier.orElseGet(InstallProgress::fresh).json());
    earlier.ifPresent(_ -> json.put(RESUMED_INSTALL, true));
  }

  void dropInstallProgress() {
    json.remove(INSTALL_PROGRESS);
  }

  /** Whether it was rendered as an install although a revision came before it. */
  boolean isResumedInstall() {
    return json.path(RESUMED_INSTALL).asBoolean();
  }

  void markUsedSecret() {
    json.put(USED_SECRET, true);
  }

  /** Whether a Secret went into its render, which a later rollback or repair cannot tell. */
  boolean usedSecret() {
    return json.path(USED_SECRET).asBoolean();
  }

  public Digest digest(String ociDigest) {
    return Digest.ofRelease(json, ociDigest);
  }

  /** The objects of the manifest, parsed anew. */
  List<Manifest> objects(Limits limits) {
    return Documents.objectsOf(json.path("manifest").asText(""), "the manifest of " + this, limits);
  }

  Marks marks() {
    return new Marks(name(), namespace());
  }

  /** Helm 3 knew only client-side apply, and stored no method. */
  boolean isServerSide() {
    return json.path("apply_method").asText().equals("ssa");
  }

  /** Makes this the given revision, deployed now. */
  void begin(int version, Optional<Instant> firstDeployed, boolean serverSide) {
    Instant now = Instant.now();
    json.put("version", version).put("apply_method", serverSide ? "ssa" : "csa");
    json.withObjectProperty("info")
        .put("first_deployed", textOf(firstDeployed.orElse(now)))
        .put("last_deployed", textOf(now))
        .remove("deleted");
  }

  void mark(String status, String description) {
    mark(status);
    json.withObjectProperty("info").put("description", description);
  }

  void mark(String status) {
    ObjectNode info = json.withObjectProperty("info").put("status", status);
    if (status.equals(UNINSTALLING)) {
      info.put("deleted", textOf(Instant.now()));
    }
  }

  Release copy() {
    return new Release(json.deepCopy());
  }

  JsonNode json() {
    return json;
  }

  private ObjectNode valuesAt(String pointer) {
    return json.at(pointer) instanceof ObjectNode values ? values.deepCopy() : KubeJson.object();
  }

  /** With no trailing zeros, as Go writes it back: the text is part of the digest. */
  static String textOf(Instant time) {
    return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.atOffset(ZoneOffset.UTC));
  }

  static Optional<Instant> timeOf(JsonNode text) {
    try {
      return Optional.of(Instant.parse(text.asText())).filter(Instant.EPOCH::isBefore);
    } catch (DateTimeException _) {
      return Optional.empty();
    }
  }

  @Override
  public String toString() {
    return namespace() + "/" + name() + ".v" + version();
  }
}
