package dev.weir.services.ownership;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.Resource;
import dev.weir.api.source.ArtifactGenerator;
import dev.weir.api.source.Bucket;
import dev.weir.api.source.ExternalArtifact;
import dev.weir.api.source.GitRepository;
import dev.weir.api.source.HelmChart;
import dev.weir.api.source.HelmRepository;
import dev.weir.api.source.OCIRepository;
import dev.weir.clients.http.Urls;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceType;
import dev.weir.clients.kube.ResourceVersion;
import dev.weir.engines.plan.PauseMarks;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.desired.Renderers;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import dev.weir.services.source.SourceId;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The sources as one survey sees them: where each gets its files, and whether it has caught up with
 * the commit that is being pruned.
 */
final class SourceGraph {
  private static final Map<String, ApiKind<?>> KINDS =
      Stream.<ApiKind<?>>of(
              GitRepository.KIND,
              OCIRepository.KIND,
              Bucket.KIND,
              HelmRepository.KIND,
              HelmChart.KIND,
              ExternalArtifact.KIND,
              ArtifactGenerator.KIND)
          .collect(Collectors.toMap(ApiKind::kind, kind -> kind));

  /** What outlasts a survey. */
  static final class Shared {
    private final Cache<Resource, JsonNode> asJson =
        Caffeine.newBuilder().weakKeys().softValues().build();

    /** By a source and the revision that it was refreshed for, its version after the request. */
    private final Cache<List<Object>, ResourceVersion> refreshes =
        Caffeine.newBuilder().maximumSize(20_000).build();
  }

  private final Controllers controllers;
  private final Shared shared;
  private final Map<ObjectId, DesiredObject> declared;
  private final Map<SourceId, String> locations = new HashMap<>();
  private final Map<SourceId, Optional<Outlook.Waiting>> lags = new HashMap<>();
  private final Map<SourceId, JsonNode> seen = new HashMap<>();
  private final Map<SourceId, Set<SourceId>> upstream = new HashMap<>();

  /** Takes what parents are about to apply, which the survey goes on adding to. */
  SourceGraph(Controllers controllers, Shared shared, Map<ObjectId, DesiredObject> declared) {
    this.controllers = controllers;
    this.shared = shared;
    this.declared = declared;
  }

  /**
   * The source as the cluster has it; a missing node if it does not exist. It is read once, so that
   * all its consumers are built at the same revision.
   */
  JsonNode live(SourceId id) {
    return seen.computeIfAbsent(
        id,
        _ ->
            kindOf(id)
                .<Resource>flatMap(kind -> controllers.store(kind).shared(id.key()))
                .map(source -> shared.asJson.get(source, ApiJson::encode))
                .orElse(MissingNode.getInstance()));
  }

  /** A source, and those that it takes files from. */
  Set<SourceId> upstreamOf(SourceId id) {
    return upstream.computeIfAbsent(
        id,
        _ -> {
          Set<SourceId> found = new HashSet<>();
          addUpstream(id, found);
          return found;
        });
  }

  private void addUpstream(SourceId id, Set<SourceId> found) {
    if (found.add(id)) {
      JsonNode spec = live(id).path("spec");
      spec.path("include")
          .forEach(include ->
              addUpstream(
                  new SourceId(
                      id.kind(), id.key().resolve(null, include.at("/repository/name").asText())),
                  found));
      Stream.concat(spec.path("sources").valueStream(), Stream.of(spec.path("sourceRef")))
          .filter(JsonNode::isObject)
          .forEach(reference ->
              addUpstream(
                  new SourceId(
                      reference.path("kind").asText(),
                      id.key()
                          .resolve(
                              reference.path("namespace").textValue(),
                              reference.path("name").asText())),
                  found));
    }
  }

  /**
   * The repository or bucket behind a source, the same over SSH and HTTPS; else the source's id.
   */
  String locationOf(SourceId id) {
    return locations.computeIfAbsent(id, this::locate);
  }

  /** Whether it is an OCIRepository, such as a chart's, that the change may point elsewhere. */
  boolean isChanging(SourceId id) {
    return id.kind().equals(OCIRepository.KIND.kind()) && manifestOf(id).isPresent();
  }

  private String locate(SourceId id) {
    JsonNode live = live(id);
    JsonNode spec = (live.isMissingNode() ? declared(id).orElse(live) : live).path("spec");
    String url =
        spec.has("bucketName")
            ? spec.path("endpoint").asText() + "/" + spec.path("bucketName").asText()
            : spec.path("url").asText();
    return url.isEmpty() ? id.toString() : Urls.repositoryOf(url);
  }

  /**
   * Why a source's artifact is not the one that its spec, or a parent's change of that, asks for.
   */
  Optional<Outlook.Waiting> lagOf(SourceId id) {
    return lags.computeIfAbsent(id, this::findLag);
  }

