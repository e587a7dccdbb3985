package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.engines.diagnosis.Diagnosis;
import dev.weir.engines.plan.Owner;
import dev.weir.services.query.Explanation.Definition;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Why one object is as it is. It reads only what leads from that object to the cause. */
public record WhyQuery(KubeClient kube, Kinds kinds, SourceAccess sources) {
  /** How much of a log is shown, unless somebody asks for more. */
  public static final int LOG_LINES = 10;

  private static final int MOST_WITH_SECRETS = 20;

  /** Explains an object, with so many lines of its container's log. */
  public Explanation explain(Subject subject, int logLines) {
    ObjectCache cache = new ObjectCache(kube, kinds);
    Inspector inspector = new Inspector(kube, cache, Instant.now());
    LiveFacts facts = new LiveFacts(inspector, kinds);
    Trail trail = new Trail(facts, inspector, kinds);
    List<String> notes = new ArrayList<>();
    Optional<JsonNode> live = subject.find(kube, kinds);
    live.ifPresentOrElse(trail::startAt, () -> startAtOwner(trail, subject, facts));

    Definitions definitions = new Definitions(kube, facts, sources, notes::add);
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
            .flatMap(wanted ->
                new PodLogs(kube, kinds)
                    .read(
                        cache.get(new ObjectId("", "Pod", wanted.namespace(), wanted.pod())),
                        wanted,
                        logLines,
                        notes::add));
    trail
        .lastOwner()
        .filter(FluxObject::isRemote)
        .ifPresent(owner ->
            notes.add(
                "%s applies its objects to another cluster. Ask for one of them there, with --context."
                    .formatted(owner.id())));
    notes.addAll(cache.gaps());
    KnownSecrets secrets = secretsAlong(trail, cache);
    return new Explanation(
        live.map(ObjectId::of).orElse(trail.chain().getFirst().object()),
        trail.chain(),
        trail.cause().map(cause -> cause.reworded(secrets::scrub)),
        defined,
        log,
        secrets.scrub(
            trail
                .diagnosis()
                .map(Diagnosis::advice)
                .or(() -> trail.cause().map(Advice::on))
                .orElse("")),
        trail.others().stream().map(other -> other.reworded(secrets::scrub)).toList(),
        notes.stream().distinct().toList());
  }

  /** A probe's output, a container's last words and Flux's own errors may all quote a Secret. */
  private KnownSecrets secretsAlong(Trail trail, ObjectCache cache) {
    KnownSecrets secrets = new KnownSecrets(kube, kinds);
    if (trail.cause().isPresent()) {
      Stream.concat(
              trail.chain().stream().map(Explanation.Link::object),
              trail.others().stream().limit(MOST_WITH_SECRETS).map(Problem::object))
          .distinct()
          .forEach(id -> {
            secrets.allow(id);
            cache.get(id).ifPresent(secrets::addAround);
          });
    }
    return secrets;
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
    FluxObject owner =
        sources
            .recent()
            .get(kube.identity(), List.of("owner", absent), () -> ownersOf(absent, subject), _ -> 0)
            .stream()
            .flatMap(id -> facts.find(id).stream())
            .filter(each -> isToApply(each, absent))
            .findFirst()
            .orElseThrow(() -> subject.notFound(kube, kinds));
    trail.startAtOwnerOf(absent, owner);
  }

  /** It lists the cluster. To find none is a failure, so that the search is soon made again. */
  private List<ObjectId> ownersOf(ObjectId absent, Subject subject) {
    List<FluxObject> all =
        kinds.ofFlux().isEmpty()
            ? List.of()
            : Snapshot.read(kube, kinds, subject.namespace(), false).objects();
    List<ObjectId> owners =
        all.stream().filter(each -> isToApply(each, absent)).map(FluxObject::id).toList();
    if (owners.isEmpty()) {
      throw subject.notFound(kube, kinds);
    }
    return owners;
  }

  private static boolean isToApply(FluxObject owner, ObjectId absent) {
    return !owner.isRemote()
        && (owner.inventory().stream().anyMatch(entry -> entry.id().equals(absent))
            || (owner.is("Kustomization")
                && !owner.sources().contains(absent)
                && owner
                    .ready()
                    .filter(ready -> Blame.mentions(ready.message(), absent))
                    .isPresent()));
  }
}
