package dev.weir.services.action;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.source.GitRepository;
import dev.weir.clients.kube.KubeJson;
import dev.weir.services.query.FluxObject;
import dev.weir.services.query.Revisions;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** As {@code flux reconcile}, with or without {@code --with-source}. */
record ReconcileProcedure(ViewerAccess access, Situation situation) implements Procedure {
  private static final int MOST_SOURCES = 20;
  private static final Duration FOR_SOURCES = Duration.ofSeconds(15);

  /** A health check may take minutes, and the object's state tells how it ends. */
  private static final Duration FOR_OBJECT = Duration.ofSeconds(3);

  private static final Duration POLL = Duration.ofMillis(100);

  @Override
  public void describe(ActionEffect.Builder effect) {
    FluxObject object = situation.object();
    if (object.is("HelmRelease")) {
      effect.say(
          "It is checked now, ahead of its interval. Helm upgrades the release only if its chart or its values have changed.");
      if (object.isFailed()) {
        effect.say("A release that has used up its retries is not tried again.");
      }
    } else if (situation.isOwner()) {
      effect.say(
          "It applies what its source offers now, ahead of its interval, and undoes edits to the fields that it sets.");
    } else {
      effect.say(
          object.id().group().equals(GitRepository.KIND.group())
              ? "It looks for a new revision now, ahead of its interval."
              : "Its controller runs it now, ahead of its interval.");
    }
    if (!situation.holds().isEmpty()) {
      effect.say("What is held stays held: a reconcile opens no gate and approves nothing.");
    }
    effect.offerSources(sources(effect::warn));
  }

  @Override
  public ActionOutcome carryOut(ActionChoices choices) throws InterruptedException {
    ObjectId id = situation.object().id();
    List<String> lines = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    Instant deadline = Instant.now().plus(FOR_SOURCES);
    for (ObjectId source : choices.withSource() ? sources(warnings::add) : List.<ObjectId>of()) {
      if (!reconcile(source, deadline, lines, warnings)) {
        warnings.add("So %s was not reconciled.".formatted(id));
        return new ActionOutcome(lines, warnings);
      }
    }
    reconcile(id, Instant.now().plus(FOR_OBJECT), lines, warnings);
    return new ActionOutcome(lines, warnings);
  }

  /** False if it has failed. */
  private boolean reconcile(
      ObjectId id, Instant deadline, List<String> lines, List<String> warnings)
      throws InterruptedException {
    String request = Instant.now().toString();
    ObjectNode patch = KubeJson.object();
    patch.withObject("/metadata/annotations").put(ReconcileContext.REQUESTED_AT, request);
    access.patch(id, patch);
    while (Instant.now().isBefore(deadline)) {
      Thread.sleep(POLL);
      FluxObject now = access.require(id);
      FluxObject.Condition ready = now.ready().orElse(null);
      if (ready == null || !now.status("lastHandledReconcileAt").equals(request)) {
        continue;
      }
      if (ready.isTrue()) {
        String revision = Revisions.shorten(now.revision());
        lines.add(id + " is reconciled" + (revision.isEmpty() ? "." : ", at " + revision + "."));
        return true;
      }
      if (ready.status().equals("False")) {
        warnings.add(
            "%s has run, and is not Ready: %s".formatted(id, access.masked(id, ready.message())));
        return false;
      }
    }
    lines.add(id + " has been asked to reconcile, and has not finished yet.");
    return true;
  }

  /** Each comes after its own sources, as a repository comes before its HelmChart. */
  private List<ObjectId> sources(Consumer<String> warnings) {
    List<ObjectId> sources = new ArrayList<>();
    FluxObject object = situation.object();
    collect(object, new HashSet<>(Set.of(object.id())), sources, warnings);
    return sources;
  }

  private void collect(
      FluxObject user, Set<ObjectId> seen, List<ObjectId> sources, Consumer<String> warnings) {
    for (ObjectId id : user.sources()) {
      if (seen.size() > MOST_SOURCES || !seen.add(id)) {
        continue;
      }
      FluxObject source = access.find(id).orElse(null);
      if (source == null) {
        warnings.accept("Its source %s does not exist, or you may not read it.".formatted(id));
      } else if (Situation.isStopped(source)) {
        warnings.accept("Its source %s is suspended, and fetches nothing.".formatted(id));
      } else if (situation.isUnderWeir() && source.pauses().own(Instant.now()).isPresent()) {
        warnings.accept("Its source %s is paused, and fetches nothing.".formatted(id));
      } else {
        collect(source, seen, sources, warnings);
        if (Situation.isReconciled(source) && access.mayPatch(id)) {
          sources.add(id);
        } else if (Situation.isReconciled(source)) {
          warnings.accept("You may not have its source %s fetch.".formatted(id));
        }
      }
    }
  }
}
