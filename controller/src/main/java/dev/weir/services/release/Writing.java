package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.ChartCrdRule;
import dev.weir.engines.plan.OwnCrdRule;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.ReleaseOwnership;
import dev.weir.engines.plan.RemediationRule;
import dev.weir.engines.plan.SyncPause;
import dev.weir.engines.release.Marks;
import dev.weir.services.cluster.Parallel;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.ApplyOrder;
import dev.weir.services.deploy.Autoscalers;
import dev.weir.services.deploy.Change;
import dev.weir.services.deploy.ChangeSet;
import dev.weir.services.deploy.FluxSkips;
import dev.weir.services.deploy.LeftAlone;
import dev.weir.services.deploy.LiveEdits;
import dev.weir.services.deploy.Obstacles;
import dev.weir.services.deploy.Refusals;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.FluxParts;
import dev.weir.values.manifest.ObjectId;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** Writes the objects of one action, by server-side or client-side apply. */
final class Writing {
  private static final int ATTEMPTS = 5;

  private final Target target;
  private final KubeClient kube;
  private final Marks marks;
  private final boolean serverSide;
  private final ActionOptions options;
  private final Inheritance inheritance;
  private final Map<ObjectId, ObjectNode> inherited = new ConcurrentHashMap<>();
  private final Map<ObjectRef, LeftAlone> left = new ConcurrentHashMap<>();
  private final Map<ObjectId, Obstacles.Refused> blocked = new ConcurrentHashMap<>();
  private final ReleaseWriter writer;
  private final List<Change> changes = new CopyOnWriteArrayList<>();

  /** An action that finds one of its new objects in place will probably find the others too. */
  private volatile boolean expectsAbsence = true;

  Writing(
      Target target,
      Marks marks,
      boolean serverSide,
      ActionOptions options,
      Inheritance inheritance) {
    this.inheritance = inheritance;
    this.target = target;
    this.kube = target.kube();
    this.writer = new ReleaseWriter(target, marks, serverSide, options);
    this.marks = marks;
    this.serverSide = serverSide;
    this.options = options;
  }

  /** For objects that no prune follows. */
  void writeAll(List<ReleaseObject> members, PreviousManifests before) {
    writeAll(members, before, Obstacles.withoutPrune(target));
  }

  /**
   * In waves. A wave with a failure is the last. An object that waits for another's node port or
   * the like comes after the rest, so that nothing is deleted for an action that fails anyway.
   */
  void writeAll(List<ReleaseObject> members, PreviousManifests before, Obstacles obstacles) {
    Map<Boolean, List<ReleaseObject>> byIsWebhook =
        members.stream()
            .sorted(Comparator.comparing(ReleaseObject::id, ApplyOrder.BY_KIND))
            .collect(Collectors.partitioningBy(member -> ApplyOrder.isWebhook(member.id())));
    LiveEdits edits =
        new LiveEdits(
            target.owner(), Autoscalers.of(target, members.stream().map(ReleaseObject::body)));
    for (boolean isWebhook : List.of(false, true)) {
      List<ReleaseObject> sorted = byIsWebhook.getOrDefault(isWebhook, List.of());
      ApplyOrder.waves(sorted, ReleaseObject::id).forEach(wave -> writeWave(wave, before, edits));
      while (!blocked.isEmpty()) {
        Set<ObjectId> next = obstacles.clear(List.copyOf(blocked.values()), List.of());
        blocked.keySet().removeAll(next);
        writeWave(
            sorted.stream().filter(member -> next.contains(member.id())).toList(), before, edits);
      }
    }
  }

  private void writeWave(List<ReleaseObject> wave, PreviousManifests before, LiveEdits edits) {
    stopFor(target.run().pauses().against(wave.stream().map(ReleaseObject::id).toList()));
    Map<ReleaseObject, WeirException> rigid = Collections.synchronizedMap(new IdentityHashMap<>());
    Parallel.map(
            wave,
            member -> {
              try {
                changes.add(write(member, before, edits));
              } catch (WeirException e) {
                if (Obstacles.isBlocked(e)) {
                  blocked.put(
                      member.id(),
                      new Obstacles.Refused(
                          member.body(), e, variant -> writer.dryRun(member, variant)));
                } else if (inherited.containsKey(member.id())
                    && KubeException.behind(e).filter(Refusals::isImmutableField).isPresent()) {
                  rigid.put(member, e);
                } else {
                  throw e;
                }
              }
              return member;
            })
        .orThrow();
    // A delete is waited for, which only the run's own thread may do.
    rigid.forEach((member, refusal) -> {
      member.body().withObjectProperty("metadata").remove("resourceVersion");
      inheritance.makeWay(member, Objects.requireNonNull(inherited.get(member.id())), refusal);
      changes.add(write(member, before, edits));
    });
  }

  /**
   * To skip the object would lose its change, so the whole action is done again after the pause.
   */
  private static void stopFor(Optional<SyncPause> pause) {
    if (pause.isPresent()) {
      throw new FailedRelease.Interruption(pause.get());
    }
  }

  /** What was written, even if more then failed. A note names whom an object was taken from. */
  ChangeSet changes() {
    return new ChangeSet(List.copyOf(changes));
  }

  /** What the writes have left as people and autoscalers had set it. */
  Map<ObjectRef, LeftAlone> leftAlone() {
    return left;
  }

