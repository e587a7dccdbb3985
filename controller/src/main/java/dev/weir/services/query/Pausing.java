package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.source.ArtifactGenerator;
import dev.weir.api.source.GitRepository;
import dev.weir.api.stack.Stack;
import dev.weir.clients.http.Pause;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.gate.Pin;
import dev.weir.engines.gate.WaitReason;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.PauseMarks;
import dev.weir.engines.plan.SyncPause;
import dev.weir.services.runtime.Status;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Begins and ends pauses, with the rights of whoever asks. See {@link PauseMarks}. */
public final class Pausing {
  private static final DateTimeFormatter NANOSECONDS =
      new DateTimeFormatterBuilder().appendInstant(9).toFormatter(Locale.ROOT);
  private static final Duration POLL = Duration.ofMillis(50);

  /**
   * What a command has done.
   *
   * @param notes what the person must know beyond that
   */
  public record Result(List<String> lines, List<String> notes) {}

  private final KubeClient kube;
  private final Kinds kinds;
  private final List<String> notes = new ArrayList<>();

  /** The owners that the object names, and that the caller may not read. */
  private final List<ObjectId> unreachable = new ArrayList<>();

  public Pausing(KubeClient kube, Kinds kinds) {
    this.kube = kube;
    this.kinds = kinds;
  }

  /** Returns once the controller has confirmed the pause, or has not within the timeout. */
  public Result pause(Subject subject, Duration length, String reason, Duration timeout) {
    if (reason.length() > SyncPause.LONGEST_TEXT) {
      throw new WeirException(
          "the reason has %d characters; shorten it to %d"
              .formatted(reason.length(), SyncPause.LONGEST_TEXT));
    }
    FluxObject object = FluxObject.of(subject.require(kube, kinds));
    List<FluxObject> owners = ownersOf(object);
    Instant until = Instant.now().plus(length).plusMillis(999).truncatedTo(ChronoUnit.SECONDS);
    SyncPause pause = new SyncPause(object.id(), Optional.of(until), kube.username(), reason);
    List<FluxObject> copying = tryOut(object, owners, pause);
    patch(kube, object, object.pauses().patchFor(pause));
    copying.forEach(owner -> patch(kube, owner, owner.pauses().patchFor(pause)));

    Instant deadline = Instant.now().plus(timeout);
    Stream.concat(Stream.of(object).filter(Pausing::hasRuns), owners.stream())
        .filter(owner -> timeout.isPositive() && !confirms(owner.id(), pause, deadline))
        .forEach(owner ->
            notes.add(
                "%s has not confirmed the pause, so a write that is under way may still arrive. See that Weir runs: Flux knows no pause."
                    .formatted(owner.id())));
    return new Result(List.of(pause.toString()), notes);
  }

  /** Fails as {@link #pause} would, and gives its notes, but stores nothing. */
  public List<String> check(FluxObject object) {
    tryOut(
        object, ownersOf(object), new SyncPause(object.id(), Optional.of(Instant.now()), "", ""));
    return notes;
  }

  /**
   * Tries every write, so that a missing right leaves no half of a pause.
   *
   * @return the owners that take a copy
   */
  private List<FluxObject> tryOut(FluxObject object, List<FluxObject> owners, SyncPause pause) {
    if (owners.isEmpty() && unreachable.isEmpty() && !hasRuns(object)) {
      throw unmanaged(object);
    }
    patch(kube.dryRun(), object, object.pauses().patchFor(pause));
    unreachable.forEach(owner -> goWithoutCopy(owner, object.id()));
    return owners.stream().filter(owner -> takesCopy(owner, pause)).toList();
  }

