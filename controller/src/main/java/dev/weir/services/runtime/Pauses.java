package dev.weir.services.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.Condition;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.plan.PauseMarks;
import dev.weir.engines.plan.SyncPause;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The pauses that one run must respect: of its own object, and of those that it would write.
 *
 * <p>Each answer is by the owner as the cache has it now, not as it was when the run began, and
 * each pause that is met sets the timer for its end. The condition {@code Paused} is also the
 * receipt that {@code weir pause} waits for. So it is stored only when no write is under way, and
 * whatever writes after that asks here first.
 */
public final class Pauses {
  public static final String INVALID = "PauseInvalid";

  /** A timer does not count the time that a machine sleeps, and cannot be set for any year. */
  private static final Duration LONGEST_TIMER = Duration.ofHours(1);

  /** The pauses that the owner has no copy of, by the object that they keep it from. */
  private static final class Found {
    private final Map<ObjectId, SyncPause> byObject = new ConcurrentHashMap<>();
  }

  private final ReconcileContext run;
  private final ObjectId self;
  private final Map<ObjectId, SyncPause> found;
  private final Set<ObjectId> asked = ConcurrentHashMap.newKeySet();
  private final Set<Owner> observed = ConcurrentHashMap.newKeySet();
  private volatile String waiting = "";

  Pauses(ReconcileContext run) {
    this.run = run;
    this.self =
        new ObjectId(
            run.kind().group(), run.kind().kind(), run.key().namespace(), run.key().name());
    this.found = run.memory(Found.class, Found::new).byObject;
  }

  /** The pause of the run's own object. */
  public Optional<SyncPause> own() {
    return marks().own(Instant.now()).map(this::timed);
  }

  /** The pause that keeps this owner from an object: the object's own, or its present holder's. */
  public Optional<SyncPause> on(ObjectId id, Optional<? extends JsonNode> live) {
    Instant now = Instant.now();
    Optional<SyncPause> copy = marks().copyFor(id, now);
    Optional<SyncPause> other =
        live.filter(_ -> copy.isEmpty())
            // The holders come first, since a change of theirs wakes this owner.
            .flatMap(object -> ofHolders(id, object, now).or(() -> PauseMarks.of(object).own(now)));
    other.ifPresentOrElse(
        pause -> {
          found.put(id, pause);
          asked.add(id);
        },
        () -> found.remove(id));
    return copy.or(() -> other).map(this::timed);
  }

  /** The pauses of objects that are known with no request. */
  public List<SyncPause> ofObjects() {
    Instant now = Instant.now();
    Map<ObjectId, SyncPause> all = new HashMap<>();
    Stream.concat(marks().copies(now).stream(), found.values().stream())
        .filter(pause -> pause.isInForce(now))
        .forEach(pause -> all.putIfAbsent(pause.object(), timed(pause)));
    return all.values().stream().sorted(Comparator.comparing(SyncPause::toString)).toList();
  }

  /** The objects of which only a read can tell whether they are still paused. */
  public Set<ObjectId> uncopied() {
    return Set.copyOf(found.keySet());
  }

  /** For writes that were planned a while ago: a pause that has come since, and forbids one. */
  public Optional<SyncPause> against(Collection<ObjectId> writes) {
    return own()
        .or(() ->
            marks().copies(Instant.now()).stream()
                .filter(pause -> writes.contains(pause.object()))
                .findFirst()
                .map(this::timed));
  }

  /** Has the condition say that something, such as "The upgrade", waits for the pauses. */
  public void holdUp(String what) {
    waiting = what + " waits until no object is paused";
  }

  /** Stores the condition if it lacks a pause. Call only while this run writes nothing. */
  public void confirm() {
    Instant now = Instant.now();
    PauseMarks marks = marks();
    List<String> shown = shown();
    if (Stream.concat(marks.own(now).stream(), marks.copies(now).stream())
        .allMatch(pause -> shown.contains(timed(pause).toString()))) {
      return;
    }
    show();
    try {
      run.publish();
    } catch (WeirException e) {
      // It must not fail a Helm action, and the end of the run stores the status again.
      run.log().debug("cannot confirm a pause: " + e.getMessage());
    }
  }

  /** After a run that has looked at all its objects: drops the pauses that it has not met. */
  void forgetUnmet() {
    found.keySet().retainAll(asked);
  }