  private Change write(ReleaseObject member, PreviousManifests before, LiveEdits edits) {
    if (FluxSkips.skips(target, member.body())) {
      return FluxSkips.of(member.ref());
    }
    // The chart refuses by itself, but a rollback renders nothing.
    Optional<ObjectNode> newer =
        Optional.of(member.ref())
            .filter(_ -> FluxParts.isWeirsDefinition(member.body()))
            .flatMap(kube::get)
            .filter(live -> OwnCrdRule.check(member.body(), live).isPresent());
    if (newer.isPresent()) {
      return new Change(member.ref(), Change.Action.SKIPPED, "", "", newer);
    }
    target.follow(member.ref()).unsettle();
    return createUnread(member, before).orElseGet(() -> readAndWrite(member, before, edits));
  }

  /**
   * Spares the read of an object that no revision had, by an apply that only an absent object lets
   * through. It stores what a plain apply would, field managers included. After any refusal the
   * object takes the usual way, which marks what it adopts and explains what it cannot write.
   */
  private Optional<Change> createUnread(ReleaseObject member, PreviousManifests before) {
    // An aggregated API may ignore the precondition. A CRD often exists, and is dear to apply.
    if (!serverSide
        || !expectsAbsence
        || !before.of(member.id()).isEmpty()
        || !member.id().isBuiltIn()
        || member.id().isCrd()) {
      return Optional.empty();
    }
    Optional<ObjectNode> created = writer.applyIfAbsent(member);
    if (created.isEmpty()) {
      expectsAbsence = false;
    }
    return created.map(written ->
        new Change(
            member.ref(),
            Change.Action.CREATED,
            KubeJson.uidOf(written),
            conflict(member, written, before),
            created));
  }

  private Change readAndWrite(ReleaseObject member, PreviousManifests before, LiveEdits edits) {
    Optional<AppliedCrds.Apply> crd =
        serverSide ? AppliedCrds.applyOf(target, member) : Optional.empty();
    for (int attempt = 1; ; attempt++) {
      try {
        boolean known =
            serverSide
                && before.wasAppliedByUs(member.id())
                && crd.filter(AppliedCrds.Apply::isRepeat).isEmpty()
                && !LiveEdits.mayMatter(target.owner(), member.body(), before.of(member.id()));
        Optional<ObjectNode> live = known ? Optional.empty() : kube.get(member.ref());
        live.ifPresent(target.run().scrubber()::hideValuesOf);
        if (live.isPresent() && !options.has(ActionOptions.Flag.SEED)) {
          stopFor(target.run().pauses().on(member.id(), live));
        }
        Optional<ObjectNode> taken =
            live.filter(
                _ -> !inheritance.equals(Inheritance.NONE) && before.of(member.id()).isEmpty());
        taken
            .filter(found ->
                Owner.namedBy(found).equals(List.of(target.owner()))
                    ? !RemediationRule.isAdopted(found)
                    : inheritance.isGivenUp(found))
            .ifPresent(found -> inherited.put(member.id(), found));
        boolean adopts = taken.isPresent() && !inherited.containsKey(member.id());
        if (adopts) {
          live = Optional.of(markAdopted(member.ref(), taken.get()));
        }
        if (options.has(ActionOptions.Flag.SEED) && !maySeed(member, live)) {
          return new Change(member.ref(), Change.Action.SKIPPED, "", "", live);
        }
        ReleaseObject edited = live.map(found -> keepEdits(member, found, edits)).orElse(member);
        ObjectNode written =
            crd.isPresent() && live.filter(crd.get()::wouldLeaveAsIs).isPresent()
                ? live.get()
                : writer.write(edited, live, before.of(member.id()));
        // Replacing an object whole takes the mark off again.
        written = adopts ? markAdopted(member.ref(), written) : written;
        if (crd.isPresent()) {
          crd.get().gave(written);
        }
        return new Change(
            member.ref(),
            known || live.isPresent() ? Change.Action.CONFIGURED : Change.Action.CREATED,
            KubeJson.uidOf(written),
            conflict(member, live.orElse(written), before),
            Optional.of(written));
      } catch (KubeException refusal) {
        if (!refusal.isConflict() || attempt == ATTEMPTS) {
          throw writer.failure(member, refusal);
        }
      }
    }
  }

  private ReleaseObject keepEdits(ReleaseObject member, ObjectNode live, LiveEdits edits) {
    ObjectNode body = member.body().deepCopy();
    left.put(
        member.ref(),
        edits.keep(
            body, live, serverSide ? LiveEdits.Write.APPLY : LiveEdits.Write.UPDATE, List.of()));
    return new ReleaseObject(member.ref(), body, member.origin());
  }

  /** By another field manager, so that it outlasts the release's applies. */
  private ObjectNode markAdopted(ObjectRef ref, ObjectNode live) {
    return RemediationRule.isAdopted(live)
        ? live
        : kube.annotate(ref, RemediationRule.ADOPTED, "true", "weir");
  }

  /** Another release may create the CRD at this very moment, so its absence is a precondition. */
  private boolean maySeed(ReleaseObject crd, Optional<ObjectNode> live) {
    ObjectNode metadata = crd.body().withObjectProperty("metadata");
    metadata.remove("resourceVersion");
    if (live.isEmpty() && serverSide) {
      metadata.put("resourceVersion", KubeClient.NO_VERSION);
    }
    return live.stream()
        .allMatch(found -> ChartCrdRule.mayOverwrite(target.owner(), serverSide, found));
  }

  private String conflict(ReleaseObject member, JsonNode live, PreviousManifests before) {
    JsonNode manifest = before.of(member.id()).stream().findFirst().orElse(member.body());
    return new ReleaseOwnership(target.owner(), marks, _ -> manifest)
        .otherHolderOf(live)
        .filter(_ -> !inherited.containsKey(member.id()))
        .map(rival ->
            "%s is held by %s, and %s has taken it over; remove it from one"
                .formatted(member.ref(), rival, target.owner()))
        .orElse("");
  }
}
