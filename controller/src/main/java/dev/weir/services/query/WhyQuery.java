package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.git.LocalRepository;
import dev.weir.clients.kube.KubeClient;
import dev.weir.engines.diagnosis.Diagnosis;
import dev.weir.engines.plan.Owner;
import dev.weir.services.artifact.Artifacts;
import dev.weir.services.query.Explanation.Definition;
import dev.weir.services.release.StoredReleases;
import dev.weir.values.fault.Limits;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Why one object is as it is. It reads only what leads from that object to the cause.
 *
 * @param checkout the caller's own clone, which may have the commits
 * @param download opens the URL of an artifact
 */
public record WhyQuery(
    KubeClient kube, Kinds kinds, Optional<LocalRepository> checkout, Artifacts.Download download) {

  /** Explains an object, with so many lines of its container's log. */
  public Explanation explain(Subject subject, int logLines) {
    ObjectCache cache = new ObjectCache(kube, kinds);
    Inspector inspector = new Inspector(kube, cache, Instant.now());
    LiveFacts facts = new LiveFacts(inspector, kinds);
    Trail trail = new Trail(facts, inspector, kinds);
    List<String> notes = new ArrayList<>();
    Optional<JsonNode> live = subject.find(kube, kinds);
    live.ifPresentOrElse(trail::startAt, () -> startAtOwner(trail, subject, facts));

    Definitions definitions =
        new Definitions(
            facts, new StoredReleases(kube, Limits.DEFAULT), checkout, download, notes::add);
    // Of the objects that somebody has written down, the one nearest to the cause.
    List<Definition> defined =
        trail.chain().reversed().stream()
            .flatMap(link -> cache.get(link.object()).stream())
            .filter(object -> !Owner.namedBy(object).isEmpty() && !isControlled(object))
            .findFirst()
            .map(definitions::of)
            .orElse(List.of());
    Optional<Explanation.Log> log =
        trail
            .diagnosis()
            .flatMap(Diagnosis::log)
            .filter(_ -> logLines > 0)
            .flatMap(wanted -> new PodLogs(kube, cache, notes::add).read(wanted, logLines));
    trail
        .lastOwner()
        .filter(FluxObject::isRemote)
        .ifPresent(owner ->
            notes.add(
                "%s applies its objects to another cluster. Ask for one of them there, with --context."
                    .formatted(owner.id())));
    notes.addAll(cache.gaps());
    return new Explanation(
        live.map(ObjectId::of).orElse(trail.chain().getFirst().object()),
        trail.chain(),
        trail.cause(),
        defined,
        log,
        trail.diagnosis().map(Diagnosis::advice).or(() -> trail.cause().map(Advice::on)).orElse(""),
        trail.others(),
        notes);
  }

  /**
   * What a controller has made may have a copy of its owner's labels. An instance is that owner.
   */
  private static boolean isControlled(JsonNode object) {
    List<String> instances =
        Owner.namedBy(object).stream()
            .filter(owner -> owner.kind().isOfStack())
            .map(owner -> owner.kind().kind())
            .toList();
    return object
        .at("/metadata/ownerReferences")
        .valueStream()
        .filter(reference -> !instances.contains(reference.path("kind").asText()))
        .anyMatch(reference -> reference.path("controller").asBoolean());
  }

  /** For an object that does not exist: an owner that lists it, or that fails on it. */
  private void startAtOwner(Trail trail, Subject subject, LiveFacts facts) {
    ObjectId absent =
        kinds.named(subject.kind()).getFirst().ref(subject.namespace(), subject.name()).id();
    List<FluxObject> all =
        kinds.ofFlux().isEmpty()
            ? List.of()
            : Snapshot.read(kube, kinds, subject.namespace(), false).objects();
    FluxObject owner =
        all.stream()
            .filter(each -> !each.isRemote())
            .filter(each ->
                each.inventory().stream().anyMatch(entry -> entry.id().equals(absent))
                    || (each.is("Kustomization")
                        && !each.sources().contains(absent)
                        && each.ready()
                            .filter(ready -> Blame.mentions(ready.message(), absent))
                            .isPresent()))
            .flatMap(each -> facts.find(each.id()).stream())
            .findFirst()
            .orElseThrow(() -> subject.notFound(kube, kinds));
    trail.startAtOwnerOf(absent, owner);
  }
}