  /** Brings the condition up to date, and sends an event for a pause that begins or ends. */
  void show() {
    Optional<SyncPause> own = own();
    List<SyncPause> all = Stream.concat(own.stream(), ofObjects().stream()).toList();
    List<String> before = shown();
    List<String> lines = new ArrayList<>();
    for (SyncPause pause : all) {
      lines.add(pause.toString());
      if (!found.containsValue(pause)) {
        // Whoever may read the condition may read the annotation.
        run.scrubber().allow(pause.toString());
      }
      if (before.contains(run.scrubber().scrub(pause.toString()))) {
        continue;
      }
      if (pause.isUnreadable()) {
        run.warning(INVALID, pause.toString());
      } else {
        run.event(Status.PAUSED, pause.toString());
      }
    }
    before.stream()
        .filter(line -> line.contains(" is paused") && !line.endsWith("no object is paused"))
        .map(line -> line.substring(0, line.indexOf(" is paused")))
        .filter(name -> all.stream().noneMatch(pause -> pause.object().toString().equals(name)))
        .forEach(name -> run.event("Resumed", name + " is no longer paused"));
    if (all.isEmpty()) {
      if (!before.isEmpty()) {
        run.status().remove(Status.PAUSED);
      }
      return;
    }
    if (!waiting.isEmpty()) {
      lines.add(waiting);
    }
    String reason = own.isPresent() ? Status.PAUSED : "ObjectsPaused";
    run.status()
        .markTrue(
            Status.PAUSED,
            all.stream().anyMatch(SyncPause::isUnreadable) ? INVALID : reason,
            String.join("\n", lines));
  }

  /** Takes the pauses that have ended off the run's own object. If so, that starts another run. */
  boolean removeEnded() {
    if (!marks().hasEnded(Instant.now())) {
      return false;
    }
    ObjectRef ref = ResourceType.of(run.kind()).ref(self.namespace(), self.name());
    return run.kube().get(ref).filter(live -> removeEnded(run.kube(), ref, live)).isPresent();
  }

  /** The same for any object, and whether that has changed it. */
  public static boolean removeEnded(KubeClient kube, ObjectRef ref, JsonNode live) {
    try {
      return PauseMarks.removalOfEnded(live, Instant.now())
          .filter(_ -> !kube.isDryRun())
          .map(patch -> kube.patch(ref, KubeClient.Patch.MERGE, patch, PauseMarks.MANAGER))
          .filter(patched -> PauseMarks.removalOfEnded(patched, Instant.now()).isEmpty())
          .isPresent();
    } catch (KubeException _) {
      // A pause that has ended means nothing, so it may as well stay until a later run.
      return false;
    }
  }

  /** An object that moves, or that two owners want, stays as it is while its holder is paused. */
  private Optional<SyncPause> ofHolders(ObjectId id, JsonNode live, Instant now) {
    return Owner.namedBy(live).stream()
        .filter(holder -> !holder.id().equals(self) && Owner.of(holder.id()).isPresent())
        .flatMap(holder -> marksOf(holder).stream())
        .flatMap(marks -> marks.copyFor(id, now).or(() -> marks.own(now)).stream())
        .findFirst();
  }

  private Optional<PauseMarks> marksOf(Owner holder) {
    ApiKind<?> kind =
        holder.kind().equals(OwnerKind.KUSTOMIZATION) ? Kustomization.KIND : HelmRelease.KIND;
    Optional<PauseMarks> marks =
        run.store(kind)
            .json(holder.key())
            .map(PauseMarks::of)
            .filter(
                all -> all.own(Instant.now()).isPresent() || !all.copies(Instant.now()).isEmpty());
    if (marks.isPresent() && observed.add(holder)) {
      Optional<Map<String, String>> latest =
          run.observe(kind, holder.key(), owner -> owner.metadata().annotations())
              .map(owner -> owner.metadata().annotations());
      if (!latest.equals(marks.map(PauseMarks::annotations))) {
        run.waker().wake();
      }
    }
    return marks;
  }

  private PauseMarks marks() {
    ObjectMeta latest =
        run.store(run.kind())
            .stored(run.key())
            .map(Stored::metadata)
            .filter(now -> now.uid().equals(run.metadata().uid()))
            .orElse(run.metadata());
    return new PauseMarks(self, latest.annotations());
  }

  private List<String> shown() {
    return run.status()
        .condition(Status.PAUSED)
        .map(Condition::message)
        .orElse("")
        .lines()
        .toList();
  }

  private SyncPause timed(SyncPause pause) {
    pause
        .until()
        .map(end -> Duration.between(Instant.now(), end).plusMillis(2))
        .map(left -> left.compareTo(LONGEST_TIMER) < 0 ? left : LONGEST_TIMER)
        .ifPresent(run.waker()::wakeWithin);
    return pause;
  }
}