  private Optional<Outlook.Waiting> findLag(SourceId id) {
    JsonNode live = live(id);
    Optional<JsonNode> wanted = declared(id).map(source -> source.path("spec"));
    if (wanted
            .filter(spec ->
                !spec.path("url").equals(live.at("/spec/url"))
                    || !spec.path("ref").equals(live.at("/spec/ref")))
            .isPresent()
        && !id.kind().equals(HelmChart.KIND.kind())) {
      return waiting(id, wanted.get(), MissingNode.getInstance(), Outlook.Scope.NEARBY);
    }
    long generation = live.at("/metadata/generation").asLong();
    boolean behind =
        !id.kind().equals(ExternalArtifact.KIND.kind())
            && live.at("/status/observedGeneration").asLong() != generation;
    if (!live.at("/status/artifact").isObject() || (behind && !standsStill(live))) {
      return waiting(id, generation, live, Outlook.Scope.NEARBY);
    }
    // A chart in a Git repository or a bucket is packaged anew at each of its revisions.
    JsonNode packaged = live.at("/status/observedSourceArtifactRevision");
    JsonNode from = live.at("/spec/sourceRef");
    JsonNode revision =
        live(new SourceId(
                from.path("kind").asText(), id.key().resolve(null, from.path("name").asText())))
            .at("/status/artifact/revision");
    boolean stale =
        packaged.isTextual()
            && revision.isTextual()
            && !packaged.equals(revision)
            && !standsStill(live);
    return stale
        ? waiting(id, revision, MissingNode.getInstance(), Outlook.Scope.NEARBY)
        : Optional.empty();
  }

  /** It is no use to wait for a source that is suspended or paused. */
  private static boolean standsStill(JsonNode source) {
    return source.at("/spec/suspend").asBoolean()
        || PauseMarks.of(source).own(Instant.now()).isPresent();
  }

  /**
   * Has a source fetch at once if another one of its URL is at another commit, since that commit
   * may have moved an object between their consumers. It says so until the fetch has ended.
   */
  Optional<Outlook.Waiting> refresh(SourceId id, SourceId ahead) {
    JsonNode live = live(id);
    String revision = live(ahead).at("/status/artifact/revision").asText();
    String commit = revision.substring(revision.indexOf('@') + 1);
    boolean pinned = Stream.of("commit", "digest").anyMatch(live.at("/spec/ref")::has);
    if (live.isMissingNode()
        || pinned
        || standsStill(live)
        || live.at("/status/artifact/revision").asText().endsWith(commit)) {
      return Optional.empty();
    }
    ResourceVersion asked = shared.refreshes.get(List.of(id, revision), _ -> requestFetch(id));
    JsonNode requested = live.at("/metadata/annotations").path(ReconcileContext.REQUESTED_AT);
    boolean handled =
        !ResourceVersion.of(live).isBefore(asked)
            && requested.equals(live.at("/status/lastHandledReconcileAt"));
    return handled && failingSince(live).isEmpty()
        ? Optional.empty()
        : waiting(
            id, revision, handled ? live : MissingNode.getInstance(), Outlook.Scope.EVERYWHERE);
  }

  private ResourceVersion requestFetch(SourceId id) {
    ObjectRef ref =
        ResourceType.of(kindOf(id).orElseThrow()).ref(id.key().namespace(), id.key().name());
    return ResourceVersion.of(
        controllers
            .kube()
            .annotate(ref, ReconcileContext.REQUESTED_AT, Instant.now().toString(), "weir"));
  }

  /** Since when an object has been failing at its present generation. */
  static Optional<Instant> failingSince(JsonNode object) {
    return object
        .at("/status/conditions")
        .valueStream()
        .filter(condition ->
            condition.path("type").asText().equals(Status.READY)
                && condition.path("status").asText().equals("False")
                && condition.path("observedGeneration").asLong()
                    == object.at("/metadata/generation").asLong())
        .findFirst()
        .flatMap(condition ->
            Renderers.attempt(() -> Instant.parse(condition.path("lastTransitionTime").asText())));
  }

  private static Optional<Outlook.Waiting> waiting(
      SourceId id, Object occasion, JsonNode failing, Outlook.Scope scope) {
    return Optional.of(
        new Outlook.Waiting("waits for " + id, occasion, scope, failingSince(failing)));
  }

  /** The manifest that a parent is about to apply for a source. */
  Optional<DesiredObject> manifestOf(SourceId id) {
    return kindOf(id)
        .map(kind ->
            declared.get(
                new ObjectId(kind.group(), kind.kind(), id.key().namespace(), id.key().name())));
  }

  private Optional<JsonNode> declared(SourceId id) {
    return manifestOf(id).map(DesiredObject::body);
  }

  private static Optional<ApiKind<?>> kindOf(SourceId id) {
    return Optional.ofNullable(KINDS.get(id.kind()));
  }
}