  /**
   * Ends a pause, also that of an object which has been deleted meanwhile, and a rollback's pin.
   */
  public Result resume(Subject subject) {
    Optional<FluxObject> object = subject.find(kube, kinds).map(FluxObject::of);
    List<FluxObject> marked = new ArrayList<>(object.map(this::ownersOf).orElse(List.of()));
    if (marked.isEmpty() && object.filter(Pausing::hasRuns).isEmpty()) {
      // Whoever deletes or replaces an object takes its owner's labels off too.
      marked.addAll(allOwners(subject));
    }
    ObjectId id = object.map(FluxObject::id).orElseGet(() -> absent(subject, marked));
    // The object comes first, so that the run which its owner's change starts finds it free.
    object.ifPresent(marked::addFirst);

    Instant now = Instant.now();
    List<String> lines = new ArrayList<>();
    if (marked.stream().anyMatch(each -> each.pauses().copyFor(id, now).isPresent())) {
      lines.add(id + " is no longer paused");
      for (KubeClient client : List.of(kube.dryRun(), kube)) {
        marked.forEach(
            each -> each.pauses().removalOf(id).ifPresent(patch -> patch(client, each, patch)));
      }
    }
    if (object.filter(Pausing::isRolledBack).isPresent()) {
      ObjectNode patch = KubeJson.object();
      patch.withObject("/metadata/annotations").put(Pin.RESUMED_AT, NANOSECONDS.format(now));
      patch(kube, object.get(), patch);
      lines.add(id + " is no longer pinned by its rollback");
    }
    if (lines.isEmpty()) {
      lines.add(id + " is not paused, so there is nothing to resume");
    }
    unreachable.forEach(owner ->
        notes.add(
            "You may not read %s. If it has a copy of the pause, that holds until its time."
                .formatted(owner)));
    object.ifPresent(found -> noteWhatRemains(found, marked, now));
    return new Result(lines, notes);
  }

  private void noteWhatRemains(FluxObject object, List<FluxObject> marked, Instant now) {
    Stream.concat(
            object.pauses().copies(now).stream(),
            marked.stream()
                .filter(owner -> !owner.equals(object) && lists(owner, object.id()))
                .flatMap(owner -> owner.pauses().own(now).stream()))
        .forEach(pause -> notes.add(pause + "; `weir resume " + pause.object() + "` ends that."));
    if (hasRuns(object) && object.isSuspended()) {
      notes.add(object.id() + " has spec.suspend, which `flux resume` ends.");
    }
  }

  /** The owners that an object names, if they bear that out. */
  public List<FluxObject> ownersOf(FluxObject object) {
    List<FluxObject> owners = new ArrayList<>();
    for (ObjectId named : namedBy(object)) {
      try {
        refOf(named)
            .flatMap(kube::get)
            .map(FluxObject::of)
            .filter(owner -> lists(owner, object.id()))
            .ifPresent(owners::add);
      } catch (KubeException refusal) {
        if (!refusal.isForbidden()) {
          throw refusal;
        }
        unreachable.add(named);
      }
    }
    return owners;
  }

  /** The owners that an object names, whether or not they list it. */
  public static List<ObjectId> namedBy(FluxObject object) {
    return Stream.concat(
            Owner.namedBy(object.json()).stream().map(Owner::id),
            object.is("ExternalArtifact") ? object.sources().stream() : Stream.empty())
        .filter(owner -> !owner.equals(object.id()))
        .distinct()
        .toList();
  }

  private static boolean lists(FluxObject owner, ObjectId id) {
    return owner.inventory().stream().anyMatch(entry -> entry.id().equals(id));
  }

  /** Whether Weir has a controller for it, which a pause stops. */
  public static boolean hasRuns(FluxObject object) {
    ObjectId id = object.id();
    return Owner.of(id).isPresent()
        || object.isInstance()
        || id.is(Stack.KIND.group(), Stack.KIND.kind())
        || id.is(ArtifactGenerator.KIND.group(), ArtifactGenerator.KIND.kind())
        || (id.group().equals(GitRepository.KIND.group())
            && !object.is("ExternalArtifact")
            && !object.isStatic());
  }

