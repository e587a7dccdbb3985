package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.diagnosis.Diagnosis;
import dev.weir.engines.diagnosis.Patience;
import dev.weir.services.cluster.Parallel;
import dev.weir.services.cluster.SecretUse;
import dev.weir.services.cluster.Target;
import dev.weir.services.diagnosis.Diagnoser;
import dev.weir.values.fault.RefusalWording;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Decides when to look for the causes of one owner's unhealthy objects, and keeps what was found.
 *
 * <p>Pods are not watched, and a workload's own status does not change when its pods' trouble does.
 * So it looks by the clock: not at all in the first seconds, in which most rollouts end, and then
 * ever more seldom. Each look is at a few objects, and is sent as the owner's service account.
 */
final class CauseSearch {
  static final int MOST_OBJECTS = 5;

  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(10);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(2);
  private static final int LONGEST_CAUSE = 400;

  /** What outlasts a run. It is forgotten once all is healthy. */
  static final class State {
    private volatile Map<ObjectId, Finding> findings = Map.of();
    private volatile Instant unhealthySince = Instant.MAX;
    private volatile Instant nextLook = Instant.MAX;
  }

  /** What a look has found out about one object. */
  sealed interface Finding {
    record Cause(String message) implements Finding {}

    record MissingRight(String right) implements Finding {}
  }

  private final Target target;
  private final State state;

  CauseSearch(Target target, State state) {
    this.target = target;
    this.state = state;
  }

  Map<ObjectId, Finding> findings() {
    return state.findings;
  }

  Instant nextLook() {
    return state.nextLook;
  }

  /** Starts the clock with the first suspect, and stops it with the last. */
  void note(List<ObjectRef> suspects) {
    if (suspects.isEmpty()) {
      forget();
    } else if (state.unhealthySince.equals(Instant.MAX)) {
      state.unhealthySince = Instant.now();
      state.nextLook = state.unhealthySince.plus(SHORTEST_PAUSE);
    }
  }

  void forget() {
    state.findings = Map.of();
    state.unhealthySince = Instant.MAX;
    state.nextLook = Instant.MAX;
  }

  void lookIfDue(List<ObjectRef> suspects) {
    if (!Instant.now().isBefore(state.nextLook) && !putOffForRush()) {
      look(suspects, Patience.WHILE_STARTING);
    }
  }

  /** While runs wait in line, rollouts are slow for that reason, and the server has better uses. */
  private boolean putOffForRush() {
    Instant now = Instant.now();
    if (!target.run().isRushed() || now.minus(LONGEST_PAUSE).isAfter(state.unhealthySince)) {
      return false;
    }
    state.nextLook = now.plus(SHORTEST_PAUSE);
    return true;
  }

  void look(List<ObjectRef> suspects, Patience patience) {
    keep(find(suspects, patience));
  }

  /** Goes on looking until the owner's next run, and asks for that run when a finding changes. */
  void wakeOnChange(List<ObjectRef> suspects, Patience patience) {
    if (suspects.isEmpty() || target.run().isDryRun()) {
      return;
    }
    CountDownLatch over = new CountDownLatch(1);
    target.run().beforeNextRun(over::countDown);
    Thread.startVirtualThread(() -> {
      try {
        while (!over.await(
            Math.max(0, state.nextLook.getEpochSecond() - Instant.now().getEpochSecond()),
            TimeUnit.SECONDS)) {
          if (putOffForRush()) {
            continue;
          }
          Map<ObjectId, Finding> found = find(suspects, patience);
          if (over.getCount() > 0 && keep(found)) {
            target.run().waker().wake();
            return;
          }
        }
      } catch (InterruptedException _) {
        // The process is ending.
      }
    });
  }

  /** True if they differ from the findings before. */
  private boolean keep(Map<ObjectId, Finding> found) {
    boolean isNew = !found.equals(state.findings);
    Instant now = Instant.now();
    long seconds = (now.getEpochSecond() - state.unhealthySince.getEpochSecond()) / 2;
    state.findings = found;
    state.nextLook =
        now.plusSeconds(Math.clamp(seconds, SHORTEST_PAUSE.toSeconds(), LONGEST_PAUSE.toSeconds()));
    return isNew;
  }

  private Map<ObjectId, Finding> find(List<ObjectRef> suspects, Patience patience) {
    Map<ObjectId, Finding> found = new HashMap<>();
    Parallel.map(suspects, ref -> Map.entry(ref.id(), find(ref, patience)))
        .values()
        .forEach(entry -> entry.getValue().ifPresent(each -> found.put(entry.getKey(), each)));
    return Map.copyOf(found);
  }

  private Optional<Finding> find(ObjectRef ref, Patience patience) {
    Optional<Finding> before = Optional.ofNullable(state.findings.get(ref.id()));
    JsonNode live;
    try {
      live = target.kube().get(ref).orElse(null);
    } catch (WeirException _) {
      return before;
    }
    if (live == null) {
      return Optional.empty();
    }
    Diagnoser.Lookup lookup = new Diagnoser(target.kube()).lookUp(live, patience);
    // A Job that fails deletes the pods that were still trying, and with them the evidence.
    boolean lostPods =
        ref.id().is("batch", "Job")
            && lookup.diagnosis().filter(found -> found.path().isEmpty()).isPresent()
            && live.at("/status/conditions").findValuesAsText("type").contains("Failed");
    if (lookup.wasCut() || (lostPods && before.isPresent())) {
      return before;
    }
    return lookup
        .diagnosis()
        .<Finding>map(found -> new Finding.Cause(textOf(found, live)))
        .or(() ->
            lookup.missingRight().filter(_ -> ref.id().isBuiltIn()).map(Finding.MissingRight::new));
  }

  /** It is scrubbed before it is cut, since half of a secret would not be found. */
  private String textOf(Diagnosis found, JsonNode live) {
    Scrubber scrubber = target.run().scrubber();
    String text =
        scrubber.scrub(
            found.rewording(refusal ->
                SecretUse.mayBeIn(target, live)
                    ? new RefusalWording(scrubber::overlapsSecret).of(refusal, List.of())
                    : refusal));
    return text.codePointCount(0, text.length()) <= LONGEST_CAUSE
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST_CAUSE)) + "...";
  }
}