  public static boolean isRolledBack(FluxObject owner) {
    return owner
        .condition(Status.CHANGE_HELD)
        .filter(held -> held.isTrue() && WaitReason.ROLLED_BACK.is(held.reason()))
        .isPresent();
  }

  private boolean takesCopy(FluxObject owner, SyncPause pause) {
    try {
      patch(kube.dryRun(), owner, owner.pauses().patchFor(pause));
      return true;
    } catch (WeirException e) {
      if (KubeException.behind(e).filter(KubeException::isForbidden).isEmpty()) {
        throw e;
      }
      goWithoutCopy(owner.id(), pause.object());
      return false;
    }
  }

  /** An upgrade does not read every object before it writes it, so a release needs its copy. */
  private void goWithoutCopy(ObjectId owner, ObjectId object) {
    if (Owner.of(owner).filter(Owner::isRelease).isPresent()) {
      throw new WeirException(
          "%s is not paused: an object of a release is paused on its owner too, and you may not get and patch %s"
              .formatted(object, owner));
    }
    notes.add(
        "You may not get and patch %s, so only the object has the pause. It is lost if you delete or replace the object, or run kubectl rollout undo."
            .formatted(owner));
  }

  private void patch(KubeClient client, FluxObject object, ObjectNode patch) {
    try {
      client.patch(
          refOf(object.id()).orElseThrow(), KubeClient.Patch.MERGE, patch, PauseMarks.MANAGER);
    } catch (KubeException refusal) {
      throw new WeirException(
          "cannot annotate %s%s: %s"
              .formatted(
                  object.id(),
                  refusal.isForbidden() ? ", which takes the right to patch it" : "",
                  refusal.getMessage()),
          refusal);
    }
  }

  private boolean confirms(ObjectId owner, SyncPause pause, Instant deadline) {
    while (true) {
      if (refOf(owner)
          .flatMap(kube::get)
          .flatMap(live -> FluxObject.of(live).condition(Status.PAUSED))
          .filter(flag -> flag.message().lines().anyMatch(pause.toString()::equals))
          .isPresent()) {
        return true;
      }
      if (Instant.now().isAfter(deadline)) {
        return false;
      }
      Pause.take(POLL);
    }
  }

  private List<FluxObject> allOwners(Subject subject) {
    try {
      return Snapshot.read(kube, kinds, subject.namespace(), false).objects();
    } catch (WeirException _) {
      // Who may list no owner cannot change one either.
      return List.of();
    }
  }

  /** The object that does not exist, and whose pause one of the owners has. */
  private ObjectId absent(Subject subject, List<FluxObject> owners) {
    List<ObjectId> paused =
        owners.stream()
            .flatMap(owner -> owner.pauses().copies(Instant.now()).stream())
            .map(SyncPause::object)
            .filter(id ->
                kinds.named(subject.kind()).stream()
                    .map(type ->
                        type.ref(
                            subject.isPlaced() ? subject.namespace() : id.namespace(),
                            subject.name()))
                    .anyMatch(ref -> ref.id().equals(id)))
            .distinct()
            .toList();
    if (paused.size() != 1) {
      throw subject.notFound(kube, kinds);
    }
    return paused.getFirst();
  }

  private static WeirException unmanaged(FluxObject object) {
    JsonNode maker = object.json().at("/metadata/ownerReferences/0");
    String advice =
        maker.isObject()
            ? "it was made by %s/%s, so pause that, or what made that"
                .formatted(maker.path("kind").asText(), maker.path("name").asText())
            : namedBy(object).stream()
                .findFirst()
                .map(owner ->
                    "its labels name %s, which does not exist here or does not list it; if that is in another cluster, pause it there"
                        .formatted(owner))
                .orElse("Weir does not change it");
    return new WeirException(
        "no owner manages %s, so there is nothing to pause: %s".formatted(object.id(), advice));
  }

  private Optional<ObjectRef> refOf(ObjectId id) {
    return kinds.of(id).map(type -> type.ref(id.namespace(), id.name()));
  }
}
